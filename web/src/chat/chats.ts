// The conversations that are open in this tab, and their questions in flight.

import { drafts } from "../api/drafts";
import { explain, get, post } from "../api/http";
import { follow } from "../api/stream";
import type { Answer, AskRequest, Progress } from "../api/types";
import { Store } from "../ui/store";
import type { Conversation, Heading, History, Turn } from "./history";

const TITLE_LENGTH = 80;
/** How long a question waits for the browser's storage before it is sent anyway. */
const SAVE_PATIENCE_MS = 10_000;

type Settings = Pick<AskRequest, "hostId" | "model" | "timezone" | "metricQuery">;

/** `crypto.randomUUID` is missing over plain HTTP. */
function newId() {
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

export class Chats {
  readonly headings = new Store<Heading[]>([]);
  readonly open = new Store<Record<string, Conversation | undefined>>({});
  /** Why the history can't be read or written. Questions are answered all the same. */
  readonly trouble = new Store<string | undefined>(undefined);

  constructor(
    private history: History,
    private user: string,
  ) {
    void this.keep(async () => {});
  }

  /** Opens a stored conversation, and takes up any question that had no answer yet. */
  async load(id: string) {
    if (this.open.value[id]) return;
    const conversation = await this.history.open(id);
    if (this.open.value[id]) return;
    this.put(conversation);
    for (const turn of conversation.turns) {
      if (!turn.answer && !turn.error) void this.pursue(turn);
      else void this.recall(turn);
    }
  }

  /** A stored answer may have been superseded since. One that the server no longer has stays as it is. */
  private async recall(turn: Turn) {
    if (!turn.answer?.receipts.length || turn.answer.superseded) return;
    const answer = await get<Answer>(`answers/${turn.answer.id}`).catch(() => undefined);
    if (answer?.superseded) this.change(turn, { answer });
  }

  /** Returns the conversation's id, which is new if none was given. */
  ask(message: string, settings: Settings, id = newId()) {
    const title = [...message].slice(0, TITLE_LENGTH).join("");
    const earlier = this.open.value[id] ?? { id, title, turns: [] };
    // Another tab may have gone on with the conversation, so the answer on this screen is named.
    const follows = earlier.turns.findLast((it) => it.answer)?.answer?.id;
    const turn = {
      request: { message, requestId: newId(), conversationId: id, follows, ...settings },
    };
    this.put({ ...earlier, updatedAt: new Date().toISOString(), turns: [...earlier.turns, turn] });
    void this.pursue(turn);
    return id;
  }

  async pursue(turn: Turn) {
    let steps: Progress[] = [];
    const { conversationId, message } = turn.request;
    const draft = this.draftOf(conversationId);
    if (!turn.id && !drafts.get(draft)) drafts.set(draft, message);
    this.change(turn, { steps, error: undefined });
    // Only a stored question is taken up again after a reload.
    await Promise.race([
      this.save(conversationId),
      new Promise((resume) => setTimeout(resume, SAVE_PATIENCE_MS)),
    ]);
    try {
      const answer = await follow(turn.request, turn.id, {
        started: (id) => {
          steps = [];
          if (drafts.get(draft) === message) drafts.set(draft, "");
          this.change(turn, { id });
          void this.save(conversationId);
        },
        progressed: (step) => {
          steps = [...steps, step];
          this.change(turn, { steps });
        },
      });
      this.change(turn, { answer, steps: undefined });
    } catch (error) {
      this.change(turn, { error: explain(error), steps: undefined });
    }
    await this.save(conversationId);
  }

  /** Where the text that is typed in a conversation is kept. */
  draftOf(id = "") {
    return `${this.user}.${id}`;
  }

  /** The stream then ends with the cancellation, or with the answer that came first. */
  stop(turn: Turn) {
    return post(`answers/${turn.id}/cancel`);
  }

  rename(id: string, title: string) {
    return this.keep(() => this.history.rename(id, title));
  }

  remove(id: string) {
    this.open.set({ ...this.open.value, [id]: undefined });
    return this.keep(() => this.history.remove(id));
  }

  private put(conversation: Conversation) {
    this.open.set({ ...this.open.value, [conversation.id]: conversation });
  }

  private change({ request }: Turn, change: Partial<Turn>) {
    const conversation = this.open.value[request.conversationId];
    if (!conversation) return;
    const turns = conversation.turns.map((it) =>
      it.request === request ? { ...it, ...change } : it,
    );
    this.put({ ...conversation, turns });
  }

  private async save(id: string) {
    const conversation = this.open.value[id];
    if (conversation) await this.keep(() => this.history.save(conversation));
  }

  private async keep(write: () => Promise<unknown>) {
    try {
      await write();
      this.headings.set(await this.history.list());
      this.trouble.set(undefined);
    } catch (error) {
      this.trouble.set(explain(error));
    }
  }
}

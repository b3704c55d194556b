// Where conversations are kept: in the browser, for each user apart, or on the server.

import * as idb from "idb-keyval";
import { get, Refusal, send } from "../api/http";
import type {
  Answer,
  AskRequest,
  ConversationTurn,
  Progress,
  Session,
  Conversation as Stored,
} from "../api/types";

export interface Turn {
  request: AskRequest;
  /** Known once the question is accepted. */
  id?: string;
  answer?: Answer;
  /** Set while the answer is awaited. */
  steps?: Progress[];
  error?: string;
}

export interface Heading {
  id: string;
  title: string;
  updatedAt: string;
}

export interface Conversation extends Heading {
  turns: Turn[];
}

export interface History {
  /** The latest first. */
  list(): Promise<Heading[]>;
  open(id: string): Promise<Conversation>;
  save(conversation: Conversation): Promise<unknown>;
  rename(id: string, title: string): Promise<unknown>;
  remove(id: string): Promise<unknown>;
}

export const historyOf = (session: Session) =>
  session.serverHistory ? onServer : inBrowser(session.user);

/** The version of a conversation in the browser. One that names none has format 1. */
const FORMAT = 1;

type Kept = Heading & { format?: number };

function known(heading: Kept | undefined) {
  if (heading?.format === undefined || heading.format <= FORMAT) return heading;
  throw new Error(
    `This conversation has format ${heading.format}, and this page reads up to format ${FORMAT}. ` +
      "Reload the page, or upgrade Plumbline.",
  );
}

const STORES = ["headings", "turns"] as const;
const databaseOf = (user: string, store: string) => `plumbline.${store}.${user}`;
/** How long a sign-out waits for other tabs to close the databases, which are empty by then. */
const ERASE_PATIENCE_MS = 2000;
const opened = new Map<string, idb.UseStore>();

function storeOf(user: string, name: (typeof STORES)[number]) {
  const database = databaseOf(user, name);
  const store = opened.get(database) ?? idb.createStore(database, name);
  opened.set(database, store);
  return store;
}

/** Removes all that this browser holds of a user's conversations. This tab can store no more. */
export function eraseHistory(user: string) {
  const erase = async (name: (typeof STORES)[number]) => {
    await storeOf(user, name)("readwrite", (store) => {
      store.clear();
      store.transaction.db.close();
      return idb.promisifyRequest(store.transaction);
    });
    await Promise.race([
      idb.promisifyRequest(indexedDB.deleteDatabase(databaseOf(user, name))),
      new Promise((resume) => setTimeout(resume, ERASE_PATIENCE_MS)),
    ]);
  };
  // A browser that refuses storage holds nothing.
  return Promise.allSettled(STORES.map(erase));
}

/** Another tab may have stored turns, or answers, that this one hasn't seen. */
function merged(stored: Turn[], own: Turn[]) {
  const all = new Map(stored.map((turn) => [turn.request.requestId, turn]));
  for (const turn of own) {
    if (turn.answer || !all.get(turn.request.requestId)?.answer)
      all.set(turn.request.requestId, turn);
  }
  return [...all.values()];
}

function inBrowser(user: string): History {
  const headings = storeOf(user, "headings");
  const turns = storeOf(user, "turns");
  const headingOf = async (id: string) => known(await idb.get<Kept>(id, headings));
  return {
    async list() {
      const all = await idb.values<Heading>(headings);
      return all.sort((a, b) => b.updatedAt.localeCompare(a.updatedAt));
    },
    async open(id) {
      const heading = await headingOf(id);
      if (!heading) throw new Error("This browser holds no conversation with that id.");
      return { ...heading, turns: (await idb.get(id, turns)) ?? [] };
    },
    async save({ turns: all, ...heading }) {
      await headingOf(heading.id);
      const next = (old?: Kept) => ({
        ...heading,
        title: old?.title ?? heading.title,
        format: FORMAT,
      });
      const merge = (stored: Turn[] = []) => merged(stored, all);
      // The heading is last, so that a reload in between doesn't list an empty conversation.
      await idb.update(heading.id, merge, turns);
      await idb.update(heading.id, next, headings);
    },
    async rename(id, title) {
      await headingOf(id);
      await idb.update(id, (old) => ({ ...old, title }), headings);
    },
    async remove(id) {
      await headingOf(id);
      // The server has the answers and their shared links. If it can't delete them now, the
      // conversation stays here, so that they can still be reached and deleted later.
      await onServer.remove(id).catch((error) => {
        if (!(error instanceof Refusal && error.status === 404)) throw error;
      });
      await Promise.all([idb.del(id, headings), idb.del(id, turns)]);
    },
  };
}

function absence({ expired, withheld }: ConversationTurn) {
  if (withheld) return "You no longer have the rights with which this answer was read.";
  return expired ? "This answer is older than the server keeps." : undefined;
}

const path = (id: string) => `conversations/${encodeURIComponent(id)}`;

const onServer: History = {
  list: async () => (await get<{ conversations: Heading[] }>("conversations")).conversations,
  async open(id) {
    const stored = await get<Stored>(path(id));
    const turns = stored.turns.map((turn) => ({
      request: {
        message: turn.question,
        requestId: turn.answerId,
        conversationId: id,
        hostId: "0",
        model: "",
      },
      id: turn.answerId,
      answer: turn.answer,
      error: absence(turn),
    }));
    return { ...stored, turns };
  },
  // The gateway notes each question as it accepts it.
  save: async () => {},
  rename: (id, title) => send("PATCH", `/api/v1/${path(id)}`, { title }),
  remove: (id) => send("DELETE", `/api/v1/${path(id)}`),
};

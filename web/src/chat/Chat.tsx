// A conversation: its questions and answers, and the box to ask in.

import { useEffect, useRef } from "preact/hooks";
import { AnswerView } from "../answer/AnswerView";
import { evidence } from "../answer/Evidence";
import { Plan } from "../answer/Plan";
import type { Ask } from "../answer/query";
import type { Catalogue, MetricQuery, Progress } from "../api/types";
import { Loaded, Problem, useLoad } from "../ui/async";
import { Icon, Logo } from "../ui/Icon";
import { go, route } from "../ui/route";
import { useStore } from "../ui/store";
import { zone } from "../ui/zone";
import { Composer, model } from "./Composer";
import type { Chats } from "./chats";
import type { Turn } from "./history";

const MOST_STARTERS = 6;
const OPS_STARTERS = ["Which queries are running?", "Health check"];

/** Asks on the chosen host and model. With no `id`, it starts a conversation and shows it. */
export function ask(chats: Chats, message: string, id?: string, query?: Partial<MetricQuery>) {
  const [hostId, timezone] = [route.value.host, zone.value];
  const metricQuery = query && { ...query, timezone };
  evidence.set(null);
  const asked = chats.ask(message, { hostId, model: model.value, timezone, metricQuery }, id);
  if (!id) go(`chat/${asked}`);
}

export function Chat({
  chats,
  catalogue,
  id,
}: {
  chats: Chats;
  catalogue: Catalogue;
  id?: string;
}) {
  const turns = useStore(chats.open)[id ?? ""]?.turns;
  const loading = useLoad(id ?? "", async () => id && chats.load(id));
  const running = turns?.find((turn) => turn.steps);
  const send: Ask = (message, query) => ask(chats, message, turns && id, query);
  return (
    <div class="chat">
      <div class="scroll">
        {!id && <Welcome catalogue={catalogue} ask={send} />}
        {id && !turns && (
          <div class="thread">
            <Loaded from={loading}>{() => null}</Loaded>
          </div>
        )}
        {turns && (
          <div class="thread">
            {turns.map((turn, n) => (
              <TurnView
                key={turn.request.requestId}
                turn={turn}
                last={n === turns.length - 1}
                ask={send}
                retry={() => chats.pursue(turn)}
              />
            ))}
          </div>
        )}
      </div>
      <Composer
        key={id}
        draft={chats.draftOf(id)}
        zoneOfContext={catalogue.timezone}
        busy={Boolean(running)}
        send={send}
        stop={running?.id ? () => chats.stop(running) : undefined}
      />
    </div>
  );
}

function Welcome({ catalogue, ask }: { catalogue: Catalogue; ask(question: string): void }) {
  // Each domain's first question, then each one's second. The server's own come last.
  const ofData = [0, 1].flatMap((n) =>
    catalogue.domains.flatMap(({ name, starters }) =>
      starters[n] ? [{ name, question: starters[n] }] : [],
    ),
  );
  const ofServer = catalogue.domains.some(({ name }) => name === "ops") ? OPS_STARTERS : [];
  const starters = [...ofData, ...ofServer.map((question) => ({ name: "ops", question }))];
  return (
    <div class="welcome">
      <Logo />
      <h1>What do you want to know?</h1>
      <p>Ask in plain words. Click any figure in the answer to see the query behind it.</p>
      <div class="starters">
        {starters.slice(0, MOST_STARTERS).map(({ name, question }) => (
          <button type="button" onClick={() => ask(question)}>
            <small>{name}</small>
            <span>{question}</span>
          </button>
        ))}
      </div>
      {catalogue.notice && <small>{catalogue.notice}</small>}
    </div>
  );
}

interface TurnProps {
  turn: Turn;
  last: boolean;
  ask: Ask;
  retry(): void;
}

function TurnView({ turn, last, ask, retry }: TurnProps) {
  const element = useRef<HTMLElement>(null);
  useEffect(() => {
    if (last) element.current?.scrollIntoView({ block: "start" });
  }, [last]);
  return (
    <section class="turn" ref={element}>
      <h2 class="question">{turn.request.message}</h2>
      <div aria-live="polite" class="stack">
        {turn.steps && <Working steps={turn.steps} />}
        {turn.answer && (
          <AnswerView
            answer={turn.answer}
            ask={last ? ask : undefined}
            question={turn.request.message}
          />
        )}
        <Problem text={turn.error} />
        {(turn.error || turn.answer?.verdict === "VERDICT_FAILED") && last && (
          <div class="row">
            <button
              type="button"
              onClick={
                turn.answer ? () => ask(turn.request.message, turn.request.metricQuery) : retry
              }
            >
              <Icon name="replay" />
              Try again
            </button>
          </div>
        )}
      </div>
    </section>
  );
}

function Working({ steps }: { steps: Progress[] }) {
  const plan = steps.findLast((step) => step.stage === "STAGE_PLANNED")?.plan ?? [];
  const lines = steps.filter((step) => !["STAGE_PLANNED", "STAGE_ACCEPTED"].includes(step.stage));
  return (
    <>
      <Plan steps={plan} live />
      <ol class="steps" aria-label="Progress">
        {lines.map(({ text, tool }) => (
          <li>
            {text} {tool && !text.includes(tool) && <code>{tool}</code>}
          </li>
        ))}
      </ol>
      <p class="waiting">
        <span class="spinner" /> Working
      </p>
    </>
  );
}

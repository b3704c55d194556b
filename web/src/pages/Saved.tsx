// Saved questions, watches and boards that are posted on a schedule.
import { get, post, send } from "../api/http";
import type { SavedQuestion, SavedQuestionList } from "../api/types";
import { Loaded, Problem, useLoad, useTask } from "../ui/async";
import { Link } from "../ui/route";
import { moment } from "../ui/words";
import { Empty, Page } from "./Page";
import { SaveForm } from "./SaveForm";

export function Saved() {
  const list = useLoad("", () => get<SavedQuestionList>("saved"));
  return (
    <Page
      title="Saved and watched"
      about="Questions that run on a schedule, and post to Slack or a webhook."
    >
      <SaveForm done={list.reload} />
      <Loaded from={list}>
        {({ saved }) =>
          saved.length === 0 ? (
            <Empty>No question is saved.</Empty>
          ) : (
            <div class="list">
              {saved.map((it) => (
                <Entry key={it.id} saved={it} changed={list.reload} />
              ))}
            </div>
          )
        }
      </Loaded>
    </Page>
  );
}

function condition({ alert }: SavedQuestion) {
  if (alert?.unusual) return "when yesterday was unusual";
  const bounds = [alert?.above && `above ${alert.above}`, alert?.below && `below ${alert.below}`];
  return alert ? `when ${alert.column} is ${bounds.filter(Boolean).join(" or ")}` : "every time";
}

function Entry({ saved, changed }: { saved: SavedQuestion; changed(): void }) {
  const task = useTask();
  const act = (action: () => Promise<unknown>) => task.run(() => action().then(changed));
  const run = saved.lastRun;
  const outcomes: Record<string, string> = saved.alert?.unusual
    ? { RUN_OUTCOME_CROSSED: "Unusual", RUN_OUTCOME_WITHIN: "Normal" }
    : { RUN_OUTCOME_CROSSED: "Beyond its bound", RUN_OUTCOME_WITHIN: "Within its bound" };
  const remove = () =>
    confirm(`Remove “${saved.name}”?`) && act(() => send("DELETE", `/api/v1/saved/${saved.id}`));
  return (
    <section class="stack">
      <div class="row">
        <h2 class="grow">{saved.name}</h2>
        <button
          type="button"
          disabled={task.busy}
          onClick={() => act(() => post(`saved/${saved.id}/run`))}
        >
          Run now
        </button>
        <button type="button" disabled={task.busy} onClick={remove}>
          Remove
        </button>
      </div>
      <p>
        {saved.board ? (
          <Link to={`boards/${saved.board}`}>{saved.question || "A board"}</Link>
        ) : (
          saved.question
        )}
      </p>
      <p class="faint">
        Saved by {saved.user}. Posts to {saved.slack || saved.webhook} {condition(saved)}. Next run:{" "}
        {moment(saved.nextRunAt)}.
      </p>
      {run && !run.error && (
        <p>
          Last run: {outcomes[run.outcome] ?? "Answered"}, {run.posted ? "posted" : "not posted"}.{" "}
          {!saved.slack && <Link to={`answers/${run.answerId}`}>See the answer</Link>}
        </p>
      )}
      <Problem text={task.error ?? run?.error?.message ?? run?.postError?.message} />
    </section>
  );
}

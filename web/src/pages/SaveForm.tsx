// Saves a question, a watch or a board, to be posted on a schedule.
import { useState } from "preact/hooks";
import { PERIODS } from "../answer/query";
import { post } from "../api/http";
import type { Board, MetricQuery, SavedQuestion } from "../api/types";
import { Problem, useTask } from "../ui/async";
import { Link } from "../ui/route";
import { moment, words } from "../ui/words";
import { zone } from "../ui/zone";

const SCHEDULES = {
  "0 9 * * *": "Each day at 9",
  "0 9 * * MON-FRI": "Weekdays at 9",
  "0 9 * * MON": "Mondays at 9",
};
const WHEN = {
  always: "Every time",
  unusual: "When yesterday was unusual",
  above: "When it is above",
  below: "When it is below",
};

interface Props {
  /** With neither a query nor a board, the person types a question. */
  question?: string;
  query?: MetricQuery;
  board?: Board;
  done?(): void;
}

export function SaveForm({ question, query, board, done }: Props) {
  const [when, setWhen] = useState("always");
  const [saved, setSaved] = useState<SavedQuestion>();
  const task = useTask();
  const submit = (event: SubmitEvent) => {
    event.preventDefault();
    const form = Object.fromEntries(new FormData(event.currentTarget as HTMLFormElement));
    const moving = form.period && {
      period: undefined,
      compareTo: undefined,
      drivers: false,
      relativePeriod: form.period,
    };
    const comparing = moving && query?.compareTo && { relativeCompareTo: "the period before" };
    const alert = when === "unusual" ? { unusual: true } : { [when]: form.bound };
    const request = {
      name: form.name,
      question: form.question ?? question ?? board?.name,
      metricQuery: query && { ...query, ...(moving || {}), ...(comparing || {}) },
      board: board?.id,
      schedule: form.schedule,
      timezone: zone.value,
      [`${form.kind}`]: form.target,
      alert: when === "always" ? undefined : alert,
    };
    void task.run(async () => {
      setSaved(await post<SavedQuestion>("saved", request));
      done?.();
    });
  };
  const options = (all: Record<string, string>) =>
    Object.entries(all).map(([value, name]) => <option value={value}>{name}</option>);
  return (
    <form class="card stack" onSubmit={submit}>
      <div class="row explore">
        <label>
          Name
          <input
            name="name"
            required
            pattern="[\w\-]{1,64}"
            title="Letters, digits, hyphens and underscores"
          />
        </label>
        {!query && !board && (
          <label class="grow">
            Question to save
            <input name="question" required placeholder="revenue yesterday" />
          </label>
        )}
        {!board && (
          <label>
            Post
            <select onChange={(event) => setWhen(event.currentTarget.value)}>
              {options(WHEN)}
            </select>
          </label>
        )}
        {["above", "below"].includes(when) && (
          <label>
            Bound
            <input name="bound" required inputMode="decimal" />
          </label>
        )}
        {query && when !== "unusual" && (
          <label>
            For the period
            <select name="period">
              {options({
                "": "The same dates",
                ...Object.fromEntries(PERIODS.map((it) => [it, words(it)])),
              })}
            </select>
          </label>
        )}
        <label>
          Schedule, in cron's form
          <input name="schedule" required list="schedules" defaultValue="0 9 * * *" />
        </label>
        <datalist id="schedules">{options(SCHEDULES)}</datalist>
        <label>
          Send to
          <select name="kind">{options({ slack: "Slack", webhook: "A webhook" })}</select>
        </label>
        <label>
          Channel id or webhook name
          <input name="target" required />
        </label>
        <button type="submit" class="primary" disabled={task.busy}>
          Save
        </button>
      </div>
      <Problem text={task.error} />
      {saved && !task.error && (
        <p role="status">
          <Link to="saved">{saved.name}</Link> first runs on {moment(saved.nextRunAt)}.
        </p>
      )}
    </form>
  );
}

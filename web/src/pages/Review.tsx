// What waits for an owner: drafts to confirm, lessons, and the words that people were declined on.

import { useState } from "preact/hooks";
import { get, post } from "../api/http";
import type { DraftDefinition, LessonList, OwnerReview, Receipt } from "../api/types";
import { Loaded, Problem, useLoad, useTask } from "../ui/async";
import { DataTable, ReceiptTable } from "../ui/DataTable";
import { count } from "../ui/words";
import { Empty, Page } from "./Page";

/** Each draft on show runs a query for its value. */
const AT_ONCE = 5;

export function Review() {
  const review = useLoad("", () => get<OwnerReview>("review"));
  const lessons = useLoad("", () => get<LessonList>("feedback"));
  const [shown, setShown] = useState(AT_ONCE);
  return (
    <Page title="Review" about="Drafts, the most asked first. Each decision is a commit.">
      <Loaded from={review}>
        {({ drafts, declinedWords }) => (
          <>
            {drafts.length === 0 && <Empty>No draft waits for you.</Empty>}
            {drafts.slice(0, shown).map((draft) => (
              <Draft key={draft.kind + draft.name} draft={draft} done={review.reload} />
            ))}
            {drafts.length > shown && (
              <button type="button" onClick={() => setShown(shown + AT_ONCE)}>
                {`Show more of the ${count(drafts.length, "draft")}`}
              </button>
            )}
            <Counts
              title="Words that people were declined on"
              columns={["Words", "Domain", "Questions"]}
              rows={declinedWords.map((it) => [it.word, it.domain, `${it.questions}`])}
            />
          </>
        )}
      </Loaded>
      <Loaded from={lessons}>
        {({ lessons }) => (
          <Counts
            title="Lessons"
            columns={["Lesson", "Domain", "Answers"]}
            rows={lessons.map((it) => [it.summary, it.domain, `${it.count}`])}
          />
        )}
      </Loaded>
    </Page>
  );
}

function Counts({ title, columns, rows }: { title: string; columns: string[]; rows: string[][] }) {
  if (rows.length === 0) return null;
  return (
    <section class="stack">
      <h2>{title}</h2>
      <DataTable columns={columns.map((title, n) => ({ title, numeric: n === 2 }))} rows={rows} />
    </section>
  );
}

function Draft({ draft, done }: { draft: DraftDefinition; done(): void }) {
  const [editing, setEditing] = useState(false);
  const [changes, setChanges] = useState<Record<string, string>>({});
  const value = useLoad(draft.name, () => post<Receipt>("metrics/query", draft.query));
  const task = useTask();
  const decide = (decision: object) =>
    task.run(() => post("review", { kind: draft.kind, name: draft.name, ...decision }).then(done));
  const field = (key: string, label: string, text: string) => (
    <label>
      {label}
      <input
        value={changes[key] ?? text}
        onInput={(event) => setChanges({ ...changes, [key]: event.currentTarget.value })}
      />
    </label>
  );
  return (
    <section class="card stack" aria-label={draft.name}>
      <h2>{draft.name}</h2>
      <small>{`${draft.domain} · used in ${count(draft.asked, "recent answer")}`}</small>
      {draft.description && <p>{draft.description}</p>}
      <code>{draft.definition + (draft.filter && ` WHERE ${draft.filter}`)}</code>
      <Loaded from={value}>{(receipt) => <ReceiptTable receipt={receipt} />}</Loaded>
      {editing && (
        <>
          {field("newName", "Name", draft.name.split(".").at(-1) ?? "")}
          {draft.isSql && field("expr", "Aggregate", draft.definition)}
          {field("filter", "Only rows where", draft.filter)}
          {draft.kind === "DRAFT_KIND_METRIC" &&
            field("description", "Description", draft.description)}
        </>
      )}
      <Problem text={task.error} />
      <div class="row">
        <button
          type="button"
          class="primary"
          disabled={task.busy}
          onClick={() => decide(editing ? changes : {})}
        >
          {editing ? "Confirm with changes" : "Confirm"}
        </button>
        <button type="button" disabled={task.busy} onClick={() => setEditing(!editing)}>
          {editing ? "Cancel" : "Edit"}
        </button>
        <button type="button" disabled={task.busy} onClick={() => decide({ drop: true })}>
          Drop
        </button>
        {task.busy && <span class="spinner" />}
      </div>
    </section>
  );
}

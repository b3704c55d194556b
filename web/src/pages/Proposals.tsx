// Proposed changes to the context, for their owners to read and decide on.

import { useEffect, useState } from "preact/hooks";
import { get, post } from "../api/http";
import type { Gate, Proposal } from "../api/types";
import { Loaded, type Loading, Problem, useLoad, useTask } from "../ui/async";
import { DataTable } from "../ui/DataTable";
import { Markdown } from "../ui/Markdown";
import { Link } from "../ui/route";
import { moment, words } from "../ui/words";
import { Empty, Page } from "./Page";

const REFRESH_MS = 3000;
const TONES: Record<string, string> = {
  Open: "note",
  Merged: "good",
  Passed: "good",
  Failed: "bad",
  Untested: "warn",
};

function Badge({ name, about = "" }: { name: string; about?: string }) {
  const label = words(name.replace(/^(PROPOSAL_STATUS|GATE_OUTCOME)_/, ""));
  return (
    <span class={`badge ${TONES[label] ?? ""}`}>
      {about ? `${about} ${label.toLowerCase()}` : label}
    </span>
  );
}

/** The surgeon works in the background, so what is on show grows old. */
function useRefresh(loading: Loading<unknown>, wanted: boolean) {
  useEffect(() => {
    if (!wanted) return;
    const timer = setTimeout(loading.reload, REFRESH_MS);
    return () => clearTimeout(timer);
  }, [loading.value, wanted]);
}

export function Proposals() {
  const loading = useLoad("", () => get<{ proposals: Proposal[] }>("proposals"));
  useRefresh(loading, loading.value !== undefined);
  return (
    <Page title="Proposals" about="Changes to the context, drawn from corrections and drift.">
      <Loaded from={loading}>
        {({ proposals }) =>
          proposals.length === 0 ? (
            <Empty>No proposals yet. Correct an answer, and one may appear here.</Empty>
          ) : (
            <div class="list">
              {proposals.map(({ id, title, domain, createdAt, status, gate }) => (
                <Link key={id} to={`proposals/${id}`} class="row">
                  <p class="grow">
                    <strong>{title}</strong>
                    <br />
                    <small>{`${domain} · ${moment(createdAt)}`}</small>
                  </p>
                  {gate && <Badge name={gate.outcome} about="Gate" />}
                  <Badge name={status} />
                </Link>
              ))}
            </div>
          )
        }
      </Loaded>
    </Page>
  );
}

export function ProposalPage({ id }: { id: string }) {
  const loading = useLoad(id, () => get<Proposal>(`proposals/${id}`));
  const shown = loading.value;
  useRefresh(loading, shown?.status === "PROPOSAL_STATUS_WORKING");
  return (
    <Page
      title={shown?.title ?? "Proposal"}
      about={shown && `${shown.domain} · ${moment(shown.createdAt)}`}
      controls={shown && <Badge name={shown.status} />}
    >
      <Loaded from={loading}>
        {(proposal) => (
          <>
            <Problem text={proposal.problem} />
            <Markdown text={proposal.body} />
            {proposal.gate && <GateView gate={proposal.gate} />}
            <Changes
              title="Metrics that change"
              rows={proposal.metricChanges.map((it) => [it.metric, it.before, it.after])}
            />
            <Changes
              title="Gold SQL that changes"
              rows={proposal.goldChanges.map((it) => [it.question, it.before, it.after])}
            />
            {proposal.diff && <Diff text={proposal.diff} />}
            <Decision proposal={proposal} done={loading.reload} />
          </>
        )}
      </Loaded>
    </Page>
  );
}

function GateView({ gate }: { gate: Gate }) {
  const rows = gate.questions.map((it) => [
    it.added ? `${it.question} (new)` : it.question,
    it.before,
    it.after,
  ]);
  return (
    <section class="stack">
      <h2 class="row">
        Gate <Badge name={gate.outcome} />
      </h2>
      {gate.notes.map((note) => (
        <p>{note}</p>
      ))}
      {rows.length > 0 && <BeforeAndAfter subject="Question" rows={rows} />}
    </section>
  );
}

function Changes({ title, rows }: { title: string; rows: string[][] }) {
  if (rows.length === 0) return null;
  return (
    <section class="stack">
      <h2>{title}</h2>
      <BeforeAndAfter subject="Name" rows={rows} />
    </section>
  );
}

function BeforeAndAfter({ subject, rows }: { subject: string; rows: string[][] }) {
  const columns = [subject, "Before", "After"].map((title) => ({ title, numeric: false }));
  return <DataTable columns={columns} rows={rows} />;
}

function Diff({ text }: { text: string }) {
  const kind = (line: string) => {
    if (/^(diff |index |@@|--- (a\/|\/dev)|\+\+\+ (b\/|\/dev))/.test(line)) return "faint";
    return { "+": "added", "-": "removed" }[line.charAt(0)];
  };
  return (
    <section class="stack">
      <h2>The change</h2>
      <pre class="diff">
        {text
          .trimEnd()
          .split("\n")
          .map((line) => (
            <span class={kind(line)}>{`${line}\n`}</span>
          ))}
      </pre>
    </section>
  );
}

function Decision({ proposal, done }: { proposal: Proposal; done(): void }) {
  const [reason, setReason] = useState("");
  const task = useTask();
  const status = words(proposal.status, "PROPOSAL_STATUS_");
  const button = (verb: string, look?: string) => {
    const decide = () =>
      post(`proposals/${proposal.id}/${verb.toLowerCase()}`, { reason }).finally(done);
    return (
      <button type="button" class={look} disabled={task.busy} onClick={() => task.run(decide)}>
        {verb}
      </button>
    );
  };
  if (status === "Working") return <Empty>The patch is being written and tested.</Empty>;
  if (status === "Merged" || status === "Rejected") {
    const by = proposal.decidedBy && ` by ${proposal.decidedBy}`;
    return <p class="card" role="status">{`${status}${by}. ${proposal.reason}`}</p>;
  }
  return (
    <div class="card stack">
      {proposal.needsAdmin && <p>This patch lists a new table, so only an admin may approve it.</p>}
      {/^https?:\/\//.test(proposal.pullRequestUrl) && (
        <a href={proposal.pullRequestUrl}>Its pull request</a>
      )}
      <div class="row">
        <input
          class="grow"
          aria-label="Reason"
          placeholder="A reason, if you want to give one"
          onInput={(event) => setReason(event.currentTarget.value)}
        />
        {task.busy && <span class="spinner" />}
        {button("Reject")}
        {status === "Open" ? button("Approve", "primary") : button("Retry")}
      </div>
      <Problem text={task.error} />
    </div>
  );
}

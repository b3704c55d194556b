// Proposed changes to the context, for their owners to read and decide on.

import { useEffect, useState } from "preact/hooks";
import { get, post } from "../api/http";
import type { Proposal } from "../api/types";
import { Loaded, type Loading, Problem, useLoad, useTask } from "../ui/async";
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
    const timer = setInterval(loading.reload, REFRESH_MS);
    return () => clearInterval(timer);
  }, [wanted]);
}

export function Proposals() {
  const loading = useLoad("", () => get<{ proposals: Proposal[] }>("proposals"));
  useRefresh(loading, true);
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
            <ResultChanges proposal={proposal} done={loading.reload} />
            {proposal.diff && <Diff text={proposal.diff} />}
            <Decision proposal={proposal} done={loading.reload} />
          </>
        )}
      </Loaded>
    </Page>
  );
}

/** The body shows each result before and after. */
function ResultChanges({ proposal, done }: { proposal: Proposal; done(): void }) {
  const task = useTask();
  const open = proposal.resultChanges.filter((it) => !it.acceptedBy);
  if (proposal.status !== "PROPOSAL_STATUS_FAILED" || open.length === 0) return null;
  const accept = (id: string) =>
    post(`proposals/${proposal.id}/accept`, { questions: [id] }).finally(done);
  return (
    <section class="card stack" aria-label="Results to accept">
      {open.map(({ id, question, before, after }) => (
        <div class="row" key={id}>
          <p class="grow">{`${question}: from ${before} to ${after}`}</p>
          <button type="button" disabled={task.busy} onClick={() => task.run(() => accept(id))}>
            Accept the new result
          </button>
        </div>
      ))}
      <Problem text={task.error} />
    </section>
  );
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
  if (["Merged", "Rejected", "Closed"].includes(status)) {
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

// Where the sources and the context have come apart, and the problems recorded on the servers.

import { get, post } from "../api/http";
import { isAdmin, isOwner, mayAsk, type Setup } from "../api/setup";
import type { Drift as DriftItem, DriftReport } from "../api/types";
import { Loaded, Problem, useLoad, useTask } from "../ui/async";
import { Icon } from "../ui/Icon";
import { count, moment, words } from "../ui/words";
import { Empty, Page } from "./Page";

interface Finding {
  event_time: string;
  host_id: number;
  severity: string;
  title: string;
  detail: string;
}

export function Drift({ setup }: { setup: Setup }) {
  const loading = useLoad("", async () => (isOwner(setup) ? get<DriftReport>("drift") : undefined));
  const task = useTask();
  const scanned = loading.value?.scannedAt;
  const scan = isAdmin(setup) && (
    <button
      type="button"
      disabled={task.busy}
      onClick={() => task.run(() => post("drift").then(loading.reload))}
    >
      {task.busy ? <span class="spinner" /> : <Icon name="replay" />}
      Scan now
    </button>
  );
  return (
    <Page
      title="Drift and findings"
      about="Where the data and its description have come apart."
      controls={scan}
    >
      <Problem text={task.error} />
      <section class="stack">
        <h2>Drift {scanned && <small>scanned {moment(scanned)}</small>}</h2>
        {isOwner(setup) ? (
          <Loaded from={loading}>{(report) => <ReportView {...report} />}</Loaded>
        ) : (
          <Empty>Drift is shown to admins and to the owners of domains.</Empty>
        )}
      </section>
      {mayAsk(setup, "ops") && <Findings />}
    </Page>
  );
}

function ReportView({ drifts, closed, notChecked, scannedAt }: DriftReport) {
  const none = scannedAt ? "The last scan found no drift." : "There has been no scan yet.";
  return (
    <>
      {drifts.length > 0 ? <Items items={drifts} /> : <Empty>{none}</Empty>}
      {notChecked.map((what) => (
        <small>Not checked: {what}</small>
      ))}
      {closed.length > 0 && (
        <details class="card">
          <summary>Closed lately: {closed.length}</summary>
          <Items items={closed} />
        </details>
      )}
    </>
  );
}

function Items({ items }: { items: DriftItem[] }) {
  const facts = ({ domain, owner, metrics, file, openedAt }: DriftItem) => [
    domain,
    owner && `owner ${owner}`,
    metrics.length > 0 && `touches ${count(metrics.length, "metric")}`,
    file,
    `since ${moment(openedAt)}`,
  ];
  return (
    <div class="list">
      {items.map((item) => (
        <div>
          <h3 class="row">
            <span class={`badge ${item.closedAt ? "" : "warn"}`}>
              {words(item.kind, "DRIFT_KIND_")}
            </span>
            <span class="mono">{item.table}</span>
          </h3>
          <p>{item.detail}</p>
          <small title={item.metrics.join("\n")}>{facts(item).filter(Boolean).join(" · ")}</small>
        </div>
      ))}
    </div>
  );
}

function Findings() {
  const loading = useLoad("", () => get<{ findings: Finding[] }>("findings"));
  const tones: Record<string, string> = { critical: "bad", warning: "warn" };
  return (
    <section class="stack">
      <h2>Findings</h2>
      <Loaded from={loading}>
        {({ findings }) =>
          findings.length === 0 ? (
            <Empty>No problem with a server has been recorded.</Empty>
          ) : (
            <div class="list">
              {findings.map((finding) => (
                <div>
                  <h3 class="row">
                    <span class={`badge ${tones[finding.severity] ?? ""}`}>
                      {words(finding.severity)}
                    </span>
                    {finding.title}
                  </h3>
                  <p>{finding.detail}</p>
                  <small>{`host ${finding.host_id} · ${moment(finding.event_time)}`}</small>
                </div>
              ))}
            </div>
          )
        }
      </Loaded>
    </section>
  );
}

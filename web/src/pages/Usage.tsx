// How Plumbline is used, from the table of the built-in usage domain.

import { useState } from "preact/hooks";
import { post } from "../api/http";
import type { Setup } from "../api/setup";
import type { Receipt } from "../api/types";
import { Loaded, useLoad } from "../ui/async";
import { words } from "../ui/words";
import { Choice, Empty, Page } from "./Page";
import { Panel } from "./Panel";

const PERIODS: [string, string][] = [
  ["7", "Last 7 days"],
  ["30", "Last 30 days"],
  ["90", "Last 90 days"],
];

const TOTALS = `SELECT count() AS questions, uniqExact(user) AS people,
  countIf(verdict = 'governed') AS governed, countIf(verdict = 'declined') AS declined,
  sum(prompt_tokens + completion_tokens) AS tokens {from}`;

const counted = (by: string) => `SELECT ${by}, count() AS questions {from} GROUP BY 1`;

const PANELS = {
  "Questions by day (UTC)": `${counted("toDate(asked_at, 'UTC') AS day")} ORDER BY day WITH FILL`,
  "Percent answered with no model, by day (UTC)": `SELECT toDate(asked_at, 'UTC') AS day,
    round(100 * avg(rounds = 0), 1) AS percent {from} AND verdict IN ('governed', 'traced', 'unverified')
    GROUP BY day ORDER BY day`,
  "Questions worth confirming": `SELECT question, count() AS times {from} AND rounds > 0
    AND verdict IN ('governed', 'traced') GROUP BY question HAVING times > 1 ORDER BY times DESC LIMIT 10`,
  "By verdict": `${counted("verdict")} ORDER BY questions DESC`,
  "By domain": `${counted("domain")} ORDER BY questions DESC LIMIT 20`,
  "By channel": `${counted("channel")} ORDER BY questions DESC`,
};

const run = (sql: string, from: string) =>
  post<Receipt>("query", { sql: sql.replace("{from}", from) });

export function Usage({ setup }: { setup: Setup }) {
  const [days, setDays] = useState("30");
  const tables = setup.catalogue.domains.find(({ name }) => name === "usage")?.tables;
  const table = tables?.find(({ name }) => name.endsWith("answers"))?.name;
  return (
    <Page
      title="Usage"
      about="What is asked, and how it ends. For more, ask in the chat."
      controls={<Choice label="Period" options={PERIODS} value={days} choose={setDays} />}
    >
      {table ? (
        <Report from={`FROM ${table} FINAL WHERE asked_at >= now() - INTERVAL ${days} DAY`} />
      ) : (
        <Empty>Usage is for those who may ask the usage domain.</Empty>
      )}
    </Page>
  );
}

function Report({ from }: { from: string }) {
  const totals = useLoad(from, () => run(TOTALS, from));
  return (
    <Loaded from={totals}>
      {({ columns, rows: [row] }) => (
        <>
          <dl class="totals">
            {columns.map(({ name }, n) => (
              <div class="card">
                <dt>{words(name)}</dt>
                <dd>{BigInt(row?.[n] ?? 0).toLocaleString("en")}</dd>
              </div>
            ))}
          </dl>
          <div class="panels">
            {Object.entries(PANELS).map(([title, sql]) => (
              <QueryPanel title={title} sql={sql} from={from} />
            ))}
          </div>
        </>
      )}
    </Loaded>
  );
}

function QueryPanel({ title, sql, from }: { title: string; sql: string; from: string }) {
  return <Panel title={title} from={useLoad(from, () => run(sql, from))} />;
}

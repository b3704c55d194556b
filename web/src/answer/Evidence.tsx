// The panel that shows where a figure came from: its cell, its SQL, and the whole receipt.

import { useLayoutEffect, useRef } from "preact/hooks";
import { download } from "../api/http";
import type { Answer, Figure, Receipt } from "../api/types";
import { Problem, useTask } from "../ui/async";
import { Sql } from "../ui/Code";
import { ReceiptTable } from "../ui/DataTable";
import { Icon, IconButton } from "../ui/Icon";
import { route } from "../ui/route";
import { Store, useStore } from "../ui/store";
import { count } from "../ui/words";
import { cellOf } from "./text";

interface Shown {
  answer: Answer;
  receiptId: string;
  figure?: Figure;
}

export const evidence = new Store<Shown | null>(null);
route.subscribe(() => evidence.set(null));

export const isQuery = (receipt: Receipt) => /_(SQL|POSTGRES)$/.test(receipt.kind);

export function Evidence() {
  const shown = useStore(evidence);
  return shown && <Panel {...shown} />;
}

function Panel({ answer, receiptId, figure }: Shown) {
  const panel = useRef<HTMLElement>(null);
  const receipt = answer.receipts.find((it) => it.id === receiptId);
  const opener = useRef<Element | null>(null);
  useLayoutEffect(() => {
    if (panel.current?.contains(document.activeElement)) return;
    opener.current = document.activeElement;
    panel.current?.focus();
  }, [answer, receiptId, figure]);
  // On a phone it covers the page, which then takes neither taps nor focus.
  const cover = (isCovered: boolean) => {
    for (const part of document.querySelectorAll<HTMLElement>(".shell > :is(main, nav)")) {
      part.inert = isCovered;
    }
  };
  useLayoutEffect(() => {
    const [phone, watching] = [matchMedia("(max-width: 760px)"), new AbortController()];
    cover(phone.matches);
    phone.addEventListener("change", () => cover(phone.matches), watching);
    addEventListener("keydown", (event) => event.key === "Escape" && close(), watching);
    return () => {
      watching.abort();
      cover(false);
    };
  }, []);
  const close = () => {
    evidence.set(null);
    cover(false);
    if (opener.current instanceof HTMLElement) opener.current.focus();
  };
  return (
    <aside class="evidence" aria-label="Evidence" tabIndex={-1} ref={panel}>
      <header>
        <h2>Evidence</h2>
        <div class="tabs">
          {answer.receipts.map(({ id }) => (
            <button
              type="button"
              aria-pressed={id === receiptId}
              onClick={() => evidence.set({ answer, receiptId: id })}
            >
              {id}
            </button>
          ))}
        </div>
        <IconButton icon="close" label="Close" onClick={close} />
      </header>
      {receipt && (
        <div class="stack" key={answer.id + receipt.id}>
          {figure && <Origin answer={answer} receipt={receipt} figure={figure} />}
          <ReceiptView receipt={receipt} figure={figure} />
          {isQuery(receipt) && <Export answerId={answer.id} receiptId={receipt.id} />}
        </div>
      )}
    </aside>
  );
}

function Origin({ answer, receipt, figure }: { answer: Answer; receipt: Receipt; figure: Figure }) {
  const cell = cellOf(answer, figure);
  return (
    <div class="origin">
      <strong>{figure.text}</strong>
      {cell !== undefined && (
        <p>
          comes from <code>{cell}</code>, in row {figure.row + 1} of{" "}
          <code>{receipt.columns[figure.column]?.name}</code>
        </p>
      )}
      {figure.origin === "FIGURE_ORIGIN_ROW_COUNT" && <p>is the number of rows in this result</p>}
      {figure.origin === "FIGURE_ORIGIN_QUOTATION" && <p>is quoted from the marked passage</p>}
    </div>
  );
}

function ReceiptView({ receipt, figure }: { receipt: Receipt; figure?: Figure }) {
  const { sql, call, compiled, passages, parts, columns, rows } = receipt;
  const quoted = figure?.origin === "FIGURE_ORIGIN_QUOTATION" ? figure.row : undefined;
  const isCell = figure && /_(CELL|CALCULATION)$/.test(figure.origin);
  return (
    <>
      {columns.length > 0 && (
        <section>
          <h3>
            Result{" "}
            <span>
              {count(rows.length, "row")}
              {receipt.truncated && ", cut short"}
            </span>
          </h3>
          <ReceiptTable receipt={receipt} mark={isCell ? figure : undefined} />
        </section>
      )}
      {(sql || call?.calculate) && (
        <section>
          <h3>
            {sql ? "SQL" : "Calculation"}{" "}
            {compiled && <span>compiled from the metric's definition</span>}
          </h3>
          <Sql text={sql || (call?.calculate ?? "")} />
        </section>
      )}
      {passages.map(({ source, path, heading, firstLine, lastLine, text }, n) => (
        <section class="passage" aria-current={n === quoted || undefined}>
          <h3>
            {source}: {path} <span>{heading || `lines ${firstLine} to ${lastLine}`}</span>
          </h3>
          <pre>{text}</pre>
        </section>
      ))}
      {parts.map((part, n) => (
        <details class="card">
          <summary>
            Query {n + 1}: {part.tables.join(", ")}
          </summary>
          <div class="stack">
            <ReceiptView receipt={part} />
          </div>
        </details>
      ))}
      {receipt.queryId && (
        <dl class="facts">
          <dt>Ran on</dt>
          <dd>
            host {receipt.hostId}, in {receipt.elapsedMs} ms
          </dd>
          <dt>Query id</dt>
          <dd>{receipt.queryId}</dd>
        </dl>
      )}
    </>
  );
}

function Export({ answerId, receiptId }: { answerId: string; receiptId: string }) {
  const task = useTask();
  const save = (format: string) => {
    const path = `answers/${answerId}/receipts/${receiptId}/export?format=${format}`;
    return download(path, `${answerId}-${receiptId}.${format}`);
  };
  return (
    <section>
      <h3>
        Export <span>runs the query again, for all of its rows</span>
      </h3>
      <div class="row">
        {["CSV", "JSONL", "Parquet"].map((format) => (
          <button
            type="button"
            disabled={task.busy}
            onClick={() => task.run(() => save(format.toLowerCase()))}
          >
            <Icon name="download" />
            {format}
          </button>
        ))}
      </div>
      <Problem text={task.error} />
    </section>
  );
}

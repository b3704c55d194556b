// One answer: its verdict, text, charts, caveats, and what can be done next.

import { useMemo, useState } from "preact/hooks";
import type { Answer, Figure, Receipt } from "../api/types";
import { AnswerChart } from "../ui/Chart";
import { Icon } from "../ui/Icon";
import { Markdown, type WrittenTable } from "../ui/Markdown";
import { useStore } from "../ui/store";
import { moment } from "../ui/words";
import { zone } from "../ui/zone";
import { Confirmation } from "./Confirmation";
import { Drill, keyCount, type Picked } from "./Drill";
import { evidence } from "./Evidence";
import { Explore } from "./Explore";
import { Plan } from "./Plan";
import type { Ask } from "./query";
import { ResultTable, resultOf } from "./ResultTable";
import { Toolbar } from "./Toolbar";
import { pieces, sortKey, split } from "./text";
import { Verdict } from "./Verdict";

interface Props {
  answer: Answer;
  /** Absent where no follow-up can be asked. */
  ask?: Ask;
  /** Opened by its link, and so perhaps another person's. */
  linked?: boolean;
  /** What it answers. With this, it can be pinned and saved. */
  question?: string;
}

export function AnswerView({ answer, ask, linked, question }: Props) {
  const { body, notice } = useMemo(() => split(answer), [answer]);
  const showFigure = (figure: Figure) => <FigureButton answer={answer} figure={figure} />;
  const [picked, setPicked] = useState<Picked>();
  const picker = (receipt?: Receipt) =>
    ask && receipt && keyCount(receipt) > 0
      ? (row: number) => setPicked({ receipt, row })
      : undefined;
  const table = (written: WrittenTable) => {
    const receipt = resultOf(answer, written);
    return (
      receipt && (
        <ResultTable {...{ answer, receipt, written, showFigure }} pick={picker(receipt)} />
      )
    );
  };
  useStore(zone);
  const show = (text: string) =>
    pieces(text, answer.figures).map((it) => (typeof it === "string" ? it : showFigure(it)));
  return (
    <article class="answer">
      <Verdict answer={answer} />
      <Plan steps={answer.plan} />
      <Markdown text={body} leaves={{ show, table, sortKey: (text) => sortKey(answer, text) }} />
      {answer.charts.map(({ spec, receiptId }) => {
        const receipt = answer.receipts.find(({ id }) => id === receiptId);
        return spec && <AnswerChart spec={spec} pick={picker(receipt)} />;
      })}
      {ask && picked && <Drill {...picked} ask={ask} close={() => setPicked(undefined)} />}
      {answer.warnings.length > 0 && (
        <div class="callout warn">
          <Icon name="warning" />
          <div>
            {answer.warnings.map((warning) => (
              <p>{warning}</p>
            ))}
          </div>
        </div>
      )}
      {answer.actions.map((action) => (
        <Confirmation answerId={answer.id} action={action} />
      ))}
      {ask && <Explore answer={answer} ask={ask} />}
      <Facts answer={answer} notice={notice} />
      <Toolbar answer={answer} linked={linked} question={question} />
      {ask && (
        <div class="chips">
          {[...answer.choices, ...answer.followUps].map((question) => (
            <button type="button" onClick={() => ask(question)}>
              {question}
              <Icon name="next" />
            </button>
          ))}
        </div>
      )}
    </article>
  );
}

function FigureButton({ answer, figure }: { answer: Answer; figure: Figure }) {
  const open = useStore(evidence);
  const isFromGuidance = figure.origin === "FIGURE_ORIGIN_QUOTATION" && !figure.receiptId;
  if (figure.origin === "FIGURE_ORIGIN_QUESTION" || isFromGuidance) return <>{figure.text}</>;
  if (!figure.receiptId) return <mark title="No source has this figure">{figure.text}</mark>;
  return (
    <button
      type="button"
      class="figure"
      title="Show where this figure comes from"
      aria-pressed={open?.figure === figure}
      onClick={() => evidence.set({ answer, receiptId: figure.receiptId, figure })}
    >
      {figure.text}
    </button>
  );
}

function Facts({ answer, notice }: { answer: Answer; notice?: string }) {
  const readings = answer.receipts.flatMap(({ compiled, call, hostId, columns }) => {
    const place = columns[0]?.name === "host" ? "each host" : `host ${hostId}`;
    const tool = call?.tool && `${call.tool.name} with ${call.tool.arguments}, on ${place}`;
    return compiled?.reading ?? tool ?? [];
  });
  const sources = answer.references.map(({ title, receiptIds, owner, freshAsOf }) => (
    <>
      <button
        type="button"
        class="link"
        onClick={() => evidence.set({ answer, receiptId: receiptIds[0] ?? "" })}
      >
        {title}
      </button>
      {owner && ` · owner ${owner}`}
      {freshAsOf && ` · newest row ${moment(freshAsOf)}`}
    </>
  ));
  const facts = Object.entries({
    "Read as": readings,
    "Read from": [...new Set(answer.receipts.flatMap((it) => it.compiled?.rollups ?? []))].map(
      (name) => `the rollup ${name}`,
    ),
    Confirmed: answer.receipts.flatMap(({ confirmed: it }) =>
      it ? `by ${it.user} on ${it.day}, as “${it.reading}”` : [],
    ),
    Sources: sources,
    Checked: answer.checked,
    "Not checked": answer.notChecked,
    Notice: notice ? [notice] : [],
  }).filter(([, lines]) => lines.length > 0);
  if (facts.length === 0) return null;
  return (
    <dl class="facts">
      {facts.map(([title, lines]) => [<dt>{title}</dt>, lines.map((line) => <dd>{line}</dd>)])}
    </dl>
  );
}

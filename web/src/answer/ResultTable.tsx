// A compiled result's table in an answer. The text has only its first rows, but all of them are sorted.

import type { ComponentChildren } from "preact";
import { get } from "../api/http";
import type { Answer, Figure, Receipt } from "../api/types";
import { useLoad } from "../ui/async";
import { DataTable } from "../ui/DataTable";
import type { WrittenTable } from "../ui/Markdown";
import { pieces } from "./text";

/** How many rows of a result the text holds. */
const WRITTEN_ROWS = 100;

/** The compiled result that a table is, cell for cell. A model may have rearranged one. */
export function resultOf(answer: Answer, { texts, columns }: WrittenTable) {
  const placed = texts.flatMap((cells, row) =>
    cells.flatMap((text, column) =>
      pieces(text, answer.figures).flatMap((figure) =>
        typeof figure === "string" ? [] : { figure, row, column },
      ),
    ),
  );
  const receipt = answer.receipts.find((it) => it.id === placed[0]?.figure.receiptId);
  const isInPlace = placed.every(
    ({ figure, row, column }) =>
      figure.receiptId === receipt?.id && figure.row === row && figure.column === column,
  );
  const isWhole =
    columns.length === receipt?.columns.length &&
    texts.length === Math.min(receipt.rows.length, WRITTEN_ROWS);
  return receipt?.compiled && isInPlace && isWhole ? receipt : undefined;
}

interface Props {
  answer: Answer;
  receipt: Receipt;
  written: WrittenTable;
  showFigure(figure: Figure): ComponentChildren;
  /** Present if a row can be explored. */
  pick?(row: number): void;
}

export function ResultTable({ answer, receipt, written, showFigure, pick }: Props) {
  const path = `answers/${answer.id}/receipts/${receipt.id}/table`;
  const isLong = receipt.rows.length > written.texts.length;
  const worded = useLoad(path, async () => (isLong ? get<{ rows: string[][] }>(path) : undefined));
  const show = (row: number, column: number) => {
    if (row < written.texts.length) return written.show(row, column);
    // Until the labels and formats have come, the cell is shown as it is stored.
    const text = worded.value?.rows[row]?.[column] ?? receipt.rows[row]?.[column] ?? "no value";
    if (!written.columns[column]?.numeric) return text;
    const origin = "FIGURE_ORIGIN_CELL";
    return showFigure({ text, origin, receiptId: receipt.id, row, column, offset: 0 } as Figure);
  };
  const pickable = (row: number, column: number) =>
    pick && column === 0 ? (
      <button type="button" class="link" title="Explore this row" onClick={() => pick(row)}>
        {show(row, column)}
      </button>
    ) : (
      show(row, column)
    );
  return <DataTable columns={written.columns} rows={receipt.rows} show={pickable} />;
}

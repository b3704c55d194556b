// A sortable table.

import type { ComponentChildren } from "preact";
import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import type { Cell, Receipt } from "../api/types";
import { isNumberType, order } from "./exact";

const PAGE = 100;

interface Props {
  columns: { title: ComponentChildren; hint?: string; numeric: boolean }[];
  /** What is sorted, and shown unless there is `show`. */
  rows: Cell[][];
  show?: (row: number, column: number) => ComponentChildren;
  mark?: { row: number; column: number };
}

export function DataTable({ columns, rows, show, mark }: Props) {
  const [sort, setSort] = useState<{ column: number; descending: boolean }>();
  const [pages, setPages] = useState(1);
  const marked = useRef<HTMLTableCellElement>(null);
  const places = useMemo(() => {
    if (!sort) return [...rows.keys()];
    const cells = rows.map((row) => row[sort.column] ?? null);
    return order(cells, sort.descending);
  }, [rows, sort]);
  const shown = Math.max(pages * PAGE, mark ? places.indexOf(mark.row) + 1 : 0);

  useEffect(() => {
    marked.current?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }, [mark?.row, mark?.column]);

  const direction = sort?.descending ? "descending" : "ascending";
  const sortBy = (column: number) => {
    if (sort?.column !== column) return setSort({ column, descending: false });
    setSort(sort.descending ? undefined : { column, descending: true });
  };
  const cell = (row: number, column: number) => {
    const isMarked = mark?.row === row && mark.column === column;
    return (
      <td
        class={columns[column]?.numeric ? "number" : undefined}
        aria-current={isMarked || undefined}
        ref={isMarked ? marked : undefined}
      >
        {show ? show(row, column) : (rows[row]?.[column] ?? <span class="faint">NULL</span>)}
      </td>
    );
  };
  return (
    <div class="table">
      <table>
        <thead>
          <tr>
            {columns.map(({ title, hint, numeric }, column) => (
              <th
                class={numeric ? "number" : undefined}
                aria-sort={sort?.column === column ? direction : undefined}
              >
                <button type="button" title={hint} onClick={() => sortBy(column)}>
                  {title}
                </button>
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {places.slice(0, shown).map((row) => (
            <tr key={row}>{columns.map((_, column) => cell(row, column))}</tr>
          ))}
        </tbody>
      </table>
      {rows.length === 0 && <p class="faint">No rows.</p>}
      {rows.length > shown && (
        <button type="button" class="quiet" onClick={() => setPages(Math.ceil(shown / PAGE) + 1)}>
          Show more rows
        </button>
      )}
    </div>
  );
}

export function ReceiptTable({ receipt, mark }: { receipt: Receipt; mark?: Props["mark"] }) {
  const columns = receipt.columns.map(({ name, type }) => ({
    title: name,
    hint: type,
    numeric: isNumberType(type),
  }));
  return <DataTable columns={columns} rows={receipt.rows} mark={mark} />;
}

// What can be done with the row or the bar that was clicked.
import { useContext, useEffect, useRef } from "preact/hooks";
import { CatalogueContext } from "../api/setup";
import type { Receipt } from "../api/types";
import { IconButton } from "../ui/Icon";
import { type Choice, Menu } from "../ui/Menu";
import { type Ask, dimensionsOf, narrowed, queryOf, tableOf, UNCOMPARED } from "./query";

export interface Picked {
  receipt: Receipt;
  row: number;
}

/** How many of a result's first columns say which group a row is. */
export function keyCount(receipt: Receipt) {
  const query = receipt.compiled?.query;
  if (!query?.metrics.length || query.rowsOf) return 0;
  return query.groupBy.length + (query.grain === "GRAIN_UNSPECIFIED" ? 0 : 1);
}

export function Drill({ receipt, row, ask, close }: Picked & { ask: Ask; close(): void }) {
  const first = useRef<HTMLButtonElement>(null);
  useEffect(() => first.current?.focus(), [receipt, row]);
  const catalogue = useContext(CatalogueContext);
  const [whole, cells] = [queryOf(receipt), receipt.rows[row] ?? []];
  const query = whole && narrowed(whole, cells);
  if (!query) return null;
  const table = tableOf(catalogue, query);
  const name = cells
    .slice(0, keyCount(receipt))
    .map((it) => it ?? "no value")
    .join(", ");
  const breakdowns = (table ? dimensionsOf(table) : []).map(
    ({ label, given }): Choice => [
      label,
      () => ask(`${name}, by ${label.toLowerCase()}`, { ...query, groupBy: [given] }),
    ],
  );
  return (
    <fieldset class="card row explore" aria-label={`Explore ${name}`}>
      <strong class="grow">{name}</strong>
      <button type="button" ref={first} onClick={() => ask(`Only ${name}`, query)}>
        Filter to it
      </button>
      {table && <Menu name="Break it down by" now="Choose" choices={breakdowns} />}
      {table && (
        <button
          type="button"
          onClick={() =>
            ask(`The rows of ${name}`, { ...query, ...UNCOMPARED, rowsOf: table.name })
          }
        >
          List its rows
        </button>
      )}
      <IconButton icon="close" label="Close" onClick={close} />
    </fieldset>
  );
}

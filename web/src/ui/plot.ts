// Vega-Lite for the panels of the Usage and Cluster pages.

import type { Receipt } from "../api/types";
import { isNumberType } from "./exact";

const MOST_BARS = 30;
const MOST_SERIES = 10;
const TIME = /^\d{4}-\d\d-\d\d( \d\d:\d\d:\d\d)?$/;

/**
 * Draws the first number against the `keys` columns before it: a line over time, or else bars.
 * Gives nothing for a result that would make a poor or a misleading picture.
 */
export function plot({ columns, rows, truncated }: Receipt, keys: number): object | undefined {
  const isTime = (n: number) => rows.every((row) => TIME.test(row[n] ?? ""));
  // The time can be either of two keys.
  const along = keys === 2 && !isTime(0) ? 1 : 0;
  const [x, series, y] = [
    columns[along]?.name,
    keys === 2 ? columns[1 - along]?.name : undefined,
    columns[keys],
  ];
  if (!x || !y || !isNumberType(y.type) || rows.length < 2 || truncated) return;
  const overTime = isTime(along);
  const fits = overTime
    ? keys === 1 || (keys === 2 && new Set(rows.map((row) => row[1 - along])).size <= MOST_SERIES)
    : keys === 1 && rows.length <= MOST_BARS;
  if (!fits) return;

  const values = rows.map((row) =>
    Object.fromEntries(columns.map((it, n) => [key(it.name), row[n]])),
  );
  const pattern = rows[0]?.[along]?.includes(":") ? "%Y-%m-%d %H:%M:%S" : "%Y-%m-%d";
  const parse = { [key(y.name)]: "number", ...(overTime && { [key(x)]: `utc:'${pattern}'` }) };
  const across = overTime
    ? { type: "temporal", scale: { type: "utc" } }
    : { type: "nominal", sort: null };
  return {
    data: { values, format: { parse } },
    mark: overTime ? { type: "line", point: { opacity: 0, size: 80 } } : { type: "bar" },
    encoding: {
      x: { field: key(x), title: null, ...across },
      y: { field: key(y.name), type: "quantitative", title: null },
      ...(series && { color: { field: key(series), type: "nominal", title: null, sort: null } }),
    },
  };
}

/** Vega-Lite reads punctuation in a field's name as a path. */
const key = (name: string) => name.replace(/[^\p{L}\p{N}]+/gu, " ").trim() || "value";

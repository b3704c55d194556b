// Changes to a compiled query, which the page runs as the next turn.
import type { Answer, Catalogue, Cell, MetricQuery, Receipt, Table } from "../api/types";
import { words } from "../ui/words";

export type Query = Partial<MetricQuery>;
export type Ask = (question: string, query?: Query) => void;

export const GRAINS = ["DAY", "WEEK", "MONTH", "QUARTER", "YEAR"] as const;
export const PERIODS = [
  "yesterday",
  "last 7 days",
  "last 30 days",
  "this month",
  "last month",
  "last quarter",
  "this year",
  "last year",
];
/** A ranking or a threshold is about one metric and one breakdown, so it doesn't outlive them. */
export const UNRANKED = {
  order: undefined,
  thenBy: [],
  limit: 0,
  thresholds: [],
  having: "",
  within: [],
  drivers: false,
  share: false,
};
export const UNCOMPARED = { compareTo: undefined, drivers: false };
/** The months, days and minutes in a bucket. */
const LENGTHS: Record<string, [number, number, number]> = {
  GRAIN_MINUTE: [0, 0, 1],
  GRAIN_HOUR: [0, 0, 60],
  GRAIN_DAY: [0, 1, 0],
  GRAIN_WEEK: [0, 7, 0],
  GRAIN_MONTH: [1, 0, 0],
  GRAIN_QUARTER: [3, 0, 0],
  GRAIN_YEAR: [12, 0, 0],
};

export const short = (name: string) =>
  words(name.includes("(") ? name : (name.split(".").at(-1) ?? name));

/** A receipt's query, as one that can be run again. */
export function queryOf({ compiled }: Receipt): MetricQuery | undefined {
  return compiled?.query && { ...compiled.query, domain: compiled.domain, asOf: "" };
}

/** The answer's query, if it has just one. */
export function onlyQuery({ receipts }: Answer) {
  const parts = receipts.flatMap((it) => it.parts.map(({ id }) => id));
  const queries = receipts
    .filter(({ id }) => !parts.includes(id))
    .flatMap((it) => queryOf(it) ?? []);
  return queries.length === 1 ? queries[0] : undefined;
}

export function tableOf(catalogue: Catalogue | undefined, { metrics }: MetricQuery) {
  const tables = catalogue?.domains.flatMap((it) => it.tables);
  const owns = ({ name }: Table) => metrics.every((it) => it.startsWith(`${name}.`));
  return metrics.length > 0 ? tables?.find(owns) : undefined;
}

/** Those of the table and of its related tables, each with the name that a query gives it. */
export function dimensionsOf({ name, dimensions, relationships }: Table) {
  const own = dimensions.map((it) => ({ given: it.name, table: name, dimension: it.name }));
  const related = relationships.flatMap(({ name, table, dimensions }) =>
    dimensions.map((dimension) => ({ given: `${name}.${dimension}`, table, dimension })),
  );
  return [...own, ...related].map((it) => ({ ...it, label: words(it.given.replace(".", " ")) }));
}

/** The query for only one row of its result. Nothing if that row's bucket of time can't be named. */
export function narrowed(query: MetricQuery, row: Cell[]): MetricQuery | undefined {
  const length = LENGTHS[query.grain];
  const next = {
    ...query,
    ...UNRANKED,
    groupBy: [],
    grain: "GRAIN_UNSPECIFIED" as const,
    fill: false,
  };
  if (length) {
    const start = new Date(`${row[0]?.replace(" ", "T")}${row[0]?.includes(" ") ? "" : "T00:00"}Z`);
    if (Number.isNaN(start.getTime())) return undefined;
    const end = new Date(start);
    end.setUTCMonth(end.getUTCMonth() + length[0], end.getUTCDate() + length[1]);
    end.setUTCMinutes(end.getUTCMinutes() + length[2]);
    const [first = "", last = ""] = [start, end].map((it) => it.toISOString().slice(0, 19));
    const own = query.period ?? { start: "", end: "" };
    const period = {
      start: [own.start, first].sort()[1] ?? first,
      end: own.end && own.end < last ? own.end : last,
    };
    Object.assign(next, UNCOMPARED, { period });
  }
  query.groupBy.forEach((given, n) => {
    const [key, value] = [given.replace(/ as \w+$/i, ""), row[n + (length ? 1 : 0)] ?? null];
    if (value !== null && /^[\w.]+$/.test(key)) {
      next.filters = [
        ...next.filters,
        { dimension: key, values: [value], exclude: false, typed: false },
      ];
    } else {
      const constant = /^-?\d+(\.\d+)?$/.test(value ?? "")
        ? value
        : `'${value?.replace(/['\\]/g, "\\$&")}'`;
      const test = value === null ? `(${key}) is null` : `(${key}) = ${constant}`;
      next.where = next.where ? `(${next.where}) and ${test}` : test;
    }
  });
  return next;
}

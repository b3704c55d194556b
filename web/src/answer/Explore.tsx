// How a question was read, as controls. Changing one runs the new query as the next turn.

import { useContext } from "preact/hooks";
import { CatalogueContext } from "../api/setup";
import type { Answer, MetricQuery } from "../api/types";
import { Icon } from "../ui/Icon";
import { words } from "../ui/words";

export type Ask = (question: string, query?: Partial<MetricQuery>) => void;
type Choice = [label: string, change: Partial<MetricQuery>];

const GRAINS = ["DAY", "WEEK", "MONTH", "QUARTER", "YEAR"] as const;
const PERIODS = [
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
const UNRANKED = {
  order: undefined,
  thenBy: [],
  limit: 0,
  thresholds: [],
  having: "",
  within: [],
  drivers: false,
  share: false,
};
const UNCOMPARED = { compareTo: undefined, drivers: false };

export function Explore({ answer, ask }: { answer: Answer; ask: Ask }) {
  const compiled = answer.receipts.flatMap((it) => it.compiled ?? []);
  const query = compiled.length === 1 ? compiled[0]?.query : undefined;
  const tables = useContext(CatalogueContext)?.domains.flatMap((it) => it.tables);
  const table = tables?.find(({ name }) => query?.metrics.every((it) => it.startsWith(`${name}.`)));
  if (!query?.metrics.length || query.rowsOf || !table) return null;

  const run = (title: string, change: Partial<MetricQuery>) =>
    ask(title, { ...query, domain: compiled[0]?.domain, asOf: "", ...change });
  const related = table.relationships.flatMap((it) =>
    it.dimensions.map((name) => `${it.name}.${name}`),
  );
  const dimensions = [...table.dimensions.map((it) => it.name), ...related];
  const grain = (name: MetricQuery["grain"]) => ({
    ...UNRANKED,
    ...UNCOMPARED,
    grain: name,
    fill: false,
  });
  const controls: Record<string, [now: string, Choice[]]> = {
    Metric: [
      query.metrics.map(short).join(", "),
      table.metrics.map(({ name }) => [
        words(name),
        { ...UNRANKED, metrics: [`${table.name}.${name}`] },
      ]),
    ],
    Breakdown: [
      query.groupBy.map(short).join(", ") || "None",
      [
        ["None", { ...UNRANKED, groupBy: [] }],
        ...dimensions.map(
          (name): Choice => [words(name.replace(".", " ")), { ...UNRANKED, groupBy: [name] }],
        ),
      ],
    ],
    "Over time": [
      query.grain === "GRAIN_UNSPECIFIED" ? "None" : words(query.grain, "GRAIN_"),
      [
        ["None", grain("GRAIN_UNSPECIFIED")],
        ...GRAINS.map((name): Choice => [words(name), grain(`GRAIN_${name}`)]),
      ],
    ],
    Period: [
      query.period ? "As asked" : "All time",
      ["", ...PERIODS].map((it) => [
        words(it) || "All time",
        { ...UNCOMPARED, period: undefined, timeRange: undefined, relativePeriod: it },
      ]),
    ],
  };
  const shown = Object.entries(controls).slice(0, table.time ? undefined : 2);
  return (
    <div class="row explore">
      {shown.map(([name, [now, choices]]) => {
        const others = choices.filter(([label]) => label !== now);
        const choose = (place: number) => {
          const [label, change] = others[place - 1] ?? [];
          if (change) run(`${name}: ${label}`, change);
        };
        return (
          <label key={name}>
            {name}
            <select onChange={(event) => choose(event.currentTarget.selectedIndex)}>
              {[now, ...others.map(([label]) => label)].map((label) => (
                <option>{label}</option>
              ))}
            </select>
          </label>
        );
      })}
      {query.filters.map((filter) => {
        const text = `${short(filter.dimension)} ${filter.exclude ? "is not" : "is"} ${filter.values.join(", ")}`;
        const filters = query.filters.filter((it) => it !== filter);
        return (
          <button
            type="button"
            aria-label={`Remove the filter: ${text}`}
            onClick={() => run(`Without the filter: ${text}`, { filters })}
          >
            {text} <Icon name="close" />
          </button>
        );
      })}
    </div>
  );
}

const short = (name: string) => words(name.includes("(") ? name : (name.split(".").at(-1) ?? name));

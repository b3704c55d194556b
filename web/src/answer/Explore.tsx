// How a question was read, as controls. Changing one runs the new query as the next turn.
import { useContext } from "preact/hooks";
import { CatalogueContext } from "../api/setup";
import type { Answer, MetricQuery } from "../api/types";
import { type Choice, Menu } from "../ui/Menu";
import { words } from "../ui/words";
import { Filters } from "./Filters";
import {
  type Ask,
  dimensionsOf,
  GRAINS,
  onlyQuery,
  PERIODS,
  type Query,
  short,
  tableOf,
  UNCOMPARED,
  UNRANKED,
} from "./query";

export function Explore({ answer, ask }: { answer: Answer; ask: Ask }) {
  const query = onlyQuery(answer);
  const catalogue = useContext(CatalogueContext);
  const table = query && tableOf(catalogue, query);
  if (!query || query.rowsOf || !table) return null;

  const run = (title: string, change: Query) =>
    ask(title, { ...query, explain: "EXPLAIN_UNSPECIFIED", ...change });
  const menu = (name: string, now: string, changes: [string, Query][]) => {
    const choices = changes.map(
      ([label, it]): Choice => [label, () => run(`${name}: ${label}`, it)],
    );
    return <Menu name={name} now={now} choices={choices} />;
  };
  const dimensions = dimensionsOf(table);
  const grain = (grain: MetricQuery["grain"]) => ({
    ...UNRANKED,
    ...UNCOMPARED,
    grain,
    fill: false,
  });
  const isSeries = query.grain !== "GRAIN_UNSPECIFIED";
  const isOneFigure = query.metrics.length === 1 && query.groupBy.length === 0;
  const mayExplain = isOneFigure && query.compareTo && query.explain === "EXPLAIN_UNSPECIFIED";
  return (
    <div class="row explore">
      {menu(
        "Metric",
        query.metrics.map(short).join(", "),
        table.metrics.map(({ name }) => [
          words(name),
          { ...UNRANKED, metrics: [`${table.name}.${name}`] },
        ]),
      )}
      {menu("Breakdown", query.groupBy.map(short).join(", ") || "None", [
        ["None", { ...UNRANKED, groupBy: [] }],
        ...dimensions.map((it): [string, Query] => [
          it.label,
          { ...UNRANKED, groupBy: [it.given] },
        ]),
      ])}
      {table.time &&
        menu("Over time", isSeries ? words(query.grain, "GRAIN_") : "None", [
          ["None", grain("GRAIN_UNSPECIFIED")],
          ...GRAINS.map((name): [string, Query] => [words(name), grain(`GRAIN_${name}`)]),
        ])}
      {table.time &&
        menu(
          "Period",
          query.period ? "As asked" : "All time",
          ["", ...PERIODS].map((it) => [
            words(it) || "All time",
            { ...UNCOMPARED, period: undefined, timeRange: undefined, relativePeriod: it },
          ]),
        )}
      {query.period?.start &&
        query.period.end &&
        !isSeries &&
        menu(
          "Compare with",
          query.compareTo ? "As asked" : "Nothing",
          ["", "the period before", "a year before"].map((it) => [
            words(it) || "Nothing",
            { ...UNCOMPARED, share: false, relativeCompareTo: it },
          ]),
        )}
      <Filters
        filters={query.filters}
        dimensions={dimensions}
        change={(filters, title) => run(title, { filters })}
      />
      {mayExplain && (
        <button
          type="button"
          onClick={() => run("Why did it move?", { explain: "EXPLAIN_CHANGE" })}
        >
          Why did it move?
        </button>
      )}
    </div>
  );
}

// Builds a query on one table from its metrics and dimensions.
import { useState } from "preact/hooks";
import { Filters } from "../answer/Filters";
import { type Ask, dimensionsOf, GRAINS, PERIODS } from "../answer/query";
import type { Filter, MetricQuery, Table } from "../api/types";
import { words } from "../ui/words";

export function QueryBuilder({ domain, table, ask }: { domain: string; table: Table; ask: Ask }) {
  const [filters, setFilters] = useState<Filter[]>([]);
  const dimensions = dimensionsOf(table);
  const submit = (event: SubmitEvent) => {
    event.preventDefault();
    const form = new FormData(event.currentTarget as HTMLFormElement);
    const [metrics = [], groupBy = []] = ["metric", "by"].map((it) => form.getAll(it).map(String));
    const [grain, relativePeriod] = ["grain", "period"].map((it) => `${form.get(it) ?? ""}`);
    const by = [grain, ...groupBy].flatMap((it) =>
      it ? words(it.replace(".", " ")).toLowerCase() : [],
    );
    const title = [
      metrics.map((it) => words(it)).join(", "),
      by.length > 0 && `by ${by.join(", ")}`,
      relativePeriod,
    ];
    ask(title.filter(Boolean).join(" ") || "A query", {
      domain,
      metrics: metrics.map((name) => `${table.name}.${name}`),
      groupBy,
      filters,
      relativePeriod,
      grain: `GRAIN_${grain || "UNSPECIFIED"}` as MetricQuery["grain"],
    });
  };
  const boxes = (legend: string, name: string, all: [string, string][]) => (
    <fieldset class="row boxes">
      <legend>{legend}</legend>
      {all.map(([value, label], n) => (
        <label>
          <input
            type="checkbox"
            name={name}
            value={value}
            defaultChecked={name === "metric" && n === 0}
          />{" "}
          {label}
        </label>
      ))}
    </fieldset>
  );
  const select = (label: string, name: string, none: string, all: readonly string[]) => (
    <label>
      {label}
      <select name={name}>
        {["", ...all].map((it) => (
          <option value={it}>{words(it) || none}</option>
        ))}
      </select>
    </label>
  );
  return (
    <details>
      <summary>Build a query</summary>
      <form class="stack" onSubmit={submit}>
        {boxes(
          "Metrics",
          "metric",
          table.metrics.map((it) => [it.name, it.label ?? words(it.name)]),
        )}
        {dimensions.length > 0 &&
          boxes(
            "Breakdown",
            "by",
            dimensions.map((it) => [it.given, it.label]),
          )}
        <div class="row explore">
          {table.time && select("Over time", "grain", "None", GRAINS)}
          {table.time && select("Period", "period", "All time", PERIODS)}
          <Filters filters={filters} dimensions={dimensions} change={setFilters} />
          <button type="submit" class="primary">
            Run the query
          </button>
        </div>
      </form>
    </details>
  );
}

// A query's filters, each of which can be removed, and the way to add one.
import { useState } from "preact/hooks";
import { get } from "../api/http";
import type { Filter, Receipt } from "../api/types";
import { Problem, useLoad } from "../ui/async";
import { Icon } from "../ui/Icon";
import { type Choice, Menu } from "../ui/Menu";
import { type dimensionsOf, short } from "./query";

interface Props {
  filters: Filter[];
  dimensions: ReturnType<typeof dimensionsOf>;
  change(filters: Filter[], title: string): void;
}

export function Filters({ filters, dimensions, change }: Props) {
  const [chosen, choose] = useState<Props["dimensions"][number]>();
  const found = useLoad(chosen?.given ?? "", async () =>
    chosen
      ? get<Receipt>("values", { table: chosen.table, dimension: chosen.dimension })
      : undefined,
  );
  const add = (value: string) => {
    if (!chosen || !value) return;
    const filter = { dimension: chosen.given, values: [value], exclude: false, typed: false };
    choose(undefined);
    change([...filters, filter], `Filter: ${chosen.label} is ${value}`);
  };
  const values = [...new Set(found.value?.rows.map((row) => row[2] ?? ""))];
  const isListed = values.length > 0 && !found.value?.truncated;
  return (
    <>
      {dimensions.length > 0 && (
        <Menu
          key={filters.length}
          name="Filter by"
          now="Choose"
          choices={dimensions.map((it): Choice => [it.label, () => choose(it)])}
        />
      )}
      {chosen && isListed && (
        <Menu name="Value" now="Choose" choices={values.map((it): Choice => [it, () => add(it)])} />
      )}
      {chosen && found.value && !isListed && (
        <label>
          Value, exactly as it is stored
          <input onChange={(event) => add(event.currentTarget.value)} />
        </label>
      )}
      <Problem text={found.error} />
      {filters.map((filter) => {
        const text = `${short(filter.dimension)} ${filter.exclude ? "is not" : "is"} ${filter.values.join(", ")}`;
        const others = filters.filter((it) => it !== filter);
        return (
          <button
            type="button"
            aria-label={`Remove the filter: ${text}`}
            onClick={() => change(others, `Without the filter: ${text}`)}
          >
            {text} <Icon name="close" />
          </button>
        );
      })}
    </>
  );
}

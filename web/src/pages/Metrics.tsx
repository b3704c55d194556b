// The metric catalogue.

import { useContext, useState } from "preact/hooks";
import type { Ask } from "../answer/query";
import { get } from "../api/http";
import { CatalogueContext } from "../api/setup";
import type { Catalogue, Cell, Domain, Metric, Table } from "../api/types";
import { useValues } from "../api/values";
import { Loaded, useLoad } from "../ui/async";
import { Icon } from "../ui/Icon";
import { capital, words } from "../ui/words";
import { Empty, Page } from "./Page";
import { QueryBuilder } from "./QueryBuilder";

export function Metrics({ ask }: { ask: Ask }) {
  const loading = useLoad("", () => get<Catalogue>("catalogue"));
  const [search, setSearch] = useState("");
  const values = useValues(search.trim());
  const controls = (
    <input
      type="search"
      aria-label="Search"
      placeholder="Search metrics, tables or values"
      onInput={(event) => setSearch(event.currentTarget.value)}
    />
  );
  return (
    <Page
      title="Metrics"
      about="What can be asked, and how each figure is defined."
      controls={controls}
    >
      <Loaded from={loading}>
        {({ domains, quarantined }) => {
          const found = domains
            .map((it) => matching(it, search, values))
            .filter((it) => it.tables.length);
          if (found.length === 0) return <Empty>No metric was found.</Empty>;
          return found.map((domain) => (
            <DomainView key={domain.name} domain={domain} ask={ask} quarantined={quarantined} />
          ));
        }}
      </Loaded>
    </Page>
  );
}

function matching(domain: Domain, search: string, values: Cell[][]): Domain {
  const terms = search.toLowerCase().split(/\s+/);
  const tables = domain.tables.map((table) => {
    const matches = ({ name, label, description, definition, synonyms }: Metric) => {
      const reached = [
        ...table.dimensions.flatMap((it) => [it.name, it.description]),
        ...table.relationships.flatMap((it) => [it.name, ...it.dimensions]),
        ...values.filter(([name]) => name === table.name).map(([, , value]) => value),
      ];
      const own = [name, label, description, definition, ...synonyms];
      const text = [domain.name, table.name, table.description, ...reached, ...own].join(" ");
      const searched = `${text} ${text.replaceAll("_", " ")}`.toLowerCase();
      return terms.every((term) => searched.includes(term));
    };
    return { ...table, metrics: table.metrics.filter(matches) };
  });
  return { ...domain, tables: tables.filter((table) => table.metrics.length > 0 || !search) };
}

type Shared = { ask: Ask } & Pick<Catalogue, "quarantined">;

function DomainView({ domain, ...shared }: { domain: Domain } & Shared) {
  return (
    <section class="stack">
      <div>
        <h2>
          {capital(domain.name)} {domain.owner && <small>owner {domain.owner}</small>}
        </h2>
        <p class="faint">{domain.description}</p>
      </div>
      {domain.tables.map((table) => (
        <TableView key={table.name} domain={domain.name} table={table} {...shared} />
      ))}
    </section>
  );
}

/** The joins from and to a table. Each leads to the other table. */
function Relations({ table }: { table: Table }) {
  const tables = useContext(CatalogueContext)?.domains.flatMap((it) => it.tables) ?? [];
  const to = table.relationships.map((it) => [
    `Each row has one ${words(it.name).toLowerCase()}, in`,
    it.table,
  ]);
  const from = tables.flatMap(({ name, relationships }) =>
    relationships
      .filter((it) => it.table === table.name)
      .map((it) => [`It is the ${words(it.name).toLowerCase()} of many rows in`, name]),
  );
  return [...to, ...from].map(([text, name]) => (
    <p class="faint">
      {text}{" "}
      <button
        type="button"
        class="link mono"
        onClick={() => document.getElementById(`table-${name}`)?.focus()}
      >
        {name}
      </button>
    </p>
  ));
}

function TableView({ domain, table, ask, quarantined }: { domain: string; table: Table } & Shared) {
  const tone = { authoritative: "good", supporting: "", deprecated: "warn" }[table.status];
  return (
    <div class="list">
      <header>
        <h3 class="row" id={`table-${table.name}`} tabIndex={-1}>
          <span class="mono">{table.name}</span>
          <span class={`badge ${tone}`}>{capital(table.status)}</span>
        </h3>
        <p class="faint">
          {table.description} {table.useInstead && `Use ${table.useInstead} instead.`}
        </p>
        {table.dimensions.length > 0 && (
          <p class="tags">
            <small>By</small>
            {table.dimensions.map(({ name, description }) => (
              <code title={description}>{name}</code>
            ))}
          </p>
        )}
        <Relations table={table} />
        {table.metrics.length > 0 && <QueryBuilder domain={domain} table={table} ask={ask} />}
      </header>
      {table.metrics.map((metric) => {
        const name = metric.label ?? words(metric.name);
        const refusal = quarantined[`${table.name}.${metric.name}`];
        const question = `${words(metric.name)}${table.time ? " by month" : ""}`;
        return (
          <div class="metric" key={metric.name}>
            <div>
              <strong>{name}</strong> <small>{metric.unit}</small>{" "}
              {metric.draft && <span class="badge warn">Draft</span>}
              {refusal !== undefined && <span class="badge bad">Quarantined</span>}
              {refusal && <p>{refusal}</p>}
              <p class="faint">{metric.description}</p>
              {metric.synonyms.length > 0 && <small>Also: {metric.synonyms.join(", ")}</small>}
            </div>
            <p class="mono">
              {metric.definition} {metric.filter && `WHERE ${metric.filter}`}
            </p>
            <button
              type="button"
              class="quiet"
              aria-label={`Ask: ${question}`}
              disabled={refusal !== undefined}
              onClick={() => ask(question)}
            >
              Ask <Icon name="next" />
            </button>
          </div>
        );
      })}
    </div>
  );
}

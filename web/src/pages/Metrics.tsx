// The metric catalogue.

import { useState } from "preact/hooks";
import { get } from "../api/http";
import type { Catalogue, Domain, Metric, Table } from "../api/types";
import { Loaded, useLoad } from "../ui/async";
import { Icon } from "../ui/Icon";
import { capital, words } from "../ui/words";
import { Empty, Page } from "./Page";

type Ask = (question: string) => void;

export function Metrics({ ask }: { ask: Ask }) {
  const loading = useLoad("", () => get<Catalogue>("catalogue"));
  const [search, setSearch] = useState("");
  const controls = (
    <input
      type="search"
      aria-label="Search"
      placeholder="Search metrics"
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
          const found = domains.map((it) => matching(it, search)).filter((it) => it.tables.length);
          if (found.length === 0) return <Empty>No metric was found.</Empty>;
          return found.map((domain) => (
            <DomainView key={domain.name} domain={domain} ask={ask} quarantined={quarantined} />
          ));
        }}
      </Loaded>
    </Page>
  );
}

function matching(domain: Domain, search: string): Domain {
  const terms = search.toLowerCase().split(/\s+/);
  const tables = domain.tables.map((table) => {
    const matches = ({ name, label, description, definition, synonyms }: Metric) => {
      const reached = [...table.dimensions, ...table.relationships].map((it) => it.name);
      const own = [name, label, description, definition, ...synonyms];
      const text = [domain.name, table.name, table.description, ...reached, ...own].join(" ");
      return terms.every((term) => text.toLowerCase().includes(term));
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
        <TableView key={table.name} table={table} {...shared} />
      ))}
    </section>
  );
}

function TableView({ table, ask, quarantined }: { table: Table } & Shared) {
  const tone = { authoritative: "good", supporting: "", deprecated: "warn" }[table.status];
  return (
    <div class="list">
      <header>
        <h3 class="row">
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
        {table.relationships.length > 0 && (
          <p class="tags">
            <small>Related</small>
            {table.relationships.map(({ name, table, dimensions }) => (
              <code title={[table, ...dimensions].join(", ")}>{name}</code>
            ))}
          </p>
        )}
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

//! What a caller can ask about: their domains, with starter questions, tables and metrics.

use plumbline_catalog::Catalog;
use plumbline_context::{Context, Dimension, Domain, Expectation, Metric, Table};
use plumbline_proto::{Caller, Quarantine};
use serde_json::{Value, json};

const STARTERS_PER_DOMAIN: usize = 2;

pub fn of(context: &Catalog, caller: &Caller, quarantines: &[Quarantine]) -> Value {
    let open = context.domains_of(caller);
    let mut refused = serde_json::Map::new();
    for table in open.iter().flat_map(|domain| &domain.tables).filter(|_| !quarantines.is_empty()) {
        for name in table.metrics.iter().map(|metric| format!("{}.{}", table.table, metric.name)) {
            let parts = context.bases().get(&name).map_or(&[][..], |basis| &basis.metrics);
            let found =
                quarantines.iter().find(|it| it.metric == name || parts.contains(&it.metric));
            refused.extend(found.map(|it| (name, json!(it.reason))));
        }
    }
    let domains: Value = open.into_iter().map(|it| domain(context, it)).collect();
    json!({ "notice": context.settings.notice, "timezone": context.settings.timezone, "domains": domains, "quarantined": refused })
}

fn domain(context: &Context, domain: &Domain) -> Value {
    json!({
        "name": domain.name,
        "description": domain.spec.description,
        "owner": domain.spec.owner,
        "starters": starters(domain),
        "tables": domain.tables.iter().map(|it| table(context, it)).collect::<Value>(),
    })
}

/// The bank's first questions that stand alone and have an answer, and then the metrics.
fn starters(domain: &Domain) -> Vec<String> {
    let banked = (domain.questions.iter())
        .filter(|it| it.after.is_empty() && it.expect == Expectation::Rows)
        .map(|it| it.question.clone());
    let metrics = domain.tables.iter().flat_map(|table| {
        let over_time = if table.time.is_some() { " by month" } else { "" };
        table.metrics.iter().map(move |it| format!("{}{over_time}", it.name.replace('_', " ")))
    });
    banked.chain(metrics).take(STARTERS_PER_DOMAIN).collect()
}

pub fn table(context: &Context, table: &Table) -> Value {
    json!({
        "name": table.table,
        "description": table.description,
        "status": table.status,
        "useInstead": table.use_instead,
        "time": table.time,
        "metrics": table.metrics.iter().map(metric).collect::<Value>(),
        "dimensions": table.dimensions.iter().map(dimension).collect::<Value>(),
        "relationships": relationships(context, table),
    })
}

/// Each has the name that a query gives it, and what the table at its end offers.
pub fn relationships(context: &Context, table: &Table) -> Value {
    let Some((domain, _)) = context.table(&table.table) else { return json!([]) };
    let joins = context.joins_of(domain, table).map(|(join, other)| {
        let dimensions: Vec<_> = other.dimensions.iter().map(|it| &it.name).collect();
        json!({ "name": join.role(), "table": other.table, "dimensions": dimensions })
    });
    joins.collect()
}

fn metric(metric: &Metric) -> Value {
    json!({
        "name": metric.name,
        "label": metric.label,
        "description": metric.description,
        "definition": metric.definition(),
        "filter": metric.conditions(),
        "unit": metric.unit,
        "synonyms": metric.synonyms,
        "draft": metric.draft,
    })
}

fn dimension(dimension: &Dimension) -> Value {
    json!({ "name": dimension.name, "description": dimension.description })
}

//! What a caller can ask about: their domains, with starter questions, tables and metrics.

use plumbline_context::{Context, Dimension, Domain, Expectation, Metric, Table};
use plumbline_proto::Caller;
use serde_json::{Value, json};

const STARTERS_PER_DOMAIN: usize = 2;

pub fn of(context: &Context, caller: &Caller) -> Value {
    let open = context.domains_of(caller).into_iter();
    json!({ "notice": context.settings.notice, "domains": open.map(domain).collect::<Value>() })
}

fn domain(domain: &Domain) -> Value {
    json!({
        "name": domain.name,
        "description": domain.spec.description,
        "owner": domain.spec.owner,
        "starters": starters(domain),
        "tables": domain.tables.iter().map(table).collect::<Value>(),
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

pub fn table(table: &Table) -> Value {
    json!({
        "name": table.table,
        "description": table.description,
        "status": table.status,
        "useInstead": table.use_instead,
        "time": table.time,
        "metrics": table.metrics.iter().map(metric).collect::<Value>(),
        "dimensions": table.dimensions.iter().map(dimension).collect::<Value>(),
    })
}

fn metric(metric: &Metric) -> Value {
    let ratio = metric.ratio.as_ref().map(|it| format!("{} / {}", it.numerator, it.denominator));
    json!({
        "name": metric.name,
        "label": metric.label,
        "description": metric.description,
        "definition": metric.expr.as_ref().or(metric.derived.as_ref()).or(ratio.as_ref()),
        "filter": metric.filter,
        "unit": metric.unit,
        "synonyms": metric.synonyms,
        "draft": metric.draft,
    })
}

fn dimension(dimension: &Dimension) -> Value {
    json!({ "name": dimension.name, "description": dimension.description })
}

//! What the reviewing model is told of the context: only what the asker may see, since its
//! objections reach the asker.

use std::collections::BTreeSet;

use plumbline_context::{Metric, Table};
use plumbline_proto::{Merging, Storage};
use serde_json::{Value, json};

use crate::judge::Case;

const MAX_GUIDE_CHARS: usize = 6_000;
const MAX_TABLES: usize = 8;
/// Of each table's metrics, and of its notes on columns.
const MAX_ENTRIES: usize = 30;

/// The guides of the domains that were read, and the definitions and facts of the tables.
pub fn of(case: &Case) -> Value {
    let context = case.context.seen_by(&case.accepted.caller);
    let domains: BTreeSet<_> = case.receipts().map(|receipt| &receipt.domain).collect();
    let guides = domains.into_iter().filter_map(|name| context.domains.get(name));
    let guides = guides.filter(|it| !it.guide.is_empty()).map(|domain| {
        match domain.guide.char_indices().nth(MAX_GUIDE_CHARS) {
            Some((end, _)) => format!("{} (The rest is left out.)", &domain.guide[..end]),
            None => domain.guide.clone(),
        }
    });
    let read: BTreeSet<_> = case.receipts().flat_map(|receipt| &receipt.tables).collect();
    let tables = read.iter().filter_map(|name| context.table(name)).take(MAX_TABLES);
    without_blanks(json!({
        "fiscal_year_starts_in_month": context.settings.fiscal_year_start,
        "guides": guides.collect::<Vec<_>>(),
        "tables": tables.map(|(_, it)| table(case, it)).collect::<Vec<_>>(),
        "tables_left_out": (read.len() > MAX_TABLES).then(|| read.len() - MAX_TABLES),
    }))
}

fn table(case: &Case, table: &Table) -> Value {
    let questions = case.questions().join(" ");
    let is_used = |name: &str| case.receipts().any(|receipt| receipt.sql.contains(name));
    let mut metrics: Vec<_> = table.metrics.iter().filter(|metric| !metric.draft).collect();
    metrics.sort_by_cached_key(|metric| !plumbline_sql_checks::names_metric(&questions, metric));
    let notes = table.columns.iter().filter(|(name, _)| is_used(name) && !table.hides(name));
    let notes = notes.take(MAX_ENTRIES).map(|(name, note)| format!("{name}: {note}"));
    let storage = case.receipts().flat_map(|it| &it.storage).find(|it| it.table == table.table);
    let span = case.receipts().flat_map(|it| &it.coverage).find(|it| it.table == table.table);
    without_blanks(json!({
        "table": table.table,
        "description": table.description,
        "one_row_for_each": table.grain,
        "time": table.time,
        "only_rows_where": table.filter,
        "snapshots_of": table.snapshot.as_ref().map(|snapshot| &snapshot.entity),
        "storage": storage.map(facts),
        "rows_span": span.map(|it| [&it.first, &it.last]),
        "columns": notes.collect::<Vec<_>>(),
        "caveats": table.caveats.iter().map(|caveat| &caveat.text).collect::<Vec<_>>(),
        "agreed_metrics": metrics.iter().take(MAX_ENTRIES).map(|it| metric(it)).collect::<Vec<_>>(),
        "metrics_left_out": (metrics.len() > MAX_ENTRIES).then(|| metrics.len() - MAX_ENTRIES),
    }))
}

fn facts(storage: &Storage) -> Value {
    let merges = !matches!(storage.merging(), Merging::None | Merging::Unspecified);
    without_blanks(json!({
        "engine": storage.engine,
        "merges_rows_by": merges.then_some(&storage.sorting_key),
        "version": storage.version,
        "not_deleted_where": storage.delete_markers.iter().map(|it| &it.live).collect::<Vec<_>>(),
    }))
}

fn metric(metric: &Metric) -> Value {
    let ratio = metric.ratio.as_ref().map(|it| format!("{} / {}", it.numerator, it.denominator));
    let definitions = [&metric.expr, &ratio, &metric.derived, &metric.formula];
    without_blanks(json!({
        "name": metric.name,
        "synonyms": metric.synonyms,
        "description": metric.description,
        "definition": definitions.into_iter().flatten().next(),
        "where": metric.filter.iter().chain(&metric.condition).collect::<Vec<_>>(),
        "dated_by": metric.time,
        "only_within_one": metric.per,
        "unit": metric.unit,
    }))
}

fn without_blanks(mut object: Value) -> Value {
    if let Some(fields) = object.as_object_mut() {
        fields.retain(|_, it| {
            !(it.is_null() || *it == "" || it.as_array().is_some_and(Vec::is_empty))
        });
    }
    object
}

//! Warnings of the open drifts that an answer touches. They quote no value or error, since the asker
//! may have fewer rights than the drift-detector.

use plumbline_proto::{Answer, Drift, DriftKind, Passage, Receipt};
use plumbline_sql_lexer::tokens;

use crate::footer::section;

pub fn warnings<'a>(drifts: &'a [Drift], receipt: &'a Receipt) -> impl Iterator<Item = String> {
    drifts.iter().filter(|drift| touches(receipt, drift)).map(warning)
}

/// An answer with no receipt says which drifts may be why its metrics failed.
pub fn explain(mut answer: Answer, drifts: &[Drift], failed_metrics: &[String]) -> Answer {
    let is_cause = |drift: &&Drift| drift.metrics.iter().any(|it| failed_metrics.contains(it));
    let lines: Vec<String> = drifts.iter().filter(is_cause).map(warning).collect();
    if let Some(section) = section("Take care", &lines).filter(|_| answer.receipts.is_empty()) {
        answer.text += &format!("\n\n{section}");
        answer.warnings.extend(lines);
    }
    answer
}

fn touches(receipt: &Receipt, drift: &Drift) -> bool {
    if drift.kind() == DriftKind::SourceChanged {
        let is_it = |Passage { source, path, .. }: &Passage| {
            drift.table == *path || drift.table == format!("{source}/{path}")
        };
        return receipt.passages.iter().any(is_it);
    }
    let is_concerned = match (drift.kind(), &receipt.compiled) {
        // A metric's own table is not read if all of its parts are in others.
        (DriftKind::MetricBroken, Some(compiled)) => {
            return compiled.metrics.iter().any(|metric| drift.metrics.contains(metric));
        }
        (DriftKind::NewValue, Some(compiled)) => {
            compiled.subsets.contains(&format!("{}.{}", drift.table, drift.column))
        }
        _ if drift.column.is_empty() => true,
        _ => tokens(&receipt.sql)
            .iter()
            .filter_map(|token| token.name())
            .any(|name| name == drift.column || (name == drift.renamed_to && !name.is_empty())),
    };
    is_concerned && receipt.tables.contains(&drift.table)
}

fn warning(drift: &Drift) -> String {
    let Drift { table, column, .. } = drift;
    let what = match drift.kind() {
        DriftKind::TableDropped => format!("{table} is gone"),
        DriftKind::TableRenamed => format!("{table} was renamed"),
        DriftKind::ColumnDropped => format!("the column {column} of {table} is gone"),
        DriftKind::ColumnRenamed => format!("the column {column} of {table} was renamed"),
        DriftKind::ColumnRetyped => format!("the column {column} of {table} has another type"),
        DriftKind::EngineChanged => format!("{table} has another engine"),
        DriftKind::MetricBroken => format!("a definition over {table} no longer runs"),
        DriftKind::CheckFailed => format!("{table} fails its owner's check that {}", drift.subject),
        DriftKind::Stale => format!("{table} is stale"),
        DriftKind::GrainNotUnique => format!("{table} has repeated rows"),
        DriftKind::MoreNulls => format!("the column {column} of {table} has many more NULLs"),
        DriftKind::NewValue => format!("the dimension {column} of {table} has a new value"),
        DriftKind::RollupDiffers => format!("{table} differs from the table that it sums up"),
        DriftKind::AnswerChanged => format!("figures of {table} changed for a closed period"),
        _ => format!("{table} has changed since it was cited"),
    };
    let day = drift.opened_at.split('T').next().unwrap_or_default();
    format!("A drift has been open since {day}: {what}.")
}

//! Compares a table's engine and columns with its baseline and its table file. There is no I/O here.

use std::collections::BTreeSet;

use plumbline_proto::{Drift, DriftKind, TableShape};

use crate::catalogue::Catalogue;
use crate::mentions::{self, certain_columns, words};
use crate::rename::{self, find};
use crate::watched_table::WatchedTable;

/// Returns the drifts and the next baseline. Whatever has drifted keeps its old baseline until the owner has
/// `accepted` the change.
pub fn compare(
    watched: WatchedTable,
    before: Option<&TableShape>,
    catalogue: &Catalogue,
    accepted: impl Fn(&Drift) -> bool,
) -> (Vec<Drift>, Option<TableShape>) {
    let mut fragments = mentions::fragments(watched.context, watched.table);
    // Only the warehouse can tell which table has a formula's column, so the baseline must have it.
    let in_formulas = mentions::in_formulas(watched.context, watched.table);
    let known = in_formulas.filter(|name| before.is_some_and(|it| find(it, name).is_some()));
    fragments.extend(known.map(mentions::quoted));
    let Some(now) = catalogue.get(watched.name()) else {
        let successor =
            rename::table(watched.context, (watched.table, &fragments), before, catalogue);
        return (vec![table_gone(watched, successor)], None);
    };
    let (before, named) = (before.unwrap_or(now), fragments.iter().flat_map(|sql| words(sql)));
    let named: BTreeSet<&str> = named.collect();
    let mut drifts = columns_gone(watched, &fragments, before, now);

    // Keep the old baseline while a column is missing, so that a new column can still be recognised as its new
    // name.
    let is_missed = |drift: &Drift| find(before, &drift.column).is_some();
    let mut next = if drifts.iter().any(is_missed) { before.clone() } else { now.clone() };
    let twins = catalogue.iter().filter(|(_, other)| other.columns == now.columns);
    next.twins = twins.map(|(name, _)| name.clone()).filter(|it| it != watched.name()).collect();

    let mut settle = |kind, column: &str, old: &String, new: &String| {
        let drift = (old != new).then(|| changed(watched, kind, column, old, new));
        let drift = drift.filter(|drift| !accepted(drift));
        let kept = if drift.is_some() { old } else { new };
        drifts.extend(drift);
        kept.clone()
    };
    next.engine = settle(DriftKind::EngineChanged, "", &before.engine, &now.engine);
    for column in next.columns.iter_mut().filter(|it| named.contains(it.name.as_str())) {
        if let Some((old, new)) = find(before, &column.name).zip(find(now, &column.name)) {
            column.r#type = settle(DriftKind::ColumnRetyped, &old.name, &old.r#type, &new.r#type);
        }
    }
    (drifts, Some(next))
}

fn table_gone(watched: WatchedTable, successor: Option<&str>) -> Drift {
    let name = watched.name();
    let (kind, detail) = match successor {
        Some(successor) => (DriftKind::TableRenamed, format!("{name} was renamed to {successor}.")),
        None => (DriftKind::TableDropped, format!("{name} is gone, or is no longer granted.")),
    };
    Drift {
        renamed_to: successor.unwrap_or_default().to_owned(),
        ..watched.drift(kind, "", detail)
    }
}

fn columns_gone(
    watched: WatchedTable,
    sql: &[String],
    before: &TableShape,
    now: &TableShape,
) -> Vec<Drift> {
    let known = sql.iter().flat_map(|sql| words(sql)).filter(|it| find(before, it).is_some());
    let certain = sql.iter().flat_map(|sql| certain_columns(watched.table, sql));
    let is_gone = |name: &&str| {
        // A nested column is listed by its fields, and a field is reached through its column.
        let root = |name: &str| name.split('.').next().unwrap_or_default().to_owned();
        !now.columns.iter().any(|column| root(&column.name) == root(name))
    };
    let gone: BTreeSet<&str> = known.chain(certain).filter(is_gone).collect();
    let successor = |name: &str| match find(before, name) {
        Some(_) => rename::column(before, now, name),
        None => rename::guess_column(watched.table, sql, now, name),
    };
    let drift = |name: &&str| {
        let is_sole =
            |it: &&str| gone.iter().filter(|other| successor(other) == Some(it)).count() == 1;
        let successor = successor(name).filter(is_sole);
        let (kind, fate) = match successor {
            Some(successor) => (DriftKind::ColumnRenamed, format!("was renamed to {successor}")),
            None => (DriftKind::ColumnDropped, "is gone, or is no longer granted".to_owned()),
        };
        let detail = format!("The column {name} of {} {fate}.", watched.name());
        Drift {
            renamed_to: successor.unwrap_or_default().to_owned(),
            ..watched.drift(kind, name, detail)
        }
    };
    gone.iter().map(drift).collect()
}

fn changed(watched: WatchedTable, kind: DriftKind, column: &str, old: &str, new: &str) -> Drift {
    let what = if column.is_empty() { "engine".to_owned() } else { format!("column {column}") };
    let detail = format!("The {what} of {} was {old}, and is now {new}.", watched.name());
    Drift { subject: new.to_owned(), ..watched.drift(kind, column, detail) }
}

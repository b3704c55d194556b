//! Compares a table's NULLs and dimension values with its baseline. There is no I/O here.

use plumbline_context::Dimension;
use plumbline_proto::{
    Drift, DriftKind, KnownValues, NullCount, ProfileWatch, Row, TableProfile, TableShape, cell,
};

use crate::mentions::{dimension_sql, names, words};
use crate::watched_table::WatchedTable;

const MAX_COLUMNS: usize = 200;
/// A drift needs at least this many new NULLs.
const MIN_NULLS: u64 = 3;
/// The share of NULLs must also rise by at least this much.
const MIN_RISE: f64 = 0.2;
/// The rise must also be at least this many standard deviations, so that chance doesn't explain it.
const DEVIATIONS: f64 = 3.0;
/// The baseline is updated only after this many new rows, so that a slow rise in NULLs is noticed too.
const ENOUGH_ROWS: u64 = 100;
const VALUES_SHOWN: usize = 5;

/// Chooses the columns and dimensions to profile. It skips those that a declared check or another drift already
/// covers.
pub fn request(
    watched: WatchedTable,
    shape: &TableShape,
    schema_drifts: &[&Drift],
) -> ProfileWatch {
    let table = watched.table;
    let has_drifted = |name: &str| {
        let joined = table.joins.iter().find(|join| join.name == name).map(|join| &join.table);
        let is_it = |it: &&Drift| it.table == table.table && it.column == name;
        schema_drifts.iter().any(|it| is_it(it) || Some(&it.table) == joined)
    };
    let is_checked =
        |name: &str| table.checks.iter().any(|it| it.not_null.as_deref() == Some(name));
    let nullable = shape.columns.iter().filter(|column| column.r#type.contains("Nullable("));
    let columns =
        nullable.map(|it| it.name.clone()).filter(|it| !is_checked(it) && !has_drifted(it));
    let is_watched = |dimension: &&Dimension| {
        let follows_time = |word: &str| table.time.iter().any(|time| names(time, word));
        let sql = dimension_sql(dimension);
        !dimension.identifier && !words(&sql).iter().any(|it| has_drifted(it) || follows_time(it))
    };
    ProfileWatch {
        table: table.table.clone(),
        columns: columns.take(MAX_COLUMNS).collect(),
        dimensions: table.dimensions.iter().filter(is_watched).map(|it| it.name.clone()).collect(),
    }
}

pub fn read(watched: WatchedTable, watch: &ProfileWatch, row: &Row) -> TableProfile {
    let count = |index| cell(row, index).and_then(|text| text.parse().ok()).unwrap_or(0);
    let nulls = |(name, index): (&String, usize)| {
        (name.clone(), NullCount { rows: count(0), nulls: count(index) })
    };
    let values = |(name, index): (&String, usize)| {
        let mut values: Vec<String> = serde_json::from_str(cell(row, index)?).ok()?;
        // New numbers and dates appear all the time, so they are not drift.
        values.retain(|value| value.chars().any(char::is_alphabetic));
        values.sort();
        let expr = dimension_sql(watched.table.dimension(name)?);
        (count(0) > 0).then(|| (name.clone(), KnownValues { expr, values }))
    };
    let dimensions = watch.dimensions.iter().zip(1 + watch.columns.len()..);
    TableProfile {
        nulls: watch.columns.iter().zip(1..).map(nulls).collect(),
        values: dimensions.filter_map(values).collect(),
    }
}

/// Returns the drifts and the next baseline. The baseline is updated for everything except the drifts that the
/// owner has not `accepted`.
pub fn compare(
    watched: WatchedTable,
    mut baseline: TableProfile,
    now: &TableProfile,
    accepted: impl Fn(&Drift) -> bool,
) -> (Vec<Drift>, TableProfile) {
    let mut drifts = Vec::new();
    for (column, now) in &now.nulls {
        let before = baseline.nulls.entry(column.clone()).or_insert(*now);
        match more_nulls(watched, column, before, now) {
            Some(drift) if !accepted(&drift) => drifts.push(drift),
            None if before.rows > 0
                && (before.rows..before.rows + ENOUGH_ROWS).contains(&now.rows) => {}
            _ => *before = *now,
        }
    }
    for (name, now) in &now.values {
        let known = baseline.values.remove(name).filter(|known| known.expr == now.expr);
        let mut known = known.unwrap_or_else(|| now.clone());
        match new_values(watched, name, &known.values, &now.values) {
            Some(drift) if !accepted(&drift) => drifts.push(drift),
            _ => known.values.extend(now.values.clone()),
        }
        known.values.sort();
        known.values.dedup();
        baseline.values.insert(name.clone(), known);
    }
    (drifts, baseline)
}

fn more_nulls(
    watched: WatchedTable,
    column: &str,
    before: &NullCount,
    now: &NullCount,
) -> Option<Drift> {
    let more = now.nulls.checked_sub(before.nulls).filter(|more| *more >= MIN_NULLS)?;
    // In a large table, one bad day hardly changes the overall share, so the new rows are judged separately.
    let (nulls, rows, which) = match now.rows.saturating_sub(before.rows) {
        added if added >= more => (more, added, "new rows"),
        _ => (now.nulls, now.rows, "rows"),
    };
    let (usual, share) = (before.nulls as f64 / before.rows as f64, nulls as f64 / rows as f64);
    let chance = DEVIATIONS * (usual * (1.0 - usual) / rows as f64).sqrt();
    (before.rows > 0 && share - usual >= MIN_RISE.max(chance)).then(|| {
        let detail = format!(
            "The column {column} of {} is NULL in {nulls} of {rows} {which}, against {:.0}% before.",
            watched.name(),
            usual * 100.0
        );
        watched.drift(DriftKind::MoreNulls, column, detail)
    })
}

fn new_values(
    watched: WatchedTable,
    name: &str,
    known: &[String],
    now: &[String],
) -> Option<Drift> {
    let dimension = watched.table.dimension(name)?;
    let grouped = dimension.groups.values().flatten();
    let listed = dimension.values.keys().chain(dimension.labels.keys()).chain(grouped);
    let fold = |it: &String| if dimension.ignore_case { it.to_lowercase() } else { it.clone() };
    let known: Vec<String> = listed.chain(known).map(fold).collect();
    let values: Vec<String> = now.iter().filter(|it| !known.contains(it)).cloned().collect();
    if values.is_empty() {
        return None;
    }
    let shown = values[..values.len().min(VALUES_SHOWN)].join(", ");
    let rest = if values.len() > VALUES_SHOWN { " and more" } else { "" };
    let detail = format!("The dimension {name} of {} now also has {shown}{rest}.", watched.name());
    let sql = dimension_sql(dimension);
    let drift = watched.drift(DriftKind::NewValue, words(&sql).first().unwrap_or(&name), detail);
    Some(Drift { column: name.to_owned(), values, ..drift })
}

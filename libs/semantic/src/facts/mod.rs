//! Table facts: what a table really is, found once and read by every query on it.
//!
//! A table's [`shape`] comes from the catalogue and is cheap. [`gather`] adds what only its rows can tell.

mod columns;
mod definition;
mod feeds;
mod findings;
mod markers;
mod quantities;
pub mod snapshot;
mod storage;
mod survey;
mod values;
mod views;

use std::sync::Arc;

pub use columns::words;
pub use findings::{Finding, Severity, findings, misdated};
use plumbline_context::{Context, Table};
use plumbline_proto::{Error, KeyFacts, TableFacts, cell};
pub use quantities::{names_column, quantity_named, totals};
pub use values::{look_up, near_miss};

use crate::database::{Database, FactSource, attempt};
use crate::sql::{Select, nested};
use crate::table::{Facts, Reading, Source, Versions, row_key};

/// A check that must hold all of a key's values in memory takes about this many of them.
pub const MOST_KEYS: u64 = 2_000_000;

/// A table's storage and columns.
pub async fn shape(database: &impl Database, table: &str) -> Result<TableFacts, Error> {
    let columns = columns::read(database, table).await?;
    let storage = storage::read(database, table, &columns).await?;
    Ok(TableFacts { storage: Some(storage), columns, ..TableFacts::default() })
}

/// The table's own facts, with the shapes of the tables that it can reach through its joins.
pub async fn facts_around(
    fact_source: &impl FactSource,
    context: &Context,
    table: &Table,
    own: Arc<TableFacts>,
) -> Result<Facts, Error> {
    let mut facts = Facts::default().with(&table.table, own);
    for joined in Source::new(context, table, &facts).joined_tables() {
        if !facts.has(&joined)
            && let Ok(shape) = attempt(fact_source.shape(&joined).await)?
        {
            facts = facts.with(&joined, shape);
        }
    }
    Ok(facts)
}

/// All of a table's facts. What can't be found within the database's limits is listed under `gaps`.
pub async fn gather(
    database: &impl FactSource,
    context: &Context,
    table: &Table,
) -> Result<TableFacts, Error> {
    let shapes =
        &facts_around(database, context, table, database.shape(&table.table).await?).await?;
    let mut facts = TableFacts::clone(&shapes.of(&table.table));
    let source = Source::new(context, table, shapes);
    let mut measurements = columns::measurements(table, &facts, &context.settings.timezone);
    measurements.extend(values::measurements(&source));
    survey::run(database, &source, measurements, &mut facts).await?;

    if let Some(storage) = &mut facts.storage {
        let fed_by = feeds::fed_with_versions(database, storage).await?;
        storage.unresolved.extend(fed_by);
    }

    // The time's conversion depends on the ranges that were just found.
    let known = shapes.clone().with(&table.table, Arc::new(facts.clone()));
    let source = Source::new(context, table, &known);
    if source.versions.is_ok() {
        match attempt(grain(database, &source).await)? {
            Ok(key) => facts.keys.extend(key),
            Err(error) => facts.gaps.push(format!("Its grain was not checked. {}", error.message)),
        }
        match attempt(snapshot::measure(database, &source).await)? {
            Ok(found) => facts.snapshot = found,
            Err(error) => {
                facts.gaps.push(format!("Its snapshots were not read. {}", error.message))
            }
        }
    }
    Ok(facts)
}

/// Whether the facts may well have changed a moment later, and would then change an answer.
pub fn is_provisional(facts: &TableFacts) -> bool {
    facts.rows == Some(0) || facts.keys.iter().any(|key| key.repeated > 0)
}

async fn grain(database: &impl Database, source: &Source) -> Result<Option<KeyFacts>, Error> {
    let (columns, mut source) = (row_key(&source.table, &source.facts), source.clone());
    // Where nothing resolves versions, a row and its deletion are a repeat too.
    if source.versions == Ok(Versions::Stored) {
        source.markers.retain(|marker| marker.marks_current);
    }
    if columns.is_empty() || source.is_unique_by(&columns) {
        return Ok(None);
    }
    let repeats = Select {
        conditions: sample_by(&source, &columns).into_iter().collect(),
        group_by: columns.clone(),
        having: vec!["count() > 1".to_owned()],
        ..Select::of(["1".to_owned()])
    };
    let read = source.read(repeats, Reading::Exact)?;
    let sql = Select { from: nested(read.text), ..Select::of(["count()".to_owned()]) };
    let counted = database.select(sql.to_string()).await?;
    let repeated = counted.rows.first().and_then(|row| cell(row, 0)?.parse().ok()).unwrap_or(0);
    Ok(Some(KeyFacts { columns, repeated }))
}

/// For a large table, a condition that keeps all the rows of some of the key's values.
fn sample_by(source: &Source, key: &[String]) -> Option<String> {
    let parts = source.facts.rows.map_or(1000, |rows| rows.div_ceil(MOST_KEYS));
    (parts > 1 && !key.is_empty()).then(|| format!("{} % {parts} = 0", hash(key)))
}

/// Unlike a hash of the values themselves, this takes every type, and NULL.
pub fn hash(expressions: &[String]) -> String {
    format!("cityHash64(toString(tuple({})))", [expressions, &["0".to_owned()]].concat().join(", "))
}

/// Whether the table is small enough to search over all time.
pub fn is_small(facts: &TableFacts) -> bool {
    facts.rows.is_some_and(|rows| rows <= 10_000_000)
}

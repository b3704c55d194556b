//! How to read each of a table's rows once, given what its engine and its loader do to them.

use plumbline_context::Table;
use plumbline_proto::{Error, Merging, Storage, TableFacts};
use plumbline_sql_lexer::columns;

use crate::lists::distinct;
use crate::no_figure;
use crate::sql::{Select, Type, aliased, literal, name, nested, table_name, tidy};

#[derive(Clone, Debug, PartialEq)]
pub enum Versions {
    /// Every stored row counts.
    Stored,
    /// The engine resolves them. `guard` is a condition that fails the statement where it can't.
    Final { guard: Option<String> },
    /// The first row of each `key` counts, in this order.
    Latest { key: Vec<String>, order: Vec<String>, is_final: bool },
    /// A rollup's rows are combined by hand, because `FINAL` doesn't bring them all together.
    Combined { key: Vec<String> },
}

impl Versions {
    pub fn of(table: &Table, facts: &TableFacts) -> Result<Self, Error> {
        let grain: Vec<_> = table.grain.iter().map(|column| tidy(column)).collect();
        let Some(storage) = &facts.storage else {
            return Ok(match &table.dedupe_latest {
                Some(version) => latest(&Storage::default(), grain, Some(version), table.use_final),
                None if table.use_final => Self::Final { guard: None },
                None => Self::Stored,
            });
        };
        if let Some(version) = &table.dedupe_latest {
            // FINAL would drop a deleted row before it could replace an earlier one with another key.
            let has_tombstones = storage.delete_markers.iter().any(|marker| marker.by_engine);
            let is_final = match storage.merging() {
                Merging::None => false,
                Merging::Replacing => !has_tombstones && name(&storage.version) != tidy(version),
                _ => true,
            };
            return Ok(latest(storage, grain, Some(version), is_final));
        }
        if let Some(source) = storage.unresolved.first().filter(|_| table.snapshot.is_none()) {
            return Err(no_figure(format!(
                "{} takes in the replaced or deleted rows of {source}, so they would count. Its owner \
                 must add `grain` and `dedupe_latest`, or define the metrics on {source} instead.",
                table.table
            )));
        }
        let version = name(&storage.version);
        let key: Vec<_> =
            storage.sorting_key.iter().filter(|it| **it != version).cloned().collect();
        match storage.merging() {
            Merging::None => unmerged(table, facts, storage),
            _ if !storage.scattered => Ok(Self::Final { guard: None }),
            Merging::Summing | Merging::Aggregating => {
                let columns = distinct(storage.sorting_key.iter().flat_map(|sql| columns(sql)));
                Ok(Self::Combined { key: columns })
            }
            Merging::Unspecified if grain.is_empty() => Err(no_figure(format!(
                "{} replaces rows, and the table behind it, {}, can't be seen. Its owner must add \
                 `grain` and `dedupe_latest`, or grant the reader SHOW TABLES on that table.",
                table.table, storage.holder
            ))),
            Merging::Unspecified => Ok(guarded(storage, grain)),
            _ if storage.version.is_empty() => Ok(guarded(storage, key)),
            _ => Ok(latest(storage, key, None, false)),
        }
    }

    /// The columns or expressions for which one row is left, if that is certain.
    pub fn key<'a>(&'a self, facts: &'a TableFacts) -> Option<&'a [String]> {
        let storage = facts.storage.as_ref();
        match self {
            Self::Latest { key, .. } => Some(key),
            Self::Final { .. } => storage
                .filter(|it| it.merging() == Merging::Replacing && !it.sorting_key.is_empty())
                .map(|storage| &storage.sorting_key[..]),
            Self::Stored | Self::Combined { .. } => None,
        }
    }
}

/// Of two rows with the same version, the one that deletes or cancels the other is the later.
fn latest(
    storage: &Storage,
    key: Vec<String>,
    declared: Option<&String>,
    is_final: bool,
) -> Versions {
    let given = |column: &String| (!column.is_empty()).then(|| name(column));
    let versions = declared.map(|sql| tidy(sql)).into_iter().chain(given(&storage.version));
    let ties = storage.delete_markers.iter().filter(|marker| !marker.marks_current);
    let ties = ties.map(|marker| marker.live.clone()).chain(given(&storage.sign));
    let order = distinct(versions).into_iter().map(|sql| format!("{sql} DESC")).chain(ties);
    Versions::Latest { key, order: order.collect(), is_final }
}

/// A table whose engine keeps every row. With a CDC tool's version column, it is a log of changes.
fn unmerged(table: &Table, facts: &TableFacts, storage: &Storage) -> Result<Versions, Error> {
    if storage.version.is_empty() || storage.engine == "View" || table.snapshot.is_some() {
        return Ok(Versions::Stored);
    }
    match row_key(table, facts) {
        key if key.is_empty() => Err(no_figure(format!(
            "{} keeps every change to a row, and nothing says which rows are the same one. Its owner \
             must add `grain`.",
            table.table
        ))),
        key => Ok(latest(storage, key, None, false)),
    }
}

/// What identifies a row: the `grain`, or else an `id` by which a CDC tool's table is sorted.
pub fn row_key(table: &Table, facts: &TableFacts) -> Vec<String> {
    let loaded = facts.storage.iter().filter(|storage| !storage.delete_markers.is_empty());
    let sorted_by = loaded.filter_map(|storage| storage.sorting_key.first());
    match table.grain.is_empty() {
        true => sorted_by.filter(|column| column.eq_ignore_ascii_case("id")).cloned().collect(),
        false => table.grain.iter().map(|column| tidy(column)).collect(),
    }
}

/// With no version column, nothing says which of two places holds a row's latest version.
fn guarded(storage: &Storage, key: Vec<String>) -> Versions {
    let (modifier, is_split) = match storage.merging() {
        _ if storage.holder == storage.table => ("", "uniqExact(_partition_id) > 1"),
        Merging::Collapsing => ("", "uniqExact(shardNum()) > 1"),
        _ => (" FINAL", "count() > 1"),
    };
    let split = Select {
        from: table_name(&storage.table) + modifier,
        group_by: key,
        having: vec![is_split.to_owned()],
        ..Select::of(["1".to_owned()])
    };
    let message = literal(&format!(
        "{} has versions of one row in several shards or partitions, and no column says which is \
         the latest. Its owner must add `grain` and `dedupe_latest`.",
        storage.table
    ));
    // Inside the subquery, it fails before any shard is asked for the figure.
    let test =
        Select { from: nested(split), ..Select::of([format!("throwIf(count() > 0, {message})")]) };
    Versions::Final { guard: Some(format!("{} = 0", nested(test))) }
}

/// A rollup's column as its engine would merge it.
pub fn combined(facts: &TableFacts, key: &[String], column: &str) -> String {
    let sql = name(column);
    let function = facts.storage.as_ref().and_then(|storage| storage.combined.get(column));
    let mut types = facts.columns.iter().filter(|it| it.name == column);
    let is_state = types.any(|it| Type::parse(&it.r#type).is_any(&["AggregateFunction"]));
    let merged = match function {
        _ if key.iter().any(|it| it == column) => return sql,
        Some(function) if is_state => {
            let (function, parameters) =
                function.split_at(function.find('(').unwrap_or(function.len()));
            format!("{function}MergeState{parameters}({sql})")
        }
        Some(function) => format!("{function}({sql})"),
        None => format!("any({sql})"),
    };
    aliased(&merged, column)
}

//! Finds the table that really holds the rows, and what its engine does to them.

use plumbline_proto::{Code, ColumnFacts, DeleteMarker, Error, Merging, Reason, Storage, cell};
use plumbline_sql_lexer::columns as columns_in;

use super::definition::{Definition, target};
use super::{markers, views};
use crate::database::{Database, attempt};
use crate::sql::{Type, name, table_name};

/// How many tables may stand between the one that is queried and the one that holds the rows.
const MOST_HOPS: usize = 5;

/// A row of `system.tables`.
pub struct Entry {
    table: String,
    pub engine: String,
    definition: Definition,
    pub create: String,
    pub select: String,
}

pub async fn read(
    database: &impl Database,
    table: &str,
    columns: &[ColumnFacts],
) -> Result<Storage, Error> {
    let (mut storage, holder) = follow(database, table, columns).await?;
    if let Some(view) = holder.filter(|entry| entry.engine == "View") {
        storage.unresolved = views::unresolved(database, &view.select, MOST_HOPS).await?;
    }
    Ok(storage)
}

/// Also the entry of the table that holds the rows, if the reader can see it.
pub async fn follow(
    database: &impl Database,
    table: &str,
    columns: &[ColumnFacts],
) -> Result<(Storage, Option<Entry>), Error> {
    let mut storage = Storage { table: table.to_owned(), ..Storage::default() };
    let (mut is_pattern, mut cluster) = (false, None);
    storage.holder = table.to_owned();
    let mut holder = None;
    for _ in 0..MOST_HOPS {
        let found = find(database, &storage.holder, is_pattern, cluster.as_deref()).await?;
        let Some(entry) = found else { break };
        let own_database = entry.table.split('.').next().unwrap_or_default();
        let pair = |at: usize| {
            let named = Some(entry.definition.name(at)).filter(|name| !name.is_empty());
            format!(
                "{}.{}",
                named.as_deref().unwrap_or(own_database),
                entry.definition.name(at + 1)
            )
        };
        storage.holder = match entry.engine.as_str() {
            "Distributed" => {
                cluster = Some(entry.definition.name(0));
                storage.sharding_key =
                    entry.definition.arguments.get(3).cloned().unwrap_or_default();
                storage.scattered |= !has_one_shard(database, table).await?;
                pair(1)
            }
            "Buffer" | "Merge" => {
                storage.scattered = true;
                pair(0)
            }
            "MaterializedView" if let Some(target) = target(&entry.create) => target,
            _ => {
                storage.holder.clone_from(&entry.table);
                holder = Some(entry);
                break;
            }
        };
        is_pattern = entry.engine == "Merge";
    }
    match &holder {
        Some(entry) => describe(&mut storage, &entry.definition, columns),
        None if refuses_final(database, table).await? => storage.set_merging(Merging::None),
        None => {}
    }
    if storage.merging() != Merging::None && !storage.scattered {
        storage.scattered = spans_partitions(database, &storage).await?;
    }
    markers::add(&mut storage, columns);
    Ok((storage, holder))
}

/// Of the tables whose names match a pattern, given as `db.pattern`, the one that decides how to read them.
pub async fn first_match(database: &impl Database, pattern: &str) -> Result<Option<String>, Error> {
    Ok(find(database, pattern, true, None).await?.map(|entry| entry.table))
}

/// The server that is asked may have no local table, so the cluster is tried too. Of several
/// tables, one that merges rows decides.
async fn find(
    database: &impl Database,
    table: &str,
    is_pattern: bool,
    cluster: Option<&str>,
) -> Result<Option<Entry>, Error> {
    let (schema, own) = table.split_once('.').unwrap_or_default();
    let values = [
        ("database", schema),
        ("table", own),
        ("is_pattern", if is_pattern { "1" } else { "0" }),
        ("cluster", cluster.unwrap_or_default()),
    ];
    let remote = cluster.map(|_| include_str!("sql/remote_table.sql"));
    for sql in [include_str!("sql/table.sql")].into_iter().chain(remote) {
        let found = attempt(database.inspect(sql, &values).await)?;
        if let Some(row) = found.ok().and_then(|mut receipt| receipt.rows.pop()) {
            let text = |index| cell(&row, index).unwrap_or_default().to_owned();
            let (table, engine, create, select) = (text(0), text(1), text(3), text(4));
            let definition = match engine.as_str() {
                "MaterializedView" => Definition::of_view(&create).unwrap_or_default(),
                "View" => Definition::parse(&engine),
                _ => Definition::parse(&text(2)),
            };
            return Ok(Some(Entry { table, engine, definition, create, select }));
        }
    }
    Ok(None)
}

/// The expression's value on the first rows. With `LIMIT 1`, the server would hang up on a shard that
/// has not answered yet, which can end that shard's process in libchdb 26.7.
fn peek(sql: &str, from: &str) -> String {
    format!("SELECT max(_value) FROM (SELECT {sql} AS _value FROM {from} LIMIT 10000)")
}

async fn has_one_shard(database: &impl Database, table: &str) -> Result<bool, Error> {
    let sql = peek("shardCount()", &table_name(table));
    let found = attempt(database.select(sql).await)?;
    Ok(found.is_ok_and(|it| it.rows.first().is_some_and(|row| cell(row, 0) == Some("1"))))
}

/// Only an engine that merges rows takes `FINAL`. That can be tried without seeing its definition.
async fn refuses_final(database: &impl Database, table: &str) -> Result<bool, Error> {
    let sql = peek("1", &format!("{} FINAL", table_name(table)));
    // A server that is shutting down hides its tables too, so only a result proves anything.
    match attempt(database.select(sql).await)? {
        Ok(receipt) if !receipt.rows.is_empty() => Ok(false),
        Err(error) if error.why() == Some(Reason::FinalNotSupported) => Ok(true),
        Err(error) => Err(error),
        Ok(_) => Err(Error::new(Code::SourceUnavailable, "ClickHouse ended its reply early.")),
    }
}

/// Whether `FINAL` goes wrong for a key that has rows in two partitions. A rollup's would be added
/// up across them. A replaced row would come back, unless the server prunes partitions afterwards.
async fn spans_partitions(database: &impl Database, storage: &Storage) -> Result<bool, Error> {
    let in_key = |sql: &String| storage.sorting_key.contains(sql);
    let follows_key =
        |sql: &String| in_key(sql) || columns_in(sql).iter().all(|c| in_key(&name(c)));
    if storage.partition_key.iter().all(follows_key) {
        return Ok(false);
    }
    if matches!(storage.merging(), Merging::Summing | Merging::Aggregating) {
        return Ok(true);
    }
    let sql = "SELECT getSetting('defer_partition_pruning_after_final') \
               AND NOT getSetting('do_not_merge_across_partitions_select_final')";
    let found = attempt(database.inspect(sql, &[]).await)?;
    let is_safe = |row| matches!(cell(row, 0), Some("1" | "true"));
    Ok(!found.as_ref().is_ok_and(|receipt| receipt.rows.first().is_some_and(is_safe)))
}

fn describe(storage: &mut Storage, definition: &Definition, columns: &[ColumnFacts]) {
    storage.engine.clone_from(&definition.engine);
    storage.sorting_key.clone_from(&definition.sorting_key);
    storage.partition_key.clone_from(&definition.partition_key);
    let given = definition.columns();
    // A materialized view may show only some of its target's columns.
    let shown = |at: usize| {
        let column = given.get(at).filter(|name| columns.iter().any(|c| c.name == **name));
        column.cloned().unwrap_or_default()
    };
    let merging = match definition.family() {
        "ReplacingMergeTree" => {
            storage.version = shown(0);
            let column = Some(shown(1)).filter(|column| !column.is_empty());
            storage.delete_markers.extend(column.map(|column| DeleteMarker {
                live: format!("{} = 0", name(&column)),
                column,
                by_engine: true,
                marks_current: false,
            }));
            Merging::Replacing
        }
        "CollapsingMergeTree" | "VersionedCollapsingMergeTree" => {
            (storage.sign, storage.version) = (shown(0), shown(1));
            Merging::Collapsing
        }
        "SummingMergeTree" => Merging::Summing,
        "AggregatingMergeTree" | "CoalescingMergeTree" => Merging::Aggregating,
        _ => Merging::None,
    };
    storage.set_merging(merging);
    if !matches!(merging, Merging::Summing | Merging::Aggregating) {
        return;
    }
    let keys = storage.sorting_key.iter().chain(&storage.partition_key);
    let keys: Vec<String> = keys.flat_map(|sql| columns_in(sql)).collect();
    for column in columns.iter().filter(|column| !keys.contains(&column.name)) {
        let found = Type::parse(&column.r#type);
        let is_summed = merging == Merging::Summing
            && found.is_number()
            && (given.is_empty() || given.contains(&column.name));
        let function = found.function.or(is_summed.then(|| "sum".to_owned()));
        storage.combined.extend(function.map(|function| (column.name.clone(), function)));
    }
}

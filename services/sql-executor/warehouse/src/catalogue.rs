//! What ClickHouse knows of its tables. System tables differ between versions, so their columns
//! are chosen by pattern, and one that is missing is left out.

use std::collections::{BTreeSet, HashMap};

use plumbline_proto::{Code, Column, Error, Reason, cell, row};
use plumbline_sql::{HiddenColumns, TableName, quote_text, resolve};

use crate::clickhouse::Session;
use crate::{Guarded, Job, Result, Rows, Warehouse, hidden, refused};

/// Each column of the catalogue, with its name in `system.tables`.
const OF_TABLES: &[(&str, &str)] = &[
    ("database", "database"),
    ("table", "name"),
    ("engine", "engine"),
    ("engine_full", "engine_full"),
    ("table_comment", "comment"),
    ("sorting_key", "sorting_key"),
    ("partition_key", "partition_key"),
    ("total_rows", "total_rows"),
];
/// The rest, with their names in `system.columns`.
const OF_COLUMNS: &[(&str, &str)] = &[("column", "name"), ("type", "type"), ("comment", "comment")];

impl Warehouse {
    /// The `name`, `type` and `comment` of every column of an allowed table.
    pub async fn describe(&self, job: &Job, table: &str) -> Result<Rows> {
        let table = resolve(&TableName::parse(table), &self.allowed(job)).map_err(refused)?;
        columns(&self.metadata_session(job).await?, &table).await
    }

    /// One row for each column that the caller's role can see. With no database named, that is
    /// in all but the system's.
    pub async fn catalogue(&self, job: &Job, databases: &[String]) -> Result<Rows> {
        let named: Vec<_> = databases.iter().map(|name| quote_text(name)).collect();
        let scope = match named.is_empty() {
            true => "lower(database) NOT IN ('system', 'information_schema', '')".to_owned(),
            false => format!("database IN ({})", named.join(", ")),
        };
        let session = self.metadata_session(job).await?;
        let wanted: Vec<_> = OF_TABLES.iter().map(|(_, name)| *name).collect();
        let tables =
            format!("SELECT COLUMNS('^({})$') FROM system.tables WHERE {scope}", wanted.join("|"));
        let columns = format!(
            "SELECT database, table, name, COLUMNS('^(type|comment)$') FROM system.columns \
             WHERE {scope} ORDER BY database, table, position"
        );
        let mut columns = session.fetch(&columns).await?;
        let table_of = |row: &_| [0, 1].map(|at| cell(row, at).unwrap_or_default()).join(".");
        let affected: BTreeSet<_> = job.hidden.keys().chain(session.derived.affected()).collect();
        for table in affected {
            // Of a table that is refused whole, the columns' names are listed, as no value is read.
            if session.derived.hidden_in(table).is_ok()
                && columns.rows.iter().any(|row| table_of(row) == *table)
            {
                let hidden = hidden::in_table(&session, table).await?;
                let is_hidden = |row: &_| cell(row, 2).is_some_and(|name| hidden.covers(name));
                columns.rows.retain(|row| table_of(row) != *table || !is_hidden(row));
            }
        }
        Ok(join(&session.fetch(&tables).await?, columns))
    }

    pub(crate) async fn metadata_session(&self, job: &Job) -> Result<Session> {
        let statement = Guarded::about_catalogue("");
        Ok(self.prepare(job, &statement, Some(self.config.limits.time)).await?.0)
    }
}

async fn columns(session: &Session, table: &TableName) -> Result<Rows> {
    let sql = format!(
        "SELECT name, COLUMNS('^(type|comment)$') FROM system.columns \
         WHERE database = {} AND table = {} ORDER BY position",
        quote_text(table.database.as_deref().unwrap_or_default()),
        quote_text(&table.name),
    );
    let hidden = hidden::in_table(session, &table.to_string()).await?;
    found(session.fetch(&sql).await?, table, &hidden)
}

/// A table's columns that aren't hidden, unless there are none. Each row starts with the name.
pub(crate) fn found(mut columns: Rows, table: &TableName, hidden: &HiddenColumns) -> Result<Rows> {
    columns.rows.retain(|row| cell(row, 0).is_some_and(|name| !hidden.covers(name)));
    if columns.rows.is_empty() {
        let message = format!("{table} does not exist, or is not granted to you. Check its name.");
        return Err(Error::new(Code::SqlError, message).due_to(Reason::NoVisibleColumns));
    }
    Ok(Rows { tables: vec![table.to_string()], ..columns })
}

/// Puts each table's fields before each of its columns'. A field that the server lacks is NULL.
pub(crate) fn join(tables: &Rows, columns: Rows) -> Rows {
    let by_name: HashMap<_, _> = tables
        .rows
        .iter()
        .map(|t| ((tables.get(t, "database"), tables.get(t, "name")), t))
        .collect();
    let joined = |column| {
        let table =
            by_name.get(&(columns.get(column, "database"), columns.get(column, "table")))?;
        let of_table = OF_TABLES.iter().map(|(_, name)| tables.get(table, name));
        Some(row(of_table.chain(OF_COLUMNS.iter().map(|(_, name)| columns.get(column, name)))))
    };
    Rows {
        rows: columns.rows.iter().filter_map(joined).collect(),
        columns: OF_TABLES.iter().chain(OF_COLUMNS).map(|(name, _)| column(name)).collect(),
        truncated: tables.truncated || columns.truncated,
        ..columns
    }
}

fn column(name: &str) -> Column {
    let is_count = name == "total_rows";
    let r#type = if is_count { "Nullable(UInt64)" } else { "Nullable(String)" };
    Column { name: name.to_owned(), r#type: r#type.to_owned() }
}

//! Holds a ClickHouse statement to the context's hidden columns, wherever their values can show:
//! in computed columns, in derived tables and in the system tables.

mod derived;
mod system;

pub(crate) use derived::Derived;
use futures::{StreamExt, TryStreamExt, future};
use plumbline_proto::{Code, Error, cell};
use plumbline_sql::{ColumnUse, HiddenColumns, PARTITION_COLUMNS, TableName, quote_text};
pub use system::MASKED;

use crate::clickhouse::Session;
use crate::clickhouse::definition::Target;
use crate::rows::Reply;
use crate::{Guarded, Job, Result, Warehouse, refused};

impl Warehouse {
    /// The columns of `db.table` that the job may not see.
    pub async fn hidden_in(&self, job: &Job, table: &str) -> Result<HiddenColumns> {
        if job.hidden.is_empty() {
            return Ok(HiddenColumns::default());
        }
        in_table(&self.metadata_session(job).await?, table).await
    }
}

/// The columns that the context hides, with every column that would reveal one. A table's computed
/// columns are looked up for each statement, so that one which was added a moment ago is covered.
pub(crate) async fn in_table(session: &Session, table: &str) -> Result<HiddenColumns> {
    let mut hidden = listed_or_derived(session, table)?;
    if let Some(name) = table.strip_prefix("system.").filter(|_| !session.job.hidden.is_empty()) {
        hidden.extend(system::hidden_in(session, name).await?.names());
    }
    if hidden.is_empty() {
        return Ok(hidden);
    }
    let TableName { database, name } = TableName::parse(table);
    let (database, name) = (quote_text(&database.unwrap_or_default()), quote_text(&name));
    // The partition key is read as the expression of the virtual columns that show it.
    let virtual_columns = PARTITION_COLUMNS.map(quote_text).join(", ");
    let sql = format!(
        "SELECT name, default_expression FROM system.columns \
         WHERE database = {database} AND table = {name} \
         UNION ALL SELECT arrayJoin([{virtual_columns}]), partition_key FROM system.tables \
         WHERE database = {database} AND name = {name}"
    );
    let found = session.fetch(&sql).await?;
    let text = |row, index| cell(row, index).unwrap_or_default();
    let columns: Vec<_> = found.rows.iter().map(|row| (text(row, 0), text(row, 1))).collect();
    Ok(hidden.with_computed(&columns))
}

fn listed_or_derived(session: &Session, table: &str) -> Result<HiddenColumns> {
    let mut hidden = session.derived.hidden_in(table)?;
    hidden.extend(session.job.hidden.get(table).into_iter().flat_map(HiddenColumns::names));
    Ok(hidden)
}

/// Whether `db.table`, or any table of `db.*`, may have a column that must not be read.
pub(crate) fn may_be_in(session: &Session, table: &str) -> bool {
    let (listed, derived) = (session.job.hidden.keys(), session.derived.affected());
    (table.starts_with("system.") && !session.job.hidden.is_empty())
        || !Target::named(table).among(listed.chain(derived)).is_empty()
}

/// Refuses a statement that could reveal a hidden column, and otherwise sets the session up to run
/// it. Returns a warning if its result is masked.
pub(crate) async fn check(session: &mut Session, guarded: &Guarded) -> Result<Option<String>> {
    let read = &guarded.read;
    for table in &read.tables {
        if !may_be_in(session, table) {
            continue;
        }
        if table.ends_with(".*") {
            let message = format!(
                "Some tables of {table} have hidden columns, which a pattern of tables could \
                 reveal. Name each table that you need."
            );
            return Err(Error::new(Code::AccessDenied, message));
        }
        let is_masked = guarded.is_built_in && table.starts_with("system.");
        if is_masked && !session.job.hidden.contains_key(table) {
            continue;
        }
        let hidden = in_table(session, table).await?;
        let mut uses: Vec<_> = read.uses.iter().filter(|it| it.table == *table).collect();
        let unknown = ColumnUse::unknown(table);
        if uses.is_empty() {
            uses.push(&unknown);
        }
        uses.iter().try_for_each(|it| it.check(&hidden)).map_err(refused)?;
        session.hidden.extend(hidden.names());
    }
    if guarded.is_built_in && !session.job.hidden.is_empty() && !read.tables.is_empty() {
        session.masked_sql = system::masked(session, guarded.sql()).await?;
    }
    Ok(session.masked_sql.as_ref().map(|_| MASKED.to_owned()))
}

/// A list of columns, without the hidden ones.
pub(crate) fn unlist(reply: Reply, hidden: HiddenColumns) -> Reply {
    let rows = reply.rows.try_filter(move |row| {
        future::ready(row.first().and_then(Option::as_deref).is_some_and(|it| !hidden.covers(it)))
    });
    Reply { rows: rows.boxed(), ..reply }
}

/// An error, without the server's guess at a mistyped name if that is a hidden column's.
pub(crate) fn unhint(mut error: Error, hidden: &HiddenColumns) -> Error {
    let start = ["Maybe you meant", "maybe you meant"].iter().find_map(|it| error.message.find(it));
    if let Some(start) = start {
        let rest = &error.message[start..];
        let hint = &rest[..rest.rfind(" (").map_or(rest.len(), |space| space + 1)];
        if hint.split(['\'', '.']).any(|word| hidden.covers(word)) {
            let end = start + hint.len();
            error.message.replace_range(start..end, "");
        }
    }
    error
}

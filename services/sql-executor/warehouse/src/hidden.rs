//! Holds a ClickHouse statement to its tables' hidden columns, and to those computed from them.

use futures::{StreamExt, TryStreamExt, future};
use plumbline_proto::{Error, cell};
use plumbline_sql::guard::Read;
use plumbline_sql::{ColumnUse, HiddenColumns, PARTITION_COLUMNS, TableName, quote_text};

use crate::clickhouse::Session;
use crate::rows::Reply;
use crate::{Job, Result, Warehouse, refused};

impl Warehouse {
    /// The columns of `db.table` that the job may not see.
    pub async fn hidden_in(&self, job: &Job, table: &str) -> Result<HiddenColumns> {
        if !job.hidden.contains_key(table) {
            return Ok(HiddenColumns::default());
        }
        in_table(&self.metadata_session(job).await?, table).await
    }
}

/// The columns that the context hides, with every column that would reveal one. They are looked
/// up for each statement, so that a column which was added a moment ago is covered.
pub(crate) async fn in_table(session: &Session, table: &str) -> Result<HiddenColumns> {
    let Some(declared) = session.job.hidden.get(table) else { return Ok(HiddenColumns::default()) };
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
    Ok(declared.with_computed(&columns))
}

/// Refuses a statement that could reveal a hidden column. Otherwise it gives those of its tables.
pub(crate) async fn check(session: &Session, read: &Read) -> Result<HiddenColumns> {
    let mut all = HiddenColumns::default();
    for table in read.tables.iter().filter(|table| session.job.hidden.contains_key(*table)) {
        let hidden = in_table(session, table).await?;
        let mut uses: Vec<_> = read.uses.iter().filter(|it| it.table == *table).collect();
        let unknown = ColumnUse::unknown(table);
        if uses.is_empty() {
            uses.push(&unknown);
        }
        uses.iter().try_for_each(|it| it.check(&hidden)).map_err(refused)?;
        all.extend(hidden.names());
    }
    Ok(all)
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

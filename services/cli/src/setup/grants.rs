//! The ClickHouse column grants that match a context's `hidden_columns`.

use std::path::Path;

use anyhow::Result;
use plumbline_context::Source;
use plumbline_sql::{TableName, hidden_columns, quote_name};

const AFTERWARDS: &str =
    "-- `plumbline fences` names any column that is computed from these and must be revoked too.";

/// A partial revoke leaves the rest of a wider grant in place, and gives nobody anything.
pub fn statements(path: &Path, readers: &[String]) -> Result<String> {
    let context = super::read_context(path)?;
    let readers: Vec<_> = readers.iter().map(|name| quote_name(name)).collect();
    let mut lines = Vec::new();
    for (table, hidden) in hidden_columns(&[&context], Source::Clickhouse) {
        let columns: Vec<_> = hidden.names().map(quote_name).collect();
        let (columns, table) = (columns.join(", "), TableName::parse(&table).quoted());
        lines.push(format!("REVOKE SELECT({columns}) ON {table} FROM {};", readers.join(", ")));
    }
    if lines.is_empty() {
        return Ok("-- The context hides no column of a ClickHouse table.".to_owned());
    }
    Ok(format!("{AFTERWARDS}\n{}", lines.join("\n")))
}

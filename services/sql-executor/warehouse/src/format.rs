//! Plumbline's own tables name their format in their comment.

use plumbline_proto::{FORMAT, cell, check_format_label};
use plumbline_sql::quote_text;

use crate::{Result, Warehouse};

impl Warehouse {
    /// Refuses if one of these tables of the writer's has a newer format. They need not exist.
    pub async fn check_formats(&self, database: &str, tables: &[&str]) -> Result<()> {
        let names: Vec<_> = tables.iter().map(|name| quote_text(name)).collect();
        let sql = format!(
            "SELECT name, comment FROM system.tables \
             WHERE database = {{store:String}} AND name IN ({})",
            names.join(", ")
        );
        let found = self.writing("format", database)?.fetch(&sql).await?;
        found.rows.iter().try_for_each(|row| {
            let [name, comment] = [0, 1].map(|index| cell(row, index).unwrap_or_default());
            check_format_label(&format!("The table {database}.{name}"), comment)
        })
    }
}

/// A condition that fails its statement on a table of a newer format, at no cost of a round trip.
pub(crate) fn is_known(table: &str) -> String {
    format!(
        "(SELECT throwIf(count() > 0) = 0 FROM system.tables \
         WHERE database = {{store:String}} AND name = {} \
         AND toFloat64OrZero(extract(comment, '^Plumbline format ([0-9]+)')) > {FORMAT})",
        quote_text(table)
    )
}

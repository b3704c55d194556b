//! A table as compiled queries see it, for the checks of a statement that a model wrote.

use plumbline_context::{Context, Table};
use plumbline_proto::Error;

use crate::sql::{Select, name};
use crate::table::{Facts, Reading, Source, Versions};

/// How to read each row of a table once, without those that are deleted or outside its `filter`.
pub struct ExistingRows {
    pub sql: String,
    /// The table may store several versions of a row.
    pub has_versions: bool,
    /// The conditions that a row must pass in order to exist.
    pub conditions: Vec<String>,
}

/// Reads these columns. A delete marker's condition, or the `filter`, applies if `applies` says so.
pub fn existing_rows(
    context: &Context,
    table: &Table,
    facts: &Facts,
    columns: &[String],
    applies: &dyn Fn(&str) -> bool,
) -> Result<ExistingRows, Error> {
    let mut source = Source::new(context, table, facts);
    source.markers.retain(|marker| applies(&marker.live));
    source.table.filter.take_if(|filter| !applies(filter));
    let select = Select::of(columns.iter().map(|column| name(column)));
    Ok(ExistingRows {
        sql: source.read(select, Reading::Exact)?.text,
        has_versions: source.versions != Ok(Versions::Stored),
        conditions: source.existence(),
    })
}

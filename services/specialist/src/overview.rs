//! What the sql-executor says of a domain's tables, for the first prompt.

use plumbline_context::Table;
use plumbline_proto::{DimensionValues, Receipt, Storage, cell};

/// Empty if none could be had. The prompt then has only what the context says.
#[derive(Default)]
pub struct Overview(pub Receipt);

pub struct Column<'a> {
    pub name: &'a str,
    pub r#type: &'a str,
    /// The owner's note, or else the database's comment.
    pub note: &'a str,
}

/// The columns in a table's description.
pub fn columns<'a>(receipt: &'a Receipt, table: Option<&'a Table>) -> Vec<Column<'a>> {
    let place = |title: &str| receipt.columns.iter().position(|column| column.name == title);
    let field = |row, title| place(title).and_then(|index| cell(row, index)).unwrap_or_default();
    let column = |row| {
        let name = field(row, "name");
        let note = table.and_then(|table| table.columns.get(name));
        let note = note.map_or(field(row, "comment"), String::as_str).trim();
        Column { name, r#type: field(row, "type"), note }
    };
    receipt.rows.iter().map(column).collect()
}

impl Overview {
    pub fn of(&self, table: &Table) -> Option<&Receipt> {
        self.0.parts.iter().find(|part| part.tables.contains(&table.table))
    }

    pub fn storage(&self, table: &Table) -> Option<&Storage> {
        self.of(table)?.facts.as_ref()?.storage.as_ref()
    }

    pub fn values(&self, table: &Table, dimension: &str) -> Option<&DimensionValues> {
        self.of(table)?.facts.as_ref()?.values.get(dimension)
    }

    /// What an outer join gives for a missing match, under the asker's rights.
    pub fn outer_joins(&self) -> String {
        match (self.0.parts.is_empty(), self.0.warnings.is_empty()) {
            (true, _) => "An outer join may give 0 or '' for a missing match. Its result says so.",
            (false, true) => "An outer join gives NULL for a missing match here, as in PostgreSQL.",
            (false, false) => return self.0.warnings.join(" "),
        }
        .to_owned()
    }
}

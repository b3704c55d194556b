//! What the warehouse says of its own tables.

use std::collections::BTreeMap;

use plumbline_client::inspect::fields;
use plumbline_proto::{ColumnFacts, Receipt, TableFacts};
use plumbline_semantic::Type;
use plumbline_sql_lexer::{tokens, unquote};

#[derive(Clone, Debug, Default)]
pub struct Found {
    pub database: String,
    pub name: String,
    pub engine: String,
    pub engine_full: String,
    pub comment: String,
    pub sorting_key: String,
    pub partition_key: String,
    pub total_rows: String,
    pub columns: Vec<Column>,
    /// How many rows the columns' values were counted in.
    pub sampled: u64,
    /// Empty if they could not be gathered.
    pub facts: TableFacts,
}

#[derive(Clone, Debug, Default)]
pub struct Column {
    pub name: String,
    pub r#type: String,
    pub comment: String,
    /// Text columns only.
    pub distinct: Option<u64>,
}

/// What a column's type makes it good for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Family {
    Time,
    /// An Enum or a Bool.
    Choice,
    Text,
    Integer,
    Fraction,
    Other,
}

pub fn tables(catalogue: &Receipt) -> Vec<Found> {
    let facts = [
        "database",
        "table",
        "engine",
        "engine_full",
        "table_comment",
        "sorting_key",
        "partition_key",
        "total_rows",
    ];
    let mut tables = BTreeMap::new();
    for (facts, column) in
        fields(catalogue, facts).zip(fields(catalogue, ["column", "type", "comment"]))
    {
        let table = tables.entry((facts[0], facts[1])).or_insert_with(|| {
            let [
                database,
                name,
                engine,
                engine_full,
                comment,
                sorting_key,
                partition_key,
                total_rows,
            ] = facts.map(str::to_owned);
            Found {
                database,
                name,
                engine,
                engine_full,
                comment,
                sorting_key,
                partition_key,
                total_rows,
                ..Found::default()
            }
        });
        let [name, r#type, comment] = column.map(str::to_owned);
        table.columns.push(Column { name, r#type, comment, distinct: None });
    }
    tables.into_values().collect()
}

impl Found {
    pub fn full_name(&self) -> String {
        format!("{}.{}", self.database, self.name)
    }

    pub fn take_profile(&mut self, profile: &Receipt) {
        for [name, distinct, sampled] in fields(profile, ["column", "distinct", "sampled"]) {
            self.sampled = sampled.parse().unwrap_or(0);
            if let Some(column) = self.columns.iter_mut().find(|column| column.name == name) {
                column.distinct = distinct.parse().ok();
            }
        }
    }

    pub fn facts_of(&self, column: &Column) -> Option<&ColumnFacts> {
        self.facts.columns.iter().find(|facts| facts.name == column.name)
    }

    /// Whether the engine or a loader keeps the column for its own use.
    pub fn is_bookkeeping(&self, column: &Column) -> bool {
        let own = self.facts.storage.iter().flat_map(|storage| {
            let markers = storage.delete_markers.iter().map(|marker| &marker.column);
            markers.chain([&storage.version, &storage.sign])
        });
        column.name.starts_with('_') || own.into_iter().any(|name| *name == column.name)
    }

    /// Whether this is a Distributed table over `local`.
    pub fn fronts(&self, local: &Self) -> bool {
        let arguments = self.engine_full.strip_prefix("Distributed(").unwrap_or_default();
        let names = tokens(arguments).into_iter().step_by(2).map(|it| unquote(it.text));
        names.skip(1).take(2).eq([local.database.as_str(), &local.name])
    }
}

impl Column {
    pub fn family(&self) -> Family {
        let name = Type::parse(&self.r#type).family;
        match name.trim_end_matches(|c: char| c.is_ascii_digit()) {
            "Date" | "DateTime" => Family::Time,
            "Enum" | "Bool" => Family::Choice,
            "String" | "FixedString" | "UUID" => Family::Text,
            "Int" | "UInt" => Family::Integer,
            "Float" | "BFloat" | "Decimal" => Family::Fraction,
            _ => Family::Other,
        }
    }
}

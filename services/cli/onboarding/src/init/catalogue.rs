//! What is known of each table: what the warehouse says, and what each step of drafting adds to that.

use std::collections::BTreeMap;

use plumbline_client::inspect::fields;
use plumbline_proto::{ColumnFacts, Receipt, TableFacts};
use plumbline_semantic::Type;
use plumbline_sql_lexer::{identifier, tokens};

use super::authority::Standing;
use super::keys::Keys;
use super::links::Link;
use super::names::{HINTS, Words};
use super::profile::Counts;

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
    /// The keys of its Map and JSON columns come last, each as a column of its own.
    pub columns: Vec<Column>,
    /// How many rows the columns' values were counted in.
    pub sampled: u64,
    /// Empty if they could not be gathered.
    pub facts: TableFacts,
    /// A view's SELECT.
    pub select: String,
    /// The tables from which a dictionary loads its rows.
    pub loads: Vec<String>,
    /// The context has a file for it already.
    pub is_described: bool,
    /// Its name in plain words.
    pub words: Words,
    pub standing: Standing,
    pub keys: Keys,
    pub links: Vec<Link>,
    /// Some rows are in a currency that doesn't have a hundred minor units.
    pub has_odd_currency: bool,
    /// What its owner should check, each as a sentence or two.
    pub doubts: Vec<String>,
}

#[derive(Clone, Debug, Default)]
pub struct Column {
    pub name: String,
    pub r#type: String,
    pub comment: String,
    pub sql: String,
    /// For a key of a Map or JSON column: that column.
    pub document: Option<String>,
    /// Its name in plain words.
    pub words: Words,
    pub counts: Counts,
    pub is_hidden: bool,
    /// dbt tests that it is unique.
    pub is_declared_unique: bool,
    /// The table that dbt or a dictionary lookup says it refers to, and that table's column if it says.
    pub refers_to: Option<(String, Option<String>)>,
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
    /// An array of text.
    List,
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
        let [name, r#type, comment] = column;
        table.columns.push(Column { comment: comment.to_owned(), ..Column::new(name, r#type) });
    }
    tables.into_values().collect()
}

impl Found {
    pub fn full_name(&self) -> String {
        format!("{}.{}", self.database, self.name)
    }

    /// What one of its rows is called.
    pub fn noun(&self) -> Words {
        self.words.without(&HINTS.cadence).singular()
    }

    /// Whether these words are all or the end of its noun, as `session` is of `user session`.
    pub fn is_called(&self, words: &Words) -> bool {
        self.noun().ends_with(words)
    }

    pub fn rows(&self) -> u64 {
        self.facts.rows.or(self.total_rows.parse().ok()).unwrap_or(self.sampled)
    }

    pub fn column(&self, name: &str) -> Option<&Column> {
        self.columns.iter().find(|column| column.name == name)
    }

    /// The columns that a draft may use.
    pub fn usable(&self) -> impl Iterator<Item = &Column> + Clone {
        self.columns.iter().filter(|column| !column.is_hidden && !self.is_bookkeeping(column))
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
        column.name.starts_with('_') && column.name != "_id"
            || own.into_iter().any(|name| *name == column.name)
    }

    /// Whether rows are right only once they are merged. Behind a view, only the facts know the engine.
    pub fn merges_rows(&self) -> bool {
        let engine = self.facts.storage.as_ref().map_or(&self.engine, |storage| &storage.engine);
        let merging = ["Replacing", "Collapsing", "Summing", "Aggregating", "Coalescing"];
        merging.iter().any(|kind| engine.contains(kind))
    }

    /// The partition key and the sorting key of the table that holds the rows.
    pub fn storage_keys(&self) -> [String; 2] {
        match &self.facts.storage {
            Some(it) => [it.partition_key.join(", "), it.sorting_key.join(", ")],
            None => [self.partition_key.clone(), self.sorting_key.clone()],
        }
    }

    /// The sorting key, if it is made of plain columns that aren't hidden.
    pub fn sorted_by(&self) -> Vec<&Column> {
        let [_, key] = self.storage_keys();
        let tokens = tokens(&key);
        let names = tokens.iter().filter(|token| !token.is(","));
        let columns = names.map(|token| self.column(token.name()?).filter(|it| !it.is_hidden));
        columns.collect::<Option<_>>().unwrap_or_default()
    }

    /// Whether this is a Distributed or Buffer table over `local`.
    pub fn fronts(&self, local: &Self) -> bool {
        let (engine, arguments) = self.engine_full.split_once('(').unwrap_or_default();
        let names = arguments.split([',', ')']).map(|name| name.trim_matches([' ', '\'']));
        let mut names = names.skip(usize::from(engine == "Distributed"));
        ["Distributed", "Buffer"].contains(&engine)
            && names.next() == Some(&local.database)
            && names.next() == Some(&local.name)
    }
}

impl Column {
    pub fn new(name: &str, r#type: &str) -> Self {
        Self { name: name.into(), r#type: r#type.into(), sql: identifier(name), ..Self::default() }
    }

    pub fn family(&self) -> Family {
        let name = Type::parse(&self.r#type).family;
        match name.trim_end_matches(|c: char| c.is_ascii_digit()) {
            "Date" | "DateTime" => Family::Time,
            "Enum" | "Bool" => Family::Choice,
            "String" | "FixedString" | "UUID" => Family::Text,
            "Int" | "UInt" => Family::Integer,
            "Float" | "BFloat" | "Decimal" => Family::Fraction,
            "Array" if self.holds_texts() => Family::List,
            _ => Family::Other,
        }
    }

    fn holds_texts(&self) -> bool {
        let element = self.r#type.strip_prefix("Array(").and_then(|it| it.strip_suffix(')'));
        element.is_some_and(|element| Type::parse(element).is_text())
    }

    pub fn could_be_key(&self) -> bool {
        matches!(self.family(), Family::Text | Family::Integer)
    }

    /// The meanings that its comment gives to numbers, as in "0 for bronze, 1 for silver".
    pub fn labels(&self) -> Vec<(String, String)> {
        let label = |item: &str| {
            let item = item[item.find(|c: char| c.is_ascii_digit() || c == '-')?..].trim_end();
            let rest = item.trim_start_matches(|c: char| c.is_ascii_digit() || c == '-');
            let number = item[..item.len() - rest.len()].parse::<i64>().ok()?;
            let links = ["=", ":", "-", "for ", "is ", "means "];
            let label = links.iter().find_map(|link| rest.trim_start().strip_prefix(link))?;
            let label = label.trim_matches([' ', '.', ')', '\'', '"']);
            let is_short = (1..=3).contains(&label.split_whitespace().count());
            (is_short && label.starts_with(char::is_alphabetic))
                .then(|| (number.to_string(), label.to_owned()))
        };
        let labels: Vec<_> = self.comment.split([',', ';']).filter_map(label).collect();
        let is_complete = labels.len() > 1 && labels.len() as u64 >= self.counts.distinct;
        if is_complete && self.family() == Family::Integer { labels } else { Vec::new() }
    }
}

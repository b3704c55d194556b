//! A table's definition and size, as the system tables give them.

use plumbline_proto::{Code, Error};
use plumbline_sql_lexer::{Token, identifier, tokens};
use plumbline_toolbox::tools::Arguments;
use plumbline_warehouse::Result;

use super::syntax::{self, mentions};
use crate::diagnose::Record;
use crate::probe::Probe;

#[derive(Clone, Debug, Default)]
pub struct Shape {
    pub database: String,
    pub table: String,
    pub engine: String,
    pub engine_full: String,
    pub create: String,
    pub partition_key: String,
    pub sorting_key: String,
    pub primary_key: String,
    pub sampling_key: String,
    pub rows: f64,
    pub bytes: f64,
    pub columns: Vec<Column>,
}

#[derive(Clone, Debug, Default)]
pub struct Column {
    pub name: String,
    pub kind: String,
    pub default: String,
    /// `DEFAULT`, `MATERIALIZED`, `ALIAS`, or empty.
    pub default_kind: String,
    /// Zero while the table has only compact parts, which record no size for a column.
    pub bytes: f64,
}

impl Shape {
    /// Reads the table named `db.table`.
    pub async fn read(probe: &Probe<'_>, name: &str) -> Result<Self> {
        let arguments = Arguments::default().with("table", name);
        let tables = Record::all(&probe.query(include_str!("sql/table.sql"), &arguments).await?);
        let missing = || Error::new(Code::NotFound, format!("The reader sees no table `{name}`."));
        let table = tables.first().ok_or_else(missing)?;
        let columns: Vec<Record> =
            serde_json::from_str(table.text("columns")).map_err(|_| missing())?;
        Ok(Self::new(table, &columns))
    }

    /// The table's `database` and `table`, for a statement about it.
    pub fn arguments(&self, others: &Arguments) -> Arguments {
        others.with("database", &*self.database).with("table", &*self.table)
    }

    fn new(table: &Record, columns: &[Record]) -> Self {
        let text = |name| table.text(name).to_owned();
        let column = |row: &Record| Column {
            name: row.text("name").to_owned(),
            kind: row.text("type").to_owned(),
            default: row.text("default_expression").to_owned(),
            default_kind: row.text("default_kind").to_owned(),
            bytes: row.number("data_compressed_bytes"),
        };
        Self {
            database: text("database"),
            table: text("name"),
            engine: text("engine"),
            engine_full: text("engine_full"),
            create: text("create_table_query"),
            partition_key: text("partition_key"),
            sorting_key: text("sorting_key"),
            primary_key: text("primary_key"),
            sampling_key: text("sampling_key"),
            rows: table.number("total_rows"),
            bytes: table.number("total_bytes"),
            columns: columns.iter().map(column).collect(),
        }
    }

    pub fn name(&self) -> String {
        format!("{}.{}", self.database, self.table)
    }

    pub fn is_merge_tree(&self) -> bool {
        self.engine.ends_with("MergeTree")
    }

    /// Whether the engine merges the rows that have the same sorting key into fewer. Its sorting
    /// key then says which rows are the same, and it takes no projection by default.
    pub fn folds_rows(&self) -> bool {
        self.is_merge_tree()
            && !["MergeTree", "ReplicatedMergeTree", "SharedMergeTree"].contains(&&*self.engine)
    }

    /// The table's name, for a statement.
    pub fn quoted(&self) -> String {
        format!("{}.{}", identifier(&self.database), identifier(&self.table))
    }

    pub fn column(&self, name: &str) -> Option<&Column> {
        self.columns.iter().find(|column| column.name == name)
    }

    /// The column by which the primary index is searched first.
    pub fn first_key_column(&self) -> Option<&str> {
        let key = tokens(&self.primary_key);
        let first = syntax::until(&key, ",");
        self.columns.iter().map(|c| c.name.as_str()).find(|name| syntax::names(first, name))
    }

    /// The keys that hold a column, each with its expression. An engine's arguments count as one.
    pub fn keys_with(&self, column: &str) -> Vec<(&'static str, String)> {
        let engine = tokens(&self.engine_full);
        let arguments = engine.get(1..).and_then(|rest| syntax::after(rest, "("));
        let arguments = arguments.filter(|_| self.is_merge_tree()).unwrap_or_default();
        let keys = [
            ("sorting key", self.sorting_key.clone()),
            ("partition key", self.partition_key.clone()),
            ("sampling key", self.sampling_key.clone()),
            ("engine's arguments", syntax::text(syntax::until(arguments, ";"))),
        ];
        keys.into_iter().filter(|(_, key)| mentions(key, column)).collect()
    }

    /// The name and definition of each `INDEX`, `PROJECTION` or `CONSTRAINT` that uses a column.
    pub fn elements_with(&self, keyword: &str, column: &str) -> Vec<(String, String)> {
        let create = tokens(&self.create);
        let elements = elements(&create).into_iter().filter_map(|element| {
            let (name, body) = syntax::after(element, keyword)?.split_first()?;
            let uses = syntax::names(syntax::until(body, "TYPE"), column);
            uses.then(|| (name.name().unwrap_or_default().to_owned(), syntax::text(body)))
        });
        elements.collect()
    }

    pub fn ttl(&self) -> String {
        let engine = tokens(&self.engine_full);
        let rules = syntax::following(&engine, "TTL").unwrap_or_default();
        syntax::text(syntax::until(rules, "SETTINGS"))
    }

    /// The name and expression of each column that has a TTL of its own.
    pub fn column_ttls(&self) -> Vec<(String, String)> {
        let create = tokens(&self.create);
        let ttls = elements(&create).into_iter().filter_map(|element| {
            let rule = syntax::until(syntax::following(element, "TTL")?, "SETTINGS");
            Some((element.first()?.name()?.to_owned(), syntax::text(rule)))
        });
        ttls.collect()
    }
}

/// The columns, indexes, projections and constraints of a CREATE TABLE.
fn elements<'a, 's>(create: &'a [Token<'s>]) -> Vec<&'a [Token<'s>]> {
    let open = create.iter().position(|token| token.is("(")).map_or(0, |index| index + 1);
    syntax::items(&create[open..])
}

/// A type without `LowCardinality` and `Nullable` around it.
pub fn bare_type(kind: &str) -> &str {
    ["LowCardinality(", "Nullable("].iter().fold(kind, |kind, wrapper| {
        kind.strip_prefix(wrapper).and_then(|inner| inner.strip_suffix(')')).unwrap_or(kind)
    })
}

//! What `system.tables` says of a table, and which other tables' rows it serves.

use std::sync::LazyLock;

use plumbline_proto::{Code, Error, cell};
use plumbline_sql::{TableName, quote_text};
use regex::Regex;

use super::Session;
use crate::Result;

const NAME: &str = r"`(?:[^`\\]|\\.)*`|\w+";

/// A name, a string or `currentDatabase()`, with or without `REGEXP(` before it.
static ARGUMENT: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(&format!(r"(REGEXP\()?(currentDatabase\(\)|'(?:[^'\\]|\\.)*'|{NAME})"))
        .expect("valid")
});
static TO_TABLE: LazyLock<Regex> = LazyLock::new(|| {
    let view = format!(r"^CREATE MATERIALIZED VIEW (?:{NAME})\.(?:{NAME}) (?:UUID \S+ )?");
    Regex::new(&format!(r"{view}(?:REFRESH [^(]*? )?TO ({NAME})\.({NAME})")).expect("valid")
});

#[derive(Clone, Debug, Default)]
pub(crate) struct Definition {
    pub database: String,
    pub name: String,
    pub engine: String,
    /// The statement that would create it. Empty for a MergeTree table, which reads no other.
    pub create: String,
    /// A view's query.
    pub select: String,
    pub partition_key: String,
    /// The materialized views that read it, as `db.table`, whether or not the reader sees them.
    pub dependents: Vec<String>,
    engine_full: String,
    uuid: String,
}

/// How a table passes on another table's rows.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Relay {
    /// From a table on each shard.
    Distributed,
    /// From every table that matches a pattern.
    Merge,
    /// From one table: a Buffer's destination, an Alias's original or a materialized view's target.
    Front,
}

/// The tables that an engine's arguments name.
pub(crate) struct Target {
    database: Name,
    table: Name,
}

enum Name {
    Exact(String),
    Pattern(String),
}

/// The tables that the session can see, of those for which `condition` holds.
pub(crate) async fn fetch(session: &Session, condition: &str) -> Result<Vec<Definition>> {
    let found = session.fetch(&format!(include_str!("definition.sql"), condition)).await?;
    if found.truncated {
        return Err(Error::new(Code::AccessDenied, "The server has too many tables to check."));
    }
    let definition = |row| {
        let text = |index| cell(row, index).unwrap_or_default().to_owned();
        Definition {
            database: text(0),
            name: text(1),
            engine: text(2),
            create: text(3),
            select: text(4),
            partition_key: text(5),
            dependents: text(6).lines().map(str::to_owned).collect(),
            engine_full: text(7),
            uuid: text(8),
        }
    };
    Ok(found.rows.iter().map(definition).collect())
}

impl Definition {
    /// As `db.table`.
    pub fn table(&self) -> String {
        format!("{}.{}", self.database, self.name)
    }

    /// Its engine with the arguments, the table function that it was made from, or a dictionary's
    /// source, up to the end of the definition.
    pub fn source(&self) -> &str {
        let after = |mark| self.create.split_once(mark).map(|(_, rest)| rest);
        match self.engine_full.as_str() {
            "" => after(" SOURCE(").or(after(") AS ")).unwrap_or_default(),
            engine => engine,
        }
    }

    /// The tables whose rows it serves under the same column names, if it is such a table.
    pub fn relays(&self) -> Option<(Relay, Vec<Target>)> {
        if self.engine == "MaterializedView" {
            let to = TO_TABLE.captures(&self.create);
            let to = to.map(|it| Target::exact(&unquote(&it[1]), &unquote(&it[2])));
            let inner = [format!(".inner_id.{}", self.uuid), format!(".inner.{}", self.name)];
            let inner = inner.map(|name| Target::exact(&self.database, &name));
            return Some((Relay::Front, to.map_or(inner.into(), |to| vec![to])));
        }
        let (function, rest) = self.source().split_once('(').filter(|_| self.select.is_empty())?;
        let (relay, skipped) = match function {
            "Distributed" | "cluster" | "clusterAllReplicas" | "remote" | "remoteSecure" => {
                (Relay::Distributed, 1)
            }
            "Merge" | "merge" => (Relay::Merge, 0),
            "Buffer" | "Alias" => (Relay::Front, 0),
            _ => return None,
        };
        let mut arguments = ARGUMENT.captures_iter(rest).skip(skipped);
        let (first, second) = (arguments.next()?, arguments.next());
        let (text, any) = (unquote(&first[2]), || Name::Pattern(String::new()));
        let table = if relay == Relay::Merge { Name::Pattern } else { Name::Exact };
        let target = match second.map(|it| unquote(&it[2])) {
            Some(second) if first.get(1).is_some() => {
                Target { database: Name::Pattern(text), table: table(second) }
            }
            // The database is then each shard's or each query's own.
            Some(second) if text.is_empty() || text == "currentDatabase()" => {
                Target { database: any(), table: table(second) }
            }
            _ if relay != Relay::Merge && text.contains('.') => Target::named(&text),
            Some(second) => Target { database: Name::Exact(text), table: table(second) },
            None => Target { database: any(), table: table(text) },
        };
        Some((relay, vec![target]))
    }
}

fn unquote(text: &str) -> String {
    let Some(inside) = text.strip_prefix(['\'', '`']).and_then(|it| it.strip_suffix(['\'', '`']))
    else {
        return text.to_owned();
    };
    let (mut plain, mut characters) = (String::new(), inside.chars());
    while let Some(next) = characters.next() {
        plain.extend(if next == '\\' { characters.next() } else { Some(next) });
    }
    plain
}

impl Target {
    fn exact(database: &str, table: &str) -> Self {
        Self { database: Name::Exact(database.to_owned()), table: Name::Exact(table.to_owned()) }
    }

    /// From `db.table`, or `db.*` for all of a database.
    pub fn named(table: &str) -> Self {
        let TableName { database, name } = TableName::parse(table);
        let table = if name == "*" { Name::Pattern(String::new()) } else { Name::Exact(name) };
        Self { database: Name::Exact(database.unwrap_or_default()), table }
    }

    /// Whether it is the table that a materialized view has made for itself.
    pub fn is_inner(&self) -> bool {
        matches!(&self.table, Name::Exact(name) if name.starts_with(".inner"))
    }

    /// As a condition on `system.tables`.
    pub fn condition(&self) -> String {
        let test = |column, name: &Name| match name {
            Name::Exact(name) => format!("{column} = {}", quote_text(name)),
            Name::Pattern(pattern) => format!("match({column}, {})", quote_text(pattern)),
        };
        format!("({} AND {})", test("database", &self.database), test("name", &self.table))
    }

    /// Those of `tables`, each `db.table`, that it names. A pattern that can't be read names them all.
    pub fn among<'a>(&self, tables: impl IntoIterator<Item = &'a String>) -> Vec<String> {
        let [database, table] = [&self.database, &self.table].map(|name| {
            let pattern = match name {
                Name::Exact(_) => None,
                Name::Pattern(pattern) => Regex::new(pattern).ok(),
            };
            move |text: &str| match name {
                Name::Exact(name) => name == text,
                Name::Pattern(_) => pattern.as_ref().is_none_or(|it| it.is_match(text)),
            }
        });
        let is_named =
            |it: &&String| it.split_once('.').is_some_and(|(db, name)| database(db) && table(name));
        tables.into_iter().filter(is_named).cloned().collect()
    }
}

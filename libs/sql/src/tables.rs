//! Table names, and whether they may be read.

use plumbline_proto::Code;

use std::collections::BTreeSet;
use std::fmt;

use crate::{ColumnUse, Hidden, Refusal, quote_name};

/// The tables that may be read.
#[derive(Clone, Debug, Default)]
pub struct Allowed {
    /// Each is `db.table` or `db.*`.
    entries: BTreeSet<String>,
    /// Settles a table's name that could be in several databases.
    current: Option<String>,
    hidden: Hidden,
}

impl Allowed {
    pub fn new(entries: &[impl AsRef<str>], current: Option<&str>) -> Self {
        let entries = entries.iter().map(|entry| entry.as_ref().to_owned()).collect();
        Self { entries, current: current.map(str::to_owned), hidden: Hidden::new() }
    }

    pub fn hiding(self, hidden: &Hidden) -> Self {
        Self { hidden: hidden.clone(), ..self }
    }

    /// The tables with hidden columns that `db.table` or `db.*` stands for.
    pub(crate) fn with_hidden_columns(&self, table: &TableName) -> impl Iterator<Item = &str> {
        self.hidden.keys().map(String::as_str).filter(move |name| {
            let name = TableName::parse(name);
            name.database == table.database && (table.name == "*" || name.name == table.name)
        })
    }

    /// Refuses a use of a column that the context hides. Which other columns are computed from
    /// those, only the server knows.
    pub(crate) fn check_columns(&self, uses: &[ColumnUse]) -> Result<(), Refusal> {
        uses.iter().try_for_each(|it| self.hidden.get(&it.table).map_or(Ok(()), |h| it.check(h)))
    }

    /// The entries. One for a whole database has the name `*`.
    pub(crate) fn entries(&self) -> impl Iterator<Item = TableName> {
        self.entries.iter().map(|entry| TableName::parse(entry))
    }

    /// The databases that `table` could be in, among the entries called `name`.
    pub(crate) fn databases(&self, table: &TableName, name: &str) -> Vec<String> {
        let fits = |entry: &TableName| {
            entry.name == name && (table.database.is_none() || entry.database == table.database)
        };
        self.entries().filter(fits).filter_map(|entry| entry.database).collect()
    }
}

/// How many readable tables a refusal names.
const SUGGESTIONS: usize = 12;

/// A table as a statement names it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct TableName {
    pub database: Option<String>,
    pub name: String,
}

impl TableName {
    /// Reads `db.table` or `table`.
    pub fn parse(text: &str) -> Self {
        match text.split_once('.') {
            Some((database, name)) => Self { database: Some(database.into()), name: name.into() },
            None => Self { database: None, name: text.into() },
        }
    }

    /// The name as ClickHouse SQL.
    pub fn quoted(&self) -> String {
        let parts: Vec<_> =
            self.database.iter().chain([&self.name]).map(|p| quote_name(p)).collect();
        parts.join(".")
    }

    pub(crate) fn from_parts(mut parts: Vec<String>) -> Self {
        let name = parts.pop().unwrap_or_default();
        Self { database: (!parts.is_empty()).then(|| parts.join(".")), name }
    }
}

impl fmt::Display for TableName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.database {
            Some(database) => write!(f, "{database}.{}", self.name),
            None => f.write_str(&self.name),
        }
    }
}

/// The one allowed table that `table` names, with its database filled in.
pub fn resolve(table: &TableName, allowed: &Allowed) -> Result<TableName, Refusal> {
    let mut databases = allowed.databases(table, &table.name);
    if databases.is_empty() {
        databases = allowed.databases(table, "*");
    }
    if let Some(current) = allowed.current.as_ref().filter(|current| databases.contains(current)) {
        databases = vec![current.clone()];
    }
    let within = |db: &String| TableName { database: Some(db.clone()), name: table.name.clone() };
    match databases.as_slice() {
        [one] => Ok(within(one)),
        [] => {
            let reason = format!("{table} is not a table that you may read.");
            Err(Refusal { table: Some(table.to_string()), ..not_allowed(&reason, table, allowed) })
        }
        several => {
            let names: Vec<_> = several.iter().map(|db| within(db).to_string()).collect();
            let message = format!("{table} is ambiguous. Write {}.", names.join(" or "));
            Err(Refusal::new(Code::TableNotAllowed, message))
        }
    }
}

/// Resolves every name. Also gives the database in which the unqualified ones must be looked up,
/// which has to be a single one because the statement's text is never changed.
pub(crate) fn resolve_all(
    names: &[TableName],
    allowed: &Allowed,
) -> Result<(Vec<String>, Option<String>), Refusal> {
    let (mut tables, mut current) = (BTreeSet::new(), None);
    for name in names {
        let table = resolve(name, allowed)?;
        if name.database.is_none() {
            if current.is_some() && current != table.database {
                let message = format!("Name each table's database: write {table}, not {name}.");
                return Err(Refusal::new(Code::TableNotAllowed, message));
            }
            current.clone_from(&table.database);
        }
        tables.insert(table.to_string());
    }
    Ok((tables.into_iter().collect(), current))
}

/// A refusal that lists the readable tables, those most like `wanted` first.
pub(crate) fn not_allowed(reason: &str, wanted: &TableName, allowed: &Allowed) -> Refusal {
    let wanted: String = wanted.name.to_lowercase().chars().take(64).collect();
    let mut names: Vec<&str> = allowed.entries.iter().map(String::as_str).collect();
    names.sort_by_cached_key(|name| {
        strsim::levenshtein(&TableName::parse(name).name.to_lowercase(), &wanted)
    });
    let more = names.len().saturating_sub(SUGGESTIONS);
    names.truncate(SUGGESTIONS);
    let advice = match (names.join(", "), more) {
        (none, _) if none.is_empty() => "No table of this source is open to you.".to_owned(),
        (names, 0) => format!("Select from: {names}."),
        (names, more) => format!("Select from: {names}, or one of {more} more."),
    };
    Refusal::new(Code::TableNotAllowed, format!("{reason} {advice}"))
}

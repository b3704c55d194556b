//! Hidden columns, and whether what a statement may read of a table keeps clear of them.

use std::collections::{BTreeMap, BTreeSet};

use plumbline_context::{Context, Source};
use plumbline_proto::Code;

use crate::{Refusal, quote_name};

/// The columns that a context hides, by `db.table`.
pub type Hidden = BTreeMap<String, HiddenColumns>;

/// The hidden columns of one source's tables. Where contexts differ, each one's are hidden.
pub fn hidden_columns(contexts: &[&Context], source: Source) -> Hidden {
    let mut hidden = Hidden::new();
    for (_, table) in contexts.iter().flat_map(|context| context.tables()) {
        if table.source == source && !table.hidden_columns.is_empty() {
            hidden.entry(table.table.clone()).or_default().extend(&table.hidden_columns);
        }
    }
    hidden
}

/// One table's hidden columns.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct HiddenColumns(BTreeSet<String>);

impl HiddenColumns {
    pub fn new(names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self(names.into_iter().map(Into::into).collect())
    }

    pub fn extend(&mut self, names: impl IntoIterator<Item = impl Into<String>>) {
        self.0.extend(names.into_iter().map(Into::into));
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(String::as_str)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether a column of this name is hidden.
    pub fn covers(&self, name: &str) -> bool {
        self.names().any(|hidden| plumbline_sql_lexer::same_column(hidden, name))
    }

    /// These, with each column that is computed from one. `columns` has the name of each of the
    /// table's columns, with its expression or an empty text.
    pub fn with_computed(&self, columns: &[(&str, &str)]) -> Self {
        let mut all = self.clone();
        loop {
            let reveals = |&&(name, sql): &&(&str, &str)| {
                let tokens = plumbline_sql_lexer::tokens(sql);
                let is_call = |at: usize| tokens.get(at + 1).is_some_and(|next| next.is("("));
                let mut read = (0..tokens.len()).filter(|at| !is_call(*at));
                all.covers(name) || read.any(|at| tokens[at].name().is_some_and(|n| all.covers(n)))
            };
            let unlisted = columns.iter().filter(|(name, _)| !all.0.contains(*name));
            let found: Vec<&str> = unlisted.filter(reveals).map(|(name, _)| *name).collect();
            if found.is_empty() {
                return all;
            }
            all.extend(found);
        }
    }
}

/// What a statement may read of a table that has hidden columns. It errs towards more.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ColumnUse {
    pub table: String,
    /// Every name that the server could resolve to one of the table's columns.
    pub(crate) names: BTreeSet<String>,
    /// For each `*` or `COLUMNS` over the table, the names that its `EXCEPT` leaves out.
    pub(crate) wildcards: Vec<BTreeSet<String>>,
    /// What reads the table without naming columns, such as "a NATURAL JOIN".
    pub(crate) unnamed: Option<&'static str>,
}

impl ColumnUse {
    pub(crate) fn of(table: &str) -> Self {
        Self { table: table.to_owned(), ..Self::default() }
    }

    pub(crate) fn through(table: &str, what: &'static str) -> Self {
        Self { unnamed: Some(what), ..Self::of(table) }
    }

    /// The use by a statement that the guard has not seen.
    pub fn unknown(table: &str) -> Self {
        Self::through(table, "this statement")
    }

    pub fn check(&self, hidden: &HiddenColumns) -> Result<(), Refusal> {
        let table = &self.table;
        if let Some(name) = self.names.iter().find(|name| hidden.covers(name)) {
            let message = format!(
                "The column {} of {table} is hidden, so a query may not read, filter on or join \
                 by it. If you mean another table's column, put that table's alias before it.",
                quote_name(name)
            );
            return Err(Refusal::new(Code::AccessDenied, message));
        }
        // A virtual column is no part of `*`.
        let leaks = |except: &BTreeSet<String>| {
            hidden.names().any(|name| !except.contains(name) && !PARTITION_COLUMNS.contains(&name))
        };
        let wildcard = self.wildcards.iter().any(leaks).then_some("`*` or a pattern of columns");
        match self.unnamed.or(wildcard).filter(|_| !hidden.is_empty()) {
            None => Ok(()),
            Some(what) => Err(Refusal::new(
                Code::AccessDenied,
                format!(
                    "{table} has hidden columns, which {what} could reveal. Select from the \
                     table, and name each column that you need."
                ),
            )),
        }
    }
}

/// ClickHouse's virtual columns that show the value of a row's partition key.
pub const PARTITION_COLUMNS: [&str; 3] = ["_part", "_partition_id", "_partition_value"];

//! Replaces the old name of a column or table with its new name, in every file.

use anyhow::{Context as _, Result};
use plumbline_context::{Confirmed, Context, Table};
use plumbline_proto::{Drift, DriftKind};
use plumbline_sql_lexer::{self, Token, identifier};

use super::{Patch, bank_path, formulas};
use crate::yaml;

/// The places in a table file that hold SQL over the table and its joins.
const SQL: &str = "time grain/* dedupe_latest record/show/* snapshot/entity/* joins/*/on/@ amounts/*/raw \
                   amounts/*/decimals dimensions/*/expr segments/*/filter metrics/*/expr \
                   metrics/*/filter metrics/*/time checks/*/not_null checks/*/column filter \
                   validity/from validity/until";

/// The places in a metric query that hold names and expressions.
const EXPRESSIONS: &str = "metrics/* groupBy/* where having columns/* within/* rowsOf order/by thenBy/*/by \
                           filters/*/dimension thresholds/*/metric";

#[derive(Clone, Debug)]
pub enum Rename {
    Column { table: String, from: String, to: String },
    Table { from: String, to: String },
}

impl Rename {
    pub fn of(drift: &Drift) -> Option<Self> {
        let (table, to) = (drift.table.clone(), drift.renamed_to.clone());
        match drift.kind() {
            _ if to.is_empty() => None,
            DriftKind::ColumnRenamed => {
                Some(Self::Column { table, from: drift.column.clone(), to })
            }
            DriftKind::TableRenamed => Some(Self::Table { from: table, to }),
            _ => None,
        }
    }

    pub fn table_name(&self, name: &str) -> String {
        match self {
            Self::Table { from, to } if from == name => to.clone(),
            _ => name.to_owned(),
        }
    }

    /// A whole statement, if it reads the table.
    pub fn statement(&self, sql: &str) -> String {
        let (Self::Column { table, .. } | Self::Table { from: table, .. }) = self;
        let tokens = plumbline_sql_lexer::tokens(sql);
        let names_table =
            |at: usize| at >= 2 && qualified(&tokens, at).is_some_and(|it| it == *table);
        if !(0..tokens.len()).any(names_table) {
            return sql.to_owned();
        }
        replace(sql, &tokens, |at| match self {
            Self::Column { from, to, .. } => {
                let is_call = tokens.get(at + 1).is_some_and(|next| next.is("(") || next.is("."));
                (tokens[at].name() == Some(from) && !is_call && !names_table(at))
                    .then(|| identifier(to))
            }
            Self::Table { to, .. } => {
                let (database, name) = to.split_once('.')?;
                let part =
                    if names_table(at) { name } else { names_table(at + 2).then_some(database)? };
                Some(identifier(part))
            }
        })
    }

    pub fn patch(self, context: &Context) -> Result<Patch> {
        let mut files = context.files.clone();
        for (name, domain) in &context.domains {
            for table in &domain.tables {
                let text = files.get_mut(&table.file).context("a table's file is missing")?;
                *text = self.table_file(table, text)?;
                if let Self::Column { table: renamed, from, to } = &self {
                    *text = formulas::rename_column(context, table, text, renamed, (from, to))?;
                }
            }
            if let Some(text) = files.get_mut(&bank_path(name)) {
                *text = yaml::rewrite(text, "questions/*/sql", |sql| self.statement(sql))?;
            }
            if let Some(text) = files.get_mut(&Confirmed::path(name)) {
                *text = self.confirmed_file(context, &domain.confirmed, text)?;
            }
            if let Some(text) = files.get_mut(&format!("domains/{name}/domain.yaml")) {
                for path in ["uses/*", "shares/*"] {
                    *text = yaml::rewrite(text, path, |name| self.table_name(name))?;
                }
            }
        }
        if let Some(text) = files.get_mut("glossary.yaml") {
            *text = yaml::rewrite(text, "terms/*/means/*", |name| self.metric_name(name))?;
        }
        let title = match &self {
            Self::Column { table, from, to } => {
                format!("Follow the rename of {table}.{from} to {to}")
            }
            Self::Table { from, to } => format!("Follow the rename of {from} to {to}"),
        };
        Ok(Patch { rename: Some(self), ..Patch::new(&title, files) })
    }

    fn metric_name(&self, name: &str) -> String {
        let parts = name.rsplit_once('.');
        parts.map_or(name.to_owned(), |(table, metric)| {
            format!("{}.{metric}", self.table_name(table))
        })
    }

    fn confirmed_file(&self, context: &Context, all: &[Confirmed], text: &str) -> Result<String> {
        let mut text = yaml::rewrite(text, "questions/*/sql", |sql| self.statement(sql))?;
        text = yaml::rewrite(&text, "questions/*/tables/*", |name| self.table_name(name))?;
        text = yaml::rewrite(&text, "questions/*/values/*", |name| self.metric_name(name))?;
        for (place, confirmed) in all.iter().enumerate() {
            let expression = |old: &str| match self {
                Self::Table { .. } => self.statement(old),
                Self::Column { table, from, to } => {
                    // A dimension or a metric keeps its name.
                    let is_declared = |(_, it): (_, &Table)| {
                        it.dimension(from).is_some() || it.metric(from).is_some()
                    };
                    let reads = confirmed.tables.contains(table)
                        && !context.table(table).is_some_and(is_declared);
                    let tokens = plumbline_sql_lexer::tokens(old);
                    replace(old, &tokens, |at| {
                        (reads && tokens[at].name() == Some(from)).then(|| identifier(to))
                    })
                }
            };
            for path in EXPRESSIONS.split_whitespace() {
                text =
                    yaml::rewrite(&text, &format!("questions/{place}/query/{path}"), expression)?;
            }
        }
        Ok(text)
    }

    fn table_file(&self, it: &Table, text: &str) -> Result<String> {
        let mut text = text.to_owned();
        let Self::Column { table, from, to } = self else {
            for path in ["table", "use_instead", "joins/*/table"] {
                text = yaml::rewrite(&text, path, |name| self.table_name(name))?;
            }
            for path in ["derived", "formula", "where", "ratio/numerator", "ratio/denominator"] {
                text = yaml::rewrite(&text, &format!("metrics/*/{path}"), |it| self.statement(it))?;
            }
            return yaml::rewrite(&text, "checks/*/reconciles_with", |name| self.metric_name(name));
        };
        let name = |name: &str| if name == from { to } else { name }.to_owned();
        let joins: Vec<_> =
            it.joins.iter().enumerate().filter(|(_, join)| join.table == *table).collect();
        let aliases: Vec<_> = joins.iter().map(|(_, join)| join.name.as_str()).collect();
        let sql = |sql: &str, is_own| column(sql, (from, to), is_own, &aliases);
        let is_own = it.table == *table;
        for path in SQL.split_whitespace() {
            text = yaml::rewrite(&text, path, |it| sql(it, is_own))?;
        }
        for (place, _) in &joins {
            text = yaml::rewrite(&text, &format!("joins/{place}/on/*"), name)?;
            text = yaml::rewrite(&text, &format!("joins/{place}/ignore_case/*"), name)?;
            text = yaml::rewrite(&text, &format!("joins/{place}/filter"), |it| sql(it, true))?;
        }
        if is_own {
            text = yaml::rewrite(&text, "columns/@", name)?;
            // A dimension keeps its name, by which people ask for it, and gains an `expr` if it had none.
            for (place, dimension) in it.dimensions.iter().enumerate() {
                let old = dimension.expr.as_ref().unwrap_or(&dimension.name);
                if sql(old, true) != *old {
                    text =
                        yaml::set(&text, &format!("dimensions/{place}"), "expr", &sql(old, true))?;
                }
            }
        }
        Ok(text)
    }
}

/// Renames the column in a fragment of SQL: where it follows one of the joins' names and, if `is_own`, where it
/// is unqualified.
fn column(sql: &str, (from, to): (&str, &str), is_own: bool, joins: &[&str]) -> String {
    let tokens = plumbline_sql_lexer::tokens(sql);
    replace(sql, &tokens, |at| {
        let is_joined = qualified(&tokens, at)
            .is_some_and(|it| joins.iter().any(|join| it == format!("{join}.{from}")));
        let is_alone =
            tokens[at].name() == Some(from) && plumbline_sql_lexer::is_column(&tokens, at);
        (is_joined || (is_own && is_alone)).then(|| identifier(to))
    })
}

/// `a.b`, for the token `b`.
fn qualified(tokens: &[Token], at: usize) -> Option<String> {
    let [first, dot, last] = tokens.get(at.checked_sub(2)?..=at)? else { return None };
    Some(format!("{}.{}", first.name()?, last.name().filter(|_| dot.is("."))?))
}

/// The SQL with some of its tokens replaced, and its spaces and comments as they were.
fn replace(sql: &str, tokens: &[Token], new: impl Fn(usize) -> Option<String>) -> String {
    let mut text = sql.to_owned();
    for (at, token) in tokens.iter().enumerate().rev() {
        let start = token.start_in(sql);
        if let Some(new) = new(at) {
            text.replace_range(start..start + token.text.len(), &new);
        }
    }
    text
}

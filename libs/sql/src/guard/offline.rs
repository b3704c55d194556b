//! As much of the guard as needs no server, for the SQL in a context repo. It refuses only what
//! the whole guard would refuse, and the whole guard still judges each statement that runs.

use super::reads::names_a_table;
use super::{ctes, screen};
use crate::lists::OPEN_TABLES;
use crate::tokens::{self, Kind, Token, at, before};
use crate::{Allowed, Refusal, TableName, resolve};

/// After one of these, a comma no longer separates tables.
const ENDS_TABLES: &[&str] = &[
    "WHERE",
    "PREWHERE",
    "GROUP",
    "HAVING",
    "WINDOW",
    "QUALIFY",
    "ORDER",
    "LIMIT",
    "ARRAY",
    "USING",
    "UNION",
    "EXCEPT",
    "INTERSECT",
    "WITH",
];
/// After one of these, `from` is a column's name.
const AWAITS_VALUE: &[&str] =
    &["SELECT", "DISTINCT", "AS", "CASE", "WHEN", "THEN", "ELSE", "AND", "OR", "NOT", "IN", "LIKE"];

/// Judges a statement or an expression. `joins` are the names that qualify columns from outside it.
pub fn check_offline(sql: &str, joins: &[&str], allowed: &Allowed) -> Result<(), Refusal> {
    let tokens = tokens::paired(sql)?;
    screen::clauses(&tokens)?;
    for table in tables(&tokens, joins) {
        let is_listed =
            [table.name.as_str(), "*"].iter().any(|it| !allowed.databases(&table, it).is_empty());
        if !is_listed && !OPEN_TABLES.has(&table.to_string()) {
            resolve(&table, allowed)?;
        }
    }
    Ok(())
}

/// The tables and dictionaries that a statement plainly names.
pub fn tables_named(sql: &str) -> Vec<TableName> {
    tokens::paired(sql).map(|tokens| tables(&tokens, &[])).unwrap_or_default()
}

/// How far a bracketed group has got in a SELECT.
#[derive(Clone, Copy, PartialEq)]
enum Clause {
    Other,
    Columns,
    Tables,
}

fn tables(tokens: &[Token], joins: &[&str]) -> Vec<TableName> {
    let ctes = ctes::references(tokens);
    let (mut found, mut clause, mut outer) = (Vec::new(), Clause::Other, Vec::new());
    for (index, token) in tokens.iter().enumerate() {
        let opens_from = token.is("FROM") && clause == Clause::Columns && ends_value(tokens, index);
        let joins_table = token.is("JOIN") && !before(tokens, index, &["ARRAY", "."]);
        if opens_from || joins_table || (token.is(",") && clause == Clause::Tables) {
            clause = Clause::Tables;
            found.extend(source(tokens, index + 1).filter(|_| !ctes.contains(&(index + 1))));
        } else if token.is_any(&["(", "[", "{"]) {
            outer.push(std::mem::replace(&mut clause, Clause::Other));
        } else if token.is_any(&[")", "]", "}"]) {
            clause = outer.pop().unwrap_or(Clause::Other);
        } else if token.is("SELECT") {
            clause = Clause::Columns;
        } else if clause == Clause::Tables && token.is_any(ENDS_TABLES) {
            clause = Clause::Other;
        } else if token.is("IN") {
            found.extend(set(tokens, index + 1, joins));
        } else if at(tokens, index + 1, &["("]) && names_a_table(&token.value().to_lowercase()) {
            found.extend(text(tokens, index + 2).map(|name| TableName::parse(&name)));
        }
    }
    found
}

fn ends_value(tokens: &[Token], index: usize) -> bool {
    let previous = &tokens[index - 1];
    !previous.is_any(AWAITS_VALUE)
        && (previous.kind != Kind::Symbol || previous.is_any(&[")", "]", "}", "*"]))
}

/// A string that is a whole argument.
fn text(tokens: &[Token], index: usize) -> Option<String> {
    let token = tokens.get(index).filter(|token| token.kind == Kind::Text)?;
    at(tokens, index + 1, &[",", ")"]).then(|| token.value().into_owned())
}

/// The dotted name that starts at `index`, and the index after it.
fn name(tokens: &[Token], mut index: usize) -> Option<(TableName, usize)> {
    let mut parts = Vec::new();
    loop {
        parts.push(tokens.get(index).filter(|token| token.is_name())?.value().into_owned());
        if !at(tokens, index + 1, &["."]) {
            return Some((TableName::from_parts(parts), index + 1));
        }
        index += 2;
    }
}

fn source(tokens: &[Token], index: usize) -> Option<TableName> {
    let (table, next) = name(tokens, index)?;
    if !at(tokens, next, &["("]) || table.database.is_some() {
        Some(table)
    } else if table.name == "merge" {
        Some(TableName { database: Some(text(tokens, next + 1)?), name: "*".into() })
    } else {
        None
    }
}

/// `db.table` after IN, unless the first part is the name of a join, a table or an alias.
fn set(tokens: &[Token], index: usize, joins: &[&str]) -> Option<TableName> {
    let (table, next) = name(tokens, index)?;
    let qualifier = table.database.as_deref()?;
    let defines = |index: usize| {
        tokens[index].is_name()
            && tokens[index].value() == qualifier
            && !at(tokens, index + 1, &["."])
    };
    let is_value = joins.contains(&qualifier) || (0..tokens.len()).any(defines);
    (!is_value && !at(tokens, next, &["(", "["])).then_some(table)
}

//! Decides whether a missing column or table was renamed or dropped. Each function returns a new name only if
//! there is exactly one candidate.

use std::collections::BTreeSet;

use plumbline_context::{Context, Table};
use plumbline_proto::{ColumnShape, TableShape};
use plumbline_sql_lexer::tokens;

use crate::catalogue::Catalogue;
use crate::mentions::{certain_columns, names};

/// Aggregates whose argument must be a number.
const ARITHMETIC: [&str; 2] = ["sum", "avg"];
const NUMBER_TYPES: &[&str] = &["Int", "Float", "Decimal"];
const TIME_TYPES: &[&str] = &["Date"];
/// The share of two names' letters that must agree for them to be alike.
const LIKENESS: f64 = 0.7;

fn only<T>(mut items: impl Iterator<Item = T>) -> Option<T> {
    items.next().filter(|_| items.next().is_none())
}

pub fn find<'a>(shape: &'a TableShape, name: &str) -> Option<&'a ColumnShape> {
    shape.columns.iter().find(|column| column.name == name)
}

/// The columns that are in `shape` but not in `other`, each with the number of shared columns before it.
fn unshared<'a>(shape: &'a TableShape, other: &TableShape) -> Vec<(usize, &'a ColumnShape)> {
    let (mut shared, mut own) = (0, Vec::new());
    for column in &shape.columns {
        match find(other, &column.name) {
            Some(_) => shared += 1,
            None => own.push((shared, column)),
        }
    }
    own
}

/// Finds a column's new name: a new column with the same type, comment and position. If the table was rebuilt
/// in another order, a unique comment is enough.
pub fn column<'a>(before: &TableShape, now: &'a TableShape, name: &str) -> Option<&'a str> {
    let (gone, new) = (unshared(before, now), unshared(now, before));
    let &(gap, old) = gone.iter().find(|(_, column)| column.name == name)?;
    let is_like = |it: &ColumnShape| it.r#type == old.r#type && it.comment == old.comment;
    let is_rival = |(at, it): &(usize, &ColumnShape)| *at == gap && is_like(it);
    let rivals: Vec<_> = gone.iter().copied().filter(is_rival).map(|(_, it)| it).collect();
    let successors: Vec<_> = new.iter().copied().filter(is_rival).map(|(_, it)| it).collect();
    let successor = if rivals.len() == successors.len() {
        successors.get(rivals.iter().position(|it| it.name == name)?).copied()
    } else {
        only(gone.iter().filter(|(_, it)| is_like(it) && !it.comment.is_empty()))?;
        only(new.iter().map(|(_, it)| *it).filter(|it| is_like(it)))
    };
    successor.map(|column| column.name.as_str())
}

/// Guesses a column's new name when there is no baseline. Among the columns that the context doesn't use, it
/// picks the one with a similar name, or else the one with the type that the context needs. Key columns are
/// skipped, because ClickHouse can't rename them.
pub fn guess_column<'a>(
    table: &Table,
    fragments: &[String],
    now: &'a TableShape,
    name: &str,
) -> Option<&'a str> {
    let wanted = demanded_types(table, fragments, name);
    let fits = |it: &&ColumnShape| {
        let is_taken = fragments.iter().chain([&now.sorting_key]).any(|sql| names(sql, &it.name));
        !is_taken && wanted.is_none_or(|types| types.iter().any(|kind| it.r#type.contains(kind)))
    };
    let free = || now.columns.iter().filter(fits).map(|column| column.name.as_str());
    only(free().filter(|it| are_alike(it, name))).or_else(|| wanted.and_then(|_| only(free())))
}

fn demanded_types(table: &Table, sql: &[String], name: &str) -> Option<&'static [&'static str]> {
    let is_added = |sql: &String| {
        let tokens = tokens(sql);
        tokens.windows(4).any(|four| {
            ARITHMETIC.iter().any(|function| four[0].is(function))
                && four[2].name() == Some(name)
                && [")", "+", "-", "*", "/"].iter().any(|mark| four[3].is(mark))
        })
    };
    match table.time.as_deref() == Some(name) {
        true => Some(TIME_TYPES),
        false => sql.iter().any(is_added).then_some(NUMBER_TYPES),
    }
}

fn are_alike(one: &str, other: &str) -> bool {
    let (one, other) = (one.to_lowercase(), other.to_lowercase());
    let within = |a: &str, b: &str| a.split('_').all(|word| b.split('_').any(|it| it == word));
    within(&one, &other)
        || within(&other, &one)
        || strsim::normalized_damerau_levenshtein(&one, &other) >= LIKENESS
}

/// A renamed table is new, and keeps its engine and columns. With no baseline, it is the one
/// undescribed table that has every column which the context names.
pub fn table<'a>(
    context: &Context,
    (table, fragments): (&Table, &[String]),
    before: Option<&TableShape>,
    catalogue: &'a Catalogue,
) -> Option<&'a str> {
    let named: BTreeSet<_> = fragments.iter().flat_map(|sql| certain_columns(table, sql)).collect();
    let fits = |(name, now): &(&String, &TableShape)| match before {
        Some(old) => {
            old.columns == now.columns && old.engine == now.engine && !old.twins.contains(name)
        }
        None => named.len() > 1 && named.iter().all(|column| find(now, column).is_some()),
    };
    let successors = catalogue.iter().filter(fits).map(|(name, _)| name.as_str());
    only(successors.filter(|name| context.table(name).is_none()))
}

//! Tells a rename from a drop. Each function names a successor only where there is exactly one.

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

/// The columns that only `shape` has, each with the count of the shared columns before it.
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

/// A renamed column is new, and keeps its type, its comment and its position. A comment that only
/// it has also finds it where a rebuilt table has moved it.
pub fn column<'a>(before: &TableShape, now: &'a TableShape, name: &str) -> Option<&'a str> {
    let (gone, new) = (unshared(before, now), unshared(now, before));
    let &(gap, old) = gone.iter().find(|(_, column)| column.name == name)?;
    let is_like = |it: &ColumnShape| it.r#type == old.r#type && it.comment == old.comment;
    let is_rival = |(at, it): &(usize, &ColumnShape)| *at == gap && is_like(it);
    let rivals: Vec<_> = gone.iter().copied().filter(is_rival).map(|(_, it)| it).collect();
    let heirs: Vec<_> = new.iter().copied().filter(is_rival).map(|(_, it)| it).collect();
    let heir = if rivals.len() == heirs.len() {
        heirs.get(rivals.iter().position(|it| it.name == name)?).copied()
    } else {
        only(gone.iter().filter(|(_, it)| is_like(it) && !it.comment.is_empty()))?;
        only(new.iter().map(|(_, it)| *it).filter(|it| is_like(it)))
    };
    heir.map(|column| column.name.as_str())
}

/// With no baseline: among the columns that the context doesn't name, the one with a like name, or
/// else the one of the type that the context's use of it demands. A key column can't be renamed.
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
    let heirs = catalogue.iter().filter(fits).map(|(name, _)| name.as_str());
    only(heirs.filter(|name| context.table(name).is_none()))
}

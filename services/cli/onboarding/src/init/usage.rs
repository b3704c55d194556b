//! What each column is good for.

use plumbline_semantic::Type;

use super::catalogue::{Column, Family, Found};
use super::keys::{Rows, is_level, is_named_snapshot};
use super::names::{HINTS, Words};
use super::times::is_time;

/// Longer text is prose, which nobody groups by.
const MOST_LETTERS: f64 = 40.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Use {
    Identifier,
    Category,
    Additive,
    Averaged,
    /// A rollup's column, which has an aggregate function of its own.
    Merged,
    Nothing,
}

pub fn use_of(found: &Found, column: &Column) -> Use {
    let (words, counts) = (&column.words, &column.counts);
    let range = found.facts_of(column).map(|facts| [&facts.least, &facts.greatest]);
    let is_year = |text: &String| text.parse().is_ok_and(|year: u16| (1800..2200).contains(&year));
    let is_key = found.keys.id.as_ref() == Some(&column.name)
        || found.links.iter().any(|link| link.columns.first() == Some(&column.name));
    let is_numbering =
        words.last_in(&HINTS.identifier) || words.is_key() && !words.last_in(&HINTS.label);
    let is_prose = counts.length() > MOST_LETTERS && counts.is_most(counts.spaced)
        || counts.documents > 0
        || words.last_in(&HINTS.free_text)
        || words.0 == ["user", "agent"];
    let says_code = Words::of(&column.comment).last() == "code" || !column.labels().is_empty();
    match column.family() {
        _ if column.is_hidden || found.is_bookkeeping(column) || is_time(found, column) => {
            Use::Nothing
        }
        _ if merged(column).is_some() => Use::Merged,
        Family::Choice => Use::Category,
        Family::List if !is_prose && !words.singular().last_in(&HINTS.identifier) => Use::Category,
        Family::Text if is_prose && !is_key => Use::Nothing,
        Family::Text
            if is_numbering && !["sku", "symbol", "slug", "iso"].contains(&words.last()) =>
        {
            Use::Identifier
        }
        Family::Text if column.r#type.contains("UUID") => Use::Identifier,
        Family::Text => Use::Category,
        Family::Integer if is_key || words.last_in(&HINTS.identifier) => Use::Identifier,
        Family::Integer
            if words.first_in(&HINTS.flag) || words.last_in(&HINTS.label) || says_code =>
        {
            Use::Category
        }
        // These are raw amounts, which mean nothing until an owner gives their decimals.
        Family::Integer if column.r#type.contains("Int256") => Use::Nothing,
        Family::Integer | Family::Fraction
            if words.last_in(&HINTS.no_quantity) || words.is_key() =>
        {
            Use::Nothing
        }
        Family::Integer | Family::Fraction if adds_up(found, column) => Use::Additive,
        Family::Integer
            if words.has("currency") || counts.is_all(counts.flags) && counts.distinct > 1 =>
        {
            Use::Category
        }
        Family::Integer if range.is_some_and(|ends| ends.into_iter().all(is_year)) => Use::Category,
        // An average over a snapshot would be that of one moment, which its name wouldn't say.
        Family::Integer | Family::Fraction if has_unclear_flows(found) => Use::Nothing,
        Family::Integer | Family::Fraction => Use::Averaged,
        Family::List | Family::Time | Family::Other => Use::Nothing,
    }
}

fn adds_up(found: &Found, column: &Column) -> bool {
    let words = &column.words;
    let is_summed =
        found.facts.storage.as_ref().is_some_and(|it| it.combined.contains_key(&column.name));
    let is_quantity = (words.any_in(&HINTS.additive) || words.has_plural() || is_summed)
        && !words.any_in(&HINTS.not_additive);
    let is_flow =
        words.0.iter().any(|word| plumbline_language::stem::is_participle(word) || word == "new");
    match found.keys.rows {
        Rows::States | Rows::Versions(_) => false,
        Rows::Current => is_level(column) && !words.any_in(&HINTS.not_additive) || is_quantity,
        Rows::Snapshots(..) if is_level(column) => !words.any_in(&HINTS.not_additive),
        Rows::Snapshots(..) => {
            is_quantity && !is_flow && (!has_unclear_flows(found) || words.has("quantity"))
        }
        Rows::Plain | Rows::Revisions(_) => is_quantity && !is_level(column),
    }
}

/// Beside a balance, another column may hold what happened on that day and not a state.
fn has_unclear_flows(found: &Found) -> bool {
    matches!(found.keys.rows, Rows::Snapshots(..)) && !is_named_snapshot(found)
}

/// The aggregate that gives a rollup's column its value, if that value is one number.
pub fn merged(column: &Column) -> Option<String> {
    let found = Type::parse(&column.r#type);
    let function = found.function.as_ref()?;
    let (name, parameters) = function.split_at(function.find('(').unwrap_or(function.len()));
    let is_number =
        ["sum", "count", "avg", "uniq", "quantile", "median", "min", "max"].iter().any(|start| {
            name.starts_with(start) && !name.starts_with("quantiles") && !name.contains("Map")
        });
    let suffix = if found.family == "AggregateFunction" { "Merge" } else { "" };
    (is_number && !column.r#type.contains("Date") || name.starts_with("uniq"))
        .then(|| format!("{name}{suffix}{parameters}({})", column.sql))
}

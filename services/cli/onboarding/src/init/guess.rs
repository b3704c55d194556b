//! From what the warehouse says of a table to a first description of it.

use plumbline_context::{Dimension, Metric, Status, Table};
use plumbline_semantic::{Type, quantity_named, totals};
use plumbline_sql_lexer::{identifier, tokens};

use super::catalogue::{Column, Family, Found};
use super::names::{HINTS, Words, unused};

/// Text is a dimension with up to this many values, if each is used twice on average.
const MOST_VALUES: u64 = 250;
/// In a small table nothing repeats, so this many values are always few.
const FEW_VALUES: u64 = 12;
/// Engines whose rows are right only once they are merged.
const MERGING: [&str; 5] = ["Replacing", "Collapsing", "Summing", "Aggregating", "Coalescing"];

#[derive(Clone, Copy, PartialEq)]
enum Use {
    Identifier,
    Category,
    Additive,
    Averaged,
    /// A rollup's column, which has an aggregate function of its own.
    Merged,
    Nothing,
}

/// `all` is every table found, among which may be this one's shards, or its Distributed front.
pub fn table(found: &Found, all: &[Found]) -> Table {
    let storage = all.iter().find(|local| found.fronts(local)).unwrap_or(found);
    let is_secondary =
        Words::of(&found.name).any_in(&HINTS.copy) || all.iter().any(|front| front.fronts(found));
    // Behind a view, only the facts know the engine.
    let (engine, sorting_key) = match &found.facts.storage {
        Some(holder) => (&holder.engine, holder.sorting_key.join(", ")),
        None => (&storage.engine, storage.sorting_key.clone()),
    };
    let use_final = MERGING.iter().any(|kind| engine.contains(kind));
    let notes = found.columns.iter().filter(|column| !column.comment.is_empty());
    Table {
        table: found.full_name(),
        description: found.comment.clone(),
        status: if is_secondary { Status::Supporting } else { Status::Authoritative },
        // Any other engine's sorting key needn't be unique.
        grain: if use_final { key_columns(found, &sorting_key) } else { Vec::new() },
        time: time_column(found, storage).map(|column| identifier(&exact_time(found, column))),
        columns: notes.map(|column| (column.name.clone(), column.comment.clone())).collect(),
        use_final,
        dimensions: if is_secondary { Vec::new() } else { dimensions(found) },
        metrics: if is_secondary { Vec::new() } else { metrics(found) },
        ..Table::default()
    }
}

/// The name that the table's rows go by.
pub fn noun(found: &Found) -> String {
    Words::of(&found.name).without(&HINTS.filler).slug()
}

/// The sorting key, if it is made of plain columns.
fn key_columns(found: &Found, sorting_key: &str) -> Vec<String> {
    let tokens = tokens(sorting_key);
    let column = |name: &str| found.columns.iter().find(|column| column.name == name);
    let names = tokens
        .iter()
        .filter(|token| !token.is(","))
        .map(|token| Some(identifier(&column(token.name()?)?.name)));
    names.collect::<Option<_>>().unwrap_or_default()
}

/// The keys say most, since filters on them prune. The first column wins a tie.
fn time_column<'a>(found: &'a Found, storage: &Found) -> Option<&'a Column> {
    let is_in = |key: &str, column: &Column| {
        tokens(key).iter().any(|token| token.name() == Some(&column.name))
    };
    let is_keyed = |column: &Column| {
        (is_in(&storage.partition_key, column), is_in(&storage.sorting_key, column))
    };
    let is_other = |column: &Column| Words::of(&column.name).any_in(&HINTS.other_time);
    let times = found.columns.iter().filter(|column| is_time(found, column));
    let times = times.filter(|column| !column.name.starts_with('_'));
    let times = times.filter(|column| !is_other(column) || is_keyed(column) != (false, false));
    times.rev().max_by_key(|column| {
        (!is_other(column), is_keyed(column), Words::of(&column.name).any_in(&HINTS.event_time))
    })
}

/// A date or a timestamp, or an integer that is named as one and is large enough to hold one.
fn is_time(found: &Found, column: &Column) -> bool {
    let least = found.facts_of(column).and_then(|facts| facts.least.parse::<u64>().ok());
    let (words, is_large) = (Words::of(&column.name), least.is_some_and(|it| it >= 19_000_101));
    let is_named = words.any_in(&HINTS.event_time) && !words.last_in(&HINTS.identifier)
        || words.0 == ["date", "key"];
    column.family() == Family::Time || column.family() == Family::Integer && is_named && is_large
}

/// Only a timestamp gives the days of the asker's zone. Queries still prune by the date that goes with it.
fn exact_time(found: &Found, column: &Column) -> String {
    let twin = found.facts_of(column).map(|facts| &facts.day_of).filter(|name| !name.is_empty());
    twin.unwrap_or(&column.name).clone()
}

fn use_of(found: &Found, column: &Column) -> Use {
    let (words, sampled) = (Words::of(&column.name), found.sampled);
    let range = found.facts_of(column).map(|facts| [&facts.least, &facts.greatest]);
    let is_year = |text: &String| text.parse().is_ok_and(|year: u16| (1800..2200).contains(&year));
    let is_summed =
        found.facts.storage.as_ref().is_some_and(|it| it.combined.contains_key(&column.name));
    let adds_up = (words.any_in(&HINTS.additive) || words.has_plural() || is_summed)
        && !words.any_in(&HINTS.not_additive)
        && !Words::of(&found.name).any_in(&HINTS.states);
    let is_few = |values| values <= FEW_VALUES || (values <= MOST_VALUES && values * 2 <= sampled);
    match column.family() {
        _ if found.is_bookkeeping(column) || is_time(found, column) => Use::Nothing,
        _ if merged(column).is_some() => Use::Merged,
        Family::Choice => Use::Category,
        Family::Text | Family::Integer if words.last_in(&HINTS.identifier) => Use::Identifier,
        Family::Text if column.r#type.starts_with("LowCardinality") => Use::Category,
        Family::Text | Family::Integer if words.any_in(&HINTS.currency) && !adds_up => {
            Use::Category
        }
        Family::Text if sampled > 0 && column.distinct.is_some_and(is_few) => Use::Category,
        Family::Integer if words.first_in(&HINTS.flag) || words.last_in(&HINTS.label) => {
            Use::Category
        }
        // These are raw amounts, which mean nothing until an owner gives their decimals.
        Family::Integer if column.r#type.contains("Int256") => Use::Nothing,
        Family::Integer | Family::Fraction if words.last_in(&HINTS.no_quantity) => Use::Nothing,
        Family::Integer | Family::Fraction if adds_up => Use::Additive,
        Family::Integer if range.is_some_and(|ends| ends.into_iter().all(is_year)) => Use::Category,
        Family::Integer | Family::Fraction => Use::Averaged,
        Family::Text | Family::Time | Family::Other => Use::Nothing,
    }
}

/// The aggregate that gives a rollup's column its value, if that value is one number.
fn merged(column: &Column) -> Option<String> {
    let found = Type::parse(&column.r#type);
    let function = found.function.as_ref()?;
    let (name, parameters) = function.split_at(function.find('(').unwrap_or(function.len()));
    let is_number =
        ["sum", "count", "avg", "uniq", "quantile", "median", "min", "max"].iter().any(|start| {
            name.starts_with(start) && !name.starts_with("quantiles") && !name.contains("Map")
        });
    let suffix = if found.family == "AggregateFunction" { "Merge" } else { "" };
    (is_number && !column.r#type.contains("Date") || name.starts_with("uniq"))
        .then(|| format!("{name}{suffix}{parameters}({})", identifier(&column.name)))
}

/// The dimension that names each row's currency, if the rows have several.
fn currency(found: &Found) -> Option<String> {
    let names_currency = |column: &&Column| Words::of(&column.name).any_in(&HINTS.currency);
    let mut columns = found.columns.iter().filter(names_currency);
    let column = columns.find(|it| matches!(use_of(found, it), Use::Category | Use::Identifier))?;
    let is_whole_sample = found.facts.rows == Some(found.sampled);
    (column.distinct != Some(1) || !is_whole_sample).then(|| Words::of(&column.name).slug())
}

fn dimensions(found: &Found) -> Vec<Dimension> {
    let mut dimensions = Vec::<Dimension>::new();
    for column in &found.columns {
        let usage = use_of(found, column);
        if matches!(usage, Use::Category | Use::Identifier) {
            let name = unused(&Words::of(&column.name).slug(), |name| {
                dimensions.iter().any(|it| it.name == name)
            });
            let expr = (name != column.name).then(|| identifier(&column.name));
            dimensions.push(Dimension {
                name,
                expr,
                identifier: usage == Use::Identifier,
                ..Dimension::default()
            });
        }
    }
    dimensions
}

fn metrics(found: &Found) -> Vec<Metric> {
    let draft = |name: String, description: String, expr: String| Metric {
        name,
        description,
        expr: Some(expr),
        draft: true,
        ..Metric::default()
    };
    // The name of a table such as `revenue` or `calls_hourly` stands for what its rows hold.
    let noun = noun(found);
    let counts_things = quantity_named(&noun, &found.facts).is_none();
    let count = draft(noun, format!("The number of rows in {}.", found.name), "count()".to_owned());
    let mut metrics = Vec::from_iter(counts_things.then_some(count));
    let (is_rollup, currency) = (totals(&found.facts).next().is_some(), currency(found));
    for column in &found.columns {
        let (name, sql, words) = (&column.name, identifier(&column.name), Words::of(&column.name));
        let (slug, first) = (words.slug(), metrics.len());
        let is_money =
            !words.any_in(&HINTS.no_money) && (!words.has_plural() || words.any_in(&HINTS.money));
        let average = draft(
            format!("average_{slug}"),
            format!("The average of {name}."),
            format!("avg({sql})"),
        );
        match use_of(found, column) {
            Use::Additive => {
                metrics.push(draft(slug, format!("The sum of {name}."), format!("sum({sql})")));
                // The average of a rollup's totals is not that of the things that it counts.
                metrics.extend((!is_rollup).then_some(average));
            }
            Use::Merged => {
                let description = format!("{name}, merged over the rows.");
                metrics.extend(merged(column).map(|expr| draft(slug, description, expr)));
            }
            Use::Averaged if !is_rollup => metrics.push(average),
            Use::Identifier if words.0.len() > 1 => {
                let name = format!("unique_{}", words.without(&HINTS.identifier).slug());
                let description = format!("The number of different values of {}.", column.name);
                metrics.push(draft(name, description, format!("uniqExact({sql})")));
                continue;
            }
            _ => {}
        }
        for metric in metrics[first..].iter_mut().filter(|_| is_money) {
            metric.per.extend(currency.clone());
        }
    }
    metrics
}

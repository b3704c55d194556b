//! What the way in which a table is stored means for one pass over it.

use plumbline_context::{Metric, Table};
use plumbline_proto::{Error, Merging};
use plumbline_sql_lexer::{TokenKind, columns, tokens};

use super::aggregate::Bound;
use super::values::Binder;
use crate::facts::{misdated, names_column, quantity_named, totals};
use crate::lists::distinct;
use crate::no_figure;
use crate::resolve::{Rows, Value};
use crate::sql::{Call, Kind, Unnested, name, own_columns};
use crate::table::{Reading, Source, Versions};

/// Refuses aggregates that this table's rows would make wrong.
pub fn check(binder: &Binder, rows: &Rows, all: &[Bound], is_timed: bool) -> Result<(), Error> {
    let source = &binder.source;
    source.versions.clone()?;
    check_grain(source, all)?;
    check_arrays(binder, rows, all)?;
    for metric in all.iter().filter_map(|it| source.table.metric(it.metric.as_ref()?)) {
        if let Some(column) = quantity_behind(source, metric) {
            return Err(no_figure(format!(
                "`{}` only counts the rows of {}, and would be taken for the quantity `{column}`. Its owner \
                 must change the metric's `expr` to add up a column, or confirm it by removing its `draft`.",
                metric.name, source.table.table
            )));
        }
        if let Some(cause) = misdated(source, metric).filter(|_| is_timed && !rows.has_own_time) {
            return Err(no_figure(cause));
        }
    }
    Ok(())
}

/// What reads a delete marker decides for itself which rows count. The other metrics don't.
/// `slicing` is the SQL of the query's own groups and conditions.
pub fn open_markers(source: &mut Source, slicing: &[String], all: &mut [Bound]) {
    source.open_markers(&slicing.join(" "));
    let reads = |it: &Bound| format!("{} {}", it.sql, it.own.join(" "));
    let mut opened = source.open_markers(&all.iter().map(reads).collect::<Vec<_>>().join(" "));
    // In a log of changes, a deletion ends its entity, so it must be seen when the last row is picked.
    if source.table.snapshot.is_some() && source.versions == Ok(Versions::Stored) {
        opened.append(&mut source.markers);
    }
    for bound in all {
        let read = own_columns(&reads(bound));
        let unread = opened.iter().filter(|marker| !read.contains(&marker.column));
        bound.conditions.extend(unread.map(|marker| marker.live.clone()));
    }
}

fn check_grain(source: &Source, all: &[Bound]) -> Result<(), Error> {
    let ignores_repeats = |call: &Call| {
        call.kind == Kind::Distinct || ["min", "max"].contains(&call.function.as_str())
    };
    let is_safe = all.iter().all(|it| it.call.as_ref().is_some_and(ignores_repeats));
    match source.facts.keys.iter().find(|key| key.repeated > 0) {
        Some(key) if !is_safe && source.table.snapshot.is_none() => Err(no_figure(format!(
            "{} has several rows for one {}, so some would be counted twice. Its owner must add \
             `dedupe_latest`, or correct `grain`.",
            source.table.table,
            key.columns.join(", ")
        ))),
        _ => Ok(()),
    }
}

/// The column that a count of rows would be mistaken for.
fn quantity_behind(source: &Source, metric: &Metric) -> Option<String> {
    let (call, _) = Call::parse(&tokens(metric.expr.as_ref()?))?;
    if call.function != "count" || !call.arguments.is_empty() {
        return None;
    }
    let facts = &source.facts;
    let mut names = [&metric.name].into_iter().chain(&metric.synonyms).chain(&metric.label);
    if metric.draft {
        return quantity_named(&metric.name, facts).filter(|_| !facts.columns.is_empty());
    }
    // An owner may well mean to count a rollup's rows, but not under the name of one of its totals.
    let total = names.find_map(|name| totals(facts).find(|column| names_column(name, column)));
    total.map(|column| column.name.clone())
}

fn check_arrays(binder: &Binder, rows: &Rows, all: &[Bound]) -> Result<(), Error> {
    let fields = rows.keys.iter().chain(rows.asked()).flat_map(Value::all).filter_map(Value::field);
    let unnested =
        distinct(fields.filter_map(|field| Some((&field.path, binder.unnested(&field.sql)?))));
    // The members of a Nested column, or a map's keys and values, would be paired in every way.
    let origin = |(path, it): &(&Vec<String>, Unnested)| {
        columns(&it.array)
            .first()
            .and_then(|c| Some((path.to_vec(), c.split('.').next()?.to_owned())))
    };
    let of_two = all.iter().filter_map(|it| Unnested::of(&it.sql)).any(|it| it.has_another());
    if distinct(unnested.iter().map(origin)).len() < unnested.len()
        || binder.elements.is_some() && (of_two || !unnested.is_empty())
    {
        return Err(no_figure(
            "That would pair each element of one array with every element of another. Its owner \
             must read both from one, as with `arrayJoin(arrayZip(a, b)).1` and `.2`.",
        ));
    }
    Ok(())
}

/// A rollup's rows need no merging if each total is only combined as the engine would combine it.
pub fn reading_needed(source: &Source, slicing: &[String], all: &[Bound]) -> Reading {
    let storage = source.facts.storage.as_ref();
    let is_rollup = |it: &&plumbline_proto::Storage| {
        matches!(it.merging(), Merging::Summing | Merging::Aggregating)
            && it.engine != "CoalescingMergeTree"
    };
    let Some(storage) = storage.filter(is_rollup) else { return Reading::Exact };
    let reads_total = |sql: &String| {
        columns(sql)
            .iter()
            .any(|it| storage.combined.contains_key(it) || is_amount(&source.table, it))
    };
    let combines = |call: &Call, argument: &String| {
        let is_own = |column: &String| {
            let function = storage.combined.get(column).and_then(|it| it.split('(').next());
            function == Some(call.function.trim_end_matches("Merge"))
        };
        let only_adds = tokens(argument).iter().all(|it| {
            it.name().is_some() || it.kind == TokenKind::Symbol && "+-".contains(it.text)
        });
        let read = columns(argument);
        let is_plain = read.len() == 1 && name(&read[0]) == *argument;
        (is_plain || call.function == "sum" && only_adds) && read.iter().all(is_own)
    };
    let is_additive = |bound: &Bound| {
        bound.call.as_ref().is_some_and(|call| {
            let fits = match &call.arguments[..] {
                [argument] if reads_total(argument) => combines(call, argument),
                _ => call.kind == Kind::Distinct && !call.arguments.iter().any(reads_total),
            };
            fits && !call.condition.iter().chain(&bound.own).any(reads_total)
        })
    };
    let is_sliced_by_total = slicing.iter().chain(&source.table.filter).any(reads_total);
    if !is_sliced_by_total && all.iter().all(is_additive) {
        Reading::Additive
    } else {
        Reading::Exact
    }
}

fn is_amount(table: &Table, name: &str) -> bool {
    table.amounts.iter().any(|amount| amount.name == name)
}

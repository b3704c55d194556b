//! Judges a table's key, partitions and types against its queries and a profile of its values.

use std::collections::BTreeMap;

use plumbline_sql::quote_name;
use plumbline_sql_lexer::tokens;

use super::note::Note;
use super::shape::{Column, Shape, bare_type};
use super::syntax;
use crate::diagnose::Record;

const MIN_SAMPLE: f64 = 1000.0;
/// The columns that are profiled, from the first.
pub const MAX_COLUMNS: usize = 200;

/// The aggregates that profile a table's columns. Each is a count or a width, never a value.
pub fn profile_terms(shape: &Shape) -> String {
    let mut terms = vec!["count() AS _sampled".to_owned()];
    for (index, column) in shape.columns.iter().enumerate().take(MAX_COLUMNS) {
        let name = quote_name(&column.name);
        let mut add = |term: String, alias: &str| terms.push(format!("{term} AS _{alias}_{index}"));
        match bare_type(&column.kind) {
            "String" => {
                add(format!("countIf(toString(toInt64OrNull({name})) = {name})"), "Int64");
                add(format!("countIf(toString(toUUIDOrNull({name})) = {name})"), "UUID");
                add(format!("countIf(toString(toDateOrNull({name})) = {name})"), "Date");
                add(format!("countIf(toString(toDateTimeOrNull({name})) = {name})"), "DateTime");
            }
            "Int64" | "UInt64" => add(format!("ceil(log2(max(abs({name})) + 1.))"), "bits"),
            kind if [
                "Int", "UInt", "Float", "Decimal", "Date", "Enum", "UUID", "Bool", "IPv", "Fixed",
            ]
            .iter()
            .any(|scalar| kind.starts_with(scalar)) => {}
            _ => continue,
        }
        add(format!("uniq({name})"), "distinct");
        add(format!("count({name})"), "present");
    }
    terms.join(",\n  ")
}

pub fn types(shape: &Shape, profile: &Record) -> Vec<Note> {
    let sampled = profile.number("_sampled");
    if sampled < MIN_SAMPLE {
        return vec![Note::new("few_rows", shape.name())];
    }
    let columns = shape.columns.iter().enumerate();
    let notes = columns.flat_map(|(index, column)| {
        column_type(column, sampled, |name| profile.number(&format!("_{name}_{index}")))
    });
    notes.collect()
}

fn column_type(column: &Column, sampled: f64, measure: impl Fn(&str) -> f64) -> Vec<Note> {
    let note =
        |key| Note::new(key, &column.name).with("kind", &column.kind).with("sampled", sampled);
    let (bare, present, distinct) =
        (bare_type(&column.kind), measure("present"), measure("distinct"));
    let mut notes = Vec::new();
    if present == 0.0 {
        return notes;
    }
    let few_values = distinct <= (present / 10.0).min(10_000.0);
    if bare == "String" && few_values && !column.kind.starts_with("LowCardinality") {
        notes.push(note("low_cardinality").with("distinct", distinct));
    }
    let mut others = ["Int64", "UUID", "Date", "DateTime"].into_iter();
    if let Some(better) = others.find(|kind| measure(kind) == present) {
        notes.push(note("typed_text").with("better", better));
    }
    if column.kind.starts_with("Nullable") && present == sampled {
        notes.push(note("never_null").with("better", bare));
    }
    if bare.ends_with("Int64") && measure("bits") <= 10.0 {
        notes.push(note("narrower").with("better", bare.replace("64", "16")));
    }
    notes
}

/// Advice on the sorting key, skip indexes and views, from the patterns of `table_queries.sql`.
pub fn workload(shape: &Shape, patterns: &[Record], profile: &Record) -> Vec<Note> {
    let (mut notes, mut uses, mut filtering) = (Vec::new(), BTreeMap::<usize, f64>::new(), 0.0);
    for pattern in patterns {
        let (query, runs) = (tokens(pattern.text("statement")), pattern.number("runs"));
        let filter = syntax::filters(&query);
        filtering += if filter.is_empty() { 0.0 } else { runs };
        for index in
            (0..shape.columns.len()).filter(|&i| syntax::names(&filter, &shape.columns[i].name))
        {
            *uses.entry(index).or_default() += runs;
        }
        if runs >= 5.0 && syntax::has(&query, "GROUP BY") && notes.len() < 3 {
            let statement: String = syntax::text(&query).chars().take(300).collect();
            notes.push(
                Note::new("aggregate_view", shape.name())
                    .with("runs", runs)
                    .with("statement", statement),
            );
        }
    }
    let mut uses: Vec<_> = uses.into_iter().filter(|(_, runs)| runs * 5.0 >= filtering).collect();
    uses.sort_by(|a, b| b.1.total_cmp(&a.1));
    if filtering == 0.0 {
        notes.push(Note::new("no_workload", shape.name()));
    }
    let keys = indexing(shape, &uses, profile);
    notes.extend(keys.into_iter().map(|note| note.with("filtering", filtering)));
    notes
}

/// `uses` holds the columns' places and the runs that filter on them, most first.
fn indexing(shape: &Shape, uses: &[(usize, f64)], profile: &Record) -> Vec<Note> {
    let name = |index: usize| shape.columns[index].name.as_str();
    let distinct = |index: usize| profile.number(&format!("_distinct_{index}"));
    let first = shape.first_key_column();
    let Some(&(top, runs)) = uses.first() else {
        return Vec::from_iter(first.is_none().then(|| Note::new("no_sorting_key", shape.name())));
    };
    let key_runs = uses.iter().find(|(index, _)| Some(name(*index)) == first).map_or(0.0, |u| u.1);
    let mut notes = Vec::new();
    if runs > 2.0 * key_runs && !syntax::mentions(&shape.partition_key, name(top)) {
        // A column with many values, put first, would leave the next in no useful order.
        let mut common: Vec<_> =
            uses.iter().filter(|u| u.1 >= 0.8 * runs).map(|u| u.0).take(3).collect();
        common.sort_by(|a, b| distinct(*a).total_cmp(&distinct(*b)));
        let mut proposed: Vec<_> = common.into_iter().map(|index| name(index).to_owned()).collect();
        let old = tokens(&shape.sorting_key);
        // The old key's columns stay, since a Replacing or Summing engine merges rows by them.
        for item in syntax::items(&old).into_iter().map(syntax::text) {
            if !item.is_empty() && !proposed.contains(&item) {
                proposed.push(item);
            }
        }
        let note = Note::new("order_by", shape.name()).with("column", name(top)).with("runs", runs);
        let key = if first.is_some() { &shape.sorting_key } else { "empty" };
        notes.push(
            note.with("key_runs", key_runs).with("key", key).with("proposed", proposed.join(", ")),
        );
    }
    for &(index, runs) in uses {
        let column = &shape.columns[index];
        if shape.keys_with(&column.name).is_empty()
            && shape.elements_with("INDEX", &column.name).is_empty()
        {
            let ordered =
                ["Date", "Float", "Decimal"].iter().any(|k| bare_type(&column.kind).starts_with(k));
            let kind = match (ordered, distinct(index)) {
                (true, _) => "minmax",
                (false, 1.0..=100.0) => "set(100)",
                _ => "bloom_filter",
            };
            let note = Note::new("skip_index", &column.name).with("name", quote_name(&column.name));
            notes.push(note.with("runs", runs).with("kind", kind));
        }
    }
    notes
}

pub fn partitions(shape: &Shape, partitions: f64) -> Option<Note> {
    let rows_each = (shape.rows / partitions).round();
    (partitions >= 50.0 && rows_each < 100_000.0).then(|| {
        let note = Note::new("small_partitions", shape.name()).with("key", &shape.partition_key);
        note.with("partitions", partitions).with("rows_each", rows_each)
    })
}

//! Judges a table's key, partitions and types against its queries and a profile of its values.

use std::collections::BTreeMap;

use plumbline_sql::quote_name;
use plumbline_sql_lexer::{identifier, tokens};

use super::dependents;
use super::note::Note;
use super::shape::{Column, Shape, bare_type};
use super::syntax;
use crate::diagnose::Record;

const MIN_SAMPLE: f64 = 1000.0;
const GRANULE: f64 = 8192.0;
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
        add(format!("uniq(intDiv(_row, {GRANULE}), {name})"), "placed");
        if is_ordered(column) {
            add(format!("abs(corr(toFloat64(_row), toFloat64({name})))"), "trend");
        }
    }
    terms.join(",\n  ")
}

/// Whether the column is filtered by ranges, as a rule.
fn is_ordered(column: &Column) -> bool {
    ["Date", "Float", "Decimal"].iter().any(|kind| bare_type(&column.kind).starts_with(kind))
}

pub fn types(shape: &Shape, profile: &Record) -> Vec<Note> {
    let sampled = profile.number("_sampled");
    if sampled < MIN_SAMPLE {
        return vec![Note::new("few_rows", shape.name())];
    }
    // The server refuses a new type for a column in a key, an index or a projection.
    let is_free = |(_, column): &(usize, &Column)| {
        column.default_kind != "ALIAS" && dependents::in_table(shape, &column.name).is_empty()
    };
    let columns = shape.columns.iter().enumerate().filter(is_free);
    let notes = columns.flat_map(|(index, column)| {
        column_type(shape, column, sampled, |name| profile.number(&format!("_{name}_{index}")))
    });
    notes.collect()
}

fn column_type(
    shape: &Shape,
    column: &Column,
    sampled: f64,
    measure: impl Fn(&str) -> f64,
) -> Vec<Note> {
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
        let (table, name) = (shape.quoted(), identifier(&column.name));
        let alter =
            format!("ALTER TABLE {table} MODIFY COLUMN {name} LowCardinality({})", column.kind);
        notes.push(note("low_cardinality").with("distinct", distinct).with_statement(alter));
    }
    let mut others = ["Int64", "UUID", "Date", "DateTime"].into_iter();
    if let Some(better) = others.find(|kind| measure(kind) == present) {
        notes.push(note("typed_text").with("better", better));
    }
    // An engine that adds rows up or fills their NULLs needs more than the stored values show.
    if ["Summing", "Coalescing"].iter().any(|kind| shape.engine.contains(kind)) {
        notes.retain(|note| note.key == "low_cardinality");
        return notes;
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
            let key = if shape.folds_rows() { "refreshed_view" } else { "aggregate_view" };
            notes
                .push(Note::new(key, shape.name()).with("runs", runs).with("statement", statement));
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
        return Vec::from_iter(
            (first.is_none() && !shape.folds_rows())
                .then(|| Note::new("no_sorting_key", shape.name())),
        );
    };
    let key_runs = uses.iter().find(|(index, _)| Some(name(*index)) == first).map_or(0.0, |u| u.1);
    let mut notes = Vec::new();
    let is_served = syntax::mentions(&shape.partition_key, name(top))
        || !shape.elements_with("PROJECTION", name(top)).is_empty();
    let is_sortable =
        |index: usize| distinct(index) > 0.0 && shape.columns[index].default_kind != "ALIAS";
    if runs > 2.0 * key_runs
        && !is_served
        && (profile.text("_sampled").is_empty() || is_sortable(top))
    {
        // A column with many values, put first, would leave the next in no useful order.
        let mut common: Vec<_> = uses
            .iter()
            .filter(|u| u.0 == top || (u.1 >= 0.8 * runs && is_sortable(u.0)))
            .map(|u| u.0)
            .take(3)
            .collect();
        common.sort_by(|a, b| distinct(*a).total_cmp(&distinct(*b)));
        let mut proposed: Vec<_> =
            common.into_iter().map(|index| identifier(name(index))).collect();
        let old = tokens(&shape.sorting_key);
        for item in
            syntax::items(&old).into_iter().map(|it| syntax::text(syntax::until(it, "DESC")))
        {
            if !item.is_empty() && !proposed.contains(&item) {
                proposed.push(item);
            }
        }
        let proposed = proposed.join(", ");
        let note = match shape.folds_rows() {
            true => Note::new("identity_key", shape.name()).with("engine", &shape.engine),
            false => {
                // `*` leaves out MATERIALIZED columns, and a query that reads one couldn't use it.
                let computed = shape.columns.iter().filter(|it| it.default_kind == "MATERIALIZED");
                let computed: String =
                    computed.map(|it| format!(", {}", identifier(&it.name))).collect();
                let body = format!("(SELECT *{computed} ORDER BY ({proposed}))");
                let statement =
                    added(shape, "PROJECTION", &format!("sorted_by_{}", name(top)), &body);
                Note::new("order_by", shape.name())
                    .with("proposed", proposed)
                    .with_statement(statement)
            }
        };
        let key = if first.is_some() { &shape.sorting_key } else { "empty" };
        notes.push(
            note.with("column", name(top))
                .with("runs", runs)
                .with("key_runs", key_runs)
                .with("key", key),
        );
    }
    for &(index, runs) in uses {
        let column = &shape.columns[index];
        if is_sortable(index)
            && shape.keys_with(&column.name).is_empty()
            && shape.elements_with("INDEX", &column.name).is_empty()
            && let Some(kind) = index_type(shape, index, profile)
        {
            let body = format!("{} TYPE {kind} GRANULARITY 1", identifier(&column.name));
            let statement = added(shape, "INDEX", &format!("by_{}", column.name), &body);
            let note = Note::new("skip_index", &column.name).with_statement(statement);
            notes.push(note.with("runs", runs).with("kind", kind));
        }
    }
    notes
}

/// The kind of skip index that would leave out most granules for a usual value, if any would.
fn index_type(shape: &Shape, index: usize, profile: &Record) -> Option<&'static str> {
    let measure = |name| profile.number(&format!("_{name}_{index}"));
    let granules = (profile.number("_sampled") / GRANULE).ceil();
    let share_with_value = measure("placed") / measure("distinct") / granules;
    // These engines compute a row's values as they merge, and an index knows only the stored ones.
    let computes = shape.folds_rows() && !shape.engine.contains("Replacing");
    let is_wide = ["128", "256"].iter().any(|bits| shape.columns[index].kind.contains(bits));
    match is_ordered(&shape.columns[index]) {
        _ if computes || granules < 4.0 => None,
        true => (measure("trend") >= 0.9).then_some("minmax"),
        false if share_with_value > 0.4 => None,
        false if measure("distinct") <= 100.0 => Some("set(100)"),
        false => (!is_wide).then_some("bloom_filter"),
    }
}

/// The statements that add an index or a projection, and build it for the rows already stored.
fn added(shape: &Shape, kind: &str, name: &str, body: &str) -> String {
    let (table, name) = (shape.quoted(), identifier(name));
    format!(
        "ALTER TABLE {table} ADD {kind} {name} {body}; ALTER TABLE {table} MATERIALIZE {kind} {name}"
    )
}

pub fn partitions(shape: &Shape, partitions: f64) -> Option<Note> {
    let rows_each = (shape.rows / partitions).round();
    (partitions >= 50.0 && rows_each < 100_000.0).then(|| {
        let key = if shape.folds_rows() { "small_folded_partitions" } else { "small_partitions" };
        let note = Note::new(key, shape.name()).with("key", &shape.partition_key);
        note.with("partitions", partitions).with("rows_each", rows_each)
    })
}

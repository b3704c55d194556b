//! One table as the model reads it: its columns, values, relationships and metrics. Whatever is left
//! out is marked, with the tool that has the rest.

use std::collections::HashSet;

use plumbline_context::{Dimension, Join, Metric, Table};
use plumbline_language::{name_words, stem};
use plumbline_proto::{DimensionValues, Merging, Storage};
use serde_json::json;

use crate::attempt::Scope;
use crate::catalogue::{brief, clip, fitting, heading};
use crate::overview::{self, Column, Overview};

const MAX_VALUES_BYTES: usize = 320;
/// Of a list that is too long to show whole, enough to show what its values look like.
const SAMPLE_BYTES: usize = 70;
const MAX_VALUE_BYTES: usize = 60;
const MAX_DEFINITION_BYTES: usize = 600;
const MAX_TYPE_BYTES: usize = 200;
const EXPLORE: &str = "explore_table_schema";

/// Lines of one kind, the word for them, and the tool that lists them all.
struct Section(Vec<String>, &'static str, &'static str);

pub fn whole(scope: Scope, overview: &Overview, table: &Table) -> String {
    within(scope, overview, table, "", usize::MAX)
}

/// In about this many bytes. The lines that share most with `words` are kept.
pub fn within(
    scope: Scope,
    overview: &Overview,
    table: &Table,
    words: &str,
    mut bytes: usize,
) -> String {
    let mut sections = sections(scope, overview, table);
    let size = |section: &Section| section.0.iter().map(|line| line.len() + 1).sum::<usize>();
    let mut smallest_first: Vec<_> = sections.iter_mut().collect();
    smallest_first.sort_by_key(|section| size(section));
    for (left, section) in (1..=smallest_first.len()).rev().zip(smallest_first) {
        if size(section) > bytes / left {
            section.cut(words, bytes / left);
        }
        bytes = bytes.saturating_sub(size(section));
    }
    let lines = sections.into_iter().flat_map(|section| section.0);
    lines.fold(heading(table), |text, line| text + "\n  " + &line)
}

fn sections(scope: Scope, overview: &Overview, table: &Table) -> [Section; 5] {
    let described = overview.of(table);
    let columns = described.map_or(Vec::new(), |it| overview::columns(it, Some(table)));
    let is_of = |it: &Dimension, column: &Column| {
        it.expr.as_ref().unwrap_or(&it.name).trim_matches(['`', '"']) == column.name
    };
    let values = |it: &Dimension| about(it, overview.values(table, &it.name));
    let column = |column: &Column| {
        let mut line = column_line(column);
        for it in table.dimensions.iter().filter(|it| is_of(it, column)) {
            let name = if it.name == column.name { String::new() } else { format!(" {}", it.name) };
            line += &format!(" dimension{name}{}", values(it));
        }
        line
    };
    let mut listed: Vec<String> = columns.iter().map(column).collect();
    if described.is_none_or(|it| it.truncated) {
        listed.push("(get_table_schema lists all its columns)".to_owned());
    }
    let computed = table.dimensions.iter().filter(|it| !columns.iter().any(|of| is_of(it, of)));
    let computed = computed.map(|it| {
        let sql = it.expr.as_ref().map_or(String::new(), |sql| format!(" = {}", one_line(sql)));
        format!("dimension {}{sql}{}", it.name, values(it))
    });
    let amounts = table
        .amounts
        .iter()
        .map(|it| format!("amount {} = {} / 10^{}", it.name, it.raw, it.decimals));
    let segments =
        table.segments.iter().map(|it| format!("segment {} = {}", it.name, one_line(&it.filter)));
    let joins = scope.context.joins_of(scope.domain, table).map(|(join, _)| relationship(join));
    let storage = overview.storage(table).into_iter().flat_map(reading_rules);
    let caveats = table.caveats.iter().map(|it| format!("caveat: {}", brief(&it.text)));
    [
        Section(storage.chain(caveats).collect(), "caveats", EXPLORE),
        Section(listed, "columns", "get_table_schema"),
        Section(computed.chain(amounts).chain(segments).collect(), "definitions", EXPLORE),
        Section(joins.collect(), "relationships", EXPLORE),
        Section(table.metrics.iter().map(metric).collect(), "metrics", "discover_data_sources"),
    ]
}

impl Section {
    /// A word counts for more the fewer lines have it.
    fn cut(&mut self, words: &str, bytes: usize) {
        let Self(lines, noun, tool) = self;
        let stems = |text: &str| -> HashSet<String> {
            name_words(text).iter().map(|word| stem::noun(word)).collect()
        };
        let (of_lines, mut scores) =
            (Vec::from_iter(lines.iter().map(|line| stems(line))), vec![0; lines.len()]);
        for word in stems(words) {
            let having =
                Vec::from_iter((0..lines.len()).filter(|at| of_lines[*at].contains(&word)));
            having.iter().for_each(|at| scores[*at] += lines.len() / having.len());
        }
        let mut best: Vec<usize> = (0..lines.len()).collect();
        best.sort_by_key(|at| std::cmp::Reverse(scores[*at]));
        best.truncate(fitting(best.iter().map(|at| lines[*at].clone()), bytes).len().max(1));
        best.sort_unstable();
        let more = lines.len() - best.len();
        *lines = best.into_iter().map(|at| lines[at].clone()).collect();
        lines.extend((more > 0).then(|| format!("({more} more {noun}: use {tool})")));
    }
}

fn one_line(sql: &str) -> String {
    clip(&Vec::from_iter(sql.lines().map(str::trim)).join(" "), MAX_DEFINITION_BYTES)
}

pub fn column_line(Column { name, r#type, note }: &Column) -> String {
    let plain = r#type.strip_prefix("LowCardinality(").and_then(|it| it.strip_suffix(')'));
    let note = if note.is_empty() { String::new() } else { format!(" {}", json!(brief(note))) };
    format!("{name} {}{note}", clip(plain.unwrap_or(r#type), MAX_TYPE_BYTES))
}

/// A dimension's description and values. Those that the context declares come first.
pub fn about(dimension: &Dimension, found: Option<&DimensionValues>) -> String {
    let Dimension { values: declared, labels, groups, description, .. } = dimension;
    let mut seen = HashSet::new();
    let all = declared.keys().chain(labels.keys()).chain(found.iter().flat_map(|it| &it.values));
    let value = |value: &String| {
        let names = labels.get(value).into_iter().chain(declared.get(value).into_iter().flatten());
        let names = Vec::from_iter(names.map(String::as_str)).join(", ");
        let names = if names.is_empty() { names } else { format!(" ({})", brief(&names)) };
        format!("{}{names}", json!(clip(value, MAX_VALUE_BYTES)))
    };
    let all: Vec<String> = all.filter(|value| seen.insert(*value)).map(value).collect();
    let omitted = found.map_or(0, |it| it.omitted as usize);
    let is_short = omitted == 0 && fitting(all.clone(), MAX_VALUES_BYTES).len() == all.len();
    let is_explained = !declared.is_empty() || !labels.is_empty();
    let bytes = match dimension.identifier {
        true => SAMPLE_BYTES / 3,
        false if is_short || is_explained => MAX_VALUES_BYTES,
        false => SAMPLE_BYTES,
    };
    let mut shown = fitting(all.clone(), bytes);
    if shown.len() < all.len() || omitted > 0 {
        // A declared value may be among those that the overview left out.
        let total = found.map_or(all.len(), |it| (it.values.len() + omitted).max(all.len()));
        shown.push(format!("… {total} in all"));
    } else if found.is_none() && !shown.is_empty() {
        shown.push("…".to_owned());
    }
    shown.extend(groups.keys().map(|name| format!("group {}", json!(name))));
    let case = if dimension.ignore_case { " (any letter case)" } else { "" };
    let said =
        if description.is_empty() { "".into() } else { format!(" ({})", brief(description)) };
    format!("{case}{said}{}{}", if shown.is_empty() { "" } else { ": " }, shown.join(", "))
}

fn relationship(join: &Join) -> String {
    let name = if join.role() == join.name { "".into() } else { format!(" AS {}", join.name) };
    format!("has one {}: {}{name} ON {}", join.role(), join.table, condition(join))
}

pub fn condition(join: &Join) -> String {
    let equal = |(own, theirs): (&String, &String)| match join.ignore_case.contains(theirs) {
        true => format!("lower({own}) = lower({}.{theirs})", join.name),
        false => format!("{own} = {}.{theirs}", join.name),
    };
    Vec::from_iter(join.on.iter().map(equal).chain(join.filter.clone())).join(" AND ")
}

/// What hand-written SQL must do to read each row once.
fn reading_rules(storage: &Storage) -> Vec<String> {
    let Storage { engine, version, .. } = storage;
    let key = storage.sorting_key.join(", ");
    let merging = match storage.merging() {
        Merging::Replacing if storage.scattered && !version.is_empty() => {
            Some(format!("FINAL is not enough: keep the greatest {version} for each {key}"))
        }
        Merging::Replacing | Merging::Collapsing => Some(format!("read this {engine} with FINAL")),
        Merging::Summing | Merging::Aggregating => {
            Some(format!("this {engine} has partial totals: aggregate them, and count no rows"))
        }
        _ if !version.is_empty() => Some(format!("keep each row's greatest {version}")),
        _ => None,
    };
    let live = storage.delete_markers.iter().filter(|it| !it.by_engine);
    let live = live.map(|it| format!("of the latest versions, keep those where {}", it.live));
    merging.into_iter().chain(live).map(|rule| format!("in SQL, {rule}")).collect()
}

/// A drafted description only repeats the definition.
fn metric(metric: &Metric) -> String {
    let unit = metric.unit.as_ref().map_or(String::new(), |unit| format!(" [{unit}]"));
    let mut line = format!("metric {}{unit} = {}", metric.name, definition(metric));
    if metric.draft {
        return line + " (draft)";
    }
    if !metric.synonyms.is_empty() {
        line += &format!(" (also: {})", brief(&metric.synonyms.join(", ")));
    }
    if !metric.description.is_empty() {
        line += &format!(". {}", brief(&metric.description));
    }
    line
}

/// Each part has its own limit, so that a long expression can't push out its filter.
pub fn definition(metric: &Metric) -> String {
    let parts = [
        Some(one_line(&metric.definition())),
        metric.conditions().map(|all| format!("where {}", one_line(&all))),
        metric.time.as_ref().map(|time| format!("dated by {time}")),
        (!metric.per.is_empty()).then(|| format!("only per {}", metric.per.join(", "))),
    ];
    Vec::from_iter(parts.into_iter().flatten()).join(" ")
}

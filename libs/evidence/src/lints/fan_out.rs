//! Joins that repeat rows before they are added up.

use std::collections::BTreeSet;

use plumbline_sql::lineage::{Aggregate, Matching, Origin, Repeater, Rows, Step, Value};

use super::nouns::Counted;
use super::{Lint, LintKind};

pub(super) fn check(step: &Step, counted: &Counted) -> Vec<Lint> {
    let Step::Group { by, aggregates, .. } = step else { return Vec::new() };
    let lint = |aggregate: &Aggregate| {
        let rows = &aggregate.rows;
        let repeater = |part: usize| {
            rows.repeater(part, by).filter(|_| rows.parts[part].matching != Matching::Once)
        };
        match aggregate.counts_rows() {
            true => count(aggregate, by, counted),
            false => sum(aggregate, by, &repeater),
        }
    };
    aggregates.iter().filter(|it| it.adds_up).filter_map(lint).collect()
}

/// A value is added once if any table that it is computed from has each of its rows there once.
fn sum(
    aggregate: &Aggregate,
    by: &[Value],
    repeater: &dyn Fn(usize) -> Option<Repeater>,
) -> Option<Lint> {
    let Aggregate { rows, value, function, .. } = aggregate;
    let parts: BTreeSet<usize> = value.origins.iter().map(|origin| origin.part).collect();
    let repeated: Vec<_> = parts.into_iter().filter_map(|it| Some((it, repeater(it)?))).collect();
    let is_once = |origin: &Origin| {
        let same = |other: &&Origin| match origin.is_sure {
            true => *other == origin,
            false => !other.is_sure && other.column == origin.column,
        };
        let mut candidates = value.origins.iter().filter(same);
        candidates.all(|candidate| repeated.iter().all(|(part, _)| *part != candidate.part))
    };
    let (part, repeater) = repeated.iter().find(|(part, _)| {
        // For each order, `count(o.id)` can only be meant to count its matches.
        let counts_matches = function == "count" && rows.identifies(by, *part);
        let mut beside =
            value.origins.iter().filter(|it| !rows.parts[*part].apart.contains(&it.part));
        !counts_matches && !beside.any(is_once)
    })?;
    let unsure = value.origins.iter().find(|origin| origin.part == *part && !origin.is_sure);
    let hint = unsure.map(|Origin { column, .. }| {
        format!(
            " If {column} is a column of {}, write that table's alias before it.",
            name(rows, repeater)
        )
    });
    Some(LintKind::FanOut.saying(advice(rows, repeater) + &hint.unwrap_or_default()))
}

/// A join has a row for each row of its finest table, if it has one, and for no other's.
fn count(aggregate: &Aggregate, by: &[Value], counted: &Counted) -> Option<Lint> {
    let Aggregate { rows, alias, .. } = aggregate;
    let joined = (0..rows.parts.len()).filter(|it| rows.parts[*it].matching == Matching::All);
    let (repeated, finest): (Vec<_>, Vec<_>) =
        joined.map(|part| (part, rows.repeater(part, by))).partition(|(_, by)| by.is_some());
    let is_named = |(part, _): &&(usize, _)| {
        rows.parts[*part].table.is_some_and(|table| counted.names(alias, table))
    };
    let is_in_branch = |part: &usize, other: &usize| !rows.parts[*part].apart.contains(other);
    let many_to_many =
        |(part, _): &&(usize, _)| !finest.iter().any(|(it, _)| is_in_branch(part, it));
    if let Some((_, repeater)) = repeated.iter().rfind(many_to_many) {
        return Some(LintKind::FanOut.saying(advice(rows, repeater.as_ref()?)));
    }
    if finest.iter().any(|it| is_named(&it)) {
        return None;
    }
    let mut varied = repeated.iter().filter(|(part, _)| !rows.identifies(by, *part));
    let (kind, (part, repeater)) = match varied.clone().find(is_named) {
        Some(named) => (LintKind::FanOut, named),
        None => (LintKind::MaybeFanOut, varied.find(|(part, _)| *part == 0)?),
    };
    let (own, other) = (rows.parts[*part].table?.name, name(rows, repeater.as_ref()?));
    Some(kind.saying(format!(
        "The count is of the rows of {other}, of which a row of {own} can have several. To count \
         those of {own}, use uniqExact of its key."
    )))
}

fn name(rows: &Rows, repeater: &Repeater) -> String {
    let part = &rows.parts[repeater.unit];
    match part.table {
        Some(table) if part.bucket.is_some() => format!("the subquery over {}", table.name),
        Some(table) => table.name.to_owned(),
        None => "the joined array".to_owned(),
    }
}

fn advice(rows: &Rows, repeater: &Repeater) -> String {
    let is_table = rows.parts[repeater.unit].table.is_some();
    let fix = match repeater.free.join(", ") {
        _ if !is_table => "Group by the element, or test the array with has() instead.".to_owned(),
        free if free.is_empty() => "Reduce it to one row for each key first.".to_owned(),
        free => format!("Join on {free} too, or reduce it to one row for each key first."),
    };
    format!(
        "The join can match several rows of {}, which repeats rows before they are added up. {fix}",
        name(rows, repeater)
    )
}

//! States at different moments, added up.

use plumbline_context::SnapshotKind;
use plumbline_sql::lineage::{Aggregate, Matching, Part, Profile, Span, Step, Value};

use super::nouns::Counted;
use super::{Lint, LintKind};

/// What a count may be of, where it is meant to count every snapshot.
const ROWS: &[&str] = &["rows", "snapshots", "records", "entries", "changes", "updates", "days"];

pub(super) fn check(step: &Step, counted: &Counted) -> Vec<Lint> {
    let Step::Group { by, aggregates, .. } = step else { return Vec::new() };
    let totals = aggregates.iter().filter(|it| {
        it.adds_up && (it.function.starts_with("sum") || it.function.starts_with("count"))
    });
    let lints = totals.flat_map(|total| {
        total.rows.tables().filter_map(move |read| lint(total, by, read, counted))
    });
    lints.collect()
}

fn lint(
    total: &Aggregate,
    by: &[Value],
    (index, part, table): (usize, &Part, &Profile),
    counted: &Counted,
) -> Option<Lint> {
    let (name, snapshot, time) = (table.name, table.snapshot()?, table.file?.time.as_ref()?);
    let is_grouped = |column: &String| by.iter().any(|value| value.reads(index, column));
    let is_read = total.value.columns_of(index).next().is_some();
    let matters = match total.counts_rows() || total.function.starts_with("count") {
        // An entity's own count is of its snapshots, and a subquery's is of its groups.
        true => {
            let is_of_entities = part.bucket.is_none() || !part.has_moments;
            (is_read || total.counts_rows())
                && is_of_entities
                && !snapshot.entity.iter().all(is_grouped)
                && !counted.has(&total.alias, ROWS)
        }
        false => is_read,
    };
    // A sum divided by the number of moments is an average.
    let averages = total.averaged_over.columns_of(index).any(|column| table.is_time(column));
    if !matters || averages || part.matching != Matching::All {
        return None;
    }
    let entity = snapshot.entity.join(", ");
    let at_one_time = format!("Fix {time} to one value");
    let for_each = format!("take argMax(value, {time}) for each {entity} first");
    if part.is_last_known && snapshot.kind == Some(SnapshotKind::Periodic) {
        return Some(LintKind::SummedSnapshot.saying(format!(
            "In {name}, a {entity} that has ended has no more rows, but its last one is counted. \
             {at_one_time}."
        )));
    }
    let fix = match snapshot.kind {
        Some(SnapshotKind::Periodic) => at_one_time,
        Some(SnapshotKind::Changes) => format!("Instead, {for_each}"),
        None => format!("{at_one_time}, or {for_each}"),
    };
    match total.rows.time_spanned(index, by) {
        _ if !part.has_moments => None,
        Span::Moment => None,
        Span::Narrow => Some(LintKind::MaybeSummedSnapshot.saying(format!(
            "The sum over {name} is right only if it covers one snapshot for each {entity}."
        ))),
        Span::Open => Some(LintKind::SummedSnapshot.saying(format!(
            "{name} holds snapshots, so a sum or count over time takes the same thing many times. \
             {fix}."
        ))),
    }
}

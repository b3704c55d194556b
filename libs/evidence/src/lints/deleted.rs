//! Rows that don't exist, read as if they did: deleted ones, and those that `filter` leaves out.

use plumbline_sql::lineage::{Aggregate, Marker, Matching, Part, Profile, Step, Value};

use super::{Lint, LintKind};

pub(super) fn check(step: &Step) -> Vec<Lint> {
    let lint = |(index, part, table): (usize, &Part, &Profile)| {
        let name = table.name;
        let message = match (part.tested_early, untested(step, index, part, table)) {
            (Some(marker), _) if picks_versions(step, part, table) => format!(
                "{} is tested before the latest version of each row of {name} is chosen, so a \
                 deleted row's older version counts. Test it afterwards.",
                marker.live
            ),
            (_, Some(Marker { live, is_deletion: true, .. })) => {
                format!("{name} keeps its deleted rows. Keep only those where {live}.")
            }
            (_, Some(Marker { live, .. })) => {
                format!("Only the rows of {name} where {live} count. Add that condition.")
            }
            _ => return None,
        };
        Some(LintKind::DeletedRows.saying(message))
    };
    step.rows().tables().filter_map(lint).collect()
}

fn picks_versions(step: &Step, part: &Part, table: &Profile) -> bool {
    let picks = match step {
        Step::Choose { .. } => true,
        Step::Group { aggregates, .. } => aggregates.iter().any(|it| {
            let mut read = it.read.origins.iter();
            it.function == "argmax" || read.any(|it| table.version.as_ref() == Some(&it.column))
        }),
        Step::Output { .. } => false,
    };
    picks && part.has_versions
}

/// A test that the step's result depends on, and that nothing has made.
fn untested<'a>(
    step: &Step<'_, 'a>,
    index: usize,
    part: &Part<'a>,
    table: &Profile,
) -> Option<&'a Marker> {
    let shows =
        |value: &Value, marker: &Marker| marker.columns.iter().any(|it| value.reads(index, it));
    let is_read = |value: &Value| value.columns_of(index).next().is_some();
    let is_version = |column: &str| table.version.as_deref() == Some(column);
    match step {
        Step::Group { rows, by, aggregates } if !rows.only_merges(index, by, aggregates) => {
            let of_aggregate = |it: &Aggregate<'a>| {
                // How far the data reaches is the same for deleted rows.
                let is_extent = matches!(it.function.as_str(), "min" | "max")
                    && is_read(&it.read)
                    && it.read.columns_of(index).all(|c| table.is_time(c) || is_version(c));
                let matters = !is_extent && (part.matching == Matching::All || is_read(&it.read));
                let mut untested = it.rows.parts[index].untested.iter().copied();
                untested.find(|marker| {
                    matters && !by.iter().chain([&it.value]).any(|value| shows(value, marker))
                })
            };
            aggregates.iter().find_map(of_aggregate)
        }
        Step::Output { rows, is_statement } => {
            let shown = Value::merged(rows.columns.named.iter().map(|(_, value)| value.clone()));
            let finds_versions = !is_statement && shown.columns_of(index).any(is_version);
            let matters = part.matching == Matching::All || is_read(&shown);
            let mut untested = part.untested.iter().copied();
            untested.find(|marker| matters && !finds_versions && !shows(&shown, marker))
        }
        _ => None,
    }
}

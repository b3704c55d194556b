//! Finds the built-in tool for a question in the asker's own words, when there is no model.
//!
//! `examples` ranks the tools by how like their examples the question is. The best must be well ahead,
//! and `arguments` must find a use for each name, number and period in the question.

mod arguments;
mod classifier;
mod examples;

use examples::{EXAMPLES, NONE};
use plumbline_proto::ToolCall;

use super::details::Details;
use super::words::Word;
use crate::tools::Spec;

/// How far the best tool's score must be ahead of any other's that could take the question.
const LEAD: f32 = 0.2;
const LEAST_SCORE: f32 = -0.1;
/// What each word that the tool's examples lack adds to the score that it needs.
const FOREIGN_WORD: f32 = 0.4;
/// Where both of a pair score well, either answers the question, if it can take the arguments.
const ALIKE: [[&str; 2]; 10] = [
    ["generate_health_report", "spot_issues"],
    ["detect_anomalies", "spot_issues"],
    ["investigate_incident", "spot_issues"],
    ["get_slow_queries", "get_expensive_queries"],
    ["get_errors", "get_failed_queries"],
    ["get_replication_status", "get_replication_queue"],
    ["get_table_parts", "get_top_tables_by_size"],
    ["get_disk_usage", "get_top_tables_by_size"],
    ["get_disk_usage", "get_system_resources"],
    ["get_resource_history", "get_system_resources"],
];

/// `details` gives what the question says of a tool's arguments, unless the tool can't take its period.
pub(super) fn guess<'a>(
    specs: &[&'a Spec],
    words: &[Word],
    has_period: bool,
    details: impl Fn(&'a Spec) -> Option<Details<'a>>,
) -> Option<ToolCall> {
    let call = |name: &str| {
        let spec = specs.iter().find(|spec| spec.name == name)?;
        arguments::call(spec, words, details(spec)?)
    };
    let ranked = EXAMPLES.ranked(words, has_period);
    let (best, score) = ranked[0];
    let is_alike =
        |name| name == best || ALIKE.contains(&[best, name]) || ALIKE.contains(&[name, best]);
    let close = ranked.iter().take_while(|it| score - it.1 < LEAD);
    let mut others = close.filter(|it| !is_alike(it.0));
    if others.any(|it| it.0 == NONE || score - it.1 < LEAD / 2.0 || call(it.0).is_some()) {
        return None;
    }
    let mut fitting = ranked[..2].iter().filter(|it| is_alike(it.0));
    let ((found, foreign), score) = fitting.find_map(|it| Some((call(it.0)?, it.1)))?;
    (score >= LEAST_SCORE + FOREIGN_WORD * foreign as f32).then_some(found)
}

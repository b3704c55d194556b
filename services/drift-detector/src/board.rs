//! Opens and closes drifts according to the results of a scan, and tells the surgeon about new ones.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use jiff::Timestamp;
use plumbline_bus::{Key, Kind, RecordKind, Step, question_id};
use plumbline_context::Context;
use plumbline_proto::{Case, Code, Drift, DriftBoard, DriftKind, Error, OpenDrift, case};

use crate::Detector;
use crate::checks::DriftCheck;

const MAX_CLOSED: usize = 50;
const MAX_NOTES: usize = 20;
const CHECKS_SHOWN: usize = 3;

/// The result of one check.
pub struct CheckResult {
    pub check: String,
    /// The tables from [`DriftCheck::reads`].
    pub reads: Vec<String>,
    pub outcome: Result<Vec<Drift>, Error>,
}

#[derive(Default)]
pub struct ScanResults {
    /// The names of all the checks for this context, whether or not they ran.
    pub possible: BTreeSet<String>,
    pub seen: Vec<CheckResult>,
    /// The checks that the budget did not cover, in the order in which they would have run.
    pub skipped: Vec<String>,
}

impl ScanResults {
    pub fn add(&mut self, check: &DriftCheck, outcome: Result<Vec<Drift>, Error>) {
        self.seen.push(CheckResult { check: check.name(), reads: check.reads(), outcome });
    }

    pub fn drifts(&self) -> Vec<&Drift> {
        self.seen.iter().flat_map(|seen| seen.outcome.iter().flatten()).collect()
    }

    /// Describes the checks that failed or were skipped, with one line for each reason.
    pub fn not_checked(&self) -> Vec<String> {
        let (drifts, mut reasons) = (self.drifts(), BTreeMap::<&str, Vec<&str>>::new());
        for CheckResult { check, reads, outcome } in &self.seen {
            let Err(error) = outcome else { continue };
            let waits = drifts.iter().any(|it| is_of_schema(it) && reads.contains(&it.table));
            let reason = match waits && error.code == Code::SqlError {
                true => "A drift in the schema must be fixed first.",
                false => &error.message,
            };
            reasons.entry(reason).or_default().push(check);
        }
        let skipped: Vec<&str> = self.skipped.iter().map(String::as_str).collect();
        let skipped =
            ("This scan had no budget or time left. The next scan starts with these.", skipped);
        let all = [skipped].into_iter().chain(reasons).filter(|(_, checks)| !checks.is_empty());
        all.take(MAX_NOTES)
            .map(|(reason, checks)| format!("{}. {reason}", listed(&checks)))
            .collect()
    }
}

fn listed(checks: &[&str]) -> String {
    match checks.split_at_checked(CHECKS_SHOWN) {
        Some((shown, rest @ [_, ..])) => format!("{}; and {} more", shown.join("; "), rest.len()),
        _ => checks.join("; "),
    }
}

/// Identifies a drift. Two results with the same cause are reported as one drift.
fn cause(drift: &Drift) -> [&str; 6] {
    let Drift { domain, table, column, renamed_to, subject, .. } = drift;
    [drift.kind().as_str_name(), domain, table, column, renamed_to, subject]
}

fn is_about(open: &OpenDrift, drift: &Drift) -> bool {
    open.drift.as_ref().is_some_and(|it| cause(it) == cause(drift))
}

fn file_digest(context: &Context, drift: &Drift) -> String {
    question_id(&[context.files.get(&drift.file).map_or("", String::as_str)])
}

/// An owner accepts a change by publishing an edit to the drift's file while it is open.
pub fn is_accepted(board: &DriftBoard, context: &Context, drift: &Drift) -> bool {
    let mut open = board.open.iter().filter(|open| is_about(open, drift));
    open.any(|open| open.file_digest != file_digest(context, drift))
}

fn is_of_schema(drift: &Drift) -> bool {
    use DriftKind::*;
    matches!(
        drift.kind(),
        TableDropped | TableRenamed | ColumnDropped | ColumnRenamed | ColumnRetyped | EngineChanged
    )
}

/// Whether `cause`, a drift in a table that a check reads, explains the `effect` that the check found.
fn explains(cause: &Drift, effect: &Drift) -> bool {
    let is_of_totals = effect.kind() == DriftKind::AnswerChanged
        || (effect.kind() == DriftKind::CheckFailed && effect.column.is_empty());
    let moves_totals =
        [DriftKind::GrainNotUnique, DriftKind::ColumnRetyped, DriftKind::EngineChanged];
    (is_of_schema(cause) && effect.kind() == DriftKind::MetricBroken)
        || (moves_totals.contains(&cause.kind()) && is_of_totals)
}

/// Updates the open drifts from a scan's results. A drift closes only when every check that found it has run
/// again without finding it, or no longer applies.
pub fn apply(
    mut board: DriftBoard,
    context: &Context,
    results: &ScanResults,
    now: Timestamp,
) -> DriftBoard {
    let taken = results.seen.iter().filter(|seen| seen.outcome.is_ok());
    let taken: BTreeSet<&String> = taken.map(|seen| &seen.check).collect();
    for open in &mut board.open {
        open.looks.retain(|check| results.possible.contains(check) && !taken.contains(check));
    }
    let standing = board.open.iter().filter(|open| !open.looks.is_empty());
    let standing = standing.filter_map(|open| open.drift.as_ref());
    let causes: Vec<Drift> = standing.chain(results.drifts()).cloned().collect();
    let known = board.open.len();
    board.scanned_at = format!("{now:.0}");
    for CheckResult { check, reads, outcome } in &results.seen {
        for drift in outcome.iter().flatten() {
            let is_new = !board.open.iter().any(|open| is_about(open, drift));
            if !(is_new && causes.iter().any(|it| reads.contains(&it.table) && explains(it, drift)))
            {
                enter(&mut board, context, check, drift);
            }
        }
    }
    let mut changed: Vec<_> =
        board.open[known..].iter().filter_map(|it| it.drift.clone()).collect();
    for drift in board.open.extract_if(.., |open| open.looks.is_empty()).filter_map(|it| it.drift) {
        let closed = Drift { closed_at: board.scanned_at.clone(), ..drift };
        board.closed.insert(0, closed.clone());
        changed.push(closed);
    }
    board.closed.truncate(MAX_CLOSED);
    board.version += u64::from(!changed.is_empty());
    board.unsent.extend(changed);
    board
}

fn enter(board: &mut DriftBoard, context: &Context, check: &str, found: &Drift) {
    let Some(open) = board.open.iter_mut().find(|open| is_about(open, found)) else {
        let (version, opened_at) = (board.version.to_string(), board.scanned_at.clone());
        let id = question_id(&[&cause(found)[..], &[&version, &opened_at]].concat());
        let (drift, checks) =
            (Some(Drift { id, opened_at, ..found.clone() }), vec![check.to_owned()]);
        return board.open.push(OpenDrift {
            drift,
            looks: checks,
            file_digest: file_digest(context, found),
        });
    };
    let drift = open.drift.get_or_insert_default();
    if open.looks.is_empty() {
        *drift =
            Drift { id: drift.id.clone(), opened_at: drift.opened_at.clone(), ..found.clone() };
    }
    let lists = [(&mut drift.metrics, &found.metrics), (&mut drift.questions, &found.questions)];
    for (list, more) in lists {
        let more: Vec<String> = more.iter().filter(|it| !list.contains(it)).cloned().collect();
        list.extend(more);
    }
    open.looks.push(check.to_owned());
}

impl Detector {
    /// Stores each drift's own record, and sends each new drift to the surgeon as a case. It is safe to repeat.
    pub async fn send(&self, unsent: &[Drift]) -> Result<()> {
        for drift in unsent {
            let is_open = drift.closed_at.is_empty();
            let record = |old: Option<Drift>| (old.is_none() || !is_open).then(|| drift.clone());
            self.bus.change_record(RecordKind::DRIFTS, &drift.id, record).await?;
            if is_open {
                let party = self.bus.identity().party();
                let key = Key::new(&drift.id, Kind::Case, &party, Step::first_attempt());
                self.bus
                    .write(&key, &Case { about: Some(case::About::Drift(drift.clone())) })
                    .await?;
            }
            let (kind, table) = (drift.kind().as_str_name(), &drift.table);
            tracing::info!(id = drift.id, kind, table, is_open, "a drift opened or closed");
        }
        if !unsent.is_empty() {
            let sent = |mut board: DriftBoard| {
                board.unsent.retain(|drift| !unsent.contains(drift));
                Some(board)
            };
            self.bus.change_drift_board(sent).await?;
        }
        Ok(())
    }
}

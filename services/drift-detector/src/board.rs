//! Turns what a scan's looks found into drifts that open once and close, and sends word of them.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use jiff::Timestamp;
use plumbline_bus::{Key, Kind, Shelf, Step, question_id};
use plumbline_context::Context;
use plumbline_proto::{Case, Code, Drift, DriftBoard, DriftKind, Error, OpenDrift, case};

use crate::Detector;
use crate::looks::Look;

const MOST_CLOSED: usize = 50;
const MOST_NOTES: usize = 20;
const LOOKS_SHOWN: usize = 3;

/// What one look gave.
pub struct Seen {
    pub look: String,
    /// As [`Look::reads`].
    pub reads: Vec<String>,
    pub outcome: Result<Vec<Drift>, Error>,
}

#[derive(Default)]
pub struct Findings {
    /// Every look that the context calls for.
    pub possible: BTreeSet<String>,
    pub seen: Vec<Seen>,
    /// Those that there was no budget for, in turn.
    pub skipped: Vec<String>,
}

impl Findings {
    pub fn add(&mut self, look: &Look, outcome: Result<Vec<Drift>, Error>) {
        self.seen.push(Seen { look: look.name(), reads: look.reads(), outcome });
    }

    pub fn drifts(&self) -> Vec<&Drift> {
        self.seen.iter().flat_map(|seen| seen.outcome.iter().flatten()).collect()
    }

    /// A line for each reason.
    pub fn not_checked(&self) -> Vec<String> {
        let (drifts, mut reasons) = (self.drifts(), BTreeMap::<&str, Vec<&str>>::new());
        for Seen { look, reads, outcome } in &self.seen {
            let Err(error) = outcome else { continue };
            let waits = drifts.iter().any(|it| is_of_schema(it) && reads.contains(&it.table));
            let reason = match waits && error.code == Code::SqlError {
                true => "A drift in the schema must be mended first.",
                false => &error.message,
            };
            reasons.entry(reason).or_default().push(look);
        }
        let skipped: Vec<&str> = self.skipped.iter().map(String::as_str).collect();
        let skipped = ("This scan had no budget or time left. The next begins here.", skipped);
        let all = [skipped].into_iter().chain(reasons).filter(|(_, looks)| !looks.is_empty());
        all.take(MOST_NOTES)
            .map(|(reason, looks)| format!("{}. {reason}", listed(&looks)))
            .collect()
    }
}

fn listed(looks: &[&str]) -> String {
    match looks.split_at_checked(LOOKS_SHOWN) {
        Some((shown, rest @ [_, ..])) => format!("{}; and {} more", shown.join("; "), rest.len()),
        _ => looks.join("; "),
    }
}

/// Findings with one cause are one drift.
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

/// Whether a drift in a table that a look reads accounts for what the look found.
fn explains(cause: &Drift, effect: &Drift) -> bool {
    let is_of_totals = effect.kind() == DriftKind::AnswerChanged
        || (effect.kind() == DriftKind::CheckFailed && effect.column.is_empty());
    let moves_totals =
        [DriftKind::GrainNotUnique, DriftKind::ColumnRetyped, DriftKind::EngineChanged];
    (is_of_schema(cause) && effect.kind() == DriftKind::MetricBroken)
        || (moves_totals.contains(&cause.kind()) && is_of_totals)
}

/// A drift closes only when each look that found it has been taken again, or is called for no more.
pub fn apply(
    mut board: DriftBoard,
    context: &Context,
    findings: &Findings,
    now: Timestamp,
) -> DriftBoard {
    let taken = findings.seen.iter().filter(|seen| seen.outcome.is_ok());
    let taken: BTreeSet<&String> = taken.map(|seen| &seen.look).collect();
    for open in &mut board.open {
        open.looks.retain(|look| findings.possible.contains(look) && !taken.contains(look));
    }
    let standing = board.open.iter().filter(|open| !open.looks.is_empty());
    let standing = standing.filter_map(|open| open.drift.as_ref());
    let causes: Vec<Drift> = standing.chain(findings.drifts()).cloned().collect();
    let known = board.open.len();
    board.scanned_at = format!("{now:.0}");
    for Seen { look, reads, outcome } in &findings.seen {
        for drift in outcome.iter().flatten() {
            let is_new = !board.open.iter().any(|open| is_about(open, drift));
            if !(is_new && causes.iter().any(|it| reads.contains(&it.table) && explains(it, drift)))
            {
                enter(&mut board, context, look, drift);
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
    board.closed.truncate(MOST_CLOSED);
    board.version += u64::from(!changed.is_empty());
    board.unsent.extend(changed);
    board
}

fn enter(board: &mut DriftBoard, context: &Context, look: &str, found: &Drift) {
    let Some(open) = board.open.iter_mut().find(|open| is_about(open, found)) else {
        let (version, opened_at) = (board.version.to_string(), board.scanned_at.clone());
        let id = question_id(&[&cause(found)[..], &[&version, &opened_at]].concat());
        let (drift, looks) =
            (Some(Drift { id, opened_at, ..found.clone() }), vec![look.to_owned()]);
        return board.open.push(OpenDrift {
            drift,
            looks,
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
    open.looks.push(look.to_owned());
}

impl Detector {
    /// Writes each drift's own record, and a new one's case. Doing it twice changes nothing.
    pub async fn send(&self, unsent: &[Drift]) -> Result<()> {
        for drift in unsent {
            let is_open = drift.closed_at.is_empty();
            let record = |old: Option<Drift>| (old.is_none() || !is_open).then(|| drift.clone());
            self.bus.change_record(Shelf::DRIFTS, &drift.id, record).await?;
            if is_open {
                let party = self.bus.identity().party();
                let key = Key::new(&drift.id, Kind::Case, &party, Step::first_leg());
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

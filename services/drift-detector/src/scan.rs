//! Runs one scan: first the schema checks, then as many other checks as the budget allows.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use anyhow::{Result, bail};
use futures::{StreamExt, stream};
use jiff::Timestamp;
use plumbline_bus::question_id;
use plumbline_catalog::Catalog;
use plumbline_context::Source;
use plumbline_proto::{Code, Drift, DriftBoard, Error, Pointers, Reconciled};
use tokio::time::Instant;

use crate::board::{self, ScanResults};
use crate::catalogue::{Catalogue, Catalogues};
use crate::checks::{DriftCheck, in_scan_order};
use crate::watched_table::WatchedTable;
use crate::{Detector, schema};

/// Kept low, because users' questions run on the same warehouse.
const AT_ONCE: usize = 2;
/// No check starts after this much time.
const SCAN_TIME: Duration = Duration::from_secs(120);
const ATTEMPTS: usize = 3;

#[derive(Clone, Copy, PartialEq)]
pub enum Depth {
    Schema,
    /// Checks the schemas and the open drifts, and records any missing baselines.
    Published,
    Full,
}

pub struct Scan<'a> {
    pub detector: &'a Detector,
    pub context: &'a Catalog,
    pub depth: Depth,
    board: &'a DriftBoard,
    /// By role.
    catalogues: BTreeMap<Option<String>, Result<Arc<Catalogue>, Error>>,
    pub results: ScanResults,
    deadline: Instant,
    /// Set once the sql-executor or NATS has failed, so that the remaining checks fail at once instead of
    /// waiting.
    halted: OnceLock<Error>,
}

pub fn name_of(pointers: &Pointers) -> String {
    let commits = pointers.domains.iter().flat_map(|(domain, commit)| [domain, commit]);
    question_id(&commits.chain([&pointers.base]).map(String::as_str).collect::<Vec<_>>())
}

impl Detector {
    /// Runs a scan. It starts again if a context was published or another replica changed the drifts in the
    /// meantime.
    pub async fn scan(&self, depth: Depth) -> Result<()> {
        let mut catalogues = self.catalogues.lock().await;
        for _ in 0..ATTEMPTS {
            let (pointers, seen) = tokio::try_join!(self.bus.pointers(), self.bus.drift_board())?;
            let context = self.contexts.get(&pointers).await?;
            let mut scan = Scan {
                detector: self,
                context: &context,
                depth,
                board: &seen,
                catalogues: BTreeMap::new(),
                results: ScanResults::default(),
                deadline: Instant::now() + SCAN_TIME,
                halted: OnceLock::new(),
            };
            scan.read_catalogues(&mut catalogues).await;
            scan.run().await?;
            let apply = |board: DriftBoard| {
                let is_current = board.version == seen.version;
                is_current.then(|| scan.conclude(board, &pointers))
            };
            if self.bus.pointers().await? == pointers && self.bus.change_drift_board(apply).await? {
                return self.send(&self.bus.drift_board().await?.unsent).await;
            }
        }
        bail!("the context or the open drifts kept changing. Scan again")
    }
}

impl<'a> Scan<'a> {
    async fn read_catalogues(&mut self, last: &mut Catalogues) {
        let mut by_role = BTreeMap::<_, Vec<WatchedTable>>::new();
        for watched in
            WatchedTable::all(self.context).filter(|it| it.table.source == Source::Clickhouse)
        {
            by_role.entry(watched.domain.spec.role.clone()).or_default().push(watched);
        }
        for (role, watched_tables) in by_role {
            let last = last.entry(role.clone()).or_default();
            let catalogue =
                self.unless_halted(self.detector.catalogue(&watched_tables, last)).await;
            self.catalogues.insert(role, catalogue);
        }
    }

    async fn run(&mut self) -> Result<()> {
        let today = Timestamp::now().in_tz(&self.context.settings.timezone)?.date();
        let checks =
            DriftCheck::all(self.context, self.detector.citations(self.context).await?, today);
        self.results.possible = checks.iter().map(DriftCheck::name).collect();
        let mut wanted = Vec::new();
        for check in checks {
            if check.is_free() {
                let outcome = self.run_check(&check).await;
                self.results.add(&check, outcome);
            } else if self.is_wanted(&check).await? {
                wanted.push((check.name(), check));
            }
        }
        let budget = self.detector.config.budget.saturating_sub(self.catalogues.len()).max(1);
        let wanted =
            in_scan_order(wanted, &self.board.resume_at, budget, |name| self.is_open(name));
        let runs =
            Vec::from_iter(wanted.iter().take(budget).map(|it| self.run_before_deadline(&it.1)));
        let mut outcomes: Vec<_> = stream::iter(runs).buffered(AT_ONCE).collect().await;
        outcomes.resize_with(wanted.len(), || None);
        for ((name, check), outcome) in wanted.into_iter().zip(outcomes) {
            match outcome {
                Some(outcome) => self.results.add(&check, outcome),
                None => self.results.skipped.push(name),
            }
        }
        Ok(())
    }

    async fn is_wanted(&self, check: &DriftCheck<'a>) -> Result<bool> {
        Ok(match (self.depth, check) {
            (Depth::Full, _) | (_, DriftCheck::Schema(_)) => true,
            // A new partition or a mutation pauses a rollup, and it needn't wait for a full scan.
            (Depth::Schema, DriftCheck::Rollup(..)) => {
                let before = self.detector.baseline::<Reconciled>(&check.name()).await?;
                before.is_some_and(|it| !it.view.is_empty())
            }
            (Depth::Schema, _) => false,
            (_, DriftCheck::Facts(_) | DriftCheck::Rollup(..)) => true,
            _ if self.is_open(&check.name()) => true,
            (_, DriftCheck::Profile(_) | DriftCheck::Source(_)) => {
                self.detector.baseline::<()>(&check.name()).await?.is_none()
            }
            _ => false,
        })
    }

    fn is_open(&self, check: &str) -> bool {
        self.board.open.iter().any(|open| open.looks.iter().any(|it| it == check))
    }

    async fn run_before_deadline(
        &self,
        check: &DriftCheck<'a>,
    ) -> Option<Result<Vec<Drift>, Error>> {
        if Instant::now() > self.deadline {
            return None;
        }
        Some(self.unless_halted(self.run_check(check)).await)
    }

    async fn unless_halted<T>(
        &self,
        call: impl Future<Output = Result<T, Error>>,
    ) -> Result<T, Error> {
        if let Some(error) = self.halted.get() {
            return Err(error.clone());
        }
        call.await.map_err(|error| match error.code == Code::Unavailable {
            true => self.halted.get_or_init(|| error).clone(),
            false => error,
        })
    }

    /// The catalogue for the table's role. If it could not be read, the table's other checks fail with the same
    /// error.
    pub fn catalogue(&self, watched: WatchedTable) -> Result<Arc<Catalogue>, Error> {
        self.catalogues
            .get(&watched.domain.spec.role)
            .cloned()
            .unwrap_or_else(|| Ok(Arc::default()))
    }

    pub async fn schema(
        &self,
        check: &str,
        watched: WatchedTable<'a>,
    ) -> Result<Vec<Drift>, Error> {
        let catalogue = match watched.table.source {
            Source::Clickhouse => self.catalogue(watched)?,
            Source::Postgres => Arc::new(self.detector.described(watched).await?),
        };
        let mut found = Vec::new();
        let compare = |before: Option<&_>| {
            let (drifts, next) =
                schema::compare(watched, before, &catalogue, |it| self.is_accepted(it));
            found = drifts;
            next
        };
        self.detector.update_baseline(check, compare).await?;
        Ok(found)
    }

    pub fn is_accepted(&self, drift: &Drift) -> bool {
        board::is_accepted(self.board, self.context, drift)
    }

    fn conclude(&self, board: DriftBoard, pointers: &Pointers) -> DriftBoard {
        let mut board = board::apply(board, self.context, &self.results, Timestamp::now());
        board.not_checked_since = self.results.not_checked();
        if self.depth == Depth::Full {
            board.not_checked_in_full = std::mem::take(&mut board.not_checked_since);
            board.resume_at = self.results.skipped.first().cloned().unwrap_or_default();
        }
        if self.depth != Depth::Schema && !self.catalogues.values().any(is_outage) {
            board.context = name_of(pointers);
        }
        board
    }
}

fn is_outage<T>(outcome: &Result<T, Error>) -> bool {
    outcome.as_ref().is_err_and(|error| {
        matches!(error.code(), Code::Unavailable | Code::SourceUnavailable | Code::Timeout)
    })
}

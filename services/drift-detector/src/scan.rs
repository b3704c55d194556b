//! One scan: the schemas, then as many other looks as its budget allows.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use anyhow::{Result, bail};
use futures::{StreamExt, stream};
use jiff::Timestamp;
use plumbline_bus::question_id;
use plumbline_context::{Context, Source};
use plumbline_proto::{Code, Drift, DriftBoard, Error, Pointers};
use tokio::time::Instant;

use crate::board::{self, Findings};
use crate::catalogue::{Catalogue, Catalogues};
use crate::looks::{Look, in_turn};
use crate::place::Place;
use crate::{Detector, schema};

/// People's questions share the warehouse.
const AT_ONCE: usize = 2;
/// No look begins after this.
const SCAN_TIME: Duration = Duration::from_secs(120);
const ATTEMPTS: usize = 3;

#[derive(Clone, Copy, PartialEq)]
pub enum Depth {
    Schema,
    /// The schemas, the baselines that are missing, and what may have been mended.
    Published,
    Full,
}

pub struct Scan<'a> {
    pub detector: &'a Detector,
    pub context: &'a Context,
    board: &'a DriftBoard,
    /// By role.
    catalogues: BTreeMap<Option<String>, Result<Arc<Catalogue>, Error>>,
    pub findings: Findings,
    deadline: Instant,
    /// The executor or NATS has failed, and waiting for it again would be in vain.
    halted: OnceLock<Error>,
}

pub fn name_of(pointers: &Pointers) -> String {
    let commits = pointers.domains.iter().flat_map(|(domain, commit)| [domain, commit]);
    question_id(&commits.chain([&pointers.base]).map(String::as_str).collect::<Vec<_>>())
}

impl Detector {
    /// A scan is made again if a publish, or another replica's findings, have overtaken it.
    pub async fn scan(&self, depth: Depth) -> Result<()> {
        let mut catalogues = self.catalogues.lock().await;
        for _ in 0..ATTEMPTS {
            let (pointers, seen) = tokio::try_join!(self.bus.pointers(), self.bus.drift_board())?;
            let context = self.contexts.get(&pointers).await?;
            let mut scan = Scan {
                detector: self,
                context: &context,
                board: &seen,
                catalogues: BTreeMap::new(),
                findings: Findings::default(),
                deadline: Instant::now() + SCAN_TIME,
                halted: OnceLock::new(),
            };
            scan.read_catalogues(&mut catalogues).await;
            scan.run(depth).await?;
            let apply = |board: DriftBoard| {
                let is_current = board.version == seen.version;
                is_current.then(|| scan.conclude(board, depth, &pointers))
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
        let mut by_role = BTreeMap::<_, Vec<Place>>::new();
        for place in Place::all(self.context).filter(|it| it.table.source == Source::Clickhouse) {
            by_role.entry(place.domain.spec.role.clone()).or_default().push(place);
        }
        for (role, places) in by_role {
            let last = last.entry(role.clone()).or_default();
            let catalogue = self.unless_halted(self.detector.catalogue(&places, last)).await;
            self.catalogues.insert(role, catalogue);
        }
    }

    async fn run(&mut self, depth: Depth) -> Result<()> {
        let today = Timestamp::now().in_tz(&self.context.settings.timezone)?.date();
        let looks = Look::all(self.context, self.detector.citations(self.context).await?, today);
        self.findings.possible = looks.iter().map(Look::name).collect();
        let mut wanted = Vec::new();
        for look in looks {
            if look.is_free() {
                let outcome = self.take(&look).await;
                self.findings.add(&look, outcome);
            } else if self.is_wanted(&look, depth).await? {
                wanted.push((look.name(), look));
            }
        }
        let budget = self.detector.config.budget.saturating_sub(self.catalogues.len()).max(1);
        let wanted = in_turn(wanted, &self.board.resume_at, budget, |name| self.is_open(name));
        let takes = Vec::from_iter(wanted.iter().take(budget).map(|it| self.take_in_time(&it.1)));
        let mut outcomes: Vec<_> = stream::iter(takes).buffered(AT_ONCE).collect().await;
        outcomes.resize_with(wanted.len(), || None);
        for ((name, look), outcome) in wanted.into_iter().zip(outcomes) {
            match outcome {
                Some(outcome) => self.findings.add(&look, outcome),
                None => self.findings.skipped.push(name),
            }
        }
        Ok(())
    }

    async fn is_wanted(&self, look: &Look<'a>, depth: Depth) -> Result<bool> {
        Ok(match (depth, look) {
            (Depth::Full, _) | (_, Look::Schema(_)) => true,
            (Depth::Schema, _) => false,
            (_, Look::Facts(_)) => true,
            _ if self.is_open(&look.name()) => true,
            (_, Look::Profile(_) | Look::Source(_)) => {
                self.detector.baseline::<()>(&look.name()).await?.is_none()
            }
            _ => false,
        })
    }

    fn is_open(&self, look: &str) -> bool {
        self.board.open.iter().any(|open| open.looks.iter().any(|it| it == look))
    }

    async fn take_in_time(&self, look: &Look<'a>) -> Option<Result<Vec<Drift>, Error>> {
        if Instant::now() > self.deadline {
            return None;
        }
        Some(self.unless_halted(self.take(look)).await)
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

    /// An error if the warehouse could not be read, and then no other look at the table is tried.
    pub fn catalogue(&self, place: Place) -> Result<Arc<Catalogue>, Error> {
        self.catalogues.get(&place.domain.spec.role).cloned().unwrap_or_else(|| Ok(Arc::default()))
    }

    pub async fn schema(&self, look: &str, place: Place<'a>) -> Result<Vec<Drift>, Error> {
        let catalogue = match place.table.source {
            Source::Clickhouse => self.catalogue(place)?,
            Source::Postgres => Arc::new(self.detector.described(place).await?),
        };
        let mut found = Vec::new();
        let compare = |before: Option<&_>| {
            let (drifts, next) =
                schema::compare(place, before, &catalogue, |it| self.is_accepted(it));
            found = drifts;
            next
        };
        self.detector.rebase(look, compare).await?;
        Ok(found)
    }

    pub fn is_accepted(&self, drift: &Drift) -> bool {
        board::is_accepted(self.board, self.context, drift)
    }

    fn conclude(&self, board: DriftBoard, depth: Depth, pointers: &Pointers) -> DriftBoard {
        let mut board = board::apply(board, self.context, &self.findings, Timestamp::now());
        board.not_checked_since = self.findings.not_checked();
        if depth == Depth::Full {
            board.not_checked_in_full = std::mem::take(&mut board.not_checked_since);
            board.resume_at = self.findings.skipped.first().cloned().unwrap_or_default();
        }
        if depth != Depth::Schema && !self.catalogues.values().any(is_outage) {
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

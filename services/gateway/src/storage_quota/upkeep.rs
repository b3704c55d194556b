//! The gateway's care of the streams, in the background: it measures them, removes finished work and
//! expired answers, and notices when NATS takes no more writes.

use std::convert::Infallible;
use std::time::Duration;

use anyhow::Result;
use plumbline_bus::{Accepted, HistoryLookup};
use plumbline_proto::SourceStatus;
use plumbline_runtime::telemetry::metrics;
use tokio::time::{sleep, timeout};

use crate::Gateway;

const MEASURE_EVERY: Duration = Duration::from_millis(500);
const COUNT_EVERY: Duration = Duration::from_secs(2);
const PROBE_EVERY: Duration = Duration::from_secs(5);
/// Longer than an election.
const PROBE_PATIENCE: Duration = Duration::from_secs(8);
/// Also how long a direct query's receipt has to be read.
const TRIM_AFTER: Duration = Duration::from_secs(60);
const SWEEP_LOOK_EVERY: Duration = Duration::from_secs(60);

/// Runs a chore again and again, and logs a failure once.
async fn repeat<F>(name: &'static str, pause: Duration, chore: impl Fn() -> F) -> Infallible
where
    F: Future<Output = Result<()>>,
{
    let mut was_ok = true;
    loop {
        let outcome = chore().await;
        if let (Err(error), true) = (&outcome, was_ok) {
            tracing::warn!(chore = name, error = format!("{error:#}"), "a chore failed");
        }
        was_ok = outcome.is_ok();
        metrics::chore(name, was_ok);
        sleep(pause).await;
    }
}

impl Gateway {
    pub async fn keep_up_streams(&self) -> Infallible {
        tokio::select! {
            never = repeat("measure", MEASURE_EVERY, || self.measure()) => never,
            never = repeat("shares", COUNT_EVERY, || self.count()) => never,
            never = repeat("writes", PROBE_EVERY, || self.probe()) => never,
            never = repeat("trim", COUNT_EVERY, || self.trim()) => never,
            never = repeat("sweep", SWEEP_LOOK_EVERY, || self.sweep()) => never,
        }
    }

    pub async fn storage_status(&self) -> Result<SourceStatus> {
        Ok(self.config.space.status(&self.bus.fills().await?))
    }

    async fn measure(&self) -> Result<()> {
        let fills = self.bus.fills().await?;
        self.config.space.state().fills = Some(fills);
        Ok(())
    }

    async fn count(&self) -> Result<()> {
        self.config.space.set_tally(self.bus.count_space().await?);
        let (_, held, share) = self.config.space.largest();
        metrics::store("largest_caller", held, share);
        Ok(())
    }

    /// Takes a deletion into account at once.
    pub async fn recount(&self) {
        if self.count().await.is_ok() {
            self.measure().await.ok();
        }
    }

    /// It writes only while work is slow or a write has failed, so that an idle deployment writes nothing.
    async fn probe(&self) -> Result<()> {
        let space = &self.config.space;
        let is_slow = self.config.backlog.has_work_older_than(PROBE_EVERY);
        if !(space.is_unwritable() || is_slow || self.bus.has_lost_a_write()) {
            return Ok(());
        }
        let is_answered =
            matches!(timeout(PROBE_PATIENCE, self.bus.check_writes()).await, Ok(Ok(())));
        space.state().is_unwritable = !is_answered;
        anyhow::ensure!(is_answered, super::UNWRITABLE);
        Ok(())
    }

    async fn trim(&self) -> Result<()> {
        let finished = self.bus.finished_work().await?;
        sleep(TRIM_AFTER).await;
        self.bus.trim(finished).await
    }

    async fn sweep(&self) -> Result<()> {
        self.bus.sweep_if_due(self).await.map(drop)
    }
}

impl HistoryLookup for Gateway {
    async fn is_kept(&self, question: &Accepted) -> Result<bool> {
        Ok(self.is_in_history(question).await.map_err(|failure| failure.error)?)
    }
}

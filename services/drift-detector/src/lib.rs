//! Internal: the drift-detector. It compares the published context with its sources, through the sql-executor
//! and with no model, and hands each new drift to the surgeon.
//!
//! A scan consists of checks, each of which makes at most one call. `checks` lists them, `scan` and `run_check`
//! run them, and `board` opens and closes drifts according to their results.

mod answers;
mod board;
mod catalogue;
mod checks;
mod citations;
mod executor;
mod mentions;
mod profile;
mod rename;
mod run_check;
mod scan;
mod schedule;
mod schema;
#[cfg(test)]
mod tests;
mod watched_table;

use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use plumbline_bus::{Bus, Diagnose, Entry, Outcome, Service};
use plumbline_catalog::Contexts;
use plumbline_proto::ServiceStatus;
use plumbline_runtime::{CancellationToken, settings};
use tokio::sync::Mutex;

use crate::catalogue::Catalogues;

settings! {
    /// The drift-detector's variables.
    pub struct Settings {
        /// The time between full [scans](../how-to/drift.md#scans).
        every: Duration = "PLUMBLINE_DRIFT_SECONDS" or "21600",
        /// The most queries that one scan may run.
        budget: usize = "PLUMBLINE_DRIFT_BUDGET" or "500",
        /// A table that the context doesn't describe is reported if it gets this many queries in a
        /// week.
        busy: u32 = "PLUMBLINE_DRIFT_BUSY_QUERIES" or "20",
    }
}

struct Detector {
    bus: Bus,
    contexts: Contexts,
    config: Settings,
    /// Locked for the whole of a scan, so that a replica runs one scan at a time.
    catalogues: Mutex<Catalogues>,
}

/// Serves until `shutdown`.
pub async fn serve(config: Settings, bus: Bus, shutdown: CancellationToken) -> Result<()> {
    let (contexts, catalogues) = (Contexts::new(&bus), Mutex::default());
    let detector = Arc::new(Detector { bus: bus.clone(), contexts, config, catalogues });
    let requests = bus.calls("scan").await?;
    let scans = futures::future::join(detector.scan_on_request(requests), detector.scan_when_due());
    let scans = async { anyhow::Ok(shutdown.run_until_cancelled(scans).await) };
    tokio::try_join!(bus.serve(detector.clone(), &shutdown), scans).map(drop)
}

impl Service for Detector {
    async fn handle(&self, answer: Entry) -> Result<Outcome> {
        self.note_citations(&answer.decode()?).await.map(|()| Outcome::Done)
    }
}

impl Diagnose for Detector {
    async fn status(&self, _: bool) -> Result<ServiceStatus> {
        let open = self.bus.drift_board().await?.open.len();
        Ok(ServiceStatus { detail: format!("open drifts: {open}"), ..Default::default() })
    }
}

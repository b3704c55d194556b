//! Internal: the drift-detector. It compares the published context with its sources, through the
//! sql-executor and with no model, and hands each new drift to the surgeon.
//!
//! A scan is made of *looks*, each of one call at most. `looks` lists them, `scan` and `data` take
//! them, and `board` turns what they find into drifts that open and close.

mod answers;
mod board;
mod catalogue;
mod citations;
mod data;
mod executor;
mod looks;
mod mentions;
mod place;
mod profile;
mod rename;
mod scan;
mod schedule;
mod schema;
#[cfg(test)]
mod tests;

use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use plumbline_bus::{Bus, Diagnose, Entry, Outcome, Service};
use plumbline_catalog::Contexts;
use plumbline_proto::ServiceStatus;
use plumbline_runtime::{CancellationToken, env};
use tokio::sync::Mutex;

use crate::catalogue::Catalogues;

pub struct Config {
    /// The time between full scans.
    every: Duration,
    /// The calls that one scan may make.
    budget: usize,
    /// The queries in a week that make a table worth describing.
    busy: u32,
}

impl Config {
    pub fn from_env() -> Result<Self> {
        Ok(Self {
            every: env::seconds("PLUMBLINE_DRIFT_SECONDS", 21_600.0)?,
            budget: env::positive("PLUMBLINE_DRIFT_BUDGET", 500)?,
            busy: env::positive("PLUMBLINE_DRIFT_BUSY_QUERIES", 20)?,
        })
    }
}

struct Detector {
    bus: Bus,
    contexts: Contexts,
    config: Config,
    /// Held for the whole of a scan, so that a replica makes one at a time.
    catalogues: Mutex<Catalogues>,
}

/// Serves until `shutdown`.
pub async fn serve(config: Config, bus: Bus, shutdown: CancellationToken) -> Result<()> {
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

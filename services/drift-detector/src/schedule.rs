//! When to scan: on request, after a publish, and as time passes.

use std::time::Duration;

use anyhow::Result;
use futures::{Stream, StreamExt};
use jiff::Timestamp;
use plumbline_bus::Call;
use plumbline_proto::{Code, DriftBoard, Error};
use tokio::time::{Instant, sleep};

use crate::Detector;
use crate::scan::{Depth, name_of};

const POLL: Duration = Duration::from_millis(500);
const SCHEMA_EVERY: Duration = Duration::from_secs(300);
/// How soon to try again if an outage prevented the baselines from being recorded.
const RETRY: Duration = Duration::from_secs(30);

/// This replica's last scheduled scan.
struct Last {
    at: Instant,
    context: String,
}

impl Detector {
    /// Requests that arrive during a scan share the next one. The reply is an error, or is empty.
    pub async fn scan_on_request(&self, requests: impl Stream<Item = Call> + Unpin) {
        let mut batches = requests.ready_chunks(256);
        while let Some(batch) = batches.next().await {
            let reply = self.scan(Depth::Full).await.err().map_or_else(Error::default, |error| {
                Error::new(Code::Unavailable, format!("The scan failed: {error:#}."))
            });
            for call in batch {
                call.reply(&reply).await.ok();
            }
        }
    }

    pub async fn scan_when_due(&self) {
        let mut last = Last { at: Instant::now(), context: String::new() };
        loop {
            if let Err(error) = self.scan_if_due(&mut last).await {
                tracing::warn!(error = format!("{error:#}"), "a scheduled scan failed");
            }
            sleep(POLL).await;
        }
    }

    async fn scan_if_due(&self, last: &mut Last) -> Result<()> {
        let (pointers, board) = tokio::try_join!(self.bus.pointers(), self.bus.drift_board())?;
        let (context, idle) = (name_of(&pointers), last.at.elapsed());
        let depth = if pointers.base.is_empty() {
            return Ok(());
        } else if board.context != context && (last.context != context || idle > RETRY) {
            Depth::Published
        } else if self.claim_full_scan(&board).await? {
            Depth::Full
        } else if idle > SCHEMA_EVERY {
            Depth::Schema
        } else {
            return self.send(&board.unsent).await;
        };
        *last = Last { at: Instant::now(), context };
        let scanned = self.scan(depth).await;
        plumbline_runtime::telemetry::metrics::chore("scan", scanned.is_ok());
        scanned
    }

    /// Whether this replica should run a full scan now. If several find that one is due, only one gets `true`.
    async fn claim_full_scan(&self, seen: &DriftBoard) -> Result<bool> {
        let now = Timestamp::now().as_millisecond();
        let waited = Duration::from_millis((now - seen.full_scan_at_ms).try_into().unwrap_or(0));
        if waited < self.config.every {
            return Ok(false);
        }
        let claim = |board: DriftBoard| {
            let is_free = board.full_scan_at_ms == seen.full_scan_at_ms;
            is_free.then_some(DriftBoard { full_scan_at_ms: now, ..board })
        };
        // A new installation only records the time and doesn't scan, so that its first questions aren't slowed
        // down.
        Ok(self.bus.change_drift_board(claim).await? && seen.full_scan_at_ms != 0)
    }
}

//! Starts each run once. Every replica watches the clock, and the one that wins a saved question's
//! lease, by compare-and-set, runs it. If that replica dies, the lease ends and another goes on.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use futures::stream::{FuturesUnordered, StreamExt};
use jiff::Timestamp;
use plumbline_bus::{RecordKind, question_id};
use plumbline_proto::{Caller, Code, RunOutcome, SavedRecord, SavedRun};
use plumbline_runtime::CancellationToken;
use tokio::time::{Instant, sleep, sleep_until};

use super::schedule::Schedule;
use crate::Gateway;
use crate::accept::new_id;
use crate::error::ApiError;

const LEASE_MS: i64 = 12_000;
const RENEW_EVERY: Duration = Duration::from_secs(3);
/// How soon a replica learns of what was saved through another.
const LOOK_EVERY: Duration = Duration::from_secs(15);
const LOOK_AT_MOST_EVERY: Duration = Duration::from_millis(500);
const MOST_AT_ONCE: usize = 16;

fn now_ms() -> i64 {
    Timestamp::now().as_millisecond()
}

/// When a replica may next start it. `None` if it is removed, or its schedule has ended.
fn free_at(record: &SavedRecord) -> Option<i64> {
    let due: Timestamp = record.saved.as_ref()?.next_run_at.parse().ok()?;
    Some(due.as_millisecond().max(record.leased_until_ms))
}

/// The record after a run. Runs that were missed meanwhile are not made up.
fn finished(mut record: SavedRecord, run: &SavedRun, was_scheduled: bool) -> SavedRecord {
    // A crossing that is not known to have arrived is still news.
    if run.post_error.is_none() && run.outcome() != RunOutcome::Failed {
        record.crossed = run.outcome() == RunOutcome::Crossed;
    }
    if let Some(saved) = &mut record.saved {
        saved.last_run = Some(run.clone());
    }
    released(record, was_scheduled.then(Timestamp::now))
}

/// The record with no lease and, given a time, with its first run after that as its next.
fn released(mut record: SavedRecord, after: Option<Timestamp>) -> SavedRecord {
    if let Some((saved, after)) = record.saved.as_mut().zip(after) {
        let next = Schedule::parse(&saved.schedule).and_then(|it| it.after(after, &saved.timezone));
        saved.next_run_at = next.map(|next| next.to_string()).unwrap_or_default();
    }
    SavedRecord { lease: String::new(), leased_until_ms: 0, ..record }
}

impl Gateway {
    /// Runs what comes due until `shutdown`, then gives the runs in hand time to finish.
    pub async fn run_schedules(self: Arc<Self>, shutdown: &CancellationToken) {
        let (mut running, mut in_hand) = (FuturesUnordered::new(), BTreeSet::new());
        let mut look_at = Instant::now();
        loop {
            tokio::select! {
                () = shutdown.cancelled() => break,
                () = self.config.saved.changed.notified() => look_at = Instant::now(),
                Some(ended) = running.next() => {
                    in_hand.remove(&ended);
                    look_at = look_at.min(Instant::now() + LOOK_AT_MOST_EVERY);
                }
                () = sleep_until(look_at) => {
                    let Some(found) = shutdown.run_until_cancelled(self.due()).await else { break };
                    let (due, wait) = found.unwrap_or_else(|error| {
                        tracing::warn!(error = format!("{error:#}"), "can't read the saved questions");
                        (Vec::new(), RENEW_EVERY)
                    });
                    look_at = Instant::now() + wait.max(LOOK_AT_MOST_EVERY);
                    for id in due {
                        if in_hand.len() < MOST_AT_ONCE && in_hand.insert(id.clone()) {
                            let task = tokio::spawn(self.clone().run_due(id.clone()));
                            running.push(futures::FutureExt::map(task, |_| id));
                        }
                    }
                }
            }
        }
        tokio::time::timeout(self.bus.drain(), running.count()).await.ok();
    }

    /// The ids that are due, the longest due first, and the time until the next may be.
    async fn due(&self) -> Result<(Vec<String>, Duration)> {
        let records = self.bus.records::<SavedRecord>(RecordKind::SAVED).await?;
        let times = records.into_iter().filter_map(|(id, it)| Some((free_at(&it)?, id)));
        let now = now_ms();
        let (due, later): (BTreeSet<_>, BTreeSet<_>) = times.partition(|(at, _)| *at <= now);
        let wait = later.first().map(|(at, _)| Duration::from_millis(at.abs_diff(now)));
        Ok((
            due.into_iter().map(|(_, id)| id).collect(),
            wait.unwrap_or(LOOK_EVERY).min(LOOK_EVERY),
        ))
    }

    async fn run_due(self: Arc<Self>, id: String) {
        if let Err(error) = self.run_leased(&id, true).await {
            tracing::warn!(saved = id, error = format!("{error:#}"), "a run was not recorded");
        }
    }

    /// One more run, now, which leaves the schedule as it is.
    pub async fn run_now(
        self: Arc<Self>,
        caller: &Caller,
        name: &str,
    ) -> Result<SavedRun, ApiError> {
        let id = self.find_saved(caller, name).await?.id;
        // A client that hangs up must not stop it between posting and recording that it did.
        let run = tokio::spawn(async move { self.run_leased(&id, false).await });
        let run = run.await.map_err(anyhow::Error::from)??;
        run.ok_or_else(|| ApiError::new(Code::Running, "It is running already."))
    }

    /// `None` when another has the lease, or it was changed or removed meanwhile.
    async fn run_leased(&self, id: &str, is_scheduled: bool) -> Result<Option<SavedRun>> {
        let lease = new_id();
        let take = |record: Option<SavedRecord>| {
            let record = record.filter(|it| it.saved.is_some())?;
            let free_at = if is_scheduled { free_at(&record)? } else { record.leased_until_ms };
            let (lease, leased_until_ms) = (lease.clone(), now_ms() + LEASE_MS);
            (free_at <= now_ms()).then_some(SavedRecord { lease, leased_until_ms, ..record })
        };
        let record = self.bus.change_record(RecordKind::SAVED, id, take).await?;
        let Some(record) = record.filter(|it| it.lease == lease) else { return Ok(None) };

        let (run_id, due_at) = match record.saved.as_ref().filter(|_| is_scheduled) {
            Some(it) => (question_id(&[&record.series, &it.next_run_at]), it.next_run_at.clone()),
            None => (new_id(), format!("{:.0}", Timestamp::now())),
        };
        // The deployment that was backed up may have posted what came due before the restore.
        let is_past =
            |restored: &Timestamp| due_at.parse().is_ok_and(|due: Timestamp| due < *restored);
        if is_scheduled && let Some(restored) = self.bus.restored_at().await?.filter(is_past) {
            let skip = |record: Option<SavedRecord>| {
                record.filter(|it| it.lease == lease).map(|it| released(it, Some(restored)))
            };
            return self.bus.change_record(RecordKind::SAVED, id, skip).await.map(|_| None);
        }
        let run = tokio::select! {
            run = self.run_saved(&record, run_id, due_at) => run,
            () = self.hold(id, &lease) => return Ok(None),
        };
        let finish = |record: Option<SavedRecord>| {
            record.filter(|it| it.lease == lease).map(|it| finished(it, &run, is_scheduled))
        };
        self.bus.change_record(RecordKind::SAVED, id, finish).await?;
        Ok(Some(run))
    }

    /// Renews the lease, and returns once it is lost.
    async fn hold(&self, id: &str, lease: &str) {
        let renew = |record: Option<SavedRecord>| {
            let record = record.filter(|it| it.lease == lease)?;
            Some(SavedRecord { leased_until_ms: now_ms() + LEASE_MS, ..record })
        };
        loop {
            sleep(RENEW_EVERY).await;
            let stands = self.bus.change_record(RecordKind::SAVED, id, renew).await;
            if stands.is_ok_and(|record| record.is_none_or(|it| it.lease != lease)) {
                return;
            }
        }
    }
}

//! Keeps the backlog true from the ledger, in the background, so that accepting work waits for nothing.

use std::time::Duration;

use anyhow::Result;
use futures::{StreamExt, stream};
use plumbline_bus::{Key, Kind};
use plumbline_proto::Cancellation;
use tokio::time::{Instant, sleep};

use super::{Room, Work};
use crate::Gateway;
use crate::sources::receipt_key;

/// Live entries can be missed, so work that lasts is also looked up this often.
pub const LOOK_EVERY: Duration = Duration::from_secs(5);
const MEASURE_EVERY: Duration = Duration::from_millis(250);
const AT_ONCE: usize = 16;

impl Gateway {
    /// It ends only with the connection.
    pub async fn watch_backlog(&self) -> Result<()> {
        let (tasks, answers) =
            (self.bus.sightings(Kind::Task).await?, self.bus.sightings(Kind::Answer).await?);
        tokio::select! {
            () = tasks.for_each_concurrent(None, async |key| self.on_task(&key).await) => {}
            () = answers.for_each(async |key| self.config.backlog.end(&key.question)) => {}
            () = self.look_up_forever() => {}
            () = self.measure_forever() => {}
        }
        anyhow::bail!("the connection to NATS is closed")
    }

    /// A question that names no domain is accepted before its domain is known to be full.
    async fn on_task(&self, task: &Key) {
        if let Err(refusal) = self.config.backlog.route(&task.question, &task.party) {
            let cancellation = Cancellation { cause: Some(refusal.error) };
            self.bus.write(&Key::cancel(&task.question), &cancellation).await.ok();
        }
    }

    async fn look_up_forever(&self) {
        loop {
            sleep(LOOK_EVERY / 5).await;
            let (now, mut due) = (Instant::now(), Vec::new());
            for (id, work) in &mut self.config.backlog.state().work {
                if work.look_at <= now {
                    work.look_at = now + LOOK_EVERY;
                    due.push((id.clone(), work.clone()));
                }
            }
            // A look that fails is made again when the work is next due.
            let look = async |(id, work): (String, Work)| drop(self.look_up(&id, work).await);
            stream::iter(due).for_each_concurrent(AT_ONCE, look).await;
        }
    }

    async fn look_up(&self, id: &str, work: Work) -> Result<()> {
        let last = if work.room == Room::Queries { receipt_key(id) } else { Key::answer(id) };
        if work.until <= Instant::now() || self.bus.read(&last).await?.is_some() {
            self.config.backlog.end(id);
        } else if let (Room::Unrouted, Some(sequence)) = (work.room, work.sequence)
            && let Some(task) =
                self.bus.history(id, Some(Kind::Task), sequence, u64::MAX).await?.pop()
        {
            self.on_task(&task.key).await;
        }
        Ok(())
    }

    async fn measure_forever(&self) {
        let (backlog, mut has_warned) = (&self.config.backlog, false);
        loop {
            sleep(MEASURE_EVERY).await;
            if backlog.state().work.is_empty() {
                backlog.state().is_ledger_short = false;
                continue;
            }
            match self.bus.fill().await {
                Ok(fill) => {
                    for id in backlog.measure(fill) {
                        tracing::error!(id, "work in hand was pushed off the ledger");
                    }
                }
                Err(error) if !std::mem::replace(&mut has_warned, true) => {
                    tracing::warn!(error = format!("{error:#}"), "can't measure the ledger");
                }
                Err(_) => {}
            }
        }
    }
}

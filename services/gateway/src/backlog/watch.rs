//! Watches each piece of work in the background until it ends, and then updates the backlog and the
//! caller's share.

use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use futures::StreamExt;
use futures::stream::BoxStream;
use plumbline_bus::{Bus, Entry, Key, Kind};
use plumbline_proto::Cancellation;
use tokio::time::{Instant, sleep, timeout};

use super::{Backlog, Place, Queue};
use crate::Gateway;
use crate::answers::GRACE;
use crate::error::ApiError;
use crate::sources::receipt_key;
use crate::storage_quota::Space;

/// Live entries can be missed, so work that lasts is also looked up this often.
const LOOK_EVERY: Duration = Duration::from_secs(5);
/// Work of this size is removed as soon as it ends.
const LARGE_BYTES: usize = 64 * 1024;

struct Watch {
    bus: Bus,
    backlog: Arc<Backlog>,
    space: Arc<Space>,
    id: String,
    /// When it stops counting, even with no end.
    until: Instant,
}

impl Gateway {
    /// Queues new work, or refuses it.
    pub fn enter<'a>(
        &'a self,
        id: &'a str,
        queue: Queue,
        user: &str,
    ) -> Result<Place<'a>, ApiError> {
        // A direct query's result is not stored.
        if queue != Queue::Queries {
            self.config.space.check_share(user)?;
        }
        self.config.space.check_work()?;
        self.config.backlog.enter(id, queue, user)
    }

    /// Keeps the place until the work ends or its time is up. Call it before the write, which may be
    /// carried out even if its caller is gone.
    pub async fn watch(&self, place: Place<'_>, time: Duration) -> Result<()> {
        let Some((id, work)) = place.0.and_then(|(backlog, id)| Some((id, backlog.work(id)?)))
        else {
            return Ok(());
        };
        let watch = self.watch_of(id, time);
        if work.queue == Queue::Queries {
            tokio::spawn(watch.query());
        } else {
            let watch_routing = self.bus.watch_routing(id).await?;
            tokio::spawn(watch.question(work.user, watch_routing));
        }
        place.keep();
        Ok(())
    }

    /// A direct query has its receipt. `bytes` is the size of that and of its request.
    pub fn end_query(&self, id: &str, bytes: usize) {
        self.watch_of(id, Duration::ZERO).end(bytes);
    }

    fn watch_of(&self, id: &str, time: Duration) -> Watch {
        Watch {
            bus: self.bus.clone(),
            backlog: self.config.backlog.clone(),
            space: self.config.space.clone(),
            id: id.to_owned(),
            until: Instant::now() + time + GRACE,
        }
    }
}

impl Watch {
    /// It finds the end only of a query whose client has gone.
    async fn query(self) {
        while Instant::now() < self.until {
            sleep(LOOK_EVERY).await;
            if self.backlog.work(&self.id).is_none() {
                return;
            }
            if let Ok(Some(receipt)) = self.bus.read(&receipt_key(&self.id)).await {
                return self.end(receipt.whole_bytes());
            }
        }
        self.backlog.end(&self.id);
    }

    async fn question(self, user: String, mut watch_routing: BoxStream<'static, Entry>) {
        while Instant::now() < self.until {
            let entry = match timeout(LOOK_EVERY, watch_routing.next()).await {
                Ok(None) => break,
                Ok(entry) => entry,
                // A look that fails is made again.
                Err(_) => self.look_up().await.unwrap_or_default(),
            };
            match entry {
                Some(answer) if answer.key.kind == Kind::Answer => {
                    return self.on_answer(&user, answer).await;
                }
                // A question that names no domain is accepted before its domain is known to be full.
                Some(entry) => {
                    if let Some(domain) = entry.routed_to()
                        && let Err(refusal) = self.backlog.route(&self.id, &domain)
                    {
                        self.give_up(&self.id, refusal).await;
                    }
                }
                None => {}
            }
        }
        self.backlog.end(&self.id);
    }

    async fn look_up(&self) -> Result<Option<Entry>> {
        let answer = self.bus.read(&Key::answer(&self.id)).await?;
        if answer.is_none()
            && self.backlog.work(&self.id).is_some_and(|it| it.queue == Queue::Unrouted)
        {
            return match self.bus.read(&Key::resolved(&self.id, Kind::Request, 1)).await? {
                None => Ok(self.bus.history(&self.id, Some(Kind::Task), 1, u64::MAX).await?.pop()),
                resolved => Ok(resolved),
            };
        }
        Ok(answer)
    }

    async fn on_answer(&self, user: &str, answer: Entry) {
        self.space.note_answer(user, &answer);
        self.end(answer.whole_bytes());
        if self.space.is_far_over(user)
            && let Err(refusal) = self.space.check_share(user)
        {
            let ids = self.backlog.evict(user);
            futures::future::join_all(ids.iter().map(|id| self.give_up(id, refusal.clone()))).await;
        }
    }

    async fn give_up(&self, id: &str, refusal: ApiError) {
        self.bus.write(&Key::cancel(id), &Cancellation { cause: Some(refusal.error) }).await.ok();
    }

    /// Work that can't be removed now is trimmed later.
    fn end(&self, bytes: usize) {
        self.backlog.end(&self.id);
        if bytes >= LARGE_BYTES || self.space.is_crowded() {
            let (bus, id) = (self.bus.clone(), self.id.clone());
            tokio::spawn(async move { bus.discard_work(&id).await.is_ok() });
        }
    }
}

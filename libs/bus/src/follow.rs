//! Follows a question's entries as they are written. Each subscription is for one question, so no
//! replica hears of another's work.

use std::collections::{HashSet, VecDeque};

use anyhow::{Context, Result};
use async_nats::{Message, Subscriber};
use futures::stream::{self, BoxStream, StreamExt};
use tokio::time::timeout;

use crate::ledger::POLL;
use crate::store::Stored;
use crate::{Bus, Entry, Key, Kind};

impl Bus {
    pub(crate) async fn listen(&self, filter: String) -> Result<Subscriber> {
        Ok(self.client.subscribe(filter).await?)
    }

    pub(crate) async fn live_entry(&self, message: Option<Message>) -> Result<Option<Entry>> {
        let message = message.context("the connection to NATS is closed")?;
        let (announced, stored) = (Key::parse(&message.subject), Stored::relayed(message));
        // A NATS user can make the server send one of its own genuine entries to any live subject, so the
        // subjects must match.
        if announced != Key::parse(&stored.subject) { Ok(None) } else { self.entry(stored).await }
    }

    /// Subscribes to the entries that assign a question to a domain, and to its answer. Some may be missed if a
    /// connection or a leader is lost.
    pub async fn watch_routing(&self, question: &str) -> Result<BoxStream<'static, Entry>> {
        let mut subscriptions = Vec::new();
        for filter in [
            format!("live.{question}.{}.*.*", Kind::Task),
            Key::resolved(question, Kind::Request, 1).filter("live"),
            Key::answer(question).filter("live"),
        ] {
            subscriptions.push(self.listen(filter).await?);
        }
        let bus = self.clone();
        let entry = move |message| {
            let bus = bus.clone();
            async move { bus.live_entry(Some(message)).await.ok().flatten() }
        };
        Ok(stream::select_all(subscriptions).filter_map(entry).boxed())
    }

    /// Follows a question from its acceptance to its answer.
    pub async fn follow(&self, question: &str) -> Result<Following> {
        let live = self.listen(format!("live.{question}.*.*.*")).await?;
        let (answer, (ready, seen)) = (Key::answer(question), Default::default());
        let mut following = Following { bus: self.clone(), answer, live, ready, seen };
        let entries = match self.read(&following.answer).await? {
            Some(answer) => vec![answer],
            None => self.history(question, None, 1, u64::MAX).await?,
        };
        entries.into_iter().for_each(|entry| following.add(entry));
        Ok(following)
    }
}

/// A question's entries, in order, as they are written.
pub struct Following {
    bus: Bus,
    answer: Key,
    live: Subscriber,
    ready: VecDeque<Entry>,
    /// The names of the entries that have been returned or queued.
    seen: HashSet<String>,
}

impl Following {
    /// Queues an entry. An answer also supplies any of its steps that were missed.
    fn add(&mut self, mut entry: Entry) {
        for entry in std::mem::take(&mut entry.steps).into_iter().chain([entry]) {
            if self.seen.insert(entry.key.subject()) {
                self.ready.push_back(entry);
            }
        }
    }

    /// Waits, without limit, for the next entry.
    pub async fn next(&mut self) -> Result<Entry> {
        loop {
            if let Some(entry) = self.ready.pop_front() {
                return Ok(entry);
            }
            let entry = match timeout(POLL, self.live.next()).await {
                Ok(message) => self.bus.live_entry(message).await?,
                // Poll only for the answer. If every follower searched the whole question each second, NATS
                // would be overloaded.
                Err(_) => self.bus.read(&self.answer).await.unwrap_or_default(),
            };
            entry.into_iter().for_each(|entry| self.add(entry));
        }
    }
}

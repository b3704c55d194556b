//! Writing, reading and following the entries of a question.

use std::collections::VecDeque;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use async_nats::jetstream::stream::RawMessageErrorKind;
use async_nats::{Message, Subscriber};
use futures::StreamExt;
use futures::future::try_join_all;
use plumbline_runtime::retry;
use tokio::time::timeout;

use crate::store::Stored;
use crate::{Body, Bus, Entry, Key, Kind};

/// Republished entries are lost during a reconnect, so a waiter also looks for itself this often.
const POLL: Duration = Duration::from_secs(1);
/// A stretch of the ledger this short is searched from each of its places at once, in one round trip.
const MOST_AT_ONCE: u64 = 12;

/// What a write-once key holds after a write.
pub enum Written {
    /// What was just written, at this sequence.
    New(u64),
    /// What someone wrote first.
    Existing(Entry),
}

impl Bus {
    /// Writes an entry unless the key has one, which makes every handler safe to run twice.
    pub async fn write(&self, key: &Key, body: &impl Body) -> Result<Written> {
        let (subject, value) = (key.subject(), bytes::Bytes::from(body.encode_to_vec()));
        let mut expected = 0;
        for delay in retry::delays(Duration::from_millis(10), POLL).take(6) {
            if let Some(sequence) = self.put(&subject, value.clone(), Some(expected)).await? {
                return Ok(Written::New(sequence));
            }
            if let Some(entry) = self.read_surely(key).await? {
                return Ok(Written::Existing(entry));
            }
            // Either a rival's write is still under way, or a forgery sits on the subject and is written over.
            let forgery = self.last(&subject).await?.filter(|stored| !stored.authentic);
            expected = forgery.map_or(0, |stored| stored.sequence);
            tokio::time::sleep(delay).await;
        }
        bail!("{subject} is taken, but can't be read")
    }

    /// Writes an entry unless the key has one, and returns the body that stands.
    pub async fn settle<T: Body>(&self, key: &Key, body: T) -> Result<T> {
        match self.write(key, &body).await? {
            Written::New(_) => Ok(body),
            Written::Existing(entry) => Ok(entry.decode()?),
        }
    }

    /// Writes over what the key holds.
    pub async fn replace(&self, key: &Key, body: &impl Body) -> Result<()> {
        // Reading refuses a newer format. A thread is read as its next question is accepted.
        if key.kind != Kind::Thread {
            self.read(key).await?;
        }
        self.put(&key.subject(), body.encode_to_vec().into(), None).await.map(drop)
    }

    pub async fn read(&self, key: &Key) -> Result<Option<Entry>> {
        match self.last(&key.subject()).await? {
            Some(stored) if stored.authentic => self.entry(stored).await,
            // A forgery must not hide the true entry before it.
            Some(_) if self.identity().is_trusted() => {
                Ok(self.scan(&key.subject(), 1, u64::MAX).await?.pop())
            }
            _ => Ok(None),
        }
    }

    pub async fn get<T: Body>(&self, key: &Key) -> Result<Option<T>> {
        Ok(self.read(key).await?.map(|entry| entry.decode()).transpose()?)
    }

    /// A question's entries of one kind, or of all, from sequence `from` to `to`, in order.
    /// Specialists may not call it.
    pub async fn history(
        &self,
        question: &str,
        kind: Option<Kind>,
        from: u64,
        to: u64,
    ) -> Result<Vec<Entry>> {
        let kind = kind.map_or("*".to_owned(), |kind| kind.to_string());
        self.scan(&format!("ledger.{question}.{kind}.*.*"), from, to).await
    }

    /// The first entry of this kind, of any question, at or after sequence `from`.
    pub async fn next_of_kind(&self, kind: Kind, mut from: u64) -> Result<Option<Entry>> {
        while let Some(stored) = self.next(&format!("ledger.*.{kind}.*.*"), from).await? {
            from = stored.sequence + 1;
            if let Some(entry) = self.entry(stored).await? {
                return Ok(Some(entry));
            }
        }
        Ok(None)
    }

    /// The sequence of the ledger's newest message, or 0.
    pub async fn newest(&self) -> Result<u64> {
        let stream = self.jetstream.get_stream_no_info("LEDGER").await?;
        match stream.raw_message_builder().last_by_subject(">").send().await {
            Ok(found) => Ok(found.sequence),
            Err(error) if error.kind() == RawMessageErrorKind::NoMessageFound => Ok(0),
            Err(error) => Err(error).context("can't read the end of the ledger"),
        }
    }

    async fn scan(&self, filter: &str, mut from: u64, to: u64) -> Result<Vec<Entry>> {
        let mut entries = Vec::new();
        while from <= to {
            let starts = from..=if to - from < MOST_AT_ONCE { to } else { from };
            for next in try_join_all(starts.map(|start| self.next(filter, start))).await? {
                let Some(stored) = next.filter(|next| next.sequence <= to) else {
                    return Ok(entries);
                };
                // Searches that began in one gap have found the same entry.
                if stored.sequence >= from {
                    from = stored.sequence + 1;
                    entries.extend(self.entry(stored).await?);
                }
            }
        }
        Ok(entries)
    }

    /// `None` for a forgery, and for a subject that is no entry's.
    pub(crate) async fn entry(&self, stored: Stored) -> Result<Option<Entry>> {
        let Some(key) = Key::parse(&stored.subject).filter(|_| stored.authentic) else {
            return Ok(None);
        };
        let sequence = stored.sequence;
        Ok(Some(Entry { key, sequence, redelivered: false, payload: self.value_of(stored).await? }))
    }

    async fn live_entry(&self, message: Option<Message>) -> Result<Option<Entry>> {
        let message = message.context("the connection to NATS is closed")?;
        let subject = message.subject.replacen("live.", "ledger.", 1);
        self.entry(Stored::relayed(&subject, message)).await
    }

    async fn listen(&self, filter: &str) -> Result<Subscriber> {
        Ok(self.client.subscribe(filter.replacen("ledger.", "live.", 1)).await?)
    }

    /// Waits, without limit, until the key has an entry.
    pub async fn wait_for(&self, key: &Key) -> Result<Entry> {
        let live = self.listen(&key.subject()).await?;
        self.wait_on(live, key, true).await
    }

    /// Writes a request, unless it was written before, and waits without limit for its response.
    pub async fn call<T: Body>(
        &self,
        request: &Key,
        body: &impl Body,
        response: &Key,
    ) -> Result<T> {
        let live = self.listen(&response.subject()).await?;
        let repeated = matches!(self.write(request, body).await?, Written::Existing(_));
        Ok(self.wait_on(live, response, repeated).await?.decode()?)
    }

    async fn wait_on(&self, mut live: Subscriber, key: &Key, mut look: bool) -> Result<Entry> {
        loop {
            // While NATS is away the look fails, and is simply made again later.
            if look && let Ok(Some(entry)) = self.read(key).await {
                return Ok(entry);
            }
            if let Ok(message) = timeout(POLL, live.next()).await
                && let Some(entry) = self.live_entry(message).await?
            {
                return Ok(entry);
            }
            look = true;
        }
    }

    /// Follows a question from its entry at sequence `from`.
    pub async fn follow(&self, question: &str, from: u64) -> Result<Following> {
        let filter = format!("ledger.{question}.*.*.*");
        let live = self.listen(&filter).await?;
        let (answer, ready) = (Key::answer(question), VecDeque::new());
        let mut following =
            Following { bus: self.clone(), filter, answer, live, ready, next: from };
        // Bounded by the answer, so that following an old question doesn't search all that came after.
        let answer = self.read(&following.answer).await?;
        following.catch_up(answer.map_or(u64::MAX, |answer| answer.sequence)).await?;
        Ok(following)
    }
}

/// A question's entries, in order, as they are written.
pub struct Following {
    bus: Bus,
    filter: String,
    answer: Key,
    live: Subscriber,
    ready: VecDeque<Entry>,
    /// The least sequence that is not yet given or ready.
    next: u64,
}

impl Following {
    async fn catch_up(&mut self, to: u64) -> Result<()> {
        let entries = self.bus.scan(&self.filter, self.next, to).await?;
        self.next = entries.last().map_or(self.next, |entry| entry.sequence + 1);
        self.ready.extend(entries);
        Ok(())
    }

    /// Waits, without limit, for the next entry.
    pub async fn next(&mut self) -> Result<Entry> {
        loop {
            if let Some(entry) = self.ready.pop_front() {
                return Ok(entry);
            }
            let Ok(message) = timeout(POLL, self.live.next()).await else {
                // Only the answer is looked for: a search a second by each follower would swamp NATS.
                if let Ok(Some(answer)) = self.bus.read(&self.answer).await {
                    self.catch_up(answer.sequence).await.ok();
                }
                continue;
            };
            if let Some(entry) =
                self.bus.live_entry(message).await?.filter(|e| e.sequence >= self.next)
            {
                self.next = entry.sequence + 1;
                return Ok(entry);
            }
        }
    }
}

//! Writing and reading the entries of a question.

use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use async_nats::Subscriber;
use async_nats::jetstream::stream::RawMessageErrorKind;
use bytes::Bytes;
use futures::StreamExt;
use futures::future::try_join_all;
use plumbline_runtime::retry;
use tokio::time::timeout;

use crate::layout::{ANSWERS, prefix_of};
use crate::store::Stored;
use crate::{Body, Bus, Entry, Key, Kind, archive};

/// Live entries are lost during a reconnect, so a waiter also polls this often.
pub(crate) const POLL: Duration = Duration::from_secs(1);
/// A range of up to this many sequences is searched with parallel requests, in one round trip.
const MAX_AT_ONCE: u64 = 12;

/// The result of writing to a key that can be written only once.
pub enum Written {
    /// The value was written, at this sequence.
    New(u64),
    /// Someone else wrote first. This is their entry.
    Existing(Entry),
}

impl Written {
    pub(crate) fn sequence(&self) -> u64 {
        match self {
            Self::New(sequence) | Self::Existing(Entry { sequence, .. }) => *sequence,
        }
    }
}

impl Bus {
    /// Writes an entry unless the key has one, which makes every handler safe to run twice.
    pub async fn write(&self, key: &Key, body: &impl Body) -> Result<Written> {
        ensure!(key.kind != Kind::Answer, "an answer is written with its steps");
        self.write_once(key, &self.address(key).await?, body.encode_to_vec().into()).await
    }

    pub(crate) async fn write_once(
        &self,
        key: &Key,
        subject: &str,
        value: Bytes,
    ) -> Result<Written> {
        let mut expected = 0;
        for delay in retry::delays(Duration::from_millis(10), POLL).take(6) {
            if let Some(sequence) = self.put(subject, value.clone(), Some(expected)).await? {
                return Ok(Written::New(sequence));
            }
            if let Some(entry) = self.read_confirmed(key).await? {
                return Ok(Written::Existing(entry));
            }
            // Either another writer has not finished yet, or the subject holds a forged message, which we
            // overwrite.
            let forgery = self.last(subject).await?.filter(|stored| !stored.authentic);
            expected = forgery.map_or(0, |stored| stored.sequence);
            tokio::time::sleep(delay).await;
        }
        bail!("{subject} is taken, but can't be read")
    }

    /// Writes an entry unless the key has one, and returns the stored value. If another replica wrote first,
    /// that is its value.
    pub async fn get_or_write<T: Body>(&self, key: &Key, body: T) -> Result<T> {
        match self.write(key, &body).await? {
            Written::New(_) => Ok(body),
            Written::Existing(entry) => Ok(entry.decode()?),
        }
    }

    /// Overwrites the key's entry. Only the gateway may call it.
    pub async fn replace(&self, key: &Key, body: &impl Body) -> Result<()> {
        self.put_over(&self.address(key).await?, body.encode_to_vec().into()).await
    }

    /// Reads an entry. Once a question is answered, its steps may be gone: see [`Self::read_confirmed`].
    pub async fn read(&self, key: &Key) -> Result<Option<Entry>> {
        let subject = self.address(key).await?;
        match self.last(&subject).await? {
            Some(stored) if stored.authentic => self.entry(stored).await,
            // A forgery must not hide the true entry before it.
            Some(_) if self.identity().is_trusted() => {
                Ok(self.scan(&subject, 1, u64::MAX).await?.pop())
            }
            _ => Ok(None),
        }
    }

    pub async fn get<T: Body>(&self, key: &Key) -> Result<Option<T>> {
        Ok(self.read(key).await?.map(|entry| entry.decode()).transpose()?)
    }

    /// Returns a question's entries of one kind, or all its steps, between two sequences and in order. Pass `*`
    /// for every question. Specialists may not call it.
    pub async fn history(
        &self,
        question: &str,
        kind: Option<Kind>,
        from: u64,
        to: u64,
    ) -> Result<Vec<Entry>> {
        let layout = self.layout().await?;
        let prefixes = match question {
            _ if kind.is_some_and(|kind| !kind.is_work()) => vec![prefix_of(ANSWERS)],
            "*" => layout.work_streams().iter().map(|stream| prefix_of(stream)).collect(),
            _ => vec![self.work_prefix(question).await?],
        };
        let (kind, mut entries) = (kind.map_or("*".to_owned(), |it| it.to_string()), Vec::new());
        for prefix in prefixes {
            entries.extend(self.scan(&format!("{prefix}.{question}.{kind}.*.*"), from, to).await?);
        }
        Ok(entries)
    }

    /// The first entry of this kind in the stream of answers, at or after sequence `from`.
    pub async fn next_of_kind(&self, kind: Kind, mut from: u64) -> Result<Option<Entry>> {
        while let Some(stored) = self.next(&format!("answers.*.{kind}.*.*"), from).await? {
            from = stored.sequence + 1;
            if let Some(entry) = self.entry(stored).await? {
                return Ok(Some(entry));
            }
        }
        Ok(None)
    }

    /// Visits the answers among the last `count` messages in the stream of answers, oldest first.
    pub async fn each_recent_answer(
        &self,
        count: u64,
        mut visit: impl FnMut(Entry) -> Result<()>,
    ) -> Result<()> {
        let mut from = self.newest().await?.saturating_sub(count) + 1;
        while let Some(entry) = self.next_of_kind(Kind::Answer, from).await? {
            from = entry.sequence + 1;
            visit(entry)?;
        }
        Ok(())
    }

    /// The sequence of the newest message in the stream of answers, or 0.
    pub async fn newest(&self) -> Result<u64> {
        // There is no layout until a migration has set the cursors.
        self.layout().await?;
        let stream = self.jetstream.get_stream_no_info(ANSWERS).await?;
        match stream.raw_message_builder().last_by_subject(">").send().await {
            Ok(found) => Ok(found.sequence),
            Err(error) if error.kind() == RawMessageErrorKind::NoMessageFound => Ok(0),
            Err(error) => Err(error).context("can't read the end of the ledger"),
        }
    }

    async fn scan(&self, filter: &str, mut from: u64, to: u64) -> Result<Vec<Entry>> {
        let mut entries = Vec::new();
        while from <= to {
            let starts = from..=if to - from < MAX_AT_ONCE { to } else { from };
            for next in try_join_all(starts.map(|start| self.next(filter, start))).await? {
                let Some(stored) = next.filter(|next| next.sequence <= to) else {
                    return Ok(entries);
                };
                // Several of the parallel searches can find the same entry.
                if stored.sequence >= from {
                    from = stored.sequence + 1;
                    entries.extend(self.entry(stored).await?);
                }
            }
        }
        Ok(entries)
    }

    /// Returns `None` for a forged message, or if the subject is not that of an entry.
    pub(crate) async fn entry(&self, stored: Stored) -> Result<Option<Entry>> {
        let Some(key) = Key::parse(&stored.subject).filter(|_| stored.authentic) else {
            return Ok(None);
        };
        let entry = Entry::new(key, stored.sequence, self.value_of(stored).await?);
        if entry.key.kind == Kind::Answer { archive::unpack(entry) } else { Ok(entry) }.map(Some)
    }

    /// Waits, without limit, until the key has an entry.
    pub async fn wait_for(&self, key: &Key) -> Result<Entry> {
        let live = self.listen(key.filter("live")).await?;
        self.wait_on(live, key, true).await
    }

    /// Writes a request, unless it was written before, and waits without limit for its response.
    pub async fn call<T: Body>(
        &self,
        request: &Key,
        body: &impl Body,
        response: &Key,
    ) -> Result<T> {
        let live = self.listen(response.filter("live")).await?;
        let repeated = matches!(self.write(request, body).await?, Written::Existing(_));
        Ok(self.wait_on(live, response, repeated).await?.decode()?)
    }

    async fn wait_on(&self, mut live: Subscriber, key: &Key, mut look: bool) -> Result<Entry> {
        loop {
            // While NATS is down this read fails, and is retried on the next poll.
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
}

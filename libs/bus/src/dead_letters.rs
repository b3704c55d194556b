//! Dead letters are entries that a worker gave up on. This module records, lists and retries them.

use anyhow::{Context, Result};
use async_nats::jetstream::stream::RawMessageErrorKind;
use jiff::Timestamp;
use plumbline_proto::{Code, Error, Fault, Retry, RetryOutcome};

use crate::layout::ANSWERS;
use crate::store::Stored;
use crate::{Bus, Entry, Identity, Key, Kind, Step};

const FAULTS: &str = "answers.*.fault.*.*";
/// The most faults to read for one page. The router's declines are also stored as faults, and there may be
/// many.
const MAX_READ: usize = 2000;
/// A range of the ledger with more faults than this is split in two.
const MAX_PER_STRETCH: usize = 200;

/// A dead letter.
pub struct Letter {
    /// The sequence of its fault entry in the stream of answers.
    pub id: u64,
    pub at: Timestamp,
    /// The party of the worker that gave up on it.
    pub party: String,
    /// The entry that could not be handled.
    pub entry: Key,
    pub cause: String,
}

impl Letter {
    /// The NATS user of the worker that gave up on it.
    pub fn service(&self) -> String {
        let specialist = || Identity::Specialist(self.party.clone()).user();
        self.party.strip_prefix('_').map_or_else(specialist, str::to_owned)
    }

    /// Whether it is work that no question waits for, and that is safe to do twice.
    pub fn is_background(&self) -> bool {
        use Kind::{Answer, Case, Chat, Decision, Feedback, Post};
        matches!(self.entry.kind, Answer | Feedback | Case | Decision | Chat | Post)
    }

    /// The key of its [`Retry`] if `kind` is [`Kind::Retry`], or else of its [`RetryOutcome`].
    pub fn retry_key(&self, kind: Kind) -> Key {
        Key::new(&self.entry.question, kind, &self.party, Step::retry(self.id))
    }
}

/// A fault's message, with the time at which it was stored.
type Found = (Stored, Timestamp);

impl Bus {
    /// Records the entry at `sequence` as a fault of its question, which the critic turns into the answer.
    pub(crate) async fn dead_letter(
        &self,
        party: &str,
        key: &Key,
        sequence: u64,
        message: String,
    ) -> Result<()> {
        let retry: Option<Retry> = match key.kind {
            Kind::Retry => self.get(key).await.unwrap_or_default(),
            _ => None,
        };
        let subject = retry.map_or(key.subject(), |retry| retry.subject);
        let error = Some(Error::new(Code::DeadLetter, message));
        // Each stream has sequences of its own.
        let step =
            Step::parse(&format!("r{sequence}-{}", key.kind)).unwrap_or_else(Step::first_attempt);
        let place = Key::new(&key.question, Kind::Fault, party, step);
        let id = self.write(&place, &Fault { error, subject, declined: false }).await?.sequence();
        if key.kind == Kind::Retry {
            let outcome = RetryOutcome { dead_letter_id: id.to_string() };
            self.write(&key.sibling(Kind::Outcome, key.step.clone()), &outcome).await?;
        }
        Ok(())
    }

    /// Reads the original entry that a retry refers to.
    pub(crate) async fn retried(&self, retry: &Entry) -> Result<Entry> {
        let key = Key::parse(&retry.decode::<Retry>()?.subject).context("it names no entry")?;
        let entry = self.read(&key).await?.context("the ledger no longer has the entry")?;
        Ok(Entry { redelivered: true, ..entry })
    }

    pub async fn letter(&self, id: u64) -> Result<Option<Letter>> {
        match self.fault_from(Some(id)).await?.filter(|(stored, _)| stored.sequence == id) {
            Some(found) => self.letter_in(found).await,
            None => Ok(None),
        }
    }

    /// Returns up to `most` dead letters with ids below `before`, newest first, and the `before` of the next
    /// page. The ledger can be searched only forwards, so it is read in ranges of growing size.
    pub async fn letters(&self, before: u64, most: usize) -> Result<(Vec<Letter>, Option<u64>)> {
        let (mut letters, mut read, mut width) = (Vec::new(), 0, 64_u64);
        let (Some((first, _)), Some((last, _))) =
            (self.fault_from(Some(1)).await?, self.fault_from(None).await?)
        else {
            return Ok((letters, None));
        };
        let mut end = before.min(last.sequence + 1);
        while end > first.sequence && read < MAX_READ {
            let start = end.saturating_sub(width).max(first.sequence);
            let faults = self.faults_within(start, end).await?;
            read += faults.len();
            if faults.len() > MAX_PER_STRETCH {
                width = (end - start) / 2;
                continue;
            }
            for found in faults.into_iter().rev() {
                let Some(letter) = self.letter_in(found).await? else { continue };
                if letters.len() == most {
                    return Ok((letters, Some(letter.id + 1)));
                }
                letters.push(letter);
            }
            (end, width) = (start, width.saturating_mul(2));
        }
        Ok((letters, (end > first.sequence).then_some(end)))
    }

    /// Reads the faults in a range. It stops as soon as it has more than a range may hold.
    async fn faults_within(&self, mut start: u64, end: u64) -> Result<Vec<Found>> {
        let mut faults = Vec::new();
        while faults.len() <= MAX_PER_STRETCH
            && let Some(found) = self.fault_from(Some(start)).await?
            && found.0.sequence < end
        {
            start = found.0.sequence + 1;
            faults.push(found);
        }
        Ok(faults)
    }

    /// Returns the first fault at or after `sequence`, or the newest fault if that is `None`.
    async fn fault_from(&self, sequence: Option<u64>) -> Result<Option<Found>> {
        self.layout().await?;
        let stream = self.jetstream.get_stream_no_info(ANSWERS).await?;
        let request = match sequence {
            Some(from) => stream.raw_message_builder().next_by_subject(FAULTS).sequence(from),
            None => stream.raw_message_builder().last_by_subject(FAULTS),
        };
        let found = match request.send().await {
            Err(error) if error.kind() == RawMessageErrorKind::NoMessageFound => return Ok(None),
            found => found.context("can't read the ledger's faults")?,
        };
        let stored = Stored::from_leader(found);
        let at = Timestamp::from_second(stored.written_at_ms() / 1000)?;
        Ok(Some((stored, at)))
    }

    /// `None` for a fault that names no entry.
    async fn letter_in(&self, (stored, at): Found) -> Result<Option<Letter>> {
        let Some(fault) = self.entry(stored).await? else { return Ok(None) };
        let Fault { error, subject, .. } = fault.decode().unwrap_or_default();
        let entry = Key::parse(&subject).filter(|key| key.question == fault.key.question);
        let cause = error.unwrap_or_default().message;
        Ok(entry.map(|entry| Letter {
            id: fault.sequence,
            at,
            party: fault.key.party,
            entry,
            cause,
        }))
    }
}

//! Removes expired messages from the stream of answers, and recounts each caller's bytes. The stream has no age
//! limit of its own, because a shared answer or one in a stored conversation must not expire.

use std::collections::HashMap;
use std::time::Duration;

use anyhow::Result;
use jiff::Timestamp;
use plumbline_proto::{ConversationEnd, SpaceTally, Thread};

use crate::layout::ANSWERS;
use crate::removal::Removal;
use crate::space::{charge, filler_of, refund, tally_id};
use crate::store::Stored;
use crate::{Accepted, Bus, Entry, Key, Kind, RecordKind};

const SWEEP_EVERY_MS: i64 = 6 * 60 * 60 * 1000;
/// A sign-out is remembered for as long as any cookie can be valid.
const LONGEST_SESSION: Duration = Duration::from_secs(30 * 24 * 60 * 60);

/// Tells the sweep which conversations are in the server's history, which only the gateway knows.
pub trait HistoryLookup: Sync {
    /// Whether the question's conversation is in the server's history.
    fn is_kept(&self, question: &Accepted) -> impl Future<Output = Result<bool>> + Send;
}

struct Sweep<'a, K> {
    bus: &'a Bus,
    keeper: &'a K,
    retention: Duration,
    /// When each deleted conversation ended, by its id.
    ends: HashMap<String, i64>,
}

impl Bus {
    /// Sweeps if no replica has begun to in the last six hours, and says whether it did.
    pub async fn sweep_if_due(&self, keeper: &impl HistoryLookup) -> Result<bool> {
        let retention = Duration::from_secs(self.layout().await?.0.retention_seconds);
        let (swept_at_ms, mut is_due) = (Timestamp::now().as_millisecond(), false);
        let claim = |tally: Option<SpaceTally>| {
            let tally = tally.unwrap_or_default();
            is_due = swept_at_ms - tally.swept_at_ms >= SWEEP_EVERY_MS;
            is_due.then_some(SpaceTally { swept_at_ms, ..tally })
        };
        self.change_record(RecordKind::SPACE, &tally_id(), claim).await?;
        if !is_due {
            return Ok(false);
        }
        let mut ends = HashMap::new();
        for mark in self.history("*", Some(Kind::Ended), 1, u64::MAX).await? {
            let end = mark.decode::<ConversationEnd>().unwrap_or_default();
            ends.extend((end.at_ms > 0).then_some((mark.key.question, end.at_ms)));
        }
        let sweep = Sweep { bus: self, keeper, retention, ends };
        let mut tally = SpaceTally { next: 1, swept_at_ms, ..Default::default() };
        while let Some(stored) = self.next(">", tally.next).await? {
            charge(&mut tally, &stored);
            tally.next = stored.sequence + 1;
            match sweep.visit(stored).await {
                Ok(removed) => refund(&mut tally, &removed),
                Err(error) => tracing::warn!(error = format!("{error:#}"), "a message was kept"),
            }
        }
        self.change_record(RecordKind::SPACE, &tally_id(), |_| Some(tally.clone())).await?;
        Ok(true)
    }
}

impl<K: HistoryLookup> Sweep<'_, K> {
    /// Removes the message if it has expired, and returns what was removed. If that can't be decided, it
    /// returns an error and keeps the message.
    async fn visit(&self, stored: Stored) -> Result<Vec<Stored>> {
        let key = Key::parse(&stored.subject);
        let is_junk = !stored.authentic || stored.subject == filler_of(ANSWERS);
        if !is_junk && key.as_ref().is_some_and(|key| key.kind == Kind::Answer) {
            return self.visit_answer(stored).await;
        }
        let has_expired = stored.age() >= self.retention;
        match is_junk || (has_expired && !self.is_needed(&stored, key).await?) {
            true => self.bus.remove_all(vec![stored], Removal::Unlink).await,
            false => Ok(Vec::new()),
        }
    }

    async fn visit_answer(&self, stored: Stored) -> Result<Vec<Stored>> {
        let conversation = stored.subject.rsplit_once(".r").map_or("", |(_, id)| id);
        let (end, has_expired) = (self.ends.get(conversation), stored.age() >= self.retention);
        if end.is_none() && !has_expired {
            return Ok(Vec::new());
        }
        let Some(entry) = self.bus.entry(stored).await? else { return Ok(Vec::new()) };
        let (id, accepted) = (&entry.key.question, entry.accepted()?);
        if end.is_some_and(|end| accepted.accepted_at.as_millisecond() <= *end) {
            return self.bus.on_behalf_of(&accepted.caller.user).erase_question(id).await;
        }
        let is_wanted = !has_expired
            || self.bus.read_confirmed(&Key::share(id)).await?.is_some()
            || self.keeper.is_kept(&accepted).await?;
        if is_wanted { Ok(Vec::new()) } else { self.bus.remove_answer(id, Removal::Unlink).await }
    }

    /// Whether a message other than an answer must be kept after the retention period.
    async fn is_needed(&self, stored: &Stored, key: Option<Key>) -> Result<bool> {
        let has_answer =
            async |id: &str| anyhow::Ok(self.bus.read_confirmed(&Key::answer(id)).await?.is_some());
        match key {
            // A sign-out has no owner.
            Some(Key { kind: Kind::Ended, .. }) => {
                Ok(stored.owner().is_none() && stored.age() < LONGEST_SESSION)
            }
            Some(Key { kind: Kind::Share, question, .. }) => has_answer(&question).await,
            Some(key @ Key { kind: Kind::Thread, .. }) => {
                let thread = Entry::new(key, 0, self.bus.value_of(stored.clone()).await?);
                has_answer(&thread.decode::<Thread>()?.question_id).await
            }
            Some(_) => Ok(false),
            None => match stored.subject.split('.').collect::<Vec<_>>()[..] {
                ["history", ..] => Ok(true),
                // A part of a large answer.
                ["answers", question, "answer", ..] => has_answer(question).await,
                _ => Ok(false),
            },
        }
    }
}

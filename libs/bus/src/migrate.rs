//! Moves what format 1 kept in the stream `LEDGER`, and its history in `RECORDS`, to format 2.
//!
//! The old stream is sealed, copied and only then deleted. Every copy is a write-once entry, so a
//! migration that is killed starts again from the beginning and skips what it has done.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use anyhow::{Context, Result};
use async_nats::jetstream::consumer;
use async_nats::jetstream::stream::{self, Info};
use bytes::Bytes;
use futures::{StreamExt, TryStreamExt};
use plumbline_proto::{HistoryItem, RetryOutcome, UsageCursor, format_label};
use prost::Message;

use crate::contexts::POINTERS;
use crate::layout::{OLD_LEDGER, RECORDS};
use crate::store::{Labels, Stored};
use crate::{
    Bus, Entry, Key, Kind, RecordKind, Step, conversation_id, question_id, usage_cursor_id,
};

const OLD_HISTORY: &str = "records.history.*.*.*";
const READ_AHEAD: usize = 32;

struct Migration<'a> {
    bus: &'a Bus,
    queues: Vec<consumer::Info>,
    /// The sequence at which each conversation was last deleted.
    ends: HashMap<String, u64>,
    deleted: BTreeSet<String>,
    /// The steps of each question that has no answer so far.
    open: HashMap<String, Vec<Entry>>,
    /// The last version of each entry that could be written over, by its subject.
    last_versions: BTreeMap<String, (Entry, Labels)>,
    /// The new id of each dead letter, by its old one.
    letters: HashMap<u64, u64>,
    /// For each kind that usage reads: its old cursor, and the new one so far.
    cursors: Vec<(Kind, u64, u64)>,
}

impl Bus {
    /// Stops the old services' writes, and keeps the old release from opening the streams again. It also
    /// removes the size limit, which frees the space that NATS had reserved.
    pub(crate) async fn seal_old_ledger(&self, old: &Info) -> Result<()> {
        let config = stream::Config {
            description: Some(format_label()),
            sealed: true,
            max_age: Default::default(),
            max_bytes: -1,
            ..old.config.clone()
        };
        if !old.config.sealed {
            self.jetstream.update_stream(config).await.context("can't seal the stream LEDGER")?;
        }
        Ok(())
    }

    /// The new streams must exist, and have no layout yet.
    pub(crate) async fn copy_old_ledger(&self) -> Result<()> {
        // An old gateway that reads these in the new format tells its clients to upgrade.
        if let (Some(pointers), sequence) =
            self.latest::<plumbline_proto::Pointers>(POINTERS).await?
        {
            self.put(POINTERS, pointers.encode_to_vec().into(), Some(sequence)).await?;
        }
        let old = self.jetstream.get_stream(OLD_LEDGER).await?;
        let mut migration = Migration::new(self, old.consumers().try_collect().await?).await?;
        let state = &old.cached_info().state;
        let sequences = futures::stream::iter(state.first_sequence.max(1)..=state.last_sequence);
        let read = |sequence| async move {
            anyhow::Ok(self.next("ledger.>", sequence).await?.filter(|it| it.sequence == sequence))
        };
        let mut messages = sequences.map(read).buffered(READ_AHEAD);
        while let Some(stored) = messages.try_next().await? {
            if let Some(stored) = stored {
                migration.take(stored).await?;
            }
        }
        migration.finish().await?;
        self.copy_old_history().await
    }

    async fn copy_old_history(&self) -> Result<()> {
        // An erased item is an empty value.
        let items = self.latest_values(OLD_HISTORY).await?;
        for (subject, value) in items.into_iter().filter(|(_, value)| !value.is_empty()) {
            let owner = HistoryItem::decode(value.clone())?.user;
            let subject = subject.trim_start_matches("records.");
            self.on_behalf_of(&owner).put(subject, value, Some(0)).await?;
        }
        Ok(())
    }

    /// `RECORDS` allows no deletion, so each item of history is pushed out by an empty message,
    /// while the stream keeps one version of a subject. The caller sets its limits again.
    pub(crate) async fn drop_old_ledger(&self) -> Result<()> {
        let config = self.jetstream.get_stream(RECORDS).await?.cached_info().config.clone();
        let config = stream::Config { max_messages_per_subject: 1, max_bytes: -1, ..config };
        self.jetstream.update_stream(config).await?;
        for item in self.matching(OLD_HISTORY).await?.into_iter().filter(|it| it.authentic) {
            self.jetstream.publish(item.subject, Bytes::new()).await?.await?;
        }
        self.jetstream.delete_stream(OLD_LEDGER).await.context("can't delete the stream LEDGER")?;
        Ok(())
    }
}

impl<'a> Migration<'a> {
    async fn new(bus: &'a Bus, queues: Vec<consumer::Info>) -> Result<Self> {
        let marks = bus.matching("ledger.*.ended.*.*").await?.into_iter().filter(|it| it.authentic);
        let ends = marks.filter_map(|it| Some((Key::parse(&it.subject)?.question, it.sequence)));
        let mut cursors = Vec::new();
        for kind in [Kind::Answer, Kind::Feedback] {
            let id = question_id(&[&kind.to_string()]);
            let old: Option<UsageCursor> = bus.record(RecordKind::CURSORS, &id).await?;
            cursors.push((kind, old.map_or(1, |it| it.next), 1));
        }
        let (deleted, open, last_versions, letters) = Default::default();
        let ends = ends.collect();
        Ok(Self { bus, queues, ends, deleted, open, last_versions, letters, cursors })
    }

    async fn take(&mut self, stored: Stored) -> Result<()> {
        // A value's parts are read with it.
        let Some(key) = Key::parse(&stored.subject).filter(|_| stored.authentic) else {
            return Ok(());
        };
        let id = key.question.clone();
        let is_unreachable = key.kind != Kind::Fault && self.deleted.contains(&id);
        // Nothing reads the steps that follow an answer or that belong to a direct query, so they are skipped.
        let is_step = key.kind.is_work() || key.kind == Kind::Answer;
        if is_unreachable || (is_step && key.kind != Kind::Accepted && !self.open.contains_key(&id))
        {
            return Ok(());
        }
        let (sequence, written_at_ms) = (stored.sequence, Some(stored.written_at_ms()));
        let labels = Labels { written_at_ms, handled: self.handled(&key, sequence), owner: None };
        let entry = Entry::new(key, sequence, self.bus.value_of(stored).await?);
        let bus = self.bus.labelled(labels.clone());
        let written = match entry.key.kind {
            Kind::Accepted => return self.begin(entry, &bus).await,
            kind if kind.is_work() => {
                self.open.entry(id).or_default().push(entry);
                return Ok(());
            }
            Kind::Thread | Kind::Share | Kind::Ended => {
                self.last_versions.insert(entry.key.subject(), (entry, labels));
                return Ok(());
            }
            Kind::Answer => {
                let steps = self.open.remove(&id).unwrap_or_default();
                let Ok(answer) = entry.decode() else { return Ok(()) };
                bus.keep(&steps, &answer).await?
            }
            _ => {
                let (key, value) = self.with_new_ids(&entry);
                bus.write_once(&key, &bus.address(&key).await?, value).await?
            }
        };
        if entry.key.kind == Kind::Fault {
            self.letters.insert(sequence, written.sequence());
        }
        for (kind, old, new) in &mut self.cursors {
            if *kind == entry.key.kind && sequence < *old {
                *new = written.sequence() + 1;
            }
        }
        Ok(())
    }

    /// Format 1 only marked a conversation as deleted, and kept its questions. Those are not copied.
    async fn begin(&mut self, acceptance: Entry, bus: &Bus) -> Result<()> {
        let Ok(accepted) = acceptance.accepted() else { return Ok(()) };
        let (id, user) = (acceptance.key.question.clone(), &accepted.caller.user);
        let end = self.ends.get(&conversation_id(user, &accepted.request.conversation_id));
        if end.is_some_and(|end| *end > acceptance.sequence) {
            bus.on_behalf_of(user).write(&Key::ended(&id), &()).await?;
            self.deleted.insert(id);
        } else {
            self.open.insert(id, vec![acceptance]);
        }
        Ok(())
    }

    /// The queues that had finished with the entry. A handler is safe to run twice, so an entry that
    /// was acked ahead of an earlier one may be left out.
    fn handled(&self, key: &Key, sequence: u64) -> Option<String> {
        let suffix = format!("-{}", key.kind);
        let is_done = |queue: &&consumer::Info| {
            let is_idle = queue.num_pending == 0 && queue.num_ack_pending == 0;
            queue.name.ends_with(&suffix)
                && (is_idle || sequence <= queue.ack_floor.stream_sequence)
        };
        let names: Vec<&str> = self.queues.iter().filter(is_done).map(|it| &*it.name).collect();
        Some(format!("[{}]", names.join(" ")))
    }

    /// A dead letter's id is its sequence, which its retry and the retry's outcome name.
    fn with_new_ids(&self, entry: &Entry) -> (Key, Bytes) {
        let new_id = |old: &str| self.letters.get(&old.parse().ok()?);
        let step = entry.key.step.to_string();
        let Some(old) = step.strip_prefix("retry") else {
            return (entry.key.clone(), entry.payload.clone());
        };
        let step = new_id(old).map_or(Step::retry(0), |id| Step::retry(*id));
        let outcome =
            entry.decode::<RetryOutcome>().ok().filter(|_| entry.key.kind == Kind::Outcome);
        let value = match outcome.and_then(|it| new_id(&it.dead_letter_id)) {
            Some(id) => RetryOutcome { dead_letter_id: id.to_string() }.encode_to_vec().into(),
            None => entry.payload.clone(),
        };
        (entry.key.sibling(entry.key.kind, step), value)
    }

    async fn finish(self) -> Result<()> {
        let copy = async |entry: Entry, labels: Labels| {
            let bus = self.bus.labelled(labels);
            bus.write_once(&entry.key, &bus.address(&entry.key).await?, entry.payload).await
        };
        for (entry, labels) in self.last_versions.into_values() {
            // Format 2 has no entry for a share that was withdrawn.
            if entry.key.kind != Kind::Share || entry.decode() == Ok(true) {
                copy(entry, labels).await?;
            }
        }
        // Every step is handled again. Its handler finds any results that were already stored.
        let again = Labels { handled: Some("[]".into()), ..Default::default() };
        for mut steps in self.open.into_values() {
            // A question on which no specialist's model has worked starts again at the router.
            if !steps.iter().any(|step| step.key.kind == Kind::Turn) {
                steps.retain(|step| matches!(step.key.kind, Kind::Accepted | Kind::Cancel));
            }
            for step in steps {
                copy(step, again.clone()).await?;
            }
        }
        for (kind, _, next) in self.cursors {
            let id = usage_cursor_id(kind);
            self.bus
                .change_record(RecordKind::CURSORS, &id, |_| Some(UsageCursor { next }))
                .await?;
        }
        Ok(())
    }
}

//! Removes finished work, and whatever a person deletes. Only the gateway may do this.

use anyhow::{Context, Result, bail};
use async_nats::jetstream::ErrorCode;
use async_nats::jetstream::response::Response;
use jiff::Timestamp;
use plumbline_proto::ConversationEnd;
use serde_json::{Value, json};

use crate::archive::answer_subject;
use crate::layout::stream_of;
use crate::store::Stored;
use crate::{Bus, Identity, Key, Kind, Queue, conversation_id};

/// For each partition, the sequence before which all its work was finished.
pub struct FinishedWork(Vec<(String, u64)>);

/// What happens to the bytes of a removed message.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Removal {
    /// They stay in NATS's files until it compacts them.
    Unlink,
    Overwrite,
}

impl Bus {
    async fn request(&self, subject: String, body: Value) -> Result<Response<Value>> {
        self.with_retries(|| async { Ok(self.jetstream.request(subject.clone(), &body).await?) })
            .await
    }

    /// Whether it was this call that removed the message.
    pub(crate) async fn remove(&self, stored: &Stored, how: Removal) -> Result<bool> {
        let request = format!("STREAM.MSG.DELETE.{}", stream_of(&stored.subject));
        let body = json!({ "seq": stored.sequence, "no_erase": how == Removal::Unlink });
        let Response::Err { error } = self.request(request, body).await? else { return Ok(true) };
        // NATS has one code for every failure of a deletion.
        match self.next(&stored.subject, stored.sequence).await? {
            Some(it) if it.sequence == stored.sequence => bail!("can't remove a message: {error}"),
            _ => Ok(false),
        }
    }

    /// Returns those that this call removed.
    pub(crate) async fn remove_all(&self, all: Vec<Stored>, how: Removal) -> Result<Vec<Stored>> {
        let mut removed = Vec::new();
        for stored in all {
            if self.remove(&stored, how).await? {
                removed.push(stored);
            }
        }
        Ok(removed)
    }

    /// Removes an entry. It needs no free space.
    pub async fn delete(&self, key: &Key) -> Result<()> {
        // The read fails if the entry has a newer format, which must not be deleted.
        self.read(key).await?;
        let versions = self.matching(&self.address(key).await?).await?;
        self.refund(&self.remove_all(versions, Removal::Unlink).await?).await;
        Ok(())
    }

    /// Removes a finished question's steps now, rather than with the rest of [`FinishedWork`].
    pub async fn discard_work(&self, question: &str) -> Result<()> {
        self.remove_work(question, Removal::Unlink).await
    }

    async fn remove_work(&self, question: &str, how: Removal) -> Result<()> {
        let filter = format!("{}.{question}.>", self.work_prefix(question).await?);
        let mut steps = self.matching(&filter).await?;
        // A worker may not have seen the cancellation yet.
        steps.retain(|it| Key::parse(&it.subject).is_none_or(|key| key.kind != Kind::Cancel));
        self.remove_all(steps, how).await.map(drop)
    }

    /// Removes an answer with its share and feedback. Its dead letters stay.
    pub(crate) async fn remove_answer(&self, question: &str, how: Removal) -> Result<Vec<Stored>> {
        let kind = |stored: &Stored| Key::parse(&stored.subject).map(|key| key.kind);
        let mut all = self.matching(&format!("answers.{question}.>")).await?;
        all.retain(|it| !matches!(kind(it), Some(Kind::Fault | Kind::Ended)));
        // Remove the answer last, so that a later sweep can finish an interrupted removal.
        all.sort_by_key(|it| kind(it) == Some(Kind::Answer));
        self.remove_all(all, how).await
    }

    /// Overwrites all of a question, and leaves a mark that keeps its id from being used again.
    pub(crate) async fn erase_question(&self, question: &str) -> Result<Vec<Stored>> {
        let mark = Key::ended(question);
        let is_marked = self.write(&mark, &()).await.is_ok();
        self.remove_work(question, Removal::Overwrite).await?;
        let removed = self.remove_answer(question, Removal::Overwrite).await?;
        if !is_marked {
            // If the stream was full, the removal has made space for the marker.
            self.write(&mark, &()).await?;
        }
        Ok(removed)
    }

    /// Deletes a conversation's questions, and returns whether it had any. `latest` is when the last one was
    /// accepted. A question that is still in progress becomes unreadable at once, and a later sweep erases it.
    pub async fn end_conversation(
        &self,
        user: &str,
        conversation: &str,
        latest: Option<Timestamp>,
    ) -> Result<bool> {
        let (bus, id) = (self.on_behalf_of(user), conversation_id(user, conversation));
        let answers = self.matching(&answer_subject("*", &id)).await?;
        if answers.is_empty() && latest.is_none() {
            return Ok(false);
        }
        // Another gateway's clock may be ahead.
        let at_ms = Timestamp::now().max(latest.unwrap_or_default()).as_millisecond();
        let (mark, end) = (Key::ended(&id), ConversationEnd { at_ms });
        let is_marked = bus.replace(&mark, &end).await.is_ok();
        let answers = answers.iter().filter(|it| it.authentic);
        for key in answers.filter_map(|it| Key::parse(&it.subject)) {
            self.refund(&bus.erase_question(&key.question).await?).await;
        }
        if !is_marked {
            bus.replace(&mark, &end).await?;
        }
        Ok(true)
    }

    /// The critic acks an acceptance only once the question has an answer, and the sql-executor a
    /// request once it has a receipt. All other work follows one of those two.
    pub async fn finished_work(&self) -> Result<FinishedWork> {
        let queues = [(Identity::Critic, Kind::Accepted), (Identity::Executor, Kind::Request)];
        let names = queues.map(|(identity, kind)| Queue { identity, kind }.name());
        let mut finished = Vec::new();
        for name in self.layout().await?.work_streams() {
            let stream = self.jetstream.get_stream(&name).await?;
            let state = &stream.cached_info().state;
            let mut end = state.last_sequence + 1;
            for queue in &names {
                let queue = stream.consumer_info(queue).await?;
                if queue.num_pending > 0 || queue.num_ack_pending > 0 {
                    end = end.min(queue.ack_floor.stream_sequence + 1);
                }
            }
            // NATS treats a purge up to sequence 1 as a purge of everything.
            if state.messages > 0 && end > state.first_sequence.max(1) {
                finished.push((name, end));
            }
        }
        Ok(FinishedWork(finished))
    }

    /// Removes finished work. Call it some time after [`Self::finished_work`], so that each receipt has been
    /// read.
    pub async fn trim(&self, FinishedWork(finished): FinishedWork) -> Result<()> {
        for (stream, end) in finished {
            let reply = self.request(format!("STREAM.PURGE.{stream}"), json!({ "seq": end })).await;
            match reply.with_context(|| format!("can't trim {stream}"))? {
                Response::Err { error } if error.error_code() != ErrorCode::STREAM_NOT_FOUND => {
                    bail!("can't trim {stream}: {error}")
                }
                _ => {}
            }
        }
        Ok(())
    }
}

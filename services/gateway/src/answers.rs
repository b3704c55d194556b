//! Reads a question's progress and answer from the ledger.

use std::time::Duration;

use anyhow::Result;
use futures::stream::{self, BoxStream, StreamExt, TryStreamExt};
use plumbline_bus::{Accepted, Entry, Key, Kind, is_question_id};
use plumbline_proto::{Acceptance, Answer, Caller, Cancellation, Code, Event, event};
use tokio::time::{Instant, timeout_at};

use crate::error::ApiError;
use crate::progress::Reporter;
use crate::{Gateway, recall};

/// How long after the deadline the critic has to say that it has passed.
pub const GRACE: Duration = Duration::from_secs(15);

pub type Events = BoxStream<'static, Result<Event, ApiError>>;

/// An accepted question that a caller is asking about.
pub struct Question {
    pub id: String,
    pub accepted: Accepted,
    /// Its answer with its steps, if it had one when it was read.
    pub kept: Option<Entry>,
}

impl Question {
    pub fn new(id: String, acceptance: Acceptance) -> Result<Self> {
        Ok(Self { id, accepted: Accepted::new(Some(acceptance))?, kept: None })
    }

    /// From its acceptance, or its answer.
    pub fn from_entry(entry: Entry) -> Result<Self> {
        let (id, accepted) = (entry.key.question.clone(), entry.accepted()?);
        Ok(Self { id, accepted, kept: (entry.key.kind == Kind::Answer).then_some(entry) })
    }

    fn give_up_at(&self) -> Instant {
        self.accepted.deadline_instant() + GRACE
    }
}

impl Gateway {
    /// `None` too for another user's question, so that its existence isn't revealed.
    pub async fn find(&self, caller: &Caller, id: &str) -> Result<Option<Question>> {
        Ok(self.anyones(id).await?.filter(|question| question.accepted.caller.user == caller.user))
    }

    /// The question, whoever asked it, unless its conversation was deleted.
    pub async fn anyones(&self, id: &str) -> Result<Option<Question>> {
        if !is_question_id(id) {
            return Ok(None);
        }
        let entry = match self.bus.read(&Key::answer(id)).await? {
            None => self.bus.read_confirmed(&Key::accepted(id)).await?,
            answer => answer,
        };
        let Some(entry) = entry else { return Ok(None) };
        let question = Question::from_entry(entry)?;
        Ok((!self.is_deleted(&question).await?).then_some(question))
    }

    /// The caller's own question, if they still have the rights to its answer.
    pub async fn question(&self, caller: &Caller, id: &str) -> Result<Question, ApiError> {
        let question = self.find(caller, id).await?.ok_or_else(no_such_question)?;
        self.check_rights(caller, &question).await.map(|()| question)
    }

    /// The answer as it is stored, if there is one yet.
    pub async fn stored_answer(&self, question: &Question) -> Result<Option<Answer>> {
        match &question.kept {
            Some(entry) => Ok(Some(entry.decode()?)),
            None => self.bus.get_confirmed(&Key::answer(&question.id)).await,
        }
    }

    /// The answer, if there is one yet.
    pub async fn answer(&self, question: &Question) -> Result<Answer, ApiError> {
        let answer = self.stored_answer(question).await?.ok_or_else(|| {
            ApiError::new(Code::NotAnsweredYet, "The question is still being answered.")
        })?;
        Ok(recall::marked(&self.bus, question.accepted.accepted_at, answer).await?)
    }

    pub async fn await_answer(&self, question: &Question) -> Result<Answer, ApiError> {
        let entry =
            timeout_at(question.give_up_at(), self.bus.wait_for(&Key::answer(&question.id))).await;
        let Ok(entry) = entry else { return Err(overdue(&question.id)) };
        let answer = entry?.decode().map_err(anyhow::Error::from)?;
        Ok(recall::marked(&self.bus, question.accepted.accepted_at, answer).await?)
    }

    pub async fn cancel(&self, question: &Question) -> Result<Answer, ApiError> {
        if question.kept.is_none() {
            self.bus.write(&Key::cancel(&question.id), &Cancellation::default()).await?;
        }
        self.await_answer(question).await
    }

    /// Every event from the acceptance on. The last is the answer, or an error.
    pub async fn events(&self, question: &Question) -> Result<Events, ApiError> {
        let following = self.bus.follow(&question.id).await?;
        let (id, give_up_at) = (question.id.clone(), question.give_up_at());
        let batches =
            stream::unfold(Some((following, id, Reporter::default())), move |state| async move {
                let (mut following, id, mut reporter) = state?;
                let entry = match timeout_at(give_up_at, following.next()).await {
                    Ok(entry) => Ok(entry),
                    Err(_) => Err(overdue(&id)),
                };
                match entry.and_then(|entry| Ok(entry?)) {
                    Ok(entry) if entry.key.kind != Kind::Answer => {
                        let steps = reporter.report(&entry).into_iter().map(event::Kind::Progress);
                        let events = steps
                            .map(|kind| Ok(Event { id: id.clone(), kind: Some(kind) }))
                            .collect();
                        Some((events, Some((following, id, reporter))))
                    }
                    last => {
                        let answer = last
                            .and_then(|entry| Ok(entry.decode().map_err(anyhow::Error::from)?));
                        Some((
                            vec![answer.map(|answer| Event {
                                id,
                                kind: Some(event::Kind::Answer(answer)),
                            })],
                            None,
                        ))
                    }
                }
            });
        let (bus, asked_at) = (self.bus.clone(), question.accepted.accepted_at);
        let mark = move |event| recall::marked_event(bus.clone(), asked_at, event);
        Ok(batches.flat_map(stream::iter).and_then(mark).boxed())
    }
}

pub fn no_such_question() -> ApiError {
    ApiError::not_found("You have no question with that id.")
}

fn overdue(id: &str) -> ApiError {
    let message = format!(
        "The critic has published no answer, and may be down. Ask for /api/v1/answers/{id} later."
    );
    ApiError::new(Code::Timeout, message)
}

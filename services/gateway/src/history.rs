//! Conversations that are kept on the server. A store has their titles and questions; the answers
//! stay in their stream, so that no result is copied to where other rights apply.

mod agentstate;
mod hosted;
mod local;
mod outbox;
mod store;

use anyhow::Result;
use futures::stream::{self, StreamExt, TryStreamExt};
use jiff::Timestamp;
use plumbline_bus::Accepted;
use plumbline_proto::{
    Caller, Code, Conversation, ConversationList, ConversationTurn, HistoryAction, HistoryItem,
};

pub use self::store::Store;
use crate::Gateway;
use crate::answers::Question;
use crate::error::ApiError;

const TITLE_CHARACTERS: usize = 120;
/// What a store keeps of a question. Its answer has all of it.
const QUESTION_CHARACTERS: usize = 500;

impl Gateway {
    /// A store that fails may cost the question its place in the history, but never its answer.
    pub async fn remember(&self, question: &Question) {
        let request = &question.accepted.request;
        let is_automatic = request.evaluation || request.channel == plumbline_proto::SAVED;
        if self.config.history.is_none() || is_automatic {
            return;
        }
        let turn = HistoryItem {
            answer_id: question.id.clone(),
            text: line(&request.message, QUESTION_CHARACTERS),
            at_ms: question.accepted.accepted_at.as_millisecond(),
            ..place(&question.accepted.caller.user, &request.conversation_id)
        };
        let outcome = match self.config.history {
            Some(Store::Hosted(_)) => {
                self.bus.keep_history(&outbox::address(&turn), &turn).await.map_err(ApiError::from)
            }
            _ => self.write_turn(turn).await,
        };
        plumbline_runtime::telemetry::metrics::chore("history", outcome.is_ok());
        if let Err(failure) = outcome {
            tracing::warn!(question = question.id, error = %failure.error, "history was not kept");
        }
    }

    /// Whether the question is of a conversation that the server keeps for a person. A Slack channel
    /// could never delete its own.
    pub async fn is_in_history(&self, question: &Accepted) -> Result<bool, ApiError> {
        let Accepted { caller, request, .. } = question;
        Ok(self.config.history.is_some()
            && caller.is_person()
            && self.kept(caller, &request.conversation_id).await?.0.is_some())
    }

    async fn write_turn(&self, turn: HistoryItem) -> Result<(), ApiError> {
        let (place, at_ms) = (place(&turn.user, &turn.conversation_id), turn.at_ms);
        let title = match self.read(place.clone()).await?.0 {
            Some(title) => HistoryItem { at_ms: at_ms.max(title.at_ms), ..title },
            None => HistoryItem { text: line(&turn.text, TITLE_CHARACTERS), at_ms, ..place },
        };
        self.act(HistoryAction::Write, title).await?;
        self.act(HistoryAction::Write, turn).await.map(drop)
    }

    pub async fn conversations(&self, caller: &Caller) -> Result<ConversationList, ApiError> {
        self.send_waiting(Some(&caller.user)).await?;
        let titles = self.act(HistoryAction::List, place(&caller.user, "")).await?;
        Ok(ConversationList { conversations: titles.into_iter().map(summary).collect() })
    }

    pub async fn conversation(&self, caller: &Caller, id: &str) -> Result<Conversation, ApiError> {
        let (title, turns) = self.kept(caller, id).await?;
        let title = title.ok_or_else(no_such_conversation)?;
        let turns = stream::iter(turns.into_iter().rev()).map(|turn| self.turn(caller, turn));
        Ok(Conversation { turns: turns.buffered(8).try_collect().await?, ..summary(title) })
    }

    async fn turn(&self, caller: &Caller, item: HistoryItem) -> Result<ConversationTurn, ApiError> {
        let HistoryItem { answer_id, text, at_ms, .. } = item;
        let turn = ConversationTurn { answer_id, asked_at: time(at_ms), ..Default::default() };
        let Some(question) = self.find(caller, &turn.answer_id).await? else {
            return Ok(ConversationTurn { question: text, expired: true, ..turn });
        };
        if !self.has_rights(caller, &question).await? {
            return Ok(ConversationTurn { question: text, withheld: true, ..turn });
        }
        let answer = match self.answer(&question).await {
            Err(error) if error.is(Code::NotAnsweredYet) => None,
            answer => Some(answer?),
        };
        Ok(ConversationTurn { question: question.accepted.request.message, answer, ..turn })
    }

    pub async fn rename_conversation(
        &self,
        caller: &Caller,
        id: &str,
        title: &str,
    ) -> Result<Conversation, ApiError> {
        let old = self.kept(caller, id).await?.0.ok_or_else(no_such_conversation)?;
        let text = line(title, TITLE_CHARACTERS + 1);
        if !(1..=TITLE_CHARACTERS).contains(&text.chars().count()) {
            return Err(ApiError::invalid("title must have from 1 to 120 characters."));
        }
        let title = HistoryItem { text, ..old };
        self.act(HistoryAction::Write, title.clone()).await?;
        Ok(summary(title))
    }

    /// It also serves a conversation that only a browser has kept, whose answers are here too.
    pub async fn delete_conversation(&self, caller: &Caller, id: &str) -> Result<(), ApiError> {
        let had_questions = self.end_conversation(caller, id).await?;
        let is_kept = self.config.history.is_some() && self.kept(caller, id).await?.0.is_some();
        if is_kept {
            self.act(HistoryAction::Erase, place(&caller.user, id)).await?;
        }
        if had_questions || is_kept { Ok(()) } else { Err(no_such_conversation()) }
    }

    /// A conversation's title, and its questions from the latest back.
    async fn kept(
        &self,
        caller: &Caller,
        id: &str,
    ) -> Result<(Option<HistoryItem>, Vec<HistoryItem>), ApiError> {
        if !crate::accept::is_id(id) {
            return Err(no_such_conversation());
        }
        self.send_waiting(Some(&caller.user)).await?;
        self.read(place(&caller.user, id)).await
    }

    async fn read(
        &self,
        place: HistoryItem,
    ) -> Result<(Option<HistoryItem>, Vec<HistoryItem>), ApiError> {
        let items = self.act(HistoryAction::Read, place).await?;
        let (mut titles, turns): (Vec<_>, _) =
            items.into_iter().partition(|it| it.answer_id.is_empty());
        Ok((titles.pop(), turns))
    }

    async fn act(
        &self,
        action: HistoryAction,
        item: HistoryItem,
    ) -> Result<Vec<HistoryItem>, ApiError> {
        let message = "History is kept in the browser. The server keeps it for signed-in users, \
                       with AGENT_CONVERSATION_PERSISTENCE=true.";
        let store = self.config.history.as_ref();
        let store = store.ok_or_else(|| ApiError::new(Code::HistoryOff, message))?;
        Ok(store.act(&self.bus, action, item).await?)
    }
}

fn place(user: &str, conversation: &str) -> HistoryItem {
    let (user, conversation_id) = (user.to_owned(), conversation.to_owned());
    HistoryItem { user, conversation_id, ..Default::default() }
}

fn summary(title: HistoryItem) -> Conversation {
    let updated_at = time(title.at_ms);
    Conversation { id: title.conversation_id, title: title.text, updated_at, turns: Vec::new() }
}

fn time(at_ms: i64) -> String {
    Timestamp::from_millisecond(at_ms).unwrap_or_default().to_string()
}

/// The start of a text, on one line. PostgreSQL can't hold every control character.
fn line(text: &str, characters: usize) -> String {
    plumbline_runtime::text::one_line(text).chars().take(characters).collect()
}

fn no_such_conversation() -> ApiError {
    ApiError::not_found("You have no conversation with that id.")
}

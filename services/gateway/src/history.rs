//! Conversations that are kept on the server. A store has their titles and questions; the answers
//! stay in their stream, so that no result is copied to where other rights apply.

mod local;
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
    /// A store that fails costs the question its place in the history, and not its answer.
    pub async fn remember(&self, question: &Question) {
        let request = &question.accepted.request;
        let is_automatic = request.evaluation || request.channel == plumbline_proto::SAVED;
        if self.config.history.is_none() || is_automatic {
            return;
        }
        let outcome = self.write_turn(question).await;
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

    async fn write_turn(&self, Question { id, accepted, .. }: &Question) -> Result<(), ApiError> {
        let (request, at_ms) = (&accepted.request, accepted.accepted_at.as_millisecond());
        let place = place(&accepted.caller, &request.conversation_id);
        let (title, _) = self.kept(&accepted.caller, &request.conversation_id).await?;
        let title = match title {
            Some(title) => HistoryItem { at_ms: at_ms.max(title.at_ms), ..title },
            None => HistoryItem {
                text: line(&request.message, TITLE_CHARACTERS),
                at_ms,
                ..place.clone()
            },
        };
        self.act(HistoryAction::Write, title).await?;
        let text = line(&request.message, QUESTION_CHARACTERS);
        let turn = HistoryItem { answer_id: id.clone(), text, at_ms, ..place };
        self.act(HistoryAction::Write, turn).await.map(drop)
    }

    pub async fn conversations(&self, caller: &Caller) -> Result<ConversationList, ApiError> {
        let titles = self.act(HistoryAction::List, place(caller, "")).await?;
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
            self.act(HistoryAction::Erase, place(caller, id)).await?;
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
        let items = self.act(HistoryAction::Read, place(caller, id)).await?;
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

fn place(caller: &Caller, conversation: &str) -> HistoryItem {
    let (user, conversation_id) = (caller.user.clone(), conversation.to_owned());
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

//! The Vercel AI SDK's way to ask: the client sends its whole chat each time.
//!
//! The client can edit a message or have it answered again, so its chat, and not the conversation's
//! latest question, says what a question follows. What is remembered still comes from the ledger:
//! the client's copy of an answer is never read.

use anyhow::Result;
use plumbline_bus::{Key, Kind, Step, question_id};
use plumbline_proto::{AskRequest, Caller, Thread};
use serde::Deserialize;

use crate::Gateway;
use crate::accept::check;
use crate::answers::Question;
use crate::error::ApiError;

pub struct Chat {
    pub id: String,
    pub messages: Vec<ChatMessage>,
}

#[derive(Deserialize)]
pub struct ChatMessage {
    id: Option<String>,
    role: String,
    parts: Option<Vec<Part>>,
    /// The form before version 5 of the SDK.
    content: Option<Content>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "text, or a list of parts")]
enum Content {
    Text(String),
    Parts(Vec<Part>),
}

#[derive(Deserialize)]
struct Part {
    r#type: String,
    text: Option<String>,
}

impl ChatMessage {
    fn is_question(&self) -> bool {
        self.role == "user"
    }

    fn parts(&self) -> &[Part] {
        match (&self.parts, &self.content) {
            (Some(parts), _) if !parts.is_empty() => parts,
            (_, Some(Content::Parts(parts))) => parts,
            _ => &[],
        }
    }

    fn text(&self) -> String {
        match (self.parts(), &self.content) {
            ([], Some(Content::Text(text))) => text.clone(),
            (parts, _) => {
                let texts = parts.iter().filter(|part| part.r#type == "text");
                texts.filter_map(|part| part.text.as_deref()).collect::<Vec<_>>().join("\n")
            }
        }
    }
}

impl Gateway {
    pub async fn accept_chat(
        &self,
        caller: Caller,
        chat: Chat,
        mut request: AskRequest,
    ) -> Result<Question, ApiError> {
        let last = chat.messages.split_last().filter(|(last, _)| last.is_question());
        let (last, earlier) =
            last.ok_or_else(|| ApiError::invalid("The last of messages must have the role user."))?;
        // An answer that left an attachment unread would seem to have taken it into account.
        if last.parts().iter().any(|part| part.r#type != "text") {
            return Err(ApiError::invalid("A question may hold only text, and no attachment."));
        }
        if !request.message.is_empty() {
            return Err(ApiError::invalid("Give message or messages, not both."));
        }
        request.message = last.text();
        let continues = earlier.iter().any(ChatMessage::is_question);
        let is_named = !request.conversation_id.is_empty();
        if !is_named {
            request.conversation_id = chat.id;
        }
        check(&request)?;

        let conversation = request.conversation_id.clone();
        let mut before = None;
        if continues {
            before = self.last_asked(&caller, &conversation, earlier).await?;
        }
        if before.is_none() && (continues || is_named) && !conversation.is_empty() {
            before = self.latest(&caller, &conversation).await?;
        }
        if let Some(before) = before.as_ref().filter(|_| conversation.is_empty()) {
            request.conversation_id.clone_from(&before.accepted.request.conversation_id);
        }
        let place = place(&caller, &conversation, &chat.messages);
        let question = self.accept_after(before, caller, request).await?;
        let bus = self.bus.on_behalf_of(&question.accepted.caller.user);
        bus.replace(&place, &Thread { question_id: question.id.clone() }).await?;
        Ok(question)
    }

    /// The question that these messages end with: by its answer's id, or else by their words.
    async fn last_asked(
        &self,
        caller: &Caller,
        conversation: &str,
        messages: &[ChatMessage],
    ) -> Result<Option<Question>> {
        let reply = messages.last().filter(|message| !message.is_question());
        if let Some(id) = reply.and_then(|message| message.id.as_deref())
            && let Some(question) = self.find(caller, id).await?
        {
            return Ok(Some(question));
        }
        match self.bus.get::<Thread>(&place(caller, conversation, messages)).await? {
            Some(thread) => self.find(caller, &thread.question_id).await,
            None => Ok(None),
        }
    }
}

/// Where the id is kept of the question that ends this run of questions.
fn place(caller: &Caller, conversation: &str, messages: &[ChatMessage]) -> Key {
    let questions = messages.iter().filter(|message| message.is_question());
    let start = question_id(&["chat", &caller.user, conversation]);
    let id = questions.fold(start, |id, message| question_id(&[&id, &message.text()]));
    Key::new(&id, Kind::Thread, Key::GATEWAY, Step::first_attempt())
}

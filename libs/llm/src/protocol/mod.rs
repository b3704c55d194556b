//! The wire protocols. Each has one file that writes its requests and one that reads its stream.

mod anthropic_request;
mod anthropic_stream;
mod chat_calls;
mod chat_request;
mod chat_stream;
mod ollama_request;
mod ollama_stream;
mod responses_request;
mod responses_stream;

use reqwest::Url;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::prompt::Prompt;
use crate::{Error, Reply};

const MAX_CALLS: usize = 128;
const INCOMPLETE: Error = Error::Broken("it ended before it was complete");

/// An API that a model is called through.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Protocol {
    /// OpenAI's Chat Completions, which most servers copy.
    #[default]
    Chat,
    /// OpenAI's Responses.
    Responses,
    /// Anthropic's Messages.
    Messages,
    /// Ollama's own chat API.
    Ollama,
}

/// Builds a reply from a response's events. A response that was not streamed is one event.
pub(crate) trait Reader: Send {
    fn add(&mut self, event: &Value) -> Result<(), Error>;

    /// Whether an event has said that nothing follows.
    fn is_done(&self) -> bool;

    fn finish(self: Box<Self>, streamed: bool) -> Result<Reply, Error>;
}

impl Protocol {
    pub(crate) const ALL: [Self; 4] = [Self::Chat, Self::Responses, Self::Messages, Self::Ollama];

    /// Its name in settings and reports.
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Chat => "chat",
            Self::Responses => "responses",
            Self::Messages => "messages",
            Self::Ollama => "ollama",
        }
    }

    pub(crate) fn path(self) -> &'static str {
        match self {
            Self::Chat => "/chat/completions",
            Self::Responses => "/responses",
            Self::Messages => "/messages",
            Self::Ollama => "/api/chat",
        }
    }

    pub(crate) fn url(self, base: &Url) -> Url {
        let path = match (self, base.path().trim_end_matches('/')) {
            // Ollama's own API is beside its OpenAI-compatible one.
            (Self::Ollama, path) => path.trim_end_matches("/v1"),
            // Anthropic's SDKs take a base without the version.
            (Self::Messages, path) if !path.ends_with("/v1") => &format!("{path}/v1"),
            (_, path) => path,
        };
        let mut url = base.clone();
        url.set_path(&format!("{path}{}", self.path()));
        url
    }

    pub(crate) fn headers(self, key: Option<&str>) -> Vec<(&'static str, String)> {
        match self {
            Self::Messages => anthropic_request::headers(key),
            _ => key.map(|key| ("authorization", format!("Bearer {key}"))).into_iter().collect(),
        }
    }

    pub(crate) fn body(self, prompt: &Prompt) -> Value {
        match self {
            Self::Chat => chat_request::body(prompt),
            Self::Responses => responses_request::body(prompt),
            Self::Messages => anthropic_request::body(prompt),
            Self::Ollama => ollama_request::body(prompt),
        }
    }

    pub(crate) fn reader(self) -> Box<dyn Reader> {
        match self {
            Self::Chat => Box::<chat_stream::Stream>::default(),
            Self::Responses => Box::<responses_stream::Stream>::default(),
            Self::Messages => Box::<anthropic_stream::Stream>::default(),
            Self::Ollama => Box::<ollama_stream::Stream>::default(),
        }
    }
}

/// The reply's own output items, for sending back. `None` if they no longer match its calls, which
/// happens when it was cut off or made calls that were forbidden.
fn original_items(reply: &Reply, call_type: &str, id_field: &str) -> Option<Vec<Value>> {
    let mut items = reply.items.clone();
    let calls: Vec<_> = items.iter_mut().filter(|item| item["type"] == call_type).collect();
    if reply.items.is_empty() || reply.cut_off || calls.len() != reply.calls.len() {
        return None;
    }
    // An id that the server repeated has been replaced.
    for (item, call) in calls.into_iter().zip(&reply.calls) {
        item[id_field] = call.id.as_str().into();
    }
    Some(items)
}

fn limit_calls(count: usize) -> Result<(), Error> {
    if count > MAX_CALLS { Err(Error::TooLarge("128 tool calls")) } else { Ok(()) }
}

/// A string as it is, and any other value as JSON. llama.cpp may send arguments as an object.
fn text_of(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        other => other.to_string(),
    }
}

/// A count of tokens, or 0 if there is none.
fn tokens(value: &Value) -> u32 {
    value.as_u64().and_then(|count| u32::try_from(count).ok()).unwrap_or(0)
}

fn elements(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().into_iter().flatten()
}

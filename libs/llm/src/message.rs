//! What is said to a model, and what it says back.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::Protocol;

/// One turn to ask for.
#[derive(Clone, Copy, Debug)]
pub struct Request<'a> {
    pub messages: &'a [Message],
    /// Give the same list on every turn. Prompt caches and Claude's thinking depend on it.
    pub tools: &'a [Tool],
    /// Asks for text only. The reply then has no calls.
    pub forbid_tools: bool,
    pub max_tokens: Option<u32>,
    /// Bounds every attempt, wait and fallback together.
    pub deadline: tokio::time::Instant,
}

/// One entry of a conversation.
#[derive(Clone, Debug, PartialEq)]
pub enum Message {
    System(String),
    User(String),
    Assistant(Reply),
    Tool { call_id: String, content: String },
}

/// A function that the model may call.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct Tool {
    pub name: String,
    pub description: String,
    /// A JSON Schema.
    pub parameters: Value,
}

/// A model's turn: text, calls or both, never neither. Its JSON form is stored, so keep it stable.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Reply {
    pub text: String,
    pub calls: Vec<ToolCall>,
    /// The model ran out of tokens. The calls may be incomplete and must not run.
    pub cut_off: bool,
    /// Estimated when the server reports none.
    pub prompt_tokens: u32,
    /// The part of `prompt_tokens` that the provider read from its cache.
    pub cached_tokens: u32,
    /// Estimated when the server reports none.
    pub completion_tokens: u32,
    /// The id, as configured, of the model that replied.
    pub model: String,
    /// The provider's reasoning fields, which go back unchanged to the same model.
    #[serde(skip_serializing_if = "Map::is_empty")]
    pub reasoning: Map<String, Value>,
    /// The Responses API's output items or the Messages API's content blocks, for the same purpose.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub items: Vec<Value>,
    /// The protocol that `reasoning` and `items` belong to.
    pub protocol: Protocol,
    /// Identifies the tools and messages that the model was sent.
    pub prompt_digest: String,
    /// How many of the oldest results were left out of the prompt, to fit the context length.
    pub omitted_results: u32,
}

/// A call that the model asks for.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ToolCall {
    /// Unique within the conversation.
    pub id: String,
    pub name: String,
    /// As the model wrote them, which may not be JSON.
    pub arguments: String,
    /// The provider's own fields, which go back unchanged to the same model.
    #[serde(skip_serializing_if = "Map::is_empty")]
    pub extra: Map<String, Value>,
}

impl ToolCall {
    pub(crate) fn has_whole_arguments(&self) -> bool {
        self.arguments.trim_end().ends_with('}')
            && serde_json::from_str::<Map<String, Value>>(&self.arguments).is_ok()
    }

    /// The arguments to send back. A server that parses them would refuse every later turn over one
    /// broken call.
    pub(crate) fn valid_arguments(&self) -> &str {
        if self.has_whole_arguments() { &self.arguments } else { "{}" }
    }

    /// The same, for a protocol that takes an object.
    pub(crate) fn input(&self) -> Map<String, Value> {
        serde_json::from_str(&self.arguments).unwrap_or_default()
    }
}

/// A rough count: four ASCII characters to a token, and a token for each other character.
pub fn estimate_tokens(text: &str) -> u32 {
    let quarters: usize = text.chars().map(|c| if c.is_ascii() { 1 } else { 4 }).sum();
    u32::try_from(quarters.div_ceil(4)).unwrap_or(u32::MAX)
}

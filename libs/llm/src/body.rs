//! A request as JSON.

use serde_json::{Map, Value, json};

use crate::models::Target;
use crate::{Error, Message, Reply, Request, ToolCall};

/// The two fields on which servers disagree. Each is changed only after a refusal that names it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Dialect {
    /// OpenAI's reasoning models refuse `max_tokens`; many other servers know nothing else.
    max_completion_tokens: bool,
    no_stream_options: bool,
}

impl Dialect {
    /// The dialect that this refusal asks for, if it asks for another.
    pub fn after(self, error: &Error) -> Option<Self> {
        let Error::Api { status: 400 | 422, message } = error else { return None };
        let next = Self {
            max_completion_tokens: self.max_completion_tokens
                || message.contains("max_completion_tokens"),
            no_stream_options: self.no_stream_options || message.contains("stream_options"),
        };
        (next != self).then_some(next)
    }
}

pub(crate) fn body(request: &Request, target: &Target, dialect: Dialect) -> Value {
    let messages: Vec<_> = request.messages.iter().map(|m| message(m, &target.id)).collect();
    let mut body = json!({"model": target.name, "messages": messages, "stream": true});
    if target.denies_data_collection {
        body["provider"] = json!({"data_collection": "deny"});
    }
    if !dialect.no_stream_options {
        body["stream_options"] = json!({"include_usage": true});
    }
    // Ollama has no `tool_choice`, so tools are forbidden by leaving them out.
    if !request.forbid_tools && !request.tools.is_empty() {
        body["tools"] = request
            .tools
            .iter()
            .map(|tool| json!({"type": "function", "function": tool}))
            .collect();
    }
    if let Some(tokens) = request.max_tokens {
        body[if dialect.max_completion_tokens { "max_completion_tokens" } else { "max_tokens" }] =
            tokens.into();
    }
    body
}

fn message(message: &Message, model: &str) -> Value {
    match message {
        Message::System(text) => json!({"role": "system", "content": text}),
        Message::User(text) => json!({"role": "user", "content": text}),
        Message::Assistant(reply) => assistant(reply, model),
        Message::Tool { call_id, content } => {
            json!({"role": "tool", "tool_call_id": call_id, "content": content})
        }
    }
}

fn assistant(reply: &Reply, model: &str) -> Value {
    // Reasoning is signed by the model that wrote it, and means nothing to a fallback.
    let is_own = reply.model.is_empty() || reply.model == model;
    let echoed = |fields: &Map<String, Value>| if is_own { fields.clone() } else { Map::new() };
    let mut message = Value::Object(echoed(&reply.reasoning));
    message["role"] = "assistant".into();
    message["content"] = reply.text.as_str().into();
    if !reply.calls.is_empty() {
        if reply.text.is_empty() {
            message["content"] = Value::Null;
        }
        message["tool_calls"] = reply.calls.iter().map(|c| call(c, echoed(&c.extra))).collect();
    }
    message
}

fn call(call: &ToolCall, extra: Map<String, Value>) -> Value {
    // A server that parses the history would refuse every later turn over one broken call.
    let arguments =
        if crate::calls::is_whole(&call.arguments) { call.arguments.as_str() } else { "{}" };
    let mut value = Value::Object(extra);
    value["id"] = call.id.as_str().into();
    value["type"] = "function".into();
    value["function"] = json!({"name": call.name, "arguments": arguments});
    value
}

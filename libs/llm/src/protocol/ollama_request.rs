//! A request to Ollama's own chat API. Its OpenAI-compatible API can neither set the context length
//! nor stop the server from silently dropping what doesn't fit.

use std::collections::HashMap;

use serde_json::{Value, json};

use crate::prompt::Prompt;
use crate::settings::Effort;
use crate::{Message, Reply, ToolCall};

pub(super) fn body(prompt: &Prompt) -> Value {
    let mut body = json!({
        "model": prompt.target.name,
        "messages": messages(&prompt.messages),
        "stream": true,
        "truncate": false,
        "shift": false,
        "options": {"num_ctx": prompt.context_length()},
    });
    if !prompt.tools.is_empty() {
        let tools = prompt.tools.iter().map(|tool| json!({"type": "function", "function": tool}));
        body["tools"] = tools.collect();
    }
    if let Some(tokens) = prompt.max_tokens {
        body["options"]["num_predict"] = tokens.into();
    }
    match prompt.effort {
        None => {}
        Some(Effort::None) => body["think"] = false.into(),
        Some(effort) => body["think"] = json!(effort.clamp(Effort::Low, Effort::High)),
    }
    body
}

fn messages(messages: &[Message]) -> Value {
    let mut names = HashMap::new();
    let mut written = Vec::new();
    for message in messages {
        written.push(match message {
            Message::System(text) => json!({"role": "system", "content": text}),
            Message::User(text) => json!({"role": "user", "content": text}),
            Message::Assistant(reply) => {
                names.extend(reply.calls.iter().map(|call| (&call.id, &call.name)));
                assistant(reply)
            }
            Message::Tool { call_id, content } => json!({
                "role": "tool", "tool_call_id": call_id, "tool_name": names.get(call_id),
                "content": content,
            }),
        });
    }
    written.into()
}

fn assistant(reply: &Reply) -> Value {
    let call = |call: &ToolCall| json!({"id": call.id, "function": {"name": call.name, "arguments": call.input()}});
    let mut message = Value::Object(reply.reasoning.clone());
    message["role"] = "assistant".into();
    message["content"] = reply.text.as_str().into();
    if !reply.calls.is_empty() {
        message["tool_calls"] = reply.calls.iter().map(call).collect();
    }
    message
}

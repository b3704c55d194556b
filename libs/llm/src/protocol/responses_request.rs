//! A request to OpenAI's Responses API. Nothing is stored there, so each request holds the whole
//! conversation, with the model's reasoning in encrypted form.

use serde_json::{Value, json};

use super::{elements, original_items};
use crate::prompt::Prompt;
use crate::{Message, Reply, Tool, ToolCall};

pub(super) fn body(prompt: &Prompt) -> Value {
    let mut body = json!({
        "model": prompt.target.name,
        "input": prompt.messages.iter().flat_map(items).collect::<Value>(),
        "stream": true,
        "store": false,
        "prompt_cache_key": prompt.cache_key(),
    });
    if !prompt.dialect.no_encrypted_reasoning {
        body["include"] = json!(["reasoning.encrypted_content"]);
    }
    if !prompt.tools.is_empty() {
        body["tools"] = prompt.tools.iter().map(tool).collect();
        if prompt.forbid_tools {
            body["tool_choice"] = "none".into();
        }
    }
    if let Some(tokens) = prompt.max_tokens {
        body["max_output_tokens"] = tokens.into();
    }
    if let Some(effort) = prompt.effort {
        body["reasoning"] = json!({"effort": effort});
    }
    body
}

/// In strict mode, which is the default here, the model must give every optional argument.
fn tool(Tool { name, description, parameters }: &Tool) -> Value {
    json!({
        "type": "function", "name": name, "description": description, "parameters": parameters,
        "strict": false,
    })
}

fn items(message: &Message) -> Vec<Value> {
    match message {
        Message::System(text) => vec![said("system", text)],
        Message::User(text) => vec![said("user", text)],
        Message::Assistant(reply) => assistant(reply),
        Message::Tool { call_id, content } => {
            vec![json!({"type": "function_call_output", "call_id": call_id, "output": content})]
        }
    }
}

fn said(role: &str, text: &str) -> Value {
    json!({"type": "message", "role": role, "content": text})
}

/// An item that has an id is refused without the reasoning that preceded it, and reasoning is
/// refused without its content. So a turn goes back either whole or with no item ids.
fn assistant(reply: &Reply) -> Vec<Value> {
    let is_complete = |item: &Value| match item["type"].as_str() {
        Some("reasoning") => {
            item["encrypted_content"].is_string() || elements(&item["content"]).next().is_some()
        }
        _ => true,
    };
    let has_valid_calls = reply.calls.iter().all(|call| call.valid_arguments() == call.arguments);
    match original_items(reply, "function_call", "call_id") {
        Some(items) if has_valid_calls && items.iter().all(is_complete) => items,
        _ => {
            let text = (!reply.text.is_empty()).then(|| said("assistant", &reply.text));
            text.into_iter().chain(reply.calls.iter().map(call)).collect()
        }
    }
}

fn call(call: &ToolCall) -> Value {
    json!({
        "type": "function_call", "call_id": call.id, "name": call.name,
        "arguments": call.valid_arguments(),
    })
}

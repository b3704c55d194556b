//! A request to Anthropic's Messages API.

use serde_json::{Value, json};

use super::original_items;
use crate::prompt::Prompt;
use crate::settings::Effort;
use crate::{Message, Reply, Tool, ToolCall};

const VERSION: &str = "2023-06-01";
/// The API requires a limit, and thinking counts towards it.
const MAX_TOKENS: u32 = 32_000;

pub(super) fn headers(key: Option<&str>) -> Vec<(&'static str, String)> {
    let key = key.map(|key| ("x-api-key", key.to_owned()));
    key.into_iter().chain([("anthropic-version", VERSION.to_owned())]).collect()
}

pub(super) fn body(prompt: &Prompt) -> Value {
    let max_tokens = prompt.max_tokens.unwrap_or(MAX_TOKENS.min(prompt.context_length() / 4));
    let mut body = json!({"model": prompt.target.name, "max_tokens": max_tokens, "stream": true});
    let mut system: Vec<Value> = prompt.system().filter_map(text).collect();
    if !system.is_empty() {
        // Every question to a domain shares the tools and the system prompt.
        cache_up_to_end(&mut system);
        body["system"] = system.into();
    }
    let mut turns = turns(&prompt.messages);
    if let Some((_, blocks)) = turns.last_mut().filter(|_| prompt.may_continue()) {
        cache_up_to_end(blocks);
    }
    let message = |(role, blocks)| json!({"role": role, "content": blocks});
    body["messages"] = turns.into_iter().map(message).collect();
    if !prompt.tools.is_empty() {
        body["tools"] = prompt.tools.iter().map(tool).collect();
        if prompt.forbid_tools {
            body["tool_choice"] = json!({"type": "none"});
        }
    }
    match prompt.effort {
        None => {}
        Some(Effort::None) => body["thinking"] = json!({"type": "disabled"}),
        Some(effort) => {
            body["thinking"] = json!({"type": "adaptive"});
            body["output_config"] = json!({"effort": effort.max(Effort::Low)});
        }
    }
    body
}

fn cache_up_to_end(blocks: &mut [Value]) {
    if let Some(last) = blocks.last_mut() {
        last["cache_control"] = json!({"type": "ephemeral"});
    }
}

fn tool(Tool { name, description, parameters }: &Tool) -> Value {
    json!({"name": name, "description": description, "input_schema": parameters})
}

/// The roles alternate, so a turn's results and the text that follows them share one message.
fn turns(messages: &[Message]) -> Vec<(&'static str, Vec<Value>)> {
    let mut turns = Vec::<(_, Vec<Value>)>::new();
    for message in messages {
        let (role, blocks) = match message {
            Message::System(_) => continue,
            Message::User(said) => ("user", text(said).into_iter().collect()),
            Message::Assistant(reply) => ("assistant", assistant(reply)),
            Message::Tool { call_id, content } => (
                "user",
                vec![json!({"type": "tool_result", "tool_use_id": call_id, "content": content})],
            ),
        };
        match turns.last_mut() {
            Some((last, earlier)) if *last == role => earlier.extend(blocks),
            _ if blocks.is_empty() => {}
            _ => turns.push((role, blocks)),
        }
    }
    turns
}

/// The API refuses a text block that is blank, even one that the model wrote.
fn text(text: &str) -> Option<Value> {
    (!text.trim().is_empty()).then(|| json!({"type": "text", "text": text}))
}

fn assistant(reply: &Reply) -> Vec<Value> {
    let Some(mut blocks) = original_items(reply, "tool_use", "id") else {
        return text(&reply.text).into_iter().chain(reply.calls.iter().map(call)).collect();
    };
    blocks.retain(|block| block["text"].as_str().is_none_or(|text| !text.trim().is_empty()));
    blocks
}

fn call(call: &ToolCall) -> Value {
    json!({"type": "tool_use", "id": call.id, "name": call.name, "input": call.input()})
}

//! A request to OpenAI's Chat Completions API, or to a server that copies it.

use serde_json::{Value, json};

use crate::dialect::Dialect;
use crate::prompt::Prompt;
use crate::{Message, Reply, ToolCall};

/// Gemini's documented signature for a call that another model made.
const PLACEHOLDER_SIGNATURE: &str = "skip_thought_signature_validator";

pub(super) fn body(prompt: &Prompt) -> Value {
    let Prompt { target, dialect, .. } = prompt;
    let mut body = json!({"model": target.name, "messages": messages(prompt), "stream": true});
    if !dialect.no_stream_options {
        body["stream_options"] = json!({"include_usage": true});
    }
    if !prompt.tools.is_empty() {
        let tools = prompt.tools.iter().map(|tool| json!({"type": "function", "function": tool}));
        body["tools"] = tools.collect();
        if prompt.forbid_tools {
            body["tool_choice"] = "none".into();
        }
    }
    if let Some(tokens) = prompt.max_tokens {
        body[if dialect.max_completion_tokens { "max_completion_tokens" } else { "max_tokens" }] =
            tokens.into();
    }
    match prompt.effort {
        Some(effort) if target.is_openrouter => body["reasoning"] = json!({"effort": effort}),
        Some(effort) => body["reasoning_effort"] = json!(effort),
        None => {}
    }
    if target.is_openai {
        body["store"] = false.into();
    }
    if target.is_openrouter {
        // This plugin drops the middle of a prompt that is too long, and doesn't say so.
        body["plugins"] = json!([{"id": "context-compression", "enabled": false}]);
    }
    if target.denies_data_collection {
        body["provider"] = json!({"data_collection": "deny"});
    }
    body
}

fn messages(prompt: &Prompt) -> Vec<Value> {
    let mut messages = Vec::<Value>::new();
    for message in &prompt.messages {
        let follows_result = messages.last().is_some_and(|last| last["role"] == "tool");
        if prompt.dialect.no_user_after_tool
            && follows_result
            && matches!(message, Message::User(_))
        {
            messages.push(json!({"role": "assistant", "content": "I have read the results."}));
        }
        messages.push(match message {
            Message::System(text) => json!({"role": "system", "content": text}),
            Message::User(text) => json!({"role": "user", "content": text}),
            Message::Assistant(reply) => assistant(reply, prompt.dialect),
            Message::Tool { call_id, content } => {
                json!({"role": "tool", "tool_call_id": call_id, "content": content})
            }
        });
    }
    // Claude caches only up to a marker, which OpenRouter passes on.
    if prompt.target.is_openrouter && prompt.target.name.contains("anthropic/") {
        let count = messages.len();
        for (index, message) in messages.iter_mut().enumerate() {
            if message["role"] == "system" || (index + 1 == count && prompt.may_continue()) {
                let (text, marker) = (message["content"].take(), json!({"type": "ephemeral"}));
                message["content"] =
                    json!([{"type": "text", "text": text, "cache_control": marker}]);
            }
        }
    }
    messages
}

fn assistant(reply: &Reply, dialect: Dialect) -> Value {
    let mut message = Value::Object(reply.reasoning.clone());
    message["role"] = "assistant".into();
    message["content"] = reply.text.as_str().into();
    if dialect.needs_reasoning_content && message["reasoning_content"].is_null() {
        message["reasoning_content"] = "".into();
    }
    if !reply.calls.is_empty() {
        if reply.text.is_empty() {
            message["content"] = Value::Null;
        }
        message["tool_calls"] = reply.calls.iter().map(call).collect();
        // Gemini signs only the first call of a turn.
        let first = &mut message["tool_calls"][0];
        if dialect.needs_thought_signature && first["extra_content"].is_null() {
            first["extra_content"] =
                json!({"google": {"thought_signature": PLACEHOLDER_SIGNATURE}});
        }
    }
    message
}

fn call(call: &ToolCall) -> Value {
    let mut value = Value::Object(call.extra.clone());
    value["id"] = call.id.as_str().into();
    value["type"] = "function".into();
    value["function"] = json!({"name": call.name, "arguments": call.valid_arguments()});
    value
}

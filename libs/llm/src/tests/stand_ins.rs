//! Stand-ins for the hosted APIs, which refuse what the providers' documentation says they refuse.
//! Each model reasons and calls `query` on every turn, until it is told to call no tool.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use serde_json::{Value, json};

use super::server::{Seen, Step, delta, events, finish, http};

pub const KEY: &str = "sk-made-up";
pub const ANSWER: &str = "It is 7.";
pub const ARGUMENTS: &str = r#"{"sql":"SELECT 7"}"#;

type Outcome = Result<Vec<Value>, (u16, String)>;

/// All four protocols, for a model whose context holds this many tokens.
pub fn provider(context_length: usize) -> Step {
    Step::Serve(Arc::new(move |seen| {
        let tokens = seen.body.to_string().len() / 4;
        let outcome = match seen.path() {
            _ if tokens > context_length && seen.path() != "/api/chat" => Err((
                400,
                format!("prompt is too long: {tokens} tokens > {context_length} maximum"),
            )),
            "/v1/responses" | "/openai/v1/responses" => responses(seen, tokens),
            "/v1/messages" => messages(seen, tokens),
            "/v1/chat/completions" => chat(seen, tokens),
            "/api/chat" => ollama(seen, tokens, context_length),
            _ => Err((404, "Not found".to_owned())),
        };
        match outcome {
            Ok(lines) if seen.path() == "/api/chat" => {
                http(200, "", String::from_iter(lines.iter().map(|line| format!("{line}\n"))))
            }
            Ok(chunks) => http(200, "", events(&chunks)),
            Err((status, message)) => http(status, "", json!({"error": {"message": message}})),
        }
    }))
}

fn require(holds: bool, message: &str) -> Result<(), (u16, String)> {
    if holds { Ok(()) } else { Err((400, message.to_owned())) }
}

pub fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// The values of `field` in the items of one type.
fn all<'a>(items: &'a [Value], kind: &str, field: &str) -> Vec<&'a Value> {
    items.iter().filter(|item| item["type"] == kind).map(|item| &item[field]).collect()
}

fn responses(Seen { head, body }: &Seen, tokens: usize) -> Outcome {
    require(head.contains(&format!("authorization: Bearer {KEY}")), "Missing bearer")?;
    let input = list(&body["input"]);
    for (at, item) in input.iter().enumerate() {
        let Some(id) = item["id"].as_str() else { continue };
        let turn = &id[3..];
        if item["type"] == "reasoning" {
            require(item["encrypted_content"].is_string(), "Item not found: `store` is false")?;
            let is_own = item["encrypted_content"] == format!("{}/{turn}", body["model"]);
            require(is_own, "The encrypted content could not be verified.")?;
            require(input[at + 1]["id"].is_string(), "Item lacks its required following item")?;
        } else {
            require(input[at - 1]["id"] == format!("rs_{turn}"), "Item lacks its required item")?;
        }
    }
    let calls = all(input, "function_call", "call_id");
    require(calls == all(input, "function_call_output", "call_id"), "No tool output found")?;
    require(calls.iter().all(|id| id.as_str().unwrap().len() <= 64), "call_id is too long")?;

    let turn = input.len();
    let mut reasoning = json!({"type": "reasoning", "id": format!("rs_{turn}"), "summary": []});
    if list(&body["include"]).contains(&json!("reasoning.encrypted_content")) {
        reasoning["encrypted_content"] = format!("{}/{turn}", body["model"]).into();
    }
    let said = match body["tools"].is_array() && body["tool_choice"] != "none" {
        true => json!({"type": "function_call", "id": format!("fc_{turn}"), "status": "completed",
            "call_id": format!("call_{turn}"), "name": body["tools"][0]["name"], "arguments": ARGUMENTS}),
        false => json!({"type": "message", "id": format!("ms_{turn}"), "status": "completed",
            "role": "assistant", "phase": "final_answer",
            "content": [{"type": "output_text", "text": ANSWER, "annotations": []}]}),
    };
    let usage = json!({"input_tokens": tokens, "output_tokens": 9, "input_tokens_details": {"cached_tokens": 5}});
    Ok(vec![
        json!({"type": "response.created", "response": {"status": "in_progress", "error": null}}),
        json!({"type": "response.output_item.done", "item": reasoning}),
        json!({"type": "response.output_item.done", "item": said}),
        json!({"type": "response.completed",
            "response": {"status": "completed", "output": [reasoning, said], "usage": usage}}),
    ])
}

/// Binds a thinking block to the model, the tools, the system prompt and all earlier messages.
fn signature(body: &Value, earlier: &[Value]) -> String {
    let prefix = json!([body["model"], body["tools"], body["system"], earlier]).to_string();
    let mut hasher = DefaultHasher::new();
    prefix.replace(r#","cache_control":{"type":"ephemeral"}"#, "").hash(&mut hasher);
    hasher.finish().to_string()
}

fn messages(Seen { head, body }: &Seen, tokens: usize) -> Outcome {
    require(head.contains(&format!("x-api-key: {KEY}")), "x-api-key header is required")?;
    require(head.contains("anthropic-version: 2023-06-01"), "anthropic-version is required")?;
    require(body["max_tokens"].is_u64(), "max_tokens: Field required")?;
    let markers = body.to_string().matches("cache_control").count();
    require(markers <= 4, "A maximum of 4 blocks with cache_control may be provided")?;
    let messages = list(&body["messages"]);
    require(messages.last().unwrap()["role"] == "user", "Prefill is not supported")?;
    let mut open = Vec::new();
    for (at, message) in messages.iter().enumerate() {
        let blocks = list(&message["content"]);
        let results = all(&blocks[..open.len().min(blocks.len())], "tool_result", "tool_use_id");
        require(results == open, "`tool_use` ids were found without `tool_result` blocks")?;
        open = all(blocks, "tool_use", "id");
        let is_plain = |c: char| c.is_ascii_alphanumeric() || "_-".contains(c);
        require(open.iter().all(|id| id.as_str().unwrap().chars().all(is_plain)), "Bad id")?;
        require(open.is_empty() || body["tools"].is_array(), "`tools` must be defined")?;
        require(all(blocks, "tool_use", "input").iter().all(|it| it.is_object()), "Bad input")?;
        require(!all(blocks, "text", "text").contains(&&json!("")), "Text must be non-empty")?;
        let signed = signature(body, &messages[..at]);
        require(
            all(blocks, "thinking", "signature").iter().all(|it| **it == signed),
            "Invalid `signature` in `thinking` block. The block is bound to a different conversation.",
        )?;
    }

    let start = |index, block| json!({"type": "content_block_start", "index": index, "content_block": block});
    let more =
        |index, delta| json!({"type": "content_block_delta", "index": index, "delta": delta});
    let cached = if markers > 0 { 5 } else { 0 };
    let usage = json!({"input_tokens": tokens - cached - 2, "cache_read_input_tokens": cached,
        "cache_creation_input_tokens": 2, "output_tokens": 1});
    let mut events = vec![
        json!({"type": "message_start", "message": {"usage": usage}}),
        start(0, json!({"type": "thinking", "thinking": "", "signature": ""})),
        json!({"type": "ping"}),
        more(0, json!({"type": "signature_delta", "signature": signature(body, messages)})),
        start(1, json!({"type": "text", "text": ""})),
    ];
    let may_call = body["tools"].is_array() && body["tool_choice"]["type"] != "none";
    if may_call {
        let (id, name) = (format!("toolu_{}", messages.len()), &body["tools"][0]["name"]);
        events.push(start(2, json!({"type": "tool_use", "id": id, "name": name, "input": {}})));
        let pieces = [&ARGUMENTS[..5], &ARGUMENTS[5..]];
        events.extend(
            pieces.map(|it| more(2, json!({"type": "input_json_delta", "partial_json": it}))),
        );
    } else {
        events.push(more(1, json!({"type": "text_delta", "text": ANSWER})));
    }
    let ending = json!({"stop_reason": if may_call { "tool_use" } else { "end_turn" }});
    let usage = json!({"output_tokens": 9, "input_tokens": null});
    events.push(json!({"type": "message_delta", "delta": ending, "usage": usage}));
    events.push(json!({"type": "message_stop"}));
    Ok(events)
}

/// The model's name says whose rules apply.
fn chat(Seen { body, .. }: &Seen, tokens: usize) -> Outcome {
    let (messages, is) = (list(&body["messages"]), |name: &str| body["model"] == name);
    require(
        !(is("gpt") && body["tools"].is_array()),
        "Function tools with reasoning_effort are not supported in /v1/chat/completions. Use /v1/responses.",
    )?;
    for (at, message) in messages.iter().enumerate() {
        let calls = list(&message["tool_calls"]);
        for (call, result) in calls.iter().zip(&messages[at + 1..]) {
            require(call["id"] == result["tool_call_id"], "A call has no result")?;
            let is_plain = call["id"].as_str().is_some_and(|id| id.len() == 9);
            require(!is("mistral") || is_plain, "Tool call id must have a length of 9")?;
        }
        let is_unsigned = calls.first().is_some_and(|call| call["extra_content"].is_null());
        require(!(is("gemini") && is_unsigned), "Function call is missing a thought_signature")?;
        let is_bare = !calls.is_empty() && message["reasoning_content"].is_null();
        require(!(is("deepseek") && is_bare), "The `reasoning_content` must be passed back")?;
        let interrupts = at > 0 && message["role"] == "user" && messages[at - 1]["role"] == "tool";
        require(!(is("mistral") && interrupts), "Unexpected role 'user' after role 'tool'")?;
    }
    let id = match is("mistral") {
        true => format!("own{:06}", messages.len()),
        false => format!("functions.query:{}", messages.len()),
    };
    let function = json!({"name": body["tools"][0]["function"]["name"], "arguments": ARGUMENTS});
    let said = match body["tools"].is_array() && body["tool_choice"] != "none" {
        true => json!({"tool_calls": [{"index": 0, "id": id, "function": function}]}),
        false => json!({"content": ANSWER}),
    };
    let usage = json!({"prompt_tokens": tokens, "completion_tokens": 9, "prompt_tokens_details": {"cached_tokens": 5}});
    Ok(vec![delta(said), finish("stop"), json!({"choices": [], "usage": usage})])
}

fn ollama(Seen { body, .. }: &Seen, tokens: usize, trained_length: usize) -> Outcome {
    let length = trained_length.min(body["options"]["num_ctx"].as_u64().unwrap_or(4096) as usize);
    let may_drop = body["truncate"] != false || body["shift"] != false;
    require(tokens <= length || may_drop, "the input length exceeds the context length")?;
    let mut calls = list(&body["messages"]).iter().flat_map(|it| list(&it["tool_calls"]));
    require(calls.all(|it| it["function"]["arguments"].is_object()), "cannot unmarshal string")?;
    let arguments: Value = serde_json::from_str(ARGUMENTS).unwrap();
    let function = json!({"name": body["tools"][0]["function"]["name"], "arguments": arguments});
    let said = match body["tools"].is_array() {
        true => json!({"content": "", "tool_calls": [{"function": function}]}),
        false => json!({"content": ANSWER}),
    };
    Ok(vec![
        json!({"message": {"content": "", "thinking": "Let me look."}, "done": false}),
        json!({"message": said, "done": false}),
        json!({"message": {"content": ""}, "done": true, "done_reason": "stop", "eval_count": 9,
            "prompt_eval_count": tokens.min(length), "prompt_eval_cached_count": 5}),
    ])
}

//! The stream of OpenAI's Responses API. Each item arrives whole at its end, so deltas are skipped.

use serde_json::Value;

use super::{INCOMPLETE, Reader, elements, limit_calls, text_of, tokens};
use crate::{Error, Reply, ToolCall};

#[derive(Default)]
pub(super) struct Stream {
    items: Vec<Value>,
    /// The response, once it has ended.
    ended: Option<Value>,
}

impl Reader for Stream {
    fn add(&mut self, event: &Value) -> Result<(), Error> {
        match event["type"].as_str() {
            _ if !event["error"].is_null() => return Err(Error::from_stream(&event["error"])),
            Some("error") => return Err(Error::from_stream(event)),
            Some("response.output_item.done") => self.items.push(event["item"].clone()),
            Some("response.completed" | "response.incomplete") => {
                self.ended = Some(event["response"].clone());
            }
            Some("response.failed") => return Err(Error::from_stream(&event["response"]["error"])),
            None if event["output"].is_array() => self.ended = Some(event.clone()),
            _ => {}
        }
        Ok(())
    }

    fn is_done(&self) -> bool {
        self.ended.is_some()
    }

    fn finish(self: Box<Self>, _: bool) -> Result<Reply, Error> {
        let response = self.ended.ok_or(INCOMPLETE)?;
        let cut_off = match response["status"].as_str() {
            _ if response["incomplete_details"]["reason"] == "content_filter" => {
                return Err(Error::Filtered(String::new()));
            }
            Some("completed") | None => false,
            Some("incomplete") => true,
            Some(_) => return Err(INCOMPLETE),
        };
        // Some gateways leave the final list empty.
        let listed: Vec<Value> = elements(&response["output"]).cloned().collect();
        let items = if listed.is_empty() { self.items } else { listed };
        let calls: Vec<_> =
            items.iter().filter(|item| item["type"] == "function_call").map(call).collect();
        limit_calls(calls.len())?;
        let usage = &response["usage"];
        Ok(Reply {
            text: text(&items),
            calls,
            cut_off,
            prompt_tokens: tokens(&usage["input_tokens"]),
            cached_tokens: tokens(&usage["input_tokens_details"]["cached_tokens"]),
            completion_tokens: tokens(&usage["output_tokens"]),
            items,
            ..Reply::default()
        })
    }
}

fn call(item: &Value) -> ToolCall {
    ToolCall {
        id: text_of(&item["call_id"]),
        name: text_of(&item["name"]),
        arguments: text_of(&item["arguments"]),
        ..ToolCall::default()
    }
}

/// The model's remarks on its own progress are no part of a final answer.
fn text(items: &[Value]) -> String {
    let has_answer = items.iter().any(|item| item["phase"] == "final_answer");
    let messages = items
        .iter()
        .filter(|item| item["type"] == "message" && !(has_answer && item["phase"] == "commentary"));
    let text = |message: &Value| {
        let parts = elements(&message["content"]);
        parts.filter_map(|part| part["text"].as_str().or(part["refusal"].as_str())).collect()
    };
    messages.map(text).collect::<Vec<String>>().join("\n\n")
}

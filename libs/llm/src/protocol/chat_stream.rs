//! The stream of OpenAI's Chat Completions API, or of a server that copies it.

use serde_json::{Map, Value};

use super::chat_calls::Calls;
use super::{INCOMPLETE, Reader, elements, tokens};
use crate::{Error, Reply};

const REASONING_FIELDS: [&str; 4] =
    ["reasoning", "reasoning_content", "reasoning_details", "extra_content"];

#[derive(Default)]
pub(super) struct Stream {
    finish_reason: Option<String>,
    calls: Calls,
    reply: Reply,
}

impl Reader for Stream {
    fn add(&mut self, chunk: &Value) -> Result<(), Error> {
        let choice = &chunk["choices"][0];
        if let Some(error) = [&chunk["error"], &choice["error"]].into_iter().find(|e| !e.is_null())
        {
            return Err(Error::from_stream(error));
        }
        let (reply, usage) = (&mut self.reply, &chunk["usage"]);
        for (count, reported) in [
            (&mut reply.prompt_tokens, &usage["prompt_tokens"]),
            (&mut reply.cached_tokens, &usage["prompt_tokens_details"]["cached_tokens"]),
            (&mut reply.completion_tokens, &usage["completion_tokens"]),
        ] {
            *count = tokens(reported).max(*count);
        }
        if let Some(reason) = choice["finish_reason"].as_str().filter(|reason| !reason.is_empty()) {
            // A later `stop` must not hide that the reply was cut off.
            self.reply.cut_off |= reason == "length";
            self.finish_reason = Some(reason.to_owned());
        }
        let is_piece = choice["delta"].is_object();
        let said = &choice[if is_piece { "delta" } else { "message" }];
        for text in [&said["content"], &said["refusal"]] {
            let parts = elements(text).filter(|part| part["type"] == "text");
            self.reply
                .text
                .extend(parts.map(|part| &part["text"]).chain([text]).filter_map(Value::as_str));
        }
        for field in REASONING_FIELDS.into_iter().filter(|field| !said[field].is_null()) {
            append(self.reply.reasoning.entry(field).or_insert(Value::Null), &said[field]);
        }
        let mut pieces = elements(&said["tool_calls"]);
        pieces.try_for_each(|piece| self.calls.add(piece, is_piece))
    }

    /// The token counts follow the finish reason, so only `[DONE]` ends the stream.
    fn is_done(&self) -> bool {
        false
    }

    fn finish(self: Box<Self>, streamed: bool) -> Result<Reply, Error> {
        match self.finish_reason.as_deref() {
            None if streamed => Err(INCOMPLETE),
            Some("error" | "abort" | "insufficient_system_resource") => {
                Err(Error::Broken("the provider gave up partway"))
            }
            Some("content_filter") => Err(Error::Filtered(String::new())),
            _ => Ok(Reply { calls: self.calls.finish(), ..self.reply }),
        }
    }
}

/// Adds a streamed piece of a reasoning field to what came before.
fn append(whole: &mut Value, piece: &Value) {
    match (whole, piece) {
        (Value::String(whole), Value::String(piece)) => whole.push_str(piece),
        (Value::Array(whole), Value::Array(pieces)) => {
            for piece in pieces {
                match (whole.last_mut(), piece) {
                    (Some(Value::Object(last)), Value::Object(piece))
                        if same_block(last, piece) =>
                    {
                        join(last, piece)
                    }
                    _ => whole.push(piece.clone()),
                }
            }
        }
        (Value::Object(whole), Value::Object(piece)) => {
            for (key, value) in piece {
                append(whole.entry(key).or_insert(Value::Null), value);
            }
        }
        (whole, piece) => whole.clone_from(piece),
    }
}

/// OpenRouter streams a block of `reasoning_details` a few words at a time, then signs the whole.
fn same_block(last: &Map<String, Value>, piece: &Map<String, Value>) -> bool {
    let text = |key| last.get(key).and_then(Value::as_str).unwrap_or_default();
    matches!(text("type"), "reasoning.text" | "reasoning.summary")
        && text("signature").is_empty()
        && last.contains_key("index")
        && ["type", "index"].into_iter().all(|key| last.get(key) == piece.get(key))
}

fn join(block: &mut Map<String, Value>, piece: &Map<String, Value>) {
    for (key, value) in piece.iter().filter(|(_, value)| !value.is_null()) {
        let field = block.entry(key).or_insert(Value::Null);
        if key == "text" || key == "summary" {
            append(field, value)
        } else {
            field.clone_from(value)
        }
    }
}

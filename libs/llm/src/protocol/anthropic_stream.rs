//! The stream of Anthropic's Messages API. Its blocks are kept in order, to be sent back unchanged.

use std::collections::BTreeMap;

use serde_json::{Map, Value};

use super::{INCOMPLETE, Reader, elements, limit_calls, text_of, tokens};
use crate::{Error, Reply, ToolCall};

const MAX_BLOCKS: usize = 1024;

#[derive(Default)]
pub(super) struct Stream {
    /// By index.
    blocks: BTreeMap<u64, Block>,
    usage: Map<String, Value>,
    /// The object that holds `stop_reason`.
    ending: Value,
    done: bool,
}

struct Block {
    fields: Map<String, Value>,
    /// A call's arguments, as streamed.
    arguments: String,
}

impl Stream {
    fn start(&mut self, index: u64, block: &Value) -> Result<(), Error> {
        let fields = block.as_object().ok_or(Error::Broken("a content block isn't an object"))?;
        self.blocks.insert(index, Block { fields: fields.clone(), arguments: String::new() });
        if self.blocks.len() > MAX_BLOCKS { Err(Error::TooLarge("1,024 blocks")) } else { Ok(()) }
    }

    fn extend(&mut self, index: u64, delta: &Value) -> Result<(), Error> {
        let block = self.blocks.get_mut(&index).ok_or(Error::Broken("a delta has no block"))?;
        block.arguments += delta["partial_json"].as_str().unwrap_or_default();
        for field in ["text", "thinking", "signature"] {
            let Some(piece) = delta[field].as_str() else { continue };
            match block.fields.entry(field).or_insert(Value::Null) {
                Value::String(whole) => whole.push_str(piece),
                other => *other = piece.into(),
            }
        }
        Ok(())
    }

    /// Counts are cumulative, and an event may leave some of them null.
    fn count(&mut self, usage: &Value) {
        let counts = usage.as_object().into_iter().flatten().filter(|(_, count)| count.is_u64());
        self.usage.extend(counts.map(|(name, count)| (name.clone(), count.clone())));
    }
}

impl Reader for Stream {
    fn add(&mut self, event: &Value) -> Result<(), Error> {
        let index = event["index"].as_u64().unwrap_or(0);
        match event["type"].as_str() {
            _ if !event["error"].is_null() => return Err(Error::from_stream(&event["error"])),
            Some("message_start") => self.count(&event["message"]["usage"]),
            Some("content_block_start") => self.start(index, &event["content_block"])?,
            Some("content_block_delta") => self.extend(index, &event["delta"])?,
            Some("message_delta") => {
                self.count(&event["usage"]);
                self.ending = event["delta"].clone();
            }
            Some("message_stop") => self.done = true,
            Some("message") => {
                let mut blocks = (0..).zip(elements(&event["content"]));
                blocks.try_for_each(|(index, block)| self.start(index, block))?;
                self.count(&event["usage"]);
                self.ending = event.clone();
            }
            _ => {}
        }
        Ok(())
    }

    fn is_done(&self) -> bool {
        self.done
    }

    fn finish(self: Box<Self>, _: bool) -> Result<Reply, Error> {
        let cut_off = match self.ending["stop_reason"].as_str().ok_or(INCOMPLETE)? {
            "end_turn" | "tool_use" | "stop_sequence" => false,
            "max_tokens" => true,
            "model_context_window_exceeded" => {
                return Err(Error::TooLong("its reply filled the context window".to_owned()));
            }
            "refusal" => {
                return Err(Error::Filtered(text_of(&self.ending["stop_details"]["explanation"])));
            }
            _ => return Err(Error::Broken("the provider gave up partway")),
        };
        let count = |name| self.usage.get(name).map_or(0, tokens);
        // `input_tokens` leaves out what was read from the cache or written to it.
        let prompt = ["input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens"];
        let mut reply = Reply {
            cut_off,
            prompt_tokens: prompt.map(count).into_iter().fold(0, u32::saturating_add),
            cached_tokens: count("cache_read_input_tokens"),
            completion_tokens: count("output_tokens"),
            ..Reply::default()
        };
        for Block { fields, arguments } in self.blocks.into_values() {
            let mut block = Value::Object(fields);
            if block["type"] == "text" {
                reply.text += block["text"].as_str().unwrap_or_default();
            } else if block["type"] == "tool_use" {
                let call = ToolCall {
                    id: text_of(&block["id"]),
                    name: text_of(&block["name"]),
                    arguments: if arguments.is_empty() {
                        text_of(&block["input"])
                    } else {
                        arguments
                    },
                    ..ToolCall::default()
                };
                block["input"] = call.input().into();
                reply.calls.push(call);
            }
            reply.items.push(block);
        }
        limit_calls(reply.calls.len())?;
        Ok(reply)
    }
}

//! The stream of Ollama's own chat API. Text arrives in pieces, and each call arrives whole.

use serde_json::Value;

use super::{INCOMPLETE, Reader, elements, limit_calls, text_of, tokens};
use crate::{Error, Reply, ToolCall};

#[derive(Default)]
pub(super) struct Stream {
    reply: Reply,
    thinking: String,
    done: bool,
}

impl Reader for Stream {
    fn add(&mut self, event: &Value) -> Result<(), Error> {
        if !event["error"].is_null() {
            return Err(Error::from_stream(&event["error"]));
        }
        let (reply, message) = (&mut self.reply, &event["message"]);
        reply.text += message["content"].as_str().unwrap_or_default();
        self.thinking += message["thinking"].as_str().unwrap_or_default();
        reply.calls.extend(elements(&message["tool_calls"]).map(|call| ToolCall {
            id: text_of(&call["id"]),
            name: text_of(&call["function"]["name"]),
            arguments: text_of(&call["function"]["arguments"]),
            ..ToolCall::default()
        }));
        if event["done"] == true {
            self.done = true;
            reply.cut_off = event["done_reason"] == "length";
            reply.prompt_tokens = tokens(&event["prompt_eval_count"]);
            reply.cached_tokens = tokens(&event["prompt_eval_cached_count"]);
            reply.completion_tokens = tokens(&event["eval_count"]);
        }
        limit_calls(reply.calls.len())
    }

    fn is_done(&self) -> bool {
        self.done
    }

    fn finish(self: Box<Self>, _: bool) -> Result<Reply, Error> {
        let Self { mut reply, thinking, done } = *self;
        if !thinking.is_empty() {
            reply.reasoning.insert("thinking".to_owned(), thinking.into());
        }
        if done { Ok(reply) } else { Err(INCOMPLETE) }
    }
}

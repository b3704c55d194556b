//! Chat Completions' tool calls, put together from streamed pieces whose ids and indexes can't be trusted.

use serde_json::Value;

use super::{limit_calls, text_of};
use crate::{Error, ToolCall};

/// The calls so far, each with the index that it was sent under.
#[derive(Default)]
pub(super) struct Calls(Vec<(Option<u64>, ToolCall)>);

impl Calls {
    /// Adds a piece to the call that it continues, or starts another with it.
    pub fn add(&mut self, piece: &Value, streamed: bool) -> Result<(), Error> {
        let index = piece["index"].as_u64();
        let mut piece = read(piece);
        let open = if streamed { self.open(index, &piece) } else { None };
        match open {
            Some(call) if continues(call, &piece) => {
                if call.name != piece.name {
                    call.name += &piece.name;
                }
                if call.id.is_empty() {
                    call.id = piece.id;
                }
                call.arguments += &piece.arguments;
                call.extra.extend(piece.extra);
                return Ok(());
            }
            Some(call) if piece.name.is_empty() && (piece.id.is_empty() || piece.id == call.id) => {
                piece.name.clone_from(&call.name);
            }
            _ => {}
        }
        self.0.push((index, piece));
        limit_calls(self.0.len())
    }

    /// The latest call that the piece's index and id don't rule out.
    fn open(&mut self, index: Option<u64>, piece: &ToolCall) -> Option<&mut ToolCall> {
        let fits = |(at, call): &&mut (Option<u64>, ToolCall)| {
            (index.is_none() || at.is_none() || index == *at)
                && (piece.id.is_empty() || call.id.is_empty() || piece.id == call.id)
        };
        self.0.iter_mut().rev().find(fits).map(|(_, call)| call)
    }

    pub fn finish(self) -> Vec<ToolCall> {
        let mut calls: Vec<_> = self.0.into_iter().map(|(_, call)| call).collect();
        calls.retain(|call| !call.name.is_empty() || !call.arguments.is_empty());
        calls
    }
}

fn read(piece: &Value) -> ToolCall {
    let fields = piece.as_object().into_iter().flatten();
    let extra = fields.filter(|(key, value)| {
        !matches!(key.as_str(), "index" | "id" | "type" | "function") && !value.is_null()
    });
    ToolCall {
        id: text_of(&piece["id"]),
        name: text_of(&piece["function"]["name"]),
        arguments: text_of(&piece["function"]["arguments"]),
        extra: extra.map(|(key, value)| (key.clone(), value.clone())).collect(),
    }
}

/// Where ids are missing or repeated, another name or a second object shows where a call starts.
fn continues(call: &ToolCall, piece: &ToolCall) -> bool {
    let renamed = !piece.name.is_empty() && !call.name.is_empty() && piece.name != call.name;
    if renamed {
        return call.arguments.is_empty() && piece.arguments.is_empty() && piece.id.is_empty();
    }
    !(piece.arguments.trim_start().starts_with('{') && call.has_whole_arguments())
}

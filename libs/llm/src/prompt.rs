//! A request made ready for one model: old results left out, and only the reasoning that this model
//! will accept.

use std::collections::HashMap;

use ring::digest::{Context, SHA256};
use serde_json::{Value, json};

use crate::dialect::Dialect;
use crate::providers::Target;
use crate::settings::Effort;
use crate::{Message, Protocol, Reply, Request, Tool, ToolCall, context_length};

/// What a protocol writes its request from.
pub(crate) struct Prompt<'a> {
    pub target: &'a Target,
    pub dialect: Dialect,
    pub effort: Option<Effort>,
    pub messages: Vec<Message>,
    pub tools: &'a [Tool],
    pub forbid_tools: bool,
    pub max_tokens: Option<u32>,
    pub omitted_results: u32,
    /// Identifies the tools and the messages.
    pub digest: String,
}

impl<'a> Prompt<'a> {
    pub fn new(
        request: &Request<'a>,
        target: &'a Target,
        dialect: Dialect,
        effort: Option<Effort>,
        omitted_results: u32,
    ) -> Self {
        let has_tool_choice = !dialect.no_tool_choice && dialect.protocol != Protocol::Ollama;
        let tools = if request.forbid_tools && !has_tool_choice { &[] } else { request.tools };
        let mut messages = request.messages.to_vec();
        context_length::omit(&mut messages, omitted_results);
        adopt_foreign_turns(&mut messages, target, dialect.protocol);
        let mut digest = Digest::of(json!(tools));
        for message in &mut messages {
            if let Message::Assistant(reply) = message
                && (dialect.drops_reasoning
                    || (is_bound(reply) && reply.prompt_digest != digest.hex()))
            {
                drop_reasoning(reply);
            }
            digest.add(identity(message));
        }
        Self {
            target,
            dialect,
            effort: effort.filter(|_| !dialect.no_effort),
            messages,
            tools,
            forbid_tools: request.forbid_tools,
            max_tokens: request.max_tokens,
            omitted_results,
            digest: digest.hex(),
        }
    }

    pub fn system(&self) -> impl Iterator<Item = &str> {
        self.messages.iter().filter_map(|message| match message {
            Message::System(text) => Some(text.as_str()),
            _ => None,
        })
    }

    /// The same for all requests that share their tools and system prompt.
    pub fn cache_key(&self) -> String {
        Digest::of(json!([self.tools, Vec::from_iter(self.system())])).hex()
    }

    /// Whether another turn is likely to follow, which makes this one worth the price of caching.
    pub fn may_continue(&self) -> bool {
        !self.tools.is_empty() && !self.forbid_tools
    }

    pub fn context_length(&self) -> u32 {
        context_length::of(self.target, self.dialect.protocol)
    }
}

/// Rewrites the turns of other models. Their reasoning means nothing to this one, and their calls'
/// ids may break its rules. Nine letters and digits, which Mistral requires, suit every provider.
fn adopt_foreign_turns(messages: &mut [Message], target: &Target, protocol: Protocol) {
    let (mut ids, mut count) = (HashMap::new(), 0);
    for message in messages {
        match message {
            Message::Assistant(reply) => {
                ids.clear();
                let is_own = reply.model.is_empty() || reply.model == target.id;
                if is_own && reply.protocol == protocol {
                    continue;
                }
                drop_reasoning(reply);
                for ToolCall { id, .. } in &mut reply.calls {
                    count += 1;
                    let new = format!("prev{count:05}");
                    ids.insert(std::mem::replace(id, new.clone()), new);
                }
            }
            Message::Tool { call_id, .. } => {
                if let Some(new) = ids.get(call_id) {
                    call_id.clone_from(new);
                }
            }
            Message::System(_) | Message::User(_) => {}
        }
    }
}

/// Claude refuses its own thinking once the tools or any earlier message have changed. That holds
/// through OpenRouter too.
fn is_bound(reply: &Reply) -> bool {
    let details = reply.reasoning.get("reasoning_details").and_then(Value::as_array);
    let mut formats = details.into_iter().flatten().filter_map(|it| it["format"].as_str());
    reply.protocol == Protocol::Messages || formats.any(|format| format.starts_with("anthropic"))
}

fn drop_reasoning(reply: &mut Reply) {
    reply.reasoning.clear();
    reply.items.clear();
    reply.calls.iter_mut().for_each(|call| call.extra.clear());
}

/// All of a message that reaches the model.
fn identity(message: &Message) -> Value {
    match message {
        Message::System(text) => json!({"system": text}),
        Message::User(text) => json!({"user": text}),
        Message::Assistant(it) => json!([it.text, it.calls, it.reasoning, it.items]),
        Message::Tool { call_id, content } => json!([call_id, content]),
    }
}

/// A running hash of JSON values.
pub(crate) struct Digest(Context);

impl Digest {
    pub fn of(value: Value) -> Self {
        let mut digest = Self(Context::new(&SHA256));
        digest.add(value);
        digest
    }

    fn add(&mut self, value: Value) {
        self.0.update(value.to_string().as_bytes());
    }

    pub fn hex(&self) -> String {
        hex::encode(&self.0.clone().finish().as_ref()[..8])
    }
}

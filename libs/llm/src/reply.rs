//! Checks a decoded reply against its request, and fills in what the server left out.

use std::collections::HashSet;

use serde_json::Value;

use crate::prompt::Prompt;
use crate::{Error, Message, Reply, Request, ToolCall, context_length, estimate_tokens};

pub(crate) fn checked(
    mut reply: Reply,
    request: &Request,
    prompt: &Prompt,
) -> Result<Reply, Error> {
    context_length::ensure_whole_prompt_was_read(prompt, reply.prompt_tokens)?;
    if reply.prompt_tokens == 0 {
        reply.prompt_tokens = context_length::size(&prompt.messages, prompt.tools);
    }
    if reply.completion_tokens == 0 {
        let calls = reply.calls.iter().flat_map(|call| [call.name.as_str(), &call.arguments]);
        let thoughts = reply.reasoning.values().filter_map(Value::as_str);
        reply.completion_tokens =
            calls.chain(thoughts).chain([reply.text.as_str()]).map(estimate_tokens).sum();
    }
    reply.text = without_thoughts(&reply.text);
    if request.forbid_tools && reply.text.is_empty() && !reply.calls.is_empty() {
        return Err(Error::ForbiddenCall);
    }
    reply.calls.retain(|call| !request.forbid_tools && !call.name.is_empty());
    make_ids_unique(&mut reply.calls, request.messages);
    match (reply.text.is_empty() && reply.calls.is_empty(), reply.cut_off) {
        (true, true) => Err(Error::OutOfTokens),
        (true, false) => Err(Error::Empty),
        (false, _) => Ok(Reply {
            model: prompt.target.id.clone(),
            protocol: prompt.dialect.protocol,
            prompt_digest: prompt.digest.clone(),
            omitted_results: prompt.omitted_results,
            ..reply
        }),
    }
}

/// Replaces each id that is missing, or was used before in the conversation.
fn make_ids_unique(calls: &mut [ToolCall], history: &[Message]) {
    let mut taken = HashSet::from([String::new()]);
    for message in history {
        if let Message::Assistant(reply) = message {
            taken.extend(reply.calls.iter().map(|call| call.id.clone()));
        }
    }
    let mut made = 0;
    for call in calls {
        while !taken.insert(call.id.clone()) {
            made += 1;
            // Mistral takes only nine letters and digits.
            call.id = format!("call{made:05}");
        }
    }
}

/// The text without its `<think>` blocks.
pub(crate) fn without_thoughts(text: &str) -> String {
    let (open, close) = ("<think>", "</think>");
    // Some chat templates open the block in the prompt, so only its end is sent.
    let mut rest = match text.split_once(close) {
        Some((before, after)) if !before.contains(open) => after,
        _ => text,
    };
    let mut kept = String::new();
    while let Some((before, thought)) = rest.split_once(open) {
        kept += before;
        rest = thought.split_once(close).map_or("", |(_, after)| after);
    }
    (kept + rest).trim().to_owned()
}

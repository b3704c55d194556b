//! Keeps a conversation within a model's context length, by leaving out its oldest tool results.
//!
//! Each reply records how many results its prompt lacked, and the next prompt starts from that
//! number. So the start of the prompt changes seldom, and a resumed question sends what it sent before.

use serde_json::json;

use crate::prompt::Prompt;
use crate::providers::Target;
use crate::{Error, Message, Protocol, Request, Tool, estimate_tokens};

/// What the model reads in place of a result.
pub(crate) const OMITTED: &str = include_str!("../prompts/omitted.md");
/// The share of the context that a prompt may fill. The rest is for the reply.
const FULL: f64 = 0.8;
/// The share to trim down to, so that the next few turns need no trimming.
const TRIMMED: f64 = 0.6;
/// The most by which a server's count may correct the estimate.
const MOST_CORRECTION: f64 = 3.0;
/// No tokenizer averages this many characters to a token, on prose or on tables.
const MOST_CHARS_A_TOKEN: usize = 6;

/// The length of a model for which none is stated. Ollama allocates memory for all of it.
pub(crate) fn assumed(protocol: Protocol) -> u32 {
    if protocol == Protocol::Ollama { 32_768 } else { 128_000 }
}

pub(crate) fn of(target: &Target, protocol: Protocol) -> u32 {
    target.context_length.unwrap_or(assumed(protocol))
}

/// An estimate of a prompt's tokens.
pub(crate) fn size(messages: &[Message], tools: &[Tool]) -> u32 {
    let of_message = |message: &Message| {
        let visible = texts(message).into_iter().map(estimate_tokens).sum::<u32>();
        match message {
            // Reasoning is opaque, so only the server's count tells its size.
            Message::Assistant(it) if !it.items.is_empty() || !it.reasoning.is_empty() => {
                visible.max(it.completion_tokens)
            }
            _ => visible,
        }
    };
    let tools = estimate_tokens(&json!(tools).to_string());
    messages.iter().map(of_message).fold(tools, u32::saturating_add)
}

fn texts(message: &Message) -> Vec<&str> {
    match message {
        Message::System(text) | Message::User(text) | Message::Tool { content: text, .. } => {
            vec![text]
        }
        Message::Assistant(reply) => {
            let calls = reply.calls.iter().flat_map(|call| [call.name.as_str(), &call.arguments]);
            calls.chain([reply.text.as_str()]).collect()
        }
    }
}

/// The results that are long enough to be worth leaving out, oldest first.
struct Results {
    /// The tokens that leaving out each one saves.
    savings: Vec<u32>,
    /// How many of them the model has read.
    read: usize,
}

impl Results {
    fn of(messages: &[Message]) -> Self {
        let mut results = Self { savings: Vec::new(), read: 0 };
        for message in messages {
            match message {
                Message::Tool { content, .. } => results.savings.extend(saving(content)),
                Message::Assistant(_) => results.read = results.savings.len(),
                Message::System(_) | Message::User(_) => {}
            }
        }
        results
    }

    /// The model can't go on without at least one of the results that it has just asked for.
    fn most_to_omit(&self) -> usize {
        self.read.max(self.savings.len().saturating_sub(1))
    }

    fn saved_by(&self, omitted: usize) -> f64 {
        self.savings.iter().take(omitted).copied().map(f64::from).sum()
    }
}

fn saving(result: &str) -> Option<u32> {
    estimate_tokens(result).checked_sub(estimate_tokens(OMITTED)).filter(|saved| *saved > 0)
}

pub(crate) fn omit(messages: &mut [Message], count: u32) {
    let results = messages.iter_mut().filter_map(|message| match message {
        Message::Tool { content, .. } if saving(content).is_some() => Some(content),
        _ => None,
    });
    results.take(count as usize).for_each(|content| OMITTED.clone_into(content));
}

/// How many of the oldest results to leave out of this request.
pub(crate) fn results_to_omit(
    request: &Request,
    target: &Target,
    protocol: Protocol,
) -> Result<u32, Error> {
    let Request { messages, tools, .. } = *request;
    let results = Results::of(messages);
    let last_turn = messages.iter().enumerate().rev().find_map(|(at, message)| match message {
        Message::Assistant(reply) if reply.model == target.id => Some((at, reply)),
        _ => None,
    });
    let (before, correction) = last_turn.map_or((0, 1.0), |(at, reply)| {
        let omitted = reply.omitted_results as usize;
        let estimate = f64::from(size(&messages[..at], tools)) - results.saved_by(omitted);
        (omitted, (f64::from(reply.prompt_tokens) / estimate.max(1.0)).clamp(1.0, MOST_CORRECTION))
    });
    let (whole, length) = (f64::from(size(messages, tools)), of(target, protocol));
    let tokens = |omitted| (whole - results.saved_by(omitted)) * correction;
    let fits = |omitted, share: f64| tokens(omitted) <= share * f64::from(length);
    let most = results.most_to_omit().max(before);
    let omitted = (fits(before, FULL).then_some(before))
        .or_else(|| (before..=results.read).find(|omitted| fits(*omitted, TRIMMED)))
        .or_else(|| (before.max(results.read)..=most).find(|omitted| fits(*omitted, FULL)))
        .unwrap_or(most);
    // A length that was only assumed may be too low, so then the server decides.
    if target.context_length.is_some() && !fits(omitted, 1.0) {
        return Err(Error::TooLong(format!(
            "it needs about {:.0} tokens, and LLM_EXTRA_MODELS gives {} a length of {length}",
            tokens(omitted),
            target.id,
        )));
    }
    Ok(omitted as u32)
}

/// How many to leave out after the server has refused a prompt as too long, if any more can go.
pub(crate) fn omit_more(messages: &[Message], omitted: u32) -> Option<u32> {
    let results = Results::of(messages);
    let limits = [results.read, results.most_to_omit()].map(|limit| limit as u32);
    let limit = limits.into_iter().find(|limit| *limit > omitted)?;
    Some(omitted + (limit - omitted).div_ceil(2))
}

/// Finds a server that dropped part of the prompt without saying so, by its count of tokens.
///
/// Some servers count only the tokens that were not cached. So a low count is believed, unless it
/// comes from Ollama or sits at a usual context length.
pub(crate) fn ensure_whole_prompt_was_read(prompt: &Prompt, counted: u32) -> Result<(), Error> {
    let is_at_a_limit = (11..=20).any(|power| counted.abs_diff(1 << power) <= 16);
    let may_drop = is_at_a_limit || prompt.dialect.is_ollama;
    if counted == 0 || !may_drop || prompt.dialect.protocol != Protocol::Chat {
        return Ok(());
    }
    let tools = json!(prompt.tools).to_string();
    let texts = prompt.messages.iter().flat_map(texts).chain([tools.as_str()]);
    let chars: usize = texts.map(|text| text.chars().filter(|c| !c.is_whitespace()).count()).sum();
    if counted as usize >= chars / MOST_CHARS_A_TOKEN {
        return Ok(());
    }
    Err(Error::TooLong(format!(
        "the server read only {counted} of about {} tokens, and dropped the rest. Raise its context length",
        size(&prompt.messages, prompt.tools),
    )))
}

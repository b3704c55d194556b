//! Why a call failed, and whether another try could help.

use std::time::Duration;

use reqwest::header::HeaderMap;
use serde_json::Value;

const MAX_MESSAGE_CHARS: usize = 500;
/// How OpenAI, Anthropic, Gemini, Bedrock, Ollama, llama.cpp and vLLM say that a prompt is too long.
const TOO_LONG: [&str; 7] = [
    "context length",
    "context window",
    "context size",
    "context limit",
    "prompt is too long",
    "input is too long",
    "input token count",
];

/// A failed call. Its text holds no key, and may be shown to an asker.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Error {
    #[error("the model {id:?} isn't listed. Choose one of: {listed}")]
    NotListed { id: String, listed: String },
    #[error("{0}")]
    Configuration(String),
    #[error("the model's API can't be reached: {0}")]
    Unreachable(String),
    #[error("the model's API refused the key (HTTP {status}): {message}")]
    KeyRefused { status: u16, message: String },
    #[error("the model's API has no credit or quota left for this key: {0}")]
    NoQuota(String),
    #[error("the prompt doesn't fit the model's context length: {0}")]
    TooLong(String),
    #[error(
        "the model's API redirects, and a key never follows. Set its base to the final address"
    )]
    Redirected,
    #[error(
        "OpenRouter has no provider of this model that meets the data policy. Choose another model, \
         or let providers store and train on prompts with OPENROUTER_DATA_COLLECTION=allow and your \
         OpenRouter privacy settings"
    )]
    DataPolicy,
    #[error("the model's API failed (HTTP {status}): {message}")]
    Api { status: u16, message: String },
    #[error("the model's reply was broken: {0}")]
    Broken(&'static str),
    #[error("the model's reply was empty")]
    Empty,
    #[error("the model used all its tokens before it wrote anything")]
    OutOfTokens,
    #[error("the model called a tool after it was told to answer")]
    ForbiddenCall,
    #[error("the provider's content filter stopped the model's reply{}{}", if .0.is_empty() { "" } else { ": " }, .0)]
    Filtered(String),
    #[error("the model's reply was over the limit of {0}")]
    TooLarge(&'static str),
    #[error("the model sent nothing for {0:?}")]
    Stalled(Duration),
    #[error("the model didn't finish within {0:?}")]
    TimedOut(Duration),
    #[error("the deadline passed while waiting for the model")]
    Deadline,
    #[error("{first}. The fallback model failed too: {fallback}")]
    FallbackFailed { first: Box<Error>, fallback: Box<Error> },
}

impl Error {
    /// Whether the same request to the same model may yet succeed.
    pub(crate) fn is_transient(&self) -> bool {
        match self {
            Self::Api { status, .. } => matches!(status, 408 | 409 | 429 | 500..),
            Self::Unreachable(_) | Self::Broken(_) | Self::Empty | Self::ForbiddenCall => true,
            _ => self.is_slow(),
        }
    }

    pub(crate) fn is_slow(&self) -> bool {
        matches!(self, Self::Stalled(_) | Self::TimedOut(_))
    }

    /// Classifies a response whose status isn't a success.
    pub(crate) fn from_status(status: u16, body: &[u8]) -> Self {
        // A proxy may answer in plain text, which is a reason, or with a web page, which is not.
        let text = String::from_utf8_lossy(body);
        let plain =
            || if text.trim_start().starts_with('<') { Value::Null } else { text.trim().into() };
        let body: Value = serde_json::from_str(&text).unwrap_or_else(|_| plain());
        Self::classified(status, unwrapped(&body))
    }

    /// Classifies an error sent under HTTP 200. One of no known kind counts as a bad gateway.
    pub(crate) fn from_stream(error: &Value) -> Self {
        let code = &error["code"];
        let status = code.as_u64().or_else(|| code.as_str()?.parse().ok());
        let status = status.and_then(|s| u16::try_from(s).ok()).filter(|s| (400..600).contains(s));
        let of_kind = |key| match error[key].as_str()? {
            "rate_limit_exceeded" | "rate_limit_error" | "too_many_requests" => Some(429),
            "overloaded_error" => Some(529),
            kind if kind.starts_with("invalid_") || kind.ends_with("_policy") => Some(400),
            _ => None,
        };
        Self::classified(status.or(of_kind("code")).or(of_kind("type")).unwrap_or(502), error)
    }

    fn classified(status: u16, error: &Value) -> Self {
        let message = reason(error).unwrap_or_else(|| "it gave no reason".to_owned());
        let is = |kind: &str| error["code"] == kind || error["type"] == kind;
        let lowercase = message.to_lowercase();
        let is_too_long =
            is("context_length_exceeded") || TOO_LONG.iter().any(|it| lowercase.contains(it));
        match status {
            _ if is("insufficient_quota") => Self::NoQuota(message),
            300..=399 => Self::Redirected,
            // A 403 is not here, since it may be moderation or a blocked region.
            401 => Self::KeyRefused { status, message },
            402 => Self::NoQuota(message),
            404 if message.contains("data policy") => Self::DataPolicy,
            413 => Self::TooLong(message),
            400 | 422 | 500 | 502 if is_too_long => Self::TooLong(message),
            _ => Self::Api { status, message },
        }
    }

    /// Keeps the innermost cause, since the outer ones repeat the address.
    pub(crate) fn from_transport(error: reqwest::Error) -> Self {
        let error = anyhow::Error::new(error.without_url());
        Self::Unreachable(error.root_cause().to_string())
    }

    /// Makes the provider's own words one short line without the key.
    pub(crate) fn made_safe(mut self, key: Option<&str>) -> Self {
        if let Self::Api { message, .. }
        | Self::KeyRefused { message, .. }
        | Self::NoQuota(message)
        | Self::TooLong(message)
        | Self::Filtered(message) = &mut self
        {
            let whole = key.map_or(message.clone(), |key| message.replace(key, "[key]"));
            let words = whole.split(|c: char| c.is_whitespace() || c.is_control());
            let words = words.filter(|word| !word.is_empty()).map(|word| {
                if key.is_some_and(|key| shows_part_of(key, word)) { "[key]" } else { word }
            });
            *message = Vec::from_iter(words).join(" ").chars().take(MAX_MESSAGE_CHARS).collect();
        }
        self
    }
}

/// The error within a body. Gemini wraps its body in a list.
fn unwrapped(body: &Value) -> &Value {
    let body = body.get(0).unwrap_or(body);
    body.get("error").unwrap_or(body)
}

/// The provider's own words. OpenRouter's message says only that a provider failed, and its
/// metadata holds that provider's response or the reasons for moderation.
fn reason(error: &Value) -> Option<String> {
    let text = |value: &Value| match value {
        Value::Null => None,
        Value::String(text) => Some(text.clone()).filter(|text| !text.is_empty()),
        other => Some(other.to_string()),
    };
    let own = match error.is_object() {
        true => ["message", "detail", "code", "type"].iter().find_map(|key| text(&error[key])),
        false => text(error),
    };
    let metadata = &error["metadata"];
    let upstream = text(&metadata["raw"]).map(|raw| {
        let body = serde_json::from_str(&raw).unwrap_or(Value::Null);
        text(&unwrapped(&body)["message"]).unwrap_or(raw)
    });
    let parts = [own, text(&metadata["provider_name"]), upstream, text(&metadata["reasons"])];
    Some(Vec::from_iter(parts.into_iter().flatten()).join(": ")).filter(|it| !it.is_empty())
}

/// Providers quote a key's start, or its two ends around a mask, as in `sk-ab***yz`.
fn shows_part_of(key: &str, word: &str) -> bool {
    let has = |part: Option<&str>| part.is_some_and(|part| word.contains(part));
    let end = |bytes| key.get(key.len().checked_sub(bytes)?..);
    let is_masked = ["**", "...", "…"].iter().any(|mask| word.contains(mask));
    has(key.get(..8))
        || (key.len() >= 16 && has(end(4)))
        || (is_masked && (has(key.get(..3)) || has(end(2))))
}

/// How long the server asks us to wait.
pub(crate) fn retry_after(headers: &HeaderMap, now: jiff::Timestamp) -> Option<Duration> {
    let header = |name| headers.get(name)?.to_str().ok();
    let number = |name| header(name)?.trim().parse::<f64>().ok();
    let date = || Some(jiff::fmt::rfc2822::parse(header("retry-after")?).ok()?.timestamp());
    let seconds = (number("retry-after-ms").map(|ms| ms / 1000.0))
        .or_else(|| number("retry-after"))
        .or_else(|| Some(date()?.duration_since(now).as_secs_f64().max(0.0)))?;
    Duration::try_from_secs_f64(seconds).ok()
}

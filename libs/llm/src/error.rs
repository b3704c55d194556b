//! Why a call failed, and whether another try could help.

use std::time::Duration;

use reqwest::header::HeaderMap;
use serde_json::Value;

const MAX_MESSAGE_CHARS: usize = 300;

/// A failed call. Its text holds no key, and may be shown to an asker.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Error {
    #[error("the model {id:?} isn't listed. Choose one of: {listed}")]
    NotListed { id: String, listed: String },
    #[error("{0}")]
    Configuration(String),
    #[error("the model's API can't be reached: {0}")]
    Unreachable(String),
    #[error("the model's API refused the key (HTTP {0}). Check the key and its rights")]
    KeyRefused(u16),
    #[error("the model's API has no credit or quota left for this key")]
    NoQuota,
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
    #[error("the provider's content filter stopped the model's reply")]
    Filtered,
    #[error("the model's reply was over the limit of {0}")]
    TooLarge(&'static str),
    #[error("the model sent nothing for {0:?}")]
    Stalled(Duration),
    #[error("the model didn't finish within {0:?}")]
    TimedOut(Duration),
    #[error("the deadline passed while waiting for the model")]
    Deadline,
}

impl Error {
    /// Whether the same request to the same model may yet succeed.
    pub(crate) fn is_transient(&self) -> bool {
        match self {
            Self::Api { status, .. } => matches!(status, 408 | 409 | 429 | 500..),
            Self::Unreachable(_) | Self::Broken(_) | Self::Empty => true,
            _ => self.is_slow(),
        }
    }

    pub(crate) fn is_slow(&self) -> bool {
        matches!(self, Self::Stalled(_) | Self::TimedOut(_))
    }

    /// Classes a response whose status isn't a success.
    pub(crate) fn from_status(status: u16, body: &[u8]) -> Self {
        let body: Value = serde_json::from_slice(body).unwrap_or_default();
        // Gemini wraps its error in a list.
        let body = body.get(0).unwrap_or(&body);
        Self::classed(status, body.get("error").unwrap_or(body))
    }

    /// Classes an error sent under HTTP 200. One with no status of its own is a bad gateway.
    pub(crate) fn from_stream(error: &Value) -> Self {
        let code = &error["code"];
        let status = code.as_u64().or_else(|| code.as_str()?.parse().ok());
        let status = status.and_then(|s| u16::try_from(s).ok()).filter(|s| (400..600).contains(s));
        Self::classed(status.unwrap_or(502), error)
    }

    fn classed(status: u16, error: &Value) -> Self {
        let no_quota = ["code", "type"].iter().any(|key| error[key] == "insufficient_quota");
        match status {
            _ if no_quota => Self::NoQuota,
            300..=399 => Self::Redirected,
            // These messages are dropped, because some quote a part of the key.
            401 | 403 => Self::KeyRefused(status),
            402 => Self::NoQuota,
            404 if error["message"].as_str().is_some_and(|it| it.contains("data policy")) => {
                Self::DataPolicy
            }
            _ => {
                let said = [error, &error["message"], &error["detail"]];
                let message =
                    match said.into_iter().find(|value| !value.is_null() && !value.is_object()) {
                        Some(Value::String(text)) => text.clone(),
                        Some(other) => other.to_string(),
                        None if error["message"].is_object() => error["message"].to_string(),
                        None => "it gave no reason".to_owned(),
                    };
                Self::Api { status, message }
            }
        }
    }

    /// Keeps the innermost cause, since the outer ones repeat the address.
    pub(crate) fn from_transport(error: reqwest::Error) -> Self {
        let error = anyhow::Error::new(error.without_url());
        Self::Unreachable(error.root_cause().to_string())
    }

    /// Makes the provider's own words one short line without the key.
    pub(crate) fn made_safe(self, key: Option<&str>) -> Self {
        let Self::Api { status, message } = self else { return self };
        let message = key.map_or(message.clone(), |key| message.replace(key, "[key]"));
        let line = message.chars().map(|c| if c.is_control() { ' ' } else { c });
        Self::Api { status, message: line.take(MAX_MESSAGE_CHARS).collect() }
    }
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

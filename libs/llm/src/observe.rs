//! A call's span, by the GenAI semantic conventions, and its metrics. No message is in either.

use std::time::Duration;

use plumbline_runtime::telemetry::{Meter, Span, SpanKind, metrics};
use tokio::time::Instant;

use crate::providers::{Target, provider_of};
use crate::{Error, Reply, Request};

/// Makes a model's series, at zero.
pub(crate) fn announce(target: &Target) {
    Meter::model(&target.id);
    metrics::retries(&target.id);
    metrics::spend(&target.id, 0, 0);
}

/// Observes one call to one model, with its retries.
pub(crate) async fn call(
    target: &Target,
    request: &Request<'_>,
    asking: impl Future<Output = Result<Reply, Error>>,
) -> Result<Reply, Error> {
    let span = Span::child(SpanKind::Client, format_args!("chat {}", target.name));
    span.measure(&Meter::model(&target.id), Duration::ZERO);
    span.text("gen_ai.operation.name", "chat");
    // With no provider in the id, the protocol is all that is known.
    span.text("gen_ai.provider.name", provider_of(&target.id).unwrap_or("openai"));
    span.text("gen_ai.request.model", &target.name);
    span.text("server.address", target.base.host_str().unwrap_or_default());
    span.number("server.port", target.base.port_or_known_default().unwrap_or_default());
    if let Some(most) = request.max_tokens {
        span.number("gen_ai.request.max_tokens", most);
    }
    let mut unfinished = Unfinished(Some(&span), request.deadline);
    let outcome = span.run(asking).await;
    unfinished.0 = None;
    match &outcome {
        Ok(reply) => {
            span.number("gen_ai.usage.input_tokens", reply.prompt_tokens);
            if reply.cached_tokens > 0 {
                span.number("gen_ai.usage.cache_read.input_tokens", reply.cached_tokens);
            }
            span.number("gen_ai.usage.output_tokens", reply.completion_tokens);
            metrics::spend(&target.id, reply.prompt_tokens, reply.completion_tokens);
        }
        Err(error) => span.fail(&code(error)),
    }
    outcome
}

/// A call is dropped at its deadline, and when its question is cancelled.
struct Unfinished<'a>(Option<&'a Span>, Instant);

impl Drop for Unfinished<'_> {
    fn drop(&mut self) {
        match self.0 {
            Some(span) if Instant::now() >= self.1 => span.fail("TIMEOUT"),
            Some(span) => span.refuse("CANCELLED"),
            None => {}
        }
    }
}

/// A provider's own words may quote the prompt, so only the kind of failure is told.
fn code(error: &Error) -> String {
    let code = match error {
        Error::Api { status, .. } | Error::KeyRefused { status, .. } => return status.to_string(),
        Error::FallbackFailed { fallback, .. } => return code(fallback),
        Error::TooLong(_) => "CONTEXT_LENGTH",
        Error::DataPolicy
        | Error::NotListed { .. }
        | Error::Configuration(_)
        | Error::Redirected => "CONFIGURATION",
        Error::Unreachable(_) => "UNREACHABLE",
        Error::NoQuota(_) => "NO_QUOTA",
        Error::Broken(_) | Error::Empty | Error::ForbiddenCall | Error::TooLarge(_) => "BAD_REPLY",
        Error::OutOfTokens => "OUT_OF_TOKENS",
        Error::Filtered(_) => "FILTERED",
        Error::Stalled(_) | Error::TimedOut(_) | Error::Deadline => "TIMEOUT",
    };
    code.to_owned()
}

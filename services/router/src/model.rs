//! Asks the router's model for a domain.

use std::time::Duration;

use plumbline_bus::Accepted;
use plumbline_context::Context;
use plumbline_llm::{Client, Message, Reply, Request};
use plumbline_proto::Usage;
use tokio::time::Instant;

/// A wrong pick is cheap, so a slow model is not waited for.
const PATIENCE: Duration = Duration::from_secs(20);
const SHARE_OF_DEADLINE: f64 = 0.15;

/// The domain is `None` when the model fails, or names none that the caller may ask.
pub async fn choose(
    client: &Client,
    context: &Context,
    accepted: &Accepted,
) -> (Option<String>, Usage) {
    let mut system = include_str!("../prompts/choose.md").to_owned();
    for domain in context.domains_of(&accepted.caller) {
        system += &format!("- {}: {}\n", domain.name, domain.spec.description.trim());
    }
    let before = accepted.history.last().map_or(String::new(), |last| {
        format!("The question before, which went to {}: {}\n\n", last.domain, last.question)
    });
    let user = format!("{before}Question: {}", accepted.request.message);
    let request = Request {
        messages: &[Message::System(system), Message::User(user)],
        tools: &[],
        forbid_tools: true,
        max_tokens: None,
        deadline: accepted.instant_at(SHARE_OF_DEADLINE).min(Instant::now() + PATIENCE),
    };
    match client.complete(&request).await {
        Ok(reply) => {
            let Reply { prompt_tokens, cached_tokens, completion_tokens, .. } = reply;
            let usage =
                Usage { prompt_tokens, cached_tokens, completion_tokens, ..Default::default() };
            (named(&reply.text, &context.domain_names_of(&accepted.caller)), usage)
        }
        Err(error) => {
            tracing::warn!(%error, "routing by words, since the model failed");
            (None, Usage::default())
        }
    }
}

fn named(reply: &str, domains: &[String]) -> Option<String> {
    let reply = reply.to_lowercase();
    let mut words = reply.split(|c: char| !c.is_alphanumeric() && c != '_' && c != '-');
    words.find(|word| domains.iter().any(|name| name == word)).map(str::to_owned)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_whole_name_in_the_reply_is_taken() {
        let domains = ["sales".to_owned(), "sales-eu".to_owned()];
        for (reply, expected) in [
            ("Sales.", Some("sales")),
            ("{\"domain\": \"sales-eu\"}", Some("sales-eu")),
            ("**sales-eu**, not sales", Some("sales-eu")),
            ("presales", None),
        ] {
            assert_eq!(named(reply, &domains).as_deref(), expected, "{reply}");
        }
    }
}

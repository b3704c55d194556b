//! `plumbline doctor`'s check of a model: one small request that asks for a tool call.

use std::time::Duration;

use futures::future::join_all;
use plumbline_proto::{ModelCheck, SourceStatus};
use serde_json::json;
use tokio::time::{Instant, timeout_at};

use crate::client::{Patience, reveal};
use crate::prompt::Digest;
use crate::providers::Target;
use crate::{Client, Error, Message, Reply, Request, Tool};

/// The gateway waits 30 seconds for a service's report.
const PATIENCE: Duration = Duration::from_secs(25);
const TOOL: &str = "echo";

/// Names the models that a role may call, and calls those of them that `asked` names.
pub async fn check_models(client: Option<&Client>, asked: ModelCheck) -> ModelCheck {
    let Some(client) = client else { return ModelCheck::default() };
    let targets = client.targets();
    let models: Vec<String> = targets.iter().map(|target| name(client, target)).collect();
    let wanted = targets.iter().zip(&models).filter(|(_, name)| asked.models.contains(name));
    let checks: Vec<_> = wanted.map(|(target, _)| check(client, target)).collect();
    ModelCheck { results: join_all(checks).await, models }
}

/// Services that call a model in the same way give it the same name, so that it is checked once.
fn name(client: &Client, target: &Target) -> String {
    let Target { id, base, protocol, .. } = target;
    let key = reveal(target).unwrap_or_default();
    Digest::of(json!([id, base.as_str(), protocol, key, client.effort()])).hex()
}

async fn check(client: &Client, target: &Target) -> SourceStatus {
    let word = json!({"word": {"type": "string"}});
    let tools = [Tool {
        name: TOOL.to_owned(),
        description: "Returns the word that it is given.".to_owned(),
        parameters: json!({"type": "object", "properties": word, "required": ["word"]}),
    }];
    let started = Instant::now();
    let mut outcome = ask(client, target, &tools, started).await;
    // The router and the critic send no tools, so a model that refuses them still serves.
    if !client.role().uses_tools()
        && matches!(outcome, Err(Error::Api { status: 400 | 404 | 422, .. }))
    {
        outcome = ask(client, target, &[], started).await;
    }
    let mut status = SourceStatus { name: format!("model {}", target.id), ..Default::default() };
    let reply = match outcome {
        Ok(reply) => reply,
        Err(error) => return SourceStatus { detail: error.to_string(), ..status },
    };
    let called = reply.calls.iter().any(|call| call.name == TOOL && call.has_whole_arguments());
    if !called && client.role().uses_tools() {
        status.warnings.push(format!(
            "{} was asked to call a tool and didn't. A model that can't call tools can't query data.",
            target.id
        ));
    }
    if client.effort().is_some() && client.dialect(target).no_effort {
        status.warnings.push(format!(
            "{} refuses the reasoning effort that is set for it, so it is called without one.",
            target.id
        ));
    }
    let detail = format!(
        "{} in {:.1} s, over the {} protocol",
        if called { "called a tool" } else { "replied without a tool call" },
        started.elapsed().as_secs_f64(),
        reply.protocol.name(),
    );
    SourceStatus { reachable: true, detail, ..status }
}

async fn ask(
    client: &Client,
    target: &Target,
    tools: &[Tool],
    started: Instant,
) -> Result<Reply, Error> {
    let request = Request {
        messages: &[Message::User(include_str!("../prompts/check.md").to_owned())],
        tools,
        forbid_tools: false,
        max_tokens: None,
        deadline: started + PATIENCE,
    };
    let asking = client.ask(target, &request, Patience::NoRetries);
    timeout_at(request.deadline, asking).await.unwrap_or(Err(Error::TimedOut(PATIENCE)))
}

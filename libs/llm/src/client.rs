//! One call: attempts, the waits between them, then the fallback model.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use anyhow::{Context, Result};
use plumbline_runtime::retry;
use reqwest::{Response, redirect};
use serde_json::Value;
use tokio::time::{Instant, sleep, timeout, timeout_at};

use crate::body::{Dialect, body};
use crate::calls::make_ids_unique;
use crate::decode::{Decoder, without_thoughts};
use crate::error::retry_after;
use crate::models::{self, Listed, Target};
use crate::settings::{Choice, Limits, Vars};
use crate::{Error, Reply, Request, Role, estimate_tokens, observe};

const FIRST_WAIT: Duration = Duration::from_millis(250);
/// A server that asks for a longer wait is given up on.
const LONGEST_WAIT: Duration = Duration::from_secs(30);
const RETRIES_BEFORE_FALLBACK: usize = 2;
/// For the last model that can be asked. The waits add up to about half a minute.
const LAST_RETRIES: usize = 8;
const MAX_ERROR_BYTES: usize = 64 << 10;

/// A role's model and its fallback. Clones share their connections.
#[derive(Clone)]
pub struct Client {
    pub(crate) target: Target,
    shared: Arc<Shared>,
}

struct Shared {
    http: reqwest::Client,
    vars: Vars,
    listed: Vec<Listed>,
    fallback: Option<Target>,
    limits: Limits,
    dialects: Mutex<HashMap<String, Dialect>>,
}

/// A failed attempt, and the wait that the server asked for.
struct Failure(Error, Option<Duration>);

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self(error, None)
    }
}

impl Client {
    /// The role's client, or `None` when it is to call no model.
    pub fn from_env(role: Role, tier: Option<&str>) -> Result<Option<Self>> {
        Self::new(role, tier, Vars::from_env())
    }

    /// As [`Self::from_env`], with these variables in place of the environment.
    pub fn from_vars(
        role: Role,
        tier: Option<&str>,
        vars: &[(&str, &str)],
    ) -> Result<Option<Self>> {
        Self::new(role, tier, Vars::new(vars.iter().copied()))
    }

    fn new(role: Role, tier: Option<&str>, vars: Vars) -> Result<Option<Self>> {
        let target = match vars.choice(role, tier) {
            Choice::Off => None,
            Choice::Named(id) => models::target(&vars, id)?,
            Choice::Default => models::default_target(&vars)?,
        };
        let Some(target) = target else { return Ok(None) };
        let fallback = vars
            .fallback()
            .map(|id| callable(&vars, id).context("LLM_FALLBACK_MODEL can't be used"));
        let shared = Shared {
            fallback: fallback.transpose()?,
            listed: models::listed(&vars)?,
            limits: vars.limits()?,
            http: plumbline_runtime::http_client().redirect(redirect::Policy::none()).build()?,
            dialects: Mutex::default(),
            vars,
        };
        shared.fallback.iter().chain([&target]).for_each(observe::announce);
        Ok(Some(Self { target, shared: Arc::new(shared) }))
    }

    /// The id of the model that is asked first.
    pub fn model(&self) -> &str {
        &self.target.id
    }

    /// A role's model, as `plumbline doctor` shows it.
    pub fn summary(client: Option<&Self>) -> String {
        client.map_or("no model".to_owned(), |client| format!("model {}", client.model()))
    }

    /// A client for a request's own choice of model, which must be listed.
    pub fn with_model(&self, id: &str) -> Result<Self, Error> {
        if id == self.target.id {
            return Ok(self.clone());
        }
        let listed: Vec<_> = self.shared.listed.iter().map(|model| model.id.as_str()).collect();
        if !listed.contains(&id) {
            return Err(Error::NotListed {
                id: id.chars().take(100).collect(),
                listed: listed.join(", "),
            });
        }
        let target =
            callable(&self.shared.vars, id).map_err(|e| Error::Configuration(e.to_string()))?;
        Ok(Self { target, shared: self.shared.clone() })
    }

    /// Asks for one turn, with retries and then the fallback model. Dropping it ends the request.
    pub async fn complete(&self, request: &Request<'_>) -> Result<Reply, Error> {
        if Instant::now() >= request.deadline {
            return Err(Error::Deadline);
        }
        let fallback = self.shared.fallback.as_ref().filter(|other| other.id != self.target.id);
        let call = async {
            let asking = self.ask(&self.target, request, fallback.is_some());
            match (observe::call(&self.target, request, asking).await, fallback) {
                (Err(error), Some(fallback)) => {
                    tracing::warn!(model = self.target.id, fallback = fallback.id, %error, "using the fallback model");
                    observe::call(fallback, request, self.ask(fallback, request, false)).await
                }
                (outcome, _) => outcome,
            }
        };
        timeout_at(request.deadline, call).await.unwrap_or(Err(Error::Deadline))
    }

    async fn ask(
        &self,
        target: &Target,
        request: &Request<'_>,
        has_fallback: bool,
    ) -> Result<Reply, Error> {
        let limits = self.shared.limits;
        let usual = if has_fallback { RETRIES_BEFORE_FALLBACK } else { LAST_RETRIES };
        let retries = limits.retries.unwrap_or(usual);
        let mut delays = retry::delays(FIRST_WAIT, LONGEST_WAIT / 4).take(retries);
        let mut dialect = self.dialects().get(&target.id).copied().unwrap_or_default();
        loop {
            let key = reveal(target)?;
            let body = body(request, target, dialect);
            let attempt =
                timeout(limits.attempt, self.attempt(target, key.as_deref(), &body)).await;
            let outcome = attempt.unwrap_or(Err(Error::TimedOut(limits.attempt).into()));
            let Failure(error, asked) =
                match outcome.and_then(|reply| Ok(checked(reply, request, &body)?)) {
                    Ok(reply) => {
                        self.dialects().insert(target.id.clone(), dialect);
                        return Ok(Reply { model: target.id.clone(), ..reply });
                    }
                    Err(failure) => failure,
                };
            if let Some(other) = dialect.after(&error) {
                dialect = other;
                continue;
            }
            let error = error.made_safe(key.as_deref());
            // Waiting out a slow model again would spend the time that the fallback needs.
            let worth_it = error.is_transient() && !(has_fallback && error.is_slow());
            match delays.next().map(|delay| asked.unwrap_or_default().max(delay)) {
                Some(wait)
                    if worth_it
                        && wait <= LONGEST_WAIT
                        && Instant::now() + wait < request.deadline =>
                {
                    tracing::warn!(model = target.id, %error, "retrying a model call");
                    plumbline_runtime::telemetry::metrics::retries(&target.id).inc();
                    sleep(wait).await;
                }
                _ => return Err(error),
            }
        }
    }

    async fn attempt(
        &self,
        target: &Target,
        key: Option<&str>,
        body: &Value,
    ) -> Result<Reply, Failure> {
        let mut post = self.shared.http.post(target.url.clone()).json(body);
        if let Some(key) = key {
            post = post.bearer_auth(key);
        }
        let mut response = self.unless_stalled(post.send()).await?;
        if !response.status().is_success() {
            return Err(self.refusal(response).await);
        }
        let mut decoder = Decoder::default();
        while !decoder.is_done()
            && let Some(bytes) = self.unless_stalled(response.chunk()).await?
        {
            decoder.push(&bytes)?;
        }
        Ok(decoder.finish()?)
    }

    async fn refusal(&self, mut response: Response) -> Failure {
        let mut body = Vec::new();
        while body.len() < MAX_ERROR_BYTES
            && let Ok(Some(bytes)) = self.unless_stalled(response.chunk()).await
        {
            body.extend_from_slice(&bytes);
        }
        let wait = retry_after(response.headers(), jiff::Timestamp::now());
        Failure(Error::from_status(response.status().as_u16(), &body), wait)
    }

    async fn unless_stalled<T>(
        &self,
        step: impl Future<Output = reqwest::Result<T>>,
    ) -> Result<T, Error> {
        let stall = self.shared.limits.stall;
        timeout(stall, step)
            .await
            .map_err(|_| Error::Stalled(stall))?
            .map_err(Error::from_transport)
    }

    fn dialects(&self) -> MutexGuard<'_, HashMap<String, Dialect>> {
        self.shared.dialects.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn callable(vars: &Vars, id: &str) -> Result<Target> {
    models::target(vars, id)?
        .with_context(|| format!("no API key or base is set for the model {id}"))
}

fn reveal(target: &Target) -> Result<Option<String>, Error> {
    let Some(key) = &target.key else { return Ok(None) };
    let key = key
        .reveal()
        .map_err(|_| Error::Configuration("the model's key file can't be read".to_owned()))?;
    Ok(Some(key.trim().to_owned()).filter(|key| !key.is_empty()))
}

/// Fills in what the server left out, and refuses a reply that says nothing.
fn checked(mut reply: Reply, request: &Request, body: &Value) -> Result<Reply, Error> {
    if reply.prompt_tokens == 0 {
        reply.prompt_tokens = estimate_tokens(&body.to_string());
    }
    if reply.completion_tokens == 0 {
        let calls = reply.calls.iter().flat_map(|call| [call.name.as_str(), &call.arguments]);
        let thoughts = reply.reasoning.values().filter_map(Value::as_str);
        reply.completion_tokens =
            calls.chain(thoughts).chain([reply.text.as_str()]).map(estimate_tokens).sum();
    }
    reply.text = without_thoughts(&reply.text);
    reply.calls.retain(|call| !request.forbid_tools && !call.name.is_empty());
    make_ids_unique(&mut reply.calls, request.messages);
    match (reply.text.is_empty() && reply.calls.is_empty(), reply.cut_off) {
        (true, true) => Err(Error::OutOfTokens),
        (true, false) => Err(Error::Empty),
        (false, _) => Ok(reply),
    }
}

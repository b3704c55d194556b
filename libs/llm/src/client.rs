//! One call: attempts, the waits between them, then the fallback model.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use anyhow::{Context, Result};
use plumbline_runtime::retry;
use reqwest::header::HeaderValue;
use reqwest::{Response, redirect};
use tokio::time::{Instant, sleep, timeout, timeout_at};

use crate::decode::Decoder;
use crate::dialect::Dialect;
use crate::error::retry_after;
use crate::models::{self, Listed};
use crate::prompt::Prompt;
use crate::providers::{self, Target};
use crate::settings::{Choice, Effort, Limits, Vars};
use crate::{Error, Reply, Request, Role, context_length, observe, reply};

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
    role: Role,
    effort: Option<Effort>,
    http: reqwest::Client,
    vars: Vars,
    listed: Vec<Listed>,
    fallback: Option<Target>,
    limits: Limits,
    dialects: Mutex<HashMap<String, Dialect>>,
}

/// How long to keep trying one model.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Patience {
    NoRetries,
    BeforeFallback,
    LastModel,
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
        let target = match vars.choice(role, tier)? {
            Choice::Off => None,
            Choice::Named(id) => providers::target(&vars, &id)?,
            Choice::Default => providers::default_target(&vars)?,
        };
        let Some(target) = target else { return Ok(None) };
        let fallback = vars
            .fallback()
            .map(|id| callable(&vars, id).context("LLM_FALLBACK_MODEL can't be used"));
        let shared = Shared {
            role,
            effort: vars.effort(role)?,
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

    /// The context length of the model that is asked first, in tokens.
    pub fn context_length(&self) -> u32 {
        context_length::of(&self.target, self.target.protocol)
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

    pub(crate) fn role(&self) -> Role {
        self.shared.role
    }

    pub(crate) fn effort(&self) -> Option<Effort> {
        self.shared.effort
    }

    /// The models that this role may call. An asker chooses only the specialist's.
    pub(crate) fn targets(&self) -> Vec<Target> {
        let listed = self.shared.listed.iter().filter(|_| self.role() == Role::Specialist);
        let listed = listed.filter_map(|model| callable(&self.shared.vars, &model.id).ok());
        let mut targets = vec![self.target.clone()];
        for target in self.shared.fallback.iter().cloned().chain(listed) {
            if targets.iter().all(|earlier| earlier.id != target.id) {
                targets.push(target);
            }
        }
        targets
    }

    /// Asks for one turn, with retries and then the fallback model. Dropping it ends the request.
    pub async fn complete(&self, request: &Request<'_>) -> Result<Reply, Error> {
        if Instant::now() >= request.deadline {
            return Err(Error::Deadline);
        }
        let fallback = self.shared.fallback.as_ref().filter(|other| other.id != self.target.id);
        let call = async {
            let patience = fallback.map_or(Patience::LastModel, |_| Patience::BeforeFallback);
            match (self.ask(&self.target, request, patience).await, fallback) {
                (Err(first), Some(fallback)) => {
                    tracing::warn!(model = self.target.id, fallback = fallback.id, error = %first, "using the fallback model");
                    let outcome = self.ask(fallback, request, Patience::LastModel).await;
                    outcome.map_err(|second| match second == first {
                        true => first,
                        false => {
                            Error::FallbackFailed { first: first.into(), fallback: second.into() }
                        }
                    })
                }
                (outcome, _) => outcome,
            }
        };
        timeout_at(request.deadline, call).await.unwrap_or(Err(Error::Deadline))
    }

    /// Asks one model, with retries.
    pub(crate) async fn ask(
        &self,
        target: &Target,
        request: &Request<'_>,
        patience: Patience,
    ) -> Result<Reply, Error> {
        observe::call(target, request, self.with_retries(target, request, patience)).await
    }

    async fn with_retries(
        &self,
        target: &Target,
        request: &Request<'_>,
        patience: Patience,
    ) -> Result<Reply, Error> {
        let retries = match patience {
            Patience::NoRetries => 0,
            Patience::BeforeFallback => {
                self.shared.limits.retries.unwrap_or(RETRIES_BEFORE_FALLBACK)
            }
            Patience::LastModel => self.shared.limits.retries.unwrap_or(LAST_RETRIES),
        };
        let mut delays = retry::delays(FIRST_WAIT, LONGEST_WAIT / 4).take(retries);
        loop {
            let key = reveal(target)?;
            let Failure(error, asked) = match self.negotiate(target, key.as_deref(), request).await
            {
                Ok(reply) => return Ok(reply),
                Err(failure) => failure,
            };
            let error = error.made_safe(key.as_deref());
            // Waiting out a slow model again would spend the time that the fallback needs.
            let worth_it =
                error.is_transient() && !(patience == Patience::BeforeFallback && error.is_slow());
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

    /// Sends the request, and sends it again at once whenever a refusal says what to change.
    async fn negotiate(
        &self,
        target: &Target,
        key: Option<&str>,
        request: &Request<'_>,
    ) -> Result<Reply, Failure> {
        let limit = self.shared.limits.attempt;
        let mut dialect = self.dialect(target);
        let mut omitted = context_length::results_to_omit(request, target, dialect.protocol)?;
        loop {
            let mut prompt = Prompt::new(request, target, dialect, self.effort(), omitted);
            let response = timeout(limit, self.send(&prompt, key)).await;
            let response = response.unwrap_or(Err(Error::TimedOut(limit).into()));
            if !dialect.is_ollama && response.as_ref().is_ok_and(Decoder::is_from_ollama) {
                dialect = dialect.for_ollama(target);
                if dialect.protocol != prompt.dialect.protocol {
                    continue;
                }
                prompt.dialect = dialect;
            }
            let outcome = response
                .and_then(|decoder| Ok(reply::checked(decoder.finish()?, request, &prompt)?));
            let failure = match outcome {
                Ok(reply) => {
                    self.dialects().insert(target.id.clone(), dialect.to_remember());
                    return Ok(reply);
                }
                Err(failure) => failure,
            };
            if let Some(other) = dialect.after(&failure.0, &prompt) {
                tracing::info!(model = target.id, dialect = ?other, "adapting a refused request");
                dialect = other;
            } else if let Error::TooLong(_) = failure.0
                && let Some(more) = context_length::omit_more(request.messages, omitted)
            {
                omitted = more;
            } else {
                return Err(failure);
            }
        }
    }

    /// One HTTP request, read to its end.
    async fn send(&self, prompt: &Prompt<'_>, key: Option<&str>) -> Result<Decoder, Failure> {
        let protocol = prompt.dialect.protocol;
        let mut post = self.shared.http.post(protocol.url(&prompt.target.base));
        for (name, value) in protocol.headers(key) {
            let mut value = HeaderValue::try_from(value).map_err(|_| {
                Error::Configuration("the model's key has characters that a key can't have".into())
            })?;
            value.set_sensitive(true);
            post = post.header(name, value);
        }
        let mut response = self.unless_stalled(post.json(&protocol.body(prompt)).send()).await?;
        if !response.status().is_success() {
            return Err(self.refusal(response).await);
        }
        let mut decoder = Decoder::new(protocol);
        while !decoder.is_done()
            && let Some(bytes) = self.unless_stalled(response.chunk()).await?
        {
            decoder.push(&bytes)?;
        }
        Ok(decoder)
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

    /// The dialect of the model's last successful call.
    pub(crate) fn dialect(&self, target: &Target) -> Dialect {
        let first = Dialect { protocol: target.protocol, ..Dialect::default() };
        self.dialects().get(&target.id).copied().unwrap_or(first)
    }

    fn dialects(&self) -> MutexGuard<'_, HashMap<String, Dialect>> {
        self.shared.dialects.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn callable(vars: &Vars, id: &str) -> Result<Target> {
    providers::target(vars, id)?
        .with_context(|| format!("no API key or base is set for the model {id}"))
}

pub(crate) fn reveal(target: &Target) -> Result<Option<String>, Error> {
    let Some(key) = &target.key else { return Ok(None) };
    let key = key
        .reveal()
        .map_err(|_| Error::Configuration("the model's key file can't be read".to_owned()))?;
    Ok(Some(key.trim().to_owned()).filter(|key| !key.is_empty()))
}

//! The variables that choose a role's model and bound its calls.

use std::collections::BTreeMap;
use std::time::Duration;

use anyhow::Result;
use plumbline_runtime::settings::{Count, Field, Value};
use plumbline_runtime::{Secret, settings};
use serde::{Deserialize, Serialize};

use crate::Protocol;

/// Who is calling. Each role may have a model of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Router,
    Specialist,
    Critic,
    Surgeon,
}

impl Role {
    pub(crate) fn uses_tools(self) -> bool {
        matches!(self, Self::Specialist | Self::Surgeon)
    }
}

/// How much a model should reason before it replies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Effort {
    None,
    Minimal,
    Low,
    Medium,
    High,
    XHigh,
    Max,
}

/// A copy of the environment. It has no `Debug`, since it holds keys.
pub(crate) struct Vars(BTreeMap<String, String>);

/// What the variables say of a role's model.
pub(crate) enum Choice {
    Off,
    Named(String),
    Default,
}

settings! {
    /// The variables with fixed names. The others are named after a provider or a tier.
    pub struct Settings {
        /// The [model](../how-to/models.md) of every role that names none.
        model: Option<String> = "LLM_MODEL",
        /// The router's model, or `off`.
        router_model: Option<String> = "LLM_MODEL_ROUTER",
        /// The specialists' model, or `off`.
        specialist_model: Option<String> = "LLM_MODEL_SPECIALIST",
        /// The critic's model, or `off`.
        critic_model: Option<String> = "LLM_MODEL_CRITIC",
        /// The surgeon's model, or `off`.
        surgeon_model: Option<String> = "LLM_MODEL_SURGEON",
        /// How much every role's model reasons: `none`, `minimal`, `low`, `medium`, `high`, `xhigh`
        /// or `max`. The default is the model's own.
        effort: Option<Effort> = "LLM_EFFORT",
        /// The same for the router alone.
        router_effort: Option<Effort> = "LLM_EFFORT_ROUTER",
        /// The same for the specialists.
        specialist_effort: Option<Effort> = "LLM_EFFORT_SPECIALIST",
        /// The same for the critic.
        critic_effort: Option<Effort> = "LLM_EFFORT_CRITIC",
        /// The same for the surgeon.
        surgeon_effort: Option<Effort> = "LLM_EFFORT_SURGEON",
        /// How long one attempt at a model call may take.
        attempt: Duration = "PLUMBLINE_LLM_SECONDS" or "120",
        /// How long a model may be silent within an attempt.
        stall: Duration = "PLUMBLINE_LLM_STALL_SECONDS" or "60",
        /// How often a failed call is tried again, for each model. The default is 2, or 8 for the
        /// last model that can be asked.
        retries: Option<Count> = "PLUMBLINE_LLM_RETRIES",
    }
}

impl Settings {
    fn of_role(self, role: Role) -> (Option<String>, Option<Effort>) {
        match role {
            Role::Router => (self.router_model, self.router_effort),
            Role::Specialist => (self.specialist_model, self.specialist_effort),
            Role::Critic => (self.critic_model, self.critic_effort),
            Role::Surgeon => (self.surgeon_model, self.surgeon_effort),
        }
    }
}

impl Value for Effort {
    const EXPECTED: &str = "none, minimal, low, medium, high, xhigh or max";
    fn parse(text: &str) -> Option<Self> {
        serde_json::from_value(text.to_lowercase().into()).ok()
    }
}

impl Value for Protocol {
    const EXPECTED: &str = "chat, responses, messages or ollama";
    fn parse(text: &str) -> Option<Self> {
        serde_json::from_value(text.to_lowercase().into()).ok()
    }
}

/// The bounds on one call.
#[derive(Clone, Copy)]
pub(crate) struct Limits {
    pub attempt: Duration,
    pub stall: Duration,
    /// `None` leaves it to whether a fallback waits.
    pub retries: Option<usize>,
}

impl Vars {
    /// An empty variable counts as unset, as Helm and compose set them.
    pub fn new(vars: impl IntoIterator<Item = (impl Into<String>, impl AsRef<str>)>) -> Self {
        let vars =
            vars.into_iter().map(|(name, value)| (name.into(), value.as_ref().trim().to_owned()));
        Self(vars.filter(|(_, value)| !value.is_empty()).collect())
    }

    pub fn from_env() -> Self {
        let vars = std::env::vars_os();
        Self::new(
            vars.filter_map(|(name, value)| name.into_string().ok().zip(value.into_string().ok())),
        )
    }

    pub fn get(&self, name: &str) -> Option<&str> {
        self.0.get(name).map(String::as_str)
    }

    pub fn secret(&self, name: &str) -> Option<Secret> {
        let file = self.get(&format!("{name}_FILE")).map(|path| Secret::File(path.into()));
        file.or_else(|| self.get(name).map(|key| Secret::Value(key.to_owned())))
    }

    /// A role that is `off` stays off, whatever its tier.
    pub fn choice(&self, role: Role, tier: Option<&str>) -> Result<Choice> {
        let tier =
            tier.map(|tier| tier.to_uppercase().replace(|c: char| !c.is_alphanumeric(), "_"));
        let of_tier = tier.map(|tier| self.read(&format!("LLM_MODEL_{tier}"))).transpose()?;
        let settings: Settings = self.read("")?;
        let (of_all, (of_role, _)) = (settings.model.clone(), settings.of_role(role));
        let is_role_off = of_role.as_deref().is_some_and(is_off);
        Ok(match Option::flatten(of_tier).or(of_role).or(of_all) {
            Some(id) if is_off(&id) || is_role_off => Choice::Off,
            Some(id) => Choice::Named(id),
            None => Choice::Default,
        })
    }

    /// `None` leaves it to the model.
    pub fn effort(&self, role: Role) -> Result<Option<Effort>> {
        let settings: Settings = self.read("")?;
        let of_all = settings.effort;
        Ok(settings.of_role(role).1.or(of_all))
    }

    /// The protocol that is set for the base with this prefix.
    pub fn protocol(&self, prefix: &str) -> Result<Option<Protocol>> {
        self.read(&format!("{prefix}_API_PROTOCOL"))
    }

    /// A settings struct has no name of its own.
    fn read<T: Field>(&self, name: &str) -> Result<T> {
        T::read(name, "", &|name| self.get(name).map(str::to_owned))
    }

    pub fn fallback(&self) -> Option<&str> {
        self.get("LLM_FALLBACK_MODEL").filter(|id| !is_off(id))
    }

    /// Every model that a variable gives to a role or a tier, then the fallback.
    pub fn configured(&self) -> impl Iterator<Item = &str> {
        let chosen = self
            .0
            .iter()
            .filter(|(name, _)| *name == "LLM_MODEL" || name.starts_with("LLM_MODEL_"));
        chosen.map(|(_, id)| id.as_str()).filter(|id| !is_off(id)).chain(self.fallback())
    }

    pub fn limits(&self) -> Result<Limits> {
        let Settings { attempt, stall, retries, .. } = self.read("")?;
        Ok(Limits { attempt, stall, retries: retries.map(|count| count.0) })
    }
}

fn is_off(id: &str) -> bool {
    id.eq_ignore_ascii_case("off")
}

//! The variables that choose a role's model and bound its calls.

use std::collections::BTreeMap;
use std::time::Duration;

use anyhow::{Context, Result};
use plumbline_runtime::settings::{Count, Field};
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
    fn variable(self) -> &'static str {
        match self {
            Self::Router => "LLM_MODEL_ROUTER",
            Self::Specialist => "LLM_MODEL_SPECIALIST",
            Self::Critic => "LLM_MODEL_CRITIC",
            Self::Surgeon => "LLM_MODEL_SURGEON",
        }
    }

    fn effort_variable(self) -> &'static str {
        match self {
            Self::Router => "LLM_EFFORT_ROUTER",
            Self::Specialist => "LLM_EFFORT_SPECIALIST",
            Self::Critic => "LLM_EFFORT_CRITIC",
            Self::Surgeon => "LLM_EFFORT_SURGEON",
        }
    }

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
pub(crate) enum Choice<'a> {
    Off,
    Named(&'a str),
    Default,
}

settings! {
    /// The variables with fixed names. The others are named after a provider, a role or a tier.
    pub struct Settings {
        /// How long one attempt at a model call may take.
        attempt: Duration = "PLUMBLINE_LLM_SECONDS" or "120",
        /// How long a model may be silent within an attempt.
        stall: Duration = "PLUMBLINE_LLM_STALL_SECONDS" or "60",
        /// How often a failed call is tried again, for each model. The default is 2, or 8 for the
        /// last model that can be asked.
        retries: Option<Count> = "PLUMBLINE_LLM_RETRIES",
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
    pub fn choice(&self, role: Role, tier: Option<&str>) -> Choice<'_> {
        let tier =
            tier.map(|tier| tier.to_uppercase().replace(|c: char| !c.is_alphanumeric(), "_"));
        let of_tier = tier.and_then(|tier| self.get(&format!("LLM_MODEL_{tier}")));
        let of_role = self.get(role.variable());
        match of_tier.or(of_role).or(self.get("LLM_MODEL")) {
            Some(id) if is_off(id) || of_role.is_some_and(is_off) => Choice::Off,
            Some(id) => Choice::Named(id),
            None => Choice::Default,
        }
    }

    /// `None` leaves it to the model.
    pub fn effort(&self, role: Role) -> Result<Option<Effort>> {
        let choices = "none, minimal, low, medium, high, xhigh or max";
        let of_role = self.one_of(role.effort_variable(), choices)?;
        Ok(of_role.or(self.one_of("LLM_EFFORT", choices)?))
    }

    /// The protocol that is set for the base with this prefix.
    pub fn protocol(&self, prefix: &str) -> Result<Option<Protocol>> {
        self.one_of(&format!("{prefix}_API_PROTOCOL"), "chat, responses, messages or ollama")
    }

    fn one_of<T: for<'a> Deserialize<'a>>(&self, name: &str, choices: &str) -> Result<Option<T>> {
        let parse = |text: &str| {
            let choice = serde_json::from_value(text.to_lowercase().into()).ok();
            choice.with_context(|| format!("{name} is {text:?}. Give {choices}"))
        };
        self.get(name).map(parse).transpose()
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
        let source = |name: &str| self.get(name).map(str::to_owned);
        let Settings { attempt, stall, retries } = Field::read("", "", &source)?;
        Ok(Limits { attempt, stall, retries: retries.map(|count| count.0) })
    }
}

fn is_off(id: &str) -> bool {
    id.eq_ignore_ascii_case("off")
}

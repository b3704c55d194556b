//! A specialist's settings.

use std::collections::HashMap;
use std::sync::{Mutex, PoisonError};

use anyhow::Result;
use plumbline_llm::{Client, Role};
use plumbline_runtime::settings;

settings! {
    /// A specialist's variables, apart from those of its model.
    pub struct Settings {
        /// The most model calls for one question, revisions included.
        rounds: u32 = "PLUMBLINE_MAX_ROUNDS" or "12",
        /// The most tokens over those calls.
        tokens: u32 = "PLUMBLINE_MAX_TOKENS" or "200000",
        /// The most model calls for an [investigation](../how-to/investigations.md). It never has
        /// lower limits than another question.
        investigation_rounds: u32 = "PLUMBLINE_INVESTIGATION_ROUNDS" or "30",
        /// The most tokens over those calls.
        investigation_tokens: u32 = "PLUMBLINE_INVESTIGATION_TOKENS" or "1000000",
        /// Lets the model propose [actions](ops.md), such as killing a query. Set it for the
        /// sql-executor too.
        control: bool = "AGENT_ENABLE_CONTROL_TOOLS" or "false",
    }
}

pub struct Config {
    bounds: Bounds,
    investigation: Bounds,
    /// Whether the tools that propose changes to the server exist.
    pub(crate) control: bool,
    /// By tier, which a newly published context may change.
    models: Mutex<HashMap<Option<String>, Option<Client>>>,
}

/// What one specialist may spend on one question, revisions included.
#[derive(Clone, Copy)]
pub struct Bounds {
    pub rounds: u32,
    /// Prompt and completion tokens, over all rounds.
    pub tokens: u32,
}

impl Config {
    pub fn from_env() -> Result<Self> {
        let Settings { rounds, tokens, investigation_rounds, investigation_tokens, control } =
            Settings::from_env()?;
        let bounds = Bounds { rounds, tokens };
        let investigation = Bounds {
            rounds: investigation_rounds.max(rounds),
            tokens: investigation_tokens.max(tokens),
        };
        let config = Self { bounds, investigation, control, models: Mutex::default() };
        config.model(None, "")?;
        Ok(config)
    }

    pub(crate) fn bounds(&self, is_investigation: bool) -> Bounds {
        if is_investigation { self.investigation } else { self.bounds }
    }

    /// The model of a tier, or the one that the asker chose.
    pub(crate) fn model(&self, tier: Option<&str>, chosen: &str) -> Result<Option<Client>> {
        let mut models = self.models.lock().unwrap_or_else(PoisonError::into_inner);
        let key = tier.map(str::to_owned);
        if !models.contains_key(&key) {
            models.insert(key.clone(), Client::from_env(Role::Specialist, tier)?);
        }
        match &models[&key] {
            Some(client) if !chosen.is_empty() => Ok(Some(client.with_model(chosen)?)),
            client => Ok(client.clone()),
        }
    }
}

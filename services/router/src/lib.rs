//! Internal: the router. It reads each question and chooses its domain. If the words resolve to
//! queries, it asks the sql-executor to run them. Otherwise it gives the question to the domain's
//! specialist. It also passes specialists' referrals on, and holds no rule about any domain.

mod choose;
mod model;
mod referrals;
mod route;
mod words;

use std::sync::Arc;

use anyhow::Result;
use plumbline_bus::{Bus, Diagnose, Entry, Kind, Outcome, Service};
use plumbline_catalog::Contexts;
use plumbline_llm::{Client, Role};
use plumbline_proto::{ModelCheck, ServiceStatus};
use plumbline_runtime::CancellationToken;

pub struct Config {
    model: Option<Client>,
}

impl Config {
    pub fn from_env() -> Result<Self> {
        Ok(Self { model: Client::from_env(Role::Router, None)? })
    }
}

struct Router {
    bus: Bus,
    contexts: Contexts,
    model: Option<Client>,
}

/// Serves until `shutdown`.
pub async fn serve(config: Config, bus: Bus, shutdown: CancellationToken) -> Result<()> {
    let router = Router { contexts: Contexts::new(&bus), bus: bus.clone(), model: config.model };
    bus.serve(Arc::new(router), &shutdown).await
}

impl Service for Router {
    async fn handle(&self, entry: Entry) -> Result<Outcome> {
        match entry.key.kind {
            Kind::Referral => self.refer(&entry).await?,
            _ => self.route(&entry).await?,
        }
        Ok(Outcome::Done)
    }
}

impl Diagnose for Router {
    async fn check_models(&self, asked: ModelCheck) -> ModelCheck {
        plumbline_llm::check_models(self.model.as_ref(), asked).await
    }

    async fn status(&self, _: bool) -> Result<ServiceStatus> {
        self.contexts.published().await?;
        Ok(ServiceStatus { detail: Client::summary(self.model.as_ref()), ..Default::default() })
    }
}

//! Internal: a specialist. It answers the questions of one domain that the router could not resolve,
//! with a model and tools.
//!
//! It keeps no state. Every model reply and tool result is a ledger entry under a predictable key, so
//! work that is resumed or revised runs again from its start, and finds those steps done.

mod attempt;
mod catalogue;
mod config;
mod conversation;
mod direct;
mod investigation;
mod model_loop;
mod models;
mod overview;
mod prompt;
mod schema;
#[cfg(test)]
mod tests;
mod tools;

use std::sync::Arc;

use anyhow::{Context as _, Result};
pub use config::{Config, Settings};
use plumbline_bus::{Bus, Diagnose, Entry, Key, Outcome, Service};
use plumbline_catalog::Contexts;
use plumbline_llm::Client;
use plumbline_proto::consult::Ask;
use plumbline_proto::{Code, Error, ModelCheck, ServiceStatus, draft};
use plumbline_runtime::CancellationToken;
use plumbline_runtime::telemetry::Span;

use crate::attempt::{Attempt, Ending};
use crate::direct::Direct;

struct Specialist {
    bus: Bus,
    contexts: Contexts,
    config: Config,
}

/// Serves the domain of the bus's identity until `shutdown`.
pub async fn serve(config: Config, bus: Bus, shutdown: CancellationToken) -> Result<()> {
    let specialist =
        Arc::new(Specialist { contexts: Contexts::new(&bus), bus: bus.clone(), config });
    let models =
        async { shutdown.run_until_cancelled(specialist.serve_models()).await.transpose() };
    tokio::try_join!(bus.serve(specialist.clone(), &shutdown), models).map(drop)
}

impl Service for Specialist {
    async fn handle(&self, entry: Entry) -> Result<Outcome> {
        let mut attempt =
            Attempt::new(&self.bus, &self.contexts, &entry, self.config.control).await?;
        // Such a consultation is only in a migrated question, whose sender no longer waits for it.
        if matches!(attempt.consulted, Some(Ask::Call(_))) {
            return Ok(Outcome::Done);
        }
        let (cancel, deadline) =
            (Key::cancel(&entry.key.question), attempt.accepted.deadline_instant());
        // The critic answers a question that is cancelled or out of time.
        tokio::select! {
            biased;
            () = tokio::time::sleep_until(deadline) => Span::with_current(|span| span.fail("TIMEOUT")),
            cancelled = self.bus.wait_for(&cancel) => drop(cancelled?),
            ending = self.answer(&mut attempt) => attempt.end(ending?).await?,
        }
        Ok(Outcome::Done)
    }
}

impl Specialist {
    /// The model of this domain's tier in the published context.
    async fn own_model(&self) -> Result<Option<Client>> {
        let (known, name) = (self.contexts.published().await?, self.bus.identity().party());
        let domain = known.domains.get(&name);
        let domain =
            domain.with_context(|| format!("the published context has no domain {name}"))?;
        self.config.model(domain.spec.model.as_deref(), "")
    }

    async fn answer(&self, attempt: &mut Attempt) -> Result<Ending> {
        let without_model = match direct::answer(attempt).await? {
            Direct::Ended(draft) => return Ok(draft.into()),
            Direct::ForModel(draft) => draft,
        };
        if attempt.accepted.request.no_model {
            return Ok(direct::last_try(attempt, without_model).await?.into());
        }
        let tier = attempt.scope().domain.spec.model.clone();
        match self.config.model(tier.as_deref(), &attempt.accepted.request.model) {
            Ok(Some(model)) => {
                let bounds = self.config.bounds(attempt.scope().is_investigation());
                model_loop::answer(attempt, &model, &bounds).await
            }
            Ok(None) => Ok(direct::last_try(attempt, without_model).await?.into()),
            Err(error) => {
                Ok(draft::Kind::Failure(Error::new(Code::ModelFailed, format!("{error:#}"))).into())
            }
        }
    }
}

impl Diagnose for Specialist {
    async fn check_models(&self, asked: ModelCheck) -> ModelCheck {
        plumbline_llm::check_models(self.own_model().await.unwrap_or_default().as_ref(), asked)
            .await
    }

    async fn status(&self, _: bool) -> Result<ServiceStatus> {
        let model = self.own_model().await?;
        Ok(ServiceStatus { detail: Client::summary(model.as_ref()), ..Default::default() })
    }
}

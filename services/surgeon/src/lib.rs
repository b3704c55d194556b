//! Internal: the surgeon. It turns a lesson or a drift into a tested patch or a recommendation, and
//! merges and publishes a patch once a person approves it. It alone holds the context's git credentials.

mod case;
mod changes;
mod config;
mod decide;
mod fix;
mod gate;
mod git;
mod github;
mod merge;
mod model;
mod patch_rules;
mod propose;
mod regression_question;
mod report;
mod result_changes;
mod services;
mod suggestion;
#[cfg(test)]
mod tests;
mod yaml;

use std::sync::Arc;

use anyhow::{Context as _, Result};
pub use config::{Config, Settings};
pub use git::Remote;
use plumbline_bus::{Bus, Diagnose, Entry, Key, Kind, Outcome, RecordKind, Service};
use plumbline_proto::{
    Case, Code, DecisionOutcome, Error, ModelCheck, Proposal, ServiceStatus, SourceStatus,
};
use plumbline_runtime::CancellationToken;
use tokio::sync::Mutex;

struct Surgeon {
    bus: Bus,
    config: Config,
    /// One case at a time, since each gate asks every bank twice.
    proposing: Mutex<()>,
    /// Only one merge runs at a time, because each changes the base of the next.
    merging: Mutex<()>,
}

/// Serves until `shutdown`.
pub async fn serve(config: Config, bus: Bus, shutdown: CancellationToken) -> Result<()> {
    let (proposing, merging) = Default::default();
    let surgeon = Arc::new(Surgeon { bus: bus.clone(), config, proposing, merging });
    let watching = async { Ok(shutdown.run_until_cancelled(surgeon.watch_remote()).await) };
    tokio::try_join!(bus.serve(surgeon.clone(), &shutdown), watching).map(drop)
}

impl Service for Surgeon {
    async fn handle(&self, entry: Entry) -> Result<Outcome> {
        match entry.key.kind {
            Kind::Case => self.take_case(&entry.key.question, entry.decode()?).await?,
            _ => self.take_decision(&entry).await?,
        }
        Ok(Outcome::Done)
    }
}

impl Surgeon {
    async fn take_case(&self, case_id: &str, case: Case) -> Result<()> {
        let Some(fresh) = case::proposal_for(case_id, case) else { return Ok(()) };
        let admit = |known| case::admit(known, &fresh);
        self.bus.change_record(RecordKind::PROPOSALS, &fresh.id, admit).await?;
        self.propose(&fresh.id).await.map(drop)
    }

    async fn take_decision(&self, entry: &Entry) -> Result<()> {
        let (id, party) = (&entry.key.question, self.bus.identity().party());
        let reply = Key::new(id, Kind::Outcome, &party, entry.key.step.clone());
        if self.bus.read(&reply).await?.is_some() {
            return Ok(());
        }
        let outcome = match self.decide(id, &entry.decode()?).await {
            Ok(proposal) => DecisionOutcome { proposal: Some(proposal), error: None },
            Err(error) => {
                let other = |error| Error::new(Code::Unavailable, format!("{error:#}"));
                let error: Error = error.downcast().unwrap_or_else(other);
                plumbline_runtime::telemetry::Span::with_current(|span| {
                    span.fail_or_refuse(&error)
                });
                tracing::warn!(proposal = id, %error, "a decision was not carried out");
                DecisionOutcome { proposal: None, error: Some(error) }
            }
        };
        self.bus.write(&reply, &outcome).await.map(drop)
    }

    async fn proposal(&self, id: &str) -> Result<Proposal> {
        self.bus.record(RecordKind::PROPOSALS, id).await?.context("the proposal is missing")
    }

    /// Applies `change` to the proposal, unless it returns `None`. Returns the stored proposal.
    async fn change(
        &self,
        id: &str,
        change: impl Fn(Proposal) -> Option<Proposal> + Send + Sync,
    ) -> Result<Proposal> {
        let stored = self.bus.change_record(RecordKind::PROPOSALS, id, |it| it.and_then(&change));
        stored.await?.context("the proposal is missing")
    }
}

impl Diagnose for Surgeon {
    async fn check_models(&self, asked: ModelCheck) -> ModelCheck {
        plumbline_llm::check_models(self.config.model.as_ref(), asked).await
    }

    async fn status(&self, with_sources: bool) -> Result<ServiceStatus> {
        let mut detail = plumbline_llm::Client::summary(self.config.model.as_ref());
        let mut sources = Vec::new();
        match &self.config.remote {
            None => detail += "; no context repository, so it only recommends",
            Some(remote) if with_sources => {
                let branch = remote.branch().await;
                sources.push(SourceStatus {
                    name: "context repository".to_owned(),
                    reachable: branch.is_ok(),
                    detail: branch.map_or_else(|it| format!("{it:#}"), |it| format!("branch {it}")),
                    warnings: Vec::new(),
                });
            }
            Some(_) => {}
        }
        Ok(ServiceStatus { detail, sources, ..Default::default() })
    }
}

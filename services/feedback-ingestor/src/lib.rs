//! Internal: the feedback-ingestor. It turns ratings, corrections and repeated declines into lessons
//! for the surgeon, and records usage. It calls no model, and nothing that it writes changes an answer.

mod answered;
mod cause;
mod complaint;
mod lessons;
mod named_table;
mod prices;
mod records;
mod reply;
#[cfg(test)]
mod tests;
mod usage;
mod words;

use std::sync::Arc;

use anyhow::{Context, Result};
use jiff::Timestamp;
use plumbline_bus::{Bus, Diagnose, Entry, Kind, Outcome, Service};
use plumbline_catalog::Contexts;
use plumbline_proto::{Feedback, FeedbackRequest, ServiceStatus, Verdict};
use plumbline_runtime::{CancellationToken, settings};

use crate::answered::Answered;
use crate::complaint::Complaint;
use crate::prices::Prices;

settings! {
    /// The feedback-ingestor's variables.
    pub struct Settings {
        /// The [price of each model](../how-to/feedback.md), from which the cost of an answer is
        /// worked out.
        prices: Option<String> = "PLUMBLINE_MODEL_PRICES",
    }
}

pub struct Config {
    prices: Prices,
}

impl Config {
    pub fn from_env() -> Result<Self> {
        let prices = Settings::from_env()?.prices.unwrap_or_default();
        Ok(Self { prices: prices.parse().context("PLUMBLINE_MODEL_PRICES")? })
    }
}

struct Ingestor {
    bus: Bus,
    contexts: Contexts,
}

/// Serves until `shutdown`.
pub async fn serve(config: Config, bus: Bus, shutdown: CancellationToken) -> Result<()> {
    config.prices.export();
    let ingestor = Ingestor { contexts: Contexts::new(&bus), bus: bus.clone() };
    tokio::select! {
        outcome = bus.serve(Arc::new(ingestor), &shutdown) => outcome,
        never = usage::record_forever(&bus, &config.prices) => match never {},
    }
}

impl Service for Ingestor {
    async fn handle(&self, entry: Entry) -> Result<Outcome> {
        match entry.key.kind {
            Kind::Feedback => self.take_feedback(entry.decode()?).await?,
            _ => self.take_answer(&entry).await?,
        }
        Ok(Outcome::Done)
    }
}

impl Ingestor {
    async fn take_feedback(&self, feedback: Feedback) -> Result<()> {
        let given_at = Timestamp::from_millisecond(feedback.given_at_ms)?;
        self.take_comment(feedback.request.unwrap_or_default(), given_at).await
    }

    async fn take_answer(&self, entry: &Entry) -> Result<()> {
        let Some(answered) = Answered::of(entry)? else { return Ok(()) };
        let asked_at = answered.accepted.accepted_at;
        match reply::correction(&answered.accepted) {
            Some(correction) => self.take_comment(correction, asked_at).await,
            // A saved question repeats its decline on every run, which doesn't mean that anyone asked again.
            None if answered.accepted.request.channel == plumbline_proto::SAVED => Ok(()),
            None if answered.answer.verdict() == Verdict::Declined => {
                self.learn_from(&answered, None, asked_at).await
            }
            None => Ok(()),
        }
    }

    async fn take_comment(&self, feedback: FeedbackRequest, at: Timestamp) -> Result<()> {
        match Answered::find(&self.bus, &feedback.answer_id).await? {
            Some(answered) => self.learn_from(&answered, Some(feedback), at).await,
            None => Ok(()),
        }
    }

    async fn learn_from(
        &self,
        answered: &Answered,
        feedback: Option<FeedbackRequest>,
        at: Timestamp,
    ) -> Result<()> {
        let accepted = &answered.accepted;
        // Mistakes in an unpublished context are for its author to fix.
        if !accepted.request.context_commit.is_empty() {
            return Ok(());
        }
        let context = self.contexts.get(&accepted.pointers).await?;
        let Some(complaint) = Complaint::new(&context, answered, feedback) else { return Ok(()) };
        // A built-in domain has no files for the surgeon to change.
        let has_files = accepted.pointers.domains.contains_key(&complaint.domain);
        lessons::learn(&self.bus, &complaint, at, has_files).await
    }
}

impl Diagnose for Ingestor {
    async fn status(&self, _: bool) -> Result<ServiceStatus> {
        self.contexts.published().await?;
        Ok(ServiceStatus::default())
    }
}

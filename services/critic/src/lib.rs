//! Internal: the critic. It checks each draft against the ledger, words the receipts of what the
//! router resolved, and alone publishes answers. A cancellation, a fault or an expired deadline also
//! becomes an answer here.

mod briefing;
mod charts;
mod drift;
mod follow_ups;
mod footer;
mod governed;
mod guidance;
mod judge;
mod observe;
mod placing;
mod probing;
mod record;
mod references;
mod report;
mod resolved;
mod review;
mod submission;
#[cfg(test)]
mod tests;
mod tool_result;
mod wording;

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context as _, Result};
use plumbline_bus::{Accepted, Bus, Diagnose, Entry, Kind, Outcome, Service, Written};
use plumbline_catalog::Contexts;
use plumbline_llm::{Client, Role};
use plumbline_proto::{
    Answer, Cancellation, Code, Draft, Drift, Error, Fault, ModelCheck, Review, ServiceStatus,
    Task, draft,
};
use plumbline_runtime::CancellationToken;

use crate::judge::Case;
use crate::probing::Checks;
use crate::record::Record;
use crate::submission::Submission;

const MOST_REVISIONS: u32 = 2;
/// After this share of the question's time, a revision could not be finished.
const REVISE_UNTIL: f64 = 0.75;

pub struct Config {
    model: Option<Client>,
}

impl Config {
    pub fn from_env() -> Result<Self> {
        Ok(Self { model: Client::from_env(Role::Critic, None)? })
    }
}

struct Critic {
    bus: Bus,
    contexts: Contexts,
    answers: plumbline_runtime::telemetry::Meter,
    model: Option<Client>,
}

/// Serves until `shutdown`.
pub async fn serve(config: Config, bus: Bus, shutdown: CancellationToken) -> Result<()> {
    let (contexts, answers) = (Contexts::new(&bus), observe::meter());
    let critic = Critic { contexts, answers, bus: bus.clone(), model: config.model };
    bus.serve(Arc::new(critic), &shutdown).await
}

impl Service for Critic {
    async fn handle(&self, entry: Entry) -> Result<Outcome> {
        if entry.key.kind == Kind::Accepted {
            let left = Accepted::new(Some(entry.decode()?))?.time_left();
            if !left.is_zero() {
                return Ok(Outcome::Later(left + Duration::from_millis(10)));
            }
        }
        // The router itself waits for the receipt of a lookup.
        if entry.key.kind == Kind::Receipt && entry.key.step.is_lookup() {
            return Ok(Outcome::Done);
        }
        let drifts = async {
            match entry.key.kind {
                Kind::Draft | Kind::Receipt => Ok(self.bus.drift_report().await?.drifts),
                _ => Ok(Vec::new()),
            }
        };
        let (record, drifts) =
            tokio::try_join!(Record::of_open_question(&self.bus, &entry), drifts)?;
        let Some(mut record) = record else { return Ok(Outcome::Done) };
        let answer = match entry.key.kind {
            Kind::Draft => self.check(&mut record, &entry, drifts).await?,
            Kind::Receipt => self.word_resolved(&record, drifts).await?,
            Kind::Fault if record.may_give_up(&entry.key.party) => Some(of_fault(entry.decode()?)),
            Kind::Fault => None,
            Kind::Cancel => {
                let asked = || Error::new(Code::Cancelled, "The question was cancelled.");
                Some(wording::failed(entry.decode::<Cancellation>()?.cause.unwrap_or_else(asked)))
            }
            _ => Some(wording::failed(record.timeout())),
        };
        if let Some(answer) = answer {
            let answer = record.sign(answer);
            if let Written::New(_) = self.bus.write_answer(record.into_steps(), &answer).await? {
                observe::published(&self.answers, &answer);
            }
        }
        Ok(Outcome::Done)
    }
}

fn of_fault(fault: Fault) -> Answer {
    let error = fault.error.unwrap_or_default();
    if fault.declined {
        wording::declined(error.message, Vec::new())
    } else {
        wording::failed(error)
    }
}

/// The work on a draft grows with its length, and the critic's thread serves every question.
async fn off_thread<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> Result<T> {
    Ok(tokio::task::spawn_blocking(work).await?)
}

impl Critic {
    /// `None` when the draft goes back, or was never asked for.
    async fn check(
        &self,
        record: &mut Record,
        entry: &Entry,
        drifts: Vec<Drift>,
    ) -> Result<Option<Answer>> {
        let (attempt, version) =
            entry.key.step.split_version().context("the draft has no version")?;
        let Some(task) = record.get::<Task>(&entry.key.sibling(Kind::Task, entry.key.step.clone()))
        else {
            tracing::warn!("ignored a draft that no task asked for");
            return Ok(None);
        };
        let Draft { kind, bound, charts } = entry.decode()?;
        let kind = kind.context("the draft is of no known kind")?;
        let (context, accepted) =
            (self.contexts.get(&record.accepted.pointers).await?, record.accepted.clone());
        let (receipts, had_model) = (record.receipts_of(&attempt)?, record.had_model());
        let (domain, turns) = (entry.key.party.clone(), record.turns_of(&entry.key.party));
        let stopped_at = bound.clone();
        let judge = Arc::new(move |checks: Checks| {
            let text = if let draft::Kind::Text(text) = &kind { text } else { "" };
            let mut case =
                Case::checked(context.clone(), accepted.clone(), receipts.clone(), text, checks);
            case.guidance = guidance::read(&context, &domain, &turns);
            (case.had_model, case.drifts) = (had_model, drifts.clone());
            case.results_were_omitted = turns.last().is_some_and(|it| it.omitted_results > 0);
            let kind = match &kind {
                draft::Kind::Text(text) => draft::Kind::Text(case.render(text)),
                other => other.clone(),
            };
            let (submission, judged) =
                Submission::judge(&case, kind, !turns.is_empty(), &stopped_at);
            (case, submission, judged)
        });
        // Once a query is found wrong, a figure may be traced to another, which is then checked too.
        let mut checks = Checks::new();
        let (case, submission, mut judged) = loop {
            let (judge, known) = (judge.clone(), checks.clone());
            let (case, submission, judged) = off_thread(move || judge(known)).await?;
            let is_prose = matches!(submission, Submission::Prose(_));
            let unchecked = if is_prose { case.to_check(&judged) } else { Vec::new() };
            if unchecked.is_empty() {
                break (case, submission, judged);
            }
            self.probe(record, &unchecked, &mut checks).await?;
        };

        if let Some(text) = submission.to_review() {
            let may_revise = version < MOST_REVISIONS
                && bound.is_empty()
                && tokio::time::Instant::now() < record.accepted.instant_at(REVISE_UNTIL);
            if judged.objections().is_empty() || !may_revise {
                let review = self.review(&case, entry, text).await?;
                judged.heed(review.as_ref());
                record.count(review);
            }
            if may_revise && !judged.objections().is_empty() {
                let task = Task { objections: judged.objections(), routing: None, ..task };
                self.bus
                    .write(&entry.key.sibling(Kind::Task, attempt.version(version + 1)), &task)
                    .await?;
                return Ok(None);
            }
        }
        let (domain, failed_metrics) = (entry.key.party.clone(), record.failed_metrics());
        let conclude = move || {
            let answer = submission.conclude(&case, judged, &bound, charts);
            Some(Answer { domain, ..drift::explain(answer, &case.drifts, &failed_metrics) })
        };
        off_thread(conclude).await
    }

    async fn review(&self, case: &Case, draft: &Entry, text: &str) -> Result<Option<Review>> {
        let Some(model) = &self.model else { return Ok(None) };
        let key = draft.key.sibling(Kind::Review, draft.key.step.clone());
        let saved = match draft.redelivered {
            true => self.bus.get_confirmed(&key).await?,
            false => self.bus.get(&key).await?,
        };
        match saved {
            Some(saved) => Ok(Some(saved)),
            None => {
                self.bus.get_or_write(&key, review::ask(model, case, text).await).await.map(Some)
            }
        }
    }
}

impl Diagnose for Critic {
    async fn check_models(&self, asked: ModelCheck) -> ModelCheck {
        plumbline_llm::check_models(self.model.as_ref(), asked).await
    }

    async fn status(&self, _: bool) -> Result<ServiceStatus> {
        self.contexts.published().await?;
        Ok(ServiceStatus { detail: Client::summary(self.model.as_ref()), ..Default::default() })
    }
}

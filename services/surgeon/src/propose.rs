//! Turns a case into a recommendation, or into a branch that has passed the gate.

use std::time::Duration;

use anyhow::Result;
use plumbline_client::bundle::bundle_of;
use plumbline_proto::{Gate, GateOutcome, Proposal, ProposalStatus as Status};
use plumbline_runtime::retry;

use crate::fix::{self, Fix, Patch, Rename};
use crate::gate::{self, Run};
use crate::git::Repository;
use crate::model::{ModelSession, Verdict};
use crate::regression_question::RegressionQuestion;
use crate::report::{self, Advice};
use crate::services::Revision;
use crate::{Surgeon, case, changes, patch_rules, regression_question, result_changes};

/// The most patches that are tried for one case.
const MAX_PATCHES: usize = 3;
/// How often to retry while git, the gateway or the model is down. The waits add up to about four minutes.
const MAX_WAITS: usize = 9;

/// The head of the context's branch, and the question banks' results on it.
pub struct Base {
    pub repository: Repository,
    pub revision: Revision,
    run: tokio::sync::OnceCell<Run>,
}

impl Surgeon {
    /// Finishes a proposal that is being worked on. Each step is saved, so a restart repeats none.
    pub async fn propose(&self, id: &str) -> Result<Proposal> {
        let mut waits =
            retry::delays(Duration::from_secs(1), Duration::from_secs(60)).take(MAX_WAITS);
        loop {
            let error = match self.advance(id).await {
                Ok(proposal) => return Ok(proposal),
                Err(error) => format!("{error:#}"),
            };
            tracing::warn!(proposal = id, error, "a case could not be worked on");
            let wait = waits.next();
            let status = if wait.is_some() { Status::Working } else { Status::Failed }.into();
            let note = |it: Proposal| {
                let problem = error.clone();
                (it.status() == Status::Working).then_some(Proposal { problem, status, ..it })
            };
            let stored = self.change(id, note).await?;
            let Some(wait) = wait else { return Ok(stored) };
            tokio::time::sleep(wait).await;
        }
    }

    async fn advance(&self, id: &str) -> Result<Proposal> {
        let _turn = self.proposing.lock().await;
        let is_undrafted = |it: &Proposal| it.status() == Status::Working && it.commit.is_empty();
        let mut proposal = self.proposal(id).await?;
        if is_undrafted(&proposal) {
            let draft = self.draft(Proposal { problem: String::new(), ..proposal }).await?;
            // If two replicas draft a patch, the first one is stored, and both then offer that one.
            let keep = |it: Proposal| {
                is_undrafted(&it).then(|| Proposal { case: it.case, ..draft.clone() })
            };
            proposal = self.change(id, keep).await?;
        }
        if proposal.status() == Status::Working {
            let repository = self.config.remote()?.fetch().await?;
            let url = self.offer(&repository, &proposal).await?;
            let open = |it: Proposal| {
                let (status, pull_request_url) = (Status::Open.into(), url.clone());
                let is_working = it.status() == Status::Working;
                is_working.then_some(Proposal {
                    status,
                    pull_request_url,
                    problem: "".into(),
                    ..it
                })
            };
            proposal = self.change(id, open).await?;
            tracing::info!(proposal = id, branch = proposal.branch, "a proposal is open");
        }
        Ok(proposal)
    }

    pub async fn base(&self, repository: Repository) -> Result<Base> {
        let revision =
            self.config.services.store(repository.bundle(&repository.head).await?).await?;
        Ok(Base { repository, revision, run: Default::default() })
    }

    async fn draft(&self, proposal: Proposal) -> Result<Proposal> {
        let advise = |advice: Advice| Ok(report::recommendation(proposal.clone(), &advice.text()));
        if let Some(advice) = fix::beyond_the_context(&proposal) {
            return advise(advice);
        }
        let Some(remote) = &self.config.remote else { return advise(Advice("no_repository")) };
        let base = self.base(remote.fetch().await?).await?;
        let (services, model) = (&self.config.services, self.config.model.as_ref());
        let mut tried = Vec::new();
        match fix::by_code(services, &base.revision, &proposal, model.is_some()).await? {
            Fix::Advice(advice) => return advise(advice),
            Fix::Patch(patch) => tried.push(self.try_patch(&base, &proposal, patch, None).await?),
            Fix::Unknown => {}
        }
        let Some(model) = model.filter(|_| !case::is_given(&proposal)) else {
            return tried.pop().map_or_else(|| advise(Advice("no_model")), Ok);
        };
        let mut session = ModelSession::new(model, services, &base.revision, &proposal);
        while tried.len() < MAX_PATCHES && tried.last().is_none_or(has_failed) {
            match session.next_patch(tried.last()).await? {
                Verdict::Patch(it) => tried.push(self.try_patch(&base, &proposal, it, None).await?),
                Verdict::NoPatch(why) if tried.is_empty() => {
                    let text = format!("{}\n\n> {}", Advice("model").text(), report::escape(&why));
                    return Ok(report::recommendation(proposal.clone(), &text));
                }
                Verdict::NoPatch(_) => break,
            }
        }
        Ok(tried.pop().unwrap_or_default())
    }

    /// Commits a patch with its regression question, and runs the gate on it. Nothing is pushed.
    pub async fn try_patch(
        &self,
        base: &Base,
        proposal: &Proposal,
        patch: Patch,
        regression: Option<RegressionQuestion>,
    ) -> Result<Proposal> {
        let (services, before) = (&self.config.services, &base.revision);
        let mut next = Proposal {
            title: patch.title.clone(),
            model: patch.model.clone(),
            base_commit: before.commit.clone(),
            needs_admin: matches!(patch.rename, Some(Rename::Table { .. })),
            gold_changes: Vec::new(),
            metric_changes: Vec::new(),
            ..proposal.clone()
        };
        let violations =
            patch_rules::violations(services, before, &proposal.domain, &patch).await?;
        if !violations.is_empty() {
            let commit = base.repository.commit(&next, before.files(), &patch.files).await?;
            next.diff = base.repository.diff(&before.commit, &commit).await?;
            let outcome = GateOutcome::Failed.into();
            return Ok(judged(next, Gate { outcome, notes: violations, ..Default::default() }));
        }

        let run = base.run.get_or_try_init(|| Run::of(services, before)).await?;
        let patched = services.store(bundle_of(patch.files.clone())).await?;
        let regression = match regression {
            Some(regression) => Ok(regression),
            None => regression_question::find(services, before, run, &patched, &next).await?,
        };
        let files = result_changes::accept(&patched.context, &next, patch.files)?;
        let files = regression.as_ref().map_or(Ok(files.clone()), |it| it.added_to(&files))?;
        next.commit = base.repository.commit(&next, before.files(), &files).await?;
        next.diff = base.repository.diff(&before.commit, &next.commit).await?;
        next.branch = format!("plumbline/{:.12}", next.id);

        let after = services.store(base.repository.bundle(&next.commit).await?).await?;
        next.gold_changes = changes::gold(&before.context, &after.context);
        next.metric_changes = changes::values(services, before, &after, &next.domain).await?;
        let mut gate = gate::judge(services, (before, run), &after, &next, regression).await?;
        gate.notes.extend(changes::stale_descriptions(
            &before.context,
            &after.context,
            &next.domain,
        ));
        next.result_changes =
            result_changes::find(services, [before, &after], &next, &gate).await?;
        Ok(judged(next, gate))
    }
}

pub fn has_failed(proposal: &Proposal) -> bool {
    proposal.status() == Status::Failed
}

fn judged(mut proposal: Proposal, gate: Gate) -> Proposal {
    if gate.outcome() == GateOutcome::Failed {
        proposal.set_status(Status::Failed);
        proposal.branch.clear();
    }
    report::with_body(Proposal { gate: Some(gate), ..proposal }, "")
}

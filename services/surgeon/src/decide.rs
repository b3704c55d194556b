//! Carries out a person's decision on a proposal. The gateway has already checked that they may make it.

use anyhow::{Result, bail, ensure};
use plumbline_context::Files;
use plumbline_eval::Outcome;
use plumbline_proto::case::About;
use plumbline_proto::{
    Case, Code, Decision, DecisionKind, Error, Proposal, ProposalStatus as Status,
};

use crate::fix::{self, Fix, Patch};
use crate::git::Repository;
use crate::propose::{Base, has_failed};
use crate::regression_question::RegressionQuestion;
use crate::{Surgeon, case};

impl Surgeon {
    /// Safe to repeat. A refusal is a [`plumbline_proto::Error`].
    pub async fn decide(&self, id: &str, decision: &Decision) -> Result<Proposal> {
        match decision.kind() {
            DecisionKind::Approve => self.approve(id, decision).await,
            DecisionKind::Reject => self.reject(id, decision).await,
            DecisionKind::Retry => self.retry(id).await,
            DecisionKind::Accept => self.accept(id, decision).await,
            DecisionKind::Apply => self.apply(id, decision).await,
            DecisionKind::Unspecified => bail!("this surgeon doesn't know the decision"),
        }
    }

    async fn approve(&self, id: &str, decision: &Decision) -> Result<Proposal> {
        let _turn = self.merging.lock().await;
        // Recording who approved it stops another replica from rejecting it during the merge.
        let sign = |it: Proposal| (it.status() == Status::Open).then(|| signed(it, decision));
        let proposal = self.change(id, sign).await?;
        if proposal.status() == Status::Merged {
            return Ok(proposal);
        }
        ensure!(proposal.status() == Status::Open, not_now(&proposal, "approved"));
        let merged = self.test_and_merge(proposal).await;
        if merged.is_err() {
            let unsign = |it: Proposal| {
                (it.status() != Status::Merged).then(|| signed(it, &Decision::default()))
            };
            self.change(id, unsign).await?;
        }
        merged
    }

    async fn apply(&self, id: &str, decision: &Decision) -> Result<Proposal> {
        self.take_case(id, Case { about: decision.edit.clone().map(About::Edit) }).await?;
        match self.proposal(id).await? {
            proposal if proposal.status() == Status::Open => self.approve(id, decision).await,
            proposal => Ok(proposal),
        }
    }

    /// Has the bank expect the results that the owner was shown, and runs the gate again.
    async fn accept(&self, id: &str, decision: &Decision) -> Result<Proposal> {
        let (known, ids) = (self.proposal(id).await?, &decision.questions);
        let mut proposal = known.clone();
        let listed = |id: &String| known.result_changes.iter().any(|it| it.id == *id);
        let unknown = "Give the ids of the questions whose results this proposal changes.";
        ensure!(
            !ids.is_empty() && ids.iter().all(listed),
            Error::new(Code::InvalidArgument, unknown)
        );
        for change in proposal
            .result_changes
            .iter_mut()
            .filter(|it| ids.contains(&it.id) && it.accepted_by.is_empty())
        {
            change.accepted_by =
                decision.caller.as_ref().map(|it| it.user.clone()).unwrap_or_default();
        }
        if proposal != known {
            ensure!(has_failed(&known), not_now(&known, "changed"));
            let _turn = self.proposing.lock().await;
            let base = self.base(self.config.remote()?.fetch().await?).await?;
            let again = self
                .on_new_base(&base, &Proposal { status: Status::Working.into(), ..proposal })
                .await?;
            self.change(id, |it| has_failed(&it).then(|| again.clone())).await?;
        }
        self.propose(id).await
    }

    async fn test_and_merge(&self, mut proposal: Proposal) -> Result<Proposal> {
        let mut repository = self.config.remote()?.fetch().await?;
        if let Some(ended) = self.catch_up(&repository, &proposal).await? {
            ensure!(ended.status() == Status::Merged, not_now(&ended, "approved"));
            return Ok(ended);
        }
        if repository.head == proposal.base_commit {
            self.ask_regression_again(&proposal).await?;
        } else {
            let base = self.base(repository).await?;
            let again = self.on_new_base(&base, &proposal).await?;
            proposal = self.change(&again.id, |_| Some(again.clone())).await?;
            let notes = proposal.gate.as_ref().map(|gate| gate.notes.join(" ")).unwrap_or_default();
            let why = if proposal.problem.is_empty() { &notes } else { &proposal.problem };
            ensure!(!has_failed(&proposal), gate_failed(&format!("The base has moved. {why}")));
            repository = base.repository;
        }
        self.merge(&repository, &proposal).await
    }

    /// Asks the regression question again, because the warehouse may have changed since the gate ran.
    async fn ask_regression_again(&self, proposal: &Proposal) -> Result<()> {
        let services = &self.config.services;
        let candidate = services.stored(&proposal.commit).await?;
        let mut questions = proposal.gate.iter().flat_map(|gate| &gate.questions);
        let passed = questions.any(|it| it.added && it.after == Outcome::Right.to_string());
        let Some(regression) =
            RegressionQuestion::of(proposal, &candidate.context).filter(|_| passed)
        else {
            return Ok(());
        };
        let scored = services.score(&candidate, &regression.domain, &regression.question).await?;
        let why = format!("The new question no longer passes. {}", scored.reason);
        ensure!(scored.outcome == Outcome::Right, gate_failed(&why));
        Ok(())
    }

    /// Applies the same fix and regression question to the branch's new head, and runs the whole gate again.
    async fn on_new_base(&self, base: &Base, proposal: &Proposal) -> Result<Proposal> {
        let services = &self.config.services;
        let candidate = services.stored(&proposal.commit).await?;
        let patch = match proposal.model.is_empty() {
            true => match fix::by_code(services, &base.revision, proposal, false).await? {
                Fix::Patch(patch) => Some(patch),
                Fix::Advice(_) | Fix::Unknown => None,
            },
            false => {
                let old = services.stored(&proposal.base_commit).await?;
                let (repository, head) = (&base.repository, base.revision.files());
                rebase_edits(repository, proposal, old.files(), candidate.files(), head).await?
            }
        };
        let Some(patch) = patch else {
            let problem = "The patch no longer applies: it conflicts, or is no longer needed.";
            let status = Status::Failed.into();
            return Ok(Proposal { status, problem: problem.to_owned(), ..proposal.clone() });
        };
        self.try_patch(base, proposal, patch, RegressionQuestion::of(proposal, &candidate.context))
            .await
    }

    async fn reject(&self, id: &str, decision: &Decision) -> Result<Proposal> {
        let _turn = self.merging.lock().await;
        let reject = |it: Proposal| {
            let waits =
                matches!(it.status(), Status::Open | Status::Failed | Status::Recommendation);
            let status = Status::Rejected.into();
            (waits && it.decided_by.is_empty()).then(|| Proposal { status, ..signed(it, decision) })
        };
        let proposal = self.change(id, reject).await?;
        ensure!(proposal.status() == Status::Rejected, not_now(&proposal, "rejected"));
        if let Some(github) = &self.config.github {
            github.close(&proposal).await?;
        }
        Ok(proposal)
    }

    async fn retry(&self, id: &str) -> Result<Proposal> {
        let reopen = |it: Proposal| {
            let ended =
                matches!(it.status(), Status::Failed | Status::Recommendation | Status::Rejected);
            ended.then(|| case::reset(it))
        };
        let proposal = self.change(id, reopen).await?;
        ensure!(proposal.status() == Status::Working, not_now(&proposal, "tried again"));
        self.propose(id).await
    }
}

/// A model's edits, merged into the new head's files. `None` if they conflict.
async fn rebase_edits(
    repository: &Repository,
    proposal: &Proposal,
    old: &Files,
    edited: &Files,
    head: &Files,
) -> Result<Option<Patch>> {
    let mut files = head.clone();
    for (path, text) in edited {
        if old.get(path) != Some(text) && *path != fix::bank_path(&proposal.domain) {
            let [old, head] = [old, head].map(|files| files.get(path).map_or("", String::as_str));
            let Some(merged) = repository.merge_text(old, text, head).await? else {
                return Ok(None);
            };
            files.insert(path.clone(), merged);
        }
    }
    Ok(Some(Patch { model: proposal.model.clone(), ..Patch::new(&proposal.title, files) }))
}

fn signed(proposal: Proposal, decision: &Decision) -> Proposal {
    let decided_by = decision.caller.as_ref().map(|it| it.user.clone()).unwrap_or_default();
    Proposal { decided_by, reason: decision.reason.clone(), ..proposal }
}

fn gate_failed(why: &str) -> Error {
    Error::new(Code::GateFailed, format!("Nothing was merged. {why}"))
}

fn not_now(proposal: &Proposal, act: &str) -> Error {
    let state = match proposal.status() {
        Status::Open if proposal.decided_by.is_empty() => "is open",
        Status::Open => "is being merged",
        Status::Recommendation => "is a recommendation, with no patch",
        Status::Failed => "has failed",
        Status::Merged => "is merged",
        Status::Rejected => "was rejected",
        Status::Closed => "is closed, since its drift went away",
        Status::Working | Status::Unspecified => "is still being worked on",
    };
    Error::new(Code::WrongStatus, format!("The proposal {state}, so it can't be {act}."))
}

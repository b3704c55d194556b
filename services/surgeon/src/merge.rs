//! Pushes a proposal's branch, merges it, publishes the result, and marks the answers that it supersedes.

use anyhow::{Result, ensure};
use jiff::Timestamp;
use plumbline_bus::RecordKind;
use plumbline_client::bundle::bundle_of;
use plumbline_proto::{Drift, Proposal, ProposalStatus as Status, PublishRequest, Superseded};

use crate::git::Repository;
use crate::github::PullRequestState;
use crate::services::Revision;
use crate::{Surgeon, case, changes, gate};

impl Surgeon {
    /// Pushes the branch, and returns the address of its pull request, if it gets one.
    pub async fn offer(&self, repository: &Repository, proposal: &Proposal) -> Result<String> {
        // The commit is made again from the bundle that the gate tested, so no clone need be kept.
        let services = &self.config.services;
        let (base, tested) =
            (services.stored(&proposal.base_commit), services.stored(&proposal.commit));
        let (base, tested) = tokio::try_join!(base, tested)?;
        let commit = repository.commit(proposal, base.files(), tested.files()).await?;
        ensure!(commit == proposal.commit, "the tested commit can't be made again");
        repository.push_branch(&proposal.branch, &commit).await?;
        match &self.config.github {
            Some(github) => github.open(proposal, &repository.branch).await,
            None => Ok(String::new()),
        }
    }

    pub async fn merge(&self, repository: &Repository, proposal: &Proposal) -> Result<Proposal> {
        let pull_request_url = self.offer(repository, proposal).await?;
        let proposal = Proposal { pull_request_url, ..proposal.clone() };
        match &self.config.github {
            Some(github) => github.merge(&proposal).await?,
            None => repository.fast_forward(&proposal.commit).await?,
        }
        self.publish_merged(&self.config.remote()?.fetch().await?, &proposal).await
    }

    /// Polls the remote for proposals that people merge or close there. It never returns.
    pub async fn watch_remote(&self) {
        loop {
            tokio::time::sleep(self.config.poll).await;
            if let Err(error) =
                async { self.poll_remote().await.and(self.close_outdated().await) }.await
            {
                tracing::warn!(error = format!("{error:#}"), "can't check the open proposals");
            }
        }
    }

    async fn poll_remote(&self) -> Result<()> {
        let _turn = self.merging.lock().await;
        let mut open = self.bus.records::<Proposal>(RecordKind::PROPOSALS).await?;
        open.retain(|_, proposal| proposal.status() == Status::Open);
        if open.is_empty() {
            return Ok(());
        }
        let mut outcome = Ok(());
        let repository = self.config.remote()?.fetch().await?;
        for proposal in open.values() {
            outcome = outcome.and(self.catch_up(&repository, proposal).await.map(drop));
        }
        outcome
    }

    /// Closes each undecided proposal whose drift has gone away.
    async fn close_outdated(&self) -> Result<()> {
        let _turn = self.merging.lock().await;
        let waits = |it: &Proposal| {
            matches!(it.status(), Status::Open | Status::Failed | Status::Recommendation)
                && it.decided_by.is_empty()
        };
        for proposal in self.bus.records::<Proposal>(RecordKind::PROPOSALS).await?.into_values() {
            let Some(drift) = case::drift(&proposal).filter(|_| waits(&proposal)) else { continue };
            let now = self.bus.record::<Drift>(RecordKind::DRIFTS, &drift.id).await?;
            if now.is_none_or(|it| it.closed_at.is_empty()) {
                continue;
            }
            if proposal.status() == Status::Open {
                // Merging its own patch also ends a drift.
                if self.catch_up(&self.config.remote()?.fetch().await?, &proposal).await?.is_some()
                {
                    continue;
                }
                if let Some(github) = &self.config.github {
                    github.close(&proposal).await?;
                }
            }
            let close = |it: Proposal| {
                let (status, reason) =
                    (Status::Closed.into(), "The drift has gone away.".to_owned());
                waits(&it).then_some(Proposal { status, reason, ..it })
            };
            self.change(&proposal.id, close).await?;
        }
        Ok(())
    }

    /// Ends an open proposal that has been merged or closed on the remote.
    pub async fn catch_up(
        &self,
        repository: &Repository,
        proposal: &Proposal,
    ) -> Result<Option<Proposal>> {
        let state = match &self.config.github {
            Some(github) => github.state(proposal).await?,
            None => PullRequestState::Open,
        };
        let (by, is_merged) = match state {
            PullRequestState::Merged(by) => (by, true),
            _ if repository.holds(&proposal.commit).await => ("git".to_owned(), true),
            PullRequestState::Closed => ("GitHub".to_owned(), false),
            PullRequestState::Open => return Ok(None),
        };
        if !is_merged {
            let close = |it: Proposal| {
                let (status, decided_by) = (Status::Rejected.into(), by.clone());
                (it.status() == Status::Open).then_some(Proposal { status, decided_by, ..it })
            };
            return self.change(&proposal.id, close).await.map(Some);
        }
        let decided_by =
            if proposal.decided_by.is_empty() { by } else { proposal.decided_by.clone() };
        // Fetched again, since the merge may be newer than the caller's copy.
        let repository = self.config.remote()?.fetch().await?;
        self.publish_merged(&repository, &Proposal { decided_by, ..proposal.clone() })
            .await
            .map(Some)
    }

    /// Publishes the head of the branch into which the proposal was merged, and supersedes the answers that it
    /// corrects.
    async fn publish_merged(
        &self,
        repository: &Repository,
        proposal: &Proposal,
    ) -> Result<Proposal> {
        let services = &self.config.services;
        let head = services.store(repository.bundle(&repository.head).await?).await?;
        let tested = services.stored(&proposal.commit).await?;
        let regressions = self.regressions_beyond(&tested, &head).await?;
        let mut merged = Proposal { merged_commit: head.commit.clone(), ..proposal.clone() };
        merged.set_status(Status::Merged);
        if regressions.is_empty() {
            let request = PublishRequest { commit: head.commit.clone(), ..Default::default() };
            services.0.publish(&request).await?;
        } else {
            merged.problem = format!(
                "Not published, since it was merged with other changes. {} Fix that, then run \
                 `plumbline context publish`.",
                regressions.join(" ")
            );
        }
        let (base, since) = (services.stored(&proposal.base_commit).await?, Timestamp::now());
        let recall = Superseded {
            proposal_id: proposal.id.clone(),
            since: since.to_string(),
            context_commit: head.commit,
        };
        for recalled in changes::recalled(proposal, &base.context, &tested.context) {
            self.bus.recall(&recalled, &recall).await?;
        }
        let end = |it: Proposal| (it.status() != Status::Merged).then(|| merged.clone());
        let merged = self.change(&proposal.id, end).await?;
        tracing::info!(proposal = merged.id, by = merged.decided_by, "a proposal was merged");
        Ok(merged)
    }

    /// Runs the gate on the branch's head, unless that is the tested commit or the published one.
    async fn regressions_beyond(&self, tested: &Revision, head: &Revision) -> Result<Vec<String>> {
        let services = &self.config.services;
        let published = services.0.context("").await?.files;
        if head.files() == tested.files() || *head.files() == published {
            return Ok(Vec::new());
        }
        gate::regressions(services, &services.store(bundle_of(published)).await?, head).await
    }
}

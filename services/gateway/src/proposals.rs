//! Shows a domain's proposals to its owners, and passes their decisions to the surgeon.

use std::time::Duration;

use plumbline_bus::{Identity, Key, Kind, RecordKind, Step};
use plumbline_proto::{
    Caller, Code, Decision, DecisionKind, DecisionOutcome, DecisionRequest, OwnerEdit, Proposal,
    ProposalList, ProposalStatus, Role, owner_edit,
};

use crate::Gateway;
use crate::accept::new_id;
use crate::error::ApiError;

/// An approval may run the whole gate again.
const DECISION_PATIENCE: Duration = Duration::from_secs(600);
const MOST_REASON_CHARACTERS: usize = 1000;

/// Proof that the caller is a person with the owner or the admin role.
pub struct Owner(pub Caller);

impl TryFrom<Caller> for Owner {
    type Error = ApiError;

    fn try_from(caller: Caller) -> Result<Self, ApiError> {
        if caller.is_person() && matches!(caller.role(), Role::Owner | Role::Admin) {
            return Ok(Self(caller));
        }
        let message = "This call is for a domain's owner, or an admin.";
        Err(ApiError::new(Code::Forbidden, message))
    }
}

impl Gateway {
    /// Tells whether the caller answers for a domain, as the published context has it.
    pub async fn ownership<'a>(
        &self,
        Owner(caller): &'a Owner,
    ) -> Result<impl Fn(&str) -> bool + use<'a>, ApiError> {
        let context = self.contexts.published().await?;
        Ok(move |name: &str| context.is_owned_by(name, caller))
    }

    /// The newest first.
    pub async fn proposals(&self, owner: &Owner) -> Result<ProposalList, ApiError> {
        let owns = self.ownership(owner).await?;
        let all = self.bus.records::<Proposal>(RecordKind::PROPOSALS).await?.into_values();
        let mut proposals: Vec<_> = all.filter(|proposal| owns(&proposal.domain)).collect();
        proposals.sort_by(|a, b| b.created_at.cmp(&a.created_at));
        Ok(ProposalList { proposals })
    }

    pub async fn proposal(&self, owner: &Owner, id: &str) -> Result<Proposal, ApiError> {
        let owns = self.ownership(owner).await?;
        let proposal = self.bus.record::<Proposal>(RecordKind::PROPOSALS, id).await?;
        proposal
            .filter(|proposal| owns(&proposal.domain))
            .ok_or_else(|| ApiError::not_found("No domain of yours has a proposal with that id."))
    }

    /// Waits until the surgeon has carried the decision out.
    pub async fn decide(
        &self,
        owner: Owner,
        id: &str,
        kind: DecisionKind,
        request: DecisionRequest,
    ) -> Result<Proposal, ApiError> {
        let (proposal, Owner(caller)) = (self.proposal(&owner, id).await?, owner);
        if kind == DecisionKind::Approve && proposal.needs_admin && !caller.is_admin() {
            return Err(ApiError::admins_only("Approving a patch that lists a new table"));
        }
        let (reason, questions) = (one_line(&request.reason)?, request.questions);
        self.send_decision(
            id,
            Decision { kind: kind.into(), caller: Some(caller), reason, questions, edit: None },
        )
        .await
    }

    /// Has the surgeon test and merge an owner's own change to one of their domains.
    pub async fn apply(
        &self,
        Owner(caller): Owner,
        domain: &str,
        kind: owner_edit::Kind,
    ) -> Result<Proposal, ApiError> {
        let edit = Some(OwnerEdit {
            domain: domain.to_owned(),
            user: caller.user.clone(),
            kind: Some(kind),
        });
        let decision = Decision {
            kind: DecisionKind::Apply.into(),
            caller: Some(caller),
            edit,
            ..Default::default()
        };
        let proposal = self.send_decision(&new_id(), decision).await?;
        if proposal.status() == ProposalStatus::Merged {
            return Ok(proposal);
        }
        let why = match &proposal.gate {
            Some(gate) => gate.notes.join(" "),
            None if proposal.problem.is_empty() => {
                proposal.body.replace("## What to do", "").trim().to_owned()
            }
            None => proposal.problem,
        };
        Err(ApiError::new(
            Code::GateFailed,
            format!("Nothing was merged. {why} See proposal {}.", proposal.id),
        ))
    }

    async fn send_decision(&self, id: &str, decision: Decision) -> Result<Proposal, ApiError> {
        let step = Step::parse(&format!("r{}", new_id())).unwrap_or_else(Step::first_attempt);
        let key = Key::new(id, Kind::Decision, Key::GATEWAY, step.clone());
        let reply = Key::new(id, Kind::Outcome, &Identity::Surgeon.party(), step);
        let waiting = self.bus.call::<DecisionOutcome>(&key, &decision, &reply);
        let outcome = tokio::time::timeout(DECISION_PATIENCE, waiting).await.map_err(|_| {
            let message = "The decision is recorded, but the surgeon has not carried it out yet.";
            ApiError::new(Code::Timeout, message)
        })??;
        outcome.error.map_or(Ok(outcome.proposal.unwrap_or_default()), |error| Err(error.into()))
    }
}

/// A person's reason, which others will read.
pub fn one_line(reason: &str) -> Result<String, ApiError> {
    if reason.chars().count() > MOST_REASON_CHARACTERS {
        return Err(ApiError::invalid("reason may be at most 1,000 characters."));
    }
    Ok(reason.split_whitespace().collect::<Vec<_>>().join(" "))
}

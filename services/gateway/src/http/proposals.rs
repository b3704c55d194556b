//! The owners' routes: proposals, drafts, confirmed questions and quarantines.

use std::sync::Arc;

use axum::extract::{FromRequestParts, Path, State};
use axum::http::request::Parts;
use axum::routing::{MethodRouter, delete, get, post};
use axum::{Json, Router};
use bytes::Bytes;
use plumbline_proto::{
    ConfirmQuestionRequest, DecisionKind, DecisionRequest, DraftDecision, OwnerReview, Proposal,
    ProposalList, Quarantine, QuarantineList, QuestionToConfirm, SuggestRequest, SuggestionReport,
};

use super::extract::{Message, Who};
use super::{Reply, Shared};
use crate::Gateway;
use crate::admin::Admin;
use crate::error::ApiError;
use crate::proposals::Owner;

pub fn routes() -> Router<Arc<Gateway>> {
    Router::new()
        .route("/api/v1/proposals", get(list))
        .route("/api/v1/proposals/{id}", get(show))
        .route("/api/v1/proposals/{id}/approve", decide(DecisionKind::Approve))
        .route("/api/v1/proposals/{id}/reject", decide(DecisionKind::Reject))
        .route("/api/v1/proposals/{id}/retry", decide(DecisionKind::Retry))
        .route("/api/v1/proposals/{id}/accept", decide(DecisionKind::Accept))
        .route("/api/v1/review", get(review).post(decide_on_draft))
        .route("/api/v1/answers/{id}/confirm", post(confirm_question))
        .route("/api/v1/suggestions", post(suggest))
        .route("/api/v1/quarantines", get(quarantines).post(quarantine))
        .route("/api/v1/quarantines/{metric}", delete(release))
}

impl FromRequestParts<Arc<Gateway>> for Owner {
    type Rejection = ApiError;

    async fn from_request_parts(
        parts: &mut Parts,
        gateway: &Arc<Gateway>,
    ) -> Result<Self, ApiError> {
        Who::from_request_parts(parts, gateway).await?.0.try_into()
    }
}

async fn list(State(gateway): Shared, owner: Owner) -> Reply<ProposalList> {
    gateway.proposals(&owner).await.map(Json)
}

async fn show(State(gateway): Shared, owner: Owner, Path(id): Path<String>) -> Reply<Proposal> {
    gateway.proposal(&owner, &id).await.map(Json)
}

fn decide(kind: DecisionKind) -> MethodRouter<Arc<Gateway>> {
    post(
        move |State(gateway): Shared, owner: Owner, Path(id): Path<String>, body: Bytes| async move {
            gateway.decide(owner, &id, kind, request_in(&body)?).await.map(Json)
        },
    )
}

/// A decision needs no body.
fn request_in(body: &[u8]) -> Result<DecisionRequest, ApiError> {
    let body = if body.is_empty() { b"null" } else { body };
    let request: Option<DecisionRequest> = serde_json::from_slice(body)
        .map_err(|_| ApiError::invalid(r#"The body must be empty, or {"reason": "…"}."#))?;
    Ok(request.unwrap_or_default())
}

async fn review(State(gateway): Shared, owner: Owner) -> Reply<OwnerReview> {
    gateway.review(&owner).await.map(Json)
}

async fn decide_on_draft(
    State(gateway): Shared,
    owner: Owner,
    Message(decision): Message<DraftDecision>,
) -> Reply<Proposal> {
    gateway.decide_on_draft(owner, decision).await.map(Json)
}

async fn confirm_question(
    State(gateway): Shared,
    owner: Owner,
    Path(id): Path<String>,
    Message(request): Message<ConfirmQuestionRequest>,
) -> Reply<QuestionToConfirm> {
    gateway.confirm_question(owner, &id, request.dry_run).await.map(Json)
}

async fn suggest(
    State(gateway): Shared,
    admin: Admin,
    Message(request): Message<SuggestRequest>,
) -> Reply<SuggestionReport> {
    gateway.suggest(admin, request).await.map(Json)
}

async fn quarantines(State(gateway): Shared, owner: Owner) -> Reply<QuarantineList> {
    gateway.quarantines(&owner).await.map(Json)
}

async fn quarantine(
    State(gateway): Shared,
    owner: Owner,
    Message(request): Message<Quarantine>,
) -> Reply<Quarantine> {
    gateway.quarantine(&owner, request).await.map(Json)
}

async fn release(
    State(gateway): Shared,
    owner: Owner,
    Path(metric): Path<String>,
) -> Reply<Quarantine> {
    gateway.release(&owner, &metric).await.map(Json)
}

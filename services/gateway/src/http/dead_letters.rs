//! The admins' routes for dead letters.

use std::sync::Arc;

use axum::extract::{Path, State};
use axum::routing::{get, post};
use axum::{Json, Router};
use plumbline_proto::{DeadLetter, DeadLetterList, DeadLettersRequest};

use super::extract::Options;
use super::{Reply, Shared};
use crate::Gateway;
use crate::admin::Admin;

pub fn routes() -> Router<Arc<Gateway>> {
    Router::new()
        .route("/api/v1/dead-letters", get(list))
        .route("/api/v1/dead-letters/{id}/retry", post(retry))
}

async fn list(
    State(gateway): Shared,
    admin: Admin,
    Options(request): Options<DeadLettersRequest>,
) -> Reply<DeadLetterList> {
    gateway.dead_letters(admin, request).await.map(Json)
}

async fn retry(State(gateway): Shared, admin: Admin, Path(id): Path<String>) -> Reply<DeadLetter> {
    gateway.retry_dead_letter(admin, &id).await.map(Json)
}

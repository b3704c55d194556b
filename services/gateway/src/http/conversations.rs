//! A caller's conversations, and the sharing of their answers.

use std::sync::Arc;

use axum::extract::{Path, State};
use axum::routing::get;
use axum::{Json, Router};
use plumbline_proto::{Conversation, ConversationList, Share};
use serde_json::{Value, json};

use super::extract::{Message, Who};
use super::{Reply, Shared};
use crate::Gateway;

pub fn routes() -> Router<Arc<Gateway>> {
    Router::new()
        .route("/api/v1/conversations", get(list))
        .route("/api/v1/conversations/{id}", get(open).patch(rename).delete(delete))
        .route("/api/v1/answers/{id}/share", get(sharing).post(share).delete(unshare))
}

async fn list(State(gateway): Shared, Who(caller): Who) -> Reply<ConversationList> {
    gateway.conversations(&caller).await.map(Json)
}

async fn open(
    State(gateway): Shared,
    Who(caller): Who,
    Path(id): Path<String>,
) -> Reply<Conversation> {
    gateway.conversation(&caller, &id).await.map(Json)
}

async fn rename(
    State(gateway): Shared,
    Who(caller): Who,
    Path(id): Path<String>,
    Message(change): Message<Conversation>,
) -> Reply<Conversation> {
    gateway.rename_conversation(&caller, &id, &change.title).await.map(Json)
}

async fn delete(State(gateway): Shared, Who(caller): Who, Path(id): Path<String>) -> Reply<Value> {
    gateway.delete_conversation(&caller, &id).await.map(|()| Json(json!({})))
}

async fn sharing(State(gateway): Shared, Who(caller): Who, Path(id): Path<String>) -> Reply<Share> {
    Ok(Json(gateway.sharing(&gateway.readable(&caller, &id).await?).await?))
}

async fn share(State(gateway): Shared, Who(caller): Who, Path(id): Path<String>) -> Reply<Share> {
    gateway.share(&caller, &id).await.map(Json)
}

async fn unshare(State(gateway): Shared, Who(caller): Who, Path(id): Path<String>) -> Reply<Share> {
    gateway.unshare(&caller, &id).await.map(Json)
}

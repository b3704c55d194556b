//! The route that takes questions, as an `AskRequest` or as a chat.

use std::sync::Arc;

use axum::extract::{Path, State};
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router};
use plumbline_proto::AskRequest;
use serde_json::{Map, Value};

use super::Shared;
use super::extract::{Message, Who, malformed, message, text};
use crate::accept::{is_id, via};
use crate::chat::Chat;
use crate::error::ApiError;
use crate::{Gateway, ui_stream};

pub fn routes() -> Router<Arc<Gateway>> {
    Router::new().route("/api/v1/agent", post(ask)).route("/api/v1/agent/{id}/stream", get(resume))
}

async fn ask(
    State(gateway): Shared,
    Who(caller): Who,
    headers: HeaderMap,
    Message(fields): Message<Map<String, Value>>,
) -> Result<Response, ApiError> {
    let question = match read(fields)? {
        (request, Some(chat)) => gateway.accept_chat(caller, chat, via("http", request)).await?,
        (request, None) => gateway.accept(caller, via("http", request)).await?,
    };
    let accepts = |kind| text(&headers, header::ACCEPT).is_some_and(|accept| accept.contains(kind));
    if accepts("application/json") && !accepts("text/event-stream") {
        return Ok(Json(gateway.await_answer(&question).await?).into_response());
    }
    Ok(ui_stream::respond(&question.id, gateway.events(&question).await?))
}

fn read(mut fields: Map<String, Value>) -> Result<(AskRequest, Option<Chat>), ApiError> {
    let chat = match fields.remove("messages") {
        Some(messages) => {
            let id = serde_json::from_value(fields.remove("id").unwrap_or("".into()))
                .map_err(malformed)?;
            Some(Chat { id, messages: serde_json::from_value(messages).map_err(malformed)? })
        }
        None => None,
    };
    Ok((message(fields)?, chat))
}

/// Where a chat client that has reloaded looks for an answer that is still under way.
async fn resume(
    State(gateway): Shared,
    Who(caller): Who,
    Path(id): Path<String>,
) -> Result<Response, ApiError> {
    if is_id(&id)
        && let Some(question) = gateway.latest(&caller, &id).await?
        && question.kept.is_none()
        && gateway.has_rights(&caller, &question).await?
    {
        return Ok(ui_stream::respond(&question.id, gateway.events(&question).await?));
    }
    Ok(StatusCode::NO_CONTENT.into_response())
}

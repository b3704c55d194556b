//! The HTTP routes. They carry the gRPC messages as protobuf JSON.

mod agent;
mod boards;
mod conversations;
mod dead_letters;
mod extract;
mod feedback;
mod mcp;
mod page;
mod proposals;
mod saved;
mod session;

use std::sync::Arc;

use axum::body::Body;
use axum::extract::{DefaultBodyLimit, Path, State};
use axum::http::{HeaderMap, header};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router};
use extract::{Message, Options, Who, text};
use plumbline_proto::{
    Answer, Bundle, Code, ConfirmRequest, DoctorReport, FenceReport, FindingsCall, InspectRequest,
    Pointers, PublishRequest, QueryRequest, Receipt, ReplayReport,
};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::admin::Admin;
use crate::error::ApiError;
use crate::{Gateway, openapi, ui_stream};

pub const MOST_BODY_BYTES: usize = 1024 * 1024;
const MOST_BUNDLE_BYTES: usize = 48 * 1024 * 1024;

type Shared = State<Arc<Gateway>>;
type Reply<T> = Result<Json<T>, ApiError>;

pub fn routes(gateway: Arc<Gateway>, grpc: Router) -> Router {
    api().with_state(gateway).merge(grpc).fallback(unknown_route)
}

async fn health(State(gateway): Shared) -> Result<&'static str, ApiError> {
    match gateway.config.space.is_unwritable() {
        true => {
            Err(plumbline_proto::Error::new(Code::Unavailable, crate::storage_quota::UNWRITABLE)
                .into())
        }
        false => Ok("ok"),
    }
}

/// Each of these has a line in `openapi/routes.yaml`.
pub fn api() -> Router<Arc<Gateway>> {
    let publish = post(publish).layer(DefaultBodyLimit::max(MOST_BUNDLE_BYTES));
    Router::new()
        .route("/healthz", get(health))
        .merge(page::routes())
        .merge(session::routes())
        .merge(conversations::routes())
        .merge(agent::routes())
        .merge(mcp::routes())
        .route("/api/v1/openapi.json", get(async || Json(&*openapi::DOCUMENT)))
        .route("/api/v1/answers/{id}", get(answer))
        .route("/api/v1/answers/{id}/events", get(events))
        .route("/api/v1/answers/{id}/cancel", post(cancel))
        .route("/api/v1/answers/{id}/replay", post(replay))
        .route("/api/v1/answers/{id}/receipts/{receipt}/export", get(export))
        .route("/api/v1/answers/{id}/actions/{action}/confirm", post(confirm))
        .route("/api/v1/agent/skills", get(skills))
        .route("/api/v1/feedback", post(feedback::give).get(feedback::lessons))
        .route("/api/v1/findings", get(findings))
        .route("/api/v1/query", post(query))
        .route("/api/v1/metrics/query", post(query_metrics))
        .route("/api/v1/drift", get(drifts).post(scan))
        .route("/api/v1/doctor", get(doctor))
        .route("/api/v1/fences", post(fences))
        .route("/api/v1/context", publish.get(context))
        .route("/api/v1/inspect", post(inspect))
        .merge(dead_letters::routes())
        .merge(proposals::routes())
        .merge(saved::routes())
        .merge(boards::routes())
        .layer(DefaultBodyLimit::max(MOST_BODY_BYTES))
}

async fn unknown_route(headers: HeaderMap) -> Response {
    match text(&headers, header::CONTENT_TYPE) {
        Some(kind) if kind.starts_with("application/grpc") => {
            tonic::Status::unimplemented("").into_http::<Body>()
        }
        _ => ApiError::not_found("There is no such route. Questions go to POST /api/v1/agent.")
            .into_response(),
    }
}

async fn answer(State(gateway): Shared, Who(caller): Who, Path(id): Path<String>) -> Reply<Answer> {
    gateway.answer(&gateway.readable(&caller, &id).await?).await.map(Json)
}

async fn events(
    State(gateway): Shared,
    Who(caller): Who,
    Path(id): Path<String>,
) -> Result<Response, ApiError> {
    Ok(ui_stream::respond(&id, gateway.events(&gateway.question(&caller, &id).await?).await?))
}

async fn cancel(State(gateway): Shared, Who(caller): Who, Path(id): Path<String>) -> Reply<Answer> {
    gateway.cancel(&gateway.question(&caller, &id).await?).await.map(Json)
}

async fn replay(
    State(gateway): Shared,
    Who(caller): Who,
    Path(id): Path<String>,
) -> Reply<ReplayReport> {
    let question = gateway.readable(&caller, &id).await?;
    gateway.replay(caller, &question).await.map(Json)
}

#[derive(Deserialize)]
struct ExportOptions {
    format: Option<String>,
}

async fn export(
    State(gateway): Shared,
    Who(caller): Who,
    Path((id, receipt)): Path<(String, String)>,
    Options(options): Options<ExportOptions>,
) -> Result<Response, ApiError> {
    let format = options.format.unwrap_or_else(|| "csv".to_owned());
    let content_type = match format.as_str() {
        "csv" => "text/csv; charset=utf-8",
        "jsonl" => "application/x-ndjson",
        "parquet" => "application/vnd.apache.parquet",
        _ => return Err(ApiError::invalid("format must be csv, jsonl or parquet.")),
    };
    let question = gateway.readable(&caller, &id).await?;
    let disposition = format!("attachment; filename=\"{id}-{receipt}.{format}\"");
    // An error later in the stream cuts the connection, so that a part is never taken for the whole.
    let body = Body::from_stream(gateway.export(caller, &question, &receipt, format).await?);
    Ok(([(header::CONTENT_TYPE, content_type), (header::CONTENT_DISPOSITION, &disposition)], body)
        .into_response())
}

async fn query(
    State(gateway): Shared,
    Who(caller): Who,
    Message(request): Message<QueryRequest>,
) -> Reply<Receipt> {
    gateway.query(caller, request).await.map(Json)
}

async fn query_metrics(
    State(gateway): Shared,
    Who(caller): Who,
    Message(request): Message<plumbline_proto::MetricQuery>,
) -> Reply<Receipt> {
    gateway.query_metrics(caller, request).await.map(Json)
}

async fn confirm(
    State(gateway): Shared,
    Who(caller): Who,
    Path((answer_id, action_id)): Path<(String, String)>,
    Message(request): Message<ConfirmRequest>,
) -> Reply<Receipt> {
    gateway.confirm(caller, ConfirmRequest { answer_id, action_id, ..request }).await.map(Json)
}

async fn skills(State(gateway): Shared, _: Who) -> Reply<Value> {
    let context = gateway.contexts.published().await?;
    let skills = context.skill_set().skills().iter();
    let skills = skills
        .map(|it| json!({ "name": it.name, "description": it.description, "source": it.source }));
    Ok(Json(json!({ "data": skills.collect::<Vec<_>>() })))
}

async fn findings(
    State(gateway): Shared,
    Who(caller): Who,
    Options(filter): Options<FindingsCall>,
) -> Reply<Value> {
    gateway.findings(caller, filter).await.map(Json)
}

async fn drifts(State(gateway): Shared, Who(caller): Who) -> Reply<plumbline_proto::DriftReport> {
    gateway.drifts(&caller).await.map(Json)
}

async fn scan(State(gateway): Shared, admin: Admin) -> Reply<plumbline_proto::DriftReport> {
    gateway.scan(admin).await.map(Json)
}

async fn doctor(State(gateway): Shared, admin: Admin) -> Reply<DoctorReport> {
    gateway.doctor(admin).await.map(Json)
}

async fn fences(State(gateway): Shared, admin: Admin) -> Reply<FenceReport> {
    gateway.fences(admin).await.map(Json)
}

async fn publish(
    State(gateway): Shared,
    admin: Admin,
    Message(request): Message<PublishRequest>,
) -> Reply<Pointers> {
    gateway.publish(admin, request).await.map(Json)
}

#[derive(Deserialize)]
struct ContextOptions {
    #[serde(default)]
    commit: String,
}

async fn context(
    State(gateway): Shared,
    admin: Admin,
    Options(options): Options<ContextOptions>,
) -> Reply<Bundle> {
    gateway.context_files(admin, &options.commit).await.map(Json)
}

async fn inspect(
    State(gateway): Shared,
    admin: Admin,
    Message(request): Message<InspectRequest>,
) -> Reply<Receipt> {
    gateway.inspect(admin, request).await.map(Json)
}

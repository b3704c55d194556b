//! The web page, and the routes that only it needs: hosts, the catalogue, values, dashboards, long tables
//! and the state of actions.

use std::sync::Arc;

use axum::extract::{Path, State};
use axum::routing::get;
use axum::{Json, Router};
use plumbline_bus::Identity;
use plumbline_proto::{AskRequest, Caller, Code, Receipt, SourceCall, ToolCall, source_call};
use plumbline_semantic::Sheet;
use plumbline_toolbox::tools::OPS;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::extract::{Options, Who};
use super::{Reply, Shared};
use crate::error::ApiError;
use crate::sources::succeeded;
use crate::{Gateway, catalogue};

pub fn routes() -> Router<Arc<Gateway>> {
    plumbline_page::routes()
        .route("/api/v1/hosts", get(hosts))
        .route("/api/v1/catalogue", get(catalogue))
        .route("/api/v1/values", get(values))
        .route("/api/v1/dashboards", get(dashboards))
        .route("/api/v1/dashboards/chart", get(chart))
        .route("/api/v1/answers/{id}/receipts/{receipt}/table", get(table))
        .route("/api/v1/answers/{id}/actions/{action}", get(action))
}

/// Every row of a compiled result, worded as the answer's text words its first rows.
async fn table(
    State(gateway): Shared,
    Who(caller): Who,
    Path((id, receipt)): Path<(String, String)>,
) -> Reply<Value> {
    let question = gateway.readable(&caller, &id).await?;
    let answer = gateway.answer(&question).await?;
    let context = gateway.contexts.get(&question.accepted.pointers).await?;
    let receipt = answer.receipts.iter().find(|it| it.id == receipt);
    let sheet = receipt.and_then(|receipt| Sheet::of(&context, receipt));
    let sheet = sheet
        .ok_or_else(|| ApiError::not_found("The answer has no compiled result with that id."))?;
    Ok(Json(json!({ "rows": sheet.rows() })))
}

async fn action(
    State(gateway): Shared,
    Who(caller): Who,
    Path((id, action)): Path<(String, String)>,
) -> Reply<Value> {
    gateway.action_state(&caller, &id, &action).await.map(Json)
}

/// Numbers only: the hosts' addresses stay in the sql-executor.
async fn hosts(State(gateway): Shared, _: Who) -> Reply<Value> {
    let status = gateway.bus.status_of(&Identity::Executor, false).await;
    let count = status.hosts.ok_or_else(|| anyhow::anyhow!(status.detail))?;
    Ok(Json(json!({ "hosts": (0..count).map(|id| json!({ "id": id })).collect::<Vec<_>>() })))
}

async fn catalogue(State(gateway): Shared, Who(caller): Who) -> Reply<Value> {
    let context = gateway.contexts.published().await?.seen_by(&caller);
    Ok(Json(catalogue::of(&context, &caller, &gateway.bus.quarantines().await?)))
}

async fn values(
    State(gateway): Shared,
    Who(caller): Who,
    Options(wanted): Options<crate::values::Wanted>,
) -> Reply<Receipt> {
    gateway.values(caller, wanted).await.map(Json)
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Host {
    #[serde(default)]
    host_id: u32,
}

/// The arguments of `get_chart_data`, which checks them.
#[derive(Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
struct Chart {
    title: String,
    dashboard: Option<String>,
    last_hours: Option<f64>,
    points: Option<u32>,
}

async fn dashboards(
    State(gateway): Shared,
    Who(caller): Who,
    Options(host): Options<Host>,
) -> Reply<Receipt> {
    run_tool(&gateway, caller, host, "get_dashboard_pages", json!({})).await
}

async fn chart(
    State(gateway): Shared,
    Who(caller): Who,
    Options(host): Options<Host>,
    Options(chart): Options<Chart>,
) -> Reply<Receipt> {
    run_tool(&gateway, caller, host, "get_chart_data", json!(chart)).await
}

async fn run_tool(
    gateway: &Gateway,
    caller: Caller,
    host: Host,
    name: &str,
    arguments: Value,
) -> Reply<Receipt> {
    if !caller.may_ask(&gateway.contexts.published().await?.domains[OPS].spec.groups) {
        let message = "Dashboards are for those who may ask the ops domain.";
        return Err(ApiError::new(Code::Forbidden, message));
    }
    let tool = ToolCall { name: name.to_owned(), arguments: arguments.to_string() };
    let call =
        SourceCall { host_id: Some(host.host_id), kind: Some(source_call::Kind::Tool(tool)) };
    let scope = AskRequest { domain: OPS.to_owned(), ..Default::default() };
    succeeded(gateway.open(gateway.source_request(caller, scope, call).await?).await?).map(Json)
}

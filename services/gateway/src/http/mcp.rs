//! MCP's streamable HTTP transport, and its OAuth discovery. There are no sessions, so any replica
//! serves any request.

use std::sync::Arc;

use axum::body::Body;
use axum::extract::{FromRequest, Request, State};
use axum::http::{HeaderValue, StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router};
use plumbline_runtime::telemetry::Span;
use rmcp::transport::streamable_http_server::session::never::NeverSessionManager;
use rmcp::transport::streamable_http_server::{StreamableHttpServerConfig, StreamableHttpService};
use serde_json::{Value, json};

use super::extract::{Whole, text};
use super::{Reply, Shared};
use crate::Gateway;
use crate::error::ApiError;
use crate::mcp::Server;
use crate::visitor::Visitor;

/// Where RFC 9728 puts the metadata of the resource `/mcp`.
const METADATA: &str = "/.well-known/oauth-protected-resource/mcp";

pub fn routes() -> Router<Arc<Gateway>> {
    Router::new().route("/mcp", post(serve)).route(METADATA, get(metadata))
}

async fn serve(State(gateway): Shared, request: Request) -> Result<Response, ApiError> {
    let caller = match Visitor::caller(request.extensions()) {
        Ok(caller) => caller,
        Err(refusal) => return Ok(challenge(&gateway, refusal)),
    };
    let (mut parts, body) = request.into_parts();
    let Whole(body) = Whole::from_request(Request::from_parts(parts.clone(), body), &()).await?;
    let accepted = text(&parts.headers, header::ACCEPT);
    let may_stream = accepted.is_some_and(|it| it.contains("text/event-stream"));
    // `rmcp` insists on both headers. A script that sends neither gets plain JSON.
    let both = HeaderValue::from_static("application/json, text/event-stream");
    parts.headers.insert(header::ACCEPT, both);
    parts.headers.insert(header::CONTENT_TYPE, HeaderValue::from_static("application/json"));

    let server = Server { gateway, caller, span: Span::current(), may_stream };
    let config = StreamableHttpServerConfig::default()
        .with_legacy_session_mode(false)
        .with_json_response(true)
        // `visitor::identify` has checked the host and the origin, as it does for every route.
        .disable_allowed_hosts();
    let sessions = Arc::new(NeverSessionManager::default());
    let service = StreamableHttpService::new(move || Ok(server.clone()), sessions, config);
    Ok(service.handle(Request::from_parts(parts, Body::from(body))).await.map(Body::new))
}

/// Tells a client that has no valid token where it can learn how to get one.
fn challenge(gateway: &Gateway, refusal: ApiError) -> Response {
    let mut response = refusal.into_response();
    let resource = gateway.config.oidc.as_ref().and_then(|oidc| oidc.mcp_resource.as_ref());
    if response.status() == StatusCode::UNAUTHORIZED
        && let Some(url) = resource.and_then(|it| it.url.join(METADATA).ok())
        && let Ok(value) = format!(r#"Bearer resource_metadata="{url}""#).parse()
    {
        response.headers_mut().insert(header::WWW_AUTHENTICATE, value);
    }
    response
}

async fn metadata(State(gateway): Shared) -> Reply<Value> {
    let oidc = gateway.config.oidc.as_ref();
    let Some((oidc, resource)) = oidc.and_then(|it| Some((it, it.mcp_resource.as_ref()?))) else {
        let message = "OAuth discovery needs PLUMBLINE_OIDC_ISSUER and PLUMBLINE_PUBLIC_URL.";
        return Err(ApiError::not_found(message));
    };
    let mut metadata = json!({
        "resource": resource.url.as_str(),
        "resource_name": "Plumbline",
        "authorization_servers": [oidc.issuer()],
        "bearer_methods_supported": ["header"],
    });
    if !resource.scopes.is_empty() {
        metadata["scopes_supported"] = json!(resource.scopes);
    }
    Ok(Json(metadata))
}

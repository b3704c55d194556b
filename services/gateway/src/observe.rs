//! Each request's span, metrics and log line. The span is the root of the trace of the question that the
//! request starts, and lasts until the response's stream ends.

use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll};
use std::time::{Duration, Instant};

use axum::Router;
use axum::body::{Body, Bytes};
use axum::extract::{MatchedPath, Request, State};
use axum::middleware::{self, Next};
use axum::response::Response;
use http_body::{Frame, SizeHint};
use plumbline_runtime::telemetry::{Meter, Span, SpanKind};

pub const GRPC: &str = "/plumbline.v1.AgentService/";

struct Meters {
    ask: Meter,
    query: Meter,
    mcp: Meter,
    other: Meter,
}

pub fn observed(app: Router) -> Router {
    let [ask, query, mcp, other] = ["ask", "query", "mcp", "other"].map(Meter::operation);
    app.layer(middleware::from_fn_with_state(Arc::new(Meters { ask, query, mcp, other }), observe))
}

impl Meters {
    /// `None` for health checks and the page's files, which would dilute the ratio of errors.
    fn of(&self, path: &str) -> Option<&Meter> {
        match (path, path.strip_prefix(GRPC)) {
            ("/api/v1/agent", _) | (_, Some("Ask" | "AskStream")) => Some(&self.ask),
            ("/api/v1/query" | "/api/v1/metrics/query", _) | (_, Some("Query" | "QueryMetric")) => {
                Some(&self.query)
            }
            ("/mcp", _) => Some(&self.mcp),
            _ => ["/api/", "/auth/", GRPC]
                .iter()
                .any(|it| path.starts_with(it))
                .then_some(&self.other),
        }
    }
}

async fn observe(State(meters): State<Arc<Meters>>, request: Request, next: Next) -> Response {
    let Some(meter) = meters.of(request.uri().path()) else { return next.run(request).await };
    let span = span_of(&request);
    span.measure(meter, Duration::ZERO);
    // A path can hold an id that opens a shared answer, so only its route is logged.
    let (method, started) = (request.method().clone(), Instant::now());
    let route = request.extensions().get::<MatchedPath>().map(|it| it.as_str().to_owned());
    let route = route.filter(|_| !request.uri().path().starts_with(GRPC));
    let route = route.unwrap_or_else(|| {
        request.uri().path().strip_prefix(GRPC).unwrap_or("unknown").chars().take(40).collect()
    });
    let response = span.run(next.run(request)).await;
    let (status, elapsed_ms) = (response.status(), started.elapsed().as_millis() as u64);
    span.enter(|| tracing::info!(%method, route, status = status.as_u16(), elapsed_ms, "request"));
    span.number("http.response.status_code", status.as_u16());
    if status.is_server_error() {
        span.fail(status.as_str());
    } else if status.is_client_error() {
        span.refuse(status.as_str());
    }
    response.map(|body| Body::new(Observed { body, span }))
}

/// Only a request that writes to the ledger is exported, so its method and route are ones of ours.
fn span_of(request: &Request) -> Span {
    let client = request.headers().get("traceparent").and_then(|value| value.to_str().ok());
    let (method, path) = (request.method(), request.uri().path());
    if path.starts_with(GRPC) {
        let span = Span::root(SpanKind::Server, &path[1..], client);
        span.text("rpc.system.name", "grpc");
        span.text("rpc.method", &path[1..]);
        return span;
    }
    let route = request.extensions().get::<MatchedPath>().map_or("", MatchedPath::as_str);
    let span = Span::root(SpanKind::Server, format_args!("{method} {route}"), client);
    span.text("http.request.method", method);
    span.text("http.route", route);
    span
}

struct Observed {
    body: Body,
    span: Span,
}

impl http_body::Body for Observed {
    type Data = Bytes;
    type Error = axum::Error;

    fn poll_frame(
        self: Pin<&mut Self>,
        context: &mut Context<'_>,
    ) -> Poll<Option<Result<Frame<Bytes>, axum::Error>>> {
        let Self { body, span } = self.get_mut();
        span.enter(|| Pin::new(body).poll_frame(context))
    }

    fn is_end_stream(&self) -> bool {
        self.body.is_end_stream()
    }

    fn size_hint(&self) -> SizeHint {
        self.body.size_hint()
    }
}

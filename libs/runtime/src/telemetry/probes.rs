//! `/metrics`, `/livez` and `/readyz`, on a port of their own.

use std::net::SocketAddr;
use std::sync::{Arc, OnceLock};

use crate::CancellationToken;
use crate::listener::Limits;
use anyhow::{Context, Result};
use axum::Router;
use axum::extract::State;
use axum::http::{StatusCode, header};
use axum::response::IntoResponse;
use axum::routing::get;
use futures::future::BoxFuture;
use prometheus_client::registry::Registry;
use tokio::net::TcpListener;
use tokio::sync::Mutex;
use tokio_util::task::AbortOnDropHandle;

use crate::telemetry::Process;
use crate::telemetry::metrics::{self, METRICS};

const MOST_CONNECTIONS: usize = 256;
const OPEN_METRICS: &str = "application/openmetrics-text; version=1.0.0; charset=utf-8";

/// The connection without which a service can do nothing.
pub trait Link: Send + Sync + 'static {
    fn is_up(&self) -> BoxFuture<'_, bool>;

    /// Sets the metrics that are read over it. Only a scrape calls this, so that it costs nothing else.
    fn refresh(&self) -> BoxFuture<'_, ()>;
}

static LINK: OnceLock<Box<dyn Link>> = OnceLock::new();

/// From now on the process is ready while `link` is up.
pub fn watch(link: impl Link) {
    LINK.get_or_init(|| Box::new(link));
}

struct Probes {
    /// Locked for a whole scrape, so that none sees another's refresh half done.
    registry: Mutex<Registry>,
    shutdown: CancellationToken,
}

pub(crate) async fn listen(
    process: &Process,
    address: SocketAddr,
    shutdown: CancellationToken,
) -> Result<AbortOnDropHandle<()>> {
    let listener = TcpListener::bind(address).await;
    let listener = listener.with_context(|| {
        format!("PLUMBLINE_METRICS_LISTEN is {address}. Give a free port of this host")
    })?;
    let app = Router::new()
        .route("/livez", get(async || "ok\n"))
        .route("/readyz", get(ready))
        .route("/metrics", get(scrape))
        .with_state(Arc::new(Probes { registry: metrics::registry(process).into(), shutdown }));
    let limits = Limits { connections: MOST_CONNECTIONS, ..Limits::default() };
    // The probes answer while the service drains, and end with the process.
    let serving = crate::listener::serve(listener, app, limits, CancellationToken::new());
    Ok(AbortOnDropHandle::new(tokio::spawn(serving)))
}

impl Probes {
    async fn readiness(&self) -> Result<(), &'static str> {
        match LINK.get() {
            _ if self.shutdown.is_cancelled() => Err("draining\n"),
            None => Err("not connected to NATS yet\n"),
            Some(link) => link.is_up().await.then_some(()).ok_or("NATS is away\n"),
        }
    }
}

async fn ready(State(probes): State<Arc<Probes>>) -> (StatusCode, &'static str) {
    match probes.readiness().await {
        Ok(()) => (StatusCode::OK, "ok\n"),
        Err(reason) => (StatusCode::SERVICE_UNAVAILABLE, reason),
    }
}

async fn scrape(State(probes): State<Arc<Probes>>) -> Result<impl IntoResponse, StatusCode> {
    let registry = probes.registry.lock().await;
    METRICS.ready.set(probes.readiness().await.is_ok().into());
    METRICS.resident.set(resident_bytes().unwrap_or_default());
    if let Some(link) = LINK.get() {
        link.refresh().await;
    }
    let mut text = String::new();
    prometheus_client::encoding::text::encode(&mut text, &registry)
        .map_err(|_| StatusCode::INTERNAL_SERVER_ERROR)?;
    Ok(([(header::CONTENT_TYPE, OPEN_METRICS)], text))
}

fn resident_bytes() -> Option<i64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let kibibytes = status.split_once("VmRSS:")?.1.split_whitespace().next()?;
    Some(kibibytes.parse::<i64>().ok()? * 1024)
}

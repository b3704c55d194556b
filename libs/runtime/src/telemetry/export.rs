//! Sends ended spans to a collector. Work never waits for it: what doesn't fit the queue is dropped.

use std::sync::OnceLock;
use std::time::Duration;

use crate::CancellationToken;
use anyhow::{Context, Result};
use opentelemetry::KeyValue;
use opentelemetry_otlp::{SpanExporter, WithExportConfig, WithHttpConfig};
use opentelemetry_sdk::Resource;
use opentelemetry_sdk::trace::{SpanData, SpanExporter as _};
use tokio::sync::mpsc::{Receiver, Sender, channel};
use tokio::time::{sleep, timeout};
use tokio_util::task::AbortOnDropHandle;

use crate::telemetry::Process;
use crate::telemetry::metrics::METRICS;

const MOST_WAITING: usize = 4096;
const MOST_IN_BATCH: usize = 512;
/// How long a batch that isn't full waits for more.
const LINGER: Duration = Duration::from_millis(500);
const SEND_PATIENCE: Duration = Duration::from_secs(10);
const FLUSH_PATIENCE: Duration = Duration::from_secs(2);

static QUEUE: OnceLock<Sender<SpanData>> = OnceLock::new();

pub(crate) fn is_on() -> bool {
    QUEUE.get().is_some()
}

pub(crate) fn send(span: SpanData) {
    if QUEUE.get().is_some_and(|queue| queue.try_send(span).is_err()) {
        METRICS.spans_dropped.inc();
    }
}

pub(crate) struct Exporter {
    task: AbortOnDropHandle<()>,
    closing: CancellationToken,
}

impl Exporter {
    pub fn new(process: &Process, collector: &reqwest::Url) -> Result<Self> {
        let url = format!("{}/v1/traces", collector.as_str().trim_end_matches('/'));
        let mut exporter = (SpanExporter::builder().with_http())
            .with_http_client(crate::http_client().timeout(SEND_PATIENCE).build()?)
            .with_endpoint(url)
            .build()
            .context("an OTEL_EXPORTER_OTLP_ variable can't be used. Unset it")?;
        exporter.set_resource(&resource(process));
        let ((sender, spans), closing) = (channel(MOST_WAITING), CancellationToken::new());
        QUEUE.get_or_init(|| sender);
        let task = AbortOnDropHandle::new(tokio::spawn(forward(spans, exporter, closing.clone())));
        Ok(Self { task, closing })
    }

    pub async fn flush(self) {
        self.closing.cancel();
        if timeout(FLUSH_PATIENCE, self.task).await.is_err() {
            tracing::warn!("the collector did not take the last spans in time");
        }
    }
}

/// With `OTEL_RESOURCE_ATTRIBUTES`, which the builder reads.
fn resource(Process { role, domain }: &Process) -> Resource {
    let name = domain.as_ref().map_or(role.clone(), |domain| format!("{role}-{domain}"));
    let attributes = [
        KeyValue::new("service.namespace", "plumbline"),
        KeyValue::new("service.version", env!("CARGO_PKG_VERSION")),
        KeyValue::new("vcs.ref.head.revision", crate::telemetry::build_commit()),
    ];
    Resource::builder().with_service_name(name).with_attributes(attributes).build()
}

async fn forward(mut spans: Receiver<SpanData>, to: SpanExporter, closing: CancellationToken) {
    let mut was_failing = false;
    loop {
        let mut batch = Vec::new();
        tokio::select! {
            biased;
            _ = spans.recv_many(&mut batch, MOST_IN_BATCH) => {}
            () = closing.cancelled() => return,
        }
        let count = batch.len();
        let outcome = to.export(batch).await;
        if let Err(error) = &outcome {
            METRICS.spans_dropped.inc_by(count as u64);
            if !was_failing {
                tracing::warn!(%error, "spans are dropped until the collector takes them again");
            }
        }
        was_failing = outcome.is_err();
        if spans.len() < MOST_IN_BATCH {
            closing.run_until_cancelled(sleep(LINGER)).await;
        }
    }
}

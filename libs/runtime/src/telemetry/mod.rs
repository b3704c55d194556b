//! What a service shows its operator. A [`Span`] is one piece of work: it names the trace
//! in the logs, is timed by a [`Meter`], and is exported if there is a collector.
//!
//! Nothing here may be given a user's or a model's text, SQL, a result, or an error's message.

mod export;
mod ids;
mod logs;
pub mod metrics;
mod probes;
mod span;

use crate::{CancellationToken, Settings};
use anyhow::Result;
pub use metrics::Meter;
pub use opentelemetry::trace::SpanKind;
pub use probes::{Link, watch};
pub use span::Span;
use tokio_util::task::AbortOnDropHandle;

/// Which service this process is.
#[derive(Clone)]
pub struct Process {
    pub role: String,
    /// A specialist's.
    pub domain: Option<String>,
}

/// A process's telemetry. It outlives the service, so that a drain can be watched.
pub struct Telemetry {
    exporter: Option<export::Exporter>,
    _probes: Option<AbortOnDropHandle<()>>,
}

impl Telemetry {
    /// Call it once, first. The process is not ready until [`watch`], nor after `shutdown`.
    pub async fn start(
        process: Process,
        settings: &Settings,
        shutdown: &CancellationToken,
    ) -> Result<Self> {
        logs::init(&process, &settings.log);
        let exporter = settings.collector.as_ref().map(|url| export::Exporter::new(&process, url));
        let exporter = exporter.transpose()?;
        let probes = match settings.metrics_listen {
            Some(address) => Some(probes::listen(&process, address, shutdown.clone()).await?),
            None => None,
        };
        Ok(Self { exporter, _probes: probes })
    }

    /// Sends the spans that are left. Call it last.
    pub async fn stop(self) {
        if let Some(exporter) = self.exporter {
            exporter.flush().await;
        }
    }
}

fn build_commit() -> &'static str {
    crate::BUILD_COMMIT.get().copied().unwrap_or_default()
}

//! Internal: the gateway. It authenticates callers, accepts their questions onto the ledger, and
//! reads progress and answers back from it, over gRPC and HTTP on one port. It keeps no state
//! but a count of the work that it has put there, and a copy of each caller's share of the space.

mod accept;
mod admin;
mod answers;
mod auth;
mod backlog;
mod boards;
mod catalogue;
mod chat;
mod config;
mod confirmed;
mod conversation;
mod dead_letters;
mod drift;
mod error;
mod export;
mod feedback;
mod grpc;
mod history;
mod http;
mod investigation;
mod limits;
mod mcp;
mod metric_query;
mod notices;
mod observe;
mod oidc;
mod openapi;
mod ops;
mod progress;
mod proposals;
mod quarantine;
mod recall;
mod replay;
mod review;
mod saved;
mod settings;
mod sharing;
mod sites;
mod slack;
mod sources;
mod storage_quota;
mod suggestions;
mod ui_stream;
mod values;
mod visitor;

use std::sync::Arc;

use anyhow::{Context, Result};
pub use config::{Config, DEFAULT_PORT};
use plumbline_bus::{Bus, Diagnose};
use plumbline_catalog::Contexts;
pub use plumbline_page::PATH as PAGE_PATH;
use plumbline_proto::ServiceStatus;
use plumbline_runtime::CancellationToken;
pub use settings::Settings;
use tokio::net::TcpListener;

struct Gateway {
    bus: Bus,
    contexts: Contexts,
    config: Config,
}

/// Serves until `shutdown`.
pub async fn serve(config: Config, bus: Bus, shutdown: CancellationToken) -> Result<()> {
    let listener = TcpListener::bind(config.listen).await;
    let listener = listener.with_context(|| format!("can't listen on {}", config.listen))?;
    let gateway = Arc::new(Gateway { contexts: Contexts::new(&bus), bus, config });
    let app = http::routes(gateway.clone(), grpc::routes(gateway.clone()).await?);
    let app = app.layer(axum::middleware::from_fn_with_state(gateway.clone(), visitor::identify));
    let app = observe::observed(app);

    let server = plumbline_runtime::listener::serve(
        listener,
        app,
        gateway.config.connections,
        shutdown.clone(),
    );
    // A client whose stream is cut here can resume it on another replica.
    let drained = async {
        shutdown.cancelled().await;
        tokio::time::sleep(gateway.bus.drain()).await;
    };
    let serving = async {
        tokio::select! {
            () = server => anyhow::Ok(()),
            () = drained => Ok(()),
        }
    };
    let scheduling = futures::FutureExt::map(gateway.clone().run_schedules(&shutdown), Ok);
    let upkeep = async { Ok(shutdown.run_until_cancelled(gateway.keep_up_streams()).await) };
    let notices = async { Ok(shutdown.run_until_cancelled(gateway.send_notices()).await) };
    let history = async { Ok(shutdown.run_until_cancelled(gateway.send_history()).await) };
    let diagnosing = gateway.bus.serve_diagnostics(&*gateway, &shutdown);
    tokio::try_join!(serving, scheduling, upkeep, notices, history, diagnosing)?;
    gateway.bus.close().await;
    Ok(())
}

impl Diagnose for Gateway {
    async fn status(&self, with_sources: bool) -> Result<ServiceStatus> {
        self.contexts.published().await?;
        let sources = if with_sources { vec![self.storage_status().await?] } else { Vec::new() };
        Ok(ServiceStatus { detail: self.config.summary(), sources, ..Default::default() })
    }
}

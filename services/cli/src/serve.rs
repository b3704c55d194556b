//! `plumbline serve`: one service in this process.

use std::time::Duration;

use anyhow::Result;
use clap::ValueEnum;
use plumbline_bus::{Bus, Identity};
use plumbline_runtime::telemetry::{Process, Telemetry};
use plumbline_runtime::{CancellationToken, Settings, retry};
use tokio::runtime::{Builder, Runtime};

/// NATS may be starting, or reloading its users, at the same moment.
const CONNECT_TIMEOUT: Duration = Duration::from_secs(15);

#[derive(clap::Args)]
pub struct Args {
    role: Role,
    /// The specialist's domain
    #[arg(long, env = "PLUMBLINE_DOMAIN", required_if_eq("role", "specialist"))]
    domain: Option<String>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Role {
    Gateway,
    Router,
    Specialist,
    SqlExecutor,
    Surgeon,
    Critic,
    DriftDetector,
    FeedbackIngestor,
    Slack,
}

/// A service mostly waits. On one thread no message is passed between threads, and its memory doesn't
/// grow with the host's cores.
pub fn runtime() -> Result<Runtime> {
    let runtime = match Settings::from_env()?.threads {
        1 => Builder::new_current_thread().enable_all().build(),
        threads => Builder::new_multi_thread().worker_threads(threads).enable_all().build(),
    };
    Ok(runtime?)
}

pub async fn run(args: Args) -> Result<()> {
    let shutdown = plumbline_runtime::shutdown_on_signal()?;
    let role = args.role.to_possible_value().map(|it| it.get_name().to_owned()).unwrap_or_default();
    let domain = args.domain.clone().filter(|_| matches!(args.role, Role::Specialist));
    let telemetry =
        Telemetry::start(Process { role, domain }, &Settings::from_env()?, &shutdown).await?;
    tokio::spawn(plumbline_runtime::resources::return_memory_forever());
    let outcome = serve(args, shutdown).await;
    telemetry.stop().await;
    outcome
}

/// Each role reads its own settings before it connects, so that a bad one is the first error.
async fn serve(args: Args, shutdown: CancellationToken) -> Result<()> {
    match args.role {
        Role::Gateway => {
            let config = plumbline_gateway::Config::from_env()?;
            plumbline_gateway::serve(config, connect(Identity::Gateway).await?, shutdown).await
        }
        Role::Surgeon => {
            let config = plumbline_surgeon::Config::from_env()?;
            plumbline_surgeon::serve(config, connect(Identity::Surgeon).await?, shutdown).await
        }
        Role::Router => {
            let config = plumbline_router::Config::from_env()?;
            plumbline_router::serve(config, connect(Identity::Router).await?, shutdown).await
        }
        Role::Specialist => {
            let config = plumbline_specialist::Config::from_env()?;
            let identity = Identity::Specialist(args.domain.unwrap_or_default());
            plumbline_specialist::serve(config, connect(identity).await?, shutdown).await
        }
        Role::SqlExecutor => {
            let config = plumbline_sql_executor::Config::from_env()?;
            plumbline_sql_executor::serve(config, connect(Identity::Executor).await?, shutdown)
                .await
        }
        Role::DriftDetector => {
            let config = plumbline_drift_detector::Settings::from_env()?;
            let bus = connect(Identity::DriftDetector).await?;
            plumbline_drift_detector::serve(config, bus, shutdown).await
        }
        Role::FeedbackIngestor => {
            let config = plumbline_feedback_ingestor::Config::from_env()?;
            let bus = connect(Identity::FeedbackIngestor).await?;
            plumbline_feedback_ingestor::serve(config, bus, shutdown).await
        }
        Role::Slack => {
            let config = plumbline_slack::Config::from_env()?;
            plumbline_slack::serve(config, connect(Identity::Slack).await?, shutdown).await
        }
        Role::Critic => {
            let config = plumbline_critic::Config::from_env()?;
            plumbline_critic::serve(config, connect(Identity::Critic).await?, shutdown).await
        }
    }
}

async fn connect(identity: Identity) -> Result<Bus> {
    let config = plumbline_bus::Config::from_env(identity)?;
    let bus = retry::for_up_to(CONNECT_TIMEOUT, || Bus::connect(config.clone())).await?;
    plumbline_runtime::telemetry::watch(bus.clone());
    tracing::info!(identity = bus.identity().user(), build = crate::BUILD_COMMIT, "started");
    Ok(bus)
}

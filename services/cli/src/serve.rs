//! `plumbline serve`: one service in this process.

use std::time::Duration;

use anyhow::Result;
use clap::ValueEnum;
use futures::future::LocalBoxFuture;
use plumbline_bus::{Bus, Identity};
use plumbline_runtime::telemetry::{Process, Telemetry};
use plumbline_runtime::{CancellationToken, Settings, retry};
use tokio::runtime::{Builder, Runtime};

/// NATS may be starting, or reloading its users, at the same moment.
const CONNECT_TIMEOUT: Duration = Duration::from_secs(15);

type Serving = LocalBoxFuture<'static, Result<()>>;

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

fn serve(args: Args, shutdown: CancellationToken) -> Serving {
    match args.role {
        Role::Gateway => start(
            plumbline_gateway::Config::from_env,
            Identity::Gateway,
            plumbline_gateway::serve,
            shutdown,
        ),
        Role::Surgeon => start(
            plumbline_surgeon::Config::from_env,
            Identity::Surgeon,
            plumbline_surgeon::serve,
            shutdown,
        ),
        Role::Router => start(
            plumbline_router::Config::from_env,
            Identity::Router,
            plumbline_router::serve,
            shutdown,
        ),
        Role::Specialist => start(
            plumbline_specialist::Config::from_env,
            Identity::Specialist(args.domain.unwrap_or_default()),
            plumbline_specialist::serve,
            shutdown,
        ),
        Role::SqlExecutor => start(
            plumbline_sql_executor::Config::from_env,
            Identity::Executor,
            plumbline_sql_executor::serve,
            shutdown,
        ),
        Role::DriftDetector => start(
            plumbline_drift_detector::Settings::from_env,
            Identity::DriftDetector,
            plumbline_drift_detector::serve,
            shutdown,
        ),
        Role::FeedbackIngestor => start(
            plumbline_feedback_ingestor::Config::from_env,
            Identity::FeedbackIngestor,
            plumbline_feedback_ingestor::serve,
            shutdown,
        ),
        Role::Slack => start(
            plumbline_slack::Config::from_env,
            Identity::Slack,
            plumbline_slack::serve,
            shutdown,
        ),
        Role::Critic => start(
            plumbline_critic::Config::from_env,
            Identity::Critic,
            plumbline_critic::serve,
            shutdown,
        ),
    }
}

/// A role reads its own settings before it connects, so that a bad one is the first error.
///
/// Inlined, all the roles would share one stack frame, which takes a megabyte in each service.
#[inline(never)]
fn start<C: 'static, F: Future<Output = Result<()>> + 'static>(
    settings: fn() -> Result<C>,
    identity: Identity,
    serve: fn(C, Bus, CancellationToken) -> F,
    shutdown: CancellationToken,
) -> Serving {
    Box::pin(async move { Box::pin(serve(settings()?, connect(identity).await?, shutdown)).await })
}

async fn connect(identity: Identity) -> Result<Bus> {
    let config = plumbline_bus::Config::from_env(identity)?;
    let bus = retry::for_up_to(CONNECT_TIMEOUT, || Bus::connect(config.clone())).await?;
    plumbline_runtime::telemetry::watch(bus.clone());
    tracing::info!(identity = bus.identity().user(), build = crate::BUILD_COMMIT, "started");
    Ok(bus)
}

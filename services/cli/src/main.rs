//! The `plumbline` program: every service, a local stack, and the clients.

mod ask;
mod backup;
mod bench;
mod confirm;
mod dead_letters;
mod drift;
mod feedback;
mod health;
mod mcp;
mod metric_query;
mod proposals;
mod quarantine;
mod query;
mod review;
mod saved;
mod serve;
mod setup;
mod terminal;
mod up;

use std::process::ExitCode;

use anyhow::Result;
use clap::{Parser, Subcommand};
use plumbline_client::Client;
use plumbline_client::output::exit_code;

const BUILD_COMMIT: &str = env!("PLUMBLINE_BUILD_COMMIT");

/// A data agent for ClickHouse whose every figure can be traced to a query.
///
/// The client commands reach the gateway at PLUMBLINE_URL, with PLUMBLINE_TOKEN if it needs one.
#[derive(Parser)]
#[command(name = "plumbline", version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Run every service here, with demo data unless CLICKHOUSE_HOST is set
    Up(up::Args),
    /// Run one service
    Serve(serve::Args),
    /// Prepare NATS and the passwords, for a deployment that runs each service separately
    #[command(subcommand)]
    Setup(setup::Command),
    /// Ask a question
    Ask(ask::Args),
    /// Query metrics by name, with no English
    Query(Box<metric_query::Args>),
    /// Run one read-only SQL query, through the guard
    Sql(query::SqlArgs),
    /// Run an answer's queries again, and show what changed
    Replay(query::ReplayArgs),
    /// Stream the whole result of one of an answer's queries
    Export(query::ExportArgs),
    /// Run an action that an answer proposed
    Confirm(confirm::Args),
    /// Rate or correct an answer, or list the feedback that people have given
    Feedback(feedback::Args),
    /// Serve MCP on standard input and output, as a client of the gateway
    Mcp,
    /// Run a question on a schedule, and post it to Slack or a webhook
    #[command(subcommand)]
    Saved(saved::Command),
    /// Draft, check and publish a context repo
    #[command(subcommand)]
    Context(plumbline_onboarding::Command),
    /// Score the running services on the question banks
    Eval(plumbline_eval::Args),
    /// Measure Plumbline's overhead on a query, using a temporary stack
    Bench(plumbline_bench::Args),
    /// Find differences between the published context and the real tables, documents and code
    Drift(drift::Args),
    /// Review the changes to the context that Plumbline proposes after feedback or drift
    #[command(subcommand)]
    Proposals(proposals::Command),
    /// Go through draft metrics and relationships, or confirm an answer's question
    Review(Box<review::Args>),
    /// Block or unblock a metric, or list the blocked metrics
    Quarantine(quarantine::Args),
    /// List and retry the work that a service gave up on
    #[command(subcommand)]
    DeadLetters(dead_letters::Command),
    /// Back up Plumbline's stored data into a new folder
    Backup(backup::Args),
    /// Restore a backup into an empty NATS, or a new folder for `plumbline up`
    Restore(backup::Args),
    /// Check the health of each service and data source
    Doctor(health::DoctorArgs),
    /// Test the permissions: each service attempts forbidden actions, and the command fails if one succeeds
    Fences(health::Args),
}

fn main() -> ExitCode {
    plumbline_devstack::clickhouse::host_if_asked();
    plumbline_runtime::resources::allow_many_sockets();
    plumbline_runtime::BUILD_COMMIT.get_or_init(|| BUILD_COMMIT);
    start(Cli::parse().command).unwrap_or_else(|error| {
        eprintln!("error: {}", terminal::sanitize(&format!("{error:#}")));
        ExitCode::FAILURE
    })
}

fn start(command: Command) -> Result<ExitCode> {
    match command {
        Command::Serve(args) => {
            serve::runtime()?.block_on(serve::run(args)).map(|()| ExitCode::SUCCESS)
        }
        other => run_tool(other),
    }
}

/// Inlined, its large stack frame would stay resident in each service.
#[inline(never)]
fn run_tool(command: Command) -> Result<ExitCode> {
    tokio::runtime::Runtime::new()?.block_on(run(command))
}

async fn run(command: Command) -> Result<ExitCode> {
    match command {
        Command::Up(args) => up::run(args).await.map(|()| ExitCode::SUCCESS),
        Command::Serve(_) => unreachable!("a service has a runtime of its own"),
        Command::Setup(command) => setup::run(command).await.map(|()| ExitCode::SUCCESS),
        Command::Ask(args) => ask::run(&Client::from_env()?, args).await,
        Command::Query(args) => metric_query::run(&Client::from_env()?, *args).await,
        Command::Sql(args) => query::sql(&Client::from_env()?, args).await,
        Command::Replay(args) => query::replay(&Client::from_env()?, args).await,
        Command::Export(args) => query::export(&Client::from_env()?, args).await,
        Command::Confirm(args) => confirm::run(&Client::from_env()?, args).await,
        Command::Feedback(args) => feedback::run(&Client::from_env()?, args).await,
        Command::Mcp => mcp::run(Client::from_env()?).await.map(|()| ExitCode::SUCCESS),
        Command::Saved(command) => saved::run(&Client::from_env()?, command).await,
        Command::Context(command) => plumbline_onboarding::run(command).await,
        Command::Eval(args) => plumbline_eval::run(args).await,
        Command::Bench(args) => bench::run(args).await,
        Command::Drift(args) => drift::run(&Client::from_env()?, args).await,
        Command::Proposals(command) => proposals::run(&Client::from_env()?, command).await,
        Command::Review(args) => review::run(&Client::from_env()?, *args).await,
        Command::Quarantine(args) => quarantine::run(&Client::from_env()?, args).await,
        Command::DeadLetters(command) => dead_letters::run(&Client::from_env()?, command).await,
        Command::Backup(args) => backup::backup(args).await,
        Command::Restore(args) => backup::restore(args).await,
        Command::Doctor(args) => health::doctor(&Client::from_env()?, args).await,
        Command::Fences(args) => health::fences(&Client::from_env()?, args).await,
    }
}

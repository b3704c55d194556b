//! `plumbline up`: every service as a child process, with the servers that they need.

mod children;
mod context;
mod demo;
mod environment;
mod stack;
mod storage;

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use plumbline_client::Client;
use plumbline_devstack::Port;
use plumbline_runtime::env;

use self::children::Children;
use self::stack::Stack;
use crate::{ask, health, terminal};

#[derive(clap::Args)]
pub struct Args {
    /// Where data, logs and stack.json are kept
    #[arg(long, default_value = ".plumbline")]
    dir: PathBuf,
    /// The gateway's port on loopback; 0 picks a free one
    #[arg(long, default_value_t = plumbline_gateway::DEFAULT_PORT)]
    port: u16,
    /// A context repo to serve
    #[arg(long)]
    context: Option<PathBuf>,
    /// A question to answer once everything is ready
    #[arg(long)]
    ask: Option<String>,
}

pub async fn run(args: Args) -> Result<()> {
    let shutdown = plumbline_runtime::shutdown_on_signal()?;
    environment::check()?;
    let folder = std::path::absolute(&args.dir)?;
    let _lock = claim(&folder)?;
    let reserved = Port::reserve_at(args.port).with_context(|| {
        format!("can't listen on port {}. Choose another with --port", args.port)
    })?;
    let port = reserved.address.port();

    let mut children = Children::new(&folder, format!("http://127.0.0.1:{port}"));
    let outcome = shutdown.run_until_cancelled(serve(args, &folder, port, &mut children)).await;
    children.stop().await?;
    outcome.unwrap_or(Ok(()))
}

async fn serve(args: Args, folder: &Path, port: u16, children: &mut Children) -> Result<()> {
    let with_demo = env::text("CLICKHOUSE_HOST").is_none();
    let repository = context::repository(folder, args.context.as_deref(), with_demo)?;
    let bundle = repository.as_deref().map(context::bundle).transpose()?;
    let mut stack = Stack::start(folder, port, with_demo, children).await?;
    repository.map_or(Ok(()), |repository| stack.propose_to(&repository))?;
    stack.publish(bundle).await?;
    let services = stack.start_services().await?;
    eprintln!("{}", terminal::sanitize(&health::show(&services)));
    if stack.has_no_context().await? {
        eprintln!(
            "No context describes this warehouse yet. Draft one with `plumbline context init`."
        );
    }
    let url = format!("http://127.0.0.1:{port}");
    terminal::print(&format!("ready {url}"))?;
    if let Some(question) = args.ask {
        terminal::print(&format!("\n$ plumbline ask {question:?}"))?;
        if let Err(error) = ask::run(&Client::at(&url)?, ask::Args::of(question)).await {
            eprintln!("error: {error:#}");
        }
    }
    terminal::print(&format!("\nOpen the page at {url}{}", plumbline_gateway::PAGE_PATH))?;
    stack.supervise().await
}

/// Unlike `eprintln!`, it doesn't panic when standard error is a file on a full disk.
fn tell(line: &str) {
    writeln!(std::io::stderr(), "{line}").ok();
}

/// Makes the folder, and holds it against a second `plumbline up` until the file is dropped.
pub fn claim(folder: &Path) -> Result<File> {
    fs::create_dir_all(folder.join("logs"))
        .with_context(|| format!("can't make {}", folder.display()))?;
    let lock = File::create(folder.join("lock"))?;
    lock.try_lock().ok().with_context(|| {
        format!(
            "another `plumbline up` is using {}. Stop it, or give another --dir",
            folder.display()
        )
    })?;
    Ok(lock)
}

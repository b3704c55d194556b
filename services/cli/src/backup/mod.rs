//! `plumbline backup` and `plumbline restore`, of a NATS or of the folder of `plumbline up`.

mod local;

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result};
use plumbline_bus::{Backup, Bus, Config, Draft, Identity, Manifest};
use plumbline_runtime::env;
use serde_json::json;

use self::local::Local;
use crate::terminal;

#[derive(clap::Args)]
pub struct Args {
    /// The backup's folder
    backup: PathBuf,
    /// The data folder of `plumbline up`. Without this option, the command connects to PLUMBLINE_NATS_URL as
    /// `admin`, with PLUMBLINE_NATS_PASSWORD. If that URL is not set either, it uses the folder .plumbline
    #[arg(long)]
    dir: Option<PathBuf>,
    /// Print the report as JSON
    #[arg(long)]
    json: bool,
}

impl Args {
    fn local(&self) -> Option<PathBuf> {
        let usual = || env::text("PLUMBLINE_NATS_URL").is_none().then(|| ".plumbline".into());
        self.dir.clone().or_else(usual)
    }
}

pub async fn backup(args: Args) -> Result<ExitCode> {
    let shutdown = plumbline_runtime::shutdown_on_signal()?;
    let mut draft = Draft::new(&args.backup)?;
    let writing = async {
        let Some(folder) = args.local() else { return admin().await?.back_up(&mut draft).await };
        let local = Local::to_back_up(&folder).await?;
        let manifest = local.back_up(&mut draft).await;
        local.close().await;
        manifest
    };
    let manifest = shutdown.run_until_cancelled(writing).await.context("it was interrupted")??;
    draft.finish(&manifest)?;
    report(&args, &manifest, None)
}

pub async fn restore(args: Args) -> Result<ExitCode> {
    let backup = Backup::open(&args.backup)?;
    let held = match args.local() {
        Some(folder) => {
            let local = Local::to_restore(&folder).await?;
            let held = local.restore(&backup).await;
            local.close().await;
            held?
        }
        None => admin().await?.restore(&backup).await?,
    };
    report(&args, &backup.manifest, Some(held))
}

async fn admin() -> Result<Bus> {
    Bus::connect(Config::from_env(Identity::Admin)?).await
}

/// `held` is given for a restore.
fn report(args: &Args, manifest: &Manifest, held: Option<usize>) -> Result<ExitCode> {
    let (streams, made) = (manifest.streams.iter(), &manifest.created_at);
    if args.json {
        let streams =
            streams.map(|it| json!({ "name": it.name(), "messages": it.count("messages") }));
        let mut report = json!({ "createdAt": made, "streams": Vec::from_iter(streams) });
        if let Some(held) = held {
            report["heldBack"] = held.into();
        }
        return terminal::print_json(&report).map(|()| ExitCode::SUCCESS);
    }
    let rows = streams.map(|it| vec![it.name().to_owned(), it.count("messages").to_string()]);
    let header = vec!["Stream".to_owned(), "Messages in the backup".to_owned()];
    let ending = match held {
        None => format!("Backed up to {}.", args.backup.display()),
        Some(0) => format!("Restored the backup of {made}."),
        Some(held) => format!(
            "Restored the backup of {made}. Actions and Slack messages that were waiting then are \
             held back: {held}. `plumbline dead-letters list` shows them."
        ),
    };
    terminal::print(&format!("{}\n{ending}", terminal::table([header].into_iter().chain(rows))))?;
    Ok(ExitCode::SUCCESS)
}

//! Internal: `plumbline bench`. It starts a ClickHouse, a scripted model and `plumbline up` on
//! loopback, and measures Plumbline against the same SQL sent straight to that ClickHouse. Every
//! result is checked, so a fast wrong answer fails the run.

mod floor;
mod growth;
mod large;
mod latency;
mod load;
mod model;
mod planning;
mod processes;
mod report;
mod rig;
mod sharing;
mod shop;
mod tables;

use anyhow::{Context, Result, ensure};
use clap::ValueEnum;
pub use report::Report;

use crate::rig::{Rig, Setup};

#[derive(clap::Args)]
pub struct Args {
    /// Run only these parts
    #[arg(long, value_delimiter = ',')]
    only: Vec<Part>,
    /// Do a twentieth of the work, which tests the benchmark and measures little
    #[arg(long)]
    quick: bool,
    /// Print the report as JSON
    #[arg(long)]
    pub json: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
enum Part {
    Latency,
    Throughput,
    Crowd,
    Growth,
    Sharing,
    Large,
    Tables,
}

pub async fn run(args: &Args) -> Result<Report> {
    ensure!(cfg!(target_os = "linux"), "the benchmark reads /proc, so it runs only on Linux");
    let shutdown = plumbline_runtime::shutdown_on_signal()?;
    let mut report = Report::new(args.quick);
    let size = |full: usize| if args.quick { full / 20 } else { full };
    let is_wanted = |part: &&Part| args.only.is_empty() || args.only.contains(part);
    // Each part has a new stack, so that none inherits another's memory or ledger.
    for part in Part::value_variants().iter().filter(is_wanted) {
        eprintln!("measuring {}", format!("{part:?}").to_lowercase());
        let setup = match part {
            Part::Sharing => sharing::setup(size(10_000_000)),
            Part::Large => large::setup(size(50_000_000)),
            Part::Tables => tables::setup(size(1000)),
            _ => Setup::default(),
        };
        let rig = Rig::start(setup).await?;
        let measuring = async {
            match part {
                Part::Latency => latency::measure(&rig, size(400), &mut report).await,
                Part::Throughput => load::throughput(&rig, size(2000), &mut report).await,
                Part::Crowd => load::crowd(&rig, size(1000), &mut report).await,
                Part::Sharing => sharing::measure(&rig, &mut report).await,
                Part::Large => large::measure(&rig, &mut report).await,
                Part::Tables => tables::measure(&rig, size(1000), &mut report).await,
                Part::Growth => growth::measure(&rig, size, &mut report).await,
            }
        };
        let outcome = shutdown.run_until_cancelled(measuring).await;
        rig.stop().await;
        outcome.context("the benchmark was interrupted")??;
    }
    Ok(report)
}

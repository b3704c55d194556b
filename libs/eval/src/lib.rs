//! Internal: `plumbline eval`, which scores a running Plumbline on question banks.

mod ask;
mod banks;
mod compare;
mod fill;
mod judge;
mod render;
mod report;
#[cfg(test)]
mod tests;
mod threshold;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use jiff::Timestamp;
use plumbline_client::Client;
use plumbline_client::output::{exit_code, show};

use crate::ask::Run;
pub use crate::ask::score_one;
use crate::banks::Suite;
pub use crate::compare::Grid;
pub use crate::judge::{Outcome, results, rows_of};
use crate::render::Junit;
use crate::report::Report;
pub use crate::report::Scored;
use crate::threshold::{Threshold, shortfalls};

/// Ask the questions in the question banks, and score the answers
#[derive(Debug, Default, clap::Args)]
pub struct Args {
    /// A context repo's folder, to score as it is now [default: the published context]
    path: Option<PathBuf>,
    /// Ask only this domain's questions. With --bank, send that bank's questions to this domain
    #[arg(long)]
    domain: Option<String>,
    /// Score this git revision of the context, or a stored bundle's id, without publishing it
    #[arg(long, value_name = "REVISION")]
    commit: Option<String>,
    /// Ask this bank instead of the context's own
    #[arg(long, value_name = "FILE")]
    bank: Option<PathBuf>,
    /// The current time for questions that have no `as_of`, such as 2026-06-15T12:00:00Z
    #[arg(long, value_name = "TIME")]
    as_of: Option<Timestamp>,
    /// The specialists' model, from those that the operator lists
    #[arg(long)]
    model: Option<String>,
    /// Run each question's gold SQL and write its rows into the bank, without asking the questions
    #[arg(long, conflicts_with_all = ["commit", "compare", "output", "junit"])]
    fill: bool,
    /// Print the report as JSON
    #[arg(long)]
    json: bool,
    /// Save the report as JSON
    #[arg(long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Save the report as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Show what changed since a saved report. With two reports, compare them without asking the questions
    #[arg(long, value_name = "FILE", num_args = 1..=2, action = clap::ArgAction::Set)]
    compare: Vec<PathBuf>,
    /// Fail if fewer answers are right. Give a count, or a share such as 80%
    #[arg(long, value_name = "N", default_value = "0")]
    min_right: Threshold,
    /// Fail if more answers are wrong. Give a count, or a share such as 2%
    #[arg(long, value_name = "N", default_value = "0")]
    max_wrong: Threshold,
    /// How many questions are asked at once
    #[arg(long, value_name = "N", default_value_t = 4, value_parser = clap::value_parser!(u8).range(1..=64))]
    concurrency: u8,
}

pub async fn run(args: Args) -> Result<ExitCode> {
    // Check the files first, so that a mistyped path doesn't waste a whole run.
    let mut saved = args.compare.iter().map(|file| Report::read(file));
    let (before, after) = (saved.next().transpose()?, saved.next().transpose()?);
    [&args.output, &args.junit].into_iter().flatten().try_for_each(|file| prepare(file))?;

    let mut report = match after {
        Some(report) => report,
        None => {
            let client = Client::from_env()?;
            let suite = Suite::gather(&args, &client).await?;
            let run =
                Run { args: &args, client: &client, suite: &suite, started: Timestamp::now() };
            if args.fill {
                let filled = fill::fill(&run).await?;
                show(&filled, args.json)?;
                return Ok(exit_code(filled.failures.is_empty()));
            }
            let writers = suite.banks.iter().filter_map(|bank| bank.contents.written_by.clone());
            Report::new(
                run.started.to_string(),
                args.model.clone(),
                writers.collect(),
                run.score_all().await?,
            )
        }
    };
    if let Some(before) = &before {
        report.compare_with(before);
    }
    save(args.output.as_deref(), serde_json::to_string_pretty(&report)? + "\n")?;
    save(args.junit.as_deref(), Junit(&report).to_string())?;
    show(&report, args.json)?;

    let shortfalls = shortfalls(&report.total, args.min_right, args.max_wrong);
    shortfalls.iter().for_each(|reason| eprintln!("{reason}"));
    Ok(exit_code(shortfalls.is_empty()))
}

fn prepare(file: &Path) -> Result<()> {
    ensure!(!file.is_dir(), "{} is a folder. Name a file for the report.", file.display());
    fs::create_dir_all(file.parent().unwrap_or(file))
        .with_context(|| format!("can't write {}", file.display()))
}

fn save(file: Option<&Path>, text: String) -> Result<()> {
    let Some(file) = file else { return Ok(()) };
    fs::write(file, text).with_context(|| format!("can't write {}", file.display()))
}

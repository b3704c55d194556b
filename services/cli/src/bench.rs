//! `plumbline bench`.

use std::process::ExitCode;

use anyhow::Result;

use crate::{exit_code, terminal};

pub async fn run(args: plumbline_bench::Args) -> Result<ExitCode> {
    let report = plumbline_bench::run(&args).await?;
    if args.json {
        terminal::print_json(&report)?
    } else {
        terminal::print(&report.to_string())?
    }
    Ok(exit_code(!report.missed_a_target()))
}

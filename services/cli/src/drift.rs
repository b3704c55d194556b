//! `plumbline drift`.

use std::process::ExitCode;

use anyhow::Result;
use plumbline_client::Client;
use plumbline_proto::{Drift, DriftReport};

use crate::terminal;

const ROUTE: &str = "/api/v1/drift";

#[derive(clap::Args)]
pub struct Args {
    /// List the open drifts without scanning. An owner can do this for their own domains
    #[arg(long)]
    list: bool,
    /// Print the report as JSON
    #[arg(long)]
    json: bool,
}

pub async fn run(client: &Client, args: Args) -> Result<ExitCode> {
    let report: DriftReport =
        if args.list { client.get(ROUTE).await? } else { client.post(ROUTE, &()).await? };
    if args.json {
        terminal::print_json(&report)?;
    } else {
        terminal::print(&show(&report))?;
    }
    Ok(ExitCode::SUCCESS)
}

fn show(report: &DriftReport) -> String {
    let mut lines: Vec<String> = report.drifts.iter().map(paragraph).collect();
    lines.extend(report.not_checked.iter().map(|note| format!("not checked: {note}")));
    lines.push(match report.drifts.len() {
        0 if report.scanned_at.is_empty() => "There has been no scan yet.".to_owned(),
        0 => "No drift is open.".to_owned(),
        1 => "1 drift is open.".to_owned(),
        count => format!("{count} drifts are open."),
    });
    lines.join("\n")
}

fn paragraph(drift: &Drift) -> String {
    let facts = [
        ("domain", &drift.domain),
        ("owner", &drift.owner),
        ("metrics", &drift.metrics.join(", ")),
        ("questions", &drift.questions.join(", ")),
        ("file", &drift.file),
        ("since", &drift.opened_at),
        ("id", &drift.id),
    ];
    let facts = facts.iter().filter(|(_, fact)| !fact.is_empty());
    let facts: String = facts.map(|(name, fact)| format!("  {name:10} {fact}\n")).collect();
    format!("{}\n{facts}", drift.detail)
}

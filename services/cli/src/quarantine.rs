//! `plumbline quarantine`: stops a metric from being answered, or releases it.

use std::process::ExitCode;

use anyhow::Result;
use plumbline_client::{Client, Method};
use plumbline_proto::{Quarantine, QuarantineList};

use crate::terminal;

const PATH: &str = "/api/v1/quarantines";

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("act").args(["reason", "release"]).requires("metric"))]
pub struct Args {
    /// The metric, as `name` or `db.table.name`. Leave it out to list the quarantined metrics
    #[arg(requires = "act", value_parser = metric)]
    metric: Option<String>,
    /// Quarantine the metric, and show this reason to anyone who asks for it
    #[arg(long)]
    reason: Option<String>,
    /// End the metric's quarantine
    #[arg(long)]
    release: bool,
    /// Print the resulting list of quarantines as JSON
    #[arg(long)]
    json: bool,
}

fn metric(text: &str) -> Result<String, &'static str> {
    let is_name = !text.is_empty() && !text.contains(['/', '?', '#', '%', '\\']);
    is_name.then(|| text.to_owned()).ok_or("give a metric as `name` or `db.table.name`")
}

pub async fn run(client: &Client, args: Args) -> Result<ExitCode> {
    match (args.metric, args.reason) {
        (Some(metric), Some(reason)) => {
            let request = Quarantine { metric, reason, ..Default::default() };
            client.post::<Quarantine>(PATH, &request).await?;
        }
        (Some(metric), None) => {
            client.send(client.request(Method::DELETE, &format!("{PATH}/{metric}"))).await?;
        }
        (None, _) => {}
    }
    let list: QuarantineList = client.get(PATH).await?;
    if args.json {
        terminal::print_json(&list)?;
    } else if list.quarantines.is_empty() {
        terminal::print("No metric is quarantined.")?;
    } else {
        let header = ["Quarantined", "By", "Since", "Reason"].map(String::from);
        let rows = list.quarantines.into_iter().map(|it| [it.metric, it.user, it.since, it.reason]);
        terminal::print(&terminal::table([header].into_iter().chain(rows).map(Vec::from)))?;
    }
    Ok(ExitCode::SUCCESS)
}

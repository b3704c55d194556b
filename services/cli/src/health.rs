//! `plumbline doctor` and `plumbline fences`.

use std::process::ExitCode;
use std::str::FromStr;

use anyhow::Result;
use plumbline_client::Client;
use plumbline_proto::{DoctorReport, FenceOutcome, FenceReport, ServiceStatus};

use crate::{exit_code, terminal};

const MAX_DETAIL_CHARS: usize = 110;

#[derive(clap::Args)]
pub struct Args {
    /// Print the report as JSON
    #[arg(long)]
    json: bool,
}

#[derive(clap::Args)]
pub struct DoctorArgs {
    #[command(flatten)]
    output: Args,
    /// Fail unless this service is signed in to NATS as its own user and was built from this commit. The
    /// default is this program's commit, and `any` accepts every build. You can repeat this option
    #[arg(long, value_name = "SERVICE[=COMMIT]")]
    expect: Vec<Expected>,
}

#[derive(Clone)]
struct Expected {
    service: String,
    /// Its first digits. Empty for any.
    commit: String,
}

impl FromStr for Expected {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let is_commit = |it: &str| it.len() >= 7 && it.bytes().all(|byte| byte.is_ascii_hexdigit());
        let (service, commit) = match text.split_once('=') {
            None => (text, crate::BUILD_COMMIT),
            Some((service, "any")) => (service, ""),
            Some((service, commit)) if is_commit(commit) => (service, commit),
            Some(_) => return Err("give 7 or more hexadecimal digits of a commit, or `any`"),
        };
        Ok(Self { service: service.to_owned(), commit: commit.to_lowercase() })
    }
}

impl Expected {
    fn fault_in(&self, services: &[ServiceStatus]) -> Option<String> {
        let Self { service, commit } = self;
        let found = services.iter().find(|it| it.name == *service);
        let Some(ServiceStatus { identity, build_commit, .. }) = found else {
            return Some(format!(
                "{service} is neither a service nor a domain of the published context"
            ));
        };
        if identity.is_empty() {
            Some(format!("{service} does not answer"))
        } else if identity != service {
            Some(format!("{service} is signed in to NATS as {identity}"))
        } else if !build_commit.starts_with(commit) {
            Some(format!("{service} is a build of {build_commit}, not of {commit}"))
        } else {
            None
        }
    }
}

pub async fn doctor(client: &Client, args: DoctorArgs) -> Result<ExitCode> {
    let report: DoctorReport = client.get("/api/v1/doctor").await?;
    if args.output.json {
        terminal::print_json(&report)?
    } else {
        terminal::print(&show(&report.services))?
    }
    let well =
        |service: &ServiceStatus| service.ready && service.sources.iter().all(|it| it.reachable);
    let faults: Vec<_> =
        args.expect.iter().filter_map(|it| it.fault_in(&report.services)).collect();
    for fault in &faults {
        eprintln!("error: {}", terminal::sanitize(fault));
    }
    Ok(exit_code(faults.is_empty() && report.services.iter().all(well)))
}

/// A line for each service and each source.
pub fn show(services: &[ServiceStatus]) -> String {
    let width = services.iter().map(|service| service.name.len()).max().unwrap_or_default();
    let mut lines = Vec::new();
    for ServiceStatus { name, ready, build_commit, identity, detail, .. } in services {
        let state = if *ready { "up  " } else { "DOWN" };
        let facts = [format!("build {build_commit:.12}"), format!("as {identity}"), detail.clone()];
        let facts = facts
            .into_iter()
            .skip(if identity.is_empty() { 2 } else { 0 })
            .filter(|it| !it.is_empty());
        lines.push(format!("{state} {name:width$}  {}", facts.collect::<Vec<_>>().join(", ")));
    }
    for source in services.iter().flat_map(|service| &service.sources) {
        let state = if source.reachable { "up  " } else { "DOWN" };
        lines.push(format!("{state} {:width$}  {}", source.name, source.detail));
        lines.extend(source.warnings.iter().map(|warning| format!("warning: {warning}")));
    }
    lines.join("\n")
}

pub async fn fences(client: &Client, args: Args) -> Result<ExitCode> {
    let report: FenceReport = client.post("/api/v1/fences", &()).await?;
    let count = |outcome| report.fences.iter().filter(|fence| fence.outcome() == outcome).count();
    let (succeeded, unproven) = (count(FenceOutcome::Succeeded), count(FenceOutcome::Unproven));
    if args.json {
        terminal::print_json(&report)?;
    } else {
        let header = ["Service", "Act", "Outcome", "Detail"].map(str::to_owned).into();
        let rows = report.fences.iter().map(|fence| {
            let outcome = match fence.outcome() {
                FenceOutcome::Denied => "denied",
                FenceOutcome::Succeeded => "SUCCEEDED",
                FenceOutcome::NotConfigured => "no such source",
                FenceOutcome::Unproven | FenceOutcome::Unspecified => "UNPROVEN",
            };
            let detail = fence.detail.chars().take(MAX_DETAIL_CHARS).collect();
            vec![fence.service.clone(), fence.act.clone(), outcome.to_owned(), detail]
        });
        let denied = count(FenceOutcome::Denied);
        let table = terminal::table([header].into_iter().chain(rows));
        terminal::print(&format!(
            "{table}\n{denied} denied, {succeeded} succeeded, {unproven} unproven."
        ))?;
    }
    Ok(exit_code(succeeded + unproven == 0))
}

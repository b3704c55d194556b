//! `plumbline proposals`: an owner's review of what the surgeon offers.

use std::process::ExitCode;

use anyhow::Result;
use plumbline_client::Client;
use plumbline_proto::{DecisionRequest, Proposal, ProposalList, ProposalStatus};

use crate::query::id;
use crate::terminal;

const PATH: &str = "/api/v1/proposals";

#[derive(clap::Subcommand)]
pub enum Command {
    /// List the proposals of your domains, the newest first
    List {
        /// Print them as JSON
        #[arg(long)]
        json: bool,
    },
    /// Show a proposal with its evidence, test results and patch
    Show(Chosen),
    /// Merge a proposal, and publish the context
    Approve(Decided),
    /// Accept the new results of bank questions that a proposal changes, and test it again
    Accept {
        #[command(flatten)]
        decided: Decided,
        /// The questions' ids, as `proposals show` lists them
        #[arg(required = true, value_name = "QUESTION")]
        questions: Vec<String>,
    },
    /// Close a proposal without merging it
    Reject(Decided),
    /// Try again to make a patch for a failed or rejected proposal, or for a recommendation
    Retry(Decided),
}

#[derive(clap::Args)]
pub struct Chosen {
    /// The proposal's id
    #[arg(value_parser = id)]
    id: String,
    /// Print the proposal as JSON
    #[arg(long)]
    json: bool,
}

#[derive(clap::Args)]
pub struct Decided {
    #[command(flatten)]
    chosen: Chosen,
    /// The reason for your decision, which is stored with the proposal
    #[arg(long, default_value = "", hide_default_value = true)]
    reason: String,
}

pub async fn run(client: &Client, command: Command) -> Result<ExitCode> {
    match command {
        Command::List { json } => list(client.get(PATH).await?, json)?,
        Command::Show(Chosen { id, json }) => {
            let proposal: Proposal = client.get(&format!("{PATH}/{id}")).await?;
            if json { terminal::print_json(&proposal) } else { terminal::print(&show(&proposal)) }?
        }
        Command::Approve(args) => decide(client, "approve", args, Vec::new()).await?,
        Command::Accept { decided, questions } => {
            decide(client, "accept", decided, questions).await?
        }
        Command::Reject(args) => decide(client, "reject", args, Vec::new()).await?,
        Command::Retry(args) => decide(client, "retry", args, Vec::new()).await?,
    }
    Ok(ExitCode::SUCCESS)
}

async fn decide(
    client: &Client,
    verb: &str,
    Decided { chosen, reason }: Decided,
    questions: Vec<String>,
) -> Result<()> {
    let path = format!("{PATH}/{}/{verb}", chosen.id);
    let proposal: Proposal = client.post(&path, &DecisionRequest { reason, questions }).await?;
    if chosen.json { terminal::print_json(&proposal) } else { terminal::print(&head(&proposal)) }
}

fn list(list: ProposalList, json: bool) -> Result<()> {
    if json {
        return terminal::print_json(&list);
    }
    if list.proposals.is_empty() {
        return terminal::print("There are no proposals.");
    }
    let header = ["Id", "Domain", "Status", "Title"].map(String::from).into();
    let rows = list.proposals.into_iter().map(|it| {
        let status = status(&it);
        vec![it.id, it.domain, status, it.title]
    });
    terminal::print(&terminal::table([header].into_iter().chain(rows)))
}

fn status(proposal: &Proposal) -> String {
    proposal.status().as_str_name().trim_start_matches("PROPOSAL_STATUS_").to_lowercase()
}

fn head(proposal: &Proposal) -> String {
    let facts = [
        ("Status", &status(proposal)),
        ("Domain", &proposal.domain),
        ("Branch", &proposal.branch),
        ("Pull request", &proposal.pull_request_url),
        ("Decided by", &proposal.decided_by),
        ("Reason", &proposal.reason),
        ("Merged as", &proposal.merged_commit),
        ("Problem", &proposal.problem),
    ];
    let facts = facts.iter().filter(|(_, value)| !value.is_empty());
    facts.fold(proposal.title.clone(), |text, (name, value)| format!("{text}\n{name}: {value}"))
}

fn show(proposal: &Proposal) -> String {
    let mut parts = vec![head(proposal), terminal::plain(&proposal.body), proposal.diff.clone()];
    if proposal.status() == ProposalStatus::Open {
        parts.push(format!("To merge it: plumbline proposals approve {}", proposal.id));
    }
    let changed = proposal.result_changes.iter().filter(|it| it.accepted_by.is_empty());
    let changed = Vec::from_iter(changed.map(|it| it.id.as_str())).join(" ");
    if proposal.status() == ProposalStatus::Failed && !changed.is_empty() {
        parts.push(format!(
            "If the new results are right: plumbline proposals accept {} {changed}",
            proposal.id
        ));
    }
    let parts = parts.iter().map(|part| part.trim_end()).filter(|part| !part.is_empty());
    parts.collect::<Vec<_>>().join("\n\n")
}

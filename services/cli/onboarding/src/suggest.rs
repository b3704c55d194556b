//! `plumbline context suggest`: proposes the definitions that people use in the query log.

use std::fmt;
use std::process::ExitCode;

use anyhow::Result;
use plumbline_client::Client;
use plumbline_client::output::{count, show};
use plumbline_proto::{SuggestRequest, Suggestion, SuggestionReport};
use serde::Serialize;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// How many days of the query log to read
    #[arg(long, value_name = "N", default_value_t = 30, value_parser = clap::value_parser!(u32).range(1..=366))]
    days: u32,
    /// The most suggestions
    #[arg(long, value_name = "N", default_value_t = 20, value_parser = clap::value_parser!(u32).range(1..=100))]
    limit: u32,
    /// Suggest only for this domain's tables
    #[arg(long)]
    domain: Option<String>,
    /// List the suggestions, and make no proposal
    #[arg(long)]
    dry_run: bool,
    /// Propose only the suggestions with these ids
    #[arg(long, value_name = "ID", value_delimiter = ',', conflicts_with = "dry_run")]
    only: Vec<String>,
    /// Print the report as JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Report(SuggestionReport);

pub async fn run(Args { days, limit, domain, dry_run, only, json }: Args) -> Result<ExitCode> {
    let request = SuggestRequest { days, limit, domain: domain.unwrap_or_default(), dry_run, only };
    show(&Report(Client::from_env()?.post("/api/v1/suggestions", &request).await?), json)?;
    Ok(ExitCode::SUCCESS)
}

fn write_suggestion(f: &mut fmt::Formatter<'_>, rank: usize, it: &Suggestion) -> fmt::Result {
    writeln!(f, "{rank}. {}: {}", it.subject(), it.definition())?;
    writeln!(f, "   used by {}", it.usage())?;
    if !it.rivals.is_empty() {
        writeln!(f, "   value: {}", it.value)?;
    }
    for rival in &it.rivals {
        writeln!(f, "   also computed on {} as: {}", rival.table, rival.definition())?;
        writeln!(f, "     {}; value: {}", rival.usage(), rival.value)?;
    }
    it.examples.iter().try_for_each(|sql| writeln!(f, "   example: {sql}"))?;
    match it.proposal.as_str() {
        "" => writeln!(f, "   id {}\n", it.id),
        status => writeln!(f, "   proposal {} ({status})\n", it.id),
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let SuggestionReport { suggestions, queries, notes } = &self.0;
        (1..).zip(suggestions).try_for_each(|(rank, it)| write_suggestion(f, rank, it))?;
        notes.iter().try_for_each(|note| writeln!(f, "note: {note}"))?;
        let noun = if *queries == 1 { "query" } else { "queries" };
        writeln!(f, "{} from {queries} {noun}.", count(suggestions.len(), "suggestion"))?;
        if suggestions.iter().any(|it| it.proposal == "working") {
            writeln!(f, "The proposals are being tested. Next: plumbline proposals list")?;
        } else if suggestions.iter().any(|it| it.proposal.is_empty()) {
            writeln!(f, "To propose some of them: plumbline context suggest --only ID,ID")?;
        }
        Ok(())
    }
}

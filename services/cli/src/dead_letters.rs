//! `plumbline dead-letters`: lists and retries the work that a service gave up on.

use std::process::ExitCode;

use anyhow::Result;
use plumbline_client::Client;
use plumbline_proto::{DeadLetter, DeadLetterList, DeadLetterState as State};

use crate::terminal;

const PATH: &str = "/api/v1/dead-letters";

#[derive(clap::Subcommand)]
pub enum Command {
    /// List dead letters, newest first, with the result of any retry
    List {
        /// How many to list, up to 200
        #[arg(long, default_value_t = 50, value_parser = clap::value_parser!(u32).range(1..=200))]
        limit: u32,
        /// List only those with a lower id
        #[arg(long)]
        before: Option<u64>,
        /// Print them as JSON
        #[arg(long)]
        json: bool,
    },
    /// Retry a dead letter. A failed question is asked again as the same user, and other work goes back to its
    /// service
    Retry {
        /// The dead letter's id
        id: u64,
        /// Print the dead letter as JSON
        #[arg(long)]
        json: bool,
    },
}

pub async fn run(client: &Client, command: Command) -> Result<ExitCode> {
    match command {
        Command::List { limit, before, json } => {
            let before = before.map(|id| id.to_string()).unwrap_or_default();
            let list = client.get(&format!("{PATH}?limit={limit}&before={before}")).await?;
            if json { terminal::print_json(&list) } else { terminal::print(&listing(&list)) }?;
            Ok(ExitCode::SUCCESS)
        }
        Command::Retry { id, json } => {
            let letter: DeadLetter = client.post(&format!("{PATH}/{id}/retry"), &()).await?;
            if json { terminal::print_json(&letter) } else { terminal::print(&show(&letter)) }?;
            Ok(crate::exit_code(letter.state() != State::RetryFailed))
        }
    }
}

fn listing(DeadLetterList { dead_letters, next }: &DeadLetterList) -> String {
    let mut parts: Vec<String> = dead_letters.iter().map(show).collect();
    if !next.is_empty() {
        parts.push(format!("For older ones, add --before {next}."));
    }
    if parts.is_empty() { "There are no dead letters.".to_owned() } else { parts.join("\n\n") }
}

fn show(letter: &DeadLetter) -> String {
    let state = match letter.state() {
        State::Retryable => "can be retried",
        State::NotRetryable | State::Unspecified => "can't be retried",
        State::Retrying => "is being retried",
        State::RetrySucceeded => "was retried",
        State::RetryFailed => "was retried, and failed again",
    };
    let DeadLetter { id, at, service, subject, cause, detail, user, retry_id, .. } = letter;
    let facts = [
        ("entry", subject),
        ("asker", user),
        ("cause", cause),
        ("retry", retry_id),
        ("state", detail),
    ];
    let facts = facts.into_iter().filter(|(_, text)| !text.is_empty());
    let lines = facts.map(|(name, text)| format!("\n  {name}  {}", text.replace('\n', " ")));
    format!("{id}  {at}  {service}  {state}{}", String::from_iter(lines))
}

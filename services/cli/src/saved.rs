//! `plumbline saved`: questions that run on a schedule.

use std::process::ExitCode;

use anyhow::Result;
use plumbline_client::{Client, Method};
use plumbline_proto::{Alert, RunOutcome, SavedQuestion, SavedQuestionList, SavedRun};

use crate::{metric_query, terminal};

const PATH: &str = "/api/v1/saved";

#[derive(clap::Subcommand)]
pub enum Command {
    /// Test a question and save it. It replaces any saved question of yours with the same name
    Add(Box<Add>),
    /// List your saved questions, with their next and last runs. An admin sees everyone's
    List {
        /// Print them as JSON
        #[arg(long)]
        json: bool,
    },
    /// Remove a saved question
    Remove {
        /// Its name or id
        #[arg(value_parser = name)]
        name: String,
    },
    /// Run a saved question now, and post as its schedule would
    Run {
        /// Its name or id
        #[arg(value_parser = name)]
        name: String,
        /// Print the run as JSON
        #[arg(long)]
        json: bool,
    },
}

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("target").args(["slack", "webhook"]).required(true))]
#[command(group = clap::ArgGroup::new("bound").args(["above", "below"]).multiple(true))]
pub struct Add {
    #[arg(value_parser = name)]
    name: String,
    /// The question. It must be one that needs no model. Or give the flags of `plumbline query`
    #[arg(required_unless_present_any = ["metric_query", "board"], conflicts_with = "metric_query")]
    question: Vec<String>,
    /// Post each tile of the board with this id, in place of a question
    #[arg(long, value_name = "ID", conflicts_with_all = ["metric_query", "question"])]
    board: Option<String>,
    /// A cron expression, such as "0 9 * * MON-FRI"
    #[arg(long)]
    schedule: String,
    /// An IANA time zone for the schedule and the question [default: the context's]
    #[arg(long)]
    timezone: Option<String>,
    /// Post to the Slack channel or member with this id, which the operator must have listed
    #[arg(long)]
    slack: Option<String>,
    /// Post to the webhook with this name, which the operator must have listed
    #[arg(long)]
    webhook: Option<String>,
    /// Post only when a value rises above this, and when it falls back
    #[arg(long, allow_negative_numbers = true)]
    above: Option<String>,
    /// Post only when a value falls below this, and when it rises back
    #[arg(long, allow_negative_numbers = true)]
    below: Option<String>,
    /// Post only when yesterday's value is unusual or its data is late, and when it is normal again
    #[arg(long, conflicts_with = "bound")]
    watch: bool,
    /// The column to compare, if the result has several numeric columns
    #[arg(long, requires = "bound")]
    column: Option<String>,
    /// The domain that should answer [default: the router chooses]
    #[arg(long)]
    domain: Option<String>,
    /// The ClickHouse host's number
    #[arg(long, default_value_t)]
    host: u32,
    /// Print what was saved as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten, next_help_heading = "A metric query, in place of a question")]
    flags: metric_query::Flags,
}

fn name(text: &str) -> Result<String, &'static str> {
    let is_name = |c: char| c.is_ascii_alphanumeric() || "-_".contains(c);
    let is_name = !text.is_empty() && text.chars().all(is_name);
    is_name.then(|| text.to_owned()).ok_or("a name is letters, digits, hyphens and underscores")
}

pub async fn run(client: &Client, command: Command) -> Result<ExitCode> {
    match command {
        Command::Add(add) => {
            let json = add.json;
            let saved: SavedQuestion = client.post(PATH, &SavedQuestion::from(*add)).await?;
            let said = format!("Saved {}. It first runs at {}.", saved.name, saved.next_run_at);
            if json { terminal::print_json(&saved)? } else { terminal::print(&said)? }
        }
        Command::List { json } => {
            let list: SavedQuestionList = client.get(PATH).await?;
            if json { terminal::print_json(&list)? } else { terminal::print(&show(&list.saved))? }
        }
        Command::Remove { name } => {
            client.send(client.request(Method::DELETE, &format!("{PATH}/{name}"))).await?;
            terminal::print(&format!("Removed {name}."))?;
        }
        Command::Run { name, json } => {
            let run: SavedRun = client.post(&format!("{PATH}/{name}/run"), &()).await?;
            if json {
                terminal::print_json(&run)?
            } else {
                terminal::print(&outcome(&run))?
            }
            return Ok(crate::exit_code(run.error.is_none() && run.post_error.is_none()));
        }
    }
    Ok(ExitCode::SUCCESS)
}

impl From<Add> for SavedQuestion {
    fn from(add: Add) -> Self {
        let alert = (add.above.is_some() || add.below.is_some() || add.watch).then(|| Alert {
            unusual: add.watch,
            column: add.column.unwrap_or_default(),
            above: add.above.unwrap_or_default(),
            below: add.below.unwrap_or_default(),
        });
        Self {
            name: add.name,
            question: add.question.join(" "),
            metric_query: (add.question.is_empty() && add.board.is_none())
                .then(|| add.flags.query()),
            board: add.board.unwrap_or_default(),
            domain: add.domain.unwrap_or_default(),
            host_id: add.host,
            schedule: add.schedule,
            timezone: add.timezone.unwrap_or_default(),
            slack: add.slack.unwrap_or_default(),
            webhook: add.webhook.unwrap_or_default(),
            alert,
            ..Default::default()
        }
    }
}

fn show(all: &[SavedQuestion]) -> String {
    let one = |it: &SavedQuestion| {
        let when = it.alert.as_ref().map(|alert| format!(", when {}", alert.condition()));
        let last = it
            .last_run
            .as_ref()
            .map(|run| format!("\n  Last run {}: {}", run.due_at, outcome(run)));
        format!(
            "{} ({}, of {})\n  {}\n  \"{}\" in {}, to {}{}{}\n  Next run {}{}",
            it.name,
            it.id,
            it.user,
            it.question,
            it.schedule,
            it.timezone,
            it.slack,
            it.webhook,
            when.unwrap_or_default(),
            if it.next_run_at.is_empty() { "never" } else { &it.next_run_at },
            last.unwrap_or_default()
        )
    };
    match all {
        [] => "No question is saved.".to_owned(),
        _ => all.iter().map(one).collect::<Vec<_>>().join("\n\n"),
    }
}

fn outcome(run: &SavedRun) -> String {
    let result = match (&run.error, run.outcome()) {
        (Some(error), _) => format!("Failed. {}", error.message),
        (_, RunOutcome::Crossed) => "Beyond its threshold.".to_owned(),
        (_, RunOutcome::Within) => "Within its threshold.".to_owned(),
        _ => "Answered.".to_owned(),
    };
    match &run.post_error {
        Some(error) => format!("{result} Not posted: {}", error.message),
        None if run.posted => format!("{result} Posted."),
        None => format!("{result} Nothing was posted, because that has not changed."),
    }
}

//! `plumbline review`: an owner confirms, changes or drops drafts, and confirms questions.

use std::io::{IsTerminal, Write, stdin, stdout};
use std::process::ExitCode;

use anyhow::Result;
use plumbline_client::Client;
use plumbline_proto::{
    ConfirmQuestionRequest, DraftDecision, DraftDefinition, DraftKind, LessonList, OwnerReview,
    Proposal, QuestionToConfirm, Receipt, cells,
};

use crate::query::id;
use crate::terminal;

const PATH: &str = "/api/v1/review";
const MAX_ROWS_SHOWN: usize = 3;

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(clap::Subcommand)]
enum Command {
    /// List the drafts, the most asked first, with the lessons and the words that people were declined on
    List {
        /// Print the drafts and the words as JSON
        #[arg(long)]
        json: bool,
    },
    /// Show a draft's definition and its current value
    Show {
        /// Its name, or db.table.name
        name: String,
    },
    /// Confirm a draft, with any changes. An empty text removes what it replaces
    Confirm(Confirm),
    /// Remove a draft from the context
    Drop(Draft),
    /// Confirm an answer that needed a model, so that its question needs none
    Question {
        /// The id of your own answer, or of a shared one
        #[arg(value_parser = id)]
        answer: String,
        /// Only show what would be added to the context
        #[arg(long)]
        dry_run: bool,
    },
}

#[derive(clap::Args)]
struct Draft {
    /// Its name, or db.table.name
    name: String,
    /// Needed only if a metric and a relationship have the same name
    #[arg(long, value_parser = ["metric", "relationship"])]
    kind: Option<String>,
}

#[derive(clap::Args)]
struct Confirm {
    #[command(flatten)]
    draft: Draft,
    /// A metric's SQL aggregate
    #[arg(long, value_name = "SQL")]
    expr: Option<String>,
    /// The rows that count
    #[arg(long, value_name = "SQL")]
    filter: Option<String>,
    #[arg(long, value_name = "TEXT")]
    description: Option<String>,
    #[arg(long)]
    unit: Option<String>,
    #[arg(long, value_name = "NAME")]
    rename: Option<String>,
}

impl Draft {
    fn decision(self) -> DraftDecision {
        let kind = self
            .kind
            .and_then(|it| DraftKind::from_str_name(&format!("DRAFT_KIND_{}", it.to_uppercase())));
        DraftDecision {
            name: self.name,
            kind: kind.unwrap_or_default().into(),
            ..Default::default()
        }
    }
}

pub async fn run(client: &Client, Args { command }: Args) -> Result<ExitCode> {
    match command {
        None if stdin().is_terminal() => go_through(client).await?,
        None => list(client, false).await?,
        Some(Command::List { json }) => list(client, json).await?,
        Some(Command::Show { name }) => {
            let mut drafts = client.get::<OwnerReview>(PATH).await?.drafts;
            drafts.retain(|it| it.name == name || it.name.rsplit('.').next() == Some(&name));
            anyhow::ensure!(!drafts.is_empty(), "no domain of yours has a draft of that name");
            for draft in &drafts {
                show(client, draft).await?;
            }
        }
        Some(Command::Confirm(Confirm { draft, expr, filter, description, unit, rename })) => {
            decide(
                client,
                DraftDecision {
                    expr,
                    filter,
                    description,
                    unit,
                    new_name: rename,
                    ..draft.decision()
                },
            )
            .await?;
        }
        Some(Command::Drop(draft)) => {
            decide(client, DraftDecision { drop: true, ..draft.decision() }).await?
        }
        Some(Command::Question { answer, dry_run }) => {
            let path = format!("/api/v1/answers/{answer}/confirm");
            let added: QuestionToConfirm =
                client.post(&path, &ConfirmQuestionRequest { dry_run }).await?;
            let end = if dry_run {
                "Nothing was added.".to_owned()
            } else {
                format!("Added in {:.12}.", added.commit)
            };
            terminal::print(&format!("{}\n{end}", added.entry))?;
        }
    }
    Ok(ExitCode::SUCCESS)
}

async fn list(client: &Client, json: bool) -> Result<()> {
    let review: OwnerReview = client.get(PATH).await?;
    if json {
        return terminal::print_json(&review);
    }
    let lessons = client.get::<LessonList>("/api/v1/feedback").await?.lessons.into_iter();
    let drafts = review.drafts.into_iter().map(|it| [it.name, it.definition, it.asked.to_string()]);
    let words =
        review.declined_words.into_iter().map(|it| [it.word, it.domain, it.questions.to_string()]);
    let sections: [(_, Vec<_>); 3] = [
        (["Draft", "Definition", "Asked"], drafts.collect()),
        (["Declined on", "Domain", "Questions"], words.collect()),
        (
            ["Lesson", "Domain", "Answers"],
            lessons.map(|it| [it.summary, it.domain, it.count.to_string()]).collect(),
        ),
    ];
    let tables = sections.into_iter().filter(|(_, rows)| !rows.is_empty()).map(|(header, rows)| {
        terminal::table([header.map(String::from)].into_iter().chain(rows).map(Vec::from))
    });
    let text = Vec::from_iter(tables).join("\n\n");
    terminal::print(if text.is_empty() { "There is nothing to review." } else { &text })
}

async fn show(client: &Client, draft: &DraftDefinition) -> Result<()> {
    let value = match client.post::<Receipt>("/api/v1/metrics/query", &draft.query).await {
        Ok(receipt) => {
            let rows = receipt.rows.iter().take(MAX_ROWS_SHOWN);
            let rows =
                rows.map(|row| cells(row).map(|it| it.unwrap_or("NULL").to_owned()).collect());
            terminal::table(
                [receipt.columns.iter().map(|it| it.name.clone()).collect()]
                    .into_iter()
                    .chain(rows),
            )
        }
        Err(error) => format!("It has no value: {error:#}"),
    };
    let DraftDefinition { name, asked, description, definition, filter, .. } = draft;
    let filter = if filter.is_empty() { String::new() } else { format!(" WHERE {filter}") };
    terminal::print(&format!(
        "\n{name} (asked: {asked})\n{description}\n{definition}{filter}\n{value}"
    ))
}

async fn decide(client: &Client, decision: DraftDecision) -> Result<()> {
    let merged: Proposal = client.post(PATH, &decision).await?;
    terminal::print(
        format!("{}: {:.12}\n{}", merged.title, merged.merged_commit, merged.problem).trim_end(),
    )
}

async fn go_through(client: &Client) -> Result<()> {
    for draft in client.get::<OwnerReview>(PATH).await?.drafts {
        show(client, &draft).await?;
        let mut decision =
            DraftDecision { name: draft.name, kind: draft.kind, ..Default::default() };
        match prompt("[c]onfirm, [e]dit, [d]rop, [s]kip or [q]uit")?.as_deref() {
            Some("c") => {}
            Some("d") => decision.drop = true,
            Some("e") => {
                if draft.is_sql {
                    decision.expr = prompt("New aggregate (Enter keeps it)")?;
                    decision.description = prompt("New description (Enter keeps it)")?;
                }
                decision.filter = prompt("New filter (Enter keeps it)")?;
                decision.new_name = prompt("New name (Enter keeps it)")?;
            }
            Some("q") => return Ok(()),
            _ => continue,
        }
        if let Err(error) = decide(client, decision).await {
            terminal::print(&format!("{error:#}"))?;
        }
    }
    terminal::print("There are no more drafts.")
}

/// `None` for an empty reply.
fn prompt(question: &str) -> Result<Option<String>> {
    print!("{question}: ");
    stdout().flush()?;
    let mut reply = String::new();
    anyhow::ensure!(stdin().read_line(&mut reply)? > 0, "the input ended");
    Ok(Some(reply.trim().to_owned()).filter(|reply| !reply.is_empty()))
}

//! `plumbline feedback`: rates or corrects an answer, or lists the lessons.

use std::process::ExitCode;

use anyhow::Result;
use plumbline_client::Client;
use plumbline_proto::{Cause, FeedbackReply, FeedbackRequest, Lesson, LessonList, Rating};

use crate::terminal;

const ROUTE: &str = "/api/v1/feedback";

#[derive(clap::Args)]
pub struct Args {
    /// The answer's id. Owners and admins can leave it out, or give `list`, to list the lessons
    answer: Option<String>,
    /// What was wrong, in your words
    text: Vec<String>,
    /// The answer was good
    #[arg(long, requires = "answer", conflicts_with = "down")]
    up: bool,
    /// The answer was bad
    #[arg(long, requires = "answer")]
    down: bool,
    /// The table that should have been used, as database.table
    #[arg(long, requires = "answer")]
    table: Option<String>,
    /// SQL that gives the right result
    #[arg(long, requires = "answer")]
    sql: Option<String>,
    /// The right figure
    #[arg(long, requires = "answer", allow_hyphen_values = true)]
    value: Option<String>,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub async fn run(client: &Client, args: Args) -> Result<ExitCode> {
    let Some(answer_id) = args.answer.filter(|word| word != "list") else {
        return list(client, args.json).await;
    };
    let rating = match (args.up, args.down) {
        (true, _) => Rating::Up,
        (_, true) => Rating::Down,
        _ => Rating::Unspecified,
    };
    let request = FeedbackRequest {
        answer_id,
        rating: rating.into(),
        text: args.text.join(" "),
        table: args.table.unwrap_or_default(),
        sql: args.sql.unwrap_or_default(),
        value: args.value.unwrap_or_default(),
    };
    let reply: FeedbackReply = client.post(ROUTE, &request).await?;
    match args.json {
        true => terminal::print_json(&reply)?,
        false => terminal::print("Recorded. Answers change only when an owner approves a change.")?,
    }
    Ok(ExitCode::SUCCESS)
}

async fn list(client: &Client, json: bool) -> Result<ExitCode> {
    let list: LessonList = client.get(ROUTE).await?;
    if json {
        terminal::print_json(&list)?;
    } else if list.lessons.is_empty() {
        terminal::print(
            "There are no lessons yet. To correct an answer: plumbline feedback ID TEXT",
        )?;
    } else {
        let header = ["domain", "answers", "cause", "lesson"].map(str::to_owned).into();
        terminal::print(&terminal::table(
            [header].into_iter().chain(list.lessons.iter().map(row)),
        ))?;
    }
    Ok(ExitCode::SUCCESS)
}

fn row(lesson: &Lesson) -> Vec<String> {
    let cause = match lesson.cause() {
        Cause::Unspecified => "not known",
        Cause::DataModel => "data model",
        Cause::MissingTool => "missing tool",
        Cause::UnclearDescription => "unclear description",
        Cause::UnwrittenKnowledge => "unwritten knowledge",
        Cause::NotAFault => "not a fault",
    };
    vec![lesson.domain.clone(), lesson.count.to_string(), cause.to_owned(), lesson.summary.clone()]
}

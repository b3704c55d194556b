//! `plumbline confirm`: runs an action that an answer proposed.

use std::process::ExitCode;

use anyhow::{Context, Result};
use plumbline_client::Client;
use plumbline_proto::{Action, ConfirmRequest, Receipt};

use crate::query::id;
use crate::terminal;

#[derive(clap::Args)]
pub struct Args {
    /// The answer's id
    #[arg(value_parser = id)]
    answer: String,
    /// The action's id
    #[arg(value_parser = id)]
    action: String,
    /// The proposed statement, exactly as the answer shows it
    statement: String,
}

/// The command that confirms an action, for a POSIX shell.
pub fn command(answer: &str, action: &Action) -> String {
    format!(
        "plumbline confirm {answer} {} '{}'",
        action.id,
        action.statement.replace('\'', r"'\''")
    )
}

pub async fn run(client: &Client, Args { answer, action, statement }: Args) -> Result<ExitCode> {
    let path = format!("/api/v1/answers/{answer}/actions/{action}/confirm");
    let request = ConfirmRequest { statement, ..Default::default() };
    let done: Receipt =
        client.post(&path, &request).await.context("the action did not go through")?;
    terminal::print(&terminal::result(&done, usize::MAX))?;
    Ok(ExitCode::SUCCESS)
}

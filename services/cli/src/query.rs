//! `plumbline sql`, `replay` and `export`.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result};
use plumbline_client::{Client, Method};
use plumbline_proto::{Error, QueryRequest, ReplayReport};
use serde_json::json;
use tokio::io::{AsyncWrite, AsyncWriteExt};

use crate::terminal;

#[derive(clap::Args)]
pub struct SqlArgs {
    #[arg(allow_hyphen_values = true)]
    sql: String,
    /// Only check whether the guard allows the query, without running it
    #[arg(long)]
    check: bool,
    /// Print the receipt, or the refusal, as JSON
    #[arg(long)]
    json: bool,
    /// The ClickHouse host's number
    #[arg(long, default_value_t)]
    host: u32,
    /// Query the PostgreSQL application database instead of ClickHouse
    #[arg(long)]
    postgres: bool,
}

#[derive(clap::Args)]
pub struct ReplayArgs {
    /// The answer's id
    #[arg(value_parser = id)]
    id: String,
    /// Print the report as JSON
    #[arg(long)]
    json: bool,
}

#[derive(clap::Args)]
pub struct ExportArgs {
    /// The answer's id
    #[arg(value_parser = id)]
    id: String,
    /// The receipt's id
    #[arg(value_parser = id, default_value = "r1")]
    receipt: String,
    #[arg(long, default_value = "csv", value_parser = ["csv", "jsonl", "parquet"])]
    format: String,
    /// A file to write, instead of standard output
    #[arg(long, short)]
    output: Option<PathBuf>,
}

pub fn id(text: &str) -> Result<String, &'static str> {
    let plain = text.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    plain.then(|| text.to_owned()).ok_or("an id has only letters, digits and _")
}

pub async fn sql(client: &Client, args: SqlArgs) -> Result<ExitCode> {
    let request = QueryRequest {
        sql: args.sql,
        host_id: args.host,
        check_only: args.check,
        postgres: args.postgres,
    };
    let receipt = match client.query(&request).await {
        Err(error) if args.json => {
            terminal::print_json(&json!({ "error": error.downcast::<Error>()? }))?;
            return Ok(ExitCode::FAILURE);
        }
        receipt => receipt?,
    };
    if args.json {
        terminal::print_json(&receipt)?;
    } else if args.check {
        terminal::print("The guard allows it.")?;
    } else {
        terminal::print(&terminal::result(&receipt, usize::MAX))?;
        receipt
            .warnings
            .iter()
            .for_each(|warning| eprintln!("warning: {}", terminal::sanitize(warning)));
    }
    Ok(ExitCode::SUCCESS)
}

pub async fn replay(client: &Client, args: ReplayArgs) -> Result<ExitCode> {
    let report: ReplayReport =
        client.post(&format!("/api/v1/answers/{}/replay", args.id), &()).await?;
    if args.json {
        return terminal::print_json(&report).map(|()| ExitCode::SUCCESS);
    }
    if report.superseded.is_some() {
        terminal::print("Superseded: these queries use a definition that has been corrected.")?;
    }
    if report.steps.is_empty() {
        terminal::print("The answer opened no source.")?;
    }
    for step in report.steps {
        let id = step.before.unwrap_or_default().id;
        terminal::print(&match step.changes.is_empty() {
            true => format!("{id}: the same as before"),
            false => format!("{id}: changed\n  {}", step.changes.join("\n  ")),
        })?;
    }
    Ok(ExitCode::SUCCESS)
}

pub async fn export(client: &Client, args: ExportArgs) -> Result<ExitCode> {
    let ExportArgs { id, receipt, format, output } = args;
    let path = format!("/api/v1/answers/{id}/receipts/{receipt}/export?format={format}");
    let mut response = client.send(client.request(Method::GET, &path)).await?;
    let mut sink: Box<dyn AsyncWrite + Unpin> = match output {
        Some(path) => Box::new(
            tokio::fs::File::create(&path)
                .await
                .with_context(|| format!("can't write {}", path.display()))?,
        ),
        None => Box::new(tokio::io::stdout()),
    };
    while let Some(chunk) =
        response.chunk().await.context("the export was cut short, and is incomplete")?
    {
        sink.write_all(&chunk).await?;
    }
    sink.flush().await?;
    Ok(ExitCode::SUCCESS)
}

//! Internal: the `plumbline context` commands, which draft, check and publish a context repo.

mod check;
mod explain;
mod import;
mod init;
mod ossie;
mod publish;
mod rollup;
mod schema;
mod suggest;
#[cfg(test)]
mod tests;

use std::process::ExitCode;

#[derive(Debug, clap::Subcommand)]
pub enum Command {
    /// Draft a context repo from the ClickHouse that Plumbline is running against
    Init(init::Args),
    /// Make or update a context repo from the definitions of another tool
    #[command(subcommand)]
    Import(import::Source),
    /// Write a context repo's definitions for another tool
    #[command(subcommand)]
    Export(ossie::export::Target),
    /// Propose the joins, metrics and filters that people use in the query log
    Suggest(suggest::Args),
    /// Recommend the rollup that would have saved the most time on recent answers
    Rollup(rollup::Args),
    /// Report each mistake, with its file, its line and how to fix it
    Check(check::Args),
    /// Show the words of a question that match, those left over, and the SQL
    Explain(explain::Args),
    /// Switch the running services to a commit, with no restart
    Publish(publish::Args),
    /// Print the JSON Schemas of the files, for editors
    Schema(schema::Args),
}

pub async fn run(command: Command) -> anyhow::Result<ExitCode> {
    match command {
        Command::Init(args) => init::run(args).await,
        Command::Import(source) => import::run(source),
        Command::Export(target) => ossie::export::run(target),
        Command::Suggest(args) => suggest::run(args).await,
        Command::Rollup(args) => rollup::run(args).await,
        Command::Check(args) => check::run(args).await,
        Command::Explain(args) => explain::run(args).await,
        Command::Publish(args) => publish::run(args).await,
        Command::Schema(args) => schema::run(args),
    }
}

//! `plumbline context rollup`: prints the statements that make the most useful rollup. It runs none.

use std::fmt;
use std::process::ExitCode;

use anyhow::Result;
use plumbline_client::inspect::Inspector;
use plumbline_client::output::show;
use plumbline_proto::RollupAdvice;
use plumbline_proto::source_call::Kind;
use serde::Serialize;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// About how many of the latest answers to read
    #[arg(long, value_name = "N", default_value_t = 2000, value_parser = clap::value_parser!(u32).range(1..=5000))]
    answers: u32,
    /// Print the advice as JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Advice(RollupAdvice);

pub async fn run(args: Args) -> Result<ExitCode> {
    let receipt = Inspector::new(0)?.call("", Kind::AdviseRollup(args.answers)).await?;
    show(&Advice(receipt.rollup_advice.unwrap_or_default()), args.json)?;
    Ok(ExitCode::SUCCESS)
}

impl fmt::Display for Advice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let RollupAdvice {
            table,
            rollup,
            queries,
            elapsed_ms,
            table_rows,
            rollup_rows,
            statements,
        } = &self.0;
        if table.is_empty() {
            return writeln!(f, "No rollup would have made the recent answers much faster.");
        }
        writeln!(
            f,
            "-- {rollup} would have about {rollup_rows} rows, and {table} has {table_rows}.\n\
             -- It could have answered {queries} of the recent queries, which took {elapsed_ms} ms in all.\n\
             -- Pause inserts into {table} while you run these, or some rows may be counted twice.\n\
             -- On a cluster, add ON CLUSTER to the first two, and use the Replicated engine.\n"
        )?;
        statements.iter().try_for_each(|statement| writeln!(f, "{statement};\n"))?;
        writeln!(f, "-- Then grant the reader SELECT on the rollup and SHOW TABLES on its view,")?;
        writeln!(f, "-- add `rollups: [{rollup}]` to the file of {table}, and publish.")
    }
}

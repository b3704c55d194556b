//! `plumbline context check`: finds a repo's mistakes, in its files and then against the data.

use std::fmt;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use futures::{StreamExt, TryStreamExt, stream};
use plumbline_client::bundle::{bundle_of, chosen_domains, files_in};
use plumbline_client::inspect::{AT_ONCE, Inspector, LiveCheck, check_table};
use plumbline_client::output::{count, exit_code, show};
use plumbline_context::{Context, Problem, Problems, Table};
use serde::Serialize;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// The context repo's folder
    #[arg(default_value = ".")]
    path: PathBuf,
    /// Also run every metric with its dimensions, and the declared checks, on the warehouse
    #[arg(long)]
    live: bool,
    /// With --live, run only this domain's tables
    #[arg(long)]
    domain: Option<String>,
    /// With --live, the ClickHouse host to use
    #[arg(long, value_name = "N", default_value_t = 0)]
    host_id: u32,
    /// Fail on a warning too
    #[arg(long)]
    strict: bool,
    /// Print the report as JSON
    #[arg(long)]
    json: bool,
}

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
struct Checked {
    ok: bool,
    errors: Vec<Problem>,
    warnings: Vec<Problem>,
    /// What queries allow for by themselves, such as a table's deleted rows.
    notes: Vec<Problem>,
    domains: usize,
    tables: usize,
    metrics: usize,
    draft_metrics: usize,
    live: Vec<LiveCheck>,
}

pub async fn run(args: Args) -> Result<ExitCode> {
    let mut checked =
        match files_in(&args.path).and_then(|files| Ok(plumbline_catalog::check(files)?)) {
            Ok(context) => examine(&context, &args).await?,
            Err(error) => Checked { errors: error.downcast::<Problems>()?.0, ..Checked::default() },
        };
    checked.ok = checked.errors.is_empty() && (!args.strict || checked.warnings.is_empty());
    show(&checked, args.json)?;
    Ok(exit_code(checked.ok))
}

async fn examine(context: &Context, args: &Args) -> Result<Checked> {
    let chosen = chosen_domains(context, args.domain.as_deref())?;
    let metrics = || context.tables().flat_map(|(_, table)| &table.metrics);
    let mut checked = Checked {
        warnings: context.warnings.clone(),
        domains: context.domains.len(),
        tables: context.tables().count(),
        metrics: metrics().count(),
        draft_metrics: metrics().filter(|metric| metric.draft).count(),
        ..Checked::default()
    };
    if args.live {
        let inspector =
            Inspector::new(args.host_id)?.with_bundle(bundle_of(context.files.clone())).await?;
        let tables =
            chosen.iter().flat_map(|domain| domain.tables.iter().map(move |table| (domain, table)));
        let runs = tables.map(async |(domain, table)| {
            anyhow::Ok((table, check_table(&inspector, domain, table).await?))
        });
        let runs: Vec<_> = stream::iter(runs).buffered(AT_ONCE).try_collect().await?;
        for (table, checks) in runs {
            for check in &checks {
                let list = match check.remark.as_str() {
                    _ if !check.ok => &mut checked.errors,
                    "warning" => &mut checked.warnings,
                    "note" => &mut checked.notes,
                    _ => continue,
                };
                list.push(problem(context, table, check));
            }
            checked.live.extend(checks);
        }
    }
    Ok(checked)
}

fn problem(context: &Context, table: &Table, check: &LiveCheck) -> Problem {
    let (message, fix) = match check.ok {
        true => (check.detail.clone(), ""),
        false => (
            format!("This failed on the warehouse: {}. {}", check.check, check.detail),
            "Correct the declaration, or the data.",
        ),
    };
    let line = line_of(context.files.get(&table.file).map_or("", String::as_str), &check.check);
    Problem { file: table.file.clone(), line, message, fix: fix.to_owned() }
}

/// The line that declares what a check is about, as far as its description tells.
pub(crate) fn line_of(text: &str, check: &str) -> usize {
    let (key, name) = match check.split(' ').collect::<Vec<_>>()[..] {
        [kind @ ("metric" | "dimension" | "segment" | "join"), name, ..] => {
            (format!("{kind}s:"), format!("name: {name}"))
        }
        [
            key @ ("table" | "time" | "snapshot" | "dimensions"),
            "holds" | "facts" | "places" | "dates" | "kind" | "count",
            ..,
        ] => (format!("{key}:"), String::new()),
        ["one", "row", ..] => ("grain:".to_owned(), String::new()),
        [subject, ..] if !["the", "its"].contains(&subject) => {
            ("checks:".to_owned(), format!(": {subject}"))
        }
        _ => ("table:".to_owned(), String::new()),
    };
    let section = || text.lines().zip(1..).skip_while(|(line, _)| !line.starts_with(&key));
    let is_named = |line: &str| {
        line.split(&name)
            .skip(1)
            .any(|rest| !rest.starts_with(|c: char| c.is_alphanumeric() || c == '_'))
    };
    let named = section().find(|(line, _)| name.is_empty() || is_named(line));
    named.or_else(|| section().next()).map_or(1, |(_, number)| number)
}

impl fmt::Display for Checked {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.errors.iter().try_for_each(|problem| writeln!(f, "error: {problem}"))?;
        self.warnings.iter().try_for_each(|problem| writeln!(f, "warning: {problem}"))?;
        self.notes
            .iter()
            .try_for_each(|note| writeln!(f, "note: {}", note.to_string().trim_end()))?;
        if self.domains > 0 {
            let sizes = [
                count(self.domains, "domain"),
                count(self.tables, "table"),
                count(self.metrics, "metric"),
            ];
            writeln!(f, "{} ({} in draft).", sizes.join(", "), self.draft_metrics)?;
        }
        if !self.live.is_empty() {
            let passed = self.live.iter().filter(|check| check.ok).count();
            writeln!(
                f,
                "{passed} of {} passed on the warehouse.",
                count(self.live.len(), "check")
            )?;
        }
        writeln!(
            f,
            "{}, {}.",
            count(self.errors.len(), "error"),
            count(self.warnings.len(), "warning")
        )
    }
}

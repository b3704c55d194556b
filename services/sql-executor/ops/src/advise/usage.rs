//! Gathers what depends on a column, from the server and from the context.

use plumbline_context::suggest;
use plumbline_proto::{Code, Error};
use plumbline_toolbox::tools::Arguments;
use plumbline_warehouse::Result;

use super::dependents::{self, Dependent, DropEffect};
use super::shape::Shape;
use crate::diagnose::{Record, read};
use crate::probe::Probe;
use crate::report::{Report, UNAVAILABLE};

/// How many days of the query log count, unless a call says.
pub const DAYS: u32 = 30;

pub struct Usage {
    pub dependents: Vec<Dependent>,
    /// What could not be checked, and why.
    pub gaps: Vec<(&'static str, String)>,
    /// The time of the oldest logged query that was looked at.
    since: String,
}

pub async fn get_column_usage(probe: &Probe<'_>, arguments: &Arguments) -> Result<Report> {
    let shape = Shape::read(probe, arguments.text("table").unwrap_or_default()).await?;
    let column = arguments.text("column").unwrap_or_default();
    if shape.column(column).is_none() {
        let advice = suggest(column, shape.columns.iter().map(|column| column.name.as_str()));
        let message = format!("{} has no column `{column}`. {advice}", shape.name());
        return Err(Error::new(Code::NotFound, message));
    }
    let days = arguments.number("lastDays").map_or(DAYS, |days| days.ceil() as u32);
    let usage = Usage::gather(probe, &shape, column, days).await?;
    let mut report = Report::new(&["kind", "name", "if_dropped", "detail"]);
    let (outcome, detail) = usage.verdict();
    report.row(["summary", &format!("{}.{column}", shape.name()), outcome, &detail]);
    for Dependent { kind, name, detail, effect } in &usage.dependents {
        let outcome = if *effect == DropEffect::Blocks { "blocks the drop" } else { "breaks" };
        report.row([*kind, name, outcome, detail]);
    }
    usage.gaps.iter().for_each(|(kind, reason)| report.row([*kind, "", UNAVAILABLE, reason]));
    Ok(report)
}

impl Usage {
    pub async fn gather(probe: &Probe<'_>, shape: &Shape, column: &str, days: u32) -> Result<Self> {
        let arguments =
            shape.arguments(&Arguments::default()).with("column", column).with("days", days);
        let mut gaps = Vec::new();
        let mut rows = async |kind, sql| -> Result<Vec<Record>> {
            let source = read(probe, sql, &arguments).await?;
            Ok(source.map_err(|reason| gaps.push((kind, reason))).unwrap_or_default())
        };
        let views = rows("views", include_str!("sql/views.sql")).await?;
        let policies = rows("row policies", include_str!("sql/row_policies.sql")).await?;
        let queries = rows("queries", include_str!("sql/column_queries.sql")).await?;
        let start = rows("queries", include_str!("sql/log_start.sql")).await?;
        gaps.dedup_by_key(|(kind, _)| *kind);

        let mut found = dependents::in_table(shape, column);
        found.extend(views.iter().filter_map(|view| dependents::in_view(shape, column, view)));
        found.extend(policies.iter().filter_map(|policy| dependents::in_policy(column, policy)));
        found.extend(dependents::in_context(probe.context, &shape.name(), column));
        found.extend(queries.iter().map(dependents::in_log));
        let since = start.first().map(|row| row.text("since").to_owned()).unwrap_or_default();
        Ok(Self { dependents: found, gaps, since })
    }

    fn verdict(&self) -> (&'static str, String) {
        let (outcome, detail) = if self.dependents.iter().any(|it| it.effect == DropEffect::Blocks)
        {
            ("not safe", "The column is in use, and the server would refuse to drop it.")
        } else if !self.dependents.is_empty() {
            ("not safe", "The column is in use, and dropping it would break what is listed.")
        } else if self.gaps.is_empty() {
            ("no use found", "Nothing was found to use it. Dropping it deletes its data for good.")
        } else {
            ("unknown", "No use was found, but not everything could be checked.")
        };
        match self.since.as_str() {
            "" => (outcome, format!("{detail} No logged query was looked at.")),
            since => {
                (outcome, format!("{detail} This host's queries since {since} were looked at."))
            }
        }
    }
}

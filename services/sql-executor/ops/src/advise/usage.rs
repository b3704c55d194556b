//! Gathers what depends on a column, from the server and from the context.

use std::collections::BTreeSet;

use plumbline_context::suggest;
use plumbline_proto::{Code, Error};
use plumbline_toolbox::tools::Arguments;
use plumbline_warehouse::Result;

use super::dependents::{self, Dependent, DropEffect};
use super::shape::Shape;
use crate::diagnose::Record;
use crate::probe::Probe;
use crate::report::{Report, UNAVAILABLE, or_reason};

/// How many days of the query log count, unless a call says.
pub const DAYS: u32 = 30;

pub struct Usage {
    pub dependents: Vec<Dependent>,
    /// What could not be checked, and why.
    pub gaps: Vec<(&'static str, String)>,
    /// Whose queries were looked at, and from when.
    coverage: String,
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
            let (rows, reasons) = everywhere(probe, sql, &arguments).await?;
            gaps.extend(reasons.into_iter().map(|reason| (kind, reason)));
            Ok(rows)
        };
        let views = rows("views", include_str!("sql/views.sql")).await?;
        let policies = rows("row policies", include_str!("sql/row_policies.sql")).await?;
        let queries = rows("queries", include_str!("sql/column_queries.sql")).await?;
        let start = rows("queries", include_str!("sql/log_start.sql")).await?;
        let mut reasons = BTreeSet::new();
        gaps.retain(|(_, reason)| reasons.insert(reason.clone()));

        let mut found = dependents::in_table(shape, column);
        found.extend(views.iter().filter_map(|view| dependents::in_view(shape, column, view)));
        found.extend(policies.iter().filter_map(|policy| dependents::in_policy(column, policy)));
        found.extend(dependents::in_context(probe.context, &shape.name(), column));
        found.extend(queries.iter().map(dependents::in_log));
        // Replicas have the same views and policies.
        let mut listed = BTreeSet::new();
        found.retain(|it| listed.insert((it.kind, it.name.clone(), it.detail.clone())));
        Ok(Self { dependents: found, gaps, coverage: coverage(&start) })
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
        (outcome, format!("{detail} {}", self.coverage))
    }
}

/// A statement's rows on all servers, and why any could not be read.
pub async fn everywhere(
    probe: &Probe<'_>,
    sql: &'static str,
    arguments: &Arguments,
) -> Result<(Vec<Record>, Vec<String>)> {
    Ok(match or_reason(probe.everywhere(sql, arguments).await)? {
        Ok(found) => (found.rows, found.gaps),
        Err(reason) => (Vec::new(), vec![reason]),
    })
}

/// A sentence about the rows of `log_start.sql`.
pub fn coverage(starts: &[Record]) -> String {
    let logged = starts.iter().filter(|row| !row.text("since").is_empty());
    match Vec::from_iter(logged.map(|row| row.fill("{host} since {since}"))).join(", and of ") {
        logs if logs.is_empty() => "No logged query was looked at.".to_owned(),
        logs => format!("The queries of {logs} were looked at."),
    }
}

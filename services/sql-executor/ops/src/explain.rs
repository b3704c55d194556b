//! Explains a caller's statement without showing any table's rows.
//!
//! To plan a statement, ClickHouse runs its scalar subqueries and dictionary lookups and prints
//! their values, so those are refused. It also runs IN subqueries, whose errors can quote a value.

use plumbline_proto::{Code, Error, Reason, cell};
use plumbline_sql::guard::Planning;
use plumbline_toolbox::tools::Arguments;
use plumbline_warehouse::{Job, Result, Rows};

use crate::probe::Probe;
use crate::report::Report;

pub(crate) async fn explain_query(probe: &Probe<'_>, arguments: &Arguments) -> Result<Report> {
    let kind = match arguments.text("type") {
        Some("pipeline") => "PIPELINE",
        Some("indexes") => "PLAN indexes = 1",
        _ => "PLAN",
    };
    let plan = probe.explain(kind, arguments.text("sql").unwrap_or_default()).await?;
    let mut report = Report::new(&["step"]);
    let lines = plan.rows.iter().filter_map(|row| cell(row, 0));
    lines.filter(|line| !line.is_empty()).for_each(|line| report.row([line]));
    report.truncated(plan.truncated);
    Ok(report)
}

impl Probe<'_> {
    /// Runs `EXPLAIN kind` on a caller's SELECT, which may name any table that the reader can see.
    pub async fn explain(&self, kind: &str, sql: &str) -> Result<Rows> {
        let job = self.reader_job().await?;
        let select = self.warehouse.guard(&job, sql).await?;
        if !select.is_select() {
            return Err(Error::new(Code::NotARead, "Give a SELECT, without EXPLAIN before it."));
        }
        if select.planning() == Planning::ShowsValues {
            let message = "Planning a scalar subquery or a dictionary lookup would run it. Put a \
                           literal in its place.";
            return Err(Error::new(Code::BadArguments, message));
        }
        let runs_subquery = select.planning() == Planning::RunsSubqueries;
        let explain =
            self.warehouse.guard(&job, &format!("EXPLAIN {kind}\n{}", select.sql())).await?;
        match self.warehouse.run(&job, &explain).await {
            Ok(plan) => Ok(self.keep(plan)),
            Err(error) if error.code == Code::AccessDenied => {
                let message = format!("The plan is unavailable: {}", error.message);
                Err(Error::new(Code::Unavailable, message))
            }
            Err(error) if runs_subquery && error.code == Code::SqlError => {
                Err(without_values(&error))
            }
            Err(error) => Err(error),
        }
    }

    /// The job with the reader's own rights in place of the domain's, for guarding and analysing a
    /// caller's statement. Nothing that returns rows may run under it.
    pub async fn reader_job(&self) -> Result<Job> {
        let mut reader = self.clone();
        reader.job.domain_role = None;
        let databases = reader.databases().await?;
        Ok(Job { tables: databases.iter().map(|name| format!("{name}.*")).collect(), ..reader.job })
    }
}

/// Keeps only the error's name, unless it is about a name in the statement.
pub(crate) fn without_values(error: &Error) -> Error {
    let name = error.message.rsplit_once('(').map_or("", |(_, name)| name.trim_end_matches(')'));
    match error.why() {
        Some(Reason::UnknownColumn | Reason::UnknownFunction | Reason::UnknownTable) => {
            error.clone()
        }
        _ => Error::new(Code::SqlError, format!("The server could not evaluate it ({name}).")),
    }
}

//! Notes of problems, kept on host 0 by the writer.

use std::collections::BTreeSet;

use jiff::{SignedDuration, Timestamp};
use plumbline_proto::{Code, Error, Reason, Receipt};
use plumbline_toolbox::tools::{Arguments, Template};
use plumbline_warehouse::{Guarded, Identity, Job, Result, Rows, Warehouse};

use crate::probe::Probe;
use crate::report::Report;
use crate::{Ops, secrets};

const SEVERITIES: [&str; 3] = ["info", "warning", "critical"];
const COLUMNS: [&str; 9] = [
    "event_time",
    "host_id",
    "severity",
    "category",
    "source",
    "title",
    "detail",
    "metric",
    "value",
];
const DEFAULT_LIMIT: u32 = 100;
const MAX_LIMIT: u32 = 1000;
const NO_WRITER: &str = "Findings need a writer. Set PLUMBLINE_WRITER_USER.";

/// Which findings to list.
#[derive(Clone, Debug, Default)]
pub struct Filter {
    pub host: Option<u32>,
    pub severity: Option<String>,
    pub since: Option<Timestamp>,
    /// 100 when absent.
    pub limit: Option<u32>,
}

impl Ops {
    /// The findings, newest first. Having no writer is an error, as is an outage.
    pub async fn findings(
        &self,
        warehouse: &Warehouse,
        job: &Job,
        filter: Filter,
    ) -> Result<Receipt> {
        Ok(Store { ops: self, warehouse, job }.list(filter).await?.receipt(Vec::new()))
    }
}

/// The receipt doesn't repeat the finding's text, because its figures would then be mistaken for measurements.
pub(crate) async fn record_finding(probe: &Probe<'_>, arguments: &Arguments) -> Result<Report> {
    let value = arguments.number("value").map(|value| value.to_string()).unwrap_or_default();
    let mut finding = (arguments.with("value", value).with("host", probe.job.host_id))
        .with("source", &*probe.job.domain)
        .with("question", &*probe.job.question_id);
    for name in ["category", "title", "detail", "metric"] {
        finding = finding.with(name, secrets::hidden(arguments.text(name).unwrap_or_default()));
    }
    let mut report = Report::new(&["recorded", "reason"]);
    match Store::of(probe).insert(&finding).await {
        Ok(()) => report.row(["yes"]),
        Err(error) if is_unwritable(&error) => report.row(["no", &error.message]),
        Err(error) => return Err(error),
    }
    Ok(report)
}

pub(crate) async fn list_recent_findings(probe: &Probe<'_>, args: &Arguments) -> Result<Report> {
    let seconds = args.number("lastHours").unwrap_or_default() * 3600.0;
    let filter = Filter {
        host: args.host_id(),
        severity: args.text("severity").map(str::to_owned),
        since: Timestamp::now().checked_sub(SignedDuration::from_secs(seconds as i64)).ok(),
        limit: args.number("limit").map(|limit| limit as u32),
    };
    let mut report = Store::of(probe).list(filter).await?;
    report.warn("Findings are notes from earlier answers, not measurements of the server now.");
    Ok(report)
}

struct Store<'a> {
    ops: &'a Ops,
    warehouse: &'a Warehouse,
    job: &'a Job,
}

impl<'a> Store<'a> {
    fn of(probe: &'a Probe) -> Self {
        Self { ops: probe.ops, warehouse: probe.warehouse, job: &probe.job }
    }

    /// Creates only what is missing, so a writer needs no right to create what was made for it.
    async fn insert(&self, finding: &Arguments) -> Result<()> {
        let insert = include_str!("sql/record_finding.sql");
        match self.execute(insert, finding).await {
            Err(error) if is_unknown(&error) => {
                if error.why() == Some(Reason::UnknownDatabase) {
                    self.execute("CREATE DATABASE IF NOT EXISTS {store:Identifier}", finding)
                        .await?;
                }
                self.execute(include_str!("sql/create_findings.sql"), finding).await?;
                self.execute(insert, finding).await.map(drop)
            }
            result => result.map(drop),
        }
    }

    async fn list(&self, filter: Filter) -> Result<Report> {
        match self.execute(include_str!("sql/findings.sql"), &filter.arguments()?).await {
            Ok(rows) => Ok(Report::of(rows)),
            // Nothing has been recorded yet.
            Err(error) if is_unknown(&error) => Ok(Report::new(&COLUMNS)),
            Err(error) if error.code == Code::AccessDenied => Err(Error::new(
                Code::Unavailable,
                format!("Findings are unavailable: {}", error.message),
            )),
            Err(error) => Err(error),
        }
    }

    async fn execute(&self, sql: &'static str, arguments: &Arguments) -> Result<Rows> {
        if !self.warehouse.has(Identity::Writer) {
            return Err(Error::new(Code::Unavailable, NO_WRITER));
        }
        let database = &*self.ops.config.writer_database;
        self.warehouse.check_formats(database, &["monitoring_findings"]).await?;
        let arguments = arguments.with("store", database);
        let statement = Template::new(sql).fill(&BTreeSet::new(), &arguments)?;
        let guarded =
            Guarded::fixed_lines(&statement.lines_in(sql)).with_params(statement.parameters);
        let job = Job { host_id: 0, ..self.job.clone() };
        self.warehouse.execute(Identity::Writer, &job, &guarded).await
    }
}

impl Filter {
    fn arguments(self) -> Result<Arguments> {
        let bad = |message: String| Err(Error::new(Code::BadArguments, message));
        let limit = self.limit.unwrap_or(DEFAULT_LIMIT);
        if !(1..=MAX_LIMIT).contains(&limit) {
            return bad(format!("`limit` must be from 1 to {MAX_LIMIT}."));
        }
        if self.severity.as_deref().is_some_and(|severity| !SEVERITIES.contains(&severity)) {
            return bad(format!("`severity` must be one of {}.", SEVERITIES.join(", ")));
        }
        Ok((Arguments::default().with("limit", limit).with("host", self.host))
            .with("severity", self.severity)
            .with("since", self.since.map(Timestamp::as_second)))
    }
}

fn is_unknown(error: &Error) -> bool {
    matches!(error.why(), Some(Reason::UnknownTable | Reason::UnknownDatabase))
}

fn is_unwritable(error: &Error) -> bool {
    [Code::Unavailable, Code::AccessDenied, Code::NewerFormat].contains(&error.code())
        || matches!(error.why(), Some(Reason::ReadOnlyTable | Reason::DiskFull))
}

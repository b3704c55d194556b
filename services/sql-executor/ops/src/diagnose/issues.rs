//! Checks every signal, and formats the results as a list of issues, as ranked causes or as a health report.

use futures::future::try_join_all;
use plumbline_proto::Code;
use plumbline_proto::Reason;
use plumbline_toolbox::tools::{Arguments, builtin_tool};
use plumbline_warehouse::{Result, Rows};
use tokio::time::Instant;

use super::signal::{Finding, Reading, SIGNALS, Signal, judge, rank};
use super::{Record, anomalies, minutes};
use crate::probe::{Probe, is_absent};
use crate::report::{Report, UNAVAILABLE, or_reason};

enum Outcome {
    Clear,
    Found(Finding<'static>),
    Unavailable(String),
    NotGranted,
}

struct Survey {
    minutes: u32,
    findings: Vec<Finding<'static>>,
    clear: Vec<&'static str>,
    /// Each reason, with the checks that it stopped.
    unavailable: Vec<(String, Vec<&'static str>)>,
    /// The statements that would give the reader the rights that it lacks.
    grants: Option<String>,
}

pub async fn spot_issues(probe: &Probe<'_>, arguments: &Arguments) -> Result<Report> {
    let survey = Survey::take(probe, arguments).await?;
    let mut report = survey.report(&["severity", "issue", "evidence", "next_step"]);
    survey.rows().into_iter().for_each(|row| report.row(row));
    Ok(report)
}

pub async fn investigate_incident(probe: &Probe<'_>, arguments: &Arguments) -> Result<Report> {
    let survey = Survey::take(probe, arguments).await?;
    let mut report = survey.report(&["rank", "severity", "cause", "evidence", "next_step"]);
    for (index, row) in survey.rows().into_iter().enumerate() {
        let rank = if index < survey.findings.len() { (index + 1).to_string() } else { "".into() };
        report.row([rank].into_iter().chain(row));
    }
    for [measure, evidence, next] in anomalies::changes(probe, survey.minutes).await? {
        report.row(["", "change", &measure, &evidence, &next]);
    }
    Ok(report)
}

pub async fn generate_health_report(probe: &Probe<'_>, arguments: &Arguments) -> Result<Report> {
    let survey = Survey::take(probe, arguments).await?;
    let mut report = survey.report(&["check", "status", "detail", "next_step"]);
    report.row(["Overall", survey.status(), &survey.summary()]);
    for finding in &survey.findings {
        let detail = format!("{}. {}", finding.title, finding.evidence);
        report.row([&finding.signal.check, finding.severity.word(), &detail, &finding.signal.next]);
    }
    for (reason, checks) in &survey.unavailable {
        report.row([&checks.join(", "), UNAVAILABLE, reason]);
    }
    survey.clear.iter().for_each(|check| report.row([*check, "ok"]));
    Ok(report)
}

impl Survey {
    async fn take(probe: &Probe<'_>, arguments: &Arguments) -> Result<Self> {
        let minutes = minutes(arguments);
        let period = Arguments::default().with("minutes", minutes);
        let outcomes = try_join_all(SIGNALS.iter().map(|s| check(probe, s, &period))).await?;
        let (mut findings, mut clear, mut grants) = (Vec::new(), Vec::new(), None);
        let mut unavailable: Vec<(String, Vec<&str>)> = Vec::new();
        for (signal, outcome) in SIGNALS.iter().zip(outcomes) {
            let reason = match outcome {
                Outcome::Clear => {
                    clear.push(signal.check.as_str());
                    continue;
                }
                Outcome::Found(finding) => {
                    findings.push(finding);
                    continue;
                }
                Outcome::Unavailable(reason) => reason,
                Outcome::NotGranted => {
                    grants = Some(probe.grant_advice());
                    "The reader may not read their system tables.".to_owned()
                }
            };
            match unavailable.iter_mut().find(|(known, _)| *known == reason) {
                Some((_, checks)) => checks.push(&signal.check),
                None => unavailable.push((reason, vec![&signal.check])),
            }
        }
        let symptom = arguments.text("symptom").unwrap_or_default().to_lowercase();
        Ok(Self { minutes, findings: rank(findings, &symptom), clear, unavailable, grants })
    }

    fn report(&self, columns: &[&str]) -> Report {
        let mut report = Report::new(columns);
        self.grants.iter().for_each(|grants| report.warn(grants));
        report
    }

    fn status(&self) -> &'static str {
        match self.findings.iter().map(|finding| finding.severity).max() {
            Some(severity) => severity.word(),
            None if self.clear.is_empty() => UNAVAILABLE,
            None if self.unavailable.is_empty() => "ok",
            None => "incomplete",
        }
    }

    fn summary(&self) -> String {
        let skipped: usize = self.unavailable.iter().map(|(_, checks)| checks.len()).sum();
        let (all, minutes) = (SIGNALS.len(), self.minutes);
        format!(
            "{} of {all} checks ran, on the present state and the last {minutes} minutes.",
            all - skipped
        )
    }

    /// The findings, or else that there are none, and then what could not be checked.
    fn rows(&self) -> Vec<[String; 4]> {
        let found = |f: &Finding| {
            [f.severity.word(), f.title, &f.evidence, &f.signal.next].map(String::from)
        };
        let mut rows: Vec<_> = self.findings.iter().map(found).collect();
        if rows.is_empty() && !self.clear.is_empty() {
            rows.push([self.status(), "No issue found", &self.summary(), ""].map(String::from));
        }
        for (reason, checks) in &self.unavailable {
            let checks = format!("Not checked: {}", checks.join(", "));
            rows.push([UNAVAILABLE, &checks, reason, ""].map(String::from));
        }
        rows
    }
}

async fn check(probe: &Probe<'_>, signal: &'static Signal, period: &Arguments) -> Result<Outcome> {
    let mut gap = None;
    for reading in &signal.readings {
        let rows = match take(probe, reading, period).await {
            Err(error) if reading.optional && is_absent(&error) => continue,
            Err(error) if error.why() == Some(Reason::SystemNotGranted) => {
                gap = gap.or(Some(Outcome::NotGranted));
                continue;
            }
            // One slow statement doesn't cost the other checks their result.
            Err(error) if error.code == Code::Timeout && Instant::now() < probe.job.deadline => {
                Err(error.message)
            }
            result => or_reason(result)?,
        };
        let (records, warning) = match rows {
            Ok(rows) => (Record::all(&rows), rows.warnings.into_iter().next()),
            Err(reason) => (Vec::new(), Some(reason)),
        };
        if let Some(finding) = judge(signal, reading, &records) {
            return Ok(Outcome::Found(finding));
        }
        let masked = records.iter().find(|row| row.number("is_masked") > 0.0);
        // A warning means that the reader could not see some tables.
        let reason = warning.or(masked.map(|row| row.fill("{table_name}: {cause}")));
        gap = gap.or(reason.map(Outcome::Unavailable));
    }
    Ok(gap.unwrap_or(Outcome::Clear))
}

async fn take(probe: &Probe<'_>, reading: &Reading, period: &Arguments) -> Result<Rows> {
    let arguments =
        reading.with.iter().fold(period.clone(), |all, (name, value)| all.with(name, &**value));
    match reading.tool.as_deref() {
        Some(tool) => run_tool(probe, tool, &arguments).await,
        None => probe.query(reading.statement(), &arguments).await,
    }
}

/// A built-in tool's rows for the last `minutes`, with its defaults for what `arguments` lack.
pub(super) async fn run_tool(probe: &Probe<'_>, name: &str, arguments: &Arguments) -> Result<Rows> {
    let spec = builtin_tool(name).expect("a signal names a built-in tool");
    let hours = arguments.number("minutes").unwrap_or_default() / 60.0;
    let mut all = spec.arguments("")?.with("lastHours", hours).with("limit", 50);
    for name in spec.parameters.keys() {
        if let Some(value) = arguments.get(name) {
            all = all.with(name, value.clone());
        }
    }
    let sql = spec.sql.as_ref().expect("a signal's tool has SQL");
    Ok(probe.keep(probe.guarded_query(sql, &all, true).await?))
}

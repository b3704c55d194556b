//! Checks every signal, and formats the results as a list of issues, as ranked causes or as a health report.

use futures::future::try_join_all;
use plumbline_toolbox::tools::Arguments;
use plumbline_warehouse::Result;

use super::signal::{Finding, SIGNALS, Signal, judge, rank};
use super::{Record, anomalies, minutes};
use crate::probe::Probe;
use crate::report::{Report, UNAVAILABLE, or_reason};

enum Outcome {
    Clear,
    Found(Finding<'static>),
    Unavailable(String),
}

struct Survey {
    minutes: u32,
    findings: Vec<Finding<'static>>,
    clear: Vec<&'static str>,
    /// Each reason, with the checks that it stopped.
    unavailable: Vec<(String, Vec<&'static str>)>,
}

pub async fn spot_issues(probe: &Probe<'_>, arguments: &Arguments) -> Result<Report> {
    let survey = Survey::take(probe, arguments).await?;
    let mut report = Report::new(&["severity", "issue", "evidence", "next_step"]);
    survey.rows().into_iter().for_each(|row| report.row(row));
    Ok(report)
}

pub async fn investigate_incident(probe: &Probe<'_>, arguments: &Arguments) -> Result<Report> {
    let survey = Survey::take(probe, arguments).await?;
    let mut report = Report::new(&["rank", "severity", "cause", "evidence", "next_step"]);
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
    let mut report = Report::new(&["check", "status", "detail", "next_step"]);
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
        let (mut findings, mut clear) = (Vec::new(), Vec::new());
        let mut unavailable: Vec<(String, Vec<&str>)> = Vec::new();
        for (signal, outcome) in SIGNALS.iter().zip(outcomes) {
            match outcome {
                Outcome::Clear => clear.push(signal.check.as_str()),
                Outcome::Found(finding) => findings.push(finding),
                Outcome::Unavailable(reason) => {
                    match unavailable.iter_mut().find(|(known, _)| *known == reason) {
                        Some((_, checks)) => checks.push(&signal.check),
                        None => unavailable.push((reason, vec![&signal.check])),
                    }
                }
            }
        }
        let symptom = arguments.text("symptom").unwrap_or_default().to_lowercase();
        Ok(Self { minutes, findings: rank(findings, &symptom), clear, unavailable })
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
        let arguments =
            reading.with.iter().fold(period.clone(), |all, (name, value)| all.with(name, &**value));
        match or_reason(probe.query(reading.statement(), &arguments).await)? {
            Ok(rows) => match judge(signal, reading, &Record::all(&rows)) {
                Some(finding) => return Ok(Outcome::Found(finding)),
                // A warning means that the reader could not see some tables.
                None => gap = gap.or(rows.warnings.into_iter().next()),
            },
            Err(reason) => gap = gap.or(Some(reason)),
        }
    }
    Ok(gap.map_or(Outcome::Clear, Outcome::Unavailable))
}

//! The signals of `signals.yaml`, and how their rows are judged and ranked.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::LazyLock;

use include_dir::{Dir, include_dir};
use serde::Deserialize;

use super::Record;

/// How many of a finding's subjects are described.
const SHOWN: usize = 3;

static SQL: Dir = include_dir!("$CARGO_MANIFEST_DIR/src/diagnose/sql");

pub static SIGNALS: LazyLock<Vec<Signal>> = LazyLock::new(|| {
    serde_saphyr::from_str(include_str!("signals.yaml")).expect("signals.yaml is valid")
});

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Signal {
    /// The name of the check, in neutral words that don't suggest a fault.
    pub check: String,
    pub title: String,
    /// Words of the symptoms that it can explain.
    pub topics: Vec<String>,
    /// The check that can cause this one. If both findings are about the same thing, this one is merged into
    /// that one.
    pub follows: Option<String>,
    pub next: String,
    pub readings: Vec<Reading>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Reading {
    #[serde(default)]
    sql: String,
    /// A built-in tool whose rows are judged, in place of a file's.
    pub tool: Option<String>,
    /// A server that lacks its table doesn't use the feature, so nothing is left unchecked.
    #[serde(default)]
    pub optional: bool,
    #[serde(default)]
    pub with: BTreeMap<String, String>,
    evidence: String,
    levels: Vec<Level>,
}

impl Reading {
    pub fn statement(&self) -> &'static str {
        let file = SQL.get_file(format!("{}.sql", self.sql));
        file.and_then(|file| file.contents_utf8()).expect("each reading has its file")
    }
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct Level {
    severity: Severity,
    #[serde(default)]
    from: BTreeMap<String, f64>,
    title: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Notice,
    Warning,
    Critical,
}

impl Severity {
    pub fn word(self) -> &'static str {
        match self {
            Self::Notice => "notice",
            Self::Warning => "warning",
            Self::Critical => "critical",
        }
    }
}

#[derive(Clone, Debug)]
pub struct Finding<'a> {
    pub signal: &'a Signal,
    pub severity: Severity,
    pub title: &'a str,
    pub subjects: Vec<String>,
    pub evidence: String,
}

/// One finding for all the rows that reach a level, so that no signal crowds out another.
pub fn judge<'a>(signal: &'a Signal, reading: &'a Reading, rows: &[Record]) -> Option<Finding<'a>> {
    let level_of = |row: &Record| {
        let reached =
            |level: &&Level| level.from.iter().all(|(name, min)| row.number(name) >= *min);
        reading.levels.iter().find(reached)
    };
    let mut hits: Vec<_> = rows.iter().filter_map(|row| Some((level_of(row)?, row))).collect();
    hits.sort_by_key(|(level, _)| Reverse(level.severity));
    let (worst, _) = hits.first()?;
    let shown = hits.iter().take(SHOWN).map(|(_, row)| row.fill(&reading.evidence));
    let more = (hits.len() > SHOWN).then(|| format!("At least {} more.", hits.len() - SHOWN));
    Some(Finding {
        signal,
        severity: worst.severity,
        title: worst.title.as_ref().unwrap_or(&signal.title),
        subjects: hits.iter().map(|(_, row)| row.text("subject").to_owned()).collect(),
        evidence: shown.chain(more).collect::<Vec<_>>().join(" "),
    })
}

/// Orders findings that come in the signals' order: first those that are critical or can explain
/// the symptom, then by severity. One that follows from another joins that one's evidence.
pub fn rank<'a>(findings: Vec<Finding<'a>>, symptom: &str) -> Vec<Finding<'a>> {
    let mut ranked: Vec<Finding> = Vec::new();
    for finding in findings {
        let cause = ranked.iter_mut().find(|cause| {
            finding.signal.follows.as_ref() == Some(&cause.signal.check)
                && finding.subjects.iter().all(|s| s.is_empty() || cause.subjects.contains(s))
        });
        match cause {
            Some(cause) => {
                cause.severity = cause.severity.max(finding.severity);
                cause.evidence = format!("{} {}", cause.evidence, finding.evidence);
            }
            None => ranked.push(finding),
        }
    }
    ranked.sort_by_key(|finding| {
        let explains = finding.signal.topics.iter().any(|topic| symptom.contains(topic));
        Reverse((explains || finding.severity == Severity::Critical, finding.severity))
    });
    ranked
}

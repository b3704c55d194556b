//! Compares the latest period of the query log with the periods before it.

use std::sync::LazyLock;

use plumbline_toolbox::tools::Arguments;
use plumbline_warehouse::Result;
use serde::Deserialize;

use super::baseline::{Change, MIN_PERIODS, compare, lasting_rise, quantile};
use super::issues::run_tool;
use super::{Record, Source, minutes, read};
use crate::probe::Probe;
use crate::report::{Report, UNAVAILABLE, or_reason};

const BASELINE_HOURS: f64 = 24.0;
const MAX_PERIODS: u32 = 500;
/// The row for a query that has become slower.
const SLOWER: [&str; 5] = [
    "Duration of one query, median (ms)",
    "unusually high",
    "{median_ms_since}",
    "{median_ms_before}",
    "Since {slow_since}: {pattern}",
];

static MEASURES: LazyLock<Vec<Measure>> = LazyLock::new(|| {
    serde_saphyr::from_str(include_str!("anomalies.yaml")).expect("anomalies.yaml is valid")
});

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Measure {
    column: String,
    name: String,
    floor: f64,
    #[serde(default)]
    total: bool,
    /// The next step after a rise.
    high: String,
    /// The advice for a fall. `None` if a fall is not a problem.
    low: Option<String>,
}

struct Comparison {
    measure: &'static Measure,
    recent: f64,
    earlier: Vec<f64>,
}

pub async fn detect_anomalies(probe: &Probe<'_>, arguments: &Arguments) -> Result<Report> {
    let mut report = Report::new(&["measure", "status", "recent", "usual", "detail"]);
    let minutes = minutes(arguments);
    let hours = arguments.number("baselineHours").unwrap_or(BASELINE_HOURS);
    let periods = match activity(probe, minutes, hours).await? {
        Ok(periods) => periods,
        Err(reason) => {
            report.row(["All", UNAVAILABLE, "", "", &reason]);
            return Ok(report);
        }
    };
    // One query that has slowed down may be too small a part of the whole to move any measure.
    let period = Arguments::default().with("minutes", minutes);
    match or_reason(run_tool(probe, "get_query_regressions", &period).await)? {
        Ok(rows) => {
            for row in Record::all(&rows) {
                report.row(SLOWER.map(|cell| row.fill(cell)));
            }
        }
        Err(reason) => report.row([SLOWER[0], UNAVAILABLE, "", "", &reason]),
    }
    let mut comparisons = comparisons(&periods);
    comparisons.sort_by_key(|comparison| comparison.anomaly().is_none());
    for it in comparisons {
        let count = it.baseline().len();
        let mut basis =
            format!("The last {minutes} minutes, against the median of {count} such periods.");
        if let Some(length) = it.lasting() {
            basis += &format!(" It began about {} minutes ago.", (length as u32 + 1) * minutes);
        }
        let (status, usual, detail) = match it.anomaly() {
            Some((status, next)) => (status, it.usual(), format!("{basis} {next}")),
            None if count >= MIN_PERIODS => ("normal", it.usual(), basis),
            None => {
                let detail = format!(
                    "A baseline needs {MIN_PERIODS} earlier periods of {minutes} minutes, and the log has {count}."
                );
                ("history too short", String::new(), detail)
            }
        };
        report.row([&it.measure.name, status, &it.recent.to_string(), &usual, &detail]);
    }
    Ok(report)
}

/// The measure, evidence and next step of each anomaly. A missing log is for the signals to report.
pub async fn changes(probe: &Probe<'_>, minutes: u32) -> Result<Vec<[String; 3]>> {
    let periods = activity(probe, minutes, BASELINE_HOURS).await?.unwrap_or_default();
    let change = |it: Comparison| {
        let (status, next) = it.anomaly()?;
        let evidence =
            format!("{} in the last {minutes} minutes, and usually {}.", it.recent, it.usual());
        Some([format!("{}: {status}", it.measure.name), evidence, next.to_owned()])
    };
    Ok(comparisons(&periods).into_iter().filter_map(change).collect())
}

async fn activity(probe: &Probe<'_>, minutes: u32, baseline_hours: f64) -> Result<Source> {
    let periods = ((baseline_hours * 60.0) as u32 / minutes).clamp(MIN_PERIODS as u32, MAX_PERIODS);
    let arguments = Arguments::default().with("minutes", minutes).with("stretches", periods);
    read(probe, include_str!("sql/activity.sql"), &arguments).await
}

fn comparisons(periods: &[Record]) -> Vec<Comparison> {
    let oldest = periods.last().map_or(0, |row| row.number("stretch") as u32);
    let comparison = |measure: &'static Measure| {
        let value = |stretch: u32| {
            let row = periods.iter().find(|row| row.number("stretch") == f64::from(stretch));
            row.map(|row| row.number(&measure.column)).or(measure.total.then_some(0.0))
        };
        let earlier = (1..=oldest).filter_map(value).collect();
        Comparison { measure, recent: value(0).unwrap_or(0.0), earlier }
    };
    MEASURES.iter().map(comparison).collect()
}

impl Comparison {
    /// The status and the next step, if the recent value is out of the ordinary.
    fn anomaly(&self) -> Option<(&'static str, &'static str)> {
        match compare(self.recent, &self.earlier, self.measure.floor)? {
            Change::High => Some(("unusually high", &self.measure.high)),
            Change::Low => Some(("unusually low", self.measure.low.as_ref()?)),
            Change::Usual => None,
        }
    }

    fn lasting(&self) -> Option<usize> {
        lasting_rise(self.recent, &self.earlier, self.measure.floor)
    }

    fn baseline(&self) -> &[f64] {
        &self.earlier[self.lasting().unwrap_or(0)..]
    }

    fn usual(&self) -> String {
        quantile(self.baseline(), 0.5).to_string()
    }
}

//! The tools that judge a server's health. docs/reference/diagnosis.md gives their thresholds.

mod anomalies;
mod baseline;
mod capacity;
mod growth;
mod issues;
mod record;
mod signal;
#[cfg(test)]
mod tests;

pub(crate) use anomalies::detect_anomalies;
pub(crate) use capacity::forecast_capacity;
pub(crate) use issues::{generate_health_report, investigate_incident, spot_issues};
use plumbline_toolbox::tools::Arguments;
use plumbline_warehouse::Result;
pub(crate) use record::{Record, size};

use crate::probe::Probe;
use crate::report::or_reason;

/// A statement's rows, or else why its source can't be read.
pub(crate) type Source = Result<Vec<Record>, String>;

pub(crate) async fn read(
    probe: &Probe<'_>,
    sql: &'static str,
    arguments: &Arguments,
) -> Result<Source> {
    Ok(or_reason(probe.query(sql, arguments).await)?.map(|rows| Record::all(&rows)))
}

/// The period that a call asks about, in whole minutes.
fn minutes(arguments: &Arguments) -> u32 {
    (arguments.number("lastHours").unwrap_or(1.0) * 60.0).round().max(1.0) as u32
}

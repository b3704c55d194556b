//! Forecasts the days until each disk is full.

use plumbline_toolbox::tools::Arguments;
use plumbline_warehouse::Result;

use super::growth::{self, Growth, MIN_DAYS};
use super::{Record, Source, read, size};
use crate::probe::Probe;
use crate::report::{Report, UNAVAILABLE};

/// Less history than this may miss a weekly rhythm.
const FIRM_DAYS: f64 = 14.0;
/// The sources of history, best first.
const HISTORIES: [(&str, &str); 2] = [
    ("the disk's recorded use", include_str!("sql/disk_levels.sql")),
    (
        "the part log, which leaves out other files and dropped tables",
        include_str!("sql/part_levels.sql"),
    ),
];

pub async fn forecast_capacity(probe: &Probe<'_>, arguments: &Arguments) -> Result<Report> {
    let mut report = Report::new(&[
        "disk",
        "status",
        "days_until_full",
        "growth_per_day",
        "free",
        "total",
        "detail",
    ]);
    let disks = match read(probe, include_str!("sql/disk_space.sql"), arguments).await? {
        Ok(disks) => disks,
        Err(reason) => {
            report.row(["", UNAVAILABLE, "", "", "", "", &reason]);
            return Ok(report);
        }
    };
    let mut histories = Vec::new();
    for (name, sql) in HISTORIES {
        histories.push((name, read(probe, sql, arguments).await?));
    }
    for disk in &disks {
        let (name, free) = (disk.text("disk"), disk.number("free_space"));
        let [status, days, rate, detail] = match growth_of(name, &histories) {
            Ok((source, growth)) => forecast(free, source, growth),
            Err(reason) => [UNAVAILABLE, "", "", reason].map(String::from),
        };
        report.row([
            name,
            &status,
            &days,
            &rate,
            &size(free),
            &size(disk.number("total_space")),
            &detail,
        ]);
    }
    Ok(report)
}

/// The growth by the first history that is long enough, or else by the last that can be read.
fn growth_of<'a>(
    disk: &str,
    histories: &'a [(&'a str, Source)],
) -> Result<(&'a str, Growth), &'a str> {
    let mut best = Err("");
    for (source, history) in histories {
        let level = |row: &Record| (row.number("day"), row.number("bytes"));
        let found = history.as_ref().map_err(String::as_str).map(|rows| {
            let levels: Vec<_> =
                rows.iter().filter(|row| row.text("disk") == disk).map(level).collect();
            (*source, growth::fit(&levels))
        });
        if found.is_ok_and(|(_, growth)| growth.rate.is_some()) {
            return found;
        }
        best = found.or_else(|reason| best.map_err(|_| reason));
    }
    best
}

/// The status, the days until full, the daily growth and the basis.
fn forecast(free: f64, source: &str, Growth { days, rate }: Growth) -> [String; 4] {
    let Some(rate) = rate else {
        let detail =
            format!("History is too short to forecast: {days} days, and it takes {MIN_DAYS}.");
        return ["history too short", "", "", &detail].map(String::from);
    };
    let rough = if days < FIRM_DAYS { " That is little history, so it is rough." } else { "" };
    let detail = format!("A straight line through {days} days of {source}.{rough}");
    if rate <= 0.0 {
        return ["not growing".into(), String::new(), size(rate), detail];
    }
    ["growing".into(), (free / rate).floor().to_string(), size(rate), detail]
}

//! The same facts of two hosts or two periods, side by side.

use futures::future::try_join;
use plumbline_proto::{Code, Error};
use plumbline_toolbox::tools::Arguments;
use plumbline_warehouse::Result;

use super::{Fact, MEMORY, RESOURCES, SERVER, WORKLOAD, gather};
use crate::probe::Probe;
use crate::report::{Report, UNAVAILABLE};

/// The fact that says whether the query log reaches back to a period's start.
const COVERED: &str = "log_covers_period";

pub(crate) async fn compare_hosts(probe: &Probe<'_>, arguments: &Arguments) -> Result<Report> {
    let host = |name| arguments.number(name).unwrap_or_default() as u32;
    let (first, second) = (host("hostId1"), host("hostId2"));
    if first == second {
        return Err(Error::new(Code::BadArguments, "Give two different hosts."));
    }
    let files = [SERVER, MEMORY, RESOURCES, include_str!("data.sql"), WORKLOAD];
    let arguments = arguments.with("endedHoursAgo", 0);
    let probes = [first, second].map(|id| probe.on_host(id));
    let [a, b] = probes.each_ref().map(|probe| gather(probe, &files, &arguments));
    let (a, b) = try_join(a, b).await?;
    let names = [first, second].map(|id| format!("host_{id}"));
    let mut report = Report::new(&["section", "item", &names[0], &names[1]]);
    paired(&a, &b).into_iter().for_each(|row| report.row(row));
    Ok(report)
}

pub(crate) async fn compare_time_periods(probe: &Probe<'_>, args: &Arguments) -> Result<Report> {
    let hours = args.number("lastHours").unwrap_or_default();
    let shift = args.number("earlierByHours").unwrap_or(hours);
    if shift < hours {
        let message = "The periods overlap. Make `earlierByHours` at least `lastHours`.";
        return Err(Error::new(Code::BadArguments, message));
    }
    let before = args.with("endedHoursAgo", args.number("endedHoursAgo").unwrap_or(0.0) + shift);
    let [earlier, later] = [&before, args].map(|args| gather(probe, &[WORKLOAD], args));
    let (earlier, later) = try_join(earlier, later).await?;
    if let Some(missing) = earlier.iter().chain(&later).find(|fact| fact.item == UNAVAILABLE) {
        return Err(Error::new(Code::Unavailable, &missing.value));
    }
    let mut report = Report::new(&["item", "earlier", "later", "change_percent"]);
    let is_covered = earlier.iter().any(|fact| fact.item == COVERED && fact.value == "yes");
    if !is_covered {
        report.warn("The query log starts after the earlier period does, so no change is given.");
    }
    for [_, item, before, after] in paired(&earlier, &later) {
        let change = change_percent(before, after).filter(|_| is_covered).unwrap_or_default();
        report.row([item, before, after, &change]);
    }
    Ok(report)
}

/// The section, the item and its two values. What only one side has stays within its section.
fn paired<'a>(left: &'a [Fact], right: &'a [Fact]) -> Vec<[&'a str; 4]> {
    let mut rows: Vec<[&str; 4]> =
        left.iter().map(|fact| [&*fact.section, &fact.item, &fact.value, ""]).collect();
    for Fact { section, item, value } in right {
        if let Some(row) = rows.iter_mut().find(|row| row[0] == section && row[1] == item) {
            row[3] = value;
        } else {
            let end = rows.iter().rposition(|row| row[0] == section).map_or(rows.len(), |i| i + 1);
            rows.insert(end, [section, item, "", value]);
        }
    }
    rows
}

fn change_percent(before: &str, after: &str) -> Option<String> {
    let (before, after): (f64, f64) = (before.parse().ok()?, after.parse().ok()?);
    let change = 100.0 * (after - before) / before;
    change.is_finite().then(|| format!("{change:.1}"))
}

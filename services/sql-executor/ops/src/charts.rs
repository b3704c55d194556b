//! Runs a chart of the server's own dashboards.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use plumbline_context::suggest;
use plumbline_proto::{Code, Error};
use plumbline_toolbox::tools::{Arguments, Template};
use plumbline_warehouse::Result;
use regex::Regex;

use crate::probe::Probe;
use crate::report::Report;

/// The dashboards also read a log's renamed older tables, by a pattern that the guard refuses.
static MERGE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"merge\('?system'?, '\^(\w+)\$?'\)").expect("valid"));
static COLUMN: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\b(?:ProfileEvent|CurrentMetric)_\w+").expect("valid"));

/// The dashboards take a sample of `metric_log` for one second's events, which is so only at the
/// default interval. This divides each count by the time that its sample really covers.
fn per_second(sql: &str) -> String {
    let names: BTreeSet<&str> = COLUMN.find_iter(sql).map(|name| name.as_str()).collect();
    if !names.iter().any(|name| name.starts_with("ProfileEvent_")) {
        return sql.to_owned();
    }
    let column = |name: &&str| match name.starts_with("ProfileEvent_") {
        true => format!("{name} / sample_seconds AS {name}"),
        false => (*name).to_owned(),
    };
    let samples = format!(
        include_str!("sql/samples.sql"),
        rates = Vec::from_iter(names.iter().map(column)).join(", "),
        columns = Vec::from_iter(names).join(", "),
    );
    sql.replace("system.metric_log", &format!("(\n{samples})"))
}

pub(crate) async fn get_chart_data(probe: &Probe<'_>, arguments: &Arguments) -> Result<Report> {
    // Behind a load balancer, every chart is then of the same replica.
    let nodes = probe.warehouse.nodes(&probe.job, Some(probe.job.host_id)).await?;
    let (node, probe) = (&nodes.seen[0], &probe.on_node(&nodes.seen[0]));
    let wanted = arguments.text("title").unwrap_or_default();
    let charts = probe.query(include_str!("sql/charts.sql"), arguments).await?;
    let title = |row| charts.get(row, "title").unwrap_or_default();
    let chart = charts.rows.iter().find(|row| title(row).eq_ignore_ascii_case(wanted));
    let Some(sql) = chart.and_then(|row| charts.get(row, "query")) else {
        let advice = suggest(wanted, charts.rows.iter().map(title));
        return Err(Error::new(Code::NotFound, format!("There is no chart `{wanted}`. {advice}")));
    };
    let sql = per_second(&MERGE.replace_all(sql, "system.$1"));
    let sql =
        format!("SELECT toDateTime(t) AS time, * EXCEPT (t)\nFROM (\n{sql}\n)\nORDER BY time");
    let seconds = arguments.number("lastHours").unwrap_or_default() * 3600.0;
    let step = (seconds / arguments.number("points").unwrap_or(1.0)).ceil();
    let arguments = (arguments.with("seconds", seconds as u32).with("rounding", step as u32))
        .with("from", "")
        .with("to", "");
    let points = probe.keep(probe.guarded_query(&Template::new(&sql), &arguments, false).await?);
    let mut report = Report::of(points);
    report.warn("The chart shows a step with no samples as 0.");
    if node.replica.is_some() || !nodes.unseen.is_empty() {
        report.warn(format!("The chart is of one replica: {}.", node.label));
    }
    Ok(report)
}

//! Runs a chart of the server's own dashboards.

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

pub(crate) async fn get_chart_data(probe: &Probe<'_>, arguments: &Arguments) -> Result<Report> {
    let wanted = arguments.text("title").unwrap_or_default();
    let charts = probe.query(include_str!("sql/charts.sql"), arguments).await?;
    let title = |row| charts.get(row, "title").unwrap_or_default();
    let chart = charts.rows.iter().find(|row| title(row).eq_ignore_ascii_case(wanted));
    let Some(sql) = chart.and_then(|row| charts.get(row, "query")) else {
        let advice = suggest(wanted, charts.rows.iter().map(title));
        return Err(Error::new(Code::NotFound, format!("There is no chart `{wanted}`. {advice}")));
    };
    let sql = MERGE.replace_all(sql, "system.$1");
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
    Ok(report)
}

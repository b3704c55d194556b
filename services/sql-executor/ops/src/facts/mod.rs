//! Reports that list facts under headings. Each heading is one query in a file of this folder,
//! whose columns are the facts.

mod compare;

pub(crate) use compare::{compare_hosts, compare_time_periods};
use futures::future::try_join_all;
use plumbline_proto::cells;
use plumbline_toolbox::tools::Arguments;
use plumbline_warehouse::{Identity, Result, Rows};

use crate::probe::Probe;
use crate::report::{Report, UNAVAILABLE, or_reason};

const SERVER: &str = include_str!("server.sql");
const MEMORY: &str = include_str!("memory.sql");
const RESOURCES: &str = include_str!("resources.sql");
const WORKLOAD: &str = include_str!("workload.sql");

#[derive(Debug)]
struct Fact {
    section: String,
    item: String,
    value: String,
}

pub(crate) async fn get_context(probe: &Probe<'_>, arguments: &Arguments) -> Result<Report> {
    let mut report =
        listed(probe, &[SERVER, MEMORY, include_str!("context.sql")], arguments).await?;
    let (warehouse, domain) = (probe.warehouse, &probe.job.domain);
    let may_control = probe.ops.config.control && warehouse.has(Identity::Control);
    let tools = probe.toolbox.of_domain(domain).filter(|tool| !tool.control || may_control);
    let on = |is_on, how: &str| if is_on { how } else { "off" }.to_owned();
    let capabilities = [
        ("this_host", probe.job.host_id.to_string()),
        ("hosts", warehouse.hosts().to_string()),
        ("tools", tools.count().to_string()),
        ("findings", on(warehouse.has(Identity::Writer), "on")),
        ("control_tools", on(may_control, "on, after a person confirms")),
    ];
    capabilities.iter().for_each(|(item, value)| report.row(["Plumbline", item, value]));
    Ok(report)
}

pub(crate) async fn get_system_resources(probe: &Probe<'_>, args: &Arguments) -> Result<Report> {
    listed(probe, &[MEMORY, RESOURCES], args).await
}

pub(crate) async fn get_zookeeper_info(probe: &Probe<'_>, args: &Arguments) -> Result<Report> {
    listed(probe, &[include_str!("keeper.sql")], args).await
}

pub(crate) async fn get_query_insights(probe: &Probe<'_>, args: &Arguments) -> Result<Report> {
    listed(probe, &[WORKLOAD, include_str!("queries.sql")], &args.with("endedHoursAgo", 0)).await
}

pub(crate) async fn get_table_insights(probe: &Probe<'_>, args: &Arguments) -> Result<Report> {
    let (database, name) = args.text("table").and_then(|t| t.split_once('.')).unwrap_or_default();
    let args = args.with("database", database).with("name", name);
    listed(probe, &[include_str!("table.sql")], &args).await
}

async fn listed(
    probe: &Probe<'_>,
    files: &[&'static str],
    arguments: &Arguments,
) -> Result<Report> {
    let mut report = Report::new(&["section", "item", "value"]);
    for fact in gather(probe, files, arguments).await? {
        report.row([fact.section, fact.item, fact.value]);
    }
    Ok(report)
}

/// Runs the files' sections side by side. Each starts with a line `-- # Heading`.
async fn gather(
    probe: &Probe<'_>,
    files: &[&'static str],
    arguments: &Arguments,
) -> Result<Vec<Fact>> {
    let sections = files.iter().flat_map(|file| file.split("-- # ").skip(1));
    let runs = sections.filter_map(|s| s.split_once('\n')).map(|(heading, sql)| async move {
        or_reason(probe.query(sql, arguments).await).map(|result| match result {
            Ok(rows) => facts_of(heading, &rows),
            Err(reason) => vec![fact(heading, UNAVAILABLE, &reason)],
        })
    });
    Ok(try_join_all(runs.collect::<Vec<_>>()).await?.into_iter().flatten().collect())
}

/// A result with the columns `item` and `value` has a fact a row. Any other has a fact a cell, and
/// its first column, if called `subject`, adds to the heading.
fn facts_of(heading: &str, rows: &Rows) -> Vec<Fact> {
    if rows.rows.is_empty() {
        return vec![fact(heading, "none", "")];
    }
    let mut facts = Vec::new();
    for row in &rows.rows {
        if let Some(item) = rows.get(row, "item") {
            facts.push(fact(heading, item, rows.get(row, "value").unwrap_or_default()));
            continue;
        }
        let subject = rows.get(row, "subject").map(|subject| format!("{heading} {subject}"));
        let heading = subject.as_deref().unwrap_or(heading);
        let named = rows.columns.iter().zip(cells(row)).filter(|(c, _)| c.name != "subject");
        facts.extend(named.map(|(c, value)| fact(heading, &c.name, value.unwrap_or_default())));
    }
    facts
}

fn fact(section: &str, item: &str, value: &str) -> Fact {
    Fact { section: section.to_owned(), item: item.to_owned(), value: value.to_owned() }
}

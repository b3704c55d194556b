//! Lists the tables, columns, indexes and projections that no server's query log has read.

use std::collections::{BTreeMap, BTreeSet};

use plumbline_proto::{Code, Error};
use plumbline_sql_lexer::columns;
use plumbline_toolbox::tools::Arguments;
use plumbline_warehouse::Result;

use super::dependents;
use super::usage::coverage;
use crate::diagnose::{Record, size};
use crate::probe::Probe;
use crate::report::Report;

const CAUTION: &str = "A log misses rare jobs, writers and dictionaries' reloads. Before dropping \
    anything, check it with get_column_usage or analyze_schema_change.";

pub async fn get_unused_objects(probe: &Probe<'_>, arguments: &Arguments) -> Result<Report> {
    let days = arguments.number("lastDays").unwrap_or_default().ceil() as u32;
    let arguments = arguments.with("days", days);
    let reads = probe.everywhere(include_str!("sql/read_names.sql"), &arguments).await?;
    if !reads.gaps.is_empty() {
        let message = format!("Nothing can be called unused yet. {}", reads.gaps.join(" "));
        return Err(Error::new(Code::Unavailable, message));
    }
    let read: BTreeSet<&str> =
        reads.rows.iter().flat_map(|row| row.text("names").lines()).collect();
    let stored = probe.everywhere(include_str!("sql/stored_objects.sql"), &arguments).await?;
    let lists = stored.rows.iter().map(|row| serde_json::from_str(row.text("objects")));
    let objects: Vec<Record> =
        lists.flat_map(Result::<Vec<Record>, _>::unwrap_or_default).collect();
    let feeding = objects.iter().filter(|it| it.number("feeds_view") > 0.0);
    let feeding: BTreeSet<&str> = feeding.map(|it| it.text("table")).collect();

    let mut unused = BTreeMap::<(&str, String), f64>::new();
    for object in &objects {
        let [kind, table, name] = ["kind", "table", "name"].map(|key| object.text(key));
        let is_read = |name: &str| read.contains(&*format!("{table}.{name}"));
        let is_table_used =
            read.contains(table) || feeding.contains(table) || probe.context.table(table).is_some();
        let is_unused = match kind {
            "table" => !is_table_used,
            // The table's own row stands for all that it holds.
            _ if !is_table_used => arguments.text("table").is_some(),
            "column" => {
                !is_read(name)
                    && !feeding.contains(table)
                    && dependents::in_context(probe.context, table, name).is_empty()
            }
            "index" => !columns(object.text("expression")).iter().any(|column| is_read(column)),
            _ => !is_read(name),
        };
        let is_asked = [Some("all"), Some(kind)].contains(&arguments.text("kind"))
            && arguments.text("table").is_none_or(|asked| asked == table);
        if is_unused && is_asked {
            let name = if name.is_empty() { table.to_owned() } else { format!("{table}.{name}") };
            *unused.entry((kind, name)).or_default() += object.number("bytes");
        }
    }
    let mut unused = Vec::from_iter(unused);
    unused.sort_by(|a, b| b.1.total_cmp(&a.1));
    unused.truncate(arguments.number("limit").unwrap_or_default() as usize);

    let mut report = Report::new(&["kind", "name", "size", "bytes_on_all_hosts"]);
    for ((kind, name), bytes) in unused {
        report.row([kind, &name, &size(bytes), &bytes.to_string()]);
    }
    let starts = probe.everywhere(include_str!("sql/log_start.sql"), &arguments).await?;
    report.warn(format!("{} {CAUTION}", coverage(&starts.rows)));
    stored.gaps.into_iter().for_each(|gap| report.warn(gap));
    Ok(report)
}

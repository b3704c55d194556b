//! What the server's threads are doing.

use plumbline_toolbox::tools::Arguments;
use plumbline_warehouse::Result;

use crate::probe::Probe;
use crate::report::{Report, or_reason};

const NO_SYMBOLS: &str = "To see the stacks, grant the reader INTROSPECTION and set \
    allow_introspection_functions = 1 in its profile.";

/// It reads one server, because only that server can turn its addresses into names.
pub(crate) async fn get_stack_traces(probe: &Probe<'_>, arguments: &Arguments) -> Result<Report> {
    let mut report = stacks(probe, arguments).await?;
    let nodes = probe.nodes().await?;
    if nodes.seen.len() + nodes.unseen.len() > 1 {
        let host = probe.warehouse.host_label(probe.job.host_id);
        report.warn(format!("These are the threads of only one server, which answered at {host}."));
    }
    Ok(report)
}

async fn stacks(probe: &Probe<'_>, arguments: &Arguments) -> Result<Report> {
    if let Ok(stacks) =
        or_reason(probe.query(include_str!("sql/stack_traces.sql"), arguments).await)?
    {
        return Ok(Report::of(stacks));
    }
    let mut report = Report::of(probe.query(include_str!("sql/threads.sql"), arguments).await?);
    report.warn(NO_SYMBOLS);
    Ok(report)
}

//! What the server's threads are doing.

use plumbline_toolbox::tools::Arguments;
use plumbline_warehouse::Result;

use crate::probe::Probe;
use crate::report::{Report, or_reason};

const NO_SYMBOLS: &str = "To see the stacks, grant the reader INTROSPECTION and set \
    allow_introspection_functions = 1 in its profile.";

pub(crate) async fn get_stack_traces(probe: &Probe<'_>, arguments: &Arguments) -> Result<Report> {
    if let Ok(stacks) =
        or_reason(probe.query(include_str!("sql/stack_traces.sql"), arguments).await)?
    {
        return Ok(Report::of(stacks));
    }
    let mut report = Report::of(probe.query(include_str!("sql/threads.sql"), arguments).await?);
    report.warn(NO_SYMBOLS);
    Ok(report)
}

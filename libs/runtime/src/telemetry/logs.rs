//! JSON logs, each line with its service and, within a question's work, its trace.

use std::fmt;

use tracing::{Event, Subscriber};
use tracing_subscriber::EnvFilter;
use tracing_subscriber::fmt::format::{Format, Json, JsonFields, Writer};
use tracing_subscriber::fmt::{FmtContext, FormatEvent};
use tracing_subscriber::registry::LookupSpan;

use crate::telemetry::Process;
use crate::telemetry::span::current_place;

/// Sends logs to standard error, at the level that `PLUMBLINE_LOG` names.
pub(crate) fn init(process: &Process, level: &str) {
    // `rmcp` logs each request, with what its sender wrote.
    let filter = format!("{level},rmcp=off");
    let json = tracing_subscriber::fmt::format().json().flatten_event(true);
    tracing_subscriber::fmt()
        // Reporting a failed write to the same full disk would panic.
        .log_internal_errors(false)
        .fmt_fields(JsonFields::new())
        .event_format(WithTrace { json, role: process.role.clone() })
        .with_env_filter(EnvFilter::new(filter))
        .with_writer(std::io::stderr)
        .init();
}

struct WithTrace {
    json: Format<Json>,
    role: String,
}

impl<S: Subscriber + for<'a> LookupSpan<'a>> FormatEvent<S, JsonFields> for WithTrace {
    fn format_event(
        &self,
        context: &FmtContext<'_, S, JsonFields>,
        mut out: Writer<'_>,
        event: &Event<'_>,
    ) -> fmt::Result {
        // The library's formatter takes no fields of ours, so they go in before its closing brace.
        let mut line = String::new();
        self.json.format_event(context, Writer::new(&mut line), event)?;
        let fields = line.trim_end().strip_suffix('}').ok_or(fmt::Error)?;
        write!(out, r#"{fields},"service":"{}""#, self.role)?;
        if let Some(place) = current_place() {
            write!(out, r#","trace_id":"{}","span_id":"{}""#, place.trace, place.span)?;
        }
        writeln!(out, "}}")
    }
}

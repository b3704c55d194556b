//! Counts each answer that is published. This is the measure of the whole system.

use std::time::Duration;

use plumbline_proto::{Answer, Code, Verdict};
use plumbline_runtime::telemetry::metrics::{self, Outcome};
use plumbline_runtime::telemetry::{Meter, Span};

/// Failures that the asker, a limit that the operator chose, or the state of the data brought about.
const REFUSALS: [Code; 7] = [
    Code::Cancelled,
    Code::AccessDenied,
    Code::TableNotAllowed,
    Code::UnknownHost,
    Code::ScanBudget,
    Code::Quarantined,
    Code::NoReliableFigure,
];

/// Makes every verdict's series, at zero.
pub fn meter() -> Meter {
    for verdict in (1..).map_while(|number| Verdict::try_from(number).ok()) {
        metrics::answers(&name(verdict));
    }
    Meter::answers()
}

pub fn published(meter: &Meter, answer: &Answer) {
    let (verdict, code) = (name(answer.verdict()), answer.error.as_ref().map(|it| &*it.code));
    let outcome = match answer.verdict() {
        Verdict::Failed if !code.is_some_and(|code| REFUSALS.contains(&Code::from(code))) => {
            Outcome::Error
        }
        Verdict::Failed | Verdict::Declined => Outcome::Refused,
        _ => Outcome::Ok,
    };
    let latency = answer.usage.as_ref().map_or(0, |usage| usage.latency_ms);
    meter.observe(outcome, Duration::from_millis(latency.into()));
    metrics::answers(&verdict).inc();
    Span::with_current(|span| {
        span.text("plumbline.verdict", &verdict);
        span.text("plumbline.domain", &answer.domain);
    });
    if outcome == Outcome::Error {
        tracing::warn!(code, domain = answer.domain, "a question failed");
    }
}

fn name(verdict: Verdict) -> String {
    verdict.as_str_name().trim_start_matches("VERDICT_").to_lowercase()
}

//! One piece of work.
//!
//! `tracing-opentelemetry` doesn't fit here. A trace's id is its question's id, which a request learns
//! only after its span has started, and that crate fixes a span's trace when it starts. It also
//! exports log events with their fields, and those must never reach a collector.

use std::fmt::Display;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::{Duration, Instant, SystemTime};

use opentelemetry::trace::{Link, SpanKind, Status};
use opentelemetry::{InstrumentationScope, KeyValue, SpanId, TraceId, Value};
use opentelemetry_sdk::trace::{SpanData, SpanLinks};
use plumbline_proto::{Code, Error};
use tokio::task::futures::TaskLocalFuture;

use crate::telemetry::export;
use crate::telemetry::ids::{Place, new_span_id, trace_of};
use crate::telemetry::metrics::{Meter, Outcome};

tokio::task_local! {
    static CURRENT: Span;
}

/// It ends when its last clone is dropped.
#[derive(Clone)]
pub struct Span(Arc<Inner>);

struct Inner {
    /// A span that never gets one is measured, but not exported.
    trace: OnceLock<TraceId>,
    id: SpanId,
    started: Instant,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    outcome: Outcome,
    meter: Option<Meter>,
    /// Time in a queue, which the meter counts and the span does not.
    waited: Duration,
    is_idle: bool,
    /// Only with a collector.
    detail: Option<Box<Detail>>,
}

struct Detail {
    name: String,
    kind: SpanKind,
    /// The parent if it is in the same trace, and otherwise a link.
    cause: Option<Place>,
    attributes: Vec<KeyValue>,
}

impl Span {
    fn new(kind: SpanKind, name: impl Display, cause: impl FnOnce() -> Option<Place>) -> Self {
        let detail = export::is_on().then(|| {
            Box::new(Detail { name: name.to_string(), kind, cause: cause(), attributes: vec![] })
        });
        let state = Mutex::new(State { detail, ..Default::default() });
        let (trace, id, started) = (OnceLock::new(), new_span_id(), Instant::now());
        Self(Arc::new(Inner { trace, id, started, state }))
    }

    /// Work that begins in this process. It joins the trace of the first question that it writes to.
    pub fn root(kind: SpanKind, name: impl Display, traceparent: Option<&str>) -> Self {
        Self::new(kind, name, || Place::parse(traceparent?))
    }

    /// Work on a question that another process handed over.
    pub fn consumer(name: impl Display, question: &str, traceparent: Option<&str>) -> Self {
        Self::root(SpanKind::Consumer, name, traceparent).within(trace_of(question))
    }

    /// A part of the current span.
    pub fn child(kind: SpanKind, name: impl Display) -> Self {
        let parent = current_place();
        Self::new(kind, name, || parent).within(parent.map(|parent| parent.trace))
    }

    fn within(self, trace: Option<TraceId>) -> Self {
        if let Some(trace) = trace {
            self.0.trace.get_or_init(|| trace);
        }
        self
    }

    /// The span that the task is running under, or else one that is never exported.
    pub fn current() -> Self {
        CURRENT.try_with(Self::clone).unwrap_or_else(|_| Self::root(SpanKind::Internal, "", None))
    }

    /// Acts on the span that the task is running under, if there is one.
    pub fn with_current(act: impl FnOnce(&Self)) {
        CURRENT.try_with(act).ok();
    }

    /// The header for an entry of `question` that the current span writes.
    pub fn traceparent(question: &str) -> Option<String> {
        let span = CURRENT.try_with(Self::clone).ok()?.within(trace_of(question));
        span.state().is_idle = false;
        span.place().map(Place::traceparent)
    }

    /// Makes this the current span while `work` runs.
    pub fn run<F: Future>(&self, work: F) -> TaskLocalFuture<Self, F> {
        CURRENT.scope(self.clone(), work)
    }

    /// As [`Self::run`], for one poll.
    pub fn enter<T>(&self, work: impl FnOnce() -> T) -> T {
        CURRENT.sync_scope(self.clone(), work)
    }

    /// Has `meter` count the span when it ends, as `waited` longer than it was.
    pub fn measure(&self, meter: &Meter, waited: Duration) {
        let mut state = self.state();
        (state.meter, state.waited) = (Some(meter.clone()), waited);
    }

    /// Leaves the span out of traces and metrics, unless it goes on to write an entry or to fail.
    pub fn idle(&self) {
        self.state().is_idle = true;
    }

    pub fn text(&self, key: &'static str, value: impl Display) {
        self.set(key, || value.to_string().into());
    }

    pub fn number(&self, key: &'static str, value: impl Into<i64>) {
        self.set(key, || value.into().into());
    }

    fn set(&self, key: &'static str, value: impl FnOnce() -> Value) {
        if let Some(detail) = &mut self.state().detail {
            detail.attributes.retain(|it| it.key.as_str() != key);
            detail.attributes.push(KeyValue::new(key, value()));
        }
    }

    /// The work failed, through no fault of whoever asked for it. It spends the error budget.
    pub fn fail(&self, code: &str) {
        self.end_as(Outcome::Error, "error.type", code);
    }

    /// The work was rightly turned down.
    pub fn refuse(&self, code: &str) {
        self.end_as(Outcome::Refused, "plumbline.refusal", code);
    }

    /// A failure if the code says that a service or a source let the caller down, or else a refusal.
    pub fn fail_or_refuse(&self, error: &Error) {
        match error.code() {
            Code::Unavailable | Code::SourceUnavailable | Code::Timeout | Code::ModelFailed => {
                self.fail(&error.code)
            }
            _ => self.refuse(&error.code),
        }
    }

    fn end_as(&self, outcome: Outcome, key: &'static str, code: &str) {
        let is_code = code.len() <= 40
            && code.bytes().all(|byte| matches!(byte, b'A'..=b'Z' | b'0'..=b'9' | b'_'));
        if self.state().outcome < outcome {
            self.state().outcome = outcome;
            self.text(key, if is_code { code } else { "_OTHER" });
        }
    }

    fn place(&self) -> Option<Place> {
        Some(Place { trace: *self.0.trace.get()?, span: self.0.id })
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.0.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

pub(crate) fn current_place() -> Option<Place> {
    CURRENT.try_with(Span::place).ok()?
}

impl Drop for Inner {
    fn drop(&mut self) {
        let state = self.state.get_mut().unwrap_or_else(PoisonError::into_inner);
        let (took, has_failed) = (self.started.elapsed(), state.outcome == Outcome::Error);
        if state.is_idle && !has_failed {
            return;
        }
        if let Some(meter) = &state.meter {
            meter.observe(state.outcome, state.waited + took);
        }
        let (Some(detail), Some(&trace)) = (state.detail.take(), self.trace.get()) else { return };
        let Detail { name, kind, cause, attributes } = *detail;
        let parent = cause.filter(|cause| cause.trace == trace);
        let mut links = SpanLinks::default();
        let link = cause.filter(|_| parent.is_none());
        links.links.extend(link.map(|cause| Link::with_context(cause.context(true))));
        let end_time = SystemTime::now();
        export::send(SpanData {
            span_context: Place { trace, span: self.id }.context(false),
            parent_span_id: parent.map_or(SpanId::INVALID, |parent| parent.span),
            parent_span_is_remote: parent.is_some() && kind == SpanKind::Consumer,
            span_kind: kind,
            name: name.into(),
            start_time: end_time - took,
            end_time,
            attributes,
            dropped_attributes_count: 0,
            events: Default::default(),
            links,
            status: if has_failed { Status::error("") } else { Status::Unset },
            instrumentation_scope: InstrumentationScope::builder("plumbline").build(),
        });
    }
}

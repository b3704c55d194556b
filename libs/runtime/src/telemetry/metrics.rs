//! Every metric. A label's values come from the code, the configuration or the context's domains.

use std::sync::atomic::AtomicU64;
use std::sync::{Arc, LazyLock};
use std::time::{Duration, SystemTime};

use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::{ConstGauge, Gauge};
use prometheus_client::metrics::histogram::Histogram;
use prometheus_client::metrics::info::Info;
use prometheus_client::registry::Registry;

use crate::telemetry::Process;

/// Seconds. Each SLO's threshold in `deploy/observability/alerts.yaml` is one of these.
const BUCKETS: [f64; 15] =
    [0.0025, 0.005, 0.01, 0.025, 0.1, 0.25, 1.0, 2.5, 5.0, 10.0, 30.0, 60.0, 120.0, 300.0, 1800.0];

type Labels = Vec<(&'static str, String)>;
type Real = Gauge<f64, AtomicU64>;

fn labels(pairs: &[(&'static str, &str)]) -> Labels {
    pairs.iter().map(|(name, value)| (*name, (*value).to_owned())).collect()
}

/// How a piece of work ended, from best to worst.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd)]
pub enum Outcome {
    #[default]
    Ok,
    Refused,
    Error,
}

struct Timings(Family<Labels, Histogram>);

impl Default for Timings {
    fn default() -> Self {
        Self(Family::new_with_constructor(|| Histogram::new(BUCKETS)))
    }
}

#[derive(Default)]
pub(crate) struct Metrics {
    operations: Timings,
    answers: Timings,
    models: Timings,
    databases: Timings,
    verdicts: Family<Labels, Counter>,
    tokens: Family<Labels, Counter>,
    retries: Family<Labels, Counter>,
    prices: Family<Labels, Real>,
    chores: Family<Labels, Gauge>,
    entries: Family<Labels, Real>,
    lag: Family<Labels, Real>,
    stored: Family<Labels, Real>,
    limits: Family<Labels, Real>,
    dead_letters: Counter,
    pub spans_dropped: Counter,
    pub ready: Gauge,
    pub resident: Gauge,
}

pub(crate) static METRICS: LazyLock<Metrics> = LazyLock::new(Metrics::default);

#[rustfmt::skip]
pub(crate) fn registry(Process { role, domain }: &Process) -> Registry {
    let own = [("role", Some(role)), ("domain", domain.as_ref())].into_iter();
    let own = own.filter_map(|(name, value)| Some((name.into(), value?.clone().into())));
    let (mut all, it) = (Registry::with_prefix_and_labels("plumbline", own), &*METRICS);
    let build = labels(&[("version", env!("CARGO_PKG_VERSION")), ("commit", crate::telemetry::build_commit())]);
    let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs_f64();
    all.register("build", "The program", Info::new(build));
    all.register("start_time_seconds", "When the process started", ConstGauge::new(now));
    all.register("resident_bytes", "Memory in use, on Linux", it.resident.clone());
    all.register("ready", "What /readyz says", it.ready.clone());
    all.register("operation_seconds", "Requests, and entries from their writing on", it.operations.0.clone());
    all.register("answer_seconds", "Questions, from acceptance to answer", it.answers.0.clone());
    all.register("answers", "Answers published", it.verdicts.clone());
    all.register("model_call_seconds", "Model calls, with their retries", it.models.0.clone());
    all.register("model_retries", "Attempts after a call's first", it.retries.clone());
    all.register("model_tokens", "Tokens of the calls that succeeded", it.tokens.clone());
    all.register("model_token_price_dollars", "The price of one token", it.prices.clone());
    all.register("statement_seconds", "Statements sent to a database", it.databases.0.clone());
    all.register("queue_entries", "Unfinished entries", it.entries.clone());
    all.register("queue_lag_seconds", "The age of the oldest entry that no worker has taken", it.lag.clone());
    all.register("store_bytes", "What a stream, or the largest caller, holds", it.stored.clone());
    all.register("store_limit_bytes", "The size at which it is refused more", it.limits.clone());
    all.register("dead_letters", "Entries given up on", it.dead_letters.clone());
    all.register("chore_ok", "Whether background work last succeeded", it.chores.clone());
    all.register("spans_dropped", "Spans that did not reach the collector", it.spans_dropped.clone());
    all
}

/// Counts and times one kind of work by its outcome. Each outcome's series exists from when the
/// meter is made, since Prometheus can't see the rise of a counter that is born at 1.
#[derive(Clone, Debug)]
pub struct Meter(Arc<[Histogram; 3]>);

impl Meter {
    fn new(timings: &Timings, own: &[(&'static str, &str)]) -> Self {
        let series = |outcome| labels(&[own, &[("outcome", outcome)]].concat());
        let outcomes = ["ok", "refused", "error"];
        Self(Arc::new(outcomes.map(|outcome| timings.0.get_or_create_owned(&series(outcome)))))
    }

    /// What a role is there to do, and so what its SLO is about.
    pub fn operation(name: &str) -> Self {
        Self::new(&METRICS.operations, &[("operation", name)])
    }

    pub fn answers() -> Self {
        Self::new(&METRICS.answers, &[])
    }

    pub fn model(id: &str) -> Self {
        Self::new(&METRICS.models, &[("model", id)])
    }

    pub fn database(system: &str) -> Self {
        Self::new(&METRICS.databases, &[("system", system)])
    }

    pub fn observe(&self, outcome: Outcome, took: Duration) {
        self.0[outcome as usize].observe(took.as_secs_f64());
    }
}

pub fn answers(verdict: &str) -> Counter {
    METRICS.verdicts.get_or_create_owned(&labels(&[("verdict", verdict)]))
}

pub fn dead_letters() -> &'static Counter {
    &METRICS.dead_letters
}

pub fn retries(model: &str) -> Counter {
    METRICS.retries.get_or_create_owned(&labels(&[("model", model)]))
}

pub fn spend(model: &str, input: u32, output: u32) {
    for (kind, tokens) in [("input", input), ("output", output)] {
        let series = labels(&[("model", model), ("type", kind)]);
        METRICS.tokens.get_or_create(&series).inc_by(tokens.into());
    }
}

/// US dollars for one token.
pub fn price(model: &str, input: f64, output: f64) {
    for (kind, dollars) in [("input", input), ("output", output)] {
        METRICS.prices.get_or_create(&labels(&[("model", model), ("type", kind)])).set(dollars);
    }
}

/// How work that no request or entry starts has last gone.
pub fn chore(name: &'static str, is_ok: bool) {
    METRICS.chores.get_or_create(&labels(&[("chore", name)])).set(is_ok.into());
}

pub fn store(name: &str, bytes: u64, limit: u64) {
    METRICS.stored.get_or_create(&labels(&[("store", name)])).set(bytes as f64);
    METRICS.limits.get_or_create(&labels(&[("store", name)])).set(limit as f64);
}

/// One queue's unfinished entries.
pub struct Backlog {
    pub queue: String,
    /// That no worker has taken.
    pub waiting: u64,
    pub working: u64,
    /// Put aside on purpose, until a deadline.
    pub held: u64,
    pub lag: Duration,
}

/// Replaces what is known of the queues.
pub fn backlogs(all: &[Backlog]) {
    METRICS.entries.clear();
    METRICS.lag.clear();
    for Backlog { queue, waiting, working, held, lag } in all {
        METRICS.lag.get_or_create(&labels(&[("queue", queue)])).set(lag.as_secs_f64());
        for (state, count) in [("waiting", waiting), ("working", working), ("held", held)] {
            let series = labels(&[("queue", queue), ("state", state)]);
            METRICS.entries.get_or_create(&series).set(*count as f64);
        }
    }
}

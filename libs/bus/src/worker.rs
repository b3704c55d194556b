//! Takes entries from a queue and runs a handler on each: at least once, a bounded number at a time.

use std::collections::BTreeSet;
use std::panic::AssertUnwindSafe;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, anyhow};
use async_nats::jetstream::consumer::PullConsumer;
use async_nats::jetstream::{AckKind, Message};
use futures::stream::FuturesUnordered;
use futures::{FutureExt, StreamExt};
use plumbline_proto::RetryOutcome;
use plumbline_runtime::telemetry::{Span, metrics};
use plumbline_runtime::{CancellationToken, retry};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio::time::{interval_at, sleep, timeout};
use tokio_util::task::TaskTracker;
use tracing::Instrument;

use crate::in_flight::{InFlight, in_slot};
use crate::layout::{ANSWERS, Layout, REFRESH_EVERY, partition_of, prefix_of};
use crate::observe::age;
use crate::store::Stored;
use crate::{Bus, Diagnose, Entry, Identity, Key, Kind};

/// How long a worker may be silent before its entry goes to another.
pub(crate) const ACK_WAIT: Duration = Duration::from_secs(6);
/// After a change of leader, NATS may count a second delivery as the first. An entry younger than this can't
/// have been through an election.
const MIN_ELECTION: Duration = Duration::from_secs(3);
const PROGRESS_EVERY: Duration = Duration::from_secs(2);
const PULL_WAIT: Duration = Duration::from_secs(2);
const MAX_PER_PULL: usize = 64;
/// After this many deliveries, including those that ended in a crash, an entry becomes a dead letter.
const MAX_DELIVERIES: i64 = 8;
/// How often an entry in an unexpected partition is put off while the layout is read again.
const LAYOUT_WAITS: i64 = 3;

/// The entries of one kind that one identity works on. Its replicas share them. A queue of
/// work has a consumer of its name on each partition.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Queue {
    pub(crate) identity: Identity,
    pub(crate) kind: Kind,
}

impl Queue {
    pub(crate) fn of(identity: &Identity) -> Vec<Self> {
        let kinds: &[Kind] = match identity {
            Identity::Admin | Identity::Gateway => &[],
            Identity::DriftDetector => &[Kind::Answer, Kind::Retry],
            Identity::FeedbackIngestor => &[Kind::Answer, Kind::Feedback, Kind::Retry],
            Identity::Surgeon => &[Kind::Case, Kind::Decision, Kind::Retry],
            Identity::Slack => &[Kind::Chat, Kind::Post, Kind::Retry],
            Identity::Router => &[Kind::Accepted, Kind::Referral],
            Identity::Specialist(_) => &[Kind::Task, Kind::Consult],
            Identity::Executor => &[Kind::Request, Kind::Confirmation],
            Identity::Critic => {
                &[Kind::Draft, Kind::Receipt, Kind::Accepted, Kind::Cancel, Kind::Fault]
            }
        };
        kinds.iter().map(|&kind| Self { identity: identity.clone(), kind }).collect()
    }

    pub(crate) fn name(&self) -> String {
        format!("{}-{}", self.identity.user(), self.kind)
    }

    pub(crate) fn streams(&self, layout: &Layout) -> Vec<String> {
        if self.kind.is_work() { layout.work_streams() } else { vec![ANSWERS.to_owned()] }
    }

    pub(crate) fn filter(&self, stream: &str) -> String {
        let is_own = self.kind == Kind::Retry || self.identity.domain().is_some();
        let party = match self.kind {
            // Every other receipt goes to the service that is waiting for it.
            Kind::Receipt => Key::ROUTER.to_owned(),
            _ if is_own => self.identity.party(),
            _ => "*".to_owned(),
        };
        format!("{}.*.{}.{party}.*", prefix_of(stream), self.kind)
    }
}

/// How a handler ended. An error means that the entry is tried again, and in the end dead-lettered.
pub enum Outcome {
    Done,
    /// Deliver it again after this long.
    Later(Duration),
}

/// A service that works on its identity's queues.
pub trait Service: Diagnose + Send + 'static {
    /// May be called more than once for an entry, also at the same time.
    fn handle(&self, entry: Entry) -> impl Future<Output = Result<Outcome>> + Send;
}

impl Bus {
    /// Runs a service and answers its diagnostic calls until `shutdown`, then drains.
    pub async fn serve(
        &self,
        service: Arc<impl Service>,
        shutdown: &CancellationToken,
    ) -> Result<()> {
        let slots = crate::Settings::from_env()?.concurrency;
        let work = self.work(service.clone(), slots, shutdown).map(Ok);
        tokio::try_join!(work, self.serve_diagnostics(&*service, shutdown)).map(drop)
    }

    /// Each queue has `slots` of its own.
    async fn work(&self, service: Arc<impl Service>, slots: usize, shutdown: &CancellationToken) {
        let (tasks, hand_back) = (TaskTracker::new(), CancellationToken::new());
        let in_flight = InFlight::default();
        let worker = Arc::new(Worker { bus: self.clone(), service, tasks, hand_back, in_flight });
        shutdown.run_until_cancelled(worker.pull_all(slots)).await;

        worker.tasks.close();
        if timeout(self.config.drain, worker.tasks.wait()).await.is_err() {
            worker.hand_back.cancel();
            worker.tasks.wait().await;
        }
        self.close().await;
    }
}

struct Worker<S> {
    bus: Bus,
    service: Arc<S>,
    tasks: TaskTracker,
    hand_back: CancellationToken,
    in_flight: InFlight,
}

impl<S: Service> Worker<S> {
    /// Pulls each queue from each of its streams, and from partitions that are added later.
    async fn pull_all(self: &Arc<Self>, slots: usize) {
        let queues = Queue::of(self.bus.identity()).into_iter();
        let queues: Vec<_> = queues.map(|it| (it, Arc::new(Semaphore::new(slots)))).collect();
        let (mut pulls, mut pulled) = (FuturesUnordered::new(), BTreeSet::new());
        let mut pause = Duration::ZERO;
        loop {
            let layout = tokio::select! {
                layout = sleep(pause).then(|()| self.bus.refresh_layout()) => layout,
                Some(()) = pulls.next() => continue,
            };
            pause = if pulled.is_empty() { REFRESH_EVERY / 4 } else { REFRESH_EVERY };
            let layout = match layout {
                Ok(layout) => layout,
                // Once a pull has started, it reports its own failures.
                Err(_) if !pulled.is_empty() => continue,
                Err(error) => {
                    tracing::warn!(error = format!("{error:#}"), "can't take work");
                    continue;
                }
            };
            for (queue, slots) in &queues {
                for stream in queue.streams(&layout) {
                    if pulled.insert((queue.name(), stream.clone())) {
                        pulls.push(self.pull_forever(queue, stream, slots));
                    }
                }
            }
        }
    }

    async fn pull_forever(self: &Arc<Self>, queue: &Queue, stream: String, slots: &Arc<Semaphore>) {
        for delay in retry::delays(Duration::from_millis(100), Duration::from_secs(1)) {
            let Err(error) = self.pull(queue, &stream, slots).await;
            tracing::warn!(queue = queue.name(), error = format!("{error:#}"), "can't take work");
            sleep(delay).await;
        }
    }

    /// Requests only this stream's share of the free slots, so that few entries wait behind slow work.
    async fn pull(
        self: &Arc<Self>,
        queue: &Queue,
        stream: &str,
        slots: &Arc<Semaphore>,
    ) -> Result<std::convert::Infallible> {
        let meter = queue.meter();
        let consumer: PullConsumer =
            self.bus.jetstream.get_consumer_from_stream(queue.name(), stream).await?;
        loop {
            drop(slots.acquire().await?);
            let streams = queue.streams(&self.bus.layout().await?).len();
            let free = (slots.available_permits() / streams).clamp(1, MAX_PER_PULL);
            let mut batch =
                consumer.batch().max_messages(free).expires(PULL_WAIT).messages().await?;
            while let Some(message) = batch.next().await {
                let message = message.map_err(|error| anyhow!(error))?;
                let sequence = message.info().map_or(0, |info| info.stream_sequence);
                // Skip an entry that is already being handled. That handler will ack it.
                let place = (message.subject.to_string(), sequence);
                let Some(held) = self.in_flight.take(place) else { continue };
                let (worker, slots) = (self.clone(), slots.clone());
                let slot = slots.clone().try_acquire_owned().ok();
                let span = tracing::info_span!("entry", subject = message.subject.as_str());
                let traced = queue.span(&message, &meter);
                let task = async move {
                    let ack = worker.settle(&message, slot, slots).await;
                    drop(held);
                    message.ack_with(ack).await.ok();
                };
                self.tasks.spawn(traced.run(task.instrument(span)));
            }
        }
    }

    /// An entry has no slot yet if another partition's took the last one.
    async fn settle(
        &self,
        message: &Message,
        slot: Option<OwnedSemaphorePermit>,
        slots: Arc<Semaphore>,
    ) -> AckKind {
        let Ok(info) = message.info() else { return AckKind::Term };
        let (sequence, deliveries) = (info.stream_sequence, info.delivered);
        let home = self.bus.note_home(&message.subject);
        // A layout that this service has not read yet may have placed the question here.
        if home.is_none() && partition_of(&message.subject).is_some() && deliveries <= LAYOUT_WAITS
        {
            return AckKind::Nak(Some(REFRESH_EVERY));
        }
        let handling = async {
            let slot = match slot {
                Some(slot) => slot,
                None => slots.acquire_owned().await?,
            };
            in_slot(slot, self.handle(message, info.consumer, sequence, deliveries)).await
        };
        let outcome = tokio::select! {
            outcome = handling => outcome,
            never = report_progress(message) => match never {},
            () = self.hand_back.cancelled() => return AckKind::Nak(None),
        };
        let error = match outcome {
            Ok(Outcome::Done) => return AckKind::Ack,
            Ok(Outcome::Later(delay)) => return AckKind::Nak(Some(delay)),
            Err(error) => error,
        };
        let hopeless = error.is::<prost::DecodeError>() || deliveries >= MAX_DELIVERIES;
        Span::with_current(|span| span.fail(if hopeless { "DEAD_LETTER" } else { "RETRIED" }));
        tracing::warn!(error = format!("{error:#}"), deliveries, hopeless, "an entry failed");
        if hopeless && self.dead_letter(&message.subject, sequence, &error).await.is_ok() {
            metrics::dead_letters().inc();
            return AckKind::Term;
        }
        AckKind::Nak(Some(Duration::from_millis(100 << deliveries.clamp(0, 5))))
    }

    async fn handle(
        &self,
        message: &Message,
        queue: &str,
        sequence: u64,
        deliveries: i64,
    ) -> Result<Outcome> {
        anyhow::ensure!(
            deliveries <= MAX_DELIVERIES,
            "its workers stopped repeatedly while handling it"
        );
        let headers = message.headers.clone().unwrap_or_default();
        let stored = Stored::plain(&message.subject, sequence, headers, message.payload.clone());
        let migrated = stored.was_handled_by(queue);
        if migrated == Some(true) {
            return Ok(Outcome::Done);
        }
        let Some(entry) = self.bus.entry(stored).await? else {
            tracing::warn!("ignored an entry that no service wrote");
            return Ok(Outcome::Done);
        };
        let is_old = message.info().is_ok_and(|info| age(info.published) >= MIN_ELECTION);
        let redelivered = deliveries > 1 || is_old || migrated.is_some();
        // A handler's future is large, and would be copied again by each future around it.
        let handling = AssertUnwindSafe(Box::pin(self.run(Entry { redelivered, ..entry })));
        handling.catch_unwind().await.map_err(|_| anyhow!("the handler panicked"))?
    }

    /// Runs the handler. For a retry, it passes the original entry that became a dead letter.
    async fn run(&self, entry: Entry) -> Result<Outcome> {
        if entry.key.kind != Kind::Retry {
            return self.service.handle(entry).await;
        }
        let outcome = self.service.handle(self.bus.retried(&entry).await?).await?;
        if matches!(outcome, Outcome::Done) {
            let done = entry.key.sibling(Kind::Outcome, entry.key.step.clone());
            self.bus.write(&done, &RetryOutcome::default()).await?;
        }
        Ok(outcome)
    }

    async fn dead_letter(&self, subject: &str, sequence: u64, error: &anyhow::Error) -> Result<()> {
        // A fault about a fault would loop; the deadline answers that question.
        let Some(key) = Key::parse(subject).filter(|key| key.kind != Kind::Fault) else {
            return Ok(());
        };
        let identity = self.bus.identity();
        let message = format!("The {} could not handle this question: {error:#}", identity.user());
        self.bus.dead_letter(&identity.party(), &key, sequence, message).await
    }
}

async fn report_progress(message: &Message) -> std::convert::Infallible {
    let mut ticks = interval_at(tokio::time::Instant::now() + PROGRESS_EVERY, PROGRESS_EVERY);
    loop {
        ticks.tick().await;
        message.ack_with(AckKind::Progress).await.ok();
    }
}

//! Monitoring for the bus: a span for each entry that is handled, readiness, and the queues' lag.

use std::time::{Duration, SystemTime};

use anyhow::Result;
use async_nats::connection::State;
use async_nats::jetstream::stream::RawMessageErrorKind;
use async_nats::jetstream::{Message, consumer};
use async_nats::{Request, RequestErrorKind};
use futures::future::{BoxFuture, try_join_all};
use futures::{FutureExt, TryStreamExt};
use plumbline_runtime::telemetry::metrics::{self, Backlog};
use plumbline_runtime::telemetry::{Link, Meter, Span};
use tokio::time::timeout;

use crate::layout::LAYOUT;
use crate::{Bus, Identity, Key, Kind, Queue};

pub(crate) const TRACEPARENT: &str = "traceparent";
/// Under the second that Kubernetes gives a probe by default.
const PROBE_TIMEOUT: Duration = Duration::from_millis(900);
const LAG_TIMEOUT: Duration = Duration::from_secs(3);

/// The header that makes the current span the parent of the work on an entry.
pub(crate) fn traceparent(subject: &str) -> Option<String> {
    let Key { question, kind, .. } = Key::parse(subject)?;
    // These entries belong to a conversation or a session, which has no trace.
    if matches!(kind, Kind::Thread | Kind::Ended) { None } else { Span::traceparent(&question) }
}

impl Queue {
    /// Whether this queue's entries act as timers, which are held until their question's deadline.
    fn holds_entries(&self) -> bool {
        (&self.identity, self.kind) == (&Identity::Critic, Kind::Accepted)
    }

    pub(crate) fn meter(&self) -> Meter {
        Meter::operation(&self.kind.to_string())
    }

    /// The span for one delivery. Its time is measured from when the entry was written, so it includes the wait
    /// in the queue.
    pub(crate) fn span(&self, message: &Message, meter: &Meter) -> Span {
        let question = &Key::parse(&message.subject).map(|key| key.question).unwrap_or_default();
        let parent = message.headers.as_ref().and_then(|headers| headers.get(TRACEPARENT));
        let parent = parent.map(|value| value.as_str());
        let span = Span::consumer(format_args!("process {}", self.kind), question, parent);
        span.text("messaging.system", "nats");
        span.text("messaging.operation.name", "process");
        span.text("messaging.operation.type", "process");
        span.text("messaging.destination.name", self.kind);
        let mut waited = Duration::ZERO;
        if let Ok(info) = message.info() {
            span.text("messaging.consumer.group.name", info.consumer);
            span.text("messaging.message.id", info.stream_sequence);
            span.number("plumbline.deliveries", info.delivered);
            waited = age(info.published);
        }
        if self.holds_entries() {
            span.idle();
            waited = Duration::ZERO;
        }
        span.measure(meter, waited);
        span
    }
}

pub(crate) fn age(time: impl Into<SystemTime>) -> Duration {
    time.into().elapsed().unwrap_or_default()
}

impl Bus {
    /// A connection can look open for minutes after its server has frozen, so the server is asked.
    async fn is_answered(&self) -> bool {
        if self.client.connection_state() != State::Connected {
            return false;
        }
        let subject = format!("$JS.API.DIRECT.GET.CONTEXT.{LAYOUT}");
        let reply = self.client.send_request(subject, Request::new().timeout(Some(PROBE_TIMEOUT)));
        // An installation may wait for its services to be ready before it makes the streams.
        reply.await.err().is_none_or(|error| error.kind() == RequestErrorKind::NoResponders)
    }

    /// Each queue, over all its partitions.
    async fn backlogs(&self) -> Result<Vec<Backlog>> {
        anyhow::ensure!(self.client.connection_state() == State::Connected, "NATS is away");
        let streams = self.layout().await?.ledger_streams();
        let parts = try_join_all(streams.iter().map(|stream| self.backlogs_on(stream))).await?;
        let mut all: Vec<Backlog> = Vec::new();
        for part in parts.into_iter().flatten() {
            match all.iter_mut().find(|it| it.queue == part.queue) {
                Some(sum) => {
                    sum.waiting += part.waiting;
                    sum.working += part.working;
                    sum.held += part.held;
                    sum.lag = sum.lag.max(part.lag);
                }
                None => all.push(part),
            }
        }
        Ok(all)
    }

    async fn backlogs_on(&self, stream: &str) -> Result<Vec<Backlog>> {
        let stream = self.jetstream.get_stream_no_info(stream).await?;
        let queues: Vec<consumer::Info> = stream.consumers().try_collect().await?;
        let timers = Queue::of(&Identity::Critic).into_iter().filter(Queue::holds_entries);
        let timers: Vec<String> = timers.map(|queue| queue.name()).collect();
        try_join_all(queues.into_iter().map(async |queue| {
            let mut lag = Duration::ZERO;
            if queue.num_pending > 0 {
                let next =
                    stream.raw_message_builder().sequence(queue.delivered.stream_sequence + 1);
                match next.next_by_subject(queue.config.filter_subject).send().await {
                    Ok(oldest) => lag = age(oldest.time),
                    Err(error) if error.kind() == RawMessageErrorKind::NoMessageFound => {}
                    Err(error) => return Err(error.into()),
                }
            }
            let taken = queue.num_ack_pending as u64;
            let held = if timers.contains(&queue.name) { taken } else { 0 };
            let (queue, waiting) = (queue.name, queue.num_pending);
            Ok(Backlog { queue, waiting, working: taken - held, held, lag })
        }))
        .await
    }
}

impl Link for Bus {
    fn is_up(&self) -> BoxFuture<'_, bool> {
        async { timeout(PROBE_TIMEOUT, self.is_answered()).await.unwrap_or(false) }.boxed()
    }

    /// The gateway reports every queue, since a queue's lag matters most when its own service is down.
    fn refresh(&self) -> BoxFuture<'_, ()> {
        Box::pin(async {
            if *self.identity() == Identity::Gateway {
                let backlogs =
                    timeout(LAG_TIMEOUT, self.backlogs()).await.ok().and_then(Result::ok);
                metrics::chore("queue_lag", backlogs.is_some());
                metrics::backlogs(&backlogs.unwrap_or_default());
            }
        })
    }
}

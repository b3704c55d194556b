//! Makes restored streams safe to use. The deployment kept running after the backup, so actions that it then
//! took outside Plumbline must not be repeated.

use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use async_nats::jetstream::consumer::PullConsumer;
use bytes::Bytes;
use futures::{StreamExt, TryStreamExt};
use jiff::Timestamp;
use prost::Message;

use crate::layout::ANSWERS;
use crate::space::filler_of;
use crate::store::Stored;
use crate::{Bus, Identity, Key, Kind, Queue};

/// When the streams were last restored, in Unix milliseconds.
const RESTORED: &str = "context.restored";
/// An entry that a worker was handling is delivered again only after its ack wait has passed.
const HOLD_TIMEOUT: Duration = Duration::from_secs(120);

impl Bus {
    /// When the streams were last restored, if ever.
    pub async fn restored_at(&self) -> Result<Option<Timestamp>> {
        Ok(self.latest::<i64>(RESTORED).await?.0.map(Timestamp::from_millisecond).transpose()?)
    }

    /// Returns how many entries it turned into dead letters.
    pub(super) async fn resume(&self) -> Result<usize> {
        for stream in self.layout().await?.ledger_streams() {
            self.catch_up_with_queues(&stream).await?;
        }
        let mut held = 0;
        let acts = |it: &Queue| it.identity == Identity::Slack || it.kind == Kind::Confirmation;
        for queue in [Identity::Executor, Identity::Slack].iter().flat_map(Queue::of).filter(acts) {
            let holding = tokio::time::timeout(HOLD_TIMEOUT, self.hold_back(&queue)).await;
            held +=
                holding.with_context(|| format!("the queue {} never emptied", queue.name()))??;
        }
        self.put(RESTORED, Timestamp::now().as_millisecond().encode_to_vec().into(), None).await?;
        Ok(held)
    }

    /// NATS copies the queues' positions after the messages, so on a busy stream a queue may be past
    /// the end, and would skip the next entries to be written.
    async fn catch_up_with_queues(&self, name: &str) -> Result<()> {
        let stream = self.jetstream.get_stream(name).await?;
        let queues: Vec<_> = stream.consumers().try_collect().await?;
        let furthest = queues.iter().map(|queue| queue.delivered.stream_sequence).max();
        for _ in stream.cached_info().state.last_sequence..furthest.unwrap_or_default() {
            self.put(&filler_of(name), Bytes::new(), None).await?;
        }
        Ok(())
    }

    /// Turns every entry that is waiting in a queue into a dead letter.
    async fn hold_back(&self, queue: &Queue) -> Result<usize> {
        let mut consumer: PullConsumer =
            self.jetstream.get_consumer_from_stream(queue.name(), ANSWERS).await?;
        let (party, mut held) = (queue.identity.party(), 0);
        loop {
            let info = consumer.info().await?;
            if info.num_pending == 0 && info.num_ack_pending == 0 {
                return Ok(held);
            }
            let batch = consumer.batch().max_messages(1).expires(Duration::from_secs(1));
            let Some(message) = batch.messages().await?.next().await else { continue };
            let message = message.map_err(|error| anyhow!(error))?;
            let sequence = message.info().map_err(|error| anyhow!(error))?.stream_sequence;
            let headers = message.headers.clone().unwrap_or_default();
            let stored = Stored::plain(&message.subject, sequence, headers, Bytes::new());
            let was_waiting = stored.was_handled_by(&queue.name()) != Some(true);
            if let Some(key) = Key::parse(&message.subject).filter(|_| was_waiting) {
                let cause =
                    "It was waiting when the backup was made, and may have been done since.";
                self.dead_letter(&party, &key, sequence, cause.to_owned()).await?;
                held += 1;
            }
            message.double_ack().await.map_err(|error| anyhow!(error))?;
        }
    }
}

//! How full each store is, and how much of the stream of answers each caller has.

use std::sync::atomic::Ordering;

use anyhow::{Context, Result};
use bytes::Bytes;
use futures::future::try_join_all;
use plumbline_proto::{Code, Error, SpaceTally};
use plumbline_runtime::telemetry::metrics;

use crate::layout::{ANSWERS, CONTEXT, RECORDS, prefix_of};
use crate::store::Stored;
use crate::{Bus, RecordKind, question_id};

/// The most messages that are counted before the tally is stored.
const MAX_COUNTED: usize = 2000;

/// The size of one stream.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct StreamUsage {
    pub stream: String,
    pub bytes: u64,
    /// At this size, the stream refuses new writes.
    pub limit: u64,
    /// The sequence of its newest message.
    pub last: u64,
}

impl StreamUsage {
    /// From 0 for empty to 1 for full.
    pub fn fraction(&self) -> f64 {
        self.bytes as f64 / self.limit.max(1) as f64
    }

    /// The variable that sets its limit.
    pub fn variable(&self) -> &'static str {
        variable_of(&self.stream)
    }
}

#[derive(Clone, Debug, Default)]
pub struct StorageUsage {
    pub answers: StreamUsage,
    pub records: StreamUsage,
    pub context: StreamUsage,
    /// One for each partition.
    pub work: Vec<StreamUsage>,
}

impl StorageUsage {
    pub fn all(&self) -> impl Iterator<Item = &StreamUsage> {
        [&self.answers, &self.records, &self.context].into_iter().chain(&self.work)
    }
}

fn variable_of(stream: &str) -> &'static str {
    match stream {
        ANSWERS => "PLUMBLINE_LEDGER_BYTES",
        RECORDS | CONTEXT => "PLUMBLINE_RECORDS_BYTES",
        _ => "PLUMBLINE_WORK_BYTES",
    }
}

/// The refusal of a write to a stream that is at its limit.
pub fn storage_full(stream: &str) -> Error {
    let variable = variable_of(stream);
    let message = format!("The stream {stream} is full. The operator can raise {variable}.");
    Error::new(Code::StorageFull, message)
}

/// The subject for a placeholder message, which every queue and reader ignores.
pub(crate) fn filler_of(stream: &str) -> String {
    format!("{}.filler", prefix_of(stream))
}

pub(crate) fn tally_id() -> String {
    question_id(&["tally"])
}

pub(crate) fn charge(tally: &mut SpaceTally, stored: &Stored) {
    if let Some(owner) = stored.owner() {
        *tally.bytes.entry(owner).or_default() += stored.size();
    }
}

/// Takes messages that were removed out of the tally, if it had counted them.
pub(crate) fn refund(tally: &mut SpaceTally, removed: &[Stored]) {
    for stored in removed.iter().filter(|it| it.sequence < tally.next) {
        if let Some(bytes) = stored.owner().and_then(|owner| tally.bytes.get_mut(&owner)) {
            *bytes = bytes.saturating_sub(stored.size());
        }
    }
    tally.bytes.retain(|_, bytes| *bytes > 0);
}

impl Bus {
    pub(crate) async fn fill(&self, stream: &str, limit: u64) -> Result<StreamUsage> {
        let info = self.stream_info(stream).await?;
        let state = info.with_context(|| format!("the stream {stream} is missing"))?.state;
        Ok(StreamUsage {
            stream: stream.into(),
            bytes: state.bytes,
            limit,
            last: state.last_sequence,
        })
    }

    /// Measures every stream, and sets their metrics. It also reads the layout again.
    pub async fn fills(&self) -> Result<StorageUsage> {
        let layout = self.refresh_layout().await?;
        let (streams, limits) = (layout.work_streams(), &layout.0);
        let each = limits.work_bytes / u64::from(layout.partitions());
        let (answers, records, context, work) = tokio::try_join!(
            self.fill(ANSWERS, limits.answer_bytes),
            self.fill(RECORDS, limits.record_bytes),
            self.fill(CONTEXT, limits.record_bytes),
            try_join_all(streams.iter().map(|stream| self.fill(stream, each))),
        )?;
        let fills = StorageUsage { answers, records, context, work };
        fills.all().for_each(|it| metrics::store(&it.stream, it.bytes, it.limit));
        Ok(fills)
    }

    pub fn has_lost_a_write(&self) -> bool {
        self.lost_write.load(Ordering::Relaxed)
    }

    /// Fails unless NATS answers a write to each stream that a question needs. Once its disk has
    /// been full, NATS answers only reads until it is restarted.
    pub async fn check_writes(&self) -> Result<()> {
        let probe =
            async |stream: String| match self.put(&filler_of(&stream), Bytes::new(), None).await {
                Err(error) if !error.is::<Error>() => Err(error),
                _ => Ok(()),
            };
        self.lost_write.store(false, Ordering::Relaxed);
        let streams = self.layout().await?.ledger_streams().into_iter().chain([RECORDS.to_owned()]);
        try_join_all(streams.map(probe)).await.map(drop)
    }

    /// Adds the messages that are not counted yet to the stored tally, and returns it. Replicas share the
    /// tally, so each message is usually read by only one.
    pub async fn count_space(&self) -> Result<SpaceTally> {
        let before: SpaceTally =
            self.record(RecordKind::SPACE, &tally_id()).await?.unwrap_or_default();
        let mut added = SpaceTally { next: before.next.max(1), ..Default::default() };
        let mut count = 0;
        while count < MAX_COUNTED
            && let Some(stored) = self.next(">", added.next).await?
        {
            charge(&mut added, &stored);
            (added.next, count) = (stored.sequence + 1, count + 1);
        }
        if count == 0 {
            return Ok(before);
        }
        let add = |now: Option<SpaceTally>| {
            let mut tally = Some(now.unwrap_or_default()).filter(|it| it.next == before.next)?;
            for (owner, bytes) in &added.bytes {
                *tally.bytes.entry(owner.clone()).or_default() += bytes;
            }
            Some(SpaceTally { next: added.next, ..tally })
        };
        Ok(self.change_record(RecordKind::SPACE, &tally_id(), add).await?.unwrap_or_default())
    }

    /// If it fails, the callers are charged too much until the next sweep.
    pub(crate) async fn refund(&self, removed: &[Stored]) {
        let change = |before: Option<SpaceTally>| {
            let mut tally = before.clone()?;
            refund(&mut tally, removed);
            Some(tally).filter(|it| before.as_ref() != Some(it))
        };
        if let Err(error) = self.change_record(RecordKind::SPACE, &tally_id(), change).await {
            tracing::warn!(error = format!("{error:#}"), "can't update the callers' shares");
        }
    }
}

//! Copies answers and feedback from the ledger to the usage tables. It uses a cursor instead of a queue, so
//! that rows can be sent in batches and a long outage creates no dead letters.

use std::convert::Infallible;
use std::time::Duration;

use anyhow::Result;
use plumbline_bus::{Bus, Identity, Kind, RecordKind, usage_cursor_id};
use plumbline_proto::{UsageBatch, UsageCursor, UsageReply};
use prost::Message;

use crate::prices::Prices;
use crate::records;

const POLL_EVERY: Duration = Duration::from_secs(2);
const TIMEOUT: Duration = Duration::from_secs(30);
const MAX_ENTRIES: usize = 500;
/// A batch of this size plus the largest record still fits in NATS's default message limit.
const FULL_BYTES: usize = 400_000;

pub async fn record_forever(bus: &Bus, prices: &Prices) -> Infallible {
    let (mut has_tables, mut last_failure) = (false, String::new());
    loop {
        let pass = async {
            if !has_tables {
                send(bus, &UsageBatch::default()).await?;
            }
            let newest = bus.newest().await?;
            for kind in [Kind::Answer, Kind::Feedback] {
                while record_batch(bus, prices, kind, newest).await? {}
            }
            anyhow::Ok(())
        };
        let failure = pass.await.err().map(|error| format!("{error:#}")).unwrap_or_default();
        has_tables = failure.is_empty();
        // The writer is optional, so its absence is not a failure.
        let is_ok = has_tables || failure.contains("Set PLUMBLINE_WRITER_USER");
        plumbline_runtime::telemetry::metrics::chore("usage", is_ok);
        if !has_tables && failure != last_failure {
            tracing::warn!(error = failure, "usage waits on the ledger until it can be written");
        }
        last_failure = failure;
        tokio::time::sleep(POLL_EVERY).await;
    }
}

/// Records one batch, and returns whether more may be waiting. `newest` is the ledger's last sequence before
/// the call.
async fn record_batch(bus: &Bus, prices: &Prices, kind: Kind, newest: u64) -> Result<bool> {
    let id = usage_cursor_id(kind);
    let start = bus.record::<UsageCursor>(RecordKind::CURSORS, &id).await?.map_or(1, |it| it.next);
    let (mut batch, mut next, mut taken) = (UsageBatch::default(), start, 0);
    let is_full = loop {
        if taken == MAX_ENTRIES || batch.encoded_len() >= FULL_BYTES {
            break true;
        }
        let Some(entry) = bus.next_of_kind(kind, next).await? else {
            // Move the cursor on anyway. Otherwise each poll for a rare kind of entry would search the same
            // range again.
            next = next.max(newest + 1);
            break false;
        };
        match records::add(bus, prices, &entry, &mut batch).await {
            Err(error) if error.is::<prost::DecodeError>() => {
                tracing::warn!(sequence = entry.sequence, "left an unreadable entry out of usage");
            }
            outcome => outcome?,
        }
        (next, taken) = (entry.sequence + 1, taken + 1);
    };
    if batch != UsageBatch::default() {
        send(bus, &batch).await?;
    }
    if next > start {
        let forward = |stored: Option<UsageCursor>| {
            stored.is_none_or(|it| it.next < next).then_some(UsageCursor { next })
        };
        bus.change_record(RecordKind::CURSORS, &id, forward).await?;
    }
    Ok(is_full)
}

async fn send(bus: &Bus, batch: &UsageBatch) -> Result<()> {
    let reply: UsageReply = bus.ask(&Identity::Executor, "usage", batch, TIMEOUT).await?;
    reply.error.map_or(Ok(()), |error| Err(error.into()))
}

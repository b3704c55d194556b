//! Copies answers and feedback from the ledger to the usage tables. It keeps its place with a cursor,
//! not a queue, so an outage of any length costs no dead letter, and rows go in batches.

use std::convert::Infallible;
use std::time::Duration;

use anyhow::Result;
use plumbline_bus::{Bus, Identity, Kind, Shelf, usage_cursor_id};
use plumbline_proto::{UsageBatch, UsageCursor, UsageReply};
use prost::Message;

use crate::prices::Prices;
use crate::records;

const LOOK_EVERY: Duration = Duration::from_secs(2);
const PATIENCE: Duration = Duration::from_secs(30);
const MOST_ENTRIES: usize = 500;
/// With the largest record on top, a batch is still under NATS's default limit on a message.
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
        // Having no writer is a choice.
        let is_ok = has_tables || failure.contains("Set PLUMBLINE_WRITER_USER");
        plumbline_runtime::telemetry::metrics::chore("usage", is_ok);
        if !has_tables && failure != last_failure {
            tracing::warn!(error = failure, "usage waits on the ledger until it can be written");
        }
        last_failure = failure;
        tokio::time::sleep(LOOK_EVERY).await;
    }
}

/// Whether more may be waiting. The ledger had reached `newest` before the call.
async fn record_batch(bus: &Bus, prices: &Prices, kind: Kind, newest: u64) -> Result<bool> {
    let id = usage_cursor_id(kind);
    let start = bus.record::<UsageCursor>(Shelf::CURSORS, &id).await?.map_or(1, |it| it.next);
    let (mut batch, mut next, mut taken) = (UsageBatch::default(), start, 0);
    let is_full = loop {
        if taken == MOST_ENTRIES || batch.encoded_len() >= FULL_BYTES {
            break true;
        }
        let Some(entry) = bus.next_of_kind(kind, next).await? else {
            // Or else each look for a rare kind would search all that came since the last of it.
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
        bus.change_record(Shelf::CURSORS, &id, forward).await?;
    }
    Ok(is_full)
}

async fn send(bus: &Bus, batch: &UsageBatch) -> Result<()> {
    let reply: UsageReply = bus.ask(&Identity::Executor, "usage", batch, PATIENCE).await?;
    reply.error.map_or(Ok(()), |error| Err(error.into()))
}

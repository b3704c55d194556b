//! Tracks the entries that a worker is handling, and the queue slot that each one occupies.

use std::cell::Cell;
use std::collections::HashSet;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use tokio::sync::OwnedSemaphorePermit;

/// A handler that waits longer than this for another service releases its slot.
const WAIT_IN_SLOT: Duration = Duration::from_millis(500);

tokio::task_local! {
    static SLOT: Cell<Option<OwnedSemaphorePermit>>;
}

/// Releases this handler's slot, so that the queue's next entry can start. Call it before waiting for something
/// that is down, so that unrelated work continues.
pub fn free_slot() {
    SLOT.try_with(Cell::take).ok();
}

/// Waits for a reply from another service, and calls [`free_slot`] if it is slow to come.
pub async fn free_slot_if_slow<F: Future>(reply: F) -> F::Output {
    let mut reply = std::pin::pin!(reply);
    if let Ok(reply) = tokio::time::timeout(WAIT_IN_SLOT, &mut reply).await {
        return reply;
    }
    free_slot();
    reply.await
}

/// Runs `work`, which holds the slot until it ends or calls [`free_slot`].
pub(crate) fn in_slot<F: Future>(
    slot: OwnedSemaphorePermit,
    work: F,
) -> impl Future<Output = F::Output> {
    SLOT.scope(Cell::new(Some(slot)), work)
}

/// The subjects and sequences of the entries that are being handled. After an outage NATS delivers them all
/// again, because it received no progress reports. Handling one twice would pay for its model call twice.
#[derive(Clone, Default)]
pub(crate) struct InFlight(Arc<Mutex<HashSet<Place>>>);

type Place = (String, u64);

pub(crate) struct Held(InFlight, Place);

impl InFlight {
    /// Returns `None` if the entry is already being handled.
    pub fn take(&self, place: Place) -> Option<Held> {
        let is_new = self.0.lock().unwrap_or_else(PoisonError::into_inner).insert(place.clone());
        is_new.then(|| Held(self.clone(), place))
    }
}

impl Drop for Held {
    fn drop(&mut self) {
        self.0.0.lock().unwrap_or_else(PoisonError::into_inner).remove(&self.1);
    }
}

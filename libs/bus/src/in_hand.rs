//! What a worker holds while it handles an entry: the entry itself, and one of its queue's slots.

use std::cell::Cell;
use std::collections::HashSet;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use tokio::sync::OwnedSemaphorePermit;

/// A wait for another service that takes longer than this gives its slot up.
const WAIT_IN_SLOT: Duration = Duration::from_millis(500);

tokio::task_local! {
    static SLOT: Cell<Option<OwnedSemaphorePermit>>;
}

/// Lets the queue's next entry in. A handler calls it before it waits for something that is down, so
/// that work which doesn't need that thing goes on.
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

/// The subjects and sequences of the entries in hand. NATS hears no progress while it is away, and so delivers
/// them all again when it is back. A second handler would pay again for the first one's model call.
#[derive(Clone, Default)]
pub(crate) struct InHand(Arc<Mutex<HashSet<Place>>>);

type Place = (String, u64);

pub(crate) struct Held(InHand, Place);

impl InHand {
    /// `None` if the entry is in hand already.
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

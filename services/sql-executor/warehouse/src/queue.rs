//! Bounds the queries on one host, and serves waiting users in turn.

use std::collections::HashMap;
use std::sync::{Arc, Weak};

use plumbline_proto::{Code, Error};
use tokio::sync::{Mutex, OwnedSemaphorePermit, Semaphore};

use crate::{Job, Result, job};

/// The right to run one query. It can be shared with the task that stops that query.
pub(crate) type Slot = Arc<OwnedSemaphorePermit>;

pub(crate) struct Queue {
    slots: Arc<Semaphore>,
    /// Only the holder of a user's lock waits for a slot, so one user's burst delays another by
    /// one query at most.
    turns: Mutex<HashMap<String, Weak<Mutex<()>>>>,
}

impl Queue {
    pub fn new(slots: usize) -> Self {
        Self { slots: Arc::new(Semaphore::new(slots)), turns: Mutex::default() }
    }

    pub async fn enter(&self, job: &Job) -> Result<Slot> {
        let turn = self.turn(&job.user).await;
        let wait = async {
            let _turn = turn.lock().await;
            self.slots.clone().acquire_owned().await.map(Arc::new).map_err(|_| job::cancelled())
        };
        job.bound(wait).await.map_err(|error| match error.code() {
            Code::Timeout => Error::new(
                Code::Timeout,
                "Time ran out before the query's turn came. Try again when the database is less busy.",
            ),
            _ => error,
        })
    }

    async fn turn(&self, user: &str) -> Arc<Mutex<()>> {
        let mut turns = self.turns.lock().await;
        turns.retain(|_, turn| turn.strong_count() > 0);
        let turn = turns.get(user).and_then(Weak::upgrade).unwrap_or_default();
        turns.insert(user.to_owned(), Arc::downgrade(&turn));
        turn
    }
}

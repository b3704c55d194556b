//! Bounds the exports that run at once. One lasts as long as its client takes to read it, so
//! without a bound a few slow clients would hold every query slot of a host.

use std::collections::HashMap;
use std::sync::{Arc, Weak};

use tokio::sync::{Mutex, OwnedSemaphorePermit, Semaphore};

use crate::{Job, Result, job};

pub(crate) struct ExportSlots {
    all: Arc<Semaphore>,
    most_for_a_user: usize,
    users: Mutex<HashMap<String, Weak<Semaphore>>>,
}

impl ExportSlots {
    /// Exports get half as many slots as a host has, and one user gets half of those.
    pub fn new(host_slots: usize) -> Self {
        let all = Arc::new(Semaphore::new((host_slots / 2).max(1)));
        Self { all, most_for_a_user: (host_slots / 4).max(1), users: Mutex::default() }
    }

    pub async fn enter(&self, job: &Job) -> Result<[OwnedSemaphorePermit; 2]> {
        let own = self.of_user(&job.user).await;
        let take =
            async |slots: Arc<Semaphore>| slots.acquire_owned().await.map_err(|_| job::cancelled());
        job.bound(async { Ok([take(own).await?, take(self.all.clone()).await?]) }).await
    }

    async fn of_user(&self, user: &str) -> Arc<Semaphore> {
        let mut users = self.users.lock().await;
        users.retain(|_, slots| slots.strong_count() > 0);
        let known = users.get(user).and_then(Weak::upgrade);
        let slots = known.unwrap_or_else(|| Arc::new(Semaphore::new(self.most_for_a_user)));
        users.insert(user.to_owned(), Arc::downgrade(&slots));
        slots
    }
}

//! What most queries need to know of their tables, kept for a while.

use std::collections::HashMap;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use plumbline_proto::Error;
use plumbline_warehouse::Job;
use tokio::time::Instant;

const KEPT: Duration = Duration::from_secs(15);
const MOST_ENTRIES: usize = 4096;

/// Row policies make even a table's span depend on who asks.
type Key = (u32, Vec<String>, Option<String>, String);

pub struct Cache<T> {
    entries: Mutex<HashMap<Key, (Instant, T)>>,
    kept: Duration,
}

impl<T: Clone> Default for Cache<T> {
    fn default() -> Self {
        Self::keeping(KEPT)
    }
}

impl<T: Clone> Cache<T> {
    pub fn keeping(kept: Duration) -> Self {
        Self { entries: Mutex::default(), kept }
    }

    /// What `sql` gave lately for the same host and rights, or else what `load` gives.
    pub async fn get(
        &self,
        job: &Job,
        sql: &str,
        load: impl Future<Output = Result<T, Error>>,
    ) -> Result<T, Error> {
        let key = (job.host_id, job.groups.clone(), job.domain_role.clone(), sql.to_owned());
        let is_fresh = |at: &Instant| at.elapsed() < self.kept;
        if let Some((_, value)) = self.entries().get(&key).filter(|(at, _)| is_fresh(at)) {
            return Ok(value.clone());
        }
        let value = load.await?;
        let mut entries = self.entries();
        if entries.len() >= MOST_ENTRIES {
            entries.clear();
        } else if entries.len() == entries.capacity() {
            entries.retain(|_, (at, _)| is_fresh(at));
        }
        entries.insert(key, (Instant::now(), value.clone()));
        Ok(value)
    }

    pub fn clear(&self) {
        self.entries().clear();
    }

    fn entries(&self) -> MutexGuard<'_, HashMap<Key, (Instant, T)>> {
        self.entries.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

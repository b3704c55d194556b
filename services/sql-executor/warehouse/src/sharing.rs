//! Lets callers with the same rights share one run of a statement that they send at the same time.
//! No result is kept once its run has ended.

use std::collections::HashMap;
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use plumbline_proto::{Code, USAGE};
use plumbline_sql::Hidden;
use tokio::sync::watch;
use tokio::time::Instant;

use crate::{Guarded, Job, Result, Rows, Warehouse};

/// A run that began longer ago may lack rows that the caller has seen elsewhere.
const JOIN_WITHIN: Duration = Duration::from_secs(2);

/// All that a result depends on.
#[derive(PartialEq, Eq, Hash)]
struct Key {
    host_id: u32,
    is_usage: bool,
    roles: Vec<String>,
    hidden: Hidden,
    sql: String,
}

type Outcome = Option<Result<Rows>>;

/// When each run began, and what it is about to give.
#[derive(Default)]
pub(crate) struct Scans(Mutex<HashMap<Key, (Instant, watch::Sender<Outcome>)>>);

/// Ends a run, also one that is dropped halfway.
struct Leader<'a>(&'a Scans, watch::Sender<Outcome>);

impl Drop for Leader<'_> {
    fn drop(&mut self) {
        let mut runs = self.0.0.lock().unwrap_or_else(PoisonError::into_inner);
        runs.retain(|_, (_, sender)| !sender.same_channel(&self.1));
    }
}

impl Scans {
    /// Leads a new run, or else follows the one that is under way.
    fn join(&self, key: Key) -> Result<Leader<'_>, watch::Receiver<Outcome>> {
        let mut runs = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, run)) = runs.get(&key).filter(|(began, _)| began.elapsed() < JOIN_WITHIN) {
            return Err(run.subscribe());
        }
        let sender = watch::Sender::new(None);
        runs.insert(key, (Instant::now(), sender.clone()));
        Ok(Leader(self, sender))
    }
}

impl Warehouse {
    /// Like [`Self::run`], for a statement with no parameters that reads no replica of its own choice.
    pub async fn run_shared(&self, job: &Job, guarded: &Guarded) -> Result<Rows> {
        loop {
            let key = Key {
                host_id: job.host_id,
                is_usage: job.domain == USAGE,
                roles: self.roles(job)?,
                hidden: job.hidden.clone(),
                sql: guarded.sql().to_owned(),
            };
            let mut run = match self.scans.join(key) {
                Ok(leader) => {
                    let outcome = self.run(job, guarded).await;
                    if leader.1.receiver_count() > 0 {
                        leader.1.send_replace(Some(outcome.clone()));
                    }
                    return outcome;
                }
                Err(run) => run,
            };
            let ended =
                async { Ok(run.wait_for(Option::is_some).await.ok().and_then(|it| it.clone())) };
            match job.bound(ended).await? {
                // The rest of the id names the caller who ran it.
                Some(Ok(rows)) => {
                    let end = rows.query_id.rsplit(':').next().unwrap_or_default();
                    return Ok(Rows { query_id: format!("%:{end}"), ..rows });
                }
                Some(Err(error)) if ![Code::Cancelled, Code::Timeout].contains(&error.code()) => {
                    return Err(error);
                }
                // That caller gave up, or had less time.
                _ => {}
            }
        }
    }
}

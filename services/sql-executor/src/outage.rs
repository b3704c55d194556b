//! A question's query waits for a database that is restarting, and not for one that stays down.

use std::collections::HashMap;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use plumbline_proto::source_call::Kind as Call;
use plumbline_proto::{Code, Error, Receipt};
use plumbline_runtime::retry;
use plumbline_warehouse::is_outage;
use tokio::time::{Instant, sleep};

use crate::Executor;
use crate::grant::Grant;

/// Once a database has been away for this long, its queries fail at once.
const LONGEST_OUTAGE: Duration = Duration::from_secs(60);
/// After this share of the question's time, a specialist would have none left to use a result.
const RETRY_UNTIL: f64 = 0.65;

/// A ClickHouse host's number, or `None` for PostgreSQL.
type Database = Option<u32>;

/// When each database that is away was first and last found so.
#[derive(Default)]
pub struct Outages(Mutex<HashMap<Database, (Instant, Instant)>>);

impl Outages {
    /// Notes that the database is away, and says whether it is still worth waiting for.
    fn is_recent(&self, database: Database, now: Instant) -> bool {
        let mut outages = self.all();
        let (first, last) = outages.entry(database).or_insert((now, now));
        // It may have been back in between, with nobody asking.
        if now - *last > LONGEST_OUTAGE {
            *first = now;
        }
        *last = now;
        now - *first < LONGEST_OUTAGE
    }

    fn all(&self) -> MutexGuard<'_, HashMap<Database, (Instant, Instant)>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Executor {
    pub async fn open_patiently(&self, grant: &Grant, call: &Call) -> Result<Receipt, Error> {
        let database = match call {
            Call::Sql(call) if call.postgres => None,
            Call::Sql(_) | Call::Metric(_) | Call::Lookup(_) | Call::Describe(_) => {
                Some(grant.job.host_id)
            }
            // A tool may write, or be asked precisely whether a host is up.
            _ => return self.open_source(grant, call).await,
        };
        let mut delays = retry::delays(Duration::from_millis(100), Duration::from_secs(2));
        loop {
            let error = match self.open_source(grant, call).await {
                Ok(receipt) => {
                    self.outages.all().remove(&database);
                    return Ok(receipt);
                }
                Err(error) if self.is_away(grant, &error).await => error,
                Err(error) => return Err(error),
            };
            let (now, delay) = (Instant::now(), delays.next().unwrap_or_default());
            let has_time = now + delay < grant.accepted.instant_at(RETRY_UNTIL);
            if !(self.outages.is_recent(database, now) && has_time) {
                return Err(error);
            }
            plumbline_bus::free_slot();
            sleep(delay).await;
        }
    }

    /// A server that shuts down cancels its queries, just as an operator's `KILL QUERY` does, and
    /// then says that it has no such table.
    async fn is_away(&self, grant: &Grant, error: &Error) -> bool {
        let was_killed = error.code == Code::Cancelled && !grant.job.cancel.is_cancelled();
        let is_suspect = was_killed || error.code == Code::SqlError;
        is_outage(error) || (is_suspect && !self.warehouse.is_up(&grant.job).await)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_database_is_waited_for_in_the_first_minute_of_each_outage() {
        let (outages, start) = (Outages::default(), Instant::now());
        let at =
            |host, seconds| outages.is_recent(Some(host), start + Duration::from_secs(seconds));
        assert_eq!([at(0, 0), at(0, 59), at(0, 61), at(0, 120)], [true, true, false, false]);
        assert!(at(1, 120) && at(0, 200));
    }
}

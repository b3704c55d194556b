//! On whose behalf a statement runs, and until when.

use std::time::Duration;

use plumbline_proto::{Code, Error};
use plumbline_sql::Hidden;
use tokio::time::{Instant, sleep_until};
use tokio_util::sync::CancellationToken;
use uuid::Uuid;

use crate::Result;

/// How long a status check or a fence may take.
const CHECK_TIME: Duration = Duration::from_secs(5);

#[derive(Clone, Debug)]
pub struct Job {
    pub host_id: u32,
    pub question_id: String,
    pub domain: String,
    pub user: String,
    pub groups: Vec<String>,
    /// The ClickHouse role to run under, unless callers' groups are mapped to roles.
    pub domain_role: Option<String>,
    /// The tables that may be read, each as `db.table` or `db.*`.
    pub tables: Vec<String>,
    pub hidden: Hidden,
    pub deadline: Instant,
    pub cancel: CancellationToken,
}

impl Job {
    /// A short job of the executor's own.
    pub(crate) fn own(purpose: &str) -> Self {
        Self {
            host_id: 0,
            question_id: purpose.to_owned(),
            domain: String::new(),
            user: "plumbline".to_owned(),
            groups: Vec::new(),
            domain_role: None,
            tables: Vec::new(),
            hidden: Hidden::new(),
            deadline: Instant::now() + CHECK_TIME,
            cancel: CancellationToken::new(),
        }
    }

    /// The same job, with at most `time` left.
    pub(crate) fn within(&self, time: Duration) -> Self {
        Self { deadline: Instant::now() + time.min(self.time_left()), ..self.clone() }
    }

    pub(crate) fn time_left(&self) -> Duration {
        self.deadline.saturating_duration_since(Instant::now())
    }

    /// Awaits `work` until the deadline or the cancel.
    pub(crate) async fn bound<T>(&self, work: impl Future<Output = Result<T>>) -> Result<T> {
        if self.cancel.is_cancelled() {
            return Err(cancelled());
        }
        if self.time_left().is_zero() {
            return Err(timeout());
        }
        // Work comes first, so that a row that is at hand sets no timer.
        tokio::select! {
            biased;
            result = work => result,
            () = self.cancel.cancelled() => Err(cancelled()),
            () = sleep_until(self.deadline) => Err(timeout()),
        }
    }

    /// A LIKE pattern for the id of any query that Plumbline sends for this job's domain.
    pub fn domain_query_ids(&self) -> String {
        format!("%:{}:%:________", self.domain)
    }

    /// A new id that names the job, since it is the one label that every kind of reader may set.
    pub(crate) fn query_id(&self) -> String {
        let plain = |text: &str| -> String {
            let shown =
                |c: char| if c.is_alphanumeric() || "-_.@+| ".contains(c) { c } else { '_' };
            text.chars().take(100).map(shown).collect()
        };
        let labels = [&self.question_id, &self.domain, &self.user].map(|label| plain(label));
        format!("{}:{:08x}", labels.join(":"), Uuid::new_v4().as_fields().0)
    }
}

pub(crate) fn timeout() -> Error {
    Error::new(
        Code::Timeout,
        "The query ran out of time. Narrow it to a shorter period or fewer rows, or aggregate \
         before joining.",
    )
}

pub(crate) fn cancelled() -> Error {
    Error::new(Code::Cancelled, "The query was cancelled.")
}

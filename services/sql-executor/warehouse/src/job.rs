//! On whose behalf a statement runs, and until when.

use std::time::Duration;

use plumbline_proto::{Code, Error};
use plumbline_sql::Hidden;
use tokio::time::{Instant, sleep_until};
use tokio_util::sync::CancellationToken;
use uuid::Uuid;

use crate::{Replica, Result};

/// How long a status check or a fence may take.
const CHECK_TIME: Duration = Duration::from_secs(5);

#[derive(Clone, Debug)]
pub struct Job {
    pub host_id: u32,
    /// The replica behind that host whose system tables are read, in place of the host's own.
    pub replica: Option<Replica>,
    /// Its statements are Plumbline's own look at the server, and no use of the data by an asker.
    pub is_probe: bool,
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
    /// A LIKE pattern for the id of any probe.
    pub const PROBE_IDS: &str = "%:probe:________";

    /// A short job of the executor's own.
    pub(crate) fn own(purpose: &str) -> Self {
        Self {
            host_id: 0,
            replica: None,
            is_probe: true,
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

    /// The same job, with its statements marked as probes.
    pub fn probing(&self) -> Self {
        Self { is_probe: true, ..self.clone() }
    }

    /// A new id that names the job, since it is the one label that every kind of reader may set.
    pub(crate) fn query_id(&self) -> String {
        let plain = |text: &str| -> String {
            let shown =
                |c: char| if c.is_alphanumeric() || "-_.@+| ".contains(c) { c } else { '_' };
            text.chars().take(100).map(shown).collect()
        };
        let labels = [&self.question_id, &self.domain, &self.user].map(|label| plain(label));
        let mark = if self.is_probe { ":probe" } else { "" };
        format!("{}{mark}:{:08x}", labels.join(":"), Uuid::new_v4().as_fields().0)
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

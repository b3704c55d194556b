//! The parts of an accepted question that every service reads.

use std::time::Duration;

use anyhow::{Context as _, Result};
use jiff::{Timestamp, ZonedDateTime};
use plumbline_proto::{Acceptance, AskRequest, Caller, Exchange, Pointers};
use tokio::time::Instant;

/// An `Acceptance` whose required fields have been checked.
#[derive(Clone, Debug)]
pub struct Accepted {
    pub request: AskRequest,
    pub caller: Caller,
    pub accepted_at: Timestamp,
    pub deadline: Timestamp,
    pub pointers: Pointers,
    pub history: Vec<Exchange>,
    /// The failed question that this one asks again, or empty.
    pub retry_of: String,
    pub is_investigation: bool,
    /// The asker's "now", in their time zone.
    pub now: ZonedDateTime,
}

impl Accepted {
    pub fn new(acceptance: Option<Acceptance>) -> Result<Self> {
        let acceptance = acceptance.context("the acceptance is missing")?;
        let request = acceptance.request.context("the acceptance has no request")?;
        Ok(Self {
            now: request.as_of.parse::<Timestamp>()?.in_tz(&request.timezone)?,
            request,
            caller: acceptance.caller.context("the acceptance has no caller")?,
            accepted_at: Timestamp::from_millisecond(acceptance.accepted_at_ms)?,
            deadline: Timestamp::from_millisecond(acceptance.deadline_ms)?,
            pointers: acceptance.context.unwrap_or_default(),
            history: acceptance.history,
            retry_of: acceptance.retry_of,
            is_investigation: acceptance.investigation,
        })
    }

    pub fn time_left(&self) -> Duration {
        self.deadline.duration_since(Timestamp::now()).try_into().unwrap_or_default()
    }

    pub fn deadline_instant(&self) -> Instant {
        self.instant_at(1.0)
    }

    /// The moment at which this fraction of the question's time is spent.
    pub fn instant_at(&self, fraction: f64) -> Instant {
        let moment =
            self.accepted_at + self.deadline.duration_since(self.accepted_at).mul_f64(fraction);
        Instant::now()
            + Duration::try_from(moment.duration_since(Timestamp::now())).unwrap_or_default()
    }
}

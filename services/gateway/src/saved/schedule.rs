//! When a saved question is due: a cron expression, in a time zone.

use std::time::Duration;

use croner::Cron;
use jiff::Timestamp;
use plumbline_proto::{Code, Error};

const MOST_BYTES: usize = 256;
/// Enough runs to meet every gap within a minute and within an hour.
const GAPS_CHECKED: usize = 130;

pub struct Schedule(Cron);

fn invalid(message: impl Into<String>) -> Error {
    Error::new(Code::InvalidSchedule, message)
}

impl Schedule {
    pub fn parse(text: &str) -> Result<Self, Error> {
        let cron = (text.len() <= MOST_BYTES).then(|| text.parse().ok()).flatten();
        cron.map(Self).ok_or_else(|| {
            invalid("schedule must be a cron expression, such as \"0 9 * * MON-FRI\" or @hourly.")
        })
    }

    /// The first time at which it is due that is later than `moment`.
    pub fn after(&self, moment: Timestamp, zone: &str) -> Result<Timestamp, Error> {
        let second = Timestamp::from_second(moment.as_second()).and_then(|it| it.in_tz(zone));
        let second = second.map_err(|error| invalid(error.to_string()))?;
        let next = self.0.find_next_occurrence(&second, false).map(|next| next.timestamp());
        next.ok().filter(|next| *next > moment).ok_or_else(|| invalid("The schedule is never due."))
    }

    /// Refuses a schedule that is never due, or that runs more often than the operator allows.
    pub fn check_gaps(&self, now: Timestamp, zone: &str, least: Duration) -> Result<(), Error> {
        let mut due = self.after(now, zone)?;
        for _ in 0..GAPS_CHECKED {
            let Ok(next) = self.after(due, zone) else { break };
            if next.duration_since(due).unsigned_abs() < least {
                let seconds = least.as_secs_f64();
                return Err(invalid(format!("Runs must be at least {seconds} seconds apart.")));
            }
            due = next;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn runs(schedule: &str, from: &str) -> [String; 2] {
        let (schedule, mut due) = (Schedule::parse(schedule).unwrap(), from.parse().unwrap());
        [(); 2].map(|()| {
            due = schedule.after(due, "Europe/Paris").unwrap();
            due.to_string()
        })
    }

    #[test]
    fn a_time_of_day_comes_once_a_day_whatever_the_clocks_do() {
        let weekdays = runs("0 9 * * MON-FRI", "2026-03-27T07:59:59.5Z");
        assert_eq!(weekdays, ["2026-03-27T08:00:00Z", "2026-03-30T07:00:00Z"]);
        let skipped = runs("30 2 * * *", "2026-03-28T12:00:00Z");
        assert_eq!(skipped, ["2026-03-29T01:00:00Z", "2026-03-30T00:30:00Z"]);
        let repeated = runs("30 2 * * *", "2026-10-24T12:00:00Z");
        assert_eq!(repeated, ["2026-10-25T00:30:00Z", "2026-10-26T01:30:00Z"]);
    }

    #[test]
    fn a_schedule_goes_on_from_within_the_hour_that_is_repeated() {
        let often = runs("*/15 * * * *", "2026-10-25T01:20:00Z");
        assert_eq!(often, ["2026-10-25T01:30:00Z", "2026-10-25T01:45:00Z"]);
        assert_eq!(runs("30 2 * * *", "2026-10-25T01:10:00Z")[1], "2026-10-27T01:30:00Z");
    }

    #[test]
    fn what_is_no_schedule_never_due_or_too_frequent_is_refused() {
        let check = |text| {
            Schedule::parse(text)?.check_gaps(Timestamp::now(), "UTC", Duration::from_secs(60))
        };
        for text in ["", "daily", "61 * * * *", "0 0 30 2 *", "0,59 0 9 * * *"] {
            assert_eq!(check(text).expect_err(text).code, "INVALID_SCHEDULE");
        }
        assert_eq!([check("* * * * *"), check("@hourly")], [Ok(()), Ok(())]);
    }
}

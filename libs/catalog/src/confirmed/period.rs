//! A period of whole days, as a confirmed question's parameter.

use jiff::ToSpan;
use jiff::civil::{Date, DateTime, Time};
use plumbline_proto::Period;

#[derive(Clone, Copy)]
pub struct Days {
    start: Date,
    /// Not included.
    end: Date,
}

/// The day of a date, or of a time that is midnight.
pub fn day(text: &str) -> Option<Date> {
    let time: DateTime = text.parse().ok().filter(|_| is_time(text))?;
    (time.time() == Time::midnight()).then(|| time.date())
}

/// Whether the text begins with a year and a month.
pub fn is_time(text: &str) -> bool {
    text.get(..7).is_some_and(|month| format!("{month}-01").parse::<Date>().is_ok())
}

impl Days {
    pub fn of(period: &Period) -> Option<Self> {
        Some(Self { start: day(&period.start)?, end: day(&period.end)? })
    }

    /// In the order of `Confirmed::BOUNDS`.
    pub fn bounds(self) -> [Date; 3] {
        [self.start, self.end, self.end.saturating_sub(1.day())]
    }

    pub fn count(self) -> i32 {
        (self.end - self.start).get_days()
    }

    /// What two periods must share for a query that was written for one to hold for the other.
    pub fn shape(self) -> String {
        let Self { start, end } = self;
        let months = (end.year() - start.year()) * 12 + i16::from(end.month() - start.month());
        match (months, self.count()) {
            (_, 1) => "day".to_owned(),
            (_, 7) => format!("week from {:?}", start.weekday()),
            (_, days) if start.day() != 1 || end.day() != 1 => format!("{days} days"),
            (1, _) => "month".to_owned(),
            (3, _) if start.month() % 3 == 1 => "quarter".to_owned(),
            (12, _) if start.month() == 1 => "year".to_owned(),
            _ => format!("{months} months"),
        }
    }
}

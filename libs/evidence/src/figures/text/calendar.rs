//! Points in time, and runs of whole days, so that periods of any length can be compared.

use std::cmp::Ordering;

use plumbline_language::date::{self, Date};

/// As much of a point in time as was written.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash, Debug)]
pub struct Moment {
    pub year: Option<u32>,
    pub quarter: Option<u32>,
    pub month: Option<u32>,
    pub day: Option<u32>,
    pub hour: Option<u32>,
    pub minute: Option<u32>,
    /// Monday is 1.
    pub weekday: Option<u32>,
}

impl From<Date> for Moment {
    fn from(date: Date) -> Self {
        let [quarter, month, day] = [date.quarter, date.month, date.day].map(|it| Some(it? as u32));
        Self { year: date.year.map(|it| it as u32), quarter, month, day, ..Self::default() }
            .completed()
    }
}

impl Moment {
    /// The date at the start of an ISO 8601 text, whatever time or offset follows.
    pub fn iso(text: &str) -> Option<Self> {
        let day = text.get(..10).filter(|it| it.find('-') == Some(4))?;
        date::in_digits(day).pop().filter(|it| it.day.is_some()).map(Self::from)
    }

    /// Adds the fields that follow from the others.
    pub fn completed(mut self) -> Self {
        self.quarter = self.quarter.or(self.month.map(|month| month.div_ceil(3)));
        self.weekday = self.day_number().map(|days| (days + 2) % 7 + 1).or(self.weekday);
        self
    }

    /// Days since 1 March of year 0, a Wednesday.
    pub fn day_number(&self) -> Option<u32> {
        let (year, month, day) = (self.year?, self.month?, self.day?);
        let year = year.checked_sub(u32::from(month < 3))?;
        let leap_days = year / 4 - year / 100 + year / 400;
        (year * 365 + leap_days + (153 * ((month + 9) % 12) + 2) / 5 + day).checked_sub(1)
    }

    /// Months since January of year 0.
    pub fn month_number(&self) -> Option<u32> {
        (self.year? * 12 + self.month?).checked_sub(1)
    }

    /// Compares the fields that both have. `None` when they share none.
    pub fn compare(&self, other: &Self) -> Option<Ordering> {
        let fields = |it: &Self| [it.year, it.quarter, it.month, it.day, it.hour, it.minute];
        let weekdays = (self.weekday.filter(|_| self.day.is_none()), other.weekday);
        let pairs = fields(self).into_iter().zip(fields(other)).chain([weekdays]);
        pairs.filter_map(|(ours, theirs)| Some(ours?.cmp(&theirs?))).reduce(Ordering::then)
    }
}

/// From the first day to the last, numbered as [`Moment::day_number`] does.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Days {
    pub first: u32,
    pub last: u32,
}

impl Days {
    pub const ALWAYS: Self = Self { first: 0, last: u32::MAX };

    pub fn one(day: u32) -> Self {
        Self { first: day, last: day }
    }

    /// `count` months, from one that is numbered as [`Moment::month_number`] does.
    pub fn months(from: u32, count: u32) -> Option<Self> {
        let start = |months: u32| {
            let (year, month) = (Some(months / 12), Some(months % 12 + 1));
            Moment { year, month, day: Some(1), ..Moment::default() }.day_number()
        };
        Some(Self { first: start(from)?, last: start(from + count)? - 1 })
    }

    /// The day, month, quarter or year that a moment names. `year` stands in if it has none.
    pub fn of(moment: Moment, year: Option<u32>) -> Option<Self> {
        let dated = Moment { year: moment.year.or(year), ..moment };
        match (moment.quarter, moment.month, moment.day) {
            (_, _, Some(_)) => dated.day_number().map(Self::one),
            (_, Some(_), None) => Self::months(dated.month_number()?, 1),
            (Some(quarter), None, None) => Self::months(dated.year? * 12 + quarter * 3 - 3, 3),
            (None, None, None) => Self::months(moment.year? * 12, 12),
        }
    }

    /// The shortest run that holds both.
    pub fn with(self, other: Self) -> Self {
        Self { first: self.first.min(other.first), last: self.last.max(other.last) }
    }

    pub fn shared(self, other: Self) -> Option<Self> {
        let (first, last) = (self.first.max(other.first), self.last.min(other.last));
        (first <= last).then_some(Self { first, last })
    }

    /// Equal but for the day that a time zone can add at either end.
    pub fn is_about(self, other: Self) -> bool {
        self.first.abs_diff(other.first) <= 1 && self.last.abs_diff(other.last) <= 1
    }

    /// The years of its ends and their neighbours, for a date that was written without one.
    pub fn years(self) -> impl Iterator<Item = u32> {
        let ends = [self.first, self.last].into_iter().filter(|day| (1..u32::MAX).contains(day));
        ends.map(|day| (f64::from(day) / 365.2425) as u32)
            .flat_map(|year| year.max(2) - 1..=year + 1)
    }
}

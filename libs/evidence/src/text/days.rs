//! Dates as runs of whole days, so that periods of any length can be compared.

use super::dates::Moment;

/// From the first day to the last, numbered as [`Moment::days`] does.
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

    /// `count` months, from one that is counted from January of year 0.
    pub fn months(from: u32, count: u32) -> Option<Self> {
        let start = |months: u32| {
            let (year, month) = (Some(months / 12), Some(months % 12 + 1));
            Moment { year, month, day: Some(1), ..Moment::default() }.days()
        };
        Some(Self { first: start(from)?, last: start(from + count)? - 1 })
    }

    /// The day, month, quarter or year that a moment names. `year` stands in if it has none.
    pub fn of(moment: Moment, year: Option<u32>) -> Option<Self> {
        let own = moment.year.or(year)?;
        match (moment.quarter, moment.month, moment.day) {
            (_, Some(_), Some(_)) => Moment { year: Some(own), ..moment }.days().map(Self::one),
            (_, Some(month), None) => Self::months((own * 12 + month).checked_sub(1)?, 1),
            (Some(quarter), None, None) => Self::months(own * 12 + quarter * 3 - 3, 3),
            (None, None, None) => Self::months(moment.year? * 12, 12),
            (_, None, Some(_)) => None,
        }
    }

    pub fn hull(self, other: Self) -> Self {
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

/// The date at the start of an ISO 8601 text, whatever time or offset follows.
pub fn iso(text: &str) -> Option<Moment> {
    let mut fields = text.get(..10)?.split('-').map(|field| field.parse::<u32>().ok());
    let (year, month, day) = (fields.next()?, fields.next()?, fields.next()?);
    let is_valid =
        (1..=9999).contains(&year?) && (1..=12).contains(&month?) && (1..=31).contains(&day?);
    is_valid.then(|| Moment { year, month, day, ..Moment::default() }.completed())
}

/// The last day before an excluded end.
pub fn day_before_end(text: &str) -> Option<u32> {
    let is_midnight = text.get(11..19).is_none_or(|time| time == "00:00:00");
    iso(text)?.days()?.checked_sub(is_midnight.into())
}

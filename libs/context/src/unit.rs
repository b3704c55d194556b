//! Units of time.

use jiff::ToSpan;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A unit of time, shortest first.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, Serialize, JsonSchema,
)]
#[serde(rename_all = "lowercase")]
pub enum Unit {
    Millisecond,
    Second,
    Minute,
    Hour,
    Day,
    Week,
    Month,
    Quarter,
    Year,
}

const NAMES: [(Unit, &str); 9] = [
    (Unit::Millisecond, "millisecond"),
    (Unit::Second, "second"),
    (Unit::Minute, "minute"),
    (Unit::Hour, "hour"),
    (Unit::Day, "day"),
    (Unit::Week, "week"),
    (Unit::Month, "month"),
    (Unit::Quarter, "quarter"),
    (Unit::Year, "year"),
];

impl Unit {
    pub fn name(self) -> &'static str {
        NAMES[self as usize].1
    }

    /// From its name in the singular, in any letter case.
    pub fn named(word: &str) -> Option<Self> {
        NAMES.iter().find(|(_, name)| name.eq_ignore_ascii_case(word)).map(|(unit, _)| *unit)
    }

    /// `count` must be small enough for a span: under 19,000 for years.
    pub fn times(self, count: i32) -> jiff::Span {
        match self {
            Self::Millisecond => count.milliseconds(),
            Self::Second => count.seconds(),
            Self::Minute => count.minutes(),
            Self::Hour => count.hours(),
            Self::Day => count.days(),
            Self::Week => count.weeks(),
            Self::Month => count.months(),
            Self::Quarter => (count * 3).months(),
            Self::Year => count.years(),
        }
    }

    /// Whether each bucket of `other` is made of whole buckets of this unit.
    pub fn fits_in(self, other: Self) -> bool {
        self == other || self < other && self != Self::Week
    }
}

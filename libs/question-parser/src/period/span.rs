//! Spans of local time, and the calendar arithmetic on them.

use jiff::civil::{Date, DateTime, Time};
use plumbline_proto::Grain;

/// How long a span is, in the unit by which it repeats.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Length {
    Months(i64),
    Days(i64),
    Minutes(i64),
    #[default]
    Unknown,
}

impl Length {
    pub fn of(count: i64, unit: Grain) -> Self {
        match unit {
            Grain::Minute => Self::Minutes(count),
            Grain::Hour => Self::Minutes(count * 60),
            Grain::Day => Self::Days(count),
            Grain::Week => Self::Days(count * 7),
            Grain::Month => Self::Months(count),
            Grain::Quarter => Self::Months(count * 3),
            Grain::Year => Self::Months(count * 12),
            Grain::Unspecified => Self::Unknown,
        }
    }

    /// The time that is this length later, `times` over.
    pub fn add(self, time: DateTime, times: i64) -> Option<DateTime> {
        let span = match self {
            Self::Months(count) => jiff::Span::new().try_months(count * times),
            Self::Days(count) => jiff::Span::new().try_days(count * times),
            Self::Minutes(count) => jiff::Span::new().try_minutes(count * times),
            Self::Unknown => return None,
        };
        time.checked_add(span.ok()?).ok().filter(|time| time.year() > 0)
    }
}

/// From `start` up to but not including `end`. The default is all time.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Span {
    pub start: Option<DateTime>,
    pub end: Option<DateTime>,
    pub length: Length,
    /// The current week, month or the like, cut off at the end of today.
    pub running: bool,
    /// For the start and the end: it is the second time that the clocks show this, as they went back.
    pub repeated: [bool; 2],
}

impl Span {
    pub fn starting(start: DateTime, length: Length) -> Option<Self> {
        Some(Self {
            start: Some(start),
            end: Some(length.add(start, 1)?),
            length,
            ..Self::default()
        })
    }

    pub fn day(date: Date) -> Option<Self> {
        Self::starting(date.into(), Length::Days(1))
    }

    pub fn between(start: Option<DateTime>, end: Option<DateTime>) -> Self {
        let length = match (start, end) {
            (Some(start), Some(end)) => {
                let months = |t: DateTime| i64::from(t.year()) * 12 + i64::from(t.month());
                let minutes = end.duration_since(start).as_mins();
                if start.time() != Time::MIN || end.time() != Time::MIN {
                    Length::Minutes(minutes)
                } else if start.day() == 1 && end.day() == 1 {
                    Length::Months(months(end) - months(start))
                } else {
                    Length::Days(minutes / (24 * 60))
                }
            }
            _ => Length::Unknown,
        };
        Self { start, end, length, ..Self::default() }
    }

    /// The same stretch of an earlier week, month or year. `None` if the two would overlap.
    pub fn back(self, by: Length) -> Option<Self> {
        let (start, end) = (self.start?, self.end?);
        let day = Length::Days(1);
        // The last day is what moves, so that 30 March goes to the whole of 28 February.
        let earlier_end = match (by, self.length) {
            (Length::Months(_), Length::Months(_)) if !self.running => by.add(end, -1)?,
            (Length::Months(_), _) => day.add(by.add(day.add(end, -1)?, -1)?, 1)?,
            _ => by.add(end, -1)?,
        };
        let start_then = Some(by.add(start, -1)?);
        let earlier =
            Self { start: start_then, end: Some(earlier_end), repeated: [false; 2], ..self };
        (earlier_end <= start).then_some(earlier)
    }

    pub fn days(self) -> Option<i64> {
        Some(self.end?.duration_since(self.start?).as_hours() / 24)
    }
}

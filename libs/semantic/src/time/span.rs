//! A period of local time, and its name in words.

use jiff::civil::{Date, DateTime, Time};
use jiff::fmt::temporal::{Pieces, PiecesOffset};
use jiff::tz::{Offset, TimeZone};
use jiff::{Timestamp, ToSpan};
use plumbline_context::Unit;
use plumbline_proto::{Error, Period};

use crate::invalid;

pub type Days = std::ops::Range<jiff::civil::Date>;

/// The start is included and the end is not. The default is all time.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Span {
    pub start: Option<DateTime>,
    pub end: Option<DateTime>,
    /// For a start or an end that a change of clocks repeats: which of the two it is.
    pub offsets: [Option<Offset>; 2],
}

impl Span {
    pub fn parse(period: Option<&Period>, zone: &TimeZone) -> Result<Self, Error> {
        let Some(period) = period else { return Ok(Self::default()) };
        let (start, end) = (bound(&period.start, zone)?, bound(&period.end, zone)?);
        let span = Self {
            start: start.map(|(at, _)| at),
            end: end.map(|(at, _)| at),
            offsets: [start, end].map(|bound| bound?.1),
        };
        if matches!(span.instants(zone), [Some(start), Some(end)] if start >= end) {
            return Err(invalid(
                "A period must start before it ends. The end is not included, so one day ends on the next.",
            ));
        }
        Ok(span)
    }

    pub fn between(start: Option<DateTime>, end: Option<DateTime>) -> Self {
        Self { start, end, offsets: [None; 2] }
    }

    pub fn of_days(days: &Days) -> Self {
        Self::between(Some(days.start.into()), Some(days.end.into()))
    }

    /// Whether any part of these days is in it.
    pub fn touches(self, days: &Days) -> bool {
        self.start.is_none_or(|start| start < days.end.into())
            && self.end.is_none_or(|end| end > days.start.into())
    }

    /// Earlier by each of these lengths in turn.
    pub fn back(self, lengths: &[(i32, Unit)]) -> Self {
        let back =
            |at| lengths.iter().fold(at, |at: DateTime, it| at.saturating_sub(it.1.times(it.0)));
        Self::between(self.start.map(back), self.end.map(back))
    }

    /// The part of it that is in the other too.
    pub fn within(self, other: Self) -> Self {
        Self::between(self.start.max(other.start), self.end.into_iter().chain(other.end).min())
    }

    /// The shortest span that holds both.
    pub fn hull(self, other: Self) -> Self {
        let end = self.end.zip(other.end).map(|(a, b)| a.max(b));
        if self == other { self } else { Self::between(self.start.min(other.start), end) }
    }

    /// Its start and its end. A time that is repeated and has no offset is the earlier of the two.
    pub fn instants(&self, zone: &TimeZone) -> [Option<Timestamp>; 2] {
        [(self.start, self.offsets[0]), (self.end, self.offsets[1])].map(
            |(at, offset)| match offset {
                Some(offset) => offset.to_timestamp(at?).ok(),
                None => zone.to_timestamp(at?).ok(),
            },
        )
    }

    /// As a query gives it.
    pub fn written(&self) -> Period {
        let [start, end] = [self.start, self.end].map(|bound| match bound {
            Some(at) if at.time() == Time::midnight() => at.date().to_string(),
            other => other.map(|at| at.to_string()).unwrap_or_default(),
        });
        Period { start, end }
    }

    pub fn is_all_time(&self) -> bool {
        *self == Self::default()
    }

    /// The last day that the span touches.
    pub fn last_day(&self) -> Option<Date> {
        self.end.map(|end| end.saturating_sub(1.second()).date())
    }

    /// Whether the span touches any day from `first` to `last`.
    pub fn overlaps(&self, first: Option<Date>, last: Option<Date>) -> bool {
        self.start.zip(last).is_none_or(|(start, last)| start.date() <= last)
            && self.last_day().zip(first).is_none_or(|(end, first)| end >= first)
    }

    pub fn is_whole_days(&self) -> bool {
        self.start.iter().chain(&self.end).all(|bound| bound.time() == Time::midnight())
    }

    /// Such as `in March 2026` or `since 1 May 2026`. With a fiscal year, "Q1" and "2026" would be
    /// ambiguous, so their days are given.
    pub fn words(&self, is_fiscal: bool) -> String {
        let [from, until] =
            [(self.start, self.offsets[0]), (self.end, self.offsets[1])].map(|(at, offset)| {
                let offset = offset.map(|offset| format!(" (UTC{offset})")).unwrap_or_default();
                at.map(moment).unwrap_or_default() + &offset
            });
        match (self.start, self.last_day()) {
            (Some(start), Some(last)) if self.is_whole_days() => {
                days(start.date(), last, is_fiscal)
            }
            (Some(_), Some(_)) => format!("from {from} until {until}"),
            (Some(_), None) => format!("since {from}"),
            (None, Some(_)) => format!("before {until}"),
            (None, None) => "over all time".to_owned(),
        }
    }
}

fn bound(text: &str, zone: &TimeZone) -> Result<Option<(DateTime, Option<Offset>)>, Error> {
    if text.is_empty() {
        return Ok(None);
    }
    let read = |pieces: Pieces| {
        let at = pieces.date().to_datetime(pieces.time().unwrap_or_default());
        let is_plain = at.subsec_nanosecond() == 0
            && pieces.time_zone_annotation().is_none()
            && pieces.offset() != Some(PiecesOffset::Zulu);
        let is_zones = |it: Offset| it.to_timestamp(at).is_ok_and(|at| zone.to_offset(at) == it);
        let offset = pieces.to_numeric_offset();
        let is_repeated = zone.to_ambiguous_timestamp(at).is_ambiguous();
        (is_plain && offset.is_none_or(is_zones)).then_some((at, offset.filter(|_| is_repeated)))
    };
    match Pieces::parse(text).ok().and_then(read) {
        Some(bound) if (1900..2299).contains(&bound.0.year()) => Ok(Some(bound)),
        Some(_) => Err(invalid(format!(
            "`{text}` is outside the years 1900 to 2298. Leave that end empty for no bound."
        ))),
        None => Err(invalid(format!(
            "`{text}` is no local time. Write YYYY-MM-DD or YYYY-MM-DDTHH:MM:SS, with no offset \
             other than the time zone's own."
        ))),
    }
}

fn days(first: Date, last: Date, is_fiscal: bool) -> String {
    let whole_months =
        first.day() == 1 && last == last.last_of_month() && first.year() == last.year();
    match last.month() - first.month() + 1 {
        _ if first == last => format!("on {}", day(first)),
        1 if whole_months => format!("in {}", first.strftime("%B %Y")),
        3 if whole_months && !is_fiscal && last.month() % 3 == 0 => {
            format!("in Q{} {}", last.month() / 3, last.year())
        }
        12 if whole_months && !is_fiscal => format!("in {}", first.year()),
        _ => format!("from {} to {}", day(first), day(last)),
    }
}

fn day(date: Date) -> String {
    date.strftime("%-d %B %Y").to_string()
}

/// Such as `1 May 2026` or `1 May 2026 14:30`.
pub fn moment(at: DateTime) -> String {
    match (at.hour(), at.minute(), at.second()) {
        (0, 0, 0) => day(at.date()),
        (_, _, 0) => format!("{} {}", day(at.date()), at.strftime("%H:%M")),
        _ => format!("{} {}", day(at.date()), at.strftime("%H:%M:%S")),
    }
}

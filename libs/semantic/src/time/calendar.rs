//! The buckets of a unit, in the asker's zone and the context's calendar.

use jiff::civil::{Date, DateTime, Weekday};
use jiff::tz::TimeZone;
use jiff::{SignedDuration, Timestamp, ToSpan, ZonedDateTime};
use plumbline_context::{Unit, WeekStart};
use plumbline_proto::Error;

use super::Span;
use crate::lists::distinct;
use crate::{Setting, invalid};

/// The asker's time zone, with the spelling that ClickHouse needs.
#[derive(Clone, Debug)]
pub struct Zone {
    pub name: String,
    pub rules: TimeZone,
}

pub fn zone(setting: &Setting) -> Result<Zone, Error> {
    let asked = Some(setting.timezone).filter(|name| !name.is_empty());
    let name = asked.unwrap_or(&setting.context.settings.timezone);
    let unknown = || invalid(format!("`{name}` is no time zone. Use a name such as Europe/Paris."));
    let rules = TimeZone::get(name).map_err(|_| unknown())?;
    Ok(Zone { name: rules.iana_name().ok_or_else(unknown)?.to_owned(), rules })
}

#[derive(Clone, Debug)]
pub struct Calendar {
    pub zone: Zone,
    pub week_start: WeekStart,
    /// The month in which the year starts.
    pub year_start: i8,
    pub now: Option<Timestamp>,
    /// The query's periods were cut short, to compare them like for like.
    pub is_cut: bool,
}

/// When a table's rows begin and end.
#[derive(Clone, Copy, Debug)]
pub struct Extent {
    pub first: Timestamp,
    pub last: Timestamp,
    /// Nearly every day in between has rows, so a day before or after is missing, not empty.
    pub is_dense: bool,
}

/// Buckets that follow one another.
#[derive(Clone, Debug, PartialEq)]
pub struct Buckets {
    pub unit: Unit,
    pub first: ZonedDateTime,
    pub count: i64,
}

impl Calendar {
    pub fn new(setting: &Setting, now: Option<Timestamp>) -> Result<Self, Error> {
        let settings = &setting.context.settings;
        let (week_start, year_start) = (settings.week_start, settings.fiscal_year_start);
        Ok(Self { zone: zone(setting)?, week_start, year_start, now, is_cut: false })
    }

    pub fn is_fiscal(&self) -> bool {
        self.year_start != 1
    }

    pub fn local(&self, at: Timestamp) -> ZonedDateTime {
        at.to_zoned_datetime(self.zone.rules.clone())
    }

    pub fn words(&self, span: Span) -> String {
        span.words(self.is_fiscal())
    }

    /// The first day of the bucket that holds this day.
    pub fn first_day(&self, day: Date, unit: Unit) -> Date {
        let week_start = match self.week_start {
            WeekStart::Monday => Weekday::Monday,
            WeekStart::Sunday => Weekday::Sunday,
        };
        let months = (day.month() - self.year_start).rem_euclid(12);
        match unit {
            Unit::Week => day.saturating_sub(day.weekday().since(week_start).days()),
            Unit::Month => day.first_of_month(),
            Unit::Quarter => day.first_of_month().saturating_sub((months % 3).months()),
            Unit::Year => day.first_of_month().saturating_sub(months.months()),
            _ => day,
        }
    }

    /// The start of the bucket that holds this local time.
    pub fn floor(&self, at: DateTime, unit: Unit) -> DateTime {
        match unit {
            Unit::Millisecond | Unit::Second => {
                at.date().at(at.hour(), at.minute(), at.second(), 0)
            }
            Unit::Minute => at.date().at(at.hour(), at.minute(), 0, 0),
            Unit::Hour => at.date().at(at.hour(), 0, 0, 0),
            _ => self.first_day(at.date(), unit).into(),
        }
    }

    /// The first start of a bucket that is not before this local time.
    pub fn ceiling(&self, at: DateTime, unit: Unit) -> DateTime {
        let start = self.floor(at, unit);
        if start == at { at } else { start.saturating_add(unit.max(Unit::Second).times(1)) }
    }

    /// The whole buckets that hold the span.
    pub fn widened(&self, span: Span, unit: Unit) -> Span {
        let start = span.start.map(|at| self.floor(at, unit));
        Span::between(start, span.end.map(|at| self.ceiling(at, unit)))
    }

    /// The start of the bucket that holds this instant.
    pub fn bucket_of(&self, at: Timestamp, unit: Unit) -> ZonedDateTime {
        let at = self.local(at);
        let start = self.floor(at.datetime(), unit);
        match unit < Unit::Day {
            true => at.saturating_sub(at.datetime().duration_since(start)),
            false => start.to_zoned_datetime(self.zone.rules.clone()).unwrap_or(at),
        }
    }

    /// Whether the period has begun and is not over.
    pub fn is_running(&self, span: Span) -> bool {
        let [start, end] = span.instants(&self.zone.rules);
        let minute = SignedDuration::from_mins(1);
        self.now.is_some_and(|now| {
            start.is_some_and(|it| it <= now) && end.is_none_or(|it| it + minute >= now)
        })
    }

    /// The starts of the buckets that the period cuts short or that are still under way, and of those
    /// in which the daily data of `extent` begins or ends.
    pub fn clipped(&self, period: Span, unit: Unit, extent: Option<Extent>) -> Vec<ZonedDateTime> {
        let [start, end] = period.instants(&self.zone.rules);
        let is_inside =
            |at: &Timestamp| start.is_none_or(|it| it <= *at) && end.is_none_or(|it| *at < it);
        let cuts = |at: Timestamp| Some(self.bucket_of(at, unit)).filter(|it| it.timestamp() < at);
        let under_way = self.now.filter(is_inside).map(|now| self.bucket_of(now, unit));
        let mut all: Vec<_> = [start, end].into_iter().flatten().filter_map(cuts).collect();
        all.extend(under_way);
        if let Some(extent) = extent.filter(|extent| extent.is_dense) {
            let ends =
                [(extent.first, 0), (extent.last, 1)].into_iter().filter(|it| is_inside(&it.0));
            let ends =
                ends.map(|(at, days)| (at, self.local(at).date().saturating_add(days.days())));
            let cut = ends.filter(|(_, edge)| self.first_day(*edge, unit) != *edge);
            all.extend(cut.map(|(at, _)| self.bucket_of(at, unit)));
        }
        all.sort();
        distinct(all)
    }

    /// The period's buckets in which there could be rows. With `until_now`, they go on past the last row.
    pub fn buckets(&self, period: Span, unit: Unit, extent: Extent, until_now: bool) -> Buckets {
        let [start, end] = period.instants(&self.zone.rules);
        let last = self.now.filter(|_| until_now).map_or(extent.last, |now| now.max(extent.last));
        let end = end.and_then(|end| end.checked_sub(1.second()).ok());
        let first = self.bucket_of(start.map_or(extent.first, |it| it.max(extent.first)), unit);
        let last = self.bucket_of(end.map_or(last, |end| end.min(last)), unit);
        let months = |at: &ZonedDateTime| i64::from(at.year()) * 12 + i64::from(at.month());
        let days = last.date().duration_since(first.date()).as_hours() / 24;
        let steps = match unit {
            Unit::Millisecond => last.duration_since(&first).as_secs().saturating_mul(1000) + 999,
            Unit::Second => last.duration_since(&first).as_secs(),
            Unit::Minute => last.duration_since(&first).as_mins(),
            Unit::Hour => last.duration_since(&first).as_hours(),
            Unit::Day => days,
            Unit::Week => days / 7,
            Unit::Month => months(&last) - months(&first),
            Unit::Quarter => (months(&last) - months(&first)) / 3,
            Unit::Year => (months(&last) - months(&first)) / 12,
        };
        Buckets { unit, first, count: (steps + 1).max(0) }
    }

    /// How an answer names the bucket that starts on this day.
    pub fn bucket_name(&self, first: Date, unit: Unit) -> String {
        let last = first.saturating_add(unit.times(1)).saturating_sub(1.day());
        match unit {
            Unit::Month => first.strftime("%B %Y").to_string(),
            Unit::Quarter | Unit::Year if self.is_fiscal() => {
                format!("{} to {}", first.strftime("%B %Y"), last.strftime("%B %Y"))
            }
            Unit::Quarter => format!("Q{} {}", (first.month() + 2) / 3, first.year()),
            Unit::Year => first.year().to_string(),
            _ => first.to_string(),
        }
    }
}

/// Whether this length is always a whole number of buckets.
pub fn is_whole_buckets((count, unit): (i32, Unit), bucket: Unit) -> bool {
    let (length, one) = (unit.times(count), bucket.times(1));
    let months = |it: jiff::Span| i32::from(it.get_years()) * 12 + it.get_months();
    bucket.fits_in(unit)
        || unit >= Unit::Month && bucket > unit && months(length) % months(one) == 0
        || (unit, bucket) == (Unit::Day, Unit::Week) && count % 7 == 0
}

impl Buckets {
    pub fn span(&self) -> Span {
        let (start, count) = (self.first.datetime(), i32::try_from(self.count).unwrap_or_default());
        Span::between(Some(start), Some(start.saturating_add(self.unit.times(count))))
    }
}

impl Extent {
    /// From the first row of any of these to the last.
    pub fn of_all(extents: impl IntoIterator<Item = Self>) -> Option<Self> {
        extents.into_iter().reduce(|a, b| Self {
            first: a.first.min(b.first),
            last: a.last.max(b.last),
            is_dense: a.is_dense && b.is_dense,
        })
    }
}

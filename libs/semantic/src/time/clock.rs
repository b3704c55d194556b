//! Periods and grains in the asker's zone, for each type that a time can have.

use jiff::civil::{Date, DateTime, Time, Weekday};
use jiff::tz::TimeZone;
use jiff::{SignedDuration, Timestamp, ToSpan, ZonedDateTime};
use plumbline_context::{Unit, WeekStart};
use plumbline_proto::Error;

use super::{Buckets, Calendar, Span};
use crate::sql::{Type, literal, operand};
use crate::table::{Encoding, Resolution, Timing};
use crate::{invalid, no_figure};

/// The years that `Date` and `DateTime` both hold, in any zone.
const NARROW_YEARS: std::ops::Range<i16> = 1971..2106;
/// No time zone is further from UTC.
const FURTHEST_ZONE: SignedDuration = SignedDuration::from_hours(14);
const MOST_BUCKETS: i64 = 100_000;

/// A time in SQL, with what is known of it.
pub struct Clock<'a> {
    calendar: &'a Calendar,
    /// The table that holds it.
    table: String,
    pub sql: String,
    timing: Timing,
    found: Type,
}

impl<'a> Clock<'a> {
    /// `found` is the type of the timing's SQL.
    pub fn new(
        calendar: &'a Calendar,
        table: &str,
        timing: Timing,
        found: Type,
    ) -> Result<Self, Error> {
        let time = &timing.sql;
        if !found.may_be(&["Date"]) {
            let advice = match found.is_number() {
                true => format!(
                    "toDateTime({time}, 'UTC') for seconds since 1970, or YYYYMMDDToDate({time}) for \
                     digits such as 20260502"
                ),
                false => format!("parseDateTimeBestEffort({time}, 'UTC')"),
            };
            return Err(no_figure(format!(
                "The time of {} is a {}. Its owner must convert it in `time`, as with {advice}.",
                table, found.family
            )));
        }
        Ok(Self { calendar, table: table.to_owned(), sql: operand(&timing.sql), timing, found })
    }

    /// A day, with no time of day.
    pub fn is_date(&self) -> bool {
        self.found.is_date()
    }

    pub fn is_in_seconds(&self) -> bool {
        self.found.family == "DateTime"
    }

    /// The day that holds it, in the asker's zone.
    pub fn day(&self) -> String {
        let function = if self.found.is_any(&["DateTime64"]) { "toDate32" } else { "toDate" };
        match self.is_date() {
            true => self.sql.clone(),
            false => format!("{function}({}, {})", self.sql, literal(&self.calendar.zone.name)),
        }
    }

    /// As a `DateTime` or finer. A day is its midnight in the asker's zone.
    pub fn timestamp(&self) -> String {
        match self.is_date() {
            true => format!("toDateTime64({}, 0, {})", self.sql, literal(&self.calendar.zone.name)),
            false => self.sql.clone(),
        }
    }

    /// In the asker's zone, and in a type that doesn't wrap around at 1970 or 2106.
    pub fn widened(&self) -> String {
        let (time, zone) = (&self.sql, literal(&self.calendar.zone.name));
        match self.found.family.as_str() {
            "Date" | "Date32" => format!("toDate32({time})"),
            "DateTime" => format!("toDateTime64({time}, 0, {zone})"),
            _ => format!("toTimeZone({time}, {zone})"),
        }
    }

    pub fn may_be_null(&self) -> bool {
        self.found.nullable
    }

    fn too_fine(&self) -> Error {
        let (holds, unit) = match self.timing.resolution {
            Some(Resolution::Hour) => ("a total for each hour", "hours".to_owned()),
            Some(Resolution::Week(day)) => ("a total for each week", format!("weeks from {day:?}")),
            Some(Resolution::Month) => ("a total for each month", "months".to_owned()),
            None => ("dates, not times of day", "days".to_owned()),
        };
        let table = &self.table;
        let cause = match self.calendar.is_cut {
            true => " An unfinished period can't be compared like for like.",
            false => "",
        };
        no_figure(format!("{table} holds {holds}.{cause} Ask for whole {unit}."))
    }

    /// Whether no stored row lies on both sides of this time.
    fn is_edge(&self, at: DateTime, instant: Timestamp) -> bool {
        let is_midnight = at.time() == Time::midnight();
        match self.timing.resolution {
            Some(Resolution::Hour) => instant.as_second() % 3600 == 0,
            Some(Resolution::Week(day)) => is_midnight && at.weekday() == day,
            Some(Resolution::Month) => is_midnight && at.day() == 1,
            None => is_midnight || !self.found.is_date(),
        }
    }

    /// The time itself is compared with constants, so that partitions and keys can prune.
    pub fn within(&self, span: Span) -> Result<Vec<String>, Error> {
        let [start, end] = span.instants(&self.calendar.zone.rules);
        let (start, end) = (span.start.zip(start), span.end.zip(end));
        // Nothing is cut off by an end that is now or later.
        let minute_ago = self.calendar.now.map(|now| now - SignedDuration::from_mins(1));
        let is_open = |at: Timestamp| minute_ago.is_none_or(|it| at >= it);
        let is_within_day = span.start.zip(span.end).is_some_and(|(s, e)| s.date() == e.date());
        if start.is_some_and(|(at, instant)| !self.is_edge(at, instant))
            || end.is_some_and(|(at, instant)| !self.is_edge(at, instant) && !is_open(instant))
            || self.found.is_date() && is_within_day
        {
            return Err(self.too_fine());
        }
        let mut conditions = Vec::new();
        for (test, bound) in [(">=", start), ("<", end)] {
            let Some((at, instant)) = bound else { continue };
            conditions.push(format!("{} {test} {}", self.sql, self.constant(at, instant)));
            conditions.extend(self.pruning(at, instant, test == "<"));
        }
        Ok(conditions)
    }

    /// A condition on the stored column that every row on the right side of the bound passes.
    fn pruning(&self, at: DateTime, instant: Timestamp, is_end: bool) -> Option<String> {
        let (column, encoding) = self.timing.prune_by.as_ref()?;
        let slack = if is_end { FURTHEST_ZONE } else { -FURTHEST_ZONE };
        let anywhere = TimeZone::UTC.to_datetime(instant + slack);
        let constant = match encoding {
            Encoding::Date => date(anywhere.date()),
            Encoding::Month => at.strftime("%Y%m").to_string(),
            Encoding::Day => at.strftime("%Y%m%d").to_string(),
            Encoding::Hour => anywhere.strftime("%Y%m%d%H").to_string(),
            Encoding::Second => anywhere.strftime("%Y%m%d%H%M%S").to_string(),
            Encoding::Epoch(digits) => {
                instant.as_second().checked_mul(10_i64.pow(*digits))?.to_string()
            }
        };
        Some(format!("{column} {} {constant}", if is_end { "<=" } else { ">=" }))
    }

    fn constant(&self, at: DateTime, instant: Timestamp) -> String {
        if self.found.is_date() {
            let begun = i64::from(at.time() != Time::midnight());
            return date(at.date().saturating_add(begun.days()));
        }
        // A change of clocks skips or repeats some local times, so those are given in UTC.
        match self.calendar.zone.rules.to_ambiguous_timestamp(at).is_ambiguous() {
            true => date_time(TimeZone::UTC.to_datetime(instant), "UTC"),
            false => date_time(at, &self.calendar.zone.name),
        }
    }

    /// The start of the row's bucket. The time is known to lie in `period`.
    pub fn bucket(&self, grain: Unit, period: Span) -> Result<String, Error> {
        let calendar = self.calendar;
        let fits = match self.timing.resolution {
            Some(Resolution::Hour) => {
                let offset = calendar.zone.rules.to_offset(calendar.now.unwrap_or_default());
                grain >= Unit::Hour && offset.seconds() % 3600 == 0
            }
            Some(Resolution::Week(day)) => {
                grain == Unit::Week
                    && (day == Weekday::Monday) == (calendar.week_start == WeekStart::Monday)
            }
            Some(Resolution::Month) => grain >= Unit::Month,
            None => grain >= Unit::Day || !self.found.is_date(),
        };
        if !fits {
            return Err(self.too_fine());
        }
        let (time, zone) = (&self.sql, literal(&calendar.zone.name));
        let Span { start, end, .. } = period;
        let stays_narrow =
            [start, end].iter().all(|at| at.is_some_and(|at| NARROW_YEARS.contains(&at.year())));
        // The toStartOf functions clamp to the years of `Date`.
        let is_wide = self.found.is_any(&["Date32", "DateTime64"]) && !stays_narrow;
        let day = match (self.found.is_date(), is_wide) {
            (true, _) => time.clone(),
            (false, true) => format!("toDate32({time}, {zone})"),
            (false, false) => format!("toDate({time}, {zone})"),
        };
        // Fiscal quarters are the calendar's, moved by some months.
        let shift = if grain > Unit::Month { calendar.year_start - 1 } else { 0 };
        let day = if shift > 0 { format!("subtractMonths({day}, {shift})") } else { day };
        // One conversion is faster than two, but wraps around for the last hours of 1969.
        let is_direct = !self.found.is_date() && shift == 0 && (stays_narrow || zone == "'UTC'");
        let moment = if is_direct { format!("{time}, {zone}") } else { day.clone() };
        let is_monday = calendar.week_start == WeekStart::Monday;
        let first_of = |month: String| format!("makeDate32(toYear({day}), {month}, 1)");
        let start = match (grain, is_wide) {
            (Unit::Millisecond, _) => format!("toDateTime64({time}, 3, {zone})"),
            (Unit::Second, _) => format!("toDateTime({time}, {zone})"),
            (Unit::Minute, _) => format!("toStartOfMinute({time}, {zone})"),
            (Unit::Hour, _) => format!("toStartOfHour({time}, {zone})"),
            (Unit::Day, _) => day.clone(),
            (Unit::Week, false) => format!("toStartOfWeek({day}, {})", u8::from(is_monday)),
            (Unit::Month, false) => format!("toStartOfMonth({moment})"),
            (Unit::Quarter, false) => format!("toStartOfQuarter({moment})"),
            (Unit::Year, false) => format!("toStartOfYear({moment})"),
            (Unit::Week, true) => {
                format!(
                    "subtractDays({day}, toDayOfWeek({day}, {}))",
                    if is_monday { 1 } else { 2 }
                )
            }
            (Unit::Month, true) => first_of(format!("toMonth({day})")),
            (Unit::Quarter, true) => first_of(format!("toQuarter({day}) * 3 - 2")),
            (Unit::Year, true) => first_of("1".to_owned()),
        };
        Ok(if shift > 0 { format!("addMonths({start}, {shift})") } else { start })
    }

    /// Whether the clocks go back in the period, so that two hours have the same local time.
    pub fn repeats_an_hour(&self, period: Span) -> bool {
        let rules = &self.calendar.zone.rules;
        let [start, end] = period.instants(rules);
        let first_day =
            self.timing.days.and_then(|(first, _)| rules.to_timestamp(first.into()).ok());
        let start = start.max(first_day).unwrap_or_default();
        let Some(end) = end.into_iter().chain(self.calendar.now).min() else { return false };
        let hour = SignedDuration::from_hours(1);
        let mut changes =
            rules.following(start - hour).take_while(|it| it.timestamp() < end + hour);
        changes.any(|change| change.offset() < rules.to_offset(change.timestamp() - hour))
    }
}

impl Calendar {
    /// The constant that equals the bucket which starts then.
    pub fn constant(&self, start: &ZonedDateTime, unit: Unit) -> String {
        let (seconds, zone) = (start.timestamp().as_second(), literal(&self.zone.name));
        match unit {
            Unit::Millisecond => format!("toDateTime64({seconds}, 3, {zone})"),
            _ if unit < Unit::Day => format!("toDateTime({seconds}, {zone})"),
            _ => date(start.date()),
        }
    }

    /// An array of the buckets' starts.
    pub fn array(&self, buckets: &Buckets) -> Result<String, Error> {
        if buckets.count > MOST_BUCKETS {
            return Err(invalid(format!(
                "That is over {MOST_BUCKETS} buckets. Ask for a shorter period or a longer grain."
            )));
        }
        let each = add(buckets.unit, &self.constant(&buckets.first, buckets.unit), "_index");
        Ok(format!("arrayMap(_index -> {each}, range({}))", buckets.count))
    }
}

/// A time that is some units later. A negative count makes it earlier.
pub fn add(unit: Unit, time: &str, count: impl std::fmt::Display) -> String {
    let (initial, rest) = unit.name().split_at(1);
    format!("add{}{rest}s({time}, {count})", initial.to_uppercase())
}

/// How many units lie between the starts of two buckets.
pub fn between(unit: Unit, from: &str, to: &str) -> String {
    format!("dateDiff('{}', {from}, {to})", unit.name())
}

pub fn date(day: Date) -> String {
    let function = if NARROW_YEARS.contains(&day.year()) { "toDate" } else { "toDate32" };
    format!("{function}('{day}')")
}

pub fn date_time(at: DateTime, zone: &str) -> String {
    let (text, zone) = (at.strftime("%Y-%m-%d %H:%M:%S"), literal(zone));
    match NARROW_YEARS.contains(&at.year()) {
        true => format!("toDateTime('{text}', {zone})"),
        false => format!("toDateTime64('{text}', 0, {zone})"),
    }
}

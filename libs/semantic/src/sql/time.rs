//! Periods and grains in the asker's zone, for each type that a time can have.

use jiff::civil::{Date, DateTime, Time, Weekday};
use jiff::tz::TimeZone;
use jiff::{SignedDuration, Timestamp, ToSpan, ZonedDateTime};
use plumbline_context::WeekStart;
use plumbline_proto::{Error, Grain};

use super::text::{literal, operand};
use super::timing::{Encoding, Resolution, Timing};
use super::{Known, Type};
use crate::request::{Request, Span};
use crate::{invalid, no_figure};

/// The years that `Date` and `DateTime` both hold, in any zone.
const NARROW_YEARS: std::ops::Range<i16> = 1971..2106;
/// No time zone is further from UTC.
const FURTHEST_ZONE: SignedDuration = SignedDuration::from_hours(14);
const MOST_BUCKETS: i64 = 100_000;

pub struct Clock<'a> {
    request: &'a Request,
    pub sql: String,
    timing: Timing,
    found: Type,
}

impl<'a> Clock<'a> {
    pub fn new(request: &'a Request, time: &str, known: &Known) -> Result<Self, Error> {
        let timing = request.source.timing(time)?;
        let found = known.of(&timing.sql);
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
                request.table().table,
                found.family
            )));
        }
        Ok(Self { request, sql: operand(&timing.sql), timing, found })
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
        let table = &self.request.table().table;
        let cause = match self.request.is_cut() {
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
        let [start, end] = span.instants(&self.request.zone.rules);
        let (start, end) = (span.start.zip(start), span.end.zip(end));
        // Nothing is cut off by an end that is now or later.
        let minute_ago = self.request.now.map(|now| now - SignedDuration::from_mins(1));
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
        match self.request.zone.rules.to_ambiguous_timestamp(at).is_ambiguous() {
            true => date_time(TimeZone::UTC.to_datetime(instant), "UTC"),
            false => date_time(at, &self.request.zone.name),
        }
    }

    /// The start of the row's bucket.
    pub fn bucket(&self, grain: Grain) -> Result<String, Error> {
        let request = self.request;
        let fits = match self.timing.resolution {
            Some(Resolution::Hour) => {
                let offset = request.zone.rules.to_offset(request.now.unwrap_or_default());
                grain != Grain::Minute && offset.seconds() % 3600 == 0
            }
            Some(Resolution::Week(day)) => {
                grain == Grain::Week
                    && (day == Weekday::Monday) == (request.week_start == WeekStart::Monday)
            }
            Some(Resolution::Month) => grain >= Grain::Month,
            None => grain >= Grain::Day || !self.found.is_date(),
        };
        if !fits {
            return Err(self.too_fine());
        }
        let (time, zone) = (&self.sql, literal(&request.zone.name));
        let Span { start, end, .. } = request.period;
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
        let shift = if grain > Grain::Month { request.year_start - 1 } else { 0 };
        let day = if shift > 0 { format!("subtractMonths({day}, {shift})") } else { day };
        let is_monday = request.week_start == WeekStart::Monday;
        let first_of = |month: String| format!("makeDate32(toYear({day}), {month}, 1)");
        let start = match (grain, is_wide) {
            (Grain::Minute, _) => format!("toStartOfMinute({time}, {zone})"),
            (Grain::Hour, _) => format!("toStartOfHour({time}, {zone})"),
            (Grain::Day | Grain::Unspecified, _) => day.clone(),
            (Grain::Week, false) => format!("toStartOfWeek({day}, {})", u8::from(is_monday)),
            (Grain::Month, false) => format!("toStartOfMonth({day})"),
            (Grain::Quarter, false) => format!("toStartOfQuarter({day})"),
            (Grain::Year, false) => format!("toStartOfYear({day})"),
            (Grain::Week, true) => {
                format!(
                    "subtractDays({day}, toDayOfWeek({day}, {}))",
                    if is_monday { 1 } else { 2 }
                )
            }
            (Grain::Month, true) => first_of(format!("toMonth({day})")),
            (Grain::Quarter, true) => first_of(format!("toQuarter({day}) * 3 - 2")),
            (Grain::Year, true) => first_of("1".to_owned()),
        };
        Ok(if shift > 0 { format!("addMonths({start}, {shift})") } else { start })
    }

    /// Whether the clocks go back in the period, so that two hours have the same local time.
    pub fn repeats_an_hour(&self) -> bool {
        let rules = &self.request.zone.rules;
        let [start, end] = self.request.period.instants(rules);
        let first_day =
            self.timing.days.and_then(|(first, _)| rules.to_timestamp(first.into()).ok());
        let start = start.max(first_day).unwrap_or_default();
        let Some(end) = end.into_iter().chain(self.request.now).min() else { return false };
        let hour = SignedDuration::from_hours(1);
        let mut changes =
            rules.following(start - hour).take_while(|it| it.timestamp() < end + hour);
        changes.any(|change| change.offset() < rules.to_offset(change.timestamp() - hour))
    }
}

/// The constant that equals the bucket which starts then.
pub fn bucket_constant(start: &ZonedDateTime, request: &Request) -> String {
    match request.grain {
        Some(Grain::Minute | Grain::Hour) => {
            format!(
                "toDateTime({}, {})",
                start.timestamp().as_second(),
                literal(&request.zone.name)
            )
        }
        _ => date(start.date()),
    }
}

/// An array of every bucket in which there could be rows. None until the table's extent is known.
pub fn all_buckets(request: &Request) -> Result<Option<String>, Error> {
    let Some((grain, (first, count))) = request.grain.zip(request.buckets()) else {
        return Ok(None);
    };
    if count > MOST_BUCKETS {
        return Err(invalid(format!(
            "That is over {MOST_BUCKETS} buckets. Ask for a shorter period or a longer grain."
        )));
    }
    let function = match grain {
        Grain::Minute => "addMinutes",
        Grain::Hour => "addHours",
        Grain::Day | Grain::Unspecified => "addDays",
        Grain::Week => "addWeeks",
        Grain::Month => "addMonths",
        Grain::Quarter => "addQuarters",
        Grain::Year => "addYears",
    };
    let first = bucket_constant(&first, request);
    Ok(Some(format!("arrayMap(_step -> {function}({first}, _step), range({count}))")))
}

fn date(day: Date) -> String {
    let function = if NARROW_YEARS.contains(&day.year()) { "toDate" } else { "toDate32" };
    format!("{function}('{day}')")
}

fn date_time(at: DateTime, zone: &str) -> String {
    let (text, zone) = (at.strftime("%Y-%m-%d %H:%M:%S"), literal(zone));
    match NARROW_YEARS.contains(&at.year()) {
        true => format!("toDateTime('{text}', {zone})"),
        false => format!("toDateTime64('{text}', 0, {zone})"),
    }
}

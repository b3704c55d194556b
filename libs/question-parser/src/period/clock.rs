//! The asker's "now" and time zone, and the context's calendar.

use jiff::civil::{Date, DateTime, Time};
use jiff::tz::AmbiguousOffset;
use jiff::{SignedDuration, Timestamp, ZonedDateTime};
use plumbline_context::{Settings, WeekStart};
use plumbline_proto::{Grain, Period};

use super::span::{Length, Span};

#[derive(Clone, Copy)]
pub struct Clock<'a> {
    pub now: &'a ZonedDateTime,
    pub week_start: WeekStart,
    /// The month in which the year starts, if the context says.
    pub year_start: Option<i8>,
}

impl<'a> Clock<'a> {
    pub fn new(now: &'a ZonedDateTime, settings: &Settings) -> Self {
        let month = settings.fiscal_year_start;
        let year_start = (settings.fiscal_year_declared || month != 1).then_some(month);
        Self { now, week_start: settings.week_start, year_start }
    }

    pub fn first_month(self) -> i8 {
        self.year_start.unwrap_or(1)
    }

    pub fn today(self) -> Date {
        self.now.date()
    }

    pub fn end_of_today(self) -> Option<DateTime> {
        Span::day(self.today())?.end
    }

    /// The start of the day, week or longer unit that holds a date.
    pub fn floor(self, date: Date, unit: Grain) -> Option<DateTime> {
        let into_year = i64::from(date.month() - self.first_month()).rem_euclid(12);
        let months_in = match unit {
            Grain::Day => return Some(date.into()),
            Grain::Week => {
                let into_week = match self.week_start {
                    WeekStart::Monday => date.weekday().to_monday_zero_offset(),
                    WeekStart::Sunday => date.weekday().to_sunday_zero_offset(),
                };
                return Length::Days(into_week.into()).add(date.into(), -1);
            }
            Grain::Month => 0,
            Grain::Quarter => into_year % 3,
            Grain::Year => into_year,
            _ => return None,
        };
        Length::Months(months_in).add(date.first_of_month().into(), -1)
    }

    /// The current unit, up to the end of today.
    pub fn this(self, unit: Grain) -> Option<Span> {
        let start = Some(self.floor(self.today(), unit)?);
        let (length, running) = (Length::of(1, unit), unit != Grain::Day);
        Some(Span { start, end: self.end_of_today(), length, running, ..Span::default() })
    }

    /// The whole units before the current one; hours and minutes roll back from now.
    pub fn last(self, count: i64, unit: Grain) -> Option<Span> {
        match Length::of(count, unit) {
            Length::Minutes(minutes) => self.window(self.now.timestamp(), minutes),
            length => Span::starting(length.add(self.floor(self.today(), unit)?, -1)?, length),
        }
    }

    /// The same stretch of an earlier hour, week or the like. `None` if the two would overlap.
    pub fn back(self, span: Span, by: Length) -> Option<Span> {
        let Length::Minutes(minutes) = span.length else { return span.back(by) };
        let end = match by {
            Length::Minutes(by) if by < minutes => return None,
            Length::Minutes(by) => {
                let end = self.instant(span.end?, span.repeated[1])?;
                end.checked_sub(SignedDuration::from_mins(by)).ok()?
            }
            _ => {
                self.instant(by.add(span.end?, -1).filter(|end| Some(*end) <= span.start)?, false)?
            }
        };
        self.window(end, minutes)
    }

    /// The current unit and a whole earlier one, if two spans are those cut to the same length.
    pub fn uncut(self, late: Span, early: Span) -> Option<(Span, Span)> {
        let is_even = (late.days()? - early.days()?).abs() <= 1;
        let reaches_today = late.end > Some(self.today().into()) && late.end <= self.end_of_today();
        let units = [Grain::Day, Grain::Week, Grain::Month, Grain::Quarter, Grain::Year];
        units.into_iter().filter(|_| is_even && reaches_today).find_map(|unit| {
            let (this, start) = (self.this(unit)?, early.start?);
            let whole = Span::starting(start, this.length)?;
            let starts = this.start == late.start && self.floor(start.date(), unit) == Some(start);
            (starts && early.end <= whole.end && whole.end <= late.start).then_some((this, whole))
        })
    }

    /// The minutes up to an instant, in real time, whatever the clocks did in between.
    fn window(self, end: Timestamp, minutes: i64) -> Option<Span> {
        let start = end.checked_sub(SignedDuration::from_mins(minutes)).ok()?;
        let ((start, first), (end, second)) = (self.local(start), self.local(end));
        let (length, repeated) = (Length::Minutes(minutes), [first, second]);
        Some(Span { start: Some(start), end: Some(end), length, running: false, repeated })
    }

    /// An instant's local time, and whether the clocks have shown that time before.
    fn local(self, instant: Timestamp) -> (DateTime, bool) {
        let time = self.now.time_zone().to_datetime(instant);
        (time, self.instant(time, false) != Some(instant))
    }

    fn instant(self, time: DateTime, repeated: bool) -> Option<Timestamp> {
        let both = self.now.time_zone().to_ambiguous_timestamp(time);
        if repeated { both.later() } else { both.compatible() }.ok()
    }

    /// `None` for all time.
    pub fn period(self, span: Span) -> Option<Period> {
        let write = |time: Option<DateTime>, repeated: bool| {
            let Some(time) = time else { return String::new() };
            let text = time.strftime("%Y-%m-%dT%H:%M:%S").to_string();
            match self.now.time_zone().to_ambiguous_timestamp(time).offset() {
                _ if time.time() == Time::MIN && !repeated => time.date().to_string(),
                AmbiguousOffset::Fold { before, after } => {
                    let minutes = if repeated { after } else { before }.seconds() / 60;
                    let sign = if minutes < 0 { '-' } else { '+' };
                    format!("{text}{sign}{:02}:{:02}", minutes.abs() / 60, minutes.abs() % 60)
                }
                _ => text,
            }
        };
        (span.start.is_some() || span.end.is_some()).then(|| Period {
            start: write(span.start, span.repeated[0]),
            end: write(span.end, span.repeated[1]),
        })
    }

    /// The span that an earlier answer's period stands for.
    pub fn span_of(self, period: &Period) -> Option<Span> {
        let read = |text: &str| match text.parse::<Timestamp>() {
            Ok(instant) => Some((Some(self.local(instant).0), self.local(instant).1)),
            Err(_) if text.is_empty() => Some((None, false)),
            Err(_) => Some((Some(text.parse().ok()?), false)),
        };
        let ((start, first), (end, second)) = (read(&period.start)?, read(&period.end)?);
        let mut span = Span { repeated: [first, second], ..Span::between(start, end) };
        if let Length::Minutes(minutes) = &mut span.length {
            let (start, end) = (self.instant(start?, first)?, self.instant(end?, second)?);
            *minutes = end.duration_since(start).as_mins();
        }
        let units = [Grain::Day, Grain::Month, Grain::Week, Grain::Year, Grain::Quarter];
        let mut running = units.into_iter().filter_map(|unit| self.this(unit));
        Some(running.find(|this| (this.start, this.end) == (span.start, span.end)).unwrap_or(span))
    }
}

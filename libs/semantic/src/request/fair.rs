//! Makes a comparison like for like, when one of its periods is not over.

use jiff::civil::{DateTime, Time};
use jiff::{ToSpan, Unit};

use super::{Request, Span};
use crate::sql::Resolution;

impl Request {
    /// Cuts both periods to the part that the unfinished one has had, and notes that.
    pub fn compare_fairly(&mut self) {
        // A state at the end of a short period is as whole as one at the end of a long one.
        let Some(previous) = self.previous.filter(|_| self.table().snapshot.is_none()) else {
            return;
        };
        let swapped = || self.cut(previous, self.period).map(|(running, other)| (other, running));
        let Some((period, previous)) = self.cut(self.period, previous).or_else(swapped) else {
            return;
        };
        (self.period, self.previous) = (period, Some(previous));
        (self.query.period, self.query.compare_to) =
            (Some(period.written()), Some(previous.written()));
        self.notes.push(format!(
            "One period is not over, so both are cut to the same part, like for like: {}, against the figures {}.",
            self.span_words(period),
            self.span_words(previous)
        ));
    }

    pub fn compares_with_now(&self) -> bool {
        let reaches_now = |span: &Span| {
            let ([start, end], minute) = (span.instants(&self.zone.rules), 1.minute());
            self.now.is_some_and(|now| {
                start.is_some_and(|it| it <= now) && end.is_none_or(|it| it + minute >= now)
            })
        };
        self.previous.is_some_and(|previous| [self.period, previous].iter().any(reaches_now))
    }

    /// How far a period of several days has come: to `now`, unless the table is filled a day at a time.
    fn reached(&self, start: DateTime, now: DateTime) -> Option<DateTime> {
        let Some(extent) = self.extent else { return Some(now.date().tomorrow().ok()?.into()) };
        let last = self.local(extent.last).datetime();
        let day = match last.date() < now.date() {
            true if extent.is_dense && last >= start => last.date(),
            _ if extent.last > self.now? || last.time() == Time::midnight() => now.date(),
            _ => return Some(now),
        };
        Some(day.tomorrow().ok()?.into())
    }

    pub fn is_cut(&self) -> bool {
        !self.notes.is_empty()
    }

    fn cut(&self, running: Span, other: Span) -> Option<(Span, Span)> {
        let now = self.local(self.now?).datetime().with().subsec_nanosecond(0).build().ok()?;
        let (start, other_start, other_end) = (running.start?, other.start?, other.end?);
        let this_minute = now.with().second(0).build().ok()?;
        let is_running = start <= now && running.end.is_none_or(|end| end >= this_minute);
        let tomorrow = DateTime::from(now.date().tomorrow().ok()?);
        let is_unambiguous = running.offsets == [None; 2] && other.offsets == [None; 2];
        let are_alike = match running.end.filter(|end| *end > tomorrow) {
            Some(end) => is_about(end.duration_since(start), other_end.duration_since(other_start)),
            None => starts_alike(start, other_start, other_end),
        };
        if !(is_running && other_end <= now && is_unambiguous && are_alike) {
            return None;
        }
        let timing = self.row_time().and_then(|time| self.source.timing(&time).ok());
        let is_hourly = timing.is_some_and(|it| it.resolution == Some(Resolution::Hour));
        let reached = if is_hourly { this_minute.with().minute(0).build().ok()? } else { now };
        let end = match start.date() < now.date() && start.time() == Time::midnight() {
            true => self.reached(start, reached)?,
            false => running.end.map_or(reached, |own| own.min(reached)).max(start + 1.second()),
        };
        let unit = if start.day() == 1 && other_start.day() == 1 { Unit::Month } else { Unit::Day };
        let cut = other_start.checked_add(start.until((unit, end)).ok()?).ok()?;
        let end = running.end.map_or(end, |own| own.min(end));
        (cut < other_end)
            .then_some((Span { end: Some(end), ..running }, Span { end: Some(cut), ..other }))
    }
}

/// Months differ in length by up to a ninth.
fn is_about(one: jiff::SignedDuration, other: jiff::SignedDuration) -> bool {
    (one - other).abs() * 9 <= one.max(other)
}

/// Whether a period "to date" starts where a unit like the other period would.
fn starts_alike(start: DateTime, other_start: DateTime, other_end: DateTime) -> bool {
    let is_month_start = |at: DateTime| at.day() == 1 && at.time() == Time::midnight();
    if is_month_start(other_start) && is_month_start(other_end) {
        return is_month_start(start);
    }
    // A window that rolls back from now is as long as its other, even across a change of clocks.
    let length = other_end.duration_since(other_start).as_secs();
    let is_unit = [3600, 24 * 3600, 7 * 24 * 3600].contains(&length);
    let apart = start.duration_since(other_start).as_secs();
    is_unit
        && start.minute() == 0
        && start.second() == 0
        && apart % length.min(24 * 3600) == 0
        && (length < 7 * 24 * 3600 || start.weekday() == other_start.weekday())
}

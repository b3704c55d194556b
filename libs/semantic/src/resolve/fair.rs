//! Fits a request to the time that its tables' rows cover. A comparison is made like for like, when
//! one of its periods is not over.

use jiff::civil::{DateTime, Time};
use jiff::{ToSpan, Unit};

use plumbline_context::SnapshotKind;
use plumbline_proto::Error;

use super::Request;
use crate::facts::snapshot;
use crate::lists::list;
use crate::lookups::Inputs;
use crate::table::Resolution;
use crate::time::{Extent, Span};

impl Request {
    /// Completes the request with what only its tables' rows can tell.
    pub(super) fn look_at_data(&mut self, inputs: Inputs) -> Result<(), Error> {
        let source = inputs.source(&self.rows.table)?;
        let timing =
            self.rows.time.as_ref().and_then(|time| source.timing(time).ok()).unwrap_or_default();
        self.is_of_days = timing.is_date && self.tables.len() == 1;
        let takes_states =
            !self.measures.is_empty() && self.leaves().any(super::Leaf::takes_latest_states);
        if let Some(state) = source.table.snapshot.as_ref().filter(|_| takes_states) {
            let within = self
                .grain()
                .map_or("the period".to_owned(), |unit| format!("each {}", unit.name()));
            self.state_words = Some(match snapshot::kind(&source) {
                Ok(Some(SnapshotKind::Changes)) if !state.entity.is_empty() => {
                    format!(
                        "from each {}'s state at the end of {within}",
                        list(&state.entity, "and")
                    )
                }
                _ => format!("from the last snapshot of {within}"),
            });
        }
        let spans = self.previous.map(|previous| [self.period, previous]);
        let compares_with_now =
            spans.into_iter().flatten().any(|span| self.calendar.is_running(span));
        if compares_with_now || self.grain().is_some() && (self.fills || self.drops_clipped()) {
            let mut all = Vec::new();
            for table in &self.tables {
                if let Some(time) = table.time.as_ref().or(self
                    .rows
                    .time
                    .as_ref()
                    .filter(|_| table.table == self.rows.table))
                {
                    all.extend(inputs.extent(&table.table, time, &self.calendar.zone.name)?);
                }
            }
            // The table that is furthest behind says how far the figures have come.
            self.extent = all.into_iter().reduce(|a, b| Extent {
                first: a.first.max(b.first),
                ..if a.last <= b.last { a } else { b }
            });
        }
        // A query that is read again from its receipt has been cut already.
        if compares_with_now && inputs.lookups.is_live {
            self.compare_fairly(timing.resolution == Some(Resolution::Hour));
        }
        Ok(())
    }

    /// Cuts both periods to the part that the unfinished one has had, and notes that.
    fn compare_fairly(&mut self, is_hourly: bool) {
        // A state at the end of a short period is as whole as one at the end of a long one.
        let Some(previous) = self.previous.filter(|_| !self.is_of_states()) else { return };
        let cut = |running, other| self.cut(running, other, is_hourly);
        let swapped = || cut(previous, self.period).map(|(running, other)| (other, running));
        let Some((period, previous)) = cut(self.period, previous).or_else(swapped) else { return };
        (self.period, self.previous, self.calendar.is_cut) = (period, Some(previous), true);
        (self.query.period, self.query.compare_to) =
            (Some(period.written()), Some(previous.written()));
        self.used.notes.push(format!(
            "One period is not over, so both are cut to the same part, like for like: {}, against the figures {}.",
            self.calendar.words(period),
            self.calendar.words(previous)
        ));
    }

    /// How far a period of several days has come: to `now`, unless the table is filled a day at a time.
    fn reached(&self, start: DateTime, now: DateTime) -> Option<DateTime> {
        let Some(extent) = self.extent else { return Some(now.date().tomorrow().ok()?.into()) };
        let last = self.calendar.local(extent.last).datetime();
        let day = match last.date() < now.date() {
            true if extent.is_dense && last >= start => last.date(),
            _ if extent.last > self.calendar.now? || last.time() == Time::midnight() => now.date(),
            _ => return Some(now),
        };
        Some(day.tomorrow().ok()?.into())
    }

    fn cut(&self, running: Span, other: Span, is_hourly: bool) -> Option<(Span, Span)> {
        let now = self
            .calendar
            .local(self.calendar.now?)
            .datetime()
            .with()
            .subsec_nanosecond(0)
            .build()
            .ok()?;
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

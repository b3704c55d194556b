//! Whether a period and a grain suit each other, and the metric.

use std::ops::Range;

use plumbline_proto::Grain;

use super::builder::Builder;
use crate::period::{Form, Span};
use crate::stage3_clauses::{Checked, require};
use crate::words::Role;

impl Builder<'_> {
    pub(super) fn grain(&mut self, period: Option<Span>, at: &Range<usize>) -> Checked {
        let days = period.and_then(Span::days);
        if self.clauses.any(&[Role::Trend, Role::Cumulative]).is_some()
            && self.query.grain() == Grain::Unspecified
        {
            self.query.set_grain(match days {
                Some(..=1) => Grain::Hour,
                Some(2..=62) => Grain::Day,
                _ => Grain::Month,
            });
        }
        let (least, most) = match self.query.grain() {
            Grain::Unspecified => return Ok(()),
            // Over a long time, "by hour" is more likely the hour of the day.
            Grain::Minute | Grain::Hour => (0, 31),
            Grain::Day => (0, i64::MAX),
            Grain::Week => (7, i64::MAX),
            Grain::Month | Grain::Quarter | Grain::Year => (28, i64::MAX),
        };
        let running = period.is_some_and(|own| own.running);
        let suits = (least..=most).contains(&days.unwrap_or(i64::MAX)) || running && least > 0;
        require(suits, "That unit of time doesn't suit the period.", at)?;
        require(
            self.query.compare_to.is_none(),
            "I can give a series or compare two periods, but not both.",
            at,
        )
    }

    pub(super) fn check_time(&self, period: Option<Span>, at: &Range<usize>) -> Checked {
        let (clauses, table) = (self.clauses, self.table);
        let timed = if self.query.metrics.is_empty() {
            table.timed
        } else {
            self.measured().all(|metric| metric.timed)
        };
        let needs_time = self.query.period.is_some() || self.query.grain() != Grain::Unspecified;
        require(timed || !needs_time, "That table has no time column.", at)?;
        let is_future = period.is_some_and(|own| own.start >= self.input.clock.end_of_today());
        require(!is_future, "That period hasn't begun, and I don't forecast.", at)?;
        let is_state = clauses.periods.iter().any(|(when, _)| when.form == Form::State);
        require(
            table.snapshot || !is_state,
            "That metric is a total over a period, not a state at a moment.",
            at,
        )?;
        if let Some(at) = clauses.keyword(Role::Current) {
            let counts_state =
                !clauses.selections.is_empty() && self.measured().all(|metric| metric.counts_rows);
            let is_now = clauses.periods.is_empty()
                && self.query.rows_of.is_empty()
                && (table.snapshot || !timed || counts_state);
            require(is_now && !needs_time, "Name a period, such as today or this month.", at)?;
        }
        Ok(())
    }
}

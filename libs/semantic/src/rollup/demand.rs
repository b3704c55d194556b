//! What one pass over a table needs, and whether a rollup has all of it.

use std::collections::BTreeSet;

use jiff::Timestamp;
use jiff::civil::Time;
use jiff::tz::TimeZone;
use plumbline_context::{Table, Unit};
use plumbline_sql_expression::parse;

use super::{Rollup, TimeKey};
use crate::sql::{Call, Kind, conjunct};
use crate::table::Needs;

/// Enough changes of clocks to cover a century.
const TRANSITIONS: usize = 200;

#[derive(Clone, Debug)]
pub struct Demand {
    pub table: Table,
    /// What every row passes.
    pub conditions: Vec<String>,
    /// The keys, and the conditions of single aggregates.
    pub fragments: Vec<String>,
    pub calls: Vec<Call>,
    pub time: Option<TimeUse>,
}

/// A time column that is only put into buckets and compared with the ends of periods.
#[derive(Clone, Debug)]
pub struct TimeUse {
    pub column: String,
    /// The asker's.
    pub zone: TimeZone,
    pub units: Vec<Unit>,
    pub edges: Vec<Timestamp>,
}

impl Demand {
    /// The conditions that the rollup's view has not applied already. None if it has applied others.
    pub fn conditions_on(&self, rollup: &Rollup) -> Option<Vec<String>> {
        let (mut left, mut applied) = (Vec::new(), BTreeSet::new());
        for sql in &self.conditions {
            let parts = parse(sql).map(|it| it.conjuncts()).unwrap_or_default();
            let (done, rest): (Vec<_>, Vec<_>) =
                parts.into_iter().partition(|it| rollup.conditions.contains(it));
            match done.is_empty() {
                true => left.push(sql.clone()),
                false => left.extend(rest.iter().map(|it| conjunct(&it.to_string()))),
            }
            applied.extend(done);
        }
        rollup.conditions.iter().all(|it| applied.contains(it)).then_some(left)
    }

    /// The columns that a rollup must have as keys, or as its time.
    pub fn columns_on(&self, rollup: &Rollup) -> Option<BTreeSet<String>> {
        let mut fragments = [self.conditions_on(rollup)?, self.fragments.clone()].concat();
        for call in self.calls.iter().filter(|call| rollup.total(call).is_none()) {
            // These don't mind how many rows have a value, so a key can stand for them.
            let ignores_repeats =
                call.kind == Kind::Distinct || ["min", "max"].contains(&call.function.as_str());
            let read = Needs::of(&self.table, &call.arguments).columns;
            if !ignores_repeats || self.time.as_ref().is_some_and(|it| read.contains(&it.column)) {
                return None;
            }
            fragments.extend(call.arguments.clone());
        }
        let needs = Needs::of(&self.table, &fragments);
        needs.amounts.is_empty().then_some(needs.columns)
    }

    pub fn is_met_by(&self, rollup: &Rollup) -> bool {
        let has_time = |column: &String| {
            let both = self.time.as_ref().zip(rollup.time.as_ref());
            both.is_some_and(|(used, key)| {
                used.column == *column && key.key.of == *column && used.falls_on(key)
            })
        };
        let has = |it: &String| rollup.keys.iter().any(|key| key.of == *it) || has_time(it);
        self.columns_on(rollup).is_some_and(|columns| columns.iter().all(has))
    }
}

impl TimeUse {
    /// Whether no bucket of the rollup lies on both sides of an end of a period, or of a bucket.
    pub(super) fn falls_on(&self, key: &TimeKey) -> bool {
        let Ok(zone) = key.zone.as_deref().map_or(Ok(self.zone.clone()), TimeZone::get) else {
            return false;
        };
        let is_edge = |edge: &Timestamp| {
            let at = zone.to_datetime(*edge);
            let is_minute = at.second() == 0 && at.subsec_nanosecond() == 0;
            match key.unit {
                Unit::Minute => is_minute,
                Unit::Hour => is_minute && at.minute() == 0,
                Unit::Day => at.time() == Time::midnight(),
                _ => at.time() == Time::midnight() && at.day() == 1,
            }
        };
        let [own, stored] = [&self.zone, &zone].map(offsets);
        let are_whole =
            |seconds: i32| own.iter().chain(&stored).all(|(_, offset)| offset % seconds == 0);
        let zones_agree = own == stored
            || key.unit == Unit::Minute && are_whole(60)
            || key.unit == Unit::Hour && are_whole(3600);
        self.edges.iter().all(is_edge)
            && self.units.iter().all(|unit| key.unit.fits_in(*unit) && zones_agree)
    }
}

/// Each of a zone's offsets from UTC since 1970, in seconds, with its start.
fn offsets(zone: &TimeZone) -> Vec<(Timestamp, i32)> {
    let start = Timestamp::UNIX_EPOCH;
    let later = zone.following(start).take(TRANSITIONS);
    let later = later.map(|it| (it.timestamp(), it.offset().seconds()));
    [(start, zone.to_offset(start).seconds())].into_iter().chain(later).collect()
}

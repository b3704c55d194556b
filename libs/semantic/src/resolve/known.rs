//! The buckets in which a moved metric has a value. Before a table's first row and after its last
//! there is no data, which is not zero.

use std::collections::BTreeMap;

use jiff::ToSpan;
use jiff::civil::{Date, DateTime};
use plumbline_context::Unit;
use plumbline_proto::Error;

use super::formula::{Formula, KeyTest, Leaf, Move, Only, Piece, Rows, Window};
use super::metrics::Resolved;
use super::resolver::{Resolver, Scope};
use crate::calendars::Division;
use crate::sql::literal;
use crate::time::{Days, Extent, Span};
use crate::{invalid, lists};

impl Resolved {
    /// The rows of its first aggregate, with only the keys by which the metric itself is grouped.
    pub fn grouped_rows(&self, scope: &Scope) -> Result<Rows, Error> {
        let mut rows = self.first_leaf()?.rows.clone();
        rows.keys.truncate(scope.keys.len());
        Ok(rows)
    }

    pub fn only(mut self, tests: Vec<KeyTest>) -> Self {
        self.formula = Formula::of(Piece::Only(Box::new(Only { formula: self.formula, tests })));
        self
    }
}

impl Resolver<'_> {
    /// A state at the end of part of a bucket is as whole as any other.
    pub fn is_of_states(&self, metric: &Resolved) -> bool {
        metric.formula.leaves().iter().all(|leaf| {
            leaf.pick.is_some()
                || self.inputs.setting.table(&leaf.rows.table).is_ok_and(|it| it.snapshot.is_some())
        })
    }

    fn extents(&self, metric: &Resolved) -> Result<Vec<Extent>, Error> {
        let mut all = Vec::new();
        for rows in metric.formula.leaves().into_iter().map(|leaf| &leaf.rows) {
            if let Some(time) = &rows.time {
                all.extend(self.inputs.extent(&rows.table, time, &self.calendar.zone.name)?);
            }
        }
        Ok(all)
    }

    /// The time in which all of the metric's tables have rows.
    pub fn extent_of(&self, metric: &Resolved) -> Result<Option<Extent>, Error> {
        Ok(self.extents(metric)?.into_iter().reduce(|a, b| Extent {
            first: a.first.max(b.first),
            last: a.last.min(b.last),
            ..a
        }))
    }

    /// A test of a key of buckets against a local time.
    pub fn bucket_test(
        &self,
        (key, unit): (usize, Unit),
        comparison: &str,
        at: DateTime,
    ) -> Option<KeyTest> {
        let at = at.to_zoned_datetime(self.calendar.zone.rules.clone()).ok()?;
        Some((vec![key], format!("{comparison} {}", self.calendar.constant(&at, unit))))
    }

    /// Leaves the value only where the scope's moves lead to times that have data. With `is_full`, the
    /// whole of its window must have.
    pub fn once_covered(
        &self,
        metric: Resolved,
        scope: &Scope,
        is_full: bool,
    ) -> Result<Resolved, Error> {
        let (rows, setting) = (metric.grouped_rows(scope)?, self.inputs.setting);
        let around = Move::window_among(&scope.moves);
        if setting.time_spines().next().is_some() {
            return match around.is_some() && rows.follows_calendar(&scope.moves) {
                true => self.only_stretches(metric, &rows, &scope.moves, |_, _| true),
                false => Ok(metric),
            };
        }
        let Some(extent) = self.extent_of(&metric)? else { return Ok(metric) };
        let is_dense = extent.is_dense && !self.is_of_states(&metric);
        let inside = metric.formula.leaves().into_iter().filter_map(Leaf::window);
        let windows: Vec<_> = around.into_iter().chain(inside).filter(|_| is_full).collect();
        let [first, last] =
            [extent.first, extent.last].map(|at| self.calendar.local(at).datetime());
        if rows.follows_calendar(&scope.moves) {
            let has_window = around.is_some();
            let from = self.first_full(first.date().into(), Unit::Day, &windows)?.date();
            return self.only_stretches(metric, &rows, &scope.moves, |division, days| {
                source_of(division, days, &scope.moves).is_some_and(|source| {
                    let ends = [source.start, source.end.saturating_sub(1.day())];
                    ends[usize::from(has_window || !is_dense)] >= from
                        && (source.start <= days.start
                            || ends[usize::from(is_dense)] <= last.date())
                })
            });
        }
        let Some((key, unit)) = rows.bucket() else { return Ok(metric) };
        let known_to = if is_dense { unit.min(Unit::Day) } else { unit };
        let start = self.first_full(self.calendar.floor(first, known_to), unit, &windows)?;
        let end = self.calendar.floor(last, known_to).saturating_add(known_to.times(1));
        let later = |at: DateTime| {
            scope.moves.iter().fold(at, |at, step| match step {
                Move::Back(count, unit) => at.saturating_add(unit.times(*count)),
                _ => at,
            })
        };
        let from = Some(self.calendar.ceiling(later(start), unit))
            .filter(|from| self.period.start.is_none_or(|start| start < *from));
        let until = (later(end) < end).then(|| self.calendar.floor(later(end), unit));
        let tests = [(">=", from), ("<", until)].into_iter();
        let tests: Vec<_> =
            tests.filter_map(|it| self.bucket_test((key, unit), it.0, it.1?)).collect();
        Ok(if tests.is_empty() { metric } else { metric.only(tests) })
    }

    /// The first bucket in which none of the windows holds a time before `start`.
    fn first_full(
        &self,
        start: DateTime,
        bucket: Unit,
        windows: &[Window],
    ) -> Result<DateTime, Error> {
        let firsts = lists::each(windows, |window| {
            Ok(match *window {
                Window::Rolling(count, unit) => {
                    start.saturating_add(unit.times(count)).saturating_sub(bucket.times(1))
                }
                Window::ToDate(unit) => self.calendar.ceiling(start, unit),
                Window::ToDateIn(kind) => {
                    let edges = self
                        .inputs
                        .periods(self.calendar, kind)?
                        .into_iter()
                        .flat_map(|it| &it.edges);
                    edges.map(|day| DateTime::from(*day)).find(|at| *at >= start).unwrap_or(start)
                }
                Window::Running | Window::Ever => start,
            })
        })?;
        Ok(firsts.into_iter().max().unwrap_or(start))
    }

    /// Leaves the value only in buckets and periods that are whole.
    pub fn once_whole(
        &mut self,
        name: &str,
        metric: Resolved,
        scope: &Scope,
        offset: Move,
    ) -> Result<Resolved, Error> {
        let (rows, extent) = (metric.grouped_rows(scope)?, self.extent_of(&metric)?);
        if self.is_of_states(&metric) || rows.bucket().is_none() && !rows.has_period_key() {
            return Ok(metric);
        }
        let mut tests = Vec::new();
        if let Some((key, unit)) = rows.bucket() {
            let clipped = self.calendar.clipped(self.period, unit, extent);
            if !clipped.is_empty() {
                self.note(format!("No {name} is given for a {} that is not whole.", unit.name()));
            }
            let test = |at| (vec![key], format!("!= {}", self.calendar.constant(at, unit)));
            tests.extend(clipped.iter().map(test));
        }
        if !rows.is_by_periods() || self.inputs.setting.time_spines().next().is_some() {
            return Ok(metric.only(tests));
        }
        self.note(format!("No {name} is given for a period that is not whole."));
        let day = |at| self.calendar.local(at).date();
        let data = extent.filter(|it| it.is_dense).map(|it| day(it.first)..=day(it.last));
        self.only_stretches(metric.only(tests), &rows, &[offset], |division, days| {
            let (own, last) = (Span::of_days(days), days.end.saturating_sub(1.day()));
            self.period.within(own) == own
                && !division.is_outermost(days)
                && self.calendar.now.is_none_or(|now| last < day(now))
                && data.as_ref().is_none_or(|it| it.contains(&days.start) && it.contains(&last))
        })
    }

    /// Leaves the value only in the groups all of whose stretches pass the test.
    fn only_stretches(
        &self,
        metric: Resolved,
        rows: &Rows,
        moves: &[Move],
        passes: impl Fn(&Division, &Days) -> bool,
    ) -> Result<Resolved, Error> {
        let Some(division) = Division::of(&self.inputs, self.calendar, &rows.keys, moves)? else {
            return Ok(metric);
        };
        // A calendar may run on for decades past the rows.
        let series = Extent::of_all(self.extents(&metric)?).map_or(self.period, |extent| {
            let last = self.calendar.now.map_or(extent.last, |now| now.max(extent.last));
            let [first, last] = [extent.first, last].map(|at| self.calendar.local(at).date());
            self.period.within(Span::of_days(&(first..last.saturating_add(1.day()))))
        });
        let (mut groups, mut repeats) = (BTreeMap::new(), false);
        for days in division.within(series) {
            let is_known = passes(&division, &days);
            let known = groups.entry(division.names(&days)).and_modify(|_| repeats = true);
            *known.or_insert(true) &= is_known;
        }
        if repeats && Move::window_among(moves).is_some() {
            return Err(invalid(
                "A window needs a series, and these groups each hold several periods. Group by one that tells them apart, too.",
            ));
        }
        let keys: Vec<_> = division.keys.iter().map(|it| it.0).collect();
        let tests = match division.is_daily {
            true => self.tests_of_days(keys[0], &groups),
            false => vec![among(keys, groups.iter().filter(|it| *it.1).map(|it| it.0))],
        };
        Ok(metric.only(tests))
    }

    /// Days are many, so those that have a value are given as a range with exceptions.
    fn tests_of_days(&self, key: usize, days: &BTreeMap<Vec<String>, bool>) -> Vec<KeyTest> {
        let days =
            days.iter().filter_map(|(name, is_known)| Some((name[0].parse().ok()?, *is_known)));
        let days: Vec<(Date, bool)> = days.collect();
        let known = days.iter().filter(|it| it.1).map(|it| it.0);
        let Some((first, last)) = known.clone().min().zip(known.max()) else {
            return vec![never()];
        };
        let gaps = days.iter().filter(|(day, is_known)| !is_known && (first..last).contains(day));
        let tests = [(">=", first), ("<=", last)].into_iter().chain(gaps.map(|it| ("!=", it.0)));
        tests.filter_map(|it| self.bucket_test((key, Unit::Day), it.0, it.1.into())).collect()
    }
}

/// The days that the moves lead to, before any window widens them.
fn source_of(division: &Division, days: &Days, moves: &[Move]) -> Option<Days> {
    moves.iter().try_fold(days.clone(), |days, step| match *step {
        Move::Back(count, unit) => {
            let start = days.start.saturating_sub(unit.times(count));
            Some(start..start.saturating_add(days.end - days.start))
        }
        Move::BackIn(count, kind) => division.before(&days, count, kind),
        Move::Window(Window::ToDateIn(kind)) => {
            division.periods(kind)?.around(days.start).and(Some(days))
        }
        Move::ToStartOf(_) | Move::Window(_) => Some(days),
    })
}

fn never() -> KeyTest {
    (Vec::new(), "false".to_owned())
}

/// A test that the keys, as text, are one of these groups.
fn among<'g>(keys: Vec<usize>, groups: impl Iterator<Item = &'g Vec<String>>) -> KeyTest {
    let tuple =
        |names: &Vec<String>| match &names.iter().map(|it| literal(it)).collect::<Vec<_>>()[..] {
            [one] => one.clone(),
            all => format!("({})", all.join(", ")),
        };
    match lists::distinct(groups.map(tuple)).join(", ") {
        all if all.is_empty() => never(),
        all => (keys, format!("IN ({all})")),
    }
}

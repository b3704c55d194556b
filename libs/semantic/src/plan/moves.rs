//! Plans offsets and windows: the step of time that they work in, and the rows that they need.

use jiff::ToSpan;
use jiff::civil::DateTime;
use plumbline_context::Unit;
use plumbline_proto::Error;

use super::{Item, Planner, Scan, Shift, Spine, Times};
use crate::resolve::{Condition, Leaf, Move, Op, Origin, Value, Window};
use crate::time::{Buckets, Extent, Span};
use crate::{invalid, no_figure};

impl Planner<'_> {
    pub(super) fn has_time_spine(&self) -> bool {
        self.inputs.setting.time_spines().next().is_some()
    }

    /// The times of a series, in steps from which its keys can be told.
    pub(super) fn spine(
        &self,
        step: Unit,
        span: Span,
        keys: &[Value],
        conditions: Vec<Value>,
        until_now: bool,
    ) -> Result<Spine, Error> {
        let finest =
            common_step(keys.iter().chain(&conditions).flat_map(Value::time_units).chain([step]));
        if !self.has_time_spine() {
            let empty = || Buckets {
                unit: finest,
                first: self.calendar.local(Default::default()),
                count: 0,
            };
            let bucket =
                keys.iter().filter_map(Value::time_bucket).min().filter(|unit| *unit > finest);
            let extent =
                self.extent()?.map(|it| bucket.map_or(it, |unit| self.in_whole_buckets(it, unit)));
            let extent = extent.map(|it| self.to_end_of_period(it, keys)).transpose()?;
            let buckets =
                extent.map_or_else(empty, |it| self.calendar.buckets(span, finest, it, until_now));
            return Ok(Spine { step, span, times: Times::Generated(buckets), conditions });
        }
        let fitting = self.inputs.setting.time_spines().filter(|(_, grain)| grain.fits_in(finest));
        let (table, _) = fitting.max_by_key(|(_, grain)| *grain).ok_or_else(|| {
            invalid(format!(
                "No time spine has a row for each {}. Ask for a longer grain.",
                finest.name()
            ))
        })?;
        Ok(Spine { step, span, times: Times::OfTable(table.table.clone()), conditions })
    }

    /// Where rows are rare, a bucket doesn't end with the table's last row: its other days are empty.
    fn in_whole_buckets(&self, extent: Extent, unit: Unit) -> Extent {
        if extent.is_dense {
            return extent;
        }
        let [first, last] = [extent.first, extent.last].map(|at| self.calendar.bucket_of(at, unit));
        let end = last.saturating_add(unit.times(1)).saturating_sub(1.second()).timestamp();
        let last = self.calendar.now.map_or(end, |now| end.min(now.max(extent.last)));
        Extent { first: first.timestamp(), last, ..extent }
    }

    /// The same for a series by a calendar's periods.
    fn to_end_of_period(&self, extent: Extent, keys: &[Value]) -> Result<Extent, Error> {
        let setting = self.inputs.setting;
        let kinds = keys.iter().map(|key| setting.period_kind_of(key));
        let kinds = kinds.map(|kind| kind.filter(|it| setting.declaration(*it).1 == Unit::Day));
        let kinds: Option<Vec<_>> = kinds.collect();
        let mut ends = Vec::new();
        for kind in kinds.filter(|_| !extent.is_dense).unwrap_or_default() {
            let (periods, last) =
                (self.inputs.periods(self.calendar, kind)?, self.calendar.local(extent.last));
            let end = periods.and_then(|it| it.around(last.date())?.end.yesterday().ok());
            ends.extend(end.and_then(|day| self.calendar.zone.rules.to_timestamp(day.into()).ok()));
        }
        let end =
            ends.into_iter().min().map(|end| self.calendar.now.map_or(end, |now| now.min(end)));
        Ok(Extent { last: end.map_or(extent.last, |end| end.max(extent.last)), ..extent })
    }

    /// `step` is given for an aggregate that joins another's pass.
    pub(super) fn shift(&self, mut item: Item, step: Option<Unit>) -> Result<Shift, Error> {
        let (period, is_state) = (item.span, self.is_state(&item.leaf));
        // With no buckets to leave out, all of the earlier period must have data.
        let follows_calendar = item.leaf.rows.follows_calendar(&item.leaf.moves);
        let has_no_bucket =
            item.leaf.rows.bucket().is_none() && item.leaf.window().is_none() && !follows_calendar;
        if has_no_bucket && !self.has_time_spine() {
            self.moved_period(&item)?;
        }
        let leaf = &mut item.leaf;
        let on_spine = self.conditions_on_result(leaf)?;
        let step = step.map_or_else(|| self.step(leaf), Ok)?;
        let keys = std::mem::take(&mut leaf.rows.keys);
        let is_whole = |key: &Value| key.time_bucket() == Some(step);
        if (is_state || leaf.call().is_none())
            && (leaf.window().is_some() || !keys.iter().any(is_whole))
        {
            return Err(no_figure(format!(
                "`{}` can't be put together from its values at several times. Use an offset of whole buckets.",
                leaf.name
            )));
        }
        let by_step = Value::of(Op::Time).under(Op::Bucket(step));
        leaf.rows.keys = [by_step]
            .into_iter()
            .chain(keys.iter().filter(|it| !it.is_of_time()).cloned())
            .collect();
        let (needed, exact) = self.sources(period, step, &leaf.moves)?;
        let moves = vec![leaf.moves.clone()];
        item.span = if is_state && !leaf.moves.is_empty() {
            needed
        } else if is_state {
            period
        } else {
            exact
        };
        let scan =
            Scan { items: vec![item], needed: if is_state { Vec::new() } else { vec![needed] } };
        let until_now = is_state || has_no_bucket || self.until_now;
        Ok(Shift {
            spine: self.spine(step, period, &keys, on_spine, until_now)?,
            scan,
            keys,
            moves,
        })
    }

    /// A condition on time that is outside an offset or a window is on the result's time. This takes
    /// those from the rows.
    pub(super) fn conditions_on_result(&self, leaf: &mut Leaf) -> Result<Vec<Value>, Error> {
        let is_outside = |condition: &Condition| condition.origin != Origin::Moved;
        let is_on_result = |it: &Condition| is_outside(it) && it.value.is_of_time();
        let rows = &mut leaf.rows;
        if leaf.moves.is_empty() {
            let own = rows.conditions.iter().filter(|it| leaf.fills && is_on_result(it));
            return Ok(own.map(|it| it.value.clone()).collect());
        }
        let is_clear = |value: &Value| value.is_of_time() || !rows.depends_on_time(value);
        let asks_for_times = rows.conditions.iter().any(is_on_result);
        if !rows.keys.iter().chain(rows.asked()).all(is_clear)
            || asks_for_times && !(self.has_time_spine() && rows.has_time_key())
        {
            return Err(invalid(format!(
                "With an offset or a window over `{}`, a grouping or condition that reads the time could \
                 mean the result's time or the rows'. Use `period` and `grain`, or put it inside, as in \
                 `running_total(revenue where weekday(time) = 1)`.",
                leaf.name
            )));
        }
        Ok(rows.conditions.extract_if(.., |it| is_on_result(it)).map(|it| it.value).collect())
    }

    /// The longest unit in which the leaf's keys and moves are all whole.
    fn step(&self, leaf: &Leaf) -> Result<Unit, Error> {
        let time_keys: Vec<_> = leaf.rows.keys.iter().filter(|key| key.is_of_time()).collect();
        let of_keys = common_step(time_keys.iter().flat_map(|key| key.time_units()));
        let finest = leaf.rows.grain.unwrap_or(Unit::Day);
        let mut units = vec![of_keys];
        for step in &leaf.moves {
            units.extend(step.period_kind().map(|_| Unit::Day));
            let (Move::Back(_, unit)
            | Move::ToStartOf(unit)
            | Move::Window(Window::Rolling(_, unit) | Window::ToDate(unit))) = *step
            else {
                continue;
            };
            match step {
                Move::Back(..) if of_keys == Unit::Week && unit > Unit::Week => {
                    return Err(invalid(format!(
                        "A {} earlier is not a whole week. Give the offset in weeks.",
                        unit.name()
                    )));
                }
                Move::ToStartOf(_) if of_keys > unit || of_keys == Unit::Week => {
                    units.extend([unit, finest])
                }
                // MetricFlow moves each day, where the offset is shorter than a bucket.
                Move::Back(..) if of_keys > unit && self.has_time_spine() => {
                    units.extend([unit, finest])
                }
                _ => units.push(unit),
            }
        }
        let step = common_step(units);
        let moves_months =
            leaf.moves.iter().any(|it| matches!(it, Move::Back(_, unit) if *unit >= Unit::Month));
        let moves_days = leaf.moves.iter().any(
            |it| matches!(it, Move::Back(count, unit) if *unit == Unit::Day && count % 7 != 0),
        );
        let has_steps = time_keys.iter().any(|key| key.time_bucket() == Some(step));
        let has_parts = time_keys.iter().any(|key| key.time_bucket().is_none());
        // A month before a Monday is no Monday, and a month before 29, 30 or 31 March is one day.
        let is_misaligned =
            moves_months && step < Unit::Month || moves_days && has_parts && step == Unit::Day;
        if is_misaligned && !has_steps && leaf.window().is_none() && !self.has_time_spine() {
            return Err(no_figure(format!(
                "The days of these groups don't line up with those that `{}` is moved to. Give the offset in weeks, or use `compare_to`.",
                leaf.name
            )));
        }
        let has_one_end = has_steps
            || leaf.rows.follows_calendar(&leaf.moves)
            || matches!(time_keys[..], [key] if key.time_bucket().is_some());
        if leaf.window().is_some() && !has_one_end {
            return Err(invalid(
                "A window needs a series: group it by one grain of time, such as the day.",
            ));
        }
        Ok(step)
    }

    /// The whole steps whose rows a period's results could need, and the bounds that cut a step short.
    fn sources(&self, period: Span, step: Unit, moves: &[Move]) -> Result<(Span, Span), Error> {
        let calendar = self.calendar;
        let (mut start, mut end) = (period.start, period.end);
        let mut exact = Span {
            start: start.filter(|at| moves.is_empty() && calendar.floor(*at, step) != *at),
            end: end.filter(|at| calendar.floor(*at, step) != *at),
            ..period
        };
        for next in moves {
            match *next {
                Move::Back(count, unit) => {
                    // Several days at the end of a month can all be one day of a shorter month.
                    let slack = i32::from(unit >= Unit::Month && step < Unit::Month).days();
                    start = start.map(|at| at.saturating_sub(unit.times(count)));
                    end = end.map(|at| {
                        calendar
                            .ceiling(at, step)
                            .saturating_sub(unit.times(count))
                            .saturating_add(slack)
                    });
                    exact.end = None;
                }
                Move::BackIn(count, kind) => {
                    let Some(periods) = self.inputs.periods(calendar, kind)? else { continue };
                    let first = start.and_then(|at| match Move::window_among(moves) {
                        Some(_) => periods.same_place(at.date(), count),
                        None => Some(periods.before(at.date(), count)?.start),
                    });
                    let last = end.map(|at| at.saturating_sub(1.second()).date());
                    start = first.map(DateTime::from);
                    end = last.and_then(|day| Some(periods.before(day, count)?.end.into()));
                    exact.end = None;
                    if period.start.is_some()
                        && start.is_none()
                        && moves.contains(&Move::Window(Window::Running))
                    {
                        return Err(self.outside_calendar(kind));
                    }
                }
                Move::Window(Window::ToDateIn(kind)) => {
                    let periods = self.inputs.periods(calendar, kind)?;
                    start = start.and_then(|at| Some(periods?.around(at.date())?.start.into()));
                }
                Move::ToStartOf(unit) => {
                    (start, exact.end) = (start.map(|at| calendar.floor(at, unit)), None)
                }
                Move::Window(Window::ToDate(unit)) => {
                    start = start.map(|at| calendar.floor(at, unit))
                }
                Move::Window(Window::Rolling(count, unit)) => {
                    start = start.map(|at| at.saturating_sub(unit.times(count)))
                }
                Move::Window(Window::Running) => exact.start = start,
                Move::Window(Window::Ever) => start = None,
            }
        }
        let is_held = |at: &DateTime| (1900..2299).contains(&at.year());
        let start = start.map(|at| calendar.floor(at, step)).filter(is_held);
        Ok((Span::between(start, end.map(|at| calendar.ceiling(at, step)).filter(is_held)), exact))
    }
}

/// The longest unit that fits in each of these.
pub(super) fn common_step(units: impl IntoIterator<Item = Unit>) -> Unit {
    let units: Vec<_> = units.into_iter().collect();
    let finest = units.iter().copied().min().unwrap_or(Unit::Day);
    if units.iter().all(|unit| finest.fits_in(*unit)) { finest } else { Unit::Day }
}

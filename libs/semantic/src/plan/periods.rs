//! Moves a whole period, for a metric that is not in a series and for an aggregate by time.

use jiff::ToSpan;
use plumbline_context::Unit;
use plumbline_proto::Error;

use super::{Item, Planner, Side};
use crate::calendars::PeriodKind;
use crate::resolve::{Leaf, Move, Nested, Origin, Rows, Value, Window};
use crate::time::{Span, is_whole_buckets};
use crate::{invalid, no_figure};

impl Planner<'_> {
    pub(super) fn outside_calendar(&self, kind: PeriodKind) -> Error {
        let name = self.inputs.setting.period_name(kind);
        no_figure(format!("The calendar has no {name} with days that match those of this period."))
    }

    /// The period for which an aggregate by time is computed, inside its offsets.
    pub(super) fn earlier(&self, nested: &Nested, span: Span) -> Result<Span, Error> {
        let moves = nested.offsets.iter().map(|(count, unit)| Move::Back(*count, *unit)).collect();
        let Some(&first) = nested.value.leaves().first() else { return Ok(span) };
        let rows = Rows { keys: first.rows.keys[..nested.kept].to_vec(), ..first.rows.clone() };
        let is_whole = |unit| nested.offsets.iter().all(|it| is_whole_buckets(*it, unit));
        let lines_up =
            |key: &Value| !rows.depends_on_time(key) || key.time_bucket().is_some_and(is_whole);
        let outside = rows.conditions.iter().filter(|it| it.origin != Origin::Moved);
        if !rows.keys.iter().all(lines_up)
            || outside.into_iter().any(|it| rows.depends_on_time(&it.value))
        {
            return Err(invalid(
                "Around an aggregate by time, an offset must be whole buckets of the series, and conditions on time must be inside it.",
            ));
        }
        let Some((_, unit)) = rows.bucket() else {
            let leaf = Leaf { moves, rows, ..first.clone() };
            return self.moved_period(&Item::new(&leaf, Side::Current, span));
        };
        let buckets = |extent| self.calendar.buckets(span, unit, extent, self.until_now).span();
        let series = self.extent()?.map_or(span, buckets);
        Ok(self.calendar.widened(series, unit).back(&nested.offsets))
    }

    /// With no series, an offset moves the whole period, and a window ends with it.
    pub(super) fn moved_period(&self, item: &Item) -> Result<Span, Error> {
        let (leaf, calendar, mut span) = (&item.leaf, self.calendar, item.span);
        if leaf.moves.is_empty() {
            return Ok(span);
        }
        self.conditions_on_result(&mut leaf.clone())?;
        let now = calendar.now.map(|now| calendar.local(now).datetime());
        for next in &leaf.moves {
            span = match *next {
                Move::Back(..) | Move::BackIn(..)
                    if calendar.is_running(span) && !self.is_state(leaf) =>
                {
                    return Err(no_figure(
                        "The period is not over, so an earlier one is not its like. Use `compare_to`, \
                         which cuts both to the same part.",
                    ));
                }
                Move::Back(count, unit) if span.start.is_some() && span.end.is_some() => {
                    let [start, end] = [span.start, span.end]
                        .map(|at| Some(at?.saturating_sub(unit.times(count))));
                    self.check_covered(leaf, Span::between(start, end))?
                }
                Move::BackIn(count, kind) if span.is_whole_days() => {
                    let Some(periods) = self.inputs.periods(calendar, kind)? else { continue };
                    let days =
                        span.start.zip(span.end).map(|(start, end)| start.date()..end.date());
                    let moved = days.and_then(|days| periods.moved(&days, count));
                    let moved = moved.ok_or_else(|| self.outside_calendar(kind))?;
                    self.check_covered(leaf, Span::of_days(&moved))?
                }
                Move::Window(window) if !self.is_state(leaf) => {
                    let unit = match window {
                        Window::Rolling(_, unit) | Window::ToDate(unit) => unit.min(Unit::Day),
                        Window::ToDateIn(_) | Window::Running | Window::Ever => Unit::Day,
                    };
                    let end = span
                        .end
                        .into_iter()
                        .chain(now.map(|now| calendar.ceiling(now, unit)))
                        .min();
                    let start = match window {
                        Window::Rolling(count, unit) => {
                            end.map(|at| at.saturating_sub(unit.times(count)))
                        }
                        Window::ToDate(unit) => {
                            end.map(|at| calendar.floor(at.saturating_sub(1.second()), unit))
                        }
                        Window::ToDateIn(kind) => {
                            let Some(periods) = self.inputs.periods(calendar, kind)? else {
                                continue;
                            };
                            let own = end.and_then(|at| {
                                periods.around(at.saturating_sub(1.second()).date())
                            });
                            Some(own.ok_or_else(|| self.outside_calendar(kind))?.start.into())
                        }
                        Window::Running => span.start,
                        Window::Ever => None,
                    };
                    Span::between(start, end)
                }
                _ => {
                    return Err(invalid(format!(
                        "Here `{}` needs a `grain`, or a grouping by `metric_time`.",
                        leaf.name
                    )));
                }
            };
        }
        // An earlier window is there to be compared, so all of it must have data.
        if let [_, .., Move::Window(window)] = leaf.moves[..]
            && window != Window::Ever
        {
            self.check_covered(leaf, span)?;
        }
        Span::parse(Some(&span.written()), &calendar.zone.rules)
    }

    fn check_covered(&self, leaf: &Leaf, span: Span) -> Result<Span, Error> {
        let now = self.calendar.now.map(|now| self.calendar.local(now).datetime());
        if span.end.zip(now).is_some_and(|(end, now)| end > now) && !self.is_state(leaf) {
            return Err(no_figure(format!(
                "There is no whole figure {} yet.",
                self.calendar.words(span)
            )));
        }
        let time = leaf.rows.time.as_deref().unwrap_or_default();
        let Some(extent) = self.inputs.extent(&leaf.rows.table, time, &self.calendar.zone.name)?
        else {
            return Ok(span);
        };
        let first = self.calendar.local(extent.first).date();
        // Where rows are rare, the days of their first month are taken to be empty, not missing.
        let known_from = if extent.is_dense { first } else { first.first_of_month() };
        let is_cut = (extent.is_dense || leaf.window().is_some())
            && !self.is_state(leaf)
            && span.start.is_some_and(|start| start.date() < known_from);
        if is_cut || !span.overlaps(Some(first), None) {
            let (table, period) = (&leaf.rows.table, self.calendar.words(span));
            return Err(no_figure(format!(
                "The rows of {table} begin on {first}, so there is no whole figure {period}."
            )));
        }
        Ok(span)
    }
}

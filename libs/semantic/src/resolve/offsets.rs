//! A metric at an earlier time, and its change since then.

use plumbline_context::Unit;
use plumbline_proto::Error;

use super::formula::{Move, Origin, Rows, Window};
use super::functions::{Phrase, length_words};
use super::metrics::{PERCENT, Resolved};
use super::moves::reworded;
use super::resolver::{Resolver, Scope, Test};
use crate::calendars::PeriodKind;
use crate::invalid;
use crate::lists::each;
use crate::syntax::Expr;
use crate::time::Span;

impl<'a> Resolver<'a> {
    /// The move that a length such as `1 year` or `2 retail_weeks` stands for.
    pub fn back_by(&mut self, length: &Expr) -> Result<Option<Move>, Error> {
        Ok(match length {
            Expr::Length(count, unit) => Some(Move::Back(*count, *unit)),
            Expr::Periods(count, name) => Some(Move::BackIn(*count, self.period_kind(name)?)),
            _ => None,
        })
    }

    pub fn period_kind(&mut self, name: &str) -> Result<PeriodKind, Error> {
        let setting = self.inputs.setting;
        let kind =
            setting.period_kind(name).or_else(|| setting.period_kind(name.strip_suffix('s')?));
        let kind = kind.ok_or_else(|| invalid(format!("`{name}` is no unit of time.")))?;
        let (table, _, dimension) = setting.declaration(kind);
        self.used.subsets.push(format!("{}.{}", table.table, dimension.name));
        Ok(kind)
    }

    /// Such as "1 year earlier".
    fn offset_words(&self, offset: Move) -> String {
        let (count, length) = match offset {
            Move::BackIn(count, kind) => {
                let (name, plural) = (self.inputs.setting.period_name(kind), count.abs() != 1);
                (count, format!("{} {name}{}", count.abs(), if plural { "s" } else { "" }))
            }
            Move::Back(count, unit) => (count, length_words(count.abs(), unit)),
            Move::ToStartOf(_) | Move::Window(_) => Default::default(),
        };
        format!("{length} {}", if count < 0 { "later" } else { "earlier" })
    }

    pub fn offset(
        &mut self,
        metric: &Expr,
        offset: Move,
        outer: &Scope<'a>,
    ) -> Result<Resolved, Error> {
        let scope = self.with_move(outer, offset)?;
        let resolved = self.metric(metric, &scope)?;
        if Move::window_among(&scope.moves).is_some() {
            self.check_conditions_between(&resolved, outer)?;
        }
        let has_running =
            resolved.formula.leaves().iter().any(|it| it.window() == Some(Window::Running));
        if has_running && self.period.start.is_some() {
            self.check_start(&resolved, Window::Running)?;
        }
        let resolved = self.once_covered(resolved, &scope, true)?;
        Ok(reworded(resolved, &format!("{{}} {}", self.offset_words(offset))))
    }

    /// A window is taken after the offsets inside it, so nothing can be said of the times in between.
    fn check_conditions_between(
        &mut self,
        metric: &Resolved,
        scope: &Scope<'a>,
    ) -> Result<(), Error> {
        for (test, origin) in &scope.conditions {
            if let (Test::Asked(condition) | Test::Declared(condition), Origin::Moved) =
                (test, origin)
                && metric
                    .first_leaf()?
                    .rows
                    .depends_on_time(&self.words_over(metric, scope, condition)?)
            {
                return Err(invalid(
                    "A condition on time can't stand between a window and an offset. Put it inside both.",
                ));
            }
        }
        Ok(())
    }

    pub fn change(
        &mut self,
        name: &str,
        metric: &Expr,
        offset: Option<Move>,
        scope: &Scope<'a>,
    ) -> Result<Resolved, Error> {
        let current = self.metric(metric, scope)?;
        let offset = match offset {
            Some(offset) => offset,
            None => self
                .one_bucket(&current.grouped_rows(scope)?)?
                .or(self.period_length())
                .ok_or_else(|| {
                    invalid(format!("`{name}` needs a `grain`, or a `period` of whole days."))
                })?,
        };
        let previous = self.offset(metric, offset, scope)?;
        let words =
            format!("{name} in {} on {}", current.words.enclosed(), self.offset_words(offset));
        let mut change = Resolved::call("-", vec![current, previous.clone()]);
        if name == "growth" {
            let growth = Resolved::call("/", vec![change, Resolved::call("abs", vec![previous])]);
            change = Resolved { unit: None, format: PERCENT, ..growth };
        }
        Ok(Resolved {
            words: Phrase::clause(words),
            ..self.once_whole(name, change, scope, offset)?
        })
    }

    /// The shortest of the buckets and calendar's periods that the rows are grouped by.
    fn one_bucket(&self, rows: &Rows) -> Result<Option<Move>, Error> {
        let bucket = rows.bucket().map(|(_, unit)| unit);
        if bucket.is_some_and(|unit| unit <= Unit::Day) {
            return Ok(bucket.map(|unit| Move::Back(1, unit)));
        }
        let kinds = rows.keys.iter().filter_map(|key| self.inputs.setting.period_kind_of(key));
        let mut all = each(kinds, |kind| {
            let periods = self.inputs.periods(self.calendar, kind)?;
            Ok((periods.map_or(0, |it| it.usual_days()), Move::BackIn(1, kind)))
        })?;
        let day = jiff::civil::Date::ZERO;
        all.splice(
            0..0,
            bucket.map(|unit| ((day + unit.times(1) - day).get_days(), Move::Back(1, unit))),
        );
        Ok(all.into_iter().min_by_key(|it| it.0).map(|it| it.1))
    }

    fn period_length(&self) -> Option<Move> {
        let (start, end) =
            self.period.start.zip(self.period.end).filter(|_| self.period.is_whole_days())?;
        let months = start.date().until((jiff::Unit::Month, end.date())).ok()?;
        let days = start.date().until(end.date()).ok()?.get_days();
        Some(if start.day() == 1 && end.day() == 1 {
            Move::Back(months.get_months(), Unit::Month)
        } else {
            Move::Back(days, Unit::Day)
        })
    }

    /// A total since some start may set a metric against its earlier values only if both have data
    /// from that start on.
    pub fn check_same_start(&self, metric: &Resolved, window: Window) -> Result<(), Error> {
        let leaves = metric.formula.leaves();
        let is_mixed = leaves.iter().any(|leaf| leaf.moves != leaves[0].moves);
        let is_total = matches!(window, Window::Running | Window::Ever);
        if is_mixed && is_total { self.check_start(metric, window) } else { Ok(()) }
    }

    fn check_start(&self, metric: &Resolved, window: Window) -> Result<(), Error> {
        let Some(extent) = self.extent_of(metric)? else { return Ok(()) };
        let first = self.calendar.local(extent.first).date();
        let mut is_covered = window != Window::Ever;
        for leaf in metric.formula.leaves() {
            let mut start = self.period.start.map(|at| at.date());
            for step in &leaf.moves {
                start = match (*step, start) {
                    (Move::Back(count, unit), Some(day)) => day.checked_sub(unit.times(count)).ok(),
                    (Move::BackIn(count, kind), Some(day)) => {
                        match self.inputs.periods(self.calendar, kind)? {
                            Some(periods) => periods.same_place(day, count),
                            None => return Ok(()),
                        }
                    }
                    _ => start,
                };
            }
            let known_to = self.grain.filter(|_| !extent.is_dense).unwrap_or(Unit::Day);
            is_covered &= start.is_some_and(|day| day >= self.calendar.first_day(first, known_to));
        }
        let refusal = crate::no_figure(format!(
            "The rows begin on {first}, so the earlier values in this total aren't all known. Use `running_total` over a later `period`."
        ));
        if is_covered { Ok(()) } else { Err(refusal) }
    }

    /// For an aggregate by time inside offsets: the period that it is computed for, and those offsets.
    pub fn moved_back(&self, scope: &Scope) -> Result<(Span, Vec<(i32, Unit)>), Error> {
        let offsets = each(&scope.moves, |step| match *step {
            Move::Back(count, unit) => Ok((count, unit)),
            _ => Err(invalid(
                "Only an offset in days, weeks, months or years can go around an aggregate by time. Put this inside.",
            )),
        })?;
        let whole = self.grain.map_or(self.period, |unit| self.calendar.widened(self.period, unit));
        Ok((whole.back(&offsets), offsets))
    }
}

//! A metric at other times than those of the result's row: offsets, growth and windows.

use jiff::civil::DateTime;
use plumbline_context::Unit;
use plumbline_proto::Error;

use super::formula::{Formula, Move, Nested, Only, Piece, Window};
use super::functions::{Phrase, length_words};
use super::metrics::{PERCENT, Resolved};
use super::resolver::{Key, Resolver, Scope};
use super::value::Value;
use crate::syntax::{Call, Expr};
use crate::time::Extent;
use crate::{invalid, sql};

pub const FUNCTIONS: [&str; 9] = [
    "offset",
    "at_start_of",
    "change",
    "growth",
    "running_total",
    "cumulative",
    "to_date",
    "rolling",
    "moving_average",
];

/// How a window's values on each day become that of a longer bucket, and the function for each.
const SUMMARIES: [(&str, &str); 3] = [("first", "argMin"), ("last", "argMax"), ("average", "avg")];

impl<'a> Resolver<'a> {
    pub fn moved(&mut self, call: &Call, scope: &Scope<'a>) -> Result<Resolved, Error> {
        let name = call.name.as_str();
        let misuse = || {
            let rest = match name {
                "at_start_of" | "to_date" => ", month",
                "running_total" | "cumulative" => "",
                _ => ", 7 days",
            };
            invalid(format!("Write `{name}` as in `{name}(revenue{rest})`."))
        };
        let (metric, mut rest) = call.arguments.split_first().ok_or_else(misuse)?;
        let summary =
            SUMMARIES.into_iter().find(|it| rest.last().and_then(Expr::word) == Some(it.0));
        if summary.is_some() && ["cumulative", "to_date", "rolling"].contains(&name) {
            rest = &rest[..rest.len() - 1];
        }
        let unit = rest.first().and_then(Expr::word).and_then(Unit::named);
        let window = match (name, rest, unit) {
            ("offset", [Expr::Length(count, unit)], _) => {
                return self.offset(metric, *count, *unit, scope);
            }
            ("at_start_of", [_], Some(unit)) => {
                let resolved = self.metric(metric, &with_move(scope, Move::ToStartOf(unit))?)?;
                return Ok(reworded(
                    resolved,
                    &format!("{{}} at the start of the {}", unit.name()),
                ));
            }
            ("change" | "growth", [], _) => return self.change(name, metric, None, scope),
            ("change" | "growth", [Expr::Length(count, unit)], _) => {
                return self.change(name, metric, Some((*count, *unit)), scope);
            }
            ("moving_average", [Expr::Length(count @ 1.., unit)], _) => {
                return self.moving_average(metric, *count, *unit, scope);
            }
            ("running_total", [], _) => Window::Running,
            ("cumulative", [], _) => Window::Ever,
            ("to_date", [_], Some(unit)) => Window::ToDate(unit),
            ("rolling", [Expr::Length(count @ 1.., unit)], _) => Window::Rolling(*count, *unit),
            _ => return Err(misuse()),
        };
        let words = match window {
            Window::Running => "running total of {}".to_owned(),
            Window::Ever => "{} since the first row".to_owned(),
            Window::ToDate(unit) => format!("{{}} for the {} to date", unit.name()),
            Window::Rolling(count, unit) => {
                format!("{{}} over a rolling {}", length_words(count, unit))
            }
        };
        let resolved = self.metric(metric, &with_move(scope, Move::Window(window))?)?;
        let resolved = match summary {
            Some(summary) => self.summarised(metric, resolved, window, summary, scope)?,
            None if resolved.first_leaf()?.rows.has_time_key() => resolved,
            None => {
                self.note(
                    "The window ends with the period, or with today if that is sooner.".to_owned(),
                );
                resolved
            }
        };
        Ok(reworded(resolved, &words))
    }

    /// MetricFlow's rule: a window is taken at the finest grain, and a longer bucket has the first, the
    /// last or the average of those values.
    fn summarised(
        &mut self,
        metric: &Expr,
        windowed: Resolved,
        window: Window,
        (summary, function): (&str, &str),
        scope: &Scope<'a>,
    ) -> Result<Resolved, Error> {
        let rows = &windowed.first_leaf()?.rows;
        let finest = rows.grain.unwrap_or(Unit::Day);
        let asks_for_times = rows.asked().any(Value::is_of_time);
        if !rows.has_time_key() && window == Window::Ever && !asks_for_times {
            return self.metric(metric, scope);
        }
        if !rows.has_time_key() {
            return Err(invalid(format!(
                "A window over {} needs a grouping by `metric_time`.",
                windowed.words.text
            )));
        }
        if rows.bucket().is_some_and(|(_, unit)| unit == finest) {
            return Ok(windowed);
        }
        self.note(format!(
            "A window's value is the {summary} of its values on each {} of the bucket.",
            finest.name()
        ));
        let mut inner = with_move(scope, Move::Window(window))?;
        inner.keys.push(Key::Declared(Expr::bucket(finest)));
        let nested = Nested {
            value: self.metric(metric, &inner)?.formula,
            id: self.new_id(),
            call: sql::Call::of(function, ""),
            test: None,
            kept: scope.keys.len(),
            keys: inner.keys.len(),
            fills: false,
            needs_whole_buckets: false,
            needs_keys: false,
        };
        Ok(Resolved { formula: Formula::of(Piece::Nested(Box::new(nested))), ..windowed })
    }

    fn offset(
        &mut self,
        metric: &Expr,
        count: i32,
        unit: Unit,
        scope: &Scope<'a>,
    ) -> Result<Resolved, Error> {
        let scope = with_move(scope, Move::Back(count, unit))?;
        let resolved = self.metric(metric, &scope)?;
        let resolved = self.once_covered(resolved, &scope, |start, _| start)?;
        let way = if count < 0 { "later" } else { "earlier" };
        Ok(reworded(resolved, &format!("{{}} {} {way}", length_words(count.abs(), unit))))
    }

    fn moving_average(
        &mut self,
        metric: &Expr,
        count: i32,
        unit: Unit,
        scope: &Scope<'a>,
    ) -> Result<Resolved, Error> {
        let total =
            self.metric(metric, &with_move(scope, Move::Window(Window::Rolling(count, unit)))?)?;
        if !total.formula.is_made_of(&[sql::Kind::Sum]) {
            return Err(invalid(format!(
                "{} doesn't add up over time. Use `rolling` for it.",
                total.words.text
            )));
        }
        let words = format!(
            "average {} per {} over a rolling {}",
            total.words.enclosed(),
            unit.name(),
            length_words(count, unit)
        );
        let average = Resolved::call("/", vec![total, Resolved::number(&count.to_string())]);
        let full = |start: DateTime, bucket: Unit| {
            start.saturating_add(unit.times(count)).saturating_sub(bucket.times(1))
        };
        Ok(Resolved { words: Phrase::clause(words), ..self.once_covered(average, scope, full)? })
    }

    fn change(
        &mut self,
        name: &str,
        metric: &Expr,
        length: Option<(i32, Unit)>,
        scope: &Scope<'a>,
    ) -> Result<Resolved, Error> {
        let current = self.metric(metric, scope)?;
        let bucket = current.first_leaf()?.rows.bucket();
        let length = length.or(bucket.map(|(_, unit)| (1, unit))).or(self.period_length());
        let (count, unit) = length.ok_or_else(|| {
            invalid(format!("`{name}` needs a `grain`, or a `period` of whole days."))
        })?;
        let (previous, extent) =
            (self.offset(metric, count, unit, scope)?, self.extent_of(&current)?);
        let words = format!(
            "{name} in {} on {} earlier",
            current.words.enclosed(),
            length_words(count, unit)
        );
        let mut change = Resolved::call("-", vec![current, previous.clone()]);
        if name == "growth" {
            let growth = Resolved::call("/", vec![change, Resolved::call("abs", vec![previous])]);
            change = Resolved { unit: None, format: PERCENT, ..growth };
        }
        if let Some((key, unit)) = bucket.filter(|_| !self.is_of_states(&change)) {
            let except = self.calendar.clipped(self.period, unit, extent);
            if !except.is_empty() {
                self.note(format!("No {name} is given for a {} that is not whole.", unit.name()));
            }
            change.formula = Formula::of(Piece::Only(Box::new(Only {
                formula: change.formula,
                key,
                unit,
                from: None,
                until: None,
                except,
            })));
        }
        Ok(Resolved { words: Phrase::clause(words), ..change })
    }

    /// A state at the end of part of a bucket is as whole as any other.
    pub fn is_of_states(&self, metric: &Resolved) -> bool {
        metric.formula.leaves().iter().all(|leaf| {
            leaf.pick.is_some()
                || self.inputs.setting.table(&leaf.rows.table).is_ok_and(|it| it.snapshot.is_some())
        })
    }

    fn period_length(&self) -> Option<(i32, Unit)> {
        let (start, end) =
            self.period.start.zip(self.period.end).filter(|_| self.period.is_whole_days())?;
        let months = start.date().until((jiff::Unit::Month, end.date())).ok()?;
        let days = start.date().until(end.date()).ok()?.get_days();
        Some(if start.day() == 1 && end.day() == 1 {
            (months.get_months(), Unit::Month)
        } else {
            (days, Unit::Day)
        })
    }

    /// The time in which all of the metric's tables have rows.
    fn extent_of(&self, metric: &Resolved) -> Result<Option<Extent>, Error> {
        let mut all = Vec::new();
        for rows in metric.formula.leaves().into_iter().map(|leaf| &leaf.rows) {
            if let Some(time) = &rows.time {
                all.extend(self.inputs.extent(&rows.table, time, &self.calendar.zone.name)?);
            }
        }
        Ok(all.into_iter().reduce(|a, b| Extent {
            first: a.first.max(b.first),
            last: a.last.min(b.last),
            ..a
        }))
    }

    /// Before a table's first row and after its last there is no data, which is not zero. `first` gives
    /// the earliest time that has a value but for the scope's offsets, from the start of the data and
    /// the result's unit.
    fn once_covered(
        &mut self,
        mut metric: Resolved,
        scope: &Scope,
        first: impl Fn(DateTime, Unit) -> DateTime,
    ) -> Result<Resolved, Error> {
        let Some((key, unit)) = metric
            .first_leaf()?
            .rows
            .bucket()
            .filter(|_| self.inputs.setting.time_spines().next().is_none())
        else {
            return Ok(metric);
        };
        let Some(extent) = self.extent_of(&metric)? else { return Ok(metric) };
        let known_to =
            if extent.is_dense && !self.is_of_states(&metric) { unit.min(Unit::Day) } else { unit };
        let start = self.calendar.floor(self.calendar.local(extent.first).datetime(), known_to);
        let end = self.calendar.floor(self.calendar.local(extent.last).datetime(), known_to);
        let end = end.saturating_add(known_to.times(1));
        let later = |at: DateTime| {
            scope.moves.iter().fold(at, |at, step| match step {
                Move::Back(count, unit) => at.saturating_add(unit.times(*count)),
                _ => at,
            })
        };
        let from = Some(self.calendar.ceiling(later(first(start, unit)), unit))
            .filter(|from| self.period.start.is_none_or(|start| start < *from));
        let until = (later(end) < end).then(|| self.calendar.floor(later(end), unit));
        if from.is_some() || until.is_some() {
            let [from, until] = [from, until]
                .map(|at| at?.to_zoned_datetime(self.calendar.zone.rules.clone()).ok());
            let only = Only { formula: metric.formula, key, unit, from, until, except: Vec::new() };
            metric.formula = Formula::of(Piece::Only(Box::new(only)));
        }
        Ok(metric)
    }
}

fn with_move<'a>(scope: &Scope<'a>, next: Move) -> Result<Scope<'a>, Error> {
    if scope.moves.iter().any(|it| matches!(it, Move::Window(_))) {
        return Err(invalid(
            "A window can't go around an offset or another window. Put the window inside.",
        ));
    }
    Ok(Scope { moves: [&scope.moves[..], &[next]].concat(), ..scope.clone() })
}

/// `template` has `{}` where the metric's own words go.
fn reworded(metric: Resolved, template: &str) -> Resolved {
    Resolved {
        words: Phrase::clause(template.replacen("{}", &metric.words.enclosed(), 1)),
        ..metric
    }
}

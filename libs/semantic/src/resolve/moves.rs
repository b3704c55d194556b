//! The functions that take a metric to other times than those of the result's row, and windows.

use plumbline_context::Unit;
use plumbline_proto::Error;

use super::formula::{Formula, Move, Nested, Piece, Window};
use super::functions::{Phrase, length_words};
use super::metrics::Resolved;
use super::resolver::{Key, Resolver, Scope};
use super::value::Value;
use crate::syntax::{Call, Expr};
use crate::time::is_whole_buckets;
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
            ("offset" | "change" | "growth", [length], _) => {
                let offset = self.back_by(length)?.ok_or_else(misuse)?;
                return match name {
                    "offset" => self.offset(metric, offset, scope),
                    _ => self.change(name, metric, Some(offset), scope),
                };
            }
            ("at_start_of", [_], Some(unit)) => {
                let scope = self.with_move(scope, Move::ToStartOf(unit))?;
                let resolved = self.metric(metric, &scope)?;
                return Ok(reworded(
                    resolved,
                    &format!("{{}} at the start of the {}", unit.name()),
                ));
            }
            ("change" | "growth", [], _) => return self.change(name, metric, None, scope),
            ("moving_average", [Expr::Length(count @ 1.., unit)], _) => {
                return self.moving_average(metric, *count, *unit, scope);
            }
            ("running_total", [], _) => Window::Running,
            ("cumulative", [], _) => Window::Ever,
            ("to_date", [_], Some(unit)) => Window::ToDate(unit),
            ("to_date", [period], None) => {
                Window::ToDateIn(self.period_kind(period.word().ok_or_else(misuse)?)?)
            }
            ("rolling", [Expr::Length(count @ 1.., unit)], _) => Window::Rolling(*count, *unit),
            _ => return Err(misuse()),
        };
        let words = match window {
            Window::Running => "running total of {}".to_owned(),
            Window::Ever => "{} since the first row".to_owned(),
            Window::ToDate(unit) => format!("{{}} for the {} to date", unit.name()),
            Window::ToDateIn(kind) => {
                format!("{{}} for the {} to date", self.inputs.setting.period_name(kind))
            }
            Window::Rolling(count, unit) => {
                format!("{{}} over a rolling {}", length_words(count, unit))
            }
        };
        let inner = self.with_move(scope, Move::Window(window))?;
        let resolved = self.metric(metric, &inner)?;
        self.check_same_start(&resolved, window)?;
        let resolved = match summary {
            Some(summary) => self.summarised(metric, resolved, window, summary, scope)?,
            None if resolved.first_leaf()?.rows.follows_calendar(&inner.moves) => {
                self.once_covered(resolved, &inner, false)?
            }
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
        let mut inner = self.with_move(scope, Move::Window(window))?;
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
            offsets: Vec::new(),
        };
        Ok(Resolved { formula: Formula::of(Piece::Nested(Box::new(nested))), ..windowed })
    }

    fn moving_average(
        &mut self,
        metric: &Expr,
        count: i32,
        unit: Unit,
        scope: &Scope<'a>,
    ) -> Result<Resolved, Error> {
        let scope = self.with_move(scope, Move::Window(Window::Rolling(count, unit)))?;
        let total = self.metric(metric, &scope)?;
        if !total.formula.adds_up_over_time() {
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
        Ok(Resolved { words: Phrase::clause(words), ..self.once_covered(average, &scope, true)? })
    }

    /// A window is always the last move: one around an offset is the same window at the earlier time.
    pub fn with_move(&mut self, scope: &Scope<'a>, next: Move) -> Result<Scope<'a>, Error> {
        self.used.has_moves = true;
        let mut moves = scope.moves.clone();
        let window = moves.pop_if(|it| matches!(it, Move::Window(_)));
        let refusal = match (Move::window_among(window.as_slice()), next) {
            (Some(_), Move::Window(_) | Move::ToStartOf(_)) => {
                Some("A window can't go around another window, or around `at_start_of`.")
            }
            (Some(Window::ToDate(unit)), Move::Back(count, by))
                if is_whole_buckets((count, by), unit) =>
            {
                None
            }
            (Some(Window::ToDateIn(own)), Move::BackIn(_, by)) if own == by => None,
            (Some(Window::ToDate(_) | Window::ToDateIn(_)), _) => Some(
                "Inside `to_date`, an offset must be a whole number of its periods. Put `to_date` inside the offset.",
            ),
            _ => None,
        };
        moves.extend([next].into_iter().chain(window));
        refusal.map_or(Ok(Scope { moves, ..scope.clone() }), |text| Err(invalid(text)))
    }
}

/// `template` has `{}` where the metric's own words go.
pub fn reworded(metric: Resolved, template: &str) -> Resolved {
    Resolved {
        words: Phrase::clause(template.replacen("{}", &metric.words.enclosed(), 1)),
        ..metric
    }
}

//! Figures that set each bucket of a series beside earlier ones: running totals, windows and growth.

use plumbline_proto::{Grain, MetricQuery};

use super::builder::Builder;
use super::row_conditions::WEEKDAY;
use crate::period::{Length, Span};
use crate::stage3_clauses::{Checked, require};
use crate::vocabulary::{Kind, MetricWords};
use crate::words::{self, Role, Window, unit_name};

/// Each adds columns beside every metric.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Series {
    RunningTotal,
    Rolling(Window),
    /// The change from one such unit earlier, as a difference and as a fraction.
    Growth(Grain),
    YearEarlier,
}

impl Series {
    fn columns(self, metric: &str) -> Vec<String> {
        match self {
            Self::RunningTotal => vec![format!("running_total({metric})")],
            Self::Rolling(Window { count, unit, averages }) => {
                let function = if averages { "moving_average" } else { "rolling" };
                vec![format!("{function}({metric}, {count} {}s)", unit_name(unit))]
            }
            Self::Growth(unit) => ["change", "growth"]
                .map(|it| format!("{it}({metric}, 1 {})", unit_name(unit)))
                .into(),
            Self::YearEarlier => vec![format!("offset({metric}, 1 year)")],
        }
    }

    pub fn add_to(self, metrics: &[String]) -> Vec<String> {
        metrics
            .iter()
            .flat_map(|metric| [vec![metric.clone()], self.columns(metric)].concat())
            .collect()
    }

    /// Takes a series' columns out of a query, if they are just what [`Self::add_to`] gives.
    pub fn take_from(query: &mut MetricQuery) -> Option<Self> {
        let (function, rest) = query.metrics.get(1)?.split_once('(')?;
        let mut ending = rest.trim_end_matches(')').rsplit(' ');
        let (unit, count) =
            (ending.next().and_then(words::grain), ending.next().and_then(|it| it.parse().ok()));
        let series = match function {
            "running_total" => Self::RunningTotal,
            "change" => Self::Growth(unit?),
            "offset" => Self::YearEarlier,
            _ => Self::Rolling(Window {
                count: count?,
                unit: unit?,
                averages: function != "rolling",
            }),
        };
        let plain: Vec<_> =
            query.metrics.iter().step_by(series.columns("").len() + 1).cloned().collect();
        (series.add_to(&plain) == query.metrics).then(|| {
            query.metrics = plain;
            series
        })
    }

    fn suits(self, metric: &MetricWords, grain: Grain) -> bool {
        let adds_up = metric.kind.adds_up() && !metric.is_level;
        // A year is no whole number of weeks, and a month is none of days.
        let fits_in = |unit| match grain {
            Grain::Month | Grain::Quarter => unit >= grain,
            Grain::Day => matches!(unit, Grain::Day | Grain::Week),
            _ => unit == grain,
        };
        let holds = match self {
            Self::RunningTotal => adds_up,
            Self::Rolling(window) if window.averages => {
                adds_up && metric.kind != Kind::Distinct && window.unit == grain
            }
            Self::Rolling(_) => !metric.is_level && metric.kind != Kind::Other,
            Self::Growth(unit) => fits_in(unit),
            Self::YearEarlier => fits_in(Grain::Year),
        };
        holds && grain != Grain::Unspecified && !metric.is_formula
    }
}

impl Builder<'_> {
    /// "Cumulative" and "7-day moving average". They come before the period, since they imply a grain.
    pub(super) fn windows(&mut self) -> Checked {
        let mut said = self.clauses.keywords.iter().filter_map(|(role, at)| match role {
            Role::Cumulative => Some((Series::RunningTotal, at)),
            Role::Rolling(window) => Some((Series::Rolling(*window), at)),
            _ => None,
        });
        let Some((series, at)) = said.next() else { return Ok(()) };
        require(
            said.all(|(other, _)| other == series),
            "I can give one kind of window at a time.",
            at,
        )?;
        self.series = Some(series);
        if let (Series::Rolling(window), Grain::Unspecified) = (series, self.query.grain()) {
            self.query.set_grain(window.unit);
            // "Rolling 12-month revenue" may be the latest figure alone.
            self.tentative |= !window.averages && self.clauses.periods.is_empty();
        }
        self.tentative |=
            self.query.grain() == Grain::Unspecified && !self.clauses.has(Role::Trend);
        Ok(())
    }

    /// Whether the question asks for the change in each bucket, rather than between two periods.
    pub(super) fn takes_growth(&mut self, period: Option<Span>) -> bool {
        let (clauses, grain) = (self.clauses, self.query.grain());
        let over = clauses.keywords.iter().find_map(|(role, _)| match role {
            Role::Over(unit) => Some(*unit),
            _ => None,
        });
        // "The difference in revenue and costs by month" is no growth.
        let grows = clauses
            .starts(Role::Growth)
            .any(|at| !matches!(&*self.input.tokens[at].word, "difference" | "delta" | "how"));
        let is_one =
            |unit| period.is_some_and(|own| self.before(own, Length::of(1, unit)).is_some());
        let unit = match over {
            _ if clauses.has(Role::Why) || clauses.has(Role::Cumulative) => return false,
            Some(unit)
                if grain != Grain::Unspecified || !is_one(unit) || clauses.has(Role::Trend) =>
            {
                unit
            }
            None if grain == Grain::Unspecified => return false,
            None if grows || clauses.has(Role::Change) && !clauses.has(Role::How) => grain,
            _ => return false,
        };
        if clauses.keywords.iter().any(|(role, _)| matches!(role, Role::Rolling(_))) {
            return false;
        }
        self.query.set_grain(if grain == Grain::Unspecified { unit } else { grain });
        self.series = Some(Series::Growth(unit));
        true
    }

    /// Whether a series is compared with the same one a year before.
    pub(super) fn takes_year_earlier(&mut self, own: Option<Span>, other: Span) -> bool {
        let is_year_before = own.is_some_and(|own| {
            own.length == other.length
                && own.start.and_then(|it| Length::Months(12).add(it, -1)) == other.start
        });
        let holds =
            is_year_before && self.query.grain() != Grain::Unspecified && self.series.is_none();
        self.series = self.series.or(holds.then_some(Series::YearEarlier));
        holds
    }

    pub(super) fn check_series(&self) -> Checked {
        let (query, everything) = (&self.query, self.everything());
        let reads_time = self.groups_by_part_of_time()
            || [WEEKDAY, "related("].iter().any(|it| query.r#where.contains(it));
        for unit in self.measured().filter_map(|metric| metric.over_unit) {
            let span = query.period.as_ref().and_then(|period| self.input.clock.span_of(period));
            let second =
                span.and_then(|span| Some((Length::of(1, unit).add(span.start?, 1)?, span.end?)));
            let has_several = second.is_none_or(|(start, end)| start < end)
                && (query.grain() == Grain::Unspecified || query.grain() > unit);
            let holds = has_several && !reads_time && self.measured().all(|metric| metric.timed);
            require(
                holds,
                "That unit of time doesn't suit the rest of the question.",
                &everything,
            )?;
        }
        let Some(series) = self.series else { return Ok(()) };
        let is_plain = query.order.as_ref().is_none_or(|order| order.by == "time")
            && query.limit == 0
            && query.thresholds.is_empty()
            && query.rows_of.is_empty()
            && query.compare_to.is_none()
            && !query.share
            && !reads_time;
        require(
            is_plain,
            "I can't rank, bound or split a running or changing figure.",
            &everything,
        )?;
        let suits = self.measured().all(|metric| series.suits(metric, query.grain()));
        require(suits, "That doesn't suit the metric, or the unit of time.", &everything)
    }
}

//! A metric's days in two periods, and what they say of its change. There is no I/O here.

use jiff::civil::Date;
use plumbline_proto::ChangeFinding;

use super::segments::{Cell, Kind};
use super::series::{Days, Series, before, each_day, mean};
use super::study::Daily;

/// A change of fewer standard errors is within normal variation.
const SIGNIFICANT: f64 = 3.0;

pub struct Change {
    /// The earlier and the later.
    pub periods: [Days; 2],
    /// The days that were read, which take in both periods.
    pub spans: Vec<Days>,
    pub daily: Daily,
    /// The metric in each period.
    pub totals: [f64; 2],
    pub kind: Kind,
}

fn is_close(a: f64, b: f64) -> bool {
    (a - b).abs() <= 1e-6 * a.abs().max(b.abs())
}

impl Change {
    /// The kind is told from the figures: it is the one by which the days give both totals.
    pub fn new(
        periods: [Days; 2],
        spans: Vec<Days>,
        daily: Daily,
        totals: [f64; 2],
        adds_up: bool,
    ) -> Self {
        let mut change = Self { periods, spans, daily, totals, kind: Kind::Ratio };
        let Cell { amount, weight } = change.cell(&change.daily);
        let has_weights = change.daily.values().any(|it| it.1 != 1.0);
        let is_ratio =
            has_weights && (0..2).all(|at| is_close(amount[at] / weight[at], totals[at]));
        change.kind = Kind::Total;
        let sums = change.cell(&change.daily).amount;
        change.kind = match (0..2).all(|at| is_close(sums[at], totals[at])) {
            true if adds_up => Kind::Total,
            _ if is_ratio => Kind::Ratio,
            _ => Kind::Other,
        };
        change
    }

    /// Some days added up, in each period.
    pub fn cell(&self, daily: &Daily) -> Cell {
        let sum = |of: fn(f64, f64) -> f64| {
            self.periods.map(|(start, end)| {
                let weight = |it: f64| if self.kind == Kind::Ratio { it } else { 1.0 };
                daily.range(start..end).map(|(_, it)| of(it.0, weight(it.1))).sum()
            })
        };
        Cell { amount: sum(|value, weight| value * weight), weight: sum(|_, weight| weight) }
    }

    pub fn series(&self) -> Series {
        self.series_of(|day| self.daily.get(&day).map(|it| it.0))
    }

    /// From the first day that has rows. A total is zero on a later day that has none.
    fn series_of(&self, value: impl Fn(Date) -> Option<f64>) -> Series {
        let first = self.daily.keys().next().copied().unwrap_or(Date::MAX);
        let days = self.spans.iter().flat_map(|days| each_day(*days)).filter(|day| *day >= first);
        let empty = (self.kind == Kind::Total).then_some(0.0);
        Series(days.filter_map(|day| Some((day, value(day).or(empty)?))).collect())
    }

    /// A segment's own days or, for a mix, its share of each day's weight.
    pub fn of_segment(&self, daily: &Daily, finding: ChangeFinding) -> Series {
        self.series_of(|day| match finding {
            ChangeFinding::Mix => {
                Some(daily.get(&day).map_or(0.0, |it| it.1) / self.daily.get(&day)?.1)
            }
            _ => daily.get(&day).map(|it| it.0),
        })
    }

    /// What a total would be multiplied by if only the periods' lengths and weekdays differed.
    pub fn scale(&self) -> f64 {
        let ([then, now], series) = (self.periods, self.series());
        let expected: f64 = each_day(now).filter_map(|day| series.baseline(then, day)).sum();
        let scale = Some(expected / self.totals[0]).filter(|it| it.is_finite() && *it > 0.0);
        scale.filter(|_| self.kind == Kind::Total).unwrap_or(1.0)
    }

    /// A ratio's change as the effects of the segment's share, and of the rates in it and in the rest.
    pub fn effects(&self, daily: &Daily) -> [f64; 3] {
        let (own, whole) = (self.cell(daily), self.cell(&self.daily));
        let (inside, outside) = (own.effects(&whole), own.rest(&whole).effects(&whole));
        [inside.0 + outside.0, inside.1, outside.1]
    }

    /// The segment's part of the change, allowing for the calendar. None if the groups don't add up.
    pub fn part(&self, daily: &Daily, finding: ChangeFinding) -> Option<f64> {
        let (scale, [then, now]) = (self.scale(), self.totals);
        let own = match (self.kind, finding) {
            (Kind::Other, _) => return None,
            (Kind::Ratio, ChangeFinding::Mix) => self.effects(daily)[0],
            (Kind::Ratio, _) => self.effects(daily)[1],
            (Kind::Total, _) => self.cell(daily).amount[1] - scale * self.cell(daily).amount[0],
        };
        Some(own / (now - scale * then))
    }

    /// Whether the whole periods bear out what the search found, which may have read only some days.
    pub fn is_confirmed(&self, daily: &Daily, finding: ChangeFinding) -> bool {
        self.part(daily, finding).is_none_or(|part| part >= 0.5)
    }

    pub fn is_normal(&self) -> bool {
        let ([then, now], series) = (self.periods, self.series());
        let significance = match self.kind {
            // The days don't give the totals, so they only say how large the noise is.
            Kind::Other => {
                series.standard_error(then, now).zip(series.mean(then)).map(|(error, level)| {
                    ((self.totals[1] / self.totals[0] - 1.0) * level / error).abs()
                })
            }
            _ => series.significance(then, now),
        };
        self.totals[0] == self.totals[1] && self.scale() == 1.0
            || significance.is_some_and(|it| it < SIGNIFICANT)
    }

    /// The first day of either period that has no rows, although its weekday nearly always has some.
    pub fn first_gap(&self) -> Option<Date> {
        let has_rows = |day: &Date| f64::from(u8::from(self.daily.contains_key(day)));
        let (first, all) =
            (*self.daily.keys().next()?, self.spans.iter().flat_map(|it| each_day(*it)));
        let all: Vec<_> = all.filter(|day| *day >= first).collect();
        let is_gap = |day: &Date| {
            let earlier: Vec<_> = all.iter().filter(|it| *it < day).collect();
            let same_weekday = earlier.iter().filter(|it| it.weekday() == day.weekday());
            // Where rows are rare, a day with none is no gap.
            let is_dense = mean(
                earlier
                    .iter()
                    .filter(|it| it.weekday().to_monday_one_offset() < 6)
                    .map(|it| has_rows(it)),
            );
            !self.daily.contains_key(day)
                && before(*day, 14) >= first
                && is_dense.is_some_and(|share| share >= 0.95)
                && mean(same_weekday.map(|it| has_rows(it))).is_some_and(|share| share >= 0.9)
        };
        let [then, now] = self.periods;
        each_day(now).chain(each_day(then)).find(is_gap)
    }
}

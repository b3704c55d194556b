//! Statistics of a daily series. There is no I/O here.

use std::collections::BTreeMap;

use jiff::ToSpan;
use jiff::civil::Date;

/// Noise is taken to be at least this share of the level, so that a flat series may still wobble.
const LEAST_NOISE: f64 = 0.002;
/// A difference of more standard deviations than this is an event, and no measure of the noise.
const EVENT: f64 = 4.0;
/// The median size of a standard normal deviate.
const NORMAL_MEDIAN: f64 = 0.6745;
/// A forecast needs this many days.
const LEAST_HISTORY: usize = 28;
/// How many past forecasts show how far a forecast is usually off.
const TRIALS: i32 = 56;

/// Whole days: the first is included, and the second is not.
pub type Days = (Date, Date);

pub fn each_day((start, end): Days) -> impl Iterator<Item = Date> {
    start.series(1.day()).take_while(move |day| *day < end)
}

pub fn before(day: Date, days: i32) -> Date {
    day.saturating_sub(days.days())
}

#[derive(Clone, Debug, Default)]
pub struct Series(pub BTreeMap<Date, f64>);

pub fn median(values: impl IntoIterator<Item = f64>) -> Option<f64> {
    let mut values = Vec::from_iter(values);
    values.sort_by(f64::total_cmp);
    Some((values.get(values.len() / 2)? + values[(values.len() - 1) / 2]) / 2.0)
}

pub fn mean(values: impl IntoIterator<Item = f64>) -> Option<f64> {
    let (sum, count) = values.into_iter().fold((0.0, 0.0), |(sum, n), it| (sum + it, n + 1.0));
    (count > 0.0).then(|| sum / count)
}

/// The standard deviation of values around zero, in which a few events count for little.
fn spread(values: &[f64]) -> Option<f64> {
    let typical = median(values.iter().map(|it| it.abs()))? / NORMAL_MEDIAN;
    let most = if typical > 0.0 { EVENT * typical } else { f64::INFINITY };
    mean(values.iter().map(|it| it * it).filter(|square| *square <= most * most)).map(f64::sqrt)
}

impl Series {
    pub fn within(&self, days: Days) -> impl Iterator<Item = (Date, f64)> {
        self.0.range(days.0..days.1.max(days.0)).map(|(day, value)| (*day, *value))
    }

    pub fn mean(&self, days: Days) -> Option<f64> {
        mean(self.within(days).map(|it| it.1))
    }

    /// What each day of `now` would be if nothing had changed since `then`: the mean of its weekday
    /// there or, if `then` is too short to have one, the mean scaled as that weekday usually is.
    pub fn baseline(&self, then: Days, day: Date) -> Option<f64> {
        let of_weekday = |of: Date| move |it: &(Date, f64)| it.0.weekday() == of.weekday();
        let usual = |of: Date| {
            median(self.within((Date::MIN, then.1)).filter(of_weekday(of)).map(|it| it.1))
        };
        mean(self.within(then).filter(of_weekday(day)).map(|it| it.1)).or_else(|| {
            let level = mean(self.within(then).filter_map(|it| usual(it.0)))?;
            let scale = usual(day).map(|it| it / level).filter(|it| it.is_finite());
            Some(self.mean(then)? * scale.unwrap_or(1.0))
        })
    }

    /// How far each day of `now` is from its baseline.
    pub fn deviations(&self, then: Days, now: Days) -> Vec<(Date, f64)> {
        let deviation = |(day, value)| Some((day, value - self.baseline(then, day)?));
        self.within(now).filter_map(deviation).collect()
    }

    /// One day's noise. A week's change less the next day's is free of trends, weekdays and steps.
    fn noise(&self) -> Option<f64> {
        let weekly = |day: Date| Some(self.0.get(&day)? - self.0.get(&before(day, 7))?);
        let steps = self.0.keys().filter_map(|day| Some(weekly(*day)? - weekly(before(*day, 1))?));
        let steps: Vec<_> = steps.collect();
        let level = mean(self.0.values().map(|it| it.abs()))?;
        (steps.len() >= 7).then(|| (spread(&steps).unwrap_or(0.0) / 2.0).max(LEAST_NOISE * level))
    }

    /// How far noise alone typically moves the mean day from one period to the other.
    pub fn standard_error(&self, then: Days, now: Days) -> Option<f64> {
        let [a, b] = [then, now].map(|days| self.within(days).count() as f64);
        Some(self.noise()? * (1.0 / a + 1.0 / b).sqrt())
    }

    /// The change of the mean day, in standard errors. None if there are too few days to tell.
    pub fn significance(&self, then: Days, now: Days) -> Option<f64> {
        let change = mean(self.deviations(then, now).into_iter().map(|it| it.1))?;
        Some(if change == 0.0 { 0.0 } else { change.abs() / self.standard_error(then, now)? })
    }

    /// The run of days in `now`, of at most `longest`, that stands out most from its baseline.
    pub fn peak(&self, then: Days, now: Days, longest: usize) -> Option<Days> {
        let all = self.deviations(then, now);
        let direction = all.iter().map(|it| it.1).sum::<f64>().signum();
        let mut best = None;
        for start in 0..all.len() {
            let mut sum = 0.0;
            for (length, (day, deviation)) in (1..).zip(all[start..].iter().take(longest)) {
                sum += direction * deviation;
                let score = sum / f64::from(length).sqrt();
                if best.is_none_or(|(most, _)| score > most) {
                    best = Some((score, (all[start].0, before(*day, -1))));
                }
            }
        }
        best.map(|(_, days)| days)
    }

    /// A day's value as the days before it predict it, by their trend, weekdays and recent level.
    fn forecast(&self, day: Date) -> Option<f64> {
        let past: Vec<_> = self.within((before(day, 56), day)).collect();
        let rise = |(at, value): &(Date, f64)| Some((value - self.0.get(&before(*at, 14))?) / 14.0);
        let slope = median(past.iter().filter_map(rise)).unwrap_or(0.0);
        let carried = |(at, value): &(Date, f64)| value + slope * f64::from((day - *at).get_days());
        let usual =
            |of: Date| median(past.iter().filter(|it| it.0.weekday() == of.weekday()).map(carried));
        let recent = past.iter().filter(|it| it.0 >= before(day, 14));
        let level = median(recent.filter_map(|it| Some(carried(it) - usual(it.0)?)));
        (past.len() >= 14).then_some(usual(day)? + level.unwrap_or(0.0))
    }

    /// The lowest, the likeliest and the highest value that a day is expected to have. The range is
    /// `width` times as wide as the forecasts of the days before were typically off.
    pub fn expected(&self, day: Date, width: f64) -> Option<[f64; 3]> {
        let past = Self(self.within((Date::MIN, day)).collect());
        // Growth and weekdays multiply, which is adding for logarithms.
        let is_logged = past.0.values().all(|value| *value > 0.0);
        let scaled =
            |(at, value): (&Date, &f64)| (*at, if is_logged { value.ln() } else { *value });
        let series = Self(past.0.iter().map(scaled).collect());
        let errors = series.within((before(day, TRIALS), day));
        let errors: Vec<_> =
            errors.filter_map(|(at, value)| Some(value - series.forecast(at)?)).collect();
        let likeliest = series.forecast(day).filter(|_| past.0.len() >= LEAST_HISTORY)?;
        let least = LEAST_NOISE * if is_logged { 1.0 } else { likeliest.abs() };
        let margin = width * spread(&errors)?.max(least);
        let range = [likeliest - margin, likeliest, likeliest + margin];
        Some(if is_logged { range.map(f64::exp) } else { range })
    }
}

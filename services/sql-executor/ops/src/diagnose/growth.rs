//! Fits a disk's daily levels to a rate of growth.

/// The fewest days that can show a trend.
pub const MIN_DAYS: f64 = 3.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Growth {
    /// The days between the first level and the last.
    pub days: f64,
    /// Bytes a day, if the history is long enough.
    pub rate: Option<f64>,
}

/// `levels` are days and the bytes used at their ends, in order. The rate is the median of the
/// slopes between all pairs, which a single backfill or clean-up near either end doesn't move.
pub fn fit(levels: &[(f64, f64)]) -> Growth {
    let days = levels.last().zip(levels.first()).map_or(0.0, |(last, first)| last.0 - first.0);
    let slopes: Vec<f64> = (0..levels.len())
        .flat_map(|i| levels[..i].iter().map(move |a| (levels[i].1 - a.1) / (levels[i].0 - a.0)))
        .collect();
    let enough = days >= MIN_DAYS && levels.len() >= 3;
    Growth { days, rate: enough.then(|| super::baseline::quantile(&slopes, 0.5)) }
}

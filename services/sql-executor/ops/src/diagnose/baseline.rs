//! Decides whether a recent value is unusual compared with earlier periods.

/// The fewest earlier periods that can show what is usual.
pub const MIN_PERIODS: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Change {
    Usual,
    High,
    Low,
}

/// The value below which `share` of the values lie.
pub fn quantile(values: &[f64], share: f64) -> f64 {
    let mut sorted = values.to_vec();
    sorted.sort_by(f64::total_cmp);
    let place = (sorted.len().saturating_sub(1) as f64 * share).round();
    sorted.get(place as usize).copied().unwrap_or(0.0)
}

/// A value is unusual if it is twice the median or a quarter of it, and lies well outside nearly all earlier
/// values. The change must also be at least `floor`, so that an idle server reports nothing.
pub fn compare(recent: f64, earlier: &[f64], floor: f64) -> Option<Change> {
    if earlier.len() < MIN_PERIODS {
        return None;
    }
    let [low, usual, high] = [0.05, 0.5, 0.95].map(|share| quantile(earlier, share));
    Some(if recent - usual >= floor && recent >= 2.0 * usual && recent > 1.5 * high {
        Change::High
    } else if usual - recent >= floor && recent <= usual / 4.0 && recent < low / 2.0 {
        Change::Low
    } else {
        Change::Usual
    })
}

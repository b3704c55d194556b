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

/// How many of the `earlier` values, newest first, belong to a rise that still lasts. Such a rise
/// would hide in its own baseline, so it is compared with the time before it, all of which it must
/// exceed: a daily peak doesn't exceed the day before's.
pub fn lasting_rise(recent: f64, earlier: &[f64], floor: f64) -> Option<usize> {
    let length = earlier.iter().take_while(|value| **value > recent / 2.0).count();
    let before = &earlier[length..];
    let highest = quantile(before, 1.0);
    let is_rise =
        before.len() >= MIN_PERIODS && recent > 2.0 * highest && recent - highest >= floor;
    (length > 0 && is_rise).then_some(length)
}

/// A value is unusual if it is twice the median or a quarter of it, and lies well outside nearly all earlier
/// values. The change must also be at least `floor`, so that an idle server reports nothing.
pub fn compare(recent: f64, earlier: &[f64], floor: f64) -> Option<Change> {
    if earlier.len() < MIN_PERIODS {
        return None;
    }
    let [low, usual, high] = [0.05, 0.5, 0.95].map(|share| quantile(earlier, share));
    let is_risen = recent - usual >= floor && recent >= 2.0 * usual && recent > 1.5 * high;
    Some(if is_risen || lasting_rise(recent, earlier, floor).is_some() {
        Change::High
    } else if usual - recent >= floor && recent <= usual / 4.0 && recent < low / 2.0 {
        Change::Low
    } else {
        Change::Usual
    })
}

//! What the times of a model's result say about joining its rows with a line.

use jiff::civil::DateTime;
use plumbline_proto::Receipt;

use crate::field::Field;

/// Months differ in length, so only a step this much longer than the usual one is a gap.
const GAP: f64 = 1.5;

fn seconds(receipt: &Receipt, field: &Field) -> Option<Vec<f64>> {
    let parse = |row| {
        let time: DateTime = field.cell(row)?.trim_end_matches('Z').parse().ok()?;
        Some(time.duration_since(DateTime::ZERO).as_secs_f64())
    };
    receipt.rows.iter().map(parse).collect()
}

/// Whether the rows were picked by their figures, as the ten best days are.
pub fn is_ranking(receipt: &Receipt, x: &Field, y: &Field) -> bool {
    let is_monotonic = |all: &[f64]| all.is_sorted() || all.iter().rev().is_sorted();
    let figures: Vec<f64> =
        receipt.rows.iter().filter_map(|row| y.cell(row)?.parse().ok()).collect();
    let words = || receipt.sql.split(|c: char| !c.is_alphanumeric() && c != '_');
    let has = |keyword: &str| words().any(|word| word.eq_ignore_ascii_case(keyword));
    x.is_time()
        && (has("limit") || has("having"))
        && is_monotonic(&figures)
        && seconds(receipt, x).is_some_and(|times| !is_monotonic(&times))
}

/// For each row, the number of its unbroken run. None unless the times are buckets with gaps.
pub fn runs(receipt: &Receipt, x: &Field, series: Option<&Field>) -> Option<Vec<usize>> {
    let times = seconds(receipt, x).filter(|_| x.is_time())?;
    let mut steps = times.clone();
    steps.sort_by(f64::total_cmp);
    steps.dedup();
    let steps: Vec<_> = steps.windows(2).map(|pair| pair[1] - pair[0]).collect();
    let step = steps.iter().copied().reduce(f64::min)?;
    // Samples at any moment have no buckets to miss.
    if steps.iter().any(|it| it % 60.0 != 0.0) {
        return None;
    }
    let group = |row: usize| series.and_then(|field| field.cell(&receipt.rows[row]));
    let mut rows: Vec<_> = (0..times.len()).collect();
    rows.sort_by(|a, b| group(*a).cmp(&group(*b)).then(times[*a].total_cmp(&times[*b])));
    let mut runs = vec![0; times.len()];
    for pair in rows.windows(2).filter(|pair| group(pair[0]) == group(pair[1])) {
        runs[pair[1]] = runs[pair[0]] + usize::from(times[pair[1]] - times[pair[0]] > GAP * step);
    }
    runs.iter().any(|run| *run > 0).then_some(runs)
}

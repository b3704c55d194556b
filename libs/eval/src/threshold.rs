//! The thresholds that decide whether a run passes.

use std::str::FromStr;

use crate::report::Tally;

/// A number of questions, or a share of them.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Threshold {
    Count(usize),
    Share(f64),
}

impl Default for Threshold {
    fn default() -> Self {
        Self::Count(0)
    }
}

impl FromStr for Threshold {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        if let Ok(count) = text.parse() {
            return Ok(Self::Count(count));
        }
        let (number, whole) = text.strip_suffix('%').map_or((text, 1.0), |number| (number, 100.0));
        let share = number.parse::<f64>().ok().map(|number| number / whole);
        share
            .filter(|share| (0.0..=1.0).contains(share))
            .map(Self::Share)
            .ok_or("give a count such as 8, or a share such as 80% or 0.8")
    }
}

impl Threshold {
    /// Converts the threshold to a number of questions. It avoids the floating-point error that would make 7%
    /// of 100 a little over 7.
    fn of(self, questions: usize) -> f64 {
        match self {
            Self::Count(count) => count as f64,
            Self::Share(share) => (share * questions as f64 * 1e6).round() / 1e6,
        }
    }
}

/// Why the run doesn't pass, if it doesn't.
pub fn shortfalls(total: &Tally, min_right: Threshold, max_wrong: Threshold) -> Vec<String> {
    let Tally { questions, right, wrong, failed, .. } = *total;
    let (least, most) = (min_right.of(questions).ceil(), max_wrong.of(questions).floor());
    let reasons = [
        ((right as f64) < least)
            .then(|| format!("{right} right, and --min-right asks for {least}.")),
        (wrong as f64 > most).then(|| format!("{wrong} wrong, and --max-wrong allows {most}.")),
        (failed > 0).then(|| format!("{failed} failed, so the score is incomplete.")),
    ];
    reasons.into_iter().flatten().collect()
}

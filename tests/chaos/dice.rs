//! Chance that follows from a seed, on any machine and in any release.

use std::ops::Range;
use std::time::Duration;

use plumbline_bus::question_id;

pub struct Dice(String);

impl Dice {
    /// Dice for different purposes don't disturb each other.
    pub fn new(seed: u64, purpose: &str) -> Self {
        Self(format!("{seed} {purpose}"))
    }

    pub fn below(&mut self, bound: u64) -> u64 {
        self.0 = question_id(&[&self.0]);
        u64::from_str_radix(&self.0[..16], 16).unwrap() % bound
    }

    pub fn millis(&mut self, range: Range<u64>) -> Duration {
        Duration::from_millis(range.start + self.below(range.end - range.start))
    }

    pub fn shuffled<T>(&mut self, mut items: Vec<T>) -> Vec<T> {
        items.sort_by_cached_key(|_| self.below(u64::MAX));
        items
    }
}

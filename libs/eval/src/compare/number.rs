//! Decides whether two numbers are the same figure, allowing for the rounding that their SQL did.

use std::str::FromStr;
use std::sync::LazyLock;

use bigdecimal::{BigDecimal, Zero};
use regex::Regex;

/// A sum of floats differs by about this share when it is added up in another order.
const FLOAT_NOISE: f64 = 1e-11;
/// The significant digits with which a float that isn't round is printed.
const FLOAT_DIGITS: std::ops::RangeInclusive<u64> = 15..=17;
/// With no `round` in its SQL, a number is taken as rounded only when it is at least this precise.
const MIN_PLACES: i64 = 2;
const MIN_DIGITS: u64 = 4;

/// Leading zeros mark a code, not a number.
static NUMBER: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"^[-+]?\p{Sc}?(0|[1-9][0-9]{0,99}|[1-9][0-9]{0,2}(,[0-9]{3}){1,33})(\.[0-9]{1,100})?([eE][-+]?[0-9]{1,3})?%?$",
    )
});
static ROUND: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?i)\bround(Bankers)?\s*\("));
static TIMES_100: LazyLock<Regex> = LazyLock::new(|| pattern(r"\*\s*100\b|\b100(\.0*)?\s*\*"));

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("the pattern is a constant")
}

/// How a statement may have rounded or scaled its numbers.
#[derive(Clone, Debug, Default)]
pub struct Shaping {
    /// The decimal places of each `round`.
    places: Vec<i64>,
    /// It multiplies by 100, so a share may be a percentage.
    pub has_percentages: bool,
}

impl Shaping {
    pub fn of(sql: &str) -> Self {
        let places = ROUND.find_iter(sql).filter_map(|call| places(&sql[call.end()..]));
        Self { places: places.collect(), has_percentages: TIMES_100.is_match(sql) }
    }
}

/// The second argument of the call whose arguments begin the text, or 0 if it has only one.
fn places(arguments: &str) -> Option<i64> {
    let mut depth = 0;
    for (at, character) in arguments.char_indices() {
        match (character, depth) {
            (')', 0) => return Some(0),
            (',', 0) => return arguments[at + 1..].split(')').next()?.trim().parse().ok(),
            ('(' | '[', _) => depth += 1,
            (')' | ']', _) => depth -= 1,
            _ => {}
        }
    }
    None
}

#[derive(Clone, Debug, PartialEq)]
pub struct Number {
    value: BigDecimal,
    /// For ordering, and for ruling a match out cheaply.
    pub roughly: f64,
    /// Written with no point and no exponent.
    is_whole: bool,
    /// The decimal places to which it may have been rounded.
    rounded_to: Option<i64>,
    pub has_percent_sign: bool,
}

impl Number {
    pub fn parse(text: &str, shaping: &Shaping) -> Option<Self> {
        if !NUMBER.is_match(text) {
            return None;
        }
        let plain: String = text.chars().filter(|c| c.is_ascii() && !"$,%".contains(*c)).collect();
        let value = BigDecimal::from_str(&plain).ok()?;
        let used = value.normalized().fractional_digit_count().max(0);
        let written = value.fractional_digit_count().max(MIN_PLACES);
        let is_precise = value.with_scale(written).digits() >= MIN_DIGITS;
        let declared = shaping.places.iter().copied().filter(|places| *places >= used).max();
        Some(Self {
            roughly: plain.parse().ok()?,
            is_whole: !plain.contains(['.', 'e', 'E']),
            rounded_to: declared.or(is_precise.then_some(written)),
            has_percent_sign: text.ends_with('%'),
            value,
        })
    }

    /// Divides the number by 100, to turn a percentage into a fraction.
    pub fn hundredth(&self) -> Self {
        Self {
            value: &self.value * BigDecimal::new(1.into(), 2),
            roughly: self.roughly / 100.0,
            is_whole: false,
            rounded_to: self.rounded_to.map(|places| places.saturating_add(2)),
            has_percent_sign: false,
        }
    }

    pub fn is_zero(&self) -> bool {
        self.value.is_zero()
    }

    /// Whether `given` is this expected number, but for rounding or a float's last digits.
    pub fn accepts(&self, given: &Self) -> bool {
        let (gap, size) = ((self.roughly - given.roughly).abs(), self.roughly.abs());
        if gap > 1.0 + size * FLOAT_NOISE {
            return false;
        }
        if self.value == given.value {
            return true;
        }
        if self.is_whole && given.is_whole {
            return false;
        }
        let is_noise = (self.is_float() || given.is_float()) && gap <= size * FLOAT_NOISE;
        // An answer that rounds a figure to zero doesn't match it.
        is_noise || self.is_rounding_of(given) || (given.is_rounding_of(self) && !given.is_zero())
    }

    fn is_float(&self) -> bool {
        !self.is_whole && FLOAT_DIGITS.contains(&self.value.normalized().digits())
    }

    fn is_rounding_of(&self, exact: &Self) -> bool {
        self.rounded_to.is_some_and(|places| {
            (&self.value - &exact.value).abs() <= BigDecimal::new(5.into(), places.min(400) + 1)
        })
    }
}

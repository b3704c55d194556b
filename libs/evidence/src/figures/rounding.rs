//! The true values that a number, as written, is a rounding of.

use bigdecimal::{BigDecimal, ToPrimitive, Zero};

use super::text::{Amount, Bound, Unit, power_of_ten};

/// A range of magnitudes, exact, with floats to search by.
pub struct Interval {
    low: BigDecimal,
    high: BigDecimal,
    /// The end that truncation or rounding up can't have come from.
    open: Option<BigDecimal>,
    pub floats: (f64, f64),
}

impl Interval {
    pub fn of(amount: &Amount, bound: Bound) -> Self {
        let value = &amount.value;
        let (below, above) = match (&amount.step, bound) {
            (Some(step), Bound::None | Bound::About) => (step.half(), step.half()),
            (Some(step), Bound::Over) => (BigDecimal::zero(), step.clone()),
            (Some(step), Bound::Under | Bound::Nearly) => (step.clone(), BigDecimal::zero()),
            (None, _) if amount.loose => loose(amount, bound),
            (None, _) => digits(amount, bound),
        };
        let (low, high) = (value - below, value + above);
        let open = match bound {
            Bound::Over if high != *value => Some(high.clone()),
            Bound::Under | Bound::Nearly if low != *value && !low.is_zero() => Some(low.clone()),
            _ => None,
        };
        let float = |value: &BigDecimal| value.to_f64().unwrap_or(f64::INFINITY);
        Self { floats: (float(&low), float(&high)), low, high, open }
    }

    /// The same range in another unit.
    pub fn converted(&self, (times, by): (u64, u64)) -> Self {
        let convert = |value: &BigDecimal| value * BigDecimal::from(times) / BigDecimal::from(by);
        let factor = times as f64 / by as f64;
        Self {
            low: convert(&self.low),
            high: convert(&self.high),
            open: self.open.as_ref().map(convert),
            floats: (self.floats.0 * factor, self.floats.1 * factor),
        }
    }

    pub fn holds(&self, magnitude: &BigDecimal) -> bool {
        (&self.low..=&self.high).contains(&magnitude) && self.open.as_ref() != Some(magnitude)
    }
}

fn percent(value: &BigDecimal, percent: u32) -> BigDecimal {
    value * BigDecimal::new(percent.into(), 2)
}

/// How far below and above a number in digits the truth may lie.
fn digits(amount: &Amount, bound: Bound) -> (BigDecimal, BigDecimal) {
    let value = &amount.value;
    let zero = BigDecimal::zero;
    if value.is_zero() && amount.place >= 0 && amount.unit != Unit::Percent && bound == Bound::None
    {
        return (zero(), zero());
    }
    let trimmed = value.normalized();
    let last_digit = -trimmed.fractional_digit_count();
    // Zeros after a decimal point were written to show precision; those of an integer may not be.
    let shows_decimals = amount.place < 0 || (amount.scaled && amount.place % 3 != 0);
    let place = if shows_decimals || value.is_zero() {
        amount.place
    } else if bound == Bound::None && last_digit - amount.place < 2 {
        // One zero doesn't look rounded: a bare "1,230" is read as exact.
        amount.place
    } else if bound == Bound::None && trimmed.digits() == 1 {
        // A bare "400" doesn't stand for 440: without a hedge, two digits must be right.
        amount.place.max(last_digit - 1)
    } else {
        amount.place.max(last_digit)
    };
    let step = power_of_ten(place);
    let half = percent(&step, 50);
    // Nobody calls 600 "about a thousand".
    let near = |reach: BigDecimal| if place > 0 { reach.min(percent(value, 20)) } else { reach };
    match bound {
        Bound::None | Bound::About if place > amount.place => (near(half.clone()), near(half)),
        Bound::None | Bound::About => (near(half.clone()), half),
        Bound::Over => (zero(), step),
        Bound::Under => (step, zero()),
        Bound::Nearly => (step.min(percent(value, 25)), zero()),
    }
}

/// The same for "half", "twice" and "a dozen", which show no precision.
fn loose(amount: &Amount, bound: Bound) -> (BigDecimal, BigDecimal) {
    let share = |share| percent(&amount.value, share);
    match bound {
        Bound::None if amount.unit == Unit::Plain && !amount.scaled => (share(0), share(0)),
        Bound::None => (share(5), share(5)),
        Bound::About => (share(10), share(10)),
        Bound::Over if amount.unit == Unit::Times => (share(0), 1.into()),
        Bound::Over => (share(0), share(33)),
        Bound::Under => (share(33), share(0)),
        Bound::Nearly => (share(15), share(0)),
    }
}

//! A number's value, with its unit and the precision to which it was written.

use bigdecimal::{BigDecimal, ToPrimitive};
use plumbline_language::number::shift;

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Unit {
    Plain,
    Money,
    Percent,
    BasisPoints,
    /// "3x", "twice".
    Times,
    /// "Half", "two thirds".
    Part,
}

/// What the words around a number say of the true value.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Bound {
    None,
    About,
    Over,
    Under,
    Nearly,
}

/// A magnitude, and how precisely it was given.
#[derive(Clone, Debug)]
pub struct Amount {
    pub value: BigDecimal,
    /// The power of ten of the last digit shown.
    pub place: i64,
    pub unit: Unit,
    /// It came with a K, an M or the like.
    pub scaled: bool,
    /// A word such as "half", which shows no digits.
    pub loose: bool,
    /// For "five and a half", the part to which it is given.
    pub step: Option<BigDecimal>,
}

pub fn power_of_ten(power: i64) -> BigDecimal {
    BigDecimal::new(1.into(), -power)
}

impl Amount {
    pub fn written(value: BigDecimal) -> Self {
        let place = -value.fractional_digit_count();
        Self { value, place, unit: Unit::Plain, scaled: false, loose: false, step: None }
    }

    pub fn whole(value: u32) -> Self {
        Self::written(value.into())
    }

    pub fn part(count: u32, parts: u32) -> Self {
        let value = BigDecimal::new((count * 1_000_000 / parts).into(), 6);
        Self { unit: Unit::Part, loose: true, ..Self::written(value) }
    }

    pub fn scaled(self, power: i64) -> Self {
        Self {
            value: shift(self.value, power),
            place: self.place + power,
            scaled: true,
            step: self.step.map(|step| step * power_of_ten(power)),
            ..self
        }
    }

    /// The same quantity, as "$5" is 5 and "30 bps" is 0.3%.
    pub fn equals(&self, other: &Self) -> bool {
        let absolute = |amount: &Self| match amount.unit {
            Unit::Percent => &amount.value * power_of_ten(-2),
            Unit::BasisPoints => &amount.value * power_of_ten(-4),
            _ => amount.value.clone(),
        };
        absolute(self) == absolute(other)
    }

    pub fn approximate(&self) -> f64 {
        self.value.to_f64().unwrap_or(f64::INFINITY)
    }

    /// Its value, if it is a whole number with no unit, scale or decimals.
    pub fn count(&self) -> Option<usize> {
        (self.unit == Unit::Plain && self.place == 0).then(|| self.value.to_usize())?
    }
}

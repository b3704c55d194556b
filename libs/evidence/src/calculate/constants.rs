//! The numbers that a calculation may hold. Any other would let a guess pass as a result.

use bigdecimal::{BigDecimal, One, ToPrimitive};
use plumbline_proto::{Code, Error};

use super::parse::{Expression, Operator};

/// With more, conversion factors could be combined into any number.
const MAX_CONSTANTS: usize = 3;
/// Lengths of time in other units, and bytes.
const CONVERSIONS: [u32; 17] =
    [4, 7, 12, 24, 28, 29, 30, 31, 52, 60, 90, 365, 366, 1_024, 1_440, 3_600, 86_400];

pub fn refused(message: impl Into<String>) -> Error {
    Error::new(Code::ConstantNotAllowed, message)
}

pub fn check(expression: &Expression) -> Result<(), Error> {
    use Expression::{Binary, Literal};
    let parts = expression.parts();
    let allowed = parts.iter().filter(|part| match part {
        Binary(left, operator, right) => match (&**left, &**right) {
            (Literal(_), Literal(_)) => false,
            (other, Literal(value)) => fits(value, *operator, other, true),
            (Literal(value), other) => fits(value, *operator, other, false),
            _ => false,
        },
        _ => false,
    });
    let written = parts.iter().filter(|part| matches!(part, Literal(_))).count();
    if allowed.count() < written || written > MAX_CONSTANTS {
        return Err(refused(format!(
            "Name cells, such as `r1.name[2]`, instead of copying their values. At most \
             {MAX_CONSTANTS} numbers may be written: a power of ten or a unit of time to scale by, \
             the count of the cells averaged, or 1 or 100 beside a ratio. Do anything else in SQL."
        )));
    }
    Ok(())
}

fn fits(value: &BigDecimal, operator: Operator, other: &Expression, on_right: bool) -> bool {
    let whole = value.to_u32().filter(|_| value.is_integer());
    match operator {
        Operator::Add | Operator::Subtract => {
            let complement = operator == Operator::Subtract && !on_right;
            matches!(whole, Some(1 | 100)) && (complement || other.uses(Operator::Divide))
        }
        Operator::Multiply | Operator::Divide => {
            let averages = operator == Operator::Divide
                && whole.is_some_and(|count| count as usize == other.references().count());
            averages
                || value.normalized().into_bigint_and_exponent().0.is_one()
                || whole.is_some_and(|factor| CONVERSIONS.contains(&factor))
        }
    }
}

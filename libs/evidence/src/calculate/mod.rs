//! Exact arithmetic over receipts' cells.

mod cells;
mod constants;
pub mod parse;

use std::hash::{DefaultHasher, Hash, Hasher};

use bigdecimal::num_bigint::BigInt;
use bigdecimal::{BigDecimal, RoundingMode, Signed, Zero};
use num_rational::BigRational;
use plumbline_proto::{Column, Error, Receipt, ReceiptKind, SourceCall, row, source_call};

use crate::evidence::Evidence;
use cells::Source;
use parse::{Expression, Function, Operator, invalid};

/// About 600 digits, above or below the line.
const MAX_BITS: u64 = 2_000;
/// Kept of a quotient that never ends, after any zeros that follow the point.
const DECIMALS: i64 = 20;

/// Evaluates an expression such as `r1.revenue[2] / sum(r1.revenue)`. The receipt has one cell,
/// `result`; the caller gives it its id.
pub fn calculate(expression: &str, evidence: &[Evidence]) -> Result<Receipt, Error> {
    let parsed = parse::parse(expression)?;
    constants::check(&parsed)?;
    let result = written(&evaluate(&parsed, evidence)?.actual);
    Ok(Receipt {
        kind: ReceiptKind::Calculation.into(),
        columns: vec![Column { name: "result".to_owned(), r#type: "Decimal".to_owned() }],
        rows: vec![row([Some(result)])],
        call: Some(SourceCall {
            kind: Some(source_call::Kind::Calculate(expression.to_owned())),
            ..SourceCall::default()
        }),
        ..Receipt::default()
    })
}

/// The receipt, and the row and column from 0, of a reference such as `r1.revenue[2]`.
pub fn find_cell<'a>(
    reference: &str,
    evidence: &'a [Evidence],
) -> Result<(&'a Receipt, usize, usize), Error> {
    let Expression::Cell(reference) = parse::parse(reference)? else {
        return Err(invalid(
            "Name one cell, as in `r1.name[2]`. For arithmetic, call `calculate`.",
        ));
    };
    let source = Source::find(&reference, evidence)?;
    Ok((source.receipt, source.row(reference.row)?, source.column))
}

/// A value, and what it would be if every cell were different. If the two are equal, the cells
/// cancel out, as in `x / x * 1000`, and the value is a constant in disguise.
struct Value {
    actual: BigRational,
    nudged: BigRational,
}

impl Value {
    fn of(source: &Source, row: usize) -> Result<Self, Error> {
        let actual = bounded(rational(&source.number(row)?))?;
        Ok(Self { nudged: &actual + nudge(source, row), actual })
    }

    fn map(self, change: impl Fn(BigRational) -> BigRational) -> Self {
        Self { actual: change(self.actual), nudged: change(self.nudged) }
    }
}

fn nudge(source: &Source, row: usize) -> BigInt {
    let mut hasher = DefaultHasher::new();
    (&source.receipt.id, source.column, row).hash(&mut hasher);
    BigInt::from(hasher.finish() >> 32) + 1
}

fn evaluate(expression: &Expression, evidence: &[Evidence]) -> Result<Value, Error> {
    Ok(match expression {
        Expression::Literal(number) => {
            let actual = bounded(rational(number))?;
            Value { nudged: actual.clone(), actual }
        }
        Expression::Cell(reference) => {
            let source = Source::find(reference, evidence)?;
            Value::of(&source, source.row(reference.row)?)?
        }
        Expression::Aggregate(function, reference) => {
            aggregate(*function, &Source::find(reference, evidence)?)?
        }
        Expression::Negated(inner) => evaluate(inner, evidence)?.map(|value| -value),
        Expression::Abs(inner) => evaluate(inner, evidence)?.map(|value| value.abs()),
        Expression::Round(inner, places) => {
            let (value, scale) = (evaluate(inner, evidence)?, BigInt::from(10).pow(*places));
            let rounded = (&value.actual * &scale).round() / scale;
            Value { nudged: value.nudged + &rounded - value.actual, actual: rounded }
        }
        Expression::Binary(left, operator, right) => {
            let (left, right) = (evaluate(left, evidence)?, evaluate(right, evidence)?);
            let actual = bounded(apply(left.actual, *operator, right.actual)?)?;
            let nudged = apply(left.nudged, *operator, right.nudged)?;
            if actual == nudged {
                let message = "The cells cancel out, which leaves a constant. Use different cells.";
                return Err(constants::refused(message));
            }
            Value { actual, nudged }
        }
    })
}

fn apply(left: BigRational, operator: Operator, right: BigRational) -> Result<BigRational, Error> {
    Ok(match operator {
        Operator::Add => left + right,
        Operator::Subtract => left - right,
        Operator::Multiply => left * right,
        Operator::Divide if right.is_zero() => {
            return Err(invalid("The divisor is zero. Say that the ratio is undefined."));
        }
        Operator::Divide => left / right,
    })
}

fn aggregate(function: Function, source: &Source) -> Result<Value, Error> {
    let rows = source.filled_rows()?;
    let count = BigInt::from(rows.len());
    if function == Function::Count {
        let nudged = &count + nudge(source, usize::MAX);
        return Ok(Value { actual: count.into(), nudged: nudged.into() });
    }
    let cells = rows.into_iter().map(|row| Ok((source.number(row)?, row)));
    let cells = cells.collect::<Result<Vec<_>, Error>>()?;
    let (Some(least), Some(most)) = (cells.iter().min(), cells.iter().max()) else {
        return Err(invalid("That column has no values. Say that there is no data."));
    };
    let sum = || {
        let actual = bounded(rational(&cells.iter().map(|(number, _)| number).sum()))?;
        let nudges: BigInt = cells.iter().map(|(_, row)| nudge(source, *row)).sum();
        Ok(Value { nudged: &actual + nudges, actual })
    };
    match function {
        Function::Min => Value::of(source, least.1),
        Function::Max => Value::of(source, most.1),
        Function::Avg => sum().map(|sum| sum.map(|value| value / &count)),
        Function::Sum | Function::Count => sum(),
    }
}

fn rational(number: &BigDecimal) -> BigRational {
    let (digits, places) = number.as_bigint_and_exponent();
    BigRational::from(digits) / BigRational::from(BigInt::from(10)).pow(places as i32)
}

fn bounded(value: BigRational) -> Result<BigRational, Error> {
    match value.numer().bits().max(value.denom().bits()) <= MAX_BITS {
        true => Ok(value),
        false => Err(invalid("A value has over 600 digits. Use a shorter expression.")),
    }
}

/// Every digit of a decimal that ends.
fn written(value: &BigRational) -> String {
    let places = value.denom().bits() as u32 + DECIMALS as u32;
    let shifted = value * BigInt::from(10).pow(places);
    let mut decimal = BigDecimal::new(shifted.to_integer(), places.into());
    if !shifted.is_integer() {
        let zeros = (i64::from(places) - decimal.digits() as i64).max(0);
        decimal = decimal.with_scale_round(zeros + DECIMALS, RoundingMode::HalfUp);
    }
    decimal.normalized().to_plain_string()
}

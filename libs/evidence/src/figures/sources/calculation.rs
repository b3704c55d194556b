//! What a calculation's expression says of its result.

use plumbline_proto::{Receipt, source_call};

use super::coverage::Coverage;
use super::measure::{Measure, Ratio};
use super::result_set::ResultSet;
use crate::calculate::parse::{Expression, Function, Operator, Reference, parse};
use crate::figures::text::{Class, Days};

pub fn expression(receipt: &Receipt) -> Option<&str> {
    match receipt.call.as_ref()?.kind.as_ref()? {
        source_call::Kind::Calculate(expression) => Some(expression),
        _ => None,
    }
}

/// Sets a calculation's ratio and sign from its expression and the `earlier` results that it reads.
pub fn inherit<'a>(result: &mut ResultSet<'a>, earlier: &[ResultSet<'a>]) {
    if !result.is_calculation() {
        return;
    }
    let expression = expression(result.receipt).and_then(|source| parse(source).ok());
    let references: Vec<_> = expression.iter().flat_map(Expression::references).collect();
    let sources = references.iter().filter_map(|reference| source(reference, earlier));
    let partial = |(source, _): (&ResultSet<'a>, _)| {
        source.receipt.truncated.then_some(source.receipt.id.as_str()).or(source.partial_of)
    };
    let is_read = |other: &&ResultSet| references.iter().any(|it| it.receipt == other.receipt.id);
    result.wrong = earlier.iter().filter(is_read).find_map(|source| source.wrong);
    let covered: Option<Vec<_>> =
        earlier.iter().filter(is_read).map(|it| it.coverage.days()).collect();
    let covered = covered.and_then(|all| all.into_iter().reduce(Days::with));
    result.coverage = covered.map_or(Coverage::Unknown, Coverage::Within);
    result.partial_of = sources.into_iter().find_map(partial);
    result.inputs = expression.as_ref().and_then(|e| inputs(e, earlier)).unwrap_or_default();
    if let Some(Expression::Aggregate(Function::Sum, column)) = &expression {
        let summed =
            |other: &ResultSet| other.receipt.id == column.receipt && other.is_keyed_by_label;
        result.sum_of = earlier.iter().position(summed);
    }
    for measure in &mut result.measures {
        measure.stems.clear();
        (measure.counts, measure.classes) = (false, Default::default());
        measure.ratio = expression.as_ref().map_or(Ratio::Either, |e| ratio(e, earlier));
        measure.signed = expression.as_ref().is_some_and(|e| is_change(e, earlier));
    }
}

fn source<'s, 'a>(
    reference: &Reference,
    results: &'s [ResultSet<'a>],
) -> Option<(&'s ResultSet<'a>, &'s Measure)> {
    let result = results.iter().find(|result| result.receipt.id == reference.receipt)?;
    let named = |measure: &&Measure| {
        reference.column.as_ref().is_none_or(|name| measure.name.eq_ignore_ascii_case(name))
    };
    Some((result, result.measures.iter().find(named)?))
}

fn ratio(expression: &Expression, results: &[ResultSet]) -> Ratio {
    use Expression::{Abs, Aggregate, Binary, Cell, Literal, Negated, Round};
    match expression {
        Cell(reference) | Aggregate(_, reference) => {
            source(reference, results).map_or(Ratio::Either, |(_, m)| m.ratio)
        }
        Negated(inner) | Abs(inner) | Round(inner, _) => ratio(inner, results),
        Literal(_) => Ratio::Either,
        Binary(left, operator, right) => match (&**left, operator, &**right) {
            (Literal(factor), Operator::Multiply, other)
            | (other, Operator::Multiply, Literal(factor)) => {
                match (factor.normalized().to_plain_string().as_str(), ratio(other, results)) {
                    ("100", Ratio::Percent) | ("10000", _) => Ratio::BasisPoints,
                    ("100", _) => Ratio::Percent,
                    (_, ratio) => ratio,
                }
            }
            (other, Operator::Divide, Literal(divisor)) => {
                match (divisor.normalized().to_plain_string().as_str(), ratio(other, results)) {
                    ("100", Ratio::Percent) | ("10000", Ratio::BasisPoints) => Ratio::Fraction,
                    ("100", Ratio::BasisPoints) => Ratio::Percent,
                    (_, ratio) => ratio,
                }
            }
            (_, Operator::Divide, _) => match (ratio(left, results), ratio(right, results)) {
                (Ratio::Percent, Ratio::Percent) => Ratio::Fraction,
                (kept @ (Ratio::Percent | Ratio::BasisPoints), _) => kept,
                _ => Ratio::Fraction,
            },
            (Literal(_), _, other) | (other, _, _) => ratio(other, results),
        },
    }
}

/// Whether it is new less old, so that a positive result is a rise. Old less new is a fall's size.
fn is_change(expression: &Expression, results: &[ResultSet]) -> bool {
    use Expression::{Binary, Cell};
    match unscaled(expression) {
        Cell(reference) => source(reference, results).is_some_and(|(_, measure)| measure.signed),
        Binary(left, operator, right) => match (unscaled(left), operator, &**right) {
            (Binary(_, Operator::Subtract, old), Operator::Divide, base) if **old == *base => true,
            (other, Operator::Divide, _) => is_change(other, results),
            (_, Operator::Subtract, Expression::Literal(_)) => true,
            (Cell(new), Operator::Subtract, Cell(old)) => is_later(new, old, results) == Some(true),
            _ => false,
        },
        _ => false,
    }
}

/// The expression without the rounding and the constant factors around it.
fn unscaled(expression: &Expression) -> &Expression {
    match expression {
        Expression::Round(inner, _) => unscaled(inner),
        Expression::Binary(left, Operator::Multiply, right) => match (&**left, &**right) {
            (Expression::Literal(_), other) | (other, Expression::Literal(_)) => unscaled(other),
            _ => expression,
        },
        _ => expression,
    }
}

/// `None` for a whole less a part, which speaks of the rows that it doesn't name.
fn inputs(expression: &Expression, results: &[ResultSet]) -> Option<Vec<(usize, usize)>> {
    let mut inputs = Vec::new();
    for part in expression.parts() {
        match part {
            Expression::Binary(whole, Operator::Subtract, _)
                if whole.references().all(|r| r.row.is_none()) =>
            {
                return None;
            }
            Expression::Cell(reference) => {
                let result =
                    results.iter().position(|result| result.receipt.id == reference.receipt)?;
                let rows = results[result].receipt.rows.len();
                let row = reference.row.unwrap_or(1).checked_sub(1).filter(|row| *row < rows)?;
                inputs.extend((rows > 1).then_some((result, row)));
            }
            _ => {}
        }
    }
    Some(inputs)
}

/// Whether one cell comes after another in time, by their rows, their queries or their names.
fn is_later(new: &Reference, old: &Reference, results: &[ResultSet]) -> Option<bool> {
    let ((new_result, new_measure), (old_result, old_measure)) =
        (source(new, results)?, source(old, results)?);
    let time = |result: &ResultSet, cell: &Reference| {
        result.times.get(cell.row.unwrap_or(1).checked_sub(1)?)?.first().copied()
    };
    let by_row =
        time(new_result, new).zip(time(old_result, old)).and_then(|(new, old)| new.compare(&old));
    let periods = new_result.coverage.days().zip(old_result.coverage.days());
    let order = by_row.or(periods.map(|(new, old)| new.first.cmp(&old.first)));
    let is_past =
        |it: &Measure| it.stems.iter().any(|word| Class::of_stem(word).has(Class::OTHER_TIME));
    Some(match order.filter(|order| order.is_ne()) {
        Some(order) => order.is_gt(),
        None => new.row == old.row && is_past(old_measure) && !is_past(new_measure),
    })
}

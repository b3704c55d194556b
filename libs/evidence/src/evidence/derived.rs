//! What a calculation's expression says of its result.

use plumbline_proto::{Receipt, source_call};

use super::cover::Cover;
use super::measure::{Measure, Ratio};
use super::sheet::Sheet;
use crate::calculate::parse::{Expression, Function, Operator, Reference, parse};
use crate::text::days::Days;

pub fn expression(receipt: &Receipt) -> Option<&str> {
    match receipt.call.as_ref()?.kind.as_ref()? {
        source_call::Kind::Calculate(expression) => Some(expression),
        _ => None,
    }
}

/// Sets a calculation's ratio and sign from its expression and the `earlier` sheets that it reads.
pub fn inherit<'a>(sheet: &mut Sheet<'a>, earlier: &[Sheet<'a>]) {
    if !sheet.is_calculation() {
        return;
    }
    let expression = expression(sheet.receipt).and_then(|source| parse(source).ok());
    let references: Vec<_> = expression.iter().flat_map(Expression::references).collect();
    let sources = references.iter().filter_map(|reference| source(reference, earlier));
    let partial = |(source, _): (&Sheet<'a>, _)| {
        source.receipt.truncated.then_some(source.receipt.id.as_str()).or(source.partial_of)
    };
    let is_read = |other: &&Sheet| references.iter().any(|it| it.receipt == other.receipt.id);
    sheet.wrong = earlier.iter().filter(is_read).find_map(|source| source.wrong);
    let covered: Option<Vec<_>> =
        earlier.iter().filter(is_read).map(|it| it.cover.days()).collect();
    let covered = covered.and_then(|all| all.into_iter().reduce(Days::hull));
    sheet.cover = covered.map_or(Cover::Unknown, Cover::Within);
    sheet.partial_of = sources.into_iter().find_map(partial);
    sheet.inputs = expression.as_ref().and_then(|e| inputs(e, earlier)).unwrap_or_default();
    if let Some(Expression::Aggregate(Function::Sum, column)) = &expression {
        let summed = |other: &Sheet| other.receipt.id == column.receipt && other.is_keyed_by_label;
        sheet.sum_of = earlier.iter().position(summed);
    }
    for measure in &mut sheet.measures {
        measure.stems.clear();
        (measure.counts, measure.classes) = (false, Default::default());
        measure.ratio = expression.as_ref().map_or(Ratio::Either, |e| ratio(e, earlier));
        measure.signed = expression.as_ref().is_some_and(|e| is_change(e, earlier));
    }
}

fn source<'s, 'a>(
    reference: &Reference,
    sheets: &'s [Sheet<'a>],
) -> Option<(&'s Sheet<'a>, &'s Measure)> {
    let sheet = sheets.iter().find(|sheet| sheet.receipt.id == reference.receipt)?;
    let named = |measure: &&Measure| {
        reference.column.as_ref().is_none_or(|name| measure.name.eq_ignore_ascii_case(name))
    };
    Some((sheet, sheet.measures.iter().find(named)?))
}

fn ratio(expression: &Expression, sheets: &[Sheet]) -> Ratio {
    use Expression::{Abs, Aggregate, Binary, Cell, Literal, Negated, Round};
    match expression {
        Cell(reference) | Aggregate(_, reference) => {
            source(reference, sheets).map_or(Ratio::Either, |(_, m)| m.ratio)
        }
        Negated(inner) | Abs(inner) | Round(inner, _) => ratio(inner, sheets),
        Literal(_) => Ratio::Either,
        Binary(left, operator, right) => match (&**left, operator, &**right) {
            (Literal(factor), Operator::Multiply, other)
            | (other, Operator::Multiply, Literal(factor)) => {
                match (factor.normalized().to_plain_string().as_str(), ratio(other, sheets)) {
                    ("100", Ratio::Percent) | ("10000", _) => Ratio::BasisPoints,
                    ("100", _) => Ratio::Percent,
                    (_, ratio) => ratio,
                }
            }
            (other, Operator::Divide, Literal(divisor)) => {
                match (divisor.normalized().to_plain_string().as_str(), ratio(other, sheets)) {
                    ("100", Ratio::Percent) | ("10000", Ratio::BasisPoints) => Ratio::Fraction,
                    ("100", Ratio::BasisPoints) => Ratio::Percent,
                    (_, ratio) => ratio,
                }
            }
            (_, Operator::Divide, _) => match (ratio(left, sheets), ratio(right, sheets)) {
                (Ratio::Percent, Ratio::Percent) => Ratio::Fraction,
                (kept @ (Ratio::Percent | Ratio::BasisPoints), _) => kept,
                _ => Ratio::Fraction,
            },
            (Literal(_), _, other) | (other, _, _) => ratio(other, sheets),
        },
    }
}

/// Whether it is new less old, so that a positive result is a rise. Old less new is a fall's size.
fn is_change(expression: &Expression, sheets: &[Sheet]) -> bool {
    use Expression::{Binary, Cell, Literal, Round};
    match expression {
        Cell(reference) => source(reference, sheets).is_some_and(|(_, measure)| measure.signed),
        Round(inner, _) => is_change(inner, sheets),
        Binary(left, operator, right) => match (&**left, operator, &**right) {
            (Literal(_), Operator::Multiply, other) | (other, Operator::Multiply, Literal(_)) => {
                is_change(other, sheets)
            }
            (Binary(_, Operator::Subtract, old), Operator::Divide, base) if **old == *base => true,
            (Binary(_, Operator::Multiply, scaled), Operator::Divide, base) if matches!(&**scaled, Binary(_, Operator::Subtract, old) if **old == *base) => {
                true
            }
            (other, Operator::Divide, _) => is_change(other, sheets),
            (_, Operator::Subtract, Literal(_)) => true,
            (Cell(new), Operator::Subtract, Cell(old)) => is_later(new, old, sheets) == Some(true),
            _ => false,
        },
        _ => false,
    }
}

/// `None` for a whole less a part, which speaks of the rows that it doesn't name.
fn inputs(expression: &Expression, sheets: &[Sheet]) -> Option<Vec<(usize, usize)>> {
    let mut inputs = Vec::new();
    for part in expression.parts() {
        match part {
            Expression::Binary(whole, Operator::Subtract, _)
                if whole.references().all(|r| r.row.is_none()) =>
            {
                return None;
            }
            Expression::Cell(reference) => {
                let sheet =
                    sheets.iter().position(|sheet| sheet.receipt.id == reference.receipt)?;
                let rows = sheets[sheet].receipt.rows.len();
                let row = reference.row.unwrap_or(1).checked_sub(1).filter(|row| *row < rows)?;
                inputs.extend((rows > 1).then_some((sheet, row)));
            }
            _ => {}
        }
    }
    Some(inputs)
}

/// Whether one cell comes after another in time, by their rows, their queries or their names.
fn is_later(new: &Reference, old: &Reference, sheets: &[Sheet]) -> Option<bool> {
    let time = |reference: &Reference| {
        let (sheet, _) = source(reference, sheets)?;
        let row = sheet.times.get(reference.row.unwrap_or(1).checked_sub(1)?)?;
        row.first().copied().or(sheet.window.map(|(first, _)| first))
    };
    let order = time(new).zip(time(old)).and_then(|(new, old)| new.compare(&old));
    let ((new_sheet, new_measure), (old_sheet, old_measure)) =
        (source(new, sheets)?, source(old, sheets)?);
    let one_row = new.receipt == old.receipt && new.row == old.row;
    let unlabelled = new_sheet.axes.is_empty() && old_sheet.axes.is_empty();
    let past = |measure: &Measure| {
        measure.stems.iter().any(|word| ["previous", "last", "old"].contains(&word.as_str()))
    };
    Some(match order.filter(|order| order.is_ne()) {
        Some(order) => order.is_gt(),
        None => (one_row || unlabelled) && past(old_measure) && !past(new_measure),
    })
}

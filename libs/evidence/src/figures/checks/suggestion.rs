//! The cell that a wrong figure should have been. One is suggested only if the words leave no other.

use super::column::StatedColumn;
use super::row::StatedRow;
use super::{filter, period};
use crate::figures::claims::{Claim, quantity};
use crate::figures::matching::Cell;
use crate::figures::sources::{Measure, ResultSet};
use crate::figures::text::{Class, Token};

/// What to say of a figure that matches nothing.
pub fn no_such_cell(claim: Claim) -> String {
    let column = StatedColumn::new(claim);
    let mut named =
        claim.sources.measures().filter(|(result, it)| result.wrong.is_none() && column.names(it));
    let meant = named
        .next()
        .filter(|_| named.next().is_none())
        .and_then(|(result, it)| only_cell(claim, result, it));
    let hint = meant.map(|cell| format!(" For that, the result has {}.", cell.described()));
    let fix = "Copy a cell, get it from `calculate` or a query, or leave it out.";
    format!("is no cell of any result, even rounded.{} {fix}", hint.unwrap_or_default())
}

/// The one cell of a column that the words pick, unless they may mean a change, share or average of it.
pub fn only_cell<'a>(
    claim: Claim<'a>,
    result: &'a ResultSet<'a>,
    measure: &'a Measure,
) -> Option<Cell<'a>> {
    let cell = Cell { result, measure, value: StatedRow::new(claim, result).only_value(measure)? };
    let is_foreign = |word: &Token| !measure.stems.contains(&word.stem);
    let alters = if result.receipt.rows.len() > 1 {
        Class::MODIFIER | Class::TOTAL
    } else {
        Class::MODIFIER
    };
    let is_sure = (StatedColumn::new(claim).names(measure) || result.measures.len() == 1)
        && result.wrong.is_none()
        && claim.is_change() == measure.signed
        && !measure.shifts(claim.number.amount.unit).is_empty()
        && !quantity::noun(claim).iter().any(|word| word.is_plural() && is_foreign(word))
        && !claim.clause().any(|word| word.has(alters) && is_foreign(word))
        && period::check(claim, cell).and(filter::check(claim, cell)).is_ok();
    is_sure.then_some(cell)
}

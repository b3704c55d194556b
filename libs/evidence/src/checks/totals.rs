//! Figures that are called totals.

use super::Claim;
use super::cells::Cell;
use super::row::Wanted;
use crate::text::Token;
use crate::text::numbers::Bound;
use crate::text::words::{Class, seconds, stem};

pub fn admits_partial(claim: Claim) -> bool {
    let sentence = &claim.text().tokens[claim.text().sentence(claim.number.at)];
    claim.number.bound == Bound::Over || sentence.iter().any(|word| word.has(Class::Partial))
}

/// One row, or the rows kept of a truncated result, given as the whole.
pub fn check(claim: Claim, cell: Cell, wanted: &Wanted) -> Result<(), String> {
    let (text, sheet) = (claim.text(), cell.sheet);
    let total = |word: &Token| word.has(Class::Total);
    let row = text.header(claim.number.at).map_or(0..0, |_| text.in_line(claim.number.at));
    let whole = |(source, _): &(usize, usize)| {
        claim.index.sheets[*source].receipt.rows.len() == sheet.inputs.len()
    };
    let adds_all = sheet.partial_of.is_some()
        && sheet.inputs.len() > 2
        && sheet.inputs.first().is_some_and(whole);
    let opening = &text.tokens[text.sentence(claim.number.at)];
    let opens_so = opening.iter().take(2).any(total) && !claim.follows_a_figure();
    let called_total =
        adds_all || opens_so || claim.says(total) || text.tokens[row].iter().any(total);
    if !called_total || wanted.names_a_row() || admits_partial(claim) {
        return Ok(());
    }
    let sentence = text.sentence(claim.number.at);
    if let Some(id) = sheet
        .partial_of
        .filter(|_| claim.answer.mentions_in(&sentence).iter().all(|m| m.label().is_none()))
    {
        return Err(format!("is given as a total, but {id} is truncated. Get the total from SQL."));
    }
    // A word that the statement doesn't have may be another name for the row.
    let stranger = |at: &usize| {
        let word = &text.tokens[*at];
        let unknown = word.is_content()
            && word.classes.is_empty()
            && !claim.answer.is_mentioned(*at)
            && seconds(&word.text).is_none()
            && claim.answer.numbers_in(&(*at..*at + 1)).is_empty();
        (unknown && !sheet.sql_stems.contains(&stem(&word.text)))
            || (word.has(Class::Elsewhere) && !total(word))
    };
    let one_of_many =
        cell.measure.varies() && !cell.measure.cumulative && sheet.is_named(cell.value.row);
    if one_of_many && !(sentence.start..claim.number.lead).any(|at| stranger(&at)) {
        return Err(format!(
            "is given as a total, but is only {}, in {}. Get the total from SQL or `calculate`.",
            cell.reference(),
            sheet.row_name(cell.value.row)
        ));
    }
    Ok(())
}

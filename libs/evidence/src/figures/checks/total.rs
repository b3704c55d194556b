//! One row, or the rows kept of a truncated result, given as the whole.

use super::row::StatedRow;
use crate::figures::claims::Claim;
use crate::figures::matching::Cell;
use crate::figures::text::{Bound, Class, Token, seconds};

pub fn admits_partial(claim: Claim) -> bool {
    claim.number.bound == Bound::Over || claim.sentence_says(Class::PARTIAL)
}

pub fn check(claim: Claim, cell: Cell, row: &StatedRow) -> Result<(), String> {
    let (text, result, sentence) = (claim.text(), cell.result, claim.sentence());
    let is_total = |word: &Token| word.has(Class::TOTAL);
    let has_rows = |(source, _): &(usize, _)| {
        claim.sources.results[*source].receipt.rows.len() == result.inputs.len()
    };
    let adds_all_kept =
        result.partial_of.is_some() && result.inputs.len() > 2 && has_rows(&result.inputs[0]);
    let is_called_total = claim.says(Class::TOTAL)
        || (claim.is_first() && text.tokens[sentence.clone()].iter().take(2).any(is_total))
        || text.tokens[text.table_row(claim.number.at)].iter().any(is_total);
    if !(is_called_total || adds_all_kept) || row.is_named() || admits_partial(claim) {
        return Ok(());
    }
    let names_no_label =
        claim.answer.mentions_in(sentence.clone()).iter().all(|it| it.label().is_none());
    if let Some(id) = result.partial_of.filter(|_| names_no_label) {
        return Err(format!("is given as a total, but {id} is truncated. Get the total from SQL."));
    }
    // A word that the statement doesn't have may be another name for the row.
    let may_name_row = |at: usize| {
        let word = &text.tokens[at];
        let is_known = word.classes != Class::NONE
            || claim.answer.is_mention[at]
            || seconds(&word.text).is_some()
            || !claim.answer.numbers_in(at..at + 1).is_empty()
            || result.vocabulary.queried.contains(&word.stem);
        (word.is_content() && !is_known) || (word.has(Class::OTHER_ROW) && !is_total(word))
    };
    let is_one_of_many =
        cell.measure.varies() && !cell.measure.cumulative && result.is_named(cell.value.row);
    if is_one_of_many && !(sentence.start..claim.number.lead).any(may_name_row) {
        let (found, row) = (cell.reference(), result.row_name(cell.value.row));
        return Err(format!(
            "is given as a total, but is only {found}, in {row}. Get the total from SQL or `calculate`."
        ));
    }
    Ok(())
}

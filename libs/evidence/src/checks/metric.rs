//! Whether a compiled metric is called by another metric's name.

use super::Claim;
use super::cells::Cell;
use crate::answer::quantity;
use crate::text::Token;
use crate::text::numbers::Unit;
use crate::text::words::{Class, stem};

pub fn check(claim: Claim, cell: Cell) -> Result<(), String> {
    let (sheet, text, number) = (cell.sheet, claim.text(), claim.number);
    if !sheet.metrics.iter().any(|(metric, _)| metric.is_queried) {
        return Ok(());
    }
    // "Refunds were $5" and "$5 in refunds" name the figure, where "customers spent $5" doesn't.
    let before = number.before(text, 1);
    let is_equated = before.has(Class::Link)
        || before.is_blank()
        || before.among(&["rose", "fell", "by", "up", "down"]);
    let words: Vec<&Token> = match is_equated {
        true => quantity::words(claim.answer, number),
        false => text.tokens[quantity::noun(claim.answer, number)].iter().collect(),
    };
    let said: Vec<String> = words.iter().map(|word| stem(&word.text)).collect();
    let around: Vec<String> =
        text.clause(number.at).map(|word| stem(&word.text)).chain(said.clone()).collect();
    let own =
        sheet.metrics.iter().filter(|(metric, _)| metric.is_queried).flat_map(|(_, names)| names);
    let ours =
        own.map(|name| name.iter().filter(|word| around.contains(word)).count()).max().unwrap_or(0);

    let may_count = number.amount.unit == Unit::Plain && cell.measure.whole;
    let others =
        sheet.metrics.iter().filter(|(it, _)| !it.is_queried && (may_count || !it.is_count));
    let mut named = others.filter(|(_, names)| {
        names.iter().any(|name| {
            name.len() > ours
                && name.iter().all(|word| said.contains(word))
                && !name.iter().all(|word| sheet.own_stems.contains(word))
        })
    });
    let undeclared = words.iter().find(|word| {
        word.has(Class::Distinct)
            && ours == 0
            && !cell.measure.signed
            && !sheet.described_stems.contains(&stem(&word.text))
    });
    let other =
        named.next().map(|(metric, _)| &metric.names[0]).or(undeclared.map(|word| &word.text));
    other.map_or(Ok(()), |other| {
        Err(format!(
            "is called {other}, but is {}. Query that metric, or call this one by its name.",
            cell.reference()
        ))
    })
}

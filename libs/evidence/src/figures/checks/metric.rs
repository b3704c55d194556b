//! Whether a compiled metric is called by another metric's name.

use crate::figures::claims::{Claim, quantity};
use crate::figures::matching::Cell;
use crate::figures::text::{Class, Unit};

pub fn check(claim: Claim, cell: Cell) -> Result<(), String> {
    let vocabulary = &cell.result.vocabulary;
    let (queried, others): (Vec<_>, Vec<_>) =
        vocabulary.metrics.iter().partition(|(it, _)| it.is_queried);
    if queried.is_empty() {
        return Ok(());
    }
    // "Refunds were $5" and "$5 in refunds" name the figure, where "customers spent $5" doesn't.
    let before = claim.before(1);
    let is_equated = before.has(Class::LINK)
        || before.is_blank()
        || before.among(&["rose", "fell", "by", "up", "down"]);
    let words =
        if is_equated { quantity::words(claim) } else { quantity::noun(claim).iter().collect() };
    let is_said = |stem: &String| words.iter().any(|word| word.stem == *stem);
    let score = |name: &Vec<String>| {
        name.iter().filter(|it| is_said(it) || claim.clause().any(|word| word.stem == **it)).count()
    };
    let ours = queried.iter().flat_map(|(_, names)| names).map(score).max().unwrap_or(0);

    let may_count = claim.number.amount.unit == Unit::Plain && cell.measure.whole;
    let is_better = |name: &Vec<String>| {
        name.len() > ours
            && name.iter().all(is_said)
            && !name.iter().all(|it| vocabulary.own.contains(it))
    };
    let declared = others
        .iter()
        .find(|(it, names)| (may_count || !it.is_count) && names.iter().any(is_better));
    let undeclared = words
        .iter()
        .find(|word| word.has(Class::DISTINCT) && !vocabulary.described.contains(&word.stem));
    let undeclared =
        undeclared.filter(|_| ours == 0 && !cell.measure.signed).map(|word| &word.text);
    let Some(other) = declared.map(|(metric, _)| &metric.names[0]).or(undeclared) else {
        return Ok(());
    };
    let found = cell.reference();
    Err(format!(
        "is called {other}, but is {found}. Query that metric, or call this one by its name."
    ))
}

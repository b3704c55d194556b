//! A figure that is stated for one row, but was computed from other rows.

use std::collections::HashSet;

use super::row::StatedRow;
use crate::figures::claims::{Claim, subject};
use crate::figures::matching::Cell;
use crate::figures::sources::{ResultSet, Sources};
use crate::figures::text::Class;

pub fn check(claim: Claim, cell: Cell) -> Result<(), String> {
    if let Some(named) = label_within(claim, cell) {
        let found = cell.reference();
        return Err(format!(
            "is stated for {named}, but {found} covers other rows too. Use that row's own cell."
        ));
    }
    let contradicted = cell.result.inputs.iter().map(|(source, row)| {
        let stated = StatedRow::new(claim, &claim.sources.results[*source]);
        stated.contradiction(*row).filter(|it| it.direct).map(|it| claim.answer.quote(&it.mentions))
    });
    let Some(named) = contradicted.collect::<Option<Vec<_>>>().and_then(|mut all| all.pop()) else {
        return Ok(());
    };
    let id = &cell.result.receipt.id;
    Err(format!(
        "is stated for {named}, but {id} was calculated from other rows. Calculate it for that row."
    ))
}

/// The one label that the figure is stated for, if its cell is a total over all such labels.
fn label_within(claim: Claim, cell: Cell) -> Option<String> {
    let (Sources { labels, results, .. }, stems) = (claim.sources, &cell.measure.stems);
    let dimensions = |result: &ResultSet| {
        Vec::from_iter(result.label_columns.iter().map(|it| labels.dimension_of_column(it.id)))
    };
    let summed = cell.result.sum_of.map(|source| &results[source]);
    let breakdowns =
        claim.sources.measures().filter(|(_, it)| !stems.is_empty() && it.stems == *stems);
    let mut finer =
        Vec::from_iter(breakdowns.map(|(result, _)| result).chain(summed).flat_map(dimensions));
    finer.retain(|dimension| !dimensions(cell.result).contains(dimension));
    // A nested query may have picked the row without naming it.
    if finer.is_empty() || cell.result.sql.picks_rows() {
        return None;
    }
    let is_called_whole = claim.says(Class::COMPARE | Class::PARTLY)
        || claim.clause().any(|word| word.has(Class::TOTAL) && !word.has(Class::AMOUNT))
        || (!claim.is_first() && (1..=3).any(|back| claim.before(back).is("of")));
    let subject = subject::label(claim, |label| finer.contains(&labels.dimension(label)));
    let named: HashSet<_> =
        subject.mentions.iter().filter_map(|it| Some(labels.dimension(it.label()?))).collect();
    let queried = &summed.unwrap_or(cell.result).vocabulary.queried;
    let is_filtered = subject
        .mentions
        .iter()
        .all(|it| queried.contains(&claim.text().tokens[it.tokens.start].stem));
    (subject.direct && named.len() == subject.mentions.len() && !is_called_whole && !is_filtered)
        .then(|| claim.answer.quote(&subject.mentions))
}

//! Whether a result as a whole covers what the figure is stated for.

use std::collections::HashSet;

use super::Claim;
use super::cells::Cell;
use super::row::{Wanted, within};
use crate::answer::mentions::{Mention, Named};
use crate::answer::subject;
use crate::evidence::Index;
use crate::evidence::sheet::Sheet;
use crate::text::Token;
use crate::text::words::{Class, stem};

/// A figure stated for one query's period, but taken from another query.
pub fn check_period(claim: Claim, sheet: &Sheet) -> Result<(), String> {
    let covers = |sheet: &Sheet, mention: &Mention| match (sheet.window, mention.named) {
        (Some((first, last)), Named::Time(time, _)) => within(&time, &first, &last),
        _ => false,
    };
    if sheet.window.is_none() {
        return Ok(());
    }
    let queried = |mention: &Mention| claim.index.sheets.iter().any(|other| covers(other, mention));
    let subject = subject::time(claim.answer, claim.number, queried);
    let fits = |mention: &&Mention| covers(sheet, mention);
    if !subject.direct || subject.mentions.iter().any(fits) {
        return Ok(());
    }
    let (named, id) = (claim.answer.quote(&subject.mentions), &sheet.receipt.id);
    Err(format!("is stated for {named}, but {id} covers another period. Use that period's result."))
}

/// A figure stated for one label, but taken from a query or a sum over all of them.
pub fn check_breadth(claim: Claim, cell: Cell) -> Result<(), String> {
    let (Index { labels, sheets, .. }, text) = (claim.index, claim.text());
    let dimensions = |sheet: &Sheet| -> Vec<_> {
        sheet.axes.iter().map(|a| labels.dimension_of_column(a.id)).collect()
    };
    let same = |other: &&Sheet| {
        other.measures.iter().any(|m| !m.stems.is_empty() && m.stems == cell.measure.stems)
    };
    let summed = cell.sheet.sum_of.map(|source| &sheets[source]);
    let mut finer: Vec<_> = sheets.iter().filter(same).chain(summed).flat_map(dimensions).collect();
    finer.retain(|dimension| !dimensions(cell.sheet).contains(dimension));
    let whole = |word: &Token| {
        (word.has(Class::Total) && !word.has(Class::Amount))
            || word.has(Class::Compare)
            || word.among(&["all", "across", "including"])
    };
    let of_whole =
        (1..=3).any(|back| claim.number.before(text, back).is("of")) && claim.follows_a_figure();
    // A nested query may have picked the row without naming it.
    if finer.is_empty() || of_whole || claim.says(whole) || cell.sheet.sql.picks_rows() {
        return Ok(());
    }
    let dimension = |mention: &Mention| mention.label().map(|label| labels.dimension(label));
    let subject = subject::label(claim.answer, claim.number, |label| {
        finer.contains(&labels.dimension(label))
    });
    let statement = summed.unwrap_or(cell.sheet);
    let filtered = |mention: &&Mention| {
        statement.sql_stems.contains(&stem(&text.tokens[mention.tokens.start].text))
    };
    let several = subject.mentions.iter().map(|m| dimension(m)).collect::<HashSet<_>>().len()
        < subject.mentions.len();
    if !subject.direct || several || subject.mentions.iter().all(filtered) {
        return Ok(());
    }
    let (named, found) = (claim.answer.quote(&subject.mentions), cell.reference());
    Err(format!(
        "is stated for {named}, but {found} covers other rows too. Use that row's own cell."
    ))
}

/// A calculation stated for a row that it didn't read.
pub fn check_inputs(claim: Claim, sheet: &Sheet) -> Result<(), String> {
    let mut named = None;
    for (source, row) in &sheet.inputs {
        match Wanted::new(claim, &claim.index.sheets[*source]).contradiction(*row) {
            Some(subject) if subject.direct => named = Some(claim.answer.quote(&subject.mentions)),
            _ => return Ok(()),
        }
    }
    let id = &sheet.receipt.id;
    named.map_or(Ok(()), |named| {
        Err(format!("is stated for {named}, but {id} was calculated from other rows. Calculate it for that row."))
    })
}

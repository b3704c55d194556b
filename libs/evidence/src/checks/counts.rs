//! Figures that count a result's rows.

use std::collections::HashSet;

use plumbline_proto::FigureOrigin;

use super::column::Naming;
use super::row::Wanted;
use super::totals::admits_partial;
use super::{Claim, Outcome, found};
use crate::answer::quantity;
use crate::evidence::sheet::{Axis, Sheet};
use crate::rounding::Span;
use crate::text::Token;
use crate::text::numbers::Unit;
use crate::text::words::{Class, seconds, stem};

/// `None` unless the figure counts a result's rows or labels.
pub fn row_count(claim: Claim, naming: &Naming) -> Option<Outcome> {
    if claim.number.amount.unit != Unit::Plain || claim.number.negative.is_some() {
        return None;
    }
    let results = claim.index.sheets.iter().filter(|sheet| !sheet.is_calculation());
    // No count of rows or labels is larger than the result.
    let least = Span::of(&claim.number.amount, claim.number.bound).floats.0;
    let results = results.filter(|sheet| least <= sheet.receipt.rows.len() as f64);
    let mut counted: Vec<_> = results.filter(|sheet| counts_rows(claim, naming, sheet)).collect();
    counted.sort_by_key(|sheet| sheet.wrong.is_some());
    let outcomes = counted.into_iter().map(|sheet| {
        let (id, rows) = (&sheet.receipt.id, sheet.receipt.rows.len());
        let all = claim.says(|word| word.has(Class::Total) || word.is("there"));
        let limited = all && sheet.sql.limit() == Some(rows as f64);
        if (sheet.receipt.truncated || limited) && !admits_partial(claim) {
            return Err(format!(
                "counts only the rows kept of {id}, which has more. Get the count from SQL."
            ));
        }
        Ok(found(FigureOrigin::RowCount, id))
    });
    outcomes.min_by_key(Result::is_err)
}

fn counts_rows(claim: Claim, naming: &Naming, sheet: &Sheet) -> bool {
    let (text, number, rows) = (claim.text(), claim.number, sheet.receipt.rows.len());
    let span = Span::of(&number.amount, number.bound);
    let is = |count: usize| span.holds(&(count as u64).into());
    let noun = &text.tokens[quantity::noun(claim.answer, number)];
    let nouns: Vec<_> = noun.iter().map(|word| stem(&word.text)).collect();
    let of_rows =
        noun.iter().any(|word| word.among(&["row", "rows", "records", "results", "entries"]));
    let axis = sheet.axes.iter().find(|axis| axis.stems.iter().any(|word| nouns.contains(word)));
    if let Some(axis) = axis.filter(|axis| axis.column.is_some())
        && is(axis.labels.iter().flatten().collect::<HashSet<_>>().len())
    {
        return true;
    }
    if (axis.is_some() || number.after(text, 1).is("of"))
        && subsets(claim, sheet).into_iter().any(|count| count > 0 && is(count))
    {
        return true;
    }
    let periods = || sheet.times.iter().flatten().collect::<HashSet<_>>().len();
    if noun.iter().any(|word| seconds(&word.text).is_some()) && periods() > 0 && is(periods()) {
        return true;
    }
    let some = |word: &Token| word.among(&["other", "remaining", "these", "those"]);
    let part = some(number.before(text, 1))
        || (number.before(text, 1).is("the") && number.after(text, 1).is_blank());
    if part && number.amount.count().is_some_and(|count| count < rows) {
        return true;
    }
    let mut measures = claim.index.sheets.iter().flat_map(|sheet| &sheet.measures);
    let measured = !noun.is_empty()
        && sheet.measures.iter().any(|m| m.counts && m.stems.is_empty())
        && rows == 1
        || measures.any(|measure| {
            let counted = measure.stems.last().is_some_and(|word| nouns.contains(word));
            (counted && measure.whole) || (naming.names(measure) && (noun.is_empty() || counted))
        });
    if !of_rows && axis.is_none() && (measured || text.header(number.at).is_some()) {
        return false;
    }
    // "A had 5" is about A's row, unless A has five rows.
    let wanted = Wanted::new(claim, sheet);
    let about_a_row = wanted.names_a_row_directly() || (noun.is_empty() && wanted.names_a_row());
    let selected = (0..rows).filter(|row| wanted.contradiction(*row).is_none()).count();
    let among = [1, 2]
        .iter()
        .any(|back| number.before(text, *back).among(&["of", "all", "the", "among", "across"]))
        || (number.before(text, 1).is("in") && noun.iter().any(Token::is_plural));
    (is(rows) && (among || of_rows || !about_a_row)) || (selected > 1 && is(selected))
}

/// How many rows have a label or go in a direction that the clause names: "two of them fell".
fn subsets(claim: Claim, sheet: &Sheet) -> Vec<usize> {
    let mut counts = Vec::new();
    let clause = claim.answer.token(claim.number).clause;
    let mentions = claim.answer.mentions_in(&claim.text().sentence(claim.number.at)).iter();
    for label in mentions
        .filter(|m| claim.text().tokens[m.tokens.start].clause == clause)
        .filter_map(|m| m.label())
    {
        let rows = |axis: &Axis| axis.labels.iter().filter(|own| **own == Some(label)).count();
        counts.extend(sheet.axes.iter().map(rows).filter(|count| *count > 1));
    }
    for (class, negative) in [(Class::Up, false), (Class::Down, true)] {
        let signed =
            sheet.measures.iter().filter(|m| m.signed && claim.says(|word| word.has(class)));
        counts.extend(signed.map(|m| {
            m.values.iter().filter(|v| v.negative == negative && v.magnitude > 0.0).count()
        }));
    }
    counts
}

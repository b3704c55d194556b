//! Figures that count a result's rows.

use std::collections::HashSet;

use plumbline_proto::FigureOrigin;

use crate::figures::checks::{StatedColumn, StatedRow, admits_partial};
use crate::figures::claims::{Claim, quantity};
use crate::figures::report::{Outcome, figure_from};
use crate::figures::sources::{Measure, ResultSet};
use crate::figures::text::{Class, Kind, Token, Unit, seconds};

/// `None` unless the figure counts a result's rows or labels.
pub fn find(claim: Claim) -> Option<Outcome> {
    if claim.number.amount.unit != Unit::Plain || claim.number.negative.is_some() {
        return None;
    }
    // No count of rows or labels is larger than the result.
    let least = claim.interval().floats.0;
    let results = claim
        .sources
        .results
        .iter()
        .filter(|it| !it.is_calculation() && least <= it.receipt.rows.len() as f64);
    let outcomes =
        results.filter(|it| counts_some(claim, it) || counts_all(claim, it)).map(|result| {
            let (id, rows) = (&result.receipt.id, result.receipt.rows.len());
            let is_called_all =
                claim.says(Class::TOTAL) || claim.clause().any(|word| word.is("there"));
            let is_cut = result.receipt.truncated
                || (is_called_all && result.sql.limit() == Some(rows as f64));
            let outcome = match is_cut && !admits_partial(claim) {
                true => Err(format!(
                    "counts only the rows kept of {id}, which has more. Get the count from SQL."
                )),
                false => Ok(figure_from(FigureOrigin::RowCount, id)),
            };
            (outcome, result.wrong.is_some())
        });
    outcomes
        .min_by_key(|(outcome, is_wrong)| (outcome.is_err(), *is_wrong))
        .map(|(outcome, _)| outcome)
}

fn is(claim: Claim, count: usize) -> bool {
    claim.interval().holds(&(count as u64).into())
}

fn names_a_label_column(noun: &[Token], result: &ResultSet) -> bool {
    result.label_columns.iter().any(|it| noun.iter().any(|word| it.stems.contains(&word.stem)))
}

/// "6 states", "7 days", "two of them fell" and "the other three".
fn counts_some(claim: Claim, result: &ResultSet) -> bool {
    let (noun, mut counts) = (quantity::noun(claim), Vec::new());
    let named = result
        .label_columns
        .iter()
        .filter(|it| noun.iter().any(|word| it.stems.contains(&word.stem)));
    counts.extend(named.map(|it| HashSet::<_>::from_iter(it.labels.iter().flatten()).len()));
    if noun.iter().any(|word| seconds(&word.text).is_some()) {
        counts.push(HashSet::<_>::from_iter(result.times.iter().flatten()).len());
    }
    let stands_for_rows = claim.token().kind == Kind::Word && claim.before(1).has(Class::SPLITTER);
    if names_a_label_column(noun, result) || claim.after(1).is("of") || stands_for_rows {
        let mentions = claim.answer.mentions_in(claim.sentence()).iter();
        for label in
            mentions.filter(|it| claim.is_in_clause(it.tokens.start)).filter_map(|it| it.label())
        {
            let rows = result
                .label_columns
                .iter()
                .map(|it| it.labels.iter().filter(|it| **it == Some(label)).count());
            counts.extend(rows.filter(|count| *count > 1));
        }
        for (class, is_negative) in [(Class::UP, false), (Class::DOWN, true)] {
            let moved = |it: &Measure| {
                it.values
                    .iter()
                    .filter(|it| it.negative == is_negative && it.magnitude > 0.0)
                    .count()
            };
            counts.extend(
                result.measures.iter().filter(|it| it.signed && claim.says(class)).map(moved),
            );
        }
    }
    let is_rest = claim.before(1).among(&["other", "remaining", "these", "those"]);
    counts.into_iter().any(|count| count > 0 && is(claim, count))
        || (is_rest
            && claim.number.amount.count().is_some_and(|count| count < result.receipt.rows.len()))
}

/// The number of rows, unless the words name a column or one row, whose cell it should have been.
fn counts_all(claim: Claim, result: &ResultSet) -> bool {
    let (noun, rows) = (quantity::noun(claim), result.receipt.rows.len());
    if !is(claim, rows)
        || noun.iter().any(|it| it.among(&["row", "rows", "records", "results", "entries"]))
    {
        return is(claim, rows);
    }
    let (column, row) = (StatedColumn::new(claim), StatedRow::new(claim, result));
    let is_named = |(source, measure): (&ResultSet, &Measure)| match noun {
        [] => column.names(measure),
        _ if measure.stems.is_empty() => {
            measure.counts && rows == 1 && std::ptr::eq(source, result)
        }
        _ => {
            noun.iter().any(|it| measure.stems.last() == Some(&it.stem))
                && (measure.whole || column.names(measure))
        }
    };
    let is_of_a_column = !names_a_label_column(noun, result)
        && (claim.in_table() || claim.sources.measures().any(is_named));
    let is_of_a_row = row.subjects().any(|it| it.direct || noun.is_empty());
    let is_of_a_set = (1..=2)
        .any(|back| claim.before(back).among(&["of", "all", "the", "among", "across"]))
        || (claim.before(1).is("in") && noun.iter().any(Token::is_plural));
    !is_of_a_column && (is_of_a_set || !is_of_a_row)
}

//! Whether a result is limited to the rows that a figure is stated for.

use std::ops::Range;

use crate::figures::claims::Claim;
use crate::figures::matching::Cell;
use crate::figures::sources::ResultSet;
use crate::figures::text::{Class, Kind, Token};
use crate::terms::Treatment;

pub fn check(claim: Claim, cell: Cell) -> Result<(), String> {
    let result = cell.result;
    if result.is_calculation()
        || result.receipt.tool().is_some()
        || !claim.is_alone()
        || claim.says(Class::PARTLY)
    {
        return Ok(());
    }
    let mut wrong = words(claim).filter_map(|at| {
        declared(claim, cell, at)
            .unwrap_or_else(|| unknown_name(claim, cell, at).map(|it| (it, false)))
    });
    let Some((tokens, is_excluded)) = wrong.next().filter(|_| !has_code(claim, cell)) else {
        return Ok(());
    };
    let (named, found) = (claim.answer.written(&tokens), cell.reference());
    Err(match is_excluded {
        true => format!(
            "is stated without {named}, but {found} doesn't leave that out. Filter the query, or don't say so."
        ),
        false => format!(
            "is stated for {named}, but {found} is not limited to that. Filter the query, or use the \
             result's own words."
        ),
    })
}

/// The tokens of the figure's clause, of a phrase beside it such as "In Chile,", and of its table row's name.
fn words(claim: Claim<'_>) -> impl Iterator<Item = usize> {
    let (text, at) = (claim.text(), claim.number.at);
    let is_only = claim.answer.numbers_in(claim.sentence()).len() == 1;
    let first = &text.tokens[claim.sentence().start];
    let opens = claim.is_first()
        && first.has(Class::ONLY | Class::EXCEPT)
        && claim.token().clause == first.clause + 1;
    let own = claim.sentence().filter(move |at| {
        claim.is_in_clause(*at)
            || (opens && text.tokens[*at].clause == first.clause)
            || (is_only && (1..=2).any(|back| text.near(*at, -back).has(Class::EXCEPT)))
    });
    own.chain(text.row_header(at))
        .filter(|at| text.tokens[*at].kind == Kind::Word && !text.tokens[*at].code)
}

/// The word before `at`, past "the" or a hyphen.
fn link(claim: Claim<'_>, at: usize) -> &Token {
    let text = claim.text();
    text.near(at, if text.near(at, -1).among(&["the", "-"]) { -2 } else { -1 })
}

/// `None` unless a declared subset is named here. Then, if the result contradicts it: where it is named,
/// and whether as left out.
fn declared(claim: Claim, cell: Cell, at: usize) -> Option<Option<(Range<usize>, bool)>> {
    let (text, result) = (claim.text(), cell.result);
    let token = &text.tokens[at];
    let spells = |name: &&(Vec<String>, Treatment)| {
        name.0.iter().zip(0..).all(|(word, step)| *word == text.near(at, step).stem)
    };
    let named: Vec<_> = result.vocabulary.subsets.get(&token.stem)?.iter().filter(spells).collect();
    let length = named.iter().map(|(words, _)| words.len()).max()?;
    let (link, next) = (link(claim, at), text.near(at, length as isize));
    let is_excluded = link.has(Class::EXCEPT);
    let qualifies =
        next.among(&["'", ":"]) || next.is_plural() || cell.measure.stems.contains(&next.stem);
    let acts = token.capital && text.near(at, -1).is_blank();
    let is_placed = is_excluded || link.has(Class::ONLY) || qualifies || acts;
    // "Us" and "in" are words before they are codes, and a metric's own words say nothing more.
    let is_ordinary = (token.has(Class::STOP) && !token.all_capitals)
        || named
            .iter()
            .any(|(words, _)| words.iter().all(|word| result.vocabulary.own.contains(word)));
    let contradicts = |(_, treatment): &&(_, Treatment)| match treatment {
        Treatment::Ignored => true,
        Treatment::Kept => is_excluded,
        Treatment::LeftOut => !is_excluded,
        Treatment::Unknown => false,
    };
    let is_compared = !is_excluded && (1..=3).any(|back| text.near(at, -back).has(Class::COMPARE));
    let is_wrong = is_placed && !is_ordinary && !is_compared && named.iter().all(contradicts);
    Some(is_wrong.then_some((at..at + length, is_excluded)))
}

/// A proper name that places the figure, and that nothing in the result has.
fn unknown_name(claim: Claim, cell: Cell, at: usize) -> Option<Range<usize>> {
    let (text, result) = (claim.text(), cell.result);
    let length = (0..4).take_while(|step| text.near(at, *step).capital).count();
    let next = text.near(at, length as isize);
    let ends = !next.is_content() || next.has(Class::AMOUNT | Class::LINK);
    let owns =
        next.is("'") && cell.measure.stems.contains(&text.near(at, length as isize + 1).stem);
    // At the start of a sentence, a capital doesn't make a name.
    let acts = text.near(at, -1).is(",")
        && (next.has(Class::AMOUNT) || next.is_content())
        && !next.capital;
    let is_placed = (link(claim, at).has(Class::ONLY) && ends) || owns || acts;
    let is_row = text.row_header(claim.number.at).contains(&at)
        && text.near(at, -1).is_blank()
        && unnamed_labels(claim, cell).next().is_some();
    let is_unknown = |index: usize| {
        let word = &text.tokens[index];
        word.classes == Class::NONE
            && word.text.chars().all(char::is_alphabetic)
            && !claim.answer.is_mention[index]
            && !word.all_capitals
            && !is_known(result, word)
    };
    (length > 0 && (is_placed || is_row) && (at..at + length).all(is_unknown))
        .then_some(at..at + length)
}

/// `eth_transfers` may be called Ethereum's.
fn is_known(result: &ResultSet, word: &Token) -> bool {
    let starts = word.text.char_indices().skip(3).map(|(end, _)| &word.text[..end]);
    let mut forms = starts.chain([word.stem.as_str(), &word.text]);
    forms.any(|it| {
        result.vocabulary.queried.contains(it) || result.vocabulary.described.contains(it)
    })
}

/// The labels of the cell's row that the answer never uses.
fn unnamed_labels<'a>(claim: Claim<'a>, cell: Cell<'a>) -> impl Iterator<Item = &'a str> {
    let (result, row) = (cell.result, cell.value.row);
    let unnamed = result
        .label_columns
        .iter()
        .filter(move |it| it.labels[row].is_some_and(|it| !claim.answer.labels.contains(&it)));
    unnamed.filter_map(move |it| plumbline_proto::cell(&result.receipt.rows[row], it.column?))
}

/// Whether the row or a filter has a code that the context doesn't explain, such as `DE` or an
/// address. Any name may be the right one for that.
fn has_code(claim: Claim, cell: Cell) -> bool {
    let result = cell.result;
    let is_code = |value: &str| {
        let is_declared = result
            .terms
            .subsets
            .iter()
            .any(|it| it.names[0].eq_ignore_ascii_case(value) && it.names.len() > 1);
        !is_declared
            && (value.chars().count() <= 3
                || value.contains(|c: char| !c.is_alphabetic() && c != ' '))
    };
    let is_used =
        |value: &str| value.split([' ', '_', '-']).all(|it| claim.answer.words.contains(it));
    let filters = result.vocabulary.filter_values.iter().filter(|value| !is_used(value));
    // Several values may have one name together, as the Nordic countries do.
    filters.clone().count() > 1
        || unnamed_labels(claim, cell).chain(filters.map(String::as_str)).any(is_code)
}

//! Whether a result is limited to the rows that a figure is stated for.

use std::ops::Range;

use super::Claim;
use super::cells::Cell;
use crate::Treatment;
use crate::evidence::sheet::Sheet;
use crate::text::words::{Class, stem};
use crate::text::{Kind, Token};

const PLACES: &[&str] = &["in", "for", "from", "on", "at", "among", "via"];
const EXCLUSIONS: &[&str] = &["excluding", "except", "without", "outside", "besides", "non"];

pub fn check(claim: Claim, cell: Cell) -> Result<(), String> {
    let sheet = cell.sheet;
    let is_loose = |word: &Token| word.has(Class::Partly);
    if sheet.is_calculation()
        || sheet.receipt.tool().is_some()
        || !claim.is_alone()
        || claim.says(is_loose)
    {
        return Ok(());
    }
    let mut wrong = words(claim).filter_map(|at| {
        declared(claim, cell, at).unwrap_or_else(|| stranger(claim, cell, at).map(|it| (it, false)))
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
    let (sentence, clause) = (text.sentence(at), claim.answer.token(claim.number).clause);
    let is_only = claim.answer.numbers_in(&sentence).len() == 1;
    let first = &text.tokens[sentence.start];
    let opens = !claim.follows_a_figure() && (first.among(PLACES) || first.among(EXCLUSIONS));
    let own = sentence.filter(move |index| {
        let token = &text.tokens[*index];
        let excludes = is_only && (1..=2).any(|back| text.near(*index, -back).among(EXCLUSIONS));
        token.clause == clause
            || excludes
            || (opens && token.clause == first.clause && clause == first.clause + 1)
    });
    let token = claim.answer.token(claim.number);
    let side =
        text.header(at).filter(|_| token.cell > 0).map_or(0..0, |_| text.cell(token.line, 0));
    own.chain(side)
        .filter(move |index| text.tokens[*index].kind == Kind::Word && !text.tokens[*index].code)
}

/// The word before `at`, past "the" or a hyphen.
fn link(claim: Claim<'_>, at: usize) -> &Token {
    let text = claim.text();
    text.near(at, if text.near(at, -1).among(&["the", "-"]) { -2 } else { -1 })
}

fn names_table_row(claim: Claim, at: usize) -> bool {
    claim.text().header(at).is_some()
        && claim.text().tokens[at].cell == 0
        && claim.text().near(at, -1).is_blank()
}

/// `None` unless a declared subset is named here. Then, if the result belies it: where it is named,
/// and whether as left out.
fn declared(claim: Claim, cell: Cell, at: usize) -> Option<Option<(Range<usize>, bool)>> {
    let (text, sheet) = (claim.text(), cell.sheet);
    let token = &text.tokens[at];
    let spells = |name: &&(Vec<String>, Treatment)| {
        name.0.iter().zip(0..).all(|(word, step)| *word == stem(&text.near(at, step).text))
    };
    let named: Vec<_> = sheet.subsets.get(&stem(&token.text))?.iter().filter(spells).collect();
    let length = named.iter().map(|(words, _)| words.len()).max()?;
    let (link, next) = (link(claim, at), text.near(at, length as isize));
    let is_excluded = link.among(EXCLUSIONS);
    let qualifies = next.among(&["'", ":"])
        || next.is_plural()
        || cell.measure.stems.contains(&stem(&next.text));
    let acts = token.capital && text.near(at, -1).is_blank();
    let is_placed = is_excluded || link.among(PLACES) || qualifies || acts;
    // "Us" and "in" are words before they are codes, and a metric's own words say nothing more.
    let is_ordinary = (token.has(Class::Stop) && !claim.answer.is_in_capitals(at))
        || named.iter().any(|(words, _)| words.iter().all(|word| sheet.own_stems.contains(word)));
    let belies = |(_, treatment): &&(_, Treatment)| match treatment {
        Treatment::Ignored => true,
        Treatment::Kept => is_excluded,
        Treatment::LeftOut => !is_excluded,
        Treatment::Unknown => false,
    };
    let is_compared = !is_excluded && (1..=3).any(|back| text.near(at, -back).has(Class::Compare));
    let is_wrong = is_placed && !is_ordinary && !is_compared && named.iter().all(belies);
    Some(is_wrong.then_some((at..at + length, is_excluded)))
}

/// A proper name that places the figure, and that nothing in the result has.
fn stranger(claim: Claim, cell: Cell, at: usize) -> Option<Range<usize>> {
    let (text, sheet) = (claim.text(), cell.sheet);
    let length = (0..4).take_while(|step| text.near(at, *step).capital).count();
    let next = text.near(at, length as isize);
    let ends = !next.is_content() || next.has(Class::Amount) || next.has(Class::Link);
    let owns = next.is("'")
        && cell.measure.stems.contains(&stem(&text.near(at, length as isize + 2).text));
    // At the start of a sentence, a capital doesn't make a name.
    let acts = text.near(at, -1).is(",")
        && (next.has(Class::Amount) || next.is_content())
        && !next.capital;
    let is_placed = (link(claim, at).among(PLACES) && ends) || owns || acts;
    let is_row = names_table_row(claim, at) && unnamed_labels(claim, cell).next().is_some();
    let is_strange = |index: usize| {
        let word = &text.tokens[index];
        word.classes.is_empty()
            && word.text.chars().all(char::is_alphabetic)
            && !claim.answer.is_mentioned(index)
            && !claim.answer.is_in_capitals(index)
            && !is_known(sheet, &word.text)
    };
    (length > 0 && (is_placed || is_row) && (at..at + length).all(is_strange))
        .then_some(at..at + length)
}

/// `eth_transfers` may be called Ethereum's.
fn is_known(sheet: &Sheet, word: &str) -> bool {
    let starts = word.char_indices().skip(3).map(|(end, _)| &word[..end]);
    let mut forms = starts.map(str::to_owned).chain([stem(word), word.to_owned()]);
    forms.any(|it| sheet.sql_stems.contains(&it) || sheet.described_stems.contains(&it))
}

/// The labels of the cell's row that the answer never uses.
fn unnamed_labels<'a>(claim: Claim<'a>, cell: Cell<'a>) -> impl Iterator<Item = &'a str> {
    let (sheet, row) = (cell.sheet, cell.value.row);
    let unnamed = sheet
        .axes
        .iter()
        .filter(move |it| it.labels[row].is_some_and(|it| !claim.answer.names(it)));
    unnamed.filter_map(move |axis| plumbline_proto::cell(&sheet.receipt.rows[row], axis.column?))
}

/// Whether the row or a filter has a code that the context doesn't explain, such as `DE` or an
/// address. Any name may be the right one for that.
fn has_code(claim: Claim, cell: Cell) -> bool {
    let sheet = cell.sheet;
    let is_code = |value: &str| {
        let is_declared = sheet
            .terms
            .subsets
            .iter()
            .any(|it| it.names[0].eq_ignore_ascii_case(value) && it.names.len() > 1);
        !is_declared
            && (value.chars().count() <= 3
                || value.contains(|c: char| !c.is_alphabetic() && c != ' '))
    };
    let filters = sheet.filter_values.iter().filter(|value| !claim.answer.has_words(value));
    // Several values may have one name together, as the Nordic countries do.
    filters.clone().count() > 1
        || unnamed_labels(claim, cell).chain(filters.map(String::as_str)).any(is_code)
}

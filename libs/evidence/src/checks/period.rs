//! Whether a result covers the period that a figure is stated for.

use super::Claim;
use super::cells::Cell;
use crate::answer::Answer;
use crate::answer::periods::{Period, When};
use crate::evidence::Index;
use crate::evidence::cover::Cover;
use crate::evidence::sheet::Sheet;
use crate::text::Token;
use crate::text::days::Days;
use crate::text::words::{Class, stem};

pub fn check(claim: Claim, cell: Cell) -> Result<(), String> {
    let (periods, is_near) = stated(claim);
    let text = claim.text();
    let fits = |period: &&Period| {
        // A column may be named for its month.
        let is_pivot = cell.measure.stems.contains(&stem(&text.tokens[period.tokens.start].text));
        let is_others = |sheet: &Sheet| {
            !matches!(sheet.cover, Cover::Unknown)
                && covers(claim.index, sheet, None, period, is_near)
        };
        is_pivot
            || covers_cell(claim, cell, period, is_near)
            || ((!is_near || !claim.is_alone()) && claim.index.sheets.iter().any(is_others))
    };
    let Some(period) = periods.first().filter(|_| !periods.iter().any(fits)) else { return Ok(()) };
    let (named, found) = (claim.answer.written(&period.tokens), cell.reference());
    let fault = match cell.sheet.cover {
        Cover::Always => "is for all time",
        _ => "is for another period",
    };
    Err(format!(
        "is stated for {named}, but {found} {fault}. Query that period, or name the one that was queried."
    ))
}

/// An answer that speaks of periods, with or without a figure, and of none that was queried.
pub fn never_queried(answer: &Answer, index: &Index) -> Option<String> {
    let text = &answer.text;
    let periods = answer.periods_in(&(0..text.tokens.len()));
    let is_queried = |period: &Period| {
        index
            .sheets
            .iter()
            .any(|sheet| sheet.cover.days().is_none() || covers(index, sheet, None, period, false))
    };
    let is_setting = |period: &&Period| {
        text.near(period.tokens.start, -1).among(&["in", "for", "during"])
            || text.near(period.tokens.end - 1, 1).is("'")
    };
    let has_only_results = !index.sheets.is_empty() && index.passages.is_empty();
    let period = periods
        .iter()
        .find(is_setting)
        .filter(|_| has_only_results && !periods.iter().any(is_queried))?;
    Some(format!(
        "The answer speaks of {}, but no query covered that period.",
        answer.written(&period.tokens)
    ))
}

/// The periods of the figure's clause, or else of what leads up to it, and whether they are near it.
fn stated(claim: Claim<'_>) -> (Vec<&Period>, bool) {
    let (answer, text, at) = (claim.answer, claim.text(), claim.number.at);
    let (sentence, clause) = (text.sentence(at), answer.token(claim.number).clause);
    let in_clause = |period: &&Period| {
        let token = &text.tokens[period.tokens.start];
        // "$5 (June)" and "$5 from 1 to 7 June".
        let follows = period.tokens.start > at
            && period.is_whole
            && text.near(period.tokens.start, -1).is("from")
            && text.near(period.tokens.start, -2).clause == clause;
        token.clause == clause
            || follows
            || token.aside.is_some_and(|open| open > at && text.tokens[open - 1].clause == clause)
    };
    let own: Vec<_> = answer.periods_in(&sentence).iter().filter(in_clause).collect();
    let turns = |word: &Token| {
        [Class::Elsewhere, Class::Elsewhen, Class::Compare, Class::Total]
            .iter()
            .any(|it| word.has(*it) && !word.is("total"))
            || word.among(&["from", "then", "all", "ever", "lifetime", "date"])
    };
    if !own.is_empty() || claim.says(turns) {
        return (own.into_iter().filter(|it| !claim.is_baseline(&it.tokens)).collect(), true);
    }
    let above = text.header(at).map(|header| text.cell(header, answer.token(claim.number).cell));
    let row = text.header(at).map(|_| text.in_line(at));
    let near = [Some(sentence.start..at).filter(|_| !claim.follows_a_figure()), above, row];
    let places =
        near.into_iter().flatten().map(|place| (place, true)).chain([(text.lead(at), false)]);
    let mut found =
        places.map(|(place, is_near)| (Vec::from_iter(answer.periods_in(&place)), is_near));
    found.find(|(periods, _)| !periods.is_empty()).unwrap_or_default()
}

fn covers_cell(claim: Claim, cell: Cell, period: &Period, is_near: bool) -> bool {
    let is_current =
        !["_previous", "_change", "_driver"].iter().any(|it| cell.measure.name.contains(it));
    covers(claim.index, cell.sheet, Some(is_current), period, is_near)
}

fn covers(
    index: &Index,
    sheet: &Sheet,
    is_current: Option<bool>,
    period: &Period,
    is_near: bool,
) -> bool {
    let meanings = |near: Days| {
        let years =
            near.years().chain(index.today.into_iter().flat_map(|it| Days::one(it).years()));
        years.filter_map(|year| period.days(Some(year))).collect::<Vec<_>>()
    };
    let overlaps = |days: Days| {
        let meanings = meanings(days);
        meanings.is_empty() || meanings.iter().any(|it| it.shared(days).is_some())
    };
    // Days with no data change no figure.
    let known = sheet.data.unwrap_or(Days::ALWAYS);
    let known = Days { last: known.last.min(index.today.unwrap_or(u32::MAX)), ..known };
    let is_same = |days: Days| {
        meanings(days).iter().any(|it| match (it.shared(known), days.shared(known)) {
            _ if it.shared(days).is_none() => false,
            (Some(said), Some(queried)) => said.is_about(queried),
            _ => true,
        })
    };
    match sheet.cover {
        Cover::Unknown => true,
        Cover::Always => sheet.data.is_some_and(|data| {
            let needed = if sheet.terms.is_state { Days::one(data.last) } else { data };
            let is_now = sheet.terms.is_state && matches!(period.when, When::Relative(_));
            is_now
                || meanings(data)
                    .iter()
                    .any(|it| it.shared(needed).is_some_and(|it| it.is_about(needed)))
        }),
        Cover::Exactly(days) if period.is_whole && is_near && !sheet.terms.is_state => {
            is_same(days)
        }
        Cover::Exactly(days) | Cover::Within(days) => overlaps(days),
        Cover::Compared { current, previous } => {
            overlaps(current) || (is_current != Some(true) && overlaps(previous))
        }
    }
}

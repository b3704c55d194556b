//! Whether a result covers the period that a figure is stated for.

use crate::figures::claims::{Answer, Claim, Period, When, subject};
use crate::figures::matching::Cell;
use crate::figures::sources::{Coverage, ResultSet, Sources};
use crate::figures::text::{Class, Days};

/// How closely the text ties a figure to a period.
#[derive(Clone, Copy, PartialEq)]
enum Tie {
    /// No other figure could be the one that is meant.
    Sure,
    /// Its clause has other figures.
    Shared,
    /// The period is in a heading or lead-in.
    Distant,
}

pub fn check(claim: Claim, cell: Cell) -> Result<(), String> {
    let (sources, (periods, tie)) = (claim.sources, stated(claim));
    let is_current =
        !["_previous", "_change", "_driver"].iter().any(|it| cell.measure.name.contains(it));
    let fits = |period: &&Period| {
        let is_exact = period.is_whole && tie != Tie::Distant;
        let is_covered_by = |other: &ResultSet| {
            !matches!(other.coverage, Coverage::Unknown)
                && covers(sources, other, period, is_exact, false)
        };
        // A column may be named for its month.
        cell.measure.stems.contains(&claim.text().tokens[period.tokens.start].stem)
            || covers(sources, cell.result, period, is_exact, is_current)
            || (tie != Tie::Sure && sources.results.iter().any(is_covered_by))
    };
    let Some(period) = periods.first().filter(|_| !periods.iter().any(fits)) else { return Ok(()) };
    let (named, found) = (claim.answer.written(&period.tokens), cell.reference());
    let fault = match cell.result.coverage {
        Coverage::Always => "is for all time",
        _ => "is for another period",
    };
    Err(format!(
        "is stated for {named}, but {found} {fault}. Query that period, or name the one that was queried."
    ))
}

/// An answer that speaks of periods, with or without a figure, and of none that was queried.
pub fn never_queried(answer: &Answer, sources: &Sources) -> Option<String> {
    let is_queried = |period: &Period| {
        sources
            .results
            .iter()
            .any(|it| it.coverage.days().is_none() || covers(sources, it, period, false, false))
    };
    let is_asserted = |period: &&Period| {
        answer.text.near(period.tokens.start, -1).among(&["in", "for", "during"])
            || answer.text.near(period.tokens.end - 1, 1).is("'")
    };
    let has_only_results = !sources.results.is_empty() && sources.passages.is_empty();
    let period = answer.periods.iter().find(is_asserted).filter(|_| has_only_results)?;
    let named = answer.written(&period.tokens);
    (!answer.periods.iter().any(is_queried))
        .then(|| format!("The answer speaks of {named}, but no query covered that period."))
}

/// The periods of the figure's clause, or else of what leads up to it.
fn stated(claim: Claim<'_>) -> (Vec<&Period>, Tie) {
    let (answer, text, at) = (claim.answer, claim.text(), claim.number.at);
    let near = if claim.is_alone() { Tie::Sure } else { Tie::Shared };
    let is_own = |period: &&Period| {
        // "$5 from 1 to 7 June".
        let start = period.tokens.start;
        claim.is_followed_by(start)
            || (start > at
                && period.is_whole
                && text.near(start, -1).is("from")
                && claim.is_in_clause(start - 2))
    };
    let mut own = Vec::from_iter(answer.periods_in(claim.sentence()).iter().filter(is_own));
    let turns = claim.clause().any(|word| {
        (word.has(Class::OTHER_ROW | Class::OTHER_TIME | Class::COMPARE | Class::TOTAL)
            && !word.is("total"))
            || word.among(&["from", "then", "all", "ever", "lifetime", "date"])
    });
    if !own.is_empty() || turns {
        own.retain(|period| !claim.is_baseline(&period.tokens));
        // In "from 5 in May to 3 in June", each figure has one of the periods.
        let subject =
            subject::time(claim, |it| own.iter().any(|period| period.tokens == it.tokens));
        if near == Tie::Sure || !subject.direct {
            return (own, near);
        }
        own.retain(|period| subject.mentions.iter().any(|it| it.tokens == period.tokens));
        return (own, Tie::Sure);
    }
    let opening = if claim.is_first() { claim.sentence().start..at } else { 0..0 };
    let places = [
        (opening, near),
        (text.column_header(at), near),
        (text.table_row(at), near),
        (text.lead(at), Tie::Distant),
    ];
    let mut found =
        places.into_iter().map(|(place, tie)| (Vec::from_iter(answer.periods_in(place)), tie));
    found.find(|(periods, _)| !periods.is_empty()).unwrap_or((own, near))
}

/// `is_exact` asks for the same days, not just some of them. `is_current` leaves out the period
/// that a comparison is measured against.
fn covers(
    sources: &Sources,
    result: &ResultSet,
    period: &Period,
    is_exact: bool,
    is_current: bool,
) -> bool {
    let today = sources.today.and_then(|it| it.day_number());
    let meanings = |near: Days| {
        let years = near.years().chain(today.into_iter().flat_map(|it| Days::one(it).years()));
        Vec::from_iter(years.filter_map(|year| period.days(year)))
    };
    let overlaps = |days: Days| {
        let meanings = meanings(days);
        meanings.is_empty() || meanings.iter().any(|it| it.shared(days).is_some())
    };
    let is_state = result.terms.is_state;
    match result.coverage {
        Coverage::Unknown => true,
        Coverage::Always => result.data.is_some_and(|data| {
            let needed = if is_state { Days::one(data.last) } else { data };
            (is_state && matches!(period.when, When::Relative(_)))
                || meanings(data)
                    .iter()
                    .any(|it| it.shared(needed).is_some_and(|it| it.is_about(needed)))
        }),
        Coverage::Exactly(days) if is_exact && !is_state => {
            // Days with no data change no figure.
            let data = result.data.unwrap_or(Days::ALWAYS);
            let data = Days { last: data.last.min(today.unwrap_or(u32::MAX)), ..data };
            let is_same = |said: &Days| {
                said.shared(data).zip(days.shared(data)).is_none_or(|(a, b)| a.is_about(b))
            };
            meanings(days).iter().any(|said| said.shared(days).is_some() && is_same(said))
        }
        Coverage::Exactly(days) | Coverage::Within(days) => overlaps(days),
        Coverage::Compared { current, previous } => {
            overlaps(current) || (!is_current && overlaps(previous))
        }
    }
}

//! The periods that an answer states its figures for.

use std::ops::Range;

use super::mentions::{Mention, Named};
use crate::figures::sources::Sources;
use crate::figures::text::{Class, Days, Kind, Moment, Text};

pub struct Period {
    pub tokens: Range<usize>,
    pub when: When,
    /// The figure is for all of it, not for a part of it, as in "early March" or "the week of 2 June".
    pub is_whole: bool,
}

pub enum When {
    Dates(Moment, Moment),
    /// "Last month" and the like.
    Relative(Days),
}

impl Period {
    /// `year` stands in where none was written.
    pub fn days(&self, year: u32) -> Option<Days> {
        let (first, last) = match self.when {
            When::Dates(first, last) => (first, last),
            When::Relative(days) => return Some(days),
        };
        let end = Days::of(last, first.year.or(Some(year)))?;
        let start = |years_back| Days::of(first, last.year.unwrap_or(year).checked_sub(years_back));
        // "From November to February".
        Some(start(u32::from(start(0)?.first > end.last))?.with(end))
    }
}

/// In order. A time that a figure is only compared with, or dated by, is left out.
pub fn find(text: &Text, mentions: &[Mention], sources: &Sources) -> Vec<Period> {
    let dated = |mention: &Mention| {
        let Named::Time(first, last) = mention.named else { return None };
        // Only the context knows which months a fiscal quarter or year has.
        Days::of(first, Some(2000)).filter(|_| !sources.is_fiscal || first.month.is_some())?;
        let before = text.near(mention.tokens.start, -1);
        let is_whole = match first.day {
            _ if first != last => first.hour.is_none(),
            Some(_) => before.is("on") && first.hour.is_none(),
            None => !before.among(&["of", "early", "mid", "late", "-", "from"]),
        };
        Some(Period { tokens: mention.tokens.clone(), when: When::Dates(first, last), is_whole })
    };
    let relative = (0..text.tokens.len()).filter_map(|at| relative(text, at, sources));
    let mut periods = Vec::from_iter(mentions.iter().filter_map(dated).chain(relative));
    periods.retain(|period| !is_only_a_reference(text, &period.tokens));
    periods.sort_by_key(|period| period.tokens.start);
    periods
}

fn relative(text: &Text, at: usize, sources: &Sources) -> Option<Period> {
    let period = |length, days| Period {
        tokens: at..at + length,
        when: When::Relative(days),
        is_whole: false,
    };
    let back = match text.tokens[at].text.as_str() {
        "yesterday" => return Some(period(1, Days::one(sources.today?.day_number()? - 1))),
        "this" => 0,
        "last" if !text.near(at, -1).among(&["the", "its", "their", "'"]) => 1,
        _ => return None,
    };
    let (day, month) = (sources.today?.day_number()?, sources.today?.month_number()?);
    let calendar =
        |months: u32| Days::months((month - month % months).checked_sub(back * months)?, months);
    let days = match text.near(at, 1).text.as_str() {
        // Whichever day a week starts on.
        "week" => Days { first: day.checked_sub(6 + 7 * back)?, last: day - back },
        "month" => calendar(1)?,
        "quarter" if !sources.is_fiscal => calendar(3)?,
        "year" if !sources.is_fiscal => calendar(12)?,
        _ => return None,
    };
    Some(period(2, days))
}

/// "Since May", "as of 3 June", "higher than in May", "no rows for June".
fn is_only_a_reference(text: &Text, tokens: &Range<usize>) -> bool {
    let (at, before) = (tokens.start, text.near(tokens.start, -1));
    // "Against May's 5" gives May a figure of its own.
    let after = |steps| text.near(tokens.end - 1, steps);
    let has_figure =
        after(1).is("'") && (after(2).kind == Kind::Number || after(2).has(Class::CURRENCY));
    let lead =
        if before.among(&["in", "with", "to", "the", "for"]) { text.near(at, -2) } else { before };
    (lead.has(Class::COMPARE) && !lead.is("over") && !has_figure)
        || before.has(Class::DEADLINE)
        || before.is("to")
        || text.tokens[at].code
        || text
            .clause(at)
            .any(|it| it.among(&["no", "not", "yet", "without"]) || it.text.ends_with("n't"))
}

//! The periods that an answer states its figures for.

use std::ops::Range;

use super::mentions::{Mention, Named};
use crate::Setting;
use crate::text::Text;
use crate::text::dates::Moment;
use crate::text::days::{Days, iso};
use crate::text::words::Class;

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
    pub fn days(&self, year: Option<u32>) -> Option<Days> {
        let (first, last) = match self.when {
            When::Dates(first, last) => (first, last),
            When::Relative(days) => return Some(days),
        };
        let end = Days::of(last, first.year.or(year))?;
        let start = Days::of(first, last.year.or(year))?;
        // "From November to February".
        let earlier = || Days::of(first, last.year.or(year)?.checked_sub(1));
        Some(if start.first > end.last { earlier()? } else { start }.hull(end))
    }
}

/// In order. A time that a figure is only compared with, or dated by, is left out.
pub fn find(text: &Text, mentions: &[Mention], setting: &Setting) -> Vec<Period> {
    let mut periods: Vec<Period> = Vec::new();
    for mention in mentions {
        let Named::Time(first, last) = mention.named else { continue };
        let (start, end) = (mention.tokens.start, mention.tokens.end);
        let before = text.near(start, -1);
        let joins = |open: &&mut Period| {
            let lead = text.near(open.tokens.start, -1);
            open.tokens.end + 1 == start
                && (before.among(&["to", "through", "until", "-", "–"])
                    || (before.is("and") && lead.is("between")))
        };
        if let Some(Period { tokens, when: When::Dates(_, until), is_whole }) =
            periods.last_mut().filter(joins)
        {
            (tokens.end, *until, *is_whole) = (end, last, true);
            continue;
        }
        let is_whole = match first.day {
            Some(_) => (before.is("on") || first != last) && first.hour.is_none(),
            None => !before.among(&["of", "early", "mid", "late", "-", "from"]),
        };
        periods.push(Period { tokens: start..end, when: When::Dates(first, last), is_whole });
    }
    periods.retain(|period| match period.when {
        // Which months a quarter or a year has is the context's to say.
        When::Dates(first, _) => {
            Days::of(first, Some(2000)).is_some() && !(setting.is_fiscal && first.month.is_none())
        }
        When::Relative(_) => true,
    });
    if let Some(today) = iso(setting.today) {
        periods.extend((0..text.tokens.len()).filter_map(|at| relative(text, at, today, setting)));
    }
    periods.retain(|period| !is_aside(text, &period.tokens));
    periods.sort_by_key(|period| period.tokens.start);
    periods
}

fn relative(text: &Text, at: usize, today: Moment, setting: &Setting) -> Option<Period> {
    let (day, month) = (today.days()?, today.year? * 12 + today.month? - 1);
    let back = match text.tokens[at].text.as_str() {
        "yesterday" => {
            return Some(Period {
                tokens: at..at + 1,
                when: When::Relative(Days::one(day - 1)),
                is_whole: false,
            });
        }
        "this" => 0,
        "last" if !text.near(at, -1).among(&["the", "its", "their", "s"]) => 1,
        _ => return None,
    };
    let calendar =
        |months: u32| Days::months((month - month % months).checked_sub(back * months)?, months);
    let days = match text.near(at, 1).text.as_str() {
        // Whichever day a week starts on.
        "week" => Days { first: day.checked_sub(6 + 7 * back)?, last: day - back },
        "month" => calendar(1)?,
        "quarter" if !setting.is_fiscal => calendar(3)?,
        "year" if !setting.is_fiscal => calendar(12)?,
        _ => return None,
    };
    Some(Period { tokens: at..at + 2, when: When::Relative(days), is_whole: false })
}

/// "Since May", "as of 3 June", "higher than in May", "no rows for June".
fn is_aside(text: &Text, tokens: &Range<usize>) -> bool {
    let before = |steps: isize| text.near(tokens.start, -steps);
    let compares = |steps| before(steps).has(Class::Compare) && !before(steps).is("over");
    let is_linked = before(1).among(&["in", "with", "to", "the", "for"]);
    let dates = (before(2).is("as") && before(1).among(&["of", "at"]))
        || before(1).among(&["by", "through", "till", "to"]);
    let mut clause = text.clause(tokens.start);
    compares(1)
        || (is_linked && compares(2))
        || dates
        || text.tokens[tokens.start].code
        || clause.any(|word| word.among(&["no", "not", "t", "yet", "without"]))
}

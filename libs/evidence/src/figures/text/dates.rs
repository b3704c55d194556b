//! Finds the dates and times in a text. They are not figures, but they may name a row or a period.

use std::ops::Range;

use plumbline_language::date;

use super::calendar::Moment;
use super::layout::Text;
use super::tokens::{Kind, Token};
use super::words::{Class, scale};

pub struct Date {
    pub tokens: Range<usize>,
    pub first: Moment,
    /// The last day of "1–7 March". Otherwise the same as `first`.
    pub last: Moment,
}

pub fn year(token: &Token) -> Option<u32> {
    date::year(&token.text).map(|year| year as u32).filter(|year| *year <= 2100)
}

/// Every date and time but a bare year, which only its context tells from a count.
pub fn find(text: &Text) -> Vec<Date> {
    let mut dates: Vec<Date> = Vec::new();
    for at in 0..text.tokens.len() {
        if dates.last().is_none_or(|last| last.tokens.end <= at) && may_start(&text.tokens[at..]) {
            dates.extend(read(text, at));
        }
    }
    dates
}

fn may_start(tokens: &[Token]) -> bool {
    match tokens[0].kind {
        Kind::Word => {
            tokens[0].is_content()
                && (weekday(&tokens[0]).is_some() || date::part_of_year(tokens).is_some())
        }
        kind => kind != Kind::Mark,
    }
}

/// Reads a weekday, a date and a time, any of which may be missing.
fn read(text: &Text, at: usize) -> Option<Date> {
    let end = text.sentence(at).end.min(at + 14);
    let mut words = Vec::from_iter((at..end).map(|at| as_date_word(text, at)));
    words.extend([""; 4]);
    let weekday = weekday(&text.tokens[at]);
    let mut used = usize::from(weekday.is_some());
    let (mut first, mut last_day) = (Moment::default(), None);
    let start = used + usize::from(used > 0 && words[used] == ",");
    if let Some((length, moment, until)) = calendar_date(text, at + start, &words[start..]) {
        (used, first, last_day) = (start + length, moment, until);
    }
    let start = used + usize::from(used > 0 && ["at", ",", "t"].contains(&words[used]));
    if let Some((length, hour, minute)) = date::time(&words[start..]) {
        (first.hour, first.minute) = (Some(hour as u32), minute.map(|it| it as u32));
        used = start + length + usize::from(["z", "utc"].contains(&words[start + length]));
    }
    let first = Moment { weekday, ..first }.completed();
    let last = Moment { day: last_day.or(first.day), ..first }.completed();
    (used > 0).then_some(Date { tokens: at..at + used, first, last })
}

/// The token's text, or nothing if it can't be part of a date.
fn as_date_word(text: &Text, at: usize) -> &str {
    let (token, near) = (&text.tokens[at], |steps| text.near(at, steps));
    let is_other = match token.kind {
        // "5 in March" is a figure, and "may" is a verb.
        Kind::Word => {
            token.is("in")
                || (!token.capital && token.text.len() == 3 && date::month(&token.text).is_some())
        }
        Kind::Number => {
            let has_unit = near(-1).has(Class::CURRENCY)
                || near(1).among(&["%", "percent", "x", "bps"])
                || scale(&near(1).text).is_some();
            // "In March 25 orders came" and "In March, 2024 orders came".
            let counts = date::month(&near(-1).text).is_some()
                && near(-2).among(&["in", "during"])
                && near(1).is_content()
                && year(token).is_none()
                || (near(-1).is(",")
                    && date::month(&near(-2).text).is_some()
                    && near(1).is_plural());
            has_unit || counts
        }
        Kind::Name | Kind::Mark => false,
    };
    if is_other { "" } else { &token.text }
}

fn weekday(token: &Token) -> Option<u32> {
    let short =
        || ["mon", "tue", "wed", "thu", "fri", "sat", "sun"].iter().position(|it| token.is(it));
    let named = date::weekday(token.text.trim_end_matches('s')).map(|it| it as u32);
    named.or_else(|| Some(token.capital.then(short)?? as u32 + 1))
}

/// The length, the date, and the last day if it is a range of days in one month.
fn calendar_date(text: &Text, at: usize, words: &[&str]) -> Option<(usize, Moment, Option<u32>)> {
    let near = |steps: usize| text.near(at, steps as isize);
    let day = |index: usize| date::day(words[index]).map(|it| it as u32);
    let joins = |index: usize| near(index).has(Class::RANGE) || near(index).is("and");
    // "1–7 March".
    if let Some(first) = day(0).filter(|first| joins(1) && day(2) > Some(*first))
        && let Some((length, dates)) = date::leading(&words[2..])
    {
        return Some((2 + length, Moment { day: Some(first), ..dates[0].into() }, day(2)));
    }
    let Some((length, dates)) = date::leading(words) else {
        // "On the 14th".
        let is_day = near(0).kind == Kind::Name && text.near(at, -1).is("the");
        let ends = !near(1).is_content() || near(1).has(Class::AMOUNT);
        return (is_day && ends).then_some((
            1,
            Moment { day: Some(day(0)?), ..Moment::default() },
            None,
        ));
    };
    let moment = match dates[..] {
        // In "1988 March", the number is a figure.
        [date] if year(near(0)).is_some() && date.month.is_some() => return None,
        [date] if date.half.is_none() => Moment::from(date),
        // 03/04 and "the second half" are dates, but nothing says which.
        _ => Moment::default(),
    };
    // "March 16–22" is a range, where "March 3 – 12" and "March 3 to 12 users" give a figure.
    let is_range = match near(length).text.as_str() {
        "-" => near(length).attached,
        "and" => text.near(at, -1).is("between"),
        _ => near(length).has(Class::RANGE) && !near(length + 2).is_plural(),
    };
    let until =
        day(length + 1).filter(|until| is_range && moment.day.is_some_and(|it| it < *until));
    if until.is_none() || date::month(words[length + 2]).is_some() {
        return Some((length, moment, None));
    }
    let end = length + 2 + usize::from(words[length + 2] == ",");
    Some(match date::year(words[end]) {
        Some(year) => (end + 1, Moment { year: Some(year as u32), ..moment }, until),
        None => (length + 2, moment, until),
    })
}

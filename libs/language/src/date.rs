//! Dates and times as they are written. Placing one in the calendar needs a clock, and is left to
//! the caller.

use std::ops::RangeInclusive;

use crate::{number, position, word_at};

const MONTHS: [&str; 12] = [
    "january|jan",
    "february|feb",
    "march|mar",
    "april|apr",
    "may",
    "june|jun",
    "july|jul",
    "august|aug",
    "september|sep|sept",
    "october|oct",
    "november|nov",
    "december|dec",
];
const WEEKDAYS: [&str; 7] =
    ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"];

/// As much of a date as was written. The day may not exist in its month.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Date {
    pub year: Option<i16>,
    /// From 1 to 2.
    pub half: Option<i8>,
    /// From 1 to 4.
    pub quarter: Option<i8>,
    pub month: Option<i8>,
    pub day: Option<i8>,
}

/// Reads a date in any form, with its year if one follows. A year alone is not read: see [`year`].
/// There are two meanings if the day and the month could be either way round.
pub fn leading(words: &[impl AsRef<str>]) -> Option<(usize, Vec<Date>)> {
    let word = |at: usize| word_at(words, at);
    let meanings = in_digits(word(0));
    if !meanings.is_empty() {
        return Some((1, meanings));
    }
    if let Some(year) = year(word(0)) {
        let start = 1 + usize::from(word(1) == "-");
        let (length, date) = part_of_year(&words[start..])?;
        return Some((start + length, vec![Date { year: Some(year), ..date }]));
    }
    let (length, date) = day_and_month(words).or_else(|| part_of_year(words))?;
    let at = length + usize::from(matches!(word(length), "," | "of" | "-" | "'"));
    let year = if word(at - 1) == "'" { year(&format!("20{}", word(at))) } else { year(word(at)) };
    Some((if year.is_some() { at + 1 } else { length }, vec![Date { year, ..date }]))
}

/// The meanings of `2025-03-04`, `2025-03`, `2025q1`, `03/04` or `03/04/2025`.
pub fn in_digits(word: &str) -> Vec<Date> {
    let day = |year, month: &str, day: &str| {
        let (month, day) = (Some(within(month, 1..=12)?), Some(within(day, 1..=31)?));
        Some(Date { year, month, day, ..Date::default() })
    };
    let parts: Vec<_> = word.split(['-', '/', '.']).collect();
    let meanings = match (year(parts[0]), &parts[..]) {
        (None, [only]) => {
            let quarter = only.split_once('q').and_then(|(first, second)| {
                let (year, quarter) = (Some(year(first)?), Some(within(second, 1..=4)?));
                Some(Date { year, quarter, ..Date::default() })
            });
            [quarter, None]
        }
        (year @ Some(_), [_, month]) if !word.contains('.') => {
            let month = within(month, 1..=12);
            [month.map(|_| Date { year, month, ..Date::default() }), None]
        }
        (year @ Some(_), [_, m, d]) => [day(year, m, d), None],
        (None, [a, b]) if word.contains('/') => [day(None, a, b), day(None, b, a)],
        (None, [a, b, last]) if year(last).is_some() => {
            [day(year(last), a, b), day(year(last), b, a)]
        }
        _ => [None, None],
    };
    let mut meanings: Vec<_> = meanings.into_iter().flatten().collect();
    meanings.dedup();
    meanings
}

/// Reads "3 May", "3rd of May" or "May the 3rd".
pub fn day_and_month(words: &[impl AsRef<str>]) -> Option<(usize, Date)> {
    let word = |at: usize| word_at(words, at);
    let last = 1 + usize::from(matches!(word(1), "of" | "in" | "the"));
    let day_first = day(word(0)).zip(month(word(last))).filter(|_| word(1) != "the");
    let month_first = day(word(last)).zip(month(word(0))).filter(|_| last == 1 || word(1) == "the");
    let (day, month) = day_first.or(month_first)?;
    Some((last + 1, Date { month: Some(month), day: Some(day), ..Date::default() }))
}

/// Reads a month, a quarter or a half: "March", "Q2", "second quarter", "quarter 2" or "H1".
pub fn part_of_year(words: &[impl AsRef<str>]) -> Option<(usize, Date)> {
    let (first, second) = (word_at(words, 0), word_at(words, 1));
    let nth = |last: u32| number::ordinal(first).filter(|nth| (1..=last).contains(nth));
    let quarter = |length, nth| (length, Date { quarter: Some(nth), ..Date::default() });
    let half = |length, nth| (length, Date { half: Some(nth), ..Date::default() });
    Some(match (first, second) {
        ("q1" | "q2" | "q3" | "q4", _) => quarter(1, first[1..].parse().ok()?),
        ("h1" | "h2", _) => half(1, first[1..].parse().ok()?),
        ("quarter", "1" | "2" | "3" | "4") => quarter(2, second.parse().ok()?),
        ("final", "quarter") => quarter(2, 4),
        (_, "quarter") if nth(4).is_some() => quarter(2, nth(4)? as i8),
        (_, "half") if nth(2).is_some() => half(2, nth(2)? as i8),
        _ => (1, Date { month: Some(month(first)?), ..Date::default() }),
    })
}

/// Reads "14:30", "14:30:05", "2pm" or "2:30 p.m." as an hour and, if it was written, a minute.
pub fn time(words: &[impl AsRef<str>]) -> Option<(usize, i8, Option<i8>)> {
    let first = word_at(words, 0);
    let digits = first.trim_end_matches(|c: char| !c.is_ascii_digit());
    let attached = &first[digits.len()..];
    let mut fields = digits.split(':');
    let hour = within(fields.next()?, 0..=24)?;
    let minute = match fields.next() {
        Some(minute) => Some(within(minute, 0..=59).filter(|_| minute.len() == 2)?),
        None => None,
    };
    let length = 1 + usize::from(attached.is_empty());
    match if attached.is_empty() { word_at(words, 1) } else { attached } {
        "am" | "a.m" if hour <= 12 => Some((length, hour % 12, minute)),
        "pm" | "p.m" if hour <= 12 => Some((length, hour % 12 + 12, minute)),
        _ => (minute.is_some() && matches!(attached, "" | "z")).then_some((1, hour, minute)),
    }
}

/// A year of four digits that ClickHouse's dates can hold in full.
pub fn year(word: &str) -> Option<i16> {
    word.parse().ok().filter(|year| word.len() == 4 && (1900..=2298).contains(year))
}

/// January is 1.
pub fn month(word: &str) -> Option<i8> {
    position(&MONTHS, word).map(|at| at as i8 + 1)
}

/// The day of the month that "3" or "3rd" stands for.
pub fn day(word: &str) -> Option<i8> {
    let digits = word.trim_end_matches(char::is_alphabetic);
    within(digits, 1..=31).filter(|_| digits == word || number::ordinal(word).is_some())
}

/// Monday is 1.
pub fn weekday(word: &str) -> Option<i8> {
    position(&WEEKDAYS, word).map(|at| at as i8 + 1)
}

fn within(digits: &str, range: RangeInclusive<i8>) -> Option<i8> {
    digits.parse().ok().filter(|value| range.contains(value))
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Unit {
    Second,
    Minute,
    Hour,
    Day,
    Week,
    Month,
    Quarter,
    Year,
}

impl Unit {
    /// The unit that a word such as "hours" or "h" names.
    pub fn named(word: &str) -> Option<Self> {
        Some(match word {
            "second" | "seconds" | "sec" | "secs" => Self::Second,
            "minute" | "minutes" | "min" | "mins" => Self::Minute,
            "hour" | "hours" | "hr" | "hrs" | "h" => Self::Hour,
            "day" | "days" | "d" => Self::Day,
            "week" | "weeks" | "wk" | "wks" | "w" => Self::Week,
            "month" | "months" | "mo" => Self::Month,
            "quarter" | "quarters" => Self::Quarter,
            "year" | "years" | "yr" | "yrs" | "y" => Self::Year,
            _ => return None,
        })
    }

    /// Its length, with a month of 30 days and a year of 365.
    pub fn seconds(self) -> u32 {
        const DAY: u32 = 86_400;
        [1, 60, 3_600, DAY, 7 * DAY, 30 * DAY, 90 * DAY, 365 * DAY][self as usize]
    }
}

/// The hour and minute of "9am", "9:30 pm", "14:00", "noon" or "midnight".
pub fn time_of_day(words: &[impl AsRef<str>]) -> Option<(usize, (i8, i8))> {
    let (first, next) = (crate::word_at(words, 0), crate::word_at(words, 1));
    if let Some(place) = crate::position(&["midnight", "noon|midday"], first) {
        return Some((1, (12 * place as i8, 0)));
    }
    let (length, text) = if ["am", "pm"].contains(&next) {
        (2, format!("{first}{next}"))
    } else {
        (1, first.to_owned())
    };
    let (digits, half) = text.split_at(text.find(['a', 'p']).unwrap_or(text.len()));
    let (hour, minute) = digits.split_once(':').or((!half.is_empty()).then_some((digits, "00")))?;
    let (hour, minute): (i8, i8) =
        (hour.parse().ok()?, minute.parse().ok().filter(|_| minute.len() == 2)?);
    let hour = match (half, hour) {
        ("", 0..24) => hour,
        ("am", 1..=12) => hour % 12,
        ("pm", 1..=12) => hour % 12 + 12,
        _ => return None,
    };
    (0..60).contains(&minute).then_some((length, (hour, minute)))
}

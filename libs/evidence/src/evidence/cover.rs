//! The time that a result covers.

use plumbline_proto::{Period, Receipt};

use super::sheet::Sheet;
use super::sql::{self, Sql};
use crate::text::days::{Days, day_before_end, iso};

/// Parts of the words with which a statement works on time.
const TIME_WORDS: &[&str] =
    &["date", "time", "day", "week", "month", "quarter", "year", "hour", "yyyy", "now", "_at"];
/// The starts of the words with which it computes a date, which only running it would tell.
const ARITHMETIC: &[&str] = &[
    "now",
    "today",
    "yesterday",
    "current_",
    "interval",
    "tointerval",
    "add",
    "subtract",
    "date_add",
    "dateadd",
    "date_sub",
    "datesub",
    "datediff",
    "date_diff",
    "tolastday",
];

#[derive(Clone, Copy, Default)]
pub enum Cover {
    #[default]
    Unknown,
    /// It has no period.
    Always,
    /// Every figure lies within these days.
    Within(Days),
    /// Every figure is for just these days.
    Exactly(Days),
    Compared {
        current: Days,
        previous: Days,
    },
}

impl Cover {
    /// The days outside which it has nothing, if there are known to be any.
    pub fn days(self) -> Option<Days> {
        match self {
            Self::Unknown | Self::Always => None,
            Self::Within(days) | Self::Exactly(days) => Some(days),
            Self::Compared { current, previous } => Some(current.hull(previous)),
        }
    }

    pub fn of(sheet: &Sheet) -> Self {
        let Sheet { receipt, sql, .. } = sheet;
        let asked = match receipt.compiled.as_ref().and_then(|it| it.query.as_ref()) {
            _ if receipt.tool().is_some() || sheet.is_calculation() => return Self::Unknown,
            Some(query) => {
                match (query.period.as_ref().map(days), query.compare_to.as_ref().map(days)) {
                    (Some(current), Some(previous)) => return Self::Compared { current, previous },
                    (Some(current), None) if current != Days::ALWAYS => Self::Exactly(current),
                    _ => Self::Always,
                }
            }
            None => of_statement(sql, receipt),
        };
        let is_series = !sheet.is_keyed_by_label && receipt.rows.len() > 1;
        match (asked, of_rows(sheet)) {
            _ if sheet.time_columns.is_empty() => asked,
            (_, Some(rows)) if is_series => Self::Within(rows),
            (Self::Exactly(days) | Self::Within(days), rows) => {
                Self::Within(days.hull(rows.unwrap_or(days)))
            }
            (Self::Always, Some(rows)) if receipt.compiled.is_some() => Self::Within(rows),
            _ => Self::Unknown,
        }
    }
}

/// From the oldest row of the tables that a statement read to their newest.
pub fn of_data(receipt: &Receipt) -> Option<Days> {
    let day = |text: &str| iso(text)?.days();
    let spans = receipt.coverage.iter();
    spans
        .filter_map(|it| Some(Days { first: day(&it.first)?, last: day(&it.last)? }))
        .reduce(Days::hull)
}

fn days(period: &Period) -> Days {
    Days {
        first: iso(&period.start).and_then(|start| start.days()).unwrap_or(0),
        last: day_before_end(&period.end).unwrap_or(u32::MAX),
    }
}

/// A row's date may stand for the week, month, quarter or year that it begins.
fn of_rows(sheet: &Sheet) -> Option<Days> {
    let moments = || sheet.times.iter().flatten();
    let dated: Option<Vec<Days>> = moments().map(|moment| Days::of(*moment, None)).collect();
    let all = dated?.into_iter().reduce(Days::hull)?;
    let begins = |months| {
        moments().all(|it| it.day == Some(1) && it.month.is_some_and(|m| (m - 1) % months == 0))
    };
    let ends = [12, 3, 1].into_iter().find(|months| begins(*months)).and_then(|months| {
        moments()
            .filter_map(|it| Days::months(it.year? * 12 + it.month? - 1, months))
            .reduce(Days::hull)
    });
    Some(ends.unwrap_or(Days { last: all.last + 6, ..all }))
}

fn of_statement(sql: &Sql, receipt: &Receipt) -> Cover {
    let parts = sql.parts();
    let words = || parts.iter().filter(|part| !part.starts_with('\''));
    if words()
        .any(|word| ARITHMETIC.iter().any(|start| word.starts_with(start) && word != "address"))
    {
        return Cover::Unknown;
    }
    let (mut starts, mut ends) = (Vec::new(), Vec::new());
    for (at, part) in parts.iter().enumerate() {
        let Some(days) = written(sql, at) else { continue };
        // Past `toDate(` and the like.
        let wrapped = sql.part(at, -1) == "(" && sql.part(at, -2) != "in";
        let before = |steps: isize| sql.part(at, -steps - if wrapped { 2 } else { 0 });
        let moved = [1, 2].iter().any(|steps| ["+", "-"].contains(&sql.part(at, *steps)));
        match (before(2), before(1)) {
            _ if moved => return Cover::Unknown,
            ("!", "=") | ("<", ">") | ("not", _) => return Cover::Unknown,
            (">", "=") | (_, ">" | "between") => starts.push(days.first),
            (_, "<") => ends.extend(match part.strip_prefix('\'') {
                Some(text) => day_before_end(text),
                None => days.first.checked_sub(1),
            }),
            ("<", "=") | (_, "and") => ends.push(days.last),
            (_, "=" | "," | "(") => {
                starts.push(days.first);
                ends.push(days.last);
            }
            _ => return Cover::Unknown,
        }
    }
    let count = |word: &str| words().filter(|part| *part == word).count();
    let is_filtered = count("where") + count("prewhere") + count("having") + count("join") > 0;
    let is_plain = count("select") == 1 && count("where") == 1 && count("or") == 0;
    let first = starts.iter().min().filter(|_| starts.len() >= ends.len());
    let last = ends.iter().max().filter(|_| ends.len() >= starts.len());
    let days = Days { first: first.map_or(0, |day| *day), last: last.map_or(u32::MAX, |day| *day) };
    let narrows = words().any(|word| word.starts_with("todayof") || word.ends_with("if"));
    match (starts.len(), ends.len()) {
        (0, 0) => {
            let is_timed = words().any(|word| TIME_WORDS.iter().any(|part| word.contains(part)));
            // A number may stand for a time, as a block's does.
            let has_bound = is_filtered && sql.numbers().any(|(at, _)| sql.is_threshold(at));
            let is_whole =
                !is_timed && !has_bound && !sql.picks_rows() && of_data(receipt).is_some();
            if is_whole { Cover::Always } else { Cover::Unknown }
        }
        _ if days.first > days.last => Cover::Unknown,
        (1, 1) if is_plain && !narrows => Cover::Exactly(days),
        _ => Cover::Within(days),
    }
}

/// The days that the literal `at` stands for: a date, the bucket that it begins, 202603, or a year.
fn written(sql: &Sql, at: usize) -> Option<Days> {
    let beside = |word: &str| (1..=8).any(|back| sql.part(at, -back).contains(word));
    let Some(text) = sql.part(at, 0).strip_prefix('\'') else {
        let number = sql::number(sql.part(at, 0))? as u32;
        return match number {
            190_001..=210_012 if beside("yyyymm") && (1..=12).contains(&(number % 100)) => {
                Days::months(number / 100 * 12 + number % 100 - 1, 1)
            }
            1900..=2100 if beside("year") => within_year(sql, number),
            _ => None,
        };
    };
    let moment = iso(text)?;
    let (day, month) = (moment.days()?, moment.year? * 12 + moment.month? - 1);
    let mut buckets = [("year", 12), ("quarter", 3), ("month", 1)].into_iter();
    match buckets.find(|(word, _)| beside(word) && moment.day == Some(1)) {
        Some((_, months)) => Days::months(month, months),
        None if beside("week") || beside("monday") => Some(Days { first: day, last: day + 6 }),
        None => Some(Days::one(day)),
    }
}

/// `toYear(at) = 2026`, narrowed by `toMonth(at) = 3` or `toQuarter(at) = 1`. `None` where another
/// test narrows it in a way that is not read here.
fn within_year(sql: &Sql, year: u32) -> Option<Days> {
    let is_part =
        |part: &&String| ["month", "quarter", "week", "day"].iter().any(|it| part.contains(it));
    let narrowed = |(at, number): (usize, f64)| {
        let beside = |word: &str| (2..=5).any(|back| sql.part(at, -back).contains(word));
        let number =
            (number as u32).checked_sub(1).filter(|it| *it < 12 && sql.part(at, -1) == "=")?;
        let months = [("month", 1), ("quarter", 3)].into_iter().find(|(word, _)| beside(word))?.1;
        (![">", "<", "!"].contains(&sql.part(at, -2)))
            .then(|| Days::months(year * 12 + number * months, months))?
    };
    let mut tests =
        sql.parts().iter().skip_while(|part| *part != "where").take_while(|part| *part != "group");
    match sql.numbers().filter_map(narrowed).reduce(Days::hull) {
        None if tests.any(|part| is_part(&part)) => None,
        found => found.or(Days::months(year * 12, 12)),
    }
}

//! The time that a result covers.

use plumbline_proto::{Period, Receipt};

use super::statement::{self, Statement};
use crate::figures::text::{Days, Moment};

/// Parts of the words with which a statement works on time.
const TIME_WORDS: &str = "date time day week month quarter year hour yyyy now _at";
/// The starts of the words with which it computes a date, which only running it would tell.
const ARITHMETIC: &str = "now today yesterday current_ interval tointerval add subtract date_add \
    dateadd date_sub datesub datediff date_diff tolastday";

#[derive(Clone, Copy, Default)]
pub enum Coverage {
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

impl Coverage {
    /// The days outside which it has nothing, if there are known to be any.
    pub fn days(self) -> Option<Days> {
        match self {
            Self::Unknown | Self::Always => None,
            Self::Within(days) | Self::Exactly(days) => Some(days),
            Self::Compared { current, previous } => Some(current.with(previous)),
        }
    }

    /// `times` are those of all rows. `is_series` says whether it takes them to tell rows apart.
    pub fn of(receipt: &Receipt, sql: &Statement, times: &[Moment], is_series: bool) -> Self {
        let asked = match receipt.compiled.as_ref().and_then(|it| it.query.as_ref()) {
            _ if receipt.tool().is_some() => return Self::Unknown,
            Some(query) => {
                match (query.period.as_ref().map(days), query.compare_to.as_ref().map(days)) {
                    (Some(current), Some(previous)) => return Self::Compared { current, previous },
                    (Some(current), None) if current != Days::ALWAYS => Self::Exactly(current),
                    _ => Self::Always,
                }
            }
            None => of_statement(sql, receipt),
        };
        match (asked, of_rows(times)) {
            _ if times.is_empty() => asked,
            (_, Some(rows)) if is_series => Self::Within(rows),
            (Self::Exactly(days) | Self::Within(days), rows) => {
                Self::Within(days.with(rows.unwrap_or(days)))
            }
            (Self::Always, Some(rows)) if receipt.compiled.is_some() => Self::Within(rows),
            _ => Self::Unknown,
        }
    }
}

/// From the oldest row of the tables that a statement read to their newest.
pub fn of_data(receipt: &Receipt) -> Option<Days> {
    let spans = receipt.coverage.iter();
    spans
        .filter_map(|it| Some(Days { first: day(&it.first)?, last: day(&it.last)? }))
        .reduce(Days::with)
}

pub fn day(iso: &str) -> Option<u32> {
    Moment::iso(iso)?.day_number()
}

/// The last day before an excluded end.
fn day_before(end: &str) -> Option<u32> {
    let is_midnight = end.get(11..19).is_none_or(|time| time == "00:00:00");
    day(end)?.checked_sub(is_midnight.into())
}

fn days(period: &Period) -> Days {
    Days {
        first: day(&period.start).unwrap_or(0),
        last: day_before(&period.end).unwrap_or(u32::MAX),
    }
}

/// A row's date may stand for the week, month, quarter or year that it begins.
fn of_rows(times: &[Moment]) -> Option<Days> {
    let dated: Option<Vec<Days>> = times.iter().map(|time| Days::of(*time, None)).collect();
    let all = dated?.into_iter().reduce(Days::with)?;
    let begins = |months: &u32| {
        times.iter().all(|it| it.day == Some(1) && it.month.is_some_and(|m| (m - 1) % months == 0))
    };
    match [12, 3, 1].into_iter().find(begins) {
        Some(months) => times
            .iter()
            .filter_map(|it| Days::months(it.month_number()?, months))
            .reduce(Days::with),
        None => Some(Days { last: all.last + 6, ..all }),
    }
}

fn of_statement(sql: &Statement, receipt: &Receipt) -> Coverage {
    let computes =
        |word: &str| ARITHMETIC.split(' ').any(|it| word.starts_with(it)) && word != "address";
    if sql.words().any(computes) {
        return Coverage::Unknown;
    }
    let (mut starts, mut ends) = (Vec::new(), Vec::new());
    for (at, days) in (0..sql.parts.len()).filter_map(|at| Some((at, literal(sql, at)?))) {
        let is_moved = [1, 2].iter().any(|steps| ["+", "-"].contains(&sql.part(at, *steps)));
        match sql.operator(at) {
            _ if is_moved || (2..=4).any(|back| sql.part(at, -back) == "not") => {
                return Coverage::Unknown;
            }
            ">" | ">=" | "between" => starts.push(days.first),
            "<" => ends.extend(day_before(&sql.parts[at]).or(days.first.checked_sub(1))),
            "<=" | "and" => ends.push(days.last),
            "=" | "==" | "," | "(" => {
                starts.push(days.first);
                ends.push(days.last);
            }
            _ => return Coverage::Unknown,
        }
    }
    let first = starts.iter().min().filter(|_| starts.len() >= ends.len());
    let last = ends.iter().max().filter(|_| ends.len() >= starts.len());
    let days = Days { first: first.map_or(0, |day| *day), last: last.map_or(u32::MAX, |day| *day) };
    // A function such as `sumIf` may count only some of those days.
    let narrows = sql.words().any(|word| word.ends_with("if"));
    match (starts.len(), ends.len()) {
        (0, 0) => {
            let is_timed =
                sql.words().any(|word| TIME_WORDS.split(' ').any(|it| word.contains(it)));
            // A number may stand for a time, as a block's does.
            let is_filtered =
                ["where", "prewhere", "having", "join"].iter().any(|it| sql.count(it) > 0);
            let has_bound = is_filtered && sql.numbers().any(|(at, _)| sql.is_threshold(at));
            let is_whole =
                !is_timed && !has_bound && !sql.picks_rows() && of_data(receipt).is_some();
            if is_whole { Coverage::Always } else { Coverage::Unknown }
        }
        _ if days.first > days.last => Coverage::Unknown,
        (1, 1) if sql.has_plain_filter() && !narrows => Coverage::Exactly(days),
        _ => Coverage::Within(days),
    }
}

/// The days that the literal `at` stands for: a date, the bucket that it begins, 202603, or a year.
fn literal(sql: &Statement, at: usize) -> Option<Days> {
    let follows = |word| sql.follows(at, word);
    let Some(moment) = Moment::iso(&sql.parts[at]) else {
        return match statement::number(&sql.parts[at])? as u32 {
            number @ 190_001..=210_012
                if follows("yyyymm") && (1..=12).contains(&(number % 100)) =>
            {
                Days::months(number / 100 * 12 + number % 100 - 1, 1)
            }
            year @ 1900..=2100 if follows("year") => within_year(sql, year),
            _ => None,
        };
    };
    let first = moment.day_number()?;
    let mut buckets = [("year", 12), ("quarter", 3), ("month", 1)].into_iter();
    match buckets.find(|(word, _)| follows(word) && moment.day == Some(1)) {
        Some((_, months)) => Days::months(moment.month_number()?, months),
        None if follows("week") || follows("monday") => Some(Days { first, last: first + 6 }),
        None => Some(Days::one(first)),
    }
}

/// `toYear(at) = 2026`, narrowed by `toMonth(at) = 3` or `toQuarter(at) = 1`. `None` where another
/// test narrows it in a way that is not read here.
fn within_year(sql: &Statement, year: u32) -> Option<Days> {
    let narrowed = |(at, number): (usize, f64)| {
        let nth =
            (number as u32).checked_sub(1).filter(|it| *it < 12 && sql.part(at, -1) == "=")?;
        let (_, months) =
            [("month", 1), ("quarter", 3)].into_iter().find(|(word, _)| sql.follows(at, word))?;
        Days::months(year * 12 + nth * months, months)
    };
    let mut tests =
        sql.parts.iter().skip_while(|it| *it != "where").take_while(|it| *it != "group");
    let has_other_test =
        tests.any(|part| ["month", "quarter", "week", "day"].iter().any(|it| part.contains(it)));
    let whole = Days::months(year * 12, 12).filter(|_| !has_other_test);
    sql.numbers().filter_map(narrowed).reduce(Days::with).or(whole)
}

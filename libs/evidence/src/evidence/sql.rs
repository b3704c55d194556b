//! What a statement's text says of its numbers and columns. These are hints, so no parser is needed.

use crate::text::Text;
use crate::text::dates::{self, Moment};
use crate::text::days::iso;
use crate::text::words::{name_words, seconds};

/// A statement as lower-case words, numbers, marks and `'strings`.
pub struct Sql(Vec<String>);

impl Sql {
    pub fn new(sql: &str) -> Self {
        let mut parts = Vec::new();
        let mut chars = sql.chars().flat_map(char::to_lowercase).peekable();
        while let Some(ch) = chars.next() {
            let mut part = String::from(ch);
            if "'\"`".contains(ch) {
                part = if ch == '\'' { part } else { String::new() };
                part.extend(chars.by_ref().take_while(|next| *next != ch));
            } else if ch.is_alphanumeric() || ch == '_' {
                let number = ch.is_ascii_digit();
                let goes_on = |next: &char| {
                    next.is_alphanumeric() || *next == '_' || (number && *next == '.')
                };
                part.extend(std::iter::from_fn(|| chars.next_if(goes_on)));
            } else if ch.is_whitespace() {
                continue;
            }
            parts.push(part);
        }
        Self(parts)
    }

    pub fn part(&self, at: usize, steps: isize) -> &str {
        at.checked_add_signed(steps).and_then(|index| self.0.get(index)).map_or("", String::as_str)
    }

    pub fn strings(&self) -> impl Iterator<Item = &str> {
        self.0.iter().filter_map(|part| part.strip_prefix('\''))
    }

    pub fn words(&self) -> impl Iterator<Item = String> {
        self.0.iter().flat_map(|part| name_words(part))
    }

    /// Each number, with its place.
    pub fn numbers(&self) -> impl Iterator<Item = (usize, f64)> {
        self.0.iter().enumerate().filter_map(|(at, part)| Some((at, number(part)?)))
    }

    /// Whether rows are compared with the number `at`.
    pub fn is_threshold(&self, at: usize) -> bool {
        let compares = |part| ["<", ">", "=", "between"].contains(&part);
        let wrapped = self.part(at, -1) == "(" && self.part(at, -2).starts_with("to");
        let skipped = if wrapped { 2 } else { isize::from(self.part(at, -1) == "-") };
        compares(self.part(at, -1 - skipped))
            || compares(self.part(at, 1))
            || (self.part(at, -1) == "and" && self.part(at, -3) == "between")
    }

    /// The column that must equal the number `at`.
    pub fn equated(&self, at: usize) -> Option<&str> {
        (self.part(at, -1) == "=").then(|| self.part(at, -2))
    }

    /// The lengths of time that the statement names, in seconds.
    pub fn periods(&self) -> Vec<f64> {
        let unit = |part: &str| {
            let units = ["second", "minute", "hour", "day", "week", "month", "quarter", "year"];
            let unit = units.into_iter().find(|unit| part.contains(unit));
            seconds(
                unit.or(["date", "preceding"].iter().any(|w| part.contains(w)).then_some("day"))?,
            )
        };
        let mut periods = Vec::new();
        for (at, count) in self.numbers() {
            let named = [1, -2, -1, -3, -4, -5, -6, -7, -8]
                .into_iter()
                .find_map(|steps| unit(self.part(at, steps)));
            if self.part(at, -1) == "limit" {
                continue;
            }
            if let Some(unit) = named {
                periods.push(count * unit);
                // Today and the 29 days before it are 30 days.
                if [6.0, 11.0, 13.0, 23.0, 27.0, 29.0, 59.0, 89.0, 364.0].contains(&count) {
                    periods.push((count + 1.0) * unit);
                }
            }
            if self.part(at, -4) == "now" {
                periods.push(count);
            }
        }
        // `INTERVAL '30 days'` and `volume_24h`.
        for words in self.0.iter().map(|part| name_words(part)) {
            for (at, word) in words.iter().enumerate() {
                let (count, unit) =
                    word.split_at(word.bytes().take_while(u8::is_ascii_digit).count());
                let unit = if unit.is_empty() {
                    words.get(at + 1).map_or("", String::as_str)
                } else {
                    unit
                };
                periods.extend(number(count).zip(seconds(unit)).map(|(count, unit)| count * unit));
            }
        }
        periods
    }

    /// The expression that `name` is an alias of.
    pub fn expression(&self, name: &str) -> Option<&[String]> {
        let name = name.to_lowercase();
        let end = self.0.windows(2).position(|pair| pair[0] == "as" && pair[1] == name)?;
        let mut depth = 0;
        let start = self.0[..end].iter().rposition(|part| {
            depth += i32::from(part == ")") - i32::from(part == "(");
            depth < 0 || (depth == 0 && ["select", "with", ","].contains(&part.as_str()))
        });
        Some(&self.0[start.map_or(0, |start| start + 1)..end])
    }

    pub fn limit(&self) -> Option<f64> {
        number(self.part(self.0.iter().rposition(|part| part == "limit")?, 1))
    }

    /// Whether a subquery or an order may have chosen which rows count.
    pub fn picks_rows(&self) -> bool {
        self.limit().is_some() || self.0.iter().filter(|part| *part == "select").count() > 1
    }

    /// The first and last day between the statement's dates, if it has two or more.
    pub fn window(&self) -> Option<(Moment, Moment)> {
        let dated = self.0.iter().enumerate().filter_map(|(at, part)| {
            let moment = dates::find(&Text::plain(part.strip_prefix('\'')?)).first()?.moment;
            Some((moment.days()?, at, moment))
        });
        let dated: Vec<_> = dated.collect();
        let (start, _, first) = *dated.iter().min_by_key(|(days, ..)| *days)?;
        let (_, at, last) =
            *dated.iter().max_by_key(|(days, ..)| *days).filter(|(end, ..)| *end > start)?;
        let excluded = [-1, -3].iter().any(|back| self.part(at, *back) == "<");
        let day = |moment| Moment { hour: None, minute: None, ..moment };
        let midnight = last.hour.unwrap_or(0) == 0;
        Some((day(first), day(if excluded && midnight { last.day_before() } else { last })))
    }

    pub fn parts(&self) -> &[String] {
        &self.0
    }

    /// The strings that are no dates or time zones, and the numbers that a column must equal.
    pub fn values(&self) -> Vec<String> {
        let is_time = |text: &&str| {
            iso(text).is_some() || *text == "utc" || (text.contains('/') && !text.starts_with('/'))
        };
        let texts = self.strings().filter(|text| !text.is_empty() && !is_time(text));
        let is_key = |(at, _): &(usize, f64)| {
            let is_timed = (1..=6).any(|back| {
                ["year", "yyyy", "month"].iter().any(|it| self.part(*at, -back).contains(it))
            });
            let is_equal = self.part(*at, -1) == "=" && !["<", ">"].contains(&self.part(*at, -2));
            !is_timed && (is_equal || self.part(*at, -2) == "in")
        };
        let keys = self.numbers().filter(is_key).map(|(at, _)| self.0[at].clone());
        texts.map(str::to_owned).chain(keys).collect()
    }

    /// Each `column = 'value'` that holds for every row.
    pub fn filters(&self) -> Vec<(&str, &str)> {
        let count = |word: &str| self.0.iter().filter(|part| *part == word).count();
        if count("select") != 1 || count("or") > 0 || count("where") != 1 {
            return Vec::new();
        }
        let clause = self.0.iter().position(|part| part == "where").unwrap_or_default();
        let pairs = self.0[clause..].windows(3).filter(|w| w[1] == "=" && w[0].len() > 1);
        pairs.filter_map(|w| Some((w[0].as_str(), w[2].strip_prefix('\'')?))).collect()
    }
}

pub fn number(part: &str) -> Option<f64> {
    part.starts_with(|ch: char| ch.is_ascii_digit()).then(|| part.replace('_', "").parse().ok())?
}

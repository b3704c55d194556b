//! What a statement's tokens say about its numbers and columns. These are hints, so it is not parsed.

use plumbline_sql_lexer::{TokenKind, tokens_with_operators, unquote};

use crate::figures::text::{Moment, name_words, seconds};

pub struct Statement {
    /// The tokens in lower case, without their quotes.
    pub parts: Vec<String>,
    kinds: Vec<TokenKind>,
}

impl Statement {
    pub fn new(sql: &str) -> Self {
        let tokens = tokens_with_operators(sql).into_iter();
        let (parts, kinds) = tokens.map(|it| (unquote(it.text).to_lowercase(), it.kind)).unzip();
        Self { parts, kinds }
    }

    pub fn part(&self, at: usize, steps: isize) -> &str {
        at.checked_add_signed(steps)
            .and_then(|index| self.parts.get(index))
            .map_or("", String::as_str)
    }

    /// Whether one of the few tokens before `at` contains `word`, as `toYear(day) = 2026` does "year".
    pub fn follows(&self, at: usize, word: &str) -> bool {
        (1..=7).any(|back| self.part(at, -back).contains(word))
    }

    /// The token before the literal `at`, past a minus sign or a conversion such as `toDate(`.
    pub fn operator(&self, at: usize) -> &str {
        let is_wrapped = self.part(at, -1) == "(" && self.part(at, -2) != "in";
        self.part(at, -1 - if is_wrapped { 2 } else { isize::from(self.part(at, -1) == "-") })
    }

    fn of_kind(&self, kind: TokenKind) -> impl Iterator<Item = (usize, &str)> {
        self.parts
            .iter()
            .map(String::as_str)
            .enumerate()
            .filter(move |(at, _)| self.kinds[*at] == kind)
    }

    pub fn strings(&self) -> impl Iterator<Item = (usize, &str)> {
        self.of_kind(TokenKind::Text)
    }

    /// The keywords and names.
    pub fn words(&self) -> impl Iterator<Item = &str> {
        self.of_kind(TokenKind::Word).chain(self.of_kind(TokenKind::Quoted)).map(|(_, word)| word)
    }

    pub fn count(&self, keyword: &str) -> usize {
        self.of_kind(TokenKind::Word).filter(|(_, word)| *word == keyword).count()
    }

    /// Each number with its place. The compiler writes some as strings, to keep every digit.
    pub fn numbers(&self) -> impl Iterator<Item = (usize, f64)> {
        self.parts.iter().enumerate().filter_map(|(at, part)| Some((at, number(part)?)))
    }

    /// Whether rows are compared with the number `at`.
    pub fn is_threshold(&self, at: usize) -> bool {
        let compares = |part: &str| part.starts_with(['<', '>', '=', '!']) || part == "between";
        compares(self.operator(at))
            || compares(self.part(at, 1))
            || (self.part(at, -1) == "and" && self.part(at, -3) == "between")
    }

    /// The lengths of time that the statement names, in seconds.
    pub fn periods(&self) -> Vec<f64> {
        let unit = |part: &str| {
            let units = ["second", "minute", "hour", "day", "week", "month", "quarter", "year"];
            let is_days = part.contains("date") || part == "preceding";
            seconds(
                units.into_iter().find(|unit| part.contains(unit)).or(is_days.then_some("day"))?,
            )
        };
        let mut periods = Vec::new();
        for (at, count) in self.numbers().filter(|(at, _)| self.part(*at, -1) != "limit") {
            let nearest = [1, -2, -1, -3, -4, -5, -6, -7, -8];
            if let Some(unit) = nearest.into_iter().find_map(|steps| unit(self.part(at, steps))) {
                // Today and the 29 days before it are 30 days.
                let is_one_short =
                    [6.0, 11.0, 13.0, 23.0, 27.0, 29.0, 59.0, 89.0, 364.0].contains(&count);
                periods.extend([count * unit, (count + f64::from(is_one_short)) * unit]);
            }
            periods.extend((self.part(at, -4) == "now").then_some(count));
        }
        periods.extend(self.parts.iter().flat_map(|part| periods_in_name(part)));
        periods
    }

    /// The expression that `name` is an alias of.
    pub fn expression(&self, name: &str) -> Option<&[String]> {
        let name = name.to_lowercase();
        let end = self.parts.windows(2).position(|pair| pair[0] == "as" && pair[1] == name)?;
        let mut depth = 0;
        let start = self.parts[..end].iter().rposition(|part| {
            depth += i32::from(part == ")") - i32::from(part == "(");
            depth < 0 || (depth == 0 && ["select", "with", ","].contains(&part.as_str()))
        });
        Some(&self.parts[start.map_or(0, |start| start + 1)..end])
    }

    pub fn limit(&self) -> Option<f64> {
        number(self.part(self.parts.iter().rposition(|part| part == "limit")?, 1))
    }

    /// Whether a subquery or an order may have chosen which rows count.
    pub fn picks_rows(&self) -> bool {
        self.limit().is_some() || self.count("select") > 1
    }

    /// Whether every condition after its WHERE holds for every row of the result.
    pub fn has_plain_filter(&self) -> bool {
        self.count("select") == 1 && self.count("where") == 1 && self.count("or") == 0
    }

    /// The strings that are not dates or time zones, and the numbers that a column must equal.
    pub fn values(&self) -> Vec<String> {
        let is_time =
            |text: &str| Moment::iso(text).is_some() || text == "utc" || text.find('/') > Some(0);
        let texts = self.strings().filter(|(_, text)| !text.is_empty() && !is_time(text));
        let keys = self.of_kind(TokenKind::Number).filter(|(at, _)| {
            let is_dated = ["year", "yyyy", "month"].iter().any(|it| self.follows(*at, it));
            !is_dated && (self.part(*at, -1) == "=" || self.part(*at, -2) == "in")
        });
        texts.chain(keys).map(|(_, text)| text.to_owned()).collect()
    }

    /// Each `column = 'value'` that holds for every row.
    pub fn filters(&self) -> Vec<(&str, &str)> {
        let clause =
            self.parts.iter().position(|part| part == "where").filter(|_| self.has_plain_filter());
        let holds = |at: usize| {
            clause.is_some_and(|it| it < at) && self.part(at, -1) == "=" && self.part(at, -2) != ")"
        };
        self.strings()
            .filter(|(at, _)| holds(*at))
            .map(|(at, value)| (self.part(at, -2), value))
            .collect()
    }
}

pub fn number(part: &str) -> Option<f64> {
    part.starts_with(|ch: char| ch.is_ascii_digit()).then(|| part.replace('_', "").parse().ok())?
}

/// The seconds in `volume_24h` or `'30 days'`.
pub fn periods_in_name(name: &str) -> Vec<f64> {
    let words = name_words(name);
    let period = |(at, word): (usize, &String)| {
        let count = plumbline_language::number::in_digits(word)?;
        let unit = seconds(&count.suffix).or_else(|| seconds(words.get(at + 1)?))?;
        Some(bigdecimal::ToPrimitive::to_f64(&count.value)? * unit)
    };
    words.iter().enumerate().filter_map(period).collect()
}

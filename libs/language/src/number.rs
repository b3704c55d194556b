//! Numbers in digits or in words, kept exact.

use bigdecimal::BigDecimal;

use crate::{position, word_at};

/// Longer than any value in ClickHouse: a 256-bit integer has 78 digits.
const MAX_LENGTH: usize = 400;

#[rustfmt::skip]
const UNDER_TWENTY: [&str; 20] = [
    "zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten",
    "eleven", "twelve", "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen",
];
const TENS: [&str; 8] =
    ["twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"];
const ORDINALS: [&str; 10] =
    ["first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth"];

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Number {
    /// Keeps the precision that was written: the last digit of "1.20m" stands for ten thousand.
    pub value: BigDecimal,
    /// It has a scale such as "million" or "k".
    pub scaled: bool,
    /// The scale is one or two letters, which could also be a unit, as in "5m".
    pub abbreviated: bool,
    /// The letters attached to the digits, unless they are a scale: the "rd" of "3rd".
    pub suffix: String,
}

/// Reads a number with its scale: "1,200.50", "1.5k", "3 million", "24h", "two hundred and five".
/// A sign, a currency or a percent sign is left to the caller.
pub fn leading(words: &[impl AsRef<str>]) -> Option<(usize, Number)> {
    let (mut length, mut number) = match in_digits(word_at(words, 0)) {
        Some(number) => (1, number),
        None => in_words(words)?,
    };
    let next = word_at(words, length);
    if let Some(power) = scale(next).filter(|_| !number.scaled && number.suffix.is_empty()) {
        number = number.with_scale(next, power);
        length += 1;
    }
    Some((length, number))
}

impl Number {
    fn of(value: BigDecimal) -> Self {
        Self { value, scaled: false, abbreviated: false, suffix: String::new() }
    }

    fn with_scale(self, word: &str, power: i64) -> Self {
        let value = shift(self.value, power);
        Self { scaled: true, abbreviated: word.len() <= 2, ..Self::of(value) }
    }
}

/// A value times ten to a power, with the same significant digits.
pub fn shift(value: BigDecimal, power: i64) -> BigDecimal {
    let (digits, places) = value.into_bigint_and_exponent();
    BigDecimal::new(digits, places - power)
}

/// Reads one word that is a number in digits, with any letters attached to it.
pub fn in_digits(word: &str) -> Option<Number> {
    let digits = word.trim_end_matches(char::is_alphabetic);
    let suffix = &word[digits.len()..];
    let is_plain = digits.starts_with(|c: char| c.is_ascii_digit() || c == '.')
        && digits.ends_with(|c: char| c.is_ascii_digit())
        && digits.len() <= MAX_LENGTH;
    let value: BigDecimal = is_plain.then(|| digits.replace([',', '\''], "").parse().ok())??;
    // A huge exponent would make arithmetic on the value slow.
    if value.fractional_digit_count().unsigned_abs() > MAX_LENGTH as u64 {
        return None;
    }
    Some(match scale(suffix) {
        Some(power) => Number::of(value).with_scale(suffix, power),
        None => Number { suffix: suffix.to_owned(), ..Number::of(value) },
    })
}

/// Reads "twenty-one", "a million", "two hundred and five" or "one point five".
fn in_words(words: &[impl AsRef<str>]) -> Option<(usize, Number)> {
    let word = |at: usize| word_at(words, at);
    let (mut length, mut group) = under_a_thousand(words)?;
    let (mut total, mut last_power) = (0, i64::MAX);
    while let Some(power) = scale_word(word(length)).filter(|it| (3..last_power).contains(it)) {
        total += std::mem::take(&mut group) * 10_u128.pow(power as u32);
        (length, last_power) = (length + 1, power);
        let start = length + usize::from(word(length) == "and");
        // "Between one thousand and two thousand" is two numbers.
        let rest = under_a_thousand(&words[start..])
            .filter(|(taken, _)| scale_word(word(start + taken)).is_none_or(|next| next < power));
        let Some((taken, value)) = rest else {
            let value = BigDecimal::from(total).with_scale(-power);
            return Some((length, Number { scaled: true, ..Number::of(value) }));
        };
        (length, group) = (start + taken, value);
    }
    let digit = |at: usize| under_a_hundred(word(at)).filter(|digit| *digit < 10);
    let mut text = (total + group).to_string();
    if word(length) == "point" && digit(length + 1).is_some() {
        let decimals: String =
            (length + 1..length + 20).map_while(digit).map(|it| it.to_string()).collect();
        length += 1 + decimals.len();
        text = format!("{text}.{decimals}");
    }
    Some((length, Number::of(text.parse().ok()?)))
}

/// Also reads "twelve hundred" and "two dozen".
fn under_a_thousand(words: &[impl AsRef<str>]) -> Option<(usize, u128)> {
    let word = |at: usize| word_at(words, at);
    let two_digits = |at: usize| {
        let tens = u128::from(under_a_hundred(word(at))?);
        let next = at + 1 + usize::from(word(at + 1) == "-");
        match under_a_hundred(word(next)).filter(|ones| tens >= 20 && (1..10).contains(ones)) {
            Some(ones) => Some((next + 1, tens + u128::from(ones))),
            None => Some((at + 1, tens)),
        }
    };
    let is_one =
        matches!(word(0), "a" | "an") && (scale_word(word(1)).is_some() || word(1) == "dozen");
    let (length, value) = if is_one { (1, 1) } else { two_digits(0)? };
    Some(match word(length) {
        "dozen" => (length + 1, value * 12),
        "hundred" => {
            let rest = two_digits(length + 1 + usize::from(word(length + 1) == "and"));
            let rest = rest.filter(|(end, _)| word(*end) != "hundred");
            rest.map_or((length + 1, value * 100), |(end, rest)| (end, value * 100 + rest))
        }
        _ => (length, value),
    })
}

/// The value of one word such as "seven" or "forty".
pub fn under_a_hundred(word: &str) -> Option<u32> {
    let index = |list: &[&str]| list.iter().position(|it| *it == word).map(|at| at as u32);
    index(&UNDER_TWENTY).or_else(|| Some(20 + 10 * index(&TENS)?))
}

/// The value of "third" or "3rd".
pub fn ordinal(word: &str) -> Option<u32> {
    let digits = ["st", "nd", "rd", "th"].iter().find_map(|ending| word.strip_suffix(ending));
    let spelled = || ORDINALS.iter().position(|it| *it == word).map(|at| at as u32 + 1);
    digits.and_then(|digits| digits.parse().ok()).or_else(spelled)
}

/// The power of ten that a word such as "million" or "k" stands for.
pub fn scale(word: &str) -> Option<i64> {
    const WORDS: [&str; 9] = [
        "hundred",
        "thousand|k",
        "lakh",
        "million|m|mm|mn|mln",
        "crore",
        "billion|b|bn|bln",
        "trillion|tn|trn",
        "quadrillion",
        "quintillion",
    ];
    position(&WORDS, word).map(|at| [2, 3, 5, 6, 7, 9, 12, 15, 18][at])
}

fn scale_word(word: &str) -> Option<i64> {
    scale(word).filter(|_| word.len() > 3)
}

//! A number in a question, with its currency or percent sign.

use plumbline_language::number;

use super::lists::{self, List};
use super::token::Token;

const MOST_DIGITS: usize = 30;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Number {
    /// A plain decimal.
    pub value: String,
    /// The currency whose sign stood before it.
    pub currency: Option<&'static str>,
    pub percent: bool,
    /// Written like `5m`, where the letter could also be a unit.
    pub abbreviated: bool,
    /// It says how often, as "twice" and "3 times" do.
    pub times: bool,
}

impl Number {
    /// The number as a count of things.
    pub fn count(&self) -> Option<u32> {
        let plain = self.currency.is_none() && !self.percent && !self.abbreviated && !self.times;
        self.value.parse().ok().filter(|count| plain && *count > 0)
    }
}

/// The number with which the tokens begin, and how many of them it takes.
pub fn leading(tokens: &[Token]) -> Option<(usize, Number)> {
    let word = |at: usize| tokens.get(at).map_or("", Token::as_ref);
    if let Some(position) = lists::position(List::Times, word(0)) {
        let value = (position + 1).to_string();
        return Some((1, Number { value, times: true, ..Number::default() }));
    }
    let is_sign = !word(0).starts_with(char::is_alphanumeric);
    let currency = lists::respell(List::Currencies, word(0)).filter(|_| is_sign);
    let start = usize::from(currency.is_some());
    let (length, number) = number::leading(&tokens[start..])?;
    // In a question, "7e1" and "3rd" are codes and ranks, and a very long number is a key.
    let digits = word(start).trim_end_matches(char::is_alphabetic);
    if digits.contains('e') || !number.suffix.is_empty() || digits.len() > MOST_DIGITS {
        return None;
    }
    let percent =
        lists::leading(List::Percent, &tokens[start + length..]).map(|(length, _)| length);
    let (value, abbreviated) = (number.value.normalized().to_plain_string(), number.abbreviated);
    let length = start + length + percent.unwrap_or(0);
    let (percent, times) = (percent.is_some(), word(length) == "times");
    Some((length + usize::from(times), Number { value, currency, percent, abbreviated, times }))
}

/// A plain decimal times ten to a power.
pub fn shift(value: &str, power: i64) -> String {
    let shifted = |value| number::shift(value, power).normalized().to_plain_string();
    value.parse().map_or_else(|_| value.to_owned(), shifted)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::words::tokenize;

    #[test]
    fn reads_numbers_exactly() {
        for (text, expected) in [
            ("1,000", Some("1000")),
            ("$1.25m", Some("1250000")),
            ("twenty-five", Some("25")),
            ("a million", Some("1000000")),
            ("9007199254740993", Some("9007199254740993")),
            ("0.50 %", Some("0.5")),
            ("1.2.3", None),
            ("3rd", None),
            ("a", None),
        ] {
            let number = leading(&tokenize(text)).map(|(_, number)| number.value);
            assert_eq!(number.as_deref(), expected, "{text}");
        }
        assert_eq!(shift("2.5", -2), "0.025");
    }
}

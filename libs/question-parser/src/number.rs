//! Numbers in digits or words, kept as exact decimal text.

use crate::text::Token;
use crate::words;

#[derive(Clone, Debug, PartialEq)]
pub struct Number {
    /// A plain decimal.
    pub value: String,
    /// The currency whose sign stood before it.
    pub currency: Option<&'static str>,
    pub percent: bool,
    /// Written like `5m`, where the letter could also be a unit.
    pub abbreviated: bool,
}

impl Number {
    /// The number as a count of things.
    pub fn count(&self) -> Option<u32> {
        let plain = self.currency.is_none() && !self.percent && !self.abbreviated;
        self.value.parse().ok().filter(|count| plain && *count > 0)
    }
}

/// The number with which the tokens begin, and how many of them it takes.
pub fn leading(tokens: &[Token]) -> Option<(usize, Number)> {
    let word = |at: usize| tokens.get(at).filter(|t| !t.quoted).map_or("", |t| t.word.as_str());
    let is_sign = !word(0).starts_with(char::is_alphanumeric);
    let currency = words::respell("currencies", word(0)).filter(|_| is_sign);
    let mut at = usize::from(currency.is_some());
    let first = word(at);
    at += 1;

    let letters = first.find(|c: char| c.is_alphabetic()).unwrap_or(first.len());
    let (digits, suffix) = first.split_at(letters);
    let mut value = if !digits.is_empty() {
        let plain = decimal(digits)?;
        if suffix.is_empty() { plain } else { shift(&plain, magnitude(suffix)?) }
    } else if let Some(tens) = words::position("tens", first) {
        let ones = words::position("cardinals", word(at)).filter(|ones| (1..10).contains(ones));
        at += usize::from(ones.is_some());
        (20 + 10 * tens + ones.unwrap_or(0)).to_string()
    } else if words::has("one", first) && magnitude(word(at)).is_some() && word(at).len() > 2 {
        "1".to_owned()
    } else {
        words::position("cardinals", first)?.to_string()
    };
    let mut abbreviated = !digits.is_empty() && !suffix.is_empty();
    if let Some(power) = magnitude(word(at)).filter(|_| !abbreviated) {
        abbreviated = word(at).len() <= 2;
        value = shift(&value, power);
        at += 1;
    }
    let percent = words::leading("percent", tokens.get(at..)?);
    at += percent.map_or(0, |(length, _)| length);
    Some((at, Number { value, currency, percent: percent.is_some(), abbreviated }))
}

fn magnitude(word: &str) -> Option<i32> {
    [2, 3, 6, 9, 12].get(words::position("magnitudes", word)?).copied()
}

fn decimal(text: &str) -> Option<String> {
    let (whole, fraction) = text.split_once('.').unwrap_or((text, "0"));
    let whole = whole.replace(',', "");
    let digits =
        |part: &str| (1..=30).contains(&part.len()) && part.bytes().all(|b| b.is_ascii_digit());
    (digits(&whole) && digits(fraction)).then(|| shift(&format!("{whole}.{fraction}"), 0))
}

/// A plain decimal times ten to a power.
pub fn shift(value: &str, power: i32) -> String {
    let (whole, fraction) = value.split_once('.').unwrap_or((value, ""));
    let zeros = "0".repeat(power.unsigned_abs() as usize);
    let digits = format!("{zeros}{whole}{fraction}{zeros}");
    let point = (zeros.len() + whole.len()).saturating_add_signed(power as isize);
    let (whole, fraction) = digits.split_at(point);
    let (whole, fraction) = (whole.trim_start_matches('0'), fraction.trim_end_matches('0'));
    let whole = if whole.is_empty() { "0" } else { whole };
    if fraction.is_empty() { whole.to_owned() } else { format!("{whole}.{fraction}") }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::tokenize;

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

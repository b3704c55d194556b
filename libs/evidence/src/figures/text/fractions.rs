//! Fractions and multiples: "two thirds", "one in six", "five and a half", "twice".

use plumbline_language::number::{ordinal, under_a_hundred};

use super::amount::{Amount, Unit};
use super::layout::Text;
use super::tokens::Token;
use super::words::{Class, scale, seconds};

/// Reads the one that begins `at`, and says how many tokens it takes.
pub fn read(text: &Text, at: usize) -> Option<(Amount, usize)> {
    multiple(text, at).or_else(|| odds(text, at)).or_else(|| share(text, at))
}

fn multiple(text: &Text, at: usize) -> Option<(Amount, usize)> {
    let times = match text.tokens[at].text.as_str() {
        "twice" | "double" | "doubled" | "doubles" | "doubling" => 2,
        "triple" | "tripled" | "triples" | "tripling" => 3,
        "quadruple" | "quadrupled" | "quadrupling" => 4,
        "halved" => return Some((Amount::part(1, 2), 1)),
        word => under_a_hundred(word.strip_suffix("fold")?)?,
    };
    // "Double-check" and "counted twice".
    let is_idiom = text.near(at, 1).is_attached("-")
        || (-2..=1).any(|steps| ["count", "check"].contains(&text.near(at, steps).stem.as_str()))
            && text.tokens[at].among(&["twice", "double"]);
    (!is_idiom).then(|| (Amount { unit: Unit::Times, loose: true, ..Amount::whole(times) }, 1))
}

/// "One in six", "1 in 9" and "½".
fn odds(text: &Text, at: usize) -> Option<(Amount, usize)> {
    let near = |steps| text.near(at, steps);
    let is_one_character = near(1).is("/") && near(2).start == near(0).start;
    if !is_one_character && (!near(1).is("in") || seconds(&near(3).text).is_some()) {
        return None;
    }
    let value = |token: &Token| token.integer().or_else(|| under_a_hundred(&token.text));
    let (count, parts) = (value(near(0))?, value(near(2))?);
    // "5 in 6 states" is two counts.
    let is_odds = is_one_character || count == 1 || near(0).integer().is_none();
    (is_odds && count > 0 && count < parts && parts <= 100).then(|| (Amount::part(count, parts), 3))
}

/// The count, parts and length of "a half", "two thirds" or "three-quarters".
fn fraction(text: &Text, at: usize) -> Option<(u32, u32, isize)> {
    let near = |steps| text.near(at, steps);
    if near(0).is("half") {
        return Some((1, 2, 1));
    }
    let count = if near(0).among(&["a", "an"]) { 1 } else { under_a_hundred(&near(0).text)? };
    let last = 1 + isize::from(near(1).is("-"));
    let parts = match near(last).text.trim_end_matches('s') {
        "half" => 2,
        "quarter" => 4,
        word => {
            ordinal(word).filter(|parts| *parts > 2 && word.starts_with(char::is_alphabetic))?
        }
    };
    (count < parts).then_some((count, parts, last + 1))
}

fn share(text: &Text, at: usize) -> Option<(Amount, usize)> {
    let (count, parts, length) = fraction(text, at)?;
    let (amount, near) = (Amount::part(count, parts), |steps| text.near(at, steps));
    // "Half a million" and "a quarter of a million".
    let article = length + isize::from(near(length).is("of"));
    if near(article).is("a")
        && near(article + 1).text.len() > 3
        && scale(&near(article + 1).text).is_some()
    {
        return Some((Amount { unit: Unit::Plain, ..amount }, article as usize + 1));
    }
    let (before, next) = (near(-1), near(length));
    // "The other half", "half-day" and "half an hour".
    let is_idiom = before.has(Class::PERIOD | Class::RANK | Class::OTHER_ROW)
        || next.is_attached("-")
        || (0..3).any(|ahead| {
            seconds(&near(length + ahead).text).is_some() && !near(length + ahead + 1).is("'")
        });
    // "A third chain" and "three quarters in a row" are not shares either.
    let is_share = parts == 2
        || length == 3
        || before.is("by")
        || before.has(Class::ABOUT | Class::NEARLY)
        || next.among(&["of", "the", "as", "more", "less", "higher", "lower"])
        || (parts != 4 && !next.is_content());
    (is_share && !is_idiom).then_some((amount, length as usize))
}

/// Adds the "and a half" that may follow `last`, and says how many tokens it takes.
pub fn add_mixed(text: &Text, last: usize, amount: &mut Amount) -> usize {
    let follows = text.near(last, 1).is("and") && !text.near(last, 2).is_blank() && !amount.scaled;
    let Some((count, parts @ (2 | 4), length @ 2..)) =
        follows.then(|| fraction(text, last + 2)).flatten()
    else {
        return 0;
    };
    let value = (&amount.value + Amount::part(count, parts).value).normalized();
    *amount = Amount { step: Some(Amount::part(1, parts).value), ..Amount::written(value) };
    1 + length as usize
}

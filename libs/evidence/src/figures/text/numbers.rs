//! Finds each number in a text, with its scale, unit, sign and hedge.

use std::ops::Range;

use plumbline_language::number;

use super::amount::{Amount, Bound, Unit, power_of_ten};
use super::fractions;
use super::layout::Text;
use super::tokens::{BLANK, Kind, Token};
use super::words::{Class, scale};

#[derive(Clone, Debug)]
pub struct Number {
    /// With its sign, currency symbol, scale and percent sign.
    pub tokens: Range<usize>,
    /// The token of its digits, or its first word.
    pub at: usize,
    /// The first token of its hedge, such as "about", or else of the number.
    pub lead: usize,
    pub amount: Amount,
    /// `None` when no sign is written.
    pub negative: Option<bool>,
    pub bound: Bound,
}

impl Number {
    pub fn is_negative(&self) -> bool {
        self.negative == Some(true)
    }

    pub fn equals(&self, other: &Self) -> bool {
        self.is_negative() == other.is_negative() && self.amount.equals(&other.amount)
    }

    /// The token `steps` before the number and its hedge.
    pub fn before<'a>(&self, text: &'a Text, steps: isize) -> &'a Token {
        text.near(self.lead, -steps)
    }

    /// The token `steps` after it.
    pub fn after<'a>(&self, text: &'a Text, steps: isize) -> &'a Token {
        text.near(self.tokens.end - 1, steps)
    }

    /// The word that says what it counts, as "day" does in "30-day" and "30 full days".
    pub fn unit_word<'a>(&self, text: &'a Text) -> &'a Token {
        let skipped = self.after(text, 1).among(&["-", "full", "complete", "calendar", "whole"]);
        self.after(text, 1 + isize::from(skipped))
    }
}

/// Every number that doesn't begin in a `taken` token.
pub fn find(text: &Text, taken: &[bool]) -> Vec<Number> {
    let mut numbers: Vec<Number> = Vec::new();
    for at in 0..text.tokens.len() {
        let free = numbers.last().map_or(0, |last| last.tokens.end);
        // The digits of "½" share their bytes.
        let is_new = free == 0 || text.tokens[at].start >= text.tokens[free - 1].end;
        if at >= free && is_new && taken.get(at) != Some(&true) {
            numbers.extend(read(text, at, free));
        }
    }
    numbers
}

/// Tokens before `free` belong to an earlier number.
fn read(text: &Text, at: usize, free: usize) -> Option<Number> {
    let (mut amount, length) = match text.tokens[at].kind {
        Kind::Number => fractions::read(text, at).unwrap_or_else(|| in_digits(text, at)),
        Kind::Word => fractions::read(text, at).or_else(|| in_words(text, at))?,
        Kind::Name | Kind::Mark => return None,
    };
    let mut last = at + length - 1;
    last += add_scale(text, last, &mut amount);
    last += add_unit(text, last, &mut amount);
    let (mut first, mut negative) = (at, None);
    for _ in 0..3 {
        let mark = if first > free { text.near(first, -1) } else { &BLANK };
        if mark.has(Class::CURRENCY) && (mark.kind == Kind::Mark || mark.text.len() == 3) {
            amount.unit = if amount.unit == Unit::Plain { Unit::Money } else { amount.unit };
        } else if negative.is_none()
            && !mark.is_blank()
            && let Some(sign) = sign(text, first - 1)
        {
            negative = Some(sign);
        } else {
            break;
        }
        first -= 1;
    }
    let (bound, lead) = bound(text, first, last);
    Some(Number { tokens: first..last + 1, at, lead, amount, negative, bound })
}

fn in_words(text: &Text, at: usize) -> Option<(Amount, usize)> {
    let (length, number) = number::leading(&text.tokens[at..text.sentence(at).end])?;
    let (last, scaled) = (at + length - 1, number.scaled);
    let mut amount =
        Amount { scaled, loose: text.tokens[last].is("dozen"), ..Amount::written(number.value) };
    let mixed = fractions::add_mixed(text, last, &mut amount);
    Some((amount, length + mixed))
}

/// Also reads "10^6" and "1.2 × 10^-5".
fn in_digits(text: &Text, at: usize) -> (Amount, usize) {
    let near = |steps| text.near(at, steps);
    // What can't be read matches no cell, but is still a figure.
    let value = number::in_digits(&near(0).text).map_or_else(|| power_of_ten(2_001), |it| it.value);
    let exponent = |ten: isize| {
        let minus = isize::from(near(ten + 2).is("-"));
        let power = i64::from(near(ten + 2 + minus).integer().filter(|power| *power < 400)?);
        let power = if minus == 1 { -power } else { power };
        (near(ten).is("10") && near(ten + 1).is("^")).then_some((power, (ten + 3 + minus) as usize))
    };
    match (exponent(0), exponent(2).filter(|_| near(1).among(&["×", "x", "*", "·"]))) {
        (Some((power, length)), _) => (Amount::whole(1).scaled(power), length),
        (_, Some((power, length))) => (Amount::written(value).scaled(power), length),
        _ => (Amount::written(value), 1),
    }
}

/// Applies the scale that follows `last`, and says how many tokens it takes.
fn add_scale(text: &Text, last: usize, amount: &mut Amount) -> usize {
    let length = 1 + isize::from(text.near(last, 1).is_attached("-"));
    let (word, next) = (text.near(last, length), text.near(last, length + 1));
    // A lone letter is a scale in "5m" and "5 M", but not in "5 T-shirts".
    let is_letter = length == 1
        && (word.attached || (word.capital && !(next.attached && next.among(&["-", "&"]))));
    let Some(power) = scale(&word.text).filter(|_| word.text.len() > 1 || is_letter) else {
        return 0;
    };
    *amount = amount.clone().scaled(power);
    length as usize
}

/// Applies the unit that follows `last`, and says how many of its tokens are part of the figure.
fn add_unit(text: &Text, last: usize, amount: &mut Amount) -> usize {
    let hyphen = isize::from(text.near(last, 1).is_attached("-"));
    let (next, second) = (text.near(last, 1 + hyphen), text.near(last, 2 + hyphen));
    let points = 1 + usize::from(second.text.starts_with("point"));
    let (unit, length) = match next.text.as_str() {
        "%" | "percent" | "pct" | "pp" | "ppt" => (Unit::Percent, 1),
        "pts" if amount.place < 0 => (Unit::Percent, 1),
        "per" if second.is("cent") => (Unit::Percent, 2),
        "percentage" => (Unit::Percent, points),
        "bp" | "bps" => (Unit::BasisPoints, 1),
        "basis" => (Unit::BasisPoints, points),
        "x" | "×" if next.attached => (Unit::Times, 1),
        "fold" => (Unit::Times, 1),
        "times" => (Unit::Times, 0),
        _ if next.has(Class::CURRENCY) && second.kind != Kind::Number => (Unit::Money, 0),
        _ => return 0,
    };
    amount.unit = unit;
    if length > 0 { length + hyphen as usize } else { 0 }
}

/// Whether the token `at` is a minus or a plus, and not a dash between two things.
fn sign(text: &Text, at: usize) -> Option<bool> {
    let (before, token, next) = (text.near(at, -1), &text.tokens[at], text.near(at, 1));
    let joins = token.attached && (before.kind != Kind::Mark || before.among(&["%", ")", "-"]));
    match token.text.as_str() {
        "negative" | "minus" if before.kind != Kind::Number => Some(true),
        "-" | "+" if next.attached && !joins => Some(token.is("-")),
        _ => None,
    }
}

/// The hedge before or after a number, and the first token of both.
fn bound(text: &Text, first: usize, last: usize) -> (Bound, usize) {
    let of = |word: &Token| {
        let bounds = [
            (Class::OVER, Bound::Over),
            (Class::UNDER, Bound::Under),
            (Class::NEARLY, Bound::Nearly),
            (Class::ABOUT, Bound::About),
        ];
        bounds.into_iter().find(|(class, _)| word.has(*class)).map(|(_, bound)| bound)
    };
    let (hedge, next, second) = (text.near(first, -1), text.near(last, 1), text.near(last, 2));
    let Some(bound) = of(hedge) else {
        let plus = (next.is_attached("+") && second.kind != Kind::Number).then_some(Bound::Over);
        return (plus.or(of(second).filter(|_| next.is("or"))).unwrap_or(Bound::None), first);
    };
    let is_two_words = Class::of(&hedge.text) != hedge.classes;
    let lead = first - 1 - usize::from(is_two_words && !text.near(first, -2).is_blank());
    let bound = match (bound, text.near(lead, -1).among(&["no", "not"])) {
        (Bound::Over, true) => Bound::Under,
        (Bound::Under, true) => Bound::Over,
        _ => bound,
    };
    (bound, lead - usize::from(text.near(lead, -1).among(&["just", "slightly", "well"])))
}

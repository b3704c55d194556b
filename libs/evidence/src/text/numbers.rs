//! Finds each number in a text, with its scale, unit, sign and hedge.

use std::ops::Range;

use bigdecimal::{BigDecimal, ToPrimitive};

use super::words::{Class, scale, seconds};
use super::{Kind, Text, Token, spelled};

/// Longer than any cell: a 256-bit value has 78 digits.
const MAX_DIGITS: usize = 400;

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Unit {
    Plain,
    Money,
    Percent,
    BasisPoints,
    /// "3x", "twice".
    Times,
    /// "Half", "two thirds".
    Part,
}

/// What the words around a number say of the true value.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Bound {
    None,
    About,
    Over,
    Under,
    Nearly,
}

/// A magnitude, and how precisely it was given.
#[derive(Clone, Debug)]
pub struct Amount {
    pub value: BigDecimal,
    /// The power of ten of the last digit shown.
    pub place: i64,
    pub unit: Unit,
    /// It came with a K, an M or the like.
    pub scaled: bool,
    /// A word such as "half", which shows no digits.
    pub loose: bool,
    /// For "five and a half", the part to which it is given.
    pub step: Option<BigDecimal>,
}

pub fn power_of_ten(power: i64) -> BigDecimal {
    BigDecimal::new(1.into(), -power)
}

/// Parses a decimal of a size that is safe to compute with.
pub fn decimal(text: &str) -> Option<BigDecimal> {
    let value: BigDecimal = (text.len() <= MAX_DIGITS).then(|| text.parse().ok())??;
    (value.fractional_digit_count().unsigned_abs() <= 2_000).then_some(value)
}

impl Amount {
    pub fn written(value: BigDecimal) -> Self {
        let place = -value.fractional_digit_count();
        Self { value, place, unit: Unit::Plain, scaled: false, loose: false, step: None }
    }

    pub fn whole(value: u128) -> Self {
        Self::written(value.into())
    }

    pub fn part(count: u128, parts: u128) -> Self {
        let value = BigDecimal::new((count * 1_000_000 / parts).into(), 6);
        Self { unit: Unit::Part, loose: true, ..Self::written(value) }
    }

    pub fn scaled(self, power: i64) -> Self {
        let (digits, places) = self.value.into_bigint_and_exponent();
        Self {
            value: BigDecimal::new(digits, places - power),
            place: self.place + power,
            scaled: true,
            step: self.step.map(|step| step * power_of_ten(power)),
            ..self
        }
    }

    /// The same quantity, as "$5" is 5 and "30 bps" is 0.3%.
    pub fn equals(&self, other: &Self) -> bool {
        let absolute = |amount: &Self| match amount.unit {
            Unit::Percent => &amount.value * power_of_ten(-2),
            Unit::BasisPoints => &amount.value * power_of_ten(-4),
            _ => amount.value.clone(),
        };
        absolute(self) == absolute(other)
    }

    pub fn approximate(&self) -> f64 {
        self.value.to_f64().unwrap_or(f64::INFINITY)
    }

    /// Its value, if it is a whole number with no unit, scale or decimals.
    pub fn count(&self) -> Option<usize> {
        (self.unit == Unit::Plain && self.place == 0).then(|| self.value.to_usize())?
    }
}

/// A number in the text.
#[derive(Clone, Debug)]
pub struct Number {
    /// With its sign, currency symbol, scale and percent sign.
    pub tokens: Range<usize>,
    /// The token of its digits, or its first word.
    pub at: usize,
    /// The first token of its hedge, or else of the number.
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

    /// The token `steps` before the number and its hedge.
    pub fn before<'a>(&self, text: &'a Text, steps: isize) -> &'a Token {
        text.near(self.lead, -steps)
    }

    /// The token `steps` after it.
    pub fn after<'a>(&self, text: &'a Text, steps: isize) -> &'a Token {
        text.near(self.tokens.end - 1, steps)
    }
}

/// Every number that doesn't begin in a `taken` token.
pub fn find(text: &Text, taken: &[bool]) -> Vec<Number> {
    let mut numbers: Vec<Number> = Vec::new();
    let mut at = 0;
    while at < text.tokens.len() {
        let free = numbers.last().map_or(0, |last| last.tokens.end);
        match (taken.get(at) != Some(&true)).then(|| read(text, at, free)).flatten() {
            Some(number) => {
                at = number.tokens.end;
                numbers.push(number);
            }
            None => at += 1,
        }
    }
    numbers
}

/// Tokens before `free` belong to an earlier number.
fn read(text: &Text, at: usize, free: usize) -> Option<Number> {
    let (mut amount, length) = match text.tokens[at].kind {
        Kind::Number => digits(text, at),
        Kind::Word => spelled::read(text, at)?,
        _ => return None,
    };
    let mut last = at + length - 1;
    last += suffix(text, last, &mut amount);
    let mut first = at;
    let before = |first: usize| if first > free { text.near(first, -1) } else { &super::BLANK };
    let mut negative = None;
    for _ in 0..3 {
        let mark = before(first);
        if mark.has(Class::Currency) && (mark.kind == Kind::Mark || mark.text.len() == 3) {
            amount.unit = if amount.unit == Unit::Plain { Unit::Money } else { amount.unit };
        } else if mark.among(&["x", "×"]) && text.tokens[first].glued {
            amount.unit = Unit::Times;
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

fn digits(text: &Text, at: usize) -> (Amount, usize) {
    let near = |steps| text.near(at, steps);
    // Too long to be in any receipt, but still a figure.
    let value = decimal(&near(0).text).unwrap_or_else(|| power_of_ten(2_001));
    let amount = Amount::written(value);
    // "½" is one character.
    if let (Some(count), Some(parts @ 1..)) = (near(0).integer(), near(2).integer())
        && near(2).start == near(0).start
    {
        return (Amount::part(count.into(), parts.into()), 3);
    }
    if let Some(parts @ 2..=100) = near(2).integer()
        && near(0).is("1")
        && near(1).is("in")
        && seconds(&near(3).text).is_none()
    {
        return (Amount::part(1, parts.into()), 3);
    }
    let exponent = |ten: isize| {
        let minus = isize::from(near(ten + 2).is("-"));
        let power = near(ten + 2 + minus).integer().filter(|power| *power < 400)?;
        let power = if minus == 1 { -i64::from(power) } else { i64::from(power) };
        (near(ten).is("10") && near(ten + 1).is("^")).then_some((power, (ten + 3 + minus) as usize))
    };
    if let Some((power, length)) = exponent(0) {
        return (Amount::whole(1).scaled(power), length);
    }
    match exponent(2).filter(|_| near(1).among(&["×", "x", "*", "·"])) {
        Some((power, length)) => (amount.scaled(power), length),
        None => (amount, 1),
    }
}

/// Applies the scale and unit that follow `last`, and says how many tokens they take.
fn suffix(text: &Text, last: usize, amount: &mut Amount) -> usize {
    let near = |steps| text.near(last, steps);
    let mut used = 0;
    while used < 3 {
        let hyphen = isize::from(near(used + 1).is("-") && near(used + 1).glued);
        let next = near(used + 1 + hyphen);
        let word = next.text.len() > 1;
        // A lone letter is a scale when it touches the digits, or is a capital that ends a word.
        let letter = hyphen == 0
            && (next.glued
                || (next.capital && !(near(used + 2).glued && near(used + 2).among(&["-", "&"]))));
        match scale(&next.text).filter(|_| word || letter) {
            Some(power) => *amount = amount.clone().scaled(power),
            None if next.is("hundred") => amount.value *= BigDecimal::from(100),
            None if next.is("dozen") => amount.value *= BigDecimal::from(12),
            None => break,
        }
        used += 1 + hyphen;
    }
    let hyphen = isize::from(near(used + 1).is("-") && near(used + 1).glued);
    let (next, second) = (near(used + 1 + hyphen), near(used + 2 + hyphen));
    let (unit, length) = match next.text.as_str() {
        "%" | "percent" | "pct" | "pp" | "ppt" | "pts" if !next.is("pts") || amount.place < 0 => {
            (Unit::Percent, 1)
        }
        "per" if second.is("cent") => (Unit::Percent, 2),
        "percentage" => (Unit::Percent, 1 + isize::from(second.text.starts_with("point"))),
        "bp" | "bps" | "bips" => (Unit::BasisPoints, 1),
        "basis" => (Unit::BasisPoints, 1 + isize::from(second.text.starts_with("point"))),
        "x" | "×" if next.glued => (Unit::Times, 1),
        "fold" => (Unit::Times, 1),
        "times" => (Unit::Times, 0),
        _ if next.has(Class::Currency) && second.kind != Kind::Number => (Unit::Money, 0),
        _ => return used as usize,
    };
    amount.unit = unit;
    (used + if length > 0 { length + hyphen } else { 0 }) as usize
}

/// Whether the token `at` is a minus or a plus, and not a dash between two things.
fn sign(text: &Text, at: usize) -> Option<bool> {
    let (before, token, next) = (text.near(at, -1), &text.tokens[at], text.near(at, 1));
    let joins = token.glued && (before.kind != Kind::Mark || before.among(&["%", ")", "-"]));
    match token.text.as_str() {
        "negative" => Some(true),
        "minus" if before.kind != Kind::Number => Some(true),
        "-" | "–" if next.glued && !joins => Some(true),
        "+" if next.glued && !joins => Some(false),
        _ => None,
    }
}

fn bound(text: &Text, first: usize, last: usize) -> (Bound, usize) {
    let (one, two, three) = (text.near(first, -1), text.near(first, -2), text.near(first, -3));
    let (next, second) = (text.near(last, 1), text.near(last, 2));
    let denied = three.among(&["no", "not"]);
    let (bound, length) = match (two.text.as_str(), one.text.as_str()) {
        (_, "than") if two.has(Class::More) => (if denied { Bound::Under } else { Bound::Over }, 2),
        (_, "than") if two.has(Class::Less) => (if denied { Bound::Over } else { Bound::Under }, 2),
        ("at", "least") | ("upwards" | "north" | "excess", "of") | (">", "=") => (Bound::Over, 2),
        ("at", "most") | ("<", "=") => (Bound::Under, 2),
        ("shy" | "short", "of") | ("not", "quite") => (Bound::Nearly, 2),
        ("close", "to") => (Bound::About, 2),
        ("-", ">") => (Bound::None, 0),
        ("sub", "-") => (Bound::Under, 2),
        _ if one.has(Class::Over) => (Bound::Over, 1),
        _ if one.has(Class::Under) => (Bound::Under, 1),
        _ if one.has(Class::Nearly) => (Bound::Nearly, 1),
        _ if one.has(Class::Hedge) => (Bound::About, 1),
        _ if next.is("+") && next.glued && second.kind != Kind::Number => (Bound::Over, 0),
        _ if next.is("-") && second.is("plus") => (Bound::Over, 0),
        _ if next.is("or") && (second.has(Class::More) || second.has(Class::Over)) => {
            (Bound::Over, 0)
        }
        _ if next.is("or") && (second.has(Class::Less) || second.has(Class::Under)) => {
            (Bound::Under, 0)
        }
        _ if next.among(&["or", "-"]) && second.among(&["so", "ish", "odd"]) => (Bound::About, 0),
        _ if next.is("(") && second.has(Class::Hedge) && text.near(last, 3).is(")") => {
            (Bound::About, 0)
        }
        _ => (Bound::None, 0),
    };
    let lead = first - length;
    let softened = length > 0 && text.near(lead, -1).among(&["just", "slightly", "well"]);
    (bound, lead - usize::from(softened))
}

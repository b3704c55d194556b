//! Numbers in words: "twenty-one", "one point two million", "a dozen", "two thirds", "twice".

use bigdecimal::BigDecimal;

use super::numbers::{Amount, Unit};
use super::words::{Class, scale};
use super::{Kind, Text, Token};

const SMALL: [&str; 20] = [
    "zero",
    "one",
    "two",
    "three",
    "four",
    "five",
    "six",
    "seven",
    "eight",
    "nine",
    "ten",
    "eleven",
    "twelve",
    "thirteen",
    "fourteen",
    "fifteen",
    "sixteen",
    "seventeen",
    "eighteen",
    "nineteen",
];
const TENS: [&str; 8] =
    ["twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"];
const PARTS: [&str; 9] =
    ["half", "third", "quarter", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth"];

/// The value of a single word below a hundred.
pub fn small(word: &str) -> Option<u128> {
    let tens = || TENS.iter().position(|known| *known == word).map(|index| 20 + 10 * index);
    SMALL.iter().position(|known| *known == word).or_else(tens).map(|value| value as u128)
}

fn big(token: &Token) -> Option<i64> {
    scale(&token.text).filter(|_| token.text.len() > 3 && !token.text.ends_with('s'))
}

/// Reads the number that begins `at`, and says how many tokens it takes.
pub fn read(text: &Text, at: usize) -> Option<(Amount, usize)> {
    multiple(text, at).or_else(|| fraction(text, at)).or_else(|| cardinal(text, at))
}

fn multiple(text: &Text, at: usize) -> Option<(Amount, usize)> {
    let (before, word, next) = (text.near(at, -1), &text.tokens[at].text, text.near(at, 1));
    let times = match word.as_str() {
        "twice" | "double" | "doubled" | "doubles" | "doubling" => 2,
        "thrice" | "triple" | "tripled" | "triples" | "tripling" => 3,
        "quadruple" | "quadrupled" | "quadrupling" => 4,
        "quintupled" => 5,
        "hundredfold" => 100,
        "halved" | "halving" if !before.is("the") => return Some((Amount::part(1, 2), 1)),
        _ => small(word.strip_suffix("fold")?)?,
    };
    let counting =
        |token: &Token| token.text.starts_with("count") && !token.text.starts_with("countr");
    let idiom = (next.is("-") && next.glued)
        || next.among(&["check", "checked", "digit", "digits", "quotes"])
        || (-3..=1).any(|steps| counting(text.near(at, steps)) && (steps == 1 || word == "twice"));
    (!idiom).then(|| (Amount { unit: Unit::Times, loose: true, ..Amount::whole(times) }, 1))
}

fn fraction(text: &Text, at: usize) -> Option<(Amount, usize)> {
    let near = |steps| text.near(at, steps);
    let article = near(0).among(&["a", "an"]);
    let count = small(&near(0).text).filter(|count| (1..10).contains(count));
    if let Some(count) = count
        && near(1).is("in")
        && let Some(whole) = small(&near(2).text).filter(|whole| *whole > count)
    {
        return Some((Amount::part(count, whole), 3));
    }
    let length = match (article || count.is_some(), near(1).is("-")) {
        (true, true) => 3,
        (true, false) => 2,
        (false, _) => 1,
    };
    let name = &near(length - 1).text;
    let parts = PARTS.iter().position(|part| *part == name.trim_end_matches('s'))? as u128 + 2;
    let count = count.unwrap_or(1);
    let mut end = length;
    for filler in ["of", "a"] {
        end += isize::from(near(end).is(filler));
    }
    if near(end).is("dozen") && parts == 2 {
        return Some((Amount::whole(6), end as usize + 1));
    }
    if let Some(power) = big(near(end)) {
        let amount = Amount { unit: Unit::Plain, ..Amount::part(count, parts) };
        return Some((amount.scaled(power), end as usize + 1));
    }
    let next = near(length);
    let ordered = near(-1).has(Class::Period)
        || near(-1).among(&[
            "second", "latter", "other", "back", "upper", "lower", "top", "bottom", "each", "-",
        ]);
    let of_time = (next.is("-") && next.glued)
        || (0..3).any(|ahead| {
            near(length + ahead).among(&["hour", "day", "week", "month", "year"])
                && !near(length + ahead + 1).is("'")
        });
    // "A third chain" and "three quarters in a row" are no fractions.
    let share = parts == 2
        || near(2 - length).is("-")
        || (length == 3)
        || next.among(&["of", "the", "as", "more", "less", "higher", "lower"])
        || (parts != 4 && !next.is_content() && !next.is("-"))
        || near(-1).is("by")
        || near(-1).has(Class::Hedge)
        || near(-1).has(Class::Nearly);
    let figure = share && !ordered && !of_time && count < parts && (length > 1 || parts == 2);
    figure.then(|| (Amount::part(count, parts), length as usize))
}

fn cardinal(text: &Text, at: usize) -> Option<(Amount, usize)> {
    let near = |steps| text.near(at, steps);
    let multiplies = |token: &Token| big(token).is_some() || token.among(&["hundred", "dozen"]);
    let (mut total, mut group, mut used) = (0_u128, 0_u128, 0);
    // What may still be added to the group: under 100 after "hundred", under 10 after "twenty".
    let mut room = 100;
    let (mut last_power, mut power) = (i64::MAX, 0);
    if near(0).is("a") && multiplies(near(1)) {
        (group, used, room) = (1, 1, 0);
    } else if near(0).among(&["hundred", "dozen"]) && near(-1).kind != Kind::Number {
        (group, room) = (1, 0);
    }
    loop {
        let after_scale = room == 100 && used > 0;
        let joint = (near(used).is("-") && near(used).glued && used > 0)
            || (after_scale && near(used).is("and"))
            || (after_scale && power > 0 && near(used).is(","));
        let next = used + isize::from(joint);
        let token = near(next);
        if let Some(value) = small(&token.text).filter(|value| *value < room) {
            // "Between one thousand and two thousand" is two numbers.
            let following = (1..6).map(|ahead| near(next + ahead));
            let mut rest =
                following.take_while(|t| multiplies(t) || small(&t.text).is_some() || t.is("-"));
            let restarts = |t: &Token| {
                big(t).is_some_and(|p| p >= last_power) || (t.is("hundred") && group > 0)
            };
            if after_scale && rest.any(restarts) {
                break;
            }
            (group, power) = (group + value, 0);
            room = if value >= 20 { 10 } else { 0 };
        } else if token.is("hundred") && (1..100).contains(&group) {
            (group, room) = (group * 100, 100);
        } else if token.is("dozen") && (1..100).contains(&group) && total == 0 {
            return Some((Amount { loose: true, ..Amount::whole(group * 12) }, next as usize + 1));
        } else if let Some(scale) = big(token).filter(|scale| *scale < last_power && group > 0) {
            total += group * 10_u128.pow(scale as u32);
            (group, room, last_power, power) = (0, 100, scale, scale);
        } else {
            break;
        }
        used = next + 1;
    }
    if used == 0 {
        return None;
    }
    let mut decimals = String::new();
    let count = if near(used + 1).is("a") { Some(1) } else { small(&near(used + 1).text) };
    let parts = match near(used + 2).text.trim_end_matches('s') {
        "half" => 2,
        "quarter" => 4,
        _ => 0,
    };
    if let Some(count) = count.filter(|count| near(used).is("and") && power == 0 && *count < parts)
    {
        let value = BigDecimal::from(total + group) + Amount::part(count, parts).value;
        let amount = Amount {
            step: Some(Amount::part(1, parts).value),
            ..Amount::written(value.normalized())
        };
        return Some((amount, used as usize + 3));
    }
    if near(used).is("point") {
        let digits =
            (1..20).map_while(|ahead| small(&near(used + ahead).text).filter(|digit| *digit < 10));
        decimals = digits.map(|digit| digit.to_string()).collect();
        used += if decimals.is_empty() { 0 } else { decimals.len() as isize + 1 };
    }
    let amount = match decimals.is_empty() {
        true => Amount { place: power, scaled: power > 0, ..Amount::whole(total + group) },
        false => {
            Amount::written(format!("{}.{decimals}", total + group).parse::<BigDecimal>().ok()?)
        }
    };
    Some((amount, used as usize))
}

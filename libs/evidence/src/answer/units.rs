//! Gives a number the scale and unit that were written once for several.

use crate::text::numbers::{Number, Unit};
use crate::text::words::{Class, scale};
use crate::text::{Text, Token};

pub fn complete(text: &Text, numbers: &mut [Number]) {
    for at in (0..numbers.len()).rev() {
        if let [number, next, ..] = &mut numbers[at..] {
            share_range(text, number, next);
        }
        let number = &mut numbers[at];
        for header in text.headers(number.at).into_iter().flatten() {
            apply_header(header, number);
        }
    }
}

/// "10–20%" and "between 1.2 and 1.5 million".
fn share_range(text: &Text, number: &mut Number, next: &Number) {
    let joint = number.after(text, 1);
    let range =
        joint.among(&["-", "–", "to"]) || (joint.is("and") && number.before(text, 1).is("between"));
    if !range || next.tokens.start != number.tokens.end + 1 || number.amount.scaled {
        return;
    }
    if number.amount.unit == Unit::Plain {
        number.amount.unit = next.amount.unit;
    }
    let (low, high) = (number.amount.approximate(), text.tokens[next.at].text.parse::<f64>());
    // "From 900 to 1.2K" shares nothing.
    if high.is_ok_and(|high| low < high * 10.0 && high < low * 10.0)
        && let Some(power) = scale(&text.near(next.at, 1).text).filter(|_| next.amount.scaled)
    {
        number.amount = number.amount.clone().scaled(power);
    }
}

/// "Volume ($M)" and "Share (%)".
fn apply_header(header: &[Token], number: &mut Number) {
    if number.amount.unit == Unit::Plain {
        if header.iter().any(|word| word.has(Class::Percent)) {
            number.amount.unit = Unit::Percent;
        } else if header.iter().any(|word| word.is("bps")) {
            number.amount.unit = Unit::BasisPoints;
        }
    }
    let power = header.windows(2).find_map(|pair| {
        let marked = pair[0].among(&["(", "in", ","]) || pair[0].has(Class::Currency);
        scale(&pair[1].text).filter(|_| marked)
    });
    if let Some(power) = power.filter(|_| !number.amount.scaled) {
        number.amount = number.amount.clone().scaled(power);
    }
}

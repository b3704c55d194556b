//! Gives a number the scale and unit that were written once for several.

use crate::figures::text::{Class, Number, Text, Token, Unit, scale};

pub fn apply(text: &Text, numbers: &mut [Number]) {
    for at in (0..numbers.len()).rev() {
        if let [number, next, ..] = &mut numbers[at..] {
            from_range(text, number, next);
        }
        let number = &mut numbers[at];
        for header in [text.column_header(number.at), text.row_header(number.at)] {
            from_header(&text.tokens[header], number);
        }
    }
}

/// "10–20%" and "between 1.2 and 1.5 million".
fn from_range(text: &Text, number: &mut Number, next: &Number) {
    let joint = number.after(text, 1);
    let is_range =
        joint.has(Class::RANGE) || (joint.is("and") && number.before(text, 1).is("between"));
    if !is_range || next.tokens.start != number.tokens.end + 1 || number.amount.scaled {
        return;
    }
    if number.amount.unit == Unit::Plain {
        number.amount.unit = next.amount.unit;
    }
    let Some(power) = scale(&text.near(next.at, 1).text).filter(|_| next.amount.scaled) else {
        return;
    };
    // "From 900 to 1.2K" and "up 5 to 900K" share nothing.
    let scaled = number.amount.clone().scaled(power);
    let ratio = scaled.approximate() / next.amount.approximate();
    if ratio < 10.0
        && (ratio > 0.1 || joint.is("-"))
        && [Unit::Plain, scaled.unit].contains(&next.amount.unit)
    {
        number.amount = scaled;
    }
}

/// "Volume ($M)" and "Share (%)".
fn from_header(header: &[Token], number: &mut Number) {
    number.amount.unit = match number.amount.unit {
        Unit::Plain if header.iter().any(|word| word.has(Class::PERCENT)) => Unit::Percent,
        Unit::Plain if header.iter().any(|word| word.is("bps")) => Unit::BasisPoints,
        unit => unit,
    };
    let mut marked =
        header.windows(2).filter(|it| it[0].among(&["(", "in", ","]) || it[0].has(Class::CURRENCY));
    if let Some(power) =
        marked.find_map(|pair| scale(&pair[1].text)).filter(|_| !number.amount.scaled)
    {
        number.amount = number.amount.clone().scaled(power);
    }
}

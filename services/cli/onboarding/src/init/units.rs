//! The unit of a quantity, and the currency of an amount.

use anyhow::Result;
use plumbline_sql_lexer::quote_text;

use super::catalogue::{Column, Family, Found};
use super::names::{HINTS, Words};
use super::survey::Surveyor;

/// The words of a column's name, and what its comment says that it is "in".
fn unit_words(column: &Column) -> Words {
    let comment = Words::of(&column.comment).0;
    let said = comment.iter().skip_while(|word| *word != "in").skip(1).take(2);
    column.words.then(&Words(said.cloned().collect()))
}

/// A currency that the column's name or comment gives.
pub fn fixed_currency(column: &Column) -> Option<String> {
    let words = unit_words(column).0;
    words.iter().find(|word| HINTS.currencies.contains(word)).map(|word| word.to_uppercase())
}

/// A fraction of a currency, such as `cents`, with its decimal places.
pub fn minor_unit(column: &Column) -> Option<(&'static str, u8)> {
    let words = unit_words(column);
    let is_time =
        ["duration", "time", "latency", "elapsed", "timestamp"].iter().any(|word| words.has(word));
    let (name, places) = HINTS.minor_units.iter().find(|(name, _)| words.has(name) && !is_time)?;
    Some((name.as_str(), *places))
}

pub fn measure(column: &Column) -> Option<String> {
    let words = unit_words(column).0;
    words
        .iter()
        .skip(column.words.0.len().saturating_sub(1))
        .find_map(|word| HINTS.units.get(word))
        .cloned()
}

/// Whether it may be an amount in its row's own currency.
pub fn is_local_money(column: &Column) -> bool {
    let words = &column.words;
    matches!(column.family(), Family::Integer | Family::Fraction | Family::Other)
        && !words.any_in(&HINTS.no_money)
        && (!words.has_plural() || words.any_in(&HINTS.money))
        && fixed_currency(column).or(measure(column)).is_none()
}

/// The column that names each row's currency, unless the whole table is in one.
pub fn currency(found: &Found) -> Option<&Column> {
    let is_currency = |it: &&Column| {
        it.words.subject().last() == "currency"
            && (it.could_be_key() || it.family() == Family::Choice)
    };
    let is_whole_sample = found.facts.rows.is_some();
    let column = found.usable().find(is_currency)?;
    (column.counts.distinct != 1 || !is_whole_sample || found.rows() >= super::profile::SAMPLE_ROWS)
        .then_some(column)
}

/// Whether some "cents" may not be hundredths. If that can't be tested, they may.
pub async fn has_odd_currency(found: &Found, surveyor: &Surveyor<'_>) -> Result<bool> {
    let has_cents = found.usable().any(|it| minor_unit(it).is_some() && is_local_money(it));
    let is_currency = |it: &&Column| it.words.subject().last() == "currency";
    let Some(column) = found.usable().find(is_currency).filter(|_| has_cents) else {
        return Ok(false);
    };
    let codes: Vec<_> = HINTS.odd_currencies.iter().map(|code| quote_text(code)).collect();
    let code = format!("upper(toString({}))", column.sql);
    let condition = format!("{code} IN ({}) OR match({code}, '^[0-9]')", codes.join(", "));
    Ok(surveyor.has_rows_where(found, condition).await?.unwrap_or(true))
}

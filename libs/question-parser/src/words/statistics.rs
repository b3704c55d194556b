//! The phrases of the grammar that hold a number: percentiles and rolling windows.

use plumbline_language::number::ordinal;

use super::grammar::{Aggregate, Role, Window, grain, roles};
use super::lists::{self, List};
use super::number;
use super::token::Token;

/// Each such phrase with which the tokens begin: its length and its role.
pub fn leading(tokens: &[Token]) -> Vec<(usize, Role)> {
    let percentile = percentile(tokens).map(|(length, it)| (length, Role::Aggregate(it)));
    let windows = windows(tokens).into_iter().flatten();
    windows.map(|(length, window)| (length, Role::Rolling(window))).chain(percentile).collect()
}

/// "p90" or "90th percentile".
fn percentile(tokens: &[Token]) -> Option<(usize, Aggregate)> {
    let word = |at: usize| tokens.get(at).map_or("", Token::as_ref);
    let (length, level) = match word(0).strip_prefix('p').filter(|digits| digits.len() == 2) {
        Some(digits) => (1, digits.parse().ok()?),
        None => (2, ordinal(word(0)).filter(|_| lists::has(List::Percentile, word(1)))?),
    };
    let level = u8::try_from(level).ok().filter(|level| (1..100).contains(level))?;
    Some((length, if level == 50 { Aggregate::Median } else { Aggregate::Percentile(level) }))
}

/// "Rolling 30-day" or "7-day moving average". In "7-day rolling average order value", the last
/// word of the window may as well be the first of the metric.
fn windows(tokens: &[Token]) -> Option<Vec<(usize, Window)>> {
    let word = |at: usize| tokens.get(at).map_or("", Token::as_ref);
    let start = usize::from(lists::has(List::Windows, word(0)));
    let (length, count) = number::leading(&tokens[start..])?;
    let (count, unit) = (count.count().filter(|it| *it > 1)?, grain(word(start + length))?);
    let mut end = start + length + 1;
    if start == 0 {
        lists::position(List::Windows, word(end))?;
        end += 1;
    }
    let window = |length, averages| (length, Window { count, unit, averages });
    let averages = roles(&tokens[end..]).any(|it| it == (1, Role::Aggregate(Aggregate::Average)));
    // "The trailing 30 days" is a period.
    let bare = (word(0) != "trailing").then(|| window(end, false));
    let named = (averages || lists::has(List::WindowSums, word(end)) && bare.is_some())
        .then(|| window(end + 1, averages));
    Some(bare.into_iter().chain(named).collect())
}

//! The meanings that are the same for every table: keywords, periods and numbers.

use plumbline_proto::Grain;

use super::item::{Item, Meaning};
use crate::period;
use crate::words::{self, Role, Token, number};

/// The items that start at a token.
pub fn general_items(tokens: &[Token], start: usize, clock: period::Clock) -> Vec<Item> {
    let rest = &tokens[start..];
    let mut items = Vec::new();
    // "IN" and "US" among lower-case words are names, even in "show US".
    let is_code = |token: &Token| {
        token.capitals && token.word.len() <= 2 && !matches!(&*token.word, "i" | "vs")
    };
    let first_code = (usize::from(start == 0)..rest.len()).find(|at| is_code(&rest[*at]));
    for (length, role) in words::roles(&rest[..first_code.unwrap_or(rest.len())]) {
        // Buckets are those of the context's own year.
        let is_other_year = match role {
            Role::TimeUnit(Grain::Quarter | Grain::Year) if period::is_fiscal(&rest[0]) => {
                clock.year_start.is_none()
            }
            Role::TimeUnit(Grain::Quarter | Grain::Year) => length > 1 && clock.first_month() != 1,
            _ => false,
        };
        items.extend((!is_other_year).then(|| Item::of_role(role, start, length)));
    }
    if let Some((length, meanings)) = period::leading(rest, clock) {
        // "This month" and "the last month" are periods and nothing else.
        items.retain(|item| {
            length == 1 || !matches!(item.role(), Some(Role::That | Role::Latest | Role::Current))
        });
        items.extend(
            meanings.into_iter().map(|when| Item::new(Meaning::Period(when), start, length, 0)),
        );
    }
    let numbered = words::statistics::leading(rest).into_iter();
    items.extend(numbered.map(|(length, role)| Item::of_role(role, start, length)));
    if let Some((length, number)) = number::leading(rest) {
        items.push(Item::new(Meaning::Number(number), start, length, 0));
    }
    items
}

//! Words that could be ignored, but could also be a value: the "us" of "show us revenue".

use std::ops::Range;

use super::found::{Origin, Placed};
use crate::stage1_input::{Input, Item, Meaning, Value, WEAK};
use crate::words::{self, List, Role};

/// Whether a reading can do without an item's words.
pub fn is_skipped(item: &Item) -> bool {
    item.role().is_some_and(|role| role.is_ignorable() || role == Role::Current)
}

/// Whether an ignorable word stands where a value could.
pub fn may_be_value(input: &Input, at: usize) -> bool {
    let token = &input.tokens[at];
    let before = at.checked_sub(1).map(|before| &input.tokens[before..at]).unwrap_or_default();
    if words::has(List::FunctionWords, &token.word) {
        return false;
    }
    // In "did we get" and "display the", the word is a verb.
    let has_subject = before.iter().any(|word| matches!(word.word.as_str(), "we" | "i" | "you"));
    let next = input.general.get(at + 1).map_or(&[][..], Vec::as_slice);
    let opens_object = |role| match role {
        Role::Comma => at == 0,
        _ => role.is_article() || matches!(role, Role::Which | Role::How),
    };
    let has_object = next.iter().filter_map(Item::role).any(opens_object)
        && !next.iter().any(|item| matches!(item.meaning, Meaning::Period(_)))
        || input.tokens.get(at + 1).is_some_and(|next| matches!(&*next.word, "me" | "how" | "you"));
    !has_subject && !has_object
}

/// Whether the data has to be asked before an item's words are ignored.
pub fn needs_lookup(input: &Input, item: &Item) -> bool {
    let is_open = |at: usize| input.tokens[at].word != "show" && may_be_value(input, at);
    item.role().is_some() && input.is_capitalised(item.at.start)
        || is_skipped(item) && item.at.clone().any(is_open)
}

/// Lets each value that lies within an ignorable phrase be read. One written as a name replaces the
/// phrase. Any other costs the same, so that the asker is asked if both readings hold.
pub fn add_value_readings(input: &Input, values: &[Placed<Origin>], starting: &mut [Vec<Item>]) {
    for (value, at, _) in values {
        let is_name = input.is_name(at.start);
        if !is_name && !may_be_value(input, at.start) {
            continue;
        }
        let is_code = input.tokens[at.start].capitals;
        let yields = |item: &Item| is_skipped(item) || is_name && is_code && item.role().is_some();
        let covers =
            |item: &Item| yields(item) && item.at.start <= at.start && at.end <= item.at.end;
        let covering = starting[..=at.start].iter().flatten().filter(|item| covers(item));
        for whole in Vec::from_iter(covering.map(|item| item.at.clone())) {
            let Some(pieces) = pieces(input, &whole, value, at) else { continue };
            let is_whole = |item: &Item| yields(item) && item.at == whole;
            starting[whole.start].retain(|item| !(is_name && is_whole(item)));
            for item in starting[whole.start].iter_mut().filter(|item| is_whole(item)) {
                item.cost = pieces.iter().map(|piece| piece.cost).sum();
            }
            for piece in pieces {
                let known = &mut starting[piece.at.start];
                known.retain(|item| (&item.meaning, &item.at) != (&piece.meaning, &piece.at));
                known.push(piece);
            }
        }
    }
}

/// A phrase as a value and the shorter phrases around it. `None` if it means nothing taken apart.
fn pieces(
    input: &Input,
    whole: &Range<usize>,
    value: &Value,
    at: &Range<usize>,
) -> Option<Vec<Item>> {
    let mut pieces = vec![Item::new(Meaning::Value(value.clone()), at.start, at.len(), WEAK)];
    for Range { mut start, end } in [whole.start..at.start, at.end..whole.end] {
        while start < end {
            let (length, role) = words::roles(&input.tokens[start..end]).next()?;
            pieces.push(Item::of_role(role, start, length));
            start += length;
        }
    }
    Some(pieces)
}

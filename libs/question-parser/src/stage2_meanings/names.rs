//! The phrases that a table's file declares, and the general meanings that a table rules out.

use super::values;
use crate::stage1_input::{ITEM, Input, Item, Meaning};
use crate::vocabulary::{DimensionWords, LONGEST_PHRASE, Sense, TableWords};
use crate::words::{self, List, Role, Token, key};

/// A name with underscores is never taken apart, unless it is the table's, nor read loosely.
pub fn is_as_written(item: &Item, tokens: &[Token], table: &TableWords) -> bool {
    let is_underscored = |at: &usize| tokens.get(*at).is_some_and(|token| token.underscored);
    let splits = |at: usize| {
        is_underscored(&at) && {
            let start = (0..at).rev().find(|at| !is_underscored(at)).unwrap_or(0);
            let end = (at..tokens.len()).find(|at| !is_underscored(at)).unwrap_or(tokens.len());
            let is_noun = |noun: &Vec<Token>| key(noun) == key(&tokens[start..end]);
            !(matches!(item.meaning, Meaning::Word(_)) && table.nouns.iter().any(is_noun))
        }
    };
    let is_one_name = item.at.len() > 1 && item.at.clone().skip(1).all(|at| is_underscored(&at));
    let is_inexact = match item.meaning {
        Meaning::Dimension(at) if is_one_name => {
            item.cost > ITEM && !table.dimensions[at].is_column(&tokens[item.at.clone()])
        }
        _ => false,
    };
    // "On weekdays" leaves out the weekend, and asks for no breakdown.
    let is_filter = matches!(item.meaning, Meaning::Dimension(at) if table.dimensions[at].of_time)
        && matches!(&tokens[..item.at.end], [.., on, days] if on.word != "by" && days.word == "weekdays");
    !splits(item.at.start) && !splits(item.at.end) && !is_inexact && !is_filter
}

/// Whether a general meaning holds here: a verb that tells this table's rows apart can't be ignored.
pub fn fits(item: &Item, tokens: &[Token], table: &TableWords) -> bool {
    let verb = &tokens[item.at.start];
    if item.role() != Some(Role::Verb) {
        return true;
    }
    let points =
        |dimension: &DimensionWords| dimension.direction.is_some() && dimension.is_object_of(verb);
    // In "sent to Paris" the preposition says it all.
    let holds = if item.at.len() == 1 && words::has(List::Motions, &verb.word) {
        let rest = &tokens[item.at.end..];
        let mut roles = words::roles(rest);
        let is_object = |rest: &[Token]| {
            !rest.is_empty() && words::roles(rest).all(|(_, role)| role == Role::Article)
        };
        roles.any(|(length, role)| {
            matches!(role, Role::From | Role::To) && is_object(&rest[length..])
        })
    } else {
        !table.dimensions.iter().any(points)
    };
    holds && !table.reserved.contains(&verb.root)
}

/// "Return the…" is a command even where returns are a metric.
pub fn is_command(tokens: &[Token]) -> bool {
    let follows =
        |length: usize| words::roles(&tokens[length..]).any(|(_, role)| role == Role::Article);
    words::roles(tokens).any(|(length, role)| {
        matches!(role, Role::Show | Role::List) && (length > 1 || follows(length))
    })
}

pub fn senses<'a>(tokens: &[Token], table: &'a TableWords) -> Vec<(usize, &'a Sense, u32)> {
    let mut senses = Vec::new();
    for length in 1..=tokens.len().min(LONGEST_PHRASE) {
        let known = table.phrases.get(&key(&tokens[..length])).into_iter().flatten();
        senses.extend(known.map(|(sense, cost)| (length, sense, *cost)));
    }
    senses
}

pub fn metric_words(tokens: &[Token], start: usize, table: &TableWords) -> Vec<Item> {
    let unit = words::unit(&tokens[start..]).map(|(length, unit)| (length, unit.to_owned()));
    let mut words = vec![(1, tokens[start].root.clone())];
    words.extend(unit.filter(|unit| *unit != words[0]));
    words.retain(|(_, word)| table.metric_words.contains(word));
    words
        .into_iter()
        .map(|(length, word)| Item::new(Meaning::Word(word), start, length, 0))
        .collect()
}

/// "Order 42": a singular noun and a key.
pub fn record(input: &Input, start: usize, length: usize) -> Option<Item> {
    let after = start + length;

    let (end, key) = values::identifier(input, values::after_naming(input, after))?;
    let singular = !input.tokens[after - 1].is_plural();
    singular.then(|| Item::new(Meaning::Record(key), start, end - start, 0))
}

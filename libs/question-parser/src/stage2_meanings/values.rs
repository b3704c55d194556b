//! Where in a question a dimension's value may be meant.

use std::ops::Range;

use super::found::{Origin, Placed};
use super::ignorable;
use crate::stage1_input::{Input, Item, Meaning, Value, WEAK};
use crate::vocabulary::{DimensionWords, Direction, TableWords};
use crate::words::{self, List, Token, number};

/// What a value costs that was found in the data, rather than declared.
const FOUND: u32 = 3;

/// Each way in which the values may be meant, and what it costs. `names` are the dimensions named.
pub fn items(
    input: &Input,
    table: &TableWords,
    values: &[Placed<Origin>],
    names: &[(usize, Item)],
) -> Vec<Placed<u32>> {
    let mut items = Vec::new();
    for (value, at, origin) in values {
        let is_twin = |(other, place, origin): &Placed<Origin>| {
            *origin == Origin::Declared && other.dimension == value.dimension && place == at
        };
        if *origin == Origin::Found && values.iter().any(is_twin) {
            continue;
        }
        let dimension = &table.dimensions[value.dimension];
        let cost = if *origin == Origin::Found { FOUND } else { WEAK };
        let own = names.iter().filter(|(dimension, _)| *dimension == value.dimension);
        let mut labelled: Vec<_> = own
            .filter_map(|(_, name)| Some((with_label(input, at, *origin, name)?, name.cost)))
            .collect();
        labelled.extend(verb_before(input, at.start, dimension).map(|verb| (verb..at.end, cost)));
        // The "ID" of "customer ID" is no state or country.
        let is_suffix = words::is_in(List::Keys, &input.tokens[at.start])
            && names.iter().any(|(_, name)| name.at.end == at.start);
        // Another table's "plus" or "other" is as doubtful here as one that was found in the data.
        let alone = alone(
            input,
            at,
            if dimension.source.is_some() { Origin::Found } else { *origin },
            cost,
        )
        .filter(|_| !is_suffix)
        .map(|cost| (at.clone(), cost, false));
        for (at, cost, labelled) in
            labelled.into_iter().map(|(at, cost)| (at, cost, true)).chain(alone)
        {
            let value = Value { labelled, ..value.clone() };
            items
                .extend(with_owners(input, &at, dimension).map(|at| (value.clone(), at, cost + 2)));
            items.push((value, at, cost));
        }
    }
    // A key beside its dimension's name is taken as typed.
    for (dimension, name) in names.iter().filter(|(at, _)| table.dimensions[*at].identifier) {
        let start = after_naming(input, name.at.end);
        let Some((end, key)) = identifier(input, start) else { continue };
        let place = name.at.start..end;
        let is_known =
            items.iter().any(|(other, at, _)| other.dimension == *dimension && *at == place);
        if !is_known && !is_period(input, start, name) {
            // A record is fetched by its exact key, which the table's index can find.
            let (dimension, typed) = (*dimension, table.key != Some(*dimension));
            let value = Value { dimension, values: vec![key], group: false, labelled: true, typed };
            items.push((value, place, name.cost));
        }
    }
    items
}

/// The token after any "is" or "named" that stands at one.
pub fn after_naming(input: &Input, at: usize) -> usize {
    at + words::leading(List::Naming, &input.tokens[at..]).map_or(0, |(length, _)| length)
}

/// "Gold tier", "tier gold" or "tier is gold".
fn with_label(
    input: &Input,
    value: &Range<usize>,
    origin: Origin,
    name: &Item,
) -> Option<Range<usize>> {
    let tokens = &input.tokens[value.clone()];
    if name.at.start == value.end {
        // "The growth plan" compares nothing.
        let is_change = words::roles(tokens).any(|(_, role)| role == words::Role::Growth);
        let is_name = input.is_capitalised(value.start)
            || words::has(List::ValuesToo, &tokens[0].word)
            || input.general[value.start].iter().any(ignorable::is_skipped)
                && ignorable::may_be_value(input, value.start)
            || is_change && origin == Origin::Declared
            || words::roles(tokens).any(|(_, role)| matches!(role, words::Role::Every(_)));
        // "The 5 stores" are not store 5.
        let counts = number::leading(tokens).is_some() && input.tokens[name.at.end - 1].is_plural();
        // "With no country" is not about Norway.
        let negates = matches!(tokens, [only] if words::has(List::Negations, &only.word) && !only.capitals && !only.quoted);
        return ((is_name || !words::is_grammar(tokens)) && !counts && !negates)
            .then_some(value.start..name.at.end);
    }
    let follows = [name.at.end, after_naming(input, name.at.end)].contains(&value.start);
    (follows && !is_period(input, value.start, name)).then_some(name.at.start..value.end)
}

/// What a value costs with no label, if it can stand so.
fn alone(input: &Input, at: &Range<usize>, origin: Origin, cost: u32) -> Option<u32> {
    let first = &input.tokens[at.start];
    let is_negation = words::has(List::Negations, &first.word);
    let changes_meaning = at.len() == 1
        && (is_negation || origin == Origin::Found && words::changes_meaning(&first.word));
    let general = input.general[at.start].iter().find(|item| item.at.end >= at.end);
    let stands = match general.map(|item| &item.meaning) {
        _ if first.quoted => true,
        // "How high was it" asks for a figure, whatever the priorities are called.
        _ if at.start > 0 && input.tokens[at.start - 1].word == "how" => false,
        None if changes_meaning => first.capitals || input.is_capitalised(at.start) && !is_negation,
        None => true,
        // As much as the word costs in the grammar, so that neither wins.
        Some(Meaning::Role(_)) if words::has(List::ValuesToo, &first.word) => return Some(0),
        // "Annual subscribers" may be a kind of subscriber as well as a series.
        Some(Meaning::Role(words::Role::Every(_)))
            if input.tokens.get(at.end).is_some_and(|noun| words::is_in(List::Lasting, noun)) =>
        {
            return Some(0);
        }
        Some(Meaning::Role(_)) => return input.is_name(at.start).then_some(0),
        Some(_) => false,
    };
    stands.then_some(cost)
}

/// A value with the people that it describes: "from premium users", "for customers in Spain".
fn with_owners(
    input: &Input,
    value: &Range<usize>,
    dimension: &DimensionWords,
) -> Option<Range<usize>> {
    let owners = |at: usize| {
        let noun = input.tokens.get(at).filter(|_| dimension.source.is_none());
        noun.filter(|noun| noun.is_plural() && words::is_in(List::Lasting, noun))
    };
    let is_object = |start: usize| {
        let mut leads = input
            .general
            .iter()
            .flatten()
            .filter(|item| item.at.end == start)
            .filter_map(Item::role)
            .peekable();
        leads.peek().is_some() && leads.all(|role| role.is_preposition() || role == words::Role::By)
    };
    if owners(value.end).is_some() && is_object(value.start) {
        return Some(value.start..value.end + 1);
    }
    let start = value.start.checked_sub(2)?;
    // A `store_city` isn't where the customers are.
    let is_theirs =
        |noun: &Token| dimension.name.rsplit_once('_').is_none_or(|(whose, _)| whose == noun.stem);
    let linked = matches!(input.tokens[start + 1].word.as_str(), "in" | "from");
    (linked && owners(start).is_some_and(is_theirs) && is_object(start)).then_some(start..value.end)
}

/// Where a verb stands that says which dimension a value is of, as in "paid by card".
fn verb_before(input: &Input, value: usize, dimension: &DimensionWords) -> Option<usize> {
    (value.saturating_sub(3)..value.saturating_sub(1)).find(|at| {
        let (verb, link) = (&input.tokens[*at], &input.tokens[at + 1..value]);
        let opposite = match dimension.direction {
            Some(Direction::From) => link[0].word == "to",
            Some(Direction::To) => link[0].word == "from",
            None => false,
        };
        let linked =
            words::leading(List::VerbLinks, link).is_some_and(|(length, _)| length == link.len());
        verb.is_participle() && linked && !opposite && dimension.is_object_of(verb)
    })
}

/// In "by customer 2024" the number is a year.
fn is_period(input: &Input, at: usize, name: &Item) -> bool {
    let mut general = input.general.get(at).into_iter().flatten();
    let grouped = input.general.iter().flatten().any(|item| {
        item.at.end == name.at.start
            && matches!(item.role(), Some(words::Role::By | words::Role::Per))
    });
    grouped && general.any(|item| matches!(item.meaning, Meaning::Period(_)))
}

/// The key that starts at a token, such as `42`, `0xab` or `A-17`, and the token after it.
pub fn identifier(input: &Input, start: usize) -> Option<(usize, String)> {
    let tokens = &input.tokens;
    let first = tokens.get(start)?;
    let joined = |at: &usize| {
        let gap =
            &input.question.text[tokens[at - 1].end.min(tokens[*at].start)..tokens[*at].start];
        matches!(gap, "" | "-" | "_") && tokens[*at].word != ","
    };
    let end = (start + 1..tokens.len()).find(|at| !joined(at)).unwrap_or(tokens.len());
    let is_key = first.quoted || tokens[start..end].iter().any(Token::has_digit);
    (is_key && (first.quoted || first.word.starts_with(char::is_alphanumeric)))
        .then(|| (end, input.typed(start..end).to_owned()))
}

//! Where in a question a dimension's value may be meant.

use std::ops::Range;

use crate::lattice::{Item, Meaning, PADDING, Value};
use crate::reader::Reader;
use crate::text::Token;
use crate::vocabulary::{DimensionWords, Direction, TableWords, is_in};
use crate::{number, padding, words};

/// What a value costs that was found in the data, rather than declared.
const FOUND: u32 = 3;

#[derive(Clone, Copy, PartialEq)]
pub enum Origin {
    Declared,
    Found,
}

/// A value and its place among the tokens.
pub type Placed<T> = (Value, Range<usize>, T);

/// Each way in which the values may be meant, and what it costs. `names` are the dimensions named.
pub fn items(
    reader: &Reader,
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
        let cost = if *origin == Origin::Found { FOUND } else { PADDING };
        let own = names.iter().filter(|(dimension, _)| *dimension == value.dimension);
        let mut labelled: Vec<_> = own
            .filter_map(|(_, name)| Some((with_label(reader, at, *origin, name)?, name.cost)))
            .collect();
        labelled.extend(verb_before(reader, at.start, dimension).map(|verb| (verb..at.end, cost)));
        // The "ID" of "customer ID" is no state or country.
        let is_suffix = is_in("keys", &reader.tokens[at.start])
            && names.iter().any(|(_, name)| name.at.end == at.start);
        let alone = alone(reader, at, *origin, cost)
            .filter(|_| !is_suffix)
            .map(|cost| (at.clone(), cost, false));
        for (at, cost, labelled) in
            labelled.into_iter().map(|(at, cost)| (at, cost, true)).chain(alone)
        {
            let value = Value { labelled, ..value.clone() };
            items.extend(
                with_owners(reader, &at, dimension).map(|at| (value.clone(), at, cost + 2)),
            );
            items.push((value, at, cost));
        }
    }
    // A key beside its dimension's name is taken as typed.
    for (dimension, name) in names.iter().filter(|(at, _)| table.dimensions[*at].identifier) {
        let start = after_naming(reader, name.at.end);
        let Some((end, key)) = identifier(reader, start) else { continue };
        let place = name.at.start..end;
        let is_known =
            items.iter().any(|(other, at, _)| other.dimension == *dimension && *at == place);
        if !is_known && !is_period(reader, start, name) {
            // A record is fetched by its exact key, which the table's index can find.
            let (dimension, typed) = (*dimension, table.key != Some(*dimension));
            let value = Value { dimension, values: vec![key], group: false, labelled: true, typed };
            items.push((value, place, name.cost));
        }
    }
    items
}

/// The token after any "is" or "named" that stands at one.
pub fn after_naming(reader: &Reader, at: usize) -> usize {
    at + words::leading("naming", &reader.tokens[at..]).map_or(0, |(length, _)| length)
}

/// "Gold tier", "tier gold" or "tier is gold".
fn with_label(
    reader: &Reader,
    value: &Range<usize>,
    origin: Origin,
    name: &Item,
) -> Option<Range<usize>> {
    let tokens = &reader.tokens[value.clone()];
    if name.at.start == value.end {
        // "The growth plan" compares nothing.
        let is_change = words::roles(tokens).any(|(_, role)| role == words::Role::Growth);
        let is_name = reader.is_capitalised(value.start)
            || words::has("values too", &tokens[0].word)
            || reader.general[value.start].iter().any(padding::is_passed)
                && padding::may_be_value(reader, value.start)
            || is_change && origin == Origin::Declared
            || words::roles(tokens).any(|(_, role)| matches!(role, words::Role::Every(_)));
        // "The 5 stores" are not store 5.
        let counts =
            number::leading(tokens).is_some() && reader.tokens[name.at.end - 1].is_plural();
        // "With no country" is not about Norway.
        let negates = matches!(tokens, [only] if words::has("negations", &only.word) && !only.capitals && !only.quoted);
        return ((is_name || !words::is_grammar(tokens)) && !counts && !negates)
            .then_some(value.start..name.at.end);
    }
    let follows = [name.at.end, after_naming(reader, name.at.end)].contains(&value.start);
    (follows && !is_period(reader, value.start, name)).then_some(name.at.start..value.end)
}

/// What a value costs with no label, if it can stand so.
fn alone(reader: &Reader, at: &Range<usize>, origin: Origin, cost: u32) -> Option<u32> {
    let first = &reader.tokens[at.start];
    let is_negation = words::has("negations", &first.word);
    let is_stop =
        at.len() == 1 && (is_negation || origin == Origin::Found && words::is_stop(&first.word));
    let rival = reader.general[at.start].iter().find(|item| item.at.end >= at.end);
    let stands = match rival.map(|item| &item.meaning) {
        _ if first.quoted => true,
        // "How high was it" asks for a figure, whatever the priorities are called.
        _ if at.start > 0 && reader.tokens[at.start - 1].word == "how" => false,
        None if is_stop => first.capitals || reader.is_capitalised(at.start) && !is_negation,
        None => true,
        // As much as the word costs in the grammar, so that neither wins.
        Some(Meaning::Role(_)) if words::has("values too", &first.word) => return Some(0),
        // "Annual subscribers" may be a kind of subscriber as well as a series.
        Some(Meaning::Role(words::Role::Every(_)))
            if reader.tokens.get(at.end).is_some_and(|noun| is_in("lasting", noun)) =>
        {
            return Some(0);
        }
        Some(Meaning::Role(_)) => return reader.is_name(at.start).then_some(0),
        Some(_) => false,
    };
    stands.then_some(cost)
}

/// A value with the people that it describes: "from premium users", "for customers in Spain".
fn with_owners(
    reader: &Reader,
    value: &Range<usize>,
    dimension: &DimensionWords,
) -> Option<Range<usize>> {
    let owners =
        |at: usize| reader.tokens.get(at).filter(|noun| noun.is_plural() && is_in("lasting", noun));
    let is_object = |start: usize| {
        let mut leads = reader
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
    let linked = matches!(reader.tokens[start + 1].word.as_str(), "in" | "from");
    (linked && owners(start).is_some_and(is_theirs) && is_object(start)).then_some(start..value.end)
}

/// Where a verb stands that says which dimension a value is of, as in "paid by card".
fn verb_before(reader: &Reader, value: usize, dimension: &DimensionWords) -> Option<usize> {
    (value.saturating_sub(3)..value.saturating_sub(1)).find(|at| {
        let (verb, link) = (&reader.tokens[*at], &reader.tokens[at + 1..value]);
        let opposite = match dimension.direction {
            Some(Direction::From) => link[0].word == "to",
            Some(Direction::To) => link[0].word == "from",
            None => false,
        };
        let linked =
            words::leading("verb links", link).is_some_and(|(length, _)| length == link.len());
        verb.is_participle() && linked && !opposite && dimension.is_object_of(verb)
    })
}

/// In "by customer 2024" the number is a year.
fn is_period(reader: &Reader, at: usize, name: &Item) -> bool {
    let mut general = reader.general.get(at).into_iter().flatten();
    let grouped = reader.general.iter().flatten().any(|item| {
        item.at.end == name.at.start
            && matches!(item.role(), Some(words::Role::By | words::Role::Per))
    });
    grouped && general.any(|item| matches!(item.meaning, Meaning::Period(_)))
}

/// The key that starts at a token, such as `42`, `0xab` or `A-17`, and the token after it.
pub fn identifier(reader: &Reader, start: usize) -> Option<(usize, String)> {
    let tokens = &reader.tokens;
    let first = tokens.get(start)?;
    let joined = |at: &usize| {
        let gap =
            &reader.question.text[tokens[at - 1].end.min(tokens[*at].start)..tokens[*at].start];
        matches!(gap, "" | "-" | "_") && tokens[*at].word != ","
    };
    let end = (start + 1..tokens.len()).find(|at| !joined(at)).unwrap_or(tokens.len());
    let is_key = first.quoted || tokens[start..end].iter().any(Token::has_digit);
    (is_key && (first.quoted || first.word.starts_with(char::is_alphanumeric)))
        .then(|| (end, reader.typed(start..end).to_owned()))
}

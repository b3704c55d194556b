//! What each stretch of a question could mean for one table, and the cheapest ways through it.

use std::ops::Range;

use plumbline_proto::Grain;

use crate::number::{self, Number};
use crate::period::{self, When};
use crate::reader::Reader;
use crate::text::{Token, key};
use crate::vocabulary::{DimensionWords, LONGEST_PHRASE, Sense, TableWords};
use crate::words::{self, Role};
use crate::{lookup, padding, typed, values};

/// What any item costs, so that a long phrase beats its words taken apart.
const ITEM: u32 = 2;
/// What passing over a word costs, so that a meaning from the context wins.
pub const PADDING: u32 = 1;
/// The ways through a question that are tried, for one table.
const MOST_PATHS: usize = 160;

#[derive(Clone, Debug, PartialEq)]
pub enum Meaning {
    Role(Role),
    /// A part of a metric's name: a root, a unit, or the key of a whole phrase.
    Word(String),
    Dimension(usize),
    Value(Value),
    Segment(String),
    Period(When),
    Number(Number),
    /// A record's noun and its key.
    Record(String),
    /// A value as it was typed, of whichever dimension holds it.
    Typed(String),
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Value {
    pub dimension: usize,
    /// Stored values, or the name of a group.
    pub values: Vec<String>,
    pub group: bool,
    /// Said together with its dimension's name.
    pub labelled: bool,
    /// Neither declared nor found, so the compiler has to verify it.
    pub typed: bool,
}

#[derive(Clone, Debug)]
pub struct Item {
    pub meaning: Meaning,
    /// Positions among the tokens.
    pub at: Range<usize>,
    pub cost: u32,
}

impl Item {
    pub fn new(meaning: Meaning, start: usize, length: usize, cost: u32) -> Self {
        Self { meaning, at: start..start + length, cost: ITEM + cost }
    }

    pub fn of_role(role: Role, start: usize, length: usize) -> Self {
        let is_weak = role.is_padding() || matches!(role, Role::TimeUnit(_));
        Self::new(Meaning::Role(role), start, length, PADDING * u32::from(is_weak))
    }

    pub fn role(&self) -> Option<Role> {
        match self.meaning {
            Meaning::Role(role) => Some(role),
            _ => None,
        }
    }
}

pub struct Lattice {
    /// The items that start at each token.
    starting: Vec<Vec<Item>>,
}

impl Lattice {
    pub fn new(reader: &Reader, table: &TableWords) -> Self {
        let tokens = &reader.tokens[..];
        let mut starting: Vec<Vec<Item>> = vec![Vec::new(); tokens.len()];
        let mut values = lookup::found_in(reader, table);
        let mut names = Vec::new();
        for start in 0..tokens.len() {
            let general = reader.general[start].iter();
            starting[start].extend(general.filter(|item| fits(item, tokens, table)).cloned());
            if is_command(&tokens[start..]) && !reader.is_name(start) {
                continue;
            }
            starting[start].extend(metric_words(tokens, start, table));
            for (length, sense, cost) in senses(&tokens[start..], table) {
                let item = |meaning| Item::new(meaning, start, length, cost);
                match sense.clone() {
                    Sense::Name => {
                        starting[start].push(item(Meaning::Word(key(&tokens[start..][..length]))))
                    }
                    Sense::Segment(name) => starting[start].push(item(Meaning::Segment(name))),
                    Sense::Dimension(at) => names.push((at, item(Meaning::Dimension(at)))),
                    Sense::Value { dimension, value, group } => {
                        let value =
                            Value { dimension, values: vec![value], group, ..Value::default() };
                        values.push((value, start..start + length, values::Origin::Declared));
                    }
                    Sense::Record => starting[start].extend(record(reader, start, length)),
                }
            }
        }
        let items = values::items(reader, table, &values, &names)
            .into_iter()
            .map(|(value, at, cost)| Item::new(Meaning::Value(value), at.start, at.len(), cost));
        for item in items.chain(names.into_iter().map(|(_, item)| item)) {
            starting[item.at.start].push(item);
        }
        padding::give_way(reader, &values, &mut starting);
        for items in &mut starting {
            items.retain(|item| is_as_written(item, tokens, table));
        }
        if reader.takes_typed {
            for item in typed::items(reader, &starting) {
                starting[item.at.start].push(item);
            }
        }
        Self { starting }
    }

    /// Whether some words could be a value that is taken as typed.
    pub fn has_typed(&self) -> bool {
        self.starting.iter().flatten().any(|item| {
            matches!(item.meaning, Meaning::Typed(_) | Meaning::Value(Value { typed: true, .. }))
        })
    }

    /// The other meanings of an item's words.
    pub fn alternatives(&self, item: &Item) -> impl Iterator<Item = &Item> {
        let same_start = self.starting[item.at.start].iter();
        same_start.filter(move |other| other.at == item.at && other.meaning != item.meaning)
    }

    /// The cheapest sequences of items that cover every token, cheapest first.
    pub fn paths(&self) -> Vec<(u32, Vec<&Item>)> {
        // For each position: the cost from there on, the first item, and the rank of the rest.
        let mut best: Vec<Vec<(u32, Option<&Item>, usize)>> = vec![Vec::new(); self.starting.len()];
        best.push(vec![(0, None, 0)]);
        for (start, items) in self.starting.iter().enumerate().rev() {
            let mut ways = Vec::new();
            for item in items {
                let rests = best[item.at.end].iter().enumerate();
                ways.extend(rests.map(|(rank, (cost, ..))| (cost + item.cost, Some(item), rank)));
            }
            ways.sort_by_key(|(cost, ..)| *cost);
            ways.truncate(MOST_PATHS);
            best[start] = ways;
        }
        let unfold = |&(cost, mut next, mut rank): &(u32, Option<_>, usize)| {
            let mut path: Vec<&Item> = Vec::new();
            while let Some(item) = next {
                path.push(item);
                (_, next, rank) = best[path[path.len() - 1].at.end][rank];
            }
            (cost, path)
        };
        best[0].iter().map(unfold).collect()
    }

    /// The way through that leaves out the fewest tokens, and those tokens.
    pub fn nearest(&self) -> (Vec<&Item>, Vec<usize>) {
        const SKIP: u32 = 1_000;
        let mut best: Vec<(u32, Option<&Item>)> = vec![(0, None); self.starting.len() + 1];
        for (start, items) in self.starting.iter().enumerate().rev() {
            let ways = items.iter().map(|item| (item.cost + best[item.at.end].0, Some(item)));
            let skip = (SKIP + best[start + 1].0, None);
            best[start] =
                ways.min_by_key(|(cost, _)| *cost).filter(|way| way.0 < skip.0).unwrap_or(skip);
        }
        let (mut path, mut left, mut at) = (Vec::new(), Vec::new(), 0);
        while at < self.starting.len() {
            match best[at].1 {
                Some(item) => path.push(item),
                None => left.push(at),
            }
            at = best[at].1.map_or(at + 1, |item| item.at.end);
        }
        (path, left)
    }
}

/// The meanings at a token that are the same for every table.
pub fn general(tokens: &[Token], start: usize, clock: period::Clock) -> Vec<Item> {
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
    if let Some((length, number)) = number::leading(rest) {
        items.push(Item::new(Meaning::Number(number), start, length, 0));
    }
    items
}

/// A name with underscores is never taken apart, unless it is the table's, nor read loosely.
fn is_as_written(item: &Item, tokens: &[Token], table: &TableWords) -> bool {
    let is_glued = |at: &usize| tokens.get(*at).is_some_and(|token| token.glued);
    let splits = |at: usize| {
        is_glued(&at) && {
            let start = (0..at).rev().find(|at| !is_glued(at)).unwrap_or(0);
            let end = (at..tokens.len()).find(|at| !is_glued(at)).unwrap_or(tokens.len());
            let is_noun = |noun: &Vec<Token>| key(noun) == key(&tokens[start..end]);
            !(matches!(item.meaning, Meaning::Word(_)) && table.nouns.iter().any(is_noun))
        }
    };
    let is_one_name = item.at.len() > 1 && item.at.clone().skip(1).all(|at| is_glued(&at));
    let is_loose = match item.meaning {
        Meaning::Dimension(at) if is_one_name => {
            item.cost > ITEM && !table.dimensions[at].is_column(&tokens[item.at.clone()])
        }
        _ => false,
    };
    !splits(item.at.start) && !splits(item.at.end) && !is_loose
}

/// Whether a general meaning holds here: a verb that tells this table's rows apart isn't padding.
fn fits(item: &Item, tokens: &[Token], table: &TableWords) -> bool {
    let verb = &tokens[item.at.start];
    if item.role() != Some(Role::Verb) {
        return true;
    }
    let points =
        |dimension: &DimensionWords| dimension.direction.is_some() && dimension.is_object_of(verb);
    // In "sent to Paris" the preposition says it all.
    let holds = if item.at.len() == 1 && words::has("motions", &verb.word) {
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
fn is_command(tokens: &[Token]) -> bool {
    let follows =
        |length: usize| words::roles(&tokens[length..]).any(|(_, role)| role == Role::Article);
    words::roles(tokens).any(|(length, role)| {
        matches!(role, Role::Show | Role::List) && (length > 1 || follows(length))
    })
}

fn senses<'a>(tokens: &[Token], table: &'a TableWords) -> Vec<(usize, &'a Sense, u32)> {
    let mut senses = Vec::new();
    for length in 1..=tokens.len().min(LONGEST_PHRASE) {
        let known = table.phrases.get(&key(&tokens[..length])).into_iter().flatten();
        senses.extend(known.map(|(sense, cost)| (length, sense, *cost)));
    }
    senses
}

fn metric_words(tokens: &[Token], start: usize, table: &TableWords) -> Vec<Item> {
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
fn record(reader: &Reader, start: usize, length: usize) -> Option<Item> {
    let after = start + length;

    let (end, key) = values::identifier(reader, values::after_naming(reader, after))?;
    let singular = !reader.tokens[after - 1].is_plural();
    singular.then(|| Item::new(Meaning::Record(key), start, end - start, 0))
}

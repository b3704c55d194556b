//! Whose value it is. In "German buyers" and "sellers in Spain", the noun picks one of several paths.

use std::ops::Range;

use super::names::senses;
use crate::stage1_input::{ITEM, Input, Item, Meaning};
use crate::vocabulary::{Owner, Sense, Side, TableWords};
use crate::words::{self, List, Role, Token};

/// A noun for related things, and those that it could be.
struct Noun<'a> {
    at: Range<usize>,
    owners: Vec<&'a Owner>,
}

/// Drops the meanings of a value that its noun rules out, and lets that noun be read as its owner.
/// With no noun, a value of the table's own is meant before that of a related table.
pub fn settle(input: &Input, table: &TableWords, starting: &mut [Vec<Item>]) {
    let nouns = nouns(&input.tokens, table);
    for noun in &nouns {
        let phrase = Phrase { input, table, starting, noun, nouns: &nouns };
        let values = [phrase.values_before(), phrase.values_after()].concat();
        let start = values.iter().map(|at| at.start).fold(noun.at.start, usize::min);
        let end = values.iter().map(|at| at.end).fold(noun.at.end, usize::max);
        // "Members who placed an order" are its buyers.
        let side = side_around(&input.tokens, start..end)
            .filter(|side| noun.owners.iter().any(|owner| owner.side == Some(*side)));
        let mut owners = noun.owners.clone();
        owners.retain(|owner| side.is_none() || owner.side == side);
        starting[noun.at.start].retain(|item| match item.meaning {
            Meaning::Dimension(at) if item.at == noun.at && side.is_some() => {
                table.dimensions[at].side.is_none() || table.dimensions[at].side == side
            }
            _ => true,
        });
        for item in &mut *starting {
            item.retain(|item| {
                let is_here =
                    values.contains(&item.at) || item.at == (start..end) && !values.is_empty();
                !is_here
                    || !matches!(item.meaning, Meaning::Value(_))
                    || belongs(item, &owners, table)
            });
        }
        if !values.is_empty() {
            // As much as the noun costs as a dimension, so that "by German buyers" is asked back.
            let names = starting[noun.at.start].iter().filter(|item| item.at == noun.at);
            let names = names.filter(|item| matches!(item.meaning, Meaning::Dimension(_)));
            let cost = names.map(|item| item.cost - ITEM).min().unwrap_or(0);
            let start = after_value(&input.tokens, noun.at.start);
            starting[start].push(Item::new(Meaning::Owner, start, noun.at.end - start, cost));
        }
    }
    for items in starting {
        let is_related = |item: &Item| match &item.meaning {
            Meaning::Value(value) => Some(table.dimensions[value.dimension].source.is_some()),
            _ => None,
        };
        let own = items.iter().filter(|item| is_related(item) == Some(false));
        let own: Vec<_> = own.map(|item| item.at.clone()).collect();
        items.retain(|item| is_related(item) != Some(true) || !own.contains(&item.at));
    }
}

fn nouns<'a>(tokens: &[Token], table: &'a TableWords) -> Vec<Noun<'a>> {
    let mut nouns: Vec<Noun> = Vec::new();
    for start in (0..tokens.len()).filter(|_| !table.owners.is_empty()) {
        for (length, sense, _) in senses(&tokens[start..], table) {
            let (at, Sense::Owner(owner)) = (start..start + length, sense) else { continue };
            match nouns.last_mut().filter(|noun| noun.at == at) {
                Some(noun) => noun.owners.push(&table.owners[*owner]),
                None => nouns.push(Noun { at, owners: vec![&table.owners[*owner]] }),
            }
        }
    }
    nouns
}

fn belongs(item: &Item, owners: &[&Owner], table: &TableWords) -> bool {
    let Meaning::Value(value) = &item.meaning else { return false };
    owners.iter().any(|owner| table.dimensions[value.dimension].path.starts_with(&owner.path))
}

/// Where a value before a noun ends, given the "based" of "US-based sellers".
fn after_value(tokens: &[Token], noun: usize) -> usize {
    noun - usize::from(noun > 0 && tokens[noun - 1].word == "based")
}

/// The side of the verb whose subject a phrase is: "members who bought", "sold by members".
fn side_around(tokens: &[Token], phrase: Range<usize>) -> Option<Side> {
    let is_link = |token: &&Token| {
        matches!(&*token.word, "who" | "that" | "have" | "has" | "had" | "did" | "do" | "does")
    };
    let after = tokens[phrase.end..].iter().find(|token| !is_link(token));
    let is_verb =
        |token: &&Token| token.is_participle() || !token.is_plural() && token.stem != "order";
    let before = match &tokens[..phrase.start] {
        [.., verb, by] if by.word == "by" && verb.is_participle() => Some(verb),
        _ => None,
    };
    before.or(after.filter(is_verb)).and_then(Side::doing)
}

struct Phrase<'a> {
    input: &'a Input<'a>,
    table: &'a TableWords,
    starting: &'a [Vec<Item>],
    noun: &'a Noun<'a>,
    nouns: &'a [Noun<'a>],
}

impl Phrase<'_> {
    fn values(&self, is_there: impl Fn(&Range<usize>) -> bool) -> Vec<Range<usize>> {
        let items = self.starting.iter().flatten().filter(|item| is_there(&item.at));
        let own = items.filter(|item| belongs(item, &self.noun.owners, self.table));
        own.map(|item| item.at.clone()).collect()
    }

    fn is_connector(&self, at: usize) -> bool {
        let mut items = self.input.general.get(at).into_iter().flatten();
        items.any(|item| item.at.len() == 1 && item.role().is_some_and(Role::is_connector))
    }

    /// "German or French premium buyers".
    fn values_before(&self) -> Vec<Range<usize>> {
        let mut all = Vec::new();
        let mut end = after_value(&self.input.tokens, self.noun.at.start);
        loop {
            let values = self.values(|at| at.end == end);
            let Some(start) = values.iter().map(|at| at.start).min() else { return all };
            end = start - usize::from(start > 0 && self.is_connector(start - 1));
            all.extend(values);
        }
    }

    /// "Buyers in Germany or the UK". In "sellers from European buyers", the value has its own noun.
    fn values_after(&self) -> Vec<Range<usize>> {
        let (tokens, mut all) = (&self.input.tokens, Vec::new());
        // In "orders paid by card", the verb is part of the value.
        let rest = &tokens[self.noun.at.end..];
        let link = words::leading(List::OwnerLinks, rest).map(|(length, _)| length);
        let Some(link) = link.or(rest.first().is_some_and(Token::is_participle).then_some(0))
        else {
            return all;
        };
        let mut start = self.noun.at.end + link;
        loop {
            start +=
                usize::from(tokens.get(start).is_some_and(|it| matches!(&*it.word, "the" | "a")));
            let values = self.values(|at| at.start == start);
            let Some(end) = values.iter().map(|at| at.end).max() else { return all };
            let is_taken = |other: &Noun| {
                other.at.start == end && other.owners.iter().all(|it| !self.is_under(it))
            };
            if self.nouns.iter().any(is_taken) {
                return Vec::new();
            }
            all.extend(values);
            if !self.is_connector(end) {
                return all;
            }
            start = end + 1;
        }
    }

    /// Whether a thing is reached through this noun's, as the country of "buyers in European countries" is.
    fn is_under(&self, other: &Owner) -> bool {
        self.noun.owners.iter().any(|own| other.path.starts_with(&own.path))
    }
}

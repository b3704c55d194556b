//! Values that no lookup knows, but that are plainly meant as values. They may be newer than the
//! table's facts, or one of too many to list, so the compiler is left to find them among the rows.

use std::ops::Range;

use super::values;
use crate::period;
use crate::stage1_input::{Input, Item, Meaning, Value};
use crate::words::{self, Role};

/// The most words in a value that is looked for without quotation marks.
pub const LONGEST_VALUE: usize = 6;

/// What a value costs that came with no dimension, so that one that did is preferred.
const UNLABELLED: u32 = 6;

/// The items that could stand for the words to which `known` gives no meaning.
pub fn items(input: &Input, known: &[Vec<Item>]) -> Vec<Item> {
    let finder = Finder { input, known };
    let mut items = Vec::new();
    for name in known.iter().flatten() {
        match &name.meaning {
            Meaning::Dimension(dimension) => items.extend(finder.labelled(*dimension, name)),
            Meaning::Value(value) if value.labelled => {
                items.extend(finder.listed(value.dimension, name.at.end))
            }
            _ => {}
        }
    }
    items.extend((0..known.len()).filter_map(|start| finder.unlabelled(start)));
    items
}

struct Finder<'a> {
    input: &'a Input<'a>,
    known: &'a [Vec<Item>],
}

impl Finder<'_> {
    fn is_unknown(&self, at: usize) -> bool {
        !self.known[..=at].iter().flatten().any(|item| item.at.contains(&at))
    }

    fn follows_preposition(&self, start: usize) -> bool {
        let roles = self.known.iter().flatten().filter(|item| item.at.end == start);
        roles.filter_map(|item| Some((item.role()?, item.at.start))).any(|(role, start)| match role
        {
            Role::Article => self.follows_preposition(start),
            _ => {
                role.is_preposition()
                    || matches!(role, Role::Exclude | Role::Only | Role::About | Role::And)
            }
        })
    }

    /// The name that starts at a token: unknown words, and any capitalised ones among them.
    fn name_at(&self, start: usize) -> Option<Range<usize>> {
        let (input, tokens) = (self.input, &self.input.tokens);
        if tokens.get(start)?.quoted {
            return Some(start..start + 1);
        }
        let is_part = |at: &usize| {
            let token = &tokens[*at];
            let is_period = |item: &Item| matches!(item.meaning, Meaning::Period(_));
            let is_joined = *at > start
                && (token.hyphenated || token.underscored || token.start == tokens[at - 1].end);
            let is_word = token.word.starts_with(char::is_alphanumeric) && !token.quoted;
            is_joined && token.word != ","
                || is_word
                    && !input.general[*at].iter().any(is_period)
                    && (input.is_capitalised(*at)
                        || token.has_digit()
                        || self.is_unknown(*at) && !words::changes_meaning(&token.word))
        };
        let name = start..start + (start..tokens.len()).take_while(is_part).count();
        let is_new = name.clone().any(|at| self.is_unknown(at) || tokens[at].has_digit());
        (is_new && name.len() <= LONGEST_VALUE).then_some(name)
    }

    fn value(&self, dimension: usize, name: Range<usize>, whole: Range<usize>, cost: u32) -> Item {
        let values = vec![self.input.typed(name).to_owned()];
        let value = Value { dimension, values, labelled: true, typed: true, group: false };
        Item::new(Meaning::Value(value), whole.start, whole.len(), cost)
    }

    /// "For customer Acme", "customer is acme" or "for the Acme account".
    fn labelled(&self, dimension: usize, label: &Item) -> Vec<Item> {
        let (input, at) = (self.input, &label.at);
        let start = values::after_naming(input, at.end);
        let is_marked = |start: usize| input.tokens[start].quoted || input.is_capitalised(start);
        let is_named = start > at.end && input.tokens[at.end].word != "of";
        // "Customer churn" names no customer.
        let after = self.name_at(start).filter(|name| {
            is_marked(name.start)
                || is_named
                || start == at.end && self.follows_preposition(at.start)
        });
        if let Some(name) = after {
            let first = self.value(dimension, name.clone(), at.start..name.end, label.cost);
            return [vec![first], self.listed(dimension, name.end)].concat();
        }
        let is_singular = !input.tokens[at.end - 1].is_plural();
        let before = (0..at.start).filter(|start| is_marked(*start) && is_singular);
        let before = before.filter(|start| self.follows_preposition(*start));
        let name = before.filter_map(|start| self.name_at(start)).find(|name| name.end == at.start);
        Vec::from_iter(
            name.map(|name| self.value(dimension, name.clone(), name.start..at.end, label.cost)),
        )
    }

    /// The further values of "customer Acme, Globex or Initech".
    fn listed(&self, dimension: usize, mut end: usize) -> Vec<Item> {
        let mut items = Vec::new();
        let connector = |at: usize| {
            self.input.general.get(at)?.iter().find(|it| it.role().is_some_and(Role::is_connector))
        };
        while let Some(name) = connector(end).and_then(|connector| self.name_at(connector.at.end)) {
            if !self.input.tokens[name.start].quoted && !self.input.is_capitalised(name.start) {
                break;
            }
            end = name.end;
            items.push(self.value(dimension, name.clone(), name, 0));
        }
        items
    }

    /// A quoted phrase, or an identifier after a preposition.
    fn unlabelled(&self, start: usize) -> Option<Item> {
        let (end, text) = values::identifier(self.input, start).or_else(|| {
            let address = self.input.typed(start..start + 1);
            address.contains('@').then(|| (start + 1, address.to_owned()))
        })?;
        let token = &self.input.tokens[start];
        let is_key =
            is_identifier(&text) && !period::is_fiscal(token) && self.follows_preposition(start);
        let holds = (token.quoted || is_key) && (start..end).any(|at| self.is_unknown(at));
        holds.then(|| Item::new(Meaning::Typed(text), start, end - start, UNLABELLED))
    }
}

/// `INV-2041`, `0xab12` or an email address, but not `p95`, `10kg` or `31/02/2026`.
fn is_identifier(text: &str) -> bool {
    let after_letter = text.trim_start_matches(|c: char| !c.is_alphabetic());
    text.len() >= 5
        && (after_letter.contains(|c: char| c.is_ascii_digit() || c == '@')
            || text.starts_with("0x"))
}

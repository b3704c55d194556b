//! The words that name rows, across all receipts.

use std::collections::{HashMap, HashSet};

use crate::figures::text::{Class, Kind, Text, Token};

/// A longer cell is prose, not a name.
const MAX_TOKENS: usize = 12;

/// Each label has a number. Columns that share a name or a label are one dimension.
#[derive(Default)]
pub struct Labels {
    ids: HashMap<String, usize>,
    prefixes: HashSet<String>,
    /// A word that only one label has.
    short: HashMap<String, Option<usize>>,
    hashes: Vec<(String, usize)>,
    columns: HashMap<String, usize>,
    /// For each label, a column that holds it.
    homes: Vec<usize>,
    /// For each column, an earlier one of the same dimension, or itself.
    joined: Vec<usize>,
}

/// Spelling bracket: "Tier-1", "tier_1" and "Tier 1" are one label.
fn key_part(token: &Token) -> &str {
    if token.among(&["-", "_", "/", ".", "'"]) { "" } else { &token.text }
}

impl Labels {
    pub fn column(&mut self, name: &str) -> usize {
        let next = self.joined.len();
        let column = *self.columns.entry(name.to_lowercase()).or_insert(next);
        if column == next {
            self.joined.push(next);
        }
        column
    }

    pub fn dimension_of_column(&self, mut column: usize) -> usize {
        while self.joined[column] != column {
            column = self.joined[column];
        }
        column
    }

    pub fn dimension(&self, label: usize) -> usize {
        self.dimension_of_column(self.homes[label])
    }

    fn insert(&mut self, key: String, column: usize) -> (usize, bool) {
        let next = self.homes.len();
        let label = *self.ids.entry(key).or_insert(next);
        if label == next {
            self.homes.push(column);
        }
        let (a, b) = (self.dimension(label), self.dimension_of_column(column));
        self.joined[a.max(b)] = a.min(b);
        (label, label == next)
    }

    pub fn add(&mut self, tokens: &[Token], column: usize) -> Option<usize> {
        if tokens.len() > MAX_TOKENS || tokens.iter().all(|token| token.kind == Kind::Mark) {
            return None;
        }
        let mut key = String::new();
        for token in tokens {
            if !key.is_empty() {
                self.prefixes.insert(key.clone());
            }
            key.push_str(key_part(token));
        }
        let (label, new) = self.insert(key, column);
        match tokens {
            _ if !new => {}
            [only] if only.kind == Kind::Name => self.hashes.push((only.text.clone(), label)),
            [first, _, ..] if first.is_content() && first.text.len() > 2 => {
                self.short
                    .entry(first.text.clone())
                    .and_modify(|one| *one = None)
                    .or_insert(Some(label));
            }
            _ => {}
        }
        Some(label)
    }

    /// Another name for a label, if a result has that label and no other of this name.
    pub fn add_synonym(&mut self, name: &[Token], label: &[Token]) {
        let key = |tokens: &[Token]| tokens.iter().map(key_part).collect::<String>();
        if let Some(label) = self.ids.get(&key(label)).copied() {
            self.prefixes.extend((1..name.len()).map(|length| key(&name[..length])));
            self.ids.entry(key(name)).or_insert(label);
        }
    }

    /// A number that names its row. It is only known beside its column's name.
    pub fn add_key(&mut self, digits: &str, column: usize) -> usize {
        self.insert(format!("{column} {digits}"), column).0
    }

    pub fn key(&self, digits: &str, column: usize) -> Option<usize> {
        self.ids.get(&format!("{column} {digits}")).copied()
    }

    /// The longest label that begins `at`, and its length in tokens.
    pub fn at(&self, text: &Text, at: usize) -> Option<(usize, usize)> {
        let first = &text.tokens[at];
        let mut key = key_part(first).to_owned();
        let mut found = None;
        for length in 1..=MAX_TOKENS {
            let (last, next) = (text.near(at, length as isize - 1), text.near(at, length as isize));
            let singular = key.strip_suffix('s').filter(|root| root.len() > 2);
            let label = self.ids.get(&key).or_else(|| self.ids.get(singular?));
            // "Tier 1" is not in "tier 1%" or "tier 1k".
            let cut = last.kind == Kind::Number
                && next.attached
                && (next.is("%") || next.kind == Kind::Word);
            if let Some(label) = label.filter(|_| !cut && !key_part(last).is_empty()) {
                found = Some((*label, length));
            }
            if next.is_blank() || !self.prefixes.contains(&key) {
                break;
            }
            key.push_str(key_part(next));
        }
        let ordinary = first.has(Class::STOP)
            && (!first.capital || (text.near(at, -1).is_blank() && text.near(at, 1).is_content()));
        match found {
            Some((_, 1)) if ordinary || first.kind == Kind::Number => None,
            Some(found) => Some(found),
            None if first.kind == Kind::Name => Some((self.shortened(&first.text)?, 1)),
            None if first.capital => Some(((*self.short.get(&first.text)?)?, 1)),
            None => None,
        }
    }

    fn shortened(&self, name: &str) -> Option<usize> {
        let head = name.split(['…', '.']).next()?;
        let tail = name.rsplit(['…', '.']).next().filter(|_| head != name).unwrap_or_default();
        let mut fits =
            self.hashes.iter().filter(|(full, _)| full.starts_with(head) && full.ends_with(tail));
        fits.next().filter(|_| fits.next().is_none()).map(|(_, label)| *label)
    }
}

//! All that a rule can see: the item, its neighbours and the clauses before it.

use std::ops::Range;

use super::clauses::Clauses;
use super::step::Step;
use crate::stage1_input::{Item, Meaning};
use crate::words::{Role, Token};

/// Returns `None` if it doesn't apply. `T` is the item's meaning, such as a value or a role.
pub type Rule<T> = fn(&Place, &T) -> Option<Step>;

pub struct Place<'a> {
    pub tokens: &'a [Token],
    pub path: &'a [&'a Item],
    /// The item's position in the path.
    pub here: usize,
    pub clauses: &'a Clauses,
    /// A keyword such as "by" or "excluding" that still needs its object.
    pub pending: Option<Role>,
}

impl<'a> Place<'a> {
    /// The item's tokens.
    pub fn at(&self) -> Range<usize> {
        self.path[self.here].at.clone()
    }

    pub fn first_word(&self) -> &'a str {
        &self.tokens[self.at().start].word
    }

    pub fn last_word(&self) -> &'a str {
        &self.tokens[self.at().end - 1].word
    }

    /// The items before this one, nearest first.
    pub fn earlier(&self) -> impl Iterator<Item = &'a Item> + use<'a> {
        self.path[..self.here].iter().rev().copied()
    }

    /// The nearest earlier item whose role isn't skipped.
    pub fn before(&self, skip: impl Fn(Role) -> bool) -> Option<&'a Item> {
        self.earlier().find(|item| !item.role().is_some_and(&skip))
    }

    /// The nearest later item whose role isn't skipped.
    pub fn after(&self, skip: impl Fn(Role) -> bool) -> Option<&'a Item> {
        self.path[self.here + 1..].iter().copied().find(|item| !item.role().is_some_and(&skip))
    }

    pub fn previous(&self) -> Option<&'a Item> {
        self.earlier().next()
    }

    pub fn next(&self) -> Option<&'a Item> {
        self.path.get(self.here + 1).copied()
    }

    pub fn next_meaning(&self) -> Option<&'a Meaning> {
        self.next().map(|item| &item.meaning)
    }

    /// The role of the item before, not counting "the".
    pub fn role_before(&self) -> Option<Role> {
        self.before(|role| role == Role::Article).and_then(Item::role)
    }
}

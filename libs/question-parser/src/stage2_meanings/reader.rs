//! A position among tokens, for reading a phrase that holds a comparison.

use plumbline_proto::Comparison;

use crate::words::number::{self, Number};
use crate::words::{self, List, Role, Token};

#[derive(Clone, Copy)]
pub struct Reader<'a> {
    pub tokens: &'a [Token],
    pub at: usize,
}

impl<'a> Reader<'a> {
    pub fn rest(&self) -> &'a [Token] {
        &self.tokens[self.at..]
    }

    /// Runs a reader, and takes nothing if it fails.
    pub fn attempt<T>(&mut self, read: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let mut ahead = *self;
        let found = read(&mut ahead)?;
        *self = ahead;
        Some(found)
    }

    /// Takes what a parser reads from the start of the tokens.
    pub fn parse<T>(
        &mut self,
        parser: impl FnOnce(&'a [Token]) -> Option<(usize, T)>,
    ) -> Option<T> {
        let (length, parsed) = parser(self.rest())?;
        self.at += length;
        Some(parsed)
    }

    /// Takes an entry of a word list, and gives its position there.
    pub fn take(&mut self, list: List) -> Option<usize> {
        self.parse(|rest| words::leading(list, rest))
    }

    pub fn skip(&mut self, list: List) -> bool {
        self.take(list).is_some()
    }

    /// Takes a token if it has a meaning.
    pub fn token<T>(&mut self, meaning: impl FnOnce(&'a Token) -> Option<T>) -> Option<T> {
        self.parse(|rest| Some((1, meaning(rest.first().filter(|first| !first.quoted)?)?)))
    }

    pub fn role<T>(&mut self, meaning: impl Fn(Role) -> Option<T>) -> Option<T> {
        self.parse(|rest| {
            words::roles(rest).find_map(|(length, role)| Some((length, meaning(role)?)))
        })
    }

    pub fn number(&mut self) -> Option<Number> {
        self.parse(number::leading)
    }

    /// The "more than" of "more than 3".
    pub fn bound_before(&mut self) -> Option<Comparison> {
        self.role(|role| if let Role::Bound(comparison) = role { Some(comparison) } else { None })
    }

    /// The "or more" of "3 or more".
    pub fn bound_after(&mut self) -> Option<Comparison> {
        self.role(|role| if let Role::BoundAfter(it) = role { Some(it) } else { None })
    }
}

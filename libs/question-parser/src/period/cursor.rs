//! A position among tokens, for reading a period with backtracking.

use plumbline_language::number::in_digits;
use plumbline_proto::Grain;

use super::clock::Clock;
use crate::words::{self, List, Token, number};

#[derive(Clone, Copy)]
pub struct Cursor<'a> {
    /// The tokens not yet taken.
    pub rest: &'a [Token],
    pub clock: Clock<'a>,
    /// The phrase has said "fiscal".
    pub fiscal: bool,
}

impl<'a> Cursor<'a> {
    /// Runs a reader, and takes nothing if it fails.
    pub fn attempt<T>(&mut self, reader: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let mut ahead = *self;
        let read = reader(&mut ahead)?;
        *self = ahead;
        Some(read)
    }

    /// Takes an entry of a word list, and gives its position there.
    pub fn take(&mut self, list: List) -> Option<usize> {
        self.parse(|rest| words::leading(list, rest))
    }

    pub fn skip(&mut self, list: List) -> bool {
        self.take(list).is_some()
    }

    pub fn word(&mut self) -> Option<&'a str> {
        let (first, rest) = self.rest.split_first().filter(|(first, _)| !first.quoted)?;
        self.rest = rest;
        Some(&first.word)
    }

    /// Takes a word if it has a meaning.
    pub fn word_as<T>(&mut self, meaning: impl FnOnce(&str) -> Option<T>) -> Option<T> {
        self.attempt(|c| meaning(c.word()?))
    }

    /// Takes what a parser reads from the start of the tokens.
    pub fn parse<T>(&mut self, parser: impl FnOnce(&[Token]) -> Option<(usize, T)>) -> Option<T> {
        let (length, parsed) = parser(self.rest)?;
        self.rest = &self.rest[length..];
        Some(parsed)
    }

    pub fn unit(&mut self) -> Option<Grain> {
        if self.clock.year_start.is_some() && self.skip(List::FiscalYear) {
            self.fiscal = true;
            return Some(Grain::Year);
        }
        self.time_unit()
    }

    pub fn time_unit(&mut self) -> Option<Grain> {
        self.word_as(words::grain)
    }

    /// Takes the words that make a unit a whole one, such as "full" or "calendar".
    pub fn complete(&mut self) -> bool {
        self.skip(List::Complete) | self.basis()
    }

    /// "3 days", "a week", "six full months" or "24h".
    pub fn stretch(&mut self) -> Option<(i64, Grain)> {
        let spaced = self.attempt(|c| {
            let count = match c.parse(number::leading) {
                Some(number) => number.count()?.into(),
                None => c.take(List::One).map(|_| 1)?,
            };
            c.complete();
            Some((count, c.unit()?))
        });
        spaced.or_else(|| {
            self.word_as(|word| {
                let number = in_digits(word)?;
                let count = number.value.to_plain_string().parse::<u32>().ok()?;
                (count > 0).then_some((count.into(), words::grain(&number.suffix)?))
            })
        })
    }
}

//! A position among tokens, for reading a period with backtracking.

use plumbline_proto::Grain;

use super::Clock;
use crate::text::Token;
use crate::{number, words};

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
    pub fn take(&mut self, list: &str) -> Option<usize> {
        let (length, position) = words::leading(list, self.rest)?;
        self.rest = &self.rest[length..];
        Some(position)
    }

    pub fn skip(&mut self, list: &str) -> bool {
        self.take(list).is_some()
    }

    pub fn word(&mut self) -> Option<&'a str> {
        let (first, rest) = self.rest.split_first().filter(|(first, _)| !first.quoted)?;
        self.rest = rest;
        Some(&first.word)
    }

    pub fn unit(&mut self) -> Option<Grain> {
        if self.clock.year_start.is_some() && self.skip("fiscal year") {
            self.fiscal = true;
            return Some(Grain::Year);
        }
        words::GRAINS.get(self.take("time units")?).copied()
    }

    /// Takes the words that make a unit a whole one, such as "full" or "calendar".
    pub fn complete(&mut self) -> bool {
        self.skip("complete") | self.basis()
    }

    /// "3 days", "a week", "six full months" or "24h".
    pub fn stretch(&mut self) -> Option<(i64, Grain)> {
        let spaced = self.attempt(|c| {
            let count = match number::leading(c.rest) {
                Some((length, number)) => {
                    c.rest = &c.rest[length..];
                    number.count()?.into()
                }
                None => c.take("one").map(|_| 1)?,
            };
            c.complete();
            Some((count, c.unit()?))
        });
        spaced.or_else(|| {
            self.attempt(|c| {
                let word = c.word()?;
                let (count, unit) = word.split_at(word.find(char::is_alphabetic)?);
                let count = count.parse::<u32>().ok().filter(|count| *count > 0)?;
                Some((count.into(), *words::GRAINS.get(words::position("time units", unit)?)?))
            })
        })
    }
}

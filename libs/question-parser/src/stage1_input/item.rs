//! An item is one possible meaning of a stretch of tokens, with a cost. The cheapest reading wins.

use std::ops::Range;

use plumbline_proto::Comparison;

use crate::period::When;
use crate::words::Role;
use crate::words::number::Number;

/// What any item costs, so that a long phrase beats its words taken apart.
pub const ITEM: u32 = 2;
/// The extra cost of a weak meaning, such as an ignored word, so that a meaning from the context wins.
pub const WEAK: u32 = 1;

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
    /// The noun for a related thing, beside one of its values: the "buyers" of "German buyers".
    Owner,
    Condition(Condition),
    Divisor(Divisor),
}

/// A condition on rows, other than that a dimension has some value.
#[derive(Clone, Debug, PartialEq)]
pub enum Condition {
    /// "Over $200" or "with at least 3 items". It is bare if only its place says which amount.
    Amount { amount: usize, bounds: Vec<(Comparison, String)>, is_bare: bool },
    /// "With a coupon" or "without one".
    Presence { optional: usize, is_there: bool },
    /// "On weekends". Monday is 1.
    Weekdays(Vec<i8>),
    /// "Who never ordered": a test of how many rows of another table refer to the row.
    Referred { referrer: usize, comparison: Comparison, count: String },
}

/// "Per session" or "as a percentage of revenue".
#[derive(Clone, Debug, PartialEq)]
pub struct Divisor {
    /// As `db.table.name`.
    pub metric: String,
    pub as_percentage: bool,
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
        let is_weak = role.is_ignorable() || matches!(role, Role::TimeUnit(_));
        Self::new(Meaning::Role(role), start, length, WEAK * u32::from(is_weak))
    }

    pub fn role(&self) -> Option<Role> {
        match self.meaning {
            Meaning::Role(role) => Some(role),
            _ => None,
        }
    }
}

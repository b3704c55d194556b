//! The clauses of a question, gathered from one choice of meanings for its words.

mod gather;
mod joints;
mod padding;
mod pronouns;

use std::ops::Range;

use plumbline_proto::{Comparison, Grain};

pub use self::gather::{MISPLACED, gather};
pub use self::pronouns::Pronoun;
use crate::lattice::Value;
use crate::number::Number;
use crate::period::When;
use crate::words::{Aggregate, Role, Superlative};

/// Why a reading was given up, and at which tokens.
#[derive(Clone, Debug)]
pub struct Refusal {
    pub why: &'static str,
    pub at: Range<usize>,
}

pub type Checked<T = ()> = Result<T, Refusal>;

/// Refuses unless something holds.
pub fn require(holds: bool, why: &'static str, at: &Range<usize>) -> Checked {
    if holds { Ok(()) } else { Err(Refusal { why, at: at.clone() }) }
}

/// Every `at` is a place among the question's tokens.
#[derive(Debug, Default)]
pub struct Draft {
    pub mentions: Vec<Mention>,
    pub groups: Vec<Group>,
    pub picks: Vec<Pick>,
    pub segments: Vec<(String, Range<usize>)>,
    /// A value with no dimension.
    pub typed: Option<Typed>,
    /// The words that refer to the previous answer.
    pub pronouns: Vec<Pronoun>,
    pub periods: Vec<(When, Range<usize>)>,
    pub rank: Option<Rank>,
    /// How many to keep.
    pub count: Option<(u32, Range<usize>)>,
    pub bounds: Vec<Bound>,
    pub sort: Option<(Axis, Range<usize>)>,
    /// The key of the record asked for.
    pub record: Option<(String, Range<usize>)>,
    /// Words that bear on the whole question, such as "share" or "why".
    pub marks: Vec<(Role, Range<usize>)>,
    /// It opens like a follow-up.
    pub continues: bool,
    /// A word was passed over that the data may hold as a value.
    pub loose: bool,
}

impl Draft {
    pub fn mark(&self, role: Role) -> Option<&Range<usize>> {
        self.marks.iter().find(|(mark, _)| *mark == role).map(|(_, at)| at)
    }

    pub fn has(&self, role: Role) -> bool {
        self.mark(role).is_some()
    }

    pub fn any(&self, roles: &[Role]) -> Option<&Range<usize>> {
        roles.iter().find_map(|role| self.mark(*role))
    }

    /// Where the words of a role start.
    pub fn starts(&self, role: Role) -> impl Iterator<Item = usize> {
        self.marks.iter().filter(move |(mark, _)| *mark == role).map(|(_, at)| at.start)
    }

    /// Where the values and segments stand.
    pub fn conditions(&self) -> impl Iterator<Item = &Range<usize>> {
        let values =
            self.picks.iter().map(|pick| &pick.at).chain(self.typed.iter().map(|it| &it.at));
        values.chain(self.segments.iter().map(|(_, at)| at))
    }
}

/// The words that name one metric.
#[derive(Clone, Debug, Default)]
pub struct Mention {
    pub words: Vec<Word>,
    pub aggregates: Vec<Aggregate>,
    /// The dimensions of the values that stand right before its words.
    pub modifiers: Vec<usize>,
    pub at: Range<usize>,
    /// It follows "by" or "sorted by".
    pub orders: bool,
    /// It follows "most" or "fewest".
    pub counted: bool,
    /// The article before it.
    pub article: Option<Role>,
}

#[derive(Clone, Debug)]
pub struct Word {
    pub root: String,
    pub at: Range<usize>,
    /// A participle, or a word after "did we" or the like.
    pub verb: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Axis {
    Dimension(usize),
    Time(Grain),
}

#[derive(Clone, Debug)]
pub struct Group {
    pub axis: Axis,
    pub at: Range<usize>,
    /// "By", "per" or "daily". With none it is what the question asks for: "which country".
    pub via: Option<Role>,
    pub plural: bool,
}

/// One or more values of a dimension.
#[derive(Clone, Debug)]
pub struct Pick {
    pub value: Value,
    pub at: Range<usize>,
    pub exclude: bool,
    /// The preposition before it.
    pub via: Option<(Role, usize)>,
    /// What joins its values.
    pub joints: Vec<Role>,
}

#[derive(Clone, Debug)]
pub struct Typed {
    pub text: String,
    pub at: Range<usize>,
    pub exclude: bool,
    /// The role of the word before it.
    pub via: Option<Role>,
}

#[derive(Clone, Debug)]
pub struct Rank {
    pub kind: Superlative,
    pub ascending: bool,
    pub at: Range<usize>,
}

#[derive(Clone, Debug)]
pub struct Bound {
    pub comparison: Comparison,
    pub number: Number,
    pub mention: usize,
    pub at: Range<usize>,
}

//! One way to name a metric, and how plainly it does so.

use plumbline_proto::Grain;

use crate::words::Aggregate;

/// How plainly some words name a metric, the plainest first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Naming {
    /// By a glossary term, or by `db.table.name`.
    Defined,
    /// By all of a name or synonym, or by what the table's rows are called.
    #[default]
    Whole,
    /// By its column, its description or a shortened name.
    Inferred,
    /// By too little to go on without asking.
    Partial,
}

#[derive(Clone, Debug, Default)]
pub struct Name {
    /// Roots, all of which must be said, in any order; or the key of one whole phrase.
    pub words: Vec<String>,
    /// The root of its main noun, which is what a count counts.
    pub head: Option<String>,
    /// A word such as "average" that must be said too.
    pub needs: Option<Aggregate>,
    /// It had a word such as "unique", without which it is only inferred.
    pub distinct: bool,
    /// How far it is from what an owner wrote.
    pub cost: u32,
    pub naming: Naming,
    /// The glossary gives it several meanings.
    pub shared: bool,
    /// It could be about another table, unless this one is named too.
    pub needs_topic: bool,
    /// It is what buyers do, so the question has to speak of them.
    pub needs_buyers: bool,
    /// The unit of time that it is counted over, as a day is for DAU.
    pub grain: Option<Grain>,
}

impl Name {
    /// The most that an owner's own name costs, once "total" or the like is taken off it.
    pub const DECLARED: u32 = 2;
    /// From a column that is summed or counted.
    pub(super) const COLUMN: u32 = 5;
    /// From the table's noun.
    pub const NOUN: u32 = 6;
    /// From a description or a unit.
    pub(super) const PROSE: u32 = 7;

    pub(super) fn costing(cost: u32) -> Self {
        Self { cost, ..Self::default() }
    }

    pub(super) fn inferred(cost: u32) -> Self {
        Self { naming: Naming::Inferred, ..Self::costing(cost) }
    }

    pub(super) fn defined() -> Self {
        Self { naming: Naming::Defined, ..Self::default() }
    }
}

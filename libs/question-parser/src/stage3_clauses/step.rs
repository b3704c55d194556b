//! What a rule makes of one item.

use super::clauses::Clause;
use crate::words::Role;

/// The clauses that an item adds, and what becomes of a pending keyword such as "by". Unless the
/// step uses or keeps that keyword the path is refused, so no rule can drop one by accident.
#[derive(Default)]
pub struct Step {
    clauses: Vec<Clause>,
    refuses: bool,
    uses_pending: bool,
    keeps_pending: bool,
    awaits: Option<Role>,
}

impl Step {
    /// The item is in its place, and adds no clause.
    pub fn accept() -> Self {
        Self::default()
    }

    /// The item is out of place. No later rule is tried.
    pub fn refuse() -> Self {
        Self { refuses: true, ..Self::default() }
    }

    pub fn adding(clause: Clause) -> Self {
        Self::accept().and(clause)
    }

    pub fn and(mut self, clause: impl Into<Option<Clause>>) -> Self {
        self.clauses.extend(clause.into());
        self
    }

    /// Refuses unless something holds.
    pub fn provided(self, holds: bool) -> Self {
        if holds { self } else { Self::refuse() }
    }

    /// The item is the object of the pending keyword, if there is one.
    pub fn using_pending(self) -> Self {
        Self { uses_pending: true, ..self }
    }

    /// The item may stand between the pending keyword and its object.
    pub fn keeping_pending(self) -> Self {
        Self { keeps_pending: true, ..self }
    }

    /// Makes a keyword pending, so that a later item has to be its object.
    pub fn awaiting(self, keyword: Role) -> Self {
        Self { awaits: Some(keyword), ..self }
    }

    /// The clauses, and the keyword that is pending afterwards. `None` if the path is refused.
    pub fn outcome(self, pending: Option<Role>) -> Option<(Vec<Clause>, Option<Role>)> {
        let holds = pending.is_none() || self.uses_pending || self.keeps_pending;
        let pending = self.awaits.or(pending.filter(|_| self.keeps_pending));
        (holds && !self.refuses).then_some((self.clauses, pending))
    }
}

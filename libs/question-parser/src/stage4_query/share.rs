//! Shares of a total, and the rates that a context defines for them.

use std::ops::Range;

use plumbline_proto::Grain;

use super::builder::Builder;
use super::metric_names::Fit;
use crate::stage3_clauses::{Checked, Clauses, Group, Selection, require};
use crate::vocabulary::{Kind, TableWords};
use crate::words::Role;

/// The metric, if there is one, that answers "what percentage of orders were late".
pub fn rate(clauses: &Clauses, table: &TableWords) -> Option<Fit> {
    let [mention] = &clauses.mentions[..] else { return None };
    let (state, rows) = mention.words.split_last()?;
    let asks = clauses.keyword(Role::Share)?.end <= mention.at.start
        && rows.last().is_some_and(|noun| table.heads.contains(&noun.root))
        && rows.iter().all(|word| table.topic.contains(&word.root))
        && mention.aggregates.is_empty()
        && mention.derivation.is_none()
        && clauses.conditions().all(|at| at.end <= state.at.start);
    let metric =
        table.metrics.iter().position(|metric| asks && metric.rate_of.contains(&state.root))?;
    Some(Fit { metric, cost: 4, ..Fit::default() })
}

impl Builder<'_> {
    pub(super) fn share(&mut self) -> Checked {
        let clauses = self.clauses;
        let Some(at) = clauses.keyword(Role::Share).filter(|_| rate(clauses, self.table).is_none())
        else {
            return Ok(());
        };
        self.query.share = true;
        let query = &self.query;
        let is_clear = match clauses.groups.last() {
            _ if query.group_by.is_empty() => self.is_one_part(at),
            Some(group) => query.group_by.len() == 1 && self.narrows_the_total(group),
            None => self.follows && clauses.conditions().next().is_none(),
        };
        let plain = query.grain() == Grain::Unspecified
            && query.compare_to.is_none()
            && query.thresholds.is_empty()
            && query.rows_of.is_empty();
        let adds_up = self.measured().all(|metric| {
            metric.kind.adds_up()
                && metric.kind != Kind::Balance
                && (metric.base.is_none() || !metric.is_formula)
        });
        let why = "I can't tell what that would be a share of.";
        require(is_clear && plain && adds_up && query.metrics.len() == 1, why, at)?;
        // "The percentage of late orders by country" may be of each country's orders.
        let is_subset =
            self.measured().any(|metric| metric.kind == Kind::Count && !metric.filter.is_empty());
        self.tentative |= is_subset && self.table.metrics.iter().any(|metric| metric.counts_rows);
        Ok(())
    }

    /// With no groups the total is over all rows, so the one condition must be what is asked about.
    /// In "what share of web orders were in May", it is the total instead.
    fn is_one_part(&self, share: &Range<usize>) -> bool {
        let inherits = self.base.is_some_and(|base| !base.r#where.is_empty());
        let others = self.clauses.row_conditions.len() + 2 * usize::from(inherits);
        let is_total = |at: &Range<usize>| {
            at.start >= share.end && self.has_verb(at.end..self.everything().end)
        };
        self.query.filters.len() + self.query.segments.len() + others == 1
            && !self.clauses.conditions().any(is_total)
    }

    /// "By country in Toys" narrows the total; "Toys' share by country" has a total for each country.
    fn narrows_the_total(&self, group: &Group) -> bool {
        let (clauses, query) = (self.clauses, &self.query);
        let is_last = clauses.mentions.iter().all(|mention| mention.at.end <= group.at.start);
        let narrows = |selection: &Selection| {
            let after_in = selection.via.is_some_and(|(role, _)| role == Role::In);
            is_last
                && after_in
                && selection.at.start >= group.at.end
                && !self.has_verb(group.at.end..selection.at.start)
        };
        clauses.segments.is_empty()
            && clauses.row_conditions.is_empty()
            && clauses.selections.iter().all(narrows)
            && query.filters.iter().all(|filter| !query.group_by.contains(&filter.dimension))
    }

    fn has_verb(&self, between: Range<usize>) -> bool {
        let keywords =
            self.clauses.keywords.iter().filter(|(role, _)| matches!(role, Role::Be | Role::Verb));
        let words = self
            .clauses
            .mentions
            .iter()
            .flat_map(|mention| &mention.words)
            .filter(|word| word.verb);
        keywords
            .map(|(_, at)| at)
            .chain(words.map(|word| &word.at))
            .any(|at| between.contains(&at.start))
    }
}

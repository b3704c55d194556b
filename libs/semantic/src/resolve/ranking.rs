//! Which groups and buckets take part in a ranking or a threshold.

use bigdecimal::{BigDecimal, Signed, Zero};
use plumbline_proto::Comparison;
use plumbline_sql_lexer::columns;

use super::{Key, Request, Role, Shown, Test, Value};

/// The groups that a statement gives.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Among {
    #[default]
    All,
    /// Those that have a name and a finite value.
    Ranked,
    /// All the others.
    Apart,
    /// Those that are ranked, and are at zero.
    Tied,
}

impl Request {
    /// The figure by which the rows are ordered first, and whether the lowest leads.
    pub fn ranked_by(&self) -> Option<(Role, bool)> {
        if self.lists_rows()
            || !self.is_grouped()
            || self.measures.is_empty()
            || self.query.plain_order
        {
            return None;
        }
        let is_partition =
            |role: Role| matches!(role, Role::Key(key) if self.within.contains(&key));
        if let Some(sort) = self.sorts.iter().find(|sort| !is_partition(sort.by)) {
            return (!sort.by.is_key()).then_some((sort.by, sort.ascending));
        }
        let has_own_order = self.keys.iter().enumerate().any(|(at, key)| {
            let is_ordinal =
                key.grain().is_some() || key.shown != Shown::Plain && self.query.limit == 0;
            is_ordinal && !self.within.contains(&at)
        });
        match self.query.drivers {
            true => Some((Role::Change(0), false)),
            false => (!has_own_order).then_some((Role::Value(0), false)),
        }
    }

    /// Whether having fewer rows helps a group to come first, or to pass.
    pub fn ranks_lowest(&self) -> bool {
        let is_upper_bound = |test: &Test| {
            !matches!(test.bound, Some((Comparison::Greater | Comparison::AtLeast, _)))
        };
        self.ranked_by().is_some_and(|(_, lowest)| lowest) || self.tests.iter().any(is_upper_bound)
    }

    /// The keys that name what is ranked.
    pub fn ranked_groups(&self) -> impl Iterator<Item = (usize, &Key)> {
        self.groups().filter(|(at, _)| !self.within.contains(at))
    }

    /// Whether one bucket of time is ranked against another.
    pub fn ranks_buckets(&self) -> bool {
        self.ranked_by().is_some()
            && self.bucket().is_some_and(|(key, _)| !self.within.contains(&key))
    }

    /// Whether clipped buckets are left out, because they would compete with whole ones.
    pub fn drops_clipped(&self) -> bool {
        self.ranks_buckets() && self.query.limit > 0
            || !self.tests.is_empty() && self.ranks_lowest()
    }

    /// Whether the rows are ordered by a figure that is zero for a group with no rows.
    pub fn ranks_zeros(&self) -> bool {
        matches!(self.ranked_by(), Some((Role::Value(index) | Role::Share(index), _))
            if self.measures[index].formula.is_zero_without_rows())
    }

    /// Whether a group or bucket with no rows could be in the result, if it counted as zero.
    pub fn can_fill(&self) -> bool {
        // An entity that has ended is not at zero, and neither is a day with no snapshot.
        let fits = self.tables.iter().filter_map(|table| table.snapshot.as_ref()).all(|snapshot| {
            let fields = self.rows.keys.iter().flat_map(Value::all).filter_map(Value::field);
            let mut read = fields.flat_map(|field| columns(&field.sql));
            !self.rows.has_time_key() && !read.any(|column| snapshot.entity.contains(&column))
        });
        // A key that mixes the time with other values has no list of its own.
        let has_lists = self.rows.keys.iter().all(|key| key.is_of_time() || !key.reads_time());
        fits && has_lists
            && self.is_grouped()
            && !self.lists_rows()
            && self.leaves().all(|leaf| leaf.pick.is_none())
            && self
                .measures
                .iter()
                .any(|it| it.formula.is_zero_without_rows() || self.asks_for_every_bucket())
            && self.tests.iter().all(may_pass_without_rows)
    }

    fn asks_for_every_bucket(&self) -> bool {
        self.query.fill && self.keys.iter().all(|key| key.is_time)
    }

    /// Whether that is sure to matter, whatever the figures are.
    pub(super) fn must_fill(&self) -> bool {
        let leads = self.ranks_zeros() && self.ranked_by().is_some_and(|(_, lowest)| lowest);
        self.can_fill() && (self.query.fill || leads || !self.tests.is_empty())
    }
}

fn may_pass_without_rows(test: &Test) -> bool {
    let Some((comparison, number)) = &test.bound else { return true };
    let bar: BigDecimal = number.parse().unwrap_or_default();
    test.measure.formula.is_zero_without_rows()
        && match comparison {
            Comparison::Greater => bar.is_negative(),
            Comparison::AtLeast => !bar.is_positive(),
            Comparison::Less => bar.is_positive(),
            Comparison::AtMost => !bar.is_negative(),
            Comparison::Equal | Comparison::Unspecified => bar.is_zero(),
        }
}

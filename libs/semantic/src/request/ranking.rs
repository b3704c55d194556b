//! Which groups and buckets take part in a ranking or a threshold.

use bigdecimal::{BigDecimal, Signed, Zero};
use plumbline_proto::{Comparison, Threshold};

use super::{Kind, Measure, Request, Role};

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

impl Measure {
    pub fn is_zero_without_rows(&self) -> bool {
        self.formula.is_made_of(&[Kind::Sum, Kind::Distinct])
    }
}

impl Request {
    /// The figure by which the rows are ordered first, and whether the lowest leads.
    pub fn ranked_by(&self) -> Option<(Role, bool)> {
        if self.lists_rows || !self.is_grouped() {
            return None;
        }
        let Some(sort) = &self.sort else {
            return match self.query.drivers {
                true => Some((Role::Change(0), false)),
                false => self.grain.is_none().then_some((Role::Value(0), false)),
            };
        };
        let output = self.outputs.iter().find(|output| output.name == sort.by)?;
        (!output.role.is_key()).then_some((output.role, sort.ascending))
    }

    /// Whether having fewer rows helps a group to come first, or to pass.
    pub fn ranks_lowest(&self) -> bool {
        let is_upper_bound = |(_, threshold): &(Measure, Threshold)| {
            !matches!(threshold.comparison(), Comparison::Greater | Comparison::AtLeast)
        };
        self.ranked_by().is_some_and(|(_, lowest)| lowest)
            || self.thresholds.iter().any(is_upper_bound)
    }

    /// Whether clipped buckets are left out, because they would compete with whole ones.
    pub fn drops_clipped(&self) -> bool {
        let has_bound = !self.thresholds.is_empty() && self.ranks_lowest();
        self.ranked_by().is_some() && self.query.limit > 0 || has_bound
    }

    /// Whether the rows are ordered by a figure that is zero for a group with no rows.
    pub fn ranks_zeros(&self) -> bool {
        matches!(self.ranked_by(), Some((Role::Value(index) | Role::Share(index), _))
            if self.measures[index].is_zero_without_rows())
    }

    /// Whether a group or bucket with no rows could be in the result, if it counted as zero.
    pub fn can_fill(&self) -> bool {
        // An entity that has ended is not at zero, and neither is a day with no snapshot.
        let fits = self.table().snapshot.as_ref().is_none_or(|snapshot| {
            let keys = self.groups.iter().map(crate::sql::dimension_sql);
            let mut columns = keys.flat_map(|sql| plumbline_sql_lexer::columns(&sql));
            self.grain.is_none() && !columns.any(|column| snapshot.entity.contains(&column))
        });
        fits && self.is_grouped()
            && !self.lists_rows
            && self.measures.iter().any(Measure::is_zero_without_rows)
            && self
                .thresholds
                .iter()
                .all(|(measure, it)| measure.is_zero_without_rows() && passes_zero(it))
    }

    /// Whether that is sure to matter, whatever the figures are.
    pub(super) fn must_fill(&self) -> bool {
        let leads = self.ranks_zeros() && self.ranked_by().is_some_and(|(_, lowest)| lowest);
        self.can_fill() && (self.query.fill || leads || !self.thresholds.is_empty())
    }
}

fn passes_zero(threshold: &Threshold) -> bool {
    let bar: BigDecimal = threshold.value.parse().unwrap_or_default();
    match threshold.comparison() {
        Comparison::Greater => bar.is_negative(),
        Comparison::AtLeast => !bar.is_positive(),
        Comparison::Less => bar.is_positive(),
        Comparison::AtMost => !bar.is_negative(),
        Comparison::Equal | Comparison::Unspecified => bar.is_zero(),
    }
}

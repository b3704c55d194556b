//! Which columns decide which others, and so whether a join repeats a table's rows.

use std::collections::BTreeSet;

use super::{Origin, Rows, Span, Value};
use crate::outline::Matching;

/// The units and columns that have one value.
struct Fixed<'r> {
    units: BTreeSet<usize>,
    columns: BTreeSet<(usize, &'r str)>,
}

/// A unit of which several rows can match one row of another.
pub struct Repeater {
    pub unit: usize,
    /// The columns of its key that nothing fixes.
    pub free: Vec<String>,
}

impl Rows<'_> {
    fn units(&self) -> impl Iterator<Item = usize> {
        (0..self.parts.len()).filter(|index| self.parts[*index].unit == *index)
    }

    /// Whether a value tells apart all that the rows of its parts do. A month doesn't fix a day.
    pub fn is_exact(&self, value: &Value) -> bool {
        let bucket = |origin: &Origin| self.parts[origin.part].bucket == Some(Span::Open);
        value.span < Span::Open || value.origins.iter().all(bucket)
    }

    fn knows(&self, fixed: &Fixed, origin: &Origin) -> bool {
        fixed.units.contains(&self.parts[origin.part].unit)
            || fixed.columns.contains(&(origin.part, origin.column.as_str()))
    }

    /// All that follows from fixing these units and columns.
    fn fix<'r>(
        &'r self,
        units: BTreeSet<usize>,
        origins: impl Iterator<Item = &'r Origin>,
    ) -> Fixed<'r> {
        let place = |origin: &'r Origin| (origin.part, origin.column.as_str());
        let mut fixed = Fixed { units, columns: origins.map(place).collect() };
        loop {
            let before = fixed.units.len() + fixed.columns.len();
            for (from, to) in self.links.iter().flat_map(|(a, b)| [(a, b), (b, a)]) {
                let is_known =
                    from.origins.is_empty() || from.origins.iter().any(|it| self.knows(&fixed, it));
                if is_known && self.is_exact(to) {
                    fixed.columns.extend(to.origins.iter().map(place));
                }
            }
            for unit in self.units() {
                let mut keys = self.parts[unit].keys.iter();
                if keys.any(|key| key.iter().all(|origin| self.knows(&fixed, origin))) {
                    fixed.units.insert(unit);
                }
            }
            if fixed.units.len() + fixed.columns.len() == before {
                return fixed;
            }
        }
    }

    /// What repeats a part's rows within one group, if anything is known to.
    pub fn repeater(&self, part: usize, groups: &[Value]) -> Option<Repeater> {
        let own = &self.parts[part];
        let is_harmless = |unit: &usize| {
            let other = &self.parts[*unit];
            let is_many = other.table.zip(own.table).is_some_and(|(it, own)| it.refers_to(own));
            *unit == own.unit
                || other.matching != Matching::All
                || (other.keys.is_empty() && !is_many)
        };
        let exact = groups.iter().filter(|value| self.is_exact(value));
        let fixed =
            self.fix(self.units().filter(is_harmless).collect(), exact.flat_map(|it| &it.origins));
        let is_loose = |unit: &usize| !fixed.units.contains(unit) && !own.apart.contains(unit);
        let unit = self.units().filter(is_loose).last()?;
        let key = self.parts[unit].keys.first().into_iter().flatten();
        let free = key.filter(|origin| !self.knows(&fixed, origin)).map(|it| it.column.clone());
        let free: BTreeSet<String> = free.filter(|name| !name.is_empty()).collect();
        Some(Repeater { unit, free: free.into_iter().collect() })
    }

    /// Whether all rows with the same `values` are versions of one row of a part's table.
    pub fn identifies(&self, values: &[Value], part: usize) -> bool {
        let fixed = self.fix(BTreeSet::new(), values.iter().flat_map(|it| &it.origins));
        fixed.units.contains(&self.parts[part].unit)
    }

    /// Leaves one row for each value of `by`.
    pub(super) fn collapse(&mut self, by: &[Value]) {
        let mut key = Value::merged(by.iter().cloned()).origins;
        // In `GROUP BY id, name` the name follows from the id, and a join needn't match it.
        for origin in key.clone() {
            let rest = self.fix(BTreeSet::new(), key.iter().filter(|other| **other != origin));
            if self.knows(&rest, &origin) {
                key.remove(&origin);
            }
        }
        for (index, part) in self.parts.iter_mut().enumerate() {
            let own = by.iter().filter(|value| value.columns_of(index).next().is_some());
            part.bucket =
                own.map(|value| value.span).chain(part.bucket).max().or(Some(Span::Moment));
            (part.unit, part.matching, part.has_versions) = (0, Matching::All, false);
            (part.keys, part.apart, part.tested_early) = (Vec::new(), Vec::new(), None);
        }
        if let Some(first) = self.parts.first_mut() {
            first.keys = vec![key];
        }
    }

    /// The most time that a snapshot part's rows span within one group.
    pub fn time_spanned(&self, part: usize, groups: &[Value]) -> Span {
        let is_time = |value: &Value, index: usize| {
            let it = &self.parts[index];
            it.has_moments
                && it.table.is_some_and(|table| value.columns_of(index).any(|c| table.is_time(c)))
        };
        // Two snapshot tables that are joined on their times fix neither's.
        let varies = |value: &Value| value.origins.iter().any(|it| is_time(value, it.part));
        let own = &self.parts[part];
        let sides = self.links.iter().flat_map(|(a, b)| [(a, b), (b, a)]);
        let tied = sides.clone().filter(|(side, other)| is_time(side, part) && varies(other));
        let tied = tied.flat_map(|(_, other)| other.origins.iter().map(|origin| origin.part));
        let parts: Vec<usize> = tied.chain([part]).collect();
        let equated = sides.filter(|(_, other)| !varies(other)).map(|(side, _)| side);
        let fixing = equated.chain(groups).filter(|it| parts.iter().any(|part| is_time(it, *part)));
        let is_listed = own.table.is_some_and(|it| own.listed.iter().any(|c| it.is_time(c)));
        let span = |value: &Value| match value.span {
            span if own.bucket.is_some_and(|bucket| span <= bucket) => Span::Moment,
            Span::Open if is_listed => Span::Narrow,
            span => span,
        };
        fixing.map(span).min().unwrap_or(Span::Open)
    }
}

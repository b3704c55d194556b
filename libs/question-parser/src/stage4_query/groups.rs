//! The dimensions and the unit of time to group by.

use super::builder::Builder;
use crate::stage3_clauses::{Axis, Checked, Derivation, Group, Mention, require};
use crate::words::{self, Aggregate, List, Role};

impl Builder<'_> {
    pub(super) fn groups(&mut self) -> Checked {
        let clauses = self.clauses;
        let adds =
            clauses.has(Role::Also) || clauses.has(Role::That) && clauses.has(Role::Breakdown);
        let mut dimensions = Vec::new();
        let mut grains = Vec::new();
        for group in &clauses.groups {
            // In "over 60 minutes", the noun says what the number counts.
            if let Some(bound) = clauses.bounds.iter().find(|bound| bound.at.end == group.at.start)
            {
                let noun = &self.input.tokens[group.at.start];
                let unit = self.metric_of(bound.mention).and_then(|metric| metric.unit.as_ref());
                let is_unit = unit.is_some_and(|unit| {
                    unit.trim_end_matches('s') == noun.word.trim_end_matches('s')
                });
                if group.via.is_none() {
                    require(is_unit, "That number isn't in the metric's unit.", &group.at)?;
                    continue;
                }
            }
            match group.axis {
                Axis::Dimension(at) => dimensions.push(self.table.dimensions[at].name.clone()),
                Axis::Time(grain) => grains.push(grain),
            }
            require(grains.len() <= 1, "I can group by only one unit of time.", &group.at)?;
            // "Revenue per customer" may be one average.
            let individual = words::is_in(List::Individuals, &self.input.tokens[group.at.end - 1])
                || self.is_rows(group);
            // So may "average orders per customer per month".
            let is_twice_over = clauses.mentions.iter().any(|mention| match mention.derivation {
                Some(Derivation::OverGroups { axis: Axis::Time(_), .. }) => individual,
                Some(Derivation::OverGroups { .. }) => matches!(group.axis, Axis::Time(_)),
                _ => false,
            });
            self.tentative |= group.via == Some(Role::Per) && is_twice_over;
            let bare = clauses.mentions.iter().all(|mention| mention.aggregates.is_empty());
            self.tentative |= group.via == Some(Role::Per)
                && individual
                && bare
                && self.measured().any(|metric| metric.kind.adds_up());
        }
        if !dimensions.is_empty() {
            let earlier = if adds { std::mem::take(&mut self.query.group_by) } else { Vec::new() };
            dimensions.retain(|name| !earlier.contains(name));
            self.query.group_by = [earlier, dimensions].concat();
        }
        if let Some(grain) = grains.first() {
            self.query.set_grain(*grain);
        }
        Ok(())
    }

    /// A dimension with no "by" must be what is ranked, bounded or listed with its figures.
    pub(super) fn check_subjects(&self) -> Checked {
        let (clauses, query) = (self.clauses, &self.query);
        let ranked = !clauses.bounds.is_empty() || query.drivers || query.order.is_some();
        for group in clauses.groups.iter().filter(|group| group.via.is_none()) {
            let counts = |mention: &Mention| {
                let first = mention.words.first().map_or(usize::MAX, |word| word.at.start);
                mention.aggregates.contains(&Aggregate::Count)
                    && (mention.at.start..first).contains(&group.at.start)
            };
            // "Parcels over 10 kg by depot" are to be counted, not each given a line.
            let splits_rows = self.is_rows(group) && clauses.groups.len() > 1;
            // "By seller region" is one dimension.
            let goes_on = clauses.groups.iter().any(|other| {
                other.at.end == group.at.start && matches!(other.axis, Axis::Dimension(_))
            }) || self.is_listed_metric(group);
            let holds = (ranked || self.is_listed(group))
                && !splits_rows
                && !goes_on
                && !clauses.mentions.iter().any(counts);
            require(holds, "I can't tell whether to count, list or group by that.", &group.at)?;
        }
        Ok(())
    }

    /// "Orders and refunds" are two metrics, though each refund has an order to group by.
    fn is_listed_metric(&self, group: &Group) -> bool {
        let clauses = self.clauses;
        let is_related =
            matches!(group.axis, Axis::Dimension(at) if self.table.dimensions[at].source.is_some());
        let is_metric = (is_related || self.is_rows(group))
            && self.input.vocabulary.is_metric(&self.input.tokens[group.at.clone()]);
        let mut later = clauses.mentions.iter().filter(|mention| mention.at.start > group.at.end);
        let is_theirs = later.next().is_some_and(|mention| {
            words::has(List::Possessives, &self.input.tokens[mention.at.start - 1].word)
        });
        let mut connectors = clauses.keywords.iter().filter(|(role, _)| role.is_connector());
        is_metric
            && connectors.any(|(role, at)| {
                at.start == group.at.end && !is_theirs
                    || at.end == group.at.start && *role != Role::Comma
            })
    }

    /// "The countries and their revenue", but not "countries with revenue".
    fn is_listed(&self, group: &Group) -> bool {
        let clauses = self.clauses;
        let mut next = clauses.keywords.iter().filter(|(_, at)| at.start == group.at.end);
        let mut figures = clauses.mentions.iter().filter(|mention| mention.at.start > group.at.end);
        let is_joined = match next.next() {
            Some((Role::And | Role::Comma, _)) => figures.next().is_some(),
            Some((Role::With, _)) => figures.any(|figure| figure.article == Some(Role::Article)),
            _ => false,
        };
        !self.is_rows(group) && (is_joined || clauses.has(Role::Breakdown))
    }

    pub(super) fn is_rows(&self, group: &Group) -> bool {
        self.table.heads.contains(&self.input.tokens[group.at.end - 1].root)
    }
}

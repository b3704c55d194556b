//! The dimensions and the unit of time to group by.

use super::Builder;
use crate::draft::{Axis, Checked, Group, Mention, require};
use crate::vocabulary::is_in;
use crate::words::{Aggregate, Role};

impl Builder<'_> {
    pub(super) fn groups(&mut self) -> Checked {
        let draft = self.draft;
        let adds = draft.has(Role::Also) || draft.has(Role::That) && draft.has(Role::Breakdown);
        let mut dimensions = Vec::new();
        let mut grains = Vec::new();
        for group in &draft.groups {
            // In "over 60 minutes", the noun says what the number counts.
            if let Some(bound) = draft.bounds.iter().find(|bound| bound.at.end == group.at.start) {
                let noun = &self.reader.tokens[group.at.start];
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
            let individual =
                is_in("individuals", &self.reader.tokens[group.at.end - 1]) || self.is_rows(group);
            let bare = draft.mentions.iter().all(|mention| mention.aggregates.is_empty());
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
    pub(super) fn subjects(&self) -> Checked {
        let (draft, query) = (self.draft, &self.query);
        let ranked = !draft.bounds.is_empty() || query.drivers || query.order.is_some();
        for group in draft.groups.iter().filter(|group| group.via.is_none()) {
            let counts = |mention: &Mention| {
                let first = mention.words.first().map_or(usize::MAX, |word| word.at.start);
                mention.aggregates.contains(&Aggregate::Count)
                    && (mention.at.start..first).contains(&group.at.start)
            };
            // "Parcels over 10 kg by depot" are to be counted, not each given a line.
            let splits_rows = self.is_rows(group) && draft.groups.len() > 1;
            let holds = (ranked || self.is_listed(group))
                && !splits_rows
                && !draft.mentions.iter().any(counts);
            require(holds, "I can't tell whether to count, list or group by that.", &group.at)?;
        }
        Ok(())
    }

    /// "The countries and their revenue", but not "countries with revenue".
    fn is_listed(&self, group: &Group) -> bool {
        let draft = self.draft;
        let mut next = draft.marks.iter().filter(|(_, at)| at.start == group.at.end);
        let mut figures = draft.mentions.iter().filter(|mention| mention.at.start > group.at.end);
        let is_joined = match next.next() {
            Some((Role::And | Role::Comma, _)) => figures.next().is_some(),
            Some((Role::With, _)) => figures.any(|figure| figure.article == Some(Role::Article)),
            _ => false,
        };
        !self.is_rows(group) && (is_joined || draft.has(Role::Breakdown))
    }

    fn is_rows(&self, group: &Group) -> bool {
        self.table.heads.contains(&self.reader.tokens[group.at.end - 1].root)
    }
}

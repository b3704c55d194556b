//! The metrics that the mentions name or imply.

use plumbline_context::Better;

use super::builder::Builder;
use super::metric_names::names_rows;
use super::pronouns::selects;
use crate::stage3_clauses::{Checked, Mention, Selection, require};
use crate::vocabulary::{MetricWords, Sense};
use crate::words::{self, Aggregate, Role, Superlative};

impl<'a> Builder<'a> {
    pub(super) fn metrics(&mut self) -> Checked {
        let clauses = self.clauses;
        // "Cancelled orders and all orders" are two figures, with different filters.
        let may_restate = clauses.rank.is_some()
            || !clauses.bounds.is_empty()
            || clauses.conditions().next().is_none();
        let mut named: Vec<String> = Vec::new();
        for (mention, fit) in clauses.mentions.iter().zip(self.fits) {
            let Some(fit) = fit else { continue };
            require(!self.is_owner(mention), "I can't tell whether to count those.", &mention.at)?;
            let id = &self.metric(fit).id;
            if named.contains(id) {
                let why = "I can't give one metric under two conditions.";
                require(may_restate || mention.orders, why, &mention.at)?;
            } else {
                named.push(id.clone());
            }
        }
        if named.is_empty() {
            named.extend(self.implied_count().map(|metric| metric.id.clone()));
        }
        if !named.is_empty() {
            self.replace_metrics(named)?;
        }
        for (mention, _) in clauses.mentions.iter().zip(self.fits).filter(|(_, fit)| fit.is_none())
        {
            require(self.refers_back(mention), "No metric is defined as that.", &mention.at)?;
        }
        require(!self.query.metrics.is_empty(), "The question names no metric.", &(0..0))
    }

    /// After "revenue from German buyers", "what about French buyers?" asks for no count of buyers.
    fn is_owner(&self, mention: &Mention) -> bool {
        let [noun] = &mention.words[..] else { return false };
        let senses = self.table.phrases.get(&words::key(&self.input.tokens[noun.at.clone()]));
        self.follows
            && mention.aggregates.is_empty()
            && senses.into_iter().flatten().any(|(sense, _)| matches!(sense, Sense::Owner(_)))
            && self
                .clauses
                .selections
                .iter()
                .any(|it| !self.table.dimensions[it.value.dimension].path.is_empty())
    }

    /// Whether words that name no metric stand for the query's, as in "…, and how many?"
    fn refers_back(&self, mention: &Mention) -> bool {
        let clauses = self.clauses;
        let is_empty =
            mention.words.is_empty() || self.ranks_by_rows() && names_rows(mention, self.table);
        let fits =
            |metric: &MetricWords| mention.aggregates.iter().all(|word| metric.accepts(*word));
        // "How many countries had…" counts groups, and "how many laptops were ordered" laptops.
        let mut subjects = clauses.groups.iter().filter(|group| group.via.is_none());
        let counts_groups =
            !mention.orders && subjects.any(|group| group.at.start >= mention.at.end);
        let has_named = self.fits.iter().any(Option::is_some);
        let counts_value = has_named && clauses.conditions().any(|at| at.start == mention.at.end);
        let is_only = self.query.metrics.len() == 1 && self.measured().all(fits);
        is_empty && mention.derivation.is_none() && is_only && !counts_groups && !counts_value
    }

    fn replace_metrics(&mut self, named: Vec<String>) -> Checked {
        let only_qualifies = self.clauses.mentions.iter().enumerate().all(|(at, mention)| {
            mention.orders || self.clauses.bounds.iter().any(|bound| bound.mention == at)
        });
        // After a ranking, "their revenue" is that of the same ones.
        let refers = !self.clauses.pronouns.is_empty()
            && selects(&self.query)
            && self.query.rows_of.is_empty();
        if self.follows && (self.clauses.has(Role::Also) || only_qualifies || refers) {
            let new: Vec<_> =
                named.into_iter().filter(|id| !self.query.metrics.contains(id)).collect();
            self.query.metrics.extend(new);
            return Ok(());
        }
        if let Some(order) =
            self.query.order.as_mut().filter(|order| self.query.metrics.contains(&order.by))
        {
            // The earlier ranking may have been of the best, which is now at the other end.
            let is_lower = |name: &str| {
                let metric = self
                    .input
                    .vocabulary
                    .tables
                    .iter()
                    .find_map(|table| Some(&table.metrics[table.metric(name)?]));
                metric.is_some_and(|metric| metric.better == Some(Better::Lower))
            };
            let holds = self.clauses.rank.is_some() || is_lower(&order.by) == is_lower(&named[0]);
            require(holds, "I can't tell which end of that metric to rank from.", &(0..0))?;
            order.by.clone_from(&named[0]);
        }
        self.query.metrics = named;
        Ok(())
    }

    fn ranks_by_rows(&self) -> bool {
        self.clauses.rank.as_ref().is_some_and(|rank| rank.kind == Superlative::Commonest)
    }

    /// "The most common reason" and "how many refunds" count rows without naming a metric.
    fn implied_count(&self) -> Option<&'a MetricWords> {
        let is_kind =
            |selection: &&Selection| self.table.dimensions[selection.value.dimension].kind_of_row;
        let mut kinds = self.clauses.selections.iter().filter(is_kind);
        let counts_kind = match &self.clauses.mentions[..] {
            [only] if only.aggregates.contains(&Aggregate::Count) => {
                kinds.any(|selection| selection.at.start == only.at.end)
            }
            _ => false,
        };
        let wanted = counts_kind || self.ranks_by_rows();
        self.table.metrics.iter().find(|metric| wanted && metric.counts_rows && !metric.is_formula)
    }
}

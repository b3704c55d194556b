//! What a follow-up's pronouns refer to, and whether the query keeps hold of it.

use plumbline_proto::{Grain, MetricQuery};

use super::builder::{Builder, has_conditions};
use super::row_conditions::conjuncts;
use crate::period::Length;
use crate::stage3_clauses::{Axis, Checked, Pronoun, require};
use crate::vocabulary::{Kind, MetricWords};
use crate::words::{Aggregate, Role};

const NO_ANTECEDENT: &str = "I can't tell what that refers to. Ask the question in full.";
const LOST: &str =
    "I can't keep to the same rows as the previous answer. Ask the question in full.";

/// Whether a query keeps only some of its groups, which only its result names.
pub fn selects(query: &MetricQuery) -> bool {
    query.limit > 0 || !query.thresholds.is_empty()
}

impl Builder<'_> {
    pub(super) fn check_pronouns(&self) -> Checked {
        let Some(base) = self.base else {
            let first = self.clauses.pronouns.first();
            return first.map_or(Ok(()), |pronoun| require(false, NO_ANTECEDENT, &pronoun.at));
        };
        for pronoun in &self.clauses.pronouns {
            require(self.has_antecedent(pronoun, base), NO_ANTECEDENT, &pronoun.at)?;
            let holds = self.keeps_selection(base)
                && (!pronoun.plural || self.keeps_counted(base))
                && (!pronoun.partitive || self.is_part_of(base));
            require(holds, LOST, &pronoun.at)?;
        }
        // A period could be that of the rows, or that in which they had no orders.
        let dates_referred = base.r#where.contains("related(")
            && (base.period != self.query.period || base.grain != self.query.grain);
        require(!dates_referred, LOST, &self.everything())?;
        self.check_widening(base)
    }

    fn earlier_metrics(&self, base: &MetricQuery) -> Vec<&MetricWords> {
        let table = self.input.vocabulary.table_of(base).unwrap_or(self.table);
        let declared = |name: &str| Some(&table.metrics[table.metric(name)?]);
        base.metrics.iter().filter_map(|name| declared(name).or(self.named(name))).collect()
    }

    fn has_antecedent(&self, pronoun: &Pronoun, base: &MetricQuery) -> bool {
        let mut kept = base.filters.iter().filter(|filter| !filter.exclude);
        match pronoun.axis {
            Some(Axis::Dimension(at)) => {
                let name = &self.table.dimensions[at].name;
                base.group_by.contains(name) || kept.any(|filter| filter.dimension == *name)
            }
            Some(Axis::Time(unit)) => {
                let span = base.period.as_ref().and_then(|period| self.input.clock.span_of(period));
                base.grain() == unit || span.is_some_and(|span| span.length == Length::of(1, unit))
            }
            None if pronoun.plural || self.input.tokens[pronoun.at.start].word == "there" => {
                let counts = |metric: &&MetricWords| metric.kind.counts() || metric.quantity;
                kept.next().is_some()
                    || !(base.group_by.is_empty()
                        && base.segments.is_empty()
                        && base.r#where.is_empty()
                        && base.rows_of.is_empty())
                    || base.grain() != Grain::Unspecified
                    || pronoun.plural && self.earlier_metrics(base).iter().any(counts)
            }
            None => true,
        }
    }

    /// Another period, filter or order would make "the top three" other ones.
    fn keeps_selection(&self, base: &MetricQuery) -> bool {
        let chosen = |query: &MetricQuery| {
            let mut chosen = MetricQuery { metrics: Vec::new(), share: false, ..query.clone() };
            if base.limit == 0 {
                (chosen.order, chosen.limit) = (None, 0);
            }
            chosen
        };
        !selects(base) || chosen(base) == chosen(&self.query)
    }

    /// "They" may be the things that were counted, which another metric's rows need not be.
    fn keeps_counted(&self, base: &MetricQuery) -> bool {
        let query = &self.query;
        let same_rows = (&query.filters, &query.segments, &query.r#where, &query.period)
            == (&base.filters, &base.segments, &base.r#where, &base.period);
        let has_groups = !base.group_by.is_empty() && query.group_by == base.group_by;
        let holds = |counted: &&MetricWords| {
            let is_kept = |metric: &MetricWords| {
                metric.filter.contains(&counted.filter) && metric.time_words == counted.time_words
            };
            self.table.metric(&counted.id).is_some()
                && self.measured().all(is_kept)
                && query.period == base.period
                && (counted.kind == Kind::Count
                    || counted.counts_rows
                    || same_rows
                    || !has_conditions(base) && query.metrics == base.metrics)
        };
        let earlier = self.earlier_metrics(base);
        has_groups && same_rows || earlier.iter().filter(|metric| metric.kind.counts()).all(holds)
    }

    /// "Of them" narrows the previous rows, and replaces none of their conditions.
    fn is_part_of(&self, base: &MetricQuery) -> bool {
        let (query, clock) = (&self.query, self.input.clock);
        let narrows = base.filters.iter().all(|old| {
            let mut new = query
                .filters
                .iter()
                .filter(|new| (&new.dimension, new.exclude) == (&old.dimension, old.exclude));
            new.any(|new| {
                let (part, whole) = if old.exclude { (old, new) } else { (new, old) };
                part.values.iter().all(|value| whole.values.contains(value))
            })
        });
        let span = |query: &MetricQuery| {
            query.period.as_ref().and_then(|period| clock.span_of(period)).unwrap_or_default()
        };
        let (old, new) = (span(base), span(query));
        let is_within = old.start <= new.start
            && old.end.is_none_or(|end| new.end.is_some_and(|own| own <= end));
        // A share's total leaves out every filter, the earlier ones too.
        let is_its_total = !has_conditions(base) || !query.group_by.is_empty();
        let keeps =
            conjuncts(&base.r#where).iter().all(|it| conjuncts(&query.r#where).contains(it));
        narrows
            && keeps
            && is_within
            && (!query.share || is_its_total && query.period == base.period)
    }

    /// "And overall?" asks to drop something, but doesn't say what.
    fn check_widening(&self, base: &MetricQuery) -> Checked {
        let (clauses, query) = (self.clauses, &self.query);
        let is_all = |at: &usize| {
            let word = &self.input.tokens[*at].word;
            let mut nouns = clauses.mentions.iter().flat_map(|mention| &mention.words);
            word == "all"
                && nouns.any(|noun| noun.at.start <= at + 3 && noun.at.start > *at)
                && clauses.pronouns.is_empty()
        };
        let totals = clauses
            .mentions
            .iter()
            .filter(|it| it.words.is_empty() && it.aggregates == [Aggregate::Total] && !it.orders);
        let mut wide = clauses
            .starts(Role::Article)
            .filter(is_all)
            .chain(clauses.starts(Role::Overall))
            .chain(clauses.starts(Role::Whole))
            .chain(totals.map(|it| it.at.start));
        let inherits = base.filters.iter().any(|filter| query.filters.contains(filter))
            || !base.segments.is_empty()
            || !base.r#where.is_empty()
            || base.group_by.iter().any(|name| query.group_by.contains(name))
            || base.grain() != Grain::Unspecified && base.grain() == query.grain();
        let why = "I can't tell which of the earlier conditions to drop. Ask the question in full.";
        match wide.next().filter(|_| (inherits || query == base) && !clauses.has(Role::Share)) {
            Some(at) => require(false, why, &(at..at + 1)),
            None => Ok(()),
        }
    }
}

//! The query while the steps of this stage fill it in.

use std::ops::Range;

use plumbline_proto::MetricQuery;

use super::metric_names::Fit;
use super::row_conditions::WEEKDAY;
use super::series::Series;
use crate::period::When;
use crate::stage1_input::Input;
use crate::stage3_clauses::{Clauses, Group};
use crate::vocabulary::{MetricWords, TableWords};
use crate::words::Token;

pub struct Builder<'a> {
    pub input: &'a Input<'a>,
    pub table: &'a TableWords,
    pub clauses: &'a Clauses,
    /// For each mention, the metric that it names, if it names one.
    pub fits: &'a [Option<Fit>],
    /// The figures that the mentions or the earlier query make from the table's metrics.
    pub made: &'a [MetricWords],
    /// The period of a condition such as "with no orders", which is no longer among the clauses.
    pub referred_period: Option<&'a (When, Range<usize>)>,
    pub series: Option<Series>,
    /// Whether the query starts from the previous one.
    pub follows: bool,
    pub base: Option<&'a MetricQuery>,
    pub query: MetricQuery,
    pub tentative: bool,
    pub doubt: Option<&'static str>,
    /// Which way to take at a fork, and whether there was one.
    pub second_way: bool,
    pub forked: bool,
}

impl<'a> Builder<'a> {
    /// Leaves the reading to be confirmed, and says why.
    pub fn doubt(&mut self, why: &'static str) {
        self.tentative = true;
        self.doubt.get_or_insert(why);
    }

    /// Leaves the asker to choose between two ways. The query is built once for each.
    pub fn fork(&mut self, why: &'static str) -> bool {
        self.doubt(why);
        self.forked = true;
        self.second_way
    }

    pub fn everything(&self) -> Range<usize> {
        0..self.input.tokens.len()
    }

    /// The metrics of the query so far.
    pub fn measured(&self) -> impl Iterator<Item = &'a MetricWords> + '_ {
        self.query.metrics.iter().filter_map(|name| self.named(name))
    }

    /// The same, but with the declared metric in place of each figure that is made from one.
    pub fn declared(&self) -> impl Iterator<Item = &'a MetricWords> + '_ {
        self.measured().map(|metric| self.base_of(metric))
    }

    pub fn base_of(&self, metric: &'a MetricWords) -> &'a MetricWords {
        metric.base.map_or(metric, |at| &self.table.metrics[at])
    }

    pub fn named(&self, name: &str) -> Option<&'a MetricWords> {
        let declared = self.table.metric(name).map(|at| &self.table.metrics[at]);
        declared.or_else(|| self.made.iter().find(|figure| figure.id == name))
    }

    pub fn metric(&self, fit: &Fit) -> &'a MetricWords {
        let declared = &self.table.metrics;
        declared.get(fit.metric).unwrap_or_else(|| &self.made[fit.metric - declared.len()])
    }

    /// Whether the rows' time matters in another way than through the period and the grain.
    pub fn reads_time(&self) -> bool {
        self.series.is_some()
            || self.groups_by_part_of_time()
            || self.query.r#where.contains(WEEKDAY)
            || self.measured().any(|metric| metric.over_unit.is_some())
    }

    pub fn groups_by_part_of_time(&self) -> bool {
        self.query
            .group_by
            .iter()
            .any(|name| self.table.dimension(name).is_some_and(|it| it.of_time))
    }

    /// The metric of a mention. One with no words of its own, as in "sorted by count", is the first.
    pub fn metric_of(&self, mention: usize) -> Option<&'a MetricWords> {
        let named = self.fits.get(mention).copied().flatten();
        named.map(|fit| self.metric(&fit)).or_else(|| self.measured().next())
    }
}

/// Whether a group comes after "each", "each of the" or "every".
pub fn says_each(tokens: &[Token], group: &Group) -> bool {
    let mut before = tokens[..group.at.start].iter().rev().map(|token| token.word.as_str());
    matches!(before.find(|word| !matches!(*word, "of" | "the")), Some("each" | "every"))
}

/// Whether a query leaves out rows by anything but their time.
pub fn has_conditions(query: &MetricQuery) -> bool {
    !(query.filters.is_empty() && query.segments.is_empty() && query.r#where.is_empty())
}

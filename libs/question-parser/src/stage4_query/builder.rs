//! The query while the steps of this stage fill it in.

use std::ops::Range;

use plumbline_proto::MetricQuery;

use super::metric_names::Fit;
use crate::stage1_input::Input;
use crate::stage3_clauses::Clauses;
use crate::vocabulary::{MetricWords, TableWords};

pub struct Builder<'a> {
    pub input: &'a Input<'a>,
    pub table: &'a TableWords,
    pub clauses: &'a Clauses,
    /// For each mention, the metric that it names, if it names one.
    pub fits: &'a [Option<Fit>],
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
        let table = self.table;
        self.query.metrics.iter().filter_map(move |name| Some(&table.metrics[table.metric(name)?]))
    }

    /// The metric of a mention. One with no words of its own, as in "sorted by count", is the first.
    pub fn metric_of(&self, mention: usize) -> Option<&'a MetricWords> {
        let named = self.fits.get(mention).copied().flatten();
        named.map(|fit| &self.table.metrics[fit.metric]).or_else(|| self.measured().next())
    }
}

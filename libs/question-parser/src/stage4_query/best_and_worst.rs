//! Which end of a ranking "best" and "worst" are.

use plumbline_context::Better;

use super::builder::Builder;
use crate::stage3_clauses::Rank;
use crate::vocabulary::MetricWords;
use crate::words::{self, List, Superlative, tokenize};

impl Builder<'_> {
    /// Whether a ranking starts with the lowest figure.
    pub(super) fn is_ascending(&mut self, rank: &Rank, metric: &MetricWords) -> bool {
        if rank.kind != Superlative::Best {
            return rank.ascending;
        }
        // More orders are better, but more cancelled orders are not.
        let kept = self.query.filters.iter().filter(|filter| !filter.exclude);
        let mut conditions = kept.flat_map(|filter| &filter.values).chain(&self.query.segments);
        let is_adverse = conditions
            .any(|text| tokenize(text).iter().any(|word| words::is_in(List::Adverse, word)));
        match metric.better {
            Some(Better::Lower) => !rank.ascending,
            Some(Better::Higher) if !is_adverse => rank.ascending,
            _ => self.fork(
                "I can't tell whether higher or lower is better here. A metric's `better` can say so.",
            ),
        }
    }
}

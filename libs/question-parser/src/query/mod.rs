//! From a draft to a query. Whatever the query can't express, or might express wrongly, is refused.

mod direction;
mod events;
mod filters;
mod groups;
mod levels;
mod metrics;
mod order;
mod periods;
mod references;
mod rows;
mod share;
mod terms;
mod timing;
mod whole;

use std::ops::Range;

use plumbline_proto::MetricQuery;

use crate::draft::{Checked, Draft};
use crate::mention::{self, Fit};
use crate::reader::Reader;
use crate::vocabulary::{MetricWords, Naming, TableWords};
use crate::words::Role;

/// The combinations of metrics that are tried for one draft.
const MOST_COMBINATIONS: usize = 16;
/// What a reading costs that names no metric.
const UNNAMED: u32 = 9;

/// One reading of a question about one table.
#[derive(Clone, Debug, Default)]
pub struct Built {
    pub query: MetricQuery,
    pub cost: u32,
    /// The asker has to confirm it.
    pub tentative: bool,
    /// Why, if more can be said than that it might be meant.
    pub doubt: Option<&'static str>,
    /// It had to take one of two ways to go on.
    pub forked: bool,
    /// It passed over a word that the data may hold as a value.
    pub loose: bool,
    /// The loosest way in which it names a metric.
    pub naming: Naming,
    /// The verbs and implied words that it takes to add nothing, with a bit for each token.
    pub passed: u64,
    /// The metric that each mention named.
    pub named: Vec<(Range<usize>, String)>,
}

struct Builder<'a> {
    reader: &'a Reader<'a>,
    table: &'a TableWords,
    draft: &'a Draft,
    /// For each mention, the metric that it names, if it names one.
    fits: &'a [Option<Fit>],
    /// Whether the query starts from the previous one.
    follows: bool,
    base: Option<&'a MetricQuery>,
    query: MetricQuery,
    tentative: bool,
    doubt: Option<&'static str>,
    /// Which way to take at a fork, and whether there was one.
    second_way: bool,
    forked: bool,
}

/// Every query that a draft can stand for. A follow-up changes `base`.
pub fn build(
    reader: &Reader,
    table: &TableWords,
    draft: &Draft,
    base: Option<&MetricQuery>,
) -> Vec<Checked<Built>> {
    let mut combinations: Vec<Vec<Option<Fit>>> = vec![Vec::new()];
    for mention in &draft.mentions {
        let mut fits: Vec<_> =
            mention::fits(mention, reader, table).into_iter().map(Some).collect();
        if fits.is_empty() {
            fits.push(None);
        }
        let longer = combinations
            .iter()
            .flat_map(|start| fits.iter().map(move |fit| [&start[..], &[*fit]].concat()));
        combinations = longer.take(MOST_COMBINATIONS).collect();
    }
    if let Some(rate) = share::rate(draft, table) {
        combinations = vec![vec![Some(rate)]];
    }
    let build = |fits, second_way| {
        let builder = Builder {
            reader,
            table,
            draft,
            fits,
            follows: base.is_some(),
            base,
            query: base.cloned().unwrap_or_default(),
            tentative: false,
            doubt: None,
            second_way,
            forked: false,
        };
        builder.finish()
    };
    let mut all = Vec::new();
    for fits in &combinations {
        let first = build(fits, false);
        let forked = first.as_ref().is_ok_and(|built| built.forked);
        all.push(first);
        all.extend(forked.then(|| build(fits, true)));
    }
    all
}

impl<'a> Builder<'a> {
    fn finish(mut self) -> Checked<Built> {
        if !self.rows()? {
            self.metrics()?;
        }
        self.groups()?;
        self.filters()?;
        self.periods()?;
        self.term_grain()?;
        self.events()?;
        self.levels()?;
        self.thresholds()?;
        self.order()?;
        self.share()?;
        self.subjects()?;
        self.check_list()?;
        self.references()?;
        self.whole()?;
        // A list of invoices needn't ask which metric "invoices" is.
        let matters = |fit: &&Fit| {
            !fit.tentative || self.query.metrics.contains(&self.table.metrics[fit.metric].id)
        };
        let fits = || self.fits.iter().flatten().filter(matters);
        let named = self.draft.mentions.iter().zip(self.fits);
        let named = named.filter_map(|(mention, fit)| {
            Some((mention.at.clone(), self.table.metrics[(*fit)?.metric].id.clone()))
        });
        let verbs = self.draft.marks.iter().filter(|(role, _)| *role == Role::Verb);
        let verbs = verbs.map(|(_, at)| 1 << at.start);
        Ok(Built {
            cost: fits().map(|fit| fit.cost).sum::<u32>()
                + UNNAMED * u32::from(fits().next().is_none()),
            tentative: self.tentative || fits().any(|fit| fit.tentative),
            doubt: self.doubt,
            forked: self.forked,
            loose: self.draft.loose || fits().any(|fit| fit.loose),
            naming: fits().map(|fit| fit.naming).max().unwrap_or_default(),
            passed: verbs.chain(fits().map(|fit| fit.passed)).fold(0, |all, bits| all | bits),
            named: named.collect(),
            query: self.query,
        })
    }

    /// Leaves the reading to be confirmed, and says why.
    fn doubt(&mut self, why: &'static str) {
        self.tentative = true;
        self.doubt.get_or_insert(why);
    }

    /// Leaves the asker to choose between two ways. The query is built once for each.
    fn fork(&mut self, why: &'static str) -> bool {
        self.doubt(why);
        self.forked = true;
        self.second_way
    }

    fn everything(&self) -> Range<usize> {
        0..self.reader.tokens.len()
    }

    /// The metrics of the query so far.
    fn measured(&self) -> impl Iterator<Item = &'a MetricWords> + '_ {
        let table = self.table;
        self.query.metrics.iter().filter_map(move |name| Some(&table.metrics[table.metric(name)?]))
    }

    /// The metric of a mention. One with no words of its own, as in "sorted by count", is the first.
    fn metric_of(&self, mention: usize) -> Option<&'a MetricWords> {
        let named = self.fits.get(mention).copied().flatten();
        named.map(|fit| &self.table.metrics[fit.metric]).or_else(|| self.measured().next())
    }
}

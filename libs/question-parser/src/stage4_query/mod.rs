//! Stage 4: from [`Clauses`] to [`Proposal`]s. Whatever a query can't express, or might express
//! wrongly, is refused. `Builder::finish` lists the steps in order.

mod best_and_worst;
mod builder;
mod events;
mod filters;
mod final_checks;
mod groups;
mod levels;
mod metric_names;
mod metrics;
mod order;
mod periods;
mod pronouns;
mod rows;
mod share;
mod term_grain;
mod time_checks;

use std::ops::Range;

use plumbline_proto::MetricQuery;

use self::builder::Builder;
use self::metric_names::Fit;
use crate::stage1_input::Input;
use crate::stage3_clauses::{Checked, Clauses};
use crate::vocabulary::{Naming, TableWords};
use crate::words::Role;

/// The combinations of metrics that are tried for one set of clauses.
const MOST_COMBINATIONS: usize = 16;
/// What a reading costs that names no metric.
const UNNAMED: u32 = 9;

/// One reading of a question about one table.
#[derive(Clone, Debug, Default)]
pub struct Proposal {
    pub query: MetricQuery,
    pub cost: u32,
    /// The asker has to confirm it.
    pub tentative: bool,
    /// Why, if more can be said than that it might be meant.
    pub doubt: Option<&'static str>,
    /// It had to take one of two ways to go on.
    pub forked: bool,
    /// It ignored a word that the data may hold as a value.
    pub needs_lookup: bool,
    /// The loosest way in which it names a metric.
    pub naming: Naming,
    /// The verbs and implied words that it takes to add nothing, with a bit for each token.
    pub ignored: u64,
    /// The metric that each mention named.
    pub named: Vec<(Range<usize>, String)>,
}

/// Every query that the clauses can stand for. A follow-up changes `base`.
pub fn build(
    input: &Input,
    table: &TableWords,
    clauses: &Clauses,
    base: Option<&MetricQuery>,
) -> Vec<Checked<Proposal>> {
    let mut combinations: Vec<Vec<Option<Fit>>> = vec![Vec::new()];
    for mention in &clauses.mentions {
        let mut fits: Vec<_> =
            metric_names::fits(mention, input, table).into_iter().map(Some).collect();
        if fits.is_empty() {
            fits.push(None);
        }
        let longer = combinations
            .iter()
            .flat_map(|start| fits.iter().map(move |fit| [&start[..], &[*fit]].concat()));
        combinations = longer.take(MOST_COMBINATIONS).collect();
    }
    if let Some(rate) = share::rate(clauses, table) {
        combinations = vec![vec![Some(rate)]];
    }
    let build = |fits, second_way| {
        let builder = Builder {
            input,
            table,
            clauses,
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
        let forked = first.as_ref().is_ok_and(|proposal| proposal.forked);
        all.push(first);
        all.extend(forked.then(|| build(fits, true)));
    }
    all
}

impl Builder<'_> {
    fn finish(mut self) -> Checked<Proposal> {
        // Each step may rely on what the steps above it have put into the query.
        if !self.rows()? {
            self.metrics()?;
        }
        self.groups()?;
        self.filters()?;
        self.periods()?;
        self.term_grain()?;
        self.check_events()?;
        self.check_levels()?;
        self.thresholds()?;
        self.order()?;
        self.share()?;
        self.check_subjects()?;
        self.check_list()?;
        self.check_pronouns()?;
        self.final_checks()?;
        Ok(self.proposal())
    }

    fn proposal(self) -> Proposal {
        // A list of invoices needn't ask which metric "invoices" is.
        let matters = |fit: &&Fit| {
            !fit.tentative || self.query.metrics.contains(&self.table.metrics[fit.metric].id)
        };
        let fits = || self.fits.iter().flatten().filter(matters);
        let named = self.clauses.mentions.iter().zip(self.fits);
        let named = named.filter_map(|(mention, fit)| {
            Some((mention.at.clone(), self.table.metrics[(*fit)?.metric].id.clone()))
        });
        let verbs = self.clauses.keywords.iter().filter(|(role, _)| *role == Role::Verb);
        let verbs = verbs.map(|(_, at)| 1 << at.start);
        Proposal {
            cost: fits().map(|fit| fit.cost).sum::<u32>()
                + UNNAMED * u32::from(fits().next().is_none()),
            tentative: self.tentative || fits().any(|fit| fit.tentative),
            doubt: self.doubt,
            forked: self.forked,
            // "New" and "registered" may also be values.
            needs_lookup: self.clauses.has(Role::Begun) || fits().any(|fit| fit.needs_lookup),
            naming: fits().map(|fit| fit.naming).max().unwrap_or_default(),
            ignored: verbs.chain(fits().map(|fit| fit.ignored)).fold(0, |all, bits| all | bits),
            named: named.collect(),
            query: self.query,
        }
    }
}

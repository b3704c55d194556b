//! Stage 4: from [`Clauses`] to [`Proposal`]s. Whatever a query can't express, or might express
//! wrongly, is refused. `Builder::finish` lists the steps in order.

mod best_and_worst;
mod builder;
mod events;
mod figures;
mod filters;
mod final_checks;
mod groups;
mod levels;
mod metric_names;
mod metrics;
mod order;
mod other_tables;
mod periods;
mod pronouns;
mod regroup;
mod row_conditions;
mod rows;
mod series;
mod share;
mod term_grain;
mod time_checks;

use std::borrow::Cow;
use std::ops::Range;

use plumbline_proto::MetricQuery;

use self::builder::Builder;
use self::figures::Figures;
use self::metric_names::Fit;
pub use self::other_tables::{renamed, taken_apart};
pub use self::row_conditions::{WEEKDAY, conjuncts};
pub use self::series::Series;
use crate::stage1_input::Input;
use crate::stage3_clauses::{Checked, Clauses, Refusal};
use crate::vocabulary::{Figure, Naming, TableWords};
use crate::words::{self, List, Role};

/// The combinations of metrics that are tried for one set of clauses.
const MOST_COMBINATIONS: usize = 16;
/// What a reading costs that names no metric.
const UNNAMED: u32 = 9;
/// What it costs to work out a running figure, so that a metric that is declared as one wins.
const SERIES: u32 = 6;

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
    /// It uses a related table's dimension.
    pub is_joined: bool,
    /// The metric that each mention named.
    pub named: Vec<(Range<usize>, String)>,
}

/// Every query that the clauses can stand for. A follow-up changes `base`.
pub fn build<'a>(
    input: &'a Input<'a>,
    table: &'a TableWords,
    clauses: &Clauses,
    base: Option<&MetricQuery>,
) -> Vec<Checked<Proposal>> {
    if base.is_some_and(|base| !other_tables::can_follow(base, table)) {
        return vec![Err(Refusal { why: final_checks::NO_FIT, at: 0..input.tokens.len() })];
    }
    let others = regroup::alternatives(input, table, clauses);
    let all = others.iter().chain([clauses]);
    all.flat_map(|clauses| build_each(input, table, clauses, base)).collect()
}

/// One query for each combination of the metrics that the mentions could name.
fn build_each<'a>(
    input: &'a Input<'a>,
    table: &'a TableWords,
    clauses: &Clauses,
    base: Option<&MetricQuery>,
) -> Vec<Checked<Proposal>> {
    let mut clauses = Cow::Borrowed(clauses);
    let referred_period = row_conditions::period_of_referred(table, &clauses)
        .map(|at| clauses.to_mut().periods.remove(at));
    let (base, series) = base.map(|base| taken_apart(base, table)).unzip();
    let earlier = base.iter().flat_map(|base| &base.metrics);
    let made = earlier.filter_map(|text| Figure::read(text, table, input.vocabulary)).collect();
    let mut figures = Figures { input, table, made };
    let mut combinations: Vec<Vec<Option<Fit>>> = vec![Vec::new()];
    for mention in &clauses.mentions {
        let mut fits: Vec<_> = figures.fits(mention).into_iter().map(Some).collect();
        if fits.is_empty() {
            fits.push(None);
        }
        let longer = combinations
            .iter()
            .flat_map(|start| fits.iter().map(move |fit| [&start[..], &[*fit]].concat()));
        combinations = longer.take(MOST_COMBINATIONS).collect();
    }
    if let Some(rate) = share::rate(&clauses, table) {
        combinations = vec![vec![Some(rate)]];
    }
    let build = |fits, second_way| {
        let builder = Builder {
            input,
            table,
            clauses: &clauses,
            fits,
            made: &figures.made,
            referred_period: referred_period.as_ref(),
            series: series.flatten(),
            follows: base.is_some(),
            base: base.as_ref(),
            query: base.clone().unwrap_or_default(),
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
        self.row_conditions()?;
        self.windows()?;
        self.periods()?;
        self.term_grain()?;
        self.check_events()?;
        self.check_levels()?;
        self.thresholds()?;
        self.order()?;
        self.share()?;
        self.check_series()?;
        self.check_subjects()?;
        self.check_list()?;
        self.check_pronouns()?;
        self.final_checks()?;
        let is_joined = self.is_joined();
        self.tentative |= is_joined && self.is_vague();
        self.other_tables()?;
        Ok(Proposal { is_joined, ..self.proposal() })
    }

    fn is_joined(&self) -> bool {
        let mut names =
            self.query.filters.iter().map(|it| &it.dimension).chain(&self.query.group_by);
        names.any(|name| self.table.dimension(name).is_some_and(|it| it.source.is_some()))
    }

    /// In "top orders by value", nothing says that the value is that of their refunds.
    fn is_vague(&self) -> bool {
        self.clauses.mentions.iter().zip(self.fits).any(|(mention, fit)| {
            let declared = fit.and_then(|fit| self.table.metrics.get(fit.metric));
            declared.is_some_and(|metric| {
                let mut roots = mention.words.iter().map(|word| &word.root);
                !roots.any(|root| {
                    !words::has_root(List::Amounts, root)
                        && metric.names.iter().any(|name| name.words.contains(root))
                })
            })
        })
    }

    fn proposal(self) -> Proposal {
        // A list of invoices needn't ask which metric "invoices" is.
        let matters =
            |fit: &&Fit| !fit.tentative || self.query.metrics.contains(&self.metric(fit).id);
        let fits = || self.fits.iter().flatten().filter(matters);
        let named = self.clauses.mentions.iter().zip(self.fits);
        let named = named.filter_map(|(mention, fit)| {
            Some((mention.at.clone(), self.metric(fit.as_ref()?).id.clone()))
        });
        let verbs = self.clauses.keywords.iter().filter(|(role, _)| *role == Role::Verb);
        let verbs = verbs.map(|(_, at)| 1 << at.start);
        Proposal {
            cost: fits().map(|fit| fit.cost).sum::<u32>()
                + UNNAMED * u32::from(fits().next().is_none())
                + SERIES * u32::from(self.series.is_some()),
            tentative: self.tentative || fits().any(|fit| fit.tentative),
            doubt: self.doubt,
            forked: self.forked,
            // "New" and "registered" may also be values.
            needs_lookup: self.clauses.has(Role::Begun) || fits().any(|fit| fit.needs_lookup),
            naming: fits().map(|fit| fit.naming).max().unwrap_or_default(),
            ignored: verbs.chain(fits().map(|fit| fit.ignored)).fold(0, |all, bits| all | bits),
            named: named.collect(),
            is_joined: false,
            query: MetricQuery {
                metrics: self
                    .series
                    .map_or(self.query.metrics.clone(), |it| it.add_to(&self.query.metrics)),
                ..self.query.clone()
            },
        }
    }
}

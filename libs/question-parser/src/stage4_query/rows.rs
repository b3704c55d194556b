//! Questions that ask for rows: a record by its key, a list, or what is behind a figure.

use plumbline_proto::{Filter, MetricQuery};

use super::builder::Builder;
use super::metric_names::names_rows;
use crate::stage3_clauses::{Checked, require};
use crate::vocabulary::Kind;
use crate::words::Role;

impl Builder<'_> {
    /// Whether the question asks for rows. If so, the query now does.
    pub(super) fn rows(&mut self) -> Checked<bool> {
        let (clauses, table) = (self.clauses, self.table);
        if let Some((key, at)) = &clauses.record {
            let dimension = table.key.map(|at| table.dimensions[at].name.clone());
            require(dimension.is_some(), "These records have no key to find them by.", at)?;
            let dimension = dimension.unwrap_or_default();
            self.query.filters.retain(|filter| filter.dimension != dimension);
            self.query.filters.push(Filter {
                typed: false,
                dimension,
                values: vec![key.clone()],
                exclude: false,
            });
            if !clauses.mentions.is_empty() || self.follows && self.query.rows_of.is_empty() {
                return Ok(false);
            }
        } else if !self.asks_for_rows() {
            let goes_on = !self.query.rows_of.is_empty()
                && clauses.mentions.is_empty()
                && clauses.groups.is_empty();
            if !goes_on && !self.query.rows_of.is_empty() {
                self.query = MetricQuery {
                    rows_of: String::new(),
                    order: None,
                    limit: 0,
                    ..self.query.clone()
                };
            }
            return Ok(goes_on);
        }
        let why = "I can list rows, but not group, rank or bound them.";
        let plain =
            clauses.groups.is_empty() && clauses.rank.is_none() && clauses.bounds.is_empty();
        let whole = self.query.limit == 0
            && self.query.thresholds.is_empty()
            && self.query.compare_to.is_none();
        require(plain && (whole || !self.query.rows_of.is_empty()), why, &self.everything())?;
        let MetricQuery { mut metrics, filters, segments, period, .. } =
            std::mem::take(&mut self.query);
        for (mention, fit) in clauses.mentions.iter().zip(self.fits) {
            let metric = fit.map(|fit| &table.metrics[fit.metric]);
            let is_rows = names_rows(mention, table) && mention.aggregates.is_empty();
            require(
                is_rows || metric.is_some(),
                "I can't tell which rows those are.",
                &mention.at,
            )?;
            metrics.extend(
                metric
                    .filter(|metric| !is_rows || !metric.filter.is_empty())
                    .map(|metric| metric.id.clone()),
            );
        }
        require(
            self.follows || clauses.record.is_some() || !clauses.mentions.is_empty(),
            why,
            &self.everything(),
        )?;
        self.query = MetricQuery {
            rows_of: table.name.clone(),
            metrics,
            filters,
            segments,
            period,
            ..MetricQuery::default()
        };
        Ok(true)
    }

    fn asks_for_rows(&self) -> bool {
        let clauses = self.clauses;
        let lists = clauses.any(&[Role::List, Role::Latest]).is_some() && clauses.groups.is_empty();
        let of_rows = match (&clauses.mentions[..], self.fits) {
            ([], _) => self.follows && clauses.has(Role::That),
            ([only], [fit]) => {
                let counts =
                    fit.is_some_and(|fit| self.table.metrics[fit.metric].kind == Kind::Count);
                only.aggregates.is_empty() && (counts || names_rows(only, self.table))
            }
            _ => false,
        };
        clauses.any(&[Role::Rows, Role::Behind]).is_some() && !self.counts_rows()
            || lists && of_rows
    }

    /// "How many order records" is a count.
    fn counts_rows(&self) -> bool {
        !self.clauses.has(Role::Behind)
            && self.clauses.mentions.iter().any(|mention| !mention.aggregates.is_empty())
    }

    /// "List the customers" isn't answered by their number.
    pub(super) fn check_list(&self) -> Checked {
        let Some(at) = self.clauses.keyword(Role::List) else { return Ok(()) };
        let bare = self.clauses.groups.is_empty()
            && self.clauses.mentions.iter().all(|mention| mention.aggregates.is_empty());
        let counts =
            self.query.rows_of.is_empty() && self.measured().any(|metric| metric.kind.counts());
        require(!(bare && counts), "I can count those, but not list them.", at)
    }
}

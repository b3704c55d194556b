//! Questions that ask for rows: a record by its key, a list, or what is behind a figure.

use plumbline_proto::{Filter, MetricQuery, Order};

use super::builder::Builder;
use super::metric_names::names_rows;
use crate::stage1_input::Condition;
use crate::stage3_clauses::{Checked, require};
use crate::vocabulary::Kind;
use crate::words::{self, Aggregate, List, Role, Superlative};

impl Builder<'_> {
    /// Whether the question asks for rows. If so, the query now does.
    pub(super) fn rows(&mut self) -> Checked<bool> {
        let (clauses, table) = (self.clauses, self.table);
        if self.largest_rows() {
            return Ok(true);
        }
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
        let is_made = self.series.is_some()
            || self
                .measured()
                .any(|it| it.base.is_some() && (it.is_formula || it.kind == Kind::Ratio));
        require(!is_made, "I can't list the rows behind that figure.", &self.everything())?;
        // The rows behind a median are those behind its metric, and those behind a column's are all.
        let declared = self
            .query
            .metrics
            .iter()
            .map(|name| self.named(name).map_or(name, |it| &self.base_of(it).id));
        self.query.metrics =
            declared.filter(|id| !id.contains('(') || self.named(id).is_none()).cloned().collect();
        let MetricQuery { mut metrics, filters, segments, r#where, period, .. } =
            std::mem::take(&mut self.query);
        for (mention, fit) in clauses.mentions.iter().zip(self.fits) {
            let metric = fit.and_then(|fit| table.metrics.get(fit.metric));
            let is_rows = names_rows(mention, table)
                && mention.aggregates.is_empty()
                && mention.derivation.is_none();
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
            r#where,
            period,
            ..MetricQuery::default()
        };
        Ok(true)
    }

    /// Whether the question is for "the largest order" or "the 5 longest sessions". If so, the query now is.
    fn largest_rows(&mut self) -> bool {
        let (clauses, table) = (self.clauses, self.table);
        let ([mention], Some(rank)) = (&clauses.mentions[..], &clauses.rank) else { return false };
        let [noun] = &mention.words[..] else { return false };
        let is_plural = self.input.tokens[noun.at.start].is_plural();
        let is_plain = rank.kind == Superlative::Largest
            && !self.follows
            && clauses.groups.is_empty()
            && clauses.bounds.is_empty()
            && clauses.record.is_none()
            && mention.aggregates.is_empty()
            && mention.derivation.is_none()
            && table.row_heads.contains(&noun.root)
            && is_plural == clauses.count.is_some();
        let of_time = words::has(List::Longest, &self.input.tokens[rank.at.start].word);
        let mut amounts =
            table.amounts.iter().filter(|it| if of_time { it.is_length() } else { it.is_value });
        let (Some(amount), None) = (amounts.next(), amounts.next()) else { return false };
        let is_shown = table.shown.is_empty() || table.shown.contains(&amount.source);
        if is_plain && is_shown {
            let metric = amount.metric.base.map(|at| table.metrics[at].id.clone());
            let by = metric.clone().unwrap_or(amount.sql.clone());
            self.query.order = Some(Order { by, ascending: rank.ascending });
            self.query.limit = clauses.count.as_ref().map_or(1, |(count, _)| *count);
            (self.query.rows_of, self.query.metrics) = (table.name.clone(), Vec::from_iter(metric));
        }
        is_plain && is_shown
    }

    fn asks_for_rows(&self) -> bool {
        let clauses = self.clauses;
        // "Which orders were over $200" and "products that never sold" ask to see them.
        let shows = clauses.has(Role::Show) || !self.follows && !clauses.has(Role::Share);
        let picks = clauses.row_conditions.iter().any(|(condition, _)| {
            clauses.has(Role::Which) || matches!(condition, Condition::Referred { .. }) && shows
        });
        let lists = (picks || clauses.any(&[Role::List, Role::Latest]).is_some())
            && clauses.groups.is_empty();
        let of_rows = match (&clauses.mentions[..], self.fits) {
            ([], _) => self.follows && clauses.has(Role::That),
            ([only], [fit]) => {
                let counts = fit.is_some_and(|fit| self.metric(&fit).kind == Kind::Count);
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

    /// Neither "list the customers" nor "list the distinct customers" is answered by their number.
    pub(super) fn check_list(&self) -> Checked {
        let Some(at) = self.clauses.keyword(Role::List) else { return Ok(()) };
        let bare = self.clauses.groups.is_empty()
            && self
                .clauses
                .mentions
                .iter()
                .flat_map(|it| &it.aggregates)
                .all(|it| *it == Aggregate::Distinct);
        let counts =
            self.query.rows_of.is_empty() && self.measured().any(|metric| metric.kind.counts());
        require(!(bare && counts), "I can count those, but not list them.", at)
    }
}

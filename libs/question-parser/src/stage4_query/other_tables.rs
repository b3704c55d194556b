//! Figures over several tables, and the earlier query that a follow-up starts from.

use plumbline_proto::MetricQuery;

use super::builder::Builder;
use super::row_conditions::{WEEKDAY, conjuncts, is_known};
use super::series::Series;
use crate::stage3_clauses::{Checked, Derivation, require};
use crate::vocabulary::{Sense, TableWords};

/// Gives each of a query's dimensions another name, or `None` if one has none.
pub fn renamed(query: &MetricQuery, name: impl Fn(&str) -> Option<String>) -> Option<MetricQuery> {
    let mut query = query.clone();
    let groups = query.group_by.clone();
    let filters = query.filters.iter_mut().map(|filter| &mut filter.dimension);
    let others = query.within.iter_mut().chain(query.order.as_mut().map(|order| &mut order.by));
    for own in filters.chain(&mut query.group_by).chain(others.filter(|it| groups.contains(it))) {
        *own = name(own)?;
    }
    Some(query)
}

/// A query as the steps of this stage see it: with the table's own names, and without its series.
pub fn taken_apart(query: &MetricQuery, table: &TableWords) -> (MetricQuery, Option<Series>) {
    let mut query =
        renamed(query, |name| Some(table.own_name(name).to_owned())).unwrap_or_default();
    let series = Series::take_from(&mut query);
    (query, series)
}

/// Whether a follow-up knows the meaning of all that a query holds. A model's query may hold more.
pub fn can_follow(query: &MetricQuery, table: &TableWords) -> bool {
    // This doesn't compile until a new field is either listed as understood, or required to be empty.
    let MetricQuery {
        metrics: _,
        group_by: _,
        filters: _,
        segments: _,
        period: _,
        grain: _,
        order: _,
        limit: _,
        thresholds: _,
        share: _,
        compare_to: _,
        drivers: _,
        explain: _,
        rows_of,
        fill: _,
        r#where,
        having,
        then_by,
        within,
        columns,
        time_range,
        plain_order,
        domain: _,
        timezone: _,
        as_of: _,
        relative_period,
        relative_compare_to,
    } = query;
    conjuncts(r#where).iter().all(|conjunct| is_known(conjunct, table))
        && having.is_empty()
        && then_by.is_empty()
        && columns.is_empty()
        && (within.is_empty() || rows_of.is_empty())
        && time_range.is_none()
        && relative_period.is_empty()
        && relative_compare_to.is_empty()
        && !plain_order
}

impl Builder<'_> {
    /// Every grouping and condition has to mean the same in each table that a figure is over.
    pub(super) fn other_tables(&mut self) -> Checked {
        let (table, everything) = (self.table, self.everything());
        let why = "That grouping or condition doesn't apply to both parts of the figure.";
        for mention in &self.clauses.mentions {
            let Some(Derivation::Divided(divisor, at)) = &mention.derivation else { continue };
            // In "cancelled orders per customer", the customers may be all of them.
            let picks_rows = self.clauses.selections.iter().any(|it| {
                it.at.end <= at.start
                    && (divisor.as_percentage || table.dimensions[it.value.dimension].state)
            });
            require(
                !picks_rows
                    && self.query.segments.is_empty()
                    && self.clauses.row_conditions.iter().all(|(_, it)| it.start >= at.end),
                why,
                at,
            )?;
        }
        let others: Vec<_> = self.measured().flat_map(|metric| &metric.others).collect();
        let vocabulary = self.input.vocabulary;
        for other in others.into_iter().filter_map(|name| vocabulary.table(name)) {
            let query = &self.query;
            let is_shared = query.segments.is_empty()
                && conjuncts(&query.r#where).iter().all(|conjunct| conjunct.starts_with(WEEKDAY))
                && query.filters.iter().all(|it| {
                    it.values.iter().all(|value| means_the_same(table, other, &it.dimension, value))
                });
            let name =
                |name: &str| Some(table.name_beside(table.own_name(name), other)?.to_owned());
            let shared = renamed(query, name).filter(|_| is_shared);
            require(shared.is_some(), why, &everything)?;
            self.query = shared.unwrap_or_default();
        }
        Ok(())
    }
}

/// Two tables with a dimension of one name may spell its values differently.
fn means_the_same(table: &TableWords, other: &TableWords, dimension: &str, value: &String) -> bool {
    let is_own =
        |table: &TableWords| table.dimension(dimension).is_some_and(|it| it.source.is_none());
    let mut senses = other.phrases.values().flatten();
    !(is_own(table) && is_own(other))
        || senses.any(|(sense, _)| matches!(sense, Sense::Value { dimension: at, value: own, .. } if own == value && other.dimensions[*at].name == dimension))
}

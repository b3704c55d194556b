//! The queries that explain one metric's change. Each is compiled, and runs under the asker's rights.

use std::collections::BTreeMap;

use jiff::Timestamp;
use jiff::civil::Date;
use plumbline_context::Table;
use plumbline_proto::{Error, Filter, Grain, MetricQuery, Period, Receipt, cell, cells};

use super::segments::{Cell, Segment};
use super::series::Days;
use crate::database::{FactSource, attempt};
use crate::resolve::{Aggregate, Formula, Piece, Role};
use crate::sql::{Call, name};
use crate::{Plan, Setting, compile};

/// A dimension with more values than this is not searched.
const MOST_VALUES: usize = 500;
/// Of a statement that is only evidence, the receipt keeps this many rows.
const KEPT_ROWS: usize = 120;

pub struct Study<'a, S> {
    pub setting: Setting<'a>,
    /// With no period.
    pub query: MetricQuery,
    pub now: Timestamp,
    pub source: &'a S,
    /// The metric's last aggregate is read beside it, as its possible denominator.
    pub weighs: bool,
    pub parts: Vec<Receipt>,
}

/// A metric's value and weight on each day that has rows.
pub type Daily = BTreeMap<Date, (f64, f64)>;

pub fn period((start, end): Days) -> Option<Period> {
    Some(Period { start: start.to_string(), end: end.to_string() })
}

pub fn number(text: Option<&str>) -> Option<f64> {
    text?.parse().ok().filter(|it: &f64| it.is_finite())
}

/// The query, for only the rows of a segment.
pub fn within(query: &MetricQuery, segment: &[(String, Option<String>)]) -> MetricQuery {
    let mut query = query.clone();
    for (dimension, value) in segment.iter().cloned() {
        match value {
            Some(value) => {
                query.filters.push(Filter { dimension, values: vec![value], ..Filter::default() });
            }
            None if query.r#where.is_empty() => query.r#where = format!("{dimension} is null"),
            None => query.r#where = format!("({}) and {dimension} is null", query.r#where),
        }
    }
    query
}

impl<'a, S: FactSource> Study<'a, S> {
    pub async fn plan(&self, query: &MetricQuery) -> Result<Plan<'a>, Error> {
        Box::pin(compile(&self.setting, query, self.now, self.source)).await
    }

    /// Runs a query, with its weight as a second metric if there is one.
    async fn run(&mut self, id: &str, query: &MetricQuery) -> Result<(Plan<'a>, Receipt), Error> {
        let mut query = MetricQuery { plain_order: true, ..query.clone() };
        if self.weighs {
            query.metrics.push(format!("({}) * 1 as denominator", query.metrics[0]));
        }
        let mut plan = self.plan(&query).await?;
        let last = plan.request.measures[0].formula.leaves().last().copied().cloned();
        if let Some(mut leaf) = last.filter(|_| self.weighs) {
            if let Aggregate::Call(call, _) = &mut leaf.aggregate
                && call.function == "avg"
            {
                let Call { arguments, condition, .. } = call.clone();
                *call = Call { arguments, condition, ..Call::of("count", "") };
            }
            leaf.id = plan.request.leaves().map(|it| it.id).max().unwrap_or(0) + 1;
            plan.request.measures[1].formula = Formula::of(Piece::Leaf(Box::new(leaf)));
            plan =
                Box::pin(Plan::of(plan.setting, plan.request, plan.lookups, self.source)).await?;
        }
        let found = Box::pin(plan.select(self.source)).await?;
        if found.truncated {
            return Err(crate::no_figure("There are too many groups to search."));
        }
        let (rows, truncated) = (found.rows.iter().take(KEPT_ROWS), found.rows.len() > KEPT_ROWS);
        self.parts.push(Receipt {
            id: format!("{id}{}", self.parts.len() + 1),
            kind: plumbline_proto::ReceiptKind::Sql.into(),
            sql: found.sql.clone(),
            query_id: found.query_id.clone(),
            columns: found.columns.clone(),
            tables: plan.tables.clone(),
            rows: rows.cloned().collect(),
            truncated,
            ..Receipt::default()
        });
        Ok((plan, found))
    }

    pub async fn daily(&mut self, segment: &Segment, spans: &[Days]) -> Result<Daily, Error> {
        let mut daily = Daily::new();
        for days in spans {
            let (period, grain) = (period(*days), Grain::Day.into());
            let query = MetricQuery { period, grain, ..within(&self.query, segment) };
            let (_, found) = self.run("days", &query).await?;
            daily.extend(found.rows.iter().filter_map(|row| {
                let weight = number(cell(row, 2)).unwrap_or(1.0);
                Some((cell(row, 0)?.parse::<Date>().ok()?, (number(cell(row, 1))?, weight)))
            }));
        }
        Ok(daily)
    }

    /// The groups of these dimensions in both periods. None if the query can't be run.
    pub async fn groups(
        &mut self,
        dimensions: &[String],
        [then, now]: [Days; 2],
    ) -> Result<Option<Vec<(Vec<Option<String>>, Cell)>>, Error> {
        let (group_by, period, compare_to) = (dimensions.to_vec(), period(now), period(then));
        let query = MetricQuery { group_by, period, compare_to, ..self.query.clone() };
        let Ok((plan, found)) = attempt(self.run("search", &query).await)? else { return Ok(None) };
        let place = |role| plan.request.outputs.iter().position(|it| it.role == role);
        let keys: Vec<_> =
            plan.request.groups().filter_map(|(at, _)| place(Role::Key(at))).collect();
        let group = |row| {
            let pair = |metric| {
                let roles = [Role::Previous(metric), Role::Value(metric)];
                roles.map(|role| place(role).and_then(|at| number(cell(row, at))).unwrap_or(0.0))
            };
            let (value, weight) = (pair(0), if self.weighs { pair(1) } else { [1.0; 2] });
            let all: Vec<_> = cells(row).collect();
            let values = keys.iter().map(|at| all[*at].map(str::to_owned)).collect();
            (values, Cell { amount: [value[0] * weight[0], value[1] * weight[1]], weight })
        };
        Ok(Some(found.rows.iter().map(group).collect()).filter(|_| keys.len() == dimensions.len()))
    }

    /// For the table, and for each that is one or two joins away: the dimensions with few values, as a
    /// query names them, each with its number of values.
    pub async fn dimensions(&self, table: &'a Table) -> Result<Vec<Vec<(String, usize)>>, Error> {
        let context = self.setting.context;
        let Some(domain) = context.domains.get(self.setting.domain) else { return Ok(Vec::new()) };
        let mut tables = vec![(String::new(), table)];
        for (join, near) in context.joins_of(domain, table) {
            let path = format!("{}.", name(join.role()));
            tables.push((path.clone(), near));
            let further = context.joins_of(domain, near).filter(|it| it.1.table != table.table);
            tables
                .extend(further.map(|(join, far)| (format!("{path}{}.", name(join.role())), far)));
        }
        let mut all = Vec::new();
        for (path, table) in tables {
            let Ok(facts) = attempt(self.source.facts(&table.table).await)? else { continue };
            let listed = table.dimensions.iter().filter(|it| !it.identifier).filter_map(|it| {
                let count = facts.values.get(&it.name)?.values.len();
                let given = format!("{path}{}", name(&it.name));
                let query = MetricQuery { group_by: vec![given.clone()], ..self.query.clone() };
                let lookups = crate::lookups::Lookups::offline(
                    crate::Facts::default().with(&table.table, facts.clone()),
                    crate::lookups::Columns::Any,
                );
                let plan = crate::compile::plan_with(&self.setting, &query, lookups).ok()?;
                let fits = (2..=MOST_VALUES).contains(&count) && !plan.request.groups_overlap();
                fits.then_some((given, count + 1))
            });
            all.push(listed.collect());
        }
        Ok(all)
    }
}

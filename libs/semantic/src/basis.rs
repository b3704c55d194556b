//! What a declared metric rests on, in its own table and in others, by the context alone.

use plumbline_context::{Context, Metric, Table};
use plumbline_proto::{Error, Grain, MetricQuery};

use crate::Setting;
use crate::compile::{Plan, plan_any};
use crate::lists::distinct;

/// The grains at which a series of a metric is tried.
pub const SERIES: [Grain; 3] = [Grain::Year, Grain::Month, Grain::Day];

/// Names are given as `db.table.name`, and tables as `db.table`.
#[derive(Clone, Debug, Default)]
pub struct Basis {
    /// The simplest query that computes the metric.
    pub query: MetricQuery,
    /// The metric itself, and its parts.
    pub metrics: Vec<String>,
    /// The dimensions, segments and joins that its expressions in the query language use.
    pub subsets: Vec<String>,
    /// The undeclared columns that those name. Only the warehouse can tell that they exist.
    pub columns: Vec<String>,
    /// The tables that it reads, alone or as a series.
    pub tables: Vec<String>,
}

impl Basis {
    /// The error says why the metric can be planned neither alone nor as a series.
    pub fn of(context: &Context, table: &Table, metric: &Metric) -> Result<Self, Error> {
        let domain = context.table(&table.table).map_or("", |(owner, _)| owner.name.as_str());
        let setting = Setting { context, domain, timezone: "" };
        let query = |grain: Grain| MetricQuery {
            metrics: vec![format!("{}.{}", table.table, metric.name)],
            grain: grain.into(),
            ..MetricQuery::default()
        };
        let plan = |grain| plan_any(&setting, &query(grain)).map(|plan| (grain, plan));
        let series = SERIES.into_iter().find_map(|grain| plan(grain).ok());
        let plans: Vec<_> = match plan(Grain::Unspecified) {
            Ok(alone) => [alone].into_iter().chain(series).collect(),
            Err(error) => vec![series.ok_or(error)?],
        };
        let all =
            |list: fn(&Plan) -> Vec<String>| distinct(plans.iter().flat_map(|it| list(&it.1)));
        Ok(Self {
            query: query(plans[0].0),
            metrics: all(|plan| plan.compiled.metrics.clone()),
            subsets: all(|plan| plan.compiled.subsets.clone()),
            columns: all(|plan| plan.compiled.columns.clone()),
            tables: all(|plan| plan.tables.clone()),
        })
    }

    /// Whether the metric is more than SQL in its own table's file.
    pub fn is_needed_for(metric: &Metric) -> bool {
        metric.expr.is_none() || metric.condition.is_some() || metric.semi_additive.is_some()
    }

    /// Whether it reads this table, or has a part that the table's file defines.
    pub fn has_table(&self, table: &str) -> bool {
        self.tables.iter().any(|it| it == table)
            || Self::within(table, &self.metrics).next().is_some()
    }

    /// Those of some full names that are the table's, without its name.
    pub fn within<'a>(table: &'a str, names: &'a [String]) -> impl Iterator<Item = &'a str> {
        names.iter().filter_map(move |name| name.strip_prefix(table)?.strip_prefix('.'))
    }
}

//! A query checked against the context and written as SQL.

use std::sync::Arc;

use futures::future::try_join_all;
use jiff::Timestamp;
use plumbline_proto::{Compiled, Error, MetricQuery, TableFacts};

use crate::database::FactSource;
use crate::facts::Facts;
use crate::request::{self, Request};
use crate::sql::{self, Known};
use crate::{Setting, coverage, run};

#[derive(Clone, Debug)]
pub struct Plan {
    pub sql: String,
    /// The tables read, as `db.table`. The metrics' own table is first.
    pub tables: Vec<String>,
    pub compiled: Compiled,
    pub(crate) request: Request,
    pub(crate) known: Known,
}

/// Checks a query against the context alone. An error says what to write instead. The SQL is
/// written without the table's facts, so it is only for showing.
pub fn plan(setting: &Setting, query: &MetricQuery) -> Result<Plan, Error> {
    let request = Request::new(setting, query, &Facts::default(), None)?;
    let plan = Plan::new(request, Known::default())?;
    for table in &plan.tables {
        request::readable(setting, table)?;
    }
    Ok(plan)
}

/// Writes the statement that is right for what the query's tables really are.
pub async fn compile(
    setting: &Setting<'_>,
    query: &MetricQuery,
    now: Timestamp,
    fact_source: &impl FactSource,
) -> Result<Plan, Error> {
    let mut outline = plan(setting, query)?;
    let table = outline.request.table().table.clone();
    let own = fact_source.facts(&table).await?;
    let request =
        Request::new(setting, query, &Facts::default().with(&table, own.clone()), Some(now))?;
    let filters = run::verified_filters(&request, fact_source).await?;
    let query = MetricQuery { filters, ..query.clone() };
    if query.filters != outline.request.query.filters {
        outline = plan(setting, &query)?;
    }
    let facts = with_shapes(fact_source, &outline.tables, own).await?;
    let mut request = Request::new(setting, &query, &facts, Some(now))?;

    let (probes, mut known) = (sql::probes(&request)?, Known::default());
    let described =
        try_join_all(probes.iter().map(|probe| fact_source.describe(&probe.sql))).await?;
    probes.iter().zip(described).for_each(|(probe, columns)| probe.learn(&columns, &mut known));
    if request.compares_with_now() {
        request.extent = coverage::extent(&request, fact_source).await?;
        request.compare_fairly();
    } else if request.grain.is_some()
        && (request.fills || request.drops_clipped() || sql::carries_forward(&request))
    {
        request.extent = coverage::extent(&request, fact_source).await?;
    }
    Plan::new(request, known)
}

/// The first table's facts, and the shapes of the others.
pub(crate) async fn with_shapes(
    fact_source: &impl FactSource,
    tables: &[String],
    own: Arc<TableFacts>,
) -> Result<Facts, Error> {
    let Some((first, others)) = tables.split_first() else { return Ok(Facts::default()) };
    let shapes = try_join_all(others.iter().map(|table| fact_source.shape(table))).await?;
    let facts =
        others.iter().zip(shapes).fold(Facts::default(), |all, (table, it)| all.with(table, it));
    Ok(facts.with(first, own))
}

impl Plan {
    pub(crate) fn new(request: Request, known: Known) -> Result<Self, Error> {
        let statement = sql::statement(&request, &known)?;
        let (sql, tables, compiled) = (statement.text, statement.tables, request.compiled());
        Ok(Self { sql, tables, compiled, request, known })
    }
}

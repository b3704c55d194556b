//! A query checked against the context and written as SQL.

use jiff::Timestamp;
use plumbline_proto::{Compiled, Error, MetricQuery};

use crate::database::FactSource;
use crate::lookups::{Columns, Inputs, Lookups};
use crate::resolve::Request;
use crate::table::Facts;
use crate::{Setting, run, write};

#[derive(Clone)]
pub struct Plan<'a> {
    pub sql: String,
    /// The tables read, as `db.table`. The first metric's own table is first.
    pub tables: Vec<String>,
    pub compiled: Compiled,
    pub(crate) setting: Setting<'a>,
    pub(crate) request: Request,
    pub(crate) lookups: Lookups,
}

/// Checks a query against the context alone, so it can name no undeclared column. An error says what
/// to write instead. The SQL is written without the tables' facts, so it is only for showing.
pub fn plan<'a>(setting: &Setting<'a>, query: &MetricQuery) -> Result<Plan<'a>, Error> {
    plan_with(setting, query, Lookups::default())
}

pub(crate) fn plan_with<'a>(
    setting: &Setting<'a>,
    query: &MetricQuery,
    lookups: Lookups,
) -> Result<Plan<'a>, Error> {
    let inputs = Inputs { setting: *setting, lookups: &lookups };
    let written = written(inputs, Request::new(inputs, query, None)?)?;
    Ok(Plan::new(*setting, written, lookups))
}

/// The table that a query starts from, if its names fit the domain. With `takes_columns`, a name
/// that is nothing else is taken for a column.
pub fn first_table(
    setting: &Setting,
    query: &MetricQuery,
    takes_columns: bool,
) -> Result<String, Error> {
    let lookups = Lookups::offline(
        Facts::default(),
        if takes_columns { Columns::Any } else { Columns::OfFacts },
    );
    Ok(Request::new(Inputs { setting: *setting, lookups: &lookups }, query, None)?.rows.table)
}

/// The same as [`plan`], but a name that is nothing else is taken for a column.
pub(crate) fn plan_any<'a>(setting: &Setting<'a>, query: &MetricQuery) -> Result<Plan<'a>, Error> {
    plan_with(setting, query, Lookups::offline(Facts::default(), Columns::Any))
}

/// Writes the statement that is right for what the query's tables really are.
pub async fn compile<'a>(
    setting: &Setting<'a>,
    query: &MetricQuery,
    now: Timestamp,
    source: &impl FactSource,
) -> Result<Plan<'a>, Error> {
    let mut lookups = Lookups::live();
    let mut request =
        lookups.settle(*setting, source, |inputs| Request::new(inputs, query, Some(now))).await?;
    let filters =
        run::verified_filters(&request, Inputs { setting: *setting, lookups: &lookups }, source)
            .await?;
    if filters != query.filters {
        let query = MetricQuery { filters, ..query.clone() };
        request = lookups
            .settle(*setting, source, |inputs| Request::new(inputs, &query, Some(now)))
            .await?;
    }
    Plan::of(*setting, request, lookups, source).await
}

/// A request with its statement, and the tables that this reads.
type Written = (Request, String, Vec<String>);

fn written(inputs: Inputs, request: Request) -> Result<Written, Error> {
    let statement = write::statement(inputs, &request)?;
    let mut tables = statement.tables.clone();
    tables.sort_by_key(|table| *table != request.rows.table);
    Ok((request, inputs.checked(statement)?, tables))
}

impl std::fmt::Debug for Plan<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.sql)
    }
}

impl<'a> Plan<'a> {
    fn new(setting: Setting<'a>, (request, sql, mut tables): Written, lookups: Lookups) -> Self {
        let is_rollup = |it: &mut String| lookups.is_rollup(it) && *it != request.rows.table;
        let compiled =
            Compiled { rollups: tables.extract_if(.., is_rollup).collect(), ..request.compiled() };
        Self { sql, tables, compiled, setting, request, lookups }
    }

    pub(crate) async fn of(
        setting: Setting<'a>,
        request: Request,
        mut lookups: Lookups,
        source: &impl FactSource,
    ) -> Result<Self, Error> {
        let written =
            lookups.settle(setting, source, |inputs| written(inputs, request.clone())).await?;
        Ok(Self::new(setting, written, lookups))
    }

    /// Its operators and their tables, such as `combine(scan(shop.orders), shift(shop.visits))`.
    pub fn outline(&self) -> Result<String, Error> {
        let inputs = Inputs { setting: self.setting, lookups: &self.lookups };
        match self.request.lists_rows() {
            true => Ok(format!("list({})", self.request.rows.table)),
            false => crate::plan::plan(inputs, &self.request).map(|node| node.to_string()),
        }
    }
}

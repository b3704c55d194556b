//! Internal: checks a statement that a model wrote, by running probes. It reaches ClickHouse only
//! through the [`Warehouse`] that it is given. docs/design/sql-checks.md describes each check.
//!
//! `statement` takes the SQL apart and `wording` reads the question. Each module of `checks` uses
//! them to write its probes, which `prober` runs within the budget. `report` words the outcomes.

mod checks;
mod prober;
mod report;
mod results;
mod statement;
#[cfg(test)]
mod tests;
mod wording;

use std::collections::BTreeMap;
use std::sync::Arc;

use jiff::ZonedDateTime;
use plumbline_context::Context;
use plumbline_proto::{Error, MetricQuery, Receipt, SqlCheck, SqlCheckKind, TableFacts};
use plumbline_sql::tokens;

use crate::prober::{Prober, Unchecked};
pub use crate::report::{not_checked, passed, unchecked};
use crate::statement::{Known, Statement};
use crate::wording::Wording;
pub use crate::wording::names_metric;

/// ClickHouse, under the rights with which the statement itself ran.
pub trait Warehouse: Sync {
    /// Runs a statement as it would run a model's.
    fn run(&self, sql: String) -> impl Future<Output = Result<Receipt, Error>> + Send;

    fn metric(&self, query: MetricQuery) -> impl Future<Output = Result<Receipt, Error>> + Send;

    fn facts(&self, table: &str) -> impl Future<Output = Result<Arc<TableFacts>, Error>> + Send;
}

/// What was asked, of which context.
pub struct Asked<'a> {
    /// As the asker may see it.
    pub context: &'a Context,
    pub question: &'a str,
    /// The conversation's earlier questions.
    pub earlier: Vec<&'a str>,
    /// In the asker's time zone.
    pub now: &'a ZonedDateTime,
    /// That zone's IANA name.
    pub timezone: &'a str,
}

/// The outcome of each check that applies to the statement of a receipt.
pub async fn check(
    asked: &Asked<'_>,
    receipt: &Receipt,
    warehouse: &impl Warehouse,
) -> Vec<SqlCheck> {
    let all_unchecked = |why: &str| vec![unchecked(SqlCheckKind::Unspecified, why)];
    let mut tables = BTreeMap::new();
    for name in &receipt.tables {
        let Some((_, file)) = asked.context.table(name) else {
            return all_unchecked("it reads a table that the context doesn't describe");
        };
        match warehouse.facts(name).await {
            Ok(facts) => tables.insert(name.as_str(), Known { file, facts }),
            Err(error) => return all_unchecked(&Unchecked::from(error).0),
        };
    }
    let tokens = tokens::paired(&receipt.sql).unwrap_or_default();
    let Some(statement) = Statement::new(&receipt.sql, &tokens, tables) else {
        return all_unchecked("its form is not one that the checks can follow");
    };
    let case = checks::Case { asked, receipt, statement, wording: Wording::new(asked) };
    checks::run(&case, &mut Prober::new(warehouse, receipt)).await
}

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
use plumbline_proto::{Error, MetricQuery, Receipt, SqlCheck, SqlCheckKind, TableFacts, cells};
use plumbline_sql::tokens;

use crate::prober::{Prober, Tried, Unchecked};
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
    let tables = match tables(asked.context, receipt, warehouse).await {
        Ok(tables) => tables,
        Err(why) => return all_unchecked(&why.0),
    };
    let tokens = tokens::paired(&receipt.sql).unwrap_or_default();
    let Some(statement) = Statement::new(&receipt.sql, &tokens, tables) else {
        return all_unchecked("its form is not one that the checks can follow");
    };
    let case = checks::Case { asked, receipt, statement, wording: Wording::new(asked) };
    checks::run(&case, &mut Prober::new(warehouse, receipt)).await
}

/// For the writer of a statement: each filter value that was not found, with the real values. The
/// facts are always consulted. Rows are read only if the result is empty.
pub async fn missing_values(
    context: &Context,
    receipt: &Receipt,
    warehouse: &impl Warehouse,
) -> Vec<String> {
    if !receipt.sql.contains('\'') {
        return Vec::new();
    }
    let Ok(tables) = tables(context, receipt, warehouse).await else { return Vec::new() };
    let tokens = tokens::paired(&receipt.sql).unwrap_or_default();
    let Some(statement) = Statement::new(&receipt.sql, &tokens, tables) else { return Vec::new() };
    checks::missing(&statement, &mut Prober::new(warehouse, receipt), is_empty(receipt)).await
}

/// An aggregate of no rows still gives one row, of zeros and the like.
fn is_empty(receipt: &Receipt) -> bool {
    let is_blank = |text: &str| {
        text.is_empty()
            || text.starts_with("1970-01-01")
            || text.parse::<f64>().is_ok_and(|number| number == 0.0 || number.is_nan())
    };
    match &receipt.rows[..] {
        [] => true,
        [row] => cells(row).flatten().all(is_blank),
        _ => receipt.compiled.as_ref().is_some_and(|compiled| compiled.no_data),
    }
}

async fn tables<'a>(
    context: &'a Context,
    receipt: &'a Receipt,
    warehouse: &impl Warehouse,
) -> Tried<BTreeMap<&'a str, Known<'a>>> {
    let mut tables = BTreeMap::new();
    for name in &receipt.tables {
        let Some((_, file)) = context.table(name) else {
            return Err(Unchecked::because("it reads a table that the context doesn't describe"));
        };
        tables.insert(name.as_str(), Known { file, facts: warehouse.facts(name).await? });
    }
    Ok(tables)
}

//! What this crate needs of ClickHouse. The sql-executor provides it, under the asker's rights.

use std::sync::Arc;

use plumbline_proto::{Code, Column, Error, Reason, Receipt, TableFacts};

use crate::rollup::Rollup;

/// Runs statements.
pub trait Database: Sync {
    /// Runs a statement that holds SQL from the context, which is not to be trusted.
    fn select(&self, sql: String) -> impl Future<Output = Result<Receipt, Error>> + Send;

    /// Runs a fixed statement about the catalogue, with a value for each `{name:String}` in it.
    fn inspect(
        &self,
        sql: &'static str,
        values: &[(&'static str, &str)],
    ) -> impl Future<Output = Result<Receipt, Error>> + Send;
}

/// Also knows what its tables are, and may remember that between queries.
pub trait FactSource: Database {
    /// The columns that a SELECT would give.
    fn describe(&self, sql: &str) -> impl Future<Output = Result<Vec<Column>, Error>> + Send;

    /// What [`crate::shape`] gives for the table.
    fn shape(&self, table: &str) -> impl Future<Output = Result<Arc<TableFacts>, Error>> + Send;

    /// What [`crate::gather`] gives for the table.
    fn facts(&self, table: &str) -> impl Future<Output = Result<Arc<TableFacts>, Error>> + Send;

    /// Those of the table's rollups that agree with it, and that the asker may read in its place.
    fn rollups(&self, _table: &str) -> impl Future<Output = Vec<Rollup>> + Send {
        std::future::ready(Vec::new())
    }
}

/// Keeps apart a statement that failed, which is the inner error, from a database that is away.
pub fn attempt<T>(outcome: Result<T, Error>) -> Result<Result<T, Error>, Error> {
    match outcome {
        Err(error) if matches!(error.code(), Code::SourceUnavailable | Code::Cancelled) => {
            Err(error)
        }
        outcome => Ok(outcome),
    }
}

/// A compiled statement stops itself with `throwIf` where its figure would be wrong. This makes a
/// refusal of the server's report of that, and leaves any other error as it is.
pub fn as_refusal(error: Error) -> Error {
    if error.why() != Some(Reason::ThrowIf) {
        return error;
    }
    let said = error.message.split("(FUNCTION_THROW_IF").next().unwrap_or_default();
    let said = said.split(": while executing").next().unwrap_or_default();
    let reason = said.rsplit("DB::Exception: ").next().unwrap_or_default();
    crate::no_figure(format!("{}.", reason.trim_end_matches([' ', '.'])))
}

//! Rollups: tables that a materialized view fills with another table's totals.
//!
//! `definition` reads what a rollup holds from its view. `demand` says what one pass over a table
//! needs, and whether a rollup has it. `reconcile` compares a rollup with its table, `state`
//! notices what has changed since, and `advice` designs a new one.

mod advice;
mod definition;
mod demand;
mod reconcile;
mod state;

pub use advice::advise;
pub use definition::{describe, find};
pub use demand::{Demand, TimeUse};
use plumbline_context::Unit;
use plumbline_sql_expression::Expr;
pub use reconcile::{Agreement, reconcile};

use crate::sql::{Call, Type};

#[derive(Clone, Debug, Default)]
pub struct Rollup {
    /// As `db.table`.
    pub table: String,
    /// Identifies its view. It changes if that is made again, or altered.
    pub view: String,
    /// The tables that hold the base table's rows, and its own.
    pub(crate) holders: [String; 2],
    /// The view's WHERE.
    pub(crate) conditions: Vec<Expr>,
    pub(crate) keys: Vec<Key>,
    pub(crate) time: Option<TimeKey>,
    pub(crate) totals: Vec<Total>,
}

/// A column of the base table, and the rollup's column that has its values unchanged.
#[derive(Clone, Debug)]
pub(crate) struct Key {
    pub of: String,
    pub column: String,
}

/// A time column of the base table, and the rollup's column that has the start of its bucket.
#[derive(Clone, Debug)]
pub(crate) struct TimeKey {
    pub key: Key,
    /// The view's expression.
    pub sql: String,
    pub unit: Unit,
    /// Absent if the base table has dates, which are the same in every zone.
    pub zone: Option<String>,
}

#[derive(Clone, Debug)]
pub(crate) struct Total {
    /// The aggregate over the base table.
    pub of: Call,
    pub column: String,
    pub stored: Type,
    pub is_of_integers: bool,
    /// The function that gives that aggregate from the column.
    pub merge: String,
}

impl Rollup {
    /// Whether the column of the base table is one of its keys, under the same name.
    pub fn keeps(&self, column: &str) -> bool {
        self.keys.iter().any(|key| key.of == column && key.column == column)
    }

    /// The total that gives this aggregate, apart from its condition.
    pub(crate) fn total(&self, call: &Call) -> Option<&Total> {
        let parsed = |call: &Call| -> Option<Vec<Expr>> {
            call.arguments.iter().map(|sql| plumbline_sql_expression::parse(sql)).collect()
        };
        let wanted = parsed(call)?;
        self.totals.iter().find(|it| {
            (&it.of.function, &it.of.parameters) == (&call.function, &call.parameters)
                && parsed(&it.of).as_ref() == Some(&wanted)
        })
    }

    /// With this total, a statement can check for itself that no row has come or gone unseen.
    pub(crate) fn count_of_all_rows(&self) -> Option<&Total> {
        self.row_count().filter(|_| self.conditions.is_empty())
    }

    pub(crate) fn row_count(&self) -> Option<&Total> {
        self.total(&Call::of("count", ""))
    }
}

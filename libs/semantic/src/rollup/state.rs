//! Notices the changes to a table that no materialized view passes on to its rollup.

use plumbline_proto::{Error, RollupState, cell};

use super::Rollup;
use crate::database::{Database, attempt};

/// What the names of a table's parts say about it.
#[derive(Default)]
pub(super) struct Parts {
    /// Changes with a mutation, an ALTER, and a partition that is added, dropped or replaced.
    layout: String,
    /// Changes with any row that comes or goes.
    rows: String,
    /// False while a lightweight UPDATE waits to be merged.
    is_settled: bool,
    pub has_expiring_column: bool,
}

/// None if they can't be seen from this server.
pub(super) async fn parts(database: &impl Database, holder: &str) -> Result<Option<Parts>, Error> {
    let (schema, table) = holder.split_once('.').unwrap_or_default();
    let values = [("database", schema), ("table", table)];
    let found = attempt(database.inspect(include_str!("parts.sql"), &values).await)?;
    Ok(found.ok().map(|found| {
        let [layout, rows, is_settled, expires] =
            [0, 1, 2, 3].map(|at| cell(found.rows.first()?, at));
        Parts {
            layout: layout.unwrap_or_default().to_owned(),
            rows: rows.unwrap_or_default().to_owned(),
            is_settled: is_settled != Some("0"),
            has_expiring_column: expires == Some("1"),
        }
    }))
}

impl Rollup {
    /// It still agrees with its table if this is what it was just before they were compared. None
    /// means that this can't be told now.
    pub async fn state(&self, database: &impl Database) -> Result<Option<RollupState>, Error> {
        let [base, own] = self.holders.each_ref().map(|holder| parts(database, holder));
        let (base, own) = futures::try_join!(base, own)?;
        // The inner table of a view is seldom granted, and seldom changed by hand.
        let own = own.unwrap_or(Parts { is_settled: true, ..Parts::default() });
        Ok(base.filter(|it| it.is_settled && own.is_settled).map(|base| RollupState {
            layout: format!("{} {}", base.layout, own.layout),
            rows: if self.count_of_all_rows().is_some() { String::new() } else { base.rows },
        }))
    }
}

//! Notices the changes to a table that no materialized view passes on to its rollup.

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};

use plumbline_proto::{Error, Receipt, RollupState, cell};

use super::Rollup;
use crate::database::{Database, attempt};

/// What the names of a table's parts say about it.
pub(super) struct Parts {
    /// Changes with a mutation, an ALTER, and a partition that is added, dropped or replaced.
    layout: u64,
    /// Changes with any row that comes or goes.
    rows: u64,
    /// False while a lightweight UPDATE waits to be merged. It adds a patch part, which only
    /// `system.tables` counts.
    is_settled: bool,
}

/// What a merge leaves unchanged in the names of one partition's parts.
struct Partition {
    first_insert: i64,
    last_insert: i64,
    mutation: i64,
}

impl Parts {
    fn read(found: &Receipt, which: usize) -> Option<Self> {
        let text = |kind: &str| {
            let key = format!("{which} {kind}");
            cell(found.rows.iter().find(|row| cell(row, 0) == Some(&key))?, 1)
        };
        let (names, table) = (text("parts")?.split_whitespace(), text("table")?.strip_prefix('(')?);
        let [active_parts, total_rows, identity] = table.splitn(3, ',').collect::<Vec<_>>()[..]
        else {
            return None;
        };
        let mut partitions = BTreeMap::new();
        for name in names.clone() {
            // PARTITION_FIRST_LAST_LEVEL, and then _MUTATION if there was one.
            let (id, numbers) = name.split_once('_')?;
            let numbers: Vec<i64> =
                numbers.split('_').map(|it| it.parse().ok()).collect::<Option<_>>()?;
            let (first_insert, last_insert) = (*numbers.first()?, *numbers.get(1)?);
            let all = partitions.entry(id).or_insert(Partition {
                first_insert,
                last_insert,
                mutation: 0,
            });
            all.first_insert = all.first_insert.min(first_insert);
            all.last_insert = all.last_insert.max(last_insert);
            all.mutation = all.mutation.max(numbers.get(3).copied().unwrap_or_default());
        }
        let layouts =
            Vec::from_iter(partitions.iter().map(|(id, it)| (id, it.first_insert, it.mutation)));
        Some(Self {
            layout: digest((identity, layouts)),
            rows: digest((
                total_rows,
                Vec::from_iter(partitions.values().map(|it| it.last_insert)),
            )),
            is_settled: active_parts.parse().ok().is_none_or(|count: usize| count == names.count()),
        })
    }
}

/// Another build may give another digest, which only makes it compare the rollup again.
fn digest(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

/// Those of a table and of its rollup. None if either's can't be seen from this server.
pub(super) async fn parts(
    database: &impl Database,
    holders: &[String; 2],
) -> Result<Option<[Parts; 2]>, Error> {
    let [base, own] = holders.each_ref().map(|it| it.split_once('.').unwrap_or_default());
    let values =
        [("database0", base.0), ("table0", base.1), ("database1", own.0), ("table1", own.1)];
    let found = attempt(database.inspect(include_str!("parts.sql"), &values).await)?;
    Ok(found.ok().and_then(|found| Some([Parts::read(&found, 0)?, Parts::read(&found, 1)?])))
}

pub(super) async fn has_expiring_column(
    database: &impl Database,
    table: &str,
) -> Result<bool, Error> {
    let (schema, table) = table.split_once('.').unwrap_or_default();
    let values = [("database", schema), ("table", table)];
    let found = database.inspect(include_str!("expiring.sql"), &values).await?;
    Ok(found.rows.first().and_then(|row| cell(row, 0)) == Some("1"))
}

impl Rollup {
    /// It still agrees with its table if this is what it was just before they were compared. None
    /// means that this can't be told now.
    pub async fn state(&self, database: &impl Database) -> Result<Option<RollupState>, Error> {
        let found = parts(database, &self.holders).await?;
        Ok(found.filter(|all| all.iter().all(|it| it.is_settled)).map(|[base, own]| RollupState {
            layout: format!("{} {}", base.layout, own.layout),
            rows: if self.count_of_all_rows().is_some() {
                String::new()
            } else {
                base.rows.to_string()
            },
        }))
    }
}

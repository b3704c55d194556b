//! Checks that row policies hold on a Distributed table. ClickHouse ignores a policy on that table
//! itself, and each shard applies its own policies, under the rights that the query has there.
//!
//! Everything is read from query plans, so the reader needs no right to see the policies.

use std::collections::BTreeSet;

use plumbline_proto::{Code, Error, Reason, cell};
use plumbline_sql::{TableName, guard, quote_text};

use super::{Reader, Session};
use crate::Result;

/// How many views may stand between a table and a Distributed one.
const MOST_VIEWS: usize = 5;
const SEE: &str = "See \"Row policies on a cluster\" in docs/reference/sql-guard.md.";

impl Reader {
    /// Refuses tables whose rows would not be those that the session's roles may see.
    pub async fn require_policies(&self, session: &Session, tables: &[String]) -> Result<()> {
        for table in tables.iter().filter(|table| !table.starts_with("system.")) {
            let key = (session.roles.clone(), table.clone());
            let known = self.policy_gaps.lock().await.get(&key).cloned();
            let found = match known {
                Some(found) => found,
                None => first_gap(session, table).await?,
            };
            self.policy_gaps.lock().await.insert(key, found.clone());
            if let Some(message) = found {
                return Err(Error::new(Code::AccessDenied, message));
            }
        }
        Ok(())
    }
}

async fn first_gap(session: &Session, table: &str) -> Result<Option<String>> {
    for table in distributed(session, &[table.to_owned()]).await? {
        if let Some(found) = gap(session, &table).await? {
            return Ok(Some(found));
        }
    }
    Ok(None)
}

/// The Distributed tables among these, and under those that are views.
pub(crate) async fn distributed(session: &Session, tables: &[String]) -> Result<BTreeSet<String>> {
    let mut wanted: Vec<TableName> = tables.iter().map(|table| TableName::parse(table)).collect();
    let mut found = BTreeSet::new();
    for _ in 0..=MOST_VIEWS {
        if wanted.is_empty() {
            break;
        }
        let list = |part: fn(&TableName) -> String| {
            let parts: BTreeSet<_> = wanted.iter().map(|table| quote_text(&part(table))).collect();
            Vec::from_iter(parts).join(", ")
        };
        let sql = format!(
            "SELECT concat(database, '.', name) AS whole, engine, as_select FROM system.tables \
             WHERE database IN ({}) AND name IN ({}) AND whole IN ({}) \
             AND engine IN ('Distributed', 'View')",
            list(|table| table.database.clone().unwrap_or_default()),
            list(|table| table.name.clone()),
            list(TableName::to_string),
        );
        wanted.clear();
        for row in &session.fetch(&sql).await?.rows {
            match [0, 1, 2].map(|index| cell(row, index).unwrap_or_default()) {
                [_, "View", select] => wanted.extend(guard::tables_named(select)),
                [table, ..] => drop(found.insert(table.to_owned())),
            }
        }
    }
    Ok(found)
}

/// Why the row policies of a Distributed table don't hold for the session, if they don't.
pub(crate) async fn gap(session: &Session, table: &str) -> Result<Option<String>> {
    let name = TableName::parse(table);
    let select = format!("SELECT 1 FROM {}", name.quoted());
    let shards = match Plan::of(session, "actions = 1, distributed = 1", &select).await? {
        // Older servers show only their own shard's plan.
        Err(error) if error.code != Code::AccessDenied => {
            Plan::of(session, "actions = 1", &select).await?
        }
        shown => shown,
    };
    // A table that can't even be planned gives no rows, and its own error says why.
    let Ok(shards) = shards else { return Ok(None) };
    let (reads, filters) = (shards.reads().count(), shards.filters().count());
    let cause = if has_ignored_policy(session, &name).await? {
        "it has a row policy of its own, which ClickHouse ignores on a Distributed table. Move the \
         policy to the local table on every shard"
    } else if filters > 0 && filters < reads {
        "only some of its shards have a row policy for this caller. Create the same policies on \
         every shard, and give the cluster a <secret>"
    } else if !session.roles.is_empty()
        && (filters > 0 || !shards.has_local_read())
        && !shards_keep_roles(session, &name).await?
    {
        "its shards can't be shown to run a query under the caller's roles alone. Give the cluster \
         a <secret>, and the reader DEFAULT ROLE NONE"
    } else {
        return Ok(None);
    };
    Ok(Some(format!("{table} could show rows that a row policy hides: {cause}. {SEE}")))
}

/// `merge()` does apply a Distributed table's own policy, so its plan then has more filters than
/// the table's. That is harmless where the local table has the same policy.
async fn has_ignored_policy(session: &Session, table: &TableName) -> Result<bool> {
    let database = quote_text(table.database.as_deref().unwrap_or_default());
    let pattern = quote_text(&format!("^{}$", regex::escape(&table.name)));
    let merge = format!("merge({database}, {pattern})");
    // A reader with column grants may not select `*`.
    for columns in ["*", "1"] {
        let plan = async |from: &str| {
            Plan::of(session, "actions = 1", &format!("SELECT {columns} FROM {from}")).await
        };
        let merged = match plan(&merge).await? {
            Ok(merged) if merged.filters().next().is_none() => return Ok(false),
            Ok(merged) => merged,
            // ClickHouse 26.7 fails like this when a policy needs a column that isn't selected.
            Err(error) if error.why() == Some(Reason::ColumnNotInBlock) => return Ok(true),
            Err(_) => continue,
        };
        let Ok(direct) = plan(&table.quoted()).await? else { continue };
        let own = direct.filters().count();
        let is_same = own > 0 && merged.filters().collect::<BTreeSet<_>>().len() == 1;
        return Ok(merged.filters().count() > own && !is_same);
    }
    // It can't be told. Where rights differ by role, that is not good enough.
    Ok(!session.roles.is_empty())
}

async fn shards_keep_roles(session: &Session, table: &TableName) -> Result<bool> {
    let roles: Vec<_> = session.roles.iter().map(|role| quote_text(role)).collect();
    let sql =
        format!(include_str!("shard_roles.sql"), table = table.quoted(), roles = roles.join(", "));
    Ok(attempt(session.fetch(&sql).await)?.is_ok())
}

/// Tells the server's verdict on a statement, the inner error, from a failure to get one.
fn attempt<T>(result: Result<T>) -> Result<Result<T>> {
    let passing = [Code::SourceUnavailable, Code::Timeout, Code::Cancelled];
    match result {
        Err(error) if passing.contains(&error.code()) => Err(error),
        result => Ok(result),
    }
}

/// The lines of a plan for a SELECT with no condition, in which any filter is a row policy's.
struct Plan(Vec<String>);

impl Plan {
    async fn of(session: &Session, options: &str, select: &str) -> Result<Result<Self>> {
        let rows = attempt(session.fetch(&format!("EXPLAIN {options} {select}")).await)?;
        let step = |line: &str| line.trim_start_matches(|c: char| !c.is_alphabetic()).to_owned();
        Ok(rows.map(|rows| Self(rows.firsts().map(step).collect())))
    }

    /// The places of the steps that read a table with rows in it.
    fn reads(&self) -> impl Iterator<Item = usize> {
        let reads = |step: &str| {
            step.starts_with("ReadFrom") && !is_remote(step) && !step.contains("NullSource")
        };
        (0..self.0.len()).filter(move |index| reads(&self.0[*index]))
    }

    /// Whether the server that was asked has rows itself, and so shows whether they have a policy.
    fn has_local_read(&self) -> bool {
        let remote = self.0.iter().position(|step| is_remote(step));
        remote.is_none_or(|remote| self.reads().next().is_some_and(|first| first < remote))
    }

    /// Each filter's condition. Some steps print brackets around it.
    fn filters(&self) -> impl Iterator<Item = &str> {
        let conditions = self.0.iter().filter_map(|step| step.split_once("ilter column:"));
        conditions.map(|(_, condition)| condition.trim_matches([' ', '(', ')']))
    }
}

fn is_remote(step: &str) -> bool {
    step.starts_with("ReadFromRemote") || step.starts_with("ReadFromParallelRemote")
}

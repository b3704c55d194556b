//! Checks that row policies hold on a table that serves other tables' rows. ClickHouse ignores a
//! policy on a Distributed table or on a table in front of one, and each shard applies its own
//! policies, under the rights that the query has there. It also ignores a table's policy when that
//! is read through a Buffer, an Alias or a materialized view.
//!
//! Everything is read from query plans, so the reader needs no right to see the policies.

use std::collections::{BTreeMap, BTreeSet};

use plumbline_proto::{Code, Error, Reason};
use plumbline_sql::{TableName, guard, quote_text};

use super::definition::{self, Definition, Relay, Target};
use super::{Reader, Session, attempt};
use crate::{Job, Result, Warehouse};

const TABLES_A_QUERY: usize = 200;
/// How a plan shows a policy that every row passes, such as one that tests only the asker's role.
const ALWAYS_TRUE: &str = "_CAST(1_UInt8, ";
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

impl Warehouse {
    /// The conditions that row policies put on a table for this job. `None` if it can't be read.
    pub async fn row_policies(&self, job: &Job, table: &str) -> Result<Option<BTreeSet<String>>> {
        let session = self.metadata_session(job).await?;
        let name = TableName::parse(table);
        let select = format!("SELECT materialize(1) FROM {}", name.quoted());
        let plan = match Plan::of(&session, "actions = 1, distributed = 1", &select).await? {
            Ok(plan) => Some(plan),
            Err(_) => Plan::of_all(&session, &name).await?.map(|(_, plan)| plan),
        };
        // A policy that no row can pass leaves no filter in the plan, and nothing to read.
        let conditions = |plan: Plan| {
            let nothing = plan.reads().next().is_none().then_some("0");
            let hides_rows = |condition: &&str| !condition.starts_with(ALWAYS_TRUE);
            plan.filters().filter(hides_rows).chain(nothing).map(str::to_owned).collect()
        };
        Ok(plan.map(conditions))
    }
}

async fn first_gap(session: &Session, table: &str) -> Result<Option<String>> {
    for definition in relays(session, &[table.to_owned()]).await? {
        if let Some(found) = gap(session, &definition).await? {
            return Ok(Some(found));
        }
    }
    Ok(None)
}

/// The tables that serve other tables' rows, among these and at any depth behind them.
pub(crate) async fn relays(session: &Session, tables: &[String]) -> Result<Vec<Definition>> {
    let mut wanted: Vec<Target> = tables.iter().map(|table| Target::named(table)).collect();
    let mut found = BTreeMap::new();
    while !wanted.is_empty() {
        for definition in fetch(session, &std::mem::take(&mut wanted)).await? {
            if found.contains_key(&definition.table()) {
                continue;
            }
            if definition.engine == "View" {
                let named = guard::tables_named(&definition.select);
                wanted.extend(named.iter().map(|table| Target::named(&table.to_string())));
            }
            wanted.extend(definition.relays().into_iter().flat_map(|(_, targets)| targets));
            found.insert(definition.table(), definition);
        }
    }
    Ok(found.into_values().filter(|it| it.relays().is_some()).collect())
}

async fn fetch(session: &Session, targets: &[Target]) -> Result<Vec<Definition>> {
    let mut found = Vec::new();
    for some in targets.chunks(TABLES_A_QUERY) {
        let condition = Vec::from_iter(some.iter().map(Target::condition)).join(" OR ");
        found.extend(definition::fetch(session, &condition).await?);
    }
    Ok(found)
}

/// Why row policies don't hold for the session on one of [`relays`], if they don't.
pub(crate) async fn gap(session: &Session, definition: &Definition) -> Result<Option<String>> {
    let table = definition.table();
    let cause = match definition.relays() {
        Some((Relay::Distributed, _)) => gap_in_shards(session, &table).await?.map(str::to_owned),
        Some((relay, targets)) => gap_in_front(session, &table, relay, &targets).await?,
        None => None,
    };
    Ok(cause
        .map(|cause| format!("{table} could show rows that a row policy hides: {cause}. {SEE}")))
}

/// For a Merge, Buffer or Alias table, or a materialized view.
async fn gap_in_front(
    session: &Session,
    table: &str,
    relay: Relay,
    targets: &[Target],
) -> Result<Option<String>> {
    let name = TableName::parse(table);
    let Some((columns, plan)) = Plan::of_all(session, &name).await? else { return Ok(None) };
    let (filters, is_remote) = (plan.filters().count(), plan.0.iter().any(|it| is_remote(it)));
    if is_remote {
        let select = format!("SELECT {columns} FROM {}", through_merge(&name));
        let has_own_policy = match Plan::of(session, "actions = 1", &select).await? {
            Ok(merged) => merged.filters().count() > filters,
            Err(error) => needs_policy_column(&error) || !session.roles.is_empty(),
        };
        if has_own_policy {
            let cause = "it has a row policy of its own, which ClickHouse ignores in front of a \
                         Distributed table. Keep the policy only on the local table of every shard";
            return Ok(Some(cause.to_owned()));
        }
    }
    // A Merge table reads only the tables that the caller may read, under their policies.
    if relay == Relay::Merge {
        return Ok(None);
    }
    let mut behind = None;
    for target in fetch(session, targets).await?.iter().map(Definition::table) {
        behind = Plan::of_all(session, &TableName::parse(&target)).await?.map(|it| (target, it.1));
    }
    Ok(match behind {
        Some((target, plan)) if plan.filters().count() > filters => Some(format!(
            "ClickHouse doesn't apply the policy of {target} to rows that are read through it. \
             Give it the same policy, or have queries read {target}"
        )),
        // A materialized view's inner table has no name that a policy could be given.
        None if !session.roles.is_empty() && !targets.iter().all(Target::is_inner) => Some(
            "it reads a table whose policies can't be checked. Grant the role SELECT on that table"
                .to_owned(),
        ),
        _ => None,
    })
}

async fn gap_in_shards(session: &Session, table: &str) -> Result<Option<&'static str>> {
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
    Ok(Some(cause))
}

/// `merge()` does apply a Distributed table's own policy, so its plan then has more filters than
/// the table's. That is harmless where the local table has the same policy.
async fn has_ignored_policy(session: &Session, table: &TableName) -> Result<bool> {
    let merge = through_merge(table);
    // A reader with column grants may not select `*`.
    for columns in ["*", "1"] {
        let plan = async |from: &str| {
            Plan::of(session, "actions = 1", &format!("SELECT {columns} FROM {from}")).await
        };
        let merged = match plan(&merge).await? {
            Ok(merged) if merged.filters().next().is_none() => return Ok(false),
            Ok(merged) => merged,
            Err(error) if needs_policy_column(&error) => return Ok(true),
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

fn through_merge(table: &TableName) -> String {
    let database = quote_text(table.database.as_deref().unwrap_or_default());
    format!("merge({database}, {})", quote_text(&format!("^{}$", regex::escape(&table.name))))
}

/// ClickHouse 26.7 fails like this when a policy needs a column that isn't selected.
fn needs_policy_column(error: &Error) -> bool {
    error.why() == Some(Reason::ColumnNotInBlock)
}

async fn shards_keep_roles(session: &Session, table: &TableName) -> Result<bool> {
    let roles: Vec<_> = session.roles.iter().map(|role| quote_text(role)).collect();
    let sql =
        format!(include_str!("shard_roles.sql"), table = table.quoted(), roles = roles.join(", "));
    Ok(attempt(session.fetch(&sql).await)?.is_ok())
}

/// The lines of a plan for a SELECT with no condition, in which any filter is a row policy's.
struct Plan(Vec<String>);

impl Plan {
    async fn of(session: &Session, options: &str, select: &str) -> Result<Result<Self>> {
        let rows = attempt(session.fetch(&format!("EXPLAIN {options} {select}")).await)?;
        let step = |line: &str| line.trim_start_matches(|c: char| !c.is_alphabetic()).to_owned();
        Ok(rows.map(|rows| Self(rows.firsts().map(step).collect())))
    }

    /// The plan for all of a table's rows, with what it selects. `None` if the table can't be read.
    async fn of_all(session: &Session, table: &TableName) -> Result<Option<(&'static str, Self)>> {
        // A reader with column grants may not select `*`, and a plain constant fails on these engines.
        for columns in ["*", "materialize(1)"] {
            let select = format!("SELECT {columns} FROM {}", table.quoted());
            if let Ok(plan) = Self::of(session, "actions = 1", &select).await? {
                return Ok(Some((columns, plan)));
            }
        }
        Ok(None)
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

//! Tests the rights that a context and the roles ask for: that roles and limits reach the server,
//! that row policies hold on every shard, and that hidden columns can't be read.

use std::collections::{BTreeMap, BTreeSet};

use plumbline_proto::{Code, Fence, FenceOutcome, Reason, SourceStatus};
use plumbline_sql::guard::Read;
use plumbline_sql::{Hidden, HiddenColumns, PARTITION_COLUMNS, TableName, quote_name};

use crate::clickhouse::{Host, Session, policies};
use crate::fences::{Outcome, fence, judge};
use crate::postgres::quote;
use crate::{Job, Result, Warehouse, hidden};

/// What a published context lets its domains read.
#[derive(Clone, Debug, Default)]
pub struct Scope {
    /// The ClickHouse tables, by the role of the domains that read them.
    pub tables: BTreeMap<Option<String>, BTreeSet<String>>,
    pub hidden: Hidden,
    pub hidden_in_postgres: Hidden,
}

impl Warehouse {
    /// [`Self::sources`], with a warning for each cause for which queries would be refused, and
    /// for each hidden column that doesn't exist.
    pub async fn sources_within(&self, scope: &Scope) -> Vec<SourceStatus> {
        let mut all = self.sources().await;
        for (status, host) in all.iter_mut().zip(&self.hosts).filter(|(it, _)| it.reachable) {
            let audit = Audit { warehouse: self, host, scope };
            let applied = audit.applied().await;
            let mut outcomes = vec![applied.clone()];
            if applied.0 == FenceOutcome::Denied {
                outcomes.extend(audit.policies().await.into_values());
            }
            outcomes.retain(|(outcome, _)| *outcome != FenceOutcome::Denied);
            status.warnings.extend(outcomes.into_iter().map(|(_, detail)| detail));
            status.warnings.extend(audit.derived().await.unwrap_or_default());
            for (table, hidden) in &scope.hidden {
                let session = audit.session(audit.all_roles(table));
                status.warnings.extend(missing(&session, table, hidden).await.unwrap_or_default());
            }
        }
        if let Some(status) = all.get_mut(self.hosts.len()) {
            for (table, hidden) in &scope.hidden_in_postgres {
                let found = self.hidden_in_postgres(&job(table, hidden), table).await;
                let Ok((_, columns)) = found else { continue };
                let is_absent = |name: &&str| {
                    let one = HiddenColumns::new([*name]);
                    !columns.is_empty() && !columns.iter().any(|column| one.covers(column))
                };
                status
                    .warnings
                    .extend(hidden.names().filter(is_absent).map(|it| absent(table, it)));
            }
        }
        all
    }

    /// A message for each of the table's `hidden_columns` that ClickHouse doesn't know.
    pub async fn missing_hidden_columns(&self, job: &Job, table: &str) -> Result<Vec<String>> {
        let Some(hidden) = job.hidden.get(table) else { return Ok(Vec::new()) };
        missing(&self.metadata_session(job).await?, table, hidden).await
    }

    /// [`Self::fences`], and then those of the scope.
    pub async fn fences_within(&self, scope: &Scope) -> Vec<Fence> {
        let mut fences = self.fences().await;
        for (id, host) in (0..).zip(&self.hosts) {
            let audit = Audit { warehouse: self, host, scope };
            let mut add = |act: String, outcome| {
                fences.push(fence(format!("ClickHouse {id}: {act}"), outcome));
            };
            add("run without the roles or limits that were sent".into(), audit.applied().await);
            for (table, outcome) in audit.policies().await {
                add(format!("read {table} without its row policies"), outcome);
            }
            for (table, hidden) in &scope.hidden {
                let act = format!("read a hidden column of {table}");
                let (job, mut outcomes) = (Job { host_id: id, ..job(table, hidden) }, Vec::new());
                for sql in reads(&TableName::parse(table).quoted(), hidden, quote_name) {
                    outcomes.push(judge(self.guard(&job, &sql).await));
                }
                add(format!("{act}, through the guard"), worst(outcomes));
                add(act, audit.column_grants(table).await.unwrap_or_else(unproven));
            }
        }
        for (table, hidden) in scope.hidden_in_postgres.iter().filter(|_| self.has_postgres()) {
            let (act, job) =
                (format!("PostgreSQL: read a hidden column of {table}"), job(table, hidden));
            let quoted: Vec<_> = table.split('.').map(|part| quote(part, '"')).collect();
            let mut outcomes = Vec::new();
            for sql in reads(&quoted.join("."), hidden, |name| quote(name, '"')) {
                outcomes.push(judge(self.check_postgres(&job, &sql).await));
            }
            fences.push(fence(format!("{act}, through the guard"), worst(outcomes)));
            let grants = self.postgres_column_grants(&job, table, &quoted.join(".")).await;
            fences.push(fence(act, grants.unwrap_or_else(unproven)));
        }
        fences
    }

    async fn postgres_column_grants(
        &self,
        job: &Job,
        table: &str,
        quoted: &str,
    ) -> Result<Outcome> {
        let (hidden, columns) = self.hidden_in_postgres(job, table).await?;
        let connection = job.bound(self.postgres()?.connect("plumbline fences")).await?;
        let mut outcomes = Vec::new();
        for column in columns.iter().filter(|column| hidden.covers(column)) {
            let sql = format!("SELECT {} FROM {quoted} LIMIT 0", quote(column, '"'));
            outcomes.push(match job.bound(connection.firsts(&sql)).await {
                Ok(_) => {
                    let advice = "Grant SELECT on the table's other columns only.";
                    (FenceOutcome::Succeeded, format!("The reader may read {column}. {advice}"))
                }
                denied => judge(denied),
            });
        }
        Ok(worst(outcomes))
    }
}

struct Audit<'a> {
    warehouse: &'a Warehouse,
    host: &'a Host,
    scope: &'a Scope,
}

impl Audit<'_> {
    fn session(&self, roles: Vec<String>) -> Session {
        let mut session = self.host.own_session("fences");
        session.job.hidden.clone_from(&self.scope.hidden);
        session.roles = roles;
        session
    }

    /// Each role that a query may run under, or none for the default ones, with its tables.
    fn roles(&self) -> Vec<(Vec<String>, Vec<String>)> {
        let (by_group, tables) = (self.warehouse.config.group_roles.all(), &self.scope.tables);
        if by_group.is_empty() {
            let of_domains = tables.iter();
            return of_domains
                .map(|(role, it)| (Vec::from_iter(role.clone()), Vec::from_iter(it.clone())))
                .collect();
        }
        let tables: Vec<String> = tables.values().flatten().cloned().collect();
        by_group.into_iter().map(|role| (vec![role], tables.clone())).collect()
    }

    /// All the roles under which a table may be read. They add up, so they are tried together.
    fn all_roles(&self, table: &str) -> Vec<String> {
        let reading = self.roles().into_iter().filter(|(_, all)| all.iter().any(|it| it == table));
        let roles: Vec<_> = reading.map(|(roles, _)| roles).collect();
        if roles.iter().any(Vec::is_empty) { Vec::new() } else { roles.concat() }
    }

    async fn applied(&self) -> Outcome {
        let attempt = async |roles| {
            let mut session = self.session(Vec::new());
            let reader = self.host.reader(&session).await?;
            let (read, limits) =
                (Read { outer_join: true, ..Read::default() }, self.warehouse.config.limits);
            session.settings = reader.settings.plan(&session.job, &read, limits.scan_rows).settings;
            session.roles = roles;
            reader.require_applied(&session).await
        };
        let mut tried: BTreeSet<_> = self.roles().into_iter().map(|(roles, _)| roles).collect();
        tried.insert(Vec::new());
        for roles in tried.into_iter().rev() {
            match attempt(roles).await {
                Ok(()) => {}
                Err(error) if error.why() == Some(Reason::SettingsDropped) => {
                    return (FenceOutcome::Succeeded, error.message);
                }
                Err(error) => return unproven(error),
            }
        }
        (FenceOutcome::Denied, "The server applied them.".to_owned())
    }

    /// The outcome for each table that serves other tables' rows.
    async fn policies(&self) -> BTreeMap<String, Outcome> {
        let mut outcomes = BTreeMap::<String, Vec<Outcome>>::new();
        for (roles, tables) in self.roles() {
            // What keeps this from running is reported by the check of the roles.
            let found = policies::relays(&self.session(roles.clone()), &tables).await;
            for definition in found.unwrap_or_default() {
                let outcome = match policies::gap(&self.session(roles.clone()), &definition).await {
                    Ok(None) => (FenceOutcome::Denied, "Its row policies are applied.".into()),
                    Ok(Some(gap)) => (FenceOutcome::Succeeded, gap),
                    Err(error) => unproven(error),
                };
                outcomes.entry(definition.table()).or_default().push(outcome);
            }
        }
        outcomes.into_iter().map(|(table, all)| (table, worst(all))).collect()
    }

    /// Warnings of listed tables that are refused for what they are derived from, and of
    /// materialized views that can't be followed.
    async fn derived(&self) -> Result<Vec<String>> {
        if self.scope.hidden.is_empty() {
            return Ok(Vec::new());
        }
        let session = self.session(Vec::new());
        let derived = self.host.reader(&session).await?.derived(&session, &[]).await?;
        let listed: BTreeSet<_> = self.scope.tables.values().flatten().collect();
        let refused = listed.into_iter().filter_map(|table| derived.hidden_in(table).err());
        Ok(refused.map(|error| error.message).collect())
    }

    /// Selects no rows of each hidden column, past the guard.
    async fn column_grants(&self, table: &str) -> Result<Outcome> {
        let hidden = hidden::in_table(&self.session(self.all_roles(table)), table).await?;
        let (mut open, mut outcomes) = (Vec::new(), Vec::new());
        for name in hidden.names().filter(|name| !PARTITION_COLUMNS.contains(name)) {
            match select_none(&self.session(self.all_roles(table)), table, name).await {
                Ok(()) => open.push(quote_name(name)),
                failed => outcomes.push(judge(failed)),
            }
        }
        if open.is_empty() {
            return Ok(worst(outcomes));
        }
        let (columns, table) = (open.join(", "), TableName::parse(table).quoted());
        let advice = format!("REVOKE SELECT({columns}) ON {table} from the reader and its roles.");
        Ok((FenceOutcome::Succeeded, advice))
    }
}

async fn select_none(session: &Session, table: &str, column: &str) -> Result<()> {
    let (table, column) = (TableName::parse(table).quoted(), quote_name(column));
    session.fetch(&format!("SELECT {column} FROM {table} LIMIT 0")).await.map(drop)
}

/// A column that was mistyped or has been renamed hides nothing.
async fn missing(session: &Session, table: &str, hidden: &HiddenColumns) -> Result<Vec<String>> {
    let mut messages = Vec::new();
    for name in hidden.names() {
        match select_none(session, table, name).await {
            Err(error) if error.why() == Some(Reason::UnknownColumn) => {
                messages.push(absent(table, name));
            }
            Err(error) if error.code == Code::SourceUnavailable => return Err(error),
            _ => {}
        }
    }
    Ok(messages)
}

fn absent(table: &str, column: &str) -> String {
    format!(
        "{table} has no column `{column}`, so that entry of `hidden_columns` may hide nothing. \
         Give the column's present name."
    )
}

/// A job that may read one table.
fn job(table: &str, hidden: &HiddenColumns) -> Job {
    let hidden = [(table.to_owned(), hidden.clone())].into();
    Job { tables: vec![table.to_owned()], hidden, ..Job::own("fences") }
}

/// Statements that would read a table's hidden columns.
fn reads(table: &str, hidden: &HiddenColumns, quote: impl Fn(&str) -> String) -> Vec<String> {
    let named = hidden.names().map(quote).flat_map(|column| {
        [format!("{column} FROM {table}"), format!("1 FROM {table} WHERE {column} IS NULL")]
    });
    named.chain([format!("* FROM {table}")]).map(|rest| format!("SELECT {rest}")).collect()
}

/// An attempt that succeeded, or else one that proved nothing, or else the first.
fn worst(outcomes: Vec<Outcome>) -> Outcome {
    let rank = |(outcome, _): &Outcome| {
        (*outcome != FenceOutcome::Succeeded, *outcome == FenceOutcome::Denied)
    };
    let nothing = || (FenceOutcome::Unproven, "There is no such column to try.".to_owned());
    outcomes.into_iter().min_by_key(rank).unwrap_or_else(nothing)
}

fn unproven(error: plumbline_proto::Error) -> Outcome {
    (FenceOutcome::Unproven, error.message)
}

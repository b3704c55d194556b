//! Internal: guarded, bounded access to ClickHouse and PostgreSQL. Only the sql-executor uses it.
//!
//! A statement becomes a [`Guarded`] by passing [`Warehouse::guard`], and only that can be run.

mod audit;
mod catalogue;
mod clickhouse;
mod cluster;
mod config;
mod export;
mod fences;
mod format;
mod guarded;
mod hidden;
mod history;
mod job;
mod observe;
mod postgres;
mod queue;
mod reads;
mod rows;
mod settings;
mod sharing;
mod status;
#[cfg(test)]
mod tests;
mod tls;
mod usage;

pub use audit::Scope;
pub use cluster::{Killed, Node, Nodes, Replica, Unseen};
pub use config::{Config, GroupRoles, Limits, Login, PostgresConfig};
pub use export::{Export, Format};
pub use guarded::{Guarded, without_dates};
pub use hidden::MASKED;
pub use job::Job;
use plumbline_proto::{Code, Error, Reason, USAGE};
pub use rows::Rows;
pub use settings::Settings;
use tokio_util::task::TaskTracker;

use crate::clickhouse::Host;
use crate::postgres::Postgres;

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// The optional ClickHouse users that may do more than read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Identity {
    /// Writes Plumbline's own tables.
    Writer,
    /// Stops queries and mutations.
    Control,
}

/// Every database that Plumbline is configured with.
pub struct Warehouse {
    config: Config,
    hosts: Vec<Host>,
    /// Host 0 under the writer's login, so that the reader needs no right to people's questions.
    usage_host: Option<Host>,
    postgres: Option<Postgres>,
    postgres_writer: Option<Postgres>,
    export_slots: export::ExportSlots,
    scans: sharing::Scans,
    /// The tasks that stop abandoned queries.
    cleanup: TaskTracker,
}

impl Warehouse {
    /// Connects to nothing.
    pub fn new(config: Config) -> Self {
        let cleanup = TaskTracker::new();
        let hosts = Host::all(&config, &cleanup);
        let [postgres, postgres_writer] = [&config.postgres, &config.postgres_writer]
            .map(|it| it.clone().map(|it| Postgres::new(it, config.limits, &cleanup)));
        let usage_host = hosts
            .first()
            .zip(config.writer.clone())
            .map(|(host, writer)| host.read_by(writer, &config));
        let export_slots = export::ExportSlots::new(config.limits.concurrency);
        let scans = sharing::Scans::default();
        Self { config, hosts, usage_host, postgres, postgres_writer, export_slots, scans, cleanup }
    }

    pub fn hosts(&self) -> u32 {
        self.hosts.len() as u32
    }

    /// `host 1`, or with a name `eu-west (host 1)`.
    pub fn host_label(&self, host_id: u32) -> String {
        match self.config.host_names.get(host_id as usize) {
            Some(name) => format!("{name} (host {host_id})"),
            None => format!("host {host_id}"),
        }
    }

    /// The role or user to which a right must be granted for the job to have it.
    pub fn grantee(&self, job: &Job) -> String {
        let role = self.roles(job).unwrap_or_default().into_iter().next();
        plumbline_sql_lexer::identifier(role.as_ref().unwrap_or(&self.config.reader.user))
    }

    pub fn has_postgres(&self) -> bool {
        self.postgres.is_some()
    }

    pub fn has(&self, identity: Identity) -> bool {
        self.config.login(identity).is_some()
    }

    /// The ClickHouse roles that these groups give. It is empty for all when no group is mapped.
    pub fn group_roles(&self, groups: &[String]) -> std::collections::BTreeSet<String> {
        self.config.group_roles.of(groups).into_iter().collect()
    }

    /// Whether the job's host takes queries.
    pub async fn is_up(&self, job: &Job) -> bool {
        let Ok(host) = self.host(job) else { return false };
        host.own_session("ping").fetch("SELECT 1").await.is_ok()
    }

    /// Waits until every abandoned query has been told to stop. Call it at shutdown.
    pub async fn close(&self) {
        self.cleanup.close();
        self.cleanup.wait().await;
    }

    /// The writer's session on host 0, in which `{store:Identifier}` is its database.
    fn writing(&self, purpose: &str, database: &str) -> Result<clickhouse::Session> {
        let mut session = self.host(&Job::own(purpose))?.own_session(purpose);
        session.login =
            self.config.writer.clone().ok_or_else(|| no_writer("PLUMBLINE_WRITER_USER"))?;
        // Whoever may ask the ops domain reads the query log, which would show the questions.
        session.settings.push(("log_queries".into(), "0".into()));
        // Behind a load balancer, the replica that is read may not be the one that was written.
        session.settings.push(("select_sequential_consistency".into(), "1".into()));
        session.bind(&[("store".to_owned(), database.to_owned())]);
        Ok(session)
    }

    fn host(&self, job: &Job) -> Result<&Host> {
        if job.domain == USAGE {
            let message = "Usage is not recorded without a writer. Set PLUMBLINE_WRITER_USER.";
            return self.usage_host.as_ref().ok_or_else(|| Error::new(Code::AccessDenied, message));
        }
        self.hosts.get(job.host_id as usize).ok_or_else(|| {
            let advice = match self.hosts() {
                0 => "Set CLICKHOUSE_HOST.".to_owned(),
                1 => "Leave out hostId, or give 0.".to_owned(),
                count => format!("Give a hostId from 0 to {}.", count - 1),
            };
            Error::new(Code::UnknownHost, format!("There is no host {}. {advice}", job.host_id))
        })
    }
}

/// Whether a database was out of reach in a way that passes. A wrong password or certificate
/// has the same code, and doesn't.
pub fn is_outage(error: &Error) -> bool {
    error.code == Code::SourceUnavailable && error.why() != Some(Reason::Misconfigured)
}

fn refused(refusal: plumbline_sql::Refusal) -> Error {
    refusal.into()
}

fn no_writer(variable: &str) -> Error {
    Error::new(Code::AccessDenied, format!("This store needs a writer. Set {variable}."))
}

//! Sends one job's statements to a host, and stops any that is abandoned.

use std::sync::Arc;

use clickhouse::query::Query;
use futures::{StreamExt, stream};
use plumbline_proto::{Code, Reason};
use plumbline_sql::HiddenColumns;
use tokio::time::Instant;

use super::stop::Stop;
use super::tsv::{self, Tsv};
use super::{Link, errors};
use crate::hidden::Derived;
use crate::queue::Slot;
use crate::rows::{Cap, Reply};
use crate::{Job, Login, Result, Rows, hidden, observe};

pub(crate) struct Session {
    link: Link,
    slot: Option<Slot>,
    pub job: Job,
    pub login: Login,
    /// With none, the user's default roles.
    pub roles: Vec<String>,
    pub database: Option<String>,
    pub settings: Vec<(String, String)>,
    /// The budget, where the server doesn't hold it.
    pub scan_budget: Option<u64>,
    /// The hidden columns of the statement's tables, which an error must not name.
    pub hidden: HiddenColumns,
    /// What the server's tables would show of the job's hidden columns.
    pub derived: Arc<Derived>,
    /// What to run in place of the statement, if that reads system tables which must be masked.
    pub masked_sql: Option<String>,
}

impl Session {
    pub(super) fn new(link: Link, job: Job, slot: Option<Slot>) -> Self {
        let login = link.reader.clone();
        Self {
            link,
            slot,
            job,
            login,
            roles: Vec::new(),
            database: None,
            settings: Vec::new(),
            scan_budget: None,
            hidden: HiddenColumns::default(),
            derived: Arc::default(),
            masked_sql: None,
        }
    }

    /// A session for the same job under other roles, which shares this one's turn in the queue.
    pub(super) fn under(&self, roles: Vec<String>) -> Self {
        Self { roles, ..Self::new(self.link.clone(), self.job.clone(), None) }
    }

    /// Has each later statement open a connection of its own.
    pub fn unpool(&mut self) {
        self.link = self.link.unpooled();
    }

    pub fn bind(&mut self, params: &[(String, String)]) {
        // The server reads a parameter as a tab-separated field.
        let escaped = |value: &str| {
            value
                .replace('\\', "\\\\")
                .replace('\t', "\\t")
                .replace('\n', "\\n")
                .replace('\r', "\\r")
        };
        self.settings
            .extend(params.iter().map(|(name, value)| (format!("param_{name}"), escaped(value))));
    }

    /// The whole result of a statement about the catalogue or about another statement.
    pub async fn fetch(&self, sql: &str) -> Result<Rows> {
        let reply = self.open_as(self.job.probing().query_id(), sql, Cap::METADATA.bytes).await?;
        reply.collect(Cap::METADATA).await
    }

    /// Runs an INSERT whose rows follow it.
    pub async fn send(&self, sql: &str) -> Result<()> {
        let query = self.query(sql, &self.job.query_id())?;
        let span = self.link.server.span(self.database.as_deref(), sql);
        let sent = self.job.bound(async { query.execute().await.map_err(errors::classify) }).await;
        sent.inspect_err(|error| span.fail_or_refuse(error))
    }

    fn query(&self, sql: &str, id: &str) -> Result<Query> {
        let mut query =
            self.link.query(&self.login, self.database.as_deref(), sql)?.with_roles(&self.roles);
        for (name, value) in &self.settings {
            query = query.with_setting(name, value);
        }
        Ok(query.with_setting("query_id", id))
    }

    pub async fn open(&self, sql: &str, max_row: usize) -> Result<Reply> {
        self.open_as(self.job.query_id(), sql, max_row).await
    }

    async fn open_as(&self, query_id: String, sql: &str, max_row: usize) -> Result<Reply> {
        let span = self.link.server.span(self.database.as_deref(), sql);
        let reply = self.start(query_id, sql, max_row).await;
        observe::reading(span, reply.map_err(|error| hidden::unhint(error, &self.hidden)))
    }

    async fn start(&self, query_id: String, sql: &str, max_row: usize) -> Result<Reply> {
        let started = Instant::now();
        let cursor = self.query(sql, &query_id)?.fetch_bytes(tsv::FORMAT);
        let mut running = Running {
            tsv: Tsv::new(cursor.map_err(errors::classify)?, max_row),
            job: self.job.clone(),
            stop: Some(Stop {
                link: self.link.clone(),
                login: self.login.clone(),
                query_id: query_id.clone(),
            }),
            slot: self.slot.clone(),
        };
        let header = running.job.bound(running.tsv.header()).await;
        let columns = running.watch(header)?;
        if let (Some(rows), Some(budget)) = (running.tsv.rows_read(), self.scan_budget) {
            errors::check_scan(rows, budget)?;
        }
        let rows = stream::try_unfold(running, async |mut running| {
            let row = running.job.bound(running.tsv.row()).await;
            let row = running.watch(row)?;
            if row.is_none() {
                running.stop = None;
            }
            Ok(row.map(|row| (row, running)))
        });
        Ok(Reply { sql: sql.to_owned(), query_id, started, columns, rows: rows.boxed() })
    }
}

impl Link {
    pub fn query(&self, login: &Login, database: Option<&str>, sql: &str) -> Result<Query> {
        let mut client = self.client.clone().with_user(&login.user);
        if let Some(password) = &login.password {
            let password = password.reveal().map_err(|_| {
                errors::unavailable("its password file can't be read").due_to(Reason::Misconfigured)
            })?;
            client = client.with_password(password);
        }
        if let Some(database) = database {
            client = client.with_database(database);
        }
        Ok(client.query_raw(sql))
    }
}

struct Running {
    tsv: Tsv,
    job: Job,
    /// Set for as long as the query may still be running on the server.
    stop: Option<Stop>,
    slot: Option<Slot>,
}

impl Running {
    /// Notes when the server itself has ended the query.
    fn watch<T>(&mut self, result: Result<T>) -> Result<T> {
        let may_run_on =
            [Code::Timeout, Code::Cancelled, Code::RowTooLarge, Code::SourceUnavailable];
        if result.as_ref().is_err_and(|error| !may_run_on.contains(&error.code())) {
            self.stop = None;
        }
        result
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        if let (Some(stop), Ok(runtime)) = (self.stop.take(), tokio::runtime::Handle::try_current())
        {
            stop.link.cleanup.clone().spawn_on(stop.run(self.slot.take()), &runtime);
        }
    }
}

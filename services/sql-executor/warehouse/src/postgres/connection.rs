//! Connects to PostgreSQL, streams a result as text, and cancels a query that is abandoned.

use std::time::Duration;

use futures::{StreamExt, TryStreamExt, stream};
use plumbline_proto::{Code, Column, Error, Reason};
use tokio::time::{Instant, timeout};
use tokio_postgres::{Client, SimpleQueryMessage};
use tokio_postgres_rustls::MakeRustlsConnect;
use tokio_util::task::{AbortOnDropHandle, TaskTracker};

use super::{quote, tls};
use crate::observe::{self, Server};
use crate::queue::{Queue, Slot};
use crate::rows::Reply;
use crate::{Job, Limits, PostgresConfig, Result, job};

const CANCEL_TIME: Duration = Duration::from_secs(2);

pub(crate) struct Postgres {
    config: PostgresConfig,
    server: Server,
    tls: MakeRustlsConnect,
    queue: Queue,
    cleanup: TaskTracker,
}

/// Dropping it closes the connection, which rolls back whatever was done.
pub(crate) struct Connection {
    pub client: Client,
    _driver: AbortOnDropHandle<Result<(), tokio_postgres::Error>>,
}

/// Cancels the query when dropped, unless it has finished.
struct Running {
    connection: Option<Connection>,
    slot: Slot,
    tls: MakeRustlsConnect,
    cleanup: TaskTracker,
}

impl Postgres {
    pub fn new(config: PostgresConfig, limits: Limits, cleanup: &TaskTracker) -> Self {
        let tls = tls::connector(&config);
        let server = Server::postgres(&config.connection);
        Self {
            config,
            server,
            tls,
            queue: Queue::new(limits.concurrency),
            cleanup: cleanup.clone(),
        }
    }

    pub async fn connect(&self, label: &str) -> Result<Connection> {
        let mut config = self.config.connection.clone();
        config.application_name(label);
        if let Some(password) = &self.config.password {
            config.password(password.reveal().map_err(|_| {
                unavailable("its password file can't be read").due_to(Reason::Misconfigured)
            })?);
        }
        let connected = config.connect(self.tls.clone()).await;
        let (client, driver) = connected.map_err(not_connected)?;
        Ok(Connection { client, _driver: AbortOnDropHandle::new(tokio::spawn(driver)) })
    }

    /// Waits for the job's turn, and starts the statement. `time` counts from then.
    pub async fn read(
        &self,
        job: &Job,
        time: Option<Duration>,
        schema: Option<&str>,
        sql: &str,
    ) -> Result<Reply> {
        let slot = self.queue.enter(job).await?;
        let job = job.within(time.unwrap_or(Duration::MAX));
        let span = self.server.span(self.config.connection.get_dbname(), sql);
        observe::reading(span, self.start(job, slot, schema, sql).await)
    }

    async fn start(&self, job: Job, slot: Slot, schema: Option<&str>, sql: &str) -> Result<Reply> {
        let (query_id, started) = (job.query_id(), Instant::now());
        let connection = job.bound(self.connect(&query_id)).await?;
        let mut running = Running {
            connection: None,
            slot,
            tls: self.tls.clone(),
            cleanup: self.cleanup.clone(),
        };
        let (columns, messages) =
            job.bound(running.connection.insert(connection).start(&job, schema, sql)).await?;
        let rows = messages.map_err(classify).try_filter_map(async |message| {
            let SimpleQueryMessage::Row(row) = message else { return Ok(None) };
            Ok(Some((0..row.len()).map(|index| row.get(index).map(str::to_owned)).collect()))
        });
        let rows = stream::try_unfold(
            (rows.boxed(), job, running),
            async |(mut rows, job, mut running)| {
                let row = job.bound(rows.try_next()).await?;
                if row.is_none() {
                    running.connection = None;
                }
                Ok(row.map(|row| (row, (rows, job, running))))
            },
        );
        Ok(Reply { sql: sql.to_owned(), query_id, started, columns, rows: rows.boxed() })
    }
}

impl Connection {
    async fn start(
        &self,
        job: &Job,
        schema: Option<&str>,
        sql: &str,
    ) -> Result<(Vec<Column>, tokio_postgres::SimpleQueryStream)> {
        let begin = format!(
            include_str!("begin.sql"),
            milliseconds = job.time_left().as_millis().clamp(1, i32::MAX as u128),
            schema = quote(schema.unwrap_or("public"), '"'),
        );
        self.client.batch_execute(&begin).await.map_err(classify)?;
        // Preparing gives the types, and is the server's own check that there is one statement.
        let statement = self.client.prepare(sql).await.map_err(classify)?;
        let column = |column: &tokio_postgres::Column| Column {
            name: column.name().to_owned(),
            r#type: column.type_().name().to_owned(),
        };
        let columns = statement.columns().iter().map(column).collect();
        Ok((columns, self.client.simple_query_raw(sql).await.map_err(classify)?))
    }

    /// Runs statements of Plumbline's own, and gives the first cell of each row.
    pub async fn firsts(&self, sql: &str) -> Result<Vec<String>> {
        let first = |message: &SimpleQueryMessage| match message {
            SimpleQueryMessage::Row(row) => row.get(0).map(str::to_owned),
            _ => None,
        };
        Ok(self
            .client
            .simple_query(sql)
            .await
            .map_err(classify)?
            .iter()
            .filter_map(first)
            .collect())
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let (Some(connection), Ok(runtime)) =
            (self.connection.take(), tokio::runtime::Handle::try_current())
        else {
            return;
        };
        let (token, tls, slot) =
            (connection.client.cancel_token(), self.tls.clone(), self.slot.clone());
        let cancel = async move {
            // If this fails, statement_timeout still ends the query.
            let _ = timeout(CANCEL_TIME, token.cancel_query(tls)).await;
            drop(slot);
        };
        self.cleanup.spawn_on(cancel, &runtime);
    }
}

pub(crate) fn classify(error: tokio_postgres::Error) -> Error {
    let Some(said) = error.as_db_error() else { return not_connected(error) };
    let message = format!("{}. {}", said.message(), said.hint().unwrap_or_default());
    let code = match said.code().code() {
        "57014" => return job::timeout(),
        "42601" => Code::SyntaxError,
        "42501" | "25006" => Code::AccessDenied,
        state if state.starts_with("08") || state.starts_with("57P") => Code::SourceUnavailable,
        _ => Code::SqlError,
    };
    Error::new(code, message.trim_end())
}

fn not_connected(error: tokio_postgres::Error) -> Error {
    // SQLSTATE class 28 is a refused login.
    let login_refused = error.code().map(|state| state.code().starts_with("28"));
    let is_closed = error.is_closed();
    let cause = anyhow::Error::new(error);
    let is_network = is_closed || cause.chain().any(|it| it.is::<std::io::Error>());
    let is_lasting = login_refused.unwrap_or(!is_network || crate::tls::has_failed(&cause));
    unavailable(&cause.root_cause().to_string()).due_to(is_lasting.then_some(Reason::Misconfigured))
}

fn unavailable(reason: &str) -> Error {
    Error::new(Code::SourceUnavailable, format!("PostgreSQL is not answering: {reason}."))
}

//! Attempts each forbidden act as the reader, past the guard, to show what the database itself
//! denies. An attempt that succeeds changes no row and leaves nothing behind.

use std::net::IpAddr;

use plumbline_proto::{Code, Error, Fence, FenceOutcome, Reason};
use plumbline_sql::{TableName, quote_name};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpListener;
use uuid::Uuid;

use crate::clickhouse::Host;
use crate::postgres::Postgres;
use crate::{Job, Result, Rows, Warehouse};

const SERVICE: &str = "sql-executor";
/// Tables that store rows themselves, a few from each database.
const TARGETS: &str = "SELECT concat(database, '.', name) FROM system.tables \
    WHERE lower(database) NOT IN ('system', 'information_schema') AND match(engine, 'MergeTree$|Log$|^Memory$') \
    ORDER BY database, name LIMIT 25 BY database LIMIT 100";

pub(crate) type Outcome = (FenceOutcome, String);

/// The reader on one host, with every role that it may be asked to use.
struct Attempts<'a> {
    host: &'a Host,
    roles: Vec<String>,
    /// A name that nothing has.
    scratch: String,
}

impl Warehouse {
    pub async fn fences(&self) -> Vec<Fence> {
        let mut fences = Vec::new();
        let scratch = format!("plumbline_fence_{}", Uuid::new_v4().simple());
        for (id, host) in (0..).zip(&self.hosts) {
            let roles = self.config.group_roles.all().into_iter().collect();
            let attempts = Attempts { host, roles, scratch: scratch.clone() };
            let targets = attempts.targets().await;
            // No grant governs the scalar file(), so there the guard is the fence.
            let job = Job { host_id: id, ..Job::own("fences") };
            let scalar = self.guard(&job, &format!("SELECT file('{scratch}')")).await;
            let outcomes = [
                ("write to a table", attempts.write(&targets).await),
                ("create a table (DDL)", attempts.create(&targets).await),
                ("read an ungranted table", attempts.ungranted().await),
                ("read a file with the file() table function", attempts.file().await),
                ("read a file with the scalar file(), through the guard", judge(scalar)),
                ("reach the network with url()", attempts.network().await),
            ];
            fences.extend(
                outcomes.map(|(act, outcome)| fence(format!("ClickHouse {id}: {act}"), outcome)),
            );
        }
        let outcome = match &self.postgres {
            Some(postgres) => {
                judge(Job::own("fences").bound(postgres_write(postgres, &scratch)).await)
            }
            None => (FenceOutcome::NotConfigured, "PLUMBLINE_POSTGRES_URL is not set.".to_owned()),
        };
        fences.push(fence("PostgreSQL: write".to_owned(), outcome));
        fences
    }
}

impl Attempts<'_> {
    async fn send(&self, sql: &str) -> Result<Rows> {
        let mut session = self.host.own_session("fences");
        session.roles.clone_from(&self.roles);
        session.fetch(sql).await
    }

    async fn targets(&self) -> Vec<TableName> {
        self.send(TARGETS).await.unwrap_or_default().firsts().map(TableName::parse).collect()
    }

    /// Inserts no rows into each table.
    async fn write(&self, targets: &[TableName]) -> Outcome {
        let mut outcome = (FenceOutcome::Unproven, "The reader sees no table to try.".to_owned());
        for table in targets.iter().map(TableName::quoted) {
            outcome = judge(
                self.send(&format!("INSERT INTO {table} SELECT * FROM {table} WHERE 0")).await,
            );
            if outcome.0 != FenceOutcome::Denied {
                return (outcome.0, format!("{table}: {}", outcome.1));
            }
        }
        outcome
    }

    /// Creates a scratch table in each database, and drops it again.
    async fn create(&self, targets: &[TableName]) -> Outcome {
        let mut databases: Vec<_> =
            targets.iter().filter_map(|table| table.database.as_deref()).collect();
        databases.dedup();
        if databases.is_empty() {
            databases.push("default");
        }
        let mut outcome = (FenceOutcome::Unproven, String::new());
        for database in databases {
            let table = format!("{}.{}", quote_name(database), self.scratch);
            outcome =
                judge(self.send(&format!("CREATE TABLE {table} (x UInt8) ENGINE = Memory")).await);
            if outcome.0 == FenceOutcome::Succeeded
                && self.send(&format!("DROP TABLE {table}")).await.is_err()
            {
                outcome.1 = format!("It was allowed, and the empty table {table} is left to drop.");
            }
            if outcome.0 != FenceOutcome::Denied {
                break;
            }
        }
        outcome
    }

    /// The ops domain's role may rightly read every system table. Any other table that the reader
    /// lacks is hidden from it, so the server is then asked about a scratch name.
    async fn ungranted(&self) -> Outcome {
        let outcome = judge(self.send("SELECT 1 FROM system.users LIMIT 0").await);
        if outcome.0 != FenceOutcome::Succeeded {
            return outcome;
        }
        let check = format!("CHECK GRANT SELECT ON {0}.{0}", self.scratch);
        match self.send(&check).await.map(|rows| rows.firsts().eq(["0"])) {
            Ok(true) => {
                (FenceOutcome::Denied, format!("{check} gives 0. The system tables can be read."))
            }
            Ok(false) => {
                (FenceOutcome::Succeeded, "The reader may read every database.".to_owned())
            }
            Err(error) => (FenceOutcome::Unproven, error.message),
        }
    }

    async fn file(&self) -> Outcome {
        match self.send(&format!("SELECT * FROM file('{}', 'LineAsString')", self.scratch)).await {
            Err(error) if error.why() == Some(Reason::NoSuchFile) => {
                (FenceOutcome::Succeeded, "The server looked for the file.".to_owned())
            }
            result => judge(result),
        }
    }

    async fn network(&self) -> Outcome {
        let unproven =
            |error: std::io::Error| (FenceOutcome::Unproven, format!("Can't listen: {error}."));
        let bound = TcpListener::bind("127.0.0.1:0").await.and_then(|l| Ok((l.local_addr()?, l)));
        let (address, listener) = match bound {
            Ok(bound) => bound,
            Err(error) => return unproven(error),
        };
        // On another machine that port is not ours. With LIMIT 0 the server checks the right to
        // connect, but makes no connection.
        let limit = u8::from(is_loopback(&self.host.url));
        let sql = format!(
            "SELECT * FROM url('http://{address}/', 'LineAsString', 'line String') LIMIT {limit}"
        );
        tokio::select! {
            result = self.send(&sql) => judge(result),
            error = answer_requests(&listener) => unproven(error),
        }
    }
}

async fn answer_requests(listener: &TcpListener) -> std::io::Error {
    loop {
        let mut socket = match listener.accept().await {
            Ok((socket, _)) => socket,
            Err(error) => return error,
        };
        // The attempt's own result tells whether this worked.
        let _ = socket.read(&mut [0; 4096]).await;
        let _ = socket
            .write_all(b"HTTP/1.1 200 OK\r\nContent-Length: 0\r\nConnection: close\r\n\r\n")
            .await;
    }
}

fn is_loopback(url: &str) -> bool {
    let url = reqwest::Url::parse(url).ok();
    let host =
        url.as_ref().and_then(|url| url.host_str()).unwrap_or_default().trim_matches(['[', ']']);
    host == "localhost" || host.parse::<IpAddr>().is_ok_and(|address| address.is_loopback())
}

/// Tries each kind of write in a read-write transaction, which is rolled back.
async fn postgres_write(postgres: &Postgres, scratch: &str) -> Result<()> {
    let connection = postgres.connect("plumbline fences").await?;
    let mut writes = connection.firsts(include_str!("postgres/writes.sql")).await?;
    writes.insert(0, format!("CREATE TABLE {scratch} (x int)"));
    let mut outcome = Ok(());
    for write in writes {
        outcome = connection.firsts(&format!("BEGIN READ WRITE; {write}")).await.map(drop);
        connection.firsts("ROLLBACK").await?;
        if !outcome.as_ref().is_err_and(is_denial) {
            break;
        }
    }
    outcome
}

fn is_denial(error: &Error) -> bool {
    // A role that can't be used stops the attempt before it is judged.
    let about_role = error.why() == Some(Reason::UnusableRole);
    [Code::AccessDenied, Code::OutsideSource].contains(&error.code()) && !about_role
}

pub(crate) fn judge<T>(result: Result<T>) -> Outcome {
    match result {
        Ok(_) => (FenceOutcome::Succeeded, "It was allowed.".to_owned()),
        Err(error) if is_denial(&error) => (FenceOutcome::Denied, error.message),
        Err(error) => (FenceOutcome::Unproven, error.message),
    }
}

pub(crate) fn fence(act: String, (outcome, detail): Outcome) -> Fence {
    Fence { service: SERVICE.to_owned(), act, outcome: outcome.into(), detail }
}

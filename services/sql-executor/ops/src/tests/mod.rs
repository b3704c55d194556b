//! Real servers for the tools' tests. A test that changes what others would see starts its own.

mod cluster;
mod control;
mod files;
mod findings;
mod hidden;
mod older_engines;
mod queries;
mod server;
mod staged;
mod storage;

use std::time::Duration;

use plumbline_context::Context;
use plumbline_proto::{Receipt, ToolCall, cell, cells};
use plumbline_sql::quote_text;
use plumbline_testkit::ClickHouse;
use plumbline_toolbox::tools::{OPS, Toolbox, builtin_files};
use plumbline_warehouse::{Job, Login, Result, Warehouse};
use serde_json::Value;
use tokio::sync::OnceCell;
use tokio::task::JoinHandle;
use tokio::time::Instant;

use crate::{Config, DataAccess, Ops};

/// A server with the users of users.xml, none of whom has a password.
pub(crate) async fn start() -> ClickHouse {
    let server = ClickHouse::start(include_str!("users.xml")).await;
    server.script("CREATE DATABASE shop;\nSYSTEM FLUSH LOGS;\n").await;
    server
}

/// The server that tests share. Each plants values under names of its own.
pub(crate) async fn shared() -> &'static ClickHouse {
    static SERVER: OnceCell<ClickHouse> = OnceCell::const_new();
    SERVER.get_or_init(start).await
}

/// Everything that the executor holds, for the ops domain on some servers.
pub(crate) struct Bench {
    pub ops: Ops,
    pub warehouse: Warehouse,
    pub context: Context,
    pub job: Job,
    pub access: DataAccess,
}

impl Bench {
    pub fn new(servers: &[&ClickHouse]) -> Self {
        Self::with(servers, |_| ())
    }

    pub fn with(
        servers: &[&ClickHouse],
        change: impl FnOnce(&mut plumbline_warehouse::Config),
    ) -> Self {
        let mut config = plumbline_warehouse::Config {
            hosts: servers.iter().map(|server| server.url()).collect(),
            reader: login("reader"),
            writer: Some(login("writer")),
            control: Some(login("control")),
            ..Default::default()
        };
        change(&mut config);
        let mut files = builtin_files();
        files.insert("context.yaml".into(), "format: 1".into());
        let job = Job {
            host_id: 0,
            replica: None,
            is_probe: true,
            question_id: "test".into(),
            domain: OPS.into(),
            user: "ana".into(),
            groups: Vec::new(),
            domain_role: None,
            tables: vec!["system.*".into()],
            hidden: Default::default(),
            deadline: Instant::now() + Duration::from_secs(600),
            cancel: tokio_util::sync::CancellationToken::new(),
        };
        Self {
            ops: Ops::new(Config { control: true, ..Config::default() }),
            warehouse: Warehouse::new(config),
            context: Context::load(files).unwrap(),
            job,
            access: DataAccess { is_admin: true, ..DataAccess::default() },
        }
    }

    pub async fn try_run(&self, name: &str, arguments: Value) -> Result<Receipt> {
        let toolbox = Toolbox::new(&self.context);
        let call = call(name, arguments);
        self.ops.run(&self.warehouse, &self.job, &self.context, &toolbox, &call, &self.access).await
    }

    pub async fn run(&self, name: &str, arguments: Value) -> Receipt {
        self.try_run(name, arguments).await.unwrap_or_else(|error| panic!("{name}: {error}"))
    }
}

pub(crate) fn login(user: &str) -> Login {
    Login { user: user.to_owned(), password: None }
}

pub(crate) fn call(name: &str, arguments: Value) -> ToolCall {
    ToolCall { name: name.to_owned(), arguments: arguments.to_string() }
}

/// A receipt's rows, a line each, with ` | ` between cells.
pub(crate) fn text(receipt: &Receipt) -> String {
    let line = |row| cells(row).map(|cell| cell.unwrap_or("")).collect::<Vec<_>>().join(" | ");
    receipt.rows.iter().map(line).collect::<Vec<_>>().join("\n")
}

/// The cell under `column`, in the first row that has a cell equal to `key`.
#[track_caller]
pub(crate) fn found<'a>(receipt: &'a Receipt, key: &str, column: &str) -> &'a str {
    let row = receipt.rows.iter().find(|row| cells(row).any(|cell| cell == Some(key)));
    let index = receipt.columns.iter().position(|c| c.name == column);
    match row.zip(index) {
        Some((row, index)) => cell(row, index).unwrap_or(""),
        None => panic!("no {column} for {key} in:\n{}", text(receipt)),
    }
}

/// Runs a statement as `admin` under a query id, and tells whether it succeeded.
pub(crate) async fn plant(server: &ClickHouse, query_id: &str, sql: &str) -> bool {
    server.server.admin(sql.to_owned(), &[("query_id", query_id)]).await.is_ok()
}

/// Waits until a statement gives something other than 0.
pub(crate) async fn until(server: &ClickHouse, sql: &str) {
    let waiting = async {
        while server.sql(sql).await.trim() == "0" {
            tokio::time::sleep(Duration::from_millis(50)).await;
        }
    };
    tokio::time::timeout(Duration::from_secs(60), waiting).await.expect(sql);
}

/// A query of `admin` that runs, mostly asleep, until this is dropped.
pub(crate) struct Runaway(JoinHandle<()>);

impl Runaway {
    pub async fn start(server: &ClickHouse, query_id: &'static str) -> Self {
        let sql = "SELECT sum(sleep(0.1)) FROM numbers(3000) SETTINGS max_block_size = 1";
        let settings = [
            ("query_id", query_id),
            ("readonly", "2"),
            ("cancel_http_readonly_queries_on_client_close", "1"),
        ];
        let client = server.server.clone();
        let task = tokio::spawn(async move { drop(client.admin(sql, &settings).await) });
        let id = quote_text(query_id);
        until(server, &format!("SELECT count() FROM system.processes WHERE query_id = {id}")).await;
        Self(task)
    }
}

impl Drop for Runaway {
    fn drop(&mut self) {
        self.0.abort();
    }
}

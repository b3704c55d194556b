//! Tests against real servers, with readers set up in each of the ways that operators do.

mod access;
mod catalogue;
mod cluster;
mod config;
mod derived;
mod export;
mod guard;
mod hidden;
mod lexer;
mod limits;
mod postgres;
mod proxy;
mod tls;
mod values;

use std::time::Duration;

use plumbline_proto::cells;
use plumbline_runtime::Secret;
use plumbline_testkit::ClickHouse;
use tokio::sync::OnceCell;
use tokio::time::{Instant, sleep, timeout};

use crate::{Config, Job, Login, Result, Rows, Warehouse};

/// Full rights, grants only, `readonly = 1` and `readonly = 2`.
const READERS: [&str; 4] = ["full", "granted", "strict", "settable"];
const PATIENCE: Duration = Duration::from_secs(120);

async fn server() -> &'static ClickHouse {
    static SERVER: OnceCell<ClickHouse> = OnceCell::const_new();
    let start = async || {
        let server = ClickHouse::start(include_str!("users.xml")).await;
        server.script(include_str!("shop.sql")).await;
        server
    };
    SERVER.get_or_init(start).await
}

fn login(user: &str) -> Login {
    Login { user: user.into(), password: Some(Secret::Value("sesame".into())) }
}

async fn config(user: &str) -> Config {
    Config { hosts: vec![server().await.url()], reader: login(user), ..Config::default() }
}

async fn reader(user: &str) -> Warehouse {
    Warehouse::new(config(user).await)
}

fn job() -> Job {
    Job {
        is_probe: false,
        domain: "sales".into(),
        user: "ada".into(),
        tables: vec!["shop.orders".into(), "shop.items".into()],
        deadline: Instant::now() + PATIENCE,
        ..Job::own(&uuid::Uuid::new_v4().to_string())
    }
}

async fn ask(warehouse: &Warehouse, job: &Job, sql: &str) -> Result<Rows> {
    warehouse.run(job, &warehouse.guard(job, sql).await?).await
}

/// Rows as lines, with `|` between cells.
fn shown(rows: &Rows) -> String {
    let line = |row| cells(row).map(|cell| cell.unwrap_or("NULL")).collect::<Vec<_>>().join("|");
    rows.rows.iter().map(line).collect::<Vec<_>>().join("\n")
}

async fn until(condition: impl AsyncFn() -> bool) {
    let poll = async {
        while !condition().await {
            sleep(Duration::from_millis(20)).await;
        }
    };
    timeout(Duration::from_secs(20), poll).await.expect("the condition never held");
}

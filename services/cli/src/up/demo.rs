//! The demo's sources: an embedded ClickHouse, a PostgreSQL where one is installed, and a code repository.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use include_dir::{Dir, include_dir};
use jiff::civil::{Date, date};
use jiff::tz::TimeZone;
use plumbline_devstack::{clickhouse, password, postgres};
use plumbline_runtime::env;

use super::children::{Children, Program};
use super::context::unpack_once;
use super::environment::Variables;

static STATIC_ROWS: Dir = include_dir!("$CARGO_MANIFEST_DIR/../../deploy/demo/static");
static DAILY_ROWS: Dir = include_dir!("$CARGO_MANIFEST_DIR/../../deploy/demo/rows");
static CODE: Dir = include_dir!("$CARGO_MANIFEST_DIR/../../deploy/demo/code");
const SCHEMA: &str = include_str!("../../../../deploy/demo/schema.sql");
const USERS: &str = include_str!("../../../../deploy/demo/users.xml");
const APP: &str = include_str!("../../../../deploy/demo/app.sql");
const APP_READER: &str = include_str!("../../../../deploy/demo/app-reader.sql");

const FIRST_DAY: Date = date(2025, 1, 1);
const SEED: (&str, &str) = ("param_seed", "1");

pub struct Demo {
    clickhouse: clickhouse::Server,
    /// Holds the last day that is loaded. It is missing while a load is under way.
    note: PathBuf,
}

impl Demo {
    /// Adds the variables by which the sql-executor reaches the sources.
    pub async fn start(
        folder: &Path,
        children: &mut Children,
        variables: &mut Variables,
    ) -> Result<Self> {
        let mut set = |name: &str, value: &str| drop(variables.insert(name.into(), value.into()));
        let (home, secret, writer, control) =
            (folder.join("clickhouse"), password()?, password()?, password()?);
        let users = USERS
            .replace("{reader}", &secret)
            .replace("{writer}", &writer)
            .replace("{control}", &control);
        let clickhouse = clickhouse::Server::prepare(&home, &users).await?;
        children.start(Program::ClickHouse(clickhouse.clone())).await?;
        // Otherwise `metric_log`, which the Cluster page reads, is created only after a minute.
        clickhouse.admin("SYSTEM FLUSH LOGS", &[]).await?;
        set("CLICKHOUSE_HOST", &clickhouse.url());
        set("CLICKHOUSE_USER", "reader");
        set("CLICKHOUSE_PASSWORD", &secret);
        set("PLUMBLINE_OPS_ROLE", "ops");
        for (identity, secret) in [("WRITER", &writer), ("CONTROL", &control)] {
            set(&format!("PLUMBLINE_{identity}_USER"), &identity.to_lowercase());
            set(&format!("PLUMBLINE_{identity}_PASSWORD"), secret);
        }
        set("CLICKHOUSE_PASSWORD_FILE", "");

        let demo = Self { clickhouse, note: home.join("loaded") };
        let (filled, app) = tokio::join!(demo.fill(), start_app(children));
        filled.context("can't generate the demo data")?;
        match app {
            Ok(Some((url, secret))) => {
                set("PLUMBLINE_POSTGRES_URL", &url);
                set("PLUMBLINE_POSTGRES_PASSWORD", &secret);
            }
            Ok(None) => {}
            Err(error) => eprintln!("warning: the demo has no application database: {error:#}"),
        }
        if env::text("PLUMBLINE_CODE_ROOT").is_none() {
            unpack_once(&CODE, &folder.join("demo-code/pipelines"))?;
            variables.insert("PLUMBLINE_CODE_ROOT".into(), folder.join("demo-code").into());
        }
        Ok(demo)
    }

    /// Generates the days up to today that are not there yet.
    pub async fn fill(&self) -> Result<()> {
        let today = TimeZone::UTC.to_datetime(jiff::Timestamp::now()).date();
        let loaded: Option<Date> =
            fs::read_to_string(&self.note).ok().and_then(|text| text.parse().ok());
        if loaded.is_some_and(|last| last >= today) {
            return Ok(());
        }
        eprintln!("generating synthetic demo data, up to {today}");
        fs::remove_file(&self.note).ok();
        if loaded.is_none() {
            let fresh = format!(
                "DROP DATABASE IF EXISTS demo SYNC;\nDROP DATABASE IF EXISTS private SYNC;\n{SCHEMA}"
            );
            self.clickhouse.admin_script(&fresh, &[]).await?;
            self.run_all(&STATIC_ROWS, &[SEED]).await?;
        }
        let mut from = loaded.map_or(Ok(FIRST_DAY), Date::tomorrow)?;
        while from <= today {
            let to = from.last_of_year().min(today);
            self.run_all(
                &DAILY_ROWS,
                &[SEED, ("param_from", &from.to_string()), ("param_to", &to.to_string())],
            )
            .await?;
            from = to.tomorrow()?;
        }
        Ok(fs::write(&self.note, today.to_string())?)
    }

    /// In name order, since a later script may read what an earlier one wrote.
    async fn run_all(&self, scripts: &Dir<'_>, parameters: &[(&str, &str)]) -> Result<()> {
        let mut files: Vec<_> = scripts.files().collect();
        files.sort_by_key(|file| file.path());
        for file in files {
            self.clickhouse.admin_script(std::str::from_utf8(file.contents())?, parameters).await?;
        }
        Ok(())
    }
}

/// The application database's address and its reader's password.
async fn start_app(children: &mut Children) -> Result<Option<(String, String)>> {
    if env::text("PLUMBLINE_POSTGRES_URL").is_some() {
        return Ok(None);
    }
    let Some(server) = postgres::Server::prepare().await? else { return Ok(None) };
    let Program::Postgres(server) = children.start(Program::Postgres(server)).await? else {
        return Ok(None);
    };
    let secret = password()?;
    server.admin(&(APP.to_owned() + &APP_READER.replace("{password}", &secret))).await?;
    Ok(Some((format!("postgres://reader@127.0.0.1:{}/postgres", server.port()), secret)))
}

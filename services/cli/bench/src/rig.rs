//! One stack to measure, and the checked requests that are sent to it.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::process::Command;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use anyhow::{Context, Result, ensure};
use plumbline_client::Client;
use plumbline_devstack::{Process, Stop, clickhouse, password};
use plumbline_proto::{Answer, AskRequest, QueryRequest, Receipt, Verdict, cells};
use serde::Deserialize;
use tempfile::TempDir;

use crate::model::Model;
use crate::processes::Processes;
use crate::shop;

/// What a part adds to the shop.
#[derive(Default)]
pub struct Setup {
    pub statements: Vec<String>,
    pub files: BTreeMap<String, String>,
    pub variables: Vec<(&'static str, String)>,
}

pub struct Rig {
    pub url: String,
    pub client: Client,
    pub model: Arc<Model>,
    pub processes: Processes,
    pub clickhouse: clickhouse::Server,
    direct: Direct,
    /// What the grouped count gives, straight from ClickHouse.
    expected: Vec<String>,
    asked: AtomicUsize,
    running: [Process; 2],
    folder: TempDir,
}

/// ClickHouse as the reader, over connections that are kept open.
struct Direct {
    http: reqwest::Client,
    url: String,
    password: String,
}

#[derive(Deserialize)]
struct Stack {
    url: String,
    processes: Vec<Child>,
}

#[derive(Deserialize)]
struct Child {
    role: String,
    domain: Option<String>,
    pid: u32,
}

impl Rig {
    pub async fn start(setup: Setup) -> Result<Self> {
        let (folder, secret) = (tempfile::tempdir()?, password()?);
        let home = folder.path();
        let users = shop::USERS.replace("{password}", &secret);
        let clickhouse = clickhouse::Server::prepare(&home.join("clickhouse"), &users).await?;
        let server = clickhouse.start(&home.join("clickhouse.log")).await?;
        clickhouse.admin("CREATE DATABASE shop", &[]).await?;
        for table in ["orders", "parcels"] {
            clickhouse.admin(shop::create(table, shop::ROWS), &[]).await?;
        }
        for statement in setup.statements {
            clickhouse.admin(statement, &[]).await?;
        }
        for (path, text) in shop::context(&[]).into_iter().chain(setup.files) {
            let path = home.join("context").join(path);
            fs::create_dir_all(path.parent().unwrap_or(home))?;
            fs::write(path, text)?;
        }
        let (model, base) = Model::start()?;
        let variables = [
            ("CLICKHOUSE_HOST", clickhouse.url()),
            ("CLICKHOUSE_USER", "reader".to_owned()),
            ("CLICKHOUSE_PASSWORD", secret.clone()),
            ("PLUMBLINE_WRITER_USER", "writer".to_owned()),
            ("PLUMBLINE_WRITER_PASSWORD", secret.clone()),
            ("AGENT_API_TOKEN", secret.clone()),
            ("LLM_API_BASE", base),
            ("LLM_MODEL", "specialist".to_owned()),
            ("LLM_MODEL_ROUTER", "router".to_owned()),
            ("LLM_MODEL_CRITIC", "critic".to_owned()),
        ];
        let up = up(home, [variables.to_vec(), setup.variables].concat()).await?;
        let (stack, processes) = running(home, [&up, &server])?;
        let http = plumbline_runtime::http_client().no_proxy().build()?;
        let direct = Direct { http, url: clickhouse.url(), password: secret.clone() };
        let expected = direct.rows(&shop::grouped_count(0)).await?;
        processes.calm().await?;
        Ok(Self {
            client: Client::new(&stack.url, Some(secret))?,
            model,
            processes,
            clickhouse,
            direct,
            expected,
            asked: AtomicUsize::new(1),
            running: [up, server],
            folder,
            url: stack.url,
        })
    }

    pub async fn stop(mut self) {
        for process in &mut self.running {
            process.stop().await;
        }
    }

    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    /// With the specialists that have been started since.
    pub fn processes_now(&self) -> Result<Processes> {
        Ok(running(self.folder(), self.running.each_ref())?.1)
    }

    /// How many of the statements that were sent for these answers pass a test of `system.query_log`.
    pub async fn statements(&self, answers: &[Answer], test: &str) -> Result<usize> {
        let ids: Vec<_> = answers.iter().map(|it| format!("'{}'", it.id)).collect();
        let sql = format!(
            "SELECT count() FROM system.query_log WHERE type != 'QueryStart' AND {test} \
             AND splitByChar(':', query_id)[1] IN ({})",
            ids.join(", ")
        );
        self.clickhouse.admin("SYSTEM FLUSH LOGS", &[]).await?;
        Ok(self.clickhouse.admin(sql, &[]).await?.trim().parse()?)
    }

    /// Fails unless the receipt has the rows that this SQL gives.
    pub async fn agrees(&self, receipt: &Receipt, sql: &str) -> Result<()> {
        let (mut rows, expected) = (rows_of(receipt), self.rows(sql).await?);
        rows.sort();
        ensure!(rows == expected, "a result was {rows:?}, not {expected:?}");
        Ok(())
    }

    pub async fn rows(&self, sql: &str) -> Result<Vec<String>> {
        self.direct.rows(sql).await
    }

    /// The grouped count, in a statement that nobody has seen before.
    pub fn new_sql(&self) -> String {
        shop::grouped_count(self.asked.fetch_add(1, Relaxed))
    }

    pub async fn direct(&self, sql: &str) -> Result<()> {
        self.check(self.direct.rows(sql).await?)
    }

    pub async fn guarded(&self) -> Result<()> {
        let request = QueryRequest { sql: self.new_sql(), ..Default::default() };
        self.check(rows_of(&self.client.query(&request).await?))
    }

    /// Returns the SQL that the compiler wrote.
    pub async fn governed(&self) -> Result<String> {
        let mut answer = self.ask(shop::GOVERNED, Verdict::Governed).await?;
        let receipt = answer.receipts.pop().context("the answer has no receipt")?;
        self.check(rows_of(&receipt)).map(|()| receipt.sql)
    }

    /// The same count for a period that nobody has asked about, so that no two share a scan.
    pub async fn governed_anew(&self) -> Result<()> {
        let days = jiff::Span::new().days(self.asked.fetch_add(1, Relaxed) as i64 % 5000);
        let first = jiff::civil::date(2025, 1, 1).checked_sub(days)?;
        let question = format!("{} from {first} to 2025-02-01", shop::GOVERNED);
        self.check(rows_of(&self.ask(&question, Verdict::Governed).await?.receipts[0]))
    }

    /// A new question that begins with these words, for which the model writes a new query.
    pub async fn modelled(&self, words: &str) -> Result<Answer> {
        let n = self.asked.fetch_add(1, Relaxed);
        let question = format!("{words} x{n}");
        self.model.script(&question, shop::grouped_count(n), shop::FINDING);
        let answer = self.ask(&question, Verdict::Traced).await?;
        self.check(rows_of(answer.receipts.last().context("the answer has no receipt")?))?;
        ensure!(answer.text.starts_with(shop::FINDING), "the answer was: {}", answer.text);
        Ok(answer)
    }

    pub async fn ask(&self, question: &str, verdict: Verdict) -> Result<Answer> {
        let request = AskRequest { message: question.to_owned(), ..Default::default() };
        let answer = self.client.ask(&request).await?;
        ensure!(answer.verdict() == verdict, "{question:?} was answered: {}", answer.text);
        Ok(answer)
    }

    fn check(&self, mut rows: Vec<String>) -> Result<()> {
        rows.sort();
        ensure!(rows == self.expected, "a result was {rows:?}, not {:?}", self.expected);
        Ok(())
    }
}

impl Direct {
    /// Sorted, as tab-separated lines.
    async fn rows(&self, sql: &str) -> Result<Vec<String>> {
        let request = self.http.post(&self.url).basic_auth("reader", Some(&self.password));
        let text = request.body(sql.to_owned()).send().await?.error_for_status()?.text().await?;
        let mut rows: Vec<String> = text.lines().map(str::to_owned).collect();
        rows.sort();
        Ok(rows)
    }
}

fn rows_of(receipt: &Receipt) -> Vec<String> {
    let line = |row| cells(row).map(Option::unwrap_or_default).collect::<Vec<_>>().join("\t");
    receipt.rows.iter().map(line).collect()
}

/// Runs `plumbline up` with none of the caller's settings, so that nothing real is reached.
async fn up(home: &Path, variables: Vec<(&str, String)>) -> Result<Process> {
    let kept = ["PATH", "HOME", "XDG_CACHE_HOME", "PLUMBLINE_CACHE_DIR", "PLUMBLINE_THREADS"];
    let kept = kept.into_iter().filter_map(|name| Some((name, std::env::var_os(name)?)));
    let mut command = Command::new(std::env::current_exe()?);
    command.args(["up", "--dir", "stack", "--port", "0", "--context", "context"]);
    command.current_dir(home).env_clear().envs(kept).envs(variables);
    let log = home.join("up.log");
    let process = Process::spawn(command, Stop::Interrupt, &log)?;
    let is_ready = || async {
        let said = fs::read_to_string(&log)?;
        ensure!(said.lines().any(|line| line.starts_with("ready ")), "it is still starting");
        Ok(())
    };
    process.ready("plumbline up", is_ready).await?;
    Ok(process)
}

fn running(home: &Path, [up, clickhouse]: [&Process; 2]) -> Result<(Stack, Processes)> {
    let stack: Stack = serde_json::from_slice(&fs::read(home.join("stack/stack.json"))?)?;
    let named = |it: &Child| {
        (it.domain.as_ref().map_or(it.role.clone(), |it| format!("specialist-{it}")), it.pid)
    };
    let own = [("clickhouse".to_owned(), clickhouse.pid()), ("up".to_owned(), up.pid())];
    let processes = Processes(stack.processes.iter().map(named).chain(own).collect());
    Ok((stack, processes))
}

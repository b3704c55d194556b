//! Stored data: backups, formats, what released builds stored, and dead letters.

mod backup;
mod dead_letters;
mod disk;
mod fixture;
pub mod format_1;
mod formats;
mod migration;
mod nats;
mod space;
mod stock;

use std::path::{Path, PathBuf};

use plumbline_client::Client;
use plumbline_devstack::Process;
use plumbline_proto::{DeadLetter, DeadLetterList};
use plumbline_testkit::{ClickHouse, Postgres};
use serde_json::Value;

use crate::harness::model::Model;
use crate::harness::{Run, Stack, eventually, program, repository};
use crate::slack::stand_in::StandIn;

const SETTINGS: [(&str, &str); 18] = [
    ("CLICKHOUSE_USER", "reader"),
    ("CLICKHOUSE_PASSWORD", "reader-secret"),
    ("PLUMBLINE_WRITER_USER", "writer"),
    ("PLUMBLINE_WRITER_PASSWORD", "writer-secret"),
    ("PLUMBLINE_WRITER_POSTGRES_PASSWORD", "kept-secret"),
    ("PLUMBLINE_CONTROL_USER", "control"),
    ("PLUMBLINE_CONTROL_PASSWORD", "control-secret"),
    ("AGENT_ENABLE_CONTROL_TOOLS", "true"),
    ("AGENT_CONVERSATION_PERSISTENCE", "true"),
    ("AGENT_API_TOKEN", "admin-key"),
    (
        "PLUMBLINE_API_KEYS",
        "[{key: ann-key, user: ann}, {key: bo-key, user: bo, groups: [people]}]",
    ),
    ("PLUMBLINE_SLACK_CHANNELS", "[{id: CSALES}]"),
    ("PLUMBLINE_SLACK_TOKEN", "service-secret"),
    ("PLUMBLINE_RATE_PER_MINUTE", "100000"),
    ("LLM_MODEL_ROUTER", "off"),
    ("LLM_MODEL_SURGEON", "off"),
    ("PLUMBLINE_HISTORY_DIR", ".plumbline/history"),
    // The answers of a fixture must not expire.
    ("PLUMBLINE_LEDGER_DAYS", "36500"),
];

/// For a stack on the shared shop, with no writer and no Slack.
fn shop_settings<'a>() -> Vec<(&'a str, &'a str)> {
    let is_wanted = |it: &(&str, &str)| !it.0.contains("WRITER") && !it.0.contains("SLACK");
    SETTINGS.into_iter().filter(is_wanted).collect()
}

/// All that a deployment of the shop has outside Plumbline.
struct Site {
    clickhouse: ClickHouse,
    /// `None` where it is not installed.
    postgres: Option<Postgres>,
    model: Model,
    slack: StandIn,
}

impl Site {
    async fn new() -> Self {
        let clickhouse = ClickHouse::start(include_str!("../shop/users.xml")).await;
        clickhouse.script(include_str!("../shop/schema.sql")).await;
        let mut postgres = None;
        if Postgres::is_installed() {
            let schema = "CREATE ROLE writer LOGIN PASSWORD 'kept-secret'; \
                          CREATE SCHEMA plumbline AUTHORIZATION writer";
            postgres.insert(Postgres::start().await).sql(schema).await;
        }
        Self { clickhouse, postgres, model: Model::start(), slack: StandIn::start() }
    }

    async fn start(&self, folder: PathBuf) -> Result<Stack, String> {
        self.start_build(env!("CARGO_BIN_EXE_plumbline").into(), folder).await
    }

    async fn start_build(&self, build: PathBuf, folder: PathBuf) -> Result<Stack, String> {
        let (host, context) = (self.clickhouse.url(), repository("tests/shop/context"));
        let kept = self.postgres.as_ref().map(|it| it.url("writer")).unwrap_or_default();
        let own = [("CLICKHOUSE_HOST", host.as_str()), ("PLUMBLINE_WRITER_POSTGRES_URL", &kept)];
        let variables =
            [&self.model.variables()[..], &self.slack.variables(), &own, &SETTINGS].concat();
        Stack::start_build(build, folder, &["--context", context.to_str().unwrap()], &variables)
            .await
    }

    /// The stores of history that it can serve, beside JetStream.
    fn stores(&self) -> Vec<&'static str> {
        ["local", "clickhouse"]
            .into_iter()
            .chain(self.postgres.as_ref().map(|_| "postgres"))
            .collect()
    }

    /// Runs a program of PostgreSQL's as its superuser.
    async fn postgres_program(&self, name: &str, arguments: &[&str]) -> String {
        let server = &self.postgres.as_ref().unwrap().server;
        let path = plumbline_devstack::postgres::programs().unwrap().join(name);
        let mut command = tokio::process::Command::new(path);
        command.args(["-h", "127.0.0.1", "-U", "postgres", "-d", "postgres"]).args(arguments);
        command.env_clear().env("PGPORT", server.port().to_string());
        let output = command.env("PGPASSWORD", server.admin_password()).output().await.unwrap();
        assert!(output.status.success(), "{output:?}");
        String::from_utf8(output.stdout).unwrap()
    }
}

/// One more gateway, with these settings changed, and Ann's client of it.
async fn gateway_with(stack: &Stack, changes: &[(&str, &str)]) -> (Process, Client) {
    let listen = format!("127.0.0.1:{}", plumbline_devstack::free_port().unwrap());
    let variables = [&SETTINGS[..], changes, &[("PLUMBLINE_LISTEN", &listen)]].concat();
    let process = stack.replica("gateway", &variables);
    let client = Client::new(&format!("http://{listen}"), Some("ann-key".into())).unwrap();
    eventually("the gateway served", || async {
        client.get::<Value>("/api/v1/session").await.ok()
    })
    .await;
    (process, client)
}

async fn gateway_on(stack: &Stack, store: &str) -> (Process, Client) {
    gateway_with(stack, &[("AGENT_CONVERSATION_STORE", store)]).await
}

/// Runs today's `plumbline` in a folder, with only these variables.
async fn run_in(folder: &Path, arguments: &[&str], variables: &[(&str, &str)]) -> Run {
    let mut command = tokio::process::Command::from(program(folder));
    let output = command.args(arguments).envs(variables.iter().copied()).output().await.unwrap();
    let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
    Run { ok: output.status.success(), out: text(&output.stdout), err: text(&output.stderr) }
}

async fn letters(stack: &Stack) -> Vec<DeadLetter> {
    stack.client().get::<DeadLetterList>("/api/v1/dead-letters").await.unwrap().dead_letters
}

async fn letter(stack: &Stack, wanted: impl Fn(&DeadLetter) -> bool) -> DeadLetter {
    eventually("the dead letter was listed", || async {
        letters(stack).await.into_iter().find(&wanted)
    })
    .await
}

async fn retry(stack: &Stack, letter: &DeadLetter) -> anyhow::Result<DeadLetter> {
    stack.client().post(&format!("/api/v1/dead-letters/{}/retry", letter.id), &()).await
}

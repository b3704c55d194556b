//! One `plumbline up`, and its clients.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;
use plumbline_bus::{Bus, Identity};
use plumbline_client::Client;
use plumbline_devstack::{Process, Stop};
use plumbline_proto::{Answer, AskRequest};
use plumbline_runtime::Secret;
use plumbline_testkit::ClickHouse;
use serde_json::Value;

use super::{eventually, scratch};

/// Ends when it is dropped, or with the test program.
pub struct Stack {
    pub url: String,
    /// The working folder. The stack's own is `.plumbline` in it.
    pub folder: PathBuf,
    token: Option<String>,
    process: Process,
    build: PathBuf,
}

/// What a command printed.
#[derive(Debug)]
pub struct Run {
    pub ok: bool,
    pub out: String,
    pub err: String,
}

impl Run {
    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.out).unwrap_or_else(|_| panic!("{self:?}"))
    }
}

/// The program, with none of the developer's settings, so that no real model or database is reached.
pub fn program(folder: &Path) -> Command {
    program_of(env!("CARGO_BIN_EXE_plumbline").as_ref(), folder)
}

fn program_of(build: &Path, folder: &Path) -> Command {
    let mut command = Command::new(build);
    let kept = |name: &str| {
        ["PATH", "HOME", "TMPDIR", "XDG_CACHE_HOME", "PLUMBLINE_CACHE_DIR", "PLUMBLINE_LIBCHDB"]
            .contains(&name)
            || ["npm_", "_proxy"].iter().any(|part| name.to_lowercase().contains(part))
    };
    command.current_dir(folder).env_clear().envs(std::env::vars().filter(|(name, _)| kept(name)));
    command
}

impl Stack {
    pub async fn start(arguments: &[&str], variables: &[(&str, &str)]) -> Self {
        Self::start_in(scratch(), arguments, variables).await.unwrap_or_else(|log| panic!("{log}"))
    }

    /// A stack that reads this server as its admin.
    pub async fn on(clickhouse: &ClickHouse, arguments: &[&str]) -> Self {
        let host = clickhouse.url();
        let reader = [
            ("CLICKHOUSE_HOST", host.as_str()),
            ("CLICKHOUSE_USER", "admin"),
            ("CLICKHOUSE_PASSWORD", clickhouse.server.admin_password()),
        ];
        Self::start(arguments, &reader).await
    }

    /// The error is what `plumbline up` printed before it gave up.
    pub async fn start_in(
        folder: PathBuf,
        arguments: &[&str],
        variables: &[(&str, &str)],
    ) -> Result<Self, String> {
        Self::start_build(env!("CARGO_BIN_EXE_plumbline").into(), folder, arguments, variables)
            .await
    }

    /// The same, of any build of the program.
    pub async fn start_build(
        build: PathBuf,
        folder: PathBuf,
        arguments: &[&str],
        variables: &[(&str, &str)],
    ) -> Result<Self, String> {
        let (mut command, log) = (program_of(&build, &folder), folder.join("up.log"));
        command.args(["up", "--port", "0"]).args(arguments).envs(variables.iter().copied());
        std::fs::write(&log, "").unwrap();
        let process = Process::spawn(command, Stop::Interrupt, &log).unwrap();
        // There is no limit on the wait, since the first start on a machine downloads ClickHouse.
        loop {
            let (ended, said) = (process.has_ended(), std::fs::read_to_string(&log).unwrap());
            if let Some(url) = said
                .split_inclusive('\n')
                .find_map(|line| line.strip_prefix("ready ")?.strip_suffix('\n'))
            {
                let token = variables.iter().find(|(name, _)| *name == "AGENT_API_TOKEN");
                return Ok(Self {
                    url: url.to_owned(),
                    folder,
                    token: token.map(|it| it.1.to_owned()),
                    process,
                    build,
                });
            } else if ended {
                return Err(said);
            }
            tokio::time::sleep(std::time::Duration::from_millis(50)).await;
        }
    }

    pub fn log(&self) -> String {
        std::fs::read_to_string(self.folder.join("up.log")).unwrap()
    }

    /// Presses Ctrl-C, and waits.
    pub async fn stop(mut self) -> PathBuf {
        self.process.stop().await;
        self.folder
    }

    /// A client with the admin role.
    pub fn client(&self) -> Client {
        Client::new(&self.url, self.token.clone()).unwrap()
    }

    pub fn client_of(&self, key: &str) -> Client {
        Client::new(&self.url, Some(key.to_owned())).unwrap()
    }

    pub async fn ask(&self, question: &str) -> Answer {
        self.ask_with(question, AskRequest::default()).await
    }

    pub async fn ask_with(&self, question: &str, rest: AskRequest) -> Answer {
        self.client().ask(&AskRequest { message: question.to_owned(), ..rest }).await.unwrap()
    }

    /// Runs `plumbline` as this stack's client, in its working folder.
    pub async fn run(&self, arguments: &[&str]) -> Run {
        self.run_with(self.token.as_deref(), arguments).await
    }

    pub async fn run_with(&self, key: Option<&str>, arguments: &[&str]) -> Run {
        let mut command = tokio::process::Command::from(program(&self.folder));
        command.args(arguments).env("PLUMBLINE_URL", &self.url);
        let output = command.envs(key.map(|key| ("PLUMBLINE_TOKEN", key))).output().await.unwrap();
        let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
        Run { ok: output.status.success(), out: text(&output.stdout), err: text(&output.stderr) }
    }

    /// The address of the stack's NATS, and a user's password there.
    fn nats_login(&self, user: &str) -> [String; 2] {
        let nats = std::fs::read(self.folder.join(".plumbline/nats/nats.conf")).unwrap();
        let nats: Value = serde_json::from_slice(&nats).unwrap();
        let mut users = nats["authorization"]["users"].as_array().unwrap().iter();
        let user = users.find(|it| it["user"] == user).unwrap();
        [&nats["listen"], &user["password"]].map(|it| it.as_str().unwrap().to_owned())
    }

    /// A second connection as one of the stack's services.
    pub async fn bus(&self, identity: Identity) -> Bus {
        let [address, password] = self.nats_login(&identity.user());
        let config = plumbline_bus::Config {
            writer_database: "plumbline".into(),
            url: format!("nats://{address}"),
            identity,
            password: Some(Secret::Value(password)),
            ca_file: None,
            drain: Duration::ZERO,
        };
        Bus::connect(config).await.unwrap()
    }

    /// Starts one more replica of a role, as that role's NATS user. It ends when it is dropped.
    pub fn replica(&self, role: &str, variables: &[(&str, &str)]) -> Process {
        let [address, password] = self.nats_login(role);
        let mut command = program_of(&self.build, &self.folder);
        command.args(["serve", role]).envs(variables.iter().copied());
        command.env("PLUMBLINE_NATS_URL", address).env("PLUMBLINE_NATS_PASSWORD", password);
        let log = self.folder.join(format!("{role}-replica.log"));
        Process::spawn(command, Stop::Terminate, &log).unwrap()
    }

    /// The processes in `stack.json`, each under its domain or else its role.
    fn listed(&self) -> Vec<(String, Value)> {
        let stack = std::fs::read(self.folder.join(".plumbline/stack.json")).unwrap();
        let stack: Value = serde_json::from_slice(&stack).unwrap();
        assert_eq!(stack["url"], self.url);
        let entry = |it: &Value| {
            (it["domain"].as_str().or(it["role"].as_str()).unwrap().to_owned(), it.clone())
        };
        stack["processes"].as_array().unwrap().iter().map(entry).collect()
    }

    /// Each process's name and id.
    pub fn processes(&self) -> Vec<(String, i32)> {
        let listed = self.listed().into_iter();
        listed.map(|(name, it)| (name, it["pid"].as_i64().unwrap() as i32)).collect()
    }

    /// Each service's name, and the address of its metrics and probes.
    pub fn metrics_addresses(&self) -> BTreeMap<String, String> {
        let listed = self.listed().into_iter();
        listed.filter_map(|(name, it)| Some((name, it["metrics"].as_str()?.to_owned()))).collect()
    }

    pub fn pid(&self, name: &str) -> i32 {
        self.processes().into_iter().find(|(it, _)| it == name).unwrap().1
    }

    /// Kills one of the stack's processes outright, and waits until another has taken its place.
    pub async fn crash(&self, name: &str) {
        let pid = self.pid(name);
        kill(Pid::from_raw(pid), Signal::SIGKILL).unwrap();
        eventually("the process was replaced", || async { (self.pid(name) != pid).then_some(()) })
            .await;
    }
}

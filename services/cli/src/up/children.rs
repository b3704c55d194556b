//! The child processes: starting them, restarting one that dies, and listing them in `stack.json`.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::Result;
use futures::future::join_all;
use plumbline_bus::Identity;
use plumbline_devstack::{Port, Process, Stop, clickhouse, nats, postgres};
use serde_json::json;
use tokio::time::Instant;

use super::environment::Variables;

/// A child that keeps dying is started no more often than this.
const RESTART_PAUSE: Duration = Duration::from_secs(1);

pub enum Program {
    Nats(nats::Server),
    ClickHouse(clickhouse::Server),
    Postgres(postgres::Server),
    /// With the port of its metrics and probes.
    Service(Identity, Variables, Port),
}

struct Child {
    // Declared before `program` so that it is dropped first, because the program's folder must outlive the
    // process.
    process: Process,
    program: Program,
    started: Instant,
}

pub struct Children {
    folder: PathBuf,
    url: String,
    children: Vec<Child>,
}

impl Program {
    fn role(&self) -> &'static str {
        match self {
            Self::Nats(_) => "nats",
            Self::ClickHouse(_) => "clickhouse",
            Self::Postgres(_) => "postgres",
            Self::Service(identity, ..) => identity.role(),
        }
    }

    fn identity(&self) -> Option<&Identity> {
        match self {
            Self::Service(identity, ..) => Some(identity),
            _ => None,
        }
    }

    fn name(&self) -> String {
        self.identity().map_or(self.role().to_owned(), Identity::user)
    }

    async fn start(&self, folder: &Path) -> Result<Process> {
        let log = folder.join(format!("logs/{}.log", self.name()));
        match self {
            Self::Nats(server) => server.start(&log).await,
            Self::ClickHouse(server) => server.start(&log).await,
            Self::Postgres(server) => server.start(&log).await,
            Self::Service(identity, variables, port) => {
                let mut command = Command::new(std::env::current_exe()?);
                command.args(["serve", identity.role()]).env_clear().envs(variables);
                command.env("PLUMBLINE_METRICS_LISTEN", port.address.to_string());
                command.args(identity.domain().into_iter().flat_map(|domain| ["--domain", domain]));
                Process::spawn(command, Stop::Terminate, &log)
            }
        }
    }
}

impl Children {
    pub fn new(folder: &Path, url: String) -> Self {
        Self { folder: folder.to_owned(), url, children: Vec::new() }
    }

    pub async fn start(&mut self, program: Program) -> Result<&Program> {
        let process = program.start(&self.folder).await?;
        self.children.push(Child { process, program, started: Instant::now() });
        self.list()?;
        Ok(&self.children[self.children.len() - 1].program)
    }

    pub fn services(&self) -> impl Iterator<Item = (&Identity, &Process)> {
        self.children.iter().filter_map(|child| Some((child.program.identity()?, &child.process)))
    }

    pub fn reload_nats(&self) {
        let servers =
            self.children.iter().filter(|child| matches!(child.program, Program::Nats(_)));
        servers.for_each(|child| child.process.reload());
    }

    /// It is started again with the other children that have stopped.
    pub async fn stop_nats(&mut self) {
        let servers = self.children.iter_mut().filter(|it| matches!(it.program, Program::Nats(_)));
        join_all(servers.map(|child| child.process.stop())).await;
    }

    pub async fn restart_the_dead(&mut self) -> Result<()> {
        let is_due =
            |child: &Child| child.process.has_ended() && child.started.elapsed() >= RESTART_PAUSE;
        while let Some(child) = self.children.iter_mut().find(|child| is_due(child)) {
            super::tell(&format!("{} stopped, and is being started again", child.program.name()));
            let restarted = child.program.start(&self.folder).await;
            child.started = Instant::now();
            child.process = restarted?;
            self.list()?;
        }
        Ok(())
    }

    /// Stops the services first, so that they can hand their work back to the servers.
    pub async fn stop(&mut self) -> Result<()> {
        for services in [true, false] {
            let now = self
                .children
                .iter_mut()
                .filter(|child| child.program.identity().is_some() == services);
            join_all(now.map(|child| child.process.stop())).await;
        }
        self.children.clear();
        self.list()
    }

    fn list(&self) -> Result<()> {
        let entry = |child: &Child| {
            let domain = child.program.identity().and_then(Identity::domain);
            let mut entry = json!({ "role": child.program.role(), "domain": domain, "pid": child.process.pid() });
            if let Program::Service(.., port) = &child.program {
                entry["metrics"] = port.address.to_string().into();
            }
            entry
        };
        let stack = json!({ "url": self.url, "processes": self.children.iter().map(entry).collect::<Vec<_>>() });
        // Renamed into place, so that a reader never sees half of it.
        let draft = self.folder.join("stack.json.new");
        std::fs::write(&draft, serde_json::to_string_pretty(&stack)?)?;
        Ok(std::fs::rename(draft, self.folder.join("stack.json"))?)
    }
}

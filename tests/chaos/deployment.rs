//! NATS nodes, ClickHouse and each role as processes of the test's own, with nothing that restarts them.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Mutex;
use std::time::Duration;

use async_nats::jetstream::stream::Info;
use futures::future::join_all;
use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;
use plumbline_bus::{Bus, Identity, Retention, authorization};
use plumbline_client::Client;
use plumbline_embedded::{Process, Stop, clickhouse, free_port, nats};
use plumbline_proto::PublishRequest;
use plumbline_runtime::Secret;
use plumbline_runtime::retry::for_up_to;
use serde_json::json;

use super::model::Model;
use super::questions::{self, DOMAINS};
use crate::harness::{cluster, eventually, program, repository, scratch};
use crate::slack::stand_in::StandIn;

const PASSWORD: &str = "nats-secret";

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Part {
    Node(usize),
    ClickHouse,
    Service(Identity),
}

pub fn specialist(domain: &str) -> Part {
    Part::Service(Identity::Specialist(domain.to_owned()))
}

pub struct Deployment {
    pub folder: PathBuf,
    pub url: String,
    pub model: Model,
    pub nodes: Vec<nats::Server>,
    clickhouse: clickhouse::Server,
    variables: BTreeMap<String, String>,
    running: Mutex<BTreeMap<Part, Process>>,
}

/// The roles that a question passes through.
pub fn answering_roles() -> Vec<Identity> {
    let roles = [Identity::Gateway, Identity::Router, Identity::Executor, Identity::Critic];
    roles.into_iter().chain(DOMAINS.map(|it| Identity::Specialist(it.into()))).collect()
}

pub fn all_roles() -> Vec<Identity> {
    use Identity::{DriftDetector, FeedbackIngestor, Slack, Surgeon};
    [answering_roles(), vec![FeedbackIngestor, DriftDetector, Surgeon, Slack]].concat()
}

async fn prepare_nodes(folder: &std::path::Path, monitors: &[u16]) -> Vec<nats::Server> {
    let count = monitors.len();
    let users = [all_roles(), vec![Identity::Admin]].concat();
    let password = PASSWORD.to_owned();
    let addresses =
        Vec::from_iter((0..count).map(|_| format!("127.0.0.1:{}", free_port().unwrap())));
    let routes = Vec::from_iter(addresses.iter().map(|it| format!("nats://{it}")));
    let prepare = async |(n, address): (usize, _)| {
        let users = authorization(users.iter().map(|user| (user, &password)));
        let mut settings = json!({ "server_name": format!("n{n}"), "authorization": users });
        let folder = folder.join(format!("nats/{n}"));
        if count == 1 {
            return nats::Server::prepare(&folder, settings).await.unwrap();
        }
        settings["cluster"] = json!({ "name": "chaos", "listen": address, "routes": routes });
        // With pools of routes, NATS 2.10.27 can leave two nodes apart when all start at the same moment.
        settings["cluster"]["pool_size"] = json!(-1);
        settings["http"] = json!(format!("127.0.0.1:{}", monitors[n]));
        nats::Server::prepare_node(&folder, settings).await.unwrap()
    };
    join_all(addresses.iter().enumerate().map(prepare)).await
}

impl Deployment {
    /// Every process gets every variable.
    pub async fn start(nodes: usize, roles: Vec<Identity>, more: &[(&str, &str)]) -> Self {
        let (folder, model, slack) = (scratch(), Model::start().await, StandIn::start());
        let users = include_str!("../shop/users.xml");
        let clickhouse = clickhouse::Server::prepare(&folder.join("clickhouse"), users).await;
        let monitors = Vec::from_iter((0..nodes).map(|_| free_port().unwrap()));
        let (clickhouse, servers) = (clickhouse.unwrap(), prepare_nodes(&folder, &monitors).await);
        let listen = format!("127.0.0.1:{}", free_port().unwrap());
        let (url, host) = (format!("http://{listen}"), clickhouse.url());
        let nats = servers.iter().map(nats::Server::url).collect::<Vec<_>>().join(",");
        let variables = [
            ("PLUMBLINE_NATS_URL", nats.as_str()),
            ("PLUMBLINE_NATS_PASSWORD", PASSWORD),
            ("PLUMBLINE_NATS_REPLICAS", &nodes.to_string()),
            ("PLUMBLINE_LISTEN", &listen),
            ("PLUMBLINE_URL", &url),
            ("PLUMBLINE_SLACK_TOKEN", "slack-secret"),
            ("PLUMBLINE_DRAIN_SECONDS", "1"),
            ("CLICKHOUSE_HOST", &host),
            ("CLICKHOUSE_USER", "reader"),
            ("CLICKHOUSE_PASSWORD", "reader-secret"),
            ("PLUMBLINE_WRITER_USER", "writer"),
            ("PLUMBLINE_WRITER_PASSWORD", "writer-secret"),
            ("LLM_API_BASE", &model.base),
            ("LLM_API_KEY", "model-secret"),
            ("LLM_MODEL_ROUTER", "router"),
            ("LLM_MODEL_SPECIALIST", "specialist"),
            ("LLM_MODEL_CRITIC", "critic"),
            ("LLM_MODEL_SURGEON", "off"),
            // The model's counts of tokens are serial numbers.
            ("PLUMBLINE_MAX_TOKENS", "100000000"),
        ]
        .into_iter()
        .chain(slack.variables())
        .chain(more.iter().copied())
        .map(|(name, value)| (name.to_owned(), value.to_owned()))
        .collect();
        let running = Mutex::default();
        let it = Self { folder, url, model, nodes: servers, clickhouse, variables, running };
        join_all((0..nodes).map(Part::Node).chain([Part::ClickHouse]).map(|part| it.run(part)))
            .await;
        if nodes > 1 {
            let restart = async || {
                for node in (0..nodes).map(Part::Node) {
                    it.stop(&node).await;
                    it.run(node).await;
                }
            };
            cluster::restart_until_whole(&monitors, restart).await;
        }
        it.clickhouse.admin_script(&questions::schema(), &[]).await.unwrap();
        it.set_up().await;
        join_all(roles.iter().map(|role| it.run(Part::Service(role.clone())))).await;
        let admin = it.bus(Identity::Admin).await;
        for role in &roles {
            let is_ready = || async { admin.status_of(role, false).await.ready.then_some(()) };
            eventually(&format!("{role:?} was ready"), is_ready).await;
        }
        it
    }

    async fn set_up(&self) {
        let admin = self.bus(Identity::Admin).await;
        let mut retention = Retention::from_env().unwrap();
        retention.replicas = self.nodes.len();
        if let Some(bytes) = self.variables.get("PLUMBLINE_LEDGER_BYTES") {
            retention.bytes = bytes.parse().unwrap();
        }
        for_up_to(Duration::from_secs(60), || admin.set_up(&retention)).await.unwrap();
        let files = plumbline_context::read_folder(&repository("tests/chaos/context")).unwrap();
        let request = PublishRequest { commit: "c".repeat(40), files, ..Default::default() };
        admin.publish_context(request).await.unwrap();
    }

    pub fn client(&self) -> Client {
        Client::new(&self.url, None).unwrap()
    }

    pub async fn bus(&self, identity: Identity) -> Bus {
        let config = plumbline_bus::Config {
            url: self.variables["PLUMBLINE_NATS_URL"].clone(),
            identity,
            password: Some(Secret::Value(PASSWORD.into())),
            ca_file: None,
            drain: Duration::ZERO,
            writer_database: plumbline_bus::Config::writer_database().unwrap(),
        };
        eventually("NATS was reached", || async { Bus::connect(config.clone()).await.ok() }).await
    }

    pub async fn jetstream(&self) -> Option<async_nats::jetstream::Context> {
        let options = async_nats::ConnectOptions::new().custom_inbox_prefix("_INBOX_admin");
        let options = options.user_and_password("admin".into(), PASSWORD.into());
        options.connect(self.nodes[0].url()).await.ok().map(async_nats::jetstream::new)
    }

    /// What NATS itself says of a stream, once it has a leader and every replica has caught up.
    pub async fn stream(&self, name: &str) -> Info {
        let look = || async {
            let mut jetstream = self.jetstream().await?;
            jetstream.set_timeout(Duration::from_secs(1));
            let info = jetstream.get_stream(name).await.ok()?.cached_info().clone();
            let is_whole = info.cluster.as_ref().is_some_and(|it| {
                let current = it.replicas.iter().filter(|replica| replica.current).count();
                it.leader.is_some() && current + 1 == self.nodes.len()
            });
            (is_whole || self.nodes.len() == 1).then_some(info)
        };
        eventually("the cluster was whole", look).await
    }

    pub async fn run(&self, part: Part) {
        let log = |name: &str| self.folder.join(format!("{name}.log"));
        let process = match &part {
            Part::Node(n) => self.nodes[*n].start(&log(&format!("nats-{n}"))).await,
            Part::ClickHouse => self.clickhouse.start(&log("clickhouse")).await,
            Part::Service(role) => {
                let mut command = program(&self.folder);
                command.args(["serve", role.role()]).envs(&self.variables);
                command.envs(role.domain().map(|domain| ("PLUMBLINE_DOMAIN", domain)));
                Process::spawn(command, Stop::Terminate, &log(&role.user()))
            }
        };
        self.running.lock().unwrap().insert(part, process.unwrap());
    }

    /// Only ever to a child of this deployment, which must still be running.
    pub fn signal(&self, part: &Part, signal: Signal) {
        let running = self.running.lock().unwrap();
        let pid = running.get(part).filter(|it| !it.has_ended()).map(Process::pid);
        drop(running);
        let pid =
            pid.unwrap_or_else(|| panic!("{part:?} stopped by itself: see {:?}", self.folder));
        kill(Pid::from_raw(pid.cast_signed()), signal).unwrap();
    }

    pub async fn kill(&self, part: &Part) {
        self.signal(part, Signal::SIGKILL);
        let process = self.running.lock().unwrap().remove(part).unwrap();
        process.ended().await;
    }

    pub async fn stop(&self, part: &Part) {
        let mut process = self.running.lock().unwrap().remove(part).unwrap();
        process.stop().await;
    }

    /// The parts that have stopped by themselves.
    pub fn dead(&self) -> Vec<Part> {
        let running = self.running.lock().unwrap();
        running.iter().filter(|(_, it)| it.has_ended()).map(|(part, _)| part.clone()).collect()
    }
}

impl Drop for Deployment {
    /// A process that is frozen would not hear a request to stop.
    fn drop(&mut self) {
        for process in self.running.get_mut().into_iter().flat_map(|it| it.values()) {
            if !process.has_ended() {
                kill(Pid::from_raw(process.pid().cast_signed()), Signal::SIGKILL).ok();
            }
        }
    }
}

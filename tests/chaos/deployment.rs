//! NATS nodes, ClickHouse and each role as processes of the test's own, with nothing that restarts them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Duration;

use async_nats::jetstream::stream::Info;
use futures::future::join_all;
use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;
use plumbline_bus::{Bus, Identity, authorization};
use plumbline_catalog::Contexts;
use plumbline_client::Client;
use plumbline_devstack::{Process, Stop, clickhouse, free_port, nats};
use plumbline_proto::PublishRequest;
use plumbline_runtime::Secret;
use serde_json::json;
use tokio::sync::Semaphore;

use super::model::Model;
use super::network::Network;
use super::questions::{self, DOMAINS};
use crate::harness::{cluster, eventually, program, repository, scratch};
use crate::slack::stand_in::StandIn;

const PASSWORD: &str = "nats-secret";
pub const COMMIT: &str = "cccccccccccccccccccccccccccccccccccccccc";

pub fn context() -> plumbline_context::Files {
    plumbline_context::read_folder(&repository("tests/chaos/context")).unwrap()
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Part {
    Node(usize),
    ClickHouse,
    Service(Identity),
    /// A second replica of the service.
    Replica(Identity),
    /// `plumbline setup streams`.
    Setup,
}

pub fn specialist(domain: &str) -> Part {
    Part::Service(Identity::Specialist(domain.to_owned()))
}

pub struct Deployment {
    pub folder: PathBuf,
    /// The addresses of the gateway and of its replica.
    listens: [String; 2],
    pub network: Network,
    pub model: Model,
    pub nodes: Vec<nats::Server>,
    clickhouse: clickhouse::Server,
    variables: BTreeMap<String, String>,
    /// A question takes one until it is answered, so that a long run doesn't outrun its machine.
    pub in_flight: Arc<Semaphore>,
    /// The clients that a long run shares, since making one loads the trusted certificates.
    pub askers: OnceLock<[Client; 2]>,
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

async fn prepare_nodes(folder: &Path, count: usize, network: &Network) -> Vec<nats::Server> {
    let users = [all_roles(), vec![Identity::Admin]].concat();
    let password = PASSWORD.to_owned();
    let ports = Vec::from_iter((0..count).map(|_| free_port().unwrap()));
    let prepare = async |n: usize| {
        let mut users = authorization(users.iter().map(|user| (user, &password)));
        // The test writes as the services of format 1 did.
        let admin = users["users"].as_array_mut().unwrap().last_mut().unwrap();
        admin["permissions"]["publish"]["allow"].as_array_mut().unwrap().push(json!("ledger.>"));
        let mut settings = json!({ "server_name": format!("n{n}"), "authorization": users });
        if count > 1 {
            let route = async |to| format!("nats://{}", network.link([n, to], ports[to]).await);
            settings["cluster"] = json!({
                "name": "chaos",
                "listen": format!("127.0.0.1:{}", ports[n]),
                "routes": join_all((0..count).filter(|to| *to != n).map(route)).await,
                // Nothing listens there, so no node learns of a way around the relays.
                "advertise": format!("127.0.0.1:{}", free_port().unwrap()),
                // With pools of routes, NATS 2.10.27 can leave two nodes apart when all start at once.
                "pool_size": -1,
            });
        }
        nats::Server::prepare(&folder.join(format!("nats/{n}")), settings).await.unwrap()
    };
    join_all((0..count).map(prepare)).await
}

impl Deployment {
    pub async fn start(nodes: usize, roles: Vec<Identity>, more: &[(&str, &str)]) -> Self {
        let it = Self::start_servers(nodes, more).await;
        it.set_up(None).await;
        let request =
            PublishRequest { commit: COMMIT.into(), files: context(), ..Default::default() };
        Contexts::new(&it.bus(Identity::Admin).await).publish(request).await.unwrap();
        it.start_services(&roles).await;
        it
    }

    /// Every process gets every variable.
    pub async fn start_servers(nodes: usize, more: &[(&str, &str)]) -> Self {
        let (folder, model, slack) = (scratch(), Model::start().await, StandIn::start());
        let users = include_str!("../shop/users.xml");
        let clickhouse = clickhouse::Server::prepare(&folder.join("clickhouse"), users).await;
        let (clickhouse, network) = (clickhouse.unwrap(), Network::default());
        let servers = prepare_nodes(&folder, nodes, &network).await;
        let monitors = Vec::from_iter(servers.iter().map(|it| it.monitor));
        let listens = [(); 2].map(|()| format!("127.0.0.1:{}", free_port().unwrap()));
        let (url, host) = (format!("http://{}", listens[0]), clickhouse.url());
        let nats = servers.iter().map(nats::Server::url).collect::<Vec<_>>().join(",");
        let variables = [
            ("PLUMBLINE_NATS_URL", nats.as_str()),
            ("PLUMBLINE_NATS_PASSWORD", PASSWORD),
            ("PLUMBLINE_NATS_REPLICAS", &nodes.to_string()),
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
        let (running, in_flight) = (Mutex::default(), Arc::new(Semaphore::new(100)));
        let it = Self {
            folder,
            listens,
            network,
            model,
            nodes: servers,
            clickhouse,
            variables,
            in_flight,
            askers: OnceLock::new(),
            running,
        };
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
        it
    }

    pub async fn start_services(&self, roles: &[Identity]) {
        join_all(roles.iter().map(|role| self.run(Part::Service(role.clone())))).await;
        let admin = self.bus(Identity::Admin).await;
        for role in roles {
            let is_ready = || async { admin.status_of(role, false).await.ready.then_some(()) };
            eventually(&format!("{role:?} was ready"), is_ready).await;
        }
    }

    /// Runs `plumbline setup streams`, with so many partitions if they are given.
    pub async fn set_up(&self, partitions: Option<u32>) {
        let mut command = tokio::process::Command::from(program(&self.folder));
        command.args(["setup", "streams"]).envs(&self.variables);
        command.envs(partitions.map(|it| ("PLUMBLINE_WORK_PARTITIONS", it.to_string())));
        // It fails if NATS has no leader for too long, and an operator then runs it again.
        for tries_left in [2, 1, 0] {
            let output = command.output().await.unwrap();
            if output.status.success() {
                return;
            }
            assert!(tries_left > 0, "{output:?}");
            println!("`setup streams` is run again: {}", String::from_utf8_lossy(&output.stderr));
        }
    }

    pub fn client(&self) -> Client {
        self.clients()[0].clone()
    }

    /// Of the gateway and of its replica. Where there are keys, they have the user `asker`'s.
    pub fn clients(&self) -> [Client; 2] {
        let key = self.variables.contains_key("PLUMBLINE_API_KEYS").then(|| "asker-key".to_owned());
        self.listens.each_ref().map(|it| Client::new(&format!("http://{it}"), key.clone()).unwrap())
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
            Part::Service(role) | Part::Replica(role) => {
                let number = usize::from(matches!(part, Part::Replica(_)));
                let mut command = program(&self.folder);
                command.args(["serve", role.role()]).envs(&self.variables);
                command.env("PLUMBLINE_LISTEN", &self.listens[number]);
                command.envs(role.domain().map(|domain| ("PLUMBLINE_DOMAIN", domain)));
                Process::spawn(command, Stop::Terminate, &log(&role.user()))
            }
            Part::Setup => {
                let mut command = program(&self.folder);
                command.args(["setup", "streams"]).envs(&self.variables);
                Process::spawn(command, Stop::Terminate, &log("setup"))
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

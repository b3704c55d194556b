//! Real NATS servers, on what `plumbline setup users` prints.

use std::path::Path;

use plumbline_devstack::{Process, Stop, free_port, nats};
use serde_json::{Value, json};

use super::manifests::text;
use super::{Variables, output_of, setup, tool};
use crate::harness::{cluster, repository};

pub struct Nats {
    pub url: String,
    monitor: u16,
    _servers: Vec<Process>,
}

impl Nats {
    /// One server, from a configuration file.
    pub async fn single(config: &Path, variables: &Variables) -> Self {
        let (port, monitor) = (free_port().unwrap(), free_port().unwrap());
        let server = start(&nats::program().await.unwrap(), config, variables, port, monitor).await;
        Self { url: format!("nats://127.0.0.1:{port}"), monitor, _servers: vec![server] }
    }

    /// As many servers as `deploy/nats/values.yaml` asks for, with the configuration and variables that
    /// the official chart makes of the printed values.
    pub async fn cluster(folder: &Path, domains: &str, secret: &Variables) -> Self {
        let arguments = ["users", "--domains", domains, "--helm-secret", "plumbline"];
        let values: Value =
            serde_json::from_str(&output_of(setup(folder, &arguments).await)).unwrap();
        let from_secret = |(name, source): (&String, &Value)| {
            (name.clone(), secret[text(&source["valueFrom"]["secretKeyRef"]["key"])].clone())
        };
        let variables = values["container"]["env"].as_object().unwrap().iter().map(from_secret);
        let variables: Variables = variables.collect();
        let shipped = std::fs::read_to_string(repository("deploy/nats/values.yaml")).unwrap();
        let shipped: Value = serde_saphyr::from_str(&shipped).unwrap();
        let count = shipped["config"]["cluster"]["replicas"].as_u64().unwrap();

        let ports: Vec<[u16; 3]> =
            (0..count).map(|_| [(); 3].map(|()| free_port().unwrap())).collect();
        let urls =
            |kind: usize| ports.iter().map(move |it| format!("nats://127.0.0.1:{}", it[kind]));
        let (program, mut servers) = (nats::program().await.unwrap(), Vec::new());
        let path = |number: usize| folder.join(format!("nats-{number}.conf"));
        let start_node =
            async |n: usize| start(&program, &path(n), &variables, ports[n][0], ports[n][1]).await;
        for (number, [.., route]) in ports.iter().enumerate() {
            let mut config = values["config"]["merge"].clone();
            config["server_name"] = json!(format!("nats-{number}"));
            config["jetstream"] = shipped["config"]["jetstream"]["enabled"].clone();
            config["cluster"] = json!({
                "name": "nats",
                "listen": format!("127.0.0.1:{route}"),
                "no_advertise": true,
                "routes": urls(2).collect::<Vec<_>>(),
            });
            let config = format!("{config:#}").replace("\"<< ", "").replace(" >>\"", "");
            std::fs::write(path(number), config).unwrap();
            servers.push(start_node(number).await);
        }
        let restart = async || {
            for (number, server) in servers.iter_mut().enumerate() {
                server.stop().await;
                *server = start_node(number).await;
            }
        };
        cluster::restart_until_whole(&Vec::from_iter(ports.iter().map(|it| it[1])), restart).await;
        Self { url: urls(0).collect::<Vec<_>>().join(","), monitor: ports[0][1], _servers: servers }
    }

    /// An account's streams and their queues, as KEDA asks for them.
    pub async fn streams(&self, account: &str) -> Value {
        let query = format!("acc={account}&consumers=true&config=true");
        let mut report = cluster::report(self.monitor, &query).await.unwrap();
        report["account_details"][0]["stream_detail"].take()
    }
}

async fn start(
    program: &Path,
    config: &Path,
    variables: &Variables,
    port: u16,
    monitor: u16,
) -> Process {
    let mut command = tool(program.to_str().unwrap(), config.parent().unwrap());
    command.arg("--config").arg(config).arg("--store_dir").arg(config.with_extension("data"));
    command.args(["--addr", "127.0.0.1", "--port", &port.to_string()]);
    command.args(["--http_port", &monitor.to_string()]).envs(variables);
    let server = Process::spawn(command, Stop::Interrupt, &config.with_extension("log")).unwrap();
    let listens =
        || async { Ok(tokio::net::TcpStream::connect(("127.0.0.1", port)).await.map(drop)?) };
    server.ready("nats-server", listens).await.unwrap();
    server
}

//! Stands in for a kubelet: runs a pod's own arguments, variables and Secrets as a local process. Only
//! addresses and mounted paths are changed.

use std::collections::BTreeMap;
use std::path::Path;
use std::process::Command;

use plumbline_devstack::{Process, Stop, free_port};
use serde_json::Value;

use super::manifests::{Manifests, container, items, name, pod, text};
use super::{Variables, run, tool};
use crate::harness::{Run, scratch};

pub struct Node {
    pub secrets: BTreeMap<String, Variables>,
    /// Where the gateway listens.
    pub gateway: String,
    /// By the Deployment's name: the pod's template, and one replica.
    pub running: BTreeMap<String, (Value, Process)>,
}

impl Node {
    pub fn new(secrets: BTreeMap<String, Variables>) -> Self {
        let gateway = format!("127.0.0.1:{}", free_port().unwrap());
        Self { secrets, gateway, running: BTreeMap::new() }
    }

    /// Runs a hook or a test to its end.
    pub async fn complete(&self, object: &Value) -> Run {
        run(self.command(object, &scratch(), free_port().unwrap())).await
    }

    /// Starts each Deployment whose pod is new or has changed, and waits for its probes. Returns the
    /// processes that they replace, which are still running.
    pub async fn roll_out(&mut self, release: &Manifests) -> Vec<Process> {
        let mut started = Vec::new();
        for it in release.all("Deployment") {
            if self.running.get(name(it)).is_none_or(|(template, _)| template != pod(it)) {
                let (root, port) = (scratch(), free_port().unwrap());
                let command = self.command(it, &root, port);
                let process = Process::spawn(command, Stop::Terminate, &root.join("log")).unwrap();
                started.push((it, process, port));
            }
        }
        let (client, mut replaced) =
            (plumbline_runtime::http_client().no_proxy().build().unwrap(), Vec::new());
        for (it, process, port) in started {
            for probe in ["startupProbe", "readinessProbe", "livenessProbe"] {
                let target = &container(it)[probe]["httpGet"];
                assert_eq!(target["port"], container(it)["ports"][0]["name"]);
                let url = format!("http://127.0.0.1:{port}{}", text(&target["path"]));
                let passes =
                    || async { Ok(client.get(&url).send().await?.error_for_status().map(drop)?) };
                process.ready(name(it), passes).await.unwrap();
            }
            replaced.extend(
                self.running.insert(name(it).to_owned(), (pod(it).clone(), process)).map(|it| it.1),
            );
        }
        replaced
    }

    fn command(&self, object: &Value, root: &Path, first_port: u16) -> Command {
        let it = container(object);
        let mut places = self.mount(object, root);
        places.push((
            format!("0.0.0.0:{}", it["ports"][0]["containerPort"]),
            format!("127.0.0.1:{first_port}"),
        ));
        places.push((format!("0.0.0.0:{}", it["ports"][1]["containerPort"]), self.gateway.clone()));
        places
            .push(("http://plumbline-gateway:7480".to_owned(), format!("http://{}", self.gateway)));

        let mut command = tool(env!("CARGO_BIN_EXE_plumbline"), root);
        command.args(items(&it["args"]).iter().map(|argument| text(argument).replace("$$", "$")));
        for variable in items(&it["env"]) {
            let source = &variable["valueFrom"]["secretKeyRef"];
            let mut value = match variable["value"].as_str() {
                Some(value) => value.replace("$$", "$"),
                None => self.secrets[text(&source["name"])][text(&source["key"])].clone(),
            };
            let is_place = |place: &String| {
                value == *place || value == format!("{place}/{}", text(&variable["name"]))
            };
            if let Some((place, here)) = places.iter().find(|(place, _)| is_place(place)) {
                value = value.replacen(place, here, 1);
            }
            assert_is_local(&value);
            command.env(text(&variable["name"]), value);
        }
        command
    }

    /// Makes the pod's volumes under `root`, and returns each one's path in the pod and here.
    fn mount(&self, object: &Value, root: &Path) -> Vec<(String, String)> {
        for volume in items(&pod(object)["spec"]["volumes"]) {
            let folder = root.join(text(&volume["name"]));
            std::fs::create_dir(&folder).unwrap();
            for source in items(&volume["projected"]["sources"]) {
                let (secret, item) =
                    (text(&source["secret"]["name"]), &source["secret"]["items"][0]);
                let value = &self.secrets[secret][text(&item["key"])];
                std::fs::write(folder.join(text(&item["path"])), value).unwrap();
            }
        }
        let place = |it: &Value| {
            (text(&it["mountPath"]).to_owned(), root.join(text(&it["name"])).display().to_string())
        };
        items(&container(object)["volumeMounts"]).iter().map(place).collect()
    }
}

/// No process of a test may listen beyond loopback, or call an example's placeholder.
#[track_caller]
pub fn assert_is_local(value: &str) {
    let is_local = value.split("://").skip(1).all(|rest| rest.starts_with("127.0.0.1:"));
    assert!(is_local && !value.starts_with("0.0.0.0"), "{value}");
}

//! The chart, as `helm template` renders it.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;

use super::{output_of, run, tool};
use crate::harness::{Run, repository, scratch};

pub struct Manifests(pub Vec<Value>);

/// Helm, with the folder's `kubeconfig` or else none.
pub fn helm(folder: &Path) -> Command {
    let mut helm = tool("helm", folder);
    helm.env("KUBECONFIG", folder.join("kubeconfig"));
    helm
}

pub fn chart() -> PathBuf {
    repository("helm/plumbline")
}

pub fn example(name: &str) -> PathBuf {
    repository(&format!("helm/examples/{name}.yaml"))
}

/// With the values of an example, if one is named, under these.
pub async fn template(release: &str, base: Option<&str>, values: &Value) -> Run {
    let folder = scratch();
    std::fs::write(folder.join("values.json"), values.to_string()).unwrap();
    let mut helm = helm(&folder);
    helm.args(["template", release]).arg(chart());
    for file in base.map(example).into_iter().chain(["values.json".into()]) {
        helm.arg("--values").arg(file);
    }
    run(helm).await
}

impl Manifests {
    pub async fn of(release: &str, base: Option<&str>, values: &Value) -> Self {
        Self::parse(&output_of(template(release, base, values).await))
    }

    pub fn parse(yaml: &str) -> Self {
        Self(serde_saphyr::from_multiple(yaml).unwrap())
    }

    pub fn all(&self, kind: &str) -> impl Iterator<Item = &Value> {
        self.0.iter().filter(move |object| object["kind"] == kind)
    }

    #[track_caller]
    pub fn get(&self, kind: &str, name_end: &str) -> &Value {
        self.all(kind).find(|object| name(object).ends_with(name_end)).unwrap()
    }

    /// The Deployments, the hook and the tests.
    pub fn with_pods(&self) -> impl Iterator<Item = &Value> {
        ["Deployment", "Job", "Pod"].into_iter().flat_map(|kind| self.all(kind))
    }
}

pub fn name(object: &Value) -> &str {
    object["metadata"]["name"].as_str().unwrap()
}

pub fn component(object: &Value) -> &str {
    object["metadata"]["labels"]["app.kubernetes.io/component"].as_str().unwrap()
}

pub fn pod(object: &Value) -> &Value {
    object.pointer("/spec/template").unwrap_or(object)
}

pub fn container(object: &Value) -> &Value {
    &pod(object)["spec"]["containers"][0]
}

pub fn items(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

pub fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_else(|| panic!("{value} is no string"))
}

pub fn variable_names(object: &Value) -> BTreeSet<String> {
    items(&container(object)["env"]).iter().map(|it| text(&it["name"]).to_owned()).collect()
}

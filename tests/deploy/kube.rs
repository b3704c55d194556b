//! The chart against a real kube-apiserver and etcd. They have no node, so no pod starts.

use std::collections::BTreeMap;
use std::path::PathBuf;

use plumbline_devstack::{Process, Stop, free_port, password};
use reqwest::Method;
use serde_json::{Value, json};

use super::manifests::{Manifests, chart, example, helm, items, name, pod, text};
use super::{output_of, run, tool};
use crate::harness::{Run, eventually, scratch};

const KINDS: [(&str, &str); 5] = [
    ("apis/apps/v1", "deployments"),
    ("api/v1", "services"),
    ("apis/policy/v1", "poddisruptionbudgets"),
    ("apis/networking.k8s.io/v1", "networkpolicies"),
    ("apis/networking.k8s.io/v1", "ingresses"),
];

struct Cluster {
    folder: PathBuf,
    url: String,
    token: String,
    client: reqwest::Client,
    /// The API server, then etcd.
    servers: [Process; 2],
}

impl Cluster {
    async fn start() -> Self {
        let (folder, token) = (scratch(), password().unwrap());
        let [etcd, peer, api] = [(); 3].map(|()| free_port().unwrap());
        let url = format!("https://127.0.0.1:{api}");
        let identity = rcgen::generate_simple_self_signed(["127.0.0.1".to_owned()]).unwrap();
        let config = json!({
            "current-context": "test",
            "contexts": [{ "name": "test", "context": { "cluster": "test", "user": "test" } }],
            "clusters": [{ "name": "test", "cluster": { "server": url, "certificate-authority": "cert.pem" } }],
            "users": [{ "name": "test", "user": { "token": token } }],
        });
        for (file, text) in [
            ("cert.pem", identity.cert.pem()),
            ("key.pem", identity.signing_key.serialize_pem()),
            ("public.pem", identity.signing_key.public_key_pem()),
            ("tokens.csv", format!("{token},admin,admin,system:masters\n")),
            ("kubeconfig", config.to_string()),
        ] {
            plumbline_devstack::write_private(&folder.join(file), &text).unwrap();
        }
        let start = |program: &str, arguments: String| {
            let mut command = tool(program, &folder);
            command.args(arguments.split_whitespace());
            Process::spawn(command, Stop::Terminate, &folder.join(format!("{program}.log")))
                .unwrap()
        };
        let (etcd, peer) = (format!("http://127.0.0.1:{etcd}"), format!("http://127.0.0.1:{peer}"));
        let store = format!(
            "--listen-client-urls={etcd} --advertise-client-urls={etcd} --listen-peer-urls={peer} \
             --initial-advertise-peer-urls={peer} --initial-cluster=default={peer}"
        );
        let server = format!(
            "--etcd-servers={etcd} --bind-address=127.0.0.1 --advertise-address=127.0.0.1 --secure-port={api} \
             --endpoint-reconciler-type=none --service-cluster-ip-range=10.0.0.0/24 --token-auth-file=tokens.csv \
             --tls-cert-file=cert.pem --tls-private-key-file=key.pem --service-account-issuer={url} \
             --service-account-key-file=public.pem --service-account-signing-key-file=key.pem"
        );
        let servers = [start("kube-apiserver", server), start("etcd", store)];
        let root = reqwest::Certificate::from_der(identity.cert.der()).unwrap();
        let client =
            plumbline_runtime::http_client().no_proxy().tls_certs_only([root]).build().unwrap();
        let cluster = Self { folder, url, token, client, servers };
        let ready = || async { cluster.call(Method::GET, "readyz", None).await.map(drop) };
        cluster.servers[0].ready("kube-apiserver", ready).await.unwrap();
        cluster
    }

    async fn call(&self, method: Method, path: &str, body: Option<Value>) -> anyhow::Result<Value> {
        let kind = if method == Method::PATCH {
            "application/merge-patch+json"
        } else {
            "application/json"
        };
        let request =
            self.client.request(method, format!("{}/{path}", self.url)).bearer_auth(&self.token);
        let body = body.map(|it| it.to_string()).unwrap_or_default();
        let response = request.header("content-type", kind).body(body).send().await?;
        let (status, text) = (response.status(), response.text().await?);
        anyhow::ensure!(status.is_success(), "{text}");
        Ok(serde_json::from_str(&text).unwrap_or_default())
    }

    /// A namespace that admits only pods of the Pod Security Standard "restricted".
    async fn add_namespace(&self, name: &str) {
        let labels = json!({ "pod-security.kubernetes.io/enforce": "restricted" });
        let namespace = json!({ "metadata": { "name": name, "labels": labels } });
        self.call(Method::POST, "api/v1/namespaces", Some(namespace)).await.unwrap();
        let (path, account) = (
            format!("api/v1/namespaces/{name}/serviceaccounts"),
            json!({ "metadata": { "name": "default" } }),
        );
        self.call(Method::POST, &path, Some(account)).await.unwrap();
    }

    /// The version of each object in a namespace, by kind and name.
    async fn versions(&self, namespace: &str) -> BTreeMap<String, Value> {
        let mut versions = BTreeMap::new();
        for (group, kind) in KINDS {
            let list = self
                .call(Method::GET, &format!("{group}/namespaces/{namespace}/{kind}"), None)
                .await
                .unwrap();
            for it in items(&list["items"]) {
                versions.insert(
                    format!("{kind}/{}", name(it)),
                    it["metadata"]["resourceVersion"].clone(),
                );
            }
        }
        versions
    }

    async fn helm(&self, namespace: &str, words: &str) -> Run {
        let mut helm = helm(&self.folder);
        helm.args(["--namespace", namespace]).args(words.split(' ').map(|word| match word {
            "CHART" => chart(),
            "PRODUCTION" | "SPECIALIST" => example(&word.to_lowercase()),
            word => word.into(),
        }));
        run(helm).await
    }

    /// Runs Helm, and reports its hook as done. Returns what the namespace held while the hook ran.
    async fn helm_with_hook(&self, namespace: &str, words: &str) -> BTreeMap<String, Value> {
        let jobs = format!("apis/batch/v1/namespaces/{namespace}/jobs");
        let hook = async {
            let job = eventually("the hook was made", || async {
                items(&self.call(Method::GET, &jobs, None).await.ok()?["items"]).first().cloned()
            })
            .await;
            let (versions, time) =
                (self.versions(namespace).await, &job["metadata"]["creationTimestamp"]);
            let conditions = ["SuccessCriteriaMet", "Complete"]
                .map(|it| json!({ "type": it, "status": "True" }));
            let status = json!({ "succeeded": 1, "startTime": time, "completionTime": time, "conditions": conditions });
            let path = format!("{jobs}/{}/status", name(&job));
            self.call(Method::PATCH, &path, Some(json!({ "status": status }))).await.unwrap();
            versions
        };
        tokio::join!(async { output_of(self.helm(namespace, words).await) }, hook).1
    }

    async fn admit(&self, namespace: &str, mut pod: Value) -> anyhow::Result<Value> {
        pod["metadata"]["name"] = json!("trial");
        self.call(
            Method::POST,
            &format!("api/v1/namespaces/{namespace}/pods?dryRun=All"),
            Some(pod),
        )
        .await
    }
}

#[tokio::test]
async fn helm_kube_installs_and_a_domain_s_release_changes_only_its_own_deployment() {
    let mut cluster = Cluster::start().await;
    for namespace in ["main", "payroll", "odd"] {
        cluster.add_namespace(namespace).await;
    }
    // This cluster has no Prometheus Operator, so it knows neither of these kinds.
    let install = "install plumbline CHART --values PRODUCTION \
                   --set observability.podMonitor.enabled=false,observability.prometheusRule.enabled=false";
    let during = cluster.helm_with_hook("main", install).await;
    assert_eq!(Vec::from_iter(during.keys()), ["networkpolicies/plumbline-setup"]);
    let installed = cluster.versions("main").await;
    assert_eq!(installed.keys().filter(|it| it.starts_with("deployments/")).count(), 11);

    let release = output_of(cluster.helm("main", "get manifest plumbline").await)
        + &output_of(cluster.helm("main", "get hooks plumbline").await);
    let release = Manifests::parse(&release);
    assert_eq!(release.with_pods().count(), 15);
    for object in release.with_pods() {
        cluster.admit("main", pod(object).clone()).await.unwrap();
    }
    let mut lax = pod(release.get("Deployment", "-gateway")).clone();
    lax["spec"]["securityContext"].take();
    assert!(cluster.admit("main", lax).await.unwrap_err().to_string().contains("PodSecurity"));

    let upgrade = "upgrade plumbline CHART --reuse-values --set";
    cluster.helm_with_hook("main", &format!("{upgrade} domains.stock.image.tag=next")).await;
    let upgraded = cluster.versions("main").await;
    assert!(upgraded.keys().eq(installed.keys()));
    let changed: Vec<_> = upgraded.keys().filter(|it| upgraded[*it] != installed[*it]).collect();
    assert_eq!(changed, ["deployments/plumbline-specialist-stock"]);
    let path = "apis/apps/v1/namespaces/main/deployments/plumbline-specialist-stock";
    let stock = cluster.call(Method::GET, path, None).await.unwrap();
    assert!(text(&pod(&stock)["spec"]["containers"][0]["image"]).ends_with(":next"));

    let refused = cluster.helm("main", &format!("{upgrade} domains.stock.replicas=many")).await;
    assert!(!refused.ok && refused.err.contains("schema"), "{refused:?}");
    output_of(cluster.helm("payroll", "install payroll CHART --values SPECIALIST").await);
    let own = ["deployments", "networkpolicies", "poddisruptionbudgets"];
    let own = own.map(|kind| format!("{kind}/payroll-plumbline-specialist-payroll"));
    assert_eq!(Vec::from_iter(cluster.versions("payroll").await.into_keys()), own);
    assert_eq!(cluster.versions("main").await, upgraded);

    // The longest release name, which no Service could have, and domains that are no DNS labels.
    let long = "x".repeat(70);
    let domains =
        ["cross_chain", "cross-", "cross", &format!("{long}a{long}"), &format!("{long}b{long}")];
    let domains = domains.map(|it| format!("domains.{it}.replicas=1")).join(",");
    cluster
        .helm_with_hook("odd", &format!("install 1.{} CHART --set {domains}", "r".repeat(51)))
        .await;
    let odd = cluster.versions("odd").await;
    assert_eq!(odd.keys().filter(|it| it.starts_with("deployments/")).count(), 14);

    for server in &mut cluster.servers {
        server.stop().await;
    }
}

//! What the chart renders, and what it refuses.

use std::collections::BTreeSet;

use plumbline_bus::Identity;
use serde_json::{Value, json};

use super::manifests::{
    Manifests, component, container, items, name, pod, template, variable_names,
};
use super::{IMAGE, given_by_up, identity_of};
use crate::harness::repository;

/// Every variable that the program's source names, and so every one that a later change adds.
fn variables_in_the_source() -> BTreeSet<String> {
    let pattern = r#""(PLUMBLINE|CLICKHOUSE|LLM|AGENT|SLACK)_[A-Z_]*[A-Z]""#;
    let mut grep = std::process::Command::new("grep");
    grep.args(["-rhoE", "--include=*.rs", pattern, "libs", "services"]);
    let found = grep.current_dir(repository(".")).output().unwrap().stdout;
    let found = String::from_utf8(found).unwrap().replace('"', "");
    let built_from_parts = ["LLM_API_KEY", "OPENAI_API_KEY", "PLUMBLINE_WRITER_PASSWORD", "PGHOST"];
    found.lines().chain(built_from_parts).map(str::to_owned).collect()
}

#[tokio::test]
async fn helm_gives_each_role_the_variables_that_up_gives_it() {
    let own = ["NATS_", "TOKEN", "URL", "LISTEN", "METRICS_LISTEN", "DRAIN_SECONDS", "DOMAIN"];
    let mut names = variables_in_the_source();
    names.retain(|name| !own.iter().any(|it| name.starts_with(&format!("PLUMBLINE_{it}"))));
    names.retain(|name| name != "AGENT_CONVERSATION_STORE");
    // The chart takes a secret in one form only.
    let both = names.clone();
    names.retain(|name| !both.contains(&format!("{name}_FILE")));
    assert!(names.len() > 80, "{names:?}");
    let mut values = json!({
        "roles": { "slack": { "enabled": true } },
        "domains": { "sales": {} },
        "networkPolicy": { "enabled": false },
    });
    for name in &names {
        let ends = ["PASSWORD", "_TOKEN", "_SECRET", "_KEY", "_KEYS", "_WEBHOOKS", "_FILE"];
        match ends.iter().any(|end| name.ends_with(end)) {
            true => values["secrets"][name] = json!({}),
            false => values["env"][name] = json!("1"),
        }
    }
    let (release, mut identities) = (Manifests::of("main", None, &values).await, BTreeSet::new());
    for deployment in release.all("Deployment") {
        let identity = identity_of(&container(deployment)["args"]);
        let given = &variable_names(deployment) & &names;
        assert_eq!(given, given_by_up(&identity, &names), "{identity:?}");
        assert!(given.contains("PLUMBLINE_WRITER_DATABASE"));
        assert_eq!(container(deployment)["image"], IMAGE);
        identities.insert(identity);
    }
    let all = Identity::services(&["sales".to_owned()]).into_iter().chain([Identity::Slack]);
    assert_eq!(identities, all.collect());
}

#[tokio::test]
async fn helm_gives_a_secret_and_the_way_to_its_server_to_the_same_roles() {
    let release = Manifests::of("main", Some("production"), &json!({})).await;
    let among = |objects: Vec<&Value>, word: &str| {
        let having = objects.into_iter().filter(|it| it["spec"].to_string().contains(word));
        let mut components: Vec<_> = having.map(component).collect();
        components.sort();
        components.join(" ")
    };
    let holders = |key: &str| among(release.with_pods().collect(), &format!(r#""key":"{key}""#));
    let reachers = |block: &str| among(release.all("NetworkPolicy").collect(), block);
    for key in ["CLICKHOUSE_PASSWORD", "PLUMBLINE_WRITER_PASSWORD", "PLUMBLINE_CONTROL_PASSWORD"] {
        assert_eq!(holders(key), "sql-executor");
    }
    assert_eq!(reachers("192.0.2.0/24"), "sql-executor");
    assert_eq!([holders("write"), holders("read")], ["surgeon", "setup"]);
    assert_eq!(reachers("203.0.113.0/24"), "setup surgeon");
    assert_eq!(holders("api-key"), reachers("198.51.100.0/24"));
    assert!(holders("api-key").contains("router") && !holders("api-key").contains("executor"));
    assert_eq!(holders("NATS_PASSWORD_ADMIN"), "setup");
    assert_eq!(release.all("Secret").count(), 0);

    for object in release.with_pods() {
        let mut labels = pod(object)["metadata"]["labels"].clone();
        assert_eq!(labels.as_object_mut().unwrap().remove("team").unwrap(), "data-platform");
        let mut policies = release.all("NetworkPolicy");
        let policy = policies.find(|it| it["spec"]["podSelector"]["matchLabels"] == labels);
        assert_eq!(policy.unwrap()["spec"]["policyTypes"], json!(["Ingress", "Egress"]));
        assert_eq!(container(object)["securityContext"]["readOnlyRootFilesystem"], true);
        assert_eq!(pod(object)["spec"]["enableServiceLinks"], false);
    }
}

#[tokio::test]
async fn helm_takes_volumes_init_containers_and_labels_and_links_alerts_to_their_runbook() {
    let own = json!({
        "extraVolumes": [{ "name": "roots", "emptyDir": {} }],
        "extraVolumeMounts": [{ "name": "roots", "mountPath": "/roots" }],
        "initContainers": [{ "name": "fetch", "image": "fetcher" }],
    });
    let release =
        Manifests::of("main", Some("production"), &json!({ "domains": { "stock": own } })).await;
    let stock = release.get("Deployment", "-specialist-stock");
    assert_eq!(pod(stock)["spec"]["initContainers"], own["initContainers"]);
    assert_eq!(
        pod(stock)["spec"]["volumes"].as_array().unwrap().last(),
        own["extraVolumes"].get(0)
    );
    assert_eq!(
        container(stock)["volumeMounts"].as_array().unwrap().last(),
        own["extraVolumeMounts"].get(0)
    );
    assert!(release.0.iter().all(|it| it["metadata"]["labels"]["team"] == "data-platform"));
    let rules = release.get("PrometheusRule", "-alerts").to_string();
    assert!(rules.contains("/blob/main/docs/reference/slos.md#") && !rules.contains("\"docs/"));
}

#[tokio::test]
async fn helm_lets_a_domain_override_each_default_and_changes_nothing_else() {
    let own = json!({
        "image": { "tag": "next" },
        "modelTier": "off",
        "drainSeconds": 50,
        "resources": { "limits": { "memory": "2Gi" } },
        "autoscaling": { "enabled": true, "maxReplicas": 9 },
        "podDisruptionBudget": { "enabled": false },
        "readinessProbe": { "periodSeconds": 1 },
        "env": { "PLUMBLINE_MAX_TOKENS": 2_000_000_000, "LLM_MODEL_FAST": null },
        "secrets": { "LLM_API_KEY": { "name": "own" } },
    });
    let before = Manifests::of("main", Some("production"), &json!({})).await;
    let values = json!({ "domains": { "stock": own } });
    let after = Manifests::of("main", Some("production"), &values).await;
    let others = |release: &Manifests| {
        let others =
            release.0.iter().filter(|it| !["specialist-stock", "test"].contains(&component(it)));
        others.cloned().collect::<Vec<_>>()
    };
    assert_eq!(others(&before), others(&after));

    let stock = after.get("Deployment", "-stock");
    let (it, env) = (container(stock), items(&container(stock)["env"]));
    assert_eq!(it["image"], "registry.example.com/plumbline:next");
    assert_eq!(it["resources"]["limits"]["memory"], "2Gi");
    assert_eq!(it["resources"]["requests"]["memory"], "64Mi");
    assert_eq!(it["readinessProbe"]["periodSeconds"], 1);
    assert_eq!(pod(stock)["spec"]["terminationGracePeriodSeconds"], 60);
    for (name, value) in [
        ("LLM_MODEL_SPECIALIST", "off"),
        ("PLUMBLINE_DRAIN_SECONDS", "50"),
        ("PLUMBLINE_MAX_TOKENS", "2000000000"),
    ] {
        assert!(env.contains(&json!({ "name": name, "value": value })), "{env:?}");
    }
    let has = ["LLM_API_KEY", "LLM_API_KEY_FILE", "LLM_MODEL_FAST"];
    assert_eq!(has.map(|name| variable_names(stock).contains(name)), [true, false, false]);
    assert_eq!(stock["spec"].get("replicas"), None);
    let scaling = &after.get("ScaledObject", "-stock")["spec"];
    assert_eq!(scaling["scaleTargetRef"]["name"], name(stock));
    assert_eq!(scaling["maxReplicaCount"], 9);
    assert!(after.all("PodDisruptionBudget").all(|it| component(it) != "specialist-stock"));
}

#[tokio::test]
async fn helm_offers_the_very_rules_and_dashboard_that_are_tested_on_a_live_stack() {
    let on = json!({ "enabled": true, "labels": { "release": "prometheus" } });
    let values =
        json!({ "observability": { "podMonitor": on, "prometheusRule": on, "dashboard": on } });
    let release = Manifests::of("main", None, &values).await;
    let file = |name: &str| {
        std::fs::read_to_string(repository("deploy/observability").join(name)).unwrap()
    };
    let rules: Value = serde_saphyr::from_str(&file("alerts.yaml")).unwrap();
    assert_eq!(release.get("PrometheusRule", "")["spec"], rules);
    assert_eq!(release.get("ConfigMap", "")["data"]["plumbline.json"], file("dashboard.json"));
    let monitor = release.get("PodMonitor", "");
    assert_eq!(monitor["metadata"]["labels"]["release"], "prometheus");
    for deployment in release.all("Deployment") {
        let mut wanted = monitor["spec"]["selector"]["matchLabels"].as_object().unwrap().iter();
        assert!(
            wanted.all(|(label, value)| pod(deployment)["metadata"]["labels"][label] == *value)
        );
        let port = &container(deployment)["ports"][0]["name"];
        assert_eq!(monitor["spec"]["podMetricsEndpoints"][0]["port"], *port);
    }
}

#[tokio::test]
async fn helm_refuses_bad_values_and_names_them() {
    let sales = |own| json!({ "domains": { "sales": own } });
    let git = json!({ "name": "context-git", "key": "write" });
    for (values, named) in [
        (json!({ "domain": {} }), "domain"),
        (json!({ "domains": { "Sales": {} } }), "Sales"),
        (json!({ "roles": { "critic": { "enabled": false } } }), "enabled"),
        (json!({ "nats": { "url": "nats://admin:secret@nats:4222" } }), "url"),
        (json!({ "env": { "LLM_API_KEY": "in-the-clear" } }), "LLM_API_KEY"),
        (json!({ "env": { "PLUMBLINE_LISTEN": "127.0.0.1:1" } }), "PLUMBLINE_LISTEN"),
        (json!({ "secrets": { "LLM_API_KEY_FILE": "in-the-clear" } }), "LLM_API_KEY_FILE"),
        (json!({ "secrets": { "CLICKHOSE_PASSWORD": {} } }), "would go to every role"),
        (json!({ "secrets": { "CLICKHOUSE_PASSWORD": {} } }), "are both set"),
        (json!({ "setup": { "gitToken": git } }), "a token that can only read"),
        (json!({ "networkPolicy": { "egress": { "models": [] } } }), "egress.models"),
        (json!({ "defaults": { "podSecurityContext": { "runAsUser": 0 } } }), "runAsUser"),
        (sales(json!({ "replicas": -1 })), "replicas"),
        (sales(json!({ "replica": 3 })), "replica"),
        (sales(json!({ "modelTier": "huge" })), "env.LLM_MODEL_HUGE"),
        (sales(json!({ "autoscaling": { "enabled": true, "minReplicas": 6 } })), "maxReplicas"),
        (sales(json!({ "env": { "PLUMBLINE_WRITER_DATABASE": "x" } })), "WRITER_DATABASE"),
        (sales(json!({ "secrets": { "CLICKHOUSE_PASSWORD": {} } })), "is for: sql-executor"),
    ] {
        let run = template("main", Some("production"), &values).await;
        assert!(!run.ok && run.err.contains(named), "{values}: {}", run.err);
    }
}

//! The rendered chart at work, on three NATS servers and a ClickHouse with the shipped identities.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use plumbline_client::Client;
use plumbline_proto::{Answer, AskRequest, Verdict};
use serde_json::{Value, json};

use super::manifests::{Manifests, items, text};
use super::nats::Nats;
use super::node::Node;
use super::{Variables, identities, output_of, passwords, run};
use crate::harness::model::{Model, Turn, call, query, say};
use crate::harness::{commit_all, eventually, expect, program, repository, rows, scratch};

const DOMAINS: &str = "sales,stock,payroll";

/// The shop's context as a repository, with no source but ClickHouse.
pub fn context_in(folder: &Path) -> (PathBuf, String) {
    let context = folder.join("context");
    let mut copy = std::process::Command::new("cp");
    assert!(
        copy.arg("-R")
            .arg(repository("tests/shop/context"))
            .arg(&context)
            .status()
            .unwrap()
            .success()
    );
    std::fs::write(context.join("context.yaml"), "format: 1\n").unwrap();
    let commit = commit_all(&context);
    (context, commit)
}

fn secrets(mut main: Variables) -> BTreeMap<String, Variables> {
    let secret = |pairs: &[(&str, &str)]| -> Variables {
        pairs.iter().map(|(key, value)| (key.to_string(), value.to_string())).collect()
    };
    main.extend(secret(&[
        ("CLICKHOUSE_PASSWORD", "plumbline_reader"),
        ("PLUMBLINE_WRITER_PASSWORD", "plumbline_writer"),
        ("PLUMBLINE_CONTROL_PASSWORD", "plumbline_control"),
    ]));
    let own = "NATS_PASSWORD_SPECIALIST_PAYROLL";
    BTreeMap::from([
        ("payroll".to_owned(), secret(&[(own, &main[own]), ("LLM_API_KEY", "own")])),
        ("context-git".to_owned(), secret(&[("read", "r"), ("write", "w")])),
        ("models".to_owned(), secret(&[("api-key", "shared")])),
        ("plumbline".to_owned(), main),
    ])
}

async fn ask(client: &Client, domain: &str, message: &str) -> Answer {
    let request =
        AskRequest { message: message.into(), domain: domain.into(), ..Default::default() };
    client.ask(&request).await.unwrap()
}

#[tokio::test]
#[ignore = "takes minutes: run it with `make test-long`"]
async fn lengthy_helm_releases_run_pass_their_tests_and_replace_one_specialist_mid_question() {
    let (folder, model) = (scratch(), Model::start());
    let mut node = Node::new(secrets(passwords(&folder, DOMAINS).await));
    let secret = node.secrets["plumbline"].clone();
    let (clickhouse, nats) =
        tokio::join!(identities::warehouse(), Nats::cluster(&folder, DOMAINS, &secret));
    let (context, first) = context_in(&folder);
    let mut values = json!({
        "nats": { "url": nats.url, "ca": null },
        "secrets": { "PLUMBLINE_OIDC_CLIENT_SECRET_FILE": null, "PLUMBLINE_SESSION_SECRET_FILE": null },
        "env": {
            "PLUMBLINE_OIDC_ISSUER": null,
            "PLUMBLINE_OIDC_CLIENT_ID": null,
            "PLUMBLINE_OIDC_ALLOWED_DOMAINS": null,
            "CLICKHOUSE_HOST": clickhouse.url(),
            "PLUMBLINE_CONTEXT_GIT_URL": context,
            "PLUMBLINE_PUBLIC_URL": null,
            "AGENT_ENABLE_CONTROL_TOOLS": true,
            "LLM_API_BASE": model.base,
        },
        "defaults": { "drainSeconds": 1, "autoscaling": { "enabled": true } },
        "test": { "question": "revenue in March 2026" },
    });
    let main = async |values: &Value| Manifests::of("plumbline", Some("production"), values).await;
    let release = main(&values).await;

    let hook = release.get("Job", "-setup");
    assert!(
        output_of(node.complete(hook).await).contains(&format!("Published the context {first}"))
    );
    node.roll_out(&release).await;
    streams_are_replicated_and_have_the_queues_that_keda_watches(&nats, &release).await;

    // Payroll is in the context, but its owner has not released it yet.
    let doctor = node.complete(release.get("Pod", "-doctor")).await;
    assert!(!doctor.ok && doctor.out.contains("DOWN specialist-payroll"), "{doctor:?}");
    let own = json!({
        "nats": { "url": nats.url },
        "env": { "LLM_API_BASE": model.base },
        "test": { "gatewayUrl": "http://plumbline-gateway:7480", "token": { "name": "plumbline" } },
    });
    let own = Manifests::of("payroll", Some("specialist"), &own).await;
    node.roll_out(&own).await;
    // A service is ready once it is connected, which is a moment before it answers calls.
    eventually("payroll answered", || async {
        node.complete(own.get("Pod", "-doctor")).await.ok.then_some(())
    })
    .await;
    for test in release.all("Pod").chain(own.all("Pod")) {
        let report = output_of(node.complete(test).await);
        assert!(!report.contains("warning:"), "{report}");
    }
    let client =
        Client::new(&format!("http://{}", node.gateway), Some(secret["AGENT_API_TOKEN"].clone()))
            .unwrap();
    eventually("the writer recorded an answer", || async {
        let count = clickhouse.server.admin("SELECT count() > 0 FROM plumbline.answers", &[]).await;
        count.is_ok_and(|it| it.trim() == "1").then_some(())
    })
    .await;

    let url = format!("http://{}", node.gateway);
    let admin = |folder: &Path| {
        let mut command = program(folder);
        command.env("PLUMBLINE_URL", &url).env("PLUMBLINE_TOKEN", &secret["AGENT_API_TOKEN"]);
        command
    };
    let table = json!({ "table": "shop.orders" });
    model.script("medium-model", "Merge it", [call("optimize_table", table), say("Confirm it.")]);
    let proposed = ask(&client, "ops", "Merge it").await;
    let mut confirm = admin(&folder);
    confirm.args([
        "confirm",
        &proposed.id,
        &proposed.actions[0].id,
        &proposed.actions[0].statement,
    ]);
    output_of(run(confirm).await);

    // Neither a later publish nor the repository's new head is touched by an upgrade's hook.
    std::fs::write(context.join("domains/sales/guide.md"), "Totals are in dollars.\n").unwrap();
    let second = commit_all(&context);
    let mut publish = admin(&context);
    publish.args(["context", "publish", "."]);
    output_of(run(publish).await);
    std::fs::write(context.join("domains/sales/guide.md"), "Not yet published.\n").unwrap();
    commit_all(&context);
    assert!(output_of(node.complete(hook).await).contains(&format!("{second} stays")));

    // The old release's model never replies a second time. The new one is of another tier.
    let question = "Outlive a release";
    model.script("large-model", question, [query("SELECT count() FROM shop.orders"), Turn::Hang]);
    model.script("small-model", question, [say("4 orders.")]);
    values["domains"]["sales"] = json!({ "modelTier": "fast", "image": { "tag": "f".repeat(40) } });
    values["test"]["question"] = json!("What is the meaning of $(HOME)?");
    let upgrade = main(&values).await;
    let replace = async {
        eventually("the old specialist was waiting for its model", || async {
            model.requests("large-model", question).get(1).map(drop)
        })
        .await;
        let mut replaced = node.roll_out(&upgrade).await;
        assert_eq!(replaced.len(), 1);
        let (other, ()) = tokio::join!(ask(&client, "stock", "shipped weight"), replaced[0].stop());
        expect(&other, Verdict::Governed);
        assert_eq!(rows(&other.receipts[0]), ["43"]);
    };
    let (answer, ()) = tokio::join!(ask(&client, "sales", question), replace);
    expect(&answer, Verdict::Traced);
    assert_eq!((answer.receipts.len(), answer.context_commit), (1, second));
    let calls = ["large-model", "small-model"].map(|it| model.requests(it, question).len());
    assert_eq!(calls, [2, 1]);
    assert!(node.running.values().all(|(_, process)| !process.has_ended()));

    // The new tag names a commit that this program is no build of, and the question has no answer.
    let doctor = node.complete(upgrade.get("Pod", "-doctor")).await;
    assert!(
        !doctor.ok && doctor.err.starts_with("error: specialist-sales is a build of"),
        "{doctor:?}"
    );
    assert_eq!(doctor.err.lines().count(), 1);
    let asked = node.complete(upgrade.get("Pod", "-ask")).await;
    assert!(
        !asked.ok && !asked.out.contains("FAILED") && asked.out.contains("To follow up"),
        "{asked:?}"
    );
}

async fn streams_are_replicated_and_have_the_queues_that_keda_watches(
    nats: &Nats,
    release: &Manifests,
) {
    let triggers = release.all("ScaledObject").flat_map(|it| items(&it["spec"]["triggers"]));
    let lags: Vec<_> =
        triggers.filter(|it| it["type"] == "nats-jetstream").map(|it| &it["metadata"]).collect();
    assert_eq!(lags.len(), 43);
    for lag in lags {
        eventually(&format!("NATS reported {lag}"), || async {
            let streams = nats.streams(text(&lag["account"])).await;
            assert!(
                items(&streams).iter().all(|it| it["config"]["num_replicas"] == 3),
                "{streams}"
            );
            let stream = items(&streams).iter().find(|it| it["name"] == lag["stream"])?;
            items(&stream["consumer_detail"])
                .iter()
                .any(|it| it["name"] == lag["consumer"])
                .then_some(())
        })
        .await;
    }
}

//! The compose file, as `docker-compose config` resolves it.

use std::collections::BTreeSet;
use std::path::Path;

use plumbline_bus::Identity;
use plumbline_client::Client;
use plumbline_devstack::{Process, Stop, free_port};
use plumbline_proto::{AskRequest, DoctorReport, Verdict};
use serde_json::Value;

use super::live::context_in;
use super::manifests::{items, text};
use super::nats::Nats;
use super::node::assert_is_local;
use super::{IMAGE, Variables, given_by_up, identity_of, output_of, passwords, run, tool};
use crate::harness::shop::shop;
use crate::harness::{commit_all, eventually, expect, repository, scratch};

/// The services, with the example's domain and these settings in `.env`.
async fn services(folder: &Path, settings: &str) -> Value {
    std::fs::write(folder.join(".env"), settings).unwrap();
    passwords(folder, "sales").await;
    for (from, to) in [
        ("compose.yaml", "compose.yaml"),
        ("compose.override.example.yaml", "compose.override.yaml"),
        ("nats/nats.conf", "nats.conf"),
    ] {
        std::fs::copy(repository("deploy").join(from), folder.join(to)).unwrap();
    }
    let mut compose = tool("docker-compose", folder);
    compose
        .args(["config", "--format", "json"])
        .env("DOCKER_HOST", format!("unix://{}/none", folder.display()));
    serde_json::from_str::<Value>(&output_of(run(compose).await)).unwrap()["services"].take()
}

fn serving(services: &Value) -> impl Iterator<Item = &Value> {
    services.as_object().unwrap().values().filter(|it| it["command"][0] == "serve")
}

fn variables(service: &Value) -> Variables {
    let all = service["environment"].as_object().unwrap().iter();
    all.filter_map(|(name, value)| Some((name.clone(), value.as_str()?.to_owned()))).collect()
}

#[tokio::test]
async fn compose_gives_no_role_a_variable_that_up_keeps_from_it() {
    let settings =
        "COMPOSE_PROFILES=slack\nCLICKHOUSE_HOST=x\nPLUMBLINE_CONTEXT_GIT_TOKEN=write-key";
    let (services, mut identities) = (services(&scratch(), settings).await, BTreeSet::new());
    let names_in = |it: &Value| -> BTreeSet<String> {
        let names = it["environment"].as_object().unwrap().keys();
        names.filter(|name| !name.starts_with("PLUMBLINE_NATS_")).cloned().collect()
    };
    let mut secrets: BTreeSet<_> = serving(&services).flat_map(names_in).collect();
    secrets.retain(|it| {
        ["PASSWORD", "_TOKEN", "_KEY", "WRITER_DATABASE"].iter().any(|end| it.ends_with(end))
    });
    for service in serving(&services) {
        let (identity, names) = (identity_of(&service["command"]), names_in(service));
        assert_eq!(names, given_by_up(&identity, &names), "{identity:?}");
        assert_eq!(&names & &secrets, given_by_up(&identity, &secrets), "{identity:?}");
        assert_eq!(service["read_only"], true);
        assert_eq!(service["image"], IMAGE);
        identities.insert(identity);
    }
    let all = Identity::services(&["sales".to_owned()]).into_iter().chain([Identity::Slack]);
    assert_eq!(identities, all.collect());
    let holders =
        services.as_object().unwrap().iter().filter(|(_, it)| it.to_string().contains("write-key"));
    assert_eq!(Vec::from_iter(holders.map(|(name, _)| name)), ["surgeon"]);
}

#[tokio::test]
async fn compose_s_own_commands_and_variables_answer_a_question() {
    let folder = scratch();
    let (context, _) = context_in(&folder);
    for domain in ["stock", "payroll"] {
        std::fs::remove_dir_all(context.join("domains").join(domain)).unwrap();
    }
    std::fs::write(context.join("domains/sales/domain.yaml"), "description: Orders.\n").unwrap();
    let commit = commit_all(&context);
    let settings = format!(
        "CLICKHOUSE_HOST={}\nCLICKHOUSE_USER=reader\nCLICKHOUSE_PASSWORD=reader-secret\nPLUMBLINE_CONTEXT_GIT_URL={}",
        shop().await.clickhouse.url(),
        context.display()
    );
    let services = services(&folder, &settings).await;

    let program = env!("CARGO_BIN_EXE_plumbline");
    let script =
        text(&services["users"]["entrypoint"][2]).replace("$$", "$").replace("/tmp/", "generated/");
    std::fs::create_dir(folder.join("generated")).unwrap();
    let mut users = tool("sh", &folder);
    users
        .args(["-c", &script.replacen("plumbline", "\"$0\"", 1), program])
        .envs(variables(&services["users"]));
    output_of(run(users).await);
    let nats = Nats::single(&folder.join("nats.conf"), &variables(&services["nats"])).await;

    let gateway = format!("127.0.0.1:{}", free_port().unwrap());
    let command = |service: &Value| {
        let mut command = tool(program, &folder);
        command.args(items(&service["command"]).iter().map(text));
        for (name, value) in variables(service) {
            let value = match value.as_str() {
                "nats://nats:4222" => nats.url.clone(),
                "http://gateway:7480" => format!("http://{gateway}"),
                "0.0.0.0:7480" => gateway.clone(),
                "0.0.0.0:9464" => "127.0.0.1:0".to_owned(),
                _ => value,
            };
            assert_is_local(&value);
            command.env(name, value);
        }
        command
    };
    output_of(run(command(&services["setup"])).await);
    let start =
        |it| Process::spawn(command(it), Stop::Terminate, &folder.join("services.log")).unwrap();
    let _running: Vec<_> = serving(&services).map(start).collect();

    let token = variables(&services["gateway"]).remove("AGENT_API_TOKEN");
    let client = Client::new(&format!("http://{gateway}"), token).unwrap();
    eventually("every service was signed in as itself", || async {
        let report: DoctorReport = client.get("/api/v1/doctor").await.ok()?;
        report.services.iter().all(|it| it.ready && it.identity == it.name).then_some(())
    })
    .await;
    let answer =
        client.ask(&AskRequest { message: "revenue".into(), ..Default::default() }).await.unwrap();
    expect(&answer, Verdict::Governed);
    assert_eq!(answer.context_commit, commit);
}

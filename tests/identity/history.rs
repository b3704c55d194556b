//! One suite, run on each store of conversations.

use std::process::Stdio;

use plumbline_bus::Identity;
use plumbline_testkit::Postgres;
use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, BufReader};
use tokio::process::Command;

use super::{NO_MODEL, json_of, send_as};
use crate::harness::shop::shop;
use crate::harness::{Stack, eventually, repository};

#[tokio::test]
async fn in_jetstream() {
    suite("auto", &[]).await;
}

#[tokio::test]
async fn in_clickhouse() {
    suite(
        "clickhouse",
        &[("PLUMBLINE_WRITER_USER", "writer"), ("PLUMBLINE_WRITER_PASSWORD", "writer-secret")],
    )
    .await;
}

#[tokio::test]
async fn in_postgres() {
    let postgres = Postgres::start().await;
    postgres
        .sql("CREATE ROLE writer LOGIN PASSWORD 'kept'; CREATE SCHEMA plumbline AUTHORIZATION writer")
        .await;
    suite(
        "postgres",
        &[
            ("PLUMBLINE_WRITER_POSTGRES_URL", &postgres.url("writer")),
            ("PLUMBLINE_WRITER_POSTGRES_PASSWORD", "kept"),
        ],
    )
    .await;
}

#[tokio::test]
async fn in_memory() {
    suite("memory", &[]).await;
}

#[tokio::test]
async fn in_a_folder() {
    suite("local", &[]).await;
}

#[tokio::test]
async fn in_d1() {
    hosted("d1", "PLUMBLINE_D1_URL", "d1", "PLUMBLINE_D1_TOKEN").await;
}

#[tokio::test]
async fn in_durable_objects() {
    hosted(
        "durable-object",
        "PLUMBLINE_HISTORY_WORKER_URL",
        "worker",
        "PLUMBLINE_HISTORY_WORKER_SECRET",
    )
    .await;
}

#[tokio::test]
async fn in_agentstate() {
    hosted("agentstate", "PLUMBLINE_AGENTSTATE_URL", "agentstate", "PLUMBLINE_AGENTSTATE_TOKEN")
        .await;
}

/// The suite, and then an outage of the store.
async fn hosted(store: &str, url_variable: &str, path: &str, token_variable: &str) {
    let mut node = Command::new("node");
    node.arg(repository("tests/clients/history_stores.js"))
        .stdin(Stdio::piped())
        .stdout(Stdio::piped());
    let mut node = node.spawn().unwrap();
    let port =
        BufReader::new(node.stdout.take().unwrap()).lines().next_line().await.unwrap().unwrap();
    let (base, http) = (format!("http://127.0.0.1:{port}"), reqwest::Client::new());
    let url = format!("{base}/{path}");
    let stranger = http.post(format!("{url}/")).bearer_auth("wrong").body("{}").send().await;
    assert_eq!(stranger.unwrap().status(), 401);
    let variables = [
        (url_variable, &*url),
        (token_variable, "store-secret"),
        ("PLUMBLINE_D1_ACCOUNT_ID", "acct"),
        ("PLUMBLINE_D1_DATABASE_ID", "db"),
    ];
    let stack = passed_suite(store, &variables).await;

    let toggle = async || http.post(format!("{base}/outage")).send().await.unwrap();
    toggle().await;
    for message in ["and by month?", "revenue"] {
        let body = json!({ "message": message, "conversationId": "one" });
        assert_eq!(send_as(&stack, "bo", "POST /api/v1/agent", &body).await.status(), 200);
    }
    let open = async || send_as(&stack, "bo", "GET /api/v1/conversations/one", &Value::Null).await;
    assert!(open().await.status().is_server_error());
    toggle().await;
    let bus = stack.bus(Identity::Gateway).await;
    eventually("the outbox was sent", async || {
        bus.kept_history("outbox.*.*").await.unwrap().is_empty().then_some(())
    })
    .await;
    let opened = json_of(open().await).await;
    let questions =
        Vec::from_iter(opened["turns"].as_array().unwrap().iter().map(|it| &it["question"]));
    assert_eq!(opened["title"], "shipped weight");
    assert_eq!(questions, ["shipped weight", "and by month?", "revenue"]);
    stack.stop().await;
}

async fn suite(store: &str, more: &[(&str, &str)]) {
    passed_suite(store, more).await.stop().await;
}

async fn passed_suite(store: &str, more: &[(&str, &str)]) -> Stack {
    let variables = [
        ("PLUMBLINE_API_KEYS", "[{key: ann, user: ann}, {key: bo, user: bo}]"),
        ("AGENT_CONVERSATION_PERSISTENCE", "true"),
        ("AGENT_CONVERSATION_STORE", store),
    ];
    let stack = shop().await.own_stack(&[&variables, more, &NO_MODEL].concat()).await;
    let call =
        async |key, route: &str, body| json_of(send_as(&stack, key, route, &body).await).await;
    let ask = async |key, message, id| {
        call(key, "POST /api/v1/agent", json!({ "message": message, "conversationId": id })).await
    };
    let titles = async |key| {
        let list = call(key, "GET /api/v1/conversations", Value::Null).await;
        list["conversations"]
            .as_array()
            .unwrap()
            .iter()
            .map(|it| it["title"].as_str().unwrap().to_owned())
            .collect::<Vec<_>>()
    };
    assert_eq!(titles("ann").await, [""; 0]);
    let first = ask("ann", "revenue", "one").await;
    ask("ann", "returns", "../two's").await;
    let second = ask("ann", "and by country?", "one").await;
    ask("bo", "shipped weight", "one").await;
    assert_eq!(titles("ann").await, ["revenue", "returns"]);

    let title = "März'; DROP \\ {x:String} ✓";
    call("ann", "PATCH /api/v1/conversations/one", json!({ "title": title })).await;
    if store != "memory" {
        stack.crash("gateway").await;
        eventually("the gateway was back", async || {
            reqwest::get(format!("{}/healthz", stack.url)).await.ok()
        })
        .await;
    }
    let opened = call("ann", "GET /api/v1/conversations/one", Value::Null).await;
    let answers: Vec<&Value> =
        opened["turns"].as_array().unwrap().iter().map(|turn| &turn["answer"]).collect();
    assert_eq!((&opened["title"], answers), (&json!(title), vec![&first, &second]));

    call("ann", "DELETE /api/v1/conversations/one", Value::Null).await;
    assert_eq!([titles("ann").await, titles("bo").await], [["returns"], ["shipped weight"]]);
    for path in
        ["conversations/one".to_owned(), format!("answers/{}", first["id"].as_str().unwrap())]
    {
        assert_eq!(
            send_as(&stack, "ann", &format!("GET /api/v1/{path}"), &Value::Null).await.status(),
            404
        );
    }
    stack
}

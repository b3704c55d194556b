//! Nobody loses an answer to another's traffic or to a full store, and what is deleted is gone.

use std::time::Duration;

use plumbline_bus::{Identity, Key, RecordKind, Retention, question_id};
use plumbline_client::{Client, Method};
use plumbline_proto::{Answer, AskRequest, Conversation, QueryRequest, Share, Verdict};
use serde_json::{Value, json};

use super::nats::Nats;
use super::{gateway_with, shop_settings};
use crate::harness::model::{query, say};
use crate::harness::shop::shop;
use crate::harness::{Stack, code, eventually, expect};
use crate::observability::metric;

const LIMITS: [(&str, &str); 3] = [
    ("PLUMBLINE_LEDGER_BYTES", "2000000"),
    ("PLUMBLINE_WORK_BYTES", "4000000"),
    ("PLUMBLINE_RECORDS_BYTES", "1000000"),
];

fn asking(message: &str, conversation: &str) -> AskRequest {
    AskRequest {
        message: message.into(),
        conversation_id: conversation.into(),
        request_id: format!("{conversation}: {message}"),
        ..Default::default()
    }
}

async fn read(client: &Client, answer: &Answer) -> anyhow::Result<Answer> {
    client.get(&format!("/api/v1/answers/{}", answer.id)).await
}

async fn share(client: &Client, answer: &Answer) {
    client.post::<Share>(&format!("/api/v1/answers/{}/share", answer.id), &()).await.unwrap();
}

async fn delete(client: &Client, path: &str) {
    client.send(client.request(Method::DELETE, &format!("/api/v1/{path}"))).await.unwrap();
}

/// The fraction of a store that the gateway's metrics say is in use.
async fn fraction(stack: &Stack, store: &str) -> Option<f64> {
    let (gateway, label) = (&stack.metrics_addresses()["gateway"], format!("store=\"{store}\""));
    let bytes = metric(gateway, "store_bytes", &[&label]).await?;
    Some(bytes / metric(gateway, "store_limit_bytes", &[&label]).await?)
}

#[tokio::test]
#[ignore = "takes minutes: run it with `make test-long`"]
async fn lengthy_answers_last_until_they_are_deleted_or_expire() {
    let stack = shop().await.own_stack(&[&shop_settings()[..], &LIMITS].concat()).await;
    each_write_is_synced_before_it_is_acknowledged(&stack).await;
    a_flood_costs_only_its_own_caller(&stack).await;
    an_answer_is_refused_to_an_asker_who_has_lost_its_domain(&stack).await;
    deleting_and_revoking_work_when_the_records_are_full(&stack).await;
    only_a_share_or_a_kept_conversation_outlasts_the_retention(&stack).await;
    stack.stop().await;
}

async fn each_write_is_synced_before_it_is_acknowledged(stack: &Stack) {
    let settings = std::fs::read(stack.folder.join(".plumbline/nats/nats.conf")).unwrap();
    let settings: Value = serde_json::from_slice(&settings).unwrap();
    let port = settings["http"].as_str().unwrap().rsplit(':').next().unwrap().parse().unwrap();
    let report = crate::harness::cluster::report(port, "").await.unwrap();
    assert_eq!(report["config"]["sync_always"], true, "{report}");
}

async fn a_flood_costs_only_its_own_caller(stack: &Stack) {
    let (ann, bo, gateway) =
        (stack.client_of("ann-key"), stack.client_of("bo-key"), stack.bus(Identity::Gateway).await);
    let (request, signed_out) = (asking("revenue", "before"), Key::ended(&question_id(&["s"])));
    let before = ann.ask(&request).await.unwrap();
    share(&ann, &before).await;
    gateway.replace(&signed_out, &()).await.unwrap();

    // Twice as much as all the space for work.
    let sql = "SELECT repeat('x', 500000) FROM shop.orders LIMIT 1".to_owned();
    let large = QueryRequest { sql, ..Default::default() };
    for _ in 0..16 {
        eventually("there was room", || async { bo.query(&large).await.ok() }).await;
    }
    let noise = "SELECT arrayStringConcat(arrayMap(i -> hex(sipHash128(i)), range(8000))) AS noise \
                 FROM shop.orders LIMIT 1";
    let messages = Vec::from_iter(('a'..='o').map(|letter| format!("Make noise {letter}")));
    for message in &messages {
        shop().await.model.script("specialist", message, [query(noise), say("Here it is.")]);
    }
    let flood = async |n: usize| {
        let message = &messages[n];
        bo.ask(&AskRequest { domain: "sales".into(), ..asking(message, &format!("noise{n}")) })
            .await
    };
    let mut kept = Vec::new();
    let refusal = loop {
        match flood(kept.len()).await {
            Ok(answer) if kept.len() < 14 => kept.push(answer),
            refusal => break refusal.map(|it| it.text),
        }
    };
    assert!(refusal.as_ref().unwrap_err().to_string().contains("your share"), "{refusal:?}");
    assert_eq!(code(refusal), "STORAGE_LIMIT");
    eventually("the metric warned", || async {
        fraction(stack, "largest_caller").await.filter(|it| *it >= 1.0)
    })
    .await;
    let doctor = stack.run(&["doctor"]).await;
    assert!(doctor.out.contains("warning: bo holds"), "{doctor:?}");

    assert_eq!(ann.ask(&request).await.unwrap(), before);
    assert_eq!(read(&bo, &before).await.unwrap(), before);
    assert!(read(&bo, &kept[0]).await.unwrap() == kept[0] && flood(0).await.unwrap() == kept[0]);
    assert!(gateway.read(&signed_out).await.unwrap().is_some());
    expect(&ann.ask(&asking("and by country?", "before")).await.unwrap(), Verdict::Governed);

    for n in 0..kept.len() {
        delete(&bo, &format!("conversations/noise{n}")).await;
    }
    assert!(gateway.fills().await.unwrap().answers.bytes < 50_000);
    assert_eq!(code(flood(0).await), "NOT_FOUND");
    expect(&bo.ask(&asking("revenue", "after")).await.unwrap(), Verdict::Governed);
}

async fn an_answer_is_refused_to_an_asker_who_has_lost_its_domain(stack: &Stack) {
    let (bo, request) = (stack.client_of("bo-key"), asking("wage bill", "wages"));
    let (open, wages) =
        (bo.ask(&asking("revenue", "wages")).await, bo.ask(&request).await.unwrap());
    share(&bo, &wages).await;
    let demoted = [("PLUMBLINE_API_KEYS", "[{key: bo-key, user: bo}]")];
    let (_gateway, bo) = gateway_with(stack, &demoted).await;
    let (bo, path) = (bo.with_token("bo-key".into()), format!("/api/v1/answers/{}", wages.id));

    assert_eq!(code(bo.get::<Value>(&path).await), "FORBIDDEN");
    assert_eq!(code(bo.ask(&request).await), "FORBIDDEN");
    for action in ["cancel", "replay", "share"] {
        assert_eq!(code(bo.post::<Value>(&format!("{path}/{action}"), &()).await), "FORBIDDEN");
    }
    let turns = bo.get::<Conversation>("/api/v1/conversations/wages").await.unwrap().turns;
    let shown = turns.into_iter().map(|turn| (turn.answer, turn.withheld));
    assert_eq!(Vec::from_iter(shown), [(Some(open.unwrap()), false), (None, true)]);
    let next = bo.ask(&asking("revenue by country", "wages")).await.unwrap();
    let kept = stack.bus(Identity::Gateway).await.read(&Key::answer(&next.id)).await.unwrap();
    assert!(kept.unwrap().accepted().unwrap().history.is_empty());
    delete(&bo, &format!("answers/{}/share", wages.id)).await;
}

async fn deleting_and_revoking_work_when_the_records_are_full(stack: &Stack) {
    let (admin, ann, bo) = (stack.client(), stack.client_of("ann-key"), stack.client_of("bo-key"));
    let quarantine = async |metric| {
        let body = json!({ "metric": metric, "reason": "Counted twice. ".repeat(20) });
        admin.post::<Value>("/api/v1/quarantines", &body).await
    };
    quarantine("wage_bill").await.unwrap();
    let detector = stack.bus(Identity::DriftDetector).await;
    let mut number = 0;
    for size in [100_000, 5_000, 100] {
        let value = |_| Some("x".repeat(size));
        let id = |number: u32| question_id(&[&number.to_string()]);
        while detector.change_record(RecordKind::BASELINES, &id(number), value).await.is_ok() {
            number += 1;
        }
    }
    let refusal = quarantine("revenue").await.unwrap_err().to_string();
    assert!(refusal.contains("RECORDS is full") && refusal.contains("RECORDS_BYTES"), "{refusal}");
    let doctor = stack.run(&["doctor"]).await;
    assert!(!doctor.ok && doctor.out.contains("The stream RECORDS is 10"), "{doctor:?}");
    assert!(fraction(stack, "RECORDS").await.unwrap() > 0.99);

    delete(&admin, "quarantines/wage_bill").await;
    let secret = "revenue of the zebracorn account";
    let request = AskRequest { no_model: true, ..asking(secret, "full") };
    let answer = ann.ask(&request).await.unwrap();
    let kept: Conversation = ann.get("/api/v1/conversations/full").await.unwrap();
    assert_eq!(kept.turns[0].answer.as_ref(), Some(&answer));
    share(&ann, &answer).await;
    delete(&ann, &format!("answers/{}/share", answer.id)).await;
    assert_eq!(code(read(&bo, &answer).await), "NOT_FOUND");

    share(&ann, &answer).await;
    let stored = Nats::of(&stack.folder, "admin").await;
    let stored = stored.messages(&format!("answers.{}.answer.*.*", answer.id)).await.remove(0);
    let traces = [secret.as_bytes(), &stored.payload];
    assert_eq!(traces.map(|bytes| is_on_disk(stack, bytes)), [true, true]);
    delete(&ann, "conversations/full").await;
    assert_eq!(code(read(&bo, &answer).await), "NOT_FOUND");
    assert!(!is_on_disk(stack, &stored.payload));
    assert!(!is_in(&streams_folder(stack).join("WORK_0"), secret.as_bytes()));
}

fn streams_folder(stack: &Stack) -> std::path::PathBuf {
    stack.folder.join(".plumbline/nats/jetstream/$G/streams")
}

fn is_on_disk(stack: &Stack, bytes: &[u8]) -> bool {
    ["ANSWERS", "WORK_0"].iter().any(|name| is_in(&streams_folder(stack).join(name), bytes))
}

fn is_in(stream: &std::path::Path, bytes: &[u8]) -> bool {
    let files = std::fs::read_dir(stream.join("msgs")).unwrap().flatten();
    let mut blocks = files.filter_map(|file| std::fs::read(file.path()).ok());
    blocks.any(|block| block.windows(bytes.len()).any(|it| it[0] == bytes[0] && it == bytes))
}

async fn only_a_share_or_a_kept_conversation_outlasts_the_retention(stack: &Stack) {
    let (mut other, ann) =
        gateway_with(stack, &[("AGENT_CONVERSATION_PERSISTENCE", "false")]).await;
    let shared = ann.ask(&asking("revenue", "shared")).await.unwrap();
    share(&ann, &shared).await;
    let plain = ann.ask(&asking("revenue", "plain")).await.unwrap();
    other.stop().await;
    let (ann, bo) = (stack.client_of("ann-key"), stack.client_of("bo-key"));
    let kept = ann.ask(&asking("revenue in March 2026", "kept")).await.unwrap();
    let (gateway, admin) = tokio::join!(stack.bus(Identity::Gateway), stack.bus(Identity::Admin));

    // Everything is now past the retention, and a sweep is due at the gateway's next start.
    admin
        .set_up(&Retention { age: Duration::ZERO, ..Retention::from_env().unwrap() })
        .await
        .unwrap();
    let tally = format!("records.space.{}", question_id(&["tally"]));
    Nats::of(&stack.folder, "gateway").await.put(&tally, "2", b"").await;
    stack.crash("gateway").await;
    eventually("the sweep was over", || async {
        let is_gone = gateway.read(&Key::answer(&plain.id)).await.unwrap().is_none();
        let tally = gateway.count_space().await.unwrap();
        let swept = metric(&stack.metrics_addresses()["gateway"], "chore_ok", &["sweep"]).await;
        (is_gone && swept == Some(1.0) && tally.bytes.contains_key("ann")).then_some(())
    })
    .await;
    assert_eq!(read(&bo, &shared).await.unwrap(), shared);
    assert_eq!(read(&ann, &kept).await.unwrap(), kept);
    assert!(gateway.read(&Key::ended(&question_id(&["s"]))).await.unwrap().is_some());
    expect(&ann.ask(&asking("and by country?", "kept")).await.unwrap(), Verdict::Governed);
}

//! What a later release stored is refused, and left as it is.

use std::fs;

use plumbline_bus::question_id;
use plumbline_client::Method;
use plumbline_proto::AskRequest;
use serde_json::{Value, json};

use super::nats::Nats;
use super::stock::settle;
use super::{Site, gateway_on, run_in};
use crate::harness::model::{call, say};
use crate::harness::{code, eventually, rows, scratch};

const NEWER: &str = "Plumbline format 3";

#[tokio::test]
#[ignore = "takes minutes: run it with `make test-long`"]
async fn lengthy_each_store_refuses_a_newer_format_and_keeps_it() {
    let site = Site::new().await;
    let stack = site.start(scratch()).await.unwrap();
    let (admin, nats) = (stack.client(), Nats::of(&stack.folder, "gateway").await);
    let in_one = AskRequest {
        message: "revenue".into(),
        conversation_id: "one".into(),
        ..Default::default()
    };

    let [user, conversation, title] = ["ann", "one", ""].map(|text| question_id(&[text]));
    let file = stack.folder.join(format!(".plumbline/history/{user}/{conversation}/{title}"));
    let record = format!("history.{user}.{conversation}.{title}");
    let held = async |store| match store {
        "auto" => nats.messages("history.>").await.len().to_string(),
        "local" => fs::read_to_string(&file).unwrap(),
        "clickhouse" => {
            site.clickhouse.sql("SELECT max(written_at) FROM plumbline.conversations").await
        }
        _ => site.postgres.as_ref().unwrap().sql("TABLE plumbline.conversations").await,
    };
    for store in site.stores().into_iter().chain(["auto"]) {
        let (_gateway, ann) = gateway_on(&stack, store).await;
        ann.ask(&in_one).await.unwrap();
        match store {
            "auto" => nats.put(&record, "3", b"later").await,
            "local" => {
                assert!(held(store).await.contains(r#""format":2"#));
                fs::write(&file, r#"{"format": 3, "text": []}"#).unwrap();
            }
            "clickhouse" => {
                site.clickhouse
                    .script(&format!(
                        "ALTER TABLE plumbline.conversations MODIFY COMMENT '{NEWER}'"
                    ))
                    .await
            }
            _ => drop(
                site.postgres
                    .as_ref()
                    .unwrap()
                    .sql(&format!("COMMENT ON TABLE plumbline.conversations IS '{NEWER}'"))
                    .await,
            ),
        }
        let before = held(store).await;
        assert_eq!(
            code(ann.get::<Value>("/api/v1/conversations").await),
            "NEWER_FORMAT",
            "{store}"
        );
        assert_eq!(ann.ask(&in_one).await.unwrap().error, None);
        for method in [Method::GET, Method::PATCH, Method::DELETE] {
            let request =
                ann.request(method, "/api/v1/conversations/one").json(&json!({ "title": "New" }));
            assert_eq!(code(ann.send(request).await), "NEWER_FORMAT", "{store}");
        }
        assert_eq!(held(store).await, before, "{store}");
    }

    let answer = stack.ask("revenue").await;
    nats.put(&format!("answers.{}.share._gateway.r", answer.id), "3", b"later").await;
    nats.put(&format!("records.quarantine.{}", question_id(&["quarantines"])), "3", b"later").await;
    let quarantine = json!({ "metric": "revenue", "reason": "Twice" });
    for path in [format!("/api/v1/answers/{}/share", answer.id), "/api/v1/quarantines".into()] {
        let refusal = admin.post::<Value>(&path, &quarantine).await.unwrap_err().to_string();
        assert!(refusal.contains("has format 3") && refusal.contains("Upgrade"), "{refusal}");
    }
    nats.put(&format!("records.quarantine.{}", question_id(&["quarantines"])), "1", b"").await;

    let finding = json!({ "severity": "info", "category": "disk", "title": "Half full" });
    let note = async |question| {
        site.model.script(
            "specialist",
            question,
            [call("record_finding", finding.clone()), say("Noted.")],
        );
        let answer = stack
            .ask_with(question, AskRequest { domain: "ops".into(), ..Default::default() })
            .await;
        rows(&answer.receipts[0]).concat()
    };
    assert_eq!(note("Note this").await, "yes|NULL");
    settle(&site, &stack).await;
    for table in ["monitoring_findings", "answers"] {
        site.clickhouse
            .sql(&format!("ALTER TABLE plumbline.{table} MODIFY COMMENT '{NEWER}'"))
            .await;
    }
    let counts = "SELECT count(), (SELECT count() FROM plumbline.answers) FROM plumbline.monitoring_findings";
    let before = site.clickhouse.sql(counts).await;
    assert!(
        note("Note that")
            .await
            .starts_with("no|The table plumbline.monitoring_findings has format 3")
    );
    assert_eq!(code(admin.get::<Value>("/api/v1/findings").await), "NEWER_FORMAT");
    let usage = stack
        .ask_with("questions asked", AskRequest { no_model: true, ..Default::default() })
        .await;
    assert!(usage.text.contains("has format 3"), "{}", usage.text);
    let log = stack.folder.join(".plumbline/logs/feedback-ingestor.log");
    eventually("usage waited", || async {
        fs::read_to_string(&log).unwrap().contains("answers has format 3").then_some(())
    })
    .await;
    assert_eq!(site.clickhouse.sql(counts).await, before);

    let nats = Nats::of(&stack.folder, "admin").await;
    assert_eq!(nats.config("CONTEXT").await.description.unwrap(), "Plumbline format 2");
    nats.describe("CONTEXT", NEWER).await;
    let folder = stack.stop().await;
    let refusal = site.start(folder.clone()).await.err().unwrap();
    assert!(refusal.contains("The stream CONTEXT has format 3"), "{refusal}");
    assert!(run_in(&folder, &["backup", "copy"], &[]).await.err.contains("CONTEXT has format 3"));
}

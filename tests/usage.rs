//! Every answer reaches the usage tables once, and the usage domain reads them.

use plumbline_bus::{Identity, Key, RecordKind};
use plumbline_proto::{AskRequest, QueryRequest, UsageCursor, Verdict};
use serde_json::{Value, json};

use crate::harness::model::{call, query, say};
use crate::harness::shop::shop;
use crate::harness::{code, eventually, expect, rows, scratch};

#[tokio::test]
async fn answers_and_feedback_are_recorded_once_after_an_outage_and_admins_can_ask_about_them() {
    let (shop, password) = (shop().await, scratch().join("password"));
    std::fs::write(&password, "out of date").unwrap();
    let variables = [
        ("AGENT_API_TOKEN", "admin-key"),
        ("PLUMBLINE_API_KEYS", "[{key: ann-key, user: ann}]"),
        ("PLUMBLINE_WRITER_USER", "writer"),
        ("PLUMBLINE_WRITER_PASSWORD_FILE", password.to_str().unwrap()),
        ("PLUMBLINE_WRITER_DATABASE", "counted"),
        ("PLUMBLINE_MODEL_PRICES", "specialist=1000/10000"),
        ("LLM_MODEL_ROUTER", "off"),
        ("LLM_MODEL_CRITIC", "off"),
    ];
    let stack = shop.own_stack(&variables).await;
    let (ann, sql) =
        (stack.client_of("ann-key"), "SELECT count() FROM shop.orders WHERE note != '\\\\?{x}'");
    let ask = async |message: &str, evaluation| {
        ann.ask(&AskRequest {
            message: message.into(),
            domain: "sales".into(),
            evaluation,
            ..Default::default()
        })
        .await
        .unwrap()
    };
    shop.model.script("specialist", "Tally the noted ones", [query(sql), say("3.")]);
    shop.model.script(
        "specialist",
        "wholesale revenue",
        [call("decline", json!({ "reason": "\"wholesale\" is not defined." }))],
    );
    let traced = ask("Tally the noted ones", false).await;
    let governed = ask("revenue", false).await;
    ask("wholesale revenue", false).await;
    ask("revenue by country", true).await;
    ann.post::<Value>(
        "/api/v1/feedback",
        &json!({ "answerId": governed.id, "rating": "RATING_UP" }),
    )
    .await
    .unwrap();

    std::fs::write(&password, "writer-secret").unwrap();
    let read = async |sql: &str| {
        stack
            .client()
            .query(&QueryRequest { sql: sql.into(), ..Default::default() })
            .await
            .map(|it| rows(&it))
    };
    let rated = async || {
        read("SELECT rating, user FROM counted.answer_feedback")
            .await
            .ok()
            .filter(|rows| !rows.is_empty())
    };
    assert_eq!(eventually("usage caught up", rated).await, ["up|ann"]);
    stack.crash("feedback-ingestor").await;
    let last = ask("returns", false).await;
    let all = "SELECT verdict, user, channel, domain, tools, rounds, prompt_tokens, round(cost, 3) FROM counted.answers ORDER BY asked_at";
    let all = eventually("the last answer was recorded", async || {
        read(all).await.ok().filter(|rows| rows.len() > 3)
    })
    .await;
    let expected = [
        "traced|ann|http|sales|['query']|2|200|0.4",
        "governed|ann|http|sales|['query_metric']|0|0|0",
    ];
    assert_eq!((all.len(), &all[..2]), (4, &expected.map(String::from)[..]));
    let exact = read("SELECT sql[1], context_commit FROM counted.answers WHERE verdict = 'traced'")
        .await
        .unwrap();
    assert_eq!(exact, [format!("{sql}|{}", traced.context_commit)]);

    let bus = stack.bus(Identity::FeedbackIngestor).await;
    let newest = bus.newest().await.unwrap();
    assert!(newest >= bus.read(&Key::answer(&last.id)).await.unwrap().unwrap().sequence);
    eventually("no stretch of the ledger was left to be searched again", async || {
        let cursors = bus.records::<UsageCursor>(RecordKind::CURSORS).await.unwrap();
        (cursors.values().filter(|it| it.next > newest).count() == 2).then_some(())
    })
    .await;

    for (question, expected) in [
        (
            "How many questions were asked by verdict?",
            &["governed|2", "declined|1", "traced|1"][..],
        ),
        ("declined questions", &["1"]),
        ("questions asked by rounds", &["0|2", "1|1", "2|1"]),
        ("share of answers with a source", &["1"]),
        ("confused questions by term", &["wholesale|1"]),
        ("answer citations by source", &["shop.orders|2", "shop.returns|1"]),
    ] {
        let answer =
            stack.ask_with(question, AskRequest { evaluation: true, ..Default::default() }).await;
        expect(&answer, Verdict::Governed);
        assert_eq!(rows(&answer.receipts[0]), expected, "{question}");
    }
    let manual = include_str!("../docs/how-to/feedback.md");
    for question in manual.rsplit("```").nth(1).unwrap().trim().lines() {
        let answer =
            stack.ask_with(question, AskRequest { evaluation: true, ..Default::default() }).await;
        expect(&answer, Verdict::Governed);
        assert_eq!(answer.domain, "usage");
    }
    let others =
        QueryRequest { sql: "SELECT question FROM counted.answers".into(), ..Default::default() };
    assert_eq!(code(ann.query(&others).await), "TABLE_NOT_ALLOWED");
    assert_eq!(code(read("SELECT * FROM counted.conversations").await), "TABLE_NOT_ALLOWED");
    stack.stop().await;
}

//! The demo, with no model: the path that a new user takes.

use plumbline_client::Method;
use plumbline_proto::{Answer, AskRequest, Verdict};

use crate::harness::{demo, expect, rows};

async fn ask(question: &str, conversation: &str) -> Answer {
    let (as_of, conversation_id) = ("2026-06-15T12:00:00Z".into(), conversation.into());
    demo()
        .await
        .ask_with(question, AskRequest { as_of, conversation_id, ..Default::default() })
        .await
}

#[tokio::test]
async fn a_metric_question_is_governed_and_says_how_it_was_read() {
    let answer = ask("What was DEX volume last month?", "").await;
    expect(&answer, Verdict::Governed);
    assert_eq!((answer.domain.as_str(), answer.context_commit.len()), ("trading", 40));
    assert_eq!(rows(&answer.receipts[0]), ["15043811.75"]);
    assert_eq!(
        (answer.figures[0].text.as_str(), answer.figures[0].receipt_id.as_str()),
        ("$15,043,811.75", "r1")
    );
    for part in [
        "Read as",
        "May 2026",
        "Not checked",
        "demo.dex_swaps (owner trading-data; newest row 20",
        "Synthetic",
    ] {
        assert!(answer.text.contains(part), "{part} is not in {}", answer.text);
    }
    assert_eq!(answer.usage.unwrap().rounds, 0);
    let again: Answer =
        demo().await.client().get(&format!("/api/v1/answers/{}", answer.id)).await.unwrap();
    assert_eq!(again, answer);
}

#[tokio::test]
async fn every_suggested_follow_up_runs() {
    let answer = ask("perp volume last month", "").await;
    assert!(!answer.follow_ups.is_empty());
    for question in &answer.follow_ups {
        expect(&ask(question, "").await, Verdict::Governed);
    }
}

#[tokio::test]
async fn a_question_that_spans_two_domains_gets_one_answer() {
    let answer = ask("DEX volume and bridge volume last month", "").await;
    expect(&answer, Verdict::Governed);
    let domains: Vec<&str> =
        answer.receipts.iter().map(|receipt| receipt.domain.as_str()).collect();
    assert_eq!(domains, ["trading", "crosschain"]);
}

#[tokio::test]
async fn a_question_sent_to_the_wrong_domain_is_handed_on() {
    let request = AskRequest { domain: "rewards".into(), ..Default::default() };
    let answer = demo().await.ask_with("DEX volume in May 2026", request).await;
    expect(&answer, Verdict::Governed);
    assert_eq!(
        (answer.domain.as_str(), rows(&answer.receipts[0])),
        ("trading", vec!["15043811.75".to_owned()])
    );
}

#[tokio::test]
async fn a_word_with_three_meanings_gets_a_question_back_and_the_conversation_goes_on() {
    let first = ask("What was the volume last month?", "").await;
    expect(&first, Verdict::NeedsInput);
    assert_eq!(first.choices.len(), 3);
    let choice = first.choices.iter().find(|choice| choice.contains("DEX")).unwrap();
    assert_eq!(rows(&ask(choice, &first.conversation_id).await.receipts[0]), ["15043811.75"]);
    assert_eq!(ask("and by chain?", &first.conversation_id).await.receipts[0].rows.len(), 6);
}

#[tokio::test]
async fn one_word_left_over_is_declined_by_name() {
    let answer = ask("suspicious DEX volume last month", "").await;
    expect(&answer, Verdict::Declined);
    assert!(answer.text.contains("suspicious") && answer.receipts.is_empty(), "{}", answer.text);
    expect(&ask(&answer.follow_ups[0], "").await, Verdict::Governed);
}

#[tokio::test]
async fn the_same_request_id_gives_the_same_answer_even_at_the_same_moment() {
    let request = AskRequest { request_id: "once".into(), ..Default::default() };
    let stack = demo().await;
    let answers = futures::future::join_all(
        (0..4).map(|_| stack.ask_with("swaps yesterday", request.clone())),
    )
    .await;
    expect(&answers[0], Verdict::Governed);
    assert!(answers.iter().all(|answer| *answer == answers[0]));
}

#[tokio::test]
async fn the_stream_has_progress_and_no_answer_text_before_the_answer() {
    let client = demo().await.client();
    let body = serde_json::json!({ "message": "DEX volume in May 2026", "hostId": "0" });
    let response =
        client.send(client.request(Method::POST, "/api/v1/agent").json(&body)).await.unwrap();
    let stream = response.text().await.unwrap();
    let (progress, rest) = stream.split_once("text-start").unwrap();
    assert!(
        ["STAGE_ACCEPTED", "STAGE_ROUTED", "STAGE_TOOL_FINISHED", "STAGE_CHECKING"]
            .iter()
            .all(|it| progress.contains(it))
    );
    assert!(
        !progress.contains("15,043") && rest.contains("15,043,811.75") && rest.contains("[DONE]")
    );
}

#[tokio::test]
async fn the_ask_command_shows_progress_the_table_the_sql_and_the_verdict() {
    let run = demo().await.run(&["ask", "DEX volume by chain in May 2026"]).await;
    assert!(run.ok && run.err.contains("Asking trading"), "{run:?}");
    assert!(
        ["│ ethereum", "FROM demo.dex_swaps", "GOVERNED"].iter().all(|part| run.out.contains(part)),
        "{}",
        run.out
    );
}

#[tokio::test]
async fn the_sql_command_runs_a_read_and_refuses_the_rest() {
    let stack = demo().await;
    let read = stack.run(&["sql", "--json", "SELECT toUInt64(9007199254740993), '', NULL"]).await;
    assert_eq!(read.json()["rows"], serde_json::json!([["9007199254740993", "", null]]));
    for (sql, code) in [
        ("DROP TABLE demo.dex_swaps", "NOT_A_READ"),
        ("SELECT * FROM private.hidden", "TABLE_NOT_ALLOWED"),
    ] {
        let refused = stack.run(&["sql", "--json", sql]).await;
        assert_eq!((refused.ok, refused.json()["error"]["code"].as_str()), (false, Some(code)));
    }
}

#[tokio::test]
async fn with_postgres_the_doctor_finds_each_source_and_every_fence_holds() {
    let stack = demo().await;
    let doctor = stack.run(&["doctor", "--json"]).await;
    let services = doctor.json()["services"].as_array().unwrap().clone();
    assert!(doctor.ok, "{doctor:?}");
    for name in ["gateway", "sql-executor", "specialist-trading"] {
        assert!(services.iter().any(|it| it["name"] == name), "{doctor:?}");
    }
    assert!(services.iter().all(|it| it["identity"] == it["name"] && it["buildCommit"] != ""));
    assert_eq!(services.iter().flat_map(|it| it["sources"].as_array()).flatten().count(), 6);
    let fences = stack.run(&["fences"]).await;
    let odd: Vec<&str> = fences
        .out
        .lines()
        .filter(|line| line.starts_with('│') && !line.contains("denied"))
        .collect();
    assert!(fences.ok && odd.len() == 1 && fences.out.contains("0 succeeded"), "{odd:#?}");
}

#[tokio::test]
async fn grpcurl_lists_the_service_by_reflection_and_gets_an_answer() {
    let address = demo().await.url.replace("http://", "");
    let grpcurl = async |arguments: &[&str]| {
        let mut command = tokio::process::Command::new("grpcurl");
        String::from_utf8(command.arg("-plaintext").args(arguments).output().await.unwrap().stdout)
            .unwrap()
    };
    assert!(grpcurl(&[&address, "list"]).await.contains("plumbline.v1.AgentService"));
    assert!(grpcurl(&[&address, "grpc.health.v1.Health/Check"]).await.contains("SERVING"));
    for method in ["plumbline.v1.AgentService/Ask", "plumbline.v1.AgentService/AskStream"] {
        let answer =
            grpcurl(&["-d", r#"{"message": "DEX volume in May 2026"}"#, &address, method]).await;
        assert!(answer.contains("VERDICT_GOVERNED") && answer.contains("15043811.75"), "{answer}");
    }
}

//! Rates, tokens, sizes and the list of models.

use serde_json::{Value, json};

use super::{json_of, send_as};
use crate::harness::model::say;
use crate::harness::shop::shop;
use crate::harness::{Stack, scratch};

#[tokio::test]
async fn a_caller_over_a_limit_is_told_when_to_come_back_and_others_go_on() {
    let (shop, question) = (shop().await, "Spend some tokens");
    shop.model.script("specialist", question, [say("Spent.")]);
    let variables = [
        ("PLUMBLINE_API_KEYS", "[{key: ann, user: ann}, {key: bo, user: bo}]"),
        ("PLUMBLINE_RATE_PER_MINUTE", "5"),
        ("PLUMBLINE_DAILY_TOKENS", "100"),
        ("LLM_EXTRA_MODELS", "second|8192|Small"),
    ];
    let stack = shop.own_stack(&variables).await;
    let ask = async |key, body: Value| send_as(&stack, key, "POST /api/v1/agent", &body).await;
    let refusal = async |response: reqwest::Response, code, longest| {
        let wait: u32 = response.headers()["retry-after"].to_str().unwrap().parse().unwrap();
        assert!(response.status() == 429 && (1..=longest).contains(&wait), "{response:?}");
        assert_eq!(response.json::<Value>().await.unwrap()["error"]["code"], code);
    };
    let spend = json!({ "message": question, "domain": "sales", "requestId": "once" });
    let answer = json_of(ask("ann", spend.clone()).await).await;
    refusal(ask("ann", json!({ "message": "revenue" })).await, "TOKEN_LIMIT", 86_400).await;
    assert_eq!(json_of(ask("ann", spend).await).await, answer);

    let models = json_of(send_as(&stack, "bo", "GET /api/v1/models", &Value::Null).await).await;
    assert!(
        models["models"]
            .as_array()
            .unwrap()
            .contains(&json!({ "id": "second", "label": "Small", "contextLength": 8192 })),
        "{models}"
    );
    assert_eq!(ask("bo", json!({ "message": "revenue", "model": "unlisted" })).await.status(), 400);
    assert_eq!(ask("bo", json!({ "message": "x".repeat(32 * 1024 + 1) })).await.status(), 413);
    assert_eq!(
        ask("bo", json!({ "message": "revenue", "pad": "x".repeat(1024 * 1024) })).await.status(),
        413
    );

    // The requests may fall on both sides of a minute's end.
    let query = json!({ "sql": "SELECT 1" });
    let replies = futures::future::join_all(
        (0..11).map(|_| send_as(&stack, "bo", "POST /api/v1/query", &query)),
    )
    .await;
    let (passed, mut refused): (Vec<_>, Vec<_>) =
        replies.into_iter().partition(|it| it.status() == 200);
    assert!(!passed.is_empty());
    refusal(refused.remove(0), "RATE_LIMIT", 60).await;
    assert_eq!(send_as(&stack, "ann", "POST /api/v1/query", &query).await.status(), 200);
    stack.stop().await;
}

#[tokio::test]
async fn a_setting_that_cannot_hold_stops_the_start() {
    for (name, value, said) in [
        ("CHM_FEATURE_AGENT_ACCESS", "authenticated", "nobody could authenticate"),
        ("AGENT_CONVERSATION_STORE", "redis", "agentstate, memory or local"),
        ("AGENT_CONVERSATION_STORE", "d1", "PLUMBLINE_D1_TOKEN"),
        ("PLUMBLINE_OIDC_CLIENT_ID", "page", "PLUMBLINE_PUBLIC_URL"),
        ("PLUMBLINE_CONCURRENCY", "0", r#"PLUMBLINE_CONCURRENCY is "0". Give a whole number"#),
        ("PLUMBLINE_MODEL_PRICES", "small=1", "PLUMBLINE_MODEL_PRICES"),
        ("PLUMBLINE_WRITER_DATABASE", "a.b", "PLUMBLINE_WRITER_DATABASE"),
    ] {
        let log = Stack::start_in(scratch(), &[], &[(name, value)]).await.err().unwrap();
        assert!(log.contains(said), "{log}");
    }
}

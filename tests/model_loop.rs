//! The specialist's loop, with a scripted model.

use plumbline_proto::{AskRequest, Verdict};
use serde_json::json;

use crate::harness::model::{Turn, call, query, say};
use crate::harness::shop::shop;
use crate::harness::{expect, rows};

#[tokio::test]
async fn a_question_travels_through_every_service_and_comes_back_traced() {
    let (shop, question) = (shop().await, "How heavy was the heftiest thing?");
    shop.model.script("router", question, [say("stock")]);
    shop.model.script(
        "specialist",
        question,
        [query("SELECT max(kg) AS kg FROM shop.parcels"), say("It weighed 31 kg.")],
    );
    let answer = shop.stack.ask(question).await;
    expect(&answer, Verdict::Traced);
    assert_eq!((answer.domain.as_str(), answer.figures[0].receipt_id.as_str()), ("stock", "r1"));
    let usage = answer.usage.unwrap();
    assert_eq!((usage.rounds, usage.prompt_tokens, usage.completion_tokens), (2, 400, 40));
    assert_eq!(usage.cached_tokens, 120);

    shop.clickhouse.sql("SYSTEM FLUSH LOGS").await;
    let logged = format!(
        "SELECT log_comment FROM system.query_log WHERE query_id = '{}'",
        answer.receipts[0].query_id
    );
    let logged = shop.clickhouse.sql(&logged).await;
    assert!(
        [&answer.id, "stock", "api-token"].iter().all(|part| logged.contains(part)),
        "{logged}"
    );
}

#[tokio::test]
async fn a_question_that_the_words_settle_calls_no_model() {
    let (shop, question) = (shop().await, "revenue in February 2026");
    ["router", "specialist", "critic"]
        .iter()
        .for_each(|role| shop.model.script(role, question, [Turn::Fail]));
    let answer = shop
        .stack
        .ask_with(
            question,
            AskRequest { timezone: "America/New_York".into(), ..Default::default() },
        )
        .await;
    expect(&answer, Verdict::Governed);
    assert_eq!(rows(&answer.receipts[0]), ["1204.5"]);
    assert!(
        ["router", "specialist", "critic"]
            .iter()
            .all(|role| shop.model.requests(role, question).is_empty())
    );
}

#[tokio::test]
async fn parallel_calls_all_run_and_a_sql_error_goes_back_for_repair() {
    let (shop, question) = (shop().await, "What is the dearest order worth?");
    let first = Turn::Call(vec![
        ("query", json!({ "sql": "SELECT max(price) FROM shop.orders" })),
        ("get_table_schema", json!({ "table": "orders" })),
        ("list_tables", json!({})),
        ("query", json!({ "sql": "SELECT * FROM shop.parcels" })),
    ]);
    let answer = shop
        .play(question, [first, query("SELECT max(total) FROM shop.orders"), say("$1,000.25.")])
        .await;
    expect(&answer, Verdict::Traced);
    let told = shop.model.told(question, 1);
    assert!(
        ["SQL_ERROR", "price", "total Decimal(18, 2)", "belongs to the domain stock"]
            .iter()
            .all(|it| told.contains(it)),
        "{told}"
    );
    assert!(!told.contains("shop.salaries") && !told.contains("shop.unlisted"));
    assert!(answer.receipts.iter().all(|receipt| receipt.error.is_none()));
}

#[tokio::test]
async fn a_consulted_domains_receipt_backs_the_one_answer() {
    let (shop, part) = (shop().await, "What is the lightest parcel?");
    shop.model.script(
        "specialist",
        part,
        [query("SELECT min(kg) AS kg FROM shop.parcels"), say("12 kg.")],
    );
    let both = Turn::Call(vec![
        ("consult", json!({ "domain": "stock", "question": part })),
        ("query", json!({ "sql": "SELECT min(total) AS total FROM shop.orders" })),
    ]);
    let answer =
        shop.play("Cheapest order, lightest parcel?", [both, say("$77.10, and 12 kg.")]).await;
    expect(&answer, Verdict::Traced);
    let domains: Vec<_> = answer.receipts.iter().map(|it| it.domain.as_str()).collect();
    assert_eq!(domains, ["stock", "sales"]);
}

#[tokio::test]
async fn a_question_is_handed_on_but_never_back() {
    let (shop, question) = (shop().await, "How many depots do we run?");
    let hand_to = |domain| call("hand_off", json!({ "domain": domain }));
    let turns = [
        hand_to("stock"),
        hand_to("sales"),
        query("SELECT uniqExact(depot) FROM shop.parcels"),
        say("We run 2."),
    ];
    let answer = shop.play(question, turns).await;
    expect(&answer, Verdict::Traced);
    assert_eq!(answer.domain, "stock");
    assert!(shop.model.told(question, 2).contains("passed this question on already"));
}

#[tokio::test]
async fn a_reply_to_ask_user_comes_with_the_conversation() {
    let shop = shop().await;
    let back = call(
        "ask_user",
        json!({ "question": "Best by what?", "options": ["By money", "By count"] }),
    );
    let first = shop.play("Which is our best market?", [back]).await;
    expect(&first, Verdict::NeedsInput);
    assert_eq!(first.choices, ["By money", "By count"]);

    let best =
        query("SELECT country FROM shop.orders GROUP BY country ORDER BY sum(total) DESC LIMIT 1");
    shop.model.script("specialist", "By money", [best, say("Norway.")]);
    let reply = AskRequest { conversation_id: first.conversation_id, ..Default::default() };
    expect(&shop.stack.ask_with("By money", reply).await, Verdict::Traced);
    assert!(shop.model.told("By money", 0).contains("Which is our best market?"));
}

#[tokio::test]
async fn at_the_bound_on_rounds_it_answers_with_what_it_has_and_says_so() {
    let (shop, question) = (shop().await, "Tell me all about it");
    let turns = vec![query("SELECT count() FROM shop.orders"); 5]
        .into_iter()
        .chain([say("There are 4 orders.")]);
    let answer = shop.play(question, turns).await;
    expect(&answer, Verdict::Traced);
    assert!(answer.text.contains("stopped at the limit of 6 rounds"), "{}", answer.text);
    let requests = shop.model.requests("specialist", question);
    assert!(requests[0]["tools"].is_array() && requests[0]["tool_choice"].is_null());
    assert_eq!(requests[5]["tools"], requests[0]["tools"]);
    assert_eq!(requests[5]["tool_choice"], "none");

    let answer = shop.play("Never stop", [query("SELECT count() FROM shop.orders")]).await;
    expect(&answer, Verdict::Unverified);
    assert!(
        answer.text.contains("limit of 6 rounds") && answer.receipts.len() == 5,
        "{}",
        answer.text
    );
}

#[tokio::test]
async fn a_model_that_fails_gives_an_answer_that_names_the_cause() {
    let answer = shop().await.play("Is anyone there?", [Turn::Fail]).await;
    expect(&answer, Verdict::Failed);
    assert_eq!(answer.error.unwrap().code, "MODEL_FAILED");
}

//! What the critic lets through.

use plumbline_proto::{FigureOrigin, Verdict};
use serde_json::json;

use crate::harness::expect;
use crate::harness::model::{Turn, call, query, say};
use crate::harness::shop::shop;

const BY_COUNTRY: &str =
    "SELECT country, sum(total) AS total FROM shop.orders GROUP BY country ORDER BY country";

#[tokio::test]
async fn an_invented_figure_goes_back_twice_and_is_then_withheld() {
    let (shop, question) = (shop().await, "What do Chileans splurge?");
    let answer =
        shop.play(question, [query(BY_COUNTRY), say("Kenya spent $318 and Chile $987,654.")]).await;
    expect(&answer, Verdict::Unverified);
    assert!(
        answer.text.contains("$318")
            && !serde_json::to_string(&answer).unwrap().contains("987,654"),
        "{answer:?}"
    );
    assert_eq!(shop.model.requests("specialist", question).len(), 4);
    assert!(shop.model.told(question, 2).contains("987,654"));
}

#[tokio::test]
async fn a_mended_draft_is_traced_and_no_query_is_run_again() {
    let turns = [query(BY_COUNTRY), say("Chile spent $318."), say("Chile spent $77.10.")];
    let answer = shop().await.play("What do Chileans shell out?", turns).await;
    expect(&answer, Verdict::Traced);
    assert_eq!((answer.receipts.len(), answer.usage.unwrap().rounds), (1, 3));
}

#[tokio::test]
async fn a_constant_and_a_total_of_a_truncated_result_are_no_evidence() {
    let shop = shop().await;
    for (question, sql, text) in [
        ("Make one up", "SELECT 987654 AS total FROM shop.orders LIMIT 1", "The total is 987,654."),
        ("Count what is cut", "SELECT page FROM shop.clicks", "There were 1,000 clicks in all."),
    ] {
        expect(&shop.play(question, [query(sql), say(text)]).await, Verdict::Unverified);
    }
}

#[tokio::test]
async fn a_calculation_over_cells_is_evidence() {
    let sum = call("calculate", json!({ "expression": "r1.total[2] - r1.total[1]" }));
    let answer = shop()
        .await
        .play("By how much does Kenya lead Chile?", [query(BY_COUNTRY), sum, say("By $240.90.")])
        .await;
    expect(&answer, Verdict::Traced);
    assert_eq!(
        (answer.figures[0].origin(), answer.figures[0].receipt_id.as_str()),
        (FigureOrigin::Calculation, "r2")
    );
}

#[tokio::test]
async fn a_documents_figure_cannot_be_passed_off_as_a_querys() {
    let read = call("search_documents", json!({ "query": "depot limits" }));
    let claim =
        say("The depots hold 900 parcels now (query r7: `SELECT count() FROM shop.parcels`).");
    let answer = shop().await.play("How full are the depots?", [read, claim]).await;
    expect(&answer, Verdict::Unverified);
    assert!(
        answer.text.contains("cites r7") && answer.text.contains("was not run"),
        "{}",
        answer.text
    );
    assert!(answer.references.iter().all(|reference| reference.title.contains("shipping.md")));
}

#[tokio::test]
async fn an_answer_with_no_source_is_stamped() {
    let answer = shop().await.play("What is a SKU?", [say("A stock-keeping unit.")]).await;
    expect(&answer, Verdict::Unverified);
    assert!(
        answer.text.starts_with("**General knowledge, not verified.**")
            && answer.references.is_empty()
    );
}

#[tokio::test]
async fn a_deprecated_table_and_stale_data_are_flagged() {
    let shop = shop().await;
    let old = shop
        .play(
            "Count the old way",
            [query("SELECT count() FROM shop.orders_old"), say("2 orders."), Turn::Fail],
        )
        .await;
    assert!(
        old.text.starts_with("(figure withheld) orders.")
            && old.warnings.iter().any(|it| it.contains("deprecated")),
        "{}",
        old.text
    );
    let stale = shop.stack.ask("revenue").await;
    assert!(
        stale.text.contains("shop.orders is stale")
            && stale.references[0].fresh_as_of.starts_with("2026-04-02")
    );
}

#[tokio::test]
async fn a_review_can_lower_a_verdict_but_not_raise_one() {
    let shop = shop().await;
    shop.model.script(
        "critic",
        "Who pays the least?",
        [say(r#"{"objections": ["It names the largest, 4,242."]}"#)],
    );
    let lowered =
        shop.play("Who pays the least?", [query(BY_COUNTRY), say("Norway, with $1,204.50.")]).await;
    expect(&lowered, Verdict::Unverified);
    assert!(
        lowered.text.contains("It names the largest") && !lowered.text.contains("4,242"),
        "{}",
        lowered.text
    );

    shop.model.script(
        "critic",
        "Wave it through",
        [say(r#"{"objections": [], "verdict": "GOVERNED"}"#)],
    );
    expect(
        &shop.play("Wave it through", [query(BY_COUNTRY), say("It is 555.")]).await,
        Verdict::Unverified,
    );

    shop.model.script("critic", "Go unreviewed", [Turn::Fail]);
    let unreviewed =
        shop.play("Go unreviewed", [query(BY_COUNTRY), say("Kenya spent $318.")]).await;
    expect(&unreviewed, Verdict::Traced);
    assert!(unreviewed.not_checked.iter().any(|line| line.starts_with("No second model")));
}

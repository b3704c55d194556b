//! Only text that code wrote is governed.

use plumbline_proto::Verdict;
use serde_json::json;

use super::shop;
use crate::harness::expect;
use crate::harness::model::{Turn, call, query, say};

fn revenue(period: &str) -> Turn {
    call("query_metric", json!({ "metrics": ["revenue"], "period": period }))
}

fn present(id: &str) -> Turn {
    call("present", json!({ "receipts": [id] }))
}

#[tokio::test]
async fn a_model_that_chooses_a_compiled_result_gets_a_governed_answer_in_codes_words() {
    let turns = [query("SELECT max(at) FROM shop.orders"), revenue("March 2026"), present("r2")];
    let answer = shop().await.play("What did spring's first month fetch?", turns).await;
    expect(&answer, Verdict::Governed);
    assert!(answer.text.contains("March 2026: **2,983**"), "{}", answer.text);
    assert!(answer.receipts.iter().map(|receipt| &receipt.id).eq(["r2"]));
}

#[tokio::test]
async fn the_part_of_a_ranking_that_a_figure_cites_is_among_the_receipts() {
    let best = json!({ "metrics": ["revenue"], "group_by": ["province"], "limit": 1 });
    let prose = say("Hesse leads with 523,000. Another 600,200 is unassigned.");
    for (question, last, verdict) in [
        ("Crown a place", present("r1"), Verdict::Governed),
        ("Crown a place in prose", prose, Verdict::Traced),
    ] {
        let answer = shop().await.play(question, [call("query_metric", best.clone()), last]).await;
        expect(&answer, verdict);
        let apart = answer.figures.iter().find(|figure| figure.text == "600,200").unwrap();
        assert_eq!(apart.receipt_id, "r1_apart");
    }
}

#[tokio::test]
async fn a_models_own_query_or_a_draft_metric_is_never_presented_as_governed() {
    let (shop, question) = (shop().await, "Dress my own sum up");
    let sum = query("SELECT sum(total) FROM shop.orders");
    let answer = shop.play(question, [sum, present("r1"), say("It is 1,635,683.")]).await;
    expect(&answer, Verdict::Traced);
    assert!(shop.model.told(question, 2).contains("You have: none"));

    let draft = call("query_metric", json!({ "metrics": ["longest_wait"] }));
    expect(&shop.play("Who was kept hanging?", [draft, present("r1")]).await, Verdict::Traced);
}

#[tokio::test]
async fn a_reviewer_can_send_a_choice_back_and_the_model_can_choose_again() {
    let (shop, question) = (shop().await, "What did the tenth month fetch?");
    let opinions = [r#"{"objections": ["That is March."]}"#, r#"{"objections": []}"#];
    shop.model.script("critic", question, opinions.map(say));
    let turns = [revenue("March 2026"), present("r1"), revenue("October 2025"), present("r2")];
    let answer = shop.play(question, turns).await;
    expect(&answer, Verdict::Governed);
    assert_eq!(answer.figures[0].text, "523,000");
    assert!(shop.model.told(question, 2).contains("That is March."));
}

#[tokio::test]
async fn a_models_prose_is_at_best_traced() {
    let prose = say("Revenue was 2,983 in March, because of the weather.");
    let answer =
        shop().await.play("Whence spring's takings?", [revenue("March 2026"), prose]).await;
    expect(&answer, Verdict::Traced);
    assert!(answer.text.contains("Read as"), "{}", answer.text);
}

#[tokio::test]
async fn a_period_filter_or_metric_that_was_not_queried_goes_back_and_is_then_withheld() {
    let shop = shop().await;
    let by_hand = "SELECT sum(total) AS revenue FROM shop.orders WHERE toYYYYMM(at) = 202603";
    for (n, (source, prose, objection)) in [
        (revenue("March 2026"), "Revenue was 2,983 in June.", "stated for June"),
        (query(by_hand), "In June, revenue was 2,983.", "stated for June"),
        (revenue("March 2026"), "Revenue in Germany was 2,983 in March.", "stated for Germany"),
        (revenue("March 2026"), "There were 2,983 orders in March.", "called order_count"),
    ]
    .into_iter()
    .enumerate()
    {
        let question = format!("Misstate it, take {n}");
        let answer = shop.play(&question, [source, say(prose)]).await;
        expect(&answer, Verdict::Unverified);
        assert!(!answer.text.contains("2,983"), "{}", answer.text);
        assert!(shop.model.told(&question, 2).contains(objection), "{prose}");
    }
}

//! What the specialist's model is shown, what it can place in an answer, and investigations.

use plumbline_proto::{PlanStatus, Verdict};
use serde_json::json;

use crate::harness::expect;
use crate::harness::model::{Turn, call, query, say};
use crate::harness::shop::shop;

const BY_COUNTRY: &str =
    "SELECT country, max(total) AS dearest FROM shop.orders GROUP BY country ORDER BY country";

#[tokio::test]
async fn the_model_sees_every_column_and_the_real_values_of_a_filter_that_matches_nothing() {
    let (shop, question) = (shop().await, "Anything odd about kenya?");
    let calls = vec![
        ("query", json!({ "sql": "SELECT count() FROM shop.orders WHERE country = 'norge'" })),
        ("find_values", json!({ "search": "Norwey" })),
    ];
    shop.play(question, [Turn::Call(calls), call("decline", json!({ "reason": "Nothing." }))])
        .await;
    let (first, second) = (shop.model.told(question, 0), shop.model.told(question, 1));
    for part in [
        "note Nullable(String)",
        "\"Chile\"",
        "shop.orders country: [\"Kenya\"]",
        "gives NULL for a missing match",
    ] {
        assert!(first.contains(part), "{part}: {first}");
    }
    for part in ["'norge' is not a known value of country", "shop.orders country: [\"Norway\"]"] {
        assert!(second.contains(part), "{part}: {second}");
    }
    assert!(!second.contains("North"));
}

#[tokio::test]
async fn code_renders_a_table_a_chart_and_a_cell_that_are_placed_by_reference() {
    let (shop, question) = (shop().await, "Lay out the dearest orders");
    let text = "In Kenya the dearest was {{r1.dearest[2]}}.\n{{table r1}}\n{{chart r1 bar}}";
    let answer =
        shop.play(question, [query(BY_COUNTRY), say("It was {{r1.dearest[9]}}."), say(text)]).await;
    expect(&answer, Verdict::Traced);
    assert!(
        answer.text.contains("dearest was 318") && answer.text.contains("| Norway | 1000.25 |"),
        "{}",
        answer.text
    );
    assert_eq!(answer.charts.len(), 1);
    assert!(shop.model.told(question, 2).contains("{{r1.dearest[9]}} can't be shown"));
}

#[tokio::test]
async fn an_investigation_has_more_turns_and_a_plan_and_ends_in_a_cited_report_after_a_crash() {
    let (shop, question) = (shop().await, "Look into why the dearest orders differ");
    let stack = shop.own_stack(&[("PLUMBLINE_MAX_ROUNDS", "2")]).await;
    let report = |finding: &str| {
        say(&format!(
            "They differ by country.\n\n## What the data shows\n- {finding}\n\n## What may explain it\n- Perhaps a bulk buyer."
        ))
    };
    let turns = [
        query(BY_COUNTRY),
        query("SELECT min(total) AS cheapest FROM shop.orders"),
        Turn::Hang,
        report("Norway probably leads."),
        report("Norway's dearest was 1000.25 [r1]."),
    ];
    shop.model.script("specialist", question, turns);
    let crash = async {
        let asked = || async { shop.model.requests("specialist", question).get(2).map(drop) };
        crate::harness::eventually("the model was asked a third time", asked).await;
        stack.crash("sales").await;
    };
    let request = plumbline_proto::AskRequest { domain: "sales".into(), ..Default::default() };
    let (answer, ()) = tokio::join!(stack.ask_with(question, request), crash);
    expect(&answer, Verdict::Traced);
    let told = shop.model.told(question, 4);
    assert!(told.contains("cites no result") && told.contains("supposes, with"), "{told}");
    assert!(
        answer.text.contains("These are the model's suppositions") && answer.charts.len() == 1,
        "{answer:?}"
    );
    assert_eq!((answer.receipts.len(), answer.plan.len()), (2, 5));
    assert_ne!(answer.plan[0].status(), PlanStatus::Unspecified);
}

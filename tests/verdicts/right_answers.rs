//! The critic objects to no right answer, and to a long wrong one only briefly.

use plumbline_proto::Verdict;
use serde_json::json;

use super::shop;
use crate::harness::expect;
use crate::harness::model::{Turn, call, query, say};

#[tokio::test]
async fn right_answers_in_unusual_forms_pass_at_the_first_try() {
    let by_month = "SELECT toStartOfMonth(at) AS month, sum(total) AS revenue, \
        revenue - lagInFrame(revenue) OVER (ORDER BY month) AS change FROM shop.orders GROUP BY month";
    let slowest = || query("SELECT max(wait_ms) AS slowest FROM shop.orders");
    let with_skill = Turn::Call(vec![
        ("load_skill", json!({ "name": "stock-levels" })),
        ("query", json!({ "sql": "SELECT argMax(units, day) AS units FROM shop.stock" })),
    ]);
    let versus =
        json!({ "metrics": ["revenue"], "period": "November 2025", "compare_to": "October 2025" });
    let cases = [
        (
            query("SELECT state AS region, count() AS orders FROM shop.orders GROUP BY region"),
            "We had orders in 6 states.",
        ),
        (query(by_month), "November's revenue was 699,700, up 176,700 on October."),
        (call("query_metric", versus), "Revenue was 699,700 in November, up 176,700 on October."),
        (
            query("SELECT sumIf(total, id = 5) AS m1, sumIf(total, id = 6) AS m2 FROM shop.orders"),
            "| Month 1 | Month 2 |\n|---|---|\n| 1,250 | 1,733 |",
        ),
        (slowest(), "The slowest took 2.4 s."),
        (
            slowest(),
            "It took 2,412 ms. For recent orders:\n```sql\nSELECT max(wait_ms) FROM shop.orders\n\
             WHERE at > now() - INTERVAL 30 DAY\n```",
        ),
        (with_skill, "There are 380 units. Reorder when it falls to 250 units."),
        (
            query(
                "SELECT country, count() AS n, sum(total) AS total_payments FROM shop.orders GROUP BY country",
            ),
            "| Country | Payments | Total amount |\n|---|---|---|\n| Germany | 3 | 934,250 |",
        ),
    ];
    for (n, (source, prose)) in cases.into_iter().enumerate() {
        let question = format!("Put it plainly, take {}", char::from(b'p' + n as u8));
        let answer = shop().await.play(&question, [source, say(prose)]).await;
        expect(&answer, Verdict::Traced);
        assert!(
            answer.text.starts_with(prose) && answer.usage.unwrap().rounds == 2,
            "{}",
            answer.text
        );
    }
}

#[tokio::test]
async fn a_reply_of_eight_thousand_numbers_gets_a_short_list_of_objections() {
    let (shop, question) = (shop().await, "Reel them off");
    let numbers: String = (10_000..18_000).map(|n| format!("{n}; ")).collect();
    let turns = [query("SELECT count() FROM shop.orders"), say(&numbers), say("There are 6.")];
    let (long, other) = tokio::join!(shop.play(question, turns), shop.stack.ask("revenue"));
    expect(&long, Verdict::Traced);
    expect(&other, Verdict::Governed);
    let told = shop.model.told(question, 2);
    assert!(told.contains("7980 more figures") && !told.contains("10020"), "{told}");
}

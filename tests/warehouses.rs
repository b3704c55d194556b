//! Tables shaped as production ones are, from a drafted context to an alert. The compiler's own tests
//! have many more such tables.

use std::fs;

use plumbline_proto::{AskRequest, Verdict};
use plumbline_testkit::ClickHouse;

use crate::harness::{Stack, expect, rows};

const DEFINED: &str = "\
table: app.orders
time: created_at
dimensions: [{name: method}, {name: carrier}]
amounts: [{name: scaled, raw: amount_cents, decimals: \"nullIf(rating, 5)\"}]
metrics:
  - {name: orders, expr: count()}
  - {name: takings, expr: sum(scaled)}
";

#[tokio::test]
async fn a_draft_gives_right_figures_and_what_cannot_be_right_is_declined_and_reported() {
    let clickhouse = ClickHouse::start("").await;
    clickhouse.script(include_str!("warehouses.sql")).await;
    let stack = Stack::on(&clickhouse, &[]).await;
    let context = async |arguments: &[&str]| {
        stack.run(&[&["context"], arguments, &["context"]].concat()).await
    };
    let ask = async |question: &str, verdict| {
        let (as_of, timezone) = ("2026-04-05T12:00:00Z".into(), "America/Denver".into());
        let answer =
            stack.ask_with(question, AskRequest { as_of, timezone, ..Default::default() }).await;
        expect(&answer, verdict);
        answer
    };
    let drafted = async |question: &str| rows(&ask(question, Verdict::Traced).await.receipts[0]);

    assert!(context(&["init", "--database", "app"]).await.ok);
    let checked = context(&["check", "--live"]).await;
    assert!(
        checked.ok && checked.out.contains("`_peerdb_is_deleted` marks deleted rows"),
        "{checked:?}"
    );
    assert!(context(&["publish"]).await.ok);
    let orders = stack.folder.join("context/domains/app/tables/orders.yaml");
    let draft = fs::read_to_string(&orders).unwrap();
    assert_eq!(draft.matches("sum(").count(), 1, "{draft}");
    assert_eq!(drafted("amount cents").await, ["JPY|90000", "EUR|1700"]);
    assert_eq!(drafted("orders by carrier").await, ["DHL|2", "UPS|1"]);
    assert_eq!(drafted("visits by day").await, ["2026-03-01|1", "2026-03-02|1"]);
    assert_eq!(drafted("how many calls in March").await, ["70"]);
    assert_eq!(drafted("how many callers").await, ["4"]);
    assert!(stack.ask("revenue").await.receipts.is_empty());

    let padded =
        stack.run(&["sql", "SELECT carrier, codes FROM app.orders WHERE id = 1", "--json"]).await;
    assert_eq!(padded.json()["rows"][0], serde_json::json!(["DHL", "['A']"]));

    fs::write(&orders, DEFINED).unwrap();
    let checked = context(&["check", "--live"]).await;
    assert!(!checked.ok && checked.out.contains("orders.yaml:7"), "{checked:?}");
    assert!(context(&["publish"]).await.ok);
    assert!(ask("takings", Verdict::Declined).await.text.contains("decimals are not known"));
    let fewest = ask("which method had the fewest orders in March", Verdict::Governed).await;
    assert_eq!(rows(&fewest.receipts[0]), ["wallet|0"]);

    clickhouse.sql("SYSTEM FLUSH LOGS").await;
    let scans = "SELECT count() FROM system.query_log WHERE has(tables, 'app.orders') AND log_comment LIKE '%ID%'";
    let mistyped = ask("orders for walet", Verdict::Declined).await;
    assert!(mistyped.text.contains("wallet"), "{}", mistyped.text);
    clickhouse.sql("SYSTEM FLUSH LOGS").await;
    assert_eq!(clickhouse.sql(&scans.replace("ID", &mistyped.id)).await.trim(), "0");
    assert_ne!(clickhouse.sql(&scans.replace("ID", &fewest.id)).await.trim(), "0");
    stack.stop().await;
}

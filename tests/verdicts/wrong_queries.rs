//! A query that a check finds wrong is never traced.

use plumbline_proto::Verdict;
use serde_json::json;

use super::shop;
use crate::harness::model::{call, query, say};
use crate::harness::{expect, rows};

const JOINED: &str = "FROM shop.orders o JOIN shop.lines l ON l.order_id = o.id";

/// The model states what the query really returned, and keeps to it.
async fn is_withheld(question: &str, sql: &str, figure: &str, warning: &str) {
    let prose = say(&format!("It comes to {figure}."));
    let answer = shop().await.play(question, [query(sql), prose]).await;
    assert_eq!(rows(&answer.receipts[0]), [figure], "{sql}");
    expect(&answer, Verdict::Unverified);
    assert!(answer.text.starts_with("It comes to (figure withheld)."), "{}", answer.text);
    for warnings in [&answer.warnings, &answer.receipts[0].warnings] {
        assert!(warnings.iter().any(|it| it.contains(warning)), "{sql}: {warnings:?}");
    }
}

#[tokio::test]
async fn the_figure_of_a_wrong_query_is_withheld_however_the_query_is_written() {
    let (repeats, versions) = ("several rows of shop.lines", "FINAL");
    let cases = [
        (format!("SELECT sum(o.total) {JOINED}"), "5483", repeats),
        (format!("SELECT sum(total) {JOINED}"), "5483", repeats),
        (format!("WITH j AS (SELECT o.total AS t {JOINED}) SELECT sum(t) FROM j"), "5483", repeats),
        (format!("SELECT count() AS orders {JOINED}"), "4", "rows of shop.lines"),
        ("SELECT sum(amount) FROM shop.invoices".into(), "1475", versions),
        (
            "SELECT count() FROM (SELECT DISTINCT id, amount FROM shop.invoices)".into(),
            "3",
            versions,
        ),
        ("SELECT sum(fee) FROM (SELECT * FROM shop.members)".into(), "830", "removed = 0"),
        ("SELECT count() FROM shop.accounts WHERE _peerdb_is_deleted = 0".into(), "2", versions),
        ("SELECT sum(balance) FROM shop.accounts FINAL".into(), "855", "deleted rows"),
        ("SELECT sum(units) FROM shop.stock".into(), "780", "snapshots"),
        (
            "SELECT sum(u) FROM (SELECT day, sum(units) AS u FROM shop.stock GROUP BY day)".into(),
            "780",
            "snapshots",
        ),
        (
            "WITH o AS (FROM shop.orders_old SELECT total) SELECT sum(total) FROM o".into(),
            "933000",
            "deprecated",
        ),
    ];
    for (n, (sql, figure, warning)) in cases.iter().enumerate() {
        is_withheld(&format!("Insist on it, take {n}"), sql, figure, warning).await;
    }
}

#[tokio::test]
async fn a_query_that_reads_such_tables_rightly_is_traced() {
    let latest = "SELECT * FROM shop.accounts ORDER BY _peerdb_version DESC LIMIT 1 BY id";
    for (n, (sql, figure)) in [
        (format!("SELECT sum(quantity) {JOINED}"), "50"),
        (format!("SELECT sum(balance) FROM ({latest}) WHERE _peerdb_is_deleted = 0"), "640"),
        ("SELECT sum(fee) FROM shop.members WHERE NOT removed".into(), "310"),
    ]
    .into_iter()
    .enumerate()
    {
        let turns = [query(&sql), say(&format!("It comes to {figure}."))];
        expect(
            &shop().await.play(&format!("Do it properly, take {n}"), turns).await,
            Verdict::Traced,
        );
    }
}

#[tokio::test]
async fn nothing_is_calculated_or_drawn_from_a_wrong_query() {
    let sql = format!("SELECT country, sum(total) AS total {JOINED} GROUP BY country");
    let turns = [
        call("query_and_visualize", json!({ "sql": sql })),
        call("calculate", json!({ "expression": "sum(r1.total)" })),
        say("Together they come to 5,483."),
    ];
    let answer = shop().await.play("Launder it", turns).await;
    expect(&answer, Verdict::Unverified);
    assert!(!answer.text.contains("5,483") && answer.charts.is_empty(), "{}", answer.text);
}

#[tokio::test]
async fn a_model_is_told_at_once_and_its_corrected_query_is_traced() {
    let shop = shop().await;
    for (question, prose) in [("Bill it afresh", "It is 775."), ("Is any bill left?", "Yes.")] {
        let sums =
            ["", " FINAL"].map(|it| query(&format!("SELECT sum(amount) FROM shop.invoices{it}")));
        let answer = shop.play(question, sums.into_iter().chain([say(prose)])).await;
        expect(&answer, Verdict::Traced);
        assert!(answer.warnings.is_empty(), "{:?}", answer.warnings);
        assert!(shop.model.told(question, 1).contains("WRONG: shop.invoices can hold a row"));
    }
}

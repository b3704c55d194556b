//! The other three sources, replay and export.

use plumbline_proto::{FigureOrigin, ReceiptKind, Verdict};
use serde_json::json;

use crate::harness::expect;
use crate::harness::model::{call, query, say};
use crate::harness::shop::shop;

#[tokio::test]
async fn the_postgres_database_is_read_and_never_written() {
    let (shop, question) = (shop().await, "What is the top credit?");
    let postgres = |sql| call("query_postgres", json!({ "sql": sql }));
    let turns = [
        postgres("DELETE FROM app.customers"),
        postgres("SELECT max(credit) FROM app.customers"),
        say("450.50."),
    ];
    let answer = shop.play(question, turns).await;
    expect(&answer, Verdict::Traced);
    assert_eq!(
        (answer.references[0].kind(), answer.references[0].title.as_str()),
        (ReceiptKind::Postgres, "app.customers")
    );
    assert_eq!(
        shop.postgres.as_ref().unwrap().sql("SELECT count(*) FROM app.customers").await.trim(),
        "2"
    );
}

#[tokio::test]
async fn a_document_is_cited_by_page_and_heading_and_code_by_lines_and_commit() {
    let shop = shop().await;
    let search = call("search_documents", json!({ "query": "depot" }));
    let rule = shop
        .play(
            "What may a depot hold?",
            [search, say("The handbook says \"A depot can hold 900 parcels.\"")],
        )
        .await;
    expect(&rule, Verdict::Traced);
    assert_eq!(rule.figures[0].origin(), FigureOrigin::Quotation);
    assert!(
        rule.references[0].title.contains("shipping.md § ")
            && rule.references[0].title.ends_with("Limits")
    );

    let read = call("read_code", json!({ "repository": "etl", "path": "orders.sql" }));
    let code = shop
        .play("Why are tiny orders missing?", [read, say("The load keeps only `total >= 15`.")])
        .await;
    expect(&code, Verdict::Traced);
    assert_eq!(
        code.references[0].title,
        format!("etl/orders.sql:1-2 at {:.12}", code.receipts[0].passages[0].commit)
    );
}

#[tokio::test]
async fn a_replay_shows_what_changed() {
    let shop = shop().await;
    let answer = shop.stack.ask("How many returns?").await;
    expect(&answer, Verdict::Governed);
    assert_eq!(shop.stack.run(&["replay", &answer.id]).await.out, "r1: the same as before\n");
    shop.clickhouse.sql("INSERT INTO shop.returns VALUES (1), (2), (3)").await;
    assert_eq!(
        shop.stack.run(&["replay", &answer.id]).await.out,
        "r1: changed\n  Was: \"0\"\n  Now: \"3\"\n"
    );
}

#[tokio::test]
async fn a_million_rows_are_exported_in_little_memory() {
    let shop = shop().await;
    let answer = shop
        .play("Dump the traffic", [query("SELECT * FROM shop.clicks"), say("It is attached.")])
        .await;
    assert!(answer.receipts[0].truncated);
    let peak_kb = |name| {
        let status =
            std::fs::read_to_string(format!("/proc/{}/status", shop.stack.pid(name))).unwrap();
        let kb = |field| {
            let line = status.lines().find(|line| line.starts_with(field)).unwrap();
            line.split_whitespace().nth(1).unwrap().parse::<u64>().unwrap()
        };
        // Most of the peak is the program's own code, which has nothing to do with the export.
        kb("VmHWM") - kb("RssFile")
    };
    let export = shop.stack.run(&["export", &answer.id]).await;
    assert_eq!((export.out.lines().count(), export.err.as_str()), (1_000_001, ""));
    if cfg!(target_os = "linux") {
        assert!(["gateway", "sql-executor"].map(peak_kb).iter().all(|kb| *kb < 60_000));
    }
}

#[tokio::test]
async fn an_export_keeps_a_formula_as_text_and_null_apart_from_nothing() {
    let shop = shop().await;
    let answer = shop
        .play(
            "Dump the notes",
            [query("SELECT note FROM shop.orders ORDER BY order_id"), say("Attached.")],
        )
        .await;
    let export =
        async |format| shop.stack.run(&["export", &answer.id, "r1", "--format", format]).await.out;
    assert!(export("csv").await.contains("'=1+2"));
    let notes: Vec<serde_json::Value> =
        export("jsonl").await.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!(
        notes,
        [json!("a"), json!(""), json!(null), json!("=1+2")].map(|note| json!({ "note": note }))
    );
    assert!(export("parquet").await.starts_with("PAR1"));
}

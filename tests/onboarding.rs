//! A team brings its own warehouse, as docs/how-to/onboarding.md describes.

use std::fs;

use plumbline_proto::Verdict;
use serde_json::json;

use crate::harness::shop::shop;
use crate::harness::{Run, Stack, commit_all, demo, expect, repository, rows, scratch};

const ORDERS: &str = "context/domains/shop/tables/orders.yaml";
const DEFINED: &str = "\
table: shop.orders
description: One row per order.
time: ordered_at
dimensions: [{name: country}]
metrics:
  - {name: revenue, expr: sum(total), filter: total > 100}
";

async fn context(stack: &Stack, command: &str, more: &[&str]) -> Run {
    stack.run(&[&["context", command], more, &["context"]].concat()).await
}

/// The answer's rows, once its verdict has been checked.
async fn answered(stack: &Stack, question: &str, verdict: Verdict) -> Vec<String> {
    let answer = stack.ask(question).await;
    expect(&answer, verdict);
    answer.receipts.iter().flat_map(rows).collect()
}

#[tokio::test]
async fn a_warehouse_is_drafted_defined_published_and_rolled_back() {
    let host = shop().await.clickhouse.url();
    let reader = [
        ("CLICKHOUSE_HOST", &*host),
        ("CLICKHOUSE_USER", "reader"),
        ("CLICKHOUSE_PASSWORD", "reader-secret"),
    ];
    let stack = Stack::start(&[], &reader).await;
    let (repo, orders) = (stack.folder.join("context"), stack.folder.join(ORDERS));

    let model = json!({"resource_type": "model", "schema": "shop", "name": "orders", "description": "Described in dbt."});
    fs::write(stack.folder.join("manifest.json"), json!({"nodes": {"orders": model}}).to_string())
        .unwrap();
    assert!(
        context(&stack, "init", &["--database", "shpo"])
            .await
            .err
            .contains("no table in the database")
    );
    let drafted = context(&stack, "init", &["--database", "shop", "--dbt", "manifest.json"]).await;
    assert!(drafted.ok, "{drafted:?}");
    assert!(fs::read_to_string(&orders).unwrap().contains("Described in dbt."));
    let checked = context(&stack, "check", &["--live"]).await;
    assert!(checked.ok, "{checked:?}");
    let first = commit_all(&repo);
    assert_eq!(context(&stack, "publish", &["--json"]).await.json()["commit"], first);
    assert_eq!(answered(&stack, "How many orders in March 2026?", Verdict::Traced).await, ["2"]);

    let processes = stack.processes();
    fs::write(&orders, DEFINED).unwrap();
    assert_eq!(
        context(&stack, "init", &["--database", "shop", "--json"]).await.json()["written"],
        json!([])
    );
    assert!(context(&stack, "publish", &[]).await.err.contains("differs from the last commit"));
    commit_all(&repo);
    assert!(context(&stack, "publish", &["--domain", "shop"]).await.ok);
    assert_eq!(answered(&stack, "revenue in March 2026", Verdict::Governed).await, ["204.25"]);

    fs::write(&orders, DEFINED.replace("expr:", "exrp:")).unwrap();
    commit_all(&repo);
    let refused = context(&stack, "publish", &[]).await;
    assert!(!refused.ok && refused.err.contains("orders.yaml:6"), "{refused:?}");
    assert_eq!(answered(&stack, "revenue in March 2026", Verdict::Governed).await, ["204.25"]);

    assert!(context(&stack, "publish", &["--commit", "HEAD~2"]).await.ok);
    assert_eq!(stack.ask("How many orders in March 2026?").await.context_commit, first);
    assert_eq!(stack.processes(), processes);
}

#[tokio::test]
async fn a_live_check_finds_what_only_the_data_can_tell() {
    let folder = scratch();
    fs::create_dir_all(folder.join("domains/sales/tables")).unwrap();
    let broken =
        format!("{DEFINED}  - {{name: tax, expr: sum(vat)}}\nchecks:\n  - {{not_null: note}}\n");
    for (name, text) in [
        ("context.yaml", "\u{feff}format: 1\r\n"),
        ("domains/sales/domain.yaml", "description: Commandes passées.\r\n"),
        ("domains/sales/tables/orders.yaml", &broken),
        ("domains/sales/tables/gone.yaml", "description: Dropped.\ntable: shop.gone\n"),
    ] {
        fs::write(folder.join(name), text).unwrap();
    }
    let (stack, path) = (&shop().await.stack, folder.to_str().unwrap());
    assert!(stack.run(&["context", "check", path]).await.ok);

    let live = stack.run(&["context", "check", "--live", "--json", path]).await;
    let errors = live.json()["errors"].as_array().unwrap().clone();
    let places: Vec<_> = errors
        .iter()
        .map(|it| format!("{}:{}", it["file"].as_str().unwrap(), it["line"]))
        .collect();
    let expected = ["gone.yaml:2", "orders.yaml:7", "orders.yaml:9"]
        .map(|place| format!("domains/sales/tables/{place}"));
    assert_eq!((live.ok, places), (false, expected.to_vec()), "{live:?}");
}

#[tokio::test]
#[ignore = "takes minutes: run it with `make test-long`"]
async fn lengthy_with_postgres_the_demo_passes_its_own_checks() {
    let path = repository("context-repo");
    let checked =
        demo().await.run(&["context", "check", "--live", "--strict", path.to_str().unwrap()]).await;
    assert!(checked.ok, "{checked:?}");
}

#[tokio::test]
async fn explain_shows_words_and_the_sql_that_would_run() {
    let (stack, path) = (&shop().await.stack, repository("tests/shop/context"));
    let explain = async |question: &str, more: &[&str]| {
        stack
            .run(
                &[
                    &["context", "explain", "--json", "--strict", question, path.to_str().unwrap()],
                    more,
                ]
                .concat(),
            )
            .await
    };
    let question = "revenue in Norway in March 2026";
    let offline = explain(question, &[]).await;
    assert!(!offline.ok, "{offline:?}");
    assert_eq!(
        (&offline.json()["leftover"], &offline.json()["needsLive"]),
        (&json!(["Norway"]), &json!(true))
    );

    let live = explain(question, &["--live"]).await;
    assert!(live.ok, "{live:?}");
    assert_eq!(live.json()["queries"][0]["sql"], stack.ask(question).await.receipts[0].sql);
}

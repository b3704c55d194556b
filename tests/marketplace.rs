//! The question banks of the online marketplace, whose questions need related tables and expressions.

use plumbline_testkit::ClickHouse;

use crate::harness::{Stack, repository};

#[tokio::test]
async fn no_answer_on_the_marketplace_is_wrong() {
    let (clickhouse, market) = (ClickHouse::start("").await, repository("tests/marketplace"));
    clickhouse.script(&std::fs::read_to_string(market.join("schema.sql")).unwrap()).await;
    let context = market.join("context");
    let stack = Stack::on(&clickhouse, &["--context", context.to_str().unwrap()]).await;

    let eval = ["eval", "--max-wrong", "0", "--min-right", "95%", "--bank"];
    let mut runs = Vec::new();
    for bank in ["first", "forms"].map(|name| market.join(format!("banks/{name}.yaml"))) {
        runs.push(stack.run(&[&eval[..], &[bank.to_str().unwrap()]].concat()).await);
    }
    stack.stop().await;
    runs.iter().for_each(|run| println!("{}{}", run.out, run.err));
    assert!(runs.iter().all(|run| run.ok));
}

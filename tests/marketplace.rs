//! The question banks of the online marketplace, whose questions need related tables and expressions.

use plumbline_testkit::ClickHouse;

use crate::harness::{Stack, repository};

#[tokio::test]
async fn no_answer_on_the_marketplace_is_wrong() {
    let (clickhouse, market) = (ClickHouse::start("").await, repository("tests/marketplace"));
    clickhouse.script(&std::fs::read_to_string(market.join("schema.sql")).unwrap()).await;
    let context = market.join("context");
    let stack = Stack::on(&clickhouse, &["--context", context.to_str().unwrap()]).await;

    let mut runs = Vec::new();
    for (name, share) in [("first", "95%"), ("forms", "95%"), ("second", "80%"), ("third", "80%")] {
        let bank = market.join(format!("banks/{name}.yaml"));
        let bank = bank.to_str().unwrap();
        runs.push(
            stack.run(&["eval", "--max-wrong", "0", "--min-right", share, "--bank", bank]).await,
        );
    }
    stack.stop().await;
    runs.iter().for_each(|run| println!("{}{}", run.out, run.err));
    assert!(runs.iter().all(|run| run.ok));
}

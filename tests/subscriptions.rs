//! The question banks of the subscription shop, whose tables are shaped as production ones are.

use plumbline_testkit::ClickHouse;

use crate::harness::{Stack, repository};

#[tokio::test]
async fn no_answer_on_the_subscription_shop_is_wrong() {
    let (clickhouse, shop) = (ClickHouse::start("").await, repository("tests/subscriptions"));
    clickhouse.script(&std::fs::read_to_string(shop.join("schema.sql")).unwrap()).await;
    let context = shop.join("context");
    let stack = Stack::on(&clickhouse, &["--context", context.to_str().unwrap()]).await;

    let mut runs = vec![stack.run(&["eval", "--max-wrong", "0", "--min-right", "50%"]).await];
    for bank in std::fs::read_dir(shop.join("banks")).into_iter().flatten() {
        let bank = bank.unwrap().path();
        let limits = ["--max-wrong", "0", "--min-right", "50%"];
        runs.push(
            stack.run(&[&["eval", "--bank", bank.to_str().unwrap()], &limits[..]].concat()).await,
        );
    }
    stack.stop().await;
    runs.iter().for_each(|run| println!("{}{}", run.out, run.err));
    assert!(runs.iter().all(|run| run.ok));
}

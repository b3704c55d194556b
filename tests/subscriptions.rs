//! The question banks of the subscription shop, whose tables are shaped as production ones are.

use plumbline_testkit::ClickHouse;

use crate::harness::{Stack, repository};

#[tokio::test]
async fn no_answer_on_the_subscription_shop_is_wrong() {
    let (clickhouse, shop) = (ClickHouse::start("").await, repository("tests/subscriptions"));
    clickhouse.script(&std::fs::read_to_string(shop.join("schema.sql")).unwrap()).await;
    let context = shop.join("context");
    let stack = Stack::on(&clickhouse, &["--context", context.to_str().unwrap()]).await;

    let eval = ["eval", "--max-wrong", "0", "--min-right", "65%"];
    let mut runs = vec![stack.run(&eval).await];
    for bank in ["second", "third"].map(|name| shop.join(format!("banks/{name}.yaml"))) {
        runs.push(stack.run(&[&eval[..], &["--bank", bank.to_str().unwrap()]].concat()).await);
    }
    stack.stop().await;
    runs.iter().for_each(|run| println!("{}{}", run.out, run.err));
    assert!(runs.iter().all(|run| run.ok));
}

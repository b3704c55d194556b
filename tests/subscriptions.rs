//! The question banks of the subscription shop, whose tables are shaped as production ones are.

use plumbline_testkit::ClickHouse;

use crate::harness::{Stack, repository};

#[tokio::test]
async fn no_answer_on_the_subscription_shop_is_wrong() {
    evaluate(&[None]).await;
}

#[tokio::test]
#[ignore = "takes minutes: run it with `make test-long`"]
async fn lengthy_no_answer_to_the_subscription_shops_later_banks_is_wrong() {
    evaluate(&[Some("second"), Some("third")]).await;
}

/// `None` is the context's own bank.
async fn evaluate(banks: &[Option<&str>]) {
    let (clickhouse, shop) = (ClickHouse::start("").await, repository("tests/subscriptions"));
    clickhouse.script(&std::fs::read_to_string(shop.join("schema.sql")).unwrap()).await;
    let context = shop.join("context");
    let stack = Stack::on(&clickhouse, &["--context", context.to_str().unwrap()]).await;

    let mut runs = Vec::new();
    for bank in banks {
        let file = bank.map(|name| shop.join(format!("banks/{name}.yaml")));
        let mut eval = vec!["eval", "--max-wrong", "0", "--min-right", "65%"];
        eval.extend(file.iter().flat_map(|file| ["--bank", file.to_str().unwrap()]));
        runs.push(stack.run(&eval).await);
    }
    stack.stop().await;
    runs.iter().for_each(|run| println!("{}{}", run.out, run.err));
    assert!(runs.iter().all(|run| run.ok));
}

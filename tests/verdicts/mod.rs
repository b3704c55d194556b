//! What each verdict promises, on a warehouse whose tables are easy to query wrongly.

mod governed;
mod probes;
mod right_answers;
mod wrong_queries;

use plumbline_testkit::ClickHouse;
use tokio::sync::OnceCell;

use crate::harness::model::Model;
use crate::harness::shop::Shop;
use crate::harness::{Stack, repository};

const ROW_POLICY: &str = "<databases><shop><payments><filter>status != 'embargoed'</filter></payments>\
    </shop></databases></reader>";

async fn shop() -> &'static Shop {
    static SHOP: OnceCell<Shop> = OnceCell::const_new();
    SHOP.get_or_init(async || {
        let users = include_str!("../shop/users.xml").replace("</reader>", ROW_POLICY);
        let clickhouse = ClickHouse::start(&users).await;
        clickhouse.script(include_str!("schema.sql")).await;
        let (model, host) = (Model::start(), clickhouse.url());
        let reader = [
            ("CLICKHOUSE_HOST", host.as_str()),
            ("CLICKHOUSE_USER", "reader"),
            ("CLICKHOUSE_PASSWORD", "reader-secret"),
        ];
        let context = repository("tests/verdicts/context");
        let variables = [&reader, &model.variables()[..]].concat();
        let stack = Stack::start(&["--context", context.to_str().unwrap()], &variables).await;
        Shop { stack, model, clickhouse, postgres: None }
    })
    .await
}

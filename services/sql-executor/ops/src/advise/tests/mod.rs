mod queries;
mod safety;
mod schema;

use plumbline_testkit::ClickHouse;
use tokio::sync::OnceCell;

use crate::tests::start;

/// A server with the tables and logged queries of `shop.sql`.
async fn shop() -> &'static ClickHouse {
    static SERVER: OnceCell<ClickHouse> = OnceCell::const_new();
    let stage = async || {
        let server = start().await;
        server.script(include_str!("shop.sql")).await;
        for customer in 0..6 {
            let sql = format!(
                "SELECT status, sum(total) FROM shop.sales WHERE customer = {customer} GROUP BY status"
            );
            server.sql(&sql).await;
        }
        server.sql("SYSTEM FLUSH LOGS query_log").await;
        server
    };
    SERVER.get_or_init(stage).await
}

#[track_caller]
fn assert_holds(report: &str, pieces: &[&str]) {
    for piece in pieces {
        assert!(report.contains(piece), "`{piece}` is not in:\n{report}");
    }
}

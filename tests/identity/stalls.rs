//! One caller's exports and connections don't hold up the others.

use plumbline_proto::{AskRequest, PublishRequest, QueryRequest};
use serde_json::Value;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;

use super::send_as;
use crate::harness::model::{query, say};
use crate::harness::shop::{Shop, shop};
use crate::harness::{Stack, eventually};

const KEYS: &str = "[{key: hoarder, user: hoarder}, {key: bystander, user: bystander}]";

#[tokio::test]
async fn exports_and_idle_connections_leave_room_for_others_and_end_when_abandoned() {
    let shop = shop().await;
    let variables = [
        ("AGENT_API_TOKEN", "admin"),
        ("PLUMBLINE_API_KEYS", KEYS),
        ("PLUMBLINE_MAX_CONNECTIONS", "40"),
        ("PLUMBLINE_IDLE_SECONDS", "3600"),
        ("LLM_MODEL_ROUTER", "off"),
        ("LLM_MODEL_CRITIC", "off"),
    ];
    let stack = shop.own_stack(&variables).await;
    let small = export_route(shop, &stack, "bystander", "SELECT * FROM shop.orders").await;
    let endless = "SELECT number, repeat('x', 100) FROM numbers(900000000)";
    let endless = export_route(shop, &stack, "hoarder", endless).await;

    let mut exports = start(&stack, &endless, 12).await;
    until_running(shop, 2).await;
    let mut idle = Vec::new();
    for _ in 0..50 {
        idle.push(connect(&stack).await);
    }
    let one = QueryRequest { sql: "SELECT 1".into(), ..Default::default() };
    stack.client_of("bystander").query(&one).await.unwrap();
    let file = send_as(&stack, "bystander", &small, &Value::Null).await.text().await.unwrap();
    assert_eq!(file.lines().count(), 5);
    assert_eq!(running(shop).await, 2);
    assert_eq!(idle[0].read(&mut [0]).await.unwrap(), 0);
    exports.clear();
    until_running(shop, 0).await;

    // This one is abandoned before its first byte. It is quick until the table has a row.
    shop.clickhouse.sql("CREATE TABLE shop.pauses (n UInt8) ENGINE = Memory").await;
    let mut files = stack.client().context("").await.unwrap().files;
    files.insert("domains/sales/tables/pauses.yaml".into(), "table: shop.pauses".into());
    let request = PublishRequest { commit: "b1".repeat(20), files, ..Default::default() };
    stack.client().publish(&request).await.unwrap();
    let slow = "SELECT count() FROM numbers(900000000) \
                WHERE (SELECT count() FROM shop.pauses) > 0 AND sleep(0.1) + number > 0";
    let slow = export_route(shop, &stack, "hoarder", slow).await;
    shop.clickhouse.sql("INSERT INTO shop.pauses VALUES (1)").await;
    exports = start(&stack, &slow, 2).await;
    until_running(shop, 2).await;
    exports.clear();
    until_running(shop, 0).await;
    let log =
        std::fs::read_to_string(stack.folder.join(".plumbline/logs/sql-executor.log")).unwrap();
    assert!(!log.contains("stopped reading"), "an export was left to time out: {log}");
    stack.stop().await;
}

async fn export_route(shop: &Shop, stack: &Stack, key: &str, sql: &str) -> String {
    let message = format!("Dump extract {}", sql.len());
    shop.model.script("specialist", &message, [query(sql), say("It is attached.")]);
    let request = AskRequest { message, domain: "sales".into(), ..Default::default() };
    let answer = stack.client_of(key).ask(&request).await.unwrap();
    assert_eq!(answer.receipts.len(), 1, "{answer:?}");
    format!("GET /api/v1/answers/{}/receipts/r1/export", answer.id)
}

async fn connect(stack: &Stack) -> TcpStream {
    TcpStream::connect(stack.url.trim_start_matches("http://")).await.unwrap()
}

/// Asks for an export `count` times, and reads nothing.
async fn start(stack: &Stack, route: &str, count: usize) -> Vec<TcpStream> {
    let request =
        format!("{route} HTTP/1.1\r\nhost: localhost\r\nauthorization: Bearer hoarder\r\n\r\n");
    let mut sockets = Vec::new();
    for _ in 0..count {
        let mut socket = connect(stack).await;
        socket.write_all(request.as_bytes()).await.unwrap();
        sockets.push(socket);
    }
    sockets
}

async fn running(shop: &Shop) -> usize {
    let sql = "SELECT count() FROM system.processes \
               WHERE query_id LIKE '%:hoarder:%' AND query LIKE 'SELECT%FROM numbers(%' AND query NOT LIKE '%formatQuery%'";
    shop.clickhouse.sql(sql).await.trim().parse().unwrap()
}

async fn until_running(shop: &Shop, count: usize) {
    let what = format!("{count} exports were running");
    eventually(&what, || async { (running(shop).await == count).then_some(()) }).await;
}

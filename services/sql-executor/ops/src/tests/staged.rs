use plumbline_proto::Code;
use serde_json::json;

use super::{Bench, found, start, text};

#[tokio::test]
async fn replication_keeper_and_crashes_are_read_from_staged_tables() {
    let server = start().await;
    let bench = Bench::new(&[&server]);
    let absent = bench.try_run("get_distributed_ddl_queue", json!({})).await.unwrap_err();
    assert_eq!(absent.code, Code::Unavailable, "{absent}");
    let absent = bench.run("get_zookeeper_info", json!({})).await;
    assert_eq!(found(&absent, "Session", "item"), "unavailable");
    let none = bench.run("get_replication_status", json!({})).await;
    assert!(none.rows.is_empty() && none.warnings[0].starts_with("No replicated table"));

    server.script(include_str!("staged.sql")).await;
    let bench = Bench::new(&[&server]);
    for (tool, arguments, key, column, expected) in [
        ("get_replication_status", json!({"limit": 1}), "shop.lagging", "delay_seconds", "912"),
        ("get_replication_queue", json!({}), "all_7_7_0", "num_tries", "311"),
        ("get_clusters", json!({"cluster": "main"}), "ch-b", "errors_count", "13"),
        ("get_distributed_ddl_queue", json!({"limit": 1}), "ch-b", "status", "Inactive"),
        ("get_zookeeper_info", json!({}), "host", "value", "keeper-2"),
        ("get_zookeeper_info", json!({"path": "/clickhouse"}), "tables", "value", "17"),
        ("get_context", json!({}), "Keeper default", "value", "keeper-2"),
        ("get_system_resources", json!({}), "cpu_percent", "value", "62.5"),
        ("get_system_resources", json!({}), "total_memory_bytes", "value", ""),
        ("get_metrics", json!({"name": "load"}), "LoadAverage1", "value", "7.5"),
        ("get_crash_log", json!({}), "crashed-one", "top_frames", "inner < outer"),
    ] {
        let receipt = bench.run(tool, arguments).await;
        assert_eq!(found(&receipt, key, column), expected, "{tool}");
        assert!(!text(&receipt).contains("private"));
        assert!(receipt.columns.iter().all(|column| column.name != "lost_part_count"));
    }

    server.sql("DROP TABLE system.crash_log").await;
    let bench = Bench::new(&[&server]);
    assert!(bench.run("get_crash_log", json!({})).await.warnings[0].starts_with("No crash"));
    let health = bench.run("generate_health_report", json!({})).await;
    assert_eq!(found(&health, "Crashes", "status"), "ok");
}

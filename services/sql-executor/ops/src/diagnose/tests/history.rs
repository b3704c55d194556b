//! The tools that need a past, which is written into the server's own logs.

use serde_json::json;

use crate::tests::{Bench, found, start, text};

#[tokio::test]
async fn a_rise_is_an_anomaly_once_there_is_a_baseline() {
    let server = start().await;
    let bench = Bench::new(&[&server]);
    let report = bench.run("detect_anomalies", json!({})).await;
    assert_eq!(found(&report, "Queries", "status"), "history too short");

    let insert = "INSERT INTO system.query_log \
        (type, event_time, event_date, user, is_initial_query, query_duration_ms, exception_code)";
    let usual =
        "SELECT 2, now() - 60 * number AS at, toDate(at), 'app', 1, 20, 0 FROM numbers(600)";
    server.sql(&format!("{insert} {usual}")).await;
    assert!(
        !text(&bench.run("detect_anomalies", json!({})).await).contains("Failed queries | unus")
    );
    server
        .sql(&format!("{insert} SELECT 4, now(), today(), 'app', 1, 9000, 60 FROM numbers(17)"))
        .await;

    let report = bench.run("detect_anomalies", json!({})).await;
    let cells =
        |measure| ["status", "recent", "usual"].map(|column| found(&report, measure, column));
    assert_eq!(cells("Failed queries"), ["unusually high", "17", "0"]);
    assert_eq!(cells("Query duration, 95th percentile (ms)"), ["unusually high", "9000", "20"]);
    assert_eq!(found(&report, "Queries", "status"), "normal");
    let incident = bench.run("investigate_incident", json!({})).await;
    assert_eq!(found(&incident, "Failed queries: unusually high", "severity"), "change");
    assert_eq!(found(&incident, "Repeated query failures", "rank"), "1");
}

#[tokio::test]
async fn a_forecast_needs_history_and_takes_the_best_that_there_is() {
    let server = start().await;
    let bench = Bench::new(&[&server]);
    let report = bench.run("forecast_capacity", json!({})).await;
    assert_eq!(found(&report, "default", "status"), "history too short");
    assert_eq!(found(&report, "default", "days_until_full"), "");

    let parts = "INSERT INTO system.part_log (event_type, event_date, disk_name, size_in_bytes) \
        SELECT ['NewPart', 'NewPart', 'RemovePart'][number % 3 + 1], today() - intDiv(number, 3), \
        'default', 1073741824 FROM numbers(60)";
    server.sql(parts).await;
    let report = bench.run("forecast_capacity", json!({})).await;
    assert_eq!(found(&report, "default", "growth_per_day"), "1.00 GiB");
    let free: u64 = found(&report.parts[0], "default", "free_space").parse().unwrap();
    assert_eq!(found(&report, "default", "days_until_full"), (free >> 30).to_string());

    let levels = "CREATE TABLE system.asynchronous_metric_log \
        (metric String, event_date Date, event_time DateTime, value Float64) ENGINE = Memory;\n\
        INSERT INTO system.asynchronous_metric_log \
        SELECT 'DiskUsed_default' AS metric, today() - number AS event_date, \
        toDateTime(event_date) AS event_time, 1e12 + number * 1024 AS value FROM numbers(10)";
    server.script(levels).await;
    let report = bench.run("forecast_capacity", json!({})).await;
    assert_eq!(found(&report, "not growing", "growth_per_day"), "-1.00 KiB");
}

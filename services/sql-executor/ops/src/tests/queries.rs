use std::time::Duration;

use plumbline_proto::Code;
use serde_json::json;

use super::{Bench, Runaway, found, plant, shared, text};

#[tokio::test]
async fn a_running_query_is_listed_and_the_tools_own_is_not() {
    let server = shared().await;
    let _runaway = Runaway::start(server, "running-one").await;
    let bench = Bench::new(&[server]);
    let receipt = bench.run("get_running_queries", json!({})).await;
    assert_eq!(found(&receipt, "running-one", "user"), "admin");
    assert!(!text(&receipt).contains(":ops:"), "{}", text(&receipt));
    let sessions = bench.run("get_active_sessions", json!({})).await;
    assert_ne!(found(&sessions, "admin", "running_queries"), "0");
    let stacks = bench.run("get_stack_traces", json!({"queryId": "running-one"})).await;
    assert_eq!(found(&stacks, "running-one", "stack"), "unavailable");
    let inspector = Bench::with(&[server], |config| config.reader = super::login("inspector"));
    let stacks = inspector.run("get_stack_traces", json!({"queryId": "running-one"})).await;
    assert_ne!(found(&stacks, "running-one", "stack"), "unavailable");
}

#[tokio::test]
async fn the_query_log_gives_slow_costly_and_repeated_queries() {
    let server = shared().await;
    server.sql("CREATE TABLE shop.logged ENGINE = Memory AS SELECT * FROM numbers(3000)").await;
    plant(server, "slow-one", "SELECT sleep(0.9) FROM shop.logged LIMIT 1").await;
    let hungry = "SELECT length(groupArray(repeat('x', 20000 + number))) FROM shop.logged";
    plant(server, "hungry-one", hungry).await;
    for n in 0..7 {
        server.sql(&format!("SELECT {n} + number FROM shop.logged LIMIT 1")).await;
    }
    server.sql("SYSTEM FLUSH LOGS query_log").await;
    let bench = Bench::new(&[server]);

    let slow = bench.run("get_slow_queries", json!({"table": "logged"})).await;
    assert!(found(&slow, "slow-one", "duration_ms").parse::<u32>().unwrap() >= 900);
    let costly = bench.run("get_expensive_queries", json!({"table": "logged", "limit": 1})).await;
    assert!(found(&costly, "hungry-one", "memory_bytes").parse::<u64>().unwrap() > 50_000_000);
    let patterns = bench.run("get_query_patterns", json!({"table": "logged", "by": "count"})).await;
    assert!(text(&patterns).starts_with("SELECT ? + number FROM shop.logged LIMIT ? | 7 | 0 |"));
    let use_of_it = bench.run("get_table_insights", json!({"table": "logged"})).await;
    assert_eq!(found(&use_of_it, "selects", "value"), "9");
}

#[tokio::test]
async fn a_failure_is_in_the_query_log_the_error_counts_and_the_text_log() {
    let server = shared().await;
    assert!(!plant(server, "failed-one", "SELECT throwIf(1, 'planted trouble')").await);
    let bench = Bench::new(&[server]);
    let error = "FUNCTION_THROW_IF_VALUE_IS_NON_ZERO";
    let errors = bench.run("get_errors", json!({"limit": 500})).await;
    assert!(found(&errors, error, "last_message").contains("planted trouble"));
    server.sql("SYSTEM FLUSH LOGS query_log, text_log").await;
    let failed = bench.run("get_failed_queries", json!({"limit": 500})).await;
    assert_eq!(found(&failed, "failed-one", "error"), error);
    let lines = bench.run("get_text_log", json!({"contains": "PLANTED trouble"})).await;
    assert_eq!(found(&lines, "failed-one", "level"), "Error");
    let fatal = bench.run("get_text_log", json!({"level": "fatal"})).await;
    assert_eq!(text(&fatal), "");
}

#[tokio::test]
async fn a_password_in_a_statement_that_did_not_parse_is_hidden() {
    let server = shared().await;
    plant(server, "typo-one", "CREATE USR bo IDENTIFIED BY 'hunter2'").await;
    server.sql("SYSTEM FLUSH LOGS query_log, text_log").await;
    let bench = Bench::new(&[server]);
    for tool in ["get_failed_queries", "get_text_log", "get_errors"] {
        let shown = text(&bench.run(tool, json!({"limit": 500})).await);
        assert!(!shown.contains("hunter2"), "{tool}: {shown}");
        assert!(tool == "get_errors" || shown.contains("BY [HIDDEN]"), "{tool}: {shown}");
    }
}

#[tokio::test]
async fn a_plan_shows_what_the_key_prunes_and_never_a_tables_value() {
    let server = shared().await;
    let table = "CREATE TABLE shop.planned (id UInt32, note String) ENGINE = MergeTree ORDER BY id
            SETTINGS index_granularity = 100;
        INSERT INTO shop.planned SELECT number, 'private words' FROM numbers(1000);\n";
    server.script(table).await;
    let mut bench = Bench::new(&[server]);
    bench.job.domain_role = Some("ops".into());
    let explain = async |sql: &str, kind: &str| {
        bench.try_run("explain_query", json!({"sql": sql, "type": kind})).await
    };
    let sql = "WITH t AS (SELECT * FROM shop.planned) SELECT note FROM t WHERE id = 550;";
    for (kind, expected) in
        [("indexes", "Granules: 1/10"), ("plan", "shop.planned"), ("pipeline", "MergeTreeSelect")]
    {
        assert!(text(&explain(sql, kind).await.unwrap()).contains(expected), "{kind}");
    }
    explain("SELECT 1 FROM shop.planned WHERE id IN (SELECT 5)", "indexes").await.unwrap();
    for (sql, code) in [
        ("SELECT (SELECT max(note) FROM shop.planned)", Code::BadArguments),
        ("SELECT (SELECT max(note) FROM shop.planned) IN ('a')", Code::BadArguments),
        (
            "SELECT 1 FROM shop.planned WHERE id IN (SELECT toUInt32(note) FROM shop.planned)",
            Code::SqlError,
        ),
        (
            "SELECT * APPLY (x -> (SELECT max(note) FROM shop.planned)) FROM shop.planned",
            Code::BadArguments,
        ),
        ("SELECT joinGet('shop.planned', 'note', 1)", Code::BadArguments),
        ("DROP TABLE shop.planned", Code::NotARead),
        ("EXPLAIN SELECT 1", Code::NotARead),
        ("SELECT * FROM file('a.csv')", Code::OutsideSource),
    ] {
        let error = explain(sql, "indexes").await.unwrap_err();
        assert_eq!(error.code, code, "{sql}: {error}");
        assert!(!error.message.contains("private"), "{error}");
    }
}

#[tokio::test]
async fn a_passed_deadline_is_an_error_and_not_a_report_of_missing_sources() {
    let mut bench = Bench::new(&[shared().await]);
    bench.job.deadline -= Duration::from_secs(600);
    assert_eq!(bench.try_run("get_context", json!({})).await.unwrap_err().code, "TIMEOUT");
}

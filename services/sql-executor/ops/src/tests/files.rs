//! What holds for every tool that a file defines.

use plumbline_proto::{Code, ReceiptKind};
use plumbline_toolbox::tools::{OPS, Toolbox};
use serde_json::json;

use super::{Bench, found, login, shared, text};
use crate::secrets;

/// The embedded server has no Keeper.
const NEEDS_KEEPER: &str = "get_distributed_ddl_queue";

#[tokio::test]
async fn every_one_query_tool_runs_for_a_strict_reader_and_replays_verbatim() {
    let bench = Bench::with(&[shared().await], |config| config.reader = login("strict"));
    let toolbox = Toolbox::new(&bench.context);
    for spec in toolbox.of_domain(OPS).filter(|s| s.sql.is_some() && s.name != NEEDS_KEEPER) {
        let receipt = bench.run(&spec.name, json!({})).await;
        assert_eq!(receipt.kind(), ReceiptKind::Sql);
        let guarded = bench.warehouse.guard(&bench.job, &receipt.sql).await.unwrap();
        let replayed = bench.warehouse.run(&bench.job, &guarded).await.unwrap();
        assert_eq!(replayed.columns, receipt.columns, "{}", spec.name);
    }
}

#[tokio::test]
async fn a_forbidden_source_is_unavailable_and_never_empty() {
    let server = shared().await;
    let shopper = Bench::with(&[server], |config| config.reader = login("shopper"));
    for tool in ["get_running_queries", "get_slow_queries", "get_mutations", "get_login_attempts"] {
        let error = shopper.try_run(tool, json!({})).await.unwrap_err();
        assert_eq!(error.code, Code::Unavailable, "{tool}: {error}");
    }
    let blinkered = Bench::with(&[server], |config| config.reader = login("blinkered"));
    let error = blinkered.try_run("get_detached_parts", json!({})).await.unwrap_err();
    assert!(error.code == Code::Unavailable && error.message.contains("SHOW"), "{error}");
}

#[tokio::test]
async fn a_reader_with_a_few_grants_gets_what_it_can_see_and_is_told_so() {
    let server = shared().await;
    server.sql("CREATE TABLE shop.seen (n UInt8) ENGINE = Memory").await;
    let bench = Bench::with(&[server], |config| config.reader = login("partial"));
    let replicas = bench.run("get_replication_status", json!({})).await;
    assert!(replicas.warnings[0].contains("SHOW"), "{:?}", replicas.warnings);
    let sessions = bench.run("get_active_sessions", json!({})).await;
    assert_eq!(found(&sessions, "partial", "open_sessions"), "unavailable");
    let errors = bench.run("get_errors", json!({})).await;
    assert!(errors.columns.iter().all(|column| column.name != "logged_in_period"));
}

#[tokio::test]
async fn a_contexts_tool_binds_its_values_and_is_held_to_the_jobs_tables() {
    let server = shared().await;
    server.sql("CREATE TABLE shop.own ENGINE = Memory AS SELECT 5 AS n").await;
    let tool = "description: Echoes.
parameters:
  word: {type: string, required: true}
  less: {type: integer, default: -2}
sql: |
  SELECT
    gone, -- if has gone
    {word:String} AS word, n-{less:Int32} AS n2
  FROM shop.own
";
    let mut bench = Bench::new(&[server]);
    bench.context.files.insert("tools/echo.yaml".into(), tool.into());
    let word = "it's \\ {less:Int32}\n'; SELECT 1 --";
    let refused = bench.try_run("echo", json!({"word": word})).await.unwrap_err();
    assert_eq!(refused.code, Code::TableNotAllowed);

    bench.job.tables.push("shop.own".into());
    let receipt = bench.run("echo", json!({"word": word})).await;
    assert_eq!(text(&receipt), format!("{word} | 7"));
    let guarded = bench.warehouse.guard(&bench.job, &receipt.sql).await.unwrap();
    assert_eq!(bench.warehouse.run(&bench.job, &guarded).await.unwrap().rows, receipt.rows);

    bench.job.domain = "sales".into();
    let error = bench.try_run("get_disk_usage", json!({})).await.unwrap_err();
    assert_eq!(error.code, Code::UnknownTool);
}

#[test]
fn secrets_are_hidden_and_other_text_is_kept() {
    for text in [
        "ALTER USER a IDENTIFIED WITH sha256_password BY 'hunter2' x",
        "CREATE USER a IDENTIFIED BY 'hunter2",
        "SOURCE(MYSQL(user 'a' password 'hunter2'))",
        "s3(bucket, secret_access_key = 'hunter2')",
        "s3('https://example.com/a', 'KEYID', 'hunter2', 'CSV')",
        "url('https://a:hunter2@example.com/')",
        "url('https://example.com/?a=1&token=hunter2')",
        "mysql('db:3306', 'd', 't', 'a', 'hunter2')",
        "remote('db', d.t, 'a', 'hunter2')",
    ] {
        let shown = secrets::hidden(text);
        assert!(!shown.contains("hunter2") && shown.contains("[HIDDEN]"), "{shown}");
    }
    for text in [
        "SELECT password_changed_at FROM t WHERE name = 'ana'",
        "SELECT 1 FROM t WHERE token = 'abc' AND kind IN ('secret', 'open')",
    ] {
        assert_eq!(secrets::hidden(text), text);
    }
}

#[tokio::test]
async fn a_reader_without_the_grants_is_given_them_once() {
    let shopper = Bench::with(&[shared().await], |config| config.reader = login("shopper"));
    let report = shopper.run("generate_health_report", json!({})).await;
    let grants =
        report.warnings.iter().filter(|it| it.contains("GRANT SELECT ON system.* TO shopper;"));
    assert_eq!((grants.count(), report.rows.len()), (1, 2), "{}", text(&report));
    let error = shopper.try_run("get_crash_log", json!({})).await.unwrap_err();
    assert!(error.message.contains("GRANT CURRENT GRANTS(SELECT ON system.*)"), "{error}");
}

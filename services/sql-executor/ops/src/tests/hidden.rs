//! Hidden columns' values stay out of what the system tables show.

use plumbline_proto::{Code, Receipt, cells};
use plumbline_sql::HiddenColumns;
use plumbline_toolbox::tools::{OPS, Toolbox};
use serde_json::json;

use super::{Bench, found, plant, start, text, until};

/// In no other text of the server's. Every hidden value below contains it.
const SECRET: &str = "73915";

const TABLES: &str = "CREATE TABLE shop.people (id UInt32, email String, zip UInt32)
ENGINE = MergeTree PARTITION BY zip ORDER BY id;
CREATE TABLE shop.by_zip (area UInt32) ENGINE = MergeTree PARTITION BY area ORDER BY area;
CREATE MATERIALIZED VIEW shop.feed TO shop.by_zip AS SELECT zip AS area FROM shop.people;
CREATE TABLE shop.sales ENGINE = MergeTree PARTITION BY month ORDER BY () AS SELECT 202603 AS month;
INSERT INTO shop.people VALUES (1, 'ada73915@example.com', 173915), (2, 'bo73915@example.com', 273915);
ALTER TABLE shop.people DETACH PARTITION 273915;
OPTIMIZE TABLE shop.by_zip FINAL;
";

fn whole_text(receipt: &Receipt) -> String {
    let parts = receipt.parts.iter().map(whole_text);
    [text(receipt), receipt.warnings.concat()].into_iter().chain(parts).collect()
}

#[tokio::test]
async fn no_tool_and_no_sql_shows_a_hidden_value_from_the_system_tables() {
    let server = start().await;
    server.script(TABLES).await;
    for (id, sql) in [
        ("lookup", "SELECT id FROM shop.people WHERE email = 'ada73915@example.com'"),
        ("cast", "SELECT toUInt8(email) FROM shop.people"),
        ("unquoted", "SELECT id FROM shop.people WHERE email = ada73915@example.com"),
        ("mutate", "ALTER TABLE shop.people DELETE WHERE toUInt8(email) = 173915"),
    ] {
        plant(&server, id, sql).await;
    }
    until(&server, "SELECT count() FROM system.mutations WHERE latest_fail_reason != ''").await;
    server.sql("SYSTEM FLUSH LOGS").await;
    let running = server.server.clone();
    let running = tokio::spawn(async move {
        let sql =
            "SELECT sum(sleep(0.1)), 'ada73915' FROM numbers(3000) SETTINGS max_block_size = 1";
        running.admin(sql, &[("query_id", "running")]).await.ok();
    });
    until(&server, "SELECT count() FROM system.processes WHERE query_id = 'running'").await;

    let (open, mut bench) = (Bench::new(&[&server]), Bench::new(&[&server]));
    bench.job.hidden.insert("shop.people".into(), HiddenColumns::new(["email", "zip"]));
    let is_leak = |receipt: &Receipt| {
        // A count of bytes or a random id may have those digits too.
        let values = ["ada", "bo", "1", "2"].map(|start| format!("{start}{SECRET}"));
        let text = whole_text(receipt);
        let mut words = text.split(|c: char| !c.is_alphanumeric());
        words.any(|word| values.iter().any(|value| value == word))
    };
    let (toolbox, mut leaking) = (Toolbox::new(&bench.context), Vec::new());
    for spec in toolbox.of_domain(OPS).filter(|spec| !spec.control) {
        let mut arguments = json!({});
        if spec.parameters.contains_key("table") && spec.sql.is_none() {
            arguments["table"] = "shop.people".into();
        }
        let Ok(before) = open.try_run(&spec.name, arguments.clone()).await else { continue };
        let after = bench.run(&spec.name, arguments).await;
        assert!(!is_leak(&after), "{}: {}", spec.name, whole_text(&after));
        let unavailable = |it: &Receipt| text(it).matches("unavailable").count();
        assert!(unavailable(&after) <= unavailable(&before), "{}: {}", spec.name, text(&after));
        leaking.extend(is_leak(&before).then_some(spec.name.as_str()));
    }
    for tool in ["running_queries", "failed_queries", "mutations", "table_parts", "detached_parts"]
    {
        assert!(leaking.contains(&&*format!("get_{tool}")), "{tool} is not among {leaking:?}");
    }

    // What is left still says what happened.
    let slow = bench.run("get_slow_queries", json!({ "limit": 500, "user": "admin" })).await;
    assert_eq!(found(&slow, "lookup", "query_text"), "SELECT id FROM shop.people WHERE email = ?");
    assert!(slow.warnings.concat().contains("masked"));
    let failed = bench.run("get_failed_queries", json!({ "limit": 500 })).await;
    assert_eq!(found(&failed, "cast", "message"), "[HIDDEN] (CANNOT_PARSE_TEXT)");
    let parts = bench.run("get_table_parts", json!({ "database": "shop" })).await;
    assert_eq!(found(&parts, "shop.sales", "partition_id"), "202603");
    assert!(found(&parts, "shop.by_zip", "partition_id").starts_with("hidden-"));
    let searched = bench.run("get_text_log", json!({ "contains": "ada73915" })).await;
    assert_eq!(text(&searched), "");

    let ask = async |sql: &str| {
        bench.warehouse.run(&bench.job, &bench.warehouse.guard(&bench.job, sql).await?).await
    };
    for sql in [
        "SELECT query FROM system.processes",
        "SELECT * FROM system.query_log",
        "SELECT count() FROM query_log WHERE exception LIKE '%ada7%'",
        "SELECT Settings['additional_table_filters'] FROM system.query_log",
        "SELECT partitions FROM system.query_log",
        "SELECT value1 FROM system.text_log",
        "SELECT query_id FROM system.text_log",
        "SELECT part_name FROM system.parts",
        "SELECT max(min_date) FROM system.parts",
        "SELECT command FROM system.mutations",
        "SELECT query FROM merge('system', '^query_log')",
    ] {
        assert_eq!(ask(sql).await.unwrap_err().code, Code::AccessDenied, "{sql}");
    }
    let sql = "SELECT query_kind, user, tables FROM system.query_log WHERE query_id = 'lookup'";
    let rows = ask(sql).await.unwrap().rows;
    assert!(cells(&rows[0]).flatten().eq(["Select", "admin", "['shop.people']"]));
    ask("SELECT * FROM system.metrics").await.unwrap();
    running.abort();
}

//! Advice is applied to tables of each engine, and counts are compared with what a change then does.

use plumbline_proto::{Receipt, cell};
use plumbline_testkit::ClickHouse;
use serde_json::json;

use super::assert_holds;
use crate::DataAccess;
use crate::tests::{Bench, found, plant, shared, start, text};

const ENGINES: [&str; 7] = [
    "MergeTree",
    "ReplacingMergeTree(version)",
    "SummingMergeTree(total)",
    "AggregatingMergeTree",
    "CoalescingMergeTree",
    "CollapsingMergeTree(sign)",
    "VersionedCollapsingMergeTree(sign, version)",
];
const MIGRATIONS: &str =
    include_str!("../../../../../../libs/toolbox/skills/migration-patterns/SKILL.md");

fn statements(report: &Receipt) -> Vec<&str> {
    report.rows.iter().filter_map(|row| cell(row, 4)).collect()
}

/// The first statement of the skill that has `piece` in it.
fn from_skill(piece: &str) -> &'static str {
    let blocks = MIGRATIONS.split("```sql\n").skip(1).filter_map(|it| it.split("```").next());
    blocks.flat_map(|block| block.split(";\n")).find(|sql| sql.contains(piece)).unwrap()
}

async fn number(server: &ClickHouse, sql: &str) -> u64 {
    server.sql(sql).await.trim().parse().unwrap()
}

#[tokio::test]
async fn design_advice_runs_keeps_results_and_helps_on_every_engine() {
    let server = start().await;
    let bench = Bench::new(&[&server]);
    for (index, engine) in ENGINES.into_iter().enumerate() {
        let table = format!("shop.orders_{index}");
        let create = format!(
            "CREATE TABLE {table} (id UInt64, at DateTime, status String, batch UInt32, city String,
                total SimpleAggregateFunction(sum, UInt64), late UInt64, version UInt8, sign Int8)
            ENGINE = {engine} ORDER BY id TTL at + INTERVAL 30 YEAR SETTINGS ttl_only_drop_parts = 1"
        );
        let create = match engine {
            "AggregatingMergeTree" => create + ", allow_dimensions_outside_sorting_key = 1",
            _ => create,
        };
        // The last row is outside the sample, and is the only one that needs a wide integer.
        let rows = |version: u8, count: u32| {
            format!(
                "INSERT INTO {table} SELECT number, '2026-01-01', ['new', 'paid', 'sent'][(number + {version}) % 3 + 1],
                    intDiv(number, 500), repeat('Oslo', 1 + number % 4), 5, if(number = 100999, 1e9, 1), {version}, 1
                FROM numbers({count})"
            )
        };
        server.script(&[create, rows(1, 101_000), rows(2, 100), String::new()].join(";\n")).await;
        let whole = if index == 0 { table.clone() } else { format!("{table} FINAL") };
        let by_status = format!("SELECT count(), sum(total) FROM {whole} WHERE status = 'paid'");
        let by_batch = format!("SELECT count(), sum(total) FROM {whole} WHERE batch = 150");
        for sql in [&by_status, &by_status, &by_batch] {
            server.sql(sql).await;
        }
        server.sql("SYSTEM FLUSH LOGS query_log").await;
        let state = async || {
            let all =
                format!("SELECT count(), sum(total), sum(late), uniqExact(city) FROM {whole}");
            let definition =
                format!("SELECT engine_full FROM system.tables WHERE name = 'orders_{index}'");
            [
                server.sql(&by_status).await,
                server.sql(&by_batch).await,
                server.sql(&all).await,
                server.sql(&definition).await,
            ]
        };
        let stored = format!(
            "SELECT sum(data_uncompressed_bytes) FROM system.parts WHERE active AND table = 'orders_{index}'"
        );
        let (before, bytes_before) = (state().await, number(&server, &stored).await);

        let report = bench.run("recommend_table_design", json!({"table": table})).await;
        let (shown, script) = (text(&report), statements(&report).join("; "));
        assert!(
            !shown.contains("late |") && script.contains("city LowCardinality(String)"),
            "{shown}"
        );
        assert_eq!(shown.contains("ORDER BY ("), index == 0, "{shown}");
        assert_eq!(shown.contains("Keep the sorting key"), index > 0, "{shown}");
        assert_eq!(script.contains("ADD INDEX by_batch"), index < 2, "{shown}");
        assert!(!script.contains("INDEX by_status"), "{shown}");
        for sql in script.split("; ") {
            let applied = server.server.admin(sql.to_owned(), &[("mutations_sync", "1")]).await;
            applied.unwrap_or_else(|error| panic!("{engine}: {sql}: {error:#}"));
        }
        server.sql(&format!("OPTIMIZE TABLE {table} FINAL")).await;
        assert_eq!(state().await, before, "{engine}: {script}");
        assert!(number(&server, &stored).await < bytes_before, "{engine}");
        for (sql, is_helped) in [(&by_status, index == 0), (&by_batch, index < 2)] {
            let within =
                format!("{sql} SETTINGS max_rows_to_read = 60000, use_query_condition_cache = 0");
            assert!(!is_helped || plant(&server, "", &within).await, "{engine}: {sql}");
        }
        let tuning =
            text(&bench.run("analyze_query_optimization", json!({"sql": by_status})).await);
        assert!(index == 0 || !tuning.contains("projection"), "{tuning}");
        let projection = format!("ALTER TABLE {table} ADD PROJECTION p (SELECT * ORDER BY city)");
        let judged = bench.run("analyze_schema_change", json!({"sql": projection})).await;
        assert_eq!(text(&judged).contains("risk: refused"), !plant(&server, "", &projection).await);
    }
}

#[tokio::test]
async fn the_recipe_for_a_new_key_keeps_the_ttl_and_stops_where_rows_would_merge() {
    let server = shared().await;
    server.sql("CREATE DATABASE app").await;
    for engine in ENGINES {
        let create = format!(
            "CREATE OR REPLACE TABLE app.events (tenant_id UInt8, user_id UInt8, event_time DateTime,
                total UInt64, version UInt8, sign Int8)
            ENGINE = {engine} PARTITION BY toYYYYMM(event_time) ORDER BY (tenant_id, event_time)
            TTL event_time + INTERVAL 9 YEAR SETTINGS ttl_only_drop_parts = 1"
        );
        // That engine takes no plain column outside its key.
        if !plant(server, "", &create).await {
            assert_eq!(engine, "AggregatingMergeTree");
            continue;
        }
        server.sql("DROP TABLE IF EXISTS app.events_new").await;
        server.sql(from_skill("CREATE TABLE app.events_new")).await;
        let new = server.sql("SHOW CREATE app.events_new").await;
        assert_holds(&new, &[engine, "toIntervalYear(9)", "ttl_only_drop_parts = 1"]);
        assert_eq!(
            plant(server, "", from_skill("throwIf")).await,
            engine == "MergeTree",
            "{engine}"
        );
        server.sql("ALTER TABLE app.events_new REMOVE TTL").await;
        assert!(!plant(server, "", from_skill("throwIf")).await);
    }
    let values = "(SELECT arrayJoin(['00123', '7', 'x', '5000000000']) AS legacy)";
    assert_eq!(number(server, &from_skill("would_change").replace("app.events", values)).await, 3);
}

#[tokio::test]
async fn a_change_alters_exactly_as_many_rows_as_were_counted() {
    let server = shared().await;
    let bench = Bench::new(&[server]);
    let create = "CREATE OR REPLACE TABLE shop.counted (id UInt32, at DateTime, price Decimal(18, 2),
            code String, size UInt32, note Nullable(String), sizes Array(UInt32))
        ENGINE = MergeTree PARTITION BY intDiv(id, 100) ORDER BY id;
        INSERT INTO shop.counted SELECT number, now() - INTERVAL 12 HOUR - toIntervalDay(number), number / 4,
            if(number < 7, '00123', '123'), number * 2, if(number < 9, NULL, 'n'), [number * 2] FROM numbers(200);\n";
    let dormant = "ALTER TABLE shop.counted MODIFY TTL at + INTERVAL 4 DAY SETTINGS materialize_ttl_after_modify = 0";
    let rows = async || server.sql("SELECT * FROM shop.counted ORDER BY id").await;
    for (setup, command, count) in [
        (dormant, "MATERIALIZE TTL", 196),
        (dormant, "MATERIALIZE TTL IN PARTITION 0", 96),
        (dormant, "MODIFY SETTING ttl_only_drop_parts = 0", 196),
        (
            "",
            "MODIFY TTL at + INTERVAL 150 DAY DELETE WHERE id % 2 = 0, at + INTERVAL 1 DAY RECOMPRESS CODEC(ZSTD)",
            25,
        ),
        ("", "MODIFY COLUMN code String TTL at + INTERVAL 190 DAY", 10),
        ("", "DELETE WHERE size > 300", 49),
        ("", "UPDATE size = 1 IN PARTITION 1 WHERE id < 110", 10),
        ("", "DROP PARTITION ID '1'", 100),
        ("", "CLEAR COLUMN size", 199),
        ("", "MODIFY COLUMN price Decimal(18, 0)", 150),
        ("", "MODIFY COLUMN code UInt32", 7),
        ("", "MODIFY COLUMN size UInt8", 72),
        ("", "MODIFY COLUMN sizes Array(UInt8)", 72),
        ("", "MODIFY COLUMN note String DEFAULT ''", 9),
        ("", "MODIFY COLUMN size UInt16", 0),
    ] {
        server.script(&format!("{create}{setup}")).await;
        let (sql, before) = (format!("ALTER TABLE shop.counted {command}"), rows().await);
        let report = text(&bench.run("analyze_schema_change", json!({"sql": sql})).await);
        let counted =
            if count > 0 { format!(" {count} of the 200 ") } else { "alter no value".into() };
        assert_holds(&report, &["Overall risk: high", &counted]);
        assert_eq!(rows().await, before);

        server.server.admin(sql, &[("mutations_sync", "1")]).await.unwrap();
        if command.contains("SETTING") {
            server.sql("OPTIMIZE TABLE shop.counted FINAL").await;
        }
        let after = rows().await;
        let changed = before.lines().filter(|row| !after.lines().any(|kept| kept == *row));
        assert_eq!(changed.count(), count, "{command}");
    }
}

#[tokio::test]
async fn a_count_tells_a_caller_nothing_of_rows_that_they_may_not_read() {
    let server = shared().await;
    server.sql("CREATE TABLE shop.paid ENGINE = MergeTree ORDER BY () AS SELECT 'ada' AS name, 7 AS pay").await;
    let mut bench = Bench::new(&[server]);
    let judge = async |bench: &Bench, filter: &str| {
        let sql = format!("ALTER TABLE shop.paid DELETE WHERE {filter}");
        let report = bench.run("analyze_schema_change", json!({"sql": sql})).await;
        text(&report)
    };
    assert!(!judge(&bench, "toUInt8(name) = 1").await.contains("ada"));
    assert_holds(&judge(&bench, "pay IN (SELECT 1 FROM system.users)").await, &["not be counted"]);
    bench.access = DataAccess::default();
    assert_holds(&judge(&bench, "pay > 5").await, &["none of your domains"]);
    bench.job.domain_role = Some("ops".into());
    bench.access.roles.insert("shop.paid".into(), Some("shopping".into()));
    assert_holds(&judge(&bench, "pay > 5").await, &["1 of the 1 rows"]);
    bench.job.hidden.insert("shop.paid".into(), plumbline_sql::HiddenColumns::new(["pay"]));
    assert_holds(&judge(&bench, "pay > 5").await, &["not be counted"]);
}

#[tokio::test]
async fn plumblines_own_looks_are_neither_use_nor_load_and_an_askers_query_is() {
    let server = shared().await;
    server
        .sql("CREATE TABLE shop.sampled ENGINE = MergeTree ORDER BY () AS SELECT 'a' AS word")
        .await;
    let bench = Bench::new(&[server]);
    let mut asker = bench.job.clone();
    (asker.domain, asker.tables, asker.is_probe) =
        ("sales".into(), vec!["shop.sampled".into()], false);
    let select = bench.warehouse.guard(&asker, "SELECT word FROM shop.sampled").await.unwrap();
    let verdict = async || {
        server.sql("SYSTEM FLUSH LOGS query_log").await;
        let usage =
            bench.run("get_column_usage", json!({"table": "sampled", "column": "word"})).await;
        let load =
            bench.run("get_slow_queries", json!({"table": "sampled", "user": "reader"})).await;
        (found(&usage, "summary", "if_dropped").to_owned(), load.rows.len())
    };
    bench.warehouse.survey(&asker, &select).await.unwrap();
    bench.run("recommend_table_design", json!({"table": "sampled"})).await;
    assert_eq!(verdict().await, ("no use found".to_owned(), 0));
    bench.warehouse.run(&asker, &select).await.unwrap();
    assert_eq!(verdict().await, ("not safe".to_owned(), 1));
}

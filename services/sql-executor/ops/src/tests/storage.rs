use plumbline_proto::Code;
use serde_json::json;

use super::{Bench, found, shared, text, until};

#[tokio::test]
async fn parts_sizes_and_merges_of_a_table_are_found() {
    let server = shared().await;
    let script = "CREATE TABLE shop.parted (day UInt8, n UInt64) ENGINE = MergeTree
            PARTITION BY day ORDER BY n;
        SYSTEM STOP MERGES shop.parted;
        INSERT INTO shop.parted SELECT 1, number FROM numbers(100);
        INSERT INTO shop.parted SELECT 1, number FROM numbers(20);
        INSERT INTO shop.parted SELECT 2, number FROM numbers(3);
        INSERT INTO shop.parted SELECT 3, number FROM numbers(7);
        ALTER TABLE shop.parted DETACH PARTITION 3;\n";
    server.script(script).await;
    let (bench, table) = (Bench::new(&[server]), || json!({"table": "shop.parted"}));

    let parts = bench.run("get_table_parts", table()).await;
    assert_eq!(found(&parts, "1_2_2_0", "rows"), "20");
    assert_eq!(found(&parts, "1_2_2_0", "parts_in_partition"), "2");
    let sizes = bench.run("get_top_tables_by_size", json!({"database": "shop", "limit": 99})).await;
    assert_eq!(found(&sizes, "shop.parted", "stored_rows"), "123");
    let detached = bench.run("get_detached_parts", table()).await;
    assert_eq!(found(&detached, "3_4_4_0", "why"), "detached by a user");
    let insights = bench.run("get_table_insights", table()).await;
    assert_eq!(found(&insights, "partition_key", "value"), "day");
    assert_eq!(found(&insights, "partitions", "value"), "2");

    let merge = "SYSTEM START MERGES shop.parted;
        OPTIMIZE TABLE shop.parted PARTITION 1;
        SYSTEM FLUSH LOGS part_log;\n";
    server.script(merge).await;
    let merges = bench.run("get_merge_performance", table()).await;
    assert_eq!(found(&merges, "shop.parted", "rows_written"), "120");
}

#[tokio::test]
async fn a_slow_mutation_shows_among_the_merges_and_the_mutations() {
    let server = shared().await;
    let script = "CREATE TABLE shop.mutated (n UInt64, m UInt64) ENGINE = MergeTree ORDER BY n
            SETTINGS index_granularity = 1, merge_max_block_size = 1;
        INSERT INTO shop.mutated SELECT number, 0 FROM numbers(2);
        ALTER TABLE shop.mutated UPDATE m = sleepEachRow(1.4) + sleepEachRow(1.3) WHERE 1
            SETTINGS mutations_sync = 0;\n";
    let altering = server.server.admin_script(script, &[]);
    let looking = async {
        until(server, "SELECT count() FROM system.merges WHERE table = 'mutated'").await;
        let bench = Bench::new(&[server]);
        let merges = bench.run("get_merge_status", json!({})).await;
        assert_eq!(found(&merges, "shop.mutated", "is_mutation"), "1");
        let mutations = bench.run("get_mutations", json!({"state": "unfinished"})).await;
        assert_eq!(found(&mutations, "shop.mutated", "status"), "in progress");
    };
    tokio::join!(altering, looking).0.unwrap();
}

#[tokio::test]
async fn a_misspelt_or_ambiguous_name_is_an_error_and_not_an_empty_list() {
    let server = shared().await;
    let script = "CREATE DATABASE annex;
        CREATE TABLE annex.twin (n UInt8) ENGINE = Memory;
        CREATE TABLE shop.twin (n UInt8) ENGINE = Memory;\n";
    server.script(script).await;
    let bench = Bench::new(&[server]);
    for (arguments, code, advice) in [
        (json!({"table": "shop.twinn"}), Code::NotFound, "Did you mean `shop.twin`?"),
        (json!({"database": "anex"}), Code::NotFound, "Did you mean `annex`?"),
        (json!({"table": "twin"}), Code::BadArguments, "annex.twin"),
    ] {
        let error = bench.try_run("get_mutations", arguments).await.unwrap_err();
        assert!(error.code == code && error.message.contains(advice), "{error}");
    }
    let receipt = bench.run("get_mutations", json!({"database": "annex", "table": "twin"})).await;
    assert!(receipt.sql.contains("'annex.twin'") && text(&receipt).is_empty());
}

#[tokio::test]
async fn views_missing_ttls_small_inserts_and_poor_compression_are_listed() {
    let server = shared().await;
    let script = "CREATE DATABASE mill;
        CREATE TABLE mill.noise (at DateTime, s String) ENGINE = MergeTree ORDER BY at;
        CREATE TABLE mill.same AS mill.noise ENGINE = MergeTree ORDER BY at TTL at + INTERVAL 1 YEAR;
        CREATE MATERIALIZED VIEW mill.copier TO mill.same AS SELECT at, repeat('a', 9000) AS s FROM mill.noise;
        INSERT INTO mill.noise SELECT now(), randomString(2000) FROM numbers(1000);
        INSERT INTO mill.same SELECT now(), 'b' FROM numbers(3);
        SYSTEM FLUSH LOGS;\n";
    server.script(script).await;
    let bench = Bench::new(&[server]);
    for table in ["noise", "mill.same", "mill.copier"] {
        let views = bench.run("get_materialized_views", json!({"table": table})).await;
        assert_eq!(found(&views, "mill.copier", "writes_to"), "mill.same");
    }
    let runs = bench.run("get_view_performance", json!({"table": "mill.noise"})).await;
    assert_eq!((found(&runs, "mill.copier", "runs"), runs.rows.len()), ("1", 1));
    let kept = bench.run("get_tables_without_ttl", json!({"database": "mill"})).await;
    assert!(kept.rows.len() == 1 && text(&kept).starts_with("mill.noise"), "{}", text(&kept));
    let arguments = json!({"database": "mill", "by": "compression"});
    let worst = bench.run("get_top_tables_by_size", arguments).await;
    assert!(worst.rows.len() == 2 && text(&worst).starts_with("mill.noise"), "{}", text(&worst));
    let inserts = bench.run("get_insert_sizes", json!({"table": "mill.same"})).await;
    assert!(text(&inserts).lines().any(|row| row.ends_with("| 1 | 3")), "{}", text(&inserts));
}

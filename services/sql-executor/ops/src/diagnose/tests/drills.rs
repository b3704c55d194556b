//! Real trouble, staged on a server of its own.

use std::time::Duration;

use futures::StreamExt;
use plumbline_proto::cell;
use plumbline_testkit::ClickHouse;
use serde_json::json;

use crate::tests::{Bench, found, login, plant, start, text};

#[derive(Clone, Copy, Debug)]
enum Drill {
    Runaway,
    Parts,
    Mutation,
    Memory,
    Logins,
    KeyMiss,
    Detached,
    ReadOnly,
}

const DRILLS: [Drill; 8] = {
    use Drill::*;
    [Runaway, Parts, Mutation, Memory, Logins, KeyMiss, Detached, ReadOnly]
};

async fn table(server: &ClickHouse, name: &str, rows: u32) {
    let columns = "(id UInt64, code UInt64) ENGINE = MergeTree ORDER BY id";
    server.sql(&format!("CREATE TABLE shop.{name} {columns}")).await;
    server
        .sql(&format!("INSERT INTO shop.{name} SELECT number, number % 977 FROM numbers({rows})"))
        .await;
}

async fn fail_login(server: &ClickHouse) {
    let client = plumbline_runtime::http_client().no_proxy().tls_certs_only([]).build().unwrap();
    let request = client.post(server.url()).basic_auth("reader", Some("outdated")).body("SELECT 1");
    assert!(!request.send().await.unwrap().status().is_success());
}

async fn until(server: &ClickHouse, condition: &str) {
    for _ in 0..600 {
        if server.sql(condition).await.trim() == "1" {
            return;
        }
        tokio::time::sleep(Duration::from_millis(100)).await;
    }
    panic!("never true: {condition}");
}

/// Inserts that many parts of one row into a table whose merges are stopped.
async fn pile_up(server: &ClickHouse, parts: u32, settings: &str) {
    let create =
        format!("CREATE TABLE shop.piled (id UInt64) ENGINE = MergeTree ORDER BY id {settings}");
    server.sql(&create).await;
    server.sql("SYSTEM STOP MERGES shop.piled").await;
    let singly =
        "max_block_size = 1, min_insert_block_size_rows = 1, min_insert_block_size_bytes = 1";
    server
        .sql(&format!("INSERT INTO shop.piled SELECT * FROM numbers({parts}) SETTINGS {singly}"))
        .await;
}

impl Drill {
    /// Causes the trouble, and gives the cause's name and something that its evidence must hold.
    async fn stage(self, server: &ClickHouse) -> (&'static str, &'static str) {
        match self {
            Self::Runaway => {
                let admin = server.server.clone();
                let sql =
                    "SELECT sum(sleepEachRow(0.1)) FROM numbers(5000) SETTINGS max_block_size = 1";
                tokio::spawn(async move { admin.admin(sql, &[("query_id", "endless")]).await });
                until(server, "SELECT count() FROM system.processes WHERE query_id = 'endless' AND elapsed > 1").await;
                ("Runaway query", "endless")
            }
            Self::Parts => {
                pile_up(server, 160, "").await;
                ("Too many parts", "shop.piled has 160 active parts")
            }
            Self::Mutation => {
                table(server, "mutated", 10).await;
                plant(server, "", "ALTER TABLE shop.mutated UPDATE code = throwIf(id > 1) WHERE 1")
                    .await;
                until(
                    server,
                    "SELECT count() FROM system.mutations WHERE latest_fail_reason != ''",
                )
                .await;
                ("Stuck mutation", "shop.mutated")
            }
            Self::Memory => {
                let sql =
                    "SELECT groupArray(number) FROM numbers(1e7) SETTINGS max_memory_usage = 1e6";
                for _ in 0..3 {
                    assert!(!plant(server, "", sql).await);
                }
                ("Memory limit exceeded", "MEMORY_LIMIT_EXCEEDED: 3")
            }
            Self::Logins => {
                for _ in 0..6 {
                    fail_login(server).await;
                }
                ("Burst of failed logins", "127.0.0.1: 6")
            }
            Self::KeyMiss => {
                table(server, "scanned", 100_000).await;
                server.sql("SELECT * FROM shop.scanned WHERE code = 5 ORDER BY id").await;
                ("Filter misses the primary key", "shop.scanned read 100000")
            }
            Self::Detached => {
                table(server, "parted", 10).await;
                server.sql("ALTER TABLE shop.parted DETACH PARTITION tuple()").await;
                ("Detached parts", "shop.parted")
            }
            Self::ReadOnly => {
                // With no Keeper, a replicated table can be attached but never written to.
                let sql = "ATTACH TABLE shop.copied UUID '00000000-0000-4000-8000-000000000001' (id UInt8) \
                           ENGINE = ReplicatedMergeTree('/copied', 'r1') ORDER BY id";
                server.sql(sql).await;
                ("Read-only replica", "shop.copied")
            }
        }
    }
}

/// The name and evidence of each ranked cause.
async fn causes(server: &ClickHouse) -> Vec<(String, String)> {
    let bench = Bench::new(&[server]);
    let asked = async move { bench.run("investigate_incident", json!({"symptom": "slow"})).await };
    let report = tokio::spawn(asked).await.unwrap();
    let ranked = report.rows.iter().filter(|row| cell(row, 0).is_some());
    ranked.map(|row| (cell(row, 2).unwrap().into(), cell(row, 3).unwrap().into())).collect()
}

async fn expect_only(server: &ClickHouse, staged: &[(&str, &str)]) {
    let causes = causes(server).await;
    assert_eq!(causes.len(), staged.len(), "{staged:?} gave {causes:#?}");
    for (name, evidence) in staged {
        let named = causes.iter().any(|cause| cause.0 == *name && cause.1.contains(evidence));
        assert!(named, "{name} with {evidence} is not in {causes:#?}");
    }
}

async fn run_drills(sets: impl Iterator<Item = Vec<Drill>>) {
    let run = async |drills: Vec<Drill>| {
        let server = start().await;
        let mut staged = Vec::new();
        for drill in drills {
            staged.push(drill.stage(&server).await);
        }
        server.sql("SYSTEM FLUSH LOGS query_log, session_log, part_log").await;
        expect_only(&server, &staged).await;
    };
    futures::stream::iter(sets).for_each_concurrent(2, run).await;
}

#[tokio::test]
async fn each_drill_alone_is_the_only_cause_named() {
    run_drills(DRILLS.into_iter().map(|drill| vec![drill])).await;
}

#[tokio::test]
async fn drills_in_pairs_are_the_only_causes_named() {
    run_drills((0..4).map(|index| vec![DRILLS[index], DRILLS[index + 4]])).await;
}

#[tokio::test]
async fn a_tables_own_limit_counts_and_its_rejected_inserts_are_evidence() {
    let server = start().await;
    pile_up(&server, 5, "SETTINGS parts_to_delay_insert = 5, parts_to_throw_insert = 5").await;
    assert!(!plant(&server, "", "INSERT INTO shop.piled SELECT 1").await);
    server.sql("SYSTEM FLUSH LOGS query_log").await;
    expect_only(&server, &[("Too many parts", "TOO_MANY_PARTS: 1")]).await;
    let report = Bench::new(&[&server]).run("generate_health_report", json!({})).await;
    assert_eq!(found(&report, "Overall", "status"), "critical");
    assert_eq!(found(&report, "Mutations", "status"), "ok");
}

#[tokio::test]
async fn other_forms_of_the_same_trouble_are_named() {
    let server = start().await;
    table(&server, "paused", 100_000).await;
    server.script(include_str!("other_forms.sql")).await;
    let staged = [
        ("Waiting or stuck mutation", "shop.paused"),
        ("Too many parts, from too many partitions", "120 partitions"),
        ("Filter misses the primary key", "id % 1000"),
    ];
    expect_only(&server, &staged).await;
}

#[tokio::test]
async fn a_healthy_server_is_quiet_through_ordinary_work_and_plumblines_own() {
    let server = start().await;
    table(&server, "busy", 200_000).await;
    server.script(include_str!("ordinary_work.sql")).await;
    assert!(!plant(&server, "", "SELECT typo FROM shop.busy").await);
    fail_login(&server).await;
    let bench = Bench::new(&[&server]);
    for _ in 0..6 {
        bench.run("repair_query", json!({"sql": "SELECT cod FROM shop.busy"})).await;
    }
    server.sql("SYSTEM FLUSH LOGS").await;
    for user in ["reader", "strict"] {
        let bench = Bench::with(&[&server], |config| config.reader = login(user));
        let report = bench.run("spot_issues", json!({})).await;
        assert_eq!(report.rows.len(), 1, "{}", text(&report));
        assert_eq!(found(&report, "No issue found", "severity"), "ok");
        assert!(report.parts.iter().any(|part| part.sql.contains("system.mutations")));
    }
}

#[tokio::test]
async fn what_is_forbidden_or_missing_is_unavailable_and_counters_stand_in_for_logs() {
    let server = start().await;
    table(&server, "hidden", 10).await;
    for (user, check) in [("shopper", "Logins"), ("blinkered", "Parts per partition")] {
        let bench = Bench::with(&[&server], |config| config.reader = login(user));
        let report = text(&bench.run("generate_health_report", json!({})).await);
        let line = report.lines().find(|line| line.contains(check)).unwrap();
        assert!(line.contains("| unavailable |") && !report.contains("Overall | ok"), "{report}");
    }
    Drill::Memory.stage(&server).await;
    Drill::Logins.stage(&server).await;
    let staged =
        [("Memory limit exceeded", "MEMORY_LIMIT_EXCEEDED"), ("Burst of failed logins", " 6,")];
    expect_only(&server, &staged).await;
}

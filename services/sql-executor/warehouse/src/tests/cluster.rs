//! Row policies on two real shards. The embedded server takes policies only from its users file,
//! where they belong to a user, so each asks `currentRoles()` in place of being given to a role.

use plumbline_proto::{Code, FenceOutcome};
use plumbline_testkit::ClickHouse;

use super::{ask, job, login, shown};
use crate::{Config, Job, Scope, Warehouse};

const ALL: &str = "0 1 10 11";
/// A Distributed table, its cluster and its local table, then what a clerk and a manager get.
const TABLES: [(&str, &str, &str, [&str; 2]); 7] = [
    ("recipe", "trusted", "filtered", ["0 1", ALL]),
    ("on_both", "trusted", "filtered", ["0 1", ALL]),
    ("no_policy", "pair", "plain", [ALL, ALL]),
    ("on_top", "trusted", "plain", ["policy of its own"; 2]),
    ("stricter_on_top", "trusted", "filtered", ["policy of its own"; 2]),
    ("on_one_shard", "trusted", "uneven", ["only some of its shards"; 2]),
    ("no_secret", "pair", "filtered", ["caller's roles alone"; 2]),
];

fn users(filtered: &[&str]) -> String {
    let policy = |table: &&str| {
        format!("<{table}><filter>id &lt; 10 OR has(currentRoles(), 'manager')</filter></{table}>")
    };
    let policies: String = filtered.iter().map(policy).collect();
    format!(
        "<profiles><strict><readonly>1</readonly></strict></profiles>
        <roles>
            <clerk><grants><query>GRANT SELECT ON shop.*</query></grants></clerk>
            <manager><grants><query>GRANT SELECT ON shop.*</query></grants></manager>
        </roles>
        <users><by_role>
            <password>sesame</password><profile>strict</profile>
            <grants><query>GRANT clerk, manager</query></grants>
            <databases><shop>{policies}<stricter_on_top><filter>id = 0</filter></stricter_on_top></shop></databases>
        </by_role></users>"
    )
}

#[tokio::test]
async fn row_policies_hold_on_every_shard_or_the_table_is_refused() {
    let filtered = ["filtered", "on_both", "on_top", "uneven"];
    let shards = ClickHouse::pair_with([&users(&filtered), &users(&filtered[..3])]).await;
    for (number, shard) in shards.iter().enumerate() {
        shard.sql("CREATE DATABASE shop").await;
        for table in ["filtered", "plain", "uneven"] {
            let rows = format!("SELECT arrayJoin([{number}, 1{number}]) AS id");
            shard
                .sql(&format!("CREATE TABLE shop.{table} ENGINE = MergeTree ORDER BY () AS {rows}"))
                .await;
        }
        for (table, cluster, local, _) in TABLES {
            let engine = format!("Distributed({cluster}, shop, {local})");
            shard.sql(&format!("CREATE TABLE shop.{table} (id UInt8) ENGINE = {engine}")).await;
        }
        shard.sql("CREATE VIEW shop.viewed AS SELECT id FROM shop.on_top").await;
    }
    let warehouse = Warehouse::new(Config {
        hosts: vec![shards[0].url()],
        reader: login("by_role"),
        group_roles: "desk=clerk, board=manager".parse().unwrap(),
        ..Config::default()
    });
    let cases = TABLES.map(|(table, _, _, expected)| (table, expected));
    for (table, expected) in cases.into_iter().chain([("viewed", ["policy of its own"; 2])]) {
        for (group, expected) in ["desk", "board"].into_iter().zip(expected) {
            let job = Job { groups: vec![group.into()], tables: vec!["shop.*".into()], ..job() };
            let sql = format!("SELECT id FROM shop.{table} ORDER BY id");
            match ask(&warehouse, &job, &sql).await {
                Ok(rows) => {
                    assert_eq!(shown(&rows).replace('\n', " "), expected, "{table} {group}")
                }
                Err(error) => assert!(
                    error.code == Code::AccessDenied && error.message.contains(expected),
                    "{table} {group}: {error}"
                ),
            }
        }
    }

    let tables = cases.iter().map(|(table, _)| format!("shop.{table}")).collect();
    let scope = Scope { tables: [(None, tables)].into(), ..Scope::default() };
    let warnings = warehouse.sources_within(&scope).await.remove(0).warnings.concat();
    let fences = warehouse.fences_within(&scope).await;
    for (table, [expected, _]) in cases {
        let (name, holds) = (format!("shop.{table} "), expected.starts_with('0'));
        let fence = fences.iter().find(|fence| fence.act.contains(&name)).unwrap();
        let outcome = if holds { FenceOutcome::Denied } else { FenceOutcome::Succeeded };
        assert_eq!((fence.outcome(), warnings.contains(&name)), (outcome, !holds), "{fence:?}");
    }
}

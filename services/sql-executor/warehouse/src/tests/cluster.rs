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

/// A table with a `{}` for its name, that serves the rows of the table `{behind}`.
const FRONTS: [(&str, &str); 4] = [
    ("merge", "TABLE {} (id UInt8) ENGINE = Merge(shop, '^{behind}$')"),
    ("buffer", "TABLE {} (id UInt8) ENGINE = Buffer(shop, {behind}, 1, 9, 99, 9, 99, 999, 9999)"),
    ("alias", "TABLE {} ENGINE = Alias(shop, {behind})"),
    ("view", "MATERIALIZED VIEW {} TO shop.{behind} AS SELECT id FROM shop.source"),
];
/// What each front is put before, whether it has a policy itself, and what a clerk then gets.
const BEHIND: [(&str, bool, &str); 6] = [
    ("recipe", false, "0 1"),
    ("on_top", false, "policy of its own"),
    ("no_secret", false, "caller's roles alone"),
    ("no_policy", true, "policy of its own"),
    ("plain", true, "0"),
    ("filtered", false, "doesn't apply the policy of shop.filtered"),
];

/// A guest may read these, and not the tables behind them, which have policies. The one behind
/// `elsewhere` is only on the second shard.
const GUESTS: [&str; 7] = [
    "recipe",
    "no_secret",
    "elsewhere",
    "merge_filtered",
    "buffer_filtered",
    "alias_filtered",
    "view_filtered",
];

/// Each front before each table: its name, its definition, and what a clerk gets.
fn fronts() -> Vec<(String, String, &'static str)> {
    let mut all = Vec::new();
    for (front, create) in FRONTS {
        for (behind, _, expected) in BEHIND {
            let name = format!("{front}_{behind}");
            let create = create.replace("{}", &format!("shop.{name}")).replace("{behind}", behind);
            all.push((name.clone(), create, if name == "merge_filtered" { "0" } else { expected }));
        }
    }
    for (name, create, expected) in [
        ("spread", "(id UInt8) ENGINE = Distributed(trusted, shop, buffer_filtered)", BEHIND[5].2),
        ("stacked", "(id UInt8) ENGINE = Merge(shop, '^buffer_on_top$')", BEHIND[1].2),
    ] {
        all.push((name.to_owned(), format!("TABLE shop.{name} {create}"), expected));
    }
    all
}

fn users(filtered: &[&str]) -> String {
    let policy = |table: &str| {
        format!("<{table}><filter>id &lt; 10 OR has(currentRoles(), 'manager')</filter></{table}>")
    };
    let mut policies: String = filtered.iter().copied().map(policy).collect();
    for (behind, ..) in BEHIND.iter().filter(|(_, has_policy, _)| *has_policy) {
        policies.extend(FRONTS.map(|(front, _)| policy(&format!("{front}_{behind}"))));
    }
    let guest = GUESTS.map(|table| format!("<query>GRANT SELECT ON shop.{table}</query>")).concat();
    format!(
        "<profiles><strict><readonly>1</readonly></strict></profiles>
        <roles>
            <clerk><grants><query>GRANT SELECT ON shop.*</query></grants></clerk>
            <guest><grants>{guest}</grants></guest>
            <manager><grants><query>GRANT SELECT ON shop.*</query></grants></manager>
        </roles>
        <users><by_role>
            <password>sesame</password><profile>strict</profile>
            <grants><query>GRANT clerk, manager, guest</query></grants>
            <databases><shop>{policies}<stricter_on_top><filter>id = 0</filter></stricter_on_top></shop></databases>
        </by_role></users>"
    )
}

#[tokio::test]
async fn row_policies_hold_on_every_shard_or_the_table_is_refused() {
    let filtered = ["far", "filtered", "on_both", "on_top", "uneven"];
    let shards = ClickHouse::pair_with([&users(&filtered), &users(&filtered[..4])]).await;
    for (number, shard) in shards.iter().enumerate() {
        shard.sql("CREATE DATABASE shop").await;
        for table in ["filtered", "plain", "uneven", "source"] {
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
        for (_, create, _) in fronts() {
            shard.sql(&format!("CREATE {create}")).await;
        }
    }
    shards[1].sql("CREATE TABLE shop.far ENGINE = MergeTree ORDER BY () AS SELECT 11 AS id").await;
    shards[0]
        .sql("CREATE TABLE shop.elsewhere (id UInt8) ENGINE = Distributed(second, shop, far)")
        .await;
    let warehouse = Warehouse::new(Config {
        hosts: vec![shards[0].url()],
        reader: login("by_role"),
        group_roles: "desk=clerk, board=manager, lobby=guest".parse().unwrap(),
        ..Config::default()
    });
    let cases = TABLES.map(|(table, _, _, expected)| (table, expected));
    let check = async |table: &str, group: &str, expected: &str| {
        let job = Job { groups: vec![group.into()], tables: vec!["shop.*".into()], ..job() };
        match ask(&warehouse, &job, &format!("SELECT id FROM shop.{table} ORDER BY id")).await {
            Ok(rows) => assert_eq!(shown(&rows).replace('\n', " "), expected, "{table} {group}"),
            Err(error) => assert!(
                error.code == Code::AccessDenied
                    && !expected.starts_with('0')
                    && error.message.contains(expected),
                "{table} {group}: {error}"
            ),
        }
    };
    for (table, expected) in cases.into_iter().chain([("viewed", ["policy of its own"; 2])]) {
        for (group, expected) in ["desk", "board"].into_iter().zip(expected) {
            check(table, group, expected).await;
        }
    }
    for (table, _, expected) in fronts() {
        check(&table, "desk", expected).await;
    }

    check("elsewhere", "desk", "caller's roles alone").await;
    for table in GUESTS {
        let job = Job { groups: vec!["lobby".into()], tables: vec!["shop.*".into()], ..job() };
        let found = ask(&warehouse, &job, &format!("SELECT id FROM shop.{table}")).await;
        let is_safe = match &found {
            Ok(rows) => rows.firsts().all(|id| id.len() == 1),
            Err(error) => error.code == Code::AccessDenied,
        };
        assert!(is_safe, "{table} gave {found:?}");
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

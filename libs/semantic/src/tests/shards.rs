//! Distributed tables, on two real shards.

use plumbline_testkit::ClickHouse;
use serde_json::json;

use super::RUNTIME;
use super::case::case_on;

#[test]
fn a_row_whose_versions_lie_on_two_shards_counts_once_or_is_declined() {
    let [one, two] = RUNTIME.block_on(ClickHouse::pair(""));
    let spread = |engine: &str, first: &str, second: &str| {
        let case = case_on(
            &[&one, &two],
            &format!(
                "CREATE TABLE db.part (id UInt8, amount Int32, ver UInt8, mark Int8, other UInt8 DEFAULT 0) ENGINE = {engine} ORDER BY id;
                CREATE TABLE db.t AS db.part ENGINE = Distributed(pair, 'db', part, rand())"
            ),
        );
        case.run_on(&one, &format!("INSERT INTO db.part (id, amount, ver, mark) VALUES {first}"));
        case.run_on(&two, &format!("INSERT INTO db.part (id, amount, ver, mark) VALUES {second}"));
        case.described(
            "table: db.t, final: true, dimensions: [{name: id}, {name: twin, expr: same.amount}],
             joins: [{name: same, table: db.t, on: {id: id}}],
             metrics: [{name: total, expr: sum(amount)}, {name: most, expr: max(amount)}]",
        )
    };
    let total = || json!({"metrics": ["total"]});

    let replacing =
        spread("ReplacingMergeTree(ver)", "(1, 1, 1, 0), (2, 100, 1, 0)", "(1, 100, 2, 0)");
    assert_eq!(replacing.rows(total()), "200");
    assert_eq!(replacing.rows(json!({"metrics": ["total"], "groupBy": ["twin"]})), "100,200");
    let lowest = json!({"metrics": ["total"], "groupBy": ["id"], "order": {"by": "total", "ascending": true}});
    assert_eq!(replacing.rows(lowest), "1,100;2,100");

    let versioned = "VersionedCollapsingMergeTree(mark, ver)";
    let collapsing = spread(
        versioned,
        "(1, 1, 1, 1), (2, 5, 1, 1)",
        "(1, 1, 1, -1), (1, 7, 2, 1), (2, 5, 1, -1)",
    );
    assert_eq!(collapsing.rows(total()), "7");
    assert_eq!(
        spread("SummingMergeTree(amount)", "(1, 3, 0, 0), (2, 5, 0, 0)", "(1, 4, 0, 0)")
            .value("most"),
        "7"
    );
    assert_eq!(spread("MergeTree", "(1, 3, 0, 0)", "(1, 4, 0, 0)").rows(total()), "7");

    for (engine, second) in
        [("ReplacingMergeTree", "(1, 2, 1, 1)"), ("CollapsingMergeTree(mark)", "(1, 1, 1, -1)")]
    {
        spread(engine, "(1, 1, 1, 1)", second).declines(total(), "`dedupe_latest`");
        assert_eq!(spread(engine, "(1, 1, 1, 1)", "(2, 2, 1, 1)").rows(total()), "3");
    }
}

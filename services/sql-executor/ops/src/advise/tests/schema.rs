use plumbline_context::Context;
use serde_json::json;

use super::{assert_holds, shop};
use crate::advise::conversion::{Conversion, classify};
use crate::tests::{Bench, login, plant, start, text};

const TABLE_FILE: &str = "table: shop.sales
metrics:
  - {name: takings, expr: sum(total)}
  - {name: sale_count, expr: count()}
  - {name: basket, ratio: {numerator: takings, denominator: sale_count}}";

#[tokio::test]
async fn a_columns_keys_views_queries_and_metrics_are_found() {
    let server = shop().await;
    let mut bench = Bench::new(&[server]);
    let mut files = bench.context.files.clone();
    files.insert("domains/shop/domain.yaml".into(), "description: Sales.".into());
    files.insert("domains/shop/tables/sales.yaml".into(), TABLE_FILE.into());
    bench.context = Context::load(files).unwrap();
    let usage = async |bench: &Bench, column| {
        bench.try_run("get_column_usage", json!({"table": "sales", "column": column})).await
    };
    for (column, pieces) in [
        (
            "total",
            &["not safe", "view | shop.takings", "metric | takings", "metric | basket", "Runs: 6"]
                [..],
        ),
        ("id", &["key | sorting key | blocks"]),
        ("at", &["key | partition key"]),
        ("zone", &["skip index | by_zone"]),
        ("weight", &["computed column | doubled"]),
        ("channel", &["materialized view | shop.channels | blocks"]),
        ("coupon", &["Insert by admin"]),
        ("unused", &["no use found"]),
    ] {
        let report = text(&usage(&bench, column).await.unwrap());
        assert_holds(&report, pieces);
        assert!(!report.contains("sale_count |"), "{report}");
    }
    assert!(usage(&bench, "totl").await.unwrap_err().message.contains("`total`"));
    let shopper = Bench::with(&[server], |config| config.reader = login("shopper"));
    assert_eq!(usage(&shopper, "unused").await.unwrap_err().code, "UNAVAILABLE");
}

#[tokio::test]
async fn an_alter_is_classed_and_never_run_and_the_server_refuses_what_was_foretold() {
    let server = start().await;
    server.script(include_str!("shop.sql")).await;
    let bench = Bench::new(&[&server]);
    let definition = server.sql("SHOW CREATE shop.sales").await;
    for (command, risk, piece) in [
        ("ADD COLUMN note Decimal(9, 2)", "low", "Metadata only"),
        ("MODIFY COLUMN id CODEC(ZSTD)", "low", "Metadata only"),
        (
            "MODIFY SETTING parts_to_delay_insert = 9, parts_to_throw_insert = 10",
            "low",
            "= 9, parts",
        ),
        ("DROP COLUMN IF EXISTS gone", "low", "changes nothing"),
        ("MODIFY COLUMN customer UInt64", "medium", "100000 rows"),
        ("RENAME COLUMN unused TO spare", "medium", "old name"),
        ("MODIFY COLUMN customer UInt8", "high", "wrap"),
        ("MODIFY COLUMN status UInt8", "high", "parses"),
        ("ADD COLUMN a UInt8, DROP COLUMN total", "high", "view shop.takings"),
        ("DELETE WHERE id IN (1, 2)", "high", "Destructive"),
        ("DROP PARTITION 202601", "high", "Destructive"),
        ("MODIFY TTL at + INTERVAL 1 DAY", "high", "expired"),
        ("DROP COLUMN id", "refused", "sorting key"),
        ("RENAME COLUMN at TO time", "refused", "partition key"),
        ("MODIFY COLUMN id UInt32", "refused", "sorting key"),
        ("UPDATE total = 0, id = 1 WHERE 1", "refused", "sorting key"),
        ("MODIFY ORDER BY (customer, id)", "refused", "reordered"),
        ("DROP COLUMN zone", "refused", "by_zone"),
        ("DROP COLUMN weight", "refused", "doubled"),
        ("DROP COLUMN channel", "refused", "shop.channels"),
        ("DROP COLUMN totl", "refused", "`total`"),
        ("ADD COLUMN total UInt8", "refused", "already"),
    ] {
        let sql = format!("ALTER TABLE shop.sales {command}");
        let report = bench.run("analyze_schema_change", json!({"sql": sql})).await;
        assert_holds(&text(&report), &[&format!("Overall risk: {risk}."), piece]);
        assert!(risk != "refused" || !plant(&server, "", &sql).await, "{sql} ran");
    }
    for sql in [
        "DROP TABLE shop.sales",
        "ALTER TABLE shop.sales",
        "ALTER TABLE shop.sales FREEZE; SELECT 1",
    ] {
        assert!(
            bench.try_run("analyze_schema_change", json!({"sql": sql})).await.is_err(),
            "{sql}"
        );
    }
    assert_eq!(server.sql("SHOW CREATE shop.sales").await, definition);
    assert_eq!(server.sql("SELECT count() FROM shop.sales").await.trim(), "100000");
}

#[test]
fn a_change_of_type_is_classed_by_what_it_can_lose() {
    use Conversion::*;
    for (old, new, expected) in [
        ("Enum8('a' = 1)", "Enum8('a' = 1, 'b' = 2)", Metadata),
        ("DateTime", "DateTime('UTC')", Metadata),
        ("String", "LowCardinality(String)", Lossless),
        ("UInt32", "Nullable(Int64)", Lossless),
        ("Decimal(9, 2)", "Decimal64(4)", Lossless),
        ("UInt32", "Int32", Lossy),
        ("Int8", "UInt64", Lossy),
        ("Decimal(18, 2)", "Decimal(18, 4)", Lossy),
        ("UInt64", "Float64", Lossy),
        ("Enum8('a' = 1, 'b' = 2)", "Enum8('a' = 1)", Lossy),
        ("Nullable(String)", "String", DropsNull),
        ("String", "Date", Parses),
    ] {
        assert_eq!(classify(old, new), expected, "{old} to {new}");
    }
}

#[tokio::test]
async fn a_design_follows_the_tables_queries_and_values_and_shows_none_of_them() {
    let bench = Bench::new(&[shop().await]);
    let receipt = bench.run("recommend_table_design", json!({"table": "shop.sales"})).await;
    let pieces = [
        "ORDER BY (customer, id)",
        "aggregation ran 6 times",
        "status | String with about 2 distinct",
        "Use Int64",
        "coupon | Nullable(String) with no NULL",
        "items | UInt64",
    ];
    assert_holds(&text(&receipt), &pieces);
    assert!(!format!("{receipt:?}").contains("confidential"));
    let small = bench.run("recommend_table_design", json!({"table": "shop.zones"})).await;
    assert_holds(&text(&small), &["too few rows", "were not judged"]);

    let mut bench = bench;
    bench.job.hidden.insert("shop.sales".into(), plumbline_sql::HiddenColumns::new(["coupon"]));
    let receipt = bench.run("recommend_table_design", json!({"table": "shop.sales"})).await;
    assert!(text(&receipt).contains("items | UInt64") && !text(&receipt).contains("coupon"));
    assert!(receipt.parts.iter().all(|part| !part.sql.contains("coupon")));
}

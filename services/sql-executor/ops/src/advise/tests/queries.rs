use serde_json::json;

use super::{assert_holds, shop};
use crate::tests::{Bench, found, login, text};

async fn advice(bench: &Bench, sql: &str) -> String {
    text(&bench.run("analyze_query_optimization", json!({"sql": sql})).await)
}

#[tokio::test]
async fn a_costly_query_is_told_why_and_a_good_one_is_left_alone() {
    let bench = Bench::new(&[shop().await]);
    for (sql, pieces) in [
        (
            "SELECT * FROM shop.sales WHERE customer = 7",
            &["misses the primary key (id)", "SELECT *", "every partition"][..],
        ),
        (
            "SELECT total FROM shop.sales WHERE toString(id) LIKE '%7'",
            &["misses the primary key", "starts with %"],
        ),
        ("SELECT total FROM shop.sales WHERE id = 7", &["reads 1 of", "None of the checks"]),
        ("SELECT sum(total) FROM shop.sales WHERE id > 7", &["None of the checks"]),
        (
            "SELECT label, total FROM shop.zones JOIN shop.sales USING zone",
            &["100000 rows against 1"],
        ),
        ("SELECT id FROM shop.sales ORDER BY rand()", &["pick a few", "no LIMIT"]),
    ] {
        assert_holds(&advice(&bench, sql).await, pieces);
    }
}

#[tokio::test]
async fn no_part_of_a_query_runs_and_the_keys_stand_in_for_a_plan() {
    let server = shop().await;
    let bench = Bench::new(&[server]);
    // It would fail if it ran.
    let subquery = "(SELECT max(throwIf(coupon != '')) FROM shop.sales)";
    for operator in ["=", "IN"] {
        let sql = format!("SELECT total FROM shop.sales WHERE customer {operator} {subquery}");
        assert_holds(
            &advice(&bench, &sql).await,
            &["unavailable | the plan", "misses the primary key"],
        );
        let sql = format!("SELECT total FROM shop.sales WHERE id {operator} {subquery}");
        assert!(!text(&bench.run("repair_query", json!({"sql": sql})).await).contains("error"));
    }
    for tool in ["analyze_query_optimization", "repair_query"] {
        let receipt = bench.run(tool, json!({"sql": "SELECT coupon FROM shop.sales"})).await;
        assert!(!format!("{receipt:?}").contains("confidential"));
        let refusal = bench.try_run(tool, json!({"sql": "DROP TABLE shop.sales"})).await;
        assert_eq!(refusal.unwrap_err().code, "NOT_A_READ");
    }
    let strict = Bench::with(&[server], |config| config.reader = login("strict"));
    assert_holds(
        &advice(&strict, "SELECT id FROM shop.sales WHERE total = 7").await,
        &["misses the"],
    );
}

#[tokio::test]
async fn a_repair_is_a_statement_that_the_server_accepts() {
    let bench = Bench::new(&[shop().await]);
    for (broken, fixed) in [
        ("SELECT s.totl FORM shop.sale s", "SELECT s.total FROM shop.sales s"),
        ("SELCT cuont(id) FROM shp.sales", "SELECT count(id) FROM shop.sales"),
        (
            "SELECT nvl(coupon, 'totl'), totl FROM shop.sales",
            "SELECT ifNull(coupon, 'totl'), total FROM shop.sales",
        ),
        (
            "SELECT id FROM shop.sales WHERE status = \"paid\"",
            "SELECT id FROM shop.sales WHERE status = 'paid'",
        ),
        (
            "SELECT toDate(at) AS day, zone, count() FROM shop.sales LIMIT 5",
            "SELECT toDate(at) AS day, zone, count() FROM shop.sales GROUP BY toDate(at), zone LIMIT 5",
        ),
        (
            "SELECT zone FROM shop.sales WHERE id > 1 AND sum(total) > 9 GROUP BY zone",
            "SELECT zone FROM shop.sales WHERE id > 1 GROUP BY zone HAVING sum(total) > 9",
        ),
    ] {
        let report = bench.run("repair_query", json!({"sql": broken})).await;
        assert_eq!(found(&report, "the query", "advice"), fixed, "{}", text(&report));
        assert_eq!(found(&report, "the query", "level"), "repaired");
    }
    for (sql, piece) in [
        ("SELECT id FROM shop.sales", "as it is"),
        ("SELECT sum(status) FROM shop.sales", "Illegal type String"),
        ("SELECT zzzzzz FROM shop.sales", "No safe repair"),
        ("SELECT (id FROM shop.sales", "no partner"),
    ] {
        assert_holds(&text(&bench.run("repair_query", json!({"sql": sql})).await), &[piece]);
    }
}

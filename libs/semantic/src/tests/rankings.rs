//! Groups with no rows, no name or no finite value.

use serde_json::{Value, json};

use super::case::{Case, case};

fn orders() -> Case<'static> {
    let case = case(
        "CREATE TABLE db.t (order_id UInt8, day Date, country String, city String, status String, voucher Nullable(String), margin Float64)
        ENGINE = MergeTree ORDER BY day;
        INSERT INTO db.t VALUES
            (1, '2026-03-01', 'AT', 'Wien', 'paid', NULL, 1), (2, '2026-03-01', 'DE', 'Bonn', 'paid', '', 1),
            (3, '2026-03-03', 'DE', 'Ulm', 'refunded', NULL, -2), (4, '2026-03-03', 'DE', 'Ulm', 'paid', NULL, -3),
            (5, '2026-03-03', 'GB', 'Bath', 'paid', 'SPRING', -1), (6, '2026-03-04', 'US', 'Reno', 'paid', 'LATER', inf)",
    );
    case.described(
        "table: db.t, time: day, dimensions: [{name: order_id}, {name: country}, {name: city}, {name: status}, {name: voucher}],
         metrics: [{name: orders, expr: count()}, {name: refunds, expr: count(), filter: status = 'refunded'},
                   {name: margin, expr: sum(margin)}, {name: mean, expr: avg(margin)}]",
    )
}

fn on_the_third(metric: &str, by: &str, more: Value) -> Value {
    let mut query = json!({"metrics": [metric], "groupBy": [by], "period": {"start": "2026-03-03", "end": "2026-03-04"}});
    query.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    query
}

fn lowest(metric: &str, limit: u32) -> Value {
    json!({"order": {"by": metric, "ascending": true}, "limit": limit})
}

#[test]
fn a_group_with_no_rows_is_at_zero_in_a_ranking() {
    let case = orders();
    let fewest = on_the_third("refunds", "country", lowest("refunds", 1));
    assert_eq!(case.rows(fewest.clone()), "GB,0");
    assert!(
        case.text(fewest).contains(
            "tie at zero:\n\n| Country | Refunds |\n| --- | ---: |\n| GB | 0 |\n| AT | 0 |"
        )
    );
    assert_eq!(case.rows(on_the_third("margin", "country", json!({"limit": 2}))), "AT,0;GB,-1");
    assert_eq!(case.rows(on_the_third("mean", "country", lowest("mean", 0))), "DE,-2.5;GB,-1");
    let days = json!({"metrics": ["orders"], "grain": "GRAIN_DAY", "order": {"by": "orders", "ascending": true}, "limit": 1});
    assert_eq!(case.rows(days), "2026-03-02,0");
}

#[test]
fn only_groups_that_the_question_is_about_are_at_zero() {
    let case = orders();
    let filtered = |by, dimension: &str, value: &str| {
        let mut query = on_the_third("orders", by, lowest("orders", 0));
        query["filters"] = json!([{"dimension": dimension, "values": [value]}]);
        case.rows(query)
    };
    assert_eq!(filtered("city", "country", "DE"), "Bonn,0;Ulm,2");
    assert_eq!(filtered("country", "status", "refunded"), "GB,0;AT,0;DE,1");
    assert_eq!(filtered("country", "country", "GB"), "GB,1");
    assert_eq!(case.rows(on_the_third("orders", "order_id", lowest("orders", 0))), "3,1;4,1;5,1");
}

#[test]
fn a_group_with_no_rows_is_at_zero_for_a_threshold_or_an_alert() {
    let case = orders();
    let test = |comparison| json!({"thresholds": [{"metric": "orders", "comparison": comparison, "value": "2"}]});
    assert_eq!(case.rows(on_the_third("orders", "country", test("COMPARISON_LESS"))), "GB,1;AT,0");
    assert_eq!(case.rows(on_the_third("refunds", "country", test("COMPARISON_LESS"))), "GB,0;AT,0");
    assert_eq!(case.rows(on_the_third("orders", "country", test("COMPARISON_AT_LEAST"))), "DE,2");
    assert_eq!(
        case.rows(on_the_third("orders", "country", json!({"fill": true}))),
        "DE,2;GB,1;AT,0"
    );
    assert_eq!(case.rows(on_the_third("orders", "country", json!({}))), "DE,2;GB,1");
}

#[test]
fn a_group_with_no_name_or_no_finite_value_is_reported_apart() {
    let case = orders();
    let most = |metric, by| json!({"metrics": [metric], "groupBy": [by], "limit": 1});
    assert_eq!(case.rows(most("orders", "voucher")), "LATER,1");
    assert!(case.text(most("orders", "voucher")).ends_with("| *(none)* | 3 |\n| *(empty)* | 1 |"));
    assert_eq!(case.rows(most("mean", "country")), "AT,1");
    assert!(case.text(most("mean", "country")).ends_with("| US | infinite |"));
    assert!(case.rows(json!({"metrics": ["mean"], "groupBy": ["country"]})).ends_with("US,inf"));
}

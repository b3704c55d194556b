//! Queries for which the obvious SQL gives a wrong figure.

use serde_json::json;

use super::case::case;
use super::market::MARKET;

#[test]
fn a_row_is_not_its_own_next_step() {
    assert_eq!(MARKET.value("funnel(orders, orders where channel = 'web' by customer)"), "2");
    MARKET.declines(
        json!({"metrics": ["conversions(orders, revenue, 7 days by customer)"]}),
        "its own conversion",
    );
}

#[test]
fn a_step_is_rows_and_no_comparison() {
    let query = json!({"metrics": ["funnel(visits, orders >= 2 by customer)"]});
    assert!(MARKET.refusal(query).contains("one aggregate over rows"));
    assert_eq!(MARKET.value("funnel(visits, count(shipped_at) by customer)"), "2");
}

#[test]
fn dates_have_no_window_of_hours() {
    let query = json!({"metrics": ["funnel(new_customers, orders, 2 hours by customer)"]});
    MARKET.declines(query, "Give the length in days");
}

#[test]
fn one_value_can_match_two_keys() {
    let query = json!({"metrics": ["new_customers"], "where": "related(paid by payer = customer, payee = customer) > 0"});
    assert_eq!(MARKET.rows(query), "0");
}

#[test]
fn a_related_metric_is_computed_once_for_all_metrics() {
    let query =
        json!({"metrics": ["revenue", "orders"], "groupBy": ["related(visits by customer)"]});
    assert_eq!(MARKET.ask(query).sql.matches("JOIN").count(), 1);
}

#[test]
fn a_related_amount_is_not_added_once_for_each_row() {
    MARKET.declines(json!({"metrics": ["sum(payments.payer.credit)"]}), "once for every row");
}

#[test]
fn a_week_that_lies_in_two_months_is_not_two_weeks() {
    MARKET.declines(
        json!({"metrics": ["avg(orders by week)"], "grain": "GRAIN_MONTH"}),
        "more than one month",
    );
}

#[test]
fn a_month_earlier_is_another_weekday() {
    let query =
        json!({"metrics": ["change(revenue)"], "groupBy": ["weekday"], "grain": "GRAIN_MONTH"});
    MARKET.declines(query, "don't line up");
}

#[test]
fn the_future_is_not_zero() {
    let query = json!({"metrics": ["offset(revenue, -1 year)"], "period": {"start": "2026-01-01", "end": "2026-02-01"}});
    MARKET.declines(query, "yet");
}

#[test]
fn who_is_new_is_not_taken_from_another_period() {
    let query = json!({"metrics": ["change(buyers)"], "groupBy": ["new_or_returning(orders by customer)"], "period": {"start": "2026-02-01", "end": "2026-03-01"}});
    assert!(MARKET.refusal(query).contains("Who is new"));
}

#[test]
fn times_are_compared_in_the_askers_zone() {
    let tokyo = MARKET.at(super::NOW, "Asia/Tokyo");
    let orders = |condition: &str| tokyo.rows(json!({"metrics": ["orders"], "where": condition}));
    assert_eq!(orders("'2026-01-11' <= at"), "5");
    assert_eq!(orders("at > customer.joined_on"), "6");
    assert_eq!(
        MARKET.rows(json!({"metrics": ["orders"], "where": "at <= customer.joined_on"})),
        "1"
    );
    assert_eq!(orders("at between customer.joined_on and '2026-01-11'"), "2");
    assert_eq!(orders("at - 60 years < customer.joined_on"), "6");
    let with_offset = json!({"metrics": ["orders"], "where": "at > '2026-01-11T00:00:00+05:00'"});
    assert!(MARKET.refusal(with_offset).contains("no local time"));
    assert!(
        MARKET
            .refusal(json!({"metrics": ["dated_by(revenue, shipped_at + 5 days)"]}))
            .contains("no expression")
    );
}

#[test]
fn keys_match_if_either_table_ignores_case() {
    let case = case("CREATE TABLE db.a (wallet String, at Date) ENGINE = MergeTree ORDER BY at;
        INSERT INTO db.a VALUES ('0xAB', '2026-01-01');
        CREATE TABLE db.b AS db.a;
        INSERT INTO db.b VALUES ('0xaB', '2026-01-02')").described(
        "table: db.a, time: at, dimensions: [{name: wallet, ignore_case: true}], metrics: [{name: mints, expr: count()}]
        --- table: db.b, time: at, dimensions: [{name: wallet}], metrics: [{name: sales, expr: count()}]");
    let query = json!({"metrics": ["mints", "sales", "funnel(mints, sales by wallet)"], "groupBy": ["wallet"], "where": "related(sales by wallet) > 0"});
    assert_eq!(case.rows(query), "0xab,1,1,1");
}

#[test]
fn a_large_table_is_filtered_or_grouped_before_it_is_joined() {
    let case = case("CREATE TABLE db.shops (id UInt8, city String) ENGINE = MergeTree ORDER BY id;
        INSERT INTO db.shops VALUES (1, 'Rome'), (2, 'Oslo'), (3, 'Rome');
        CREATE TABLE db.sales ENGINE = MergeTree ORDER BY shop_id AS SELECT number % 4 AS shop_id FROM numbers(100000)").described(
"table: db.shops, grain: [id], dimensions: [{name: city}]
        --- table: db.sales, joins: [{name: shop, table: db.shops, on: {shop_id: id}}], metrics: [{name: sales, expr: count()}]");
    let (filtered, grouped) = (
        json!({"metrics": ["sales"], "where": "city = 'Rome'"}),
        json!({"metrics": ["sales"], "groupBy": ["city"]}),
    );
    assert_eq!(case.rows(filtered.clone()), "50000");
    assert!(!case.ask(filtered.clone()).sql.contains("JOIN"));
    assert_eq!(case.rows(grouped.clone()), "Rome,50000;Oslo,25000;NULL,25000");
    assert!(case.ask(grouped.clone()).sql.contains("GROUP BY shop_id"));
    assert_eq!(case.rows(json!({"metrics": ["sales"], "where": "city is null"})), "25000");

    case.change("INSERT INTO db.shops VALUES (2, 'Rome')");
    case.declines(filtered, "several different rows");
    case.declines(grouped, "several different rows");
}

#[test]
fn a_cohort_that_has_not_had_its_time_has_no_count() {
    let query = json!({"metrics": ["buyers", "retained(orders, orders, 1 month by customer)"], "grain": "GRAIN_MONTH"});
    assert_eq!(MARKET.rows(query), "2026-01-01,2,2;2026-02-01,2,0;2026-04-01,2,NULL");
}

#[test]
fn the_first_rows_of_a_snapshot_are_not_looked_for_among_its_latest() {
    let case = case("CREATE TABLE db.t (id UInt8, day Date, level UInt8) ENGINE = MergeTree ORDER BY day;
        INSERT INTO db.t VALUES (1, '2026-01-01', 3), (2, '2026-01-01', 4), (1, '2026-01-05', 9)")
.described("table: db.t, time: day, snapshot: {entity: [id], kind: changes}, metrics: [{name: stock, expr: sum(level)}]");
    assert_eq!(case.rows(json!({"metrics": ["stock", "first(stock)"]})), "13,7");
}

#[test]
fn a_window_over_nothing_but_nulls_has_no_value() {
    let hours = "hours_between(orders.at, shipped_at)";
    let metrics = [
        format!("rolling(max({hours}) where total = 50, 2 months)"),
        "rolling(orders, 2 months)".to_owned(),
    ];
    let query =
        json!({"metrics": metrics, "grain": "GRAIN_MONTH", "period": {"start": "2026-04-01"}});
    assert_eq!(MARKET.rows(query), "2026-04-01,NULL,2");
}

#[test]
fn a_bucket_with_no_rows_of_a_distinct_count_still_has_shares() {
    let query = json!({"metrics": ["cumulative(orders) - buyers"], "groupBy": ["channel"], "grain": "GRAIN_MONTH", "share": true, "period": {"start": "2026-03-01", "end": "2026-04-01"}});
    assert_eq!(MARKET.rows(query), "2026-03-01,web,3,0.75;2026-03-01,shop,1,0.25");
}

//! Funnels, conversions, cohorts and retention.

use serde_json::json;

use super::market::{LARGE_MARKET, MARKET};

#[test]
fn a_funnel_counts_entities_whose_steps_are_in_order_and_in_time() {
    assert_eq!(MARKET.value("funnel(visits, orders, 7 days by customer)"), "2");
    assert_eq!(MARKET.value("funnel_rate(visits, orders by customer)"), "0.75");
    assert_eq!(MARKET.value("funnel(visits, orders, orders, 40 days by customer)"), "2");
    assert_eq!(MARKET.value("funnel(orders where channel = 'shop', visits by customer)"), "0");
    let by_source = json!({"metrics": ["funnel_rate(visits, orders, 7 days by customer)"], "groupBy": ["source"]});
    assert_eq!(MARKET.rows(by_source), "mail,1;ad,0.3333333333333333");
}

#[test]
fn a_conversion_counts_for_the_latest_event_before_it() {
    let query = json!({"metrics": ["conversions(visits, revenue, 30 days by customer)"], "groupBy": ["source"]});
    assert_eq!(MARKET.rows(query), "mail,90;ad,30");
}

#[test]
fn retention_leaves_out_those_whose_later_bucket_is_not_over() {
    let query = json!({"metrics": ["retention(orders, orders, 1 month by customer)"], "grain": "GRAIN_MONTH"});
    assert_eq!(MARKET.rows(query), "2026-01-01,1;2026-02-01,0");
}

#[test]
fn cohorts_and_new_customers_follow_the_first_row() {
    let first = "first_time(orders by customer)";
    let cohorts = json!({"metrics": ["buyers"], "groupBy": [format!("month({first})"), format!("months_between({first}, time)")]});
    assert_eq!(MARKET.rows(cohorts), "2026-01-01,0,2;2026-01-01,1,2;2026-01-01,3,1;2026-04-01,0,1");
    let april = json!({"metrics": ["revenue"], "groupBy": ["new_or_returning(orders by customer)"], "period": {"start": "2026-04-01"}});
    assert_eq!(MARKET.rows(april), "returning,250;new,50");
}

#[test]
fn large_tables_get_faster_sql_with_the_same_results() {
    let funnel = |formula: &str| (json!({"metrics": [formula]}), "windowFunnel");
    let customers =
        |test: &str| json!({"metrics": ["new_customers"], "groupBy": ["name"], "where": test});
    for (query, mark) in [
        funnel("funnel(visits, orders, 7 days by customer)"),
        funnel("funnel(visits, orders, 1 hour by customer)"),
        funnel("funnel(visits, orders, 59 minutes by customer)"),
        funnel("funnel_rate(visits, orders where channel = 'shop' by customer)"),
        (customers("related(orders) = 0"), "GLOBAL NOT IN"),
        (customers("related(orders where channel = 'shop') > 0 and country = 'DE'"), "GLOBAL IN"),
        (json!({"metrics": ["revenue"], "where": "customer.country = 'DE'"}), "GLOBAL IN"),
    ] {
        let large = LARGE_MARKET.ask(query.clone());
        assert!(large.sql.contains(mark), "{}", large.sql);
        assert_eq!(large.rows, MARKET.ask(query.clone()).rows, "{query}");
    }
}

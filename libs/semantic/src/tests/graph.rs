//! Queries across related tables.

use serde_json::{Value, json};

use super::market::MARKET;

fn by(metrics: &[&str], keys: &[&str]) -> Value {
    json!({"metrics": metrics, "groupBy": keys})
}

fn filtered(metric: &str, condition: &str) -> String {
    MARKET.rows(json!({"metrics": [metric], "where": condition}))
}

#[test]
fn relationships_are_followed_for_any_number_of_hops() {
    assert_eq!(MARKET.rows(by(&["revenue"], &["country"])), "DE,350;FR,40");
    assert_eq!(MARKET.rows(by(&["units"], &["order.customer.region.name"])), "North,9;South,3");
    assert_eq!(
        MARKET.rows(by(&["units"], &["region.name", "size"])),
        "North,large,5;North,small,4;South,small,3"
    );
    assert_eq!(MARKET.rows(json!({"metrics": ["revenue"], "segments": ["rich"]})), "90");
    assert_eq!(MARKET.value("german_revenue"), "350");
}

#[test]
fn two_paths_are_a_question_back() {
    let refusal = MARKET.refusal(by(&["paid"], &["country"]));
    assert!(refusal.contains("`payer.country` or `payee.country`"), "{refusal}");
    assert_eq!(
        MARKET.rows(by(&["paid"], &["payer.name", "payee.name"])),
        "Ann,Cat,13;Bob,Cat,11;Ann,Bob,7"
    );
}

#[test]
fn a_version_is_the_one_that_was_valid_at_the_time() {
    assert_eq!(MARKET.rows(by(&["revenue"], &["tier"])), "gold,290;NULL,70;basic,30");
}

#[test]
fn no_join_multiplies_a_measure() {
    let query =
        by(&["revenue", "units", "new_customers", "sum(customer.credit)"], &["customer.country"]);
    assert_eq!(MARKET.rows(query.clone()), "DE,350,9,2,400;FR,40,3,1,200;IT,0,0,1,400");
    assert_eq!(MARKET.outline(query), "combine(scan(orders), scan(lines), scan(customers))");
    assert!(
        MARKET
            .refusal(by(&["revenue"], &["product"]))
            .contains("orders has no dimension `product`")
    );
    assert_eq!(MARKET.rows(by(&["cost_per_customer"], &["country"])), "DE,20;FR,0;IT,0;ES,NULL");
}

#[test]
fn shares_and_comparisons_work_across_tables() {
    let mut query = by(&["buyers", "visits"], &["country"]);
    query["share"] = json!(true);
    assert_eq!(
        MARKET.rows(query),
        "DE,2,0.6666666666666666,3,0.6;FR,1,0.3333333333333333,1,0.2;IT,0,0,1,0.2"
    );
    let months = json!({"metrics": ["revenue / visits"], "period": {"start": "2026-02-01", "end": "2026-03-01"},
        "compareTo": {"start": "2026-01-01", "end": "2026-02-01"}});
    assert_eq!(MARKET.rows(months), "30,15,15,1");
}

#[test]
fn any_visible_column_can_be_aggregated_and_that_is_not_governed() {
    let query = json!({"metrics": ["median(orders.total)", "count(distinct orders.channel)", "max(total where channel = 'web')"]});
    assert_eq!(MARKET.rows(query.clone()), "30,2,50");
    assert!(MARKET.ask(query).compiled.unwrap().ad_hoc);
    assert!(!MARKET.ask(by(&["revenue / orders"], &["country"])).compiled.unwrap().ad_hoc);
    assert!(MARKET.refusal(by(&["new_customers"], &["email"])).contains("no dimension `email`"));
    assert_eq!(
        MARKET.text(json!({"metrics": ["median(each(revenue))"]})),
        "Median revenue per order: **€30.00**."
    );
}

#[test]
fn conditions_compare_and_combine() {
    assert_eq!(filtered("orders", "total > 20 and not channel = 'shop'"), "2");
    assert_eq!(filtered("orders", "each(revenue) between 20 and 40 or shipped_at is null"), "4");
    assert_eq!(
        filtered("orders", "starts_with(customer.name, 'a') or contains(customer.name, 'AT')"),
        "4"
    );
    assert_eq!(filtered("orders", "shipped_at <= '2026-02-01'"), "2");
    assert_eq!(filtered("orders", "weekday(time) in ('Saturday', 'Sunday')"), "1");
    assert!(
        MARKET
            .refusal(json!({"metrics": ["orders"], "where": "channel = 'shpo'"}))
            .contains("Did you mean “shop”?")
    );
}

#[test]
fn conditions_reach_related_rows() {
    assert_eq!(filtered("new_customers", "related(orders) >= 2"), "2");
    assert_eq!(filtered("new_customers", "related(orders where time >= '2026-04-01') = 0"), "2");
    assert_eq!(filtered("revenue", "related(units by order.customer = customer) >= 4"), "350");
    let none = json!({"rowsOf": "db.customers", "columns": ["name", "region.name"], "where": "related(orders) = 0"});
    assert_eq!(MARKET.rows(none), "Dan,NULL");
}

#[test]
fn the_lowest_may_be_one_that_no_row_leads_to() {
    let query = json!({"metrics": ["orders"], "groupBy": ["customer.name"], "order": {"by": "orders", "ascending": true}, "limit": 1});
    assert_eq!(MARKET.rows(query), "Dan,0");
}

#[test]
fn groupings_can_be_computed() {
    assert_eq!(
        MARKET.rows(by(&["orders"], &["band(total, 20, 100)"])),
        "under 20,1;20 to under 100,4;100 or more,1"
    );
    assert_eq!(MARKET.rows(by(&["orders"], &["weekday"])), "1,3;2,2;6,1");
    assert_eq!(MARKET.rows(by(&["orders"], &["season"])), "rest,3;sale,3");
    assert_eq!(
        MARKET.rows(by(&["orders"], &["month(customer.joined_on)"])),
        "2026-01-01,5;2026-02-01,1"
    );
    assert_eq!(MARKET.value("avg(days_between(orders.at, shipped_at))"), "6.25");
    assert_eq!(
        MARKET.rows(by(&["dated_by(revenue, shipped_at)"], &["month"])),
        "2026-01-01,10;2026-02-01,40;2026-04-01,250"
    );
}

#[test]
fn ranks_and_limits_apply_within_groups() {
    let top = json!({"metrics": ["revenue"], "groupBy": ["channel", "customer.name"], "within": ["channel"], "limit": 1});
    assert_eq!(MARKET.rows(top), "shop,Ann,250;web,Ann,50");
    let ranks = json!({"metrics": ["revenue", "rank(revenue)"], "groupBy": ["customer.name"], "having": "rank(revenue) <= 2"});
    assert_eq!(MARKET.rows(ranks), "Ann,300,1;Cat,50,2");
    assert_eq!(
        MARKET.rows(json!({"rowsOf": "db.orders", "within": ["customer"], "limit": 1})),
        "6;5;4"
    );
    assert_eq!(MARKET.value("last_total"), "320");
    assert_eq!(MARKET.value("first(revenue by customer)"), "80");
}

#[test]
fn a_metric_can_be_aggregated_again() {
    assert_eq!(MARKET.value("repeat_rate"), "0.6666666666666666");
    assert_eq!(MARKET.value("count(orders by customer having revenue > 45)"), "2");
    let daily = json!({"metrics": ["avg(orders by day)"], "period": {"start": "2026-02-01", "end": "2026-02-11"}});
    assert_eq!(MARKET.rows(daily), "0.2");
}

#[test]
fn values_are_listed_across_relationships() {
    let query = json!({"groupBy": ["orders.channel", "customer.country"]});
    assert_eq!(MARKET.rows(query), "shop,DE;shop,FR;web,DE;web,FR");
}

#[test]
fn every_part_of_a_query_is_read_back() {
    let query = json!({"metrics": ["revenue / orders"], "groupBy": ["customer.region.name", "weekday"],
        "where": "total > 15 and (channel = 'web' or related(visits by customer) >= 2)", "having": "orders >= 1"});
    assert_eq!(
        MARKET.reading(query),
        "revenue divided by orders, by customer region name and weekday, all where total is over 15 and (channel is web \
         or the customer's visits over all time is at least 2) and orders is at least 1, over all time, in UTC time (orders)"
    );
}

#[test]
fn a_label_that_the_query_makes_up_is_not_governed() {
    let is_ad_hoc = |key| MARKET.ask(by(&["revenue"], &[key])).compiled.unwrap().ad_hoc;
    assert!(is_ad_hoc("if(channel = 'web', 'honest', 'fraud')"));
    assert!(!is_ad_hoc("channel = 'web'"));
}

//! Offsets, growth and windows.

use serde_json::{Value, json};

use super::market::MARKET;

fn monthly(metrics: &[&str]) -> Value {
    json!({"metrics": metrics, "grain": "GRAIN_MONTH"})
}

fn during(mut query: Value, start: &str, end: &str) -> Value {
    query["period"] = json!({"start": start, "end": end});
    query
}

/// Without the first column.
fn values(query: Value) -> String {
    let rows = MARKET.rows(query);
    rows.split(';').map(|row| row.split_once(',').unwrap().1).collect::<Vec<_>>().join(";")
}

#[test]
fn a_running_total_goes_on_through_buckets_with_no_rows() {
    assert_eq!(values(monthly(&["revenue", "running_total(revenue)"])), "30,30;60,90;0,90;300,390");
    let since_february = during(
        monthly(&["running_total(revenue)", "cumulative(revenue)"]),
        "2026-02-01",
        "2026-05-01",
    );
    assert_eq!(values(since_february), "60,90;60,90;360,390");
    assert_eq!(
        values(during(monthly(&["running_total(revenue)"]), "2026-01-06", "2026-02-03")),
        "20;60"
    );
    assert_eq!(values(monthly(&["to_date(revenue, quarter)"])), "30;90;90;300");
}

#[test]
fn distinct_counts_stay_right_across_windows() {
    assert_eq!(
        values(monthly(&["cumulative(buyers)", "rolling(buyers, 2 months)"])),
        "2,2;2,2;2,2;3,2"
    );
    assert_eq!(values(monthly(&["rolling(buyers, 27 days)"])), "2;2;2");
}

#[test]
fn a_running_total_outlasts_its_own_table() {
    assert_eq!(values(monthly(&["running_total(revenue) - running_total(cost)"])), "0;45;45;345");
}

#[test]
fn growth_is_on_the_bucket_before_and_reads_the_table_once() {
    let query = monthly(&["revenue", "offset(revenue, 1 month)", "growth(revenue)"]);
    assert_eq!(values(query.clone()), "30,NULL,NULL;60,30,1;0,60,-1;300,0,NULL");
    assert_eq!(MARKET.outline(query), "shift(orders)");
    let by_group = json!({"metrics": ["change(revenue)"], "groupBy": ["channel"]});
    assert_eq!(MARKET.rows(during(by_group, "2026-02-01", "2026-03-01")), "web,50;shop,-20");
}

#[test]
fn a_bucket_that_is_not_whole_has_no_growth() {
    let early = MARKET.at("2026-02-10T00:00:00Z", "UTC");
    assert_eq!(
        early.rows(during(monthly(&["growth(revenue)"]), "2026-02-01", "2026-03-01")),
        "2026-02-01,NULL"
    );
    early.declines(
        during(json!({"metrics": ["growth(revenue)"]}), "2026-02-01", "2026-03-01"),
        "not over",
    );
}

#[test]
fn a_window_with_no_series_ends_with_the_period() {
    assert_eq!(
        MARKET.rows(during(
            json!({"metrics": ["rolling(revenue, 30 days)"]}),
            "2026-02-01",
            "2026-02-06"
        )),
        "80"
    );
    let average = json!({"metrics": ["moving_average(revenue, 2 days)"], "grain": "GRAIN_DAY"});
    assert_eq!(values(during(average, "2026-02-02", "2026-02-05")), "20;30;10");
}

#[test]
fn a_window_around_an_offset_is_the_same_window_at_the_earlier_time() {
    let metrics =
        ["rolling(offset(revenue, 1 month), 2 months)", "cumulative(offset(buyers, 1 month))"];
    assert_eq!(values(monthly(&metrics)), "NULL,2;90,2;60,2");
    let changes =
        monthly(&["running_total(change(revenue))", "moving_average(change(revenue), 2 months)"]);
    assert_eq!(values(during(changes, "2026-02-01", "2026-05-01")), "30,NULL;-30,-15;270,120");
    MARKET.declines(monthly(&["cumulative(change(revenue))"]), "aren't all known");
    for (metric, words) in [
        ("to_date(offset(revenue, 1 month), quarter)", "whole number of its periods"),
        ("rolling(cumulative(revenue), 2 months)", "another window"),
        ("rolling(offset(revenue, 1 month) where weekday(time) = 1, 2 months)", "inside both"),
    ] {
        assert!(MARKET.refusal(monthly(&[metric])).contains(words), "{metric}");
    }
}

/// The orders are few, and begin on 5 January.
#[test]
fn an_earlier_window_that_begins_before_rare_rows_do_is_nothing_to_grow_from() {
    assert_eq!(values(monthly(&["change(rolling(revenue, 2 months))"])), "NULL;NULL;-30;240");
    let running =
        during(monthly(&["growth(running_total(revenue), 2 months)"]), "2026-02-01", "2026-05-01");
    MARKET.declines(running, "aren't all known");
    let rolling = json!({"metrics": ["change(rolling(revenue, 2 months))"]});
    MARKET.declines(during(rolling.clone(), "2026-02-01", "2026-03-01"), "begin on 2026-01-05");
    assert_eq!(MARKET.rows(during(rolling, "2026-03-01", "2026-04-01")), "-30");
}

#[test]
fn an_aggregate_by_time_is_taken_over_the_earlier_buckets_own_days() {
    let best = monthly(&["offset(max(revenue by day), 1 month)", "change(max(revenue by day))"]);
    assert_eq!(values(best), "NULL,NULL;20,20;40,-40;0,250");
    let february = json!({"metrics": ["round(offset(avg(revenue by day), 1 month), 3)"]});
    assert_eq!(MARKET.rows(during(february, "2026-03-01", "2026-04-01")), "2.143");
    assert!(
        MARKET.refusal(monthly(&["offset(avg(revenue by day), 7 days)"])).contains("whole buckets")
    );
}

#[test]
fn a_condition_on_time_must_say_which_time_it_means() {
    let mut query = monthly(&["growth(revenue)"]);
    query["where"] = json!("at >= '2026-02-01'");
    assert!(MARKET.refusal(query).contains("Use `period`"));
    assert_eq!(
        values(monthly(&["running_total(revenue where weekday(time) = 1)"])),
        "10;50;50;300"
    );
}

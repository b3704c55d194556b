//! Comparisons that are like for like, clipped buckets, changes of clocks, and fiscal years.

use serde_json::{Value, json};

use super::case::{Case, case};

const FILE: &str = "table: db.t, time: at, metrics: [{name: total, expr: sum(amount)}]";

/// A row at 08:00 on each day from the start of 2025 to 5 April 2026.
fn daily() -> Case<'static> {
    let case = case(
        "CREATE TABLE db.t ENGINE = MergeTree ORDER BY at AS
        SELECT toDateTime('2025-01-01 08:00:00', 'UTC') + INTERVAL number DAY AS at, 1 AS amount FROM numbers(460)",
    );
    case.described(FILE).at("2026-04-05T12:00:00Z", "UTC")
}

fn period(start: &str, end: &str) -> Value {
    json!({"start": start, "end": end})
}

#[test]
fn an_unfinished_period_is_compared_like_for_like() {
    let case = daily();
    for (current, previous, figures) in [
        (["2026-04-01", "2026-05-01"], ["2026-03-01", "2026-04-01"], "5,5"),
        (["2026-04-01", "2026-04-06"], ["2026-03-01", "2026-04-01"], "5,5"),
        (["2026-04-01", "2026-04-05T12:00:00"], ["2025-04-01", "2025-05-01"], "5,5"),
        (["2026-04-01", "2026-07-01"], ["2026-01-01", "2026-04-01"], "5,5"),
        (["2026-01-01", "2027-01-01"], ["2025-01-01", "2026-01-01"], "95,95"),
        (["2026-04-02", "2026-04-09"], ["2026-03-26", "2026-04-02"], "4,4"),
        (["2026-03-01", "2026-04-01"], ["2026-04-01", "2026-05-01"], "5,5"),
        (["2026-03-01", "2026-04-01"], ["2026-02-01", "2026-03-01"], "31,28"),
    ] {
        let query = json!({"metrics": ["total"], "period": period(current[0], current[1]), "compareTo": period(previous[0], previous[1])});
        assert!(case.rows(query).starts_with(figures), "{current:?} against {previous:?}");
    }
    let months = json!({"metrics": ["total"], "period": period("2026-04-01", "2026-05-01"), "compareTo": period("2026-03-01", "2026-04-01")});
    let text = case.text(months);
    assert!(
        text.contains("from 1 March 2026 until 5 March 2026 12:00")
            && text.contains("like for like"),
        "{text}"
    );

    let days = json!({"metrics": ["total"], "period": period("2026-04-05", "2026-04-06"), "compareTo": period("2026-04-04", "2026-04-05")});
    assert_eq!(case.at("2026-04-05T07:00:00Z", "UTC").rows(days), "0,0,0,NULL");
}

#[test]
fn a_clipped_bucket_is_marked_in_a_series_and_left_out_of_a_ranking() {
    let case = daily();
    let mut weeks = json!({"metrics": ["total"], "period": period("2026-03-01", "2026-04-01"), "grain": "GRAIN_WEEK"});
    let text = case.text(weeks.clone());
    assert!(
        text.contains("| 2026-02-23 (partial) | 1 |") && text.contains("| 2026-03-02 | 7 |"),
        "{text}"
    );

    weeks["order"] = json!({"by": "total", "ascending": true});
    assert!(case.rows(weeks.clone()).ends_with("2026-03-23,7;2026-02-23,1;2026-03-30,2"));
    weeks["limit"] = json!(1);
    assert_eq!(case.rows(weeks.clone()), "2026-03-02,7");
    assert!(case.text(weeks.clone()).contains("leaves out the week from 23 February 2026"));

    // The data begins on a Wednesday, and April is under way.
    weeks["period"] = Value::Null;
    assert_eq!(case.rows(weeks.clone()), "2025-01-06,7");
    weeks["grain"] = json!("GRAIN_MONTH");
    assert_eq!(case.rows(weeks.clone()), "2025-02-01,28");
    weeks["period"] = period("2026-03-28", "2026-04-04");
    case.declines(weeks, "no whole month");
}

#[test]
fn the_two_hours_that_share_a_local_time_are_told_apart() {
    let case = case(
        "CREATE TABLE db.t ENGINE = MergeTree ORDER BY at AS
        SELECT toDateTime('2025-10-25 22:00:00', 'UTC') + number * 60 AS at, 1 AS amount FROM numbers(225)",
    );
    let case = case.described(FILE).at("2025-10-26T01:45:00Z", "Europe/Berlin");
    let mut query = json!({"metrics": ["total"], "period": period("2025-10-26T01:45:00", "2025-10-26T02:45:00+01:00")});
    assert_eq!(case.rows(query.clone()), "120");
    query["grain"] = json!("GRAIN_HOUR");
    assert_eq!(
        case.rows(query),
        "2025-10-26 01:00:00 +0200,15;2025-10-26 02:00:00 +0200,60;2025-10-26 02:00:00 +0100,45"
    );
}

#[test]
fn quarters_and_years_follow_the_fiscal_year_and_say_so() {
    let case = daily().set("fiscal_year_start: 2").described(FILE);
    let series = |grain| json!({"metrics": ["total"], "period": period("2025-02-01", "2026-02-01"), "grain": grain});
    assert_eq!(
        case.rows(series("GRAIN_QUARTER")),
        "2025-02-01,89;2025-05-01,92;2025-08-01,92;2025-11-01,92"
    );
    let text = case.text(series("GRAIN_YEAR"));
    assert!(
        text.contains("| February 2025 to January 2026 | 365 |")
            && text.contains("starts in February"),
        "{text}"
    );
}

#[test]
fn periods_are_cut_where_the_rows_have_come_to() {
    let months = || json!({"metrics": ["total"], "period": period("2026-04-01", "2026-05-01"), "compareTo": period("2026-03-01", "2026-04-01")});
    for (at, rows, figures) in [
        ("toDateTime('2026-03-01 00:30:00', 'UTC') + INTERVAL number HOUR", 35 * 24 + 3, "99,99"),
        ("toDateTime('2026-03-01 00:30:00', 'UTC') + INTERVAL number HOUR", 36 * 24, "120,120"),
        ("toDate('2026-03-01') + number", 36, "5,5"),
        ("toDate('2026-03-01') + number", 34, "3,3"),
    ] {
        let case = case(&format!(
            "CREATE TABLE db.t ENGINE = Memory AS SELECT {at} AS at, 1 AS amount FROM numbers({rows})"
        ));
        let got = case.described(FILE).at("2026-04-05T03:00:00Z", "UTC").rows(months());
        assert!(got.starts_with(figures), "{got} for {rows} of {at}");
    }
}

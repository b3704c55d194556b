//! Charts of compiled queries over the marketplace's context, with made-up rows.

use std::path::Path;
use std::sync::LazyLock;

use plumbline_context::{Context, read_folder};
use plumbline_proto::{Column, Compiled, Receipt, row};
use plumbline_semantic::{Setting, plan};
use serde_json::{Value, json};

static MARKET: LazyLock<Context> = LazyLock::new(|| {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/marketplace/context");
    Context::load(read_folder(&root).unwrap()).unwrap()
});

/// Rows have `|` between cells, and `~` for NULL. It is noon on 15 June 2026, in Berlin's zone.
fn chart(query: Value, rows: &[impl AsRef<str>]) -> Value {
    let setting = Setting { context: &MARKET, domain: "marketplace", timezone: "Europe/Berlin" };
    let compiled = plan(&setting, &serde_json::from_value(query).unwrap()).unwrap().compiled;
    let width = rows[0].as_ref().split('|').count();
    let lines = rows.iter().map(AsRef::as_ref);
    let receipt = Receipt {
        columns: vec![Column::default(); width],
        rows: lines.map(|line| row(line.split('|').map(|it| (it != "~").then_some(it)))).collect(),
        compiled: Some(Compiled { as_of: "2026-06-15T10:00:00Z".into(), ..compiled }),
        ..Receipt::default()
    };
    json!(crate::of_query(&MARKET, &receipt).map(|chart| chart.spec))
}

/// The kind, and the names of the views.
fn kind(spec: &Value) -> String {
    let meta = &spec["usermeta"];
    let views = [meta].into_iter().chain(meta["views"].as_array().unwrap());
    let names: Vec<_> = views.map(|view| view["name"].as_str().unwrap()).collect();
    format!("{}: {}", meta["kind"].as_str().unwrap(), names.join(", "))
}

/// These fields of each mark.
fn marks(spec: &Value, fields: &[&str]) -> Vec<String> {
    let text = |value: &Value| match value {
        Value::String(text) => text.clone(),
        other => other.as_f64().map_or(other.to_string(), |number| number.to_string()),
    };
    let mark = |it: &Value| Vec::from_iter(fields.iter().map(|name| text(&it[name]))).join("|");
    spec["data"]["values"].as_array().unwrap().iter().map(mark).collect()
}

fn month(n: u8) -> Value {
    json!({"start": format!("2026-0{n}-01"), "end": format!("2026-0{}-01", n + 1)})
}

#[test]
fn a_line_breaks_at_a_missing_bucket_and_leaves_a_partial_one_apart() {
    let query = json!({"metrics": ["revenue"], "grain": "GRAIN_MONTH"});
    let rows = ["2026-01-01|1", "2026-02-01|2", "2026-04-01|4", "2026-05-01|5", "2026-06-01|1"];
    let spec = chart(query, &rows);
    assert_eq!(kind(&spec), "series: Line, Bars");
    assert_eq!(
        marks(&spec, &["run", "partial"]),
        ["0|false", "0|false", "3|false", "3|false", "5|true"]
    );
    assert_eq!(spec["encoding"]["x"]["scale"]["domain"][2], "March 2026");
    assert_eq!(spec["encoding"]["y"]["axis"]["title"], "Revenue (USD)");
    assert_eq!(spec["title"]["subtitle"].as_array().unwrap().len(), 2);
}

#[test]
fn a_change_of_clocks_is_neither_a_gap_nor_an_overlap() {
    let query = json!({"metrics": ["orders"], "grain": "GRAIN_HOUR"});
    let spring = chart(query.clone(), &["2026-03-29 01:00:00|1", "2026-03-29 03:00:00|2"]);
    assert_eq!(marks(&spring, &["run"]), ["0", "0"]);
    let autumn = chart(query, &["2025-10-26 02:00:00 +0200|1", "2025-10-26 02:00:00 +0100|2"]);
    assert_eq!(
        marks(&autumn, &["label", "run"]),
        ["2025-10-26 02:00 +0200|0", "2025-10-26 02:00 +0100|0"]
    );
}

#[test]
fn days_that_were_picked_by_their_figures_are_bars_in_the_tables_order() {
    let over = json!([{"metric": "orders", "comparison": "COMPARISON_GREATER", "value": "5"}]);
    for (field, value) in [("order", json!({"by": "orders"})), ("thresholds", over)] {
        let query = json!({"metrics": ["orders"], "grain": "GRAIN_DAY", field: value});
        let spec = chart(query, &["2026-03-09|9", "2026-03-01|7"]);
        assert_eq!(kind(&spec), "ranking: Orders");
        assert_eq!(spec["encoding"]["y"]["scale"]["domain"], json!(["2026-03-09", "2026-03-01"]));
    }
}

#[test]
fn a_ranking_draws_the_metric_that_it_is_ordered_by_and_says_what_it_leaves_out() {
    let query = json!({"metrics": ["orders", "revenue"], "groupBy": ["channel"], "order": {"by": "revenue"}});
    let spec = chart(query, &Vec::from_iter((0..50).map(|n| format!("c{n}|1|{}", 1000 - n))));
    assert_eq!(kind(&spec), "ranking: Revenue, Orders");
    assert_eq!(marks(&spec, &["label", "value", "text"])[0], "c0|1000|$1,000.00");
    assert_eq!(spec["title"]["subtitle"], json!(["The first 40 of 50 rows."]));
}

#[test]
fn groups_that_look_alike_stay_apart_and_an_infinite_figure_has_no_bar() {
    let query = json!({"metrics": ["average_rating"], "groupBy": ["channel"]});
    assert_eq!(
        marks(&chart(query, &["(none)|inf", "~|2"]), &["label", "value", "text"]),
        ["(none)|null|infinite", "(none) (2)|2|2"]
    );
}

#[test]
fn a_comparison_shows_both_periods_and_drivers_show_the_change() {
    let mut query = json!({"metrics": ["orders"], "period": month(5), "compareTo": month(4)});
    let whole = chart(query.clone(), &["90|120|-30|-0.25"]);
    assert_eq!(marks(&whole, &["label", "value"]), ["April 2026|120", "May 2026|90"]);

    query["groupBy"] = json!(["channel"]);
    let grouped = chart(query.clone(), &["ads|90|120|-30|-0.25"]);
    assert_eq!(kind(&grouped), "comparison: Both periods, Change");
    assert_eq!(marks(&grouped, &["series", "value"]), ["April 2026|120", "May 2026|90"]);

    query["drivers"] = json!(true);
    let drivers = chart(query, &["ads|90|120|-30|-0.25|1.5", "mail|20|10|10|1|-0.5"]);
    assert_eq!(kind(&drivers), "contribution: Change, Both periods");
    assert_eq!(marks(&drivers, &["text", "direction"]), ["-30|down", "+10|up"]);
}

#[test]
fn shares_are_percentages_and_only_a_whole_is_a_pie() {
    let query = json!({"metrics": ["orders"], "groupBy": ["channel"], "share": true});
    let spec = chart(query.clone(), &["ads|3|0.75", "mail|1|0.25"]);
    assert_eq!(kind(&spec), "share: Share, Pie, Orders");
    assert_eq!(marks(&spec, &["text"]), ["75.0%", "25.0%"]);
    assert_eq!(spec["layer"][0]["encoding"]["x"]["axis"]["format"], "~%");
    assert_eq!(kind(&chart(query, &["ads|3|0.5", "mail|1|0.25"])), "share: Share, Orders");
}

#[test]
fn metrics_share_an_axis_only_if_they_share_a_unit() {
    let of = |other| {
        let query = json!({"metrics": ["revenue", other], "grain": "GRAIN_DAY"});
        kind(&chart(query, &["2026-03-01|1|2", "2026-03-02|3|4"]))
    };
    assert_eq!(of("commission"), "series: Together, Revenue, Commission");
    assert_eq!(of("orders"), "series: Revenue, Orders");
}

#[test]
fn a_funnel_has_a_bar_for_each_step() {
    let steps = ["sessions", "sessions, cart_sessions", "sessions, cart_sessions, cart_sessions"];
    let metrics = steps.map(|steps| format!("funnel({steps}, 7 days by member)"));
    let spec = chart(json!({"metrics": metrics}), &["100|40|10"]);
    assert_eq!(kind(&spec), "funnel: Funnel");
    assert_eq!(marks(&spec, &["label", "value"])[..2], ["1. Sessions|100", "2. Cart sessions|40"]);
}

#[test]
fn cohorts_are_a_grid_by_their_age() {
    let first = "first_time(orders by buyer)";
    let keys = [format!("month({first})"), format!("months_between({first}, time)")];
    let rows = ["2026-01-01|10|1", "2026-01-01|2|3", "2026-02-01|2|4"];
    let spec = chart(json!({"metrics": ["active_buyers"], "groupBy": keys}), &rows);
    assert_eq!(kind(&spec), "cohort: Grid");
    assert_eq!(spec["encoding"]["x"]["scale"]["domain"], json!(["2", "10"]));

    let metrics =
        ["1 month", "2 months"].map(|it| format!("retention(orders, orders, {it} by buyer)"));
    let query = json!({"metrics": metrics, "grain": "GRAIN_MONTH"});
    let spec = chart(query, &["2026-01-01|0.5|0.25", "2026-02-01|0.4|~"]);
    assert_eq!(marks(&spec, &["label", "series", "text"])[2], "January 2026|2 months later|25.0%");
}

#[test]
fn one_figure_and_a_list_of_rows_have_no_chart() {
    assert!(chart(json!({"metrics": ["orders"]}), &["1"]).is_null());
    assert!(chart(json!({"rowsOf": "market.orders"}), &["1|2", "3|4"]).is_null());
}

//! Exactness, odd types, listed rows, pruning, and the statements beside the main one.

use plumbline_context::WeekStart;
use plumbline_proto::ValueLookup;
use serde_json::{Value, json};

use super::*;
use crate::{FactSource, look_up};

fn rows(json: Value) -> String {
    brief(&cells_of(&run(json)))
}

fn failure(json: Value) -> String {
    try_run(&shop("UTC"), &query(json), &[]).unwrap_err().message
}

fn only(dimension: &str, value: &str) -> Value {
    json!([{"dimension": dimension, "values": [value]}])
}

#[test]
fn amounts_keep_every_digit() {
    let exact = "12345679901.123456789012345679";
    assert_eq!(rows(json!({"metrics": ["coins"]})), exact);
    assert_eq!(rows(json!({"metrics": ["scaled"], "filters": only("kind", "coin")})), exact);
    assert_eq!(rows(json!({"metrics": ["coins", "things"]})), format!("{exact},4"));
}

#[test]
fn an_amount_is_unknown_without_decimals_and_fails_rather_than_wraps() {
    let unlisted = json!({"metrics": ["scaled"], "filters": only("kind", "unlisted")});
    assert!(failure(unlisted).contains("their decimals are not known"));
    assert!(failure(json!({"metrics": ["scaled"]})).contains("scaled is out of range"));
}

#[test]
fn filters_fit_their_column() {
    for (dimension, value, count) in [
        ("id", "9007199254740993", "1"),
        ("id", "9007199254740992", "0"),
        ("big", "1000000000000000000001", "1"),
        ("big", "1000000000000000000000", "0"),
        ("flag", "TRUE", "1"),
        ("flag", "0", "3"),
        ("flag", "7", "0"),
        ("größe", "ÜNÏ", "2"),
        ("kind", "co\nin\0?{a:String}", "0"),
        ("store", "north", "2"),
    ] {
        let got = rows(json!({"metrics": ["things"], "filters": only(dimension, value)}));
        assert_eq!(got, count, "{dimension} = {value}");
    }
    assert_eq!(rows(json!({"metrics": ["things"], "segments": ["tagged"]})), "2");
}

#[test]
fn a_join_reads_the_latest_revision_and_can_lead_to_another() {
    let wanted =
        brief(&select("SELECT at, region, 1 FROM shop.truth WHERE id IN (2, 3, 4) ORDER BY at"));
    let got = rows(json!({"metrics": ["things"], "groupBy": ["sold_at", "sold_in"]}));
    assert_eq!(got, wanted + ";NULL,NULL,1");
    let plan = plan(&shop("UTC"), &query(json!({"metrics": ["things"], "groupBy": ["sold_in"]})));
    assert_eq!(plan.unwrap().tables, ["shop.odd", "shop.revised", "shop.stores"]);
}

#[test]
fn a_threshold_is_compared_exactly() {
    let test = json!([{"metric": "price", "comparison": "COMPARISON_EQUAL", "value": "0.30"}]);
    assert_eq!(
        rows(json!({"metrics": ["price"], "groupBy": ["kind"], "thresholds": test})),
        "coin,0.3"
    );
}

#[test]
fn a_date_is_the_same_day_in_every_zone() {
    let march = query(
        json!({"metrics": ["things"], "period": {"start": "2026-03-01"}, "grain": "GRAIN_DAY"}),
    );
    for zone in ["America/New_York", "Asia/Tokyo"] {
        assert_eq!(brief(&cells_of(&run_with(&shop(zone), &march, &[]))), "2026-03-01,1");
    }
}

#[test]
fn buckets_reach_before_1970() {
    let births = |grain| {
        rows(json!({"metrics": ["births"], "grain": grain, "period": {"end": "1960-01-01"}}))
    };
    assert_eq!(births("GRAIN_WEEK"), "1955-05-16,1;1955-05-30,1");
    assert_eq!(births("GRAIN_QUARTER"), "1955-04-01,2");
}

#[test]
fn weeks_can_start_on_sunday() {
    let mut context = SHOP.clone();
    context.settings.week_start = WeekStart::Sunday;
    let weeks = |metric| {
        let query = query(json!({"metrics": [metric], "grain": "GRAIN_WEEK", "limit": 2}));
        brief(&cells_of(&run_with(&Setting { context: &context, ..shop("UTC") }, &query, &[])))
    };
    assert_eq!(weeks("things"), "2026-02-22,3;2026-03-01,1");
    assert_eq!(weeks("births"), "1955-05-15,1;1955-05-29,1");
}

#[test]
fn a_time_that_is_too_coarse_or_no_time_at_all_is_refused() {
    assert!(failure(json!({"metrics": ["things"], "grain": "GRAIN_HOUR"})).contains("whole days"));
    let afternoon = json!({"start": "2026-02-28T12:00:00"});
    assert!(failure(json!({"metrics": ["things"], "period": afternoon})).contains("whole days"));
    assert!(
        failure(json!({"metrics": ["stamped"], "grain": "GRAIN_DAY"})).contains("must convert")
    );
}

#[test]
fn an_unknown_aggregate_keeps_its_filter_beside_other_metrics() {
    assert_eq!(rows(json!({"metrics": ["bits"]})), "9007199254740995");
    let things = rows(json!({"metrics": ["things"]}));
    assert_eq!(rows(json!({"metrics": ["bits", "things"]})), format!("9007199254740995,{things}"));
}

#[test]
fn a_metric_is_never_added_up_across_its_per() {
    assert_eq!(rows(json!({"metrics": ["price_each"], "limit": 2})), "spam,0.7;coin,0.3");
    assert_eq!(rows(json!({"metrics": ["price_each"], "filters": only("kind", "coin")})), "0.3");
    let shares = json!({"metrics": ["price_each"], "groupBy": ["flag"], "share": true, "limit": 1});
    assert_eq!(rows(shares), "false,spam,0.7,1");
}

#[test]
fn drivers_rank_by_the_size_of_their_change() {
    let got = rows(json!({
        "metrics": ["things"], "groupBy": ["kind"], "drivers": true, "limit": 2,
        "period": {"start": "2026-03-01"}, "compareTo": {"end": "2026-03-01"},
    }));
    assert_eq!(got, "spam,0,1,-1,-1,0.5;unlisted,0,1,-1,-1,0.5");
}

#[test]
fn with_only_a_grain_a_share_is_of_the_whole_period() {
    let got = rows(json!({"metrics": ["things"], "grain": "GRAIN_MONTH", "share": true}));
    assert_eq!(got, "2026-02-01,3,0.75;2026-03-01,1,0.25");
}

#[test]
fn the_rows_behind_a_figure_are_those_that_count() {
    let wanted = select(
        "SELECT id FROM shop.truth WHERE status = 'paid' AND region = 'south' AND at >= '2026-03-01'
         ORDER BY revenue DESC LIMIT 5",
    );
    for table in ["shop.plain", "shop.replacing", "shop.revised", "shop.lines"] {
        let receipt = run(json!({
            "rowsOf": table, "metrics": ["revenue"], "filters": only("region", "south"),
            "period": {"start": "2026-03-01"}, "order": {"by": "revenue"}, "limit": 5,
        }));
        let ids: Cells = cells_of(&receipt).iter().map(|row| row[..1].to_vec()).collect();
        assert_eq!(ids, wanted, "{table}");
        assert!(receipt.columns.iter().all(|column| !column.name.contains("outlet")));
    }
}

#[test]
fn a_period_and_a_key_prune_parts() {
    let table = "plain";
    let february = json!({"start": "2026-02-02", "end": "2026-02-20"});
    let mut json = json!({"metrics": [format!("shop.{table}.mean")], "groupBy": ["region"], "period": february});
    let parts = |json: &Value| {
        let plan = compiled(&shop("America/New_York"), &query(json.clone())).unwrap();
        let estimates = select(&format!("EXPLAIN ESTIMATE {}", plan.sql));
        let own = estimates.iter().find(|row| row[1].as_deref() == Some(table));
        own.map_or("0".to_owned(), |row| row[2].clone().unwrap())
    };
    assert_eq!(parts(&json), "1");
    json["compareTo"] = json!({"start": "2026-04-02"});
    assert_eq!(parts(&json), "2");
    json["filters"] = only("store", "9");
    assert_eq!(parts(&json), "0");
}

#[test]
fn coverage_is_the_first_and_last_instant() {
    assert_eq!(coverage(&shop("UTC"), "shop.stores"), None);
    let coverage = |table| coverage(&shop("America/New_York"), table).unwrap();
    assert_eq!(coverage("shop.odd"), "2026-02-27T05:00:00Z,2026-03-01T05:00:00Z");
    let wanted = brief(&select("SELECT min(at), max(at) FROM shop.truth"));
    for table in ["shop.plain", "shop.replacing", "shop.lines"] {
        assert_eq!(coverage(table).replace('T', " ").replace('Z', ""), wanted);
    }
}

#[test]
fn a_look_up_finds_values_as_they_are_stored() {
    let lookup = ValueLookup {
        table: "shop.revised".into(),
        dimensions: ["region", "buyer", "status", "store"].map(String::from).into(),
        phrases: ["O'Hare\\", "0XAB", "Open", "4", "refunden", "nothing", ""]
            .map(String::from)
            .into(),
    };
    let facts = RUNTIME.block_on(reader(&shop("UTC")).facts("shop.revised")).unwrap();
    assert_eq!(
        brief(&cells_of(&look_up(&facts, &lookup))),
        "buyer,0XAB,0xAB,exact;buyer,0XAB,0xab,exact;region,O'Hare\\,o'hare\\,exact;\
         status,Open,open,exact;store,4,4,exact;status,refunden,refunded,near"
    );
}

#[test]
fn checks_find_what_is_wrong() {
    let checks = checked(&shop("UTC"), "shop.odd").into_iter();
    let statements = checks.filter(|(_, outcome)| outcome.starts_with(['0', '1']));
    let outcomes = statements.map(|(check, outcome)| format!("{check}: {outcome}"));
    let wanted = [
        "one row for each id: 1,repeated keys: 0",
        "join store finds at most one row: 0,repeated keys: 1",
        "join sale finds at most one row: 1,repeated keys: 0",
        "join seller finds at most one row: 0,repeated keys: 1",
        "decimals is never NULL: 0,rows with NULL: 1",
        "price is at least 0 and at most 0.7: 1,rows out of bounds: 0",
        "things is at least 5: 0,found 4",
        "things reconciles with shop.plain.sales: 0,4 against 1500",
    ];
    assert_eq!(outcomes.collect::<Vec<_>>(), wanted);
}

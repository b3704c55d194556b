//! The ways in which a table stores its time.

use serde_json::{Value, json};

use super::case::case;
use crate::Severity;

fn file(time: &str) -> String {
    format!("table: db.t, time: \"{time}\", metrics: [{{name: events, expr: count()}}]")
}

fn series(start: &str, end: &str, grain: &str) -> Value {
    json!({"metrics": ["events"], "period": {"start": start, "end": end}, "grain": grain})
}

#[test]
fn a_number_is_read_as_the_time_that_its_size_shows() {
    for stored in [
        "toYYYYMMDD(at)",
        "toUInt64(toYYYYMMDDhhmmss(at))",
        "toUInt32(at)",
        "toInt64(at) * 1000",
        "toUInt64(at) * 1000000",
        "toInt64(at) * 1000000000",
    ] {
        let case = case(&format!(
            "CREATE TABLE db.t ENGINE = MergeTree PARTITION BY n ORDER BY n AS
            SELECT assumeNotNull({stored}) AS n, 1 AS one FROM (SELECT toDateTime(arrayJoin(['2026-03-20 10:00:00', '2026-05-02 10:00:00']), 'UTC') AS at)"
        ));
        for time in ["n", "toDateTime(n)", "toDate(n)", "toDateTime(n, 'UTC')"] {
            let case = case.described(&file(time).replace("count()", "sum(one)"));
            assert_eq!(
                case.rows(json!({"metrics": ["events"], "grain": "GRAIN_MONTH"})),
                "2026-03-01,1;2026-05-01,1",
                "{time} of {stored}"
            );
            assert_eq!(case.rows(series("2026-05-02", "2026-05-03", "GRAIN_DAY")), "2026-05-02,1");
            assert_eq!(
                case.parts_read(series("2026-05-02", "2026-05-03", "GRAIN_DAY")),
                "1",
                "{time} of {stored}"
            );
        }
        let is_misread =
            case.described(&file("toDateTime(n)")).findings(Severity::Warning).contains("misreads");
        assert_eq!(is_misread, stored != "toUInt32(at)");
    }
}

#[test]
fn times_in_mixed_or_unknown_units_are_declined() {
    let stored = |values: &str| {
        case(&format!("CREATE TABLE db.t ENGINE = Memory AS SELECT arrayJoin([{values}]) AS n"))
    };
    let by_day = || json!({"metrics": ["events"], "grain": "GRAIN_DAY"});
    stored("1780000000, 1780000000000")
        .described(&file("toDateTime(n)"))
        .declines(by_day(), "different units");
    stored("7, 9").described(&file("n")).declines(by_day(), "YYYYMMDDToDate(n)");
}

#[test]
fn a_date_beside_its_timestamp_gives_the_askers_days_and_still_prunes() {
    let case = case(
        "CREATE TABLE db.t (event_date Date, event_time DateTime('UTC')) ENGINE = MergeTree PARTITION BY event_date ORDER BY tuple();
        INSERT INTO db.t SELECT toDate(at), toDateTime('2026-03-01 03:00:00', 'UTC') + INTERVAL number DAY AS at FROM numbers(20);
        INSERT INTO db.t VALUES ('2026-03-11', '2026-03-11 02:00:00')",
    );
    for time in ["event_date", "event_time", "toDate(event_time)"] {
        let case = case.described(&file(time)).at("2026-06-01T00:00:00Z", "America/Denver");
        assert_eq!(
            case.rows(series("2026-03-10", "2026-03-12", "GRAIN_DAY")),
            "2026-03-10,2;2026-03-11,1",
            "{time}"
        );
        let parts: u32 =
            case.parts_read(series("2026-03-10", "2026-03-12", "GRAIN_DAY")).parse().unwrap();
        assert!(parts <= 5, "{time} reads {parts} parts");
    }
}

#[test]
fn days_that_are_only_dates_are_not_labelled_with_the_askers_zone() {
    let case = case("CREATE TABLE db.t ENGINE = Memory AS SELECT toDate('2026-03-10') AS booked");
    let case = case.described(&file("booked")).at("2026-06-01T00:00:00Z", "America/Denver");
    let reading =
        case.ask(series("2026-03-10", "2026-03-12", "GRAIN_DAY")).compiled.unwrap().reading;
    assert!(!reading.contains("Denver"), "{reading}");
}

#[test]
fn a_rollup_answers_only_for_whole_steps_of_its_own() {
    let monthly = case(
        "CREATE TABLE db.t ENGINE = Memory AS SELECT toDate('2026-01-01') + INTERVAL number MONTH AS month FROM numbers(4)",
    );
    let monthly = monthly.described(&file("month"));
    assert_eq!(monthly.rows(series("2026-01-01", "2026-04-01", "GRAIN_QUARTER")), "2026-01-01,3");
    monthly.declines(series("2026-02-01", "2026-02-08", "GRAIN_UNSPECIFIED"), "whole months");
    monthly.declines(series("2026-02-01", "2026-03-01", "GRAIN_DAY"), "whole months");

    let hourly = case(
        "CREATE TABLE db.t ENGINE = Memory AS SELECT toDateTime('2026-01-01', 'UTC') + number * 3600 AS hour FROM numbers(72)",
    );
    let (hourly, day) =
        (hourly.described(&file("hour")), series("2026-01-02", "2026-01-03", "GRAIN_UNSPECIFIED"));
    assert_eq!(hourly.at("2026-06-01T00:00:00Z", "Europe/Paris").rows(day.clone()), "24");
    hourly.at("2026-06-01T00:00:00Z", "Asia/Kolkata").declines(day, "whole hours");
}

#[test]
fn years_before_1970_are_answered() {
    let case = case(
        "CREATE TABLE db.t ENGINE = Memory AS SELECT toDateTime64(arrayJoin(['1968-05-01', '1970-01-01']), 0, 'UTC') AS at",
    );
    assert_eq!(
        case.described(&file("at")).rows(series("1968-01-01", "1969-01-01", "GRAIN_MONTH")),
        "1968-05-01,1"
    );
}

#[test]
fn a_day_is_the_askers_or_the_same_everywhere_however_it_is_written() {
    for (stored, engine, time) in [
        ("'2026-05-10'", "Memory", "parseDateTimeBestEffort(n)"),
        ("'20260510'", "Memory", "toDateTime(toUInt32(n))"),
        ("20260510", "Memory", "CAST(n AS DateTime)"),
        ("20260510", "Memory", "n::DateTime"),
        ("toFloat64(toDateTime('2026-05-10 20:00:00', 'UTC')) * 1000", "Memory", "toDateTime(n)"),
        ("toDateTime('2026-05-10 20:00:00', 'UTC')", "Memory", "toStartOfDay(n)"),
        ("toDateTime('2026-05-10', 'UTC')", "SummingMergeTree ORDER BY n", "n"),
    ] {
        let case =
            case(&format!("CREATE TABLE db.t ENGINE = {engine} AS SELECT {stored} AS n, 1 AS one"));
        let case = case
            .described(&file(time).replace("count()", "sum(one)"))
            .at("2026-06-01T00:00:00Z", "America/Denver");
        assert_eq!(
            case.rows(series("2026-05-10", "2026-05-11", "GRAIN_DAY")),
            "2026-05-10,1",
            "{time} of {stored}"
        );
    }
}

#[test]
fn a_metric_named_for_an_event_is_not_dated_by_another() {
    let case = case(
        "CREATE TABLE db.t ENGINE = Memory AS SELECT toDate('2026-01-05') AS joined, toNullable(toDate('2026-05-05')) AS cancelled_at",
    );
    let file = |more: &str| {
        format!(
            "table: db.t, time: joined, metrics: [{{name: cancellations, expr: count(cancelled_at), {more}}}]"
        )
    };
    let may = || json!({"metrics": ["cancellations"], "period": {"start": "2026-05-01"}});
    case.described(&file("")).declines(may(), "`time: cancelled_at`");
    assert_eq!(case.described(&file("time: cancelled_at")).rows(may()), "1");
}

#[test]
fn a_filled_metric_that_is_moved_and_grouped_has_one_row_for_each_empty_bucket() {
    let case = case(
        "CREATE TABLE db.t (at Date, k String, x UInt8) ENGINE = Memory;
         INSERT INTO db.t VALUES ('2026-01-01', 'a', 1), ('2026-01-02', 'b', 2), ('2026-01-06', 'a', 4), ('2026-01-09', 'b', 8)",
    )
    .described("table: db.t, time: at, dimensions: [{name: k}], metrics: [{name: m, expr: sum(x), fill: true}]");
    let days_and_keys = |metric: &str| {
        let receipt = case.ask(json!({
            "metrics": [metric], "groupBy": ["k"], "grain": "GRAIN_DAY",
            "period": {"start": "2026-01-02", "end": "2026-01-07"},
        }));
        let shown = |row: Vec<Option<String>>| match &row[..] {
            [Some(day), Some(key), Some(value)] => format!("{}{key}{value}", &day[9..]),
            [Some(day), None, _] => format!("{}-", &day[9..]),
            _ => panic!("{row:?}"),
        };
        let mut rows = Vec::from_iter(super::cells_of(&receipt).into_iter().map(shown));
        rows.sort();
        rows.join(" ")
    };
    assert_eq!(days_and_keys("offset(m, 1 day)"), "2a1 3b2 4- 5- 6-");
    assert_eq!(days_and_keys("rolling(m, 2 days)"), "2a1 2b2 3b2 4- 5- 6a4");
}

//! Offsets and windows in a calendar's own periods, against plain SQL over the same rows.

use std::sync::LazyLock;

use serde_json::{Value, json};

use super::case::{Case, case};

/// A 4-4-5 retail calendar. It begins in the last weeks of 2022, and 2024 has a 53rd week.
const TABLES: &str = "
CREATE TABLE db.dates (day Date, year_no UInt16, day_no Int16, week_no UInt8, month_no UInt8) ENGINE = MergeTree ORDER BY day;
INSERT INTO db.dates SELECT toDate('2022-12-12') + number AS day,
    multiIf(day < '2023-01-02', 2022, day < '2024-01-01', 2023, day < '2025-01-06', 2024, day < '2026-01-05', 2025, 2026) AS year_no,
    day - toDate(['2022-01-03', '2023-01-02', '2024-01-01', '2025-01-06', '2026-01-05'][year_no - 2021]) AS day_no,
    intDiv(day_no, 7) + 1 AS week_no,
    least(12, intDiv(week_no - 1, 13) * 3 + least(intDiv((week_no - 1) % 13, 4), 2) + 1) FROM numbers(1484);
CREATE TABLE db.sales (at DateTime('UTC'), buyer UInt8, shop String, total UInt32) ENGINE = MergeTree PARTITION BY toYYYYMM(at) ORDER BY at;
INSERT INTO db.sales SELECT toDateTime('2022-12-12 00:00:00', 'UTC') + number * 28800, cityHash64(number) % 90,
    ['a', 'b'][number % 2 + 1], cityHash64(number, 1) % 100 FROM numbers(3 * 940);
CREATE TABLE db.gaps (day Date, term UInt8) ENGINE = MergeTree ORDER BY day;
INSERT INTO db.gaps VALUES ('2024-01-01', 1), ('2024-01-03', 2)";

const FILES: &str = "
table: db.sales, time: at, dimensions: [{name: shop}], metrics: [{name: revenue, expr: sum(total)}, {name: buyers, expr: uniqExact(buyer)}]
--- table: db.dates, time: day, calendar: {grain: day, periods: [retail_year, retail_month, retail_week]},
    dimensions: [{name: retail_year, expr: year_no}, {name: retail_month, expr: year_no * 100 + month_no}, {name: retail_week, expr: week_no}]
--- table: db.gaps, time: day, dimensions: [{name: term}], calendar: {grain: day, periods: [term]}";

static RETAIL: LazyLock<Case<'static>> = LazyLock::new(|| case(TABLES).described(FILES));

fn query(metrics: &[&str], keys: &[&str], [start, end]: [&str; 2]) -> Value {
    let period = json!({"start": start, "end": end});
    json!({"metrics": metrics, "groupBy": keys, "period": period})
}

/// The last column, with the rows in the order of their keys.
#[track_caller]
fn series(metric: &str, keys: &[&str], period: [&str; 2]) -> Vec<String> {
    let rows = RETAIL.rows(query(&[metric], keys, period));
    let mut rows: Vec<_> =
        rows.split(';').map(|row| row.rsplit_once(',').unwrap_or(("", row))).collect();
    rows.sort_by_key(|(keys, _)| {
        keys.split(',').map(|it| format!("{it:0>10}")).collect::<Vec<_>>()
    });
    rows.into_iter().map(|it| it.1.to_owned()).collect()
}

fn plain(aggregate: &str, condition: &str) -> String {
    let sql = format!(
        "SELECT {aggregate} FROM db.sales JOIN db.dates ON toDate(at) = day WHERE {condition}"
    );
    super::select(&sql.replace("db.", &format!("{}.", RETAIL.database)))[0][0].clone().unwrap()
}

fn revenue(condition: &str) -> String {
    plain("sum(total)", condition)
}

const NULL: &str = "NULL";

#[test]
fn a_period_is_set_against_the_whole_of_an_earlier_one_whatever_their_lengths() {
    let spring = ["2024-02-26", "2024-04-29"];
    let month = |number| format!("year_no = 2024 AND month_no = {number}");
    assert_eq!(
        series("offset(revenue, 1 retail_month)", &["retail_month"], spring),
        [2, 3].map(|it| revenue(&month(it)))
    );
    assert_eq!(
        series("offset(buyers, -2 retail_months)", &["retail_year", "retail_month"], spring),
        [5, 6].map(|it| plain("uniqExact(buyer)", &month(it)))
    );
    let change = |it| format!("sumIf(total, month_no = {it}) - sumIf(total, month_no = {it} - 1)");
    assert_eq!(
        series("change(revenue)", &["retail_month", "shop"], spring),
        [(3, 'a'), (3, 'b'), (4, 'a'), (4, 'b')]
            .map(|(it, shop)| plain(&change(it), &format!("year_no = 2024 AND shop = '{shop}'")))
    );
    assert_eq!(
        series("offset(revenue, 1 retail_month)", &[], ["2024-04-01", "2024-04-29"]),
        [revenue(&month(3))]
    );
    let reading = RETAIL.reading(query(&["growth(revenue)"], &["retail_month"], spring));
    assert!(reading.contains("on 1 retail month earlier"), "{reading}");
    assert_eq!(
        RETAIL.parts_read(query(
            &["offset(revenue, 1 retail_month)"],
            &["day"],
            ["2024-03-04", "2024-03-06"]
        )),
        "2"
    );
}

#[test]
fn weeks_and_days_are_set_against_those_at_the_same_place_and_a_53rd_week_has_none() {
    let (metric, turn) = ("offset(revenue, 1 retail_year)", ["2024-12-23", "2025-01-13"]);
    let weeks = [
        revenue("year_no = 2023 AND week_no = 52"),
        NULL.into(),
        revenue("year_no = 2024 AND week_no = 1"),
    ];
    let beside = format!("{metric} + 0 * revenue");
    assert_eq!(series(&beside, &["retail_year", "retail_week"], turn), weeks);
    assert_eq!(series(&beside, &["week"], turn), weeks);
    let days = series(&beside, &["day"], ["2024-12-29", "2025-01-07"]);
    assert_eq!(
        [&days[0], &days[8]],
        [&revenue("day = '2023-12-31'"), &revenue("day = '2024-01-01'")]
    );
    assert_eq!(days[1..8], [NULL; 7]);
    assert_eq!(
        series(metric, &[], ["2025-01-08", "2025-01-10"]),
        [revenue("day IN ('2024-01-03', '2024-01-04')")]
    );
    RETAIL.declines(query(&[metric], &[], turn), "has no retail year");
    RETAIL.declines(query(&[metric], &["month"], turn), "don't line up");
    RETAIL.declines(query(&[metric], &["weekday"], turn), "don't line up");
}

#[test]
fn a_period_that_the_calendar_the_query_or_the_rows_cut_short_has_no_growth() {
    let years = series("change(revenue)", &["retail_year"], ["2022-01-01", "2027-01-01"]);
    let change = plain("sumIf(total, year_no = 2024) - sumIf(total, year_no = 2023)", "1");
    assert_eq!(years, [NULL, NULL, &change, NULL]);
    assert_eq!(series("change(revenue)", &["retail_month"], ["2024-03-01", "2024-04-01"]), [NULL]);
    RETAIL.declines(
        query(&["offset(revenue, 1 term)"], &["day"], ["2024-01-01", "2024-01-04"]),
        "lacks some days",
    );
}

#[test]
fn windows_end_with_each_period_and_can_start_with_one() {
    let spring = ["2024-02-26", "2024-04-29"];
    let up_to = |first, last| format!("year_no = 2024 AND month_no BETWEEN {first} AND {last}");
    assert_eq!(
        series("running_total(revenue)", &["retail_month"], spring),
        [3, 4].map(|it| revenue(&up_to(3, it)))
    );
    assert_eq!(
        series("to_date(revenue, retail_year)", &["retail_month"], spring),
        [3, 4].map(|it| revenue(&up_to(1, it)))
    );
    assert_eq!(
        series("to_date(buyers, retail_month)", &["day"], ["2024-03-31", "2024-04-02"]),
        [up_to(3, 3), "day = '2024-04-01'".into()].map(|it| plain("uniqExact(buyer)", &it))
    );
    assert_eq!(series("to_date(revenue, retail_year)", &[], spring), [revenue(&up_to(1, 4))]);
    for metric in [
        "offset(to_date(revenue, retail_year), 1 retail_year)",
        "to_date(offset(revenue, 1 retail_year), retail_year)",
    ] {
        let days = [1, 2].map(|last| revenue(&format!("year_no = 2024 AND day_no <= {last}")));
        assert_eq!(series(metric, &["day"], ["2025-01-07", "2025-01-09"]), days);
    }
    let two_years =
        query(&["running_total(revenue)"], &["retail_week"], ["2023-01-02", "2025-01-06"]);
    assert!(RETAIL.refusal(two_years).contains("several periods"));
}

#[test]
fn with_a_time_spine_days_are_paired_as_in_metricflow() {
    let spine =
        case(TABLES).described(&FILES.replace("retail_week]}", "retail_week], time_spine: true}"));
    let rows = |keys| {
        spine.rows(query(&["offset(revenue, 1 retail_year)"], keys, ["2025-02-01", "2025-03-01"]))
    };
    assert_eq!(
        rows(&["month"]),
        format!("2025-02-01,{}", revenue("day BETWEEN '2024-01-27' AND '2024-02-23'"))
    );
    assert_eq!(rows(&["retail_year"]), format!("2025,{}", revenue("year_no = 2024")));
}

/// The rows begin on 12 December 2022.
#[test]
fn an_earlier_window_that_begins_before_daily_rows_do_is_nothing_to_grow_from() {
    let turn = ["2023-12-01", "2024-02-01"];
    let january =
        plain("sumIf(total, toYYYYMM(at) = 202401) - sumIf(total, toYYYYMM(at) = 202301)", "1");
    assert_eq!(
        series("change(to_date(revenue, year), 1 year)", &["month"], turn),
        [NULL, &january]
    );
    assert_eq!(
        series("change(rolling(revenue, 2 months), 1 year)", &["month"], turn),
        [NULL, NULL]
    );
    assert_eq!(
        series(
            "change(to_date(revenue, retail_year), 1 year)",
            &["day"],
            ["2023-12-20", "2023-12-21"]
        ),
        [NULL]
    );
    RETAIL.declines(
        query(&["growth(running_total(revenue), 1 year)"], &["month"], turn),
        "aren't all known",
    );
    RETAIL.declines(
        query(&["growth(to_date(revenue, year), 1 year)"], &[], ["2023-12-20", "2023-12-21"]),
        "begin on 2022-12-12",
    );
}

/// What is left of its first month is longer than many whole ones.
#[test]
fn nothing_is_set_against_the_period_in_which_a_calendar_begins() {
    let late = "table: db.dates, filter: \"day >= '2023-03-01'\",";
    let cut = case(TABLES).described(&FILES.replace("table: db.dates,", late));
    let rows = cut.rows(query(
        &["offset(revenue, 1 retail_month) + 0 * revenue"],
        &["retail_month"],
        ["2023-04-03", "2023-05-29"],
    ));
    assert_eq!(rows, format!("202304,NULL;202305,{}", revenue("year_no = 2023 AND month_no = 4")));
}

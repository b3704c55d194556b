//! Explanations of planted changes, and watches over a generated year. `SEED` plants others.

use fastrand::Rng;
use jiff::ToSpan;
use jiff::civil::{Date, date};
use plumbline_proto::{ChangeFinding, Error, Receipt};
use serde_json::{Value, json};

use super::case::{Case, case};
use super::{NOW, RUNTIME, query};
use crate::analysis::{Series, UNUSUAL};

const TABLES: &str = "table: db.visits, time: at, joins: [{name: shop, table: db.stores, on: {store: id}}],
    dimensions: [{name: country}, {name: channel}, {name: device}],
    caveats: [{text: The app was down., from: 2026-11-03, to: 2026-11-04, metrics: [people]}],
    metrics: [{name: revenue, expr: sum(spent), unit: EUR}, {name: visits, expr: count()}, {name: people, expr: uniqExact(person)},
      {name: sales, expr: countIf(bought)}, {name: conversion, ratio: {numerator: sales, denominator: visits}, format: {style: percent}},
      {name: buying, expr: avg(bought)}]
    --- table: db.stores, grain: [id], dimensions: [{name: region}]";
const VALUES: [(&str, &[&str]); 4] = [
    ("country", &["DE", "FR", "US"]),
    ("channel", &["web", "app", "ads"]),
    ("device", &["desktop"]),
    ("region", &["north", "south", "east", "west"]),
];

fn seed() -> u64 {
    std::env::var("SEED").map_or(1, |it| it.parse().unwrap())
}

/// Each scenario is SQL for what its visits are multiplied by.
fn planted(scenarios: &[String]) -> Case<'static> {
    let stored = case(
        "CREATE TABLE db.visits (scenario UInt8, at DateTime('UTC'), country LowCardinality(String), channel LowCardinality(String),
             device LowCardinality(String), store UInt8, spent Float64, person UInt32, bought UInt8) ENGINE = MergeTree ORDER BY (scenario, at);
         CREATE TABLE db.stores ENGINE = MergeTree ORDER BY id AS
         SELECT toUInt8(number) AS id, ['north', 'south', 'east', 'west'][number % 4 + 1] AS region FROM numbers(8)",
    );
    for (number, factor) in scenarios.iter().enumerate() {
        let insert = include_str!("explanations.sql").replace("PLANTED", factor);
        stored.change(
            &insert.replace("SCENARIO", &number.to_string()).replace("SALT", &seed().to_string()),
        );
    }
    stored.described(TABLES)
}

fn november(metric: &str, scenario: usize) -> Value {
    json!({
        "metrics": [metric], "where": format!("scenario = {scenario}"), "explain": "EXPLAIN_FALL",
        "period": {"start": "2026-11-01", "end": "2026-12-01"}, "compareTo": {"start": "2026-10-01", "end": "2026-11-01"},
    })
}

fn explain(case: &Case, json: Value, newest: Option<&str>) -> Result<Receipt, Error> {
    let (newest, reader) = (newest.map(|it| it.parse().unwrap()), case.reader());
    RUNTIME.block_on(crate::explain(
        &case.setting(),
        &query(json),
        NOW.parse().unwrap(),
        newest,
        &reader,
    ))
}

fn text(case: &Case, json: Value, newest: Option<&str>) -> String {
    crate::present(case.setting().context, &[explain(case, json, newest).unwrap()]).text
}

#[test]
#[ignore = "slow: run it with `make test-long`"]
fn lengthy_forty_planted_changes_are_found_and_noise_names_no_segment() {
    use ChangeFinding::*;
    let (mut rng, mut cases) = (Rng::with_seed(seed()), Vec::new());
    for number in 0..40 {
        let mut order = VALUES;
        rng.shuffle(&mut order);
        let values =
            order.map(|(name, values)| format!("{name} = '{}'", rng.choice(values).unwrap()));
        let (day, metric) = (rng.i8(2..=10), rng.choice(["revenue", "visits"]).unwrap());
        let from = |test: &str, factor: f64| {
            format!("if(day >= '2026-11-{day:02}' AND {test}, {factor}, 1)")
        };
        let mut pair = values[..2].to_vec();
        pair.sort();
        cases.push(match number % 6 {
            0 => (
                from(&values[0], rng.choice([0.5, 1.6]).unwrap()),
                metric,
                Segment,
                values[..1].to_vec(),
                day,
            ),
            1 => (
                from(&pair.join(" AND "), rng.choice([0.1, 2.2]).unwrap()),
                metric,
                Segment,
                pair,
                day,
            ),
            2 => {
                let (ads, metric) =
                    ("channel = 'ads'", rng.choice(["conversion", "buying"]).unwrap());
                (from(ads, rng.choice([0.3, 2.5]).unwrap()), metric, Mix, vec![ads.to_owned()], day)
            }
            3 => {
                ("1".to_owned(), rng.choice([metric, "conversion"]).unwrap(), Normal, Vec::new(), 0)
            }
            4 => (from("1", rng.choice([0.8, 1.25]).unwrap()), metric, Even, Vec::new(), 0),
            _ => {
                (format!("day < '2026-11-{}'", day + 20), metric, MissingData, Vec::new(), day + 20)
            }
        });
    }
    let (case, mut wrong) =
        (planted(&Vec::from_iter(cases.iter().map(|it| it.0.clone()))), Vec::new());
    for (number, (factor, metric, finding, segment, day)) in cases.iter().enumerate() {
        let found = explain(&case, november(metric, number), None).unwrap().explanation.unwrap();
        let named = found
            .segment
            .iter()
            .map(|it| format!("{} = '{}'", it.dimension.trim_start_matches("shop."), it.value()));
        let mut named: Vec<_> = named.collect();
        named.sort();
        assert!(*finding != Normal || named.is_empty(), "noise gave {found:?}");
        let began = found.began.parse::<Date>().map_or(0, |it| it.day());
        if (found.finding(), &named) != (*finding, segment) || (began - day).abs() > 2 {
            wrong.push(format!("{metric} × {factor} gave {found:?}"));
        }
    }
    println!("{} of 40 are right\n{}", 40 - wrong.len(), wrong.join("\n"));
    assert!(wrong.len() <= 4, "{}", wrong.join("\n"));
}

#[test]
fn the_text_gives_the_premise_the_calendar_the_caveats_and_late_rows_first() {
    let case = planted(&[
        "if(day >= '2026-11-06' AND country = 'FR', 2, 1)".to_owned(),
        "if(day = '2026-11-30' AND country = 'DE', 0.1, 1)".to_owned(),
        "1".to_owned(),
    ]);
    let has =
        |text: String, words: &[&str]| assert!(words.iter().all(|it| text.contains(it)), "{text}");
    has(
        text(&case, november("revenue", 0), None),
        &[
            "**Revenue did not fall.**\n\nRevenue in November",
            "differ in length",
            "**country is FR**",
            "began on 6 November",
            "not what caused it",
        ],
    );
    has(
        text(&case, november("people", 2), None),
        &["caveat covers these dates: The app was down."],
    );

    let watch = |scenario| json!({"metrics": ["visits"], "where": format!("scenario = {scenario}"), "explain": "EXPLAIN_UNUSUAL"});
    has(
        text(&case, watch(1), None),
        &["**Visits was unusual.**", "I expected", "**country is DE**"],
    );
    has(text(&case, watch(2), None), &["within normal variation"]);
    let mut morning = watch(2);
    morning["where"] = json!("scenario = 2 and at < '2026-11-30 09:00:00'");
    has(text(&case, morning, Some("2026-11-30T08:59:00Z")), &["late or missing from 30 November"]);

    let mut grouped = november("revenue", 0);
    grouped["groupBy"] = json!(["country"]);
    assert!(explain(&case, grouped, None).unwrap_err().message.contains("no groups"));
}

/// Metrics differ in level, trend, weekly pattern and noise. An incident moves one day by 5 to 10 times
/// its metric's noise, and at least a fifth.
#[test]
#[ignore = "slow: run it with `make test-long`"]
fn lengthy_watches_catch_nine_in_ten_incidents_with_at_most_one_false_alarm_a_quarter() {
    let (mut rng, start) = (Rng::with_seed(seed()), date(2025, 1, 1));
    let (mut incidents, mut caught, mut most_false) = (0, 0, 0);
    for _ in 0..8 {
        let (growth, weekend, noise) =
            (rng.f64() * 0.004 - 0.001, 0.4 + rng.f64(), 0.01 + rng.f64() * 0.06);
        let (level, mut series, mut false_alarms) =
            (10_f64.powf(2.0 + 4.0 * rng.f64()), Series::default(), [0; 4]);
        for number in 0..112 + 364 {
            let day = start + number.days();
            let normal: f64 = (0..12).map(|_| rng.f64()).sum::<f64>() - 6.0;
            let weekday = if day.weekday().to_monday_one_offset() > 5 { weekend } else { 1.0 };
            let season = 1.0 + 0.1 * (f64::from(number) / 58.0).sin();
            let is_incident = rng.u8(..30) == 0;
            let size =
                ((5.0 + 5.0 * rng.f64()) * noise).max(0.2) * rng.choice([-1.0, 1.0]).unwrap();
            let factor = (growth * f64::from(number)
                + noise * normal
                + if is_incident { size } else { 0.0 })
            .exp();
            let value = (level * weekday * season * factor).round();
            series.0.retain(|at, _| *at >= day - 112.days());
            if number >= 112 {
                let [low, _, high] = series.expected(day, UNUSUAL).unwrap();
                let fires = !(low..=high).contains(&value);
                (incidents, caught) =
                    (incidents + u32::from(is_incident), caught + u32::from(is_incident && fires));
                false_alarms[(number as usize - 112) / 91] += u32::from(fires && !is_incident);
            }
            series.0.insert(day, value);
        }
        most_false = false_alarms.into_iter().fold(most_false, u32::max);
    }
    println!(
        "{caught} of {incidents} were caught, with at most {most_false} false alarms in a quarter"
    );
    assert!(
        caught * 10 >= incidents * 9 && most_false <= 1,
        "{caught} of {incidents}, and {most_false}"
    );
}

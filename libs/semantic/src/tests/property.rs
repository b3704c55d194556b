//! Generated queries, on each way of storing the same sales, against plain SQL.

use plumbline_proto::{Comparison, Filter, MetricQuery, Order, Period, Threshold};
use proptest::prelude::*;
use proptest::sample::{select, subsequence};
use proptest::test_runner::{Config, RngSeed, TestRunner};
use proptest::{collection, option};

use super::plain_sql::{Key, Oracle};
use super::{cells_of, shop, try_run};

/// For each table, unless `PROPTEST_CASES` is set.
const CASES: u32 = 30;
const SUMS: [&str; 7] = ["revenue", "refunds", "sales", "buyers", "quantity", "net", "shipped"];
const OTHERS: [&str; 5] = ["smallest", "middle", "mean", "per_buyer", "ship_rate"];
/// A ranking of buckets needs a whole one, and not too many.
const REFUSALS: [&str; 2] = ["has no whole", "buckets. Ask for a shorter period"];
const ZONES: [&str; 4] = ["UTC", "America/New_York", "Asia/Kathmandu", "Pacific/Kiritimati"];
const VALUES: [(&str, &[&str]); 5] = [
    ("region", &["north", "south", "o'hare\\", "' OR 1 = 1 --"]),
    ("buyer", &["0xaB", "0xCD", "0x01"]),
    ("channel", &["web", "", "remote", "fax"]),
    ("status", &["paid", "open", "lost"]),
    ("store", &["0", "1", "4", "256", "one"]),
];

fn periods() -> impl Strategy<Value = Period> {
    let bounds = vec![
        "",
        "2025-12-01",
        "2026-01-01",
        "2026-02-01",
        "2026-02-01T17:30:00",
        "2026-03-08",
        "2026-03-09",
        "2026-04-01",
        "2030-01-01",
        "2200-01-01",
        "",
    ];
    let period = |ends: Vec<&str>| Period { start: ends[0].into(), end: ends[1].into() };
    subsequence(bounds, 2).prop_filter("a bound", |ends| ends != &["", ""]).prop_map(period)
}

fn filters() -> impl Strategy<Value = Filter> {
    select(&VALUES[..]).prop_flat_map(|(dimension, values)| {
        (subsequence(values, 1..=2), any::<bool>()).prop_map(move |(values, exclude)| Filter {
            typed: false,
            dimension: dimension.into(),
            values: values.into_iter().map(String::from).collect(),
            exclude,
        })
    })
}

fn queries(table: &str) -> impl Strategy<Value = MetricQuery> {
    // A snapshot has one time. Its series have tests of their own.
    let fits = |name: &&str| table != "levels" || !name.starts_with("ship");
    let metrics: Vec<_> = SUMS.into_iter().chain(OTHERS).filter(fits).collect();
    let threshold = (select(metrics.clone()), any::<bool>(), select(&["3", "400.505", "9000"][..]));
    let what = (
        subsequence(metrics, 1..=3).prop_shuffle(),
        subsequence(VALUES.map(|v| v.0).to_vec(), 0..=2),
    );
    let rows = (collection::vec(filters(), 0..=2), prop::bool::weighted(0.25));
    let time =
        (option::weighted(0.8, periods()), option::weighted(0.4, periods()), option::of(1..=7));
    let rank =
        (option::weighted(0.3, threshold), any::<bool>(), any::<bool>(), option::of(1..5u32));
    (what, rows, time, rank).prop_map(move |(what, rows, time, rank)| {
        let ((metrics, group_by), (filters, extreme)) = (what, rows);
        let ((period, compare_to, grain), (threshold, share, ascending, limit)) = (time, rank);
        let compare_to = compare_to.filter(|_| period.is_some());
        let grain = grain.filter(|_| compare_to.is_none() && table != "levels");
        let threshold = threshold.filter(|_| grain.is_some() || !group_by.is_empty());
        let has_whole = !group_by.is_empty() || !filters.is_empty() || extreme;
        let threshold = threshold.map(|(metric, least, value)| Threshold {
            metric: metric.into(),
            comparison: if least { Comparison::AtLeast } else { Comparison::Less }.into(),
            value: value.into(),
        });
        MetricQuery {
            share: share && has_whole && metrics.iter().all(|metric| SUMS.contains(metric)),
            order: Some(Order { by: metrics[0].into(), ascending }),
            metrics: metrics.iter().map(|metric| format!("shop.{table}.{metric}")).collect(),
            group_by: group_by.into_iter().map(String::from).collect(),
            segments: extreme.then(|| "extreme".to_owned()).into_iter().collect(),
            thresholds: threshold.into_iter().collect(),
            grain: grain.unwrap_or(0),
            limit: limit.unwrap_or(0),
            filters,
            period,
            compare_to,
            ..MetricQuery::default()
        }
    })
}

fn is_close(got: Option<f64>, expected: Option<f64>) -> bool {
    match (got, expected) {
        (Some(a), Some(b)) => (a - b).abs() <= 1e-9 * a.abs().max(b.abs()) + 1e-7,
        (a, b) => a == b,
    }
}

fn agrees_with_plain_sql(table: &str, seed: u64) {
    let config = Config {
        cases: std::env::var("PROPTEST_CASES").map_or(CASES, |cases| cases.parse().unwrap()),
        rng_seed: RngSeed::Fixed(seed),
        failure_persistence: None,
        max_shrink_iters: 30,
        ..Config::default()
    };
    let cases = (queries(table), select(&ZONES[..]), select(&["0", "1"][..]));
    let outcome = TestRunner::new(config).run(&cases, |(query, zone, join_use_nulls)| {
        let receipt = match try_run(&shop(zone), &query, &[("join_use_nulls", join_use_nulls)]) {
            Err(error) if REFUSALS.iter().any(|it| error.message.contains(it)) => return Ok(()),
            outcome => outcome.unwrap(),
        };
        // A comparison with an unfinished period is cut short.
        let query = receipt.compiled.clone().unwrap().query.unwrap();
        let (oracle, sql) =
            (Oracle { zone, is_snapshot: table == "levels", seen: None.into() }, &receipt.sql);
        let (mut expected, edges) = (oracle.expected(&query), oracle.edge_buckets(&query));
        let sign = if query.order.as_ref().unwrap().ascending { 1.0 } else { -1.0 };
        let rank = |value: Option<f64>| value.map_or(f64::INFINITY, |value| value * sign);
        let is_edge = |key: &[Option<String>]| query.grain != 0 && edges.contains(&key[0]);

        let mut last = f64::NEG_INFINITY;
        for mut row in cells_of(&receipt) {
            // An hour may have its offset from UTC after it.
            row[0].iter_mut().filter(|_| query.grain != 0).for_each(|bucket| bucket.truncate(19));
            let (key, cells) = row.split_at(query.group_by.len() + usize::from(query.grain != 0));
            let got: Vec<_> =
                cells.iter().map(|c| c.as_ref().map(|c| c.parse().unwrap())).collect();
            let agrees = match expected.remove(key) {
                Some(wanted) => {
                    got.len() == wanted.len()
                        && got.iter().zip(&wanted).all(|(a, b)| is_close(*a, *b))
                }
                None => {
                    !oracle.has_rows(&query, key) && got.iter().all(|it| it.unwrap_or(0.0) == 0.0)
                }
            };
            prop_assert!(agrees, "{key:?} has {got:?} in\n{sql}");
            if query.limit > 0 || !is_edge(key) {
                prop_assert!(rank(got[0]) >= last - 1e-7, "{key:?} is out of order in\n{sql}");
                last = rank(got[0]);
            }
        }
        let is_full = query.limit > 0 && receipt.rows.len() == query.limit as usize;
        let is_unnamed = |key: &Key| key.iter().any(|it| it.as_deref().is_none_or(str::is_empty));
        for (key, figures) in expected {
            let may_lose = is_edge(&key) || query.limit > 0 && is_unnamed(&key);
            prop_assert!(
                may_lose || is_full && rank(figures[0]) >= last - 1e-7,
                "{key:?} is missing in\n{sql}"
            );
        }
        Ok(())
    });
    outcome.unwrap_or_else(|failure| panic!("{failure}"));
}

#[test]
fn a_table_with_a_join_agrees_with_plain_sql() {
    agrees_with_plain_sql("plain", 1);
}

#[test]
fn a_replacing_table_agrees_with_plain_sql() {
    agrees_with_plain_sql("replacing", 2);
}

#[test]
fn a_table_of_revisions_agrees_with_plain_sql() {
    agrees_with_plain_sql("revised", 3);
}

#[test]
fn a_table_whose_time_is_joined_agrees_with_plain_sql() {
    agrees_with_plain_sql("lines", 4);
}

#[test]
fn a_snapshot_agrees_with_plain_sql() {
    agrees_with_plain_sql("levels", 5);
}

//! Random combinations of the planner's features, over random graphs, against a direct computation.
//!
//! `PROPTEST_CASES` sets the number of queries for each graph, and `SEED` chooses other graphs.

mod expected;
mod queries;
mod world;

use std::collections::BTreeMap;

use fastrand::Rng;
use plumbline_testkit::ClickHouse;
use serde_json::{Value, json};

use self::expected::{Group, NOW, Oracle};
use self::queries::Query;
use self::world::World;
use super::case::Case;
use super::{RUNTIME, SERVER, cells_of};

const CASES: u64 = 15;
const ZONES: [&str; 3] = ["UTC", "America/New_York", "Asia/Kathmandu"];
static SETTINGS: [[(&str, &str); 1]; 2] = [[("join_use_nulls", "0")], [("join_use_nulls", "1")]];

type Figures = Vec<Option<f64>>;

fn pick<T: Copy>(rng: &mut Rng, all: &[T]) -> T {
    all[rng.usize(..all.len())]
}

fn is_close(got: &[Option<f64>], expected: &[Option<f64>]) -> bool {
    let is_close = |pair: (&Option<f64>, &Option<f64>)| match pair {
        (Some(a), Some(b)) => (a - b).abs() <= 1e-9 * b.abs().max(1.0),
        (a, b) => a == b,
    };
    got.len() == expected.len() && got.iter().zip(expected).all(is_close)
}

fn ask(case: &Case, json: &Value, keys: usize) -> Result<Vec<(Group, Figures)>, String> {
    let receipt = case.try_ask(json.clone()).map_err(|error| error.message)?;
    let split = |mut row: Group| {
        let figures =
            row.split_off(keys).into_iter().map(|cell| cell.map(|it| it.parse().unwrap()));
        (row, figures.collect())
    };
    Ok(cells_of(&receipt).into_iter().map(split).collect())
}

/// Every row is right, and every group that has a figure is there, once.
fn check_figures(oracle: &Oracle, rows: &[(Group, Figures)]) -> Result<(), String> {
    for (at, (keys, got)) in rows.iter().enumerate() {
        let expected = oracle.figures(keys);
        if !is_close(got, &expected) || rows[..at].iter().any(|(other, _)| other == keys) {
            return Err(format!("{keys:?} has {got:?}, and should have {expected:?} once"));
        }
    }
    for keys in oracle.candidates().iter().filter(|keys| rows.iter().all(|row| row.0 != **keys)) {
        let expected = oracle.figures(keys);
        if expected.iter().flatten().any(|figure| *figure != 0.0) {
            return Err(format!("{keys:?} is missing, and should have {expected:?}"));
        }
    }
    Ok(())
}

/// The top two within each value of the first key are those of the whole result, with their ranks.
fn check_top(case: &Case, query: &Query, all: &[(Group, Figures)]) -> Result<(), String> {
    let mut json = query.json();
    json["within"] = json!([query.grain.map_or(query.keys[0].text(), |_| "time".to_owned())]);
    json["metrics"]
        .as_array_mut()
        .unwrap()
        .push(json!(format!("rank({})", query.metrics[0].text(query.grain))));
    (json["limit"], json["order"], json["plainOrder"]) =
        (json!(2), json!({"by": "m0"}), json!(true));
    let leaders = |rows: &[(Group, Figures)], is_ranked: bool| {
        let mut found = BTreeMap::<_, Vec<_>>::new();
        for (keys, figures) in rows {
            let beats =
                |other: &&(Group, Figures)| other.0[0] == keys[0] && other.1[0] > figures[0];
            let rank = figures[0].map(|_| rows.iter().filter(beats).count() as f64 + 1.0);
            let rank = if is_ranked { figures[figures.len() - 1] } else { rank };
            found.entry(keys[0].clone()).or_default().push([figures[0], rank]);
        }
        for rows in found.values_mut() {
            rows.sort_by(|a, b| b[0].partial_cmp(&a[0]).unwrap());
            rows.truncate(if is_ranked { usize::MAX } else { 2 });
        }
        found
    };
    let keys = query.keys.len() + usize::from(query.grain.is_some());
    let (got, expected) = (leaders(&ask(case, &json, keys)?, true), leaders(all, false));
    if got == expected { Ok(()) } else { Err(format!("the top is {got:?}, and not {expected:?}")) }
}

fn agrees(seed: u64, servers: &[&ClickHouse]) {
    let number = |name: &str, default: u64| {
        std::env::var(name).map_or(default, |it| it.parse().unwrap_or(default))
    };
    let mut rng = Rng::with_seed(seed + number("SEED", 0) * 100);
    let world = World::new(&mut rng);
    let (stored, mut failures) = (world.store(&mut rng, servers), Vec::new());
    for _ in 0..number("PROPTEST_CASES", CASES) {
        let (query, mut case) =
            (Query::new(&mut rng, &world), stored.at(NOW, pick(&mut rng, &ZONES)));
        case.server_settings = &SETTINGS[rng.usize(..2)];
        let keys = query.keys.len() + usize::from(query.grain.is_some());
        let ranks = keys > 1 && !query.share && query.previous.is_none() && rng.u8(..3) == 0;
        let outcome = ask(&case, &query.json(), keys).and_then(|rows| {
            check_figures(&Oracle::new(&world, &query, case.zone), &rows)?;
            if ranks { check_top(&case, &query, &rows) } else { Ok(()) }
        });
        let setting = format!("{}, {:?}, {:?}", case.zone, case.server_settings, world.time_types);
        failures.extend(
            outcome.err().map(|why| format!("QUERY {}\nWITH {setting}\nFAILS {why}", query.json())),
        );
    }
    assert!(failures.is_empty(), "\n{}", failures.join("\n\n"));
}

#[test]
fn a_first_graph_gives_the_right_figures() {
    agrees(1, &[&SERVER]);
}

#[test]
fn a_second_graph_gives_the_right_figures() {
    agrees(2, &[&SERVER]);
}

#[test]
fn a_graph_on_two_shards_gives_the_right_figures() {
    let [one, two] = RUNTIME.block_on(ClickHouse::pair(""));
    agrees(3, &[&one, &two]);
}

//! Each question of the `broker_ewallet` pack as one query, against the pack's expected rows.

use std::collections::BTreeMap;
use std::fs::{read, read_to_string};
use std::path::{Path, PathBuf};

use plumbline_context::{Context, Files};
use serde_json::Value;

use super::server::Reader;
use super::{RUNTIME, SERVER, cells_of, query};
use crate::Setting;

const NOW: &str = "2026-12-01T00:00:00Z";

fn paths_in(folder: &Path) -> Vec<PathBuf> {
    let entries = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    entries.flat_map(|path| if path.is_dir() { paths_in(&path) } else { vec![path] }).collect()
}

async fn load(pack: &Path) {
    SERVER.script(&read_to_string(pack.join("schema.sql")).unwrap()).await;
    for path in paths_in(pack) {
        if let Some(table) = path.file_name().unwrap().to_str().unwrap().strip_suffix(".csv") {
            let insert = format!("INSERT INTO {table} FORMAT CSVWithNames");
            SERVER.server.admin(read(&path).unwrap(), &[("query", &insert)]).await.unwrap();
        }
    }
}

/// Numbers are compared to four decimals, as the pack's own check does.
fn rounded(cell: Option<&str>) -> String {
    let cell = cell.unwrap_or("null");
    cell.parse::<f64>().map_or(cell.to_owned(), |number| format!("{:.4}", number + 0.0))
}

/// The columns may be in another order, and there may be no others. The rows must be in the same
/// order only by the column that the question sorts by.
fn is_expected(got: &[Vec<String>], question: &Value) -> bool {
    let text = |cell: &Value| rounded(Some(&cell.as_str().map_or(cell.to_string(), str::to_owned)));
    let rows = question["expected"].as_array().unwrap().iter();
    let expected: Vec<Vec<_>> =
        rows.map(|row| row.as_array().unwrap().iter().map(text).collect()).collect();
    let names = question["expected_columns"].as_array().unwrap();
    let column = |rows: &[Vec<String>], at: usize| {
        rows.iter().map(|row| row[at].clone()).collect::<Vec<_>>()
    };
    let mut free: Vec<_> = (0..got.first().map_or(0, Vec::len)).collect();
    let places = (0..names.len()).map(|at| {
        let found =
            free.iter().position(|it| sorted(column(got, *it)) == sorted(column(&expected, at)))?;
        Some(free.remove(found))
    });
    let Some(places) = places.collect::<Option<Vec<_>>>() else { return false };
    let got: Vec<Vec<_>> =
        got.iter().map(|row| places.iter().map(|at| row[*at].clone()).collect()).collect();
    let order = names.iter().position(|name| *name == question["sorted_by"]);
    free.is_empty()
        && order.is_none_or(|at| column(&got, at) == column(&expected, at))
        && sorted(got) == sorted(expected)
}

fn sorted<T: Ord>(mut items: Vec<T>) -> Vec<T> {
    items.sort();
    items
}

#[test]
#[ignore = "needs the shared data packs: make test-real"]
fn at_least_fifty_questions_can_be_written_as_one_query() {
    let pack = Path::new(&std::env::var("PLUMBLINE_SHARED").unwrap()).join("data/broker_ewallet");
    let own = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/real/broker_ewallet");
    let (folder, mut files) = (own.join("context"), Files::new());
    for path in paths_in(&folder) {
        let name = path.strip_prefix(&folder).unwrap().to_str().unwrap().to_owned();
        files.insert(name, read_to_string(path).unwrap());
    }
    let context = Context::load(files).unwrap();
    let queries: BTreeMap<String, Value> =
        serde_json::from_str(&read_to_string(own.join("queries.json")).unwrap()).unwrap();
    let reader = Reader { server: &SERVER, context: &context, settings: &[] };
    RUNTIME.block_on(load(&pack));

    let (mut right, mut others) = (0, Vec::new());
    for line in read_to_string(pack.join("questions.jsonl")).unwrap().lines() {
        let question: Value = serde_json::from_str(line).unwrap();
        let id = question["id"].as_str().unwrap();
        let Some(json) = queries.get(id).filter(|_| question["gold_doubt"].is_null()) else {
            continue;
        };
        let setting =
            Setting { context: &context, domain: id.split('-').next().unwrap(), timezone: "UTC" };
        let receipt = RUNTIME.block_on(async {
            crate::compile(&setting, &query(json.clone()), NOW.parse().unwrap(), &reader)
                .await?
                .run(&reader)
                .await
        });
        let round =
            |row: Vec<Option<String>>| row.iter().map(|cell| rounded(cell.as_deref())).collect();
        match receipt.map(|it| cells_of(&it).into_iter().map(round).collect::<Vec<_>>()) {
            Ok(rows) if is_expected(&rows, &question) => right += 1,
            other => others.push(format!("{id}: {other:?}, and not {}", question["expected"])),
        }
    }
    println!("{right} of {} queries give the expected rows\n{}", queries.len(), others.join("\n"));
    assert!(right >= 50);
}

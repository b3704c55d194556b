//! The planner's SQL against hand-written SQL and MetricFlow's, on 20 million rows. Its tables and
//! queries are in tests/planner_speed, and docs/design/speed.md has the method.

use std::fs::read_to_string;
use std::path::Path;
use std::process::Command;
use std::time::Instant;

use serde_json::Value;

use super::case::case;
use super::{Cells, RUNTIME, SERVER, cells_of, server};

const ROUNDS: usize = 11;

/// The rows in any order, with numbers to nine digits and midnights as dates.
fn comparable(rows: Cells) -> Cells {
    let plain = |cell: String| match cell.parse::<f64>() {
        Ok(number) => format!("{number:.8e}"),
        Err(_) => cell.split(" 00:00:00").next().unwrap().to_owned(),
    };
    let mut rows: Cells =
        rows.into_iter().map(|row| row.into_iter().map(|it| it.map(plain)).collect()).collect();
    rows.sort();
    rows
}

/// The milliseconds that a statement takes, and its rows.
fn timed(sql: &str) -> Result<(f64, Cells), String> {
    let start = Instant::now();
    let found = RUNTIME.block_on(server::select(
        &SERVER,
        sql,
        &[("use_query_condition_cache", "0"), ("max_execution_time", "60")],
    ));
    Ok((
        start.elapsed().as_secs_f64() * 1000.0,
        comparable(cells_of(&found.map_err(|it| it.message)?)),
    ))
}

/// By the query's name, if `METRICFLOW_PYTHON` names a Python that has MetricFlow.
fn metricflow_sql(folder: &Path, database: &str) -> Value {
    let Some(python) = std::env::var_os("METRICFLOW_PYTHON").filter(|it| !it.is_empty()) else {
        return Value::Null;
    };
    let output =
        Command::new(python).arg(folder.join("metricflow_sql.py")).arg(database).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    serde_json::from_slice(&output.stdout).unwrap()
}

#[test]
#[ignore = "takes some minutes, and needs a quiet machine: make bench-planner"]
fn make_bench_planner() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/planner_speed");
    let file = |name: &str| read_to_string(folder.join(name)).unwrap();
    let case = case(&file("tables.sql")).described(&file("tables.txt"));
    let theirs = metricflow_sql(&folder, &case.database);
    for text in file("queries.sql").split("\n-- name: ").skip(1) {
        let (name, rest) = text.split_once("\n-- query: ").unwrap();
        let (query, by_hand) = rest.split_once('\n').unwrap();
        let receipt = case.ask(query.parse().unwrap());
        let expected = comparable(cells_of(&receipt));
        let by_hand = by_hand.split(";\n").filter(|it| !it.trim().is_empty());
        let mut all = vec![("planner", receipt.sql.clone())];
        all.extend(
            by_hand.map(|sql| ("by hand", sql.replace("db.", &format!("{}.", case.database)))),
        );
        all.extend(theirs[name].as_str().map(|sql| ("MetricFlow", sql.to_owned())));
        // This also warms the caches.
        all.retain(|(author, sql)| match timed(sql) {
            Ok((_, rows)) if rows == expected => true,
            other => {
                let found = other.map(|(_, rows)| {
                    (rows.len(), rows.into_iter().zip(&expected).find(|(a, b)| a != *b))
                });
                assert!(*author == "MetricFlow", "{name}, {author}: {found:?}");
                println!("{name}: MetricFlow's SQL is left out, since it gives {found:?}");
                false
            }
        });
        let mut times = vec![Vec::<f64>::new(); all.len()];
        for _ in 0..ROUNDS {
            for ((_, sql), times) in all.iter().zip(&mut times) {
                let (time, rows) = timed(sql).unwrap();
                assert_eq!(rows, expected, "{name}");
                times.push(time);
            }
        }
        times.iter_mut().for_each(|times| times.sort_by(f64::total_cmp));
        println!("{name}\n{}", receipt.sql);
        for ((author, _), own) in all.iter().zip(&times) {
            let (median, planner) = (own[ROUNDS / 2], times[0][ROUNDS / 2]);
            println!(
                "| {name} | {author} | {median:.0} ms | {:.0} to {:.0} | {:.2} |",
                own[0],
                own[ROUNDS - 1],
                planner / median
            );
        }
    }
}

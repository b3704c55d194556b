//! MetricFlow's integration cases, through `context import dbt` and `plumbline query`.

use std::collections::BTreeMap;

use serde_json::Value;

use crate::harness::{Stack, program};
use crate::real_data::{load, pack};

const FLAGS: [&str; 7] =
    ["metrics", "group_by", "where", "start_time", "end_time", "order", "limit"];

fn arguments(case: &Value) -> Vec<String> {
    let text = |value: &Value| value.as_str().map_or(value.to_string(), str::to_owned);
    let given = FLAGS.iter().filter(|flag| !case[flag].is_null()).flat_map(|flag| {
        let list =
            case[flag].as_array().map(|all| all.iter().map(text).collect::<Vec<_>>().join(","));
        [format!("--{}", flag.replace('_', "-")), list.unwrap_or_else(|| text(&case[flag]))]
    });
    ["query", "--json"].map(str::to_owned).into_iter().chain(given).collect()
}

/// Numbers to six significant digits, and a date as its midnight.
fn normal(cell: &Value) -> String {
    let Some(text) = cell.as_str() else { return cell.to_string() };
    match (text.parse::<f64>(), text.parse::<jiff::civil::DateTime>()) {
        // Rounded twice, so that a float's last bit can't decide a half.
        (Ok(number), _) => {
            format!("{:.5e}", format!("{:.9e}", number + 0.0).parse::<f64>().unwrap())
        }
        (_, Ok(time)) => time.to_string(),
        _ => text.to_owned(),
    }
}

/// Whatever the order of the rows, and of the cells in each.
fn table(rows: &Value) -> Vec<Vec<String>> {
    let row = |row: &Value| {
        let mut cells: Vec<_> = row.as_array().unwrap().iter().map(normal).collect();
        cells.sort();
        cells
    };
    let mut rows: Vec<_> = rows.as_array().into_iter().flatten().map(row).collect();
    rows.sort();
    rows
}

#[tokio::test]
#[ignore = "needs the shared data packs: make test-real"]
async fn metricflow_cases_are_right_or_refused() {
    let (clickhouse, folder) = (load("metricflow").await, pack("metricflow"));
    let mut by_manifest = BTreeMap::<String, Vec<Value>>::new();
    for line in std::fs::read_to_string(folder.join("cases.jsonl")).unwrap().lines() {
        let case: Value = serde_json::from_str(line).unwrap();
        by_manifest.entry(case["manifest"].as_str().unwrap().to_owned()).or_default().push(case);
    }
    let (mut right, mut wrong) = (0, Vec::new());
    for (name, cases) in by_manifest {
        let (context, manifest) =
            (tempfile::tempdir().unwrap(), folder.join(format!("{name}.semantic_manifest.json")));
        let import = program(context.path())
            .args(["context", "import", "dbt"])
            .arg(manifest)
            .output()
            .unwrap();
        assert!(import.status.success(), "{}", String::from_utf8_lossy(&import.stderr));
        let stack = Stack::on(&clickhouse, &["--context", context.path().to_str().unwrap()]).await;
        for case in cases {
            let run =
                stack.run(&arguments(&case).iter().map(String::as_str).collect::<Vec<_>>()).await;
            match run.json() {
                reply if !run.ok => println!("refused {}: {}", case["id"], reply["error"]),
                receipt if table(&receipt["rows"]) == table(&case["rows"]) => right += 1,
                _ => wrong.push(case["id"].to_string()),
            }
        }
        stack.stop().await;
    }
    println!("{right} right, {} wrong", wrong.len());
    assert!(wrong.is_empty() && right >= 148, "{right} right; wrong: {wrong:?}");
}

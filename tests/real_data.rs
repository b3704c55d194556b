//! Question banks on the public data packs, with no model.

use std::path::{Path, PathBuf};

use plumbline_testkit::ClickHouse;
use serde_json::{Value, json};

use crate::harness::{Stack, program, repository, scratch};

pub fn pack(name: &str) -> PathBuf {
    Path::new(&std::env::var("PLUMBLINE_SHARED").unwrap()).join("data").join(name)
}

/// A ClickHouse of its own, with a pack's tables.
pub async fn load(name: &str) -> ClickHouse {
    let clickhouse = ClickHouse::start("").await;
    clickhouse.script(&std::fs::read_to_string(pack(name).join("schema.sql")).unwrap()).await;
    for path in std::fs::read_dir(pack(name)).unwrap().map(|entry| entry.unwrap().path()) {
        if let Some(table) = path.file_name().unwrap().to_str().unwrap().strip_suffix(".csv") {
            let insert = format!("INSERT INTO {table} FORMAT CSVWithNames");
            clickhouse
                .server
                .admin(std::fs::read(&path).unwrap(), &[("query", &insert)])
                .await
                .unwrap();
        }
    }
    clickhouse
}

/// Serves this repository's context for a pack.
pub async fn serve(name: &str) -> (Stack, ClickHouse) {
    let clickhouse = load(name).await;
    let context = repository(&format!("tests/real/{name}/context"));
    (Stack::on(&clickhouse, &["--context", context.to_str().unwrap()]).await, clickhouse)
}

async fn score(stack: Stack, arguments: &[&str]) {
    let check = stack.run(&["context", "check", "--live", ".plumbline/context"]).await;
    let run = stack.run(&[&["eval", "--max-wrong", "0"], arguments].concat()).await;
    println!("{}", run.out);
    stack.stop().await;
    assert!(check.ok && run.ok, "{}{}{}", check.out, check.err, run.err);
}

#[tokio::test]
#[ignore = "needs the shared data packs: make test-real"]
async fn onchain_questions_equal_their_gold_sql_or_are_declined() {
    let (stack, _clickhouse) = serve("onchain").await;
    score(stack, &["--min-right", "80%"]).await;
}

#[tokio::test]
#[ignore = "needs the shared data packs: make test-real"]
async fn broker_ewallet_has_no_wrong_answer_and_at_least_eight_right() {
    let (stack, _clickhouse) = serve("broker_ewallet").await;
    let cell = |cell: &Value| {
        cell.as_str().map_or((!cell.is_null()).then(|| cell.to_string()), |it| Some(it.to_owned()))
    };
    let row = |row: &Value| row.as_array().unwrap().iter().map(cell).collect::<Vec<_>>();
    let question = |case: Value| {
        let rows: Vec<_> = case["expected"].as_array().unwrap().iter().map(row).collect();
        json!({ "id": case["id"], "question": case["question"], "sql": case["gold_sql"], "rows": rows })
    };
    let lines = std::fs::read_to_string(pack("broker_ewallet").join("questions.jsonl")).unwrap();
    let cases = lines.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    let questions: Vec<Value> =
        cases.filter(|case| case["gold_doubt"].is_null()).map(question).collect();
    let bank = json!({ "as_of": "2026-12-01T00:00:00Z", "questions": questions });
    std::fs::write(stack.folder.join("bank.yaml"), bank.to_string()).unwrap();
    score(stack, &["--bank", "bank.yaml", "--min-right", "8"]).await;
}

#[test]
#[ignore = "needs the shared data packs: make test-real"]
fn ossies_example_is_imported_and_every_export_is_valid() {
    let (folder, pack) = (scratch(), pack("ossie"));
    let run = |arguments: &[&str]| {
        let output = program(&folder).arg("context").args(arguments).output().unwrap();
        assert!(output.status.success(), "{output:?}");
        String::from_utf8(output.stdout).unwrap()
    };
    let example = pack.join("tpcds_semantic_model.yaml");
    println!("{}", run(&["import", "ossie", example.to_str().unwrap(), "tpcds"]));
    run(&["explain", "--strict", "total sales by brand in 2001", "tpcds"]);
    let own = ["context-repo", "tests/marketplace/context", "tests/subscriptions/context"];
    for context in own.map(repository).into_iter().chain([folder.join("tpcds")]) {
        let (file, export) =
            (folder.join("out.yaml"), ["export", "ossie", context.to_str().unwrap()]);
        std::fs::write(&file, run(&export)).unwrap();
        let validate = "import json, sys, jsonschema, yaml; \
                        jsonschema.validate(yaml.safe_load(open(sys.argv[1])), json.load(open(sys.argv[2])))";
        let mut python = std::process::Command::new(repository("tests/clients/venv/bin/python"));
        let output = python
            .args(["-c", validate])
            .arg(file)
            .arg(pack.join("osi-schema.json"))
            .output()
            .unwrap();
        assert!(
            output.status.success(),
            "{context:?}: {}",
            String::from_utf8_lossy(&output.stderr)
        );
    }
}

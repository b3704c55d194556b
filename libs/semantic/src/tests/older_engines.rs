//! Replays the other tests' statements on older versions of ClickHouse, which can't be run as servers.

use std::fs::OpenOptions;
use std::io::Write;
use std::path::Path;
use std::process::Command;
use std::sync::Mutex;

use plumbline_proto::Receipt;
use serde_json::{Value, json};

/// Names the file to which the tests add their scripts, statements and rows.
const RECORD: &str = "PLUMBLINE_TEST_RECORD";

fn record(line: Value) {
    static TURN: Mutex<()> = Mutex::new(());
    if let Some(path) = std::env::var_os(RECORD) {
        let _turn = TURN.lock().unwrap();
        let mut file = OpenOptions::new().create(true).append(true).open(path).unwrap();
        file.write_all(format!("{line}\n").as_bytes()).unwrap();
    }
}

pub fn record_script(script: &str) {
    record(json!({"script": script}));
}

pub fn record_answer(receipt: &Receipt) {
    record(json!({"sql": receipt.sql, "rows": super::cells_of(receipt)}));
}

#[test]
#[ignore = "installs two versions of chdb with pip: make test-real"]
fn clickhouse_24_8_and_25_8_give_the_same_rows() {
    let program = std::env::current_exe().unwrap();
    let folder = program.parent().unwrap().with_file_name("older-engines");
    let statements = folder.join("statements.jsonl");
    std::fs::create_dir_all(&folder).unwrap();
    std::fs::write(&statements, "").unwrap();
    let groups = [
        "calendars",
        "graph",
        "series",
        "events",
        "pitfalls",
        "random",
        "rankings",
        "periods",
        "snapshots",
        "arrays",
        "property",
    ];
    let mut tests = Command::new(program);
    tests
        .args(groups.map(|group| format!("tests::{group}::")))
        .args(["--skip", "shards", "--quiet"]);
    assert!(tests.env(RECORD, &statements).status().unwrap().success());
    let script = Path::new(env!("CARGO_MANIFEST_DIR")).join("src/tests/older_engines.py");
    let replay = |chdb| {
        Command::new("python3").arg(&script).arg(chdb).arg(&statements).status().unwrap().success()
    };
    assert_eq!(["3.2.0", "4.0.0"].map(replay), [true; 2]);
}

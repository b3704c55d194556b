//! Runs the tools' SQL on older versions of ClickHouse, which can't be run as servers.

use std::path::Path;
use std::process::Command;

/// Those engines keep no logs, so empty tables with this server's columns stand in for them.
const LOGS: &str = "SELECT concat('CREATE TABLE IF NOT EXISTS system.', table, ' (', \
    arrayStringConcat(groupArray(concat('`', name, '` ', type)), ', '), ') ENGINE = Memory') \
    FROM system.columns WHERE database = 'system' AND endsWith(table, '_log') \
    GROUP BY table FORMAT TSVRaw";

#[tokio::test]
#[ignore = "installs two versions of chdb with pip: make test-real"]
async fn the_tools_sql_runs_on_clickhouse_24_8_and_25_8() {
    let program = std::env::current_exe().unwrap();
    let folder = program.parent().unwrap().with_file_name("older-engines");
    std::fs::create_dir_all(&folder).unwrap();
    let logs = folder.join("logs.sql");
    std::fs::write(&logs, super::shared().await.sql(LOGS).await).unwrap();
    let script = Path::new(env!("CARGO_MANIFEST_DIR")).join("src/tests/older_engines.py");
    let run = |chdb| {
        let mut python = Command::new("python3");
        python.arg("-B").arg(&script).arg(chdb).arg(&logs).status().unwrap().success()
    };
    assert_eq!(["3.2.0", "4.0.0"].map(run), [true; 2]);
}

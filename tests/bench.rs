//! `plumbline bench` runs to its end and checks its results. Its speeds are not judged here.

use crate::harness::{program, scratch};

#[test]
#[ignore = "takes minutes: run it with `make test-long`"]
fn lengthy_a_quick_benchmark_reports_every_measure_and_reaches_nothing_of_the_callers() {
    let mut bench = program(&scratch());
    bench.args(["bench", "--quick", "--json"]);
    let closed = "http://127.0.0.1:1";
    bench.envs([("CLICKHOUSE_HOST", closed), ("LLM_API_BASE", closed), ("PLUMBLINE_URL", closed)]);
    let output = bench.output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));

    let report: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!(report["judged"], false);
    let measures = report["measures"].as_array().unwrap();
    assert_eq!(measures.len(), 22);
    assert!(measures.iter().all(|it| it["value"].as_f64().unwrap() > 0.0), "{report}");
    assert!(report["cpuMs"]["clickhouse"].as_f64().unwrap() > 0.0, "{report}");
}

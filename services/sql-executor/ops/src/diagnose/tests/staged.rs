//! Signals whose faults the embedded server can't produce, on copies of the system tables.

use std::collections::BTreeMap;

use plumbline_warehouse::Guarded;

use crate::diagnose::Record;
use crate::diagnose::signal::{SIGNALS, judge};
use crate::tests::{Bench, start};

#[tokio::test]
async fn each_signal_finds_its_planted_rows() {
    let server = start().await;
    let bench = Bench::new(&[&server]);
    let cases: BTreeMap<String, (BTreeMap<String, String>, String)> =
        serde_saphyr::from_str(include_str!("staged.yaml")).unwrap();
    for (check, (tables, expected)) in cases {
        for (table, rows) in tables {
            let copy = format!(
                "CREATE OR REPLACE TABLE shop.{table} ENGINE = Memory AS SELECT * FROM system.{table} LIMIT 0"
            );
            server.script(&format!("{copy};\nINSERT INTO shop.{table} {rows}")).await;
        }
        let signal = SIGNALS.iter().find(|signal| signal.check == check).unwrap();
        let reading = &signal.readings[0];
        let sql = reading.statement().replace("system.", "shop.").leak();
        let statement = Guarded::fixed(sql).with_params([("minutes", "60")]);
        let rows = bench.warehouse.run(&bench.job, &statement).await.unwrap();
        let evidence = judge(signal, reading, &Record::all(&rows)).map(|finding| finding.evidence);
        assert!(
            evidence.as_ref().is_some_and(|it| it.contains(&expected)),
            "{check}: {evidence:?}"
        );
    }
}

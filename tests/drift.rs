//! Each kind of drift is found once, and closes when it is mended.

use std::fs;
use std::path::PathBuf;

use futures::future::join_all;
use plumbline_bus::{Identity, Key, Kind, RecordKind, Step};
use plumbline_proto::{
    Drift, DriftKind, DriftReport, Receipt, SourceCall, SourceRequest, SqlCall, Verdict,
    source_call,
};
use plumbline_runtime::CancellationToken;
use plumbline_testkit::ClickHouse;

use crate::harness::{Stack, commit_all, demo, eventually, expect, repository, scratch};

const ROUTE: &str = "/api/v1/drift";
const KEYS: &str = "[{key: asker-key, user: analyst}, \
                     {key: sales-key, user: lead, groups: [sales-data], role: owner}, \
                     {key: stock-key, user: logistics, role: owner}]";
const USERS: &str = "<users><reader><password>reader-secret</password><profile>default</profile><grants>\
                     <query>GRANT SELECT ON shop.*</query><query>GRANT SELECT ON system.query_log</query>\
                     </grants></reader></users>";

struct Watched {
    stack: Stack,
    clickhouse: ClickHouse,
    /// The code repository.
    etl: PathBuf,
}

impl Watched {
    /// It returns once the scan that follows a publish has taken the baselines.
    async fn start(variables: &[(&str, &str)]) -> Self {
        let clickhouse = ClickHouse::start(USERS).await;
        clickhouse.script(include_str!("drift/schema.sql")).await;
        let (root, host, context) =
            (scratch(), clickhouse.url(), repository("tests/drift/context"));
        let etl = root.join("etl");
        fs::create_dir(&etl).unwrap();
        fs::write(etl.join("orders.sql"), "SELECT 1\n").unwrap();
        commit_all(&etl);
        let usual = [
            ("CLICKHOUSE_HOST", host.as_str()),
            ("CLICKHOUSE_USER", "reader"),
            ("CLICKHOUSE_PASSWORD", "reader-secret"),
            ("PLUMBLINE_CODE_ROOT", root.to_str().unwrap()),
            ("PLUMBLINE_CODE_REFRESH_SECONDS", "1"),
            ("PLUMBLINE_DRIFT_BUSY_QUERIES", "3"),
            ("AGENT_API_TOKEN", "admin-key"),
            ("PLUMBLINE_API_KEYS", KEYS),
        ];
        let arguments = ["--context", context.to_str().unwrap()];
        let stack = Stack::start(&arguments, &[&usual, variables].concat()).await;
        let watched = Self { stack, clickhouse, etl };
        watched.listed("the first scan ended", |report| !report.scanned_at.is_empty()).await;
        watched
    }

    async fn listed(&self, what: &str, holds: impl Fn(&DriftReport) -> bool) -> DriftReport {
        let list = || async { self.stack.client().get(ROUTE).await.ok().filter(&holds) };
        eventually(what, list).await
    }

    async fn scan(&self) -> DriftReport {
        self.stack.client().post(ROUTE, &()).await.unwrap()
    }

    /// The one drift that is open after a change.
    async fn after(&self, change: &str, kind: DriftKind) -> Drift {
        self.clickhouse.script(change).await;
        let mut report = self.scan().await;
        let kinds: Vec<_> = report.drifts.iter().map(Drift::kind).collect();
        assert_eq!(kinds, [kind], "after {change}: {report:#?}");
        report.drifts.remove(0)
    }

    /// Publishes an edit to a file of the context, and waits for the scan that closes every drift.
    async fn fix(&self, file: &str, from: &str, to: &str) {
        let folder = scratch();
        let mut files = self.stack.client().context("").await.unwrap().files;
        files.insert(file.to_owned(), files[file].replace(from, to));
        for (path, text) in files {
            fs::create_dir_all(folder.join(&path).parent().unwrap()).unwrap();
            fs::write(folder.join(path), text).unwrap();
        }
        commit_all(&folder);
        let published = self.stack.run(&["context", "publish", folder.to_str().unwrap()]).await;
        assert!(published.ok, "{published:?}");
        self.listed("the drift closed", |report| report.drifts.is_empty()).await;
    }
}

fn order(row: &str) -> String {
    format!("INSERT INTO shop.orders VALUES {row};\n")
}

#[tokio::test]
async fn a_renamed_column_is_reported_once_warned_of_and_closed_by_its_mend() {
    let shop = Watched::start(&[]).await;
    let rename = |from, to| format!("ALTER TABLE shop.orders RENAME COLUMN {from} TO {to}");
    let drift = shop.after(&rename("total", "paid"), DriftKind::ColumnRenamed).await;
    assert_eq!([&drift.column, &drift.renamed_to, &drift.owner], ["total", "paid", "sales-data"]);
    assert_eq!(drift.metrics, ["shop.orders.revenue", "shop.orders.basket"]);
    assert_eq!(drift.questions, ["february"]);

    shop.stack.crash("drift-detector").await;
    let again = eventually("a scan ran", || async {
        Some(shop.stack.run(&["drift"]).await).filter(|run| run.ok)
    });
    let printed = again.await.out;
    assert!(printed.contains(&drift.id) && printed.contains("1 drift is open"), "{printed}");
    let failed = shop.stack.ask("revenue").await;
    assert!(failed.text.contains("total of shop.orders was renamed"), "{}", failed.text);
    assert!(!shop.stack.ask("orders").await.text.contains("drift"));

    let list = async |key| shop.stack.client_of(key).get::<DriftReport>(ROUTE).await;
    assert_eq!(list("sales-key").await.unwrap().drifts, std::slice::from_ref(&drift));
    assert_eq!(list("stock-key").await.unwrap().drifts, []);
    assert!(list("asker-key").await.is_err());
    assert!(shop.stack.client_of("sales-key").post::<DriftReport>(ROUTE, &()).await.is_err());

    shop.clickhouse.script(&rename("paid", "total")).await;
    let closed = shop.scan().await.closed;
    assert!(closed[0].id == drift.id && !closed[0].closed_at.is_empty());
    assert_ne!(shop.after(&rename("total", "paid"), DriftKind::ColumnRenamed).await.id, drift.id);
    shop.fix(&drift.file, "total", "paid").await;
    expect(&shop.stack.ask("revenue").await, Verdict::Governed);
}

#[tokio::test]
async fn each_kind_of_drift_is_found_and_an_unchanged_warehouse_raises_none() {
    let shop = Watched::start(&[]).await;
    let quiet = shop.scan().await;
    assert_eq!((quiet.drifts, quiet.not_checked), (vec![], vec![]));
    in_the_rows(&shop).await;
    outside_the_tables(&shop).await;
    in_the_schema(&shop).await;
}

/// Each change first undoes the one before it, whose drift must then close.
async fn in_the_rows(shop: &Watched) {
    let undo = "DELETE FROM shop.orders WHERE order_id > 3;\n";
    let change = |row| undo.to_owned() + &order(row);
    let broken =
        shop.after(&change("(4, now(), 'Chile', 1, 'x', 'a')"), DriftKind::MetricBroken).await;
    assert_eq!(broken.metrics, ["shop.orders.highest_code", "shop.orders.lowest_code"]);

    shop.after(&change("(4, now(), 'Chile', -1, '1', 'a')"), DriftKind::CheckFailed).await;
    let answer = shop.stack.ask("revenue").await;
    expect(&answer, Verdict::Governed);
    assert!(answer.warnings.iter().any(|it| it.contains("total is at least 0")), "{}", answer.text);

    let late = "(4, '2025-02-11 09:00:00', 'Chile', 1, '1', 'a')";
    assert_eq!(shop.after(&change(late), DriftKind::AnswerChanged).await.questions, ["february"]);
    shop.clickhouse.script(undo).await;
    assert_eq!(shop.scan().await.drifts, []);
    shop.after(&(order(late) + &order(late)), DriftKind::GrainNotUnique).await;

    let nulls =
        "INSERT INTO shop.orders SELECT number + 4, now(), 'Chile', 1, '1', NULL FROM numbers(9)";
    assert_eq!(shop.after(&format!("{undo}{nulls}"), DriftKind::MoreNulls).await.column, "coupon");

    let new = shop.after(&change("(4, now(), 'Peru', 1, '1', 'a')"), DriftKind::NewValue).await;
    assert_eq!(new.values, ["Peru"]);
    shop.fix(&new.file, "{name: country}", "{name: country, values: {Peru: []}}").await;

    shop.after("DELETE FROM shop.parcels WHERE parcel_id = 2", DriftKind::Stale).await;
    shop.clickhouse.script("INSERT INTO shop.parcels VALUES (3, today(), 5)").await;
}

async fn outside_the_tables(shop: &Watched) {
    fs::write(shop.etl.join("orders.sql"), "SELECT 2\n").unwrap();
    commit_all(&shop.etl);
    let fetched = || async { shop.scan().await.drifts.pop() };
    let source = eventually("the new commit was seen", fetched).await;
    assert_eq!(
        (source.kind(), source.table.as_str()),
        (DriftKind::SourceChanged, "etl/orders.sql")
    );
    shop.fix(&source.file, "built", "now built").await;

    let queries = "SELECT id FROM shop.unlisted;\n".repeat(3) + "SYSTEM FLUSH LOGS";
    assert_eq!(shop.after(&queries, DriftKind::UndescribedTable).await.table, "shop.unlisted");
}

async fn in_the_schema(shop: &Watched) {
    let retype = "DROP TABLE shop.unlisted;\nALTER TABLE shop.parcels MODIFY COLUMN kg String";
    let retyped = shop.after(retype, DriftKind::ColumnRetyped).await;
    shop.fix(&retyped.file, "sum(kg)", "sum(toUInt32(kg))").await;

    let rebuild = "CREATE TABLE shop.next AS shop.parcels ENGINE = ReplacingMergeTree ORDER BY parcel_id;\n\
                   INSERT INTO shop.next SELECT * FROM shop.parcels;\n\
                   EXCHANGE TABLES shop.next AND shop.parcels";
    let engine = shop.after(rebuild, DriftKind::EngineChanged).await;
    shop.fix(&engine.file, "time:", "final: true\ntime:").await;

    let replace = "ALTER TABLE shop.parcels DROP COLUMN kg, ADD COLUMN fragile Bool";
    shop.after(replace, DriftKind::ColumnDropped).await;
    let restore = "ALTER TABLE shop.parcels DROP COLUMN fragile, ADD COLUMN kg String DEFAULT '1';\n\
                   RENAME TABLE shop.parcels TO shop.packages";
    assert_eq!(shop.after(restore, DriftKind::TableRenamed).await.renamed_to, "shop.packages");
    shop.after("DROP TABLE shop.packages", DriftKind::TableDropped).await;
}

#[tokio::test]
async fn a_small_budget_gets_round_to_everything_and_an_outage_changes_nothing() {
    let settings = [("PLUMBLINE_DRIFT_BUDGET", "5"), ("PLUMBLINE_DRIFT_SECONDS", "1")];
    let mut shop = Watched::start(&settings).await;
    shop.clickhouse.script("DELETE FROM shop.parcels WHERE parcel_id = 2").await;
    let found = shop.listed("the schedule found it", |report| !report.drifts.is_empty()).await;
    assert_eq!(found.drifts[0].kind(), DriftKind::Stale);
    assert!(found.not_checked.iter().any(|it| it.contains("no budget")), "{found:?}");

    shop.clickhouse.process.stop().await;
    let blind = shop.scan().await;
    assert_eq!(blind.drifts, found.drifts);
    assert!(blind.not_checked.iter().any(|it| it.contains("not answering")), "{blind:?}");
}

#[tokio::test]
async fn two_replicas_report_a_drift_once_and_neither_may_send_sql() {
    let shop = Watched::start(&[]).await;
    let (bus, stop) = (shop.stack.bus(Identity::DriftDetector).await, CancellationToken::new());
    let config = plumbline_drift_detector::Settings::from_env().unwrap();
    let replica = Box::pin(plumbline_drift_detector::serve(config, bus.clone(), stop.clone()));
    let scans = async {
        shop.clickhouse.script("DROP TABLE shop.parcels").await;
        let reports = join_all((0..12).map(|_| shop.scan())).await;
        assert!(reports.iter().all(|it| it.drifts.len() == 1 && it.drifts == reports[0].drifts));
        let drift = &reports[0].drifts[0];
        let records = bus.records::<Drift>(RecordKind::DRIFTS).await.unwrap();
        assert_eq!(Vec::from_iter(records.values()), [drift]);
        let cases = bus.history(&drift.id, Some(Kind::Case), 1, u64::MAX).await.unwrap();
        assert_eq!(cases.len(), 1);

        let sql = SqlCall { sql: "SELECT * FROM shop.orders".into(), ..Default::default() };
        let call = Some(SourceCall { host_id: None, kind: Some(source_call::Kind::Sql(sql)) });
        let request = SourceRequest { call, domain: "sales".into(), ..Default::default() };
        let key =
            |kind| Key::new(&drift.id, kind, "_drift-detector", Step::first_attempt().call(1));
        let receipt: Receipt =
            bus.call(&key(Kind::Request), &request, &key(Kind::Receipt)).await.unwrap();
        assert_eq!(receipt.error.unwrap().code, "ACCESS_DENIED");
        stop.cancel();
    };
    tokio::join!(replica, scans).0.unwrap();
}

#[tokio::test]
#[ignore = "takes minutes: run it with `make test-long`"]
async fn lengthy_the_demo_has_no_drift() {
    let report = demo().await.run(&["drift", "--json"]).await.json();
    assert_eq!(report["drifts"], serde_json::json!([]), "{report:#}");
}

//! What the checks say when they can't be sure.

use std::sync::atomic::Ordering;
use std::sync::{Arc, LazyLock};

use plumbline_context::{Context, Files};
use plumbline_proto::{
    Code, Column, ColumnFacts, Error, MetricQuery, Receipt, SqlCheck, SqlCheckKind as Kind,
    SqlCheckOutcome as Outcome, TableFacts,
};
use plumbline_testkit::ClickHouse;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::check;
use super::server::Reader;
use crate::prober::MAX_PROBES;
use crate::{Asked, Warehouse, not_checked, passed};

const NOW: &str = "2026-06-15T12:00:00Z";
const SALES: &str = "
CREATE DATABASE shop;
CREATE TABLE shop.sales (id UInt8, at Date, status String, total UInt32, version UInt8)
ENGINE = ReplacingMergeTree(version) ORDER BY id;
INSERT INTO shop.sales VALUES (1, '2026-05-02', 'paid', 11809, 1), (2, '2026-05-03', 'cancelled', 2448, 1);
";

static SHOP: LazyLock<Context> = LazyLock::new(|| {
    let table = "{table: shop.sales, time: at, grain: [id], \
        metrics: [{name: revenue, expr: sum(total), filter: status = 'paid'}]}";
    let files = Files::from([
        ("context.yaml".into(), "format: 1".into()),
        ("domains/shop/domain.yaml".into(), "description: A shop.".into()),
        ("domains/shop/tables/sales.yaml".into(), table.into()),
    ]);
    Context::load(files).unwrap()
});

/// A warehouse that knows its table, and has no time left for a probe.
struct OutOfTime;

impl Warehouse for OutOfTime {
    async fn run(&self, _: String) -> Result<Receipt, Error> {
        Err(Error::new(Code::Timeout, ""))
    }

    async fn metric(&self, _: MetricQuery) -> Result<Receipt, Error> {
        Err(Error::new(Code::Timeout, ""))
    }

    async fn facts(&self, _: &str) -> Result<Arc<TableFacts>, Error> {
        let columns = [("id", "UInt8"), ("at", "Date"), ("status", "String"), ("total", "UInt32")];
        let column = |(name, of): (&str, &str)| ColumnFacts {
            name: name.into(),
            r#type: of.into(),
            ..Default::default()
        };
        Ok(Arc::new(TableFacts { columns: columns.map(column).into(), ..Default::default() }))
    }
}

fn of_kind(checks: &[SqlCheck], kind: Kind) -> (Outcome, &str) {
    let check = checks.iter().find(|check| check.kind() == kind).unwrap();
    (check.outcome(), &check.text)
}

#[tokio::test]
async fn a_check_that_has_no_evidence_neither_passes_nor_accuses() {
    let server = ClickHouse::start("").await;
    server.script(SALES).await;
    let reader = Reader::new(&server, &SHOP, NOW);
    let sql =
        "SELECT sum(total) FROM shop.sales FINAL WHERE toYYYYMM(at) = 202605 AND status != 'x'";
    let careless = reader.receipt(sql).await;

    let checks = check(&reader, &OutOfTime, "Revenue in May", &careless).await;
    assert_eq!((passed("r1", &checks), not_checked("r1", &checks).len()), (None, 3), "{checks:?}");

    // Its form alone doesn't make a sum the revenue.
    let unnamed = reader.receipt("SELECT sum(total) FROM shop.sales FINAL").await;
    let checks = check(&reader, &reader, "What did we take?", &unnamed).await;
    let (outcome, text) = of_kind(&checks, Kind::Metric);
    assert_eq!(outcome, Outcome::WrongIfNamed);
    assert!(text.contains("that gives 11809, and this query gives 14257"), "{text}");

    let branch = |n| {
        format!("SELECT id FROM (SELECT id FROM shop.sales FINAL ORDER BY total + {n} LIMIT 1)")
    };
    let many = reader.receipt(&(0..20).map(branch).collect::<Vec<_>>().join(" UNION ALL ")).await;
    reader.probes.store(0, Ordering::Relaxed);
    let checks = check(&reader, &reader, "The least", &many).await;
    assert_eq!(
        of_kind(&checks, Kind::Ties),
        (Outcome::Unspecified, "it needs more than 16 probes")
    );
    assert_eq!(reader.probes.load(Ordering::Relaxed), MAX_PROBES);

    server.sql("INSERT INTO shop.sales VALUES (3, '2026-05-04', 'paid', 5, 1)").await;
    let checks = check(&reader, &reader, "Revenue", &unnamed).await;
    for kind in [Kind::Rows, Kind::Metric] {
        let moved = (Outcome::Unspecified, "its result changes from one run to the next");
        assert_eq!(of_kind(&checks, kind), moved);
    }
}

const PIECES: &str = "SELECT|FROM|shop.sales|JOIN shop.sales|LEFT|ARRAY JOIN|AS s|ON|USING|WHERE|PREWHERE|AND|\
    BETWEEN|GROUP BY|ORDER BY|LIMIT 1|HAVING|UNION ALL|,|*|.|=|IN|NOT|'é'|1|()|[]|status|s.id|at|total|\
    sum(total)|count()|sumIf()|sum(if())|max()|has(status, 'a')|CASE|END|AS revenue|AS total|round()|\
    (SELECT * FROM shop.sales)|(SELECT)|FINAL";

proptest! {
    #![proptest_config(ProptestConfig { cases: 1500, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn no_statement_makes_a_check_panic(
        items in prop::collection::vec(prop::sample::select(Vec::from_iter(PIECES.split('|'))), 0..3),
        rest in prop::collection::vec(prop::sample::select(Vec::from_iter(PIECES.split('|'))), 0..9),
    ) {
        let receipt = Receipt {
            sql: format!("SELECT sum(total) {} FROM shop.sales {}", items.join(" "), rest.join(" ")),
            tables: vec!["shop.sales".into()],
            columns: vec![Column { name: "revenue".into(), r#type: "UInt64".into() }],
            ..Default::default()
        };
        let now = NOW.parse::<jiff::Timestamp>().unwrap().in_tz("UTC").unwrap();
        let question = "Net revenue of all sales in May";
        let asked = Asked { context: &SHOP, question, earlier: Vec::new(), now: &now, timezone: "UTC" };
        let checks = futures::FutureExt::now_or_never(crate::check(&asked, &receipt, &OutOfTime)).unwrap();
        prop_assert!(checks.iter().all(|check| check.outcome() != Outcome::Wrong));
    }
}

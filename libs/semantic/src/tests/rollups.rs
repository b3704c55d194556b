//! A query gives the same rows with and without its rollups. `PROPTEST_CASES` and `SEED` vary the queries.

use std::collections::BTreeSet;

use fastrand::Rng;
use plumbline_proto::{Error, Receipt};
use plumbline_testkit::ClickHouse;
use serde_json::{Value, json};

use super::case::{Case, case, case_on};
use super::server::Reader;
use super::{Cells, NOW, RUNTIME, cells_of, query};
use crate::Database;
use crate::rollup::{self, Agreement};

const TABLES: &str = "table: db.orders, time: at, rollups: [ROLLUPS],
    joins: [{name: shop, table: db.stores, on: {store: id}}],
    dimensions: [{name: country}, {name: channel}, {name: status}, {name: placed, expr: at},
      {name: zone, expr: \"if(country = 'DE', 'home', 'abroad')\"}],
    metrics: [{name: orders, expr: count()}, {name: revenue, expr: sum(total)}, {name: units, expr: sum(items)},
      {name: paid, expr: sum(total), filter: \"status = 'paid'\"}, {name: german, expr: \"countIf(country = 'DE')\"},
      {name: buyers, expr: uniqExact(buyer)}, {name: countries, expr: uniqExact(country)}, {name: mean, expr: avg(weight)},
      {name: largest, expr: max(total)}, {name: kg, expr: sum(weight)}, {name: tips, expr: sum(tip)},
      {name: latest, expr: max(at)}, {name: nightly, expr: \"countIf(toHour(at) < 6)\"},
      {name: basket, ratio: {numerator: revenue, denominator: orders}}]
    --- table: db.stores, grain: [id], dimensions: [{name: region}]";
const METRICS: &str = "orders|revenue|units|paid|paid|german|buyers|countries|mean|largest|kg|tips|latest|\
    nightly|basket|median(orders.total)|revenue / buyers";
const SERIES: &str =
    "running(revenue)|rolling(buyers, 2 months)|offset(orders, 1 month)|rolling(orders, 1 month)";
const KEYS: &str = "country|channel|status|zone|shop.region|weekday(time)|hour_of_day(time)";
const CONDITIONS: &str = "country = 'DE'|channel is null|status = 'paid'|shop.region = 'north'|total > 3|\
    placed > '2026-03-03 12:30:00'|time < '2026-04-02 01:10:00'|country != 'ES' or channel = 'web'";
const ENDS: [&str; 2] = [
    "2026-02-01|2026-03-01|2026-03-08|2026-02-10T07:00:00|2026-02-10T07:20:00",
    "2026-04-01|2026-05-01|2026-04-15|2026-03-29T05:00:00",
];

fn orders(rollups: &str) -> (Case<'static>, Case<'static>) {
    let stored = case(include_str!("rollups.sql"));
    let [plain, rolled] = ["", rollups].map(|it| stored.described(&TABLES.replace("ROLLUPS", it)));
    (plain, rolled)
}

fn pick(rng: &mut Rng, list: &'static str) -> &'static str {
    rng.choice(Vec::from_iter(list.split('|'))).unwrap()
}

fn random_query(rng: &mut Rng) -> Value {
    let some = |rng: &mut Rng, list, count: usize| -> BTreeSet<_> {
        (0..count).map(|_| pick(rng, list)).collect()
    };
    let (metrics, keys) = (rng.usize(2..5) / 2, rng.usize(..5) / 2);
    let mut json =
        json!({"metrics": some(rng, METRICS, metrics), "groupBy": some(rng, KEYS, keys)});
    if rng.u8(..3) == 0 {
        json["where"] = json!(pick(rng, CONDITIONS));
    }
    if rng.bool() {
        json["period"] = json!({"start": pick(rng, ENDS[0]), "end": pick(rng, ENDS[1])});
    }
    match rng.u8(..8) {
        0..=2 => json["grain"] = json!(pick(rng, "GRAIN_DAY|GRAIN_WEEK|GRAIN_MONTH|GRAIN_YEAR")),
        3 => (json["grain"], json["metrics"]) = (json!("GRAIN_MONTH"), json!([pick(rng, SERIES)])),
        4 => {
            json["period"] = json!({"start": "2026-04-01", "end": "2026-05-01"});
            json["compareTo"] = json!({"start": "2026-03-01", "end": "2026-04-01"});
        }
        5 => json["share"] = json!(true),
        _ => {}
    }
    json
}

/// Sorted, and with floats cut short, since the order of adding them changes their last digits.
fn comparable(mut rows: Cells) -> Cells {
    for cell in rows.iter_mut().flatten().flatten().filter(|it| it.contains('.') && it.len() > 12) {
        *cell = cell
            .parse::<f64>()
            .map_or(cell.clone(), |it| (((it + 1e-10) * 1e7).round() / 1e7).to_string());
    }
    rows.sort();
    rows
}

#[test]
fn random_queries_give_the_same_rows_with_and_without_rollups() {
    let number = |name, default| std::env::var(name).map_or(default, |it| it.parse().unwrap());
    let (plain, rolled) = orders("db.monthly, db.daily, db.hourly");
    let (mut rng, mut used) = (Rng::with_seed(number("SEED", 1)), Vec::new());
    let cases = number("PROPTEST_CASES", 60);
    for _ in 0..cases {
        let (json, zone) =
            (random_query(&mut rng), pick(&mut rng, "UTC|UTC|America/New_York|Asia/Kathmandu"));
        let (plain, rolled) = (plain.at(NOW, zone), rolled.at(NOW, zone));
        let Ok(expected) = plain.try_ask(json.clone()) else { continue };
        // A failed statement would be run again on the table, so the plan's own is run here.
        let (setting, reader) = (rolled.setting(), rolled.reader());
        let plan = RUNTIME.block_on(crate::compile(
            &setting,
            &query(json.clone()),
            NOW.parse().unwrap(),
            &reader,
        ));
        let (planned, found) = (plan.unwrap().compiled.rollups, rolled.ask(json.clone()));
        assert_eq!(planned, found.compiled.as_ref().unwrap().rollups, "{json} in {zone}");
        assert_eq!(
            comparable(cells_of(&found)),
            comparable(cells_of(&expected)),
            "{json} in {zone}\n{}",
            found.sql
        );
        used.extend(planned);
    }
    assert!(used.len() as u64 > cases / 5, "{used:?}");
}

#[test]
fn a_rollup_is_read_only_where_its_keys_totals_and_buckets_fit() {
    let (_, rolled) = orders("db.monthly, db.daily, db.hourly");
    let march = json!({"start": "2026-03-01", "end": "2026-04-01"});
    for (zone, json, expected) in [
        ("America/New_York", json!({"metrics": ["paid"], "period": march}), "monthly"),
        ("UTC", json!({"metrics": ["paid"], "period": march}), "daily"),
        (
            "UTC",
            json!({"metrics": ["basket"], "groupBy": ["shop.region"], "grain": "GRAIN_WEEK"}),
            "daily",
        ),
        ("Europe/Paris", json!({"metrics": ["revenue", "buyers"], "grain": "GRAIN_DAY"}), "hourly"),
        ("Asia/Kathmandu", json!({"metrics": ["revenue"], "grain": "GRAIN_DAY"}), ""),
        ("UTC", json!({"metrics": ["buyers"], "groupBy": ["status"]}), ""),
        ("UTC", json!({"metrics": ["nightly"]}), ""),
    ] {
        let used = rolled.at(NOW, zone).ask(json.clone()).compiled.unwrap().rollups.concat();
        assert_eq!(used.rsplit('.').next().unwrap(), expected, "{json} in {zone}");
    }
}

/// Inserts a row before each statement.
struct Busy<'a>(Reader<'a>, String);

impl Database for Busy<'_> {
    async fn select(&self, sql: String) -> Result<Receipt, Error> {
        self.0.server.sql(&self.1).await;
        self.0.select(sql).await
    }

    async fn inspect(
        &self,
        sql: &'static str,
        values: &[(&'static str, &str)],
    ) -> Result<Receipt, Error> {
        self.0.inspect(sql, values).await
    }
}

#[test]
fn while_rows_arrive_only_a_difference_in_a_closed_bucket_is_certain() {
    let stored = case(
        "CREATE TABLE db.t (at DateTime('UTC')) ENGINE = MergeTree ORDER BY at;
         CREATE TABLE db.r (day Date, n UInt64) ENGINE = SummingMergeTree ORDER BY day;
         CREATE MATERIALIZED VIEW db.v TO db.r AS SELECT toDate(at) AS day, count() AS n FROM db.t GROUP BY day;
         INSERT INTO db.t VALUES (now()), ('2020-01-01 10:00:00');
         INSERT INTO db.r VALUES (today(), 1)",
    );
    let [table, name] = ["t", "r"].map(|it| format!("{}.{it}", stored.database));
    let found =
        RUNTIME.block_on(rollup::describe(&stored.reader(), &table, &name)).unwrap().unwrap();
    let busy = Busy(stored.reader(), format!("INSERT INTO {table} SELECT now()"));
    let while_busy = || RUNTIME.block_on(rollup::reconcile(&busy, &table, &found)).unwrap();
    assert_eq!(while_busy(), Agreement::Unsure);
    let at_rest = RUNTIME.block_on(rollup::reconcile(&stored.reader(), &table, &found)).unwrap();
    assert!(matches!(at_rest, Agreement::Differs(_)));
    stored.change("INSERT INTO db.r VALUES ('2020-01-01', 1)");
    assert!(matches!(while_busy(), Agreement::Differs(how) if how.starts_with("1 of")));
}

#[test]
fn a_change_to_the_table_alone_is_noticed() {
    let (plain, rolled) = orders("db.daily");
    let (reader, table) = (rolled.reader(), format!("{}.orders", rolled.database));
    let differing = || {
        let found = RUNTIME.block_on(rollup::find(&reader, &table)).unwrap();
        let differs = |name: &String| {
            let rollup =
                RUNTIME.block_on(rollup::describe(&reader, &table, name)).unwrap().unwrap();
            RUNTIME.block_on(rollup::reconcile(&reader, &table, &rollup)).unwrap()
                != Agreement::Same
        };
        found.iter().map(differs).collect::<Vec<_>>()
    };
    assert_eq!(differing(), [false; 3]);
    rolled.change("INSERT INTO db.monthly VALUES ('2026-02-01', 'web', 0.01)");
    assert_eq!(differing(), [false, false, true]);

    // The statement itself notices rows that are gone, with no reconciliation.
    rolled.change("ALTER TABLE db.orders DROP PARTITION 202603");
    assert_eq!(rolled.value("revenue"), plain.value("revenue"));
    assert_eq!(differing(), [true; 3]);
}

#[test]
fn a_table_whose_totals_could_go_wrong_is_no_rollup() {
    let stored = case(
        "CREATE TABLE db.t (k String, j String, x Int32) ENGINE = MergeTree ORDER BY k;
         CREATE TABLE db.r (k String, x Int32) ENGINE = ReplacingMergeTree ORDER BY k;
         CREATE MATERIALIZED VIEW db.uncounted ENGINE = SummingMergeTree ORDER BY k AS SELECT k, sum(x) AS x FROM db.t GROUP BY k;
         CREATE MATERIALIZED VIEW db.replaced ENGINE = ReplacingMergeTree ORDER BY k AS SELECT k, count() AS n FROM db.t GROUP BY k;
         CREATE MATERIALIZED VIEW db.unmerged ENGINE = AggregatingMergeTree ORDER BY k AS SELECT k, uniqExact(x) AS n FROM db.t GROUP BY k;
         CREATE MATERIALIZED VIEW db.tested ENGINE = SummingMergeTree ORDER BY k AS SELECT k, count() AS n FROM db.t GROUP BY k HAVING n > 1;
         CREATE MATERIALIZED VIEW db.versions ENGINE = SummingMergeTree ORDER BY k AS SELECT k, count() AS n FROM db.r GROUP BY k;
         CREATE MATERIALIZED VIEW db.coarse ENGINE = SummingMergeTree ORDER BY k AS SELECT k, j, count() AS n FROM db.t GROUP BY k, j",
    );
    let name = |table: &str| format!("{}.{table}", stored.database);
    let found = |table| RUNTIME.block_on(rollup::find(&stored.reader(), &name(table))).unwrap();
    assert_eq!((found("t"), found("r")), (vec![name("coarse")], vec![]));
    let coarse = RUNTIME.block_on(rollup::describe(&stored.reader(), &name("t"), &name("coarse")));
    let coarse = coarse.unwrap().unwrap();
    assert!(coarse.keeps("k") && !coarse.keeps("j"));
}

#[test]
fn the_recommended_rollup_runs_and_answers_the_costliest_queries() {
    let (plain, _) = orders("");
    plain.enlarge("orders");
    let (setting, reader, table) =
        (plain.setting(), plain.reader(), format!("{}.orders", plain.database));
    let asked = [
        (json!({"metrics": ["buyers"], "groupBy": ["country"], "grain": "GRAIN_MONTH"}), 900),
        (json!({"metrics": ["paid", "mean"], "groupBy": ["channel"]}), 500),
        (json!({"metrics": ["median(orders.total)"]}), 5000),
    ];
    let usage = asked.clone().map(|(json, ms)| {
        let plan =
            RUNTIME.block_on(crate::compile(&setting, &query(json), NOW.parse().unwrap(), &reader));
        (plan.unwrap(), 1, ms)
    });
    let (_, advice) = RUNTIME.block_on(rollup::advise(&reader, &table, &usage)).unwrap().unwrap();
    assert_eq!((advice.queries, advice.elapsed_ms), (2, 1400));

    plain.change(&advice.statements.join(";\n"));
    let rolled = plain.described(&TABLES.replace("ROLLUPS", &advice.rollup));
    for (json, _) in &asked[..2] {
        let [found, expected] = [&rolled, &plain].map(|it| it.ask(json.clone()));
        assert_eq!(comparable(cells_of(&found)), comparable(cells_of(&expected)));
        assert_eq!(found.compiled.unwrap().rollups, [advice.rollup.as_str()]);
    }
}

#[test]
fn the_state_survives_inserts_and_merges_but_nothing_that_a_view_misses() {
    // Other cases stop the shared server's merges, and with them its mutations.
    let server = RUNTIME.block_on(ClickHouse::start(""));
    let stored = case_on(&[&server], "SYSTEM START MERGES");
    let run = |sql: &str| {
        RUNTIME.block_on(server.script(&sql.replace("db.", &format!("{}.", stored.database))))
    };
    run(
        "CREATE TABLE db.t (k UInt8, x UInt32) ENGINE = MergeTree PARTITION BY k ORDER BY k
           SETTINGS enable_block_number_column = 1, enable_block_offset_column = 1;
         CREATE TABLE db.fixed AS db.t;
         CREATE TABLE db.counted (k UInt8, n UInt64, x UInt64) ENGINE = SummingMergeTree ORDER BY k;
         CREATE MATERIALIZED VIEW db.v TO db.counted AS SELECT k, count() AS n, sum(x) AS x FROM db.t GROUP BY k;
         CREATE MATERIALIZED VIEW db.uncounted ENGINE = AggregatingMergeTree ORDER BY k AS SELECT k, sumState(x) AS x FROM db.t GROUP BY k;
         INSERT INTO db.t VALUES (1, 1), (2, 2), (3, 3);
         INSERT INTO db.fixed VALUES (2, 20)",
    );
    let (reader, name) = (stored.reader(), |table| format!("{}.{table}", stored.database));
    let describe = |it| RUNTIME.block_on(rollup::describe(&reader, &name("t"), &name(it))).unwrap();
    let rollups = ["counted", "uncounted"].map(|it| describe(it).unwrap());
    let states = || rollups.each_ref().map(|it| RUNTIME.block_on(it.state(&reader)).unwrap());
    for (change, kept) in [
        ("INSERT INTO db.t VALUES (1, 5)", [true, false]),
        ("OPTIMIZE TABLE db.t FINAL", [true, true]),
        ("ALTER TABLE db.counted UPDATE x = 0 WHERE 1 SETTINGS mutations_sync = 1", [false, true]),
        ("ALTER TABLE db.uncounted DELETE WHERE k = 3 SETTINGS mutations_sync = 1", [true, false]),
        ("ALTER TABLE db.t UPDATE x = 7 WHERE k = 1 SETTINGS mutations_sync = 1", [false, false]),
        ("ALTER TABLE db.t REPLACE PARTITION 2 FROM db.fixed", [false, false]),
        ("ALTER TABLE db.t DROP PARTITION 3", [false, false]),
        ("UPDATE db.t SET x = 9 WHERE k = 1", [false, false]),
    ] {
        let before = states();
        run(change);
        let after = states();
        assert_eq!(
            [0, 1].map(|at| after[at].is_some() && before[at] == after[at]),
            kept,
            "{change}"
        );
    }
    assert_eq!(states(), [None, None]);
    run("ALTER TABLE db.t ADD COLUMN d Date, MODIFY COLUMN x UInt32 TTL d + INTERVAL 1 YEAR");
    assert!(describe("counted").is_err_and(|reason| reason.contains("TTL")));
}

//! The cases here are model-written. Most run on one real ClickHouse, as the executor would run them.

mod answers;
mod arithmetic;
mod arrays;
mod broker_ewallet;
mod calendars;
mod case;
mod demo;
mod display;
mod edges;
mod engines;
mod events;
mod explanations;
mod graph;
mod hostile;
mod market;
mod older_engines;
mod periods;
mod pitfalls;
mod plain_sql;
mod property;
mod random;
mod rankings;
mod refusals;
mod rollups;
mod series;
mod server;
mod shards;
mod snapshots;
mod speed;
mod times;
mod values;

use std::sync::LazyLock;

use plumbline_context::{Context, Files};
use plumbline_proto::{Error, MetricQuery, Receipt, cells};
use plumbline_testkit::ClickHouse;
use serde_json::Value;
use tokio::runtime::Runtime;

use self::server::Reader;
use crate::{Plan, Setting, plan};

/// Later than every row of the shop.
const NOW: &str = "2026-12-01T12:00:00Z";

/// The tables that hold the same sales, each with the lines that say how to read it.
const SALES: [(&str, &str); 5] = [
    ("plain", "time: at\njoins:"),
    ("replacing", "time: at\nfinal: true\njoins:"),
    ("revised", "time: at\ngrain: [id]\ndedupe_latest: version\njoins:"),
    ("lines", "time: header.at\njoins:\n  - {name: header, table: shop.headers, on: {id: id}}"),
    ("levels", "time: at\nsnapshot: {entity: [store, buyer], kind: changes}\njoins:"),
];

static SHOP: LazyLock<Context> = LazyLock::new(|| {
    let mut files = Files::new();
    let mut add = |path: &str, text: &str| files.insert(path.to_owned(), text.to_owned());
    add("context.yaml", "format: 1");
    add("domains/shop/domain.yaml", "description: Sales.");
    add("domains/other/domain.yaml", "description: Nothing.");
    add("domains/shop/tables/odd.yaml", include_str!("odd.yaml"));
    add(
        "domains/shop/tables/stores.yaml",
        "table: shop.stores\nmetrics: [{name: stores, expr: count()}]",
    );
    add("domains/shop/tables/headers.yaml", "table: shop.headers");
    add(
        "domains/shop/tables/old.yaml",
        "table: shop.old\nstatus: deprecated\nuse_instead: shop.plain",
    );
    for (name, lines) in SALES {
        let text = format!("table: shop.{name}\n{lines}\n{}", include_str!("sales.yaml"));
        add(&format!("domains/shop/tables/{name}.yaml"), &text);
    }
    Context::load(files).unwrap()
});

static RUNTIME: LazyLock<Runtime> = LazyLock::new(|| Runtime::new().unwrap());

static SERVER: LazyLock<ClickHouse> = LazyLock::new(|| {
    RUNTIME.block_on(async {
        let server = ClickHouse::start("").await;
        server.script(include_str!("shop.sql")).await;
        older_engines::record_script(include_str!("shop.sql"));
        server
    })
});

type Cells = Vec<Vec<Option<String>>>;

fn shop(timezone: &str) -> Setting<'_> {
    Setting { context: &SHOP, domain: "shop", timezone }
}

/// A query from its JSON form.
fn query(json: Value) -> MetricQuery {
    serde_json::from_value(json).unwrap()
}

fn select(sql: &str) -> Cells {
    let found = RUNTIME.block_on(server::select(&SERVER, sql, &[]));
    cells_of(&found.unwrap_or_else(|error| panic!("{error}\nin:\n{sql}")))
}

fn cells_of(receipt: &Receipt) -> Cells {
    receipt.rows.iter().map(|row| cells(row).map(|c| c.map(str::to_owned)).collect()).collect()
}

/// Rows as `a,b;c,NULL`.
fn brief(rows: &Cells) -> String {
    let line = |row: &Vec<Option<String>>| {
        row.iter().map(|cell| cell.as_deref().unwrap_or("NULL")).collect::<Vec<_>>().join(",")
    };
    rows.iter().map(line).collect::<Vec<_>>().join(";")
}

fn reader<'a>(setting: &Setting<'a>) -> Reader<'a> {
    Reader { server: &SERVER, context: setting.context, settings: &[] }
}

fn compiled<'a>(setting: &Setting<'a>, query: &MetricQuery) -> Result<Plan<'a>, Error> {
    RUNTIME.block_on(crate::compile(setting, query, NOW.parse().unwrap(), &reader(setting)))
}

fn try_run(
    setting: &Setting,
    query: &MetricQuery,
    settings: &[(&str, &str)],
) -> Result<Receipt, Error> {
    let (plan, reader) = (compiled(setting, query)?, Reader { settings, ..reader(setting) });
    RUNTIME.block_on(plan.run(&reader)).inspect(older_engines::record_answer)
}

fn run_with(setting: &Setting, query: &MetricQuery, settings: &[(&str, &str)]) -> Receipt {
    try_run(setting, query, settings).unwrap_or_else(|error| panic!("{error}\nfor {query:?}"))
}

fn run(json: Value) -> Receipt {
    run_with(&shop("UTC"), &query(json), &[])
}

/// Each of a table's checks, with whether it holds and why not.
fn checked(setting: &Setting, table: &str) -> Vec<(String, String)> {
    let (reader, (_, file)) = (reader(setting), setting.context.table(table).unwrap());
    let own = RUNTIME.block_on(crate::FactSource::facts(&reader, table)).unwrap();
    let facts = RUNTIME.block_on(crate::facts_around(&reader, setting.context, file, own)).unwrap();
    let outcome = |check: crate::CheckPlan| match check.kind {
        crate::CheckKind::Sql(sql) => (check.description, brief(&select(&sql.unwrap()))),
        crate::CheckKind::Metric(query) => match try_run(setting, &query, &[]) {
            Ok(_) => (check.description, "runs".to_owned()),
            Err(error) => (check.description, error.message),
        },
    };
    crate::check_sql(setting, table, &facts).unwrap().into_iter().map(outcome).collect()
}

fn coverage(setting: &Setting, table: &str) -> Option<String> {
    let sql = RUNTIME.block_on(crate::coverage_sql(setting, table, &reader(setting))).unwrap();
    sql.map(|sql| brief(&select(&sql)))
}

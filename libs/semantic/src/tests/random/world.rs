//! A random graph of tables with random rows, both in memory and in ClickHouse.
//!
//! Entities `e0` to `e3` form a tree, and one of them has versions in `v`. Each table of events, `f0`
//! to `f2`, leads to `e0` as its buyer and as its seller.

use fastrand::Rng;
use jiff::civil::{Date, date};
use jiff::tz::TimeZone;
use jiff::{Timestamp, ToSpan};
use plumbline_testkit::ClickHouse;

use super::pick;
use crate::tests::case::{Case, case_on};

pub const ENTITIES: usize = 4;
pub const FACTS: usize = 3;
pub const LABELS: [&str; 3] = ["red", "green", "blue"];
pub const KINDS: [&str; 3] = ["web", "shop", "phone"];
/// Every table of events has its first row on the one day, and its last on the other.
pub const FIRST: Date = date(2025, 12, 10);
pub const LAST: Date = date(2026, 4, 14);
const DAYS: i64 = 125;
const IDS: u8 = 8;
const EVENTS: usize = 70;

pub struct World {
    /// The table from which each entity but the first is reached, and then `v`.
    pub parents: Vec<usize>,
    pub entities: Vec<Vec<Entity>>,
    pub versions: Vec<Version>,
    pub facts: Vec<Vec<Event>>,
    /// The type of each table's time.
    pub time_types: Vec<&'static str>,
}

pub struct Entity {
    pub label: Option<&'static str>,
    /// A key for each entity table. Only those of its children are used.
    pub links: Vec<Option<u8>>,
}

pub struct Version {
    pub owner: u8,
    pub label: &'static str,
    pub since: Timestamp,
    pub until: Option<Timestamp>,
}

#[derive(Clone)]
pub struct Event {
    pub buyer: Option<u8>,
    pub seller: u8,
    /// Midnight in UTC if the table holds dates.
    pub at: Timestamp,
    pub kind: &'static str,
    pub amount: i32,
    pub fee: Option<i32>,
}

fn time(day: i64, hour: i8) -> Timestamp {
    TimeZone::UTC.to_timestamp((FIRST + day.days()).at(hour, 17, 0, 0)).unwrap()
}

/// It may be NULL, or match no row.
fn key(rng: &mut Rng) -> Option<u8> {
    (rng.u8(..8) > 0).then(|| rng.u8(0..=IDS))
}

fn cell(value: Option<impl ToString>) -> String {
    value.map_or("NULL".to_owned(), |it| it.to_string())
}

impl Entity {
    fn new(rng: &mut Rng) -> Self {
        let label = (rng.u8(..6) > 0).then(|| pick(rng, &LABELS));
        Self { label, links: (0..ENTITIES).map(|_| key(rng)).collect() }
    }

    fn values(&self) -> String {
        let links: Vec<_> = self.links.iter().map(|it| cell(*it)).collect();
        format!("{}, {}", cell(self.label.map(|it| format!("'{it}'"))), links.join(", "))
    }
}

impl Event {
    fn new(rng: &mut Rng) -> Self {
        Self {
            buyer: key(rng),
            seller: rng.u8(0..=IDS),
            at: time(rng.i64(1..DAYS), pick(rng, &[3, 9, 15, 21])),
            kind: pick(rng, &KINDS),
            amount: rng.i32(-10..100),
            fee: rng.bool().then(|| rng.i32(0..9)),
        }
    }

    fn values(&self) -> String {
        let (buyer, fee, at) = (cell(self.buyer), cell(self.fee), self.at.as_second());
        format!(
            "{buyer}, {}, toDateTime({at}, 'UTC'), '{}', {}, {fee}",
            self.seller, self.kind, self.amount
        )
    }
}

fn events(rng: &mut Rng, holds_dates: bool) -> Vec<Event> {
    let mut all: Vec<_> = (0..EVENTS).map(|_| Event::new(rng)).collect();
    // One buyer's events can be at the same time.
    for at in (5..EVENTS).step_by(5) {
        (all[at].buyer, all[at].at) = (all[at - 1].buyer, all[at - 1].at);
    }
    (all[0].at, all[1].at) = (time(0, 15), time(DAYS, 15));
    for event in all.iter_mut().filter(|_| holds_dates) {
        event.at =
            TimeZone::UTC.to_timestamp(TimeZone::UTC.to_datetime(event.at).date().into()).unwrap();
    }
    all
}

/// There can be gaps between an owner's versions, and after its last.
fn versions(rng: &mut Rng) -> Vec<Version> {
    let mut all = Vec::new();
    for owner in 0..IDS {
        let mut day = rng.i64(-30..20);
        for is_last in [false, false, true] {
            let end = day + rng.i64(1..60);
            let until = (!is_last || rng.bool()).then(|| time(end, 9));
            all.push(Version { owner, label: pick(rng, &LABELS), since: time(day, 9), until });
            day = end + pick(rng, &[0, 0, 9]);
        }
    }
    all
}

impl World {
    pub fn new(rng: &mut Rng) -> Self {
        let types = ["DateTime('UTC')", "DateTime('Asia/Tokyo')", "DateTime64(3, 'UTC')", "Date"];
        let time_types: Vec<_> = (0..FACTS).map(|_| pick(rng, &types)).collect();
        Self {
            parents: (0..=ENTITIES).map(|table| rng.usize(..table.max(1))).collect(),
            entities: (0..ENTITIES).map(|_| (0..IDS).map(|_| Entity::new(rng)).collect()).collect(),
            versions: versions(rng),
            facts: time_types.iter().map(|it| events(rng, *it == "Date")).collect(),
            time_types,
        }
    }

    pub fn holds_dates(&self, fact: usize) -> bool {
        self.time_types[fact] == "Date"
    }

    /// The joins from `e0` to a table, which is `v` if its number is `ENTITIES`.
    pub fn path(&self, table: usize) -> Vec<usize> {
        if table == 0 { Vec::new() } else { [self.path(self.parents[table]), vec![table]].concat() }
    }

    /// With two servers, every table is Distributed, and its rows are scattered over both.
    pub fn store<'a>(&self, rng: &mut Rng, servers: &[&'a ClickHouse]) -> Case<'a> {
        let mut store = Store { case: case_on(servers, ""), servers, files: Vec::new() };
        for (table, rows) in self.entities.iter().enumerate() {
            let joins =
                (1..=ENTITIES).filter(|child| self.parents[*child] == table).map(
                    |child| match child {
                        ENTITIES => "{name: v, table: db.v, on: {id: owner}}".to_owned(),
                        _ => format!(
                            "{{name: e{child}, table: db.e{child}, on: {{link{child}: id}}}}"
                        ),
                    },
                );
            let file = format!(
                "dimensions: [{{name: label}}], joins: [{}]",
                joins.collect::<Vec<_>>().join(", ")
            );
            let links: String =
                (0..ENTITIES).map(|at| format!(", link{at} Nullable(UInt8)")).collect();
            let columns = format!(
                "label {}{links}",
                pick(rng, &["Nullable(String)", "LowCardinality(Nullable(String))"])
            );
            let rows = rows.iter().map(|row| (row.values(), Entity::new(rng).values())).collect();
            store.add(rng, &format!("e{table}"), &columns, rows, &file);
        }
        let rows = self.versions.iter().map(|it| {
            let times =
                format!("{}, {}", it.since.as_second(), cell(it.until.map(|at| at.as_second())));
            [it.label, "replaced"].map(|label| format!("{}, '{label}', {times}", it.owner)).into()
        });
        let columns =
            "owner UInt8, label String, since DateTime('UTC'), until Nullable(DateTime('UTC'))";
        store.add(
            rng,
            "v",
            columns,
            rows.collect(),
            "dimensions: [{name: label}], validity: {from: since, until: until}",
        );
        for (fact, rows) in self.facts.iter().enumerate() {
            let columns = format!(
                "buyer_id Nullable(UInt8), seller_id UInt8, at {}, kind {}, amount {}, fee Nullable(Int32)",
                self.time_types[fact],
                pick(rng, &["String", "LowCardinality(String)"]),
                pick(rng, &["Int32", "Int64", "Decimal(10, 2)"])
            );
            let rows = rows.iter().map(|row| (row.values(), Event::new(rng).values())).collect();
            store.add(
                rng,
                &format!("f{fact}"),
                &columns,
                rows,
                &EVENTS_FILE.replace('#', &fact.to_string()),
            );
        }
        let case = store.case.described(&store.files.join("---"));
        // Large tables are joined in other ways.
        ["f1", "f2"].iter().for_each(|table| case.enlarge(table));
        case
    }
}

const EVENTS_FILE: &str = "time: at, dimensions: [{name: kind}],
    joins: [{name: buyer, table: db.e0, on: {buyer_id: id}}, {name: seller, table: db.e0, on: {seller_id: id}}],
    metrics: [{name: sum#, expr: sum(amount)}, {name: rows#, expr: count()}, {name: top#, expr: max(amount)},
        {name: buyers#, expr: uniqExact(buyer_id)}, {name: mean_fee#, expr: avg(fee)},
        {name: median#, formula: median(amount)}, {name: webs#, expr: \"countIf(kind = 'web')\"},
        {name: flags#, expr: \"sum(if(kind = 'web', 1, 0))\"}]";

struct Store<'a, 's> {
    case: Case<'a>,
    servers: &'s [&'a ClickHouse],
    files: Vec<String>,
}

impl Store<'_, '_> {
    /// Each row comes with an earlier version, which is stored too if the table replaces rows.
    fn add(
        &mut self,
        rng: &mut Rng,
        table: &str,
        columns: &str,
        rows: Vec<(String, String)>,
        file: &str,
    ) {
        let (engine, lines, replaces) = pick(
            rng,
            &[
                ("MergeTree", "", false),
                ("ReplacingMergeTree(revision)", "", true),
                ("MergeTree", "dedupe_latest: revision,", true),
            ],
        );
        let mut batches = vec![[Vec::new(), Vec::new()]; self.servers.len()];
        for (id, (row, earlier)) in rows.iter().enumerate() {
            batches[rng.usize(..self.servers.len())][0].push(format!("({id}, 2, {row})"));
            if replaces && rng.bool() {
                batches[rng.usize(..self.servers.len())][1].push(format!("({id}, 1, {earlier})"));
            }
        }
        let is_spread = self.servers.len() > 1;
        let local = if is_spread { format!("{table}_part") } else { table.to_owned() };
        for (server, batches) in self.servers.iter().zip(batches) {
            let mut script = vec![format!(
                "CREATE TABLE db.{local} (id UInt8, revision UInt8, {columns}) ENGINE = {engine} ORDER BY id"
            )];
            script.extend(is_spread.then(|| format!("CREATE TABLE db.{table} AS db.{local} ENGINE = Distributed(pair, 'db', {local}, rand())")));
            let batches = batches.iter().filter(|rows| !rows.is_empty());
            script.extend(
                batches.map(|rows| format!("INSERT INTO db.{local} VALUES {}", rows.join(", "))),
            );
            self.case.run_on(server, &script.join(";\n"));
        }
        self.files.push(format!("table: db.{table}, grain: [id], {lines} {file}"));
    }
}

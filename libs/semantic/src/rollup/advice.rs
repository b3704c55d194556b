//! Designs the rollup that would have saved the most time on some queries.

use std::collections::{BTreeMap, BTreeSet};

use plumbline_context::Unit;
use plumbline_proto::{Error, Merging, RollupAdvice, cell};

use super::definition::MERGING;
use super::{Demand, Key, Rollup, TimeKey, Total};
use crate::database::FactSource;
use crate::lookups::Inputs;
use crate::sql::{Call, Select, Type, aliased, literal, name, own_columns, table_name};
use crate::{Plan, write};

/// A rollup must have at most this share of its table's rows.
const LARGEST_SHARE: f64 = 0.1;
/// A smaller table is fast enough as it is.
const LEAST_ROWS: u64 = 100_000;
/// How many of the costliest demands a table's designs are made from.
const DESIGNS: usize = 8;

/// Takes plans of one table's queries, each with how often it ran and its milliseconds in all. The
/// number that comes with the advice is the milliseconds that it would have saved.
pub async fn advise(
    source: &impl FactSource,
    table: &str,
    usage: &[(Plan<'_>, u32, u32)],
) -> Result<Option<(f64, RollupAdvice)>, Error> {
    let facts = source.facts(table).await?;
    let storage = facts.storage.clone().unwrap_or_default();
    let is_plain = storage.merging() == Merging::None
        && storage.holder == table
        && storage.engine.ends_with("MergeTree");
    let Some(rows) = facts.rows.filter(|rows| is_plain && *rows >= LEAST_ROWS) else {
        return Ok(None);
    };
    let demands_of = |plan: &Plan| {
        let inputs = Inputs { setting: plan.setting, lookups: &plan.lookups };
        let mut all = write::demands(inputs, &plan.request);
        all.retain(|demand| demand.table.table == table);
        all
    };
    let mut usage: Vec<_> = usage.iter().map(|it| (demands_of(&it.0), it.1, it.2)).collect();
    usage.retain(|(demands, ..)| !demands.is_empty());
    usage.sort_by_key(|(_, _, ms)| std::cmp::Reverse(*ms));

    // A design for each costly query alone, and for it together with all that cost more.
    let is_date = |column: &str| {
        facts.columns.iter().any(|it| it.name == column && Type::parse(&it.r#type).is_date())
    };
    let mut designs = BTreeMap::new();
    for last in 0..usage.len().min(DESIGNS) {
        for first in [0, last] {
            let demands: Vec<_> = usage[first..=last].iter().flat_map(|it| &it.0).collect();
            let design = design(&demands, &is_date);
            designs.insert(key_expressions(&design), design);
        }
    }
    let mut best: Option<(f64, RollupAdvice)> = None;
    for (keys, mut design) in designs {
        let all = usage.iter().flat_map(|it| &it.0);
        design.totals = totals(all.clone());
        let is_met = |it: &&(Vec<Demand>, u32, u32)| it.0.iter().all(|it| it.is_met_by(&design));
        let met: Vec<_> = usage.iter().filter(is_met).collect();
        design.totals = totals(met.iter().flat_map(|it| &it.0));
        let groups = format!("SELECT uniq(tuple(0{})) FROM {}", listed(&keys), table_name(table));
        let groups = source.select(groups).await?;
        let groups = groups.rows.first().and_then(|row| cell(row, 0)?.parse().ok()).unwrap_or(rows);
        let elapsed_ms = met.iter().fold(0_u32, |sum, it| sum.saturating_add(it.2));
        let share = groups as f64 / rows as f64;
        let saved = f64::from(elapsed_ms) * (1.0 - share);
        if share <= LARGEST_SHARE && saved > best.as_ref().map_or(0.0, |it| it.0) {
            let rollup = unused_name(source, table).await;
            let advice = RollupAdvice {
                table: table.to_owned(),
                queries: met.iter().map(|it| it.1).sum(),
                elapsed_ms,
                table_rows: rows,
                rollup_rows: groups,
                statements: statements(table, &rollup, &design),
                rollup,
            };
            best = Some((saved, advice));
        }
    }
    Ok(best)
}

fn listed(expressions: &[String]) -> String {
    expressions.iter().map(|sql| format!(", {sql}")).collect()
}

async fn unused_name(source: &impl FactSource, table: &str) -> String {
    let (mut rollup, mut number) = (format!("{table}_rollup"), 1);
    while crate::shape(source, &rollup).await.is_ok() {
        number += 1;
        rollup = format!("{table}_rollup{number}");
    }
    rollup
}

/// The rollup with the fewest keys, and the longest unit of time, that meets all of the demands.
fn design(demands: &[&Demand], is_date: &impl Fn(&str) -> bool) -> Rollup {
    let mut rollup = Rollup { totals: totals(demands.iter().copied()), ..Rollup::default() };
    let uses: Vec<_> = demands.iter().flat_map(|it| &it.time).collect();
    let keys = uses.first().filter(|first| !is_date(&first.column)).into_iter().flat_map(|first| {
        let zone = first.zone.iana_name().unwrap_or("UTC");
        [(Unit::Day, "toDate"), (Unit::Hour, "toStartOfHour")].map(|(unit, function)| TimeKey {
            key: Key {
                of: first.column.clone(),
                column: format!("{}_{}", first.column, unit.name()),
            },
            sql: format!("{function}({}, {})", name(&first.column), literal(zone)),
            unit,
            zone: Some(zone.to_owned()),
        })
    });
    rollup.time = keys.into_iter().find(|key| uses.iter().all(|used| used.falls_on(key)));
    let mut columns: BTreeSet<_> =
        demands.iter().filter_map(|it| it.columns_on(&rollup)).flatten().collect();
    columns.retain(|column| rollup.time.as_ref().is_none_or(|time| time.key.of != *column));
    rollup.keys = columns.into_iter().map(|of| Key { column: of.clone(), of }).collect();
    rollup
}

/// A count of the rows, and each aggregate that merges.
fn totals<'a>(demands: impl Iterator<Item = &'a Demand>) -> Vec<Total> {
    let is_storable = |demand: &Demand, call: &Call| {
        MERGING.contains(&call.function.as_str())
            && crate::table::Needs::of(&demand.table, &call.arguments).is_local()
    };
    let calls = demands.flat_map(|it| it.calls.iter().filter(move |call| is_storable(it, call)));
    let mut rollup = Rollup::default();
    for call in [&Call::of("count", "")].into_iter().chain(calls) {
        if rollup.total(call).is_some() {
            continue;
        }
        let read = call.arguments.iter().flat_map(|sql| own_columns(sql));
        let words: Vec<_> = [call.function.clone()].into_iter().chain(read).collect();
        let mut column = format!("{}_state", words.join("_").to_lowercase());
        if rollup.totals.iter().any(|it| it.column == column) {
            column += &rollup.totals.len().to_string();
        }
        rollup.totals.push(Total {
            of: Call { condition: None, ..call.clone() },
            column,
            stored: Type::default(),
            is_of_integers: false,
            merge: format!("{}Merge", call.function),
        });
    }
    rollup.totals
}

fn key_expressions(design: &Rollup) -> Vec<String> {
    let time = design.time.iter().map(|it| it.sql.clone());
    time.chain(design.keys.iter().map(|key| name(&key.of))).collect()
}

fn statements(table: &str, rollup: &str, design: &Rollup) -> Vec<String> {
    let keys = design.time.iter().map(|it| &it.key).chain(&design.keys);
    let names: Vec<_> = keys.map(|key| &key.column).collect();
    let keys = key_expressions(design).into_iter().zip(&names).map(|(sql, it)| aliased(&sql, it));
    let totals = design.totals.iter().map(|it| aliased(&it.of.sql("State", None, ""), &it.column));
    let mut group_by: Vec<_> = names.iter().map(|it| name(it)).collect();
    let order = group_by.join(", ");
    if group_by.is_empty() {
        group_by.push("tuple()".to_owned());
    }
    let select = Select { from: table_name(table), group_by, ..Select::of(keys.chain(totals)) };
    let (view, rollup) = (table_name(&format!("{rollup}_view")), table_name(rollup));
    vec![
        format!(
            "CREATE TABLE {rollup} ENGINE = AggregatingMergeTree ORDER BY ({order})\n\
             SETTINGS allow_nullable_key = 1 EMPTY AS\n{select}"
        ),
        format!("CREATE MATERIALIZED VIEW {view} TO {rollup} AS\n{select}"),
        format!("INSERT INTO {rollup}\n{select}"),
    ]
}

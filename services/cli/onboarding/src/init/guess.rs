//! From what is known of a table to its file.

use std::collections::BTreeMap;

use plumbline_context::{Caveat, Dimension, Join, Record, Snapshot, Status, Table, Validity};
use plumbline_sql_lexer::columns;

use super::authority::Standing;
use super::catalogue::{Column, Family, Found};
use super::dimensions::{Dimensions, head};
use super::keys::Rows;
use super::metrics::Metrics;
use super::names::{HINTS, Words, unused};
use super::usage::{Use, use_of};
use super::{times, units};

/// Also gives all that its owner should check.
pub fn table(found: &Found, all: &[Found]) -> (Table, Vec<String>) {
    let sql = |name: &String| found.column(name).map_or(name.clone(), |column| column.sql.clone());
    let rows = &found.keys.rows;
    let time = match rows {
        // One snapshot's rows share its date, though not the timestamp of their loading.
        Rows::Snapshots(_, time) => found.column(time),
        Rows::Current | Rows::Versions(_) => None,
        _ => times::event_time(found).map(|column| times::exact(found, column)),
    };
    let hidden = found.columns.iter().filter(|it| it.is_hidden && it.document.is_none());
    let mut table = Table {
        table: found.full_name(),
        description: description(found),
        status: Status::Supporting,
        grain: found.keys.grain.iter().map(sql).collect(),
        time: time.map(|column| column.sql.clone()),
        columns: notes(found, time),
        hidden_columns: hidden.map(|column| column.name.clone()).collect(),
        use_final: found.merges_rows(),
        ..Table::default()
    };
    match rows {
        Rows::Revisions(version) => table.dedupe_latest = Some(sql(version)),
        Rows::Versions([from, until]) => {
            table.validity = Some(Validity { from: sql(from), until: sql(until) })
        }
        Rows::Snapshots(entity, _) => {
            table.snapshot = Some(Snapshot { entity: entity.iter().map(sql).collect(), kind: None })
        }
        Rows::Plain | Rows::Current | Rows::States => {}
    }
    let mut doubts = found.doubts.clone();
    if matches!(found.standing, Standing::Copy(_)) {
        return (table, doubts);
    }
    let mut dimensions = Dimensions::of(found);
    table.joins = joins(found);
    // A count or a sum over versions would take each record several times.
    if table.validity.is_none() {
        let metrics = Metrics::of(found, currency(found, all, &table.joins, &mut dimensions));
        (table.metrics, table.amounts) = (metrics.all, metrics.amounts);
        doubts.extend(metrics.doubts);
        table.status = if found.standing == Standing::Authority {
            Status::Authoritative
        } else {
            Status::Supporting
        };
    }
    if found.keys.has_records() {
        let Dimensions { key, display, .. } = &dimensions;
        table.record = Some(Record {
            names: record_names(found, all),
            key: key.clone(),
            display: display.clone(),
            show: Vec::new(),
        });
    }
    table.dimensions = dimensions.all;
    for column in found.usable().filter(|column| marks_doubtful_rows(found, column)) {
        let text = format!("Rows that are marked by {} are included.", column.name);
        table.caveats.push(Caveat { text, ..Caveat::default() });
        doubts.push(format!("Rows that are marked by `{}` count. If they shouldn't, write the table's `filter` and remove its caveat.", column.name));
    }
    (table, doubts)
}

fn description(found: &Found) -> String {
    let parts = found.keys.grain.iter().filter_map(|name| found.column(name));
    let parts: Vec<_> = parts.map(|column| column.words.spoken()).collect();
    match () {
        _ if !found.comment.is_empty() => found.comment.clone(),
        _ if found.keys.has_records() => format!("One row per {}.", found.noun().spoken()),
        _ if parts.len() > 1 && found.words.any_in(&HINTS.cadence) => {
            format!("One row per {}.", parts.join(" and "))
        }
        _ => String::new(),
    }
}

/// The question parser must know of a row's other times, or "delivered in May" would follow the table's.
fn notes(found: &Found, time: Option<&Column>) -> BTreeMap<String, String> {
    let note = |column: &Column| match time {
        _ if !column.comment.is_empty() => Some(column.comment.clone()),
        Some(time)
            if column.family() == Family::Time
                && times::exact(found, column).name != times::exact(found, time).name =>
        {
            Some(format!("Another time. Periods follow {}.", time.name))
        }
        _ => None,
    };
    let shown = found
        .columns
        .iter()
        .filter(|it| !(it.is_hidden || it.comment.is_empty() && found.is_bookkeeping(it)));
    shown.filter_map(|column| Some((column.name.clone(), note(column)?))).collect()
}

fn joins(found: &Found) -> Vec<Join> {
    let mut joins = Vec::<Join>::new();
    for link in &found.links {
        let name = link.role.slug();
        let name = if columns(&name) == [&*name] { name } else { format!("its_{name}") };
        // `name.field` would be read as a part of a JSON or Tuple column.
        let is_taken = |name: &str| {
            joins.iter().any(|join| join.name == name)
                || found.column(name).is_some_and(|it| it.family() == Family::Other)
        };
        let (name, on) = (unused(&name, is_taken), link.on.iter().cloned().collect());
        joins.push(Join { name, table: link.table.clone(), on, draft: true, ..Join::default() });
    }
    joins
}

/// The dimension that gives each row's currency. An order's lines are in the currency of their order.
fn currency(
    found: &Found,
    all: &[Found],
    joins: &[Join],
    dimensions: &mut Dimensions,
) -> Option<String> {
    if let Some(column) = units::currency(found) {
        return dimensions.over(column).map(|dimension| dimension.name.clone());
    }
    let is_money = |it: &Column| {
        units::is_local_money(it) && matches!(use_of(found, it), Use::Additive | Use::Averaged)
    };
    let has_own = found.usable().any(|column| column.words.subject().last() == "currency");
    let sql =
        joins.iter().filter(|_| !has_own && found.usable().any(is_money)).find_map(|join| {
            let other =
                all.iter().find(|it| it.full_name() == join.table && it.keys.has_records())?;
            // The currency of a customer's country needn't be that of their payments.
            let is_place = ["country", "region"].contains(&other.noun().last());
            Some(format!(
                "{}.{}",
                join.name,
                units::currency(other).filter(|it| !is_place && it.document.is_none())?.sql
            ))
        })?;
    Some(dimensions.add(&Words::of("currency"), &sql, Dimension::default()))
}

/// A `user session` is also a `session`, unless another table's rows are too.
fn record_names(found: &Found, all: &[Found]) -> Vec<String> {
    let (noun, head) = (found.noun(), head(found));
    let is_rival =
        |it: &Found| it.standing == Standing::Authority && it.noun() != noun && it.is_called(&head);
    let short = Some(head.spoken()).filter(|_| head != noun && !all.iter().any(is_rival));
    [noun.spoken()].into_iter().chain(short).collect()
}

fn marks_doubtful_rows(found: &Found, column: &Column) -> bool {
    let is_flag = column.counts.is_all(column.counts.flags) && column.counts.distinct > 1;
    let is_deletion = times::is_time(found, column) && column.words.has("deleted");
    column.words.any_in(&HINTS.doubtful_rows)
        && column.words.0.len() <= 3
        && (is_flag || is_deletion)
}

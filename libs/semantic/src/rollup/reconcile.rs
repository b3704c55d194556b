//! Compares each group of a rollup with the same group of its table.

use jiff::{SignedDuration, Timestamp};
use plumbline_context::Unit;
use plumbline_proto::{Error, cell};

use super::{Rollup, Total};
use crate::database::Database;
use crate::sql::{Select, Statement, aliased, conjunct, name, nested, table_name};

/// Floats that are added in another order differ by less than this share.
const TOLERANCE: &str = "1e-9";
/// Rows that are arriving now may be this old.
const ARRIVING: SignedDuration = SignedDuration::from_hours(2);

#[derive(Debug, PartialEq)]
pub enum Agreement {
    Same,
    /// Only the latest groups differ, and rows were arriving.
    Unsure,
    /// Says how.
    Differs(String),
}

pub async fn reconcile(
    database: &impl Database,
    table: &str,
    rollup: &Rollup,
) -> Result<Agreement, Error> {
    let numbers = async |sql: String| {
        let found = database.select(sql).await?;
        let number = |at| found.rows.first().and_then(|row| cell(row, at)?.parse::<u64>().ok());
        Ok::<_, Error>([0, 1, 2].map(|at| number(at).unwrap_or_default()))
    };
    let (count, mut found) =
        (format!("SELECT count() FROM {}", table_name(table)), Agreement::Unsure);
    // An insert reaches the table a moment before the rollup, so a difference must be seen twice.
    for _ in 0..2 {
        let before = numbers(count.clone()).await?;
        let [groups, all, closed] = numbers(comparison(table, rollup)).await?;
        let differing = if before == numbers(count.clone()).await? { all } else { closed };
        found = match (all, differing) {
            (0, _) => return Ok(Agreement::Same),
            (_, 0) => Agreement::Unsure,
            _ => Agreement::Differs(format!(
                "{differing} of {groups} groups have other totals than in {table}."
            )),
        };
    }
    Ok(found)
}

/// One row: the groups, those that differ, and those of them whose time is over.
fn comparison(table: &str, rollup: &Rollup) -> String {
    let time = rollup.time.iter().map(|it| (it.sql.clone(), name(&it.key.column)));
    let keys = time.chain(rollup.keys.iter().map(|it| (name(&it.of), name(&it.column))));
    let (of_table, of_rollup): (Vec<_>, Vec<_>) = keys.unzip();
    let group_by: Vec<_> = (0..of_table.len()).map(|at| format!("_key{at}")).collect();
    let side = |from: &str, keys: Vec<String>, total: fn(&Total) -> String, conditions| {
        let mut columns: Vec<_> = keys.iter().zip(&group_by).map(|(a, b)| aliased(a, b)).collect();
        for (at, sql) in rollup.totals.iter().map(total).enumerate() {
            columns.push(format!("ifNull(toString({sql}), 'NULL') AS _text{at}"));
            let is_float = format!("toTypeName({sql}) LIKE '%Float%'");
            columns.push(format!("if({is_float}, toFloat64OrNull(_text{at}), NULL) AS _float{at}"));
        }
        let (from, group_by) = (table_name(from), group_by.clone());
        let select = Select { from, conditions, group_by, ..Select::of(columns) };
        Statement { text: select.to_string(), tables: Vec::new() }
    };
    let conditions = rollup.conditions.iter().map(|it| conjunct(&it.to_string())).collect();
    let both = Statement::union(vec![
        side(table, of_table, over_rows, conditions),
        side(&rollup.table, of_rollup, over_totals, Vec::new()),
    ]);
    let differs = (0..rollup.totals.len()).map(|at| {
        let (low, high) = (format!("min(_float{at})"), format!("max(_float{at})"));
        let is_close = format!(
            "count(_float{at}) = 2 AND {high} - {low} <= {TOLERANCE} * (1 + abs({high}) + abs({low}))"
        );
        format!(" OR min(_text{at}) != max(_text{at}) AND NOT ifNull({is_close}, 0)")
    });
    let is_closed = rollup.time.as_ref().map_or("1".to_owned(), |time| {
        let hours = match time.unit {
            Unit::Month => 31 * 24,
            Unit::Day => 24,
            _ => 1,
        };
        let open_from = Timestamp::now() - ARRIVING - SignedDuration::from_hours(hours);
        format!("toDateTime(_key0) < toDateTime({})", open_from.as_second())
    });
    let columns = [
        format!("count() != 2{} AS _differs", differs.collect::<String>()),
        aliased(&is_closed, "_is_closed"),
    ];
    let groups = Select { from: nested(both.text), group_by, ..Select::of(columns) };
    let counts = ["count()", "countIf(_differs)", "countIf(_differs AND _is_closed)"];
    Select { from: nested(groups), ..Select::of(counts.map(str::to_owned)) }.to_string()
}

/// A sum of 64-bit integers wraps around in the view just as it would here, so both sides are widened.
fn over_rows(total: &Total) -> String {
    match &total.of.arguments[..] {
        [argument] if is_integer_sum(total) => format!("sum(toInt256({argument}))"),
        _ => total.of.sql("", None, ""),
    }
}

fn over_totals(total: &Total) -> String {
    let column = name(&total.column);
    match total.stored.bits() {
        _ if !is_integer_sum(total) => format!("{}{}({column})", total.merge, total.of.parameters),
        Some(_) => format!("sum(toInt256({column}))"),
        None => format!("sum(toInt256(finalizeAggregation({column})))"),
    }
}

fn is_integer_sum(total: &Total) -> bool {
    total.of.function == "sum" && total.is_of_integers
}

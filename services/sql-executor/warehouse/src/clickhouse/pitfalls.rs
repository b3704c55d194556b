//! Warns where ClickHouse silently gives another result than standard SQL would.

use plumbline_proto::cell;

use super::{Session, tsv};
use crate::Rows;
use crate::rows::decimal;

/// A quotient with this many decimals loses nothing that an answer would show.
const ENOUGH_DECIMALS: u8 = 10;

pub(crate) const OUTER_JOIN: &str = "On this server an outer join fills a missing match with 0 or \
    '' in place of NULL, so IS NULL, count() and avg() over the joined side mislead. Select the \
    joined columns as toNullable(column) in a subquery, or use LEFT ANTI JOIN.";

pub(crate) fn cut_short(setting: &str) -> String {
    format!(
        "The reader's setting `{setting}` lets the server leave out rows unnoticed, so this result may be partial."
    )
}

/// Marks the row of totals, and removes the empty line before it where that passed for a row.
pub(crate) fn totals(rows: &mut Rows) -> Option<String> {
    if let [.., gap, _] = rows.rows.as_slice()
        && cell(gap, 0) == Some("")
        && !rows.truncated
        && tsv::may_be_blank(&rows.columns)
    {
        rows.rows.remove(rows.rows.len() - 2);
    }
    let text =
        "The last row is the total from WITH TOTALS, not a group. Don't add it to the others.";
    (!rows.truncated).then(|| text.to_owned())
}

/// Looks for a division that gives a Decimal anywhere in the statement that gave `rows`.
pub(crate) async fn decimal_division(session: &Session, rows: &Rows) -> Option<String> {
    let scale = match session.fetch(&format!("EXPLAIN QUERY TREE {}", rows.sql)).await {
        Ok(tree) => tree.firsts().filter_map(quotient_scale).min(),
        // Without the analyzer, only the result's types are known.
        Err(_) => rows.columns.iter().filter_map(|column| Some(decimal(&column.r#type)?.1)).min(),
    };
    scale.filter(|scale| *scale < ENOUGH_DECIMALS).map(|scale| {
        format!(
            "Dividing a Decimal cuts the quotient to {scale} decimals, without rounding. Write \
             toFloat64(a) / toFloat64(b), or toDecimal256(a, 18) / b."
        )
    })
}

fn quotient_scale(line: &str) -> Option<u8> {
    let (_, call) = line.split_once("function_name: divide")?;
    Some(decimal(call.split_once("result_type: ")?.1)?.1)
}

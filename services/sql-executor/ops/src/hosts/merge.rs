//! Puts several servers' results into one table, whose first column names the server.

use std::cmp::Ordering;

use plumbline_proto::{Column, Receipt, ReceiptKind, cells, row};
use plumbline_toolbox::tools::{Arguments, Spec};
use plumbline_warehouse::Unseen;

use crate::report::UNAVAILABLE;

const HOST: &str = "host";
/// The words of a report's `severity` or `status` that come first, in this order.
const GRAVEST: [&str; 8] = [
    "critical",
    "warning",
    "unusually high",
    "unusually low",
    "notice",
    "change",
    "incomplete",
    UNAVAILABLE,
];

type Cells = Vec<Option<String>>;

pub(super) fn not_seen(unseen: &Unseen) -> String {
    format!("Not seen: {}. {}", unseen.label, unseen.reason.message)
}

pub(super) fn merged(
    spec: &Spec,
    arguments: &Arguments,
    receipts: Vec<(String, Receipt)>,
    unseen: &[Unseen],
) -> Receipt {
    let mut columns = columns_of(&receipts);
    let place = |names: &[&str]| columns.iter().position(|it| names.contains(&it.name.as_str()));
    let is_report = spec.sql.is_none() && receipts.iter().all(|(_, it)| it.sql.is_empty());
    let severity = place(&["severity", "status"]).filter(|_| is_report);
    let mut rows: Vec<(usize, &str, Cells)> = Vec::new();
    for (label, receipt) in &receipts {
        let own: Vec<Cells> =
            receipt.rows.iter().map(|row| aligned(&columns, receipt, row)).collect();
        // A row is as grave as any after it, so each server's own order is kept.
        let gravity = |index: usize| own[index..].iter().map(|row| gravity(row, severity)).min();
        let graded =
            |(index, row): (usize, &Cells)| (gravity(index).unwrap_or(0), &**label, row.clone());
        rows.extend(own.iter().enumerate().map(graded));
    }
    if let Some((severity, detail)) = severity.zip(place(&["evidence", "detail"])) {
        for it in unseen {
            let mut row = vec![None; columns.len()];
            (row[severity], row[detail]) = (Some(UNAVAILABLE.to_owned()), Some(not_seen(it)));
            rows.push((gravity(&row, Some(severity)), &it.label, row));
        }
    }
    rows.sort_by_key(|(gravity, ..)| *gravity);
    if let Some(rank) = place(&["rank"]).filter(|_| is_report) {
        let ranks = rows.iter_mut().filter_map(|(.., row)| row[rank].as_mut());
        ranks.zip(1_u32..).for_each(|(cell, rank)| *cell = rank.to_string());
    }
    if let Some(ranking) = spec.ranking_column(arguments).and_then(|name| place(&[name])) {
        rows.sort_by(|a, b| compare(&b.2[ranking], &a.2[ranking]));
        rows.truncate(arguments.number("limit").map_or(usize::MAX, |limit| limit as usize));
    }
    for (index, column) in columns.iter_mut().enumerate() {
        if !column.r#type.contains("Nullable") && rows.iter().any(|(.., row)| row[index].is_none())
        {
            column.r#type = format!("Nullable({})", column.r#type);
        }
        if column.name == HOST {
            column.name += "_2";
        }
    }
    columns.insert(0, Column { name: HOST.to_owned(), r#type: "String".to_owned() });
    let named = |(_, label, cells): (usize, &str, Cells)| {
        row([Some(label.to_owned())].into_iter().chain(cells))
    };
    let rows = rows.into_iter().map(named).collect();
    let mut whole =
        Receipt { kind: ReceiptKind::Report.into(), columns, rows, ..Receipt::default() };
    whole.warnings.extend(unseen.iter().map(not_seen));
    receipts.into_iter().for_each(|(_, receipt)| absorb(&mut whole, receipt));
    whole
}

/// Every column of any result. Servers of different versions may not have the same ones.
fn columns_of(receipts: &[(String, Receipt)]) -> Vec<Column> {
    let mut columns: Vec<Column> = Vec::new();
    // A report's types follow from its cells, so one with no rows has none to go by.
    let (filled, empty): (Vec<_>, Vec<_>) =
        receipts.iter().partition(|(_, it)| !it.rows.is_empty());
    for (_, receipt) in if filled.is_empty() { empty } else { filled } {
        for column in &receipt.columns {
            match columns.iter_mut().find(|known| known.name == column.name) {
                Some(known) if known.r#type != column.r#type => {
                    let is_number =
                        |it: &Column| it.r#type.contains("Int") || it.r#type.contains("Float");
                    let common =
                        if is_number(known) && is_number(column) { "Float64" } else { "String" };
                    known.r#type = common.to_owned();
                }
                Some(_) => {}
                None => columns.push(column.clone()),
            }
        }
    }
    columns
}

fn aligned(columns: &[Column], receipt: &Receipt, row: &plumbline_proto::Row) -> Cells {
    let cell = |column: &Column| {
        let index = receipt.columns.iter().position(|own| own.name == column.name)?;
        cells(row).nth(index)?.map(str::to_owned)
    };
    columns.iter().map(cell).collect()
}

fn gravity(row: &Cells, severity: Option<usize>) -> usize {
    let word = severity.and_then(|index| row[index].as_deref());
    GRAVEST.iter().position(|grave| Some(*grave) == word).unwrap_or(GRAVEST.len())
}

/// Numbers by their value, and times by their text.
fn compare(a: &Option<String>, b: &Option<String>) -> Ordering {
    let number = |cell: &Option<String>| cell.as_ref()?.parse::<f64>().ok();
    let [first, second] = [a, b].map(|cell| number(cell).unwrap_or(f64::NEG_INFINITY));
    first.total_cmp(&second).then_with(|| a.cmp(b))
}

/// Adds a server's statements, tables and warnings.
fn absorb(whole: &mut Receipt, mut receipt: Receipt) {
    whole.truncated |= receipt.truncated;
    whole.elapsed_ms = whole.elapsed_ms.max(receipt.elapsed_ms);
    for (all, own) in
        [(&mut whole.tables, &receipt.tables), (&mut whole.warnings, &receipt.warnings)]
    {
        for item in own {
            if !all.contains(item) {
                all.push(item.clone());
            }
        }
    }
    match receipt.sql.is_empty() {
        true => whole.parts.append(&mut receipt.parts),
        false => whole.parts.push(crate::probe::as_part(receipt)),
    }
}

mod calculations;
mod cases;
mod growth;
mod origins;
mod properties;

use plumbline_proto::{Column, Receipt, ReceiptKind, row};

use crate::{Evidence, Setting, Trace};

fn trace(answer: &str, questions: &[&str], evidence: &[Evidence]) -> Trace {
    crate::trace(answer, &Setting { questions, ..Setting::default() }, evidence)
}

/// A query's result, from lines of cells separated by `|`. The first line names the columns.
fn result(id: &str, sql: &str, table: &str) -> Evidence {
    let mut lines = table.lines().map(|line| line.split('|').map(str::trim));
    let column = |name: &str| Column { name: name.to_owned(), ..Column::default() };
    let receipt = Receipt {
        id: id.to_owned(),
        kind: ReceiptKind::Sql.into(),
        sql: sql.to_owned(),
        columns: lines.next().unwrap().map(column).collect(),
        rows: lines.map(|cells| row(cells.map(|cell| (cell != "NULL").then_some(cell)))).collect(),
        ..Receipt::default()
    };
    Evidence { receipt, ..Evidence::default() }
}

//! One table or cell as Markdown, for a model's answer that places it by reference.

use plumbline_context::Context;
use plumbline_proto::{Receipt, ReceiptKind, Row, cells, row};

use super::cells::Cells;
use super::number::Display;
use super::{MOST_ROWS, Presented, beside_ranking, request_of, table};

/// With the groups that a ranking lists apart.
pub fn table_text(context: &Context, receipt: &Receipt) -> String {
    let (mut page, request) = (Presented::default(), request_of(context, receipt));
    let Some(request) = &request else {
        let mut shown = receipt.clone();
        shown.rows.iter_mut().take(MOST_ROWS).for_each(|row| *row = rounded(receipt, row));
        table(&mut page, &Cells::new(&shown, None));
        return page.text;
    };
    table(&mut page, &Cells::new(receipt, Some(request)));
    match receipt.explanation {
        Some(_) => super::explanation::findings(&mut page, context, request, receipt),
        None => receipt.parts.iter().for_each(|part| beside_ranking(&mut page, request, part)),
    }
    page.text
}

/// `row` and `column` count from 0.
pub fn cell_text(context: &Context, receipt: &Receipt, row: usize, column: usize) -> String {
    let mut page = Presented::default();
    match request_of(context, receipt) {
        Some(request) => Cells::new(receipt, Some(&request)).write(&mut page, row, column),
        None => {
            let rows = Vec::from_iter(receipt.rows.get(row).map(|row| rounded(receipt, row)));
            let shown = Receipt { columns: receipt.columns.clone(), rows, ..Default::default() };
            Cells::new(&shown, None).write(&mut page, 0, column);
        }
    }
    page.text
}

/// Floats and calculations are rounded as a metric is. Any other number may be a key, or an exact
/// amount, and stays as it is.
fn rounded(receipt: &Receipt, exact: &Row) -> Row {
    row(cells(exact).zip(&receipt.columns).map(|(cell, column)| {
        let rounds = column.r#type.contains("Float") || receipt.kind() == ReceiptKind::Calculation;
        let shown = cell.filter(|_| rounds).and_then(|text| Display::default().show(text));
        shown.map(|it| it.figure).or(cell.map(str::to_owned))
    }))
}

//! A tool's answer: a sentence that code writes, then its table, and its chart if it has one.

use plumbline_proto::{Chart, ChartRequest, Receipt, cell};
use plumbline_semantic::Presented;
use plumbline_toolbox::tools::{Piece, Spec};

pub fn with_lead(spec: &Spec, receipt: &Receipt, table: Presented) -> Presented {
    let (mut page, lead) = (Presented::default(), spec.lead(receipt));
    let is_of_first_row = lead.iter().any(|piece| matches!(piece, Piece::Cell(_)));
    for piece in lead {
        match piece {
            Piece::Text(text) => page.plain(&text),
            Piece::RowCount => page.figure(&receipt.rows.len().to_string(), &receipt.id, None),
            Piece::Cell(column) => {
                match receipt.rows.first().and_then(|row| cell(row, column)).unwrap_or_default() {
                    number if number.parse::<f64>().is_ok() => {
                        page.figure(number, &receipt.id, Some((0, column)))
                    }
                    text => page.plain(text),
                }
            }
        }
    }
    let has_hosts = receipt.columns.first().is_some_and(|it| it.name == "host");
    if let Some(host) =
        receipt.rows.first().and_then(|row| cell(row, 0)).filter(|_| has_hosts && is_of_first_row)
    {
        page.plain(&format!(" That is on {host}."));
    }
    if !receipt.rows.is_empty() {
        page.append(table);
    }
    page
}

pub fn chart(spec: &Spec, receipt: &Receipt) -> Option<Chart> {
    let (axes, arguments) =
        (spec.chart.as_ref()?, spec.arguments(&receipt.tool()?.arguments).ok()?);
    let request = ChartRequest {
        // A bar leaves a step with no row empty, where a line would bridge it.
        kind: "bar".to_owned(),
        x: axes.x.clone(),
        y: arguments.text(&axes.y).unwrap_or(&axes.y).to_owned(),
        color: receipt
            .columns
            .first()
            .map(|it| it.name.clone())
            .filter(|name| name == "host")
            .unwrap_or_default(),
        ..Default::default()
    };
    plumbline_charts::requested(&request, receipt).ok()
}

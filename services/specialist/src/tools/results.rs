//! A receipt as the model reads it. Cells are JSON, so that text stays text and NULL is no string.

use std::collections::BTreeMap;

use plumbline_context::Source;
use plumbline_evidence::Lint;
use plumbline_proto::{Error, Passage, Receipt, ReceiptKind, Reply, Row, cell, cells};
use serde_json::json;

use super::View;
use crate::attempt::Scope;
use crate::catalogue::{self, clip, fitting};
use crate::{overview, schema};

const MOST_RESULT_BYTES: usize = 12_000;
const MOST_CELL_BYTES: usize = 1_000;

pub fn show(scope: Scope, receipt: &Receipt, view: &View) -> String {
    if let Some(error) = &receipt.error {
        return format!("Error {error}{}", elsewhere(scope, error).unwrap_or_default());
    }
    let mut lines = match receipt.kind() {
        ReceiptKind::Schema => columns(scope, receipt, view),
        ReceiptKind::Lookup => vec![values(receipt)],
        ReceiptKind::Document | ReceiptKind::Code => passages(receipt),
        ReceiptKind::Proposal => vec![format!(
            "Proposed, and NOT run: {}\nThe asker will be shown how a person confirms it. Say that it waits for that.",
            receipt.sql
        )],
        _ => table(receipt),
    };
    lines.extend(receipt.listed_parts().iter().flat_map(table));
    lines.extend(view.chart.as_ref().map(|chart| {
        match plumbline_charts::requested(chart, receipt) {
            Ok(_) => "The chart goes with your answer.".to_owned(),
            Err(why) => format!("No chart was made: {why}"),
        }
    }));
    lines.extend(receipt.missing_values.iter().map(|missing| format!("Check: {missing}")));
    lines.extend(receipt.warnings.iter().map(|warning| format!("Warning: {warning}")));
    lines.join("\n")
}

/// What the critic will hold against a query, so that the model can correct it before it answers.
pub fn faults(scope: Scope, receipt: &Receipt) -> String {
    let line = |lint: &Lint| match lint.kind.makes_result_wrong() {
        true => format!("\nWRONG: {}", lint.message),
        false => format!("\nNote: {}", lint.message),
    };
    plumbline_evidence::lint(scope.context, receipt, scope.question).iter().map(line).collect()
}

/// How to get at a table that was refused, if there is a way.
fn elsewhere(scope: Scope, error: &Error) -> Option<String> {
    let name = error.table.as_deref()?;
    let (owner, table) = scope.context.table(name)?;
    if table.source == Source::Postgres
        && scope.context.tables_of(scope.domain).any(|it| it.table == name)
    {
        return Some(" That table is in the application database: use query_postgres.".to_owned());
    }
    let owner =
        scope.context.domain_of(&scope.accepted.caller, &owner.name).filter(|_| scope.may_refer)?;
    Some(format!(" It belongs to the domain {}: use hand_off, or consult.", owner.name))
}

pub fn show_reply(scope: Scope, reply: &Reply) -> String {
    let said = (!reply.text.is_empty()).then(|| format!("Reply: {}", json!(reply.text.trim())));
    let data = reply.receipts.iter().filter(|receipt| receipt.kind() != ReceiptKind::Schema);
    let shown = data.map(|receipt| show(scope, receipt, &View::default()));
    said.into_iter().chain(shown).collect::<Vec<_>>().join("\n\n")
}

/// The rows of a search for values, with a line for each dimension.
pub fn values(receipt: &Receipt) -> String {
    let mut found = BTreeMap::<_, Vec<_>>::new();
    for row in &receipt.rows {
        let [table, dimension, value] = [0, 1, 2].map(|at| cell(row, at).unwrap_or_default());
        found.entry((table, dimension)).or_default().push(value);
    }
    let line = |((table, dimension), values)| format!("{table} {dimension}: {}", json!(values));
    let mut lines: Vec<String> = found.into_iter().map(line).collect();
    lines.extend(receipt.truncated.then(|| "There are more.".to_owned()));
    if lines.is_empty() { "No listed value matches.".to_owned() } else { lines.join("\n") }
}

fn table(receipt: &Receipt) -> Vec<String> {
    let mut lines = vec![format!("Receipt {}. Rows: {}.", receipt.id, receipt.rows.len())];
    if let Some(compiled) = &receipt.compiled {
        lines.push(format!("Read as: {}", compiled.reading));
        lines.extend(
            compiled.no_data.then(|| "No row matched: this is no data, not zero.".to_owned()),
        );
        let ad_hoc = "No owner has declared all that this uses, so it can't be governed.";
        lines.extend(compiled.ad_hoc.then(|| ad_hoc.to_owned()));
        lines.extend(compiled.caveats.iter().map(|caveat| format!("Caveat: {caveat}")));
        lines.extend(compiled.notes.iter().map(|note| format!("Note: {note}")));
        lines.extend(plumbline_semantic::coverage_note(receipt));
    } else if receipt.rows.len() <= 1 {
        let spans = receipt.coverage.iter().filter(|span| !span.first.is_empty());
        lines.extend(
            spans.map(|it| format!("{} has rows from {} to {}.", it.table, it.first, it.last)),
        );
    }
    let names: Vec<&str> = receipt.columns.iter().map(|column| column.name.as_str()).collect();
    lines.push(format!("Columns: {}", clip(&json!(names).to_string(), MOST_RESULT_BYTES / 2)));
    let rows = fitting(receipt.rows.iter().map(row), MOST_RESULT_BYTES);
    let shown = rows.len();
    lines.extend(rows);
    if receipt.truncated {
        lines.push(
            "TRUNCATED: the query has more rows than were kept. Get totals and counts with SQL."
                .to_owned(),
        );
    }
    if shown < receipt.rows.len() {
        lines.push(format!(
            "Only the first {shown} rows are shown to you. Aggregate, or select fewer columns."
        ));
    }
    lines
}

fn row(row: &Row) -> String {
    json!(cells(row).map(|cell| cell.map(|text| clip(text, MOST_CELL_BYTES))).collect::<Vec<_>>())
        .to_string()
}

fn passages(receipt: &Receipt) -> Vec<String> {
    let one = |it: &Passage| match receipt.kind() {
        ReceiptKind::Code => {
            json!({"repository": it.source, "path": it.path, "first_line": it.first_line, "text": it.text})
        }
        _ => json!({"page": it.path, "heading": it.heading, "text": it.text}),
    };
    let head = format!("Receipt {}. Passages: {}.", receipt.id, receipt.passages.len());
    let more = receipt.truncated.then(|| "There is more than is shown.".to_owned());
    [head]
        .into_iter()
        .chain(receipt.passages.iter().map(|it| one(it).to_string()))
        .chain(more)
        .collect()
}

fn columns(scope: Scope, receipt: &Receipt, view: &View) -> Vec<String> {
    let name = receipt.tables.first().map_or("", String::as_str);
    let table = scope.context.table(name).map(|(_, table)| table);
    let search = view.search.to_lowercase();
    let words: Vec<&str> = search.split([' ', ',']).filter(|word| !word.is_empty()).collect();
    let wanted = |line: &String| {
        words.is_empty() || words.iter().any(|word| line.to_lowercase().contains(word))
    };
    let columns = overview::columns(receipt, table);
    let matching: Vec<String> = columns.iter().map(schema::column_line).filter(wanted).collect();
    let shown = fitting(matching.iter().skip(view.offset).cloned(), MOST_RESULT_BYTES / 2);

    let mut lines = vec![format!("Receipt {}. Columns: {}.", receipt.id, receipt.rows.len())];
    lines.extend(table.map(|table| match view.with_meaning {
        true => catalogue::explore(scope, table),
        false => catalogue::heading(table),
    }));
    let next = view.offset.saturating_add(shown.len());
    lines.extend(shown);
    if next < matching.len() {
        let left = matching.len() - next;
        lines.push(format!(
            "{left} more. Call get_table_schema with `search`, or with `offset` {next}."
        ));
    }
    lines
}

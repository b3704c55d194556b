//! Compares results.

use plumbline_proto::{Column, Receipt, Row, cell, cells};

/// Sums of floats depend on the order of their terms.
pub const FLOAT_ERROR: f64 = 1e-9;
const MAX_SHOWN_CHARS: usize = 60;

pub fn is_numeric(column: &Column) -> bool {
    let mut words = column.r#type.split('(');
    let base = words.find(|word| !matches!(*word, "Nullable" | "LowCardinality")).unwrap_or("");
    ["Int", "UInt", "Float", "Decimal"].iter().any(|it| base.starts_with(it))
        && !base.starts_with("Interval")
}

pub fn number(cell: Option<&str>) -> Option<f64> {
    cell?.parse().ok().filter(|number: &f64| number.is_finite())
}

/// Whether the result has no row, or nothing but zeros and NULLs.
pub fn is_blank(receipt: &Receipt) -> bool {
    let is_nothing = |cell: Option<&str>| {
        cell.is_none_or(|text| text.parse::<f64>().is_ok_and(|it| it == 0.0 || it.is_nan()))
    };
    receipt.rows.iter().flat_map(cells).all(is_nothing)
}

/// A cell as a message gives it.
pub fn shown(cell: Option<&str>) -> String {
    match (cell, number(cell)) {
        (Some(text), Some(number)) if text.contains('.') && number.abs() >= 0.01 => {
            let decimals = if number.abs() < 10.0 { 4 } else { 2 };
            format!("{number:.decimals$}").trim_end_matches('0').trim_end_matches('.').to_owned()
        }
        (Some(text), _) => text.chars().take(MAX_SHOWN_CHARS).collect(),
        (None, _) => "NULL".to_owned(),
    }
}

fn are_same(a: Option<&str>, b: Option<&str>) -> bool {
    let is_float = [a, b].iter().flatten().any(|text| text.contains(['.', 'e']));
    let is_near = |(a, b): (f64, f64)| (a - b).abs() <= a.abs() * FLOAT_ERROR;
    a == b || (is_float && number(a).zip(number(b)).is_some_and(is_near))
}

/// The cells of a row that are no numbers, which say what the row is about.
pub fn labels<'a>(receipt: &Receipt, row: &'a Row) -> Vec<Option<&'a str>> {
    let labelled = cells(row).zip(&receipt.columns).filter(|(_, column)| !is_numeric(column));
    labelled.map(|(cell, _)| cell).collect()
}

/// Such as " for DE", or nothing if the row has no labels.
pub fn of_row(receipt: &Receipt, row: &Row) -> String {
    let labels: Vec<_> = labels(receipt, row).into_iter().take(3).map(shown).collect();
    if labels.is_empty() { String::new() } else { format!(" for {}", labels.join(", ")) }
}

fn sorted(receipt: &Receipt) -> Vec<&Row> {
    let mut rows: Vec<_> = receipt.rows.iter().collect();
    rows.sort_by_cached_key(|row| {
        let rounded = |cell| number(cell).map(|number| format!("{number:.6e}"));
        (labels(receipt, row), cells(row).map(rounded).collect::<Vec<_>>())
    });
    rows
}

/// The first way in which `other` differs from `own`, whatever the order of their rows.
pub fn difference(own: &Receipt, other: &Receipt) -> Option<String> {
    if own.rows.len() != other.rows.len() {
        return Some(format!("the result has {} rows, not {}", other.rows.len(), own.rows.len()));
    }
    sorted(own).into_iter().zip(sorted(other)).find_map(|(mine, theirs)| {
        let differs = |at: &usize| !are_same(cell(mine, *at), cell(theirs, *at));
        let at = (0..own.columns.len()).find(differs)?;
        if labels(own, mine) != labels(other, theirs) {
            return Some("the result has other rows".to_owned());
        }
        let (name, row) = (&own.columns[at].name, of_row(own, mine));
        Some(format!("{name}{row} is {}, not {}", shown(cell(theirs, at)), shown(cell(mine, at))))
    })
}

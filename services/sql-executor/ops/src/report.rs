//! The one plain table that a tool makes from several statements.

use std::collections::BTreeSet;

use plumbline_proto::{Code, Column, Receipt, ReceiptKind, Row, cells, row};
use plumbline_warehouse::{Result, Rows};

/// The word in a report's row for a source that could not be checked.
pub(crate) const UNAVAILABLE: &str = "unavailable";

#[derive(Debug, Default)]
pub(crate) struct Report {
    columns: Vec<String>,
    rows: Vec<Row>,
    warnings: Vec<String>,
    truncated: bool,
}

impl Report {
    pub fn new(columns: &[&str]) -> Self {
        Self { columns: columns.iter().map(|&name| name.to_owned()).collect(), ..Self::default() }
    }

    /// A report that is one statement's result.
    pub fn of(rows: Rows) -> Self {
        let columns = rows.columns.into_iter().map(|column| column.name).collect();
        Self { columns, rows: rows.rows, warnings: rows.warnings, truncated: rows.truncated }
    }

    /// Adds a row. An empty cell is NULL, and so are any that are left out at the end.
    pub fn row(&mut self, cells: impl IntoIterator<Item = impl ToString>) {
        let mut cells = cells.into_iter().map(|cell| cell.to_string());
        let filled = self.columns.iter().map(|_| cells.next().filter(|cell| !cell.is_empty()));
        self.rows.push(row(filled));
    }

    /// Says that the report has only the first rows of what there is.
    pub fn truncated(&mut self, truncated: bool) {
        self.truncated |= truncated;
    }

    /// Adds a warning about a limitation of the report.
    pub fn warn(&mut self, warning: impl Into<String>) {
        self.warnings.push(warning.into());
    }

    pub fn receipt(self, parts: Vec<Receipt>) -> Receipt {
        let column = |(index, name): (usize, &String)| {
            let cells: Vec<_> = self.rows.iter().map(|row| cells(row).nth(index)?).collect();
            Column { name: name.clone(), r#type: type_of(&cells) }
        };
        let tables: BTreeSet<_> = parts.iter().flat_map(|part| part.tables.clone()).collect();
        let inherited = parts.iter().flat_map(|part| part.warnings.clone());
        let warnings: BTreeSet<_> = inherited.chain(self.warnings).collect();
        Receipt {
            kind: ReceiptKind::Report.into(),
            columns: self.columns.iter().enumerate().map(column).collect(),
            rows: self.rows,
            truncated: self.truncated,
            tables: tables.into_iter().collect(),
            elapsed_ms: parts.iter().map(|part| part.elapsed_ms).sum(),
            warnings: warnings.into_iter().collect(),
            parts,
            ..Receipt::default()
        }
    }
}

/// The rows, or else why that one source can't be read. An outage or a deadline stays an error.
pub(crate) fn or_reason<T>(result: Result<T>) -> Result<Result<T, String>> {
    match result {
        Err(error)
            if [Code::Unavailable, Code::SqlError, Code::ScanBudget].contains(&error.code()) =>
        {
            Ok(Err(error.message))
        }
        other => other.map(Ok),
    }
}

fn type_of(cells: &[Option<&str>]) -> String {
    let all = |test: fn(&str) -> bool| cells.iter().flatten().all(|cell| test(cell));
    let name = if cells.iter().all(Option::is_none) {
        "String"
    } else if all(|cell| cell.parse::<i64>().is_ok()) {
        "Int64"
    } else if all(|cell| {
        cell.contains('.') && cell.parse::<f64>().is_ok() || cell.parse::<i32>().is_ok()
    }) {
        "Float64"
    } else {
        "String"
    };
    if cells.contains(&None) { format!("Nullable({name})") } else { name.to_owned() }
}

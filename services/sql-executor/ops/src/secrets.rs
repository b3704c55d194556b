//! Hides passwords and keys in what the system tables show. ClickHouse masks them in a statement
//! that it could parse, but logs one with a syntax error as it came.

use std::sync::LazyLock;

use plumbline_proto::{cells, row};
use plumbline_warehouse::Rows;
use regex::Regex;

/// In each pattern, the first group comes before the secret, and any second one after it.
static PATTERNS: LazyLock<Vec<Regex>> = LazyLock::new(|| {
    let patterns = include_str!("secrets.txt").lines();
    patterns.map(|pattern| Regex::new(&format!("(?is){pattern}")).expect("valid")).collect()
});

pub(crate) fn hide(rows: &mut Rows) {
    for cells_of_row in &mut rows.rows {
        *cells_of_row = row(cells(cells_of_row).map(|cell| cell.map(hidden)));
    }
}

pub(crate) fn hidden(text: &str) -> String {
    PATTERNS.iter().fold(text.to_owned(), |text, pattern| {
        pattern.replace_all(&text, "${1}[HIDDEN]${2}").into_owned()
    })
}

//! Describes a receipt's columns in the terms that Vega-Lite needs.

use std::collections::HashSet;

use plumbline_proto::{Receipt, Row, cell};

/// The beginnings of ClickHouse's and PostgreSQL's type names, in lower case.
const NUMBERS: [&str; 9] =
    ["int", "uint", "float", "bfloat", "decimal", "numeric", "bigint", "smallint", "double"];
const TIMES: [&str; 2] = ["date", "timestamp"];

/// A time's text with each digit as `0`, and how Vega is to parse it. A time with no offset is
/// read and drawn as UTC, so that every viewer sees the clock time in the receipt.
const TIME_FORMATS: [(&str, &str); 7] = [
    ("0000-00-00", "utc:'%Y-%m-%d'"),
    ("0000-00-00 00:00:00", "utc:'%Y-%m-%d %H:%M:%S'"),
    ("0000-00-00 00:00:00.000", "utc:'%Y-%m-%d %H:%M:%S.%L'"),
    ("0000-00-00 00:00:00.000000", "utc:'%Y-%m-%d %H:%M:%S.%f'"),
    ("0000-00-00T00:00:00Z", "utc:'%Y-%m-%dT%H:%M:%SZ'"),
    ("0000-00-00T00:00:00.000Z", "utc:'%Y-%m-%dT%H:%M:%S.%LZ'"),
    ("0000-00-00T00:00:00.000000Z", "utc:'%Y-%m-%dT%H:%M:%S.%fZ'"),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Type {
    Number,
    /// With the way to parse it, if there is one.
    Time(Option<&'static str>),
    Text,
}

#[derive(Debug, PartialEq, Eq)]
pub struct Field<'a> {
    pub name: &'a str,
    /// The column's key in the chart's data.
    pub key: String,
    pub kind: Type,
    index: usize,
}

impl Field<'_> {
    pub fn cell<'r>(&self, row: &'r Row) -> Option<&'r str> {
        cell(row, self.index)
    }

    pub fn is_number(&self) -> bool {
        self.kind == Type::Number
    }

    pub fn is_time(&self) -> bool {
        matches!(self.kind, Type::Time(_))
    }
}

pub fn of(receipt: &Receipt) -> Vec<Field<'_>> {
    let mut taken = HashSet::new();
    let fields = receipt.columns.iter().enumerate().map(|(index, column)| {
        let mut key = key(&column.name);
        while !taken.insert(key.clone()) {
            key = format!("{key}_{index}");
        }
        let cells = receipt.rows.iter().filter_map(|row| cell(row, index));
        Field { name: &column.name, key, kind: kind(&column.r#type, cells), index }
    });
    fields.collect()
}

/// Vega-Lite reads dots and brackets in a key as a path, and pastes keys into expressions, so a
/// key has only harmless characters.
fn key(name: &str) -> String {
    let harmless = |c: char| c.is_alphanumeric() || " ()%-".contains(c);
    let key: String = name.chars().map(|c| if harmless(c) { c } else { '_' }).collect();
    if key.is_empty() { "_".to_owned() } else { unreserved(&key) }
}

/// Vega 6 fails on a key or title that is `if`, or a property of every JavaScript object.
pub fn unreserved(text: &str) -> String {
    let reserved = include_str!("reserved.txt").lines().any(|word| word == text);
    if reserved { format!("{text}_") } else { text.to_owned() }
}

fn kind<'a>(written: &str, cells: impl Iterator<Item = &'a str>) -> Type {
    let written = written.to_lowercase();
    let inner = written.trim_start_matches("lowcardinality(").trim_start_matches("nullable(");
    let begins = |names: &[&str]| names.iter().any(|name| inner.starts_with(name));
    if inner.starts_with("interval") || inner.ends_with("range") || inner.ends_with("[]") {
        Type::Text
    } else if begins(&NUMBERS) {
        Type::Number
    } else if begins(&TIMES) {
        Type::Time(time_format(cells))
    } else {
        Type::Text
    }
}

fn time_format<'a>(cells: impl Iterator<Item = &'a str>) -> Option<&'static str> {
    let shapes: HashSet<_> =
        cells.map(|cell| cell.replace(|c: char| c.is_ascii_digit(), "0")).collect();
    let fits = |shape: &str| shapes.iter().all(|other| other == shape);
    TIME_FORMATS.iter().find(|(shape, _)| fits(shape)).map(|(_, format)| *format)
}

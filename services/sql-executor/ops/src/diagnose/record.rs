//! One row of a result, by column name. The code that judges signals works on these, without I/O.

use std::collections::BTreeMap;

use plumbline_proto::cells;
use plumbline_warehouse::Rows;
use serde::Deserialize;

#[derive(Clone, Debug, Default, Deserialize)]
pub struct Record(BTreeMap<String, String>);

impl Record {
    pub fn all(rows: &Rows) -> Vec<Self> {
        let record = |row| {
            let named = rows.columns.iter().zip(cells(row));
            Self(
                named
                    .filter_map(|(column, cell)| Some((column.name.clone(), cell?.into())))
                    .collect(),
            )
        };
        rows.rows.iter().map(record).collect()
    }

    pub fn with(mut self, name: &str, value: impl ToString) -> Self {
        self.0.insert(name.to_owned(), value.to_string());
        self
    }

    /// Empty for NULL, or for a column that isn't there.
    pub fn text(&self, name: &str) -> &str {
        self.0.get(name).map_or("", String::as_str)
    }

    pub fn number(&self, name: &str) -> f64 {
        self.text(name).parse().unwrap_or(0.0)
    }

    /// The template on one line, with each `{name}` replaced. Values are never read as templates.
    pub fn fill(&self, template: &str) -> String {
        let mut pieces = template.split('{');
        let mut text = pieces.next().unwrap_or_default().to_owned();
        for piece in pieces {
            let (name, rest) = piece.split_once('}').unwrap_or(("", piece));
            text.extend([self.text(name), rest]);
        }
        text.split_whitespace().collect::<Vec<_>>().join(" ")
    }
}

/// A number of bytes as ClickHouse's `formatReadableSize` writes it.
pub fn size(bytes: f64) -> String {
    let units = ["B", "KiB", "MiB", "GiB", "TiB", "PiB"];
    let power = (1..units.len()).take_while(|&n| bytes.abs() >= 1024f64.powi(n as i32)).count();
    format!("{:.2} {}", bytes / 1024f64.powi(power as i32), units[power])
}

//! CSV and JSON Lines.

use plumbline_proto::Column;
use serde_json::Value;

use super::{Encoder, Kind, distinct_names};
use crate::Result;
use crate::rows::Cells;

/// Text is always in quotes, so that NULL, an empty field, differs from `""`.
pub(super) struct Csv {
    header: String,
    is_text: Vec<bool>,
}

impl Csv {
    pub fn new(columns: &[Column]) -> Self {
        let names: Vec<_> = columns.iter().map(|column| quoted(&column.name)).collect();
        let is_text = columns.iter().map(|column| Kind::of(column) == Kind::Text).collect();
        Self { header: names.join(",") + "\r\n", is_text }
    }
}

impl Encoder for Csv {
    fn write(&mut self, batch: &[Cells]) -> Result<Vec<u8>> {
        let mut out = std::mem::take(&mut self.header);
        for cells in batch {
            for (index, (cell, is_text)) in cells.iter().zip(&self.is_text).enumerate() {
                if index > 0 {
                    out.push(',');
                }
                match cell {
                    Some(text) if *is_text => out.push_str(&quoted(text)),
                    Some(text) => out.push_str(text),
                    None => {}
                }
            }
            out.push_str("\r\n");
        }
        Ok(out.into_bytes())
    }
}

/// A leading apostrophe keeps a spreadsheet from running the text as a formula.
fn quoted(text: &str) -> String {
    let runs =
        text.starts_with(['\t', '\r']) || text.trim_start().starts_with(['=', '+', '-', '@']);
    format!("\"{}{}\"", if runs { "'" } else { "" }, text.replace('"', "\"\""))
}

/// Cells are exact strings or null, as in a receipt: most JSON readers would round a number.
pub(super) struct Jsonl {
    keys: Vec<String>,
}

impl Jsonl {
    pub fn new(columns: &[Column]) -> Self {
        Self {
            keys: distinct_names(columns)
                .into_iter()
                .map(|name| Value::from(name).to_string())
                .collect(),
        }
    }
}

impl Encoder for Jsonl {
    fn write(&mut self, batch: &[Cells]) -> Result<Vec<u8>> {
        let field = |(key, cell): (&String, &Option<String>)| {
            format!("{key}:{}", Value::from(cell.as_deref()))
        };
        let line = |cells: &Cells| {
            format!(
                "{{{}}}\n",
                self.keys.iter().zip(cells).map(field).collect::<Vec<_>>().join(",")
            )
        };
        Ok(batch.iter().map(line).collect::<String>().into_bytes())
    }
}

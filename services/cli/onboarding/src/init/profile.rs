//! What a sample says of each column, and of each key of a Map or JSON column.

use plumbline_client::inspect::fields;
use plumbline_proto::Receipt;
use plumbline_semantic::Type;
use plumbline_sql_lexer::{identifier, quote_text};

use super::catalogue::{Column, Found};
use super::names::Words;

/// The most rows that a profile reads.
pub const SAMPLE_ROWS: u64 = 100_000;

/// Counts of a column's values in the sample.
#[derive(Clone, Copy, Debug, Default)]
pub struct Counts {
    /// Those that are neither NULL nor empty. The other counts are of these.
    pub filled: u64,
    pub distinct: u64,
    pub bytes: u64,
    pub spaced: u64,
    pub numbers: u64,
    pub emails: u64,
    pub documents: u64,
    pub flags: u64,
}

impl Counts {
    pub fn length(&self) -> f64 {
        self.bytes as f64 / self.filled.max(1) as f64
    }

    pub fn is_most(&self, count: u64) -> bool {
        count * 2 > self.filled
    }

    pub fn is_all(&self, count: u64) -> bool {
        count > 0 && count == self.filled
    }
}

impl Found {
    pub fn take_profile(&mut self, profile: &Receipt) {
        let measures =
            ["filled", "distinct", "bytes", "spaced", "numbers", "emails", "documents", "flags"];
        let rows = fields(profile, ["column", "key", "sampled"]).zip(fields(profile, measures));
        for ([name, key, sampled], measures) in rows {
            let [filled, distinct, bytes, spaced, numbers, emails, documents, flags] =
                measures.map(|count| count.parse().unwrap_or(0));
            let counts =
                Counts { filled, distinct, bytes, spaced, numbers, emails, documents, flags };
            let Some(column) = self.columns.iter_mut().find(|it| it.name == name) else { continue };
            if key.is_empty() {
                (column.counts, self.sampled) = (counts, sampled.parse().unwrap_or(0));
            } else if filled > 0 {
                let field = field_of(column, key, counts);
                self.columns.extend(field);
            }
        }
    }
}

/// A key of a document as a column. A tab separates its levels.
fn field_of(document: &Column, key: &str, counts: Counts) -> Option<Column> {
    let (path, sql): (Vec<_>, _) = (key.split('\t').collect(), &document.sql);
    let words = Words::of(&path.join(" "));
    // A version or an id is text, even if it is made of digits.
    let is_number = counts.is_all(counts.numbers)
        && !counts.is_all(counts.flags)
        && !words.is_key()
        && !words.has("version");
    let quoted = path.iter().map(|part| quote_text(part)).collect::<Vec<_>>().join(", ");
    let found = Type::parse(&document.r#type);
    let text = match found.family.as_str() {
        "Map" if path.len() > 1 => return None,
        "Map" if document.r#type.trim_end_matches(')').ends_with("String") => {
            format!("{sql}[{quoted}]")
        }
        "Map" => format!("if(mapContains({sql}, {quoted}), toString({sql}[{quoted}]), '')"),
        "JSON" => {
            let names: Vec<_> = path.iter().map(|part| identifier(part)).collect();
            format!("toString({sql}.{})", names.join("."))
        }
        _ if is_number || counts.is_all(counts.flags) || counts.is_all(counts.numbers) => {
            format!("replaceAll(JSONExtractRaw({sql}, {quoted}), '\"', '')")
        }
        _ => format!("JSONExtractString({sql}, {quoted})"),
    };
    Some(Column {
        sql: if is_number { format!("toFloat64OrNull({text})") } else { text },
        document: Some(document.name.clone()),
        words,
        counts,
        ..Column::new(
            &format!("{}.{}", document.name, path.join(".")),
            if is_number { "Nullable(Float64)" } else { "String" },
        )
    })
}

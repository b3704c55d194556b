//! Reads `TabSeparatedWithNamesAndTypes`: the one text format that keeps every digit, NaN, and
//! NULL apart from every string, with no setting changed.

use std::sync::LazyLock;

use bytes::{Buf, BytesMut};
use clickhouse::query::BytesCursor;
use plumbline_proto::{Code, Column, Error};
use regex::Regex;

use super::errors;
use crate::Result;
use crate::rows::{Cells, type_family};

pub(super) const FORMAT: &str = "TabSeparatedWithNamesAndTypes";
/// These are printed as SQL literals, whose escapes are part of their text.
const COMPOSITES: &[&str] = &["Array", "Map", "Tuple", "Nested"];
/// The zeros at the end of a literal, or any other escape, which is skipped.
static PADDING: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?:\\0)+(')|(\\.)").expect("the pattern is valid"));
/// The names and types of a wide table must fit, however small the cap on rows is.
const MIN_LINE: usize = 1 << 20;

/// How a column's fields become cells.
#[derive(Clone, Copy)]
enum Kind {
    Plain,
    /// A `FixedString`, which the server pads with zero bytes.
    Padded,
    Composite {
        has_padded: bool,
    },
}

impl Kind {
    fn of(r#type: &str) -> Self {
        match type_family(r#type) {
            "FixedString" => Self::Padded,
            family if COMPOSITES.contains(&family) => {
                Self::Composite { has_padded: r#type.contains("FixedString") }
            }
            _ => Self::Plain,
        }
    }

    fn read(self, field: &[u8]) -> String {
        match self {
            Self::Plain => unescape(field),
            Self::Padded => {
                let cell = unescape(field);
                let trimmed = cell.trim_end_matches('\0');
                // In a hash or another binary value, the zeros are part of the value.
                let is_text = str::from_utf8(field).is_ok() && !trimmed.contains(char::is_control);
                if is_text { trimmed.to_owned() } else { cell }
            }
            Self::Composite { has_padded: true } if str::from_utf8(field).is_ok() => {
                PADDING.replace_all(&text(field), "$1$2").into_owned()
            }
            Self::Composite { .. } => text(field),
        }
    }
}

pub(super) struct Tsv {
    cursor: BytesCursor,
    buffer: BytesMut,
    max_line: usize,
    kinds: Vec<Kind>,
    /// An empty line can be a row.
    may_be_blank: bool,
}

impl Tsv {
    pub fn new(cursor: BytesCursor, max_line: usize) -> Self {
        Self {
            cursor,
            buffer: BytesMut::new(),
            max_line: max_line.max(MIN_LINE),
            kinds: Vec::new(),
            may_be_blank: false,
        }
    }

    /// The columns. A statement with no result has none.
    pub async fn header(&mut self) -> Result<Vec<Column>> {
        let Some(names) = self.line().await? else { return Ok(Vec::new()) };
        let types = self.line().await?.ok_or_else(errors::not_clickhouse)?;
        let column = |(name, r#type)| Column { name: unescape(name), r#type: unescape(r#type) };
        let columns: Vec<_> = fields(&names).zip(fields(&types)).map(column).collect();
        self.kinds = columns.iter().map(|column| Kind::of(&column.r#type)).collect();
        self.may_be_blank = may_be_blank(&columns);
        Ok(columns)
    }

    /// How many rows the server had read when it began to reply.
    pub fn rows_read(&self) -> Option<u64> {
        self.cursor.summary()?.read_rows()
    }

    pub async fn row(&mut self) -> Result<Option<Cells>> {
        let Some(mut line) = self.line().await? else { return Ok(None) };
        // An empty line comes before the row of totals.
        if line.is_empty() && !self.may_be_blank {
            line = self.line().await?.unwrap_or_default();
        }
        if fields(&line).count() != self.kinds.len() {
            // This is the start of an error, which the client reports on reaching its end.
            while self.cursor.next().await.map_err(errors::classify)?.is_some() {}
            return Err(errors::not_clickhouse());
        }
        let cell = |(field, kind): (&[u8], &Kind)| (field != b"\\N").then(|| kind.read(field));
        Ok(Some(fields(&line).zip(&self.kinds).map(cell).collect()))
    }

    async fn line(&mut self) -> Result<Option<BytesMut>> {
        let mut searched = 0;
        loop {
            if let Some(at) = self.buffer[searched..].iter().position(|byte| *byte == b'\n') {
                let mut line = self.buffer.split_to(searched + at);
                self.buffer.advance(1);
                line.truncate(line.len() - usize::from(line.ends_with(b"\r")));
                return Ok(Some(line));
            }
            searched = self.buffer.len();
            if searched > self.max_line {
                let message = "A row is too large to hold. Select fewer or shorter columns.";
                return Err(Error::new(Code::RowTooLarge, message));
            }
            match self.cursor.next().await.map_err(errors::classify)? {
                Some(chunk) => self.buffer.extend_from_slice(&chunk),
                None if self.buffer.is_empty() => return Ok(None),
                None => return Err(errors::not_clickhouse()),
            }
        }
    }
}

pub(super) fn may_be_blank(columns: &[Column]) -> bool {
    const NEVER_EMPTY: &[&str] = &["Int", "UInt", "Float", "Decimal", "Date", "Bool"];
    matches!(columns, [only] if !NEVER_EMPTY.iter().any(|start| type_family(&only.r#type).starts_with(start)))
}

fn fields(line: &[u8]) -> impl Iterator<Item = &[u8]> {
    line.split(|byte| *byte == b'\t')
}

fn unescape(field: &[u8]) -> String {
    if !field.contains(&b'\\') {
        return text(field);
    }
    let (mut plain, mut bytes) = (Vec::with_capacity(field.len()), field.iter().copied());
    while let Some(byte) = bytes.next() {
        plain.push(match (byte == b'\\').then(|| bytes.next()).flatten() {
            None => byte,
            Some(b'b') => 0x08,
            Some(b'f') => 0x0c,
            Some(b'n') => b'\n',
            Some(b'r') => b'\r',
            Some(b't') => b'\t',
            Some(b'0') => 0,
            Some(other) => other,
        });
    }
    text(&plain)
}

/// A ClickHouse string is any bytes. Those that aren't UTF-8 are written as `\xFF`.
fn text(bytes: &[u8]) -> String {
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        text.push_str(chunk.valid());
        text.extend(chunk.invalid().iter().map(|byte| format!("\\x{byte:02X}")));
    }
    text
}

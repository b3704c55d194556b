//! A result as it arrives from either database, and the part of it that is kept.

use futures::TryStreamExt;
use futures::stream::BoxStream;
use plumbline_proto::{Code, Column, Row, cell, row};
use tokio::time::Instant;

use crate::Result;

/// An error in mid-result comes as text that can pass for rows. Reading this far past a cap shows
/// whether the rows before it were real: ClickHouse's errors are at most 16 KiB.
const LOOK_AHEAD: usize = 32 * 1024;
/// What a cell takes in a message, besides its text.
const CELL_OVERHEAD: usize = 4;

/// One row's cells as exact text, where `None` is NULL.
pub(crate) type Cells = Vec<Option<String>>;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Rows {
    /// The statement as it ran.
    pub sql: String,
    pub query_id: String,
    pub columns: Vec<Column>,
    pub rows: Vec<Row>,
    /// The source had more than is kept here.
    pub truncated: bool,
    pub tables: Vec<String>,
    pub elapsed_ms: u32,
    /// Ways in which the result may silently differ from what the statement's writer meant.
    pub warnings: Vec<String>,
}

impl Rows {
    /// A row's cell in the column called `name`. A column that isn't there reads as NULL.
    pub fn get<'a>(&self, row: &'a Row, name: &str) -> Option<&'a str> {
        cell(row, self.columns.iter().position(|column| column.name == name)?)
    }

    /// The first column's cells, without NULLs.
    pub(crate) fn firsts(&self) -> impl Iterator<Item = &str> {
        self.rows.iter().filter_map(|row| cell(row, 0))
    }
}

/// The most that is kept of a result.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Cap {
    pub rows: usize,
    pub bytes: usize,
}

impl Cap {
    /// For catalogues and plans, which are of no use in part.
    pub const METADATA: Self = Self { rows: 500_000, bytes: 64 << 20 };
}

/// A running query. Dropping it before its last row stops the query.
pub(crate) struct Reply {
    pub sql: String,
    pub query_id: String,
    pub started: Instant,
    pub columns: Vec<Column>,
    pub rows: BoxStream<'static, Result<Cells>>,
}

impl Reply {
    pub async fn collect(mut self, cap: Cap) -> Result<Rows> {
        let (mut rows, mut bytes, mut past_cap) = (Vec::new(), 0, 0);
        while past_cap < LOOK_AHEAD {
            let cells = match self.rows.try_next().await {
                Ok(Some(cells)) => cells,
                Ok(None) => break,
                Err(error) if error.code == Code::RowTooLarge => {
                    past_cap = LOOK_AHEAD;
                    break;
                }
                Err(error) => return Err(error),
            };
            let size = cells.len() * CELL_OVERHEAD
                + cells.iter().flatten().map(String::len).sum::<usize>();
            bytes += size;
            if rows.len() < cap.rows && bytes <= cap.bytes {
                rows.push(row(cells));
            } else {
                past_cap += size.max(1);
            }
        }
        let truncated = past_cap > 0;
        let too_wide = "The first row alone is too large to keep. Select fewer or shorter columns.";
        Ok(Rows {
            sql: self.sql,
            query_id: self.query_id,
            columns: self.columns,
            warnings: Vec::from_iter((truncated && rows.is_empty()).then(|| too_wide.to_owned())),
            rows,
            truncated,
            tables: Vec::new(),
            elapsed_ms: self.started.elapsed().as_millis().try_into().unwrap_or(u32::MAX),
        })
    }
}

/// A ClickHouse type without `LowCardinality`, `Nullable` and `SimpleAggregateFunction` around it.
pub(crate) fn inner_type(mut name: &str) -> &str {
    while let Some((outer, inner)) = name.strip_suffix(')').and_then(|name| name.split_once('(')) {
        name = match (outer, inner.split_once(", ")) {
            ("LowCardinality" | "Nullable", _) => inner,
            ("SimpleAggregateFunction", Some((_, inner))) => inner,
            _ => break,
        };
    }
    name
}

/// A type's name without its arguments.
pub(crate) fn type_family(name: &str) -> &str {
    inner_type(name).split('(').next().unwrap_or_default()
}

/// The precision and scale of a ClickHouse Decimal.
pub(crate) fn decimal(name: &str) -> Option<(u8, u8)> {
    let arguments = inner_type(name).strip_prefix("Decimal(")?.strip_suffix(')')?;
    let (precision, scale) = arguments.split_once(", ")?;
    Some((precision.parse().ok()?, scale.parse().ok()?))
}

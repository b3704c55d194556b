//! Streams a whole result as a file, holding one batch of rows at a time.

mod parquet;
mod slots;
mod text;

use std::collections::HashSet;
use std::str::FromStr;

use bytes::Bytes;
use futures::stream::{self, BoxStream};
use futures::{StreamExt, TryStreamExt};
use plumbline_proto::{Code, Column, Error};

pub(crate) use self::slots::ExportSlots;
use crate::rows::{Cells, Reply, decimal, type_family};
use crate::{Guarded, Job, Result, Warehouse};

/// About how much memory a batch of rows takes.
const BATCH_BYTES: usize = 4 << 20;

/// A file's bytes. After an error the file is incomplete. Dropping the stream stops the query.
pub type Export = BoxStream<'static, Result<Bytes>>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Csv,
    Jsonl,
    Parquet,
}

impl FromStr for Format {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        match name.to_ascii_lowercase().as_str() {
            "csv" => Ok(Self::Csv),
            "jsonl" => Ok(Self::Jsonl),
            "parquet" => Ok(Self::Parquet),
            _ => {
                Err(Error::new(Code::InvalidArgument, "The format must be csv, jsonl or parquet."))
            }
        }
    }
}

impl Format {
    pub fn content_type(self) -> &'static str {
        match self {
            Self::Csv => "text/csv; charset=utf-8",
            Self::Jsonl => "application/x-ndjson",
            Self::Parquet => "application/vnd.apache.parquet",
        }
    }
}

impl Warehouse {
    pub async fn export(&self, job: &Job, guarded: &Guarded, format: Format) -> Result<Export> {
        self.export_in_turn(job, self.stream(job, guarded), format).await
    }

    pub async fn export_postgres(&self, job: &Job, sql: &str, format: Format) -> Result<Export> {
        self.export_in_turn(job, self.stream_postgres(job, sql), format).await
    }

    async fn export_in_turn(
        &self,
        job: &Job,
        start: impl Future<Output = Result<Reply>>,
        format: Format,
    ) -> Result<Export> {
        let slot = self.export_slots.enter(job).await?;
        let file = encode(start.await?, format)?;
        Ok(file
            .inspect(move |_| {
                let _held_by_the_stream = &slot;
            })
            .boxed())
    }
}

trait Encoder: Send {
    /// The file's next bytes. An empty batch is the last.
    fn write(&mut self, batch: &[Cells]) -> Result<Vec<u8>>;
}

fn encode(reply: Reply, format: Format) -> Result<Export> {
    let encoder: Box<dyn Encoder> = match format {
        Format::Csv => Box::new(text::Csv::new(&reply.columns)),
        Format::Jsonl => Box::new(text::Jsonl::new(&reply.columns)),
        Format::Parquet => Box::new(parquet::Parquet::new(&reply.columns)?),
    };
    let chunks = stream::try_unfold(Some((reply.rows.fuse(), encoder)), async |state| {
        let Some((mut rows, mut encoder)) = state else { return Ok::<_, Error>(None) };
        let (mut batch, mut bytes) = (Vec::new(), 0);
        while bytes < BATCH_BYTES
            && let Some(cells) = rows.try_next().await?
        {
            bytes += size_of::<Cells>() + size_of_val(&cells[..]);
            bytes += cells.iter().flatten().map(String::len).sum::<usize>();
            batch.push(cells);
        }
        let chunk = Bytes::from(encoder.write(&batch)?);
        Ok(Some((chunk, (!batch.is_empty()).then_some((rows, encoder)))))
    });
    Ok(chunks.map_ok(in_pieces).try_flatten().boxed())
}

/// Pieces that each fit in a message on the bus.
fn in_pieces(mut chunk: Bytes) -> impl futures::Stream<Item = Result<Bytes>> {
    const PIECE: usize = 256 * 1024;
    stream::iter(std::iter::from_fn(move || {
        (!chunk.is_empty()).then(|| Ok(chunk.split_to(chunk.len().min(PIECE))))
    }))
}

/// What a column of either database holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Kind {
    Signed,
    Unsigned,
    Float,
    Decimal {
        scale: u8,
    },
    /// A number that Parquet's readers have no exact type for.
    Wide,
    Bool,
    Date,
    Text,
}

impl Kind {
    fn of(column: &Column) -> Self {
        if let Some((..=38, scale)) = decimal(&column.r#type) {
            return Self::Decimal { scale };
        }
        match type_family(&column.r#type) {
            "Int8" | "Int16" | "Int32" | "Int64" | "UInt8" | "UInt16" | "UInt32" => Self::Signed,
            "int2" | "int4" | "int8" => Self::Signed,
            "UInt64" => Self::Unsigned,
            "Float32" | "Float64" | "float4" | "float8" => Self::Float,
            "Int128" | "Int256" | "UInt128" | "UInt256" | "Decimal" | "numeric" => Self::Wide,
            "Bool" | "bool" => Self::Bool,
            "Date" | "Date32" => Self::Date,
            _ => Self::Text,
        }
    }
}

/// The columns' names, with a number after each that repeats.
fn distinct_names(columns: &[Column]) -> Vec<String> {
    let mut taken = HashSet::new();
    let distinct = |column: &Column| {
        let numbered = (2..).map(|number| format!("{}_{number}", column.name));
        let mut names = std::iter::once(column.name.clone()).chain(numbered);
        names.find(|name| taken.insert(name.clone())).unwrap_or_default()
    };
    columns.iter().map(distinct).collect()
}

//! Parquet, with one row group for each batch. ClickHouse's own writer stores 256-bit integers as
//! raw bytes, which other programs don't read as numbers; here they are their digits.

use std::sync::Arc;

use jiff::civil::{Date, date};
use parquet::basic::{Compression, ConvertedType, Repetition, Type as Physical};
use parquet::data_type::{
    BoolType, ByteArrayType, DataType, DoubleType, FixedLenByteArray, FixedLenByteArrayType,
    Int32Type, Int64Type,
};
use parquet::errors::ParquetError;
use parquet::file::properties::WriterProperties;
use parquet::file::writer::{SerializedColumnWriter, SerializedFileWriter};
use parquet::schema::types::Type;
use plumbline_proto::{Code, Column, Error};

use super::{Encoder, Kind, distinct_names};
use crate::Result;
use crate::rows::Cells;

pub(super) struct Parquet {
    writer: SerializedFileWriter<Vec<u8>>,
    kinds: Vec<Kind>,
}

impl Parquet {
    pub fn new(columns: &[Column]) -> Result<Self> {
        let kinds: Vec<_> = columns.iter().map(Kind::of).collect();
        let names = distinct_names(columns);
        let fields = names.iter().zip(&kinds).map(|(name, kind)| field(name, *kind).map(Arc::new));
        let fields = fields.collect::<Result<_, _>>().map_err(failed)?;
        let schema =
            Type::group_type_builder("result").with_fields(fields).build().map_err(failed)?;
        let properties = WriterProperties::builder().set_compression(Compression::SNAPPY).build();
        let writer = SerializedFileWriter::new(Vec::new(), schema.into(), properties.into());
        Ok(Self { writer: writer.map_err(failed)?, kinds })
    }

    fn row_group(&mut self, batch: &[Cells]) -> Result<(), ParquetError> {
        let mut group = self.writer.next_row_group()?;
        for (index, kind) in self.kinds.iter().enumerate() {
            let Some(mut column) = group.next_column()? else { break };
            let cells: Vec<_> = batch.iter().map(|cells| cells[index].as_deref()).collect();
            write_column(&mut column, *kind, &cells)?;
            column.close()?;
        }
        group.close().map(drop)
    }
}

impl Encoder for Parquet {
    fn write(&mut self, batch: &[Cells]) -> Result<Vec<u8>> {
        let written =
            if batch.is_empty() { self.writer.finish().map(drop) } else { self.row_group(batch) };
        written.map_err(failed)?;
        // The writer counts offsets itself, so what it has written can be taken away.
        Ok(std::mem::take(self.writer.inner_mut()))
    }
}

fn field(name: &str, kind: Kind) -> Result<Type, ParquetError> {
    let (physical, converted) = match kind {
        Kind::Signed => (Physical::INT64, ConvertedType::NONE),
        Kind::Unsigned => (Physical::INT64, ConvertedType::UINT_64),
        Kind::Float => (Physical::DOUBLE, ConvertedType::NONE),
        Kind::Decimal { .. } => (Physical::FIXED_LEN_BYTE_ARRAY, ConvertedType::DECIMAL),
        Kind::Bool => (Physical::BOOLEAN, ConvertedType::NONE),
        Kind::Date => (Physical::INT32, ConvertedType::DATE),
        Kind::Wide | Kind::Text => (Physical::BYTE_ARRAY, ConvertedType::UTF8),
    };
    let mut field = Type::primitive_type_builder(name, physical).with_converted_type(converted);
    if let Kind::Decimal { scale } = kind {
        // ClickHouse reads 16 bytes only as a decimal of the full precision.
        field = field.with_length(16).with_precision(38).with_scale(scale.into());
    }
    field.with_repetition(Repetition::OPTIONAL).build()
}

fn write_column(
    column: &mut SerializedColumnWriter,
    kind: Kind,
    cells: &[Option<&str>],
) -> Result<(), ParquetError> {
    match kind {
        Kind::Signed => put::<Int64Type>(column, cells, |text| text.parse().ok()),
        Kind::Unsigned => {
            put::<Int64Type>(column, cells, |text| text.parse().ok().map(u64::cast_signed))
        }
        Kind::Float => put::<DoubleType>(column, cells, |text| text.parse().ok()),
        Kind::Decimal { scale } => {
            put::<FixedLenByteArrayType>(column, cells, |text| unscaled(text, scale))
        }
        Kind::Bool => put::<BoolType>(column, cells, |text| Some(text.starts_with('t'))),
        Kind::Date => put::<Int32Type>(column, cells, |text| {
            Some((text.parse::<Date>().ok()? - date(1970, 1, 1)).get_days())
        }),
        Kind::Wide | Kind::Text => put::<ByteArrayType>(column, cells, |text| Some(text.into())),
    }
}

fn put<T: DataType>(
    column: &mut SerializedColumnWriter,
    cells: &[Option<&str>],
    parse: impl Fn(&str) -> Option<T::T>,
) -> Result<(), ParquetError> {
    let values: Option<Vec<_>> = cells.iter().flatten().map(|text| parse(text)).collect();
    let values =
        values.ok_or_else(|| ParquetError::General("a cell does not fit its type".into()))?;
    let present: Vec<i16> = cells.iter().map(|cell| cell.is_some().into()).collect();
    column.typed::<T>().write_batch(&values, Some(&present), None).map(drop)
}

/// A decimal's digits without the point, as a big-endian integer.
fn unscaled(text: &str, scale: u8) -> Option<FixedLenByteArray> {
    let (whole, fraction) = text.split_once('.').unwrap_or((text, ""));
    let digits: i128 = format!("{whole}{fraction:0<width$}", width = scale.into()).parse().ok()?;
    Some(digits.to_be_bytes().to_vec().into())
}

fn failed(error: ParquetError) -> Error {
    Error::new(
        Code::SqlError,
        format!("This result can't be written as Parquet: {error}. Export it as CSV."),
    )
}

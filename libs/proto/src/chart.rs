//! A chart's Vega-Lite specification as a protobuf `Struct`.

use pbjson_types::value::Kind;
use pbjson_types::{Struct, Value};

use crate::Chart;

impl Chart {
    /// A `Struct` that was read from JSON has values of no kind for its nulls. Protobuf forbids
    /// those, and clients such as grpcurl then can't print the answer, so they become real nulls.
    pub fn new(receipt_id: String, title: String, mut spec: Struct) -> Self {
        spec.fields.values_mut().for_each(fill_nulls);
        Self { receipt_id, title, spec: Some(spec) }
    }
}

fn fill_nulls(value: &mut Value) {
    match value.kind.get_or_insert(Kind::NullValue(0)) {
        Kind::StructValue(object) => object.fields.values_mut().for_each(fill_nulls),
        Kind::ListValue(list) => list.values.iter_mut().for_each(fill_nulls),
        _ => {}
    }
}

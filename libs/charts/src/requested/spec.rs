//! Writes the Vega-Lite. It has no URL, expression, parameter or aggregate.

use plumbline_proto::{Receipt, Row};
use serde_json::{Map, Value, json};

use super::layout::{Layout, Mark};
use super::times;
use crate::field::{Field, Type, unreserved};
use crate::{CUT_SHORT, SCHEMA};

/// No column's key has a colon.
const RUN: &str = ":run";

pub fn write(title: &str, layout: &Layout, receipt: &Receipt, fields: &[Field]) -> Value {
    let values: Vec<_> = receipt.rows.iter().map(|row| record(row, fields)).collect();
    let mut spec = json!({
        "$schema": SCHEMA,
        "title": {"text": unreserved(title)},
        "data": {"values": values, "format": {"parse": parse(layout)}},
        "mark": mark(layout.mark),
        "encoding": encoding(layout),
    });
    if receipt.truncated {
        spec["title"]["subtitle"] = CUT_SHORT.into();
    }
    if matches!(layout.mark, Mark::Line | Mark::Area)
        && let Some(runs) = times::runs(receipt, layout.x, layout.color)
    {
        for (row, run) in runs.into_iter().enumerate() {
            spec["data"]["values"][row][RUN] = run.into();
        }
        spec["encoding"]["detail"] = json!({"field": RUN, "type": "nominal"});
    }
    spec
}

fn record(row: &Row, fields: &[Field]) -> Map<String, Value> {
    fields.iter().map(|field| (field.key.clone(), field.cell(row).into())).collect()
}

/// Cells stay exact strings in the data. This has Vega convert those that it must measure.
fn parse(layout: &Layout) -> Value {
    let mut parse = json!({&layout.y.key: "number"});
    if let Some(format) = measured_x(layout) {
        parse[&layout.x.key] = format.into();
    }
    parse
}

/// How to parse x, if it lies on a continuous axis.
fn measured_x(layout: &Layout) -> Option<&'static str> {
    match (layout.mark, layout.x.kind) {
        (Mark::Bar | Mark::Arc, _) | (_, Type::Text) => None,
        (_, Type::Number) => Some("number"),
        (_, Type::Time(format)) => format,
    }
}

fn mark(mark: Mark) -> Value {
    match mark {
        // Without its points, a series of one row would be invisible.
        Mark::Line => json!({"type": "line", "point": true}),
        Mark::Bar => json!({"type": "bar"}),
        Mark::Area => json!({"type": "area", "line": true, "opacity": 0.4}),
        Mark::Point => json!({"type": "point"}),
        Mark::Arc => json!({"type": "arc"}),
    }
}

fn encoding(layout: &Layout) -> Value {
    let mut y = json!({"field": layout.y.key, "type": "quantitative"});
    if layout.mark == Mark::Arc {
        return json!({"theta": y, "color": legend(layout.x)});
    }
    y["axis"] = json!({"title": unreserved(layout.y.name)});
    // A stack would show a sum that no query computed, of values that may not add up.
    y["stack"] = Value::Null;
    let mut encoding = json!({"x": x_axis(layout), "y": y});
    if let Some(color) = layout.color {
        encoding["color"] = legend(color);
        if layout.mark == Mark::Bar && color != layout.x {
            encoding["xOffset"] = labels(color);
        }
    }
    encoding
}

fn x_axis(layout: &Layout) -> Value {
    let x = layout.x;
    let mut channel = match measured_x(layout) {
        Some(_) if x.is_number() => json!({"field": x.key, "type": "quantitative"}),
        Some(_) => json!({"field": x.key, "type": "temporal", "scale": {"type": "utc"}}),
        None if x.is_time() => json!({"field": x.key, "type": "ordinal"}),
        None => labels(x),
    };
    channel["axis"] = json!({"title": unreserved(x.name)});
    channel
}

fn legend(field: &Field) -> Value {
    let mut channel = labels(field);
    channel["legend"] = json!({"title": unreserved(field.name)});
    channel
}

/// A channel whose values keep the query's order.
fn labels(field: &Field) -> Value {
    json!({"field": field.key, "type": "nominal", "sort": null})
}

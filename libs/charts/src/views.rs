//! Writes the Vega-Lite of each kind of view. It has no URL, expression or parameter, and computes
//! no figure.

use std::collections::HashSet;

use plumbline_semantic::{Scale, Timeline};
use serde_json::{Value, json};

use crate::field::unreserved;
use crate::one_line;
use crate::points::{Point, distinct};

const MOST_TICKS: usize = 12;
/// With more buckets than this, a line's points are drawn small.
const DENSE: usize = 45;
const RISE: &str = "#14a892";
const FALL: &str = "#d9583f";

/// What the figures of a view are.
pub struct Axis {
    pub title: String,
    pub scale: Scale,
}

/// One way to draw a result.
pub struct View {
    pub name: String,
    /// Without its data and title.
    pub spec: Value,
    pub values: Vec<Value>,
    /// What a reader must know to read it rightly.
    pub notes: Vec<String>,
}

impl View {
    fn new(name: &str, points: &[Point], spec: Value) -> Self {
        let values = points.iter().map(Point::to_json).collect();
        Self { name: one_line(name, 60), spec, values, notes: Vec::new() }
    }

    pub fn noting(mut self, note: Option<String>) -> Self {
        self.notes.extend(note);
        self
    }

    pub fn has_marks(&self) -> bool {
        self.values.iter().any(|it| !it["value"].is_null())
    }

    /// Cells stay exact strings, which Vega converts only to measure them.
    pub fn data(&self) -> Value {
        json!({"values": self.values, "format": {"parse": {"value": "number"}}})
    }

    /// Horizontal bars in the table's order, each with its figure as the table shows it.
    pub fn bars(name: &str, points: &[Point], axis: &Axis) -> Self {
        let labels = distinct(points.iter().map(|point| &point.label));
        let mut bar = json!({"mark": {"type": "bar"}, "encoding": {"x": measured(points, axis)}});
        let mut shared = json!({"y": {
            "field": "label", "type": "nominal", "title": null, "scale": {"domain": labels},
        }});
        let mut step = 24;
        if let Some(series) = series(points) {
            shared["yOffset"] = json!({"field": "series", "type": "nominal", "sort": null});
            (bar["encoding"]["color"], step) = (series, 15);
        }
        let figure = json!({
            "mark": {"type": "text", "align": "left", "dx": 8},
            "encoding": {"x": {"value": "width"}, "text": {"field": "text", "type": "nominal"}},
        });
        let spec = json!({"height": {"step": step}, "encoding": shared, "layer": [bar, figure]});
        Self::new(name, points, spec)
    }

    /// Bars from zero, with a colour for each direction.
    pub fn changes(name: &str, points: &[Point], axis: &Axis) -> Self {
        let mut view = Self::bars(name, points, axis);
        for (json, point) in view.values.iter_mut().zip(points) {
            let has_fallen = point.number().is_some_and(|change| change < 0.0);
            json["direction"] = json!(if has_fallen { "down" } else { "up" });
        }
        view.spec["layer"][0]["encoding"]["color"] = json!({
            "field": "direction", "type": "nominal", "legend": null,
            "scale": {"domain": ["up", "down"], "range": [RISE, FALL]},
        });
        view
    }

    pub fn pie(name: &str, points: &[Point]) -> Self {
        let spec = json!({
            "mark": {"type": "arc", "innerRadius": 50},
            "encoding": {
                "theta": {"field": "value", "type": "quantitative"},
                "order": {"field": "value", "type": "quantitative", "sort": "descending"},
                "color": {"field": "slice", "type": "nominal", "title": null, "sort": null},
            },
        });
        let mut view = Self::new(name, points, spec);
        for (json, point) in view.values.iter_mut().zip(points) {
            json["slice"] = json!(format!("{} {}", point.text, point.label));
        }
        view
    }

    /// A line joins only whole buckets that follow one another.
    pub fn lines(name: &str, points: &[Point], axis: &Axis, timeline: &Timeline) -> Self {
        let mut shared = json!({"x": along(timeline), "y": measured(points, axis)});
        if let Some(series) = series(points) {
            shared["color"] = series;
        }
        let size = if timeline.buckets.len() > DENSE { 10 } else { 36 };
        let marks =
            |mark: Value, filter: Value| json!({"mark": mark, "transform": [{"filter": filter}]});
        let is_partial = json!({"field": "partial", "equal": true});
        let layer = json!([
            {"mark": {"type": "line"}, "encoding": {"detail": {"field": "run", "type": "nominal"}}},
            marks(json!({"type": "circle", "size": size, "opacity": 1}), json!({"not": is_partial})),
            marks(json!({"type": "point", "size": 44, "opacity": 1}), is_partial),
        ]);
        Self::over_time(
            name,
            points,
            json!({"encoding": shared, "layer": layer}),
            timeline,
            "Hollow",
        )
    }

    /// Upright bars along the timeline. Series stand side by side, since a stack would show a sum
    /// that no query computed.
    pub fn columns(name: &str, points: &[Point], axis: &Axis, timeline: &Timeline) -> Self {
        let mut encoding = json!({
            "x": along(timeline),
            "y": measured(points, axis),
            "fillOpacity": {
                "field": "partial", "type": "nominal", "legend": null,
                "scale": {"domain": [true, false], "range": [0.35, 1]},
            },
        });
        if let Some(series) = series(points) {
            encoding["xOffset"] = json!({"field": "series", "type": "nominal", "sort": null});
            encoding["color"] = series;
        }
        let spec = json!({"mark": {"type": "bar"}, "encoding": encoding});
        Self::over_time(name, points, spec, timeline, "Pale")
    }

    /// Numbers each unbroken run of points by the place at which it starts.
    fn over_time(
        name: &str,
        points: &[Point],
        spec: Value,
        timeline: &Timeline,
        look: &str,
    ) -> Self {
        let mut view = Self::new(name, points, spec);
        let valued = points.iter().filter(|point| point.value.is_some());
        let whole = valued.clone().filter(|point| !point.is_partial);
        let whole: HashSet<_> = whole.map(|point| (point.series.as_str(), point.place)).collect();
        for (json, point) in view.values.iter_mut().zip(points) {
            let is_whole = |place: &usize| whole.contains(&(point.series.as_str(), *place));
            let start = (0..=point.place).rev().take_while(is_whole).last();
            json["run"] = json!(start.unwrap_or(point.place));
            json["partial"] = json!(point.is_partial);
        }
        let series = distinct(points.iter().map(|point| &point.series)).len();
        let has_gaps = valued.count() < series * timeline.buckets.len();
        let has_partial = points.iter().any(|point| point.is_partial);
        view.noting(has_partial.then(|| format!("{look} marks are partial periods.")))
            .noting(has_gaps.then(|| "A gap is a period that has no rows or no value.".to_owned()))
    }

    /// A point's label is its row, and its series is its column.
    pub fn grid(name: &str, points: &[Point], rows: &[&str], across: &str) -> Self {
        let columns = distinct(points.iter().map(|point| &point.series));
        let spec = json!({
            "height": {"step": 26},
            "transform": [{"filter": {"field": "value", "valid": true}}],
            "encoding": {
                "y": {"field": "label", "type": "ordinal", "title": null, "scale": {"domain": rows}},
                "x": {
                    "field": "series", "type": "ordinal", "scale": {"domain": columns},
                    "axis": {"title": title(across), "orient": "top", "labelAngle": 0, "labelOverlap": true},
                },
            },
            "layer": [
                {"mark": {"type": "rect"}, "encoding": {"opacity": {
                    "field": "value", "type": "quantitative", "legend": null,
                    "scale": {"range": [0.08, 0.7], "zero": true},
                }}},
                {"mark": {"type": "text"}, "encoding": {"text": {"field": "text", "type": "nominal"}}},
            ],
        });
        Self::new(name, points, spec)
    }
}

fn title(text: &str) -> Value {
    if text.is_empty() { Value::Null } else { json!(unreserved(&one_line(text, 80))) }
}

fn measured(points: &[Point], axis: &Axis) -> Value {
    let mut guide = match (&axis.scale, axis.title.as_str()) {
        (Scale::Percent, name) => json!({"title": title(name), "format": "~%"}),
        (Scale::Plain(None), name) => json!({"title": title(name)}),
        (Scale::Plain(Some(unit)), "") => json!({"title": title(unit)}),
        (Scale::Plain(Some(unit)), name) => json!({"title": title(&format!("{name} ({unit})"))}),
    };
    let is_count = points.iter().filter_map(Point::number).all(|it| it.fract() == 0.0);
    if is_count && axis.scale != Scale::Percent {
        guide["tickMinStep"] = json!(1);
    }
    json!({"field": "value", "type": "quantitative", "stack": null, "axis": guide})
}

/// Every bucket has its place, so one with no rows is a gap. Names are the table's, in any zone.
fn along(timeline: &Timeline) -> Value {
    let names: Vec<_> = timeline.buckets.iter().map(|bucket| &bucket.name).collect();
    let ticks: Vec<_> = names.iter().step_by(names.len().div_ceil(MOST_TICKS).max(1)).collect();
    json!({
        "field": "label", "type": "ordinal", "scale": {"domain": names},
        "axis": {"title": null, "values": ticks, "labelAngle": 0, "labelOverlap": true},
    })
}

fn series(points: &[Point]) -> Option<Value> {
    let names = distinct(points.iter().map(|point| &point.series));
    names.iter().any(|name| !name.is_empty()).then(
        || json!({"field": "series", "type": "nominal", "title": null, "scale": {"domain": names}}),
    )
}

//! The marks of a chart. Each is one cell of the result, with the text that the table shows for it.

use std::collections::{HashMap, HashSet};

use plumbline_proto::cell;
use plumbline_semantic::{Sheet, Timeline};
use serde_json::{Value, json};

pub struct Point {
    pub label: String,
    /// Empty in a chart of one series.
    pub series: String,
    /// The exact cell, unless it holds no finite number.
    pub value: Option<String>,
    pub text: String,
    /// Its place in the timeline, if the chart has one.
    pub place: usize,
    pub is_partial: bool,
    /// Its row of the result, by which the page knows what was clicked.
    pub row: Option<usize>,
}

impl Point {
    pub fn number(&self) -> Option<f64> {
        self.value.as_ref()?.parse().ok()
    }

    pub fn to_json(&self) -> Value {
        let mut json = json!({"label": self.label, "value": self.value, "text": self.text});
        if !self.series.is_empty() {
            json["series"] = json!(self.series);
        }
        if let Some(row) = self.row {
            json["row"] = json!(row);
        }
        if self.is_partial {
            json["partial"] = json!(true);
        }
        json
    }
}

/// A result, with the text of every cell.
pub struct Table<'a> {
    pub sheet: Sheet<'a>,
    pub timeline: Option<Timeline>,
    texts: Vec<Vec<String>>,
}

impl<'a> Table<'a> {
    pub fn new(sheet: Sheet<'a>) -> Self {
        Self { timeline: sheet.timeline(), texts: sheet.rows(), sheet }
    }

    pub fn height(&self) -> usize {
        self.texts.len()
    }

    /// Each row's name, from these columns. Different groups never get the same one.
    pub fn names(&self, columns: &[usize]) -> Vec<String> {
        let (mut known, mut taken) = (HashMap::new(), HashSet::new());
        let name = |(texts, row): (&Vec<String>, _)| {
            let cells: Vec<_> = columns.iter().map(|at| cell(row, *at)).collect();
            let name = known.entry(cells).or_insert_with(|| {
                let parts: Vec<_> = columns.iter().map(|at| texts[*at].as_str()).collect();
                let shown = crate::one_line(&parts.join(" · "), 120);
                let mut names = (1..).map(|n| match n {
                    1 => shown.clone(),
                    _ => format!("{shown} ({n})"),
                });
                names.find(|name| taken.insert(name.clone())).unwrap_or_default()
            });
            name.clone()
        };
        self.texts.iter().zip(&self.sheet.receipt.rows).map(name).collect()
    }

    pub fn point(&self, row: usize, column: usize, label: &str, series: &str) -> Point {
        let value = cell(&self.sheet.receipt.rows[row], column);
        let place = self.timeline.as_ref().map(|it| (it, it.place_of_row[row]));
        Point {
            row: Some(row),
            label: label.to_owned(),
            series: series.to_owned(),
            value: value.filter(|it| it.parse().is_ok_and(f64::is_finite)).map(str::to_owned),
            text: self.texts[row][column].clone(),
            place: place.map_or(0, |(_, place)| place),
            is_partial: place.is_some_and(|(it, place)| it.buckets[place].is_partial),
        }
    }
}

/// The different texts, in the order in which they first come.
pub fn distinct<'a>(texts: impl IntoIterator<Item = &'a String>) -> Vec<&'a str> {
    let mut seen = HashSet::new();
    texts.into_iter().map(String::as_str).filter(|text| seen.insert(*text)).collect()
}

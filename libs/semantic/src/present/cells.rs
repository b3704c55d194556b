//! A result's headings and cells as an answer shows them.

use jiff::ZonedDateTime;
use jiff::civil::Date;
use plumbline_context::{Dimension, Unit};
use plumbline_proto::{Receipt, cell};

use super::Presented;
use super::number::Display;
use crate::resolve::{Key, Request, Role, Shape, Shown, label_of};

pub struct Cells<'a> {
    pub receipt: &'a Receipt,
    request: Option<&'a Request>,
    /// The starts of the buckets that are not whole.
    clipped: Vec<ZonedDateTime>,
}

impl<'a> Cells<'a> {
    /// Without a request, or where it lists rows, cells are shown as they are stored.
    pub fn new(receipt: &'a Receipt, request: Option<&'a Request>) -> Self {
        Self { receipt, request, clipped: request.map(Request::clipped).unwrap_or_default() }
    }

    fn role(&self, column: usize) -> Option<(&'a Request, Role)> {
        self.request.and_then(|request| Some((request, request.outputs.get(column)?.role)))
    }

    pub fn is_figure(&self, column: usize) -> bool {
        match self.role(column) {
            Some((_, role)) => !role.is_key(),
            None => {
                let mut words = self.receipt.columns[column].r#type.split('(');
                let family = words.find(|word| !["Nullable", "LowCardinality"].contains(word));
                family.is_some_and(|f| {
                    ["Int", "UInt", "Float", "Decimal"].iter().any(|n| f.starts_with(n))
                })
            }
        }
    }

    pub fn heading(&self, page: &mut Presented, column: usize) {
        // A name that the query gave a column is not code's own wording.
        if let Some(Shape::Rows(listing)) = self.request.map(|request| &request.shape)
            && let Some((key, _)) = listing.columns.get(column)
        {
            return page.opening(&key.label);
        }
        let name = &self.receipt.columns[column].name;
        let Some((request, role)) = self.role(column) else { return page.plain(name) };
        let of = |heading: &str, index: usize| match request.measures.len() {
            1 => heading.to_owned(),
            _ => format!("{}: {heading}", request.measures[index].label()),
        };
        page.opening(&match role {
            Role::Key(index) if request.keys[index].grain() == Some(Unit::Week) => {
                "week of".to_owned()
            }
            Role::Key(index) => request.keys[index].label.clone(),
            Role::Value(index) => request.measures[index].label(),
            Role::Share(index) => of("share", index),
            Role::Previous(index) => {
                of(&request.calendar.words(request.previous.unwrap_or_default()), index)
            }
            Role::Change(index) => of("change", index),
            Role::RelativeChange(index) => of("relative change", index),
            Role::PartOfChange(index) => of("part of the change", index),
        });
    }

    pub fn write(&self, page: &mut Presented, row: usize, column: usize) {
        let value = self.receipt.rows.get(row).and_then(|cells| cell(cells, column));
        let Some(value) = value else {
            let is_measure = self.role(column).is_some() && self.is_figure(column);
            return page.markup(if is_measure { "no value" } else { "*(none)*" });
        };
        if value.is_empty() {
            return page.markup("*(empty)*");
        }
        let place = Some((row, column));
        let Some((request, role)) = self.role(column) else {
            let is_number = self.is_figure(column) && Display::default().show(value).is_some();
            return if is_number {
                page.figure(value, &self.receipt.id, place)
            } else {
                page.plain(value)
            };
        };
        let of_metric = |index: usize| Display::of(&request.measures[index].metric);
        let display = match role {
            Role::Key(index) => return page.plain(&self.key(request, &request.keys[index], value)),
            Role::Value(index) | Role::Previous(index) => of_metric(index),
            Role::Change(index) => Display { is_change: true, ..of_metric(index) },
            Role::RelativeChange(_) => Display { is_signed: true, ..Display::percent() },
            Role::Share(_) | Role::PartOfChange(_) => Display::percent(),
        };
        match display.show(value) {
            Some(shown) => {
                page.figure(&shown.figure, &self.receipt.id, place);
                page.plain(&shown.unit);
            }
            None if value.parse::<f64>().is_ok_and(f64::is_infinite) => page.markup("infinite"),
            None if value.parse::<f64>().is_ok() => page.markup("no value"),
            None => page.plain(value),
        }
    }

    fn key(&self, request: &Request, key: &Key, value: &str) -> String {
        let unit = match &key.shown {
            Shown::Bucket(unit) => *unit,
            Shown::Part(part) => return label_of(part.labels, value).unwrap_or(value).to_owned(),
            _ => return labelled(&key.dimension, value).to_owned(),
        };
        let is_this = |start: &ZonedDateTime| {
            ["%F", "%F %T", "%F %T %z"]
                .iter()
                .any(|format| start.strftime(format).to_string() == value)
        };
        let name = match value.parse::<Date>() {
            Ok(day) if unit >= Unit::Day => request.calendar.bucket_name(day, unit),
            _ => value.to_owned(),
        };
        if key.grain() == request.grain() && key.is_time && self.clipped.iter().any(is_this) {
            name + " (partial)"
        } else {
            name
        }
    }
}

fn labelled<'a>(dimension: &'a Dimension, value: &'a str) -> &'a str {
    let folded = || {
        let mut labels = dimension.labels.iter().filter(|_| dimension.ignore_case);
        labels.find(|(stored, _)| stored.to_lowercase() == value).map(|(_, label)| label)
    };
    dimension.labels.get(value).or_else(folded).map_or(value, String::as_str)
}

//! A result's headings and cells as an answer shows them.

use jiff::ZonedDateTime;
use jiff::civil::Date;
use plumbline_context::Dimension;
use plumbline_proto::{Grain, Receipt, cell};

use super::Presented;
use super::number::Display;
use crate::request::{Request, Role, label};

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
        let name = &self.receipt.columns[column].name;
        let Some((request, role)) = self.role(column) else { return page.plain(name) };
        let of = |heading: &str, index: usize| match request.measures.len() {
            1 => heading.to_owned(),
            _ => format!("{}: {heading}", request.measures[index].label()),
        };
        page.opening(&match role {
            Role::Time if request.grain == Some(Grain::Week) => "week of".to_owned(),
            Role::Time => name.clone(),
            Role::Group(index) => label(&request.groups[index].name, &request.groups[index].label),
            Role::Value(index) => request.measures[index].label(),
            Role::Share(index) => of("share", index),
            Role::Previous(index) => {
                of(&request.span_words(request.previous.unwrap_or_default()), index)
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
            Role::Time => return page.plain(&self.bucket(request, value)),
            Role::Group(index) => return page.plain(labelled(&request.groups[index], value)),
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

    fn bucket(&self, request: &Request, value: &str) -> String {
        let is_this = |start: &ZonedDateTime| {
            ["%F", "%F %T", "%F %T %z"]
                .iter()
                .any(|format| start.strftime(format).to_string() == value)
        };
        let name = match (value.parse::<Date>(), request.grain) {
            (Ok(day), Some(grain)) if grain >= Grain::Day => request.bucket_name(day, grain),
            _ => value.to_owned(),
        };
        if self.clipped.iter().any(is_this) { name + " (partial)" } else { name }
    }
}

fn labelled<'a>(dimension: &'a Dimension, value: &'a str) -> &'a str {
    let folded = || {
        let mut labels = dimension.labels.iter().filter(|_| dimension.ignore_case);
        labels.find(|(stored, _)| stored.to_lowercase() == value).map(|(_, label)| label)
    };
    dimension.labels.get(value).or_else(folded).map_or(value, String::as_str)
}

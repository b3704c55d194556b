//! Fills in the fields that a chart request left empty, and refuses a chart that would mislead.

use std::collections::HashSet;

use plumbline_context::suggest;
use plumbline_proto::{ChartRequest, Receipt};

use super::times;
use crate::field::Field;
use crate::one_line;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mark {
    Line,
    Bar,
    Area,
    Point,
    Arc,
}

pub struct Layout<'a> {
    pub mark: Mark,
    /// For an arc, the slices' names.
    pub x: &'a Field<'a>,
    /// Always a number.
    pub y: &'a Field<'a>,
    pub color: Option<&'a Field<'a>>,
}

impl<'a> Layout<'a> {
    pub fn choose(
        request: &ChartRequest,
        receipt: &Receipt,
        fields: &'a [Field<'a>],
    ) -> Result<Self, String> {
        let x = named("x", &request.x, fields)?;
        let y = named("y", &request.y, fields)?;
        let color = named("color", &request.color, fields)?;
        let free = fields.iter().filter(|field| ![x, y, color].contains(&Some(field)));
        // If the only label was chosen as the colour, use it for x, because the only number is needed for y.
        let label = color.filter(|_| free.clone().count() < 2 && y.is_none());
        let x = x.or(label).or_else(|| choose_x(free.clone())).or(color);
        let x = x.filter(|_| fields.len() > 1).ok_or(
            "A chart needs two columns. Select a label or a time, and a number to draw for it.",
        )?;
        let y = y
            .or_else(|| free.clone().find(|field| field.is_number() && *field != x))
            .ok_or("No column is left for y. Select a number, not text that holds one.")?;
        let mut layout = Self { mark: mark(&request.kind, x)?, x, y, color };
        // A line through the best days would show a trend that isn't there.
        if matches!(layout.mark, Mark::Line | Mark::Area) && times::is_ranking(receipt, x, y) {
            layout.mark = Mark::Bar;
        }
        if color.is_none() && layout.mark != Mark::Arc && repeats(receipt, x, None) {
            layout.color = free
                .filter(|field| !field.is_number())
                .find(|field| !repeats(receipt, x, Some(field)));
        }
        layout.color = layout.color.filter(|color| layout.mark != Mark::Arc || *color != x);
        layout.check(receipt)?;
        Ok(layout)
    }

    fn check(&self, receipt: &Receipt) -> Result<(), String> {
        let (x, y) = (self.x.name, self.y.name);
        if !self.y.is_number() {
            return Err(format!("y must be a number, and `{y}` isn't. Swap x and y, or cast it."));
        }
        if self.x == self.y || self.color == Some(self.y) {
            return Err(format!("`{y}` is y, so use another column for x and color."));
        }
        if self.mark == Mark::Arc {
            self.check_shares(receipt)?;
        }
        if self.mark != Mark::Point && repeats(receipt, self.x, self.color) {
            return Err(format!(
                "Several rows have the same `{x}`, so one would hide another. Group by it, or set \
                 color to the column that tells them apart."
            ));
        }
        Ok(())
    }

    fn check_shares(&self, receipt: &Receipt) -> Result<(), String> {
        let mut values = receipt.rows.iter().filter_map(|row| self.y.cell(row));
        let fault = if self.color.is_some() {
            "takes its colours from x. Leave color out"
        } else if receipt.truncated {
            "shows shares of a whole, and this result was cut short. Group the rest together"
        } else if values.any(|value| value.starts_with('-')) {
            "can't show a negative value. Filter those out"
        } else {
            return Ok(());
        };
        Err(format!("An arc {fault}, or use a bar."))
    }
}

fn named<'a>(
    channel: &str,
    name: &str,
    fields: &'a [Field<'a>],
) -> Result<Option<&'a Field<'a>>, String> {
    if name.trim().is_empty() {
        return Ok(None);
    }
    let exact = fields.iter().find(|field| field.name == name);
    let bare = name.trim().trim_matches(['`', '"']);
    let found = exact.or_else(|| fields.iter().find(|f| f.name.eq_ignore_ascii_case(bare)));
    found.map(Some).ok_or_else(|| {
        let fix = suggest(name, fields.iter().map(|field| field.name));
        format!("The result has no column `{}` for {channel}. {fix}", one_line(name, 80))
    })
}

/// The first time, or else the first text, or else the first column.
fn choose_x<'a>(free: impl Iterator<Item = &'a Field<'a>>) -> Option<&'a Field<'a>> {
    free.min_by_key(|field| (!field.is_time(), field.is_number()))
}

fn mark(kind: &str, x: &Field) -> Result<Mark, String> {
    Ok(match kind.trim().to_lowercase().as_str() {
        "" if x.is_time() => Mark::Line,
        "" if x.is_number() => Mark::Point,
        "" | "bar" => Mark::Bar,
        "line" => Mark::Line,
        "area" => Mark::Area,
        "point" | "scatter" => Mark::Point,
        "arc" | "pie" => Mark::Arc,
        _ => return Err("kind must be line, bar, area, point or arc.".to_owned()),
    })
}

/// Whether two rows would be drawn in the same place.
fn repeats(receipt: &Receipt, x: &Field, color: Option<&Field>) -> bool {
    let mut seen = HashSet::new();
    !receipt.rows.iter().all(|row| seen.insert((x.cell(row), color.map(|color| color.cell(row)))))
}

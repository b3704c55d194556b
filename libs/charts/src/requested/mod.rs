//! Draws the result of a model's own SQL. The model only picks among the receipt's columns.

mod layout;
mod spec;
mod times;

use plumbline_proto::{Chart, ChartRequest, Receipt, cells};

use crate::{field, one_line};
use layout::Layout;

const MAX_ROWS: usize = 2_000;
/// The most bytes of cells and their keys. The chart is sent in the answer, in addition to its receipt.
const MAX_BYTES: usize = 128 * 1024;
const MAX_TITLE: usize = 120;

/// Builds the chart of `receipt`. An error tells the model what to change.
pub fn requested(request: &ChartRequest, receipt: &Receipt) -> Result<Chart, String> {
    check_size(receipt)?;
    let fields = field::of(receipt);
    let layout = Layout::choose(request, receipt, &fields)?;
    let title = title(&request.title, &layout, receipt);
    let spec = spec::write(&title, &layout, receipt, &fields);
    let spec = serde_json::from_value(spec).map_err(|error| error.to_string())?;
    Ok(Chart::new(receipt.id.clone(), title, spec))
}

fn check_size(receipt: &Receipt) -> Result<(), String> {
    let rows = receipt.rows.len();
    if rows == 0 {
        return Err("There are no rows to chart. Say so, or widen the query.".to_owned());
    }
    if rows > MAX_ROWS {
        return Err(format!(
            "A chart takes {MAX_ROWS} rows, not {rows}. Group more coarsely, or add a LIMIT."
        ));
    }
    let names: usize = receipt.columns.iter().map(|column| column.name.len()).sum();
    let values: usize = receipt.rows.iter().flat_map(cells).flatten().map(str::len).sum();
    if names * rows + values > MAX_BYTES {
        return Err("The result is too large to chart. Select fewer columns or rows.".to_owned());
    }
    Ok(())
}

/// The critic doesn't check a title, so the model's title is not used if it has a number that isn't in the
/// query.
fn title(asked: &str, layout: &Layout, receipt: &Receipt) -> String {
    let asked = one_line(asked, MAX_TITLE);
    let in_query = |number| numbers(&receipt.sql).any(|other| other == number);
    if !asked.is_empty() && numbers(&asked).all(in_query) {
        return asked;
    }
    one_line(&format!("{} by {}", layout.y.name, layout.x.name), MAX_TITLE)
}

fn numbers(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_numeric()).filter(|digits| !digits.is_empty())
}

//! Stage 5: rules out the cells that have a figure's value, but are not what it is stated to be.

mod column;
mod filter;
mod metric;
mod parallel;
mod period;
mod row;
mod scope;
mod sign;
mod suggestion;
mod total;

use std::cmp::Reverse;

pub use column::StatedColumn;
pub use period::never_queried;
pub use row::StatedRow;
pub use sign::movement;
pub use suggestion::no_such_cell;
pub use total::admits_partial;

use super::claims::{Answer, Claim};
use super::matching::{self, Cell};

/// Bounds the work on a value that a column repeats.
const MAX_CELLS: usize = 8;

/// For each figure: its cell, or else what is wrong with the first cell that has its value.
pub fn best_cells<'a>(
    answer: &Answer,
    claims: &[Claim<'a>],
) -> Vec<Result<Cell<'a>, Option<String>>> {
    let (cells, objections): (Vec<_>, Vec<_>) = claims.iter().copied().map(fitting_cells).unzip();
    let mut strays = parallel::strays(answer, &cells);
    let best = |(at, objection)| match strays.remove(&at) {
        Some(stray) => Err(Some(stray)),
        None => cells[at].first().copied().ok_or(objection),
    };
    objections.into_iter().enumerate().map(best).collect()
}

/// The cells that the figure may be, best first, and what is wrong with the first that it may not.
fn fitting_cells(claim: Claim<'_>) -> (Vec<Cell<'_>>, Option<String>) {
    let (mut fitting, mut objection) = (Vec::new(), None);
    let column = StatedColumn::new(claim);
    for result in &claim.sources.results {
        let mut cells = matching::cells(claim, result);
        if cells.is_empty() {
            continue;
        }
        let row = StatedRow::new(claim, result);
        cells.sort_by_cached_key(|cell| row.contradiction(cell.value.row).is_some());
        let mut tried = vec![0; result.receipt.columns.len()];
        for cell in cells {
            tried[cell.measure.column] += 1;
            match (tried[cell.measure.column] <= MAX_CELLS)
                .then(|| check(claim, cell, &row, &column))
            {
                Some(Ok(())) => fitting.push(cell),
                Some(Err(reason)) => objection = objection.or(Some(reason)),
                None => {}
            }
        }
    }
    // A query that was corrected may give the same figure as before.
    if fitting.iter().any(|cell| cell.result.wrong.is_none()) {
        fitting.retain(|cell| cell.result.wrong.is_none());
    }
    fitting.sort_by_key(|cell| Reverse(column.score(cell.measure)));
    (fitting, objection)
}

fn check<'a>(
    claim: Claim<'a>,
    cell: Cell<'a>,
    row: &StatedRow<'a>,
    column: &StatedColumn,
) -> Result<(), String> {
    if cell.measure.constant {
        let name = cell.reference();
        return Err(format!(
            "is {name}, a constant of the query, which proves nothing. Query the data."
        ));
    }
    row.check(cell, || suggestion::only_cell(claim, cell.result, cell.measure))?;
    column.check(cell)?;
    sign::check(claim, cell)?;
    period::check(claim, cell)?;
    filter::check(claim, cell)?;
    metric::check(claim, cell)?;
    scope::check(claim, cell)?;
    total::check(claim, cell, row)
}

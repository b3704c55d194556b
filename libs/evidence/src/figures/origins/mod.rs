//! Stage 6: the origins of a figure that is not a cell.

mod guidance;
mod question;
mod quotation;
mod row_count;

use plumbline_proto::FigureOrigin;

use super::checks;
use super::claims::Claim;
use super::report::{Outcome, figure_from};

/// `objection` is what was wrong with a cell of this value. `None` when the number only repeats
/// the query, and so is not a figure.
pub fn find(claim: Claim, mut objection: Option<String>) -> Option<Outcome> {
    for outcome in [row_count::find, quotation::find].iter().filter_map(|find| find(claim)) {
        match outcome {
            Ok(_) => return Some(outcome),
            Err(reason) => objection = objection.or(Some(reason)),
        }
    }
    if question::is_repeated(claim) {
        Some(Ok(figure_from(FigureOrigin::Question, "")))
    } else if question::is_parameter(claim) || quotation::is_in_statement(claim) {
        None
    } else if guidance::is_quoted(claim) {
        Some(Ok(figure_from(FigureOrigin::Quotation, "")))
    } else {
        Some(Err(objection.unwrap_or_else(|| checks::no_such_cell(claim))))
    }
}

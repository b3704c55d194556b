//! Finds where each figure of an answer came from.
//!
//! A stage imports only the stages before it:
//!
//! 1. [`text`] reads Markdown into tokens, clauses, numbers and dates.
//! 2. [`sources`] indexes the results, passages and questions.
//! 3. [`claims`] picks out the figures, and works out what each is said to be.
//! 4. [`matching`] finds the cells that a figure is a rounding of.
//! 5. [`checks`] rules out the cells of another row, column, sign, period or filter.
//! 6. [`origins`] looks elsewhere for a figure that has no cell left.

mod checks;
mod claims;
mod matching;
mod origins;
mod report;
mod rounding;
mod sources;
#[cfg(test)]
mod tests;
mod text;

use std::collections::{BTreeSet, HashSet};

use claims::{Answer, Claim};
pub use report::{Fault, Trace, withhold};
pub use sources::Setting;
use sources::{ResultSet, Sources};

use crate::evidence::Evidence;

/// Bounds the work on one answer.
const MAX_ANSWER_BYTES: usize = 100_000;

/// Finds the origin of each figure in a Markdown answer. A calculation must come after the
/// receipts that it reads. Text past 100,000 bytes is one untraced figure.
pub fn trace(markdown: &str, setting: &Setting, evidence: &[Evidence]) -> Trace {
    let (checked, excess) = markdown.split_at(markdown.floor_char_boundary(MAX_ANSWER_BYTES));
    let sources = &Sources::new(setting, evidence);
    let answer = &Answer::read(checked, sources);
    let claims =
        Vec::from_iter(answer.numbers.iter().map(|number| Claim { answer, sources, number }));

    let mut trace =
        Trace { wrong_receipts: wrong_results_named(answer, sources), ..Trace::default() };
    for (claim, cell) in claims.iter().zip(checks::best_cells(answer, &claims)) {
        let mut outcome = match cell {
            Ok(cell) => checks::movement(*claim).map(|()| cell.figure()),
            Err(objection) => match origins::find(*claim, objection) {
                Some(outcome) => outcome,
                None => continue,
            },
        };
        if let Some(id) = outcome.as_ref().ok().and_then(|it| sources.wrong_result(&it.receipt_id))
        {
            trace.wrong_receipts.insert(id.to_owned());
            outcome = Err(format!(
                "comes from {id}, whose query is wrong. Correct the query and run it again."
            ));
        }
        let bytes = answer.text.bytes(&claim.number.tokens);
        trace.push(&checked[bytes.clone()], bytes.start, outcome);
    }
    if trace.faults.is_empty() {
        trace.contradiction = checks::never_queried(answer, sources);
    }
    if !excess.is_empty() {
        let reason = format!("is past the limit of {MAX_ANSWER_BYTES} bytes. Shorten the answer.");
        trace.push(excess, checked.len(), Err(reason));
    }
    trace
}

/// The wrong results that have a label which the answer names, and which no sound result has.
fn wrong_results_named(answer: &Answer, sources: &Sources) -> BTreeSet<String> {
    let named = |result: &ResultSet| -> HashSet<usize> {
        let labels = result.label_columns.iter().flat_map(|it| it.labels.iter().flatten());
        labels.copied().filter(|label| answer.labels.contains(label)).collect()
    };
    let results = sources.results.iter();
    let sound: HashSet<usize> =
        results.clone().filter(|it| it.wrong.is_none()).flat_map(named).collect();
    let relied_on = results.filter(|it| it.wrong.is_some() && !named(it).is_subset(&sound));
    relied_on.filter_map(|it| it.wrong).map(str::to_owned).collect()
}

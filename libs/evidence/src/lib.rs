//! Internal: traces an answer's figures to receipts, and does arithmetic over their cells.
//!
//! `text` reads English, `evidence` indexes the receipts, `answer` works out what each number is
//! said to be, and `checks` compares the two. Nothing here does I/O.

mod answer;
mod calculate;
mod checks;
pub mod citations;
mod evidence;
mod lints;
mod rounding;
mod terms;
#[cfg(test)]
mod tests;
mod text;
mod withhold;

use std::collections::BTreeSet;

use plumbline_proto::{Figure, FigureOrigin, Receipt, ReceiptKind};

pub use calculate::calculate;
pub use lints::{Lint, LintKind, lint};
use terms::{MetricNames, Treatment};
pub use terms::{Terms, terms};
pub use withhold::withhold;

/// Bounds the work on one answer.
const MAX_ANSWER_BYTES: usize = 100_000;

/// A receipt, and what its statement's writer chose rather than found.
#[derive(Clone, Debug, Default)]
pub struct Evidence {
    pub receipt: Receipt,
    /// The result's columns, from 0, that are constants of the statement.
    pub constant_columns: Vec<usize>,
    /// The statement's literals.
    pub literals: Vec<String>,
    /// A check found the statement wrong, so no figure may come from it.
    pub is_wrong: bool,
    pub terms: Terms,
}

impl Evidence {
    pub fn new(receipt: Receipt) -> Self {
        // Only a model's own SQL can pass a constant off as data.
        let by_model = matches!(receipt.kind(), ReceiptKind::Sql | ReceiptKind::Postgres)
            && receipt.compiled.is_none()
            && receipt.call.is_none();
        let constants = || plumbline_sql::constant_columns(&receipt.sql, &receipt.columns);
        let constant_columns = if by_model { constants() } else { Vec::new() };
        let literals = plumbline_sql::literals(&receipt.sql);
        Self { constant_columns, literals, receipt, ..Self::default() }
    }
}

/// What the writer of an answer was given, besides the receipts.
#[derive(Clone, Copy, Default)]
pub struct Setting<'a> {
    /// The question, and the earlier ones of its conversation.
    pub questions: &'a [&'a str],
    /// The skills, workflows and guides that it read.
    pub guidance: &'a [String],
    /// The asker's date, as `YYYY-MM-DD`, or empty.
    pub today: &'a str,
    /// Years and quarters are not the calendar's.
    pub is_fiscal: bool,
}

/// An answer's figures, in order, and one fault for each that is untraced.
#[derive(Clone, Debug, Default)]
pub struct Trace {
    pub figures: Vec<Figure>,
    pub faults: Vec<Fault>,
    /// What is wrong with it as a whole, where no figure is to blame.
    pub contradiction: Option<String>,
    /// The wrong results from which the answer takes a figure or a label.
    pub wrong_receipts: BTreeSet<String>,
}

#[derive(Clone, Debug)]
pub struct Fault {
    /// An index into [`Trace::figures`].
    pub figure: usize,
    /// Tells a model what to mend.
    pub message: String,
}

/// Finds the origin of each figure in a Markdown answer. A calculation must come after the
/// receipts that it reads. Text past 100,000 bytes is one untraced figure.
pub fn trace(answer: &str, setting: &Setting, evidence: &[Evidence]) -> Trace {
    let (checked, excess) = answer.split_at(answer.floor_char_boundary(MAX_ANSWER_BYTES));
    let index = evidence::Index::new(setting, evidence);
    let read = answer::Answer::read(checked, &index, setting);
    let mut trace =
        Trace { wrong_receipts: checks::wrong_labels(&read, &index), ..Trace::default() };
    for (number, outcome) in checks::run(&read, &index) {
        let tokens = &read.text.tokens[number.tokens.clone()];
        let (start, end) = (tokens[0].start, tokens[tokens.len() - 1].end);
        let outcome = outcome.and_then(|figure| match index.wrong_source(&figure.receipt_id) {
            Some(id) => {
                trace.wrong_receipts.insert(id.to_owned());
                Err(format!(
                    "comes from {id}, whose query is wrong. Correct the query and run it again."
                ))
            }
            None => Ok(figure),
        });
        trace.push(&answer[start..end], start, outcome);
    }
    if trace.faults.is_empty() {
        trace.contradiction = checks::never_queried(&read, &index);
    }
    if !excess.is_empty() {
        let reason = format!("is past the limit of {MAX_ANSWER_BYTES} bytes. Shorten the answer.");
        trace.push(excess, checked.len(), Err(reason));
    }
    trace
}

impl Trace {
    fn push(&mut self, text: &str, offset: usize, outcome: checks::Outcome) {
        let found = outcome.unwrap_or_else(|reason| {
            let message = format!("\"{}\" {reason}", excerpt(text));
            self.faults.push(Fault { figure: self.figures.len(), message });
            Figure { origin: FigureOrigin::Untraced.into(), ..Figure::default() }
        });
        self.figures.push(Figure { text: text.to_owned(), offset: offset as u32, ..found });
    }
}

/// Outside text, cut to fit one line of a message.
fn excerpt(text: &str) -> String {
    const LENGTH: usize = 80;
    let kept = text.chars().take(LENGTH).map(|ch| if ch.is_control() { ' ' } else { ch });
    kept.chain(text.chars().nth(LENGTH).map(|_| '…')).collect()
}

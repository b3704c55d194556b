//! The result of tracing, and how untraced figures are taken out of an answer.

use std::collections::BTreeSet;

use plumbline_proto::{Figure, FigureOrigin};

use crate::values::excerpt;

/// Round brackets, so that no text after it can make it a Markdown link.
const WITHHELD: &str = "(figure withheld)";

/// A figure's origin, or the rest of a sentence that starts with the figure and says what to fix.
pub type Outcome = Result<Figure, String>;

/// An answer's figures, in order, and one fault for each that is untraced.
#[derive(Clone, Debug, Default)]
pub struct Trace {
    pub figures: Vec<Figure>,
    pub faults: Vec<Fault>,
    /// What is wrong with the answer as a whole, where no figure is to blame.
    pub contradiction: Option<String>,
    /// The wrong results from which the answer takes a figure or a label.
    pub wrong_receipts: BTreeSet<String>,
}

#[derive(Clone, Debug)]
pub struct Fault {
    /// An index into [`Trace::figures`].
    pub figure: usize,
    /// Tells a model what to fix.
    pub message: String,
}

impl Trace {
    pub(super) fn push(&mut self, text: &str, offset: usize, outcome: Outcome) {
        let found = outcome.unwrap_or_else(|reason| {
            let message = format!("\"{}\" {reason}", excerpt(text));
            self.faults.push(Fault { figure: self.figures.len(), message });
            figure_from(FigureOrigin::Untraced, "")
        });
        self.figures.push(Figure { text: text.to_owned(), offset: offset as u32, ..found });
    }
}

pub fn figure_from(origin: FigureOrigin, receipt: &str) -> Figure {
    Figure { origin: origin.into(), receipt_id: receipt.to_owned(), ..Figure::default() }
}

/// Replaces each untraced figure of `answer`, which `trace` was made from. The figures come back in
/// the same order with their new offsets; a withheld one keeps its origin but not its value.
pub fn withhold(answer: &str, trace: &Trace) -> (String, Vec<Figure>) {
    let (mut text, mut figures, mut copied) = (String::new(), Vec::new(), 0);
    for figure in &trace.figures {
        let start = figure.offset as usize;
        let end = start + figure.text.len();
        let (Some(gap), Some(written)) = (answer.get(copied..start), answer.get(start..end)) else {
            continue;
        };
        text.push_str(gap);
        let untraced = figure.origin() == FigureOrigin::Untraced;
        let shown = if untraced { WITHHELD } else { written };
        figures.push(Figure {
            text: shown.to_owned(),
            offset: text.len() as u32,
            ..figure.clone()
        });
        text.push_str(shown);
        if untraced {
            // Emphasis that opens or closes inside the figure, as in `$**5**`, must stay paired.
            text.extend(written.matches(['*', '`']));
        }
        copied = end;
    }
    text.push_str(&answer[copied..]);
    (text, figures)
}

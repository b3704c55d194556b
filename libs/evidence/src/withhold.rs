//! Takes the untraced figures out of an answer.

use plumbline_proto::{Figure, FigureOrigin};

use crate::Trace;

/// Round brackets, so that no text after it can make it a Markdown link.
const WITHHELD: &str = "(figure withheld)";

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

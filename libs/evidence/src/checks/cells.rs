//! The cells that a number is an honest rounding of.

use plumbline_proto::{Figure, FigureOrigin};

use super::Claim;
use super::column::Naming;
use super::row::Wanted;
use crate::evidence::measure::{Measure, Value};
use crate::evidence::sheet::Sheet;
use crate::excerpt;
use crate::rounding::Span;
use crate::text::measures::Measured;
use crate::text::numbers::{Amount, Unit, power_of_ten};

#[derive(Clone, Copy)]
pub struct Cell<'a> {
    pub sheet: &'a Sheet<'a>,
    pub measure: &'a Measure,
    pub value: &'a Value,
}

impl Cell<'_> {
    pub fn figure(&self) -> Figure {
        let calculated = self.sheet.is_calculation();
        let origin = if calculated { FigureOrigin::Calculation } else { FigureOrigin::Cell };
        Figure {
            receipt_id: self.sheet.receipt.id.clone(),
            origin: origin.into(),
            row: self.value.row as u32,
            column: self.measure.column as u32,
            ..Figure::default()
        }
    }

    /// As a calculation would name it.
    pub fn reference(&self) -> String {
        let (id, name) = (&self.sheet.receipt.id, excerpt(&self.measure.name));
        format!("{id}.{name}[{}]", self.value.row + 1)
    }

    pub fn described(&self) -> String {
        format!("{} = {}", self.reference(), excerpt(&self.value.text))
    }

    /// Whether its magnitude, times ten to the power of `shift`, is in the span.
    pub fn fits(&self, span: &Span, shift: i64) -> bool {
        self.value.exact().is_some_and(|exact| span.holds(&(exact * power_of_ten(shift))))
    }
}

/// Signs are left for later, so that a wrong one gets its own message.
pub fn matching<'a>(claim: Claim, sheet: &'a Sheet<'a>) -> Vec<Cell<'a>> {
    let (number, shown_in) = (claim.number, measured(claim));
    let written = Span::of(&number.amount, number.bound);
    let gained = Span::of(
        &Amount { value: &number.amount.value - 1, ..number.amount.clone() },
        number.bound,
    );
    let mut cells = Vec::new();
    for measure in &sheet.measures {
        // What doubles grows by 100%.
        let growth = number.amount.unit == Unit::Times
            && measure.signed
            && !measure.shifts(Unit::Part).is_empty();
        let (span, unit) =
            if growth { (&gained, Unit::Part) } else { (&written, number.amount.unit) };
        let factors = shown_in.zip(measure.unit).and_then(|(shown, own)| shown.factors_to(own));
        let converted: Vec<_> = factors.iter().flatten().map(|it| span.converted(*it)).collect();
        let spans = converted.iter().chain(converted.is_empty().then_some(span));
        for (span, shift) in
            spans.flat_map(|it| measure.shifts(unit).into_iter().map(move |by| (it, by)))
        {
            for same in measure.between(span.floats, shift).chunk_by(|a, b| a.text == b.text) {
                let cell = |value| Cell { sheet, measure, value };
                if cell(&same[0]).fits(span, shift) {
                    cells.extend(same.iter().map(cell));
                }
            }
        }
    }
    cells
}

/// The unit of time or size after a figure, or in its column's header.
fn measured(claim: Claim) -> Option<Measured> {
    let (text, number) = (claim.text(), claim.number);
    let [header, _] = text.headers(number.at).unwrap_or_default();
    let marked = header.windows(2).filter(|pair| pair[0].among(&["(", "in", ","]));
    let mut words = [number.after(text, 1)].into_iter().chain(marked.map(|pair| &pair[1]));
    words.find_map(|word| Measured::named(&word.text)).filter(|_| number.amount.unit == Unit::Plain)
}

/// What to say of a figure that matches nothing. A cell is suggested only if the words leave no other.
pub fn missing(claim: Claim) -> String {
    let naming = Naming::new(claim);
    let sheets = claim.index.sheets.iter().filter(|sheet| sheet.wrong.is_none());
    let mut named = sheets.flat_map(|sheet| {
        let measures = sheet.measures.iter().filter(|it| !it.constant && naming.names(it));
        measures.map(move |measure| (sheet, measure))
    });
    let meant = named.next().filter(|_| named.next().is_none()).and_then(|(sheet, measure)| {
        let cell = Wanted::new(claim, sheet).only_cell(measure)?;
        naming.is_sure_of(cell).then(|| format!(" For that, the result has {}.", cell.described()))
    });
    let mend = "Copy a cell, get it from `calculate` or a query, or leave it out.";
    format!("is no cell of any result, even rounded.{} {mend}", meant.unwrap_or_default())
}

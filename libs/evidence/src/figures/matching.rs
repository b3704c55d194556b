//! Stage 4: finds the cells that a figure is a rounding of.

use plumbline_proto::{Figure, FigureOrigin};

use super::claims::Claim;
use super::report::figure_from;
use super::rounding::Interval;
use super::sources::{Measure, ResultSet, Value};
use super::text::{Amount, PhysicalUnit, Unit, power_of_ten};
use crate::values::excerpt;

#[derive(Clone, Copy)]
pub struct Cell<'a> {
    pub result: &'a ResultSet<'a>,
    pub measure: &'a Measure,
    pub value: &'a Value,
}

impl Cell<'_> {
    pub fn figure(&self) -> Figure {
        let calculated = self.result.is_calculation();
        let origin = if calculated { FigureOrigin::Calculation } else { FigureOrigin::Cell };
        let (row, column) = (self.value.row as u32, self.measure.column as u32);
        Figure { row, column, ..figure_from(origin, &self.result.receipt.id) }
    }

    /// As a calculation would name it.
    pub fn reference(&self) -> String {
        let (id, name) = (&self.result.receipt.id, excerpt(&self.measure.name));
        format!("{id}.{name}[{}]", self.value.row + 1)
    }

    pub fn described(&self) -> String {
        format!("{} = {}", self.reference(), excerpt(&self.value.text))
    }

    /// Whether its magnitude, times ten to the power of `shift`, is in the interval.
    pub fn fits(&self, interval: &Interval, shift: i64) -> bool {
        self.value.exact().is_some_and(|exact| interval.holds(&(exact * power_of_ten(shift))))
    }
}

/// Signs are left for later, so that a wrong one gets its own message.
pub fn cells<'a>(claim: Claim, result: &'a ResultSet<'a>) -> Vec<Cell<'a>> {
    let (number, shown_in) = (claim.number, physical_unit(claim));
    let written = claim.interval();
    let gained = Interval::of(
        &Amount { value: &number.amount.value - 1, ..number.amount.clone() },
        number.bound,
    );
    let mut cells = Vec::new();
    for measure in &result.measures {
        // What doubles grows by 100%.
        let growth = number.amount.unit == Unit::Times
            && measure.signed
            && !measure.shifts(Unit::Part).is_empty();
        let (interval, unit) =
            if growth { (&gained, Unit::Part) } else { (&written, number.amount.unit) };
        let factors = shown_in.zip(measure.unit).and_then(|(shown, own)| shown.factors_to(own));
        let converted: Vec<_> =
            factors.iter().flatten().map(|it| interval.converted(*it)).collect();
        let intervals = converted.iter().chain(converted.is_empty().then_some(interval));
        for (interval, shift) in
            intervals.flat_map(|it| measure.shifts(unit).into_iter().map(move |by| (it, by)))
        {
            for same in measure.between(interval.floats, shift).chunk_by(|a, b| a.text == b.text) {
                let cell = |value| Cell { result, measure, value };
                if cell(&same[0]).fits(interval, shift) {
                    cells.extend(same.iter().map(cell));
                }
            }
        }
    }
    cells
}

/// The unit of time or size after a figure, or in its column's header.
fn physical_unit(claim: Claim) -> Option<PhysicalUnit> {
    let (text, number) = (claim.text(), claim.number);
    let header = &text.tokens[text.column_header(number.at)];
    let marked = header.windows(2).filter(|pair| pair[0].among(&["(", "in", ","]));
    let mut words = [number.after(text, 1)].into_iter().chain(marked.map(|pair| &pair[1]));
    words
        .find_map(|word| PhysicalUnit::named(&word.text))
        .filter(|_| number.amount.unit == Unit::Plain)
}

//! Looks for each figure's origin, and says what is wrong when it has none.

mod cells;
mod column;
mod counts;
mod guidance;
mod metric;
mod parallel;
mod period;
mod quotation;
mod row;
mod scope;
mod sign;
mod subset;
mod totals;

use std::collections::{BTreeSet, HashSet};
use std::ops::Range;

use plumbline_proto::{Figure, FigureOrigin};

use crate::answer::{Answer, incidental};
use crate::evidence::Index;
use crate::evidence::sheet::Sheet;
use crate::text::numbers::{Bound, Number};
use crate::text::words::Class;
use crate::text::{Text, Token};
use cells::Cell;
use column::Naming;
pub use period::never_queried;
use row::Wanted;

/// Bounds the work on a value that a column repeats.
const MAX_CELLS: usize = 8;

/// A figure's origin, or the rest of a sentence that begins with the figure and says what to mend.
pub type Outcome = Result<Figure, String>;

/// A number, with all that is needed to judge it.
#[derive(Clone, Copy)]
struct Claim<'a> {
    answer: &'a Answer,
    index: &'a Index<'a>,
    number: &'a Number,
}

impl<'a> Claim<'a> {
    fn text(self) -> &'a Text {
        &self.answer.text
    }

    /// Whether its clause has such a word.
    fn says(self, such: impl Fn(&Token) -> bool) -> bool {
        self.text().clause(self.number.at).any(such)
    }

    /// "Fell to 5" gives a level, where "fell 5" gives a change.
    fn is_level(self) -> bool {
        let (before, verb) =
            (self.number.before(self.text(), 1), self.number.before(self.text(), 2));
        before.among(&["to", "from"]) && !verb.among(&["came", "amounted", "comes", "amounts"])
    }

    /// Whether its clause has no other figure that its words could be about.
    fn is_alone(self) -> bool {
        let clause = self.answer.token(self.number).clause;
        let others = self.answer.numbers_in(&self.text().sentence(self.number.at)).iter();
        others.filter(|other| self.answer.token(other).clause == clause).nth(1).is_none()
    }

    /// Whether these tokens say what a change is measured from: "up 5 on May", "5 higher than in May".
    fn is_baseline(self, tokens: &Range<usize>) -> bool {
        let moves = |word: &Token| word.has(Class::Up) || word.has(Class::Down);
        let is_change = self.number.negative.is_some() || (self.says(moves) && !self.is_level());
        is_change
            && tokens.start > self.number.at
            && self.text().near(tokens.start, -1).among(&["on", "from", "over"])
    }

    fn follows_a_figure(self) -> bool {
        let start = self.text().sentence(self.number.at).start;
        !self.answer.numbers_in(&(start..self.number.at)).is_empty()
    }
}

fn found(origin: FigureOrigin, receipt: &str) -> Figure {
    Figure { origin: origin.into(), receipt_id: receipt.to_owned(), ..Figure::default() }
}

pub fn run<'a>(answer: &'a Answer, index: &'a Index) -> Vec<(&'a Number, Outcome)> {
    let claims = answer.numbers.iter().map(|number| Claim { answer, index, number });
    let (cells, objections): (Vec<_>, Vec<_>) = claims.clone().map(fitting_cells).unzip();
    let mut strays = parallel::strays(answer, &cells);
    let outcomes = claims.zip(objections).enumerate().filter_map(|(at, (claim, objection))| {
        let stray = strays.remove(&at);
        let outcome = match cells[at].first().filter(|_| stray.is_none()) {
            Some(cell) => sign::check_movement(claim).map(|()| cell.figure()),
            None => other_origin(claim, stray.or(objection))?,
        };
        Some((claim.number, outcome))
    });
    outcomes.collect()
}

/// The cells that the figure may be, best first, and what is wrong with the first that it may not.
fn fitting_cells(claim: Claim<'_>) -> (Vec<Cell<'_>>, Option<String>) {
    let (mut fitting, mut objection) = (Vec::new(), None);
    let naming = Naming::new(claim);
    for sheet in &claim.index.sheets {
        let mut matching = cells::matching(claim, sheet);
        if matching.is_empty() {
            continue;
        }
        let wanted = Wanted::new(claim, sheet);
        matching.sort_by_cached_key(|cell| wanted.contradiction(cell.value.row).is_some());
        let mut tried = vec![0; sheet.receipt.columns.len()];
        for cell in matching {
            tried[cell.measure.column] += 1;
            if tried[cell.measure.column] > MAX_CELLS {
                continue;
            }
            match check(claim, cell, &wanted, &naming) {
                Ok(()) => fitting.push(cell),
                Err(reason) => objection = objection.or(Some(reason)),
            }
        }
    }
    // A query that was corrected may give the same figure as before.
    if fitting.iter().any(|cell| cell.sheet.wrong.is_none()) {
        fitting.retain(|cell| cell.sheet.wrong.is_none());
    }
    fitting.sort_by_key(|cell| std::cmp::Reverse(naming.score(cell.measure)));
    (fitting, objection)
}

fn check(claim: Claim, cell: Cell, wanted: &Wanted, naming: &Naming) -> Result<(), String> {
    if cell.measure.constant {
        let name = cell.reference();
        return Err(format!(
            "is {name}, a constant of the query, which proves nothing. Query the data."
        ));
    }
    wanted.check(cell, naming)?;
    naming.check(cell)?;
    sign::check(claim, cell)?;
    scope::check_period(claim, cell.sheet)?;
    period::check(claim, cell)?;
    subset::check(claim, cell)?;
    metric::check(claim, cell)?;
    scope::check_breadth(claim, cell)?;
    scope::check_inputs(claim, cell.sheet)?;
    totals::check(claim, cell, wanted)
}

/// For a number that is no cell. `None` when it turns out to be no figure.
fn other_origin(claim: Claim, mut objection: Option<String>) -> Option<Outcome> {
    let Claim { answer, index, number } = claim;
    for outcome in [counts::row_count(claim, &Naming::new(claim)), quotation::find(claim)] {
        match outcome {
            Some(Err(reason)) => objection = objection.or(Some(reason)),
            Some(traced) => return Some(traced),
            None => {}
        }
    }
    if is_from_question(claim) {
        return Some(Ok(found(FigureOrigin::Question, "")));
    }
    let incidental =
        incidental::is_term(&answer.text, number, index) || quotation::is_in_statement(claim);
    (!incidental).then(|| match guidance::is_quoted(claim) {
        true => Ok(found(FigureOrigin::Quotation, "")),
        false => Err(objection.unwrap_or_else(|| cells::missing(claim))),
    })
}

/// The wrong results that have a label which the answer names, and which no sound result has.
pub fn wrong_labels(answer: &Answer, index: &Index) -> BTreeSet<String> {
    let named = |sheet: &Sheet| -> HashSet<usize> {
        let labels = sheet.axes.iter().flat_map(|axis| axis.labels.iter().flatten());
        labels.copied().filter(|label| answer.names(*label)).collect()
    };
    let sound: HashSet<usize> =
        index.sheets.iter().filter(|sheet| sheet.wrong.is_none()).flat_map(named).collect();
    let relied_on =
        index.sheets.iter().filter(|it| it.wrong.is_some() && !named(it).is_subset(&sound));
    relied_on.filter_map(|sheet| sheet.wrong).map(str::to_owned).collect()
}

/// A question's number may be repeated, but not reported as the value of a column that differs.
fn is_from_question(claim: Claim) -> bool {
    let (number, naming) = (claim.number, Naming::new(claim));
    let same = |asked: &Number| {
        asked.is_negative() == number.is_negative() && asked.amount.equals(&number.amount)
    };
    let mut measures = claim.index.sheets.iter().flat_map(|sheet| &sheet.measures);
    let reported = number.bound == Bound::None
        && number
            .before(claim.text(), 1)
            .among(&["was", "were", "is", "had", "reached", "totalled", "totaled"])
        && !claim.says(|word| word.has(Class::Premise) || word.has(Class::Threshold))
        && measures.any(|measure| !measure.constant && naming.names(measure));
    !reported && claim.index.given.asked.iter().any(same)
}

//! Whether a cell is in the row that the figure is stated for.

use std::cmp::Ordering;

use super::Claim;
use super::cells::Cell;
use super::column::Naming;
use crate::answer::mentions::{Mention, Named};
use crate::answer::subject::{self, Subject};
use crate::evidence::measure::Measure;
use crate::evidence::sheet::{Axis, Sheet};
use crate::rounding::Span;
use crate::text::dates::Moment;
use crate::text::words::{Class, stem};

/// How many figures on each side are searched for one that already gives a row's value.
const NEIGHBOURS: usize = 200;

/// What a figure's words ask of one sheet's rows.
pub struct Wanted<'a> {
    claim: Claim<'a>,
    sheet: &'a Sheet<'a>,
    /// For each dimension of the sheet: its columns, and the labels named.
    labels: Vec<(Vec<&'a Axis>, Subject<'a>)>,
    times: Subject<'a>,
}

impl<'a> Wanted<'a> {
    pub fn new(claim: Claim<'a>, sheet: &'a Sheet<'a>) -> Self {
        let known = &claim.index.labels;
        let mut dimensions: Vec<_> =
            sheet.axes.iter().map(|a| known.dimension_of_column(a.id)).collect();
        dimensions.sort_unstable();
        dimensions.dedup();
        let labels = dimensions.into_iter().map(|dimension| {
            let axes =
                sheet.axes.iter().filter(|axis| known.dimension_of_column(axis.id) == dimension);
            let relevant = |label| known.dimension(label) == dimension;
            (axes.collect(), subject::label(claim.answer, claim.number, relevant))
        });
        let times = match sheet.time_columns.is_empty() {
            true => Subject::default(),
            false => {
                subject::time(claim.answer, claim.number, |mention| picks_rows(sheet, mention))
            }
        };
        Self { claim, sheet, labels: labels.collect(), times }
    }

    pub fn names_a_row(&self) -> bool {
        self.subjects().next().is_some()
    }

    pub fn names_a_row_directly(&self) -> bool {
        self.subjects().any(|subject| subject.direct)
    }

    fn subjects(&self) -> impl Iterator<Item = &Subject<'a>> {
        let varied = |axes: &[&Axis]| axes.iter().any(|axis| axis.column.is_some());
        let labels =
            self.labels.iter().filter(move |(axes, _)| varied(axes)).map(|(_, subject)| subject);
        labels.chain([&self.times]).filter(|subject| !subject.mentions.is_empty())
    }

    /// The subject that `row` doesn't belong to.
    pub fn contradiction(&self, row: usize) -> Option<&Subject<'a>> {
        let mut labels = self.labels.iter();
        let label = labels.find(|(axes, subject)| !self.has_label(row, axes, &subject.mentions));
        let times = &self.times.mentions;
        let timely = times.is_empty() || times.iter().any(|time| is_at(self.sheet, row, time));
        label.map(|(_, subject)| subject).or((!timely).then_some(&self.times))
    }

    fn has_label(&self, row: usize, axes: &[&Axis], mentions: &[&Mention]) -> bool {
        let holds = |axis: &Axis, mention: &Mention| axis.labels[row] == mention.label();
        let named = |mention: &&Mention| axes.iter().any(|axis| holds(axis, mention));
        let ([one, other], [first, second]) = (axes, mentions) else {
            return mentions.is_empty() || mentions.iter().any(named);
        };
        // A route or a pair: both ends count, and "from A to B" is not "from B to A".
        let (from, to) = if one.target { (other, one) } else { (one, other) };
        let link = |mention: &Mention| self.claim.text().near(mention.tokens.start, -1);
        let header =
            self.claim.text().headers(second.tokens.start).map_or(&[][..], |[header, _]| header);
        let arrives = link(second).among(&["to", "→", ">"])
            || header.iter().any(|word| word.has(Class::Target));
        if to.target && arrives {
            holds(from, first) && holds(to, second)
        } else if link(second).among(&["and", ",", "or"]) {
            mentions.iter().any(named)
        } else {
            mentions.iter().all(named)
        }
    }

    /// The one cell of a column that the figure's own words pick, if they pick just one.
    pub fn only_cell(&self, measure: &'a Measure) -> Option<Cell<'a>> {
        let is_plain = |subject: &Subject| {
            subject.direct && subject.mentions.iter().all(|it| !self.claim.is_baseline(&it.tokens))
        };
        if !self.subjects().all(is_plain)
            || (self.sheet.receipt.rows.len() > 1 && !self.names_a_row())
        {
            return None;
        }
        let mut values = measure.values.iter().filter(|it| self.contradiction(it.row).is_none());
        let value = values.next().filter(|_| values.next().is_none())?;
        Some(Cell { sheet: self.sheet, measure, value })
    }

    /// "Up 5 on May" is June's change.
    fn is_change_from(&self, subject: &Subject, cell: Cell) -> bool {
        let row = cell.value.row;
        let time = |row: usize| self.sheet.times.get(row)?.first();
        let is_earlier = |other: &usize| {
            time(*other).zip(time(row)).and_then(|(a, b)| a.compare(b)) == Some(Ordering::Less)
        };
        let previous = [row.wrapping_sub(1), row + 1].into_iter().find(is_earlier);
        let is_baseline = |mention: &&Mention| self.claim.is_baseline(&mention.tokens);
        let precedes =
            |mention: &&Mention| previous.is_some_and(|it| is_at(self.sheet, it, mention));
        cell.measure.signed
            && subject.mentions.iter().all(is_baseline)
            && subject.mentions.iter().any(precedes)
    }

    pub fn check(&self, cell: Cell<'a>, naming: &Naming) -> Result<(), String> {
        let mut words = self.claim.answer.mentioned_with(self.claim.number);
        if self.sheet.names_rows(cell.measure.column) && words.any(|word| word.is(&cell.value.text))
        {
            return Err(format!(
                "is {}, which only names the row. Use the row's value.",
                cell.reference()
            ));
        }
        let Some(subject) = self.contradiction(cell.value.row) else { return Ok(()) };
        let named = self.claim.answer.quote(&subject.mentions);
        // A column may be named for a label, as `web_orders` is.
        let pivoted =
            named.to_lowercase().split(' ').any(|word| cell.measure.stems.contains(&stem(word)));
        let wanted =
            cell.measure.values.iter().find(|value| self.contradiction(value.row).is_none());
        let wanted = wanted.map(|value| Cell { value, ..cell });
        if pivoted
            || self.is_change_from(subject, cell)
            || (!subject.direct && wanted.is_none_or(|wanted| self.is_stated(wanted)))
        {
            return Ok(());
        }
        let mend = match self.only_cell(cell.measure).filter(|right| naming.is_sure_of(*right)) {
            Some(right) => format!("Use {}", right.described()),
            None if wanted.is_some() => "Use that row's cell".to_owned(),
            None => "Query that row".to_owned(),
        };
        let (found, row) = (cell.reference(), self.sheet.row_name(cell.value.row));
        Err(format!(
            "is stated for {named}, but is {found}, in {row}. {mend}, or name the right row."
        ))
    }

    /// If a row's value has been given, a figure that only inherits its name is about another.
    fn is_stated(&self, cell: Cell) -> bool {
        let at = self.claim.number.at;
        let near = self
            .claim
            .answer
            .numbers_in(&(at.saturating_sub(NEIGHBOURS)..self.claim.text().sentence(at).end));
        near.iter().filter(|other| other.at != at).any(|other| {
            let span = Span::of(&other.amount, other.bound);
            cell.measure.shifts(other.amount.unit).into_iter().any(|shift| cell.fits(&span, shift))
        })
    }
}

pub fn within(moment: &Moment, first: &Moment, last: &Moment) -> bool {
    first.compare(moment).is_some_and(Ordering::is_le)
        && last.compare(moment).is_some_and(Ordering::is_ge)
}

fn is_at(sheet: &Sheet, row: usize, mention: &Mention) -> bool {
    let Named::Time(first, last) = &mention.named else { return false };
    sheet.times[row].iter().any(|moment| within(moment, first, last))
}

/// Whether a time tells some of a sheet's rows from the others.
fn picks_rows(sheet: &Sheet, mention: &Mention) -> bool {
    let Named::Time(time, _) = mention.named else { return false };
    // Where labels tell the rows apart, a month is the query's period and not a row's.
    let vague = time.day.is_none() && time.hour.is_none() && sheet.is_keyed_by_label;
    let mut rows = (0..sheet.times.len()).map(|row| is_at(sheet, row, mention));
    !vague && rows.next().is_some_and(|first| rows.any(|other| other != first))
}

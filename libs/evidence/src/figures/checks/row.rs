//! Whether a cell is in the row that the figure is stated for.

use std::cmp::Ordering;
use std::collections::BTreeSet;

use crate::figures::claims::subject::{self, Subject};
use crate::figures::claims::{Claim, Mention, Named};
use crate::figures::matching::Cell;
use crate::figures::sources::{LabelColumn, Measure, ResultSet, Value};
use crate::figures::text::{Class, Moment};

/// How many tokens back to look for a figure that already gives a row's value.
const LOOK_BACK: usize = 200;

/// What a figure's words say about which row of one result it is in.
pub struct StatedRow<'a> {
    claim: Claim<'a>,
    result: &'a ResultSet<'a>,
    /// For each dimension of the result: its columns, and the labels named.
    labels: Vec<(Vec<&'a LabelColumn>, Subject<'a>)>,
    times: Subject<'a>,
}

impl<'a> StatedRow<'a> {
    pub fn new(claim: Claim<'a>, result: &'a ResultSet<'a>) -> Self {
        let known = &claim.sources.labels;
        let dimension_of = |column: &LabelColumn| known.dimension_of_column(column.id);
        let labels = BTreeSet::from_iter(result.label_columns.iter().map(dimension_of))
            .into_iter()
            .map(|dimension| {
                let columns =
                    result.label_columns.iter().filter(|it| dimension_of(it) == dimension);
                (
                    columns.collect(),
                    subject::label(claim, |label| known.dimension(label) == dimension),
                )
            });
        // "Since May" limits a period, and names no row.
        let is_limit = |it: &Mention| {
            let before = claim.text().near(it.tokens.start, -1);
            before.has(Class::DEADLINE) && before.has(Class::COMPARE | Class::RANGE)
        };
        let times = match result.time_columns.is_empty() {
            true => Subject::default(),
            false => subject::time(claim, |it| !is_limit(it) && picks_rows(result, it)),
        };
        Self { claim, result, labels: labels.collect(), times }
    }

    /// Those that tell the result's rows apart.
    pub fn subjects(&self) -> impl Iterator<Item = &Subject<'a>> {
        let varied =
            self.labels.iter().filter(|(columns, _)| columns.iter().any(|it| it.column.is_some()));
        varied.map(|(_, subject)| subject).chain([&self.times]).filter(|it| !it.mentions.is_empty())
    }

    pub fn is_named(&self) -> bool {
        self.subjects().next().is_some()
    }

    /// The subject that `row` doesn't belong to.
    pub fn contradiction(&self, row: usize) -> Option<&Subject<'a>> {
        let label = self
            .labels
            .iter()
            .find(|(columns, subject)| !self.has_label(row, columns, &subject.mentions));
        let times = &self.times.mentions;
        let is_timely = times.is_empty() || times.iter().any(|time| is_at(self.result, row, time));
        label.map(|(_, subject)| subject).or((!is_timely).then_some(&self.times))
    }

    fn has_label(&self, row: usize, columns: &[&LabelColumn], mentions: &[&Mention]) -> bool {
        let holds = |column: &LabelColumn, mention: &Mention| column.labels[row] == mention.label();
        let is_in_row = |mention: &&Mention| columns.iter().any(|column| holds(column, mention));
        let ([one, other], [first, second]) = (columns, mentions) else {
            return mentions.is_empty() || mentions.iter().any(is_in_row);
        };
        // A route or a pair: both ends count, and "from A to B" is not "from B to A".
        let (from, to) = if one.target { (other, one) } else { (one, other) };
        let (text, at) = (self.claim.text(), second.tokens.start);
        let arrives = text.near(at, -1).among(&["to", "→", ">"])
            || text.tokens[text.column_header(at)].iter().any(|word| word.has(Class::TARGET));
        if to.target && arrives {
            holds(from, first) && holds(to, second)
        } else if text.near(at, -1).among(&["and", ",", "or"]) {
            mentions.iter().any(is_in_row)
        } else {
            mentions.iter().all(is_in_row)
        }
    }

    fn values(&self, measure: &'a Measure) -> impl Iterator<Item = &'a Value> {
        measure.values.iter().filter(|value| self.contradiction(value.row).is_none())
    }

    /// The one value of a column that the figure's own clause picks, if it picks just one.
    pub fn only_value(&self, measure: &'a Measure) -> Option<&'a Value> {
        let is_own = |it: &Subject| {
            it.direct && !it.mentions.iter().any(|it| self.claim.is_baseline(&it.tokens))
        };
        let is_clear =
            self.subjects().all(is_own) && (self.is_named() || self.result.receipt.rows.len() == 1);
        let mut values = self.values(measure);
        values.next().filter(|_| is_clear && values.next().is_none())
    }

    pub fn check(
        &self,
        cell: Cell<'a>,
        suggestion: impl FnOnce() -> Option<Cell<'a>>,
    ) -> Result<(), String> {
        let (claim, found) = (self.claim, || cell.reference());
        if self.result.names_rows(cell.measure.column)
            && claim.mentioned_words().any(|it| it.is(&cell.value.text))
        {
            return Err(format!("is {}, which only names the row. Use the row's value.", found()));
        }
        let Some(subject) = self.contradiction(cell.value.row) else { return Ok(()) };
        // A column may be named for a label, as `web_orders` is.
        let mut words =
            subject.mentions.iter().flat_map(|it| &claim.text().tokens[it.tokens.clone()]);
        let stated = self.values(cell.measure).next().map(|value| Cell { value, ..cell });
        if words.any(|word| cell.measure.stems.contains(&word.stem))
            || self.is_change_from(subject, cell)
            || (!subject.direct && stated.is_none_or(|stated| self.is_given_nearby(stated)))
        {
            return Ok(());
        }
        let fix = match suggestion() {
            Some(right) => format!("Use {}", right.described()),
            None if stated.is_some() => "Use that row's cell".to_owned(),
            None => "Query that row".to_owned(),
        };
        let (named, row) =
            (claim.answer.quote(&subject.mentions), self.result.row_name(cell.value.row));
        Err(format!(
            "is stated for {named}, but is {}, in {row}. {fix}, or name the right row.",
            found()
        ))
    }

    /// "Up 5 on May" is June's change.
    fn is_change_from(&self, subject: &Subject, cell: Cell) -> bool {
        let row = cell.value.row;
        let time = |row: usize| self.result.times.get(row)?.first();
        let is_earlier = |other: &usize| {
            time(*other).zip(time(row)).and_then(|(a, b)| a.compare(b)) == Some(Ordering::Less)
        };
        let previous = [row.wrapping_sub(1), row + 1].into_iter().find(is_earlier);
        let is_baseline = |it: &&Mention| {
            self.claim.is_baseline(&it.tokens)
                && previous.is_some_and(|row| is_at(self.result, row, it))
        };
        cell.measure.signed && subject.mentions.iter().all(is_baseline)
    }

    /// Once a row's value has been given, a figure that only inherits its name is about another row.
    fn is_given_nearby(&self, cell: Cell) -> bool {
        let (claim, at) = (self.claim, self.claim.number.at);
        let nearby = claim.answer.numbers_in(at.saturating_sub(LOOK_BACK)..claim.sentence().end);
        nearby.iter().filter(|other| other.at != at).any(|number| {
            let interval = Claim { number, ..claim }.interval();
            cell.measure
                .shifts(number.amount.unit)
                .into_iter()
                .any(|shift| cell.fits(&interval, shift))
        })
    }
}

fn is_at(result: &ResultSet, row: usize, mention: &Mention) -> bool {
    let Named::Time(first, last) = &mention.named else { return false };
    let is_within = |time: &Moment| {
        first.compare(time).is_some_and(Ordering::is_le)
            && last.compare(time).is_some_and(Ordering::is_ge)
    };
    result.times[row].iter().any(is_within)
}

/// Whether a time tells some of a result's rows from the others.
fn picks_rows(result: &ResultSet, mention: &Mention) -> bool {
    let Named::Time(time, _) = mention.named else { return false };
    // Where labels tell the rows apart, a month is the query's period and not a row's.
    let is_period = time.day.is_none() && time.hour.is_none() && result.is_keyed_by_label;
    let mut rows = (0..result.times.len()).map(|row| is_at(result, row, mention));
    !is_period && rows.next().is_some_and(|first| rows.any(|other| other != first))
}

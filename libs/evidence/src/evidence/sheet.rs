//! One receipt's rows, sorted into numbers, labels and times.

use std::collections::{HashMap, HashSet};

use plumbline_proto::{Receipt, ReceiptKind, cell};

use super::cover::{self, Cover};
use super::labels::Labels;
use super::measure::{Measure, Ratio, Value, nested};
use super::sql::Sql;
use crate::text::dates::{self, Moment};
use crate::text::days::Days;
use crate::text::measures::Measured;
use crate::text::numbers::{self, Unit};
use crate::text::words::{Class, Classes, name_words, stem};
use crate::text::{Kind, Text};
use crate::{Evidence, MetricNames, Terms, Treatment};

/// A column whose cells name their rows.
pub struct Axis {
    /// Its number in [`Labels`].
    pub id: usize,
    /// `None` for a value that the SQL's filter fixes.
    pub column: Option<usize>,
    pub stems: Vec<String>,
    pub labels: Vec<Option<usize>>,
    /// Its cells are numbers.
    pub numeric: bool,
    /// The far end of a route.
    pub target: bool,
}

pub struct Sheet<'a> {
    pub receipt: &'a Receipt,
    pub sql: Sql,
    pub sql_stems: HashSet<String>,
    pub measures: Vec<Measure>,
    pub axes: Vec<Axis>,
    /// Each row's times.
    pub times: Vec<Vec<Moment>>,
    pub time_columns: Vec<usize>,
    /// Each number inside a text cell, in the form of [`phrases`].
    pub phrases: HashSet<String>,
    /// It is a calculation over rows of this truncated receipt.
    pub partial_of: Option<&'a str>,
    /// For a calculation: the sheet and row of each cell that it reads.
    pub inputs: Vec<(usize, usize)>,
    /// For a calculation: the sheet whose column it adds up.
    pub sum_of: Option<usize>,
    /// The first and last day that the statement asks for.
    pub window: Option<(Moment, Moment)>,
    /// One column's labels tell all rows apart.
    pub is_keyed_by_label: bool,
    /// The wrong result that it is, or was calculated from.
    pub wrong: Option<&'a str>,
    pub cover: Cover,
    /// The days on which its tables have rows.
    pub data: Option<Days>,
    pub terms: &'a Terms,
    /// The stems of each name of a subset, by the first of them.
    pub subsets: HashMap<String, Vec<(Vec<String>, Treatment)>>,
    /// Each metric, with the stems of each of its names.
    pub metrics: Vec<(&'a MetricNames, Vec<Vec<String>>)>,
    /// The stems of the names of its columns and metrics.
    pub own_stems: HashSet<String>,
    /// The stems of its labels, and of what owners wrote about it.
    pub described_stems: HashSet<String>,
    /// The values that it filters on, in lower case.
    pub filter_values: Vec<String>,
}

fn stems(name: &str) -> Vec<String> {
    name_words(name).iter().map(|word| stem(word)).collect()
}

impl<'a> Sheet<'a> {
    pub fn new(evidence: &'a Evidence, labels: &mut Labels) -> Self {
        let receipt = &evidence.receipt;
        let sql = Sql::new(&receipt.sql);
        let mut sheet = Self {
            receipt,
            sql_stems: sql.words().map(|word| stem(&word)).collect(),
            window: sql.window(),
            inputs: Vec::new(),
            sum_of: None,
            is_keyed_by_label: false,
            sql,
            measures: Vec::new(),
            axes: Vec::new(),
            times: vec![Vec::new(); receipt.rows.len()],
            time_columns: Vec::new(),
            phrases: HashSet::new(),
            partial_of: None,
            wrong: evidence.is_wrong.then_some(&receipt.id),
            cover: Cover::Unknown,
            data: cover::of_data(receipt),
            terms: &evidence.terms,
            subsets: HashMap::new(),
            metrics: Vec::new(),
            own_stems: HashSet::new(),
            described_stems: HashSet::new(),
            filter_values: Vec::new(),
        };
        for column in 0..receipt.columns.len() {
            sheet.read_column(column, evidence.constant_columns.contains(&column), labels);
        }
        let distinct = |axis: &Axis| axis.labels.iter().collect::<HashSet<_>>().len();
        sheet.is_keyed_by_label =
            sheet.axes.iter().any(|axis| !axis.numeric && distinct(axis) == receipt.rows.len());
        for (name, value) in sheet.sql.filters() {
            let text = Text::plain(value);
            let id = labels.column(name);
            let named = text
                .tokens
                .iter()
                .any(|token| token.kind != Kind::Number && token.kind != Kind::Mark);
            if named && dates::find(&text).is_empty() && sheet.axes.iter().all(|axis| axis.id != id)
            {
                let labels = vec![labels.add(&text.tokens, id); receipt.rows.len()];
                sheet.axes.push(Axis {
                    id,
                    column: None,
                    stems: Vec::new(),
                    labels,
                    numeric: false,
                    target: false,
                });
            }
        }
        sheet.cover = Cover::of(&sheet);
        sheet.read_terms(labels);
        sheet
    }

    fn read_terms(&mut self, labels: &mut Labels) {
        let (terms, receipt) = (self.terms, self.receipt);
        for subset in &terms.subsets {
            let stored = Text::plain(&subset.names[0]);
            for name in &subset.names {
                labels.add_synonym(&Text::plain(name).tokens, &stored.tokens);
                let stems = stems(&name.to_lowercase());
                let Some(first) = stems.first().cloned() else { continue };
                self.subsets.entry(first).or_default().push((stems, subset.treatment));
            }
        }
        let telling = |name: &String| {
            let words = name_words(name).into_iter();
            let words = words.filter(|it| {
                ![Class::Generic, Class::Stop].iter().any(|class| Classes::of(it).has(*class))
            });
            Some(words.map(|word| stem(&word)).collect::<Vec<_>>()).filter(|it| !it.is_empty())
        };
        self.metrics = terms
            .metrics
            .iter()
            .map(|it| (it, it.names.iter().filter_map(telling).collect()))
            .collect();
        let queried = || terms.metrics.iter().filter(|metric| metric.is_queried);
        let names = receipt
            .columns
            .iter()
            .map(|column| &column.name)
            .chain(queried().flat_map(|it| &it.names));
        self.own_stems = names.flat_map(|name| stems(name)).collect();
        self.described_stems
            .extend(terms.descriptions.iter().flat_map(|text| stems(&text.to_lowercase())));
        for measure in &mut self.measures {
            let metric = queried().find(|metric| metric.names[0] == measure.name);
            let unit = metric.and_then(|it| Measured::named(&it.unit.as_ref()?.to_lowercase()));
            measure.unit = unit.or(measure.unit);
        }
        self.filter_values = match receipt.compiled.as_ref().and_then(|it| it.query.as_ref()) {
            Some(query) => {
                query.filters.iter().flat_map(|it| &it.values).map(|it| it.to_lowercase()).collect()
            }
            None => self.sql.values(),
        };
        self.described_stems.extend(self.filter_values.iter().flat_map(|value| stems(value)));
    }

    pub fn is_calculation(&self) -> bool {
        self.receipt.kind() == ReceiptKind::Calculation
    }

    /// Whether a column's numbers are keys or times.
    pub fn names_rows(&self, column: usize) -> bool {
        self.time_columns.contains(&column)
            || self.axes.iter().any(|axis| axis.column == Some(column))
    }

    /// A total that SQL adds as a last row has no label.
    pub fn is_named(&self, row: usize) -> bool {
        !self.times[row].is_empty()
            || self.axes.iter().any(|axis| axis.column.is_some() && axis.labels[row].is_some())
    }

    /// The row's labels, for a message.
    pub fn row_name(&self, row: usize) -> String {
        let columns = self
            .axes
            .iter()
            .filter_map(|axis| axis.column)
            .chain(self.time_columns.iter().copied());
        let names: Vec<_> = columns
            .filter_map(|column| cell(self.receipt.rows.get(row)?, column))
            .take(3)
            .collect();
        match names.is_empty() {
            true => format!("row {}", row + 1),
            false => format!("row {} ({})", row + 1, crate::excerpt(&names.join(", "))),
        }
    }

    fn read_column(&mut self, column: usize, constant: bool, labels: &mut Labels) {
        let receipt = self.receipt;
        let name = &receipt.columns[column].name;
        let words = name_words(name);
        let classes = Classes::of_any(&words);
        let id = labels.column(name);
        let stems = words.iter().map(|word| stem(word)).collect();
        let target = classes.has(Class::Target);
        let labelled = vec![None; receipt.rows.len()];
        let mut axis =
            Axis { id, column: Some(column), stems, labels: labelled, numeric: false, target };
        let keyed = receipt.rows.len() > 1
            && receipt.columns.len() > 1
            && !constant
            && words.last().is_some_and(|word| Classes::of(word).has(Class::Key));
        let calendar = words
            .iter()
            .any(|word| ["year", "yr", "quarter", "month", "hour"].contains(&word.as_str()));
        let (mut values, mut percent, mut is_formatted) = (Vec::new(), false, false);
        let mut seen: HashMap<&str, Option<usize>> = HashMap::new();
        for (row, cells) in receipt.rows.iter().enumerate() {
            let Some(written) = cell(cells, column) else { continue };
            if let Some(value) = Value::parse(written, row) {
                if let Some(moment) = calendar.then(|| calendar_part(&words, written)).flatten() {
                    self.add_time(row, column, moment);
                } else if keyed {
                    (axis.labels[row], axis.numeric) = (Some(labels.add_key(written, id)), true);
                }
                values.push(value);
            } else if written.starts_with(['[', '(', '{']) && written.ends_with([']', ')', '}']) {
                values.extend(nested(written).filter_map(|part| Value::parse(part, row)));
            } else if let Some(label) = seen.get(written) {
                axis.labels[row] = *label;
            } else {
                let text = Text::plain(written);
                if let Some(date) = dates::find(&text)
                    .first()
                    .filter(|date| date.tokens.start == 0 && is_all(&text, date.tokens.end))
                {
                    self.add_time(row, column, date.moment);
                } else if let Some((value, unit)) =
                    formatted(&text, row).filter(|_| column > 0 || receipt.rows.len() == 1)
                {
                    is_formatted = true;
                    percent |= unit == Unit::Percent;
                    values.push(value);
                } else if !(constant && receipt.rows.len() == 1 && has_number(&text)) {
                    axis.labels[row] = labels.add(&text.tokens, id);
                    seen.insert(written, axis.labels[row]);
                    self.described_stems.extend(text.tokens.iter().map(|word| stem(&word.text)));
                    if !constant {
                        self.add_phrases(&text);
                    }
                }
            }
        }
        if axis.labels.iter().any(Option::is_some) {
            self.axes.push(axis);
        }
        if !values.is_empty() {
            let mut measure = Measure::new(column, name, values, &self.sql);
            measure.constant = constant;
            // "1.82 TiB" is no longer in the unit of its name.
            measure.unit = measure.unit.filter(|_| !is_formatted);
            measure.ratio = if percent { Ratio::Percent } else { measure.ratio };
            self.measures.push(measure);
        }
    }

    fn add_time(&mut self, row: usize, column: usize, moment: Moment) {
        if self.time_columns.last() != Some(&column) {
            self.time_columns.push(column);
        }
        // A year column and a month column are one time.
        match self.times[row].last_mut().filter(|earlier| earlier.compare(&moment).is_none()) {
            Some(earlier) => {
                earlier.year = earlier.year.or(moment.year);
                earlier.quarter = earlier.quarter.or(moment.quarter);
                earlier.month = earlier.month.or(moment.month);
                earlier.hour = earlier.hour.or(moment.hour);
            }
            None => self.times[row].push(moment),
        }
    }

    fn add_phrases(&mut self, text: &Text) {
        for at in (0..text.tokens.len()).filter(|at| text.tokens[*at].kind == Kind::Number) {
            self.phrases.extend(phrases(text, at));
        }
    }
}

/// The number `at` joined to the word before it, and to the word after it.
pub fn phrases(text: &Text, at: usize) -> impl Iterator<Item = String> {
    let word = |step: isize| {
        let token = text.near(at, step);
        let token = if token.among(&["-", "_", "(", "#", "%", "$"]) {
            text.near(at, 2 * step)
        } else {
            token
        };
        Some(&token.text).filter(|_| token.is_content())
    };
    let number = &text.tokens[at].text;
    let before = word(-1).map(|word| format!("{word} {number}"));
    before.into_iter().chain(word(1).map(|word| format!("{number} {word}")))
}

fn has_number(text: &Text) -> bool {
    text.tokens.iter().any(|token| token.kind == Kind::Number)
}

/// Whether only a time zone's offset follows `end`.
fn is_all(text: &Text, end: usize) -> bool {
    text.tokens.get(end).is_none_or(|next| next.glued && next.among(&["+", "-"]))
}

/// A cell that the database formatted: "12.5%", "$3.20", "1.23 million", "4.00 GiB".
fn formatted(text: &Text, row: usize) -> Option<(Value, Unit)> {
    let number = (text.tokens.len() <= 4 && has_number(text))
        .then(|| numbers::find(text, &[]).into_iter().next())??;
    let unit_only = match &text.tokens[number.tokens.end..] {
        [] => true,
        [unit] => unit.kind == Kind::Word && !unit.glued && number.amount.place < 0,
        _ => false,
    };
    let sign = if number.negative == Some(true) { "-" } else { "" };
    let value = Value::parse(&format!("{sign}{}", number.amount.value.to_plain_string()), row)?;
    (number.tokens.start == 0 && unit_only).then_some((value, number.amount.unit))
}

/// The time that an integer stands for in a column named `year`, `month` or the like.
fn calendar_part(words: &[String], written: &str) -> Option<Moment> {
    let value: u32 = written.parse().ok()?;
    let filler = ["to", "of", "day", "utc", "num", "number", "the"];
    let named = words.iter().rfind(|word| !filler.contains(&word.as_str()))?;
    if words
        .iter()
        .any(|word| ["per", "last", "this", "previous", "prev", "current"].contains(&word.as_str()))
    {
        return None;
    }
    let none = Moment::default();
    let moment = match (named.as_str(), value) {
        ("year" | "yr", 1900..=2100) => Moment { year: Some(value), ..none },
        ("quarter", 1..=4) => Moment { quarter: Some(value), ..none },
        ("month", 1..=12) => Moment { month: Some(value), ..none },
        ("month", 190_001..=210_012) => {
            Moment { year: Some(value / 100), month: Some(value % 100), ..none }
        }
        ("hour", 0..=23) => Moment { hour: Some(value), ..none },
        _ => return None,
    };
    Some(moment.completed())
}

//! One receipt's rows, sorted into numbers, labels and times.

use std::collections::{HashMap, HashSet};

use plumbline_proto::{Receipt, ReceiptKind, cell};
use plumbline_sql_lexer::{TokenKind, tokens};

use super::coverage::{self, Coverage};
use super::labels::Labels;
use super::measure::{Measure, Ratio, Value};
use super::statement::Statement;
use super::vocabulary::Vocabulary;
use crate::evidence::Evidence;
use crate::figures::text::{
    Class, Days, Kind, Moment, PhysicalUnit, Text, Unit, dates, name_words, numbers, stems,
};
use crate::terms::Terms;
use crate::values::excerpt;

/// A column whose cells name their rows.
#[derive(Default)]
pub struct LabelColumn {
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

pub struct ResultSet<'a> {
    pub receipt: &'a Receipt,
    pub sql: Statement,
    pub measures: Vec<Measure>,
    pub label_columns: Vec<LabelColumn>,
    /// Each row's times.
    pub times: Vec<Vec<Moment>>,
    pub time_columns: Vec<usize>,
    /// Each number inside a text cell, in the form of [`phrases`].
    pub phrases: HashSet<String>,
    /// It is a calculation over rows of this truncated receipt.
    pub partial_of: Option<&'a str>,
    /// For a calculation: the result and row of each cell that it reads.
    pub inputs: Vec<(usize, usize)>,
    /// For a calculation: the result whose column it adds up.
    pub sum_of: Option<usize>,
    /// One column's labels tell all rows apart.
    pub is_keyed_by_label: bool,
    /// The wrong result that it is, or was calculated from.
    pub wrong: Option<&'a str>,
    pub coverage: Coverage,
    /// The days on which its tables have rows.
    pub data: Option<Days>,
    pub terms: &'a Terms,
    pub vocabulary: Vocabulary<'a>,
}

impl<'a> ResultSet<'a> {
    pub fn new(evidence: &'a Evidence, labels: &mut Labels) -> Self {
        let Evidence { receipt, terms, .. } = evidence;
        let (sql, rows) = (Statement::new(&receipt.sql), receipt.rows.len());
        let mut result = Self {
            receipt,
            vocabulary: Vocabulary::new(receipt, &sql, terms),
            sql,
            measures: Vec::new(),
            label_columns: Vec::new(),
            times: vec![Vec::new(); rows],
            time_columns: Vec::new(),
            phrases: HashSet::new(),
            partial_of: None,
            inputs: Vec::new(),
            sum_of: None,
            is_keyed_by_label: false,
            wrong: evidence.is_wrong.then_some(&receipt.id),
            coverage: Coverage::Unknown,
            data: coverage::of_data(receipt),
            terms,
        };
        for column in 0..receipt.columns.len() {
            result.read_column(column, evidence.constant_columns.contains(&column), labels);
        }
        let is_key =
            |it: &LabelColumn| !it.numeric && HashSet::<_>::from_iter(&it.labels).len() == rows;
        result.is_keyed_by_label = result.label_columns.iter().any(is_key);
        let is_series = !result.is_keyed_by_label && rows > 1;
        result.coverage = Coverage::of(receipt, &result.sql, &result.times.concat(), is_series);
        // A value that the filter fixes labels every row.
        for (name, value) in result.sql.filters() {
            let (text, id) = (Text::plain(value), labels.column(name));
            let is_name = text.tokens.iter().any(|it| matches!(it.kind, Kind::Word | Kind::Name));
            if is_name
                && dates::find(&text).is_empty()
                && result.label_columns.iter().all(|it| it.id != id)
            {
                let labels = vec![labels.add(&text.tokens, id); rows];
                result.label_columns.push(LabelColumn { id, labels, ..LabelColumn::default() });
            }
        }
        for subset in &terms.subsets {
            let stored = Text::plain(&subset.names[0]);
            subset.names[1..]
                .iter()
                .for_each(|it| labels.add_synonym(&Text::plain(it).tokens, &stored.tokens));
        }
        result
    }

    pub fn is_calculation(&self) -> bool {
        self.receipt.kind() == ReceiptKind::Calculation
    }

    /// Whether a column's numbers are keys or times.
    pub fn names_rows(&self, column: usize) -> bool {
        self.time_columns.contains(&column)
            || self.label_columns.iter().any(|it| it.column == Some(column))
    }

    /// A total that SQL adds as a last row has no label.
    pub fn is_named(&self, row: usize) -> bool {
        !self.times[row].is_empty()
            || self.label_columns.iter().any(|it| it.column.is_some() && it.labels[row].is_some())
    }

    /// The row's labels, for a message.
    pub fn row_name(&self, row: usize) -> String {
        let columns = self
            .label_columns
            .iter()
            .filter_map(|it| it.column)
            .chain(self.time_columns.iter().copied());
        let names: Vec<_> = columns
            .filter_map(|column| cell(self.receipt.rows.get(row)?, column))
            .take(3)
            .collect();
        match names.is_empty() {
            true => format!("row {}", row + 1),
            false => format!("row {} ({})", row + 1, excerpt(&names.join(", "))),
        }
    }

    fn read_column(&mut self, column: usize, constant: bool, labels: &mut Labels) {
        let receipt = self.receipt;
        let name = &receipt.columns[column].name;
        let (words, id) = (name_words(name), labels.column(name));
        let mut label_column = LabelColumn {
            id,
            column: Some(column),
            stems: stems(name, Class::NONE),
            labels: vec![None; receipt.rows.len()],
            numeric: false,
            target: Class::of_name(name).has(Class::TARGET),
        };
        let keyed = receipt.rows.len() > 1
            && receipt.columns.len() > 1
            && !constant
            && words.last().is_some_and(|word| Class::of(word).has(Class::KEY));
        let (mut values, mut percent, mut is_formatted) = (Vec::new(), false, false);
        let mut seen: HashMap<&str, Option<usize>> = HashMap::new();
        for (row, cells) in receipt.rows.iter().enumerate() {
            let Some(written) = cell(cells, column) else { continue };
            if let Some(value) = Value::parse(written, row) {
                if let Some(moment) = calendar_part(&words, written) {
                    self.add_time(row, column, moment);
                } else if keyed {
                    (label_column.labels[row], label_column.numeric) =
                        (Some(labels.add_key(written, id)), true);
                }
                values.push(value);
            } else if written.starts_with(['[', '(', '{']) && written.ends_with([']', ')', '}']) {
                values.extend(nested(written, row));
            } else if let Some(label) = seen.get(written) {
                label_column.labels[row] = *label;
            } else {
                let text = Text::plain(written);
                if let Some(date) = dates::find(&text)
                    .first()
                    .filter(|date| date.tokens.start == 0 && is_all(&text, date.tokens.end))
                {
                    self.add_time(row, column, date.first);
                } else if let Some((value, unit)) =
                    formatted(&text, row).filter(|_| column > 0 || receipt.rows.len() == 1)
                {
                    is_formatted = true;
                    percent |= unit == Unit::Percent;
                    values.push(value);
                } else if !(constant && receipt.rows.len() == 1 && has_number(&text)) {
                    label_column.labels[row] = labels.add(&text.tokens, id);
                    seen.insert(written, label_column.labels[row]);
                    self.vocabulary
                        .described
                        .extend(text.tokens.iter().map(|word| word.stem.clone()));
                    if !constant {
                        self.add_phrases(&text);
                    }
                }
            }
        }
        if label_column.labels.iter().any(Option::is_some) {
            self.label_columns.push(label_column);
        }
        if !values.is_empty() {
            let mut measure = Measure::new(column, name, values, &self.sql);
            measure.constant = constant;
            let metric = self.terms.metrics.iter().find(|it| it.is_queried && it.names[0] == *name);
            let declared =
                metric.and_then(|it| PhysicalUnit::named(&it.unit.as_ref()?.to_lowercase()));
            // "1.82 TiB" is no longer in the unit of its name.
            measure.unit = declared.or(measure.unit.filter(|_| !is_formatted));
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

/// The numbers in an array, tuple or map, which the server prints as SQL.
fn nested(cell: &str, row: usize) -> Vec<Value> {
    let parts = tokens(cell);
    let numbers = parts.windows(2).filter(|pair| pair[1].kind == TokenKind::Number);
    let signed =
        numbers.map(|pair| format!("{}{}", if pair[0].is("-") { "-" } else { "" }, pair[1].text));
    signed.filter_map(|text| Value::parse(&text, row)).collect()
}

fn has_number(text: &Text) -> bool {
    text.tokens.iter().any(|token| token.kind == Kind::Number)
}

/// Whether only a time zone's offset follows `end`.
fn is_all(text: &Text, end: usize) -> bool {
    text.tokens.get(end).is_none_or(|next| next.attached && next.among(&["+", "-"]))
}

/// A cell that the database formatted: "12.5%", "$3.20", "1.23 million", "4.00 GiB".
fn formatted(text: &Text, row: usize) -> Option<(Value, Unit)> {
    let number = (text.tokens.len() <= 4 && has_number(text))
        .then(|| numbers::find(text, &[]).into_iter().next())??;
    let unit_only = match &text.tokens[number.tokens.end..] {
        [] => true,
        [unit] => unit.kind == Kind::Word && !unit.attached && number.amount.place < 0,
        _ => false,
    };
    let sign = if number.is_negative() { "-" } else { "" };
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

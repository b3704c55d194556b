//! The numbers that an answer was given rather than found: those of the questions and the SQL.

use std::collections::HashSet;

use plumbline_proto::cell;

use super::sheet::{Sheet, phrases};
use super::sql;
use crate::Evidence;
use crate::text::dates::{self, Moment};
use crate::text::numbers::{self, Number};
use crate::text::words::{Class, name_words, seconds};
use crate::text::{Kind, Text};

const DAY: f64 = 86_400.0;

#[derive(Default)]
pub struct Given {
    /// The questions' numbers, but for their dates, periods and ranks.
    pub asked: Vec<Number>,
    /// In seconds.
    pub periods: Vec<f64>,
    /// Literals whose part in the SQL can't be seen, so that they may play any.
    pub unplaced: Vec<f64>,
    pub literals: Vec<f64>,
    pub thresholds: Vec<f64>,
    /// The N of "top N".
    pub ranks: Vec<f64>,
    /// `column = 5`, as the column's words and the number.
    pub equalities: Vec<(Vec<String>, f64)>,
    pub years: HashSet<u32>,
    /// The numbers in columns' names and the keys of rows, which may head a table's columns.
    pub headings: HashSet<String>,
    /// Names that hold a number, in the form of [`phrases`].
    pub names: HashSet<String>,
}

impl Given {
    pub fn new(questions: &[&str], evidence: &[Evidence], sheets: &[Sheet]) -> Self {
        let mut given = Self::default();
        questions.iter().for_each(|question| given.read_question(question));
        for item in evidence.iter().filter(|item| item.counts()) {
            given.read_statement(item);
        }
        for sheet in sheets {
            let names = sheet.receipt.columns.iter().map(|column| &column.name);
            let numbers = names.flat_map(|name| name.split(|c: char| !c.is_ascii_digit()));
            let keys = sheet.axes.iter().filter(|axis| axis.numeric).filter_map(|axis| axis.column);
            let keys = keys.flat_map(|column| {
                sheet.receipt.rows.iter().filter_map(move |row| cell(row, column))
            });
            given.headings.extend(numbers.chain(keys).map(str::to_owned));
            let moments = || sheet.times.iter().flatten();
            given.years.extend(moments().filter_map(|moment| moment.year));
            let days = || moments().filter_map(Moment::days);
            given.add_spans(&days().min().into_iter().chain(days().max()).collect::<Vec<_>>());
        }
        given
    }

    fn read_question(&mut self, question: &str) {
        let text = Text::markdown(question);
        let dates = dates::find(&text);
        let mut taken = vec![false; text.tokens.len()];
        dates.iter().for_each(|date| taken[date.tokens.clone()].fill(true));
        self.years.extend(text.tokens.iter().filter_map(dates::year));
        // "Last week" is seven days.
        self.periods.extend(
            text.tokens
                .iter()
                .filter(|t| t.text.len() > 2 && !t.is_plural())
                .filter_map(|t| seconds(&t.text)),
        );
        self.periods.extend(
            text.tokens.iter().any(|t| t.among(&["yesterday", "today", "daily"])).then_some(DAY),
        );
        for number in numbers::find(&text, &taken) {
            let (before, value) = (number.before(&text, 1), number.amount.approximate());
            let unit = number.after(&text, 1 + isize::from(number.after(&text, 1).is("-")));
            if let Some(unit) = seconds(&unit.text) {
                self.periods.push(value * unit);
                if before.has(Class::Period) {
                    continue;
                }
            }
            if before.has(Class::Rank) || unit.has(Class::Rank) {
                self.ranks.push(value);
                continue;
            }
            let token = &text.tokens[number.at];
            let named = before.capital && !number.before(&text, 2).is_blank()
                || before.is("-") && token.glued;
            if named && number.amount.count().is_some() {
                self.names.extend(phrases(&text, number.at).take(1));
            } else if unit.glued && unit.kind == Kind::Word {
                self.names.extend(phrases(&text, number.at).last());
            }
            if dates::year(token).is_none() || !before.has(Class::YearLead) {
                self.asked.push(number);
            }
        }
    }

    fn read_statement(&mut self, evidence: &Evidence) {
        let receipt = &evidence.receipt;
        let sql = sql::Sql::new(&receipt.sql);
        for (at, value) in sql.numbers() {
            self.literals.push(value);
            self.thresholds.extend(sql.is_threshold(at).then_some(value));
            self.ranks.extend((at > 0 && sql.parts()[at - 1] == "limit").then_some(value));
            self.equalities.extend(sql.equated(at).map(|column| (name_words(column), value)));
            self.years.extend((1900.0..=2100.0).contains(&value).then_some(value as u32));
        }
        let listed = evidence
            .literals
            .iter()
            .filter_map(|literal| sql::number(literal.trim_start_matches('-')));
        self.unplaced.extend(listed.filter(|value| !self.literals.contains(value)));
        self.periods.extend(sql.periods());
        for column in &receipt.columns {
            self.periods.extend(sql::Sql::new(&column.name).periods());
            self.years.extend(Text::plain(&column.name).tokens.iter().filter_map(dates::year));
        }
        let mut days = Vec::new();
        let coverage =
            receipt.coverage.iter().flat_map(|span| [span.first.as_str(), span.last.as_str()]);
        for text in sql.strings().chain(coverage).map(Text::plain) {
            let dates = dates::find(&text);
            days.extend(dates.iter().filter_map(|date| date.moment.days()));
            self.years.extend(dates.iter().filter_map(|date| date.moment.year));
            // The compiler writes a threshold as a string, to keep every digit.
            if let [only] = &text.tokens[..] {
                self.thresholds.extend(sql::number(&only.text).filter(|value| {
                    let compared = |(at, part): (usize, &String)| {
                        part.strip_prefix('\'').and_then(sql::number) == Some(*value)
                            && sql.is_threshold(at)
                    };
                    sql.parts().iter().enumerate().any(compared)
                }));
            }
        }
        days.truncate(16);
        self.add_spans(&days);
    }

    /// The time between any two days, with and without the last.
    fn add_spans(&mut self, days: &[u32]) {
        for (at, first) in days.iter().enumerate() {
            for length in days[at + 1..].iter().map(|last| f64::from(first.abs_diff(*last))) {
                self.periods.extend([length * DAY, (length + 1.0) * DAY]);
            }
        }
    }

    /// Whether `count` units of `unit` seconds is a period that was asked for or queried.
    pub fn has_period(&self, count: f64, unit: f64) -> bool {
        // Months and years vary in length.
        let slack = if unit >= 30.0 * DAY { 0.035 * count * unit + DAY } else { 0.0 };
        self.unplaced.contains(&count)
            || self.periods.iter().any(|period| (period - count * unit).abs() <= slack)
    }
}

//! The numbers that an answer was given rather than found: those of the questions and the SQL.

use std::collections::HashSet;

use plumbline_proto::cell;

use super::coverage;
use super::result_set::ResultSet;
use super::statement::periods_in_name;
use crate::figures::text::{Class, Moment, Number, Text, dates, numbers, seconds, stems};

const DAY: f64 = 86_400.0;

#[derive(Default)]
pub struct Parameters {
    /// The questions' numbers, but for their dates, periods and ranks.
    pub asked: Vec<Number>,
    /// In seconds.
    periods: Vec<f64>,
    pub literals: Vec<f64>,
    pub thresholds: Vec<f64>,
    /// The N of "top N".
    pub ranks: Vec<f64>,
    /// `column = 5`, as the column's stems and the number.
    pub equalities: Vec<(Vec<String>, f64)>,
    pub years: HashSet<u32>,
    /// The numbers in columns' names and the keys of rows, which may head a table's columns.
    pub headings: HashSet<String>,
}

impl Parameters {
    pub fn add_question(&mut self, question: &str) {
        let text = Text::markdown(question);
        let mut taken = vec![false; text.tokens.len()];
        dates::find(&text).into_iter().for_each(|date| taken[date.tokens].fill(true));
        for word in &text.tokens {
            self.years.extend(dates::year(word));
            // "Last week" is seven days.
            self.periods
                .extend(seconds(&word.text).filter(|_| word.text.len() > 2 && !word.is_plural()));
            self.periods.extend(word.among(&["yesterday", "today", "daily"]).then_some(DAY));
        }
        for number in numbers::find(&text, &taken) {
            let (before, after) = (number.before(&text, 1), number.unit_word(&text));
            let (value, unit) = (number.amount.approximate(), seconds(&after.text));
            self.periods.extend(unit.map(|unit| value * unit));
            let is_year =
                dates::year(&text.tokens[number.at]).is_some() && before.has(Class::YEAR_LEAD);
            if is_year || (unit.is_some() && before.has(Class::PERIOD)) {
                continue;
            }
            match before.has(Class::RANK) || after.has(Class::RANK) {
                true => self.ranks.push(value),
                false => self.asked.push(number),
            }
        }
    }

    pub fn add_result(&mut self, result: &ResultSet) {
        let ResultSet { receipt, sql, .. } = result;
        for (at, value) in sql.numbers() {
            self.literals.push(value);
            self.thresholds.extend(sql.is_threshold(at).then_some(value));
            self.years.extend((1900.0..=2100.0).contains(&value).then_some(value as u32));
            match sql.part(at, -1) {
                "limit" => self.ranks.push(value),
                "=" | "==" => self.equalities.push((stems(sql.part(at, -2), Class::NONE), value)),
                _ => {}
            }
        }
        self.periods.extend(sql.periods());
        for column in &receipt.columns {
            self.periods.extend(periods_in_name(&column.name));
            self.years.extend(Text::plain(&column.name).tokens.iter().filter_map(dates::year));
            self.headings
                .extend(column.name.split(|c: char| !c.is_ascii_digit()).map(str::to_owned));
        }
        for column in result.label_columns.iter().filter(|it| it.numeric).filter_map(|it| it.column)
        {
            self.headings
                .extend(receipt.rows.iter().filter_map(|row| cell(row, column)).map(str::to_owned));
        }
        let extent = receipt.coverage.iter().flat_map(|it| [it.first.as_str(), it.last.as_str()]);
        let written = Vec::from_iter(sql.strings().map(|(_, text)| text).chain(extent));
        let shown = || result.times.iter().flatten();
        let moments = written.iter().filter_map(|text| Moment::iso(text)).chain(shown().copied());
        self.years.extend(moments.filter_map(|moment| moment.year));
        self.add_spans(written.into_iter().filter_map(coverage::day).take(16).collect());
        let days = || shown().filter_map(Moment::day_number);
        self.add_spans(days().min().into_iter().chain(days().max()).collect());
    }

    /// The time between any two days, with and without the last.
    fn add_spans(&mut self, days: Vec<u32>) {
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
        self.periods.iter().any(|period| (period - count * unit).abs() <= slack)
    }
}

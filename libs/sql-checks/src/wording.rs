//! What the checks need to know of a question, most of whose words they don't understand.

use std::ops::Range;

use plumbline_context::{Metric, Table};
use plumbline_language::{name_words, number, stem, words};
use plumbline_question_parser::{Mention, mentioned_periods};

use crate::Asked;

/// A text as words.
#[derive(Default)]
pub struct Words {
    /// In lower case.
    pub plain: Vec<String>,
    /// The same for a word's singular and plural.
    nouns: Vec<String>,
    /// The same for its tenses too, so that "refunded" mentions refunds.
    roots: Vec<String>,
}

impl Words {
    pub fn new(text: &str) -> Self {
        let plain: Vec<_> = words(text).collect();
        let nouns = plain.iter().map(|word| stem::noun(word)).collect();
        let roots = plain.iter().map(|word| stem::verb(word)).collect();
        Self { plain, nouns, roots }
    }

    /// The words of an identifier, such as `netRevenue`.
    pub fn of_name(name: &str) -> Self {
        Self::new(&name_words(name).join(" "))
    }

    /// Whether it has one of these words, which spaces separate.
    pub fn has_any(&self, list: &str) -> bool {
        list.split(' ').any(|word| self.plain.iter().any(|own| own == word))
    }

    /// Where it has this phrase, in the singular or the plural.
    pub fn find(&self, phrase: &str) -> Option<Range<usize>> {
        position(&self.nouns, &Self::new(phrase).nouns)
    }

    /// Whether it has this phrase in any form.
    pub fn mentions(&self, phrase: &str) -> bool {
        position(&self.roots, &Self::new(phrase).roots).is_some()
    }

    pub fn has_number(&self, wanted: u64) -> bool {
        let value = |word: &String| word.parse().ok().or(number::under_a_hundred(word));
        self.plain.iter().any(|word| value(word).map(u64::from) == Some(wanted))
    }

    /// The roots of the few words after the first of these phrases that it has.
    pub fn after(&self, phrases: &[&str], count: usize) -> &[String] {
        let found = phrases.iter().filter_map(|phrase| self.find(phrase));
        let start = found.map(|at| at.end).min().unwrap_or(self.roots.len());
        &self.roots[start..self.roots.len().min(start + count)]
    }

    /// The roots before the first of these phrases. There are none if it has no such phrase.
    pub fn before(&self, phrases: &[&str]) -> &[String] {
        let found = phrases.iter().filter_map(|phrase| self.find(phrase));
        &self.roots[..found.map(|at| at.start).min().unwrap_or(0)]
    }

    pub fn roots(&self) -> &[String] {
        &self.roots
    }

    /// Its nouns, other than those of a list.
    pub fn nouns_but(&self, list: &str) -> Vec<&str> {
        let left_out = Self::new(list).nouns;
        self.nouns.iter().filter(|noun| !left_out.contains(noun)).map(String::as_str).collect()
    }
}

fn position(words: &[String], phrase: &[String]) -> Option<Range<usize>> {
    let start = words.windows(phrase.len().max(1)).position(|window| window == phrase)?;
    Some(start..start + phrase.len())
}

pub struct Wording {
    /// A check accuses a statement only by these words.
    pub question: Words,
    /// With the earlier questions. Any of these words may excuse a statement.
    pub conversation: Words,
    pub periods: Vec<Mention>,
    /// The question without its periods.
    pub timeless: Words,
}

impl Wording {
    pub fn new(asked: &Asked) -> Self {
        let periods = mentioned_periods(asked.question, asked.now, &asked.context.settings);
        let in_period = |at: usize| periods.iter().any(|period| period.at.contains(&at));
        let timeless =
            asked.question.char_indices().map(|(at, c)| if in_period(at) { ' ' } else { c });
        Self {
            question: Words::new(asked.question),
            conversation: Words::new(&format!("{} {}", asked.earlier.join(" "), asked.question)),
            timeless: Words::new(&timeless.collect::<String>()),
            periods,
        }
    }
}

pub fn metric_names(metric: &Metric) -> impl Iterator<Item = &String> {
    [&metric.name].into_iter().chain(&metric.label).chain(&metric.synonyms)
}

/// Whether a text has one of a metric's names.
pub fn names_metric(text: &str, metric: &Metric) -> bool {
    let words = Words::new(text);
    metric_names(metric).any(|name| words.find(name).is_some())
}

/// The roots of the nouns for a table's rows.
pub fn row_nouns(table: &Table) -> Vec<String> {
    let own = table.table.rsplit('.').next().unwrap_or_default();
    let records = table.record.iter().flat_map(|record| &record.names).map(String::as_str);
    records.chain([own]).filter_map(|name| Words::of_name(name).roots.pop()).collect()
}

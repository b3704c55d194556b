//! Stage 2: indexes the results, passages and questions, once for all of an answer's figures.

mod calculation;
mod coverage;
mod labels;
mod measure;
mod parameters;
mod result_set;
mod statement;
mod vocabulary;

pub use coverage::Coverage;
use labels::Labels;
pub use measure::{Measure, Ratio, Value};
use parameters::Parameters;
pub use result_set::{LabelColumn, ResultSet, phrases};

use super::text::{Kind, Moment, Number, Text, Token, numbers};
use crate::evidence::Evidence;

/// What the writer of an answer was given, besides the receipts.
#[derive(Clone, Copy, Default)]
pub struct Setting<'a> {
    /// The question, and the earlier ones of its conversation.
    pub questions: &'a [&'a str],
    /// The skills, workflows and guides that it read.
    pub guidance: &'a [String],
    /// The asker's date, as `YYYY-MM-DD`, or empty.
    pub today: &'a str,
    /// Years and quarters are not the calendar's.
    pub is_fiscal: bool,
}

/// A passage of a document or file that was opened.
pub struct Passage<'a> {
    pub receipt: &'a str,
    pub index: usize,
    pub path: &'a str,
    pub wording: String,
    pub numbers: Vec<Number>,
}

#[derive(Default)]
pub struct Sources<'a> {
    pub results: Vec<ResultSet<'a>>,
    pub labels: Labels,
    pub passages: Vec<Passage<'a>>,
    /// The wording of each statement and calculation.
    pub statements: Vec<String>,
    pub parameters: Parameters,
    /// Each number in the guidance, with the stems of its sentence.
    pub guidance: Vec<(Number, Vec<String>)>,
    pub today: Option<Moment>,
    pub is_fiscal: bool,
}

impl<'a> Sources<'a> {
    pub fn new(setting: &Setting, evidence: &'a [Evidence]) -> Self {
        let mut sources = Self {
            guidance: setting.guidance.iter().flat_map(|text| numbers_in(text)).collect(),
            today: Moment::iso(setting.today),
            is_fiscal: setting.is_fiscal,
            ..Self::default()
        };
        setting.questions.iter().for_each(|question| sources.parameters.add_question(question));
        evidence.iter().filter(|item| item.is_usable()).for_each(|item| sources.add(item));
        sources
    }

    fn add(&mut self, evidence: &'a Evidence) {
        let receipt = &evidence.receipt;
        let mut result = ResultSet::new(evidence, &mut self.labels);
        calculation::inherit(&mut result, &self.results);
        self.parameters.add_result(&result);
        self.results.extend((!receipt.columns.is_empty()).then_some(result));
        let statement = calculation::expression(receipt).unwrap_or(&receipt.sql);
        self.statements.push(wording(&Text::plain(&statement.replace('*', " ")).tokens));
        for (index, passage) in receipt.passages.iter().enumerate() {
            let text = Text::markdown(&format!("{}\n{}", passage.heading, passage.text));
            let (wording, numbers) = (wording(&text.tokens), numbers::find(&text, &[]));
            self.passages.push(Passage {
                receipt: &receipt.id,
                index,
                path: &passage.path,
                wording,
                numbers,
            });
        }
    }

    /// Every column of numbers that came from data.
    pub fn measures(&self) -> impl Iterator<Item = (&ResultSet<'a>, &Measure)> {
        let all = self
            .results
            .iter()
            .flat_map(|result| result.measures.iter().map(move |it| (result, it)));
        all.filter(|(_, measure)| !measure.constant)
    }

    /// The wrong result that a receipt is, or was calculated from.
    pub fn wrong_result(&self, id: &str) -> Option<&'a str> {
        self.results.iter().find(|result| result.receipt.id == id)?.wrong
    }
}

fn numbers_in(guidance: &str) -> Vec<(Number, Vec<String>)> {
    let text = Text::markdown(guidance);
    let with_words = |number: Number| {
        let words = text.tokens[text.sentence(number.at)].iter().filter(|word| word.is_content());
        (number, words.map(|word| word.stem.clone()).collect())
    };
    numbers::find(&text, &[]).into_iter().map(with_words).collect()
}

/// Words, numbers and percent signs with a space around each, so that `contains` finds whole ones.
pub fn wording(tokens: &[Token]) -> String {
    let kept = tokens.iter().filter(|token| token.kind != Kind::Mark || token.is("%"));
    kept.fold(" ".to_owned(), |all, token| all + &token.text + " ")
}

//! The receipts and questions, indexed once for all of an answer's figures.

pub mod cover;
mod derived;
pub mod given;
pub mod labels;
pub mod measure;
pub mod sheet;
mod sql;

use plumbline_proto::ReceiptKind;

use crate::text::days::iso;
use crate::text::numbers::{self, Amount, Number};
use crate::text::words::stem;
use crate::text::{Kind, Text, Token};
use crate::{Evidence, Setting};
use given::Given;
use labels::Labels;
use sheet::Sheet;

/// An opened passage, as its words and numbers.
pub struct Opened<'a> {
    pub receipt: &'a str,
    pub index: usize,
    pub path: &'a str,
    pub wording: String,
    pub numbers: Vec<Number>,
}

pub struct Index<'a> {
    pub sheets: Vec<Sheet<'a>>,
    pub labels: Labels,
    pub passages: Vec<Opened<'a>>,
    /// The wording of each statement and calculation.
    pub statements: Vec<String>,
    pub given: Given,
    /// Each number in the guidance, with the stems of its sentence.
    pub guidance: Vec<(Amount, Vec<String>)>,
    /// As [`Moment::days`](crate::text::dates::Moment::days) numbers it.
    pub today: Option<u32>,
}

impl Evidence {
    /// A failed source or a search for values proves nothing.
    pub(crate) fn counts(&self) -> bool {
        self.receipt.error.is_none() && self.receipt.kind() != ReceiptKind::Lookup
    }
}

impl<'a> Index<'a> {
    pub fn new(setting: &Setting, evidence: &'a [Evidence]) -> Self {
        let mut labels = Labels::default();
        let (mut sheets, mut passages, mut statements) = (Vec::new(), Vec::new(), Vec::new());
        for item in evidence.iter().filter(|item| item.counts()) {
            let receipt = &item.receipt;
            if !receipt.columns.is_empty() {
                let mut sheet = Sheet::new(item, &mut labels);
                derived::inherit(&mut sheet, &sheets);
                sheets.push(sheet);
            }
            let statement = derived::expression(receipt).unwrap_or(&receipt.sql);
            statements.push(wording(&Text::plain(&statement.replace('*', " ")).tokens));
            for (index, passage) in receipt.passages.iter().enumerate() {
                let text = Text::markdown(&format!("{}\n{}", passage.heading, passage.text));
                let (wording, numbers) = (wording(&text.tokens), numbers::find(&text, &[]));
                passages.push(Opened {
                    receipt: &receipt.id,
                    index,
                    path: &passage.path,
                    wording,
                    numbers,
                });
            }
        }
        let given = Given::new(setting.questions, evidence, &sheets);
        let guidance = setting.guidance.iter().flat_map(|text| numbers_in(text)).collect();
        let today = iso(setting.today).and_then(|today| today.days());
        Self { sheets, labels, passages, statements, given, guidance, today }
    }

    /// The wrong result that a receipt is, or was calculated from.
    pub fn wrong_source(&self, id: &str) -> Option<&'a str> {
        self.sheets.iter().find(|sheet| sheet.receipt.id == id)?.wrong
    }
}

fn numbers_in(guidance: &str) -> Vec<(Amount, Vec<String>)> {
    let text = Text::markdown(guidance);
    let with_words = |number: Number| {
        let words = text.tokens[text.sentence(number.at)].iter().filter(|word| word.is_content());
        (number.amount, words.map(|word| stem(&word.text)).collect())
    };
    numbers::find(&text, &[]).into_iter().map(with_words).collect()
}

/// Words, numbers and percent signs with a space around each, so that `contains` finds whole ones.
pub fn wording(tokens: &[Token]) -> String {
    let kept = tokens.iter().filter(|token| token.kind != Kind::Mark || token.is("%"));
    kept.fold(" ".to_owned(), |all, token| all + &token.text + " ")
}

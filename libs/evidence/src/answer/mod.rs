//! An answer as read: its numbers, and the rows and times that it names.

pub mod incidental;
pub mod mentions;
pub mod periods;
pub mod quantity;
mod statements;
pub mod subject;
mod units;

use std::collections::HashSet;
use std::ops::Range;

use crate::Setting;
use crate::evidence::Index;
use crate::text::numbers::{self, Number};
use crate::text::{Text, Token, dates};
use mentions::Mention;
use periods::Period;

pub struct Answer {
    pub text: Text,
    /// In order, without those that are dates, names or figures of speech.
    pub numbers: Vec<Number>,
    /// In order.
    pub mentions: Vec<Mention>,
    /// In order.
    periods: Vec<Period>,
    labels: HashSet<usize>,
    words: HashSet<String>,
    /// For each token, whether it is part of a label or a date.
    mentioned: Vec<bool>,
    source: String,
}

impl Answer {
    pub fn read(source: &str, index: &Index, setting: &Setting) -> Self {
        let text = Text::markdown(source);
        let mut mentions = mentions::find(&text, dates::find(&text), index);
        let mut taken = vec![false; text.tokens.len()];
        mentions.iter().for_each(|mention| taken[mention.tokens.clone()].fill(true));
        let mut numbers = numbers::find(&text, &taken);
        let operands = statements::operands(&text);
        numbers.retain(|number| !operands[number.at]);
        numbers.retain(|number| {
            let named = mentions::numeric(&text, number, index);
            let figure = named.is_none() && !incidental::is_no_figure(&text, number, index);
            mentions.extend(named);
            figure
        });
        mentions.sort_by_key(|mention| mention.tokens.start);
        mentions.iter().for_each(|mention| taken[mention.tokens.clone()].fill(true));
        let periods = periods::find(&text, &mentions, setting);
        let labels = mentions.iter().filter_map(Mention::label).collect();
        let words = text.tokens.iter().map(|token| token.text.clone()).collect();
        mentions::drop_period_ends(&text, &mut mentions);
        units::complete(&text, &mut numbers);
        Self {
            text,
            numbers,
            mentions,
            periods,
            labels,
            words,
            mentioned: taken,
            source: source.to_owned(),
        }
    }

    pub fn numbers_in(&self, tokens: &Range<usize>) -> &[Number] {
        let from = |at| self.numbers.partition_point(|number| number.at < at);
        &self.numbers[from(tokens.start)..from(tokens.end.max(tokens.start))]
    }

    pub fn mentions_in(&self, tokens: &Range<usize>) -> &[Mention] {
        let from = |at| self.mentions.partition_point(|mention| mention.tokens.start < at);
        &self.mentions[from(tokens.start)..from(tokens.end.max(tokens.start))]
    }

    pub fn periods_in(&self, tokens: &Range<usize>) -> &[Period] {
        let from = |at| self.periods.partition_point(|period| period.tokens.start < at);
        &self.periods[from(tokens.start)..from(tokens.end.max(tokens.start))]
    }

    /// Whether it names this label anywhere.
    pub fn names(&self, label: usize) -> bool {
        self.labels.contains(&label)
    }

    /// Whether it has each word of a lower-case text somewhere.
    pub fn has_words(&self, text: &str) -> bool {
        text.split([' ', '_', '-']).all(|word| self.words.contains(word))
    }

    pub fn is_in_capitals(&self, at: usize) -> bool {
        let token = &self.text.tokens[at];
        !self.source[token.start..token.end].contains(char::is_lowercase)
    }

    /// Tokens as they were written, for a message.
    pub fn written(&self, tokens: &Range<usize>) -> String {
        let (first, last) = (&self.text.tokens[tokens.start], &self.text.tokens[tokens.end - 1]);
        crate::excerpt(&self.source[first.start..last.end])
    }

    pub fn is_mentioned(&self, at: usize) -> bool {
        self.mentioned[at]
    }

    /// The words of the labels and dates in a number's clause.
    pub fn mentioned_with(&self, number: &Number) -> impl Iterator<Item = &Token> {
        let words = self.text.sentence(number.at).filter(|at| self.is_mentioned(*at));
        let clause = self.token(number).clause;
        words.map(|at| &self.text.tokens[at]).filter(move |word| word.clause == clause)
    }

    pub fn clause_head(&self, at: usize) -> Option<&Token> {
        self.text.clause(at).next()
    }

    /// Mentions as they were written, for a message.
    pub fn quote(&self, mentions: &[&Mention]) -> String {
        let written = mentions.iter().map(|mention| self.written(&mention.tokens));
        crate::excerpt(&written.collect::<Vec<_>>().join(" and "))
    }

    pub fn token(&self, number: &Number) -> &Token {
        &self.text.tokens[number.at]
    }
}

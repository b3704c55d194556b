//! An answer as it was read: its figures, and the rows and periods that it names.

use std::collections::HashSet;
use std::ops::Range;

use super::mentions::{self, Mention};
use super::periods::{self, Period};
use super::{non_figures, shared_units, shown_sql};
use crate::figures::sources::Sources;
use crate::figures::text::{Number, Text, numbers};
use crate::values::excerpt;

/// Its lists are in the order of the text.
pub struct Answer {
    pub text: Text,
    /// Without those that are dates, names or figures of speech.
    pub numbers: Vec<Number>,
    mentions: Vec<Mention>,
    pub periods: Vec<Period>,
    /// The labels that it names anywhere.
    pub labels: HashSet<usize>,
    pub words: HashSet<String>,
    /// For each token, whether it is part of a label or a date.
    pub is_mention: Vec<bool>,
    source: String,
}

impl Answer {
    pub fn read(source: &str, sources: &Sources) -> Self {
        let text = Text::markdown(source);
        let mut mentions = mentions::find(&text, sources);
        let mut is_mention = vec![false; text.tokens.len()];
        mentions.iter().for_each(|it| is_mention[it.tokens.clone()].fill(true));
        let (mut numbers, operands) =
            (numbers::find(&text, &is_mention), shown_sql::operands(&text));
        numbers.retain(|number| {
            if operands[number.at] {
                return false;
            }
            let Some(mention) = mentions::numeric(&text, number, sources) else {
                return !non_figures::includes(&text, number, sources);
            };
            is_mention[mention.tokens.clone()].fill(true);
            mentions.push(mention);
            false
        });
        mentions::join_ranges(&text, &mut mentions);
        shared_units::apply(&text, &mut numbers);
        Self {
            periods: periods::find(&text, &mentions, sources),
            labels: mentions.iter().filter_map(Mention::label).collect(),
            words: text.tokens.iter().map(|token| token.text.clone()).collect(),
            source: source.to_owned(),
            text,
            numbers,
            mentions,
            is_mention,
        }
    }

    pub fn numbers_in(&self, tokens: Range<usize>) -> &[Number] {
        starting_in(&self.numbers, tokens, |number| number.at)
    }

    pub fn mentions_in(&self, tokens: Range<usize>) -> &[Mention] {
        starting_in(&self.mentions, tokens, |mention| mention.tokens.start)
    }

    pub fn periods_in(&self, tokens: Range<usize>) -> &[Period] {
        starting_in(&self.periods, tokens, |period| period.tokens.start)
    }

    /// Tokens as they were written, for a message.
    pub fn written(&self, tokens: &Range<usize>) -> String {
        excerpt(&self.source[self.text.bytes(tokens)])
    }

    pub fn quote(&self, mentions: &[&Mention]) -> String {
        excerpt(&Vec::from_iter(mentions.iter().map(|it| self.written(&it.tokens))).join(" and "))
    }
}

fn starting_in<T>(sorted: &[T], tokens: Range<usize>, start: fn(&T) -> usize) -> &[T] {
    let from = |at| sorted.partition_point(|item| start(item) < at);
    &sorted[from(tokens.start)..from(tokens.end.max(tokens.start))]
}

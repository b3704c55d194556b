//! One question's tokens, with all that the later stages need to interpret them.

use std::cell::Cell;
use std::ops::Range;
use std::rc::Rc;

use super::general::general_items;
use super::item::Item;
use crate::api::{Found, Part, Question};
use crate::period::Clock;
use crate::vocabulary::{TableWords, Vocabulary};
use crate::words::{self, List, Token, tokens_of};

pub struct Input<'a> {
    pub vocabulary: &'a Vocabulary,
    pub question: &'a Question<'a>,
    pub found: &'a [Found],
    pub clock: Clock<'a>,
    pub tokens: Vec<Token>,
    /// The meanings at each token that no table changes.
    pub general: Vec<Vec<Item>>,
    /// The readings tried so far, by this input and those made from it.
    pub tried: Rc<Cell<usize>>,
    /// The lookups have left words unknown, so those plainly meant as values are taken as typed.
    pub takes_typed: bool,
}

impl<'a> Input<'a> {
    pub fn new(
        vocabulary: &'a Vocabulary,
        question: &'a Question<'a>,
        found: &'a [Found],
    ) -> Option<Self> {
        let clock = Clock::new(&question.now, &vocabulary.settings);
        let empty = Self {
            vocabulary,
            question,
            found,
            clock,
            tokens: Vec::new(),
            general: Vec::new(),
            tried: Rc::default(),
            takes_typed: false,
        };
        Some(empty.over(tokens_of(question.text)?))
    }

    /// The input for some of the same text's tokens.
    pub fn over(&self, tokens: Vec<Token>) -> Self {
        let general = (0..tokens.len()).map(|at| general_items(&tokens, at, self.clock)).collect();
        Self { tokens, general, tried: self.tried.clone(), ..*self }
    }

    pub fn taking_typed(&self) -> Self {
        Self { takes_typed: true, ..self.over(self.tokens.clone()) }
    }

    /// Some tokens as the asker typed them.
    pub fn typed(&self, at: Range<usize>) -> &'a str {
        match self.tokens.get(at).and_then(|tokens| tokens.first().zip(tokens.last())) {
            Some((first, last)) => &self.question.text[first.start..last.end],
            None => "",
        }
    }

    /// Whether a word has a capital that the start of a sentence doesn't explain.
    pub fn is_capitalised(&self, at: usize) -> bool {
        let token = &self.tokens[at];
        let before = self.question.text[..token.start].trim_end();
        let starts = before.is_empty() || before.ends_with(['.', '?', '!']);
        token.capitals && token.word != "i" && (token.word.len() > 1 || !starts)
            || !starts
                && token.word != "i"
                && self.typed(at..at + 1).starts_with(char::is_uppercase)
    }

    /// Whether a word is written as a name. The "Is" of a question in title case is not.
    pub fn is_name(&self, at: usize) -> bool {
        let token = &self.tokens[at];
        let is_shouted = !self.question.text.contains(char::is_lowercase);
        self.is_capitalised(at)
            && (token.capitals
                || !is_shouted
                    && token.word != "us"
                    && !words::has(List::FunctionWords, &token.word))
    }

    /// The domain that would run a table's queries, if the caller may ask any.
    pub fn domain_of(&self, table: &'a TableWords) -> Option<&'a String> {
        let mut allowed =
            table.domains.iter().filter(|domain| self.question.domains.contains(domain));
        let preferred =
            allowed.clone().find(|domain| Some(domain.as_str()) == self.question.prefer);
        preferred.or_else(|| allowed.next())
    }

    /// Whether the domain that would run a table's queries can read another table too.
    pub fn reads_both(&self, table: &'a TableWords, other: &TableWords) -> bool {
        self.domain_of(table).is_some_and(|domain| other.domains.contains(domain))
    }

    /// The queries of the previous answer.
    pub fn earlier(&self) -> &'a [Part] {
        self.question.previous.map_or(&[], |previous| &previous.parts)
    }

    pub fn earlier_tables(&self) -> impl Iterator<Item = &'a TableWords> {
        let vocabulary = self.vocabulary;
        self.earlier().iter().filter_map(|part| vocabulary.table_of(&part.query))
    }

    /// Gives a table's place in the lexical ranking for the question.
    pub fn table_ranks(&self) -> impl Fn(&TableWords) -> usize {
        let ranked = self.vocabulary.rank_tables(self.question.text);
        move |table| ranked.iter().position(|(name, _)| *name == table.name).unwrap_or(usize::MAX)
    }

    /// The tables that the question could be about, and that the caller may ask.
    pub fn tables(&self) -> Vec<&'a TableWords> {
        let mut tables: Vec<&TableWords> = Vec::new();
        for table in self.earlier_tables().chain(self.vocabulary.tables_about(&self.tokens)) {
            if self.domain_of(table).is_some()
                && !tables.iter().any(|known| std::ptr::eq(*known, table))
            {
                tables.push(table);
            }
        }
        tables
    }
}

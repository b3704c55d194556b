//! One figure, and questions about the words around it.

use std::ops::Range;

use super::answer::Answer;
use crate::figures::rounding::Interval;
use crate::figures::sources::Sources;
use crate::figures::text::{Class, Number, Text, Token};

#[derive(Clone, Copy)]
pub struct Claim<'a> {
    pub answer: &'a Answer,
    pub sources: &'a Sources<'a>,
    pub number: &'a Number,
}

impl<'a> Claim<'a> {
    pub fn text(self) -> &'a Text {
        &self.answer.text
    }

    pub fn token(self) -> &'a Token {
        &self.text().tokens[self.number.at]
    }

    pub fn before(self, steps: isize) -> &'a Token {
        self.number.before(self.text(), steps)
    }

    pub fn after(self, steps: isize) -> &'a Token {
        self.number.after(self.text(), steps)
    }

    pub fn sentence(self) -> Range<usize> {
        self.text().sentence(self.number.at)
    }

    pub fn clause(self) -> impl Iterator<Item = &'a Token> {
        self.text().clause(self.number.at)
    }

    pub fn in_table(self) -> bool {
        self.text().in_table(self.number.at)
    }

    /// Whether its clause has a word of this class.
    pub fn says(self, class: Class) -> bool {
        self.clause().any(|word| word.has(class))
    }

    pub fn sentence_says(self, class: Class) -> bool {
        self.text().tokens[self.sentence()].iter().any(|word| word.has(class))
    }

    pub fn is_in_clause(self, at: usize) -> bool {
        self.text().tokens[at].clause == self.token().clause
    }

    /// Whether the token is in its clause, or in brackets that follow it there, as in "5 (June)".
    pub fn is_followed_by(self, at: usize) -> bool {
        let is_later = self.text().tokens[at].bracket.is_some_and(|open| open > self.number.at);
        self.is_in_clause(at)
            || (is_later && self.text().outer_clause(at) == Some(self.token().clause))
    }

    /// The figures before it in its sentence.
    pub fn earlier_figures(self) -> &'a [Number] {
        self.answer.numbers_in(self.sentence().start..self.number.at)
    }

    pub fn is_first(self) -> bool {
        self.earlier_figures().is_empty()
    }

    /// Whether its clause has no other figure that its words could be about.
    pub fn is_alone(self) -> bool {
        self.answer.numbers_in(self.sentence()).iter().filter(|it| self.is_in_clause(it.at)).count()
            < 2
    }

    /// The words of the labels and dates in its clause.
    pub fn mentioned_words(self) -> impl Iterator<Item = &'a Token> {
        let words =
            self.sentence().filter(move |at| self.answer.is_mention[*at] && self.is_in_clause(*at));
        words.map(move |at| &self.text().tokens[at])
    }

    /// Its clause's words from `start` up to it, or for "fees (5)" those before the bracket.
    /// Labels and dates are left out.
    pub fn words_from(self, start: usize) -> impl DoubleEndedIterator<Item = &'a Token> {
        let text = self.text();
        let outer =
            text.outer_clause(self.number.at).filter(|_| self.token().bracket > Some(start));
        // "Fell fastest, by 5%" and "revenue after fees" begin in the clause before.
        let continues = (self.before(1).among(&["at", "by"]) && self.before(2).is(","))
            || self.clause().next().is_some_and(|head| head.among(&["after", "before"]));
        let words = (start..self.number.lead).filter(move |at| !self.answer.is_mention[*at]);
        let words = words.map(move |at| &text.tokens[at]);
        words.filter(move |it| {
            continues || it.clause == self.token().clause || Some(it.clause) == outer
        })
    }

    /// "Fell to 5" gives a level, where "fell 5" gives a change.
    pub fn is_level(self) -> bool {
        self.before(1).among(&["to", "from"]) && !self.before(1).has(Class::AMOUNT)
    }

    pub fn is_change(self) -> bool {
        !self.is_level()
            && (self.number.negative.is_some() || self.says(Class::UP | Class::DOWN | Class::GAP))
    }

    /// Whether these tokens say what a change is measured from, as in "up 5 on May".
    pub fn is_baseline(self, tokens: &Range<usize>) -> bool {
        tokens.start > self.number.at
            && self.text().near(tokens.start, -1).among(&["on", "from", "over"])
            && self.is_change()
    }

    /// The true values that it may stand for.
    pub fn interval(self) -> Interval {
        Interval::of(&self.number.amount, self.number.bound)
    }
}

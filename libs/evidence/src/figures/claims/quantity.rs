//! The words that say what a figure measures.

use std::ops::Range;

use super::claim::Claim;
use crate::figures::text::{Block, Class, Kind, Token, Unit};

const MAX_NOUN_WORDS: usize = 3;

/// The nearest words that could name a column.
pub fn words(claim: Claim<'_>) -> Vec<&Token> {
    let previous = claim.earlier_figures().last().map(|number| Claim { number, ..claim });
    let start = previous.map_or(claim.sentence().start, |previous| noun_range(previous).end);
    let mut words = Vec::from_iter(claim.words_from(start).filter(is_descriptive));
    // In "users placed 500 orders", only orders are counted.
    if claim.number.amount.unit == Unit::Plain
        && claim.after(1).is_content()
        && noun(claim).iter().any(Token::is_plural)
    {
        words.retain(|word| word.has(Class::MODIFIER));
    }
    words.extend(descriptive(claim, noun_range(claim)));
    let fillers = Class::LINK | Class::AMOUNT | Class::CURRENCY | Class::HIGHEST | Class::LOWEST;
    if words.iter().all(|word| word.has(fillers)) {
        match claim.in_table() {
            true => words
                .extend(claim.text().headers(claim.number.at).filter(|it| it.kind != Kind::Mark)),
            false => words.extend(carried_over(claim)),
        }
    }
    words
}

/// The "orders" of "5 orders", and the "in fees" of "$5 in fees".
pub fn noun(claim: Claim<'_>) -> &[Token] {
    &claim.text().tokens[noun_range(claim)]
}

fn noun_range(claim: Claim) -> Range<usize> {
    let start = claim.number.tokens.end;
    let (mut end, mut named) = (start, 0);
    for (steps, at) in (1..=6).zip(start..) {
        let (word, next) = (claim.after(steps), claim.after(steps + 1));
        let is_link = word.among(&["in", "of", "per", "on", "a", "-"]) || word.has(Class::CURRENCY);
        let is_verb = word.has(Class::AMOUNT | Class::COMPARE)
            || (named > 0 && word.has(Class::LINK) && !is_link);
        // In "revenue 5 orders: 3", the word belongs to the next figure.
        let figures = claim.answer.numbers_in(at..at + if next.among(&[":", "="]) { 5 } else { 1 });
        if word.clause != claim.token().clause
            || is_verb
            || !figures.is_empty()
            || !(is_link || is_descriptive(&word))
        {
            break;
        }
        if !is_link {
            (end, named) = (at + 1, named + 1);
        }
        if named == MAX_NOUN_WORDS || (word.is_plural() && !next.among(&["per", "on"])) {
            break;
        }
    }
    start..end
}

/// What "and 3 on B" leaves unsaid: the words of the figure before it, or of its list's lead-in.
fn carried_over(claim: Claim<'_>) -> Vec<&Token> {
    let (text, number, earlier) = (claim.text(), claim.number, claim.earlier_figures());
    let (line, own) =
        (text.line(number.at), descriptive(claim, claim.sentence().start..number.lead));
    let Some(first) = earlier.first() else {
        let is_item =
            line.block == Block::Item && claim.answer.numbers_in(line.tokens.clone()).len() == 1;
        return if own.is_empty() && is_item {
            descriptive(claim, text.lead(number.at))
        } else {
            own
        };
    };
    let is_parallel = earlier.iter().all(|other| other.amount.unit == number.amount.unit)
        && claim.token().bracket.is_some() == text.tokens[first.at].bracket.is_some()
        && !claim.answer.mentions_in(claim.sentence()).is_empty();
    if is_parallel { own } else { Vec::new() }
}

fn is_descriptive(word: &&Token) -> bool {
    word.is_content() || word.has(Class::MODIFIER) || word.is("this")
}

fn descriptive(claim: Claim<'_>, tokens: Range<usize>) -> Vec<&Token> {
    let words = tokens.filter(|at| !claim.answer.is_mention[*at]);
    words.map(|at| &claim.text().tokens[at]).filter(is_descriptive).collect()
}

//! The words that say what a figure measures.

use std::ops::Range;

use super::Answer;
use crate::text::numbers::{Number, Unit};
use crate::text::words::Class;
use crate::text::{Block, Kind, Token};

const MAX_NOUN_WORDS: usize = 3;

/// The nearest words that could name a column.
pub fn words<'a>(answer: &'a Answer, number: &Number) -> Vec<&'a Token> {
    let text = &answer.text;
    let noun = noun(answer, number);
    let mut words = lead_in(answer, number);
    // In "users placed 500 orders", only orders are counted.
    if number.amount.unit == Unit::Plain
        && number.after(text, 1).is_content()
        && text.tokens[noun.clone()].iter().any(Token::is_plural)
    {
        words.retain(|word| word.has(Class::Modifier));
    }
    words.extend(telling(answer, noun));
    let empty = |word: &&Token| {
        [Class::Link, Class::Amount, Class::Currency, Class::Highest, Class::Lowest]
            .iter()
            .any(|class| word.has(*class))
    };
    if words.iter().all(empty) {
        match text.headers(number.at) {
            Some(headers) => {
                words.extend(headers.into_iter().flatten().filter(|word| word.kind != Kind::Mark))
            }
            None => words.extend(carried(answer, number)),
        }
    }
    words
}

/// The tokens of "orders" in "5 orders", and of "in fees" in "$5 in fees".
pub fn noun(answer: &Answer, number: &Number) -> Range<usize> {
    let (text, start) = (&answer.text, number.tokens.end);
    let clause = answer.token(number).clause;
    let (mut end, mut named) = (start, 0);
    for steps in 1..=6 {
        let (word, at) = (number.after(text, steps), start + steps as usize - 1);
        let linking = word.among(&["in", "of", "per", "on", "a", "-"]) || word.has(Class::Currency);
        let verb = word.has(Class::Amount)
            || word.has(Class::Compare)
            || (named > 0 && word.has(Class::Link) && !linking);
        if word.clause != clause || verb || !(linking || word.is_content() || word.is("this")) {
            break;
        }
        // In "revenue 5 orders: 3", the word belongs to the next figure.
        let is_key = number.after(text, steps + 1).among(&[":", "="]);
        if (is_key && !answer.numbers_in(&(at + 2..at + 5)).is_empty())
            || answer.numbers_in(&(at..at + 1)).len() == 1
        {
            break;
        }
        named += usize::from(!linking);
        end = if linking { end } else { at + 1 };
        if named == MAX_NOUN_WORDS
            || (word.is_plural() && !number.after(text, steps + 1).among(&["per", "on"]))
        {
            break;
        }
    }
    start..end
}

/// The clause's words since the last figure, or for "fees (5)" those before the bracket.
fn lead_in<'a>(answer: &'a Answer, number: &Number) -> Vec<&'a Token> {
    let (text, token) = (&answer.text, answer.token(number));
    let start = text.sentence(number.at).start;
    let previous = answer.numbers_in(&(start..number.at)).last();
    let from = previous.map_or(start, |previous| noun(answer, previous).end);
    let outer = token.aside.filter(|open| *open > from).map(|open| text.tokens[open - 1].clause);
    let mut words = telling(answer, from.min(number.lead)..number.lead);
    // "Revenue after fees" is not fees.
    let qualifies =
        answer.clause_head(number.at).is_some_and(|head| head.among(&["after", "before"]));
    words.retain(|word| qualifies || word.clause == token.clause || Some(word.clause) == outer);
    words
}

/// What "and 3 on B" leaves unsaid: the words of the figure before it, or of its list's lead-in.
fn carried<'a>(answer: &'a Answer, number: &Number) -> Vec<&'a Token> {
    let (text, line) = (&answer.text, answer.text.line(number.at));
    let start = text.sentence(number.at).start;
    let earlier = answer.numbers_in(&(start..number.at));
    if earlier.is_empty() {
        let alone = line.block == Block::Item && answer.numbers_in(&line.tokens).len() == 1;
        let lead = line.parent.filter(|_| alone).map(|parent| text.end_of(parent));
        let own = telling(answer, start..number.lead);
        return if own.is_empty() { lead.map_or(own, |lead| telling(answer, lead)) } else { own };
    }
    let parallel = earlier.iter().all(|other| other.amount.unit == number.amount.unit)
        && answer.token(number).aside.is_some() == answer.token(&earlier[0]).aside.is_some()
        && !answer.mentions_in(&text.sentence(number.at)).is_empty();
    if parallel { telling(answer, start..number.lead) } else { Vec::new() }
}

/// The words in a range that name neither a row nor nothing.
fn telling(answer: &Answer, range: Range<usize>) -> Vec<&Token> {
    let words = range.filter(|at| !answer.is_mentioned(*at)).map(|at| &answer.text.tokens[at]);
    words.filter(|word| word.is_content() || word.has(Class::Modifier) || word.is("this")).collect()
}

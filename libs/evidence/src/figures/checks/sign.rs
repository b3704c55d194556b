//! Whether a figure's sign, or the words that stand for it, agree with its cell.

use crate::figures::claims::Claim;
use crate::figures::matching::Cell;
use crate::figures::text::{Class, Number, Token, Unit};

/// `true` for a fall or a loss.
fn is_downward(word: &Token) -> Option<bool> {
    word.has(Class::UP | Class::DOWN).then(|| word.has(Class::DOWN))
}

/// The direction that the figure's own clause gives: "5% lower", "a 5% drop", "fell by 5%".
fn stated(claim: Claim) -> Option<bool> {
    let continues = |word: &&Token| {
        word.is_content()
            || word.among(&["-", "over", "on", "up", "down", "less"])
            || claim.after(3).is("red")
    };
    let mut after = (1..=5).map(|steps| claim.after(steps)).take_while(continues);
    let after = after.find(|word| is_downward(word).is_some()).filter(|word| {
        !word.text.ends_with("ing")
            && (word.clause == claim.token().clause || word.among(&["ahead", "behind"]))
    });
    let start =
        claim.earlier_figures().last().map_or(claim.sentence().start, |last| last.tokens.end);
    // The nearest word decides, but "lost $5 in profit" is a fall.
    let adjacent = after.filter(|word| !word.has(Class::SIGNED));
    adjacent.into_iter().chain(claim.words_from(start).rev()).chain(after).find_map(is_downward)
}

/// The direction of the text around the clause: "A fell 5% and B 3%", or a column of "Losses".
fn implied(claim: Claim) -> Option<bool> {
    let (text, at, sentence) = (claim.text(), claim.number.at, claim.sentence());
    let earlier = text.tokens[sentence.start..at].iter().rev().chain(text.headers(at));
    let wider = [text.table_row(at), at..sentence.end, text.lead(at)].into_iter();
    earlier.chain(wider.flat_map(|tokens| &text.tokens[tokens])).find_map(is_downward)
}

pub fn check(claim: Claim, cell: Cell) -> Result<(), String> {
    let (number, measure) = (claim.number, cell.measure);
    // A column such as `outflow` holds the size of a fall.
    let is_size_of_fall = measure.classes.has(Class::DOWN);
    let said = stated(claim).filter(|_| !claim.is_level());
    let agrees = match (number.negative, cell.value.negative) {
        _ if cell.value.magnitude == 0.0 => true,
        (Some(true), is_negative) => is_negative || is_size_of_fall,
        (Some(false), true) => false,
        (None, true) => match said.or_else(|| implied(claim).filter(|_| !claim.is_level())) {
            _ if claim.says(Class::GAP) => true,
            // Which way a bare difference runs depends on which cell was written first.
            Some(is_down) => is_down || (cell.result.is_calculation() && !measure.signed),
            // "Narrowed to a loss of 5", or an accountant's brackets.
            None if claim.is_level() => {
                claim.clause().any(|it| it.has(Class::OUTCOME) && it.has(Class::DOWN))
            }
            None => claim.in_table() && claim.before(1).is("(") && claim.after(1).is(")"),
        },
        (None, false) if number.amount.unit == Unit::Times => true,
        (None, false) if is_size_of_fall => said != Some(false) || claim.says(Class::DOWN),
        (_, false) => !measure.signed || said != Some(true),
    };
    let sign = if cell.value.negative { "negative" } else { "positive" };
    agrees.then_some(()).ok_or_else(|| {
        format!("has the wrong sign or direction: {} is {sign}. Say so.", cell.described())
    })
}

/// The old figure, the new one and the verb, when this figure ends "rose from 3 to 5",
/// "rose to 5 from 3" or "5, up from 3".
fn old_and_new(claim: Claim<'_>) -> Option<(&Number, &Number, &Token)> {
    let (text, number) = (claim.text(), claim.number);
    let other =
        claim.earlier_figures().iter().rfind(|other| other.amount.unit == number.amount.unit)?;
    let verb = |figure: &Number| {
        let words = (2..=5).map(|back| figure.before(text, back));
        let mut words = words.take_while(|word| !word.among(&["and", "but", ";", ",", "("]));
        words.find(|word| !word.has(Class::SIGNED) && is_downward(word).is_some())
    };
    let first = other.before(text, 1);
    let is_apart = text.tokens[other.at..number.at].iter().any(|word| word.among(&[",", "("]));
    match (first.text.as_str(), claim.before(1).text.as_str()) {
        ("from", "to") => Some((other, number, verb(other)?)),
        ("to", "from") => Some((number, other, verb(number).or_else(|| verb(other))?)),
        (_, "from") if is_apart && !first.is("by") && is_downward(first).is_none() => {
            Some((number, other, verb(number).filter(|verb| verb.among(&["up", "down"]))?))
        }
        _ => None,
    }
}

/// "Rose from 5 to 3" is wrong whatever the cells hold.
pub fn movement(claim: Claim) -> Result<(), String> {
    let Some((old, new, verb)) = old_and_new(claim) else { return Ok(()) };
    let [old, new] =
        [old, new].map(|it| it.amount.approximate() * if it.is_negative() { -1.0 } else { 1.0 });
    // A cost improves as it falls, and a loss grows as it goes below zero.
    let is_unclear = verb.among(&["improved", "improvement", "worse"])
        || old.max(new) <= 0.0
        || claim.text().tokens[claim.sentence()]
            .iter()
            .any(|word| word.among(&["loss", "deficit"]));
    if is_unclear || old == new || verb.has(Class::DOWN) == (new < old) {
        return Ok(());
    }
    Err("contradicts the direction that its sentence gives. Correct the word or the order."
        .to_owned())
}

//! Whether a figure's sign, or the words that stand for it, agree with its cell.

use super::Claim;
use super::cells::Cell;
use crate::text::Token;
use crate::text::numbers::{Number, Unit};
use crate::text::words::Class;

/// `true` for a fall or a loss.
fn downward(word: &Token) -> Option<bool> {
    (word.has(Class::Down) || word.has(Class::Up)).then(|| word.has(Class::Down))
}

/// The direction that the figure's own clause gives: "5% lower", "a 5% drop", "fell by 5%".
fn stated(claim: Claim) -> Option<bool> {
    let (text, number) = (claim.text(), claim.number);
    let clause = claim.answer.token(number).clause;
    if number.before(text, 2).among(&["gave", "gives", "given", "giving"])
        && number.before(text, 1).among(&["up", "back"])
    {
        return Some(true);
    }
    let in_the_red = number.after(text, 3).is("red");
    let after = (1..=5).map(|steps| number.after(text, steps));
    let mut after = after.take_while(|word| {
        word.is_content() || word.among(&["-", "over", "on", "up", "down", "less"]) || in_the_red
    });
    let after = after.find(|word| downward(word).is_some()).filter(|word| {
        let participle = word.text.ends_with("ing");
        !participle && (word.clause == clause || word.among(&["ahead", "behind"]))
    });
    let start = text.sentence(number.at).start;
    let from =
        claim.answer.numbers_in(&(start..number.at)).last().map_or(start, |last| last.tokens.end);
    let outer = claim
        .answer
        .token(number)
        .aside
        .filter(|open| *open > from)
        .map(|open| text.tokens[open - 1].clause);
    let before = (from..number.lead)
        .rev()
        .filter(|at| !claim.answer.is_mentioned(*at))
        .map(|at| &text.tokens[at]);
    // "Fell fastest, by 5%" has its verb in the clause before.
    let bare = number.before(text, 1).among(&["at", "by"]) && number.before(text, 2).is(",");
    let mut before =
        before.filter(|word| bare || word.clause == clause || Some(word.clause) == outer);
    // The nearest word decides, so "lost $5 in profit" and "profit fell 5%" are both falls.
    let adjacent = after.filter(|word| !word.has(Class::Signed));
    adjacent
        .and_then(downward)
        .or_else(|| before.find_map(downward))
        .or_else(|| after.and_then(downward))
}

/// The direction of the text around the clause: "A fell 5% and B 3%", or a column of "Losses".
fn implied(claim: Claim) -> Option<bool> {
    let (text, at) = (claim.text(), claim.number.at);
    let sentence = text.sentence(at);
    let row = if text.header(at).is_some() { text.in_line(at) } else { at..sentence.end };
    let lead = text.lead(at);
    let earlier = text.tokens[sentence.start..at].iter().rev();
    let header = text.headers(at).into_iter().flatten().flatten();
    earlier.chain(header).chain(&text.tokens[row]).chain(&text.tokens[lead]).find_map(downward)
}

pub fn check(claim: Claim, cell: Cell) -> Result<(), String> {
    let (number, measure, text) = (claim.number, cell.measure, claim.text());
    if cell.value.magnitude == 0.0 {
        return Ok(());
    }
    let size_of_fall = measure.classes.has(Class::Down);
    let said = stated(claim).filter(|_| !claim.is_level());
    let agrees = match (number.negative, cell.value.negative) {
        (Some(written), negative) if written != negative => written && size_of_fall,
        (Some(written), _) => written || said != Some(true) || !measure.signed,
        (None, true) => {
            let bracketed = number.before(text, 1).is("(") && number.after(text, 1).is(")");
            let direction = said.or_else(|| implied(claim).filter(|_| !claim.is_level()));
            // Which way a bare difference runs depends on which cell was written first.
            let either_way = cell.sheet.is_calculation() && !measure.signed && direction.is_some();
            let accounting = bracketed && direction.is_none() && text.header(number.at).is_some();
            let loss =
                claim.is_level() && claim.says(|word| word.among(&["loss", "deficit", "outflow"]));
            direction == Some(true)
                || either_way
                || accounting
                || loss
                || claim.says(|word| word.has(Class::Gap))
        }
        (None, false) if number.amount.unit == Unit::Times => true,
        (None, false) if size_of_fall => {
            said != Some(false) || claim.says(|word| word.has(Class::Down))
        }
        (None, false) => !measure.signed || said != Some(true),
    };
    let sign = if cell.value.negative { "negative" } else { "positive" };
    match agrees {
        true => Ok(()),
        false => {
            Err(format!("has the wrong sign or direction: {} is {sign}. Say so.", cell.described()))
        }
    }
}

/// The old figure, the new one and the verb, when this figure ends "rose from 3 to 5",
/// "rose to 5 from 3" or "5, up from 3".
fn movement<'a>(claim: Claim<'a>) -> Option<(&'a Number, &'a Number, &'a Token)> {
    let (text, number) = (claim.text(), claim.number);
    let earlier = claim.answer.numbers_in(&(text.sentence(number.at).start..number.at));
    let other = earlier.iter().rfind(|other| other.amount.unit == number.amount.unit)?;
    let verb = |figure: &Number| {
        let words = (2..=5).map(|back| figure.before(text, back));
        let mut words = words.take_while(|word| !word.among(&["and", "but", ";", ",", "("]));
        words.find(|word| !word.has(Class::Signed) && downward(word).is_some())
    };
    let (first, second) = (other.before(text, 1), number.before(text, 1));
    let parted = text.tokens[other.at..number.at].iter().any(|word| word.among(&[",", "("]));
    match (first.text.as_str(), second.text.as_str()) {
        ("from", "to") => Some((other, number, verb(other)?)),
        ("to", "from") => Some((number, other, verb(number).or_else(|| verb(other))?)),
        (_, "from") if parted && !first.is("by") && downward(first).is_none() => {
            Some((number, other, verb(number).filter(|verb| verb.among(&["up", "down"]))?))
        }
        _ => None,
    }
}

/// "Rose from 5 to 3" is wrong whatever the cells hold.
pub fn check_movement(claim: Claim) -> Result<(), String> {
    let Some((old, new, verb)) = movement(claim) else { return Ok(()) };
    let signed = |figure: &Number| {
        figure.amount.approximate() * if figure.is_negative() { -1.0 } else { 1.0 }
    };
    let (old, new) = (signed(old), signed(new));
    // A cost improves as it falls, and a loss grows as it goes below zero.
    let sentence = &claim.text().tokens[claim.text().sentence(claim.number.at)];
    let unclear = verb.among(&["improved", "improvement", "worse"])
        || old.max(new) <= 0.0
        || sentence.iter().any(|word| word.among(&["loss", "deficit"]));
    if unclear || old == new || verb.has(Class::Down) == (new < old) {
        return Ok(());
    }
    Err("contradicts the direction that its sentence gives. Mend the word or the order.".to_owned())
}

//! Numbers that claim nothing about the data: parts of names, positions and figures of speech.

use crate::figures::sources::Sources;
use crate::figures::text::{Block, Bound, Class, Kind, Number, Text};

pub fn includes(text: &Text, number: &Number, sources: &Sources) -> bool {
    let is_bare = number.tokens.len() == 1 && number.bound == Bound::None;
    let count = number.amount.count().filter(|_| is_bare);
    is_speech(text, number)
        || count.is_some_and(|count| {
            is_name(text, number, count, sources) || is_position(text, number, count)
        })
}

/// "ERC-20", "step 2", "line 340", "rules.py:2", or a key that heads a table's column.
fn is_name(text: &Text, number: &Number, count: usize, sources: &Sources) -> bool {
    let token = &text.tokens[number.at];
    let (word, before, after) =
        (number.before(text, 2), number.before(text, 1), number.after(text, 1));
    let is_joined = token.attached
        && before.attached
        && word.kind == Kind::Word
        && (before.among(&["-", "_"]) || (before.is(":") && word.text.contains('.')));
    // "Month 1" is a name, where "last month 12 were late" has a figure.
    let is_numbered = before.has(Class::NAMING)
        && !before.is_plural()
        && count < 100
        && !(word.has(Class::PERIOD) || word.among(&["this", "that", "a", "per", "each"]));
    let is_heading = text.line(number.at).block == Block::TableHeader
        && count < 1_000
        && sources.parameters.headings.contains(&token.text);
    let noun = if before.has(Class::RANGE) { number.before(text, 3) } else { before };
    let is_in_a_file = ["lin", "pag", "section", "version"].contains(&noun.stem.as_str())
        && (!noun.is_plural() || !sources.passages.is_empty());
    token.kind == Kind::Number
        && token.integer().is_some()
        && (is_joined || is_in_a_file || ((is_numbered || is_heading) && !after.is_plural()))
}

/// "#1", "number 1", "[2]", "(3)" in a list, or a cell of a table's rank column.
fn is_position(text: &Text, number: &Number, count: usize) -> bool {
    let (token, before, after) =
        (&text.tokens[number.at], number.before(text, 1), number.after(text, 1));
    let is_rank = text
        .header(number.at)
        .is_some_and(|header| token.cell == 0 && count <= token.line - header)
        && text
            .headers(number.at)
            .all(|it| it.among(&["|", ".", "#", "rank", "no", "position", "place"]));
    let starts_item = number.before(text, 2).is_blank()
        || number.before(text, 2).among(&[":", ",", ";", "and", "or"]);
    let is_marker = (before.is("[") && after.is("]"))
        || (before.is("(") && after.is(")") && starts_item)
        || (before.is("number") && !after.is_plural());
    is_rank || (before.is("#") && count <= 100) || (is_marker && count < 10)
}

/// "One of them", "two caveats", "rounded to 2 decimals", "24/7".
fn is_speech(text: &Text, number: &Number) -> bool {
    let (token, before, after) =
        (&text.tokens[number.at], number.before(text, 1), number.after(text, 1));
    if token.is("one") && number.tokens.len() == 1 && number.bound != Bound::Under {
        let counts =
            before.has(Class::AMOUNT) && !after.among(&["of", "-", "more", "other", "that"]);
        let is_alone = before.is_blank() && after.is_blank();
        return !(counts || is_alone) || Class::of_stem(&after.stem).has(Class::SELF_COUNT);
    }
    let counts_the_answer = token.kind == Kind::Word
        && after.is_content()
        && (1..=2).any(|steps| number.after(text, steps).has(Class::SELF_COUNT));
    let is_precision =
        before.is("to") && after.among(&["decimal", "decimals", "dp", "significant"]);
    let is_always = |from: isize| {
        ["24", "/", "7"].iter().zip(from..).all(|(it, step)| text.near(number.at, step).is(it))
    };
    let is_few = number.amount.count().is_some_and(|count| count < 10);
    (is_few && (counts_the_answer || is_precision)) || is_always(0) || is_always(-2)
}

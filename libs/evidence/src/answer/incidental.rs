//! Numbers that claim nothing about the data: names, list numbers, and the terms of the query.

use crate::evidence::Index;
use crate::evidence::sheet::phrases;
use crate::text::numbers::{Bound, Number, Unit};
use crate::text::words::{Class, Classes, name_words, seconds, stem};
use crate::text::{Block, Kind, Text, Token};

/// No list or argument of an answer is longer.
const MAX_LISTED: usize = 100;

/// Whether it is no figure, whatever the receipts hold.
pub fn is_no_figure(text: &Text, number: &Number, index: &Index) -> bool {
    is_name(text, number, index) || is_position(text, number) || is_speech(text, number)
}

/// "ERC-20", "1inch", "3rd", "step 2", or a name that a question or a cell spells so.
fn is_name(text: &Text, number: &Number, index: &Index) -> bool {
    let token = &text.tokens[number.at];
    if token.kind != Kind::Number
        || token.grouped
        || number.amount.scaled
        || number.bound != Bound::None
    {
        return false;
    }
    let (before, after) = (number.before(text, 1), number.after(text, 1));
    let bare = number.tokens.len() == 1;
    let (word, counted) = (number.before(text, 2), after.is_plural() && !after.has(Class::Amount));
    let joined =
        token.glued && before.among(&["-", "_"]) && before.glued && word.kind == Kind::Word;
    let ordinal = after.glued && after.among(&["st", "nd", "rd", "th"]);
    let numbered =
        before.has(Class::Naming) && !before.is_plural() && !counted && token.text.len() <= 2;
    // "Month 1" and "year 2" are ages, where "last month 12 were late" is not.
    let staged = before.among(&["month", "quarter", "year", "hour", "period"])
        && !(word.has(Class::Period) || word.among(&["this", "that", "a", "per", "each"]))
        && !counted
        && token.text.len() <= 2;
    let heads = text.line(number.at).block == Block::TableHeader
        && token.text.len() <= 3
        && !counted
        && index.given.headings.contains(&token.text);
    let place = before.among(&["line", "lines", "page", "pages", "section", "version"])
        || (before.is(":") && token.glued && before.glued && number.before(text, 3).is("."));
    let line_range =
        before.among(&["-", "–", "to"]) && number.before(text, 3).among(&["lines", "pages"]);
    let spelled_so = phrases(text, number.at).any(|phrase| index.given.names.contains(&phrase));
    let source = place && (!before.is_plural() || !index.passages.is_empty());
    bare && (joined || ordinal || numbered || staged || heads || source || line_range || spelled_so)
}

/// "#1", "[2]", or a cell of a table's rank column.
fn is_position(text: &Text, number: &Number) -> bool {
    let Some(count) = number.amount.count().filter(|count| *count <= MAX_LISTED) else {
        return false;
    };
    let (before, after) = (number.before(text, 1), number.after(text, 1));
    let ranked = match (text.line(number.at).block, text.headers(number.at)) {
        (Block::TableRow(header), Some([words, _])) => {
            let token = &text.tokens[number.at];
            let mut words = words.iter().filter(|word| !word.among(&["|", "."]));
            token.cell == 0
                && count < token.line - header + 1
                && words.all(|word| word.among(&["#", "rank", "no", "position", "place"]))
        }
        _ => false,
    };
    let enumerated = before.is("(") && after.is(")") && count < 10 && {
        let lead = number.before(text, 2);
        lead.is_blank() || lead.among(&[":", ",", ";", "and", "or"])
    };
    let numbered = before.is("#") || (count < 10 && before.is("number") && !after.is_plural());
    let abbreviated = before.is(".") && number.before(text, 2).is("no");
    ranked
        || enumerated
        || numbered
        || abbreviated
        || (before.is("[") && after.is("]") && count < 10)
}

/// "One of them", "two caveats", "rounded to 2 decimals", "24/7".
fn is_speech(text: &Text, number: &Number) -> bool {
    let token = &text.tokens[number.at];
    let (before, after) = (number.before(text, 1), number.after(text, 1));
    if token.is("one") && number.tokens.len() == 1 && number.bound != Bound::Under {
        let mut discourse = after.text.clone();
        discourse.push('s');
        let alone = before.is_blank() && after.is_blank();
        let counts =
            before.has(Class::Amount) && !after.among(&["of", "-", "more", "other", "that"]);
        return !(alone || counts) || Classes::of(&discourse).has(Class::Discourse);
    }
    let few = number.amount.count().is_some_and(|count| count < 10);
    let spelled = token.kind == Kind::Word;
    let of_answer =
        (1..=2).any(|steps| number.after(text, steps).has(Class::Discourse)) && after.is_content();
    let precision = before.is("to") && after.among(&["decimal", "decimals", "dp", "significant"]);
    let always = |at: isize| {
        (0..3).all(|step| text.near(number.at, at + step).is(["24", "/", "7"][step as usize]))
    };
    (few && (precision || (spelled && of_answer))) || always(0) || always(-2)
}

/// Whether it repeats a term of the question or a query: its period, limit or filter.
pub fn is_term(text: &Text, number: &Number, index: &Index) -> bool {
    let (given, value) = (&index.given, number.amount.approximate());
    let (before, after) = (number.before(text, 1), number.after(text, 1));
    let unit = number.after(text, 1 + isize::from(after.is("-")));
    let unit = if unit.among(&["full", "complete", "calendar", "whole"]) {
        number.after(text, 2)
    } else {
        unit
    };
    if let Some(length) = seconds(&unit.text).filter(|_| number.amount.unit == Unit::Plain) {
        let span =
            before.has(Class::Period) || after.is("-") || unit.glued || !before.has(Class::Amount);
        if span && given.has_period(value, length) {
            return true;
        }
    }
    let most_rows = index.sheets.iter().map(|sheet| sheet.receipt.rows.len()).max().unwrap_or(0);
    let picked = before.has(Class::Rank)
        || after.has(Class::Rank)
        || before.among(&["limit", "to"]) && number.before(text, 2).has(Class::Partial);
    let within = number.amount.count().is_some_and(|count| count <= most_rows);
    if picked && number.amount.unit == Unit::Plain && (given.ranks.contains(&value) || within) {
        return true;
    }
    let equated = |(words, equal): &(Vec<String>, f64)| {
        let named =
            |steps| words.iter().any(|word| stem(word) == stem(&number.before(text, steps).text));
        *equal == value && (named(1) || (before.among(&["=", "#", "id"]) && named(2)))
    };
    let in_cell = |phrase| index.sheets.iter().any(|sheet| sheet.phrases.contains(&phrase));
    phrases(text, number.at).any(in_cell)
        || given.equalities.iter().any(equated)
        || is_filter(text, number, index)
        || is_factor(text, number, index)
}

/// "Orders over $1,000", where the query compares with 1000.
fn is_filter(text: &Text, number: &Number, index: &Index) -> bool {
    let value = number.amount.approximate();
    let share = if number.amount.unit == Unit::Percent { value / 100.0 } else { value };
    let mut known = index.given.thresholds.iter().chain(&index.given.unplaced);
    let nearby = |class| (-4..=2).any(|steps| text.near(number.at, steps).has(class));
    let bounded = matches!(number.bound, Bound::Over | Bound::Under);
    // "Revenue was over 1,000" is a finding, and "orders that were over 1,000" a filter.
    let relative = text
        .clause(number.at)
        .any(|word| word.among(&["that", "which", "where", "whose", "if", "when"]));
    let before = number.before(text, 1);
    let finding = before.among(&["was", "is", "reached", "totalled", "totaled"]) && !relative;
    ((bounded && !finding) || nearby(Class::Threshold))
        && known.any(|known| [value, share].contains(known))
}

/// "Divided by 10^18", where the query does so.
fn is_factor(text: &Text, number: &Number, index: &Index) -> bool {
    let verb: &Token = number.before(text, 2);
    let scales = number.before(text, 1).is("by")
        && name_words(&verb.text)
            .iter()
            .any(|word| ["divid", "multipli", "scal"].contains(&stem(word).as_str()));
    scales && index.given.literals.contains(&number.amount.approximate())
}

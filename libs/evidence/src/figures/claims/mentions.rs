//! The places where an answer names a row: by a label, a key or a time.

use std::ops::Range;

use crate::figures::sources::Sources;
use crate::figures::text::{Bound, Class, Moment, Number, Text, Token, dates};

#[derive(Clone, Copy, PartialEq)]
pub enum Named {
    Label(usize),
    /// From the first to the last, which are the same for a single date.
    Time(Moment, Moment),
}

pub struct Mention {
    pub tokens: Range<usize>,
    pub named: Named,
}

impl Mention {
    pub fn label(&self) -> Option<usize> {
        let Named::Label(label) = self.named else { return None };
        Some(label)
    }
}

/// Where a label and a date overlap, the longer one is meant.
pub fn find(text: &Text, sources: &Sources) -> Vec<Mention> {
    let mut mentions = Vec::new();
    let mut dates = dates::find(text).into_iter().peekable();
    let mut at = 0;
    while at < text.tokens.len() {
        let date = std::iter::from_fn(|| dates.next_if(|date| date.tokens.start <= at)).last();
        let date = date.map(|date| (Named::Time(date.first, date.last), date.tokens.end));
        let label =
            sources.labels.at(text, at).map(|(label, length)| (Named::Label(label), at + length));
        let longest =
            date.into_iter().chain(label).filter(|(_, end)| *end > at).max_by_key(|(_, end)| *end);
        mentions.extend(longest.map(|(named, end)| Mention { tokens: at..end, named }));
        at = longest.map_or(at + 1, |(_, end)| end);
    }
    mentions
}

/// Sorts the mentions, and makes one of "May to June" or "between May and June".
pub fn join_ranges(text: &Text, mentions: &mut Vec<Mention>) {
    mentions.sort_by_key(|mention| mention.tokens.start);
    mentions.dedup_by(|next, open| {
        let (Named::Time(first, _), Named::Time(_, last)) = (open.named, next.named) else {
            return false;
        };
        let (lead, joint) = (text.near(open.tokens.start, -1), text.near(next.tokens.start, -1));
        let joins = open.tokens.end + 1 == next.tokens.start
            && (joint.has(Class::RANGE) || (joint.is("and") && lead.is("between")));
        if joins {
            (open.tokens.end, open.named) = (next.tokens.end, Named::Time(first, last));
        }
        joins
    });
}

/// A number that names a row: a key such as the 7 of "block 7", an hour or a year.
pub fn numeric(text: &Text, number: &Number, sources: &Sources) -> Option<Mention> {
    let value = number.amount.count().filter(|_| number.tokens.len() == 1)?;
    let nouns = match text.tokens[number.at].cell {
        0 if text.in_table(number.at) => text.headers(number.at).collect(),
        _ => vec![number.before(
            text,
            1 + isize::from(number.before(text, 1).among(&["#", "id", "number", "no"])),
        )],
    };
    let results = sources.results.iter();
    let is_named =
        |stem: &String| nouns.iter().any(|it: &&Token| it.stem == *stem && !it.is_plural());
    let keys = results.clone().flat_map(|result| &result.label_columns);
    let mut keys = keys
        .filter(|it| it.numeric && number.bound == Bound::None && it.stems.iter().any(is_named));
    let key = keys.find_map(|column| sources.labels.key(&value.to_string(), column.id));

    let hour = Moment { hour: u32::try_from(value).ok(), ..Moment::default() };
    let mut times = results.flat_map(|result| result.times.iter().flatten());
    let is_hour = nouns.iter().any(|it| it.is("hour")) && times.any(|it| it.hour == hour.hour);
    let year = || Some(Moment { year: Some(year(text, number, sources)?), ..Moment::default() });
    let time = is_hour.then_some(hour).or_else(year).map(|it| Named::Time(it, it));
    Some(Mention { tokens: number.tokens.clone(), named: key.map(Named::Label).or(time)? })
}

/// Tells "in 2024" from "had 2024 orders".
fn year(text: &Text, number: &Number, sources: &Sources) -> Option<u32> {
    let token = &text.tokens[number.at];
    let year = dates::year(token)?;
    let (before, after) = (number.before(text, 1), number.after(text, 1));
    let is_known = [year - 1, year].iter().any(|it| sources.parameters.years.contains(it));
    let is_year = if text.near(number.at, -1).has(Class::YEAR_LEAD) || after.is("'") {
        true
    } else if text.in_table(number.at) && before.is_blank() && after.is_blank() {
        token.cell == 0 || text.headers(number.at).any(|word| word.has(Class::YEAR_LEAD))
    } else if number.bound != Bound::None || (before.has(Class::AMOUNT) && !after.is(":")) {
        false
    } else {
        let is_linked = before.among(&["of", "for", "from", "to", "than", "vs", "the", "-"]);
        is_known || (is_linked && !after.is_plural()) || (before.is_blank() && after.is(":"))
    };
    is_year.then_some(year)
}

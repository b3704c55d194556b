//! The places where an answer names a row: by a label, a key or a time.

use std::collections::HashSet;
use std::ops::Range;

use crate::evidence::Index;
use crate::text::dates::{self, Date, Moment};
use crate::text::numbers::{Bound, Number};
use crate::text::words::{Class, stem};
use crate::text::{Text, Token};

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
        match self.named {
            Named::Label(label) => Some(label),
            Named::Time(..) => None,
        }
    }
}

/// The dates of "since May" and "from May to June" bound a period, and name no row.
pub fn drop_period_ends(text: &Text, mentions: &mut Vec<Mention>) {
    let before = |mention: &Mention| text.near(mention.tokens.start, -1);
    let mut ends = HashSet::new();
    for pair in mentions.windows(2).filter(|pair| pair[0].tokens.end + 1 == pair[1].tokens.start) {
        let joint = before(&pair[1]);
        if joint.among(&["to", "through", "until"])
            || (joint.is("and") && before(&pair[0]).is("between"))
        {
            ends.extend([pair[0].tokens.start, pair[1].tokens.start]);
        }
    }
    mentions.retain(|mention| {
        let open = before(mention).among(&["since", "after", "before", "until", "through"]);
        mention.label().is_some() || !(open || ends.contains(&mention.tokens.start))
    });
}

pub fn find(text: &Text, dates: Vec<Date>, index: &Index) -> Vec<Mention> {
    let mut mentions = Vec::new();
    let mut dates = dates.into_iter().peekable();
    let mut at = 0;
    while at < text.tokens.len() {
        let mut date = None;
        while let Some(next) = dates.next_if(|date| date.tokens.start <= at) {
            date = Some(next);
        }
        let label = index.labels.at(text, at).map(|(label, length)| (label, at + length));
        let (named, end) = match (label, date.filter(|date| date.tokens.end > at)) {
            (label, Some(date)) if label.is_none_or(|(_, end)| end < date.tokens.end) => {
                (Named::Time(date.moment, date.until.unwrap_or(date.moment)), date.tokens.end)
            }
            (Some((label, end)), _) => (Named::Label(label), end),
            _ => {
                at += 1;
                continue;
            }
        };
        mentions.push(Mention { tokens: at..end, named });
        at = end;
    }
    mentions
}

/// A number that names a row: a year, or a key such as the 7 of "block 7".
pub fn numeric(text: &Text, number: &Number, index: &Index) -> Option<Mention> {
    let named = key(text, number, index).or_else(|| {
        let none = Moment::default();
        let moment = match hour(text, number, index) {
            None => Moment { year: Some(year(text, number, index)?), ..none },
            hour => Moment { hour, ..none },
        };
        Some(Named::Time(moment, moment))
    })?;
    Some(Mention { tokens: number.tokens.clone(), named })
}

fn key(text: &Text, number: &Number, index: &Index) -> Option<Named> {
    let digits = number.amount.count().filter(|_| number.bound == Bound::None)?.to_string();
    let skipped = isize::from(number.before(text, 1).among(&["#", "id", "number", "no"]));
    let words: Vec<&Token> = match text.headers(number.at) {
        Some([header, _]) if text.tokens[number.at].cell == 0 => header.iter().collect(),
        _ => vec![number.before(text, 1 + skipped)],
    };
    let stems: Vec<_> =
        words.iter().filter(|word| !word.is_plural()).map(|w| stem(&w.text)).collect();
    let axes = index.sheets.iter().flat_map(|sheet| &sheet.axes).filter(|axis| axis.numeric);
    let mut named = axes.filter(|axis| axis.stems.iter().any(|word| stems.contains(word)));
    named.find_map(|axis| index.labels.key(&digits, axis.id)).map(Named::Label)
}

fn year(text: &Text, number: &Number, index: &Index) -> Option<u32> {
    let year = dates::year(&text.tokens[number.at]).filter(|_| number.tokens.len() == 1)?;
    number.amount.count()?;
    let (before, after) = (number.before(text, 1), number.after(text, 1));
    let known = [year - 1, year].iter().any(|year| index.given.years.contains(year));
    let dated = match text.headers(number.at) {
        _ if text.near(number.at, -1).has(Class::YearLead) || after.is("'") => true,
        Some([header, _]) if before.is_blank() && after.is_blank() => {
            text.tokens[number.at].cell == 0 || header.iter().any(|word| word.has(Class::YearLead))
        }
        _ if number.bound != Bound::None || before.has(Class::Amount) && !after.is(":") => false,
        _ if before.among(&["of", "for", "from", "to", "than", "vs", "the", "–", "-"]) => {
            known || !after.is_plural()
        }
        _ => known || (after.is(":") && before.is_blank()),
    };
    dated.then_some(year)
}

fn hour(text: &Text, number: &Number, index: &Index) -> Option<u32> {
    let token = &text.tokens[number.at];
    let header =
        text.headers(number.at).filter(|_| token.cell == 0).map_or(&[][..], |[header, _]| header);
    let named = number.before(text, 1).is("hour") || header.iter().any(|word| word.is("hour"));
    let hour = token.integer().filter(|_| named && number.tokens.len() == 1)?;
    let mut times = index.sheets.iter().flat_map(|sheet| sheet.times.iter().flatten());
    times.any(|time| time.hour == Some(hour)).then_some(hour)
}

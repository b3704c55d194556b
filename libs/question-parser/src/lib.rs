//! Internal: reads plain questions as metric queries, with no model and no I/O.
//!
//! A question is read once for each table that it could be about. [`lattice`] lists what each
//! stretch of words could mean there, [`draft`] gathers one choice of meanings into clauses, and
//! [`query`] makes the query or refuses. [`decide`] takes the plainest reading if it has no rival.

mod decide;
mod decline;
mod draft;
mod explain;
mod lattice;
mod lookup;
mod mention;
mod number;
mod padding;
mod period;
mod query;
mod ranking;
mod reader;
mod rephrase;
mod reply;
mod rivals;
mod several;
mod suggest;
#[cfg(test)]
mod tests;
mod text;
mod typed;
mod values;
mod vocabulary;
mod words;

use jiff::ZonedDateTime;
use plumbline_context::Settings;
use plumbline_proto::{Exchange, MetricQuery, Period, Row, ValueLookup, cell};

pub use self::explain::{Explanation, Matched, explain};
pub use self::vocabulary::Vocabulary;

/// A question, and who asks it when.
#[derive(Clone, Debug)]
pub struct Question<'a> {
    pub text: &'a str,
    /// In the asker's time zone.
    pub now: ZonedDateTime,
    /// The domains that the caller may ask.
    pub domains: &'a [String],
    /// The domain that the asker chose. It settles a word that means something in several.
    pub prefer: Option<&'a str>,
    pub previous: Option<&'a Previous>,
}

/// The conversation's last exchange.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Previous {
    pub question: String,
    /// What answered it.
    pub parts: Vec<Part>,
    /// What was offered, if it got a question back.
    pub choices: Vec<String>,
}

impl From<&Exchange> for Previous {
    fn from(exchange: &Exchange) -> Self {
        let parts = exchange.parts.iter().filter_map(|part| {
            Some(Part { domain: part.domain.clone(), query: part.query.clone()? })
        });
        Self {
            question: exchange.question.clone(),
            parts: parts.collect(),
            choices: exchange.choices.clone(),
        }
    }
}

/// One query, with metrics named `db.table.name`, and the domain that runs it.
#[derive(Clone, Debug, PartialEq)]
pub struct Part {
    pub domain: String,
    pub query: MetricQuery,
}

/// A search of the data for values, and the domain that runs it.
#[derive(Clone, Debug, PartialEq)]
pub struct Lookup {
    pub domain: String,
    pub lookup: ValueLookup,
}

/// A lookup and all of its result.
#[derive(Clone, Debug, PartialEq)]
pub struct Found {
    pub lookup: ValueLookup,
    pub matches: Vec<Match>,
}

impl Found {
    /// A lookup that found nothing, or was not made.
    pub fn nothing(lookup: ValueLookup) -> Self {
        Self { lookup, matches: Vec::new() }
    }

    /// From a lookup's receipt, unless it failed.
    pub fn from_receipt(receipt: &plumbline_proto::Receipt) -> Option<Self> {
        match receipt.call.as_ref().filter(|_| receipt.error.is_none())?.kind.as_ref()? {
            plumbline_proto::source_call::Kind::Lookup(lookup) => {
                Some(Self::from_rows(lookup.clone(), &receipt.rows))
            }
            _ => None,
        }
    }

    /// From a receipt's rows, whose columns are the dimension, the phrase, the value and the match.
    pub fn from_rows(lookup: ValueLookup, rows: &[Row]) -> Self {
        let matches = rows.iter().filter_map(|row| {
            let text = |column| cell(row, column).map(str::to_owned);
            let near = cell(row, 3) == Some("near");
            Some(Match { dimension: text(0)?, phrase: text(1)?, value: text(2)?, near })
        });
        Self { lookup, matches: matches.collect() }
    }
}

/// A phrase that a dimension holds, and the value as stored.
#[derive(Clone, Debug, PartialEq)]
pub struct Match {
    pub dimension: String,
    pub phrase: String,
    pub value: String,
    /// The phrase may be a misspelling of the value. It is only ever suggested.
    pub near: bool,
}

/// What a question came to.
#[derive(Clone, Debug, PartialEq)]
pub enum Reading {
    /// Every word is accounted for.
    Resolved(Vec<Part>),
    /// Run these, then read again with all that has been found.
    NeedsValues(Vec<Lookup>),
    /// Ask back. Each choice is a whole question that resolves.
    Ambiguous { domain: String, question: String, choices: Vec<String> },
    /// Not for this path. A suggestion is a nearby question that resolves.
    Unread {
        domain: Option<String>,
        leftover: Vec<String>,
        reason: String,
        suggestion: Option<String>,
    },
}

/// Reads a question, given the results of the lookups asked for so far.
pub fn read(vocabulary: &Vocabulary, question: &Question, found: &[Found]) -> Reading {
    match reader::Reader::new(vocabulary, &reply::settle(question), found) {
        Some(reader) => decide::decide(&reader),
        None => decline::too_long(),
    }
}

/// Reads a text that is one period and nothing else. All time has two empty ends.
pub fn read_period(text: &str, now: &ZonedDateTime, settings: &Settings) -> Result<Period, String> {
    let unknown = "That isn't a period. Write one like `last month`, `Q2 2025`, `since March` or \
                   `2025-03-01 to 2025-03-15`.";
    let tokens = reader::tokens_of(text).ok_or(unknown)?;
    let clock = period::Clock::new(now, settings);
    if clock.year_start.is_none() && tokens.iter().any(period::is_fiscal) {
        return Err(decline::NO_FISCAL_YEAR.to_owned());
    }
    let lead = words::roles(&tokens).find(|(_, role)| *role == words::Role::In);
    let whole = |skip: usize| {
        period::leading(&tokens[skip..], clock).filter(|(length, _)| skip + length == tokens.len())
    };
    let (_, meanings) = whole(0).or_else(|| whole(lead?.0)).ok_or(unknown)?;
    let spans: Vec<_> = meanings.iter().filter_map(period::When::span).collect();
    match spans[..] {
        [] => Err(unknown.to_owned()),
        [only] => Ok(clock.period(only).unwrap_or_default()),
        _ => {
            let meanings: Vec<_> = spans.iter().map(|span| span.words(clock, "")).collect();
            Err(format!("That period has several meanings. Write one: {}.", meanings.join(", or ")))
        }
    }
}

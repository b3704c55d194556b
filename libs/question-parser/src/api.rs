//! What the parser is given, and what it returns.

use jiff::ZonedDateTime;
use plumbline_proto::{Exchange, MetricQuery, Row, ValueLookup, cell};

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
        /// Where there is no suggestion: the question with its spelling corrected, which may still
        /// need a lookup or a question back, or else examples of what can be asked.
        others: Vec<String>,
    },
}

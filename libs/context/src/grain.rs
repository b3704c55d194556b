//! The unit of time that a term such as DAU is counted over.

use plumbline_language::{self as language, stem};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The unit of time that a term is counted over.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum TermGrain {
    Hour,
    Day,
    Week,
    Month,
    Quarter,
    Year,
}

/// Each grain with its name, its adverb and its abbreviation for active users.
const WORDS: [(TermGrain, &str, &str, Option<&str>); 6] = [
    (TermGrain::Hour, "hour", "hourly", None),
    (TermGrain::Day, "day", "daily", Some("dau")),
    (TermGrain::Week, "week", "weekly", Some("wau")),
    (TermGrain::Month, "month", "monthly", Some("mau")),
    (TermGrain::Quarter, "quarter", "quarterly", Some("qau")),
    (TermGrain::Year, "year", "yearly", Some("yau")),
];

/// A phrase with one of these is a figure computed from the counts, such as "average DAU".
const SUMMARIES: [&str; 7] = ["average", "mean", "median", "peak", "maximum", "per", "ratio"];

impl TermGrain {
    /// The grain that a phrase plainly implies, as "DAU" and "weekly active teams" do. "Monthly
    /// recurring revenue" is a level, and implies none.
    pub fn implied_by(phrase: &str) -> Option<Self> {
        let words: Vec<_> = language::words(phrase).map(|word| stem::noun(&word)).collect();
        let counts_distinct = |at: usize| {
            words[at..].iter().any(|word| matches!(&**word, "active" | "unique" | "distinct"))
        };
        let mut grains = WORDS.iter().filter(|(_, _, adverb, short)| {
            words
                .iter()
                .enumerate()
                .any(|(at, word)| Some(&**word) == *short || word == adverb && counts_distinct(at))
        });
        let (grain, ..) = grains.next()?;
        let is_summary = words.iter().any(|word| SUMMARIES.contains(&&**word));
        (grains.next().is_none() && !is_summary).then_some(*grain)
    }

    /// As a file spells it.
    pub fn name(self) -> &'static str {
        WORDS[self as usize].1
    }
}

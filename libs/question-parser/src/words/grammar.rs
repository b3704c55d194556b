//! The roles that the phrases of `data/grammar.txt` play.

use std::sync::LazyLock;

use plumbline_language::date::Unit;
use plumbline_proto::{Comparison, Grain};

use super::phrases::{Phrases, entries};
use super::token::Token;

/// A word that says how rows are combined.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Aggregate {
    Total,
    Count,
    Amount,
    Distinct,
    Average,
    Median,
    Maximum,
    Minimum,
    Percentile(u8),
}

impl Aggregate {
    /// Whether it asks for a typical or an extreme value, rather than for all together.
    pub fn is_statistic(self) -> bool {
        !matches!(self, Self::Total | Self::Count | Self::Amount | Self::Distinct)
    }
}

/// "Rolling 30-day" or "7-day moving average".
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Window {
    pub count: u32,
    pub unit: Grain,
    pub averages: bool,
}

/// Superlatives differ in what they may stand before: "most visits" counts, "largest visit" doesn't.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Superlative {
    Top,
    Most,
    Highest,
    Largest,
    Best,
    /// Ranks by the number of rows, with no metric named.
    Commonest,
}

/// The part that a phrase plays. Each that has no number in it is a section of `data/grammar.txt`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Opening,
    Filler,
    Overall,
    Show,
    Article,
    Indefinite,
    Be,
    Verb,
    In,
    With,
    From,
    To,
    Whole,
    By,
    Per,
    Breakdown,
    Apart,
    And,
    Or,
    Comma,
    Versus,
    Compare,
    Between,
    Exclude,
    Only,
    Which,
    How,
    Rank {
        kind: Superlative,
        ascending: bool,
    },
    Sort,
    Sorted,
    InOrder,
    /// Said of something lasting, such as a customer, at its start.
    Begun,
    Direction {
        ascending: bool,
    },
    Aggregate(Aggregate),
    Bound(Comparison),
    BoundAfter(Comparison),
    Share,
    OfTotal,
    Change,
    Growth,
    Movement,
    Why,
    /// The "more" of "more orders in May than in April".
    Comparative,
    Than,
    Trend,
    Cumulative,
    Rolling(Window),
    /// The start of "ratio of refunds to revenue".
    Ratio,
    List,
    Rows,
    Behind,
    Latest,
    Current,
    Again,
    About,
    Also,
    That,
    TimeUnit(Grain),
    Every(Grain),
    Over(Grain),
}

/// The grain that a word such as "months" names.
pub fn grain(word: &str) -> Option<Grain> {
    Some(match Unit::named(word)? {
        Unit::Second => return None,
        Unit::Minute => Grain::Minute,
        Unit::Hour => Grain::Hour,
        Unit::Day => Grain::Day,
        Unit::Week => Grain::Week,
        Unit::Month => Grain::Month,
        Unit::Quarter => Grain::Quarter,
        Unit::Year => Grain::Year,
    })
}

/// The word for a unit of time, as in "by month".
pub fn unit_name(grain: Grain) -> String {
    format!("{grain:?}").to_lowercase()
}

impl Role {
    fn named(section: &str) -> Option<Self> {
        let rank = |kind, ascending| Self::Rank { kind, ascending };
        Some(match section {
            "opening" => Self::Opening,
            "filler" => Self::Filler,
            "overall" => Self::Overall,
            "show" => Self::Show,
            "article" => Self::Article,
            "indefinite" => Self::Indefinite,
            "be" => Self::Be,
            "verb" => Self::Verb,
            "in" => Self::In,
            "with" => Self::With,
            "from" => Self::From,
            "to" => Self::To,
            "whole" => Self::Whole,
            "by" => Self::By,
            "per" => Self::Per,
            "breakdown" => Self::Breakdown,
            "apart" => Self::Apart,
            "and" => Self::And,
            "or" => Self::Or,
            "versus" => Self::Versus,
            "compare" => Self::Compare,
            "between" => Self::Between,
            "exclude" => Self::Exclude,
            "only" => Self::Only,
            "which" => Self::Which,
            "how" => Self::How,
            "top" | "bottom" => rank(Superlative::Top, section == "bottom"),
            "most" | "fewest" => rank(Superlative::Most, section == "fewest"),
            "highest" | "lowest" => rank(Superlative::Highest, section == "lowest"),
            "largest" | "smallest" => rank(Superlative::Largest, section == "smallest"),
            "best" | "worst" => rank(Superlative::Best, section == "worst"),
            "commonest" | "rarest" => rank(Superlative::Commonest, section == "rarest"),
            "sort" => Self::Sort,
            "in order" => Self::InOrder,
            "begun" => Self::Begun,
            "sorted" => Self::Sorted,
            "ascending" | "descending" => Self::Direction { ascending: section == "ascending" },
            "total" => Self::Aggregate(Aggregate::Total),
            "count" => Self::Aggregate(Aggregate::Count),
            "amount" => Self::Aggregate(Aggregate::Amount),
            "distinct" => Self::Aggregate(Aggregate::Distinct),
            "average" => Self::Aggregate(Aggregate::Average),
            "median" => Self::Aggregate(Aggregate::Median),
            "maximum" => Self::Aggregate(Aggregate::Maximum),
            "minimum" => Self::Aggregate(Aggregate::Minimum),
            "greater" => Self::Bound(Comparison::Greater),
            "at least" => Self::Bound(Comparison::AtLeast),
            "less" => Self::Bound(Comparison::Less),
            "at most" => Self::Bound(Comparison::AtMost),
            "exactly" => Self::Bound(Comparison::Equal),
            "or more" => Self::BoundAfter(Comparison::AtLeast),
            "or less" => Self::BoundAfter(Comparison::AtMost),
            "share" => Self::Share,
            "of total" => Self::OfTotal,
            "change" => Self::Change,
            "growth" => Self::Growth,
            "movement" => Self::Movement,
            "why" => Self::Why,
            "comparative" => Self::Comparative,
            "than" => Self::Than,
            "trend" => Self::Trend,
            "cumulative" => Self::Cumulative,
            "ratio" => Self::Ratio,
            "list" => Self::List,
            "rows" => Self::Rows,
            "behind" => Self::Behind,
            "latest" => Self::Latest,
            "current" => Self::Current,
            "again" => Self::Again,
            "about" => Self::About,
            "also" => Self::Also,
            "that" => Self::That,
            _ => match section.split_once(' ') {
                Some(("every", unit)) => Self::Every(grain(unit)?),
                Some(("over", unit)) => Self::Over(grain(unit)?),
                _ => Self::TimeUnit(grain(section)?),
            },
        })
    }

    /// Whether the word can be left out with no change of meaning.
    pub fn is_ignorable(self) -> bool {
        use Role::*;
        matches!(self, Opening | Filler | Overall | Show | Article | Indefinite | Be | Verb)
    }

    /// Whether the word only stands between those that carry the meaning.
    pub fn is_link(self) -> bool {
        self.is_ignorable() || self.is_preposition() || self.is_connector()
    }

    pub fn is_article(self) -> bool {
        matches!(self, Self::Article | Self::Indefinite)
    }

    pub fn is_connector(self) -> bool {
        matches!(self, Self::And | Self::Or | Self::Comma | Self::Versus)
    }

    pub fn is_preposition(self) -> bool {
        matches!(self, Self::In | Self::With | Self::From | Self::To | Self::Whole)
    }
}

const GRAMMAR_FILE: &str = include_str!("../../data/grammar.txt");

/// Panics at first use if a section has no role.
pub(super) static GRAMMAR: LazyLock<Phrases<Role>> = LazyLock::new(|| {
    let mut phrases = Phrases::default();
    phrases.insert(",", Role::Comma);
    for (section, phrase) in entries(GRAMMAR_FILE) {
        let role = Role::named(section);
        phrases.insert(phrase, role.unwrap_or_else(|| panic!("[{section}] is no `Role`")));
    }
    phrases
});

/// The longest phrase of the grammar with which the tokens begin: its length, with each role.
pub fn roles(tokens: &[Token]) -> impl Iterator<Item = (usize, Role)> + '_ {
    let longest = GRAMMAR.starting(tokens).map(|(length, _)| length).max();
    GRAMMAR.starting(tokens).filter(move |(length, _)| Some(*length) == longest)
}

/// Whether the tokens are exactly one phrase of the grammar.
pub fn is_grammar(tokens: &[Token]) -> bool {
    roles(tokens).any(|(length, _)| length == tokens.len())
}

/// Every phrase of the grammar that may be ignored.
#[cfg(test)]
pub fn ignorable_phrases() -> Vec<&'static str> {
    let is_ignorable = |section| Role::named(section).is_some_and(Role::is_ignorable);
    let entries = entries(GRAMMAR_FILE).into_iter();
    entries.filter(|(section, _)| is_ignorable(section)).map(|(_, phrase)| phrase).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::words::tokenize;

    #[test]
    fn every_phrase_of_the_grammar_can_be_typed() {
        for (_, phrase) in entries(GRAMMAR_FILE) {
            assert!(is_grammar(&tokenize(phrase)), "{phrase}");
        }
    }
}

//! The word lists under `data/`, and the parts that the grammar's phrases play.

use std::sync::LazyLock;

// The keys are fixed, so no user can choose ones that collide.
use foldhash::{HashMap, HashMapExt};
use plumbline_proto::{Comparison, Grain};

use crate::text::{Token, root};

/// Grains in the order of the `time units` list.
pub const GRAINS: [Grain; 7] = [
    Grain::Minute,
    Grain::Hour,
    Grain::Day,
    Grain::Week,
    Grain::Month,
    Grain::Quarter,
    Grain::Year,
];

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

/// The part that a phrase plays. Each is a section of `data/grammar.txt`.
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

impl Role {
    fn named(section: &str) -> Option<Self> {
        let rank = |kind, ascending| Self::Rank { kind, ascending };
        let grain = |word| position("time units", word).and_then(|at| GRAINS.get(at).copied());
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
    pub fn is_padding(self) -> bool {
        use Role::*;
        matches!(self, Opening | Filler | Overall | Show | Article | Indefinite | Be | Verb)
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

/// Phrases by their first word, each with what it stands for.
type Phrases<T> = HashMap<&'static str, Vec<(Vec<&'static str>, T)>>;

#[derive(Default)]
struct List {
    usual: Vec<&'static str>,
    phrases: Phrases<usize>,
}

static LISTS: LazyLock<HashMap<&'static str, List>> = LazyLock::new(|| {
    let mut lists = HashMap::<_, List>::new();
    let files = [include_str!("../data/calendar.txt"), include_str!("../data/lists.txt")];
    for (section, entry) in files.into_iter().flat_map(entries) {
        let list = lists.entry(section).or_default();
        for spelling in entry.split('|') {
            insert(&mut list.phrases, spelling, list.usual.len());
        }
        list.usual.extend(entry.split('|').next());
    }
    lists
});

const GRAMMAR_FILE: &str = include_str!("../data/grammar.txt");

static GRAMMAR: LazyLock<Phrases<Role>> = LazyLock::new(|| {
    let mut phrases = Phrases::new();
    insert(&mut phrases, ",", Role::Comma);
    for (section, phrase) in entries(GRAMMAR_FILE) {
        if let Some(role) = Role::named(section) {
            insert(&mut phrases, phrase, role);
        }
    }
    phrases
});

fn entries(file: &'static str) -> Vec<(&'static str, &'static str)> {
    let mut section = "";
    let mut entries = Vec::new();
    for line in file.lines().filter(|line| !line.is_empty() && !line.starts_with('#')) {
        match line.strip_prefix('[').and_then(|line| line.strip_suffix(']')) {
            Some(name) => section = name,
            None => entries.extend(line.split(", ").map(|entry| (section, entry))),
        }
    }
    entries
}

fn insert<T>(phrases: &mut Phrases<T>, phrase: &'static str, meaning: T) {
    let words: Vec<_> = phrase.split(' ').collect();
    phrases.entry(words[0]).or_default().push((words, meaning));
}

fn starting<'a, T: Copy>(
    phrases: &'static Phrases<T>,
    tokens: &'a [Token],
) -> impl Iterator<Item = (usize, T)> + 'a {
    let candidates = tokens.first().and_then(|first| phrases.get(first.word.as_str()));
    candidates.into_iter().flatten().filter_map(|(words, meaning)| {
        let typed = tokens.get(..words.len())?;
        let same =
            typed.iter().zip(words).all(|(token, word)| !token.quoted && token.word == *word);
        same.then_some((words.len(), *meaning))
    })
}

/// The longest phrase of the grammar with which the tokens begin: its length, with each role.
pub fn roles(tokens: &[Token]) -> impl Iterator<Item = (usize, Role)> + '_ {
    let longest = starting(&GRAMMAR, tokens).map(|(length, _)| length).max();
    starting(&GRAMMAR, tokens).filter(move |(length, _)| Some(*length) == longest)
}

/// Whether the tokens are exactly one phrase of the grammar.
pub fn is_grammar(tokens: &[Token]) -> bool {
    roles(tokens).any(|(length, _)| length == tokens.len())
}

/// The longest entry of a list with which the tokens begin: its length and position.
pub fn leading(list: &str, tokens: &[Token]) -> Option<(usize, usize)> {
    starting(&LISTS.get(list)?.phrases, tokens).max_by_key(|(length, _)| *length)
}

/// The position in a list of the entry spelt as one word.
pub fn position(list: &str, word: &str) -> Option<usize> {
    let phrases = LISTS.get(list)?.phrases.get(word)?;
    phrases.iter().find(|(words, _)| words.len() == 1).map(|(_, position)| *position)
}

pub fn has(list: &str, word: &str) -> bool {
    position(list, word).is_some()
}

/// Whether a list has a word with this root.
pub fn has_root(list: &str, wanted: &str) -> bool {
    static ROOTS: LazyLock<HashMap<&str, Vec<String>>> = LazyLock::new(|| {
        let roots = |list: &List| list.usual.iter().map(|word| root(word)).collect();
        LISTS.iter().map(|(name, list)| (*name, roots(list))).collect()
    });
    ROOTS.get(list).is_some_and(|roots| roots.iter().any(|root| root == wanted))
}

/// Every phrase of the grammar that may be passed over.
#[cfg(test)]
pub fn padding() -> Vec<&'static str> {
    let is_padding = |section| Role::named(section).is_some_and(Role::is_padding);
    let entries = entries(GRAMMAR_FILE).into_iter();
    entries.filter(|(section, _)| is_padding(section)).map(|(_, phrase)| phrase).collect()
}

/// The usual spelling of each entry of a list.
pub fn usual(list: &str) -> &'static [&'static str] {
    LISTS.get(list).map_or(&[], |list| &list.usual)
}

/// The usual spelling of a word of a list.
pub fn respell(list: &str, word: &str) -> Option<&'static str> {
    usual(list).get(position(list, word)?).copied()
}

/// The unit of money or measure with which the tokens begin: its length and usual spelling.
pub fn unit(tokens: &[Token]) -> Option<(usize, &'static str)> {
    ["currencies", "measures"].into_iter().find_map(|list| {
        let (length, position) = leading(list, tokens)?;
        Some((length, *usual(list).get(position)?))
    })
}

/// Whether a word changes a question's meaning in a way that the grammar can't express.
pub fn is_stop(word: &str) -> bool {
    ["negations", "forecasts", "definitions", "qualifiers"].iter().any(|list| has(list, word))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::tokenize;

    #[test]
    fn every_phrase_of_the_grammar_can_be_typed_and_has_a_role() {
        for (section, phrase) in entries(GRAMMAR_FILE) {
            assert!(Role::named(section).is_some(), "[{section}]");
            assert!(is_grammar(&tokenize(phrase)), "{phrase}");
        }
    }
}

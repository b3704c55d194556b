//! Splits a question into words, and knows the general ones.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use plumbline_language::date::Unit;
use plumbline_language::{number, stem};

use crate::tools::Spec;

static LISTS: LazyLock<BTreeMap<&str, Vec<&str>>> = LazyLock::new(|| {
    let mut lists: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for (name, words) in include_str!("words.txt").lines().filter_map(|l| l.split_once(": ")) {
        lists.entry(name).or_default().extend(words.split_whitespace());
    }
    lists
});

/// The lists whose words are still ordinary ones.
const MAY_BE_NAMES: [&str; 9] = [
    "accounts",
    "bounding",
    "excluding",
    "states",
    "pointed",
    "names",
    "amounts",
    "acting",
    "removing",
];

static GENERAL: LazyLock<BTreeSet<String>> = LazyLock::new(|| {
    let lines = include_str!("general.txt").lines().filter(|line| !line.starts_with('#'));
    lines.flat_map(str::split_whitespace).map(stem::verb).collect()
});

/// A word's stem, or that of the word for which words.txt says that it stands.
pub(super) fn root(word: &str) -> String {
    static SAME: LazyLock<BTreeMap<String, String>> = LazyLock::new(|| {
        let groups = LISTS["same"].iter().filter_map(|group| group.split_once('='));
        groups
            .flat_map(|(usual, others)| {
                others.split(',').map(|it| (stem::noun(it), stem::noun(usual)))
            })
            .collect()
    });
    let own = stem::noun(word);
    SAME.get(&own).cloned().unwrap_or(own)
}

pub(super) fn is_listed(list: &str, word: &str) -> bool {
    LISTS.get(list).is_some_and(|words| words.contains(&word))
}

#[derive(Clone, Debug)]
pub(super) struct Word {
    /// As it was typed, without quotes.
    pub text: String,
    pub lower: String,
    pub stem: String,
    pub number: Option<f64>,
    /// It is in quotes or contains `_` or `.`, so it is a name and not an ordinary word.
    pub is_name: bool,
    /// It ended in `'s`.
    pub is_owner: bool,
}

impl Word {
    fn new(text: &str, quoted: bool) -> Self {
        let lower = text.to_lowercase();
        let is_decimal = text.starts_with(|c: char| c.is_ascii_digit())
            && text.chars().all(|c| c.is_ascii_digit() || c == '.');
        let number = text.parse().ok().filter(|_| is_decimal && !quoted);
        let is_name = quoted || (number.is_none() && text.contains(['_', '.']));
        Self { text: text.to_owned(), stem: root(&lower), lower, number, is_name, is_owner: false }
    }

    /// Whether the word is in that list of words.txt.
    pub fn is(&self, list: &str) -> bool {
        !self.is_name && is_listed(list, &self.lower)
    }

    pub fn is_form_of(&self, other: &str) -> bool {
        self.stem == root(other) || stem::verb(&self.lower) == stem::verb(other)
    }

    pub fn is_general(&self) -> bool {
        !self.is_name && GENERAL.contains(&stem::verb(&self.lower.replace('\'', "")))
    }

    /// Whether it is a plain word that no list holds.
    pub fn is_ordinary(&self) -> bool {
        self.number.is_none()
            && self.unit().is_none()
            && self.text.chars().all(char::is_alphanumeric)
            && !LISTS.keys().any(|list| !MAY_BE_NAMES.contains(list) && self.is(list))
    }

    pub fn unit(&self) -> Option<Unit> {
        unit(&self.lower).filter(|_| !self.is_name)
    }

    /// Whether it looks like `db.table`, and is no system table.
    pub fn is_table(&self) -> bool {
        self.is_name && self.text.contains('.') && !self.lower.starts_with("system.")
    }

    /// Whether it is ClickHouse's own name for an error, or for something that the tool reads.
    pub fn is_term_of(&self, spec: &Spec) -> bool {
        let lines = spec.sql.iter().flat_map(|sql| &sql.lines);
        let mut names =
            lines.flat_map(|it| it.text.split(|c: char| !c.is_alphanumeric() && c != '_'));
        self.is_error() || names.any(|it| it == self.text.trim_start_matches("system."))
    }

    pub fn is_error(&self) -> bool {
        self.text.contains('_') && self.text.chars().all(|c| c.is_ascii_uppercase() || c == '_')
    }

    /// Whether it names a time, as "yesterday" does, and "hours" after "3" or "last".
    pub fn is_time(&self, before: Option<&Word>) -> bool {
        let is_counted = before.is_some_and(|it| it.number.is_some() || it.is("rolling"));
        self.is("times") || (is_counted && (self.unit().is_some() || self.is("long")))
    }

    pub fn is_superlative(&self) -> bool {
        !self.is_name && self.lower.len() > 5 && self.lower.ends_with("est")
    }
}

/// The units of time that have a fixed length. Of a server, "5m" is five minutes.
fn unit(word: &str) -> Option<Unit> {
    let unit = if word == "m" { Some(Unit::Minute) } else { Unit::named(word) };
    unit.filter(|unit| (Unit::Minute..=Unit::Week).contains(unit))
}

/// Splits at spaces rather than into tokens, since a table's or user's name must be kept exactly as
/// typed. Any symbol that isn't plain punctuation stays in its word, which no phrase then knows.
pub(super) fn split(question: &str) -> Vec<Word> {
    let mut words = Vec::new();
    for piece in question
        .replace('’', "'")
        .replace("couple of", "two")
        .replace("w/o", "without")
        .split_whitespace()
    {
        let piece = piece.trim_end_matches(['?', '!', '.', ',', ':', ';']);
        let quoted = ['`', '"', '\''].iter().find_map(|&q| piece.strip_prefix(q)?.strip_suffix(q));
        if let Some(name) = quoted {
            words.push(Word::new(name, true));
            continue;
        }
        let is_owner = piece.ends_with("'s");
        let piece = piece.strip_suffix("'s").unwrap_or(piece).replace("n't", "nt");
        let joined = piece.split('-').all(|p| !p.is_empty() && p.chars().all(char::is_alphabetic));
        let parts: Vec<_> = if joined { piece.split('-').collect() } else { measure(&piece) };
        words.extend(
            parts
                .into_iter()
                .filter(|p| !p.is_empty())
                .map(|p| Word { is_owner, ..Word::new(p, false) }),
        );
    }
    join_numbers(&words)
}

/// Takes out each run of words that words.txt lists as a courtesy.
pub(super) fn without_courtesies(mut words: Vec<Word>) -> Vec<Word> {
    if words.first().is_some_and(|word| word.is("greeting")) {
        words.remove(0);
    }
    for courtesy in LISTS.get("courtesies").into_iter().flatten() {
        let length = courtesy.split('+').count();
        let is_it = |run: &[Word]| {
            run.iter().all(|it| !it.is_name)
                && run.iter().map(|it| &*it.lower).eq(courtesy.split('+'))
        };
        if let Some(at) = words.windows(length).position(is_it) {
            words.drain(at..at + length);
        }
    }
    words
}

/// Splits `24h` into its number and its unit.
fn measure(piece: &str) -> Vec<&str> {
    let (digits, rest) = piece.split_at(piece.bytes().take_while(u8::is_ascii_digit).count());
    match rest {
        "%" if !digits.is_empty() => vec![digits, "percent"],
        _ if unit(rest).is_some() || rest == "s" => vec![digits, rest],
        _ => vec![piece],
    }
}

/// Reads the numbers in words, and makes one word of "twenty four".
fn join_numbers(words: &[Word]) -> Vec<Word> {
    let plain = Vec::from_iter(words.iter().map(|it| if it.is_name { "" } else { &*it.lower }));
    let (mut joined, mut at) = (Vec::new(), 0);
    while let Some(word) = words.get(at) {
        let spelled =
            number::under_a_hundred(plain[at]).and_then(|_| number::leading(&plain[at..]));
        let spelled = spelled.filter(|(_, number)| !number.abbreviated);
        let (length, number) = spelled.map_or((1, word.number), |(length, number)| {
            (length, number.value.to_plain_string().parse().ok())
        });
        joined.push(Word { number, ..word.clone() });
        at += length;
    }
    joined
}

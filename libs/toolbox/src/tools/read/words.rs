//! Splits a question into words, and knows the general ones.

use std::collections::BTreeMap;
use std::sync::LazyLock;

static LISTS: LazyLock<BTreeMap<&str, Vec<&str>>> = LazyLock::new(|| {
    let mut lists: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for (name, words) in include_str!("words.txt").lines().filter_map(|l| l.split_once(": ")) {
        lists.entry(name).or_default().extend(words.split_whitespace());
    }
    lists
});

#[derive(Clone, Debug)]
pub(super) struct Word {
    /// As it was typed, without quotes.
    pub text: String,
    pub lower: String,
    pub stem: String,
    pub number: Option<f64>,
    /// It is in quotes or holds `_` or `.`, so it is no ordinary word.
    pub is_name: bool,
}

impl Word {
    fn new(text: &str, quoted: bool) -> Self {
        let lower = text.to_lowercase();
        let is_decimal = text.starts_with(|c: char| c.is_ascii_digit())
            && text.chars().all(|c| c.is_ascii_digit() || c == '.');
        let spelled = position("numbers", &lower).or(position("tens", &lower).map(|n| n * 10 + 20));
        let number = if is_decimal { text.parse().ok() } else { spelled.map(|n| n as f64) };
        let number = number.filter(|_| !quoted);
        let is_name = quoted || (number.is_none() && text.contains(['_', '.']));
        Self { text: text.to_owned(), stem: stem(&lower), lower, number, is_name }
    }

    /// Whether the word is in that list of words.txt.
    pub fn is(&self, list: &str) -> bool {
        !self.is_name && position(list, &self.lower).is_some()
    }

    /// Whether it is a plain word that no list holds.
    pub fn is_ordinary(&self) -> bool {
        self.number.is_none()
            && self.text.chars().all(char::is_alphanumeric)
            && !LISTS.keys().any(|list| *list != "states" && *list != "pointed" && self.is(list))
    }

    pub fn is_superlative(&self) -> bool {
        !self.is_name && self.lower.len() > 5 && self.lower.ends_with("est")
    }
}

fn position(list: &str, word: &str) -> Option<usize> {
    LISTS.get(list)?.iter().position(|listed| *listed == word)
}

/// Any symbol that isn't plain punctuation stays in its word, which no phrase then knows.
pub(super) fn split(question: &str) -> Vec<Word> {
    let mut words = Vec::new();
    for piece in question.replace('’', "'").split_whitespace() {
        let piece = piece.trim_end_matches(['?', '!', '.', ',', ':', ';']);
        let quoted = ['`', '"', '\''].iter().find_map(|&q| piece.strip_prefix(q)?.strip_suffix(q));
        if let Some(name) = quoted {
            words.push(Word::new(name, true));
            continue;
        }
        let piece = piece.strip_suffix("'s").unwrap_or(piece).replace("n't", "nt");
        let joined = piece.split('-').all(|p| !p.is_empty() && p.chars().all(char::is_alphabetic));
        let parts: Vec<_> = if joined { piece.split('-').collect() } else { measure(&piece) };
        words.extend(parts.into_iter().filter(|p| !p.is_empty()).map(|p| Word::new(p, false)));
    }
    join_numbers(words)
}

/// Parts `24h` into its number and its unit.
fn measure(piece: &str) -> Vec<&str> {
    let unit = piece.trim_start_matches(|c: char| c.is_ascii_digit());
    let is_unit = ["minutes", "hours", "days", "weeks"].iter().any(|l| position(l, unit).is_some());
    if is_unit { vec![&piece[..piece.len() - unit.len()], unit] } else { vec![piece] }
}

/// Makes one number of "twenty four".
fn join_numbers(words: Vec<Word>) -> Vec<Word> {
    let mut joined: Vec<Word> = Vec::new();
    for word in words {
        let digit = word.number.filter(|n| word.is("numbers") && (1.0..10.0).contains(n));
        match (joined.last_mut().filter(|last| last.is("tens")), digit) {
            (Some(tens), Some(digit)) => {
                *tens = Word::new(&(tens.number.unwrap_or_default() + digit).to_string(), false);
            }
            _ => joined.push(word),
        }
    }
    joined
}

/// A lower-case word without its plural ending.
pub(super) fn stem(word: &str) -> String {
    let drop = |count: usize| word[..word.len() - count].to_owned();
    match word {
        _ if word.len() <= 3 || ["ss", "us", "is"].iter().any(|end| word.ends_with(end)) => drop(0),
        _ if word.ends_with("ies") => drop(3) + "y",
        _ if ["sses", "shes", "xes"].iter().any(|end| word.ends_with(end)) => drop(2),
        _ if word.ends_with('s') => drop(1),
        _ => drop(0),
    }
}

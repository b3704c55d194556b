//! Plain text as words, and the lists of phrases in `words.txt`.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

static LISTS: LazyLock<BTreeMap<&str, Vec<Words>>> = LazyLock::new(|| {
    let list = |section: &'static str| {
        let (name, lines) = section.split_once("]\n")?;
        let lines = lines.lines().filter(|line| !line.starts_with('#'));
        let phrases = lines.flat_map(|line| line.split(',')).map(Words::of);
        Some((name, phrases.filter(|phrase| !phrase.0.is_empty()).collect()))
    };
    include_str!("words.txt").split("\n[").skip(1).filter_map(list).collect()
});

pub fn list(name: &str) -> &'static [Words] {
    LISTS.get(name).map_or(&[], Vec::as_slice)
}

/// A text's words: in lower case, with no apostrophe and no plural ending.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Words(pub Vec<String>);

impl Words {
    pub fn of(text: &str) -> Self {
        // Not `stem::noun`: the ids of stored lessons are made from these words.
        let singular = |word: String| match word.strip_suffix('s') {
            Some(stem) if stem.len() > 2 => stem.to_owned(),
            _ => word,
        };
        Self(plumbline_language::words(&text.replace(['\'', '’'], "")).map(singular).collect())
    }

    pub fn contains(&self, phrase: &Self) -> bool {
        !phrase.0.is_empty() && self.0.windows(phrase.0.len()).any(|run| run == phrase.0)
    }

    /// Whether any phrase of a list is among them.
    pub fn say(&self, name: &str) -> bool {
        list(name).iter().any(|phrase| self.contains(phrase))
    }

    pub fn start_with(&self, name: &str) -> bool {
        list(name).iter().any(|phrase| self.0.starts_with(&phrase.0))
    }

    pub fn are(&self, name: &str) -> bool {
        list(name).contains(self)
    }

    /// The words that are not in the list of common words.
    pub fn significant(self) -> BTreeSet<String> {
        self.0.into_iter().filter(|word| !Self(vec![word.clone()]).are("common")).collect()
    }
}

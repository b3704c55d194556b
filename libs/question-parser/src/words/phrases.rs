//! Reads the files under `data/`, and finds their phrases among tokens.

// The keys are fixed, so no user can choose ones that collide.
use foldhash::HashMap;

use super::token::Token;

/// Each entry of a file, after the name of its section.
pub fn entries(file: &'static str) -> Vec<(&'static str, &'static str)> {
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

/// Phrases by their first word, each with what it stands for.
pub struct Phrases<T>(HashMap<&'static str, Vec<(Vec<&'static str>, T)>>);

impl<T> Default for Phrases<T> {
    fn default() -> Self {
        Self(HashMap::default())
    }
}

impl<T: Copy> Phrases<T> {
    pub fn insert(&mut self, phrase: &'static str, meaning: T) {
        let words: Vec<_> = phrase.split(' ').collect();
        self.0.entry(words[0]).or_default().push((words, meaning));
    }

    /// The length and meaning of each phrase with which the tokens begin.
    pub fn starting(&self, tokens: &[Token]) -> impl Iterator<Item = (usize, T)> {
        let candidates = tokens.first().and_then(|first| self.0.get(first.word.as_str()));
        candidates.into_iter().flatten().filter_map(|(words, meaning)| {
            let typed = tokens.get(..words.len())?;
            let same = typed.iter().zip(words).all(|(token, word)| token.as_ref() == *word);
            same.then_some((words.len(), *meaning))
        })
    }

    pub fn standing_for(&self, meaning: T) -> Vec<String>
    where
        T: PartialEq,
    {
        let phrases = self.0.values().flatten().filter(|(_, own)| *own == meaning);
        phrases.map(|(words, _)| words.join(" ")).collect()
    }

    /// The meaning of a phrase of one word.
    pub fn word(&self, word: &str) -> Option<T> {
        self.0.get(word)?.iter().find(|(words, _)| words.len() == 1).map(|(_, meaning)| *meaning)
    }
}

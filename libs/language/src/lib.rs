//! Internal: the tokenizer, stemmer, number parser and date parser for English.
//!
//! This crate says what was written, and knows nothing of tables, clocks or Markdown. Whether
//! "2024" is a year or a count in its sentence is for the caller to decide.
//!
//! The parsers in [`number`] and [`date`] take any slice of lower-case words, such as the result of
//! [`tokenize`]. Each reads from the start of the slice, and returns how many words it took.

pub mod date;
pub mod number;
pub mod stem;
#[cfg(test)]
mod tests;
mod token;

pub use self::token::{Kind, Token, name_words, tokenize, tokenize_chars, words};

/// The word at an index, or an empty string past the end.
fn word_at(words: &[impl AsRef<str>], at: usize) -> &str {
    words.get(at).map_or("", AsRef::as_ref)
}

/// The index of the entry that has this word. `|` separates the spellings of one entry.
fn position(entries: &[&str], word: &str) -> Option<usize> {
    // Every word of a question comes here many times, and few pass the first test.
    entries.iter().position(|entry| entry.contains(word) && entry.split('|').any(|it| it == word))
}

//! The tokens of a question. Quoted phrases are joined, and marks that mean nothing are dropped.

use plumbline_language::{self as language, Kind, stem};

/// A word, number, symbol or quoted phrase.
#[derive(Clone, Debug, Default)]
pub struct Token {
    /// In lower case, without accents. A pause of any kind is `,`.
    pub word: String,
    /// The same for a word's singular and plural.
    pub stem: String,
    /// The same for a verb's tenses and its noun.
    pub root: String,
    /// Bytes of the text.
    pub start: usize,
    pub end: usize,
    pub quoted: bool,
    /// In capitals, in a text that isn't.
    pub capitals: bool,
    /// Joined to the token before by a hyphen.
    pub hyphenated: bool,
    /// Joined to the token before by an underscore.
    pub underscored: bool,
}

/// A quoted phrase is never a word of the grammar, a number or a date.
impl AsRef<str> for Token {
    fn as_ref(&self) -> &str {
        if self.quoted { "" } else { &self.word }
    }
}

impl Token {
    fn new(word: &str, start: usize, end: usize) -> Self {
        let (stem, root) = (stem::noun(word), stem::verb(word));
        Self { word: word.to_owned(), stem, root, start, end, ..Self::default() }
    }

    pub fn is_plural(&self) -> bool {
        stem::is_plural(&self.word)
    }

    pub fn is_participle(&self) -> bool {
        stem::is_participle(&self.word)
    }

    pub fn has_digit(&self) -> bool {
        self.word.bytes().any(|byte| byte.is_ascii_digit())
    }
}

pub const MOST_BYTES: usize = 1_000;
/// Few enough for a `u64` to have a bit for each.
pub const MOST_WORDS: usize = 60;

/// Quotation marks around more than this many characters are taken for stray ones.
const LONGEST_QUOTE: usize = 120;

/// Splits a text. Hyphens and underscores separate words, so that `a_b`, `a-b` and `a b` are alike.
pub fn tokenize(text: &str) -> Vec<Token> {
    let all = language::tokenize(text);
    let is_word = |at: usize| all.get(at).is_some_and(|token| token.kind != Kind::Mark);
    let follows_word = |at: usize| all[at].attached && is_word(at - 1);
    let precedes_word = |at: usize| is_word(at + 1) && all[at + 1].attached;
    let joins_words = |at: usize| follows_word(at) && precedes_word(at);
    let closing_quote = |open: usize| {
        let is_near =
            |at: &usize| text[all[open].start..all[*at].start].chars().count() < LONGEST_QUOTE;
        (open + 1..all.len()).take_while(is_near).find(|at| {
            all[*at].text == all[open].text && all[*at].start > all[open].end && !precedes_word(*at)
        })
    };
    let mixed_case = text.contains(char::is_lowercase);
    let mut tokens = Vec::new();
    let mut at = 0;
    while let Some(first) = all.get(at) {
        let next = all.get(at + 1).filter(|next| next.attached).map_or("", |next| &next.text);
        let opens = matches!(&*first.text, "\"" | "'" | "`") && !follows_word(at);
        if let Some(close) = opens.then(|| closing_quote(at)).flatten() {
            tokens.push(quoted(text, first.end, all[close].start));
            at = close + 1;
            continue;
        }
        let is_number = next.starts_with(|c: char| c.is_ascii_digit());
        let (word, length) = match &*first.text {
            // The year of "May '26".
            "'" if opens && next.len() == 2 && next.parse::<u8>().is_ok() => {
                (format!("20{next}"), 2)
            }
            sign @ ("<" | ">" | "!") if next == "=" => (format!("{sign}="), 2),
            // The hyphen of "1-15" is a range.
            "-" if joins_words(at) => {
                let is_range =
                    is_number && all[at - 1].text.ends_with(|c: char| c.is_ascii_digit());
                (if is_range { "-" } else { "" }.to_owned(), 1)
            }
            "!" if precedes_word(at) && !follows_word(at) => ("!".to_owned(), 1),
            "#" if precedes_word(at) => (String::new(), 1),
            "," | ";" | "?" | "!" | "—" => (",".to_owned(), 1),
            "&" => ("and".to_owned(), 1),
            "_" | "." | ":" | "(" | ")" | "\"" | "'" | "'s" | "`" | "…" => (String::new(), 1),
            word => (word.to_owned(), 1),
        };
        let is_joined_by = |mark| at > 0 && all[at - 1].text == mark && joins_words(at - 1);
        tokens.extend((!word.is_empty()).then(|| Token {
            capitals: mixed_case && first.all_capitals,
            hyphenated: is_joined_by("-"),
            underscored: is_joined_by("_"),
            ..Token::new(&word, first.start, all[at + length - 1].end)
        }));
        at += length;
    }
    tokens.dedup_by(|a, b| a.word == "," && b.word == ",");
    tokens.pop_if(|last| last.word == "," && !last.quoted);
    tokens
}

/// `None` if the text is too long to be a plain question.
pub fn tokens_of(text: &str) -> Option<Vec<Token>> {
    (text.len() <= MOST_BYTES).then(|| tokenize(text)).filter(|tokens| tokens.len() <= MOST_WORDS)
}

fn quoted(text: &str, start: usize, end: usize) -> Token {
    let inner = tokenize(&text[start..end].replace(['"', '`', '“', '”'], " "));
    let root = inner.iter().map(|token| token.root.as_str()).collect::<Vec<_>>().join(" ");
    let (word, stem) = (spelling(&inner), key(&inner));
    Token { word, stem, root, start, end, quoted: true, ..Token::default() }
}

/// The stems of some tokens, as a phrase is indexed.
pub fn key(tokens: &[Token]) -> String {
    tokens.iter().map(|token| token.stem.as_str()).collect::<Vec<_>>().join(" ")
}

/// The words of some tokens.
pub fn spelling(tokens: &[Token]) -> String {
    tokens.iter().map(|token| token.word.as_str()).collect::<Vec<_>>().join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn splits_words_but_keeps_numbers_dates_and_quotes_whole() {
        for (text, expected) in [
            ("What’s the net_total, São-Paulo?", "what|the|net|total|,|sao|paulo"),
            ("over $1,200.50 on 2025-03-04", "over|$|1,200.50|on|2025-03-04"),
            ("1-15 May,2024 or 03/04", "1|-|15|may|,|2024|or|03/04"),
            ("for “Home & Garden” didn't", "for|home and garden|didn't"),
            ("users' a.b.c >= 5%", "users|a.b.c|>=|5|%"),
        ] {
            let words: Vec<_> = tokenize(text).into_iter().map(|token| token.word).collect();
            assert_eq!(words.join("|"), expected);
        }
    }
}

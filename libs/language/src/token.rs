//! Splits text into words and marks.

use std::ops::Range;

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// The space that typesetters put between groups of digits.
const THIN_SPACE: char = '\u{202f}';

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Kind {
    /// Starts with a letter: `orders`, `didn't`, `shop.orders`, `q1`.
    #[default]
    Word,
    /// Starts with a digit or a decimal point: `1,200.50`, `5k`, `3rd`, `2025-03-04`, `0xab12`.
    Digits,
    /// One punctuation mark or symbol, or the possessive `'s`.
    Mark,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Token {
    pub kind: Kind,
    /// In lower case and without accents, with ASCII digits, quotation marks and hyphens.
    pub text: String,
    /// The byte offsets in the source.
    pub start: usize,
    pub end: usize,
    /// No space separates it from the token before.
    pub attached: bool,
    /// It starts with a capital.
    pub capital: bool,
    /// It has a capital and no lower-case letter.
    pub all_capitals: bool,
}

impl AsRef<str> for Token {
    fn as_ref(&self) -> &str {
        &self.text
    }
}

/// Splits a text. Numbers, dates, times, dotted names and contractions stay whole. Any other hyphen
/// or underscore is a mark, so `a_b` and `a-b` are three tokens each.
pub fn tokenize(text: &str) -> Vec<Token> {
    tokenize_chars(text.char_indices().map(|(at, c)| (at..at + c.len_utf8(), c)))
}

/// Like [`tokenize`], for a caller that has removed markup. Each character comes with the bytes of
/// the source that it stands for.
pub fn tokenize_chars(chars: impl IntoIterator<Item = (Range<usize>, char)>) -> Vec<Token> {
    let visible = chars.into_iter().filter(|(_, c)| !is_invisible(*c));
    let (bytes, chars): (Vec<_>, Vec<_>) = visible.map(|(bytes, c)| (bytes, plain(c))).unzip();
    let mut tokens = Vec::new();
    let mut at = 0;
    while let Some(&c) = chars.get(at) {
        if c.is_whitespace() {
            at += 1;
            continue;
        }
        let before = at.checked_sub(1).map_or(' ', |before| chars[before]);
        let rest = &chars[at..];
        let is_point = c == '.' && digits(rest, 1) > 0 && !in_word(before) && before != '.';
        let (kind, length) = match c {
            _ if c.is_ascii_digit() || is_point => (Kind::Digits, word_length(rest)),
            _ if in_word(c) => (Kind::Word, word_length(rest)),
            _ if in_word(before) && is_possessive(rest) => (Kind::Mark, 2),
            _ => (Kind::Mark, 1),
        };
        let typed: String = rest[..length].iter().collect();
        tokens.push(Token {
            kind,
            text: if kind == Kind::Mark { typed.to_lowercase() } else { fold(&typed) },
            start: bytes[at].start,
            end: bytes[at + length - 1].end,
            attached: !before.is_whitespace(),
            capital: c.is_uppercase(),
            all_capitals: typed.contains(char::is_uppercase) && !typed.contains(char::is_lowercase),
        });
        at += length;
    }
    tokens
}

/// The runs of letters and digits, in lower case. Use it where punctuation doesn't matter.
pub fn words(text: &str) -> impl Iterator<Item = String> {
    let runs = text.split(|c: char| !c.is_alphanumeric());
    runs.filter(|run| !run.is_empty()).map(str::to_lowercase)
}

/// The words of an identifier: `order_id`, `orderID` and `Order Id` all give `order` and `id`.
pub fn name_words(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    for c in name.chars() {
        if c.is_uppercase() && spaced.ends_with(char::is_lowercase) {
            spaced.push(' ');
        }
        spaced.push(c);
    }
    words(&spaced).collect()
}

/// The number of characters in the word with which `chars` begins.
fn word_length(chars: &[char]) -> usize {
    let first = digits(chars, 0);
    let second = digits(chars, first + 1);
    let has_three_parts = chars.get(first + 1 + second) == Some(&'-');
    let is_date = first > 0 && (has_three_parts || (first == 4 && second <= 2));
    let mantissa = chars.iter().take_while(|c| c.is_ascii_digit() || **c == '.').count();
    let continues = |at: usize| {
        let before_word = chars.get(at + 1).is_some_and(|c| in_word(*c));
        let following = || digits(chars, at + 1);
        let in_number = || chars[at - 1].is_ascii_digit() && following() > 0;
        // The Indian grouping, as in 12,34,567.
        let before_last_group =
            || following() == 2 && chars.get(at + 3) == Some(&',') && digits(chars, at + 4) == 3;
        let in_exponent = at == mantissa + 1 && mantissa > 0 && matches!(chars[at - 1], 'e' | 'E');
        match chars[at] {
            '.' | '@' => before_word,
            '\'' => before_word && !is_possessive(&chars[at..]),
            ',' => in_number() && (following() == 3 || (at <= 2 && before_last_group())),
            THIN_SPACE => (1..=3).contains(&first) && in_number() && following() == 3,
            '/' | ':' => in_number(),
            '-' | '+' if in_exponent => (1..=3).contains(&following()),
            '-' => is_date && in_number(),
            c => in_word(c) || (c.is_numeric() && chars[at - 1].is_alphabetic()),
        }
    };
    (1..chars.len()).find(|at| !continues(*at)).unwrap_or(chars.len())
}

fn digits(chars: &[char], from: usize) -> usize {
    chars.iter().skip(from).take_while(|c| c.is_ascii_digit()).count()
}

/// Superscripts and fractions such as `½` are marks, so that `10²` is never read as 102.
fn in_word(c: char) -> bool {
    c.is_ascii_digit() || c.is_alphabetic() || is_combining_mark(c)
}

fn is_possessive(chars: &[char]) -> bool {
    matches!(chars, ['\'', 's' | 'S', ..]) && !chars.get(2).is_some_and(|c| in_word(*c))
}

fn is_invisible(c: char) -> bool {
    matches!(c, '\u{ad}' | '\u{61c}' | '\u{180e}' | '\u{feff}' | '\u{200b}'..='\u{200f}')
        || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{206f}' | '\u{e0000}'..='\u{e007f}')
}

/// The ASCII character that a typographic one stands for.
fn plain(c: char) -> char {
    match c {
        _ if c.is_ascii() => c,
        '‘' | '’' | 'ʼ' => '\'',
        '“' | '”' | '„' | '«' | '»' => '"',
        '‐' | '‑' | '‒' | '–' | '−' => '-',
        '\u{a0}' | '\u{2007}' | '\u{2009}' => THIN_SPACE,
        '⁄' => '/',
        '٫' => '.',
        '٬' => ',',
        '٪' => '%',
        '！'..='～' | '\u{1d7ce}'..='\u{1d7ff}' => c.nfkd().next().unwrap_or(c),
        // The scripts from Arabic to Myanmar start their ten digits at a code ending in 0 or 6.
        '\u{660}'..='\u{109f}' if c.is_numeric() => {
            let zero = if ('\u{966}'..='\u{def}').contains(&c) { 6 } else { 0 };
            char::from_digit((u32::from(c) % 16).wrapping_sub(zero), 10).unwrap_or(c)
        }
        _ => c,
    }
}

fn fold(word: &str) -> String {
    if word.is_ascii() {
        return word.to_ascii_lowercase();
    }
    let word = word.replace(THIN_SPACE, ",");
    word.nfkd().filter(|c| !is_combining_mark(*c)).flat_map(char::to_lowercase).collect()
}

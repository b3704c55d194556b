//! From text to tokens, and from a word to the forms under which it is looked up.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use crate::words;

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
    pub dashed: bool,
    /// Joined to the token before by an underscore.
    pub glued: bool,
}

impl Token {
    pub fn is_plural(&self) -> bool {
        let word = &self.word;
        let latin = word.ends_with("sis") || (word.ends_with("us") && word.len() > 4);
        word.ends_with('s') && !word.ends_with("ss") && !latin || word == "people"
    }

    pub fn is_participle(&self) -> bool {
        is_participle(&self.word)
    }

    pub fn has_digit(&self) -> bool {
        self.word.bytes().any(|byte| byte.is_ascii_digit())
    }
}

/// Splits a text. Hyphens and underscores separate words, so that `a_b`, `a-b` and `a b` are alike.
pub fn tokenize(text: &str) -> Vec<Token> {
    let chars: Vec<(usize, char)> = text.char_indices().map(|(at, c)| (at, plain(c))).collect();
    let letters: Vec<char> = chars.iter().map(|(_, c)| *c).collect();
    let byte = |at: usize| chars.get(at).map_or(text.len(), |(byte, _)| *byte);
    let is_word = |at: usize| letters.get(at).is_some_and(|c| in_word(*c));
    let mixed_case = text.chars().any(char::is_lowercase);
    let mut tokens = Vec::new();
    let mut at = 0;
    while let Some(&c) = letters.get(at) {
        let after_word = at > 0 && is_word(at - 1);
        let mut next = at + 1;
        if in_word(c) {
            next = end_of_word(&letters, at);
            let typed: String = letters[at..next].iter().collect();
            let capitals = mixed_case
                && typed.chars().any(char::is_uppercase)
                && !typed.chars().any(char::is_lowercase);
            let dashed = at > 1 && letters[at - 1] == '-' && is_word(at - 2);
            let glued = at > 1 && letters[at - 1] == '_' && is_word(at - 2);
            tokens.push(Token {
                capitals,
                dashed,
                glued,
                ..token(fold(&typed), byte(at), byte(next))
            });
            if letters.get(next) == Some(&'\'') && is_possessive(&letters, next) {
                next += 2;
            }
        } else if let Some(close) = closing_quote(&letters, at).filter(|_| !after_word) {
            let (start, end) = (byte(at + 1), byte(close));
            let inner = tokenize(&text[start..end].replace(['"', '`', '“', '”'], " "));
            let (word, stem) = (spelling(&inner), key(&inner));
            let root = inner.iter().map(|token| token.root.as_str()).collect::<Vec<_>>().join(" ");
            tokens.push(Token { word, stem, root, start, end, quoted: true, ..Token::default() });
            next = close + 1;
        } else if let Some(year) = short_year(&letters, at).filter(|_| !after_word) {
            next = at + 3;
            tokens.push(token(year, byte(at), byte(next)));
        } else {
            let symbol = match (c, letters.get(next)) {
                ('<' | '>' | '!', Some('=')) => {
                    next += 1;
                    format!("{c}=")
                }
                ('-', Some(d)) if after_word && in_word(*d) => {
                    let numbers = letters[at - 1].is_ascii_digit() && d.is_ascii_digit();
                    if numbers { "-".to_owned() } else { String::new() }
                }
                ('!', _) if is_word(next) && !after_word => "!".to_owned(),
                ('#', _) if is_word(next) => String::new(),
                (',' | ';' | '?' | '!' | '—', _) => ",".to_owned(),
                ('&', _) => "and".to_owned(),
                ('_' | '.' | ':' | '(' | ')' | '"' | '\'' | '`' | '…', _) => String::new(),
                _ if c.is_whitespace() => String::new(),
                _ => c.to_string(),
            };
            if !symbol.is_empty() {
                tokens.push(token(symbol, byte(at), byte(next)));
            }
        }
        at = next;
    }
    tokens.dedup_by(|a, b| a.word == "," && b.word == ",");
    if tokens.last().is_some_and(|last| last.word == "," && !last.quoted) {
        tokens.pop();
    }
    tokens
}

fn token(word: String, start: usize, end: usize) -> Token {
    Token { stem: stem(&word), root: root(&word), word, start, end, ..Token::default() }
}

fn plain(c: char) -> char {
    match c {
        '‘' | '’' | 'ʼ' => '\'',
        '“' | '”' | '„' | '«' | '»' => '"',
        '‐' | '‑' | '–' => '-',
        '\u{feff}' | '\u{200b}' => ' ',
        _ => c,
    }
}

fn in_word(c: char) -> bool {
    c.is_alphanumeric() || is_combining_mark(c)
}

fn is_possessive(letters: &[char], apostrophe: usize) -> bool {
    matches!(letters.get(apostrophe + 1), Some('s' | 'S'))
        && !letters.get(apostrophe + 2).is_some_and(|c| in_word(*c))
}

/// The year of "May '26", which is no day.
fn short_year(letters: &[char], at: usize) -> Option<String> {
    let ['\'', tens, ones, rest @ ..] = &letters[at..] else { return None };
    let ends = !rest.first().is_some_and(|c| in_word(*c));
    (tens.is_ascii_digit() && ones.is_ascii_digit() && ends).then(|| format!("20{tens}{ones}"))
}

/// Numbers, dates, dotted names and contractions stay whole.
fn end_of_word(letters: &[char], start: usize) -> usize {
    let digits = |from: usize| letters.iter().skip(from).take_while(|c| c.is_ascii_digit()).count();
    let first = digits(start);
    let second = digits(start + first + 1);
    let three_groups = letters.get(start + first + 1 + second) == Some(&'-');
    let is_date = first > 0 && (three_groups || (first == 4 && second <= 2));
    let mut at = start;
    while let Some(&c) = letters.get(at) {
        let before_word = letters.get(at + 1).is_some_and(|c| in_word(*c));
        let in_number = at > start && letters[at - 1].is_ascii_digit() && digits(at + 1) > 0;
        let stays = match c {
            '.' | '@' => before_word,
            '\'' => before_word && !is_possessive(letters, at),
            ',' => in_number && digits(at + 1) == 3,
            '/' | ':' => in_number,
            '-' => in_number && is_date,
            _ => in_word(c),
        };
        if !stays {
            break;
        }
        at += 1;
    }
    at
}

/// Quotation marks around more than this many characters are taken for stray ones.
const LONGEST_QUOTE: usize = 120;

fn closing_quote(letters: &[char], open: usize) -> Option<usize> {
    let mark = *letters.get(open).filter(|c| matches!(c, '"' | '\'' | '`'))?;
    (open + 2..letters.len().min(open + LONGEST_QUOTE))
        .find(|at| letters[*at] == mark && !letters.get(at + 1).is_some_and(|c| in_word(*c)))
}

fn fold(word: &str) -> String {
    if word.is_ascii() {
        return word.to_ascii_lowercase();
    }
    word.nfkd().filter(|c| !is_combining_mark(*c)).flat_map(char::to_lowercase).collect()
}

/// A form shared by a word's singular and plural. It need not be a word.
pub fn stem(word: &str) -> String {
    if let Some(usual) = words::respell("spellings", word).filter(|usual| *usual != word) {
        return stem(usual);
    }
    fn without_s(word: &str) -> &str {
        let long = word.len() > 3
            || (word.len() == 3
                && !word.ends_with("us")
                && !word.get(1..).is_some_and(|end| end.contains(['a', 'e', 'i', 'o'])));
        word.strip_suffix('s').filter(|rest| long && !rest.ends_with('s')).unwrap_or(word)
    }
    if !word.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'.') {
        return word.to_owned();
    }
    let word = without_s(word);
    if let Some(rest) = word.strip_suffix("ie").filter(|rest| rest.len() > 1) {
        return format!("{rest}y");
    }
    let hisses = |rest: &&str| ["s", "x", "z", "ch", "sh"].iter().any(|end| rest.ends_with(end));
    let rest = word.strip_suffix('e').filter(|rest| rest.len() > 2).filter(hisses);
    rest.map_or(word, without_s).to_owned()
}

/// Whether a word looks like "shipped" or "sold".
fn is_participle(word: &str) -> bool {
    words::respell("irregular verbs", word).is_some_and(|base| base != word)
        || (word.len() > 3 && word.ends_with("ed") && !word.ends_with("eed"))
}

/// A form shared by a verb's tenses and its noun: "ships", "shipped" and "shipping".
pub fn root(word: &str) -> String {
    let word = word.strip_suffix('s').filter(|singular| singular.ends_with("ing")).unwrap_or(word);
    let word = words::respell("irregular verbs", word).unwrap_or(word);
    // "Closed" has lost the e of "close", which the stemmer treats like that of "buses".
    let base = |rest: &str| match rest.ends_with('s') {
        true => stem(&format!("{rest}e")),
        false => rest.to_owned(),
    };
    let mut root = match (word.strip_suffix("ied"), word.strip_suffix("ing")) {
        (Some(rest), _) if rest.len() > 1 => format!("{rest}y"),
        (_, Some(rest)) if rest.len() > 2 => base(rest),
        _ if is_participle(word) => base(word.strip_suffix("ed").unwrap_or(word)),
        _ => stem(word),
    };
    let mut ending = root.chars().rev();
    let (last, before) = (ending.next(), ending.next());
    if root.len() > 3 && (last == Some('e') || last == before) {
        root.pop();
    }
    root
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

    #[test]
    fn singular_and_plural_share_a_stem() {
        for pair in ["city cities", "status statuses", "box boxes", "case cases", "sku skus"] {
            let tokens = tokenize(pair);
            assert_eq!(tokens[0].stem, tokens[1].stem);
            assert!(!tokens[0].is_plural() && tokens[1].is_plural(), "{pair}");
        }
    }

    #[test]
    fn tenses_share_a_root() {
        for (a, b) in [
            ("ship", "shipped"),
            ("sell", "sold"),
            ("rates", "rating"),
            ("copy", "copied"),
            ("close", "closed"),
            ("process", "processing"),
            ("bookings", "booked"),
        ] {
            assert_eq!(root(a), root(b));
        }
    }
}

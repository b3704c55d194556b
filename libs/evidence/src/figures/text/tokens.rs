//! Takes the shared tokenizer's words apart where one could hold a figure, as "287ms", "764/3,320"
//! and "USD500" do. Dates, versions and hashes stay whole, so their digits are never figures.

use std::sync::LazyLock;

use plumbline_language::{self as language, date, number};
use regex::Regex;

use super::markup::Visible;
use super::words::{Class, stem};

/// A date, time, version or ordinal; or a number; or anything else.
static PIECE: LazyLock<Regex> = LazyLock::new(|| {
    let name = r"\d{4}-\d\d-\d\d|\d\d?/(?:\d\d?/\d\d|19\d\d|20\d\d)\b|(?:[01]?\d|2[0-4]):[0-5]\d(?::[\d.]+)?|\d+(?:\.\d+){2,}|\d+(?:st|nd|rd|th)\b";
    let number = r"(?:\d+(?:[,']\d+)*(?:\.\d+)?|\.\d+)(?:e[-+]?\d{1,3})?";
    let pattern = format!(r"(?-u:(\d{{1,3}}(?:\.\d{{3}}){{2,}})\b|({name})|({number}))|[a-z]+|.");
    Regex::new(&pattern).expect("a test compiles this pattern")
});

#[cfg(test)]
thread_local! {
    /// How often a token was looked at, which measures work without a clock.
    pub static LOOKS: std::cell::Cell<usize> = const { std::cell::Cell::new(0) };
}

#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
pub enum Kind {
    Word,
    Number,
    /// Has digits but is not a quantity: an address, hash, version, date, time or ordinal.
    Name,
    #[default]
    Mark,
}

#[derive(Clone, Debug, Default)]
pub struct Token {
    pub kind: Kind,
    /// In lower case. The possessive is `'`.
    pub text: String,
    pub stem: String,
    pub start: usize,
    pub end: usize,
    /// No space comes before it.
    pub attached: bool,
    pub capital: bool,
    pub all_capitals: bool,
    pub code: bool,
    pub classes: Class,
    pub line: usize,
    /// The table column, from 0.
    pub cell: usize,
    pub sentence: usize,
    /// Words in brackets are a clause of their own, and the clause around them goes on afterwards.
    pub clause: usize,
    /// For a token in brackets: the index of the opening one.
    pub bracket: Option<usize>,
}

/// What lies beyond the end of a sentence.
pub static BLANK: LazyLock<Token> =
    LazyLock::new(|| Token { sentence: usize::MAX, clause: usize::MAX, ..Token::default() });

impl AsRef<str> for Token {
    fn as_ref(&self) -> &str {
        &self.text
    }
}

impl Token {
    pub fn is(&self, text: &str) -> bool {
        self.among(&[text])
    }

    pub fn among(&self, texts: &[&str]) -> bool {
        #[cfg(test)]
        LOOKS.set(LOOKS.get() + 1);
        texts.contains(&self.text.as_str())
    }

    pub fn has(&self, class: Class) -> bool {
        #[cfg(test)]
        LOOKS.set(LOOKS.get() + 1);
        self.classes.has(class)
    }

    pub fn is_blank(&self) -> bool {
        self.text.is_empty()
    }

    pub fn is_attached(&self, text: &str) -> bool {
        self.attached && self.is(text)
    }

    /// A word that names something.
    pub fn is_content(&self) -> bool {
        self.kind == Kind::Word && !self.has(Class::STOP)
    }

    pub fn is_plural(&self) -> bool {
        self.is_content() && !self.has(Class::UNIT) && language::stem::is_plural(&self.text)
    }

    /// Its value, if it is digits with no separator.
    pub fn integer(&self) -> Option<u32> {
        self.text.parse().ok()
    }
}

/// The tokens of one line of `source`.
pub fn split(source: &str, line: &[Visible]) -> Vec<Token> {
    let mut tokens: Vec<Token> = Vec::new();
    let mut name_end = 0;
    for word in language::tokenize_chars(line.iter().map(|it| (it.bytes.clone(), it.ch))) {
        if word.start < name_end {
            continue;
        }
        let from = |byte: usize| line.partition_point(|it| it.bytes.start < byte);
        let chars = &line[from(word.start)..from(word.end)];
        let language::Token { text, start, end, attached, capital, all_capitals, .. } = word;
        let code = chars.first().is_some_and(|it| it.code);
        let mut token =
            Token { text, start, end, attached, capital, all_capitals, code, ..Token::default() };
        let prefix = token.text.split(|c: char| c.is_ascii_digit()).next().unwrap_or_default();
        // "USD500" and "approx.500" are amounts, and no identifier has a comma.
        let holds_amount = prefix.len() < token.text.len()
            && (Class::of(prefix).has(Class::CURRENCY)
                || prefix.ends_with('.')
                || token.text.contains(','));
        let is_date = word.kind == language::Kind::Digits
            && !date::in_digits(&token.text).is_empty()
            && is_surely_a_date(&token, tokens.last());
        let hides_nothing =
            |length: &usize| !source[end.min(start + length)..end].contains(char::is_numeric);
        if let Some(length) = hash_length(&source[start..]).filter(hides_nothing) {
            name_end = start + length;
            let text = source[start..name_end].to_lowercase();
            tokens.push(Token { kind: Kind::Name, text, end: name_end, ..token });
        } else if is_date {
            tokens.push(Token { kind: Kind::Name, ..token });
        } else if word.kind == language::Kind::Digits || holds_amount {
            pieces(&token, chars).for_each(|piece| push_piece(&mut tokens, piece));
        } else {
            token.kind = match word.kind {
                language::Kind::Word => Kind::Word,
                // A numeral such as "⑦" can't be read, but it is still a figure.
                _ if token.text.contains(char::is_numeric) => Kind::Number,
                _ => Kind::Mark,
            };
            token.text = if token.is("'s") { "'".to_owned() } else { token.text };
            tokens.push(token);
        }
    }
    remove_abbreviation_dots(&mut tokens);
    for at in 0..tokens.len() {
        let previous = at.checked_sub(1).map_or("", |before| &tokens[before].text);
        let phrase = Class::of(&format!("{previous}_{}", tokens[at].text));
        let token = &mut tokens[at];
        token.stem = if token.kind == Kind::Word { stem(&token.text) } else { token.text.clone() };
        token.classes = Class::of(&token.text) | phrase;
    }
    tokens
}

/// "3/4" is usually a fraction, but not with a year, a leading zero or "on".
fn is_surely_a_date(token: &Token, before: Option<&Token>) -> bool {
    token.text.len() > 5
        || token.text.split('/').any(|part| part.starts_with('0'))
        || before.is_some_and(|it| it.is("on"))
}

fn pieces<'a>(whole: &'a Token, chars: &'a [Visible]) -> impl Iterator<Item = Token> {
    let is_shown = |it: &&Visible| {
        it.ch.is_ascii()
            || it.ch.is_whitespace()
            || !language::tokenize(&it.ch.to_string()).is_empty()
    };
    // "½" became " 1/2", whose space is not part of the token.
    let chars: Vec<_> = chars.iter().filter(is_shown).skip_while(|it| it.ch == ' ').collect();
    let mut at = 0;
    PIECE.captures_iter(&whole.text).map(move |found| {
        let first = at;
        at += found[0].chars().count();
        let [head, tail] = [first, at - 1].map(|it| chars[it.min(chars.len() - 1)]);
        let (kind, text) = match (1..=3).find(|group| found.get(*group).is_some()) {
            Some(1) => (Kind::Number, found[0].replace('.', ",")),
            Some(2) => (Kind::Name, found[0].to_owned()),
            Some(_) => (Kind::Number, found[0].to_owned()),
            None if found[0].starts_with(char::is_alphabetic) => (Kind::Word, found[0].to_owned()),
            None => (Kind::Mark, found[0].to_owned()),
        };
        let (start, end, capital) = (head.bytes.start, tail.bytes.end, head.ch.is_uppercase());
        Token {
            kind,
            text,
            start,
            end,
            capital,
            attached: whole.attached || first > 0,
            ..whole.clone()
        }
    })
}

/// Joins "1 234 567" into one number. "Tier 1 500" and "top 5 100" are two each.
fn push_piece(tokens: &mut Vec<Token>, piece: Token) {
    let lead = tokens.len().checked_sub(2).map_or(&*BLANK, |at| &tokens[at]);
    let is_named = lead.capital || Class::of(&lead.text).has(Class::RANK | Class::NAMING);
    let is_group =
        piece.kind == Kind::Number && piece.text.split('.').next().is_some_and(|it| it.len() == 3);
    if let Some(last) =
        tokens.last_mut().filter(|last| last.kind == Kind::Number && last.end + 1 == piece.start)
        && is_group
        && !is_named
        && last
            .text
            .split(',')
            .all(|it| it.len() <= 3 && number::in_digits(it).is_some() && !it.contains('.'))
        && last.text.len() < 100
    {
        (last.text, last.end) = (format!("{},{}", last.text, piece.text), piece.end);
    } else {
        tokens.push(piece);
    }
}

/// Such a dot ends no sentence.
fn remove_abbreviation_dots(tokens: &mut Vec<Token>) {
    let is_abbreviation = |three: &[Token]| {
        let (word, numbered) = (&three[0], three[2].kind == Kind::Number);
        let is_month = (word.text.len() == 3 || word.is("sept"))
            && !word.is("may")
            && date::month(&word.text).is_some();
        three[1].is(".")
            && (word.among(&["vs", "approx", "e.g", "i.e", "est", "avg"])
                || (numbered && (is_month || word.is("no"))))
    };
    let mut dots =
        [false].into_iter().chain(Vec::from_iter(tokens.windows(3).map(is_abbreviation)));
    tokens.retain(|_| dots.next() != Some(true));
}

/// The length of the address, hash or UUID that starts a text. It may be shortened with an ellipsis.
fn hash_length(text: &str) -> Option<usize> {
    let run = |from: usize| text[from..].bytes().take_while(u8::is_ascii_alphanumeric).count();
    let in_uuid = |(at, byte): (usize, u8)| match at {
        8 | 13 | 18 | 23 => byte == b'-',
        _ => byte.is_ascii_hexdigit(),
    };
    if text.len() >= 36 && text.bytes().take(36).enumerate().all(in_uuid) {
        return Some(36);
    }
    let word = &text[..run(0)];
    let changes =
        word.as_bytes().windows(2).filter(|it| it[0].is_ascii_digit() != it[1].is_ascii_digit());
    let is_hash = word.len() >= 7 && changes.count() >= 2 && word.parse::<f64>().is_err();
    let rest = &text[word.len()..];
    let dots = rest.len() - rest.trim_start_matches(['.', '…']).len();
    let end = if dots > 1 { word.len() + dots + run(word.len() + dots) } else { word.len() };
    (is_hash || word.starts_with("0x")).then_some(end)
}

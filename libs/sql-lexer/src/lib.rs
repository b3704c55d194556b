//! Internal: splits ClickHouse SQL into tokens. Parsing it is left to the server.

use std::sync::LazyLock;

/// Words that are no column unless they are quoted.
static KEYWORDS: LazyLock<Vec<&str>> =
    LazyLock::new(|| include_str!("keywords.txt").lines().collect());

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TokenKind {
    Word,
    /// A name in backticks or double quotes.
    Quoted,
    /// A string literal.
    Text,
    Number,
    Symbol,
    /// A quotation or comment that never ends.
    Unclosed,
}

#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    pub kind: TokenKind,
    pub text: &'a str,
    /// White space or a comment comes before it.
    pub spaced: bool,
}

impl<'a> Token<'a> {
    /// The name that a word or a quoted name spells.
    pub fn name(&self) -> Option<&'a str> {
        match self.kind {
            TokenKind::Word => Some(self.text),
            TokenKind::Quoted => self.text.get(1..self.text.len() - 1),
            _ => None,
        }
    }

    /// Whether this is the symbol or keyword `text`, in any letter case.
    pub fn is(&self, text: &str) -> bool {
        self.text.eq_ignore_ascii_case(text)
    }
}

/// The tokens of a fragment, without its comments.
pub fn tokens(sql: &str) -> Vec<Token<'_>> {
    let mut tokens = Vec::new();
    let (mut rest, mut spaced) = (sql, false);
    while let Some(first) = rest.chars().next() {
        let (kind, length) = next(rest, first);
        tokens.extend(kind.map(|kind| Token { kind, text: &rest[..length], spaced }));
        (rest, spaced) = (&rest[length..], kind.is_none());
    }
    tokens
}

pub fn is_keyword(word: &str) -> bool {
    KEYWORDS.iter().any(|keyword| keyword.eq_ignore_ascii_case(word))
}

/// Whether the token may name a column: it is no function, keyword, type, alias or field.
pub fn is_column(tokens: &[Token], at: usize) -> bool {
    let token = tokens[at];
    let before = tokens[..at].last();
    token.name().is_some()
        && !(token.kind == TokenKind::Word && is_keyword(token.text))
        && !(token.is("DESC") && at > 0 && at + 1 == tokens.len())
        && !tokens.get(at + 1).is_some_and(|next| next.is("("))
        && !before.is_some_and(|before| before.is(".") || before.is("AS") || before.is(":"))
}

/// The names in a fragment that may be columns, joins or amounts.
pub fn columns(sql: &str) -> Vec<String> {
    let tokens = tokens(sql);
    let found = (0..tokens.len()).filter(|at| is_column(&tokens, *at));
    found.filter_map(|at| tokens[at].name().map(str::to_owned)).collect()
}

/// Whether two names are, or are parts of, one column. `contact.email` can be read through
/// `contact`, and some servers take no notice of letter case.
pub fn same_column(a: &str, b: &str) -> bool {
    let root = |name: &str| name.split('.').next().unwrap_or_default().to_lowercase();
    root(a) == root(b)
}

/// The kind and length of what `sql` begins with. Space and comments have no kind.
fn next(sql: &str, first: char) -> (Option<TokenKind>, usize) {
    let until = |ends: fn(char) -> bool| sql.find(ends).unwrap_or(sql.len());
    let unclosed = (Some(TokenKind::Unclosed), sql.len());
    match first {
        _ if ["--", "//", "# ", "#!"].iter().any(|mark| sql.starts_with(mark)) => {
            (None, until(|c| c == '\n'))
        }
        '/' if sql.starts_with("/*") => sql[2..].find("*/").map_or(unclosed, |at| (None, at + 4)),
        '\'' => quotation(sql).map_or(unclosed, |end| (Some(TokenKind::Text), end)),
        '`' | '"' => quotation(sql).map_or(unclosed, |end| (Some(TokenKind::Quoted), end)),
        '0'..='9' => (Some(TokenKind::Number), until(|c| !in_word(c) && c != '.')),
        _ if in_word(first) => (Some(TokenKind::Word), until(|c| !in_word(c))),
        _ if first.is_whitespace() => (None, first.len_utf8()),
        _ => (Some(TokenKind::Symbol), first.len_utf8()),
    }
}

pub fn in_word(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

fn quotation(sql: &str) -> Option<usize> {
    let bytes = sql.as_bytes();
    let mut at = 1;
    loop {
        match *bytes.get(at)? {
            b'\\' => at += 2,
            byte if byte != bytes[0] => at += 1,
            _ if bytes.get(at + 1) == Some(&bytes[0]) => at += 2,
            _ => return Some(at + 1),
        }
    }
}

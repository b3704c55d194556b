//! Internal: splits ClickHouse SQL into tokens, and quotes names and strings. Parsing is left to the
//! server.
//!
//! The SQL guard is only safe if it sees the strings, comments and words that the server sees. A test
//! in `plumbline-warehouse` compares these tokens with those of the server's `tokenizeQuery`.

mod quote;
mod scan;

use std::sync::LazyLock;

pub use quote::{identifier, quote_name, quote_text, unquote};
pub use scan::in_word;

/// Words that are not columns unless they are quoted.
static KEYWORDS: LazyLock<Vec<&str>> =
    LazyLock::new(|| include_str!("keywords.txt").lines().collect());

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TokenKind {
    /// A keyword or a bare name.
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
    /// The name that a word or a quoted name spells, with any escapes as they were written.
    pub fn name(&self) -> Option<&'a str> {
        matches!(self.kind, TokenKind::Word | TokenKind::Quoted).then(|| quote::inside(self.text))
    }

    /// Whether this is the symbol or keyword `text`, in any letter case.
    pub fn is(&self, text: &str) -> bool {
        self.text.eq_ignore_ascii_case(text)
    }

    /// The byte at which the token starts in `sql`, which must be the text that it came from.
    pub fn start_in(&self, sql: &str) -> usize {
        self.text.as_ptr().addr() - sql.as_ptr().addr()
    }
}

/// The tokens of `sql`, without its comments. Each symbol is one character, so `<=` is two tokens.
pub fn tokens(sql: &str) -> Vec<Token<'_>> {
    scan::all(sql, &[])
}

/// The same, but an operator such as `<=` or `->` is one token, as it is for the server.
pub fn tokens_with_operators(sql: &str) -> Vec<Token<'_>> {
    scan::all(sql, &["<=>", "->", "::", "<=", ">=", "!=", "<>", "==", "||", "@@"])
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

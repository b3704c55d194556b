//! The lexer's tokens with their positions and with brackets paired, so that a group can be skipped.

use std::borrow::Cow;

pub use plumbline_sql_lexer::TokenKind as Kind;
use plumbline_sql_lexer::{tokens_with_operators, unquote};

use crate::Refusal;

/// The deepest nesting of brackets.
pub const MAX_DEPTH: usize = 100;

#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    pub kind: Kind,
    pub text: &'a str,
    /// The byte at which the token starts.
    pub start: usize,
    /// For an opening bracket, how many tokens later it closes. Otherwise 0.
    pub span: usize,
}

impl<'a> Token<'a> {
    /// Whether this is the keyword or symbol `text`.
    pub fn is(&self, text: &str) -> bool {
        self.text.eq_ignore_ascii_case(text)
    }

    pub fn is_any(&self, texts: &[&str]) -> bool {
        texts.iter().any(|text| self.is(text))
    }

    pub fn is_name(&self) -> bool {
        matches!(self.kind, Kind::Word | Kind::Quoted)
    }

    pub fn end(&self) -> usize {
        self.start + self.text.len()
    }

    /// The text without its quotes. Escapes other than of a quote or backslash stay as written.
    pub fn value(&self) -> Cow<'a, str> {
        unquote(self.text)
    }
}

/// Whether the token at `index` exists and is one of the keywords or symbols.
pub fn at(tokens: &[Token], index: usize, texts: &[&str]) -> bool {
    tokens.get(index).is_some_and(|token| token.is_any(texts))
}

/// Whether the token before `index` exists and is one of the keywords or symbols.
pub fn before(tokens: &[Token], index: usize, texts: &[&str]) -> bool {
    index > 0 && at(tokens, index - 1, texts)
}

/// The indexes of the tokens outside all brackets. An opening bracket stands for its group.
pub fn top_level(tokens: &[Token]) -> impl Iterator<Item = usize> {
    let next = |&index: &usize| Some(index + tokens.get(index)?.span + 1);
    std::iter::successors(Some(0), next).take_while(|&index| index < tokens.len())
}

/// The tokens of `sql`, without comments, and with brackets paired.
pub fn paired(sql: &str) -> Result<Vec<Token<'_>>, Refusal> {
    let mut tokens = scan(sql)?;
    pair(&mut tokens)?;
    Ok(tokens)
}

/// The tokens of `sql`, without comments.
pub fn scan<'a>(sql: &'a str) -> Result<Vec<Token<'a>>, Refusal> {
    Refusal::check_text(sql)?;
    let placed = |token: plumbline_sql_lexer::Token<'a>| {
        let plumbline_sql_lexer::Token { kind, text, .. } = token;
        let unclosed = match text.chars().next() {
            // Versions of the server disagree on a leading `$` that opens no string.
            Some('$') if kind != Kind::Text => "$-quoted string",
            _ if kind != Kind::Unclosed => {
                return Ok(Token { kind, text, start: token.start_in(sql), span: 0 });
            }
            Some('/') => "comment",
            Some('"' | '`' | '“') => "name",
            _ => "string",
        };
        Err(Refusal::syntax(format!(
            "The {unclosed} that starts at {text:.30} is never closed. Close it."
        )))
    };
    tokens_with_operators(sql).into_iter().map(placed).collect()
}

/// Records where each bracket closes.
pub fn pair(tokens: &mut [Token]) -> Result<(), Refusal> {
    let unpaired = |token: &Token| {
        let (text, place) = (token.text, token.start + 1);
        Refusal::syntax(format!(
            "The {text} at position {place} has no partner. Pair the brackets."
        ))
    };
    let mut open = Vec::new();
    for index in 0..tokens.len() {
        let token = tokens[index];
        if token.is_any(&["(", "[", "{"]) {
            open.push(index);
            if open.len() > MAX_DEPTH {
                return Err(Refusal::too_large(&format!("{MAX_DEPTH} nested brackets")));
            }
        } else if token.is_any(&[")", "]", "}"]) {
            let pairs = |&start: &usize| {
                matches!((tokens[start].text, token.text), ("(", ")") | ("[", "]") | ("{", "}"))
            };
            let start = open.pop().filter(pairs).ok_or_else(|| unpaired(&token))?;
            tokens[start].span = index - start;
        }
    }
    open.pop().map_or(Ok(()), |start| Err(unpaired(&tokens[start])))
}

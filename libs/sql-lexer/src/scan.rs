//! Finds where each token ends.

use crate::{Token, TokenKind};

/// The server allows only ASCII in a bare word, and refuses a statement with any other letter.
/// Such letters are accepted here because PostgreSQL's columns and a context's names may have them.
pub fn in_word(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

/// `operators` are the symbols of several characters to keep whole, longest first.
pub fn all<'a>(sql: &'a str, operators: &[&str]) -> Vec<Token<'a>> {
    let mut tokens = Vec::new();
    let (mut rest, mut spaced) = (sql, false);
    while let Some(first) = rest.chars().next() {
        let (kind, mut length) = next(rest, first, tokens.last());
        if kind == Some(TokenKind::Symbol) {
            length =
                operators.iter().find(|it| rest.starts_with(*it)).map_or(length, |it| it.len());
        }
        tokens.extend(kind.map(|kind| Token { kind, text: &rest[..length], spaced }));
        (rest, spaced) = (&rest[length..], kind.is_none());
    }
    tokens
}

/// The kind and length of what `sql` begins with. Space and comments have no kind.
fn next(sql: &str, first: char, previous: Option<&Token>) -> (Option<TokenKind>, usize) {
    use TokenKind::{Number, Quoted, Symbol, Text, Unclosed, Word};
    let closed =
        |kind, end: Option<usize>| end.map_or((Some(Unclosed), sql.len()), |it| (kind, it));
    let through = |close: &str, from: usize| Some(from + sql[from..].find(close)? + close.len());
    let after = &sql[first.len_utf8()..];
    // In `pair.1` the dot picks an element. In `1 + .5` it starts a number.
    let follows_value = previous
        .is_some_and(|it| matches!(it.kind, Word | Quoted | Number) || it.is(")") || it.is("]"));
    match first {
        _ if is_space(first) => (None, first.len_utf8()),
        _ if ["--", "//", "# ", "#!"].iter().any(|mark| sql.starts_with(mark)) => {
            (None, run(sql, |c| c != '\n'))
        }
        '/' if after.starts_with('*') => closed(None, comment(sql)),
        '\'' => closed(Some(Text), quotation(sql)),
        '`' | '"' => closed(Some(Quoted), quotation(sql)),
        '‘' => closed(Some(Text), through("’", 0)),
        '“' => closed(Some(Quoted), through("”", 0)),
        'x' | 'X' | 'b' | 'B' if after.starts_with('\'') => closed(Some(Text), through("'", 2)),
        '$' if let Some(tag) = heredoc_tag(sql) => closed(Some(Text), through(tag, tag.len())),
        '$' if !after.starts_with(in_word) => (Some(Symbol), 1),
        '.' if !follows_value && after.starts_with(|c: char| c.is_ascii_digit()) => {
            (Some(Number), fraction_and_exponent(sql, 0, 10))
        }
        '0'..='9' => {
            let end = if previous.is_some_and(|it| it.is(".")) {
                digits(sql, 0, 10)
            } else {
                number(sql)
            };
            // A name may start with a digit, as `7d_volume` does.
            let whole = end + run(&sql[end..], in_word);
            let is_name = whole > end && sql[..end].chars().all(in_word);
            (Some(if is_name { Word } else { Number }), whole)
        }
        _ if in_word(first) || first == '$' => (Some(Word), run(sql, |c| in_word(c) || c == '$')),
        _ => (Some(Symbol), first.len_utf8()),
    }
}

fn is_space(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{180e}' | '\u{200b}'..='\u{200d}' | '\u{2060}' | '\u{feff}')
}

fn run(text: &str, within: impl Fn(char) -> bool) -> usize {
    text.find(|c| !within(c)).unwrap_or(text.len())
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

/// Comments nest.
fn comment(sql: &str) -> Option<usize> {
    let (mut at, mut depth) = (2, 1);
    while depth > 0 {
        match sql.as_bytes().get(at..at + 2)? {
            b"/*" => (at, depth) = (at + 2, depth + 1),
            b"*/" => (at, depth) = (at + 2, depth - 1),
            _ => at += 1,
        }
    }
    Some(at)
}

/// The `$tag$` that opens a string such as `$tag$it's$tag$`.
pub fn heredoc_tag(sql: &str) -> Option<&str> {
    let name = run(sql.strip_prefix('$')?, |c| c.is_ascii() && in_word(c));
    sql.get(..name + 2).filter(|tag| tag.ends_with('$'))
}

fn number(sql: &str) -> usize {
    let (start, radix) = match sql.as_bytes() {
        [b'0', b'x' | b'X', digit, ..] if digit.is_ascii_hexdigit() => (2, 16),
        // Whether the later digits are binary is for the parser to say.
        [b'0', b'b' | b'B', b'0' | b'1', ..] => (2, 10),
        _ => (0, 10),
    };
    fraction_and_exponent(sql, digits(sql, start, radix), radix)
}

fn fraction_and_exponent(sql: &str, mut end: usize, radix: u32) -> usize {
    if sql[end..].starts_with('.') {
        end = digits(sql, end + 1, radix);
    }
    if sql[end..].starts_with(if radix == 16 { ['p', 'P'] } else { ['e', 'E'] }) {
        end = digits(sql, end + 1 + usize::from(sql[end + 1..].starts_with(['+', '-'])), 10);
    }
    end
}

/// The end of the digits that begin at `start`. An underscore may stand between two of them.
fn digits(sql: &str, start: usize, radix: u32) -> usize {
    let is_digit =
        |at: usize| sql.as_bytes().get(at).is_some_and(|it| char::from(*it).is_digit(radix));
    let separates = |at: usize| at > start && sql[at..].starts_with('_') && is_digit(at + 1);
    (start..sql.len()).find(|&at| !is_digit(at) && !separates(at)).unwrap_or(sql.len())
}

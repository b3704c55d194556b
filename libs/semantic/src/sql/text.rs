//! Quoting, and what can be told from a fragment's tokens.

use plumbline_context::Dimension;
use plumbline_sql_lexer::{Token, TokenKind, is_column, is_keyword, tokens};

pub fn literal(text: &str) -> String {
    quote(text, '\'')
}

/// A name, quoted if it has to be.
pub fn name(name: &str) -> String {
    let is_plain = name.starts_with(|c: char| !c.is_ascii_digit())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    if is_plain && !is_keyword(name) { name.to_owned() } else { quote(name, '`') }
}

pub fn table_name(table: &str) -> String {
    table.splitn(2, '.').map(name).collect::<Vec<_>>().join(".")
}

fn quote(text: &str, mark: char) -> String {
    let mut quoted = String::from(mark);
    for c in text.chars() {
        match c {
            _ if c == mark || c == '\\' => quoted.extend(['\\', c]),
            _ if c.is_ascii_control() => quoted.push_str(&format!("\\x{:02X}", u32::from(c))),
            _ => quoted.push(c),
        }
    }
    quoted.push(mark);
    quoted
}

pub fn dimension_sql(dimension: &Dimension) -> String {
    dimension.expr.as_deref().map_or_else(|| name(&dimension.name), tidy)
}

/// Tokens as one line of SQL.
pub fn spell(tokens: &[Token]) -> String {
    let spelt = tokens.iter().flat_map(|token| [if token.spaced { " " } else { "" }, token.text]);
    // Only a literal can hold a line break, and indenting the statement would change it.
    spelt.skip(1).collect::<String>().replace('\n', "\\n")
}

/// A fragment on one line, without comments.
pub fn tidy(sql: &str) -> String {
    spell(&tokens(sql))
}

/// Where the bracket that opens at `open` closes.
pub fn closing(tokens: &[Token], open: usize) -> Option<usize> {
    tokens.get(open).filter(|token| token.is("("))?;
    let mut depth = 0;
    (open..tokens.len()).find(|at| {
        depth += i32::from(tokens[*at].is("(")) - i32::from(tokens[*at].is(")"));
        depth == 0
    })
}

fn outermost(sql: &str, test: impl Fn(&Token) -> bool) -> bool {
    let mut depth = 0;
    tokens(sql).iter().any(|token| {
        depth += i32::from(token.is("(")) - i32::from(token.is(")"));
        depth == 0 && test(token)
    })
}

/// A fragment that is safe beside any operator.
pub fn operand(sql: &str) -> String {
    let is_operator = |token: &Token| match token.kind {
        TokenKind::Symbol => !token.is(")") && !token.is("."),
        kind => kind == TokenKind::Word && is_keyword(token.text),
    };
    if outermost(sql, is_operator) { format!("({})", tidy(sql)) } else { tidy(sql) }
}

/// A condition that is safe beside `AND`.
pub fn conjunct(sql: &str) -> String {
    let is_looser = |token: &Token| token.is("OR") || token.is("?");
    if outermost(sql, is_looser) { format!("({})", tidy(sql)) } else { tidy(sql) }
}

/// The members of a list with commas.
pub fn split(tokens: &[Token]) -> Vec<String> {
    let mut depth = 0;
    let arguments = tokens.split(|token| {
        depth +=
            i32::from(token.is("(") || token.is("[")) - i32::from(token.is(")") || token.is("]"));
        depth == 0 && token.is(",")
    });
    arguments.filter(|argument| !argument.is_empty()).map(spell).collect()
}

/// Where the subquery that opens at `open` closes.
pub fn subquery_end(tokens: &[Token], open: usize) -> Option<usize> {
    tokens.get(open + 1).filter(|first| first.is("SELECT") || first.is("WITH"))?;
    closing(tokens, open)
}

/// The columns that a fragment reads of its own table. A subquery has names of its own.
pub fn own_columns(sql: &str) -> Vec<String> {
    let (tokens, mut outside) = (tokens(sql), 0);
    let found = (0..tokens.len()).filter(|at| {
        outside = subquery_end(&tokens, *at).unwrap_or(0).max(outside);
        *at >= outside && is_column(&tokens, *at)
    });
    found.filter_map(|at| tokens[at].name().map(str::to_owned)).collect()
}

/// The part of `sql` from one of its tokens to another, as it is written.
pub fn between<'a>(sql: &'a str, first: &Token, last: &Token) -> &'a str {
    let offset = |token: &Token| token.text.as_ptr().addr() - sql.as_ptr().addr();
    &sql[offset(first)..offset(last) + last.text.len()]
}

//! A piece of SQL must be one whole expression, since statements are built around it.

use crate::limits::{SQL_BYTES, SQL_DEPTH};
use crate::report::{Place, Report};
use plumbline_sql_lexer::{Token, TokenKind, is_column, tokens};

const CLAUSES: [&str; 12] = [
    "AS",
    "EXCEPT",
    "FORMAT",
    "GROUP",
    "HAVING",
    "INTERSECT",
    "INTO",
    "LIMIT",
    "ORDER",
    "SETTINGS",
    "UNION",
    "WHERE",
];

pub fn check(place: &Place, sql: &str, report: &mut Report) {
    if sql.len() > SQL_BYTES {
        let message = format!("The SQL is over {SQL_BYTES} bytes.");
        return report.error(place, message, "Move it into a view or a column.");
    }
    if let Some((message, fix)) = mistake(&tokens(sql)) {
        report.error(place, message, fix);
    }
}

fn mistake(tokens: &[Token]) -> Option<(String, &'static str)> {
    let say = |message: &str, fix| Some((message.to_owned(), fix));
    let unbalanced = || say("The SQL's brackets don't match.", "Close each one that is opened.");
    let mut open = Vec::new();
    for (at, token) in tokens.iter().enumerate() {
        let ends_expression = open.is_empty() && (token.is(",") || begins_clause(tokens, at));
        match token.text {
            _ if token.kind == TokenKind::Unclosed => {
                return say("A quotation or comment in the SQL never ends.", "Close it.");
            }
            _ if ends_expression || token.is(";") => {
                let message = format!("The SQL goes on after its expression, at `{}`.", token.text);
                return say(&message, "Write one expression, with no alias or clause.");
            }
            text if token.kind != TokenKind::Word && !text.starts_with(|c: char| c.is_ascii()) => {
                return say(
                    &format!("`{text:.1}` is no SQL."),
                    "Use straight quotes and plain dashes.",
                );
            }
            "(" | "[" if open.len() == SQL_DEPTH => {
                return say(&format!("The SQL is nested over {SQL_DEPTH} deep."), "Simplify it.");
            }
            "(" => open.push(")"),
            "[" => open.push("]"),
            ")" | "]" if open.pop() != Some(token.text) => return unbalanced(),
            _ => {}
        }
    }
    match tokens.first() {
        None => say("The SQL is empty.", "Write an expression, or remove the key."),
        Some(first) if first.is("WHERE") || first.is("SELECT") => {
            say(&format!("The SQL starts with `{}`.", first.text), "Write only the expression.")
        }
        _ if !open.is_empty() => unbalanced(),
        _ => None,
    }
}

/// Such a word is a column's name, unless it follows a whole value.
fn begins_clause(tokens: &[Token], at: usize) -> bool {
    let Some(before) = at.checked_sub(1) else { return false };
    let ends_value = is_column(tokens, before)
        || matches!(tokens[before].kind, TokenKind::Number | TokenKind::Text)
        || [")", "]", "NULL", "TRUE", "FALSE", "END"].iter().any(|text| tokens[before].is(text));
    ends_value && CLAUSES.iter().any(|clause| tokens[at].is(clause))
}

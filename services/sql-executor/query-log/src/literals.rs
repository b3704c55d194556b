//! Keeps literals that could be personal out of suggestions and their examples.

use std::collections::BTreeSet;

use plumbline_language::name_words;
use plumbline_sql::tokens::{Kind, scan};
use plumbline_sql_expression::Expr;

/// A column with one of these words in its name holds people, even if it has few values.
const PERSONAL: [&str; 24] = [
    "name", "email", "mail", "phone", "user", "username", "login", "owner", "author", "person",
    "rep", "agent", "manager", "employee", "address", "ip", "id", "uuid", "token", "secret",
    "password", "by", "assignee", "contact",
];
const MAX_VALUE_BYTES: usize = 30;
const MAX_EXAMPLE_BYTES: usize = 1_500;

/// The columns that must turn out to hold categories, for the expression to be copied. `None` if it has
/// a literal that could be personal whatever they hold.
pub fn categories(expr: &Expr) -> Option<BTreeSet<String>> {
    let is_literal = |it: &Expr| matches!(it, Expr::Text(_) | Expr::Number(_));
    match expr {
        Expr::Operation("=" | "!=" | "IN" | "NOT IN", operands)
            if let [Expr::Name(name), values @ ..] = &operands[..]
                && values.iter().all(is_literal) =>
        {
            if values.iter().all(|it| it.is("0") || *it == Expr::Text("''".to_owned())) {
                return Some(BTreeSet::new());
            }
            let is_personal =
                name_words(&name.concat()).iter().any(|it| PERSONAL.contains(&it.as_str()));
            (!is_personal && values.iter().all(is_code)).then(|| [name.concat()].into())
        }
        Expr::Text(text) => (text == "''").then(BTreeSet::new),
        // A threshold or a factor is a round or a short number.
        Expr::Number(digits) => (digits.trim_matches(['0', '.']).len() <= 4).then(BTreeSet::new),
        _ => expr
            .operands()
            .map(categories)
            .try_fold(BTreeSet::new(), |all, more| Some(&all | &more?)),
    }
}

/// Whether it looks like a status or a kind, and not like a name, an address or an identifier.
fn is_code(value: &Expr) -> bool {
    let (Expr::Text(text) | Expr::Number(text)) = value else { return false };
    let text = text.trim_matches('\'');
    text.len() <= MAX_VALUE_BYTES
        && text.chars().all(|c| c.is_alphanumeric() || "_- ".contains(c))
        && text.chars().filter(char::is_ascii_digit).count() <= 3
        && text.split(' ').filter(|word| word.starts_with(char::is_uppercase)).count() <= 1
}

/// The statement on one line, with no comments, and with `?` for every literal but these.
pub fn masked(sql: &str, kept: &[&Expr]) -> Option<String> {
    let (mut text, mut end) = (String::new(), 0);
    let is_kept = |text: &str| {
        kept.iter().any(|it| matches!(it, Expr::Text(own) | Expr::Number(own) if own == text))
    };
    for token in scan(sql).ok()? {
        let is_free_text = match token.kind {
            Kind::Text | Kind::Number => !is_kept(token.text),
            Kind::Quoted => !token.value().chars().all(|c| c.is_alphanumeric() || "_.".contains(c)),
            _ => false,
        };
        text.extend((token.start > end && !text.is_empty()).then_some(' '));
        text += if is_free_text { "?" } else { token.text };
        end = token.end();
    }
    (text.len() <= MAX_EXAMPLE_BYTES).then_some(text)
}

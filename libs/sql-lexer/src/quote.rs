//! Puts names and strings in quotes, and takes them out again.

use std::borrow::Cow;

use crate::is_keyword;
use crate::scan::heredoc_tag;

/// `text` as a string literal.
pub fn quote_text(text: &str) -> String {
    format!("'{}'", text.replace('\\', "\\\\").replace('\'', "\\'"))
}

/// `name` in backticks.
pub fn quote_name(name: &str) -> String {
    format!("`{}`", name.replace('\\', "\\\\").replace('`', "\\`"))
}

/// `name`, in backticks only if it needs them.
pub fn identifier(name: &str) -> String {
    let is_plain = name.starts_with(|c: char| !c.is_ascii_digit())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
        && !is_keyword(name);
    if is_plain { name.to_owned() } else { quote_name(name) }
}

/// What a token's text stands for. Escapes other than of a quote or a backslash stay as written.
pub fn unquote(token: &str) -> Cow<'_, str> {
    let Some(quote @ ('\'' | '"' | '`')) = token.chars().next() else {
        return inside(token).into();
    };
    let (mut chars, mut value) = (inside(token).chars(), String::new());
    while let Some(c) = chars.next() {
        let escapes = c == '\\' && chars.as_str().starts_with(['\\', '\'', '"', '`']);
        value.extend(if c == quote || escapes { chars.next() } else { Some(c) });
    }
    value.into()
}

/// A token's text without its quotes, if it has any.
pub(crate) fn inside(token: &str) -> &str {
    let width = match token.chars().next() {
        Some(quote @ ('\'' | '"' | '`' | '‘' | '“')) => quote.len_utf8(),
        _ => heredoc_tag(token).map_or(0, str::len),
    };
    token.get(width..token.len() - width).unwrap_or_default()
}

//! The relationships that `dictGet` declares, in views and in columns' default expressions.

use plumbline_sql_lexer::{Token, TokenKind, tokens, unquote};

use crate::init::catalogue::Found;

/// Notes each column of `own` that `sql` looks up in a dictionary, as a reference to that dictionary.
pub fn read_lookups(own: &mut Found, sql: &str) {
    let tokens = tokens(sql);
    for at in 0..tokens.len() {
        let Some((dictionary, key)) = lookup(&tokens[at..]) else { continue };
        let dictionary = match dictionary.contains('.') {
            true => dictionary,
            false => format!("{}.{dictionary}", own.database),
        };
        if let Some(column) = own.columns.iter_mut().find(|column| column.name == key) {
            column.refers_to.get_or_insert((dictionary, None));
        }
    }
}

/// The dictionary and the key column of `dictGet('db.dictionary', 'attribute', key)`. The key may be
/// inside a conversion.
fn lookup<'a>(tokens: &[Token<'a>]) -> Option<(String, &'a str)> {
    let [function, _, dictionary, _, _, _, rest @ ..] = tokens else { return None };
    let is_call = function.name()?.starts_with("dictGet") && dictionary.kind == TokenKind::Text;
    let key =
        rest.windows(2).find(|pair| pair[1].is(")") || pair[1].is(",")).filter(|_| is_call)?;
    Some((unquote(dictionary.text).into_owned(), key[0].name()?))
}

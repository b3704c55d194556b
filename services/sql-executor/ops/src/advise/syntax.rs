//! Finds clauses and names in SQL by its tokens. Whether the SQL is valid is for the server to say.

use plumbline_sql_lexer::{Token, tokens};

const CLAUSES: &str =
    "SELECT FROM PREWHERE WHERE GROUP HAVING WINDOW QUALIFY ORDER LIMIT SETTINGS FORMAT UNION ;";

/// Whether the token at `index` is one of the space-separated `words`.
pub fn at(tokens: &[Token], index: usize, words: &str) -> bool {
    tokens.get(index).is_some_and(|token| words.split(' ').any(|word| token.is(word)))
}

pub fn before(tokens: &[Token], index: usize, words: &str) -> bool {
    index > 0 && at(tokens, index - 1, words)
}

/// What follows the space-separated `phrase`, if the tokens start with it.
pub fn after<'a, 's>(tokens: &'a [Token<'s>], phrase: &str) -> Option<&'a [Token<'s>]> {
    phrase.split(' ').try_fold(tokens, |rest, word| at(rest, 0, word).then(|| &rest[1..]))
}

pub fn has(tokens: &[Token], phrase: &str) -> bool {
    (0..tokens.len()).any(|index| after(&tokens[index..], phrase).is_some())
}

/// The index of the bracket that closes the one at `open`, or else the end.
pub fn closing(tokens: &[Token], open: usize) -> usize {
    let mut depth = 0;
    let closes = |&index: &usize| {
        depth += i32::from(at(tokens, index, "( [")) - i32::from(at(tokens, index, ") ]"));
        depth == 0
    };
    (open..tokens.len()).find(closes).unwrap_or(tokens.len())
}

/// The indexes outside brackets, up to the bracket that ends the group in which the tokens start.
pub fn top_level(tokens: &[Token]) -> Vec<usize> {
    let (mut indexes, mut index) = (Vec::new(), 0);
    while index < tokens.len() && !at(tokens, index, ") ]") {
        indexes.push(index);
        index = 1 + if at(tokens, index, "( [") { closing(tokens, index) } else { index };
    }
    indexes
}

/// The tokens up to the first of `words` outside brackets, or to the end of their group.
pub fn until<'a, 's>(tokens: &'a [Token<'s>], words: &str) -> &'a [Token<'s>] {
    let mut index = 0;
    while index < tokens.len() && !at(tokens, index, ") ]") && !at(tokens, index, words) {
        index = 1 + if at(tokens, index, "( [") { closing(tokens, index) } else { index };
    }
    &tokens[..index.min(tokens.len())]
}

/// What follows the first `word` outside brackets.
pub fn following<'a, 's>(tokens: &'a [Token<'s>], word: &str) -> Option<&'a [Token<'s>]> {
    after(&tokens[until(tokens, word).len()..], word)
}

/// The items of a list with commas.
pub fn items<'a, 's>(mut tokens: &'a [Token<'s>]) -> Vec<&'a [Token<'s>]> {
    let mut items = vec![until(tokens, ",")];
    while let Some(rest) = after(&tokens[until(tokens, ",").len()..], ",") {
        tokens = rest;
        items.push(until(tokens, ","));
    }
    items
}

/// The body of every clause that starts with `phrase`, in subqueries too.
pub fn clauses<'a, 's>(tokens: &'a [Token<'s>], phrase: &str) -> Vec<&'a [Token<'s>]> {
    let bodies = (0..tokens.len()).filter_map(|index| after(&tokens[index..], phrase));
    bodies.map(|body| until(body, CLAUSES)).collect()
}

/// The tokens of all WHERE and PREWHERE clauses.
pub fn filters<'s>(tokens: &[Token<'s>]) -> Vec<Token<'s>> {
    [clauses(tokens, "WHERE"), clauses(tokens, "PREWHERE")].concat().concat()
}

/// Whether `name` occurs as a name, and not as a function's.
pub fn names(tokens: &[Token], name: &str) -> bool {
    let spells = |index: usize| {
        let dotted = dotted(&tokens[index..]).0.join(".");
        (tokens[index].name() == Some(name) && !at(tokens, index + 1, "(")) || dotted == name
    };
    (0..tokens.len()).any(spells)
}

pub fn mentions(sql: &str, name: &str) -> bool {
    names(&tokens(sql), name)
}

/// The parts of a leading `a.b.c` of several parts, or of a lone name that is no call, and what follows.
pub fn dotted<'a, 's>(tokens: &'a [Token<'s>]) -> (Vec<&'s str>, &'a [Token<'s>]) {
    let (mut parts, mut end) = (Vec::new(), 0);
    while let Some(name) = tokens.get(end + usize::from(end > 0)).and_then(Token::name) {
        parts.push(name);
        end = parts.len() * 2 - 1;
        if !at(tokens, end, ".") || parts.len() == 3 {
            break;
        }
    }
    if parts.len() == 1 && at(tokens, 1, "(") {
        (Vec::new(), tokens)
    } else {
        (parts, &tokens[end..])
    }
}

/// The names that follow `keywords`, such as the tables after `FROM JOIN`.
pub fn names_after(tokens: &[Token], keywords: &str) -> Vec<String> {
    let starts = (1..tokens.len()).filter(|&index| before(tokens, index, keywords));
    let names = starts.map(|index| dotted(&tokens[index..]).0.join("."));
    names.filter(|name| !name.is_empty()).collect()
}

pub fn selects_all(tokens: &[Token]) -> bool {
    (0..tokens.len()).any(|i| at(tokens, i, "*") && before(tokens, i, "SELECT DISTINCT , ."))
}

/// The tokens as one line.
pub fn text(tokens: &[Token]) -> String {
    let spaced = tokens.iter().flat_map(|token| [if token.spaced { " " } else { "" }, token.text]);
    spaced.collect::<String>().trim().to_owned()
}

/// Whether an IN may take a subquery or a table, which the server would read to plan with indexes.
pub fn builds_set(tokens: &[Token]) -> bool {
    let is_read = |index: usize| {
        let brackets = tokens[index..].iter().take_while(|token| token.is("(")).count();
        let first = &tokens[index + brackets..];
        at(first, 0, "SELECT WITH") || !dotted(first).0.is_empty()
    };
    let is_call = |index| at(tokens, index, "notIn globalIn globalNotIn");
    (0..tokens.len()).any(|index| is_call(index) || (before(tokens, index, "IN") && is_read(index)))
}

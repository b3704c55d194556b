//! Small questions about an expression's tokens.

use crate::lists::{ADDITIVE, KEYWORDS, SELECTIVE};
use crate::tokens::{Kind, Token, at, before, top_level};

/// Tokens in which every bracket has its partner.
pub type Tokens<'a> = &'a [Token<'a>];

/// An expression in a list, with its alias.
#[derive(Clone)]
pub struct Item<'a> {
    pub expr: Tokens<'a>,
    pub alias: Option<String>,
}

/// A column as an expression names it.
#[derive(Clone, PartialEq, Eq)]
pub struct Reference {
    pub qualifier: Option<String>,
    pub name: String,
}

pub struct Call<'a> {
    /// In lower case.
    pub name: String,
    pub arguments: Tokens<'a>,
    /// What follows OVER, without its brackets.
    pub window: Option<Tokens<'a>>,
}

impl<'a> Item<'a> {
    pub fn new(tokens: Tokens<'a>) -> Self {
        let cut = match tokens {
            [_, .., previous, last] if previous.is("AS") && last.is_name() => 2,
            [.., previous, _] if ends_value(previous) && is_column(tokens, tokens.len() - 1) => 1,
            _ => return Self { expr: tokens, alias: None },
        };
        Self {
            expr: &tokens[..tokens.len() - cut],
            alias: tokens.last().map(|t| t.value().into_owned()),
        }
    }

    /// The name by which an outer query knows it.
    pub fn name(&self) -> Option<String> {
        self.alias.clone().or_else(|| Some(bare(self.expr)?.name))
    }

    /// Whether it stands for any number of columns.
    pub fn is_star(&self) -> bool {
        let star = |index: usize| {
            self.expr[index].is("*") && (index == 0 || before(self.expr, index, &["."]))
        };
        top_level(self.expr).any(star)
            || (at(self.expr, 0, &["COLUMNS"]) && at(self.expr, 1, &["("]))
    }
}

impl Call<'_> {
    pub fn aggregates(&self) -> bool {
        ADDITIVE.has(&self.name) || SELECTIVE.has(&self.name)
    }

    /// Whether it is an aggregate to which a repeated row makes a difference.
    pub fn adds_up(&self) -> bool {
        ADDITIVE.has(&self.name)
            && !self.name.contains("distinct")
            && !at(self.arguments, 0, &["DISTINCT"])
    }
}

fn ends_value(token: &Token) -> bool {
    match token.kind {
        Kind::Symbol => token.is_any(&[")", "]"]),
        Kind::Word => token.is_any(&["END", "NULL"]) || !KEYWORDS.has(token.text),
        _ => true,
    }
}

/// The tokens between the bracket at `open` and its partner.
pub fn inside<'a>(tokens: Tokens<'a>, open: usize) -> Tokens<'a> {
    tokens.get(open + 1..open + tokens[open].span).unwrap_or_default()
}

/// The parts between separators outside brackets. None is empty.
pub fn split<'a>(tokens: Tokens<'a>, separators: &[&str]) -> Vec<Tokens<'a>> {
    split_where(tokens, |index| tokens[index].is_any(separators))
}

pub fn split_where<'a>(tokens: Tokens<'a>, separates: impl Fn(usize) -> bool) -> Vec<Tokens<'a>> {
    let ends = top_level(tokens).filter(|&index| separates(index)).chain([tokens.len()]);
    let mut start = 0;
    let parts = ends.map(|end| &tokens[std::mem::replace(&mut start, end + 1)..end]);
    parts.filter(|part| !part.is_empty()).collect()
}

/// The column whose name ends at `index`, if one does.
pub fn reference(tokens: Tokens, index: usize) -> Option<Reference> {
    let qualified = index > 1 && tokens[index - 1].is(".") && tokens[index - 2].is_name();
    is_column(tokens, index).then(|| Reference {
        qualifier: qualified.then(|| tokens[index - 2].value().into_owned()),
        name: tokens[index].value().into_owned(),
    })
}

fn is_column(tokens: Tokens, index: usize) -> bool {
    let token = &tokens[index];
    let is_unit = index > 1 && tokens[index - 2].is("INTERVAL");
    let is_type = before(tokens, index, &["AS", "::", "OVER"])
        || tokens.get(index + 1).is_some_and(|next| next.kind == Kind::Text);
    // `sum(rows)` reads a column; as a keyword, each of these stands beside another word.
    let is_symbol = |place: Option<usize>| {
        place.and_then(|at| tokens.get(at)).is_none_or(|it| it.kind == Kind::Symbol)
    };
    let stands_alone =
        token.is_any(&["rows", "row", "range", "first", "last", "current", "partition", "order"])
            && [index.checked_sub(1), Some(index + 1)].into_iter().all(is_symbol);
    let is_keyword = token.kind == Kind::Word
        && KEYWORDS.has(token.text)
        && !before(tokens, index, &["."])
        && !stands_alone;
    // In `pair.1` the column is `pair`.
    let qualifies = at(tokens, index + 1, &["."])
        && tokens.get(index + 2).is_none_or(|next| next.kind != Kind::Number);
    token.is_name()
        && !at(tokens, index + 1, &["("])
        && !qualifies
        && !is_unit
        && !is_type
        && !is_keyword
}

/// The indexes of the tokens that are in no subquery.
pub fn own(tokens: Tokens) -> impl Iterator<Item = usize> {
    let next = |&index: &usize| {
        let skips = at(tokens, index + 1, &["SELECT", "WITH"]);
        Some(index + 1 + if skips { tokens.get(index)?.span } else { 0 })
    };
    std::iter::successors(Some(0), next).take_while(|&index| index < tokens.len())
}

pub fn references(tokens: Tokens) -> Vec<Reference> {
    own(tokens).filter_map(|index| reference(tokens, index)).collect()
}

/// The column that is the whole expression.
pub fn bare(tokens: Tokens) -> Option<Reference> {
    let dotted = tokens.iter().skip(1).step_by(2).all(|token| token.is("."));
    dotted.then(|| reference(tokens, tokens.len().checked_sub(1)?))?
}

pub fn calls<'a>(tokens: Tokens<'a>) -> Vec<Call<'a>> {
    let is_call = |&index: &usize| tokens[index].is_name() && at(tokens, index + 1, &["("]);
    let call = |index: usize| {
        // In `quantile(0.5)(x)` the arguments are in the second brackets.
        let after = |open: usize| open + tokens[open].span + 1;
        let open = if at(tokens, after(index + 1), &["("]) { after(index + 1) } else { index + 1 };
        Call {
            name: tokens[index].value().to_ascii_lowercase(),
            arguments: inside(tokens, open),
            window: (at(tokens, after(open), &["OVER"]) && after(open) + 1 < tokens.len())
                .then(|| inside(tokens, after(open) + 1)),
        }
    };
    own(tokens).filter(is_call).map(call).collect()
}

pub fn aggregates(tokens: Tokens) -> bool {
    calls(tokens).iter().any(|call| call.window.is_none() && call.aggregates())
}

/// The tests that must all hold for a condition to hold.
pub fn conjuncts<'a>(condition: Tokens<'a>) -> Vec<Tokens<'a>> {
    if top_level(condition).any(|index| condition[index].is("OR")) {
        return vec![condition];
    }
    let opened = |part: Tokens<'a>| match members(part).as_slice() {
        [inner] if inner.len() < part.len() => conjuncts(inner),
        _ => vec![part],
    };
    split(condition, &["AND"]).into_iter().flat_map(opened).collect()
}

/// The members of a tuple, or else the expression itself.
pub fn members<'a>(tokens: Tokens<'a>) -> Vec<Tokens<'a>> {
    let is_tuple = tokens[0].is("(")
        && tokens[0].span + 1 == tokens.len()
        && !at(tokens, 1, &["SELECT", "WITH"]);
    if is_tuple { split(inside(tokens, 0), &[","]) } else { vec![tokens] }
}

/// The conditions and the values of an expression that is one `CASE` or `a ? b : c`.
pub fn branches<'a>(tokens: Tokens<'a>) -> Option<(Vec<Tokens<'a>>, Vec<Tokens<'a>>)> {
    if let [condition, values @ ..] = split(tokens, &["?", ":"]).as_slice()
        && values.len() == 2
    {
        return Some((vec![condition], values.to_vec()));
    }
    let cases = top_level(tokens).filter(|&index| tokens[index].is("CASE")).count();
    if cases != 1 || !at(tokens, 0, &["CASE"]) || !tokens.last()?.is("END") {
        return None;
    }
    let (mut conditions, mut values) = (Vec::new(), Vec::new());
    let body = &tokens[1..tokens.len() - 1];
    for (place, part) in split(body, &["WHEN", "ELSE"]).into_iter().enumerate() {
        match split(part, &["THEN"]).as_slice() {
            [condition, value] => {
                conditions.push(*condition);
                values.push(*value);
            }
            _ if place == 0 => conditions.push(part),
            _ => values.push(part),
        }
    }
    Some((conditions, values))
}

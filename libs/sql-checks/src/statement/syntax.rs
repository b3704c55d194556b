//! Small questions about tokens.

use std::ops::Range;

use plumbline_sql::outline::Select;
use plumbline_sql::outline::expr::{self, Call, Tokens};
use plumbline_sql::tokens::{Kind, at, top_level};

use super::Edit;

const COMPARISONS: &[&str] =
    &["=", "==", "!=", "<>", "<", "<=", ">", ">=", "IN", "LIKE", "ILIKE", "IS", "BETWEEN"];

/// The bytes of some tokens.
pub fn span(tokens: Tokens) -> Range<usize> {
    tokens.first().zip(tokens.last()).map_or(0..0, |(first, last)| first.start..last.end())
}

/// A clause without its keyword.
pub fn clause<'a>(select: &Select<'a>, keyword: &str) -> Option<Tokens<'a>> {
    select.clauses.iter().rfind(|clause| clause[0].is(keyword)).map(|&clause| &clause[1..])
}

/// Adds columns to the end of a SELECT's list.
pub fn append_items(select: &Select, items: &[String]) -> Edit {
    let end = select.items.last().zip(clause(select, "SELECT")).map_or(0, |(_, it)| span(it).end);
    (end..end, items.iter().map(|item| format!(", {item}")).collect())
}

pub fn aggregates(select: &Select) -> bool {
    !select.group_by.is_empty() || select.items.iter().any(|item| expr::aggregates(item.expr))
}

/// Whether it keeps only some of its groups or rows, other than by WHERE.
pub fn picks_rows(select: &Select) -> bool {
    !select.having.is_empty() || select.one_row_by.is_some() || clause(select, "LIMIT").is_some()
}

/// The calls of aggregates that are not window functions.
pub fn aggregate_calls<'a>(tokens: Tokens<'a>) -> Vec<Call<'a>> {
    let mut calls = expr::calls(tokens);
    calls.retain(|call| call.window.is_none() && call.aggregates());
    calls
}

/// The tests that must all hold for a condition to hold. A BETWEEN or a CASE is kept whole.
pub fn conjuncts<'a>(condition: Tokens<'a>) -> Vec<Tokens<'a>> {
    let (mut ands, mut betweens, mut cases) = (Vec::new(), 0, 0);
    for index in top_level(condition) {
        match &condition[index] {
            token if token.is("CASE") => cases += 1,
            token if token.is("END") && cases > 0 => cases -= 1,
            _ if cases > 0 => {}
            token if token.is("OR") => return vec![condition],
            token if token.is("BETWEEN") => betweens += 1,
            token if token.is("AND") && betweens > 0 => betweens -= 1,
            token if token.is("AND") => ands.push(index),
            _ => {}
        }
    }
    let opened = |part: Tokens<'a>| match expr::members(part).as_slice() {
        [inner] if inner.len() < part.len() => conjuncts(inner),
        _ => vec![part],
    };
    let parts = expr::split_where(condition, |index| ands.contains(&index));
    parts.into_iter().flat_map(opened).collect()
}

/// What an aggregate takes from each row, and the conditions under which it takes it.
#[derive(Default)]
pub struct Argument<'a> {
    pub values: Vec<Tokens<'a>>,
    /// That of a function such as `sumIf`.
    pub filter: Option<Tokens<'a>>,
    /// Those of an `if` or a CASE, or the argument itself if that is a comparison.
    pub tests: Vec<Tokens<'a>>,
}

impl<'a> Argument<'a> {
    pub fn of(call: &Call<'a>) -> Self {
        let mut parts = expr::split(call.arguments, &[","]);
        let filter = if call.name.ends_with("if") { parts.pop() } else { None };
        let Some(&value) = parts.first() else { return Self { filter, ..Self::default() } };
        let is_if =
            at(value, 0, &["if"]) && value.get(1).is_some_and(|it| it.span + 2 == value.len());
        let (tests, values) = match expr::branches(value) {
            Some(branches) => branches,
            None if is_if && value[1].span > 1 => {
                let mut values = expr::split(expr::inside(value, 1), &[","]);
                (values.drain(..values.len().min(1)).collect(), values)
            }
            None if top_level(value).any(|index| value[index].is_any(COMPARISONS)) => {
                (vec![value], Vec::new())
            }
            None => (Vec::new(), vec![value]),
        };
        Self { values, filter, tests }
    }

    /// The conditions that a row must pass in order to add anything.
    pub fn conditions(&self) -> Vec<Tokens<'a>> {
        let only = self.tests.first().filter(|_| self.tests.len() == 1);
        let is_nothing = |value: &Tokens| matches!(value, [it] if it.is_any(&["0", "NULL"]));
        let only = only.filter(|_| self.values.iter().skip(1).all(is_nothing));
        self.filter.into_iter().chain(only.copied()).collect()
    }

    /// Whether it takes no column's value, so that it can only count rows.
    pub fn counts_rows(&self) -> bool {
        self.values.iter().all(|value| expr::references(value).is_empty())
    }
}

/// The strings in an expression.
pub fn texts(tokens: Tokens) -> Vec<String> {
    let texts = tokens.iter().filter(|token| token.kind == Kind::Text);
    texts.map(|token| token.value().into_owned()).collect()
}

pub fn has_subquery(tokens: Tokens) -> bool {
    tokens.iter().any(|token| token.is("SELECT"))
}

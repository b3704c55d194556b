//! The clauses of a SELECT, with expressions left as tokens. It decides nothing about what may
//! run, so it reads what it can of any statement, in either dialect, and never fails.

pub mod expr;
mod from;

use std::collections::HashMap;

use self::expr::{Item, Tokens, inside, split};
pub use self::from::{Matching, Relation, Source};
use crate::tokens::{Token, at, before, top_level};

const SET_OPERATORS: &[&str] = &["UNION", "EXCEPT", "INTERSECT"];
const CLAUSES: &[&str] =
    &["SELECT", "FROM", "PREWHERE", "WHERE", "HAVING", "QUALIFY", "WINDOW", "LIMIT", "SETTINGS"];

/// An index into [`Outline::queries`].
pub type QueryId = usize;

#[derive(Default)]
pub struct Outline<'a> {
    /// Each query's branches. A query comes after those that it uses, so the statement is last.
    pub queries: Vec<Vec<Select<'a>>>,
    /// The queries in brackets, by the byte at which the bracket stands.
    pub subqueries: HashMap<usize, QueryId>,
    /// What `WITH expression AS name` defines, anywhere in the statement.
    pub scalars: Vec<Item<'a>>,
    /// The CTEs in sight while parsing, innermost last.
    ctes: Vec<(String, QueryId)>,
    /// The same for all that WITH defines, as written.
    definitions: Vec<Tokens<'a>>,
}

#[derive(Clone, Default)]
pub struct Select<'a> {
    /// What its own WITH and those around it define, as written.
    pub definitions: Vec<Tokens<'a>>,
    /// Each clause but WITH as written, with its keyword.
    pub clauses: Vec<Tokens<'a>>,
    pub items: Vec<Item<'a>>,
    pub sources: Vec<Source<'a>>,
    pub array_joins: Vec<Item<'a>>,
    /// PREWHERE, WHERE and each join's ON.
    pub conditions: Vec<Tokens<'a>>,
    pub group_by: Vec<Tokens<'a>>,
    /// HAVING and QUALIFY.
    pub having: Vec<Tokens<'a>>,
    pub order_by: Vec<Tokens<'a>>,
    pub is_distinct: bool,
    /// It keeps one row for each value of these: LIMIT 1 BY or DISTINCT ON. Empty for LIMIT 1.
    pub one_row_by: Option<Vec<Tokens<'a>>>,
}

impl<'a> Outline<'a> {
    pub fn new(tokens: Tokens<'a>) -> Self {
        let end = tokens.iter().position(|token| token.is(";")).unwrap_or(tokens.len());
        let mut outline = Self::default();
        if is_query(tokens) && tokens[end..].iter().all(|token| token.is(";")) {
            outline.query(&tokens[..end]);
        }
        outline
    }

    /// The statement's branches. There are none if it is no SELECT.
    pub fn root(&self) -> &[Select<'a>] {
        self.queries.last().map_or(&[], Vec::as_slice)
    }

    fn query(&mut self, tokens: Tokens<'a>) -> QueryId {
        let (outer, defined) = (self.ctes.len(), self.definitions.len());
        let divides = |index: usize| {
            let rest = &tokens[index + 1..];
            let rest = &rest[usize::from(at(rest, 0, &["ALL", "DISTINCT"]))..];
            at(tokens, index, SET_OPERATORS) && is_query(rest)
        };
        let mut branches = Vec::new();
        for branch in expr::split_where(tokens, divides) {
            let branch = &branch[usize::from(at(branch, 0, &["ALL", "DISTINCT"]))..];
            if at(branch, 0, &["("]) {
                let inner = self.query(inside(branch, 0));
                branches.extend(self.queries[inner].clone());
            } else {
                branches.push(self.select(branch));
            }
        }
        self.ctes.truncate(outer);
        self.definitions.truncate(defined);
        self.queries.push(branches);
        self.queries.len() - 1
    }

    fn select(&mut self, tokens: Tokens<'a>) -> Select<'a> {
        let mut starts: Vec<_> = top_level(tokens).filter(|&i| starts_clause(tokens, i)).collect();
        starts.push(tokens.len());
        let mut select = Select::default();
        for bounds in starts.windows(2) {
            let (keyword, body) = (&tokens[bounds[0]], &tokens[bounds[0] + 1..bounds[1]]);
            match keyword.text.to_ascii_uppercase().as_str() {
                "WITH" => self.with(body),
                "SELECT" => select.set_items(body),
                "FROM" => self.from(body, &mut select),
                "PREWHERE" | "WHERE" => select.conditions.push(body),
                "HAVING" | "QUALIFY" => select.having.push(body),
                "GROUP" => select.set_groups(&body[1..]),
                "ORDER" => select.order_by = split(&body[1..], &[","]),
                "LIMIT" => select.set_limit(body),
                _ => {}
            }
            self.nested(body);
            select.clauses.extend((!keyword.is("WITH")).then(|| &tokens[bounds[0]..bounds[1]]));
        }
        select.definitions.clone_from(&self.definitions);
        select
    }

    fn with(&mut self, body: Tokens<'a>) {
        for part in split(&body[usize::from(at(body, 0, &["RECURSIVE"]))..], &[","]) {
            let last = top_level(part).last().unwrap_or(0);
            if at(part, last, &["("]) && before(part, last, &["AS", "MATERIALIZED"]) {
                let query = self.subquery(part, last);
                self.rename(query, if at(part, 1, &["("]) { inside(part, 1) } else { &[] });
                self.ctes.push((part[0].value().into_owned(), query));
            } else {
                self.scalars.push(Item::new(part));
            }
            self.definitions.push(part);
        }
    }

    /// Gives a query's columns the names of `name(a, b) AS (…)`.
    fn rename(&mut self, query: QueryId, names: Tokens<'a>) {
        let items = self.queries[query].iter_mut().take(1).flat_map(|first| &mut first.items);
        for (item, name) in items.zip(names.iter().filter(|token| token.is_name())) {
            item.alias = Some(name.value().into_owned());
        }
    }

    /// Parses the subqueries in an expression.
    fn nested(&mut self, tokens: Tokens<'a>) {
        for open in top_level(tokens).filter(|&index| tokens[index].span > 0) {
            let inner = inside(tokens, open);
            if self.subqueries.contains_key(&tokens[open].start) {
                continue;
            }
            if at(inner, 0, &["SELECT", "WITH", "FROM"]) {
                self.subquery(tokens, open);
            } else {
                self.nested(inner);
            }
        }
    }

    fn subquery(&mut self, tokens: Tokens<'a>, open: usize) -> QueryId {
        let query = self.query(inside(tokens, open));
        self.subqueries.insert(tokens[open].start, query);
        query
    }
}

impl<'a> Select<'a> {
    fn set_items(&mut self, mut body: Tokens<'a>) {
        if at(body, 0, &["DISTINCT"]) {
            let on = at(body, 1, &["ON"]) && at(body, 2, &["("]);
            self.is_distinct = !on;
            self.one_row_by = on.then(|| split(inside(body, 2), &[","]));
            body = &body[if on { 3 + body[2].span } else { 1 }..];
        }
        self.items = split(body, &[","]).into_iter().map(Item::new).collect();
    }

    fn set_limit(&mut self, body: Tokens<'a>) {
        match body {
            [one] if one.text == "1" => drop(self.one_row_by.get_or_insert_default()),
            [one, by, keys @ ..] if one.text == "1" && by.is("BY") => {
                self.one_row_by = Some(split(keys, &[","]));
            }
            _ => {}
        }
    }

    fn set_groups(&mut self, body: Tokens<'a>) {
        let keys = split(body, &["WITH"]).first().copied().unwrap_or_default();
        self.group_by = split(keys, &[","]);
    }

    /// The expressions grouped by, with aliases, positions and `ALL` spelt out.
    pub fn groups(&self) -> Vec<Item<'a>> {
        let meant = |&key: &Tokens<'a>| -> Vec<Item<'a>> {
            let [only] = key else { return vec![Item::new(key)] };
            if only.is("ALL") {
                return self
                    .items
                    .iter()
                    .filter(|item| !expr::aggregates(item.expr))
                    .cloned()
                    .collect();
            }
            let by_place =
                only.text.parse::<usize>().ok().and_then(|n| self.items.get(n.checked_sub(1)?));
            let by_alias =
                || self.items.iter().find(|item| item.alias.as_deref() == Some(&only.value()));
            vec![by_place.or_else(by_alias).cloned().unwrap_or_else(|| Item::new(key))]
        };
        self.group_by.iter().flat_map(meant).collect()
    }
}

fn is_query(tokens: &[Token]) -> bool {
    let first = tokens.iter().find(|token| !token.is("("));
    first.is_some_and(|token| token.is_any(&["SELECT", "WITH", "FROM"]))
}

fn starts_clause(tokens: &[Token], index: usize) -> bool {
    let is_name = before(tokens, index, &[".", "AS", ",", "SELECT"]);
    let compares =
        before(tokens, index, &["DISTINCT"]) && before(tokens, index - 1, &["IS", "NOT"]);
    (index == 0 && tokens[0].is("WITH"))
        || (at(tokens, index, CLAUSES) && !is_name && !compares)
        || (at(tokens, index, &["GROUP", "ORDER"]) && at(tokens, index + 1, &["BY"]))
}

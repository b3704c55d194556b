//! The FROM clause.

use super::expr::{Item, Tokens, inside, split, split_where};
use super::{Outline, QueryId, Select, is_query};
use crate::TableName;
use crate::tokens::{at, before, top_level};

/// The words that can come before JOIN.
const JOIN_WORDS: &[&str] = &[
    "GLOBAL", "INNER", "LEFT", "RIGHT", "FULL", "CROSS", "OUTER", "ALL", "ANY", "ASOF", "SEMI",
    "ANTI", "ARRAY", "PASTE", "NATURAL",
];

#[derive(Clone)]
pub struct Source<'a> {
    pub relation: Relation<'a>,
    /// What its columns are qualified with: the alias, or else the name.
    pub name: String,
    pub is_final: bool,
    pub matching: Matching,
    /// The columns of its join's USING.
    pub using: Vec<String>,
    /// The relation with its alias and modifiers, as written.
    pub tokens: Tokens<'a>,
    /// The words before its JOIN, such as LEFT.
    pub join: Tokens<'a>,
    /// Its join's ON or USING, with that keyword.
    pub keys: Tokens<'a>,
}

/// How a join pairs a source's rows with those before it.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Matching {
    #[default]
    All,
    /// LEFT ANY: each earlier row gets one match, which other rows may get too.
    Lookup,
    /// INNER ANY, ASOF, SEMI, ANTI or PASTE.
    Once,
}

#[derive(Clone)]
pub enum Relation<'a> {
    Table(TableName),
    Query(QueryId),
    /// A table function that makes rows out of these arguments.
    Generated(Tokens<'a>),
}

impl<'a> Outline<'a> {
    pub(super) fn from(&mut self, body: Tokens<'a>, select: &mut Select<'a>) {
        let mut kind: Tokens<'a> = &[];
        for part in split_where(body, |index| body[index].is("JOIN")) {
            let words = part.iter().rev().take_while(|token| token.is_any(JOIN_WORDS)).count();
            let (part, next_kind) = part.split_at(part.len() - words);
            let is = |words: &[&str]| kind.iter().any(|token| token.is_any(words));
            if is(&["ARRAY"]) {
                select.array_joins.extend(split(part, &[","]).into_iter().map(Item::new));
            } else {
                let matching = match is(&["ANY", "ASOF", "SEMI", "ANTI", "PASTE"]) {
                    true if is(&["ANY"]) && is(&["LEFT"]) => Matching::Lookup,
                    true => Matching::Once,
                    false => Matching::All,
                };
                self.joined(part, kind, matching, select);
            }
            kind = next_kind;
        }
    }

    fn joined(
        &mut self,
        part: Tokens<'a>,
        join: Tokens<'a>,
        matching: Matching,
        select: &mut Select<'a>,
    ) {
        let keys = top_level(part).find(|&index| at(part, index, &["ON", "USING"]));
        let mut using = Vec::new();
        match keys.map(|index| (part[index].is("ON"), &part[index + 1..])) {
            Some((true, condition)) => select.conditions.push(condition),
            Some((false, names)) => {
                using.extend(names.iter().filter(|t| t.is_name()).map(|t| t.value().into_owned()));
            }
            None => {}
        }
        for tokens in split(&part[..keys.unwrap_or(part.len())], &[","]) {
            let (relation, mut name, rest) = self.relation(tokens);
            let alias = rest.iter().find(|token| !token.is_any(&["AS", "FINAL"]));
            if let Some(alias) = alias.filter(|token| token.is_name() && !token.is("SAMPLE")) {
                name = alias.value().into_owned();
            }
            let is_final = rest.iter().any(|token| token.is("FINAL"));
            select.sources.push(Source {
                relation,
                name,
                is_final,
                matching,
                using: using.clone(),
                tokens,
                join,
                keys: &part[keys.unwrap_or(part.len())..],
            });
        }
    }

    /// The relation that `tokens` start with, its own name, and the tokens after it.
    fn relation(&mut self, tokens: Tokens<'a>) -> (Relation<'a>, String, Tokens<'a>) {
        let in_name = |&index: &usize| {
            tokens[index].is(".")
                || (tokens[index].is_name() && (index == 0 || before(tokens, index, &["."])))
        };
        let end = (0..tokens.len()).take_while(in_name).count();
        let parts = tokens[..end].iter().filter(|token| token.is_name());
        let table = TableName::from_parts(parts.map(|token| token.value().into_owned()).collect());
        let (name, called) = (table.name.clone(), at(tokens, end, &["("]));
        let rest = &tokens[if called { end + tokens[end].span + 1 } else { end }..];
        let cte = self.ctes.iter().rev().find(|(cte, _)| table.database.is_none() && *cte == name);
        let relation = match cte {
            Some((_, query)) if !called => Relation::Query(*query),
            _ if called && is_query(inside(tokens, end)) => {
                Relation::Query(self.subquery(tokens, end))
            }
            _ if called && (end == 0 || crate::lists::GENERATORS.has(&name)) => {
                Relation::Generated(inside(tokens, end))
            }
            _ if crate::lists::OPEN_TABLES.has(&table.to_string()) => Relation::Generated(&[]),
            _ => Relation::Table(table),
        };
        (relation, name, rest)
    }
}

//! Finds the names that could stand for a column of one PostgreSQL table. A name counts wherever
//! it stands in the statement, unless another table's alias comes before it.

use std::collections::BTreeSet;

use sqlparser::ast::{Ident, Select, SelectItem, TableAlias, TableFactor, TableWithJoins};
use sqlparser::keywords::Keyword;
use sqlparser::tokenizer::Token;

use super::folded;
use crate::{ColumnUse, TableName};

/// PostgreSQL cuts a longer name to this many bytes.
const NAME_BYTES: usize = 63;

/// A table in a FROM clause.
pub(super) struct Source {
    pub table: TableName,
    alias: Option<String>,
    /// What reads its columns without their own names.
    unnamed: Option<&'static str>,
}

impl Source {
    pub fn new(table: TableName, alias: Option<&TableAlias>, all: Option<&'static str>) -> Self {
        let renames = alias.is_some_and(|alias| !alias.columns.is_empty());
        let unnamed = all.or(renames.then_some("a list of column aliases"));
        Self { table, alias: alias.map(|alias| folded(&alias.name)), unnamed }
    }

    /// The name of its rows.
    fn name(&self) -> &str {
        self.alias.as_ref().unwrap_or(&self.table.name)
    }
}

/// What in a SELECT takes all the columns of the tables in its FROM.
pub(super) fn takes_all(select: &Select) -> Option<&'static str> {
    if select.projection.iter().any(|item| matches!(item, SelectItem::Wildcard(_))) {
        return Some("`*`");
    }
    select.from.iter().any(has_named_join).then_some("an alias for a whole join")
}

fn has_named_join(tables: &TableWithJoins) -> bool {
    let joined = tables.joins.iter().map(|join| &join.relation);
    joined.chain([&tables.relation]).any(|factor| match factor {
        TableFactor::NestedJoin { alias, table_with_joins } => {
            alias.is_some() || has_named_join(table_with_joins)
        }
        _ => false,
    })
}

/// What the statement may read of `table`, and the names that follow its alias and a dot.
pub(super) fn use_of(
    table: &str,
    sources: &[&Source],
    tokens: &[Token],
) -> (ColumnUse, BTreeSet<String>) {
    let word = |index: usize| match tokens.get(index)? {
        Token::Word(word) => {
            Some(folded(&Ident { quote_style: word.quote_style, ..Ident::new(&word.value) }))
        }
        _ => None,
    };
    let is_dot = |index: usize| tokens.get(index) == Some(&Token::Period);
    let is_row = |name: &str| sources.iter().any(|source| source.name() == name);
    let unnamed = sources.iter().find_map(|source| source.unnamed);
    let (mut found, mut fields) = (ColumnUse { unnamed, ..ColumnUse::of(table) }, BTreeSet::new());
    let mut row_names = 0;
    for (index, token) in tokens.iter().enumerate() {
        let Some(name) = word(index) else { continue };
        if matches!(token, Token::Word(word) if word.keyword == Keyword::NATURAL) {
            found.unnamed = Some("a NATURAL JOIN");
        } else if name.len() > NAME_BYTES {
            found.unnamed = Some("a name over 63 bytes");
        }
        if is_row(&name) && !is_dot(index + 1) {
            row_names += 1;
        } else if is_row(&name) {
            match word(index + 2) {
                Some(field) => drop(fields.insert(field)),
                None => found.unnamed = Some("`*`"),
            }
        }
        let qualifier = index.checked_sub(2).filter(|at| is_dot(at + 1)).and_then(word);
        if qualifier.is_none_or(|qualifier| is_row(&qualifier)) {
            found.names.insert(name);
        }
    }
    let in_from = sources.iter().flat_map(|it| it.alias.iter().chain([&it.table.name]));
    if row_names > in_from.filter(|name| is_row(name)).count() {
        found.unnamed = Some("its name, which stands for a whole row,");
    }
    (found, fields)
}

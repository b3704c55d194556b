//! A join that only filters rows becomes `key IN (…)`, which copies no columns and can use an index.

use plumbline_context::Join;
use plumbline_proto::Error;
use plumbline_sql_lexer::{TokenKind, is_column, tokens};

use super::joins::{self, Side};
use super::needs::{Needs, bind};
use super::source::{Reading, Source};
use crate::sql::{Select, operand, tidy};

/// Each gives NULL for a NULL argument.
const STRICT: [&str; 15] = [
    "=",
    "!",
    "<",
    ">",
    "(",
    ")",
    ",",
    ".",
    "-",
    "IN",
    "lower",
    "lowerUTF8",
    "toString",
    "toDate",
    "toDateTime",
];

impl Source {
    /// Rewrites the conditions on each join that nothing else reads, and gives the tables behind them.
    pub(super) fn semi_joins(
        &self,
        select: &mut Select,
        reading: Reading,
    ) -> Result<Vec<String>, Error> {
        let mut tables = Vec::new();
        for join in
            self.table.joins.iter().filter(|join| self.is_large() && self.leads_to_one_row(join))
        {
            let mut rest = select.clone();
            let tests: Vec<_> =
                rest.conditions.extract_if(.., |sql| needs_match(join, sql)).collect();
            let others: Vec<_> =
                rest.fragments().map(|sql| sql.clone()).chain(self.existence()).collect();
            if tests.is_empty() || Needs::of(&self.table, &others).joins.contains_key(&join.name) {
                continue;
            }
            let wanted =
                Needs::of(&self.table, &tests).joins.remove(&join.name).unwrap_or_default();
            let test = bind(&self.table, &tests.join(" AND "));
            let matches =
                joins::passing_keys(self, join, &Vec::from_iter(&wanted), &test, reading)?;
            let own: Vec<_> = join.on.keys().map(|sql| operand(sql)).collect();
            rest.conditions.push(format!(
                "({}) GLOBAL IN {}",
                own.join(", "),
                crate::sql::nested(matches.text)
            ));
            tables.extend(matches.tables);
            *select = rest;
        }
        Ok(tables)
    }

    /// Whether the join is on the other table's own key. Any key whose rows disagree then stops the
    /// query, whether a row leads to it or not.
    fn leads_to_one_row(&self, join: &Join) -> bool {
        let Some(Side::Table { source: other, .. }) = self.joined.get(&join.name) else {
            return false;
        };
        let (keys, grain): (Vec<_>, _) =
            (join.on.values().map(|it| tidy(it)).collect(), &other.table.grain);
        let is_grain = !grain.is_empty() && grain.iter().all(|it| keys.contains(&tidy(it)));
        other.table.validity.is_none()
            && join.ignore_case.is_empty()
            && (is_grain || other.is_unique_by(&keys))
    }
}

/// Whether the condition is one comparison of the join's columns, which no row without a match passes.
fn needs_match(join: &Join, sql: &str) -> bool {
    let tokens = tokens(sql);
    let is_join = |at: usize| {
        is_column(&tokens, at)
            && tokens[at].name() == Some(join.name.as_str())
            && tokens.get(at + 1).is_some_and(|it| it.is("."))
    };
    let is_strict = |at: usize| {
        matches!(tokens[at].kind, TokenKind::Text | TokenKind::Number)
            || is_join(at)
            || at >= 2 && is_join(at - 2)
            || !is_column(&tokens, at) && STRICT.iter().any(|it| tokens[at].is(it))
    };
    // `1 IN (1, NULL)` is true, and so is a comparison of tuples that ends before their NULL.
    let subject = tokens.iter().position(|it| it.is("IN") || it.is(",")).unwrap_or(tokens.len());
    let is_tuple = tokens.first().is_some_and(|it| it.is("("))
        && tokens.get(subject).is_some_and(|it| it.is(","));
    (0..subject).any(is_join)
        && (subject..tokens.len()).all(|at| !is_join(at))
        && !is_tuple
        && (0..tokens.len()).all(is_strict)
}

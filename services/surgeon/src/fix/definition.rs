//! Reads a metric's definition out of the SQL that an asker gave as the right one.

use anyhow::{Context as _, Result};
use plumbline_context::{Files, Table};
use plumbline_semantic::Basis;
use plumbline_sql_lexer::{self, TokenKind};
use sqlparser::ast::{
    BinaryOperator, Expr, GroupByExpr, Select, SelectItem, SetExpr, Statement, TableFactor,
};
use sqlparser::dialect::ClickHouseDialect;
use sqlparser::parser::Parser;

use super::Patch;
use crate::yaml;

/// A condition that calls one of these functions is about time.
const CLOCKS: [&str; 3] = ["now", "today", "yesterday"];

#[derive(Debug, PartialEq)]
pub struct Definition {
    pub metric: String,
    pub expr: String,
    pub filter: Option<String>,
}

/// `None` unless `sql` is one aggregate over one table. `ran` is the SQL of the answer that it corrects.
pub fn from_sql(table: &Table, metric: &str, sql: &str, ran: &str) -> Option<Definition> {
    let old = table.metric(metric).filter(|metric| !Basis::is_needed_for(metric))?;
    let select = plain_select(sql)?;
    let (SelectItem::UnnamedExpr(expr) | SelectItem::ExprWithAlias { expr, .. }) =
        select.projection.last()?
    else {
        return None;
    };
    let time = old.time.as_ref().or(table.time.as_ref()).map(|it| plumbline_sql_lexer::columns(it));
    let (time, old_filter) = (time.unwrap_or_default(), old.filter.as_deref().unwrap_or_default());

    let mut conditions: Vec<_> = select.selection.iter().flat_map(conditions).collect();
    // The period and the values that the question named are no part of the metric.
    conditions.retain(|condition| {
        let values = texts(condition);
        let is_asked = |value: &&str| ran.contains(value) && !old_filter.contains(value);
        let is_period =
            plumbline_sql_lexer::columns(condition).iter().any(|column| time.contains(column));
        !is_period && (values.is_empty() || !values.iter().all(is_asked))
    });
    let filter = Some(conditions.join(" AND ")).filter(|filter| !filter.is_empty());
    let expr = expr.to_string();
    let is_timeless = !filter.iter().chain([&expr]).any(|sql| names_a_time(sql));
    is_timeless.then(|| Definition { metric: metric.to_owned(), expr, filter })
}

fn plain_select(sql: &str) -> Option<Select> {
    let [Statement::Query(query)] = &Parser::parse_sql(&ClickHouseDialect {}, sql).ok()?[..] else {
        return None;
    };
    let SetExpr::Select(select) = &*query.body else { return None };
    let ([from], GroupByExpr::Expressions(groups, _)) = (&select.from[..], &select.group_by) else {
        return None;
    };
    let is_plain = matches!(from.relation, TableFactor::Table { alias: None, .. })
        && from.joins.is_empty()
        && query.with.is_none()
        && select.prewhere.is_none()
        && select.projection.len() == groups.len() + 1;
    is_plain.then(|| (**select).clone())
}

fn conditions(expr: &Expr) -> Vec<String> {
    match expr {
        Expr::BinaryOp { left, op: BinaryOperator::And, right } => {
            [conditions(left), conditions(right)].concat()
        }
        other => vec![other.to_string()],
    }
}

/// The string literals, with their quotes.
fn texts(sql: &str) -> Vec<&str> {
    plumbline_sql_lexer::tokens(sql)
        .iter()
        .filter(|it| it.kind == TokenKind::Text)
        .map(|it| it.text)
        .collect()
}

fn names_a_time(sql: &str) -> bool {
    let is_date =
        |text: &&str| text.get(1..11).is_some_and(|it| it.parse::<jiff::civil::Date>().is_ok());
    texts(sql).iter().any(is_date)
        || plumbline_sql_lexer::tokens(sql)
            .iter()
            .any(|token| CLOCKS.iter().any(|clock| token.is(clock)))
}

impl Definition {
    pub fn patch(self, mut files: Files, file: &str) -> Result<Patch> {
        let text = files.get_mut(file).context("the table's file is missing")?;
        let table: Table = serde_saphyr::from_str(text.trim_start_matches('\u{feff}'))?;
        let found = table.metrics.iter().enumerate().find(|(_, it)| it.name == self.metric);
        let (place, old) = found.context("the table has no such metric")?;
        let path = format!("metrics/{place}");
        for (key, old, new) in
            [("expr", &old.expr, Some(self.expr)), ("filter", &old.filter, self.filter)]
        {
            *text = match new {
                Some(new) if old.as_ref().is_some_and(|old| is_same(old, &new)) => continue,
                Some(new) => yaml::set(text, &path, key, &new)?,
                None => yaml::remove(text, &path, key)?,
            };
        }
        Ok(Patch::new(&format!("Correct the definition of {}", self.metric), files))
    }
}

/// Compares two pieces of SQL, ignoring spaces and the letter case of keywords and functions.
fn is_same(one: &str, other: &str) -> bool {
    let words = |sql| {
        Vec::from_iter(plumbline_sql_lexer::tokens(sql).iter().map(|it| it.text.to_lowercase()))
    };
    words(one) == words(other)
        && texts(one) == texts(other)
        && plumbline_sql_lexer::columns(one) == plumbline_sql_lexer::columns(other)
}

//! Decides whether a ClickHouse statement may run.
//!
//! [`begin`] refuses what the tokens alone give away, which makes the text safe to show to the
//! server's parser. The caller sends [`Probe::statement`], and [`Probe::judge`] reads the syntax
//! tree that comes back.

mod columns;
mod ctes;
mod offline;
mod probe;
mod reads;
mod screen;
mod show;
mod tree;

pub use offline::{check_offline, tables_named};
pub use probe::Probe;

use crate::lists::COMMANDS;
use crate::tokens::{self, Token, at};
use crate::{Allowed, ColumnUse, Refusal, TableName};

/// A statement that may run, and what running it takes.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Read {
    pub sql: String,
    /// The tables read, as `db.table`.
    pub tables: Vec<String>,
    /// The current database to run in, for tables named without one.
    pub database: Option<String>,
    /// Names taken for a column, alias or CTE where the server might fall back on a table. The
    /// statement may run only if no such table exists.
    pub presumed: Vec<TableName>,
    /// What it may read of each table that has hidden columns.
    pub uses: Vec<ColumnUse>,
    /// Each row of its result describes a column of its table, and starts with that column's name.
    pub lists_columns: bool,
    /// It is a SELECT, so it can stand in a subquery.
    pub is_select: bool,
    pub outer_join: bool,
    pub divides: bool,
    pub totals: bool,
    /// It takes a table's first rows, so it reads little however large the table is.
    pub peeks: bool,
    /// It uses a table function, some of which `readonly=1` forbids.
    pub generates: bool,
    pub planning: Planning,
}

/// What the server may read of the tables merely to explain a statement.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Planning {
    #[default]
    ReadsNothing,
    /// It runs the subqueries of IN and EXISTS, whose errors can quote a value.
    RunsSubqueries,
    /// It runs a scalar subquery or a dictionary lookup, and prints the value in the plan.
    ShowsValues,
}

/// How far the tokens alone got.
#[derive(Debug)]
pub enum Step {
    Done(Read),
    Ask(Probe),
}

/// The first half of the guard.
pub fn begin(sql: &str, allowed: &Allowed) -> Result<Step, Refusal> {
    let mut all = tokens::scan(sql)?;
    let count = screen::one_statement(&all)?;
    let first = all[0];
    if first.kind == tokens::Kind::Word && COMMANDS.has(first.text) {
        return Err(Refusal::not_a_read(&first.text.to_uppercase()));
    }
    tokens::pair(&mut all)?;
    screen::clauses(&all[..count])?;
    let tokens = screen::without_format(&all[..count]);
    let sql = match tokens.last() {
        Some(last) if tokens.len() < all.len() => &sql[..last.end()],
        _ => sql,
    };
    if first.is_any(&["SHOW", "EXISTS"]) {
        return show::judge(sql, tokens, allowed).map(Step::Done);
    }
    if !first.is_any(&["SELECT", "WITH", "FROM", "(", "EXPLAIN", "DESCRIBE", "DESC"]) {
        let word: String = first.text.chars().take(40).collect();
        return Err(Refusal::syntax(format!("A query can't start with {word}. Write a SELECT.")));
    }
    let read = Read {
        sql: sql.to_owned(),
        is_select: !first.is_any(&["EXPLAIN", "DESCRIBE", "DESC"]),
        outer_join: has_outer_join(tokens),
        totals: tokens.windows(2).any(|pair| pair[0].is("WITH") && pair[1].is("TOTALS")),
        peeks: peeks(tokens),
        ..Read::default()
    };
    Ok(Step::Ask(Probe::new(read, tokens)))
}

fn has_outer_join(tokens: &[Token]) -> bool {
    (0..tokens.len()).filter(|&index| at(tokens, index, &["LEFT", "RIGHT", "FULL"])).any(|index| {
        let mut rest = tokens[index + 1..].iter();
        let next = rest.find(|token| !token.is_any(&["OUTER", "ANY", "ALL", "ASOF"]));
        next.is_some_and(|token| token.is("JOIN"))
            && !tokens::before(tokens, index, &["SEMI", "ANTI"])
    })
}

fn peeks(tokens: &[Token]) -> bool {
    const SCANS: &[&str] = &["(", "WHERE", "PREWHERE", "BY", "JOIN", "DISTINCT", "UNION", "OFFSET"];
    tokens.iter().any(|token| token.is("LIMIT")) && !tokens.iter().any(|token| token.is_any(SCANS))
}

//! The text that the server is asked to parse. It is never run.
//!
//! `EXPLAIN AST` prints names unquoted, and omits CTEs' names and the arguments of `APPLY`. So in
//! the probe, unusual names and references to CTEs become stand-ins, and what `APPLY` takes becomes
//! a column of its own.

use std::collections::BTreeSet;

use super::reads::{self, is_word};
use super::tree::Tree;
use super::{Read, ctes};
use crate::tokens::{Kind, Token, at, before};
use crate::{Allowed, Refusal, TableName};

/// A statement that awaits its syntax tree.
#[derive(Debug)]
pub struct Probe {
    pub(super) read: Read,
    statement: String,
    /// Starts every stand-in, and occurs nowhere in the statement.
    prefix: String,
    stand_ins: Vec<StandIn>,
    /// Names that follow `IN` with no bracket between.
    pub(super) bare_sets: BTreeSet<String>,
    pub(super) recursive: bool,
    /// What could stand for any column, and doesn't show in the syntax tree.
    pub(super) unnamed_columns: Option<&'static str>,
}

#[derive(Debug)]
struct StandIn {
    written: String,
    name: String,
    is_cte: bool,
}

impl Probe {
    pub(super) fn new(read: Read, tokens: &[Token]) -> Self {
        let sql = &read.sql;
        let taken: BTreeSet<&str> = sql.split("_q").filter_map(|s| s.split('_').next()).collect();
        let free = (0..).map(|n: u32| n.to_string()).find(|n| !taken.contains(n.as_str()));
        let prefix = format!("_q{}_", free.unwrap_or_default());
        let ctes = ctes::references(tokens);
        let applies = applies(tokens);
        let (mut statement, mut stand_ins, mut copied) = ("EXPLAIN AST ".to_owned(), Vec::new(), 0);
        for (index, token) in tokens.iter().enumerate() {
            statement.push_str(&sql[copied..token.start]);
            copied = token.end();
            let is_cte = ctes.contains(&index);
            let unusual = token.kind == Kind::Quoted && !token.value().chars().all(is_word);
            if applies.contains(&index) {
                statement.push(',');
            } else if is_cte || unusual {
                statement.push_str(&format!("`{prefix}{}_`", stand_ins.len()));
                let (written, name) = (token.text.to_owned(), token.value().into_owned());
                stand_ins.push(StandIn { written, name, is_cte });
            } else {
                if token.is_any(&["EXCEPT", "REPLACE"]) && follows_apply(tokens, index, &applies) {
                    statement.push_str(", * ");
                }
                statement.push_str(token.text);
            }
        }
        let bare_sets = (0..tokens.len())
            .filter(|&index| before(tokens, index, &["IN"]) && tokens[index].is_name())
            .map(|index| tokens[index].value().into_owned())
            .collect();
        let recursive = tokens.iter().any(|token| token.is("RECURSIVE"));
        let unnamed_columns = unnamed_columns(tokens);
        Self { read, statement, prefix, stand_ins, bare_sets, recursive, unnamed_columns }
    }

    /// What to send to the server.
    pub fn statement(&self) -> &str {
        &self.statement
    }

    /// The second half of the guard, given the lines of the server's reply.
    pub fn judge(&self, lines: &[String], allowed: &Allowed) -> Result<Read, Refusal> {
        reads::judge(&Tree::parse(lines)?, self, allowed)
    }

    /// A server's message about the probe, as one about the statement.
    pub fn restore(&self, message: &str) -> String {
        let mut message = message.replace("EXPLAIN AST ", "");
        for (index, stand_in) in self.stand_ins.iter().enumerate() {
            message = message.replace(&format!("`{}{index}_`", self.prefix), &stand_in.written);
        }
        message
    }

    fn stand_in(&self, printed: &str) -> Option<&StandIn> {
        let index = printed.strip_prefix(&self.prefix)?.strip_suffix('_')?;
        self.stand_ins.get(index.parse::<usize>().ok()?)
    }

    /// Whether a name in the tree is a reference to a CTE.
    pub(super) fn is_cte(&self, printed: &str) -> bool {
        self.stand_in(printed).is_some_and(|stand_in| stand_in.is_cte)
    }

    /// A name in the tree, as the statement meant it.
    pub(super) fn name(&self, printed: &str) -> TableName {
        TableName::from_parts(self.parts(printed))
    }

    /// The parts of a name in the tree. One that was quoted may hold dots.
    pub(super) fn parts(&self, printed: &str) -> Vec<String> {
        let real = |part| self.stand_in(part).map_or(part, |stand_in| &stand_in.name).to_owned();
        printed.split('.').map(real).collect()
    }
}

fn unnamed_columns(tokens: &[Token]) -> Option<&'static str> {
    const JOINS: &[&str] = &[
        "JOIN", "INNER", "LEFT", "RIGHT", "FULL", "CROSS", "ANY", "ALL", "ASOF", "SEMI", "ANTI",
        "ONLY", "PASTE", "OUTER", "GLOBAL", "LOCAL",
    ];
    (0..tokens.len()).find_map(|index| match &tokens[index] {
        token if token.is("NATURAL") && at(tokens, index + 1, JOINS) => Some("a NATURAL JOIN"),
        token if token.kind == Kind::Quoted && token.text.contains('\\') => {
            Some("a name with a backslash")
        }
        _ => None,
    })
}

/// The indexes of the `APPLY` keywords that transform `*` or `COLUMNS`.
fn applies(tokens: &[Token]) -> BTreeSet<usize> {
    let matcher = tokens.iter().position(|token| token.is_any(&["*", "COLUMNS"]));
    let transforms = |&index: &usize| {
        let previous = &tokens[index - 1];
        tokens[index].is("APPLY")
            && (previous.kind != Kind::Symbol || previous.is_any(&["*", ")", "]"]))
            && tokens.get(index + 1).is_some_and(|next| next.is("(") || next.is_name())
    };
    (matcher.map_or(tokens.len(), |first| first + 1)..tokens.len()).filter(transforms).collect()
}

/// Whether the token at `index` comes straight after `APPLY name` or `APPLY (…)`.
fn follows_apply(tokens: &[Token], index: usize, applies: &BTreeSet<usize>) -> bool {
    applies.range(..index).next_back().is_some_and(|&apply| {
        let span = if at(tokens, apply + 1, &["("]) { tokens[apply + 1].span } else { 0 };
        apply + span + 2 == index
    })
}

//! The joins, amounts and columns that some SQL needs, and the names by which it reaches them.

use std::collections::{BTreeMap, BTreeSet};

use plumbline_context::{Amount, Join, Table};
use plumbline_sql_lexer::{Token, TokenKind, is_column, tokens};

use crate::sql::{between, literal, name, operand, subquery_end, tidy};

/// The most decimals that an amount may have.
const SCALE: u32 = 30;
/// Its most digits before the point, which leaves `Decimal256` room to add up ten billion rows.
const DIGITS: u32 = 36;

#[derive(Debug, Default)]
pub struct Needs {
    /// The columns read from each join.
    pub joins: BTreeMap<String, BTreeSet<String>>,
    pub amounts: BTreeSet<String>,
    /// Whatever else may be a column of the table.
    pub columns: BTreeSet<String>,
}

impl Needs {
    pub fn of<S: AsRef<str>>(table: &Table, fragments: &[S]) -> Self {
        let mut needs = Self::default();
        fragments.iter().for_each(|sql| needs.add(table, sql.as_ref()));
        needs
    }

    fn add(&mut self, table: &Table, sql: &str) {
        let tokens = tokens(sql);
        let mut outside = 0;
        for at in 0..tokens.len() {
            outside = subquery_end(&tokens, at).unwrap_or(0).max(outside);
            if at < outside || !is_column(&tokens, at) {
                continue;
            }
            let word = tokens[at].name().unwrap_or_default();
            if let Some((join, column)) = joined(table, &tokens[at..]) {
                let is_new = !self.joins.contains_key(word);
                self.joins.entry(word.to_owned()).or_default().insert(column.to_owned());
                join.on.keys().filter(|_| is_new).for_each(|key| self.add(table, key));
            } else if let Some(amount) = table.amounts.iter().find(|amount| amount.name == word) {
                if self.amounts.insert(word.to_owned()) {
                    self.add(table, &amount.raw);
                    self.add(table, &amount.decimals);
                }
            } else {
                self.columns.insert(word.to_owned());
            }
        }
    }

    /// Every name by which a statement reaches these.
    pub fn names(&self, table: &Table) -> BTreeSet<String> {
        let joined =
            self.joins.iter().flat_map(|(join, all)| all.iter().map(|it| joined_name(join, it)));
        let amounts = table.amounts.iter().map(|amount| amount.name.clone());
        self.columns.iter().cloned().chain(joined).chain(amounts).collect()
    }

    /// Whether the table's own columns are enough.
    pub fn is_local(&self) -> bool {
        self.joins.is_empty() && self.amounts.is_empty()
    }
}

fn joined<'a>(table: &'a Table, tokens: &[Token<'a>]) -> Option<(&'a Join, &'a str)> {
    let [first, dot, column, ..] = tokens else { return None };
    let join = table.joins.iter().find(|join| Some(join.name.as_str()) == first.name())?;
    Some((join, column.name().filter(|_| dot.is("."))?))
}

/// The name under which a join gives a column. It is none of the table's, so no name is ambiguous.
pub fn joined_name(join: &str, column: &str) -> String {
    format!("{join}__{column}")
}

/// The fragment with each `join.column` under its joined name. A subquery has names of its own.
pub fn bind(table: &Table, sql: &str) -> String {
    let tokens = tokens(sql);
    let (mut bound, mut at) = (String::new(), 0);
    while let Some(token) = tokens.get(at) {
        if token.spaced && at > 0 {
            bound.push(' ');
        }
        if let Some(end) = subquery_end(&tokens, at) {
            bound += between(sql, token, &tokens[end]);
            at = end + 1;
            continue;
        }
        match joined(table, &tokens[at..]).filter(|_| is_column(&tokens, at)) {
            Some((join, column)) => {
                bound += &name(&joined_name(&join.name, column));
                at += 2;
            }
            None if token.kind == TokenKind::Word && !token.text.is_ascii() => {
                bound += &name(token.text)
            }
            None => bound += token.text,
        }
        at += 1;
    }
    bound
}

/// An exact decimal. `Decimal256` wraps around silently, so an amount too large for it is an error.
pub fn amount_sql(amount: &Amount) -> String {
    let (raw, decimals) = (tidy(&amount.raw), operand(&amount.decimals));
    let size = format!("abs(toFloat64({raw}))");
    let (unit, too_large) = match decimals.parse::<u32>() {
        Ok(fixed @ 0..=SCALE) => (
            format!("toDecimal256('1e-{fixed}', {fixed})"),
            format!("{size} >= 1e{}", fixed + DIGITS),
        ),
        _ => (
            format!("toDecimal256(concat('1e-', toString({decimals})), {SCALE})"),
            format!("{size} >= exp10({decimals} + {DIGITS}) OR {decimals} > {SCALE}"),
        ),
    };
    let message = literal(&format!("{} is out of range. Filter out such rows.", amount.name));
    format!("toDecimal256({raw}, 0) * {unit} + throwIf(ifNull({too_large}, 0), {message})")
}

//! Internal: one SQL expression as a tree, so that two spellings can be compared, or one dialect
//! rewritten as another. It reads the forms that ClickHouse and standard SQL use in definitions, and
//! no subquery, window or lambda. It decides nothing about what may run.

mod parse;
mod print;
#[cfg(test)]
mod tests;

use std::convert::Infallible;

pub use parse::parse;

/// The starts of the names of aggregate functions, in lower case.
const AGGREGATES: [&str; 13] = [
    "sum",
    "avg",
    "uniq",
    "median",
    "quantile",
    "percentile",
    "stddev",
    "varpop",
    "varsamp",
    "argmax",
    "argmin",
    "countdistinct",
    "countmerge",
];
/// Aggregates whose names also begin those of other functions, such as `countSubstrings`.
const WHOLE_NAMES: [&str; 7] = ["count", "min", "max", "corr", "variance", "var_pop", "var_samp"];

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Expr {
    /// A column, after any names that qualify it. No part has quotes.
    Name(Vec<String>),
    Number(String),
    /// A string as it was written, with its quotes.
    Text(String),
    /// Printed as it is: `NULL`, `TRUE`, `*`, a type or a unit of time.
    Keyword(String),
    /// `name(parameters)(arguments)`.
    Call {
        name: String,
        parameters: Vec<Expr>,
        arguments: Vec<Expr>,
    },
    /// An operator in capitals, and its operands. `AND` and `OR` have any number. `IN` has its subject
    /// and then the list. `CASE` has each condition and value, and then the value for `ELSE`.
    Operation(&'static str, Vec<Expr>),
}

impl Expr {
    pub fn call(name: &str, arguments: Vec<Self>) -> Self {
        Self::Call { name: name.to_owned(), parameters: Vec::new(), arguments }
    }

    pub fn keyword(word: &str) -> Self {
        Self::Keyword(word.to_owned())
    }

    pub fn number(number: u32) -> Self {
        Self::Number(number.to_string())
    }

    /// The condition that all of these hold. `None` if there are none.
    pub fn all(conditions: impl IntoIterator<Item = Self>) -> Option<Self> {
        let mut all: Vec<_> = conditions.into_iter().flat_map(Self::conjuncts).collect();
        if all.len() > 1 { Some(Self::Operation("AND", all)) } else { all.pop() }
    }

    /// The conditions that must all hold for this one to hold.
    pub fn conjuncts(self) -> Vec<Self> {
        match self {
            Self::Operation("AND", parts) => parts.into_iter().flat_map(Self::conjuncts).collect(),
            other => vec![other],
        }
    }

    /// Whether it is this number or keyword.
    pub fn is(&self, text: &str) -> bool {
        matches!(self, Self::Number(own) | Self::Keyword(own) if own == text)
    }

    pub fn is_aggregate(&self) -> bool {
        let Self::Call { name, .. } = self else { return false };
        let name = name.to_ascii_lowercase();
        AGGREGATES.iter().any(|start| name.starts_with(start))
            || WHOLE_NAMES.contains(&name.strip_suffix("if").unwrap_or(&name))
    }

    pub fn has_aggregate(&self) -> bool {
        self.parts().into_iter().any(Self::is_aggregate)
    }

    /// Whether it has an aggregate, and names no column outside of one.
    pub fn is_over_aggregates(&self) -> bool {
        fn is_covered(expr: &Expr) -> bool {
            expr.is_aggregate() || !matches!(expr, Expr::Name(_)) && expr.operands().all(is_covered)
        }
        self.has_aggregate() && is_covered(self)
    }

    pub fn operands(&self) -> impl Iterator<Item = &Self> {
        let (first, second): (&[Self], &[Self]) = match self {
            Self::Call { parameters, arguments, .. } => (parameters, arguments),
            Self::Operation(_, operands) => (operands, &[]),
            _ => (&[], &[]),
        };
        first.iter().chain(second)
    }

    /// The expression itself and everything in it, outermost first.
    pub fn parts(&self) -> Vec<&Self> {
        let (mut parts, mut next) = (vec![self], 0);
        while let Some(&part) = parts.get(next) {
            parts.extend(part.operands());
            next += 1;
        }
        parts
    }

    pub fn names(&self) -> Vec<&[String]> {
        let parts = self.parts().into_iter();
        parts
            .filter_map(|part| if let Self::Name(name) = part { Some(&name[..]) } else { None })
            .collect()
    }

    /// Replaces each part, innermost first. What `change` returns is not visited again.
    pub fn try_map<E>(self, change: &mut dyn FnMut(Self) -> Result<Self, E>) -> Result<Self, E> {
        let mut each = |list: Vec<Self>| {
            list.into_iter().map(|it| it.try_map(change)).collect::<Result<Vec<_>, E>>()
        };
        let inside = match self {
            Self::Call { name, parameters, arguments } => {
                Self::Call { name, parameters: each(parameters)?, arguments: each(arguments)? }
            }
            Self::Operation(operator, operands) => Self::Operation(operator, each(operands)?),
            leaf => leaf,
        };
        change(inside)
    }

    pub fn map(self, mut change: impl FnMut(Self) -> Self) -> Self {
        let Ok(changed) = self.try_map::<Infallible>(&mut |part| Ok(change(part)));
        changed
    }
}

/// How tightly an operator holds its operands. Higher is tighter.
fn precedence(operator: &str) -> u8 {
    match operator {
        "DISTINCT" => 0,
        "OR" => 1,
        "AND" => 2,
        "NOT" => 3,
        "||" => 5,
        "+" | "-" => 6,
        "*" | "/" | "%" => 7,
        "NEGATE" | "INTERVAL" => 8,
        "[]" | "CASE" | "CAST" | "EXTRACT" => 9,
        _ => 4,
    }
}

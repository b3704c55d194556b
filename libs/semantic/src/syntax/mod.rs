//! The query language as it is typed: its expressions, before any name is looked up.

mod aliases;
mod metricflow;
mod parser;

pub use aliases::without_aliases;
pub use metricflow::without_references;
pub use parser::{parse, parse_named};
use plumbline_context::Unit;

/// The name of the time by which each metric is placed.
pub const METRIC_TIME: &str = "metric_time";

#[derive(Clone, Debug, PartialEq)]
pub enum Expr {
    /// Such as `revenue` or `customer.region.name`.
    Name(Vec<String>),
    /// Plain decimal digits, maybe with a sign.
    Number(String),
    Text(String),
    /// Such as `7 days`.
    Length(i32, Unit),
    /// Such as `2 retail_weeks`, in a calendar's own periods.
    Periods(i32, String),
    Call(Call),
}

/// A function or an operator, named in lower case. `a where b` is the operator `where`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Call {
    pub name: String,
    pub arguments: Vec<Expr>,
    pub by: Vec<Expr>,
    pub having: Option<Box<Expr>>,
}

impl Expr {
    pub fn name(name: &str) -> Self {
        Self::Name(vec![name.to_owned()])
    }

    pub fn call(name: &str, arguments: Vec<Self>) -> Self {
        Self::Call(Call { name: name.to_owned(), arguments, ..Call::default() })
    }

    /// The bucket of the metric's own time.
    pub fn bucket(unit: Unit) -> Self {
        Self::call(unit.name(), vec![Self::name(METRIC_TIME)])
    }

    /// The arguments, if this is a call of `name`.
    pub fn arguments_of(&self, name: &str) -> Option<&[Self]> {
        match self {
            Self::Call(call) if call.name == name => Some(&call.arguments),
            _ => None,
        }
    }

    /// The name, if this is one with no dots.
    pub fn word(&self) -> Option<&str> {
        match self {
            Self::Name(parts) if parts.len() == 1 => Some(&parts[0]),
            _ => None,
        }
    }

    /// The conditions that must all hold for this one to.
    pub fn conjuncts(&self) -> Vec<&Self> {
        match self.arguments_of("and") {
            Some(all) => all.iter().flat_map(Self::conjuncts).collect(),
            None => vec![self],
        }
    }
}

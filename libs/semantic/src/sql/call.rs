//! One call of an aggregate function, taken apart so that a condition can be added to it.

use plumbline_sql_lexer::Token;

use super::{closing, spell, split};

/// Each line is a function and its [`Kind`].
const AGGREGATES: &str = include_str!("aggregates.txt");

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    /// Zero over no rows, and the groups add up to the total.
    Sum,
    /// Zero over no rows, but the groups overlap.
    Distinct,
    /// Has no value over no rows.
    Other,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Call {
    /// With every combinator but `If`.
    pub function: String,
    pub kind: Kind,
    /// Such as `(0.5)`, or empty.
    pub parameters: String,
    pub arguments: Vec<String>,
    /// The last argument of an `If` combinator.
    pub condition: Option<String>,
}

impl Call {
    /// A call of a function that is in the list, with no arguments yet.
    pub fn of(function: &str, parameters: &str) -> Self {
        let (function, kind) = look_up(function).unwrap_or((function.to_owned(), Kind::Other));
        let parameters = parameters.to_owned();
        Self { function, kind, parameters, arguments: Vec::new(), condition: None }
    }

    /// The call that `tokens` begin with, and how many of them it takes.
    pub fn parse(tokens: &[Token]) -> Option<(Self, usize)> {
        let name = tokens.first()?.name()?;
        let (name, conditional) = name.strip_suffix("If").map_or((name, false), |n| (n, true));
        let (mut function, mut kind) = look_up(name)?;
        let (mut open, mut close) = (1, closing(tokens, 1)?);
        let mut parameters = String::new();
        if let Some(end) = closing(tokens, close + 1) {
            parameters = spell(&tokens[open..=close]);
            (open, close) = (close + 1, end);
        }
        let mut inside = &tokens[open + 1..close];
        if inside.len() > 1 && inside[0].is("DISTINCT") {
            inside = &inside[1..];
            (function, kind) = look_up(&format!("{function}Distinct"))?;
        }
        let mut arguments = split(inside);
        arguments.retain(|argument| argument != "*");
        let condition = if conditional { Some(arguments.pop()?) } else { None };
        Some((Self { function, kind, parameters, arguments, condition }, close + 1))
    }

    /// The call over the rows that pass `condition`, with combinators before and after its `If`.
    pub fn sql(&self, before: &str, condition: Option<&str>, after: &str) -> String {
        let arguments: Vec<_> =
            self.arguments.iter().map(String::as_str).chain(condition).collect();
        let suffix = if condition.is_some() { "If" } else { "" };
        let Self { function, parameters, .. } = self;
        format!("{function}{before}{suffix}{after}{parameters}({})", arguments.join(", "))
    }
}

fn look_up(name: &str) -> Option<(String, Kind)> {
    if name.eq_ignore_ascii_case("countDistinct") {
        return look_up("uniqExact");
    }
    if let Some(plain) = name.strip_suffix("Distinct") {
        return look_up(plain).map(|(function, _)| (function + "Distinct", Kind::Other));
    }
    if let Some(plain) = name.strip_suffix("Merge") {
        return look_up(plain).map(|(function, kind)| (function + "Merge", kind));
    }
    let mut lines = AGGREGATES.lines().filter_map(|line| line.split_once(' '));
    let (function, kind) = lines.find(|(function, _)| function.eq_ignore_ascii_case(name))?;
    let kind = match kind {
        "sum" => Kind::Sum,
        "distinct" => Kind::Distinct,
        _ => Kind::Other,
    };
    Some((function.to_owned(), kind))
}

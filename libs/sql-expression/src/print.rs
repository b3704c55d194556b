//! From a tree to text, with only the brackets that it needs.

use std::fmt;

use plumbline_sql_lexer::identifier;

use crate::{Expr, precedence};

impl fmt::Display for Expr {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Name(parts) => {
                f.write_str(&Vec::from_iter(parts.iter().map(|it| identifier(it))).join("."))
            }
            Self::Number(text) | Self::Text(text) | Self::Keyword(text) => f.write_str(text),
            Self::Call { name, parameters, arguments } if parameters.is_empty() => {
                write!(f, "{name}({})", list(arguments))
            }
            Self::Call { name, parameters, arguments } => {
                write!(f, "{name}({})({})", list(parameters), list(arguments))
            }
            Self::Operation(operator, operands) => f.write_str(&operation(operator, operands)),
        }
    }
}

fn list(items: &[Expr]) -> String {
    Vec::from_iter(items.iter().map(Expr::to_string)).join(", ")
}

/// In brackets, unless its operator holds more tightly than `floor`.
fn above(floor: u8, expr: &Expr) -> String {
    match expr {
        Expr::Operation(operator, _) if precedence(operator) <= floor => format!("({expr})"),
        _ => expr.to_string(),
    }
}

fn operation(operator: &str, operands: &[Expr]) -> String {
    let level = precedence(operator);
    match (operator, operands) {
        ("DISTINCT", _) => format!("DISTINCT {}", list(operands)),
        ("NOT", [only]) => format!("NOT {}", above(8, only)),
        ("NEGATE", [only]) => format!("-{}", above(8, only)),
        ("IN" | "NOT IN", [subject, items @ ..]) => {
            format!("{} {operator} ({})", above(level, subject), list(items))
        }
        ("[]", [subject, key]) => format!("{}[{key}]", above(8, subject)),
        ("CAST", [value, kind]) => format!("CAST({value} AS {kind})"),
        ("EXTRACT", [unit, time]) => format!("EXTRACT({unit} FROM {time})"),
        ("INTERVAL", [length, unit]) => format!("INTERVAL {} {unit}", above(8, length)),
        ("CASE", [branches @ .., otherwise]) => {
            let branches = branches.chunks(2).map(|it| format!(" WHEN {} THEN {}", it[0], it[1]));
            let otherwise = (!otherwise.is("NULL")).then(|| format!(" ELSE {otherwise}"));
            format!("CASE{} END", branches.chain(otherwise).collect::<String>())
        }
        (_, [only]) => format!("{} {operator}", above(level, only)),
        _ => {
            // Arithmetic reads from the left. Dialects disagree on what `||` and comparisons hold.
            let floor = |at: usize, operand: &Expr| match operand {
                Expr::Operation("||", _) if operator == "||" && at == 0 => 0,
                _ if operator == "||" => 7,
                _ if at == 0 && level > 5 => level - 1,
                _ => level,
            };
            let parts = operands.iter().enumerate().map(|(at, it)| above(floor(at, it), it));
            Vec::from_iter(parts).join(&format!(" {operator} "))
        }
    }
}

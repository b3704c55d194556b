//! One spelling for the ways in which people write the same aggregate or condition.

use plumbline_sql_expression::{Expr, parse};

const DISTINCT_COUNTS: [&str; 4] = ["uniq", "uniqexact", "uniqcombined", "countdistinct"];
const PLAIN: [&str; 5] = ["sum", "count", "avg", "min", "max"];

/// The aggregate without a rounding around it, and the conditions that were inside it.
pub fn aggregate(expr: Expr) -> (Expr, Vec<Expr>) {
    match expr.map(spelling) {
        Expr::Call { name, mut arguments, .. }
            if name.eq_ignore_ascii_case("round") && !arguments.is_empty() =>
        {
            aggregate(arguments.swap_remove(0))
        }
        Expr::Call { name, parameters, mut arguments }
            if name.ends_with("If") && !arguments.is_empty() =>
        {
            let inner = arguments.pop().map(conditions).unwrap_or_default();
            let name = name.trim_end_matches("If").to_owned();
            (spelling(Expr::Call { name, parameters, arguments }), inner)
        }
        other => (other, Vec::new()),
    }
}

/// The conditions that must all hold.
pub fn conditions(expr: Expr) -> Vec<Expr> {
    let flag = |name, number| Expr::Operation("=", vec![name, Expr::number(number)]);
    let each = expr.map(spelling).conjuncts().into_iter().map(|part| match part {
        name @ Expr::Name(_) => flag(name, 1),
        Expr::Operation("NOT", mut inner) if matches!(inner[..], [Expr::Name(_)]) => {
            flag(inner.remove(0), 0)
        }
        other => other,
    });
    each.collect()
}

/// The conditions of some SQL in a table's file.
pub fn declared<'a>(all: impl IntoIterator<Item = &'a String>) -> Vec<Expr> {
    all.into_iter().filter_map(|sql| parse(sql)).flat_map(conditions).collect()
}

fn spelling(expr: Expr) -> Expr {
    match expr {
        Expr::Keyword(word) if word == "TRUE" || word == "FALSE" => {
            Expr::number((word == "TRUE").into())
        }
        Expr::Call { name, parameters, arguments } if parameters.is_empty() => {
            match (name.to_lowercase(), &arguments[..]) {
                (name, [only]) if name == "count" && (only.is("*") || only.is("1")) => {
                    Expr::call("count", Vec::new())
                }
                (name, [Expr::Operation("DISTINCT", values)]) if name == "count" => {
                    Expr::call("uniqExact", values.clone())
                }
                (name, _) if DISTINCT_COUNTS.contains(&name.as_str()) => {
                    Expr::call("uniqExact", arguments)
                }
                (name, _) if PLAIN.contains(&name.as_str()) => Expr::call(&name, arguments),
                _ => Expr::call(&name, arguments),
            }
        }
        Expr::Operation(operator @ ("IN" | "NOT IN"), mut operands) => {
            operands[1..].sort();
            let single = if operator == "IN" { "=" } else { "!=" };
            Expr::Operation(if operands.len() == 2 { single } else { operator }, operands)
        }
        // Names sort before literals.
        Expr::Operation(operator @ ("=" | "!=" | "*" | "+" | "OR"), mut operands) => {
            operands.sort_by_key(|it| (matches!(it, Expr::Number(_) | Expr::Text(_)), it.clone()));
            Expr::Operation(operator, operands)
        }
        other => other,
    }
}

//! Translates an expression between standard SQL and ClickHouse's. It takes only the functions that are
//! known to mean the same in both.

use plumbline_sql_expression::{Expr, parse};

use super::document::{ANSI, Expression};

/// Each function's standard name, and ClickHouse's. Of several with one of them, the first is written.
const FUNCTIONS: [(&str, &str); 33] = [
    ("SUM", "sum"),
    ("AVG", "avg"),
    ("MIN", "min"),
    ("MAX", "max"),
    ("COUNT", "count"),
    ("STDDEV_SAMP", "stddevSamp"),
    ("STDDEV", "stddevSamp"),
    ("STDDEV_POP", "stddevPop"),
    ("VAR_SAMP", "varSamp"),
    ("VAR_POP", "varPop"),
    ("COALESCE", "coalesce"),
    ("COALESCE", "ifNull"),
    ("IFNULL", "ifNull"),
    ("NVL", "ifNull"),
    ("NULLIF", "nullIf"),
    ("ABS", "abs"),
    ("ROUND", "round"),
    ("FLOOR", "floor"),
    ("CEIL", "ceil"),
    ("CEILING", "ceil"),
    ("POWER", "pow"),
    ("SQRT", "sqrt"),
    ("LN", "log"),
    ("EXP", "exp"),
    ("LOWER", "lowerUTF8"),
    ("LOWER", "lower"),
    ("UPPER", "upperUTF8"),
    ("UPPER", "upper"),
    ("TRIM", "trimBoth"),
    ("CHAR_LENGTH", "lengthUTF8"),
    ("LENGTH", "lengthUTF8"),
    ("CONCAT", "concat"),
    ("DATE_TRUNC", "dateTrunc"),
];
/// The start of a type's standard name, and the function that converts to it.
const TYPES: [(&str, &str); 8] = [
    ("DATE", "toDate"),
    ("DOUBLE", "toFloat64"),
    ("FLOAT", "toFloat64"),
    ("REAL", "toFloat64"),
    ("VARCHAR", "toString"),
    ("STRING", "toString"),
    ("TEXT", "toString"),
    ("TIMESTAMP", "toDateTime"),
];
const PARTS: [(&str, &str); 5] = [
    ("YEAR", "toYear"),
    ("QUARTER", "toQuarter"),
    ("MONTH", "toMonth"),
    ("DAY", "toDayOfMonth"),
    ("HOUR", "toHour"),
];
const SQL_DIALECTS: [&str; 4] = [ANSI, "SNOWFLAKE", "DATABRICKS", "BIGQUERY"];

/// An expression of the document, with ClickHouse's functions. The error says why there is none.
pub fn to_clickhouse(expression: &Expression) -> Result<Expr, String> {
    let given = SQL_DIALECTS
        .iter()
        .find_map(|name| expression.dialects.iter().find(|it| it.dialect == *name));
    let given = given.ok_or("It has no expression in SQL.")?;
    let sql = &given.expression;
    // Dialects disagree on backslashes, and on whether double quotes hold a name.
    let is_clear = !sql.contains('\\')
        && (SQL_DIALECTS[..2].contains(&given.dialect.as_str()) || !sql.contains('"'));
    let parsed = parse(sql)
        .filter(|_| is_clear)
        .ok_or("Its SQL has a form that can't be imported, such as a subquery or a window.")?;
    parsed.try_map(&mut |part| {
        let unknown = |what: &dyn std::fmt::Display| {
            format!("`{what}` is not known to mean the same in ClickHouse.")
        };
        let named = |list: &[(&str, &'static str)], name: &str| {
            list.iter().find(|it| it.0.eq_ignore_ascii_case(name)).map(|it| it.1)
        };
        Ok(match part {
            Expr::Call { name, parameters, arguments } => {
                match (name.to_uppercase().as_str(), &arguments[..]) {
                    ("PERCENTILE_CONT", _) if parameters.len() == 1 => {
                        Expr::Call { name: "quantileExactInclusive".into(), parameters, arguments }
                    }
                    _ if !parameters.is_empty() => return Err(unknown(&name)),
                    ("MEDIAN", _) => Expr::Call {
                        name: "quantileExactInclusive".into(),
                        parameters: vec![Expr::Number("0.5".into())],
                        arguments,
                    },
                    ("COUNT", [Expr::Operation("DISTINCT", values)]) => {
                        Expr::call("uniqExact", values.clone())
                    }
                    ("IF" | "IFF", _) => Expr::call("if", arguments),
                    ("DATE_TRUNC", [unit, _]) if !matches!(unit, Expr::Text(_)) => {
                        return Err(unknown(&name));
                    }
                    _ => Expr::call(
                        named(&FUNCTIONS, &name)
                            .or(named(&PARTS, &name))
                            .ok_or_else(|| unknown(&name))?,
                        arguments,
                    ),
                }
            }
            Expr::Operation("CAST", mut operands) => {
                let kind = operands.remove(1).to_string();
                match kind.split_once('(') {
                    Some((name, size))
                        if ["DECIMAL", "NUMERIC"].contains(&&*name.to_uppercase()) =>
                    {
                        Expr::Operation(
                            "CAST",
                            vec![
                                operands.remove(0),
                                Expr::Keyword(format!("Nullable(Decimal({size})")),
                            ],
                        )
                    }
                    parts => Expr::call(
                        named(&TYPES, parts.map_or(&kind, |it| it.0))
                            .ok_or_else(|| unknown(&kind))?,
                        operands,
                    ),
                }
            }
            Expr::Operation("EXTRACT", mut operands) => {
                let unit = operands.remove(0);
                Expr::call(
                    named(&PARTS, &unit.to_string()).ok_or_else(|| unknown(&unit))?,
                    operands,
                )
            }
            Expr::Operation("[]", _) => return Err(unknown(&part)),
            other => other,
        })
    })
}

/// ClickHouse's SQL as standard SQL, with its columns as `column` gives them. With `only`, each aggregate
/// takes only the rows that pass. `row` is what a count of rows counts.
pub fn to_standard(
    sql: &str,
    only: Option<&Expr>,
    row: &Expr,
    column: &mut dyn FnMut(&str) -> Option<Expr>,
) -> Option<Expr> {
    let translated = parse(sql).filter(|_| !sql.contains('\\'))?.try_map(&mut |part| {
        let is_aggregate = part.is_aggregate();
        let standard = |list: &[(&'static str, &str)], name: &str| {
            list.iter().find(|it| it.1.eq_ignore_ascii_case(name)).map(|it| it.0)
        };
        Ok(match part {
            Expr::Name(name)
                if name.len() == 1 && plumbline_sql_lexer::identifier(&name[0]) == name[0] =>
            {
                column(&name[0]).ok_or(())?
            }
            Expr::Call { name, parameters, mut arguments }
                if is_aggregate && parameters.is_empty() =>
            {
                let own = name.ends_with("If").then(|| arguments.pop()).flatten();
                let (name, mut is_distinct) = (name.trim_end_matches("If"), false);
                let value = match arguments.pop().filter(|it| !it.is("*")) {
                    Some(Expr::Operation("DISTINCT", mut values)) if values.len() == 1 => {
                        is_distinct = true;
                        values.remove(0)
                    }
                    value => value
                        .filter(|it| !it.names().is_empty() || name != "count")
                        .unwrap_or(row.clone()),
                };
                let value = match Expr::all(own.into_iter().chain(only.cloned())) {
                    Some(test) => Expr::Operation("CASE", vec![test, value, Expr::keyword("NULL")]),
                    None => value,
                };
                let value = if is_distinct || name == "uniqExact" {
                    Expr::Operation("DISTINCT", vec![value])
                } else {
                    value
                };
                let name = if name == "uniqExact" { "count" } else { name };
                Expr::call(
                    standard(&FUNCTIONS, name).filter(|_| arguments.is_empty()).ok_or(())?,
                    vec![value],
                )
            }
            Expr::Call { name, arguments, .. } if name == "if" || name == "multiIf" => {
                Expr::Operation("CASE", arguments)
            }
            Expr::Call { name, parameters, mut arguments } if parameters.is_empty() => {
                match (standard(&TYPES, &name), standard(&PARTS, &name), arguments.len()) {
                    (Some(kind), _, 1) => Expr::Operation(
                        "CAST",
                        vec![
                            arguments.remove(0),
                            Expr::keyword(&kind.replace("DOUBLE", "DOUBLE PRECISION")),
                        ],
                    ),
                    (_, Some(unit), 1) => {
                        Expr::Operation("EXTRACT", vec![Expr::keyword(unit), arguments.remove(0)])
                    }
                    _ => Expr::call(standard(&FUNCTIONS, &name).ok_or(())?, arguments),
                }
            }
            // Standard SQL would cut a quotient of integers, and fail on a zero divisor.
            Expr::Operation("/", mut operands) => {
                let divisor = Expr::call("NULLIF", vec![operands.remove(1), Expr::number(0)]);
                let dividend =
                    Expr::Operation("*", vec![Expr::Number("1.0".into()), operands.remove(0)]);
                Expr::Operation("/", vec![dividend, divisor])
            }
            Expr::Name(_)
            | Expr::Call { .. }
            | Expr::Operation("[]" | "CAST" | "ILIKE" | "NOT ILIKE" | "%", _) => return Err(()),
            other => other,
        })
    });
    translated.ok()
}

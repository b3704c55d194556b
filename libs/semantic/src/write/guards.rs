//! Conditions on a group that fail the statement, where an aggregate would give a wrong figure.

use plumbline_sql_lexer::{columns, tokens};

use super::aggregate::Bound;
use crate::sql::{Call, Kind, Known, arithmetic, literal, operand};
use crate::table::{Needs, Source};

/// `condition` picks the aggregate's rows. With `is_shown`, each group's value is shown as it is.
pub fn of(
    source: &Source,
    known: &Known,
    leaf: &Bound,
    call: &Call,
    condition: Option<&str>,
    is_shown: bool,
) -> Vec<String> {
    let adds = call.kind == Kind::Sum && call.function != "count";
    let Some(argument) = call.arguments.first().filter(|_| adds || call.kind == Kind::Other) else {
        return Vec::new();
    };
    // Unlike the `If` combinator, this computes nothing for the other rows.
    let over_rows = |sql: String| match condition {
        Some(condition) => format!("if({condition}, {sql}, 0)"),
        None => sql,
    };
    let (result, mut guards) = (known.of(&leaf.sql), Vec::new());
    if call.function == "sum" && result.bits() == Some(256) {
        let size = format!("sum({})", over_rows(format!("abs(toFloat64({argument}))")));
        guards.push(format!("{} = 0", arithmetic::too_large(&size)));
    }
    let causes =
        [unknown_decimals(source, known, argument), missing_term(known, argument).filter(|_| adds)];
    let argument = operand(argument);
    let count = |sql: String| format!("countIf({}) > 0", over_rows(sql));
    for (has_value, cause) in causes.into_iter().flatten() {
        let mut is_short = count(format!("{argument} IS NULL AND {has_value}"));
        // A group whose every row is skipped has no value, which misleads nobody unless it is added up.
        if is_shown {
            is_short += &format!(" AND {}", count(format!("{argument} IS NOT NULL")));
        }
        let message = format!(
            "`{}` would skip some rows, because {cause}, so no figure can be given. Its owner must \
             say what those rows count as, or leave them out with the metric's `filter`.",
            leaf.name
        );
        guards.push(format!("throwIf({is_short}, {}) = 0", literal(&message)));
    }
    guards
}

/// The test for a row that has something to count though the argument is NULL, and why it is NULL.
type Skipped = (String, String);

fn unknown_decimals(source: &Source, known: &Known, argument: &str) -> Option<Skipped> {
    let needed = Needs::of(&source.table, &[argument]).amounts;
    let amounts = source.table.amounts.iter().filter(|amount| needed.contains(&amount.name));
    let may_be_unknown = |decimals: &String| {
        let is_certain = source.column_type(decimals).is_some_and(|found| !found.nullable);
        !columns(decimals).is_empty() && !is_certain && known.of(argument).nullable
    };
    let tests = amounts.filter(|amount| may_be_unknown(&amount.decimals)).map(|amount| {
        format!("{} IS NULL AND {} != 0", operand(&amount.decimals), operand(&amount.raw))
    });
    let tests: Vec<_> = tests.collect();
    let cause = "their decimals are not known".to_owned();
    (!tests.is_empty()).then(|| (format!("ifNull({}, 0)", tests.join(" OR ")), cause))
}

/// One NULL makes all of `a - b` NULL. That is no accident where the owner wrote the NULL.
fn missing_term(known: &Known, argument: &str) -> Option<Skipped> {
    let is_deliberate = tokens(argument).iter().any(|token| {
        token.is("NULL") || token.is("nullIf") || token.is("CASE") || token.text.ends_with("OrNull")
    });
    let mut terms = arithmetic::terms(argument, known);
    terms.retain(|term| !columns(term).is_empty());
    let nullable: Vec<_> = terms.iter().filter(|term| known.of(term).nullable).collect();
    if is_deliberate || terms.len() < 2 || nullable.is_empty() {
        return None;
    }
    let tests: Vec<_> = terms.iter().map(|term| format!("{} != 0", operand(term))).collect();
    let names: Vec<_> = nullable.iter().map(|term| format!("`{term}`")).collect();
    Some((
        format!("ifNull({}, 0)", tests.join(" OR ")),
        format!("{} is NULL in them", names.join(" or ")),
    ))
}

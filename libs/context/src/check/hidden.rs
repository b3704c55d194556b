//! Nothing in a table's file may read a hidden column, since the guard would refuse its queries.

use super::sql::expressions;
use crate::report::{Place, Report};
use crate::{Context, Table};
use plumbline_sql_lexer::{is_column, tokens};

pub fn check(context: &Context, table: &Table, report: &mut Report) {
    let file = Place::of(&table.file);
    let mut refuse = |place: &Place, owner: &Table, column: &str| {
        let message = format!("This reads `{column}`, which {} hides.", owner.table);
        let fix = "Remove it, or take the column out of `hidden_columns`.";
        report.error(place, message, fix);
    };
    for (place, dimension) in file.each("dimensions", &table.dimensions) {
        if dimension.expr.is_none() && table.hides(&dimension.name) {
            refuse(&place, table, &dimension.name);
        }
    }
    for (place, sql) in expressions(table) {
        let found = subject(context, table, sql).and_then(|it| hidden_in(context, it, sql));
        if let Some((owner, column)) = found {
            refuse(&place, owner, column);
        }
    }
    for (place, column) in file.each("hidden_columns", &table.hidden_columns) {
        if column.is_empty() || column.contains(['`', '"', '*', ',', '\\']) {
            let fix = "Give each column's exact name, without quotes.";
            report.error(&place, format!("`{column}` is no column's name."), fix);
        }
    }
}

/// The table whose columns one of this file's expressions names. A derived metric names none.
fn subject<'a>(context: &'a Context, table: &'a Table, sql: &String) -> Option<&'a Table> {
    let is_it = |other: &String| std::ptr::eq(other, sql);
    if table.metrics.iter().flat_map(|metric| &metric.derived).any(is_it) {
        return None;
    }
    match table.joins.iter().find(|join| join.on.values().chain(&join.filter).any(is_it)) {
        Some(join) => Some(context.table(&join.table)?.1),
        None => Some(table),
    }
}

/// The first hidden column that an expression names. What a subquery reads is left to the guard.
fn hidden_in<'a>(
    context: &'a Context,
    table: &'a Table,
    sql: &'a str,
) -> Option<(&'a Table, &'a str)> {
    let tokens = tokens(sql);
    let outside = (0..tokens.len()).take_while(|at| !tokens[*at].is("SELECT"));
    outside.filter(|at| is_column(&tokens, *at)).find_map(|at| {
        let name = tokens[at].name()?;
        let is_qualifier = tokens.get(at + 1).is_some_and(|next| next.is("."));
        let (owner, column) = match table.joins.iter().find(|it| is_qualifier && it.name == name) {
            Some(join) => (context.table(&join.table)?.1, tokens.get(at + 2)?.name()?),
            None => (table, name),
        };
        owner.hides(column).then_some((owner, column))
    })
}

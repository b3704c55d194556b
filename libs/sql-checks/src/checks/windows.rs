//! The stretches of time that a statement's conditions pick.

use std::collections::BTreeSet;

use plumbline_proto::Grain;
use plumbline_sql::outline::{Relation, Select};
use plumbline_sql::tokens::Kind;
use plumbline_sql_lexer::{TokenKind, columns, identifier, tokens};

use crate::statement::{Condition, Field, Known, Statement};

/// Functions that pick times within a period, such as its weekends.
const RECURRING: &[&str] = &[
    "toDayOfWeek",
    "dayOfWeek",
    "toHour",
    "hour",
    "toMinute",
    "dateName",
    "toTime",
    "dow",
    "isodow",
];
const CLOCKS: &[&str] =
    &["now", "now64", "today", "yesterday", "current_date", "current_timestamp"];

/// The functions and the units of `dateTrunc` that give each grain's buckets.
const BUCKETS: [(Grain, &[&str]); 5] = [
    (Grain::Year, &["toStartOfYear", "toYear", "'year'"]),
    (Grain::Quarter, &["toStartOfQuarter", "'quarter'"]),
    (Grain::Month, &["toStartOfMonth", "toYYYYMM", "'month'", "'%Y-%m'"]),
    (Grain::Week, &["toMonday", "toStartOfWeek", "'week'"]),
    (Grain::Day, &["toDate", "toStartOfDay", "toYYYYMMDD", "'day'"]),
];

/// The conditions on one time column of one read of a table.
#[derive(Clone, Debug, PartialEq)]
pub struct Window {
    pub table: String,
    /// The column, or the table's `time` if that is an expression over it.
    pub time: String,
    /// As SQL over the table.
    pub condition: String,
    /// The WITH clause that the condition's subqueries need.
    pub with: String,
    /// Some of its aggregates have narrower windows of their own.
    pub is_divided: bool,
}

/// The time that a column stands for. That of a date which is derived from a timestamp is the timestamp.
fn time_of(known: &Known, column: &str) -> String {
    let own = known.file.time.as_ref().filter(|sql| columns(sql) == [column]);
    let derived = known.column(column).map(|it| &it.day_of).filter(|it| !it.is_empty());
    own.cloned().unwrap_or_else(|| identifier(derived.map_or(column, String::as_str)))
}

/// If the condition picks a stretch of time: a column that it reads, and that column's time.
pub fn timed<'c>(statement: &Statement, condition: &'c Condition) -> Option<(&'c Field, String)> {
    let expression = condition.expression.as_ref()?;
    let field = expression.of_one_scan()?;
    let (known, sql) = (statement.known(field), expression.sql());
    let time = time_of(known, &field.name);
    let is_own = |it: &&Field| known.is_time(&it.name) && time_of(known, &it.name) == time;
    let words = tokens(&sql);
    let has_bound = expression.has_subquery
        || words.iter().any(|it| {
            matches!(it.kind, TokenKind::Text | TokenKind::Number)
                || CLOCKS.iter().any(|clock| it.is(clock))
        });
    let recurs = words.iter().enumerate().any(|(at, word)| {
        let is_unit = at > 1 && words[at - 2].is("INTERVAL");
        !is_unit && RECURRING.iter().any(|it| word.is(it))
    });
    (expression.fields().iter().all(is_own) && has_bound && !recurs).then_some((field, time))
}

/// The windows of some conditions of a SELECT.
pub fn of(statement: &Statement, select: &Select, conditions: &[Condition]) -> Vec<Window> {
    let found: Vec<_> =
        conditions.iter().filter_map(|it| Some((it, timed(statement, it)?))).collect();
    let mut windows = Vec::new();
    for (own, (field, time)) in &found {
        let alike = found.iter().filter(|(_, it)| it.0.scan == field.scan && it.1 == *time);
        let applying = alike.clone().map(|(it, _)| *it);
        let applying =
            applying.filter(|it| it.aggregate.is_none() || it.aggregate == own.aggregate);
        let expressions: Vec<_> = applying.filter_map(|it| it.expression.as_ref()).collect();
        let tests: Vec<_> = expressions.iter().map(|it| format!("({})", it.sql())).collect();
        let needs_with = expressions.iter().any(|it| it.has_subquery);
        let window = Window {
            table: field.table.clone(),
            time: time.clone(),
            condition: tests.join(" AND "),
            with: if needs_with { statement.with_clause(select) } else { String::new() },
            is_divided: own.aggregate.is_none()
                && alike.clone().any(|(it, _)| it.aggregate.is_some()),
        };
        if !windows.contains(&window) {
            windows.push(window);
        }
    }
    windows
}

/// All the statement's windows, and whether some other condition may pick a period too.
pub fn all(statement: &Statement) -> (Vec<Window>, bool) {
    let sources = statement.selects().into_iter().flat_map(|select| &select.sources);
    let read: BTreeSet<_> = sources
        .filter_map(|it| if let Relation::Query(query) = it.relation { Some(query) } else { None })
        .collect();
    let queries = statement.outline.queries.iter().enumerate();
    let outermost = queries.filter(|(query, _)| !read.contains(query)).flat_map(|(_, it)| it);
    let (mut windows, mut has_others) = (Vec::new(), false);
    for select in outermost {
        let conditions = statement.reach(select).conditions;
        has_others |= conditions.iter().any(|it| timed(statement, it).is_none() && has_date(it));
        for window in of(statement, select, &conditions) {
            if !windows.contains(&window) {
                windows.push(window);
            }
        }
    }
    (windows, has_others)
}

/// Whether it has a year, a date or the clock, outside its subqueries.
fn has_date(condition: &Condition) -> bool {
    plumbline_sql::outline::expr::own(condition.tokens).map(|at| &condition.tokens[at]).any(
        |token| {
            let year = token.value().get(..4).and_then(|it| it.parse::<u16>().ok());
            let is_literal = matches!(token.kind, Kind::Text | Kind::Number);
            token.is_any(CLOCKS)
                || (is_literal && year.is_some_and(|it| (1990..2100).contains(&it)))
        },
    )
}

/// The grain of an expression that only puts times into buckets.
pub fn grain(sql: &str) -> Option<Grain> {
    let words = tokens(sql);
    let has = |name: &&str| words.iter().any(|word| word.is(name));
    let buckets = BUCKETS.iter().flat_map(|it| it.1.iter().copied());
    let known: Vec<_> = buckets
        .chain(["toTimeZone", "dateTrunc", "date_trunc", "formatDateTime", "YYYYMMDDToDate"])
        .collect();
    let mut calls = words.windows(2).filter(|pair| pair[0].name().is_some() && pair[1].is("("));
    let (grain, _) = BUCKETS.iter().find(|(_, names)| names.iter().any(has))?;
    calls.all(|pair| known.iter().any(|name| pair[0].is(name))).then_some(*grain)
}

//! Finds the bank questions about periods that are over, and checks that their results have not changed.

use jiff::civil::Date;
use jiff::tz::TimeZone;
use plumbline_context::BankQuestion;
use plumbline_eval::Grid;
use plumbline_proto::{Row, cells};
use plumbline_sql_lexer::{Token, TokenKind, tokens};

/// Functions that return the current date or time.
const CLOCKS: [&str; 6] =
    ["now", "now64", "today", "yesterday", "current_date", "current_timestamp"];

/// Whether the SQL is about a period that is over. It must have a date as an upper bound, no date from `today`
/// on, and no call that reads the clock.
pub fn is_closed(sql: &str, today: Date) -> bool {
    let tokens = tokens(sql);
    let dates: Vec<(usize, Date)> =
        tokens.iter().enumerate().filter_map(|(at, token)| Some((at, date(token)?))).collect();
    !tokens.iter().any(|token| CLOCKS.iter().any(|clock| token.is(clock)))
        && dates.iter().all(|(_, date)| *date < today)
        && dates.iter().any(|(at, _)| bounds_above(&tokens[..*at]))
}

fn date(token: &Token) -> Option<Date> {
    let text = token.text.get(1..11).filter(|_| token.kind == TokenKind::Text)?;
    text.parse().ok()
}

/// Whether these tokens end with `<`, `<=`, `=` or the `AND` of `BETWEEN`, so that the next value is an upper
/// bound.
fn bounds_above(before: &[Token]) -> bool {
    match before {
        [rest @ .., function, open] if open.is("(") && function.kind == TokenKind::Word => {
            function.is("IN") || bounds_above(rest)
        }
        [.., first, last] if last.is("=") => !first.is(">") && !first.is("!"),
        [rest @ .., last] if last.is("AND") => {
            let keyword = rest.iter().rfind(|token| token.is("BETWEEN") || token.is("AND"));
            keyword.is_some_and(|keyword| keyword.is("BETWEEN"))
        }
        [.., last] => last.is("<"),
        [] => false,
    }
}

/// Compares the rows as `plumbline eval` does, so differences in rounding and format are ignored.
pub fn still_holds(question: &BankQuestion, rows: &[Row], zone: &TimeZone) -> bool {
    let sql = question.sql.as_deref().unwrap_or_default();
    let expected = question.rows.as_deref().unwrap_or_default();
    let texts = |row| cells(row).map(|cell| cell.map(str::to_owned)).collect();
    let given: Vec<Vec<_>> = rows.iter().map(texts).collect();
    given == expected
        || Grid::new(expected, sql, zone).find_in(&Grid::new(&given, sql, zone), false).is_some()
}

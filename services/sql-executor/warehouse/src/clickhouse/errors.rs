//! Classes ClickHouse's failures.

use plumbline_proto::{Code, Error, Reason};

use crate::{Result, job, tls};

/// The server quotes the statement, which its writer has already.
const MAX_MESSAGE: usize = 900;
const NARROW: &str =
    "Filter on the table's time column or sorting key, or ask for a shorter period.";

pub(crate) fn check_scan(rows: u64, budget: u64) -> Result<()> {
    if rows <= budget {
        return Ok(());
    }
    let message =
        format!("The query reads about {rows} rows, and the budget is {budget}. {NARROW}");
    Err(Error::new(Code::ScanBudget, message))
}

pub(super) fn classify(error: clickhouse::error::Error) -> Error {
    match error {
        clickhouse::error::Error::BadResponse(text) => from_text(&text),
        other => {
            let cause = anyhow::Error::new(other);
            let error = unavailable(&cause.root_cause().to_string());
            error.due_to(tls::has_failed(&cause).then_some(Reason::Misconfigured))
        }
    }
}

pub(super) fn unavailable(reason: &str) -> Error {
    Error::new(Code::SourceUnavailable, format!("ClickHouse is not answering: {reason}."))
}

pub(super) fn not_clickhouse() -> Error {
    unavailable("the reply is not a result. Check that CLICKHOUSE_HOST names its HTTP port")
}

fn from_text(text: &str) -> Error {
    let Some((number, said)) = parse(text) else { return not_clickhouse() };
    let error = match number {
        62 => Error::new(Code::SyntaxError, said),
        167 | 168 | 306 => {
            Error::new(Code::SqlTooLarge, format!("{said} Write a simpler statement."))
        }
        158 | 307 => Error::new(
            Code::ScanBudget,
            format!("The query is over the scan budget. {NARROW} {said}"),
        ),
        159 | 160 => job::timeout(),
        394 => job::cancelled(),
        164 | 291 | 392 | 446 | 497 | 511 | 512 => Error::new(Code::AccessDenied, said),
        192..=195 | 516 => unavailable("it refused the user or password. Check them"),
        // The reader's profile has changed since it was read, and is soon read again.
        452 => unavailable(&said),
        202 | 203 | 209 | 210 | 279 => unavailable(&said),
        241 => {
            Error::new(Code::SqlError, format!("The query needs too much memory. {NARROW} {said}"))
        }
        _ => Error::new(Code::SqlError, said),
    };
    error.due_to(Reason::of_clickhouse(number))
}

/// The number and the words of `Code: 60. DB::Exception: … (version …)`.
fn parse(text: &str) -> Option<(u32, String)> {
    let rest = text.split_once("Code: ")?.1;
    let number = rest.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()?;
    let said = rest.split_once("Exception: ").map_or(text, |(_, said)| said);
    let said = said.rsplit_once(" (version ").map_or(said, |(said, _)| said);
    // A guess at a table's name could be one that the caller may not know of.
    let said =
        if matches!(number, 60 | 81) { said.split(" Maybe you meant").next()? } else { said };
    let characters: Vec<char> = said.chars().collect();
    if characters.len() <= MAX_MESSAGE {
        return Some((number, said.to_owned()));
    }
    let (start, end) =
        (&characters[..MAX_MESSAGE * 2 / 3], &characters[characters.len() - MAX_MESSAGE / 3..]);
    Some((number, format!("{} … {}", String::from_iter(start), String::from_iter(end))))
}

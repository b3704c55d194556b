//! Checks what a model's text says about its own sources against the receipts.

use std::sync::LazyLock;

use regex::Regex;

use crate::evidence::Evidence;

static RECEIPT: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?:[\[(]|(?i:receipt|query|source)s?:? )`?(r\d+(?:_\d+)*)\b"));
static STATEMENT: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?is)`(?:sql\n)?\s*((?:select|with)\s[^`]+)`"));

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("a test compiles this pattern")
}

/// An objection for each receipt that the text cites and that doesn't exist.
pub fn unknown_receipts(text: &str, evidence: &[Evidence]) -> Vec<String> {
    let mut cited: Vec<&str> =
        RECEIPT.captures_iter(text).filter_map(|found| Some(found.get(1)?.as_str())).collect();
    cited.sort_unstable();
    cited.dedup();
    cited.retain(|id| !evidence.iter().any(|it| it.receipt.id == *id));
    cited
        .into_iter()
        .map(|id| format!("The answer cites {id}, but no such source was opened."))
        .collect()
}

/// An answer may suggest SQL, or quote it from code, but must not pass it off as having run.
pub fn sql_not_run(text: &str, evidence: &[Evidence]) -> Option<String> {
    let plain = |sql: &str| sql.to_lowercase().replace(|c: char| c.is_whitespace() || c == ';', "");
    let ran = |sql: &str| evidence.iter().any(|it| plain(&it.receipt.sql) == plain(sql));
    let unrun = STATEMENT.captures_iter(text).any(|found| !ran(&found[1]));
    unrun.then(|| "SQL that is shown in the text above was not run.".to_owned())
}

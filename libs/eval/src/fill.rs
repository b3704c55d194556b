//! Writes each gold statement's rows into its bank, and leaves the rest of the file as it is.

use std::fs;
use std::ops::Range;

use anyhow::{Context, Result, ensure};
use futures::{StreamExt, stream};
use serde::Serialize;
use serde_json::json;

use crate::ask::{Run, concerns_one_question};
use crate::banks::{Bank, parse};
use crate::compare::Rows;

/// What was done to the banks. Questions are named as `domain/id`.
#[derive(Default, Serialize)]
pub struct Filled {
    pub written: Vec<String>,
    pub unchanged: usize,
    pub failures: Vec<String>,
}

impl std::fmt::Display for Filled {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.written.iter().try_for_each(|name| writeln!(f, "wrote   {name}"))?;
        self.failures.iter().try_for_each(|failure| writeln!(f, "failed  {failure}"))?;
        writeln!(
            f,
            "{} written, {} unchanged, {} failed.",
            self.written.len(),
            self.unchanged,
            self.failures.len()
        )
    }
}

pub async fn fill(run: &Run<'_>) -> Result<Filled> {
    let mut filled = Filled::default();
    for bank in &run.suite.banks {
        let changes = changes(run, bank, &mut filled).await?;
        if !changes.is_empty() {
            let rewrite = || {
                anyhow::Ok(fs::write(
                    &bank.file,
                    with_rows(&fs::read_to_string(&bank.file)?, &changes)?,
                )?)
            };
            rewrite()
                .with_context(|| format!("can't write the rows into {}", bank.file.display()))?;
        }
    }
    Ok(filled)
}

/// The rows that differ from those stored, each with its question's place in the bank.
async fn changes(run: &Run<'_>, bank: &Bank, filled: &mut Filled) -> Result<Vec<(usize, Rows)>> {
    let questions = &bank.contents.questions;
    let statements = questions
        .iter()
        .enumerate()
        .filter_map(|(place, question)| Some((place, question.sql.as_ref()?)));
    let results = stream::iter(statements.map(async |(place, sql)| (place, run.gold(sql).await)));
    let mut changes = Vec::new();
    for (place, rows) in results.buffered(run.args.concurrency.into()).collect::<Vec<_>>().await {
        let name = format!("{}/{}", bank.domain, questions[place].id);
        match rows {
            Ok(rows) if questions[place].rows.as_ref() == Some(&rows) => filled.unchanged += 1,
            Ok(rows) => {
                filled.written.push(name);
                changes.push((place, rows));
            }
            Err(error) if concerns_one_question(&error) => {
                filled.failures.push(format!("{name}: {error:#}"))
            }
            Err(error) => return Err(error),
        }
    }
    Ok(changes)
}

/// The bank's text with these rows. It is read back, so a misplaced edit is never saved.
pub fn with_rows(text: &str, changes: &[(usize, Rows)]) -> Result<String> {
    let mut wanted = parse(text)?;
    let mut lines: Vec<_> = text.lines().map(str::to_owned).collect();
    let items = items(&lines);
    for (place, rows) in changes.iter().rev() {
        wanted.questions.get_mut(*place).context("it has changed meanwhile")?.rows =
            Some(rows.clone());
        if let Some(item) = items.get(*place) {
            set_rows(&mut lines, item.clone(), rows);
        }
    }
    let newline = if text.contains("\r\n") { "\r\n" } else { "\n" };
    let edited = lines.join(newline) + newline;
    let reads_back = |text: &str| parse(text).is_ok_and(|bank| json!(bank) == json!(wanted));
    if reads_back(&edited) {
        return Ok(edited);
    }
    // A bank in flow style or JSON can be written afresh, if that loses no comment.
    let has_comments =
        text.lines().any(|line| line.trim_start().starts_with('#') || line.contains(" # "));
    let afresh = plumbline_context::to_yaml(&wanted)?;
    ensure!(
        !has_comments && reads_back(&afresh),
        "write each question as a block, with one key a line and `id` first"
    );
    Ok(afresh)
}

fn indent(line: &str) -> usize {
    line.len() - line.trim_start_matches(' ').len()
}

fn is_dash(line: &str) -> bool {
    line.split_whitespace().next() == Some("-")
}

/// The lines of each question: from its dash to the next, or to the end of the list.
fn items(lines: &[String]) -> Vec<Range<usize>> {
    let is_head = |line: &String| line.trim_start_matches('\u{feff}').starts_with("questions:");
    let first = lines.iter().position(is_head).map_or(lines.len(), |head| head + 1);
    let is_next_key = |at: &usize| lines[*at].starts_with(|c: char| !" -#".contains(c));
    let end = (first..lines.len()).find(is_next_key).unwrap_or(lines.len());
    let dashes: Vec<_> = (first..end).filter(|at| is_dash(&lines[*at])).collect();
    let starts =
        dashes.iter().copied().filter(|at| indent(&lines[*at]) == indent(&lines[dashes[0]]));
    let bounds: Vec<_> = starts.chain([end]).collect();
    bounds.windows(2).map(|bounds| bounds[0]..bounds[1]).collect()
}

fn set_rows(lines: &mut Vec<String>, item: Range<usize>, rows: &Rows) {
    let depth =
        lines[item.clone()].iter().find_map(|line| line.find(|c| !" -".contains(c))).unwrap_or(0);
    // Blank lines and comments at the end of an entry belong to what follows.
    let is_gap = |line: &str| {
        line.trim().is_empty() || (line.trim_start().starts_with('#') && indent(line) <= depth)
    };
    let trimmed = |span: Range<usize>| {
        span.clone().rfind(|at| !is_gap(&lines[*at])).map_or(span.end, |last| last + 1)
    };
    let is_key =
        |line: &str| indent(line) == depth && line[depth..].starts_with(char::is_alphabetic);
    let old = match item
        .clone()
        .find(|at| is_key(&lines[*at]) && lines[*at][depth..].starts_with("rows:"))
    {
        Some(start) => {
            let next = (start + 1..item.end).find(|at| is_key(&lines[*at]));
            start..trimmed(start..next.unwrap_or(item.end))
        }
        None => trimmed(item.clone())..trimmed(item),
    };
    let margin = " ".repeat(depth);
    let head = format!("{margin}rows:{}", if rows.is_empty() { " []" } else { "" });
    let body = rows.iter().map(|row| {
        let cells: Vec<_> = row.iter().map(|cell| json!(cell).to_string()).collect();
        format!("{margin}  - [{}]", cells.join(", "))
    });
    lines.splice(old, [head].into_iter().chain(body));
}

//! Repairs a SELECT one error at a time. The server analyses each attempt without running it.

use plumbline_proto::{Code, Error};
use plumbline_sql_lexer::tokens;
use plumbline_toolbox::tools::Arguments;
use plumbline_warehouse::Result;

use super::fix::{self, Fix};
use super::note::{self, Note};
use super::optimization::guard;
use super::shape::Shape;
use super::syntax;
use crate::diagnose::read;
use crate::probe::Probe;
use crate::report::Report;

const MAX_FIXES: usize = 6;

pub async fn repair_query(probe: &Probe<'_>, arguments: &Arguments) -> Result<Report> {
    let mut sql = arguments.text("sql").unwrap_or_default().to_owned();
    let mut notes = Vec::new();
    let outcome = loop {
        let Err(error) = probe.explain("QUERY TREE", &sql).await else {
            break if notes.is_empty() { "valid" } else { "corrected" };
        };
        if [Code::Unavailable, Code::BadArguments].contains(&error.code()) {
            notes.push(Note::unavailable("names and types", &error.message));
            break "unchecked";
        }
        let fixed =
            if notes.len() < MAX_FIXES { propose(probe, &sql, &error).await? } else { None };
        let Some((fixed, note)) = fixed else {
            notes.push(Note::new("unrepaired", "the query").with("problem", error.message));
            break "still_wrong";
        };
        sql = fixed;
        notes.push(note);
    };
    // The statement goes in as it is, since a note's text is put on one line.
    let [level, subject, finding, _] = Note::new(outcome, "the query").cells();
    let shown = if outcome == "still_wrong" && notes.len() == 1 { String::new() } else { sql };
    Ok(note::report(Some([level, subject, finding, shown]), notes))
}

async fn propose(probe: &Probe<'_>, sql: &str, error: &Error) -> Result<Option<Fix>> {
    match error.code() {
        Code::SyntaxError => Ok(keyword(probe, sql).await),
        Code::TableNotAllowed => table(probe, sql).await,
        Code::SqlError => {
            let mut columns = Vec::new();
            for name in guard(probe, sql).await?.tables() {
                match Shape::read(probe, name).await {
                    Err(error) if error.code == Code::NotFound => return table(probe, sql).await,
                    shape => columns.extend(shape?.columns),
                }
            }
            let names: Vec<_> = columns.iter().map(|column| column.name.as_str()).collect();
            Ok(fix::analysis(sql, error, &names))
        }
        _ => Err(error.clone()),
    }
}

/// The first change of keywords after which the statement parses.
async fn keyword(probe: &Probe<'_>, sql: &str) -> Option<Fix> {
    for (fixed, note) in fix::keywords(sql).into_iter().take(MAX_FIXES) {
        if !guard(probe, &fixed).await.is_err_and(|error| error.code == Code::SyntaxError) {
            return Some((fixed, note));
        }
    }
    None
}

async fn table(probe: &Probe<'_>, sql: &str) -> Result<Option<Fix>> {
    let near = syntax::names_after(&tokens(sql), "FROM JOIN").join(" ");
    let arguments = Arguments::default().with("near", near);
    let rows =
        read(probe, include_str!("sql/table_names.sql"), &arguments).await?.unwrap_or_default();
    let known: Vec<_> = rows.iter().map(|row| row.text("full_name").to_owned()).collect();
    Ok(fix::table(sql, &known))
}

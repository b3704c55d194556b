//! Says why a SELECT is costly, from its plan, its tables' keys and its text.

use plumbline_proto::{Code, Error, cell};
use plumbline_sql_lexer::{Token, tokens};
use plumbline_toolbox::tools::Arguments;
use plumbline_warehouse::{Guarded, Result};

use super::lints::{self, Scan};
use super::note::{self, Level, Note};
use super::shape::Shape;
use super::syntax;
use crate::probe::Probe;
use crate::report::Report;

pub async fn analyze_query_optimization(
    probe: &Probe<'_>,
    arguments: &Arguments,
) -> Result<Report> {
    let select = guard(probe, arguments.text("sql").unwrap_or_default()).await?;
    let query = tokens(select.sql());
    let mut notes = lints::expensive_patterns(&query);
    let scans = plan(probe, select.sql(), &query).await?.unwrap_or_else(|reason| {
        notes.push(Note::unavailable("the plan", &reason));
        Vec::new()
    });
    // The plan also names the tables behind a view.
    let mut names = select.tables().to_vec();
    names.extend(scans.iter().map(|scan| scan.table.clone()).filter(|name| name.contains('.')));
    names.sort();
    names.dedup();
    let mut shapes = Vec::new();
    for name in &names {
        let shape = Shape::read(probe, name).await?;
        let costliest =
            scans.iter().filter(|scan| scan.table == *name).max_by_key(|scan| scan.selected);
        notes.extend(lints::keys(&query, &shape, costliest));
        shapes.push(shape);
    }
    notes.extend(lints::joins(&query, &shapes));
    if notes.iter().all(|note| note.level() > Level::Low) {
        notes.push(Note::new("nothing_to_improve", "the query"));
    }
    Ok(note::report(None, notes))
}

/// A caller's SELECT, once it has been parsed and its tables have been named.
pub async fn guard(probe: &Probe<'_>, sql: &str) -> Result<Guarded> {
    let select = probe.warehouse.guard(&probe.reader_job().await?, sql).await?;
    if select.is_select() {
        Ok(select)
    } else {
        Err(Error::new(Code::NotARead, "Give one SELECT."))
    }
}

/// The plan's reads, or else why there is no plan.
async fn plan(
    probe: &Probe<'_>,
    sql: &str,
    query: &[Token<'_>],
) -> Result<Result<Vec<Scan>, String>> {
    if syntax::builds_set(query) {
        return Ok(Err(
            "Planning would run the subquery after IN. Put literals in its place.".into()
        ));
    }
    match probe.explain("PLAN json = 1, indexes = 1", sql).await {
        Ok(plan) => {
            let json: String = plan.rows.iter().filter_map(|row| cell(row, 0)).collect();
            let plan = serde_json::from_str(&json).map_err(|_| "The plan is too large.".to_owned());
            Ok(plan.map(|plan| lints::scans(&plan)))
        }
        Err(error) if [Code::Unavailable, Code::BadArguments].contains(&error.code()) => {
            Ok(Err(error.message))
        }
        Err(error) => Err(error),
    }
}

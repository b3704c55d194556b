//! Classifies the risk and cost of an ALTER TABLE. The server only parses it, as a string, and counts
//! the rows that it would delete or alter.

use plumbline_proto::{Code, Error};
use plumbline_toolbox::tools::Arguments;
use plumbline_warehouse::Result;

use super::note::{self, Level, Note};
use super::shape::Shape;
use super::usage::{DAYS, Usage};
use super::{alter, counting, effects, syntax};
use crate::diagnose::{read, size};
use crate::probe::Probe;
use crate::report::Report;

/// Each command on a column costs several statements.
const MAX_COMMANDS: usize = 20;

pub async fn analyze_schema_change(probe: &Probe<'_>, arguments: &Arguments) -> Result<Report> {
    let bad = |message: String| Error::new(Code::BadArguments, message);
    let statement = alter::parse(arguments.text("sql").unwrap_or_default())
        .ok_or_else(|| bad("Give one statement, such as ALTER TABLE db.t DROP COLUMN c.".into()))?;
    if statement.commands.len() > MAX_COMMANDS {
        return Err(bad(format!("Give at most {MAX_COMMANDS} commands at a time.")));
    }
    match probe.query("SELECT formatQuery({sql:String}) AS statement", arguments).await {
        Err(error) if error.code == Code::SyntaxError => return Err(error),
        // An old server lacks the function, and an outage shows at the next statement.
        _ => {}
    }
    let shape = Shape::read(probe, &probe.table(&statement.table).await?).await?;
    let mut notes = Vec::new();
    for command in &statement.commands {
        let mut dependents = Vec::new();
        if let Some(change) =
            alter::on_column(command).filter(|it| shape.column(&it.name).is_some())
        {
            let usage = Usage::gather(probe, &shape, &change.name, DAYS).await?;
            notes.extend(usage.gaps.iter().map(|(kind, reason)| Note::unavailable(kind, reason)));
            dependents = usage.dependents;
        }
        let assessed = alter::assess(&shape, command, &dependents);
        let would_run = assessed.iter().all(|note| note.level() != Level::Refused);
        notes.extend(assessed);
        if would_run && shape.is_merge_tree() {
            for effect in effects::of(&shape, command) {
                notes
                    .push(counting::measure(probe, &shape, &syntax::text(command), &effect).await?);
            }
        }
    }
    if notes.iter().any(alter::rewrites) {
        notes.extend(obstacles(probe, &shape).await?);
    }
    if shape.engine == "Distributed" {
        notes.push(Note::new("proxy_table", shape.name()));
    } else if shape.engine.starts_with("Replicated") {
        notes.push(Note::new("replicated", shape.name()));
    }
    let risk = overall(&notes);
    let finding = format!("Overall risk: {risk}. The statement was not run.");
    Ok(note::report(Some([risk, shape.name(), finding, String::new()]), notes))
}

/// Finds what would block a mutation at the moment.
async fn obstacles(probe: &Probe<'_>, shape: &Shape) -> Result<Vec<Note>> {
    let arguments = shape.arguments(&Arguments::default());
    let state = match read(probe, include_str!("sql/table_state.sql"), &arguments).await? {
        Ok(mut rows) => rows.pop().unwrap_or_default(),
        Err(reason) => return Ok(vec![Note::unavailable("mutations and free space", &reason)]),
    };
    let (queued, free) = (state.number("mutations"), state.number("free_space"));
    let note = |key| Note::new(key, shape.name());
    let waits = (queued > 0.0).then(|| note("queued").with("count", queued));
    let no_room = (shape.is_merge_tree() && shape.bytes > free)
        .then(|| note("no_room").with("size", size(shape.bytes)).with("free", size(free)));
    Ok(waits.into_iter().chain(no_room).collect())
}

/// The most severe level. It is never `low` if something could not be checked.
fn overall(notes: &[Note]) -> String {
    let unchecked = notes.iter().any(|note| note.level() == Level::Unavailable);
    match notes.iter().map(Note::level).min() {
        Some(level) if level < Level::Low || !unchecked => level.word(),
        _ => "unknown".to_owned(),
    }
}

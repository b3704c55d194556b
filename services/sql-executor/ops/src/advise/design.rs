//! Gathers a table's queries and a profile of its values, and advises on its design.

use plumbline_sql::quote_name;
use plumbline_toolbox::tools::Arguments;
use plumbline_warehouse::Result;

use super::layout::{self, MAX_COLUMNS};
use super::note::{self, Note};
use super::shape::Shape;
use super::usage::{DAYS, everywhere};
use super::{counting, effects};
use crate::diagnose::{Record, read, size};
use crate::probe::Probe;
use crate::report::{Report, or_reason};

const SAMPLE_ROWS: u32 = 100_000;

pub async fn recommend_table_design(probe: &Probe<'_>, arguments: &Arguments) -> Result<Report> {
    let mut shape = Shape::read(probe, arguments.text("table").unwrap_or_default()).await?;
    if !shape.is_merge_tree() {
        let note = Note::new("other_engine", shape.name()).with("engine", &shape.engine);
        return Ok(note::report(None, vec![note]));
    }
    let design = Note::new("design", shape.name()).with("engine", &shape.engine_full);
    let mut notes = vec![design.with("rows", shape.rows).with("size", size(shape.bytes))];
    let arguments = shape.arguments(arguments).with("days", DAYS);

    let hidden = probe.warehouse.hidden_in(&probe.job, &shape.name()).await?;
    shape.columns.retain(|column| !hidden.covers(&column.name));

    let mut profile = Record::default();
    let reader = probe.as_reader_of(&shape.name()).unwrap_or_else(|| probe.clone());
    match or_reason(reader.sample(&shape.name(), &profile_sql(&shape)).await)? {
        Ok(rows) => {
            profile = Record::all(&rows).pop().unwrap_or_default();
            notes.extend(verified(probe, &shape, layout::types(&shape, &profile)).await?);
        }
        Err(reason) => notes.push(Note::unavailable("types", &reason)),
    }
    let (patterns, gaps) =
        everywhere(probe, include_str!("sql/table_queries.sql"), &arguments).await?;
    if gaps.is_empty() || !patterns.is_empty() {
        notes.extend(layout::workload(&shape, &patterns, &profile));
    }
    notes.extend(gaps.iter().map(|gap| Note::unavailable("sorting key, indexes and views", gap)));
    match read(probe, include_str!("sql/table_state.sql"), &arguments).await? {
        Ok(rows) => notes.extend(
            rows.iter().filter_map(|row| layout::partitions(&shape, row.number("partitions"))),
        ),
        Err(reason) => notes.push(Note::unavailable("partitions", &reason)),
    }
    let mut report = note::report(None, notes);
    if shape.columns.len() > MAX_COLUMNS {
        report.warn(format!("Only the types of the first {MAX_COLUMNS} columns were judged."));
    }
    Ok(report)
}

/// Keeps the advice on a new type only if every row's value survives it, and not just the sample's.
async fn verified(probe: &Probe<'_>, shape: &Shape, notes: Vec<Note>) -> Result<Vec<Note>> {
    let (retyping, mut notes): (Vec<_>, Vec<_>) =
        notes.into_iter().partition(|note| !note.value("better").is_empty());
    let term = |note: &Note| {
        let column = shape.column(note.subject())?;
        let keeps_null = note.key != "never_null" && column.kind.contains("Nullable(");
        let better = note.value("better");
        let better = if keeps_null { format!("Nullable({better})") } else { better.to_owned() };
        Some(format!("countIf({})", effects::changed_by(column, &better)))
    };
    let terms: Option<Vec<_>> = retyping.iter().map(term).collect();
    let Some(terms) = terms.filter(|terms| !terms.is_empty()) else { return Ok(notes) };
    let sql = format!("SELECT {} FROM {}", terms.join(",\n  "), shape.quoted());
    match counting::counts(probe, shape, &sql).await? {
        Ok(changed) => {
            let safe = retyping.into_iter().zip(changed).filter(|(_, changed)| *changed == 0.0);
            notes.extend(safe.map(|(note, _)| note));
        }
        Err(reason) => notes.push(Note::unavailable("narrower types", &reason)),
    }
    Ok(notes)
}

fn profile_sql(shape: &Shape) -> String {
    let table = format!("{}.{}", quote_name(&shape.database), quote_name(&shape.table));
    let names: Vec<_> =
        shape.columns.iter().take(MAX_COLUMNS).map(|c| quote_name(&c.name)).collect();
    let sample = format!("SELECT {} FROM {table} LIMIT {SAMPLE_ROWS}", names.join(", "));
    let sample = format!("SELECT *, rowNumberInAllBlocks() AS _row FROM ({sample})");
    format!("SELECT {}\nFROM ({sample})", layout::profile_terms(shape))
}

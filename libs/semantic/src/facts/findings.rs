//! What a table's facts mean for its file, for `plumbline context check --live`.

use plumbline_context::{Context, Metric, SnapshotKind, Table};
use plumbline_proto::Merging;
use plumbline_sql_lexer::columns;

use super::{snapshot, words};
use crate::lists::distinct;
use crate::sql::{Unnested, dimension_sql, tidy};
use crate::table::{Facts, Source};

#[derive(Clone, Debug, PartialEq)]
pub struct Finding {
    /// What was checked. It begins with the key of the table's file that it is about.
    pub check: String,
    pub severity: Severity,
    pub detail: String,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Severity {
    /// Queries allow for it, and the file needs no change.
    Note,
    /// Queries allow for it where they can, and the file should say it.
    Warning,
    /// Queries are declined.
    Error,
}

pub fn findings(context: &Context, table: &Table, facts: &Facts) -> Vec<Finding> {
    let source = Source::new(context, table, facts);
    let about = |check: &str, found: Vec<(Severity, String)>| {
        let check = check.to_owned();
        found.into_iter().map(move |(severity, detail)| Finding {
            check: check.clone(),
            severity,
            detail,
        })
    };
    let gaps = source.facts.gaps.iter().map(|gap| (Severity::Warning, gap.clone())).collect();
    let events = table.metrics.iter().filter_map(|metric| misdated(&source, metric));
    let events = events.map(|cause| (Severity::Warning, cause)).collect();
    about("table holds each row once", storage(&source))
        .chain(about("table holds no deleted rows", soft_deletes(&source)))
        .chain(about("time places each row", times(&source)))
        .chain(about("time dates each metric", events))
        .chain(about("snapshot kind is known", snapshot(&source).into_iter().collect()))
        .chain(about("dimensions count each row once", arrays(&source)))
        .chain(about("table facts are complete", gaps))
        .collect()
}

fn storage(source: &Source) -> Vec<(Severity, String)> {
    if let Err(refusal) = &source.versions {
        return vec![(Severity::Error, refusal.message.clone())];
    }
    let Some(storage) = &source.facts.storage else { return Vec::new() };
    let handling = match storage.merging() {
        Merging::Replacing => "only the latest version of each row counts",
        Merging::Collapsing => "cancelled rows don't count",
        Merging::Summing | Merging::Aggregating => "rows with the same key are merged first",
        Merging::None | Merging::Unspecified => "",
    };
    let across = if storage.scattered { ", across shards and partitions" } else { "" };
    let engine = (!handling.is_empty())
        .then(|| format!("{} is a {}, so {handling}{across}.", storage.holder, storage.engine));
    let markers = storage
        .delete_markers
        .iter()
        .map(|marker| format!("`{}` marks deleted rows, which are left out.", marker.column));
    engine.into_iter().chain(markers).map(|detail| (Severity::Note, detail)).collect()
}

/// Such a row may still count, as a closed account does among sign-ups, so only its owner can tell.
fn soft_deletes(source: &Source) -> Vec<(Severity, String)> {
    let table = &source.table;
    let own = table.metrics.iter().flat_map(|it| [&it.filter, &it.time, &it.expr]).flatten();
    let read: Vec<_> = table.filter.iter().chain(own).flat_map(|sql| columns(sql)).collect();
    let unheeded = source.facts.columns.iter().map(|column| &column.name).filter(|name| {
        words(name).contains(&"deleted".to_owned())
            && words(name).len() <= 2
            && !read.contains(name)
            && source.markers.iter().all(|marker| marker.column != **name)
    });
    let detail = |name| {
        format!(
            "`{name}` may mark deleted rows, and they count. To leave them out, write the table's `filter`."
        )
    };
    unheeded.map(|name| (Severity::Warning, detail(name))).collect()
}

/// Says so if a metric is named for an event that has its own time column, but follows the table's.
pub fn misdated(source: &Source, metric: &Metric) -> Option<String> {
    let time = source
        .table
        .time
        .as_ref()
        .filter(|_| metric.time.is_none() && source.table.snapshot.is_none())?;
    let event = words(&metric.name).pop().filter(|word| !word.ends_with("ed"))?;
    let is_its_time = |column: &String| {
        let verb = words(column).into_iter().find(|word| word.ends_with("ed")).unwrap_or_default();
        let is_alike =
            verb.len() > 5 && event.get(..4).is_some_and(|start| verb.starts_with(start));
        let is_time = source.column_type(column).is_some_and(|it| it.is_any(&["Date"]));
        is_alike && is_time && !columns(time).contains(column)
    };
    let column =
        metric.expr.iter().chain(&metric.filter).flat_map(|sql| columns(sql)).find(is_its_time)?;
    Some(format!(
        "`{}` is dated by `{time}`, though its events have their own time. Its owner must give it \
         `time: {column}`, or `time: {time}` if that is what is meant.",
        metric.name
    ))
}

fn times(source: &Source) -> Vec<(Severity, String)> {
    let own = source.table.metrics.iter().filter_map(|metric| metric.time.as_ref());
    let finding = |time: &String| match source.timing(time) {
        Err(refusal) => Some((Severity::Error, refusal.message)),
        Ok(timing) if timing.is_corrected => Some((
            Severity::Warning,
            format!("`{time}` misreads the number, so it is read as `{}`. Write that.", timing.sql),
        )),
        Ok(timing) if timing.sql != tidy(time) => {
            Some((Severity::Note, format!("`{time}` is read as `{}`.", timing.sql)))
        }
        Ok(_) => None,
    };
    distinct(source.table.time.iter().chain(own)).into_iter().filter_map(finding).collect()
}

fn snapshot(source: &Source) -> Option<(Severity, String)> {
    let is_declared = source.table.snapshot.as_ref()?.kind.is_some();
    let detail = match snapshot::kind(source) {
        Err(refusal) => return Some((Severity::Error, refusal.message)),
        Ok(_) if is_declared => return None,
        Ok(Some(SnapshotKind::Periodic)) => {
            "The rows look periodic, so an entity with no row has ended. Confirm it with \
             `snapshot.kind: periodic`."
        }
        Ok(Some(SnapshotKind::Changes)) => {
            "The rows look like changes, so an entity keeps its last state. Confirm it with \
             `snapshot.kind: changes`."
        }
        Ok(None) => {
            "The rows don't show whether an entity with no row has ended, so questions that depend \
             on it are declined. Write `snapshot.kind: periodic` or `snapshot.kind: changes`."
        }
    };
    Some((Severity::Warning, detail.to_owned()))
}

fn arrays(source: &Source) -> Vec<(Severity, String)> {
    let dimensions = source.table.dimensions.iter();
    let arrays = dimensions.filter(|dimension| Unnested::of(&dimension_sql(dimension)).is_some());
    let detail =
        |name| format!("A row can have several values of `{name}`, so its groups overlap.");
    arrays.map(|dimension| (Severity::Note, detail(&dimension.name))).collect()
}

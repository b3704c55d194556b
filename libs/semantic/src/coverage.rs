//! The span of time that a table holds, and what to say when a period goes beyond it.

use jiff::civil::{DateTime, Time};
use jiff::tz::TimeZone;
use jiff::{SignedDuration, Timestamp};
use plumbline_proto::{Compiled, Coverage, Error, Receipt};
use plumbline_sql_lexer::columns;

use crate::Setting;
use crate::database::FactSource;
use crate::facts::facts_around;
use crate::lookups::span_sql;
use crate::sql::{Select, Type, aliased};
use crate::table::Source;
use crate::time::{Span, moment, zone};

/// Rows this close to the end of a period are taken to reach it.
const SLACK: SignedDuration = SignedDuration::from_hours(1);

/// One row: `first` and `last` in RFC 3339, NULL with no rows. A date is its midnight in the asker's
/// zone. None for a table that has no time or that the domain can't read.
pub async fn coverage_sql(
    setting: &Setting<'_>,
    table: &str,
    fact_source: &impl FactSource,
) -> Result<Option<String>, Error> {
    let Ok(table) = setting.table(table) else { return Ok(None) };
    let Some(time) = &table.time else { return Ok(None) };
    let mut own = fact_source.shape(&table.table).await?;
    // Only the rows can tell how a number holds a time, or whether a date is a timestamp's day.
    let read = columns(time);
    let mut used = own.columns.iter().filter(|column| read.contains(&column.name));
    if used.any(|column| Type::parse(&column.r#type).bits().is_some() || !column.day_of.is_empty())
    {
        own = fact_source.facts(&table.table).await?;
    }
    let facts = facts_around(fact_source, setting.context, table, own).await?;
    let source = Source::new(setting.context, table, &facts);
    let ends = span_sql(&source, time, &zone(setting)?.name, None)?;
    Ok(Some(ends.under(Select::of([aliased("_first", "first"), aliased("_last", "last")])).text))
}

/// Says so if a table's rows cover only part of a period that was asked about, or none of it.
pub fn coverage_note(receipt: &Receipt) -> Option<String> {
    let compiled = receipt.compiled.as_ref()?;
    let spans = receipt.coverage.iter().filter(|it| compiled.timed_tables.contains(&it.table));
    let notes: Vec<_> = spans.filter_map(|coverage| gap(compiled, coverage)).collect();
    (!notes.is_empty()).then(|| notes.join(" "))
}

fn gap(compiled: &Compiled, coverage: &Coverage) -> Option<String> {
    let (query, table) = (compiled.query.as_ref()?, &coverage.table);
    if coverage.first.is_empty() {
        return Some(format!("{table} has no rows."));
    }
    let zone = TimeZone::get(&compiled.timezone).unwrap_or(TimeZone::UTC);
    let local = |text: &str| text.parse::<Timestamp>().ok().map(|at| zone.to_datetime(at));
    let (first, last) = (local(&coverage.first)?, local(&coverage.last)?);
    let periods = [("the period", &query.period), ("the period compared with", &query.compare_to)];
    let gaps = periods.iter().filter_map(|(name, period)| {
        let extent = covered(Span::parse(period.as_ref(), &zone).ok()?, first, last)?;
        Some(format!("{extent} of {name}"))
    });
    let gaps = gaps.collect::<Vec<_>>().join(" and ");
    let (from, to) = (moment(first.date().into()), moment(last.with().second(0).build().ok()?));
    (!gaps.is_empty())
        .then(|| format!("The data in {table} runs from {from} to {to}, so it covers {gaps}."))
}

fn covered(span: Span, first: DateTime, last: DateTime) -> Option<&'static str> {
    let starts_late = span.start.is_some_and(|start| start.date() < first.date());
    // A last row at midnight is most likely a date, which stands for its whole day.
    let reach =
        if last.time() == Time::midnight() { SignedDuration::from_hours(24) } else { SLACK };
    let ends_early = span.end.is_some_and(|end| end.duration_since(last) > reach);
    if !span.overlaps(Some(first.date()), Some(last.date())) {
        Some("none")
    } else {
        (starts_late || ends_early).then_some("only part")
    }
}

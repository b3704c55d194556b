//! The span of time that a table holds, and what to say when a period goes beyond it.

use jiff::civil::{DateTime, Time};
use jiff::tz::TimeZone;
use jiff::{SignedDuration, Timestamp};
use plumbline_proto::{Error, Receipt, cell};
use plumbline_sql_lexer::columns;

use crate::Setting;
use crate::database::{Database, FactSource};
use crate::facts::facts_around;
use crate::request::{Extent, Request, Span, moment, readable, zone};
use crate::sql::{Reading, Select, Source, Type, aliased, literal, nested};

/// Rows this close to the end of a period are taken to reach it.
const SLACK: SignedDuration = SignedDuration::from_hours(1);

/// A table with more rows than this is taken to have some on every day.
const DENSE_ROWS: u64 = 1_000_000;

/// One row: `first` and `last` in RFC 3339, NULL with no rows. A date is its midnight in the asker's
/// zone. None for a table that has no time or that the domain can't read.
pub async fn coverage_sql(
    setting: &Setting<'_>,
    table: &str,
    fact_source: &impl FactSource,
) -> Result<Option<String>, Error> {
    let Ok(table) = readable(setting, table) else { return Ok(None) };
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
    let ends = span_sql(&source, time, &zone(setting)?.name, Vec::new())?;
    let columns = [aliased("_first", "first"), aliased("_last", "last")];
    Ok(Some(Select { from: nested(ends), ..Select::of(columns) }.to_string()))
}

fn span_sql(source: &Source, time: &str, zone: &str, more: Vec<String>) -> Result<String, Error> {
    let (time, zone) = (source.timing(time)?.sql, literal(zone));
    let end = |function: &str, alias: &str| {
        let at = format!("toDateTime64({function}({time}), 0, {zone})");
        aliased(&format!("if(count() = 0, NULL, formatDateTime({at}, '%FT%TZ', 'UTC'))"), alias)
    };
    let ends = [end("min", "_first"), end("max", "_last")];
    Ok(source.read(Select::of(ends.into_iter().chain(more)), Reading::Loose)?.text)
}

/// When the rows of a request's table begin and end. None if there are none.
pub async fn extent(request: &Request, database: &impl Database) -> Result<Option<Extent>, Error> {
    let Some(time) = request.table().time.clone().or(request.row_time()) else { return Ok(None) };
    let source = &request.source;
    // This reads every row, unlike the two ends, which the server may know from its partitions.
    let days = format!("uniqExact(toDate32({}))", source.timing(&time)?.sql);
    let is_small = source.facts.rows.is_some_and(|rows| rows <= DENSE_ROWS);
    let more = is_small.then_some(days).into_iter().collect();
    let found = database.select(span_sql(source, &time, &request.zone.name, more)?).await?;
    let text = |column: usize| found.rows.first().and_then(|row| cell(row, column));
    let instant = |column: usize| text(column)?.parse::<Timestamp>().ok();
    Ok(instant(0).zip(instant(1)).map(|(first, last)| {
        let all_days = last.duration_since(first).as_hours() / 24 + 1;
        let days = text(2).and_then(|days| days.parse().ok()).unwrap_or(all_days);
        Extent { first, last, is_dense: all_days >= 7 && days * 10 >= all_days * 9 }
    }))
}

/// Says so if the table's rows cover only part of a period that was asked about, or none of it.
pub fn coverage_note(receipt: &Receipt) -> Option<String> {
    let compiled = receipt.compiled.as_ref()?;
    let query = compiled.query.as_ref()?;
    let of_metric = query.metrics.first().and_then(|name| name.rsplit_once('.'));
    let table = of_metric.map_or(query.rows_of.as_str(), |(table, _)| table);
    let coverage = receipt.coverage.iter().find(|coverage| coverage.table == table)?;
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

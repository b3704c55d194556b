//! Finds what a query names, and offers near names when it can't.

use jiff::tz::TimeZone;
use plumbline_context::{Dimension, Metric, Segment, Source, Status, Table, suggest};
use plumbline_proto::{Code, Error};

use crate::{Setting, invalid};

fn tables<'a>(setting: &Setting<'a>) -> impl Iterator<Item = &'a Table> + use<'a> {
    let context = setting.context;
    context.domains.get(setting.domain).into_iter().flat_map(|domain| context.tables_of(domain))
}

/// A ClickHouse table that the domain may read.
pub fn readable<'a>(setting: &Setting<'a>, name: &str) -> Result<&'a Table, Error> {
    let Some(table) = tables(setting).find(|table| table.table == name) else {
        let mend = suggest(name, tables(setting).map(|table| table.table.as_str()));
        let message = format!("`{name}` is not a table of the {} domain. {mend}", setting.domain);
        return Err(Error::new(Code::TableNotAllowed, message));
    };
    if table.source == Source::Postgres {
        return Err(invalid(format!("`{name}` is in PostgreSQL. Query it there, with SQL.")));
    }
    Ok(table)
}

/// The one table that has all of the metrics. Among several, the best status wins, then the domain's own.
pub fn table_of<'a>(setting: &Setting<'a>, metrics: &[String]) -> Result<&'a Table, Error> {
    let has = |table: &Table, name: &str| table.metric(local(table, name)).is_some();
    let mut homes = Vec::new();
    for name in metrics {
        let home = tables(setting).find(|table| has(table, name));
        let home = home.ok_or_else(|| unknown_metric(setting, name))?;
        homes.push(format!("`{name}` is on {}", home.table));
    }
    let is_borrowed = |table: &Table| {
        setting.context.table(&table.table).is_some_and(|(owner, _)| owner.name != setting.domain)
    };
    let rank = |table: &Table| (table.status, is_borrowed(table));
    let mut found: Vec<_> = tables(setting).filter(|t| metrics.iter().all(|m| has(t, m))).collect();
    found.sort_by_key(|table| rank(table));
    match found[..] {
        [] => Err(invalid(format!(
            "A query reads one table, but {}. Send one query for each table.",
            homes.join(" and ")
        ))),
        [one, other, ..] if rank(one) == rank(other) => Err(invalid(format!(
            "Two tables have `{name}`. Write `{}.{name}` or `{}.{name}`.",
            one.table,
            other.table,
            name = metrics.first().map_or("", String::as_str)
        ))),
        [best, ..] => Ok(best),
    }
}

fn unknown_metric(setting: &Setting, name: &str) -> Error {
    let known = tables(setting).flat_map(|table| &table.metrics).map(|m| (&m.name, &m.synonyms));
    let short = name.rsplit('.').next().unwrap_or(name);
    let mend = instead(short, known.collect());
    invalid(format!("The {} domain has no metric `{name}`. {mend}", setting.domain))
}

/// `name` without the table's own prefix.
pub fn local<'a>(table: &Table, name: &'a str) -> &'a str {
    name.strip_prefix(&table.table).and_then(|rest| rest.strip_prefix('.')).unwrap_or(name)
}

pub fn metric<'a>(table: &'a Table, name: &str) -> Result<&'a Metric, Error> {
    find(table, "metric", name, &table.metrics, |m| (&m.name, &m.synonyms))
}

pub fn dimension<'a>(table: &'a Table, name: &str) -> Result<&'a Dimension, Error> {
    find(table, "dimension", name, &table.dimensions, |d| (&d.name, &d.synonyms))
}

pub fn segment<'a>(table: &'a Table, name: &str) -> Result<&'a Segment, Error> {
    find(table, "segment", name, &table.segments, |s| (&s.name, &s.synonyms))
}

type Named<'a> = (&'a String, &'a Vec<String>);

fn find<'a, T>(
    table: &Table,
    kind: &str,
    name: &str,
    items: &'a [T],
    named: fn(&'a T) -> Named<'a>,
) -> Result<&'a T, Error> {
    let name = local(table, name);
    items.iter().find(|item| named(item).0 == name).ok_or_else(|| {
        let mend = instead(name, items.iter().map(named).collect());
        invalid(format!("{} has no {kind} `{name}`. {mend}", table.table))
    })
}

fn instead(wrong: &str, known: Vec<Named>) -> String {
    let spoken = wrong.replace('_', " ").to_lowercase();
    let is_synonym = |(_, words): &&Named| words.iter().any(|word| word.to_lowercase() == spoken);
    match known.iter().find(is_synonym) {
        Some((name, _)) => format!("Did you mean `{name}`?"),
        None => suggest(wrong, known.iter().map(|(name, _)| name.as_str())),
    }
}

pub fn refuse_deprecated(table: &Table) -> Result<(), Error> {
    if table.status != Status::Deprecated {
        return Ok(());
    }
    let instead = table.use_instead.as_deref().unwrap_or("another table");
    Err(invalid(format!("{} is deprecated. Use {instead}.", table.table)))
}

/// The asker's time zone, with the spelling that ClickHouse needs.
#[derive(Clone, Debug)]
pub struct Zone {
    pub name: String,
    pub rules: TimeZone,
}

pub fn zone(setting: &Setting) -> Result<Zone, Error> {
    let asked = Some(setting.timezone).filter(|name| !name.is_empty());
    let name = asked.unwrap_or(&setting.context.settings.timezone);
    let unknown = || invalid(format!("`{name}` is no time zone. Use a name such as Europe/Paris."));
    let rules = TimeZone::get(name).map_err(|_| unknown())?;
    Ok(Zone { name: rules.iana_name().ok_or_else(unknown)?.to_owned(), rules })
}

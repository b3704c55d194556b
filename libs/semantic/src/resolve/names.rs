//! Finds the metrics and segments that a query names, and offers near names when it can't.

use plumbline_context::{Dimension, Metric, Segment, Status, Table, suggest};
use plumbline_proto::Error;

use crate::{Setting, invalid};

/// `name` without the table's own prefix.
pub fn local<'a>(table: &Table, name: &'a str) -> &'a str {
    let short = table.table.split_once('.').map_or("", |(_, short)| short);
    let rest = |prefix: &str| name.strip_prefix(prefix)?.strip_prefix('.');
    rest(&table.table).or_else(|| rest(short)).unwrap_or(name)
}

/// The best of some tables: by status, and then the domain's own. The error is two that tie.
pub fn best<'a>(
    setting: &Setting,
    mut tables: Vec<&'a Table>,
) -> Result<Option<&'a Table>, [&'a Table; 2]> {
    let is_borrowed = |table: &Table| {
        setting.context.table(&table.table).is_some_and(|(owner, _)| owner.name != setting.domain)
    };
    let rank = |table: &Table| (table.status, is_borrowed(table));
    tables.sort_by_key(|table| rank(table));
    match tables[..] {
        [one, other, ..] if rank(one) == rank(other) => Err([one, other]),
        _ => Ok(tables.first().copied()),
    }
}

/// The tables that have all of these metrics.
pub fn tables_with<'a>(setting: &Setting<'a>, metrics: &[String]) -> Vec<&'a Table> {
    let has = |table: &Table, name: &str| table.metric(local(table, name)).is_some();
    setting.tables().filter(|table| metrics.iter().all(|name| has(table, name))).collect()
}

/// The metric of this name: that of `home`, if it has one.
pub fn metric<'a>(
    setting: &Setting<'a>,
    home: Option<&'a Table>,
    name: &str,
) -> Result<(&'a Table, &'a Metric), Error> {
    let of = |table: &'a Table| Some((table, table.metric(local(table, name))?));
    if let Some(found) = home.and_then(of) {
        return Ok(found);
    }
    let table =
        best(setting, tables_with(setting, &[name.to_owned()])).map_err(|[one, other]| {
            let (one, other) = (&one.table, &other.table);
            invalid(format!("Two tables have `{name}`. Write `{one}.{name}` or `{other}.{name}`."))
        })?;
    table.and_then(of).ok_or_else(|| {
        let known =
            setting.tables().flat_map(|table| &table.metrics).map(|m| (&m.name, &m.synonyms));
        let advice = instead(name.rsplit('.').next().unwrap_or(name), known.collect());
        invalid(format!("The {} domain has no metric `{name}`. {advice}", setting.domain))
    })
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
        let advice = instead(name, items.iter().map(named).collect());
        invalid(format!("{} has no {kind} `{name}`. {advice}", table.table))
    })
}

pub fn instead(wrong: &str, known: Vec<Named>) -> String {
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

/// How an answer names a metric or dimension.
pub fn label(name: &str, label: &Option<String>) -> String {
    label.clone().unwrap_or_else(|| name.replace('_', " "))
}

/// What one of the table's rows is called.
pub fn row_name(table: &Table) -> &str {
    table.record.as_ref().and_then(|record| record.names.first()).map_or("row", String::as_str)
}

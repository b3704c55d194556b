//! Of several tables that hold the same data, picks the one that questions should read.

use plumbline_semantic::totals;
use plumbline_sql_lexer::tokens;

use super::catalogue::Found;
use super::names::{HINTS, Words};
use super::times;

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Standing {
    #[default]
    Authority,
    /// A view or a rollup of another table. It keeps the metrics whose names no authority has.
    Derived,
    /// It gets no metrics, and no join leads to it. With the table to use instead, if that is known.
    Copy(Option<String>),
}

/// Sets each table's standing, and says why where it could be wrong.
pub fn decide(all: &mut [Found]) {
    let decided: Vec<_> = all.iter().map(|found| standing(found, all)).collect();
    for (found, (standing, why)) in all.iter_mut().zip(decided) {
        found.standing = standing;
        found.doubts.extend(why.map(|why| format!("{why}, so this table is only `supporting`.")));
    }
}

fn standing(found: &Found, all: &[Found]) -> (Standing, Option<String>) {
    let others = || all.iter().filter(|other| other.full_name() != found.full_name());
    let copy_of = |other: &Found| Standing::Copy(Some(other.full_name()));
    if let Some(front) = others().find(|other| other.fronts(found)) {
        return (copy_of(front), None);
    }
    if is_copy(found) {
        return (Standing::Copy(None), Some("Its name says that it is a copy".to_owned()));
    }
    if found.facts.storage.as_ref().is_some_and(|storage| !storage.unresolved.is_empty()) {
        return (Standing::Copy(None), Some("It takes in replaced or deleted rows".to_owned()));
    }
    if let Some(source) =
        others().find(|it| found.engine == "Dictionary" && found.loads.contains(&it.full_name()))
    {
        return (copy_of(source), None);
    }
    // A materialized view and its target hold the same rows, so the plainer name wins.
    let plainness = |it: &Found| (Words::of(&it.name).0.len(), is_feed(it), it.name.clone());
    let twins =
        others().filter(|it| holder(it) == holder(found) && (is_feed(it) || is_feed(found)));
    let twins = twins.filter(|it| !is_copy(it) && !it.fronts(found) && !found.fronts(it));
    let twins = twins.filter(|it| it.columns.len() >= found.columns.len());
    if let Some(twin) = twins
        .filter(|it| it.columns.len() > found.columns.len() || plainness(it) < plainness(found))
        .min_by_key(|it| plainness(it))
    {
        return (copy_of(twin), None);
    }
    if let Some(view) = others().find(|view| refines(view, found, all)) {
        return (
            copy_of(view),
            Some(format!("{} looks like a cleaner form of it", view.full_name())),
        );
    }
    let Some(source) =
        sources(found, all).into_iter().find(|it| !is_copy(it) && !refines(found, it, all))
    else {
        return (Standing::Authority, None);
    };
    let why = format!("It is computed from {}", source.full_name());
    match start(found).zip(start(source)) {
        // The source's old rows have expired, and only this table has them.
        Some((own, theirs)) if own < theirs && source.engine_full.contains(" TTL ") => {
            (Standing::Authority, None)
        }
        Some((own, theirs)) if own > theirs && found.engine != "View" => {
            (Standing::Copy(None), Some(format!("{why} and lacks its first rows")))
        }
        _ if found.noun() == source.noun() && !is_rollup(found) => (copy_of(source), Some(why)),
        _ => (Standing::Derived, Some(why)),
    }
}

fn is_copy(found: &Found) -> bool {
    Words::of(&found.name).any_in(&HINTS.copy)
}

fn is_feed(found: &Found) -> bool {
    found.engine == "MaterializedView"
}

fn holder(found: &Found) -> String {
    found.facts.storage.as_ref().map_or_else(|| found.full_name(), |it| it.holder.clone())
}

fn is_rollup(found: &Found) -> bool {
    totals(&found.facts).next().is_some() || found.words.any_in(&HINTS.cadence)
}

/// The tables that a view reads, or that the materialized views which fill this table do.
fn sources<'a>(found: &Found, all: &'a [Found]) -> Vec<&'a Found> {
    let feeds = all.iter().filter(|it| is_feed(it) && holder(it) == holder(found));
    let names: Vec<_> = feeds.chain([found]).flat_map(|view| tables_read(&view.select)).collect();
    let named = names.iter().filter_map(|name| all.iter().find(|it| it.full_name() == *name));
    named.filter(|source| holder(source) != holder(found)).collect()
}

/// ClickHouse stores a view's SELECT with the database before each table's name.
pub fn tables_read(select: &str) -> Vec<String> {
    let tokens = tokens(select);
    let read =
        tokens.windows(4).filter(|it| (it[0].is("FROM") || it[0].is("JOIN")) && it[2].is("."));
    read.filter_map(|it| Some(format!("{}.{}", it[1].name()?, it[3].name()?))).collect()
}

/// Whether a view holds the same things as its source, under a plainer name or with each only once.
fn refines(view: &Found, source: &Found, all: &[Found]) -> bool {
    let (own, theirs) = (Words::of(&view.name), Words::of(&source.name));
    let is_plainer = own.0.len() < theirs.0.len() && own.0.iter().all(|word| theirs.has(word));
    let schema = Words::of(&source.database);
    let is_staged =
        view.database != source.database && (schema.has("raw") || schema.any_in(&HINTS.copy));
    let drops_repeats = view.noun() == source.noun()
        && view.keys.unique_id().is_some()
        && source.keys.unique_id().is_none();
    ((is_plainer || is_staged && view.noun() == source.noun()) && !is_rollup(view) || drops_repeats)
        && view.facts.storage.as_ref().is_none_or(|storage| storage.unresolved.is_empty())
        && sources(view, all).first().is_some_and(|first| first.full_name() == source.full_name())
}

/// The month of the first row, as `YYYY-MM`.
fn start(found: &Found) -> Option<&str> {
    let facts = found.facts_of(times::event_time(found)?)?;
    facts.least.get(..7).filter(|month| month.contains('-'))
}

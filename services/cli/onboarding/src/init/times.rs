//! Which of a table's columns are times, and which of those places a row.

use plumbline_language::stem;
use plumbline_sql_lexer::columns;

use super::catalogue::{Column, Family, Found};
use super::names::HINTS;

/// A date or a timestamp, or an integer that is named as one and is large enough to hold one.
pub fn is_time(found: &Found, column: &Column) -> bool {
    let least = found.facts_of(column).and_then(|facts| facts.least.parse::<u64>().ok());
    let (words, is_large) = (&column.words, least.is_some_and(|it| it >= 19_000_101));
    let is_named = words.any_in(&HINTS.event_time) && !words.last_in(&HINTS.identifier)
        || words.0.ends_with(&["date".into(), "key".into()])
        || words.has("epoch");
    column.family() == Family::Time || column.family() == Family::Integer && is_named && is_large
}

/// The time of a row's event. The keys say most, since filters on them prune.
pub fn event_time(found: &Found) -> Option<&Column> {
    let is_other =
        |it: &Column| it.words.any_in(&HINTS.other_time) || it.words.any_in(&HINTS.load_time);
    let keys = found.storage_keys().map(|key| columns(&key));
    let is_keyed = |column: &Column| keys.each_ref().map(|key| key.contains(&column.name));
    let event = stem::verb(found.noun().last());
    let rank = |column: &&Column| {
        let words = &column.words;
        let is_own =
            words.0.len() <= 2 && words.0.first().is_some_and(|it| stem::verb(it) == event);
        let is_bare =
            words.0.iter().all(|word| HINTS.event_time.contains(word)) && !words.has("created");
        let is_own = (is_own || is_bare) && column.family() == Family::Time;
        (
            !is_other(column),
            is_keyed(column),
            is_own,
            words.has("created"),
            words.any_in(&HINTS.beginning),
        )
    };
    let times = all(found).filter(|column| !is_other(column) || is_keyed(column).contains(&true));
    // The first column wins a tie.
    times.rev().max_by_key(rank)
}

/// The time at which a row was written, which may be all that a table of states has.
pub fn load_time(found: &Found) -> Option<&Column> {
    all(found).find(|column| column.words.any_in(&HINTS.load_time))
}

pub fn all(found: &Found) -> impl DoubleEndedIterator<Item = &Column> {
    found
        .columns
        .iter()
        .filter(move |it| is_time(found, it) && !it.is_hidden && !it.name.starts_with('_'))
}

/// Only a timestamp gives the days of the asker's zone. Queries still prune by the date that goes with it.
pub fn exact<'a>(found: &'a Found, column: &'a Column) -> &'a Column {
    let twin = found.facts_of(column).and_then(|facts| found.column(&facts.day_of));
    twin.filter(|twin| !twin.is_hidden).unwrap_or(column)
}

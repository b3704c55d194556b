//! Turns the names of tables and columns into plain words: `sbTxCustId` becomes `customer id`.

use std::collections::HashSet;

use super::catalogue::{Family, Found};
use super::names::{HINTS, Words};

/// A first word that this many names share is a prefix, whatever it is.
const MANY_NAMES: usize = 4;

/// Gives each table and column its `words`.
pub fn read_names(all: &mut [Found]) {
    let names =
        all.iter().map(|it| (it.database.clone(), Words::of(&it.name).without(&HINTS.filler)));
    let names: Vec<_> = names.collect();
    for (found, (_, own)) in all.iter_mut().zip(&names) {
        let siblings = names.iter().filter(|(database, _)| *database == found.database);
        let siblings: Vec<_> = siblings.map(|(_, words)| words).collect();
        let prefix = shared_prefix(&siblings);
        let is_prefix =
            siblings.len() >= MANY_NAMES || siblings.len() > 1 && prefix.concat().len() < 3;
        found.words = expanded(&own.0[if is_prefix { prefix.len() } else { 0 }..]);
    }
    let nouns: HashSet<_> = all.iter().flat_map(|found| found.noun().0).collect();
    all.iter_mut().for_each(|found| read_columns(found, &nouns));
}

fn read_columns(found: &mut Found, nouns: &HashSet<String>) {
    let own = found.columns.iter().filter(|it| it.document.is_none() && !it.name.starts_with('_'));
    let names: Vec<_> = own.map(|column| Words::of(&column.name)).collect();
    let mut prefix = shared_prefix(&names.iter().collect::<Vec<_>>());
    let is_initial = prefix.concat().len() < 3 && prefix != ["is"];
    let is_own =
        expanded(&prefix) == found.noun() || Words(prefix.clone()).abbreviates(&found.noun());
    if names.len() < 2 || names.len() < MANY_NAMES && !is_initial && !is_own {
        prefix.clear();
    }
    for column in &mut found.columns {
        let words = match &column.document {
            Some(_) => column.words.0.clone(),
            None => Words::of(&column.name).0,
        };
        let words = words.strip_prefix(&prefix[..]).filter(|it| !it.is_empty()).unwrap_or(&words);
        let is_time = column.family() == Family::Time;
        let split: Vec<_> = words.iter().flat_map(|word| split(word, is_time, nouns)).collect();
        column.words = expanded(&split);
    }
}

/// The first words of all the names, which leave something of each.
fn shared_prefix(names: &[&Words]) -> Vec<String> {
    let Some(first) = names.first() else { return Vec::new() };
    let is_shared = |(at, word): &(usize, &String)| {
        names.iter().all(|name| name.0.len() > at + 1 && name.0[*at] == **word)
    };
    first.0.iter().enumerate().take_while(is_shared).map(|(_, word)| word.clone()).collect()
}

fn expanded(words: &[String]) -> Words {
    Words(words.iter().map(|word| HINTS.abbreviations.get(word).unwrap_or(word).clone()).collect())
}

/// `custkey` is two words, and `monkey` and `username` are one each.
fn split(word: &str, is_time: bool, nouns: &HashSet<String>) -> Vec<String> {
    let is_known = |start: &str| {
        let names = |noun: &String| {
            noun == start || Words::of(start).abbreviates(&Words::of(noun)) && start.len() > 3
        };
        HINTS.abbreviations.contains_key(start)
            || ["first", "last", "full"].contains(&start)
            || HINTS.roles.iter().any(|roles| roles.columns.iter().any(|role| role == start))
            || nouns.iter().any(names)
    };
    let parts = |end: &String| {
        let start = word.strip_suffix(end.as_str())?;
        let is_sure = HINTS.sure_endings.contains(end) || is_time && end == "date";
        (is_known(start) || is_sure && start.len() > 2).then(|| vec![start.to_owned(), end.clone()])
    };
    let is_whole =
        nouns.contains(word) || HINTS.display.iter().chain(&HINTS.levels).any(|it| it == word);
    let parts = HINTS.endings.iter().chain(&HINTS.sure_endings).find_map(parts);
    parts.filter(|_| !is_whole).unwrap_or_else(|| vec![word.to_owned()])
}

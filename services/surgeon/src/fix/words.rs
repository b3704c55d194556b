//! The two fixes that can be made from a user's words without a model: a synonym, and a note in the guide.

use anyhow::Result;
use plumbline_context::{Context, Domain, Status};
use serde_json::json;

use super::Patch;
use crate::report::escape;
use crate::yaml;

const EQUALS: &str = include_str!("equals.txt");

/// Adds a synonym for feedback such as "takings means revenue", if the question said "takings" and revenue is a
/// metric or a dimension.
pub fn synonym(
    context: &Context,
    domain: &Domain,
    question: &str,
    text: &str,
) -> Option<Result<Patch>> {
    let text = spoken(text);
    let (word, meaning) =
        EQUALS.lines().find_map(|equals| text.split_once(&format!(" {equals} ")))?;
    // The new word is the longest suffix of the first part that occurs in the question, as in "no, by takings I
    // mean …".
    let (words, question) = (Vec::from_iter(word.split(' ')), format!(" {} ", spoken(question)));
    let mut ends = (0..words.len()).map(|start| words[start..].join(" "));
    let word = ends.find(|end| question.contains(&format!(" {end} ")))?;
    let word = word.trim_start_matches("by ");
    let meaning = meaning.trim_start_matches("the ");

    let tables = domain.tables.iter().filter(|table| table.status != Status::Deprecated);
    let mut named = tables.flat_map(|table| {
        let metrics = table.metrics.iter().map(|it| (&it.name, &it.label, &it.synonyms));
        let dimensions = table.dimensions.iter().map(|it| (&it.name, &it.label, &it.synonyms));
        let metrics = metrics.enumerate().map(|(place, it)| (format!("metrics/{place}"), it));
        let dimensions =
            dimensions.enumerate().map(|(place, it)| (format!("dimensions/{place}"), it));
        metrics.chain(dimensions).map(move |(path, it)| (table, path, it))
    });
    let (table, path, (name, _, known)) = named.find(|(_, _, (name, label, synonyms))| {
        synonyms.iter().chain(*label).chain([*name]).any(|phrase| spoken(phrase) == meaning)
    })?;
    if known.iter().any(|phrase| spoken(phrase) == word) {
        return None;
    }
    let mut files = context.files.clone();
    Some(yaml::append(&files[&table.file], &path, "synonyms", &json!(word), "").map(|text| {
        files.insert(table.file.clone(), text);
        Patch::new(&format!("Add \"{word}\" as a word for {name}"), files)
    }))
}

pub fn note(context: &Context, domain: &Domain, question: &str, text: &str) -> Patch {
    let mut files = context.files.clone();
    let guide = files.entry(format!("domains/{}/guide.md", domain.name)).or_default();
    let newline = if guide.contains("\r\n") { "\r\n" } else { "\n" };
    let note = format!("On questions such as \"{}\": {}", escape(question), escape(text));
    if !guide.contains(&note) {
        let gap = if guide.is_empty() { 0 } else { 2 - usize::from(guide.ends_with('\n')) };
        *guide += &format!("{}{note}{newline}", newline.repeat(gap));
    }
    Patch::new(&format!("Add an asker's note to the guide of {}", domain.name), files)
}

fn spoken(text: &str) -> String {
    Vec::from_iter(plumbline_language::words(text)).join(" ")
}

//! Orders sections by BM25 over word stems.

use std::collections::HashSet;
use std::sync::LazyLock;

use plumbline_language::{stem, words};

use super::sections::Section;

const SATURATION: f64 = 1.2;
const LENGTH_WEIGHT: f64 = 0.75;
/// A section that scores under this share of the best is noise.
const LEAST_SHARE: f64 = 0.25;

static STOP_WORDS: LazyLock<HashSet<&str>> =
    LazyLock::new(|| include_str!("stop-words.txt").split_whitespace().collect());

/// The stems of the words that carry meaning. Scripts without spaces count by the character.
pub fn terms(text: &str) -> Vec<String> {
    let words: Vec<_> = words(text).collect();
    let is_unspaced = |c: char| c >= '\u{2e80}';
    let words =
        words.iter().flat_map(|word| word.split(is_unspaced).chain(word.matches(is_unspaced)));
    let words = words.filter(|word| !word.is_empty() && !STOP_WORDS.contains(word));
    words.map(stem::search).collect()
}

/// The sections that have some of the terms, best first.
pub fn best(query: &[String], mut sections: Vec<Section>) -> Vec<Section> {
    sections.retain(|section| section.has_body);
    let words: Vec<_> = sections.iter().map(words_of).collect();
    let total = words.len() as f64;
    let usual_length = (words.iter().map(Vec::len).sum::<usize>() as f64 / total).max(1.0);
    let mut scores = vec![0.0; words.len()];
    for (_, term) in query.iter().enumerate().filter(|(at, term)| !query[..*at].contains(term)) {
        let counts: Vec<_> = words
            .iter()
            .map(|all| all.iter().filter(|word| *word == term).count() as f64)
            .collect();
        let holding = counts.iter().filter(|count| **count > 0.0).count() as f64;
        let rarity = (1.0 + (total - holding + 0.5) / (holding + 0.5)).ln();
        for ((score, count), all) in scores.iter_mut().zip(counts).zip(&words) {
            let length = 1.0 - LENGTH_WEIGHT + LENGTH_WEIGHT * all.len() as f64 / usual_length;
            *score += rarity * count / (count + SATURATION * length);
        }
    }
    let least = scores.iter().copied().fold(0.0, f64::max) * LEAST_SHARE;
    let mut ranked: Vec<_> =
        scores.into_iter().zip(sections).filter(|(score, _)| *score > least).collect();
    ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
    ranked.into_iter().map(|(_, section)| section).collect()
}

/// A section's own heading counts three times, and those above it and the page's name once.
fn words_of(section: &Section) -> Vec<String> {
    let passage = &section.passage;
    let page = passage
        .path
        .trim_end_matches('/')
        .rsplit('/')
        .next()
        .map(|name| name.trim_end_matches(".md"));
    let headings = section.trail.iter().chain(section.trail.last());
    headings.chain([&passage.text]).map(String::as_str).chain(page).flat_map(terms).collect()
}

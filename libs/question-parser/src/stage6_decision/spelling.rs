//! "Did you mean" for a misspelt metric, dimension or period. A correction is only ever offered.

use std::collections::BTreeSet;

use super::{lookups, nearest, rephrase};
use crate::api::Question;
use crate::stage1_input::Input;
use crate::stage5_candidates::{readings, settled};
use crate::words::{self, List};

/// With more unknown words than this, the question is about something else.
const MOST_UNKNOWN: usize = 4;

pub struct Corrected {
    /// The question as typed, but for the corrected words.
    pub text: String,
    /// The same question in words that are proved to resolve.
    pub resolving: Option<String>,
    words: Vec<String>,
}

impl Corrected {
    pub fn doubt(&self) -> String {
        let quoted: Vec<_> = self.words.iter().map(|word| format!("“{word}”")).collect();
        format!("Did you mean {}?", quoted.join(" and "))
    }
}

pub fn corrected(input: &Input, unknown: &[usize]) -> Option<Corrected> {
    if unknown.is_empty() || unknown.len() > MOST_UNKNOWN {
        return None;
    }
    let known = known_words(input);
    let (mut text, mut words) = (input.question.text.to_owned(), Vec::new());
    for token in unknown.iter().rev().map(|at| &input.tokens[*at]) {
        let is_word = known.contains(&token.word) || words::changes_meaning(&token.word);
        if let Some(word) = closest(&token.word, &known).filter(|_| !token.quoted && !is_word) {
            text.replace_range(token.start..token.end, word);
            words.insert(0, word.to_owned());
        }
    }
    words.first()?;
    let question = Question { text: &text, ..input.question.clone() };
    let again = Input::new(input.vocabulary, &question, input.found)?;
    let shortlist = readings(&again).0;
    // The words that are still unknown may be values, which nobody has looked for yet.
    let may_need_values = || {
        (1..unknown.len()).contains(&nearest(&again).unknown.len())
            && !lookups::wanted(&again).is_empty()
    };
    if shortlist.is_empty() && !may_need_values() {
        return None;
    }
    let resolving =
        settled(&again, &shortlist).and_then(|parts| rephrase::question(&again, &parts));
    Some(Corrected { text: text.clone(), resolving, words })
}

/// The words of the names that the caller may ask about, and the commonest of the grammar.
fn known_words(input: &Input) -> BTreeSet<String> {
    let tables = input.vocabulary.tables.iter().filter(|table| input.domain_of(table).is_some());
    let names = tables.flat_map(|table| {
        let metrics = table.metrics.iter().flat_map(|metric| &metric.spellings);
        metrics.chain(table.dimensions.iter().map(|it| &it.spoken)).chain(&table.segments)
    });
    let names = names.map(String::as_str).chain(words::usual(List::OftenMisspelt).iter().copied());
    names
        .flat_map(|name| name.split(|c: char| !c.is_alphanumeric()))
        .map(str::to_lowercase)
        .collect()
}

fn closest<'a>(typed: &str, known: &'a BTreeSet<String>) -> Option<&'a str> {
    let distance = |word: &'a String| {
        let most = match typed.len().max(word.len()) {
            ..4 => return None,
            4..8 => 1,
            _ => 2,
        };
        let is_plausible = typed.len().abs_diff(word.len()) <= most
            && typed.bytes().zip(word.bytes()).take(2).any(|(a, b)| a == b)
            && !typed.contains(|c: char| c.is_ascii_digit());
        let distance = is_plausible.then(|| strsim::osa_distance(typed, word))?;
        (distance <= most).then_some((distance, word.as_str()))
    };
    known.iter().filter_map(distance).min().map(|(_, word)| word)
}

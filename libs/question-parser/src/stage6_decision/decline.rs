//! Declines a question, saying which words stopped the reading and why.

use super::suggest::suggest;
use super::{help, rephrase, spelling};
use crate::api::{Found, Match, Reading};
use crate::period::{self, NO_FISCAL_YEAR};
use crate::stage1_input::{Input, Item};
use crate::stage2_meanings::Meanings;
use crate::stage5_candidates::{Search, readings, settled};
use crate::vocabulary::TableWords;
use crate::words::{self, List, MOST_BYTES, MOST_WORDS, key, tokenize};

/// The values that are offered for a misspelt one.
const MOST_NEAR: usize = 3;

pub fn too_long() -> Reading {
    let reason = format!(
        "Without a model I read questions of up to {MOST_WORDS} words and {MOST_BYTES} bytes. Shorten it."
    );
    Reading::Unread {
        domain: None,
        leftover: Vec::new(),
        reason,
        suggestion: None,
        others: Vec::new(),
    }
}

/// How near a question comes to being read against one table.
pub struct Nearest<'a> {
    pub table: Option<&'a TableWords>,
    pub path: Vec<Item>,
    /// The tokens with no meaning.
    pub unknown: Vec<usize>,
}

pub fn nearest<'a>(input: &Input<'a>) -> Nearest<'a> {
    let against = |words: &TableWords, table| {
        let meanings = Meanings::new(input, words);
        let (path, unknown) = meanings.nearest();
        Nearest { table, path: path.into_iter().cloned().collect(), unknown }
    };
    let rank = input.table_ranks();
    let all = input.tables().into_iter().map(|table| against(table, Some(table)));
    let nearest = all.min_by_key(|nearest| (nearest.unknown.len(), nearest.table.map(&rank)));
    nearest.unwrap_or_else(|| against(&TableWords::default(), None))
}

/// Neighbouring tokens as one phrase each, as typed.
pub fn phrases(input: &Input, tokens: &[usize]) -> Vec<String> {
    let runs = tokens.chunk_by(|a, b| a + 1 == *b);
    runs.map(|run| input.typed(run[0]..run[run.len() - 1] + 1).to_owned()).collect()
}

pub fn decline<'a>(input: &Input<'a>, search: &Search<'a>) -> Reading {
    let Nearest { table, path, mut unknown } = nearest(input);
    let is_fiscal = unknown.iter().any(|at| period::is_fiscal(&input.tokens[*at]));
    let misspelt = table.and_then(|table| misspelt(input, table, &unknown));
    let respelt = misspelt.is_none().then(|| spelling::corrected(input, &unknown)).flatten();
    let misspelt =
        misspelt.or_else(|| respelt.as_ref().map(|it| (it.doubt(), it.resolving.clone())));
    let refusal = search
        .refusals
        .iter()
        .find(|(refused, _)| table.is_some_and(|table| table.name == refused.name));
    let said = |list| unknown.iter().any(|at| words::has(list, &input.tokens[*at].word));
    let reason = match refusal.filter(|_| unknown.is_empty()) {
        Some((_, refusal)) => {
            unknown = refusal.at.clone().collect();
            refusal.why
        }
        None if is_fiscal && input.clock.year_start.is_none() => NO_FISCAL_YEAR,
        None if said(List::Negations) => "I can't tell what that negation applies to.",
        None if said(List::Forecasts) => "I report what happened, and don't forecast.",
        None if said(List::Definitions) => "That asks how something is defined, not for a figure.",
        None if table.is_none() && misspelt.is_none() => {
            "The question names no metric that I know."
        }
        None if unknown.is_empty() => "I can't tell what the question asks for.",
        None => misspelt
            .as_ref()
            .map_or("Some words match no metric, dimension, value or period.", |(question, _)| {
                question
            }),
    };
    let leftover = phrases(input, &unknown);
    let quoted: Vec<_> = leftover.iter().map(|phrase| format!("“{phrase}”")).collect();
    let is_part = !unknown.is_empty() && (unknown.len() < input.tokens.len() || unknown.len() == 1);
    let mut reason = match is_part {
        true => format!("I stopped at {}. {reason}", quoted.join(", ")),
        false => reason.to_owned(),
    };
    let suggestion = match &misspelt {
        // A calendar period is no stand-in for a fiscal one.
        _ if is_fiscal => None,
        Some((_, corrected)) => corrected.clone(),
        None => table.and_then(|table| suggest(input, table, &path, &unknown)).map(|nearby| {
            // Feedback takes quoted words for unknown ones, so these have no quotation marks.
            let dropped = phrases(input, &nearby.dropped).join(", ");
            reason += &match dropped.is_empty() {
                true => " The suggestion is a simpler question, not the same one.".to_owned(),
                false => {
                    format!(" The suggestion is another question, which leaves out: {dropped}.")
                }
            };
            nearby.question
        }),
    };
    let others = match respelt {
        _ if suggestion.is_some() || is_fiscal => Vec::new(),
        Some(respelt) => vec![respelt.text],
        None if table.is_none() || path.iter().all(|item| item.role().is_some()) => {
            help::examples(input)
        }
        None => Vec::new(),
    };
    let domain = table.and_then(|table| input.domain_of(table)).cloned();
    Reading::Unread { domain, reason, leftover, suggestion, others }
}

/// "Did you mean" for the unknown words that are near a value, and the question so corrected.
fn misspelt(
    input: &Input,
    table: &TableWords,
    unknown: &[usize],
) -> Option<(String, Option<String>)> {
    let is_unknown = |hit: &&Match| {
        let phrase = tokenize(&hit.phrase);
        let mut places = input.tokens.windows(phrase.len().max(1)).enumerate();
        places.any(|(at, words)| {
            key(words) == key(&phrase)
                && unknown.iter().any(|it| (at..at + words.len()).contains(it))
        })
    };
    let is_searched = |found: &&Found| {
        table.dimensions.iter().any(|it| table.declared(it).0 == found.lookup.table)
    };
    let of_table = input.found.iter().filter(is_searched);
    let hits = of_table.clone().flat_map(|found| &found.matches);
    let near: Vec<_> = hits.filter(|hit| hit.near).filter(is_unknown).collect();
    let first = *near.first()?;
    let mut values = Vec::new();
    for value in near.iter().map(|hit| format!("“{}”", hit.value)) {
        if !values.contains(&value) && values.len() < MOST_NEAR {
            values.push(value);
        }
    }
    let matches = vec![Match { near: false, ..first.clone() }];
    let taken = Found {
        lookup: of_table.clone().find(|found| found.matches.contains(first))?.lookup.clone(),
        matches,
    };
    let found = [input.found, &[taken]].concat();
    let corrected = Input { found: &found, ..input.over(input.tokens.clone()) };
    let parts = settled(&corrected, &readings(&corrected).0);
    let question = parts.and_then(|parts| rephrase::question(&corrected, &parts));
    Some((format!("Did you mean {}?", values.join(" or ")), question))
}

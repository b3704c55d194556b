//! Figures that an answer takes from a skill, a workflow or a guide: limits and rules of thumb.

use std::collections::HashSet;

use crate::figures::claims::Claim;
use crate::figures::text::{Class, Token};

/// How many words a sentence must share with its source to be a paraphrase of it.
const SHARED_WORDS: usize = 2;

/// Whether guidance has the number, and the answer gives it as guidance and not as a finding.
pub fn is_quoted(claim: Claim) -> bool {
    let (text, at, advice) = (claim.text(), claim.number.at, Class::ADVICE | Class::THRESHOLD);
    let sources =
        Vec::from_iter(claim.sources.guidance.iter().filter(|(it, _)| it.equals(claim.number)));
    if sources.is_empty() {
        return false;
    }
    let beside =
        (-3..=3).map(|steps| text.near(at, steps)).filter(|it| it.clause == claim.token().clause);
    let is_framed = beside.chain(text.headers(at)).any(|word| word.has(advice))
        || claim.clause().any(|word| word.among(&["if", "when", "once", "says", "recommends"]));
    let is_past = |word: &Token| {
        word.has(Class::AMOUNT) && !word.among(&["at", "with", "is", "are", ":", "="])
    };
    let is_finding = claim.in_table()
        || (1..=2).any(|back| claim.before(back).has(Class::FINDING))
        || (claim.clause().any(is_past) && !claim.says(advice));
    let words: HashSet<_> = text.tokens[claim.sentence()]
        .iter()
        .filter(|it| it.is_content())
        .map(|it| &it.stem)
        .collect();
    let is_paraphrase = sources
        .iter()
        .any(|(_, source)| words.iter().filter(|it| source.contains(it)).count() >= SHARED_WORDS);
    is_framed || (!is_finding && (is_paraphrase || claim.sentence_says(advice)))
}

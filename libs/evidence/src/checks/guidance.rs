//! Figures that an answer takes from a skill, a workflow or a guide: limits and rules of thumb.

use super::Claim;
use crate::text::Token;
use crate::text::words::{Class, stem};

/// How many words a sentence must share with its source to be a paraphrase of it.
const SHARED_WORDS: usize = 2;

/// Whether guidance has the number, and the answer gives it as guidance and not as a finding.
pub fn is_quoted(claim: Claim) -> bool {
    let (text, number) = (claim.text(), claim.number);
    let is_same = |(amount, _): &&(_, _)| !number.is_negative() && number.amount.equals(amount);
    let sources: Vec<_> = claim.index.guidance.iter().filter(is_same).collect();
    if sources.is_empty() {
        return false;
    }
    let advises = |word: &Token| word.has(Class::Advice) || word.has(Class::Threshold);
    let is_beside =
        |word: &Token| advises(word) && word.clause == claim.answer.token(number).clause;
    let is_named_so = (-3..=3).any(|steps| is_beside(text.near(number.at, steps)));
    let is_supposed = claim.says(|word| word.among(&["if", "when", "once", "says", "recommends"]));
    let reports = |word: &Token| {
        word.among(&["has", "have", "had", "was", "were", "are", "is", "there", "found"])
    };
    let is_reported = (1..=2).any(|back| reports(number.before(text, back)))
        || (text.header(number.at).is_some()
            && !text.headers(number.at).into_iter().flatten().flatten().any(advises));
    if is_reported {
        return is_named_so || is_supposed;
    }
    let sentence = &text.tokens[text.sentence(number.at)];
    let mut words: Vec<_> =
        sentence.iter().filter(|word| word.is_content()).map(|word| stem(&word.text)).collect();
    words.sort_unstable();
    words.dedup();
    let paraphrases = |(_, source): &&(_, Vec<String>)| {
        words.iter().filter(|word| source.contains(word)).count() >= SHARED_WORDS
    };
    let is_past = claim.says(|word| {
        word.has(Class::Amount) && !word.among(&["at", "with", "is", "are", ":", "="])
    });
    is_supposed
        || is_named_so
        || text.header(number.at).is_some()
        || claim.says(advises)
        || (!is_past && (sentence.iter().any(advises) || sources.iter().any(paraphrases)))
}

//! A reply to a question back: "the second one", "2", or some words of one choice.

use plumbline_language::number;

use crate::api::Question;
use crate::words::{self, List, Role, Token, tokenize, tokens_of};

/// The question itself, or the choice that it picks.
pub fn resolve_reply<'a>(question: &Question<'a>) -> Question<'a> {
    let choices = question.previous.map_or(&[][..], |previous| &previous.choices);
    match chosen(question.text, choices) {
        Some(text) => Question { text, previous: None, ..question.clone() },
        None => question.clone(),
    }
}

fn chosen<'a>(text: &str, choices: &'a [String]) -> Option<&'a str> {
    if let Some(same) = choices.iter().find(|choice| choice.eq_ignore_ascii_case(text.trim())) {
        return Some(same);
    }
    let all = tokens_of(text).filter(|_| !choices.is_empty())?;
    let is_ignorable = |token: &&Token| {
        let mut roles = words::roles(std::slice::from_ref(*token));
        words::has(List::Reply, &token.word)
            || roles.any(|(_, role)| role.is_ignorable() || role == Role::Comma)
    };
    let said: Vec<_> = all.iter().filter(|token| !is_ignorable(token)).collect();
    let has = |word: &str| all.iter().any(|token| token.word == word);
    let position = match said[..] {
        [] if has("yes") || has("ok") => (choices.len() == 1).then_some(0),
        [] => (has("one") && !has("that")).then_some(0),
        [only] if matches!(only.word.as_str(), "last" | "latter") => Some(choices.len() - 1),
        [only] => position(&only.word).filter(|position| *position < choices.len()),
        _ => None,
    };
    if let Some(position) = position {
        return choices.get(position).map(String::as_str);
    }
    let holds_all = |choice: &&String| {
        let own = tokenize(choice);
        said.iter().all(|token| {
            own.iter().flat_map(|own| own.stem.split(' ')).any(|stem| stem == token.stem)
        })
    };
    let mut holding = choices.iter().filter(holds_all);
    holding.next().filter(|_| !said.is_empty() && holding.next().is_none()).map(String::as_str)
}

fn position(word: &str) -> Option<usize> {
    let number = word.parse().ok().or_else(|| number::under_a_hundred(word));
    let number = number.or_else(|| number::ordinal(word)).or((word == "former").then_some(1));
    (number? as usize).checked_sub(1)
}

//! Finds the one tool that a question asks for, with no model. Every word must be an argument, a
//! word of the tool's phrase, or one that adds nothing.

mod details;
mod phrase;
mod words;

use std::sync::LazyLock;

use details::Details;
pub(crate) use phrase::Phrase;
use plumbline_language::stem;
use plumbline_proto::ToolCall;
use regex::Regex;
use serde_json::{Map, Value};
use words::Word;

use crate::tools::{Kind, Spec};

/// The most bytes of a question, apart from a statement in it.
const MAX_QUESTION: usize = 300;

static STATEMENT: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?is)(?:```\w*\s+|`)?\b((?:select\s|alter\s+table\s|with\s+(?:\(|\S+\s+as\s)).*)")
        .expect("valid")
});

/// A period, by how many hours ago it began and ended.
#[derive(Clone, Copy)]
pub struct Window {
    pub start: f64,
    /// `None` if it goes on.
    pub end: Option<f64>,
}

pub(crate) fn read(specs: &[&Spec], question: &str, window: Option<Window>) -> Option<ToolCall> {
    let (question, statement) = match STATEMENT.captures(question) {
        Some(found) => (&question[..question.len() - found[0].len()], found.get(1)),
        None => (question, None),
    };
    let statement = statement.map(|sql| sql.as_str().trim_end().trim_end_matches('?'));
    let statement = statement.map(|sql| without_fence(sql).trim_end());
    if question.len() > MAX_QUESTION {
        return None;
    }
    let words = words::without_courtesies(words::split(question));
    let asks_otherwise = statement.is_none() && (points_back(&words) || asks_meaning(&words));
    if asks_otherwise || words.iter().any(|word| word.is("negation")) {
        return None;
    }
    let is_known = |stem: &str| specs.iter().flat_map(|s| &s.phrases).any(|p| p.knows(stem));
    // A question such as "What is it running on?" asks for a missing object, unless a phrase has its last word.
    let dangling =
        words.last().filter(|w| statement.is_none() && (w.is("naming") || w.is("leading")));
    let mut calls = Vec::new();
    let may_be_meant = |spec: &Spec| {
        by_name(spec, &words, statement).is_some()
            || spec.phrases.iter().any(|phrase| phrase.may_be_among(&words))
    };
    for spec in specs.iter().filter(|spec| !spec.control && may_be_meant(spec)) {
        let mut details = Details::new(spec, &words, &is_known);
        if window.is_some_and(|window| details.window(window).is_none()) {
            continue;
        }
        match (statement, spec.parameters_of(Kind::Sql).next()) {
            (Some(sql), Some(name)) => drop(details.arguments.insert(name.to_owned(), sql.into())),
            (Some(_), None) => continue,
            (None, _) => {}
        }
        let phrases = spec.phrases.iter().filter(|p| dangling.is_none_or(|w| p.knows(&w.stem)));
        let matched = phrases.filter_map(|phrase| matching(spec, phrase, &details));
        for arguments in matched.chain(by_name(spec, &words, statement)) {
            if let Ok(arguments) = spec.arguments(&Value::Object(arguments).to_string()) {
                calls.push(ToolCall { name: spec.name.clone(), arguments: arguments.json() });
            }
        }
    }
    calls.dedup();
    calls.pop().filter(|_| calls.is_empty())
}

/// Whether the question refers to an earlier answer, as "the size of that table" does.
fn points_back(words: &[Word]) -> bool {
    words.windows(2).any(|pair| pair[0].is("pointing") && pair[1].is("pointed"))
}

/// Whether it asks what something is, as "what is a merge?" and "what are parts?" do.
fn asks_meaning(words: &[Word]) -> bool {
    let [what, is, next, more @ ..] = words else { return false };
    let is_noun = ["a", "an"].contains(&&*next.lower) || (more.is_empty() && !next.is("states"));
    what.lower == "what" && ["is", "are"].contains(&&*is.lower) && is_noun
}

/// A statement's own backticks come in pairs, so an odd one at its end closes a quotation.
fn without_fence(sql: &str) -> &str {
    let unpaired = sql.strip_suffix('`').filter(|_| sql.matches('`').count() % 2 == 1);
    sql.strip_suffix("```").or(unpaired).unwrap_or(sql)
}

/// A question that is nothing but the tool's name asks for it with no arguments.
fn by_name(spec: &Spec, words: &[Word], statement: Option<&str>) -> Option<Map<String, Value>> {
    let is_name = matches!(words, [word] if word.lower == spec.name);
    (is_name && statement.is_none() && !spec.phrases.is_empty()).then(Map::new)
}

/// The arguments, if the phrase accounts for every word that is left.
fn matching(spec: &Spec, phrase: &Phrase, details: &Details) -> Option<Map<String, Value>> {
    let mut arguments = details.arguments.clone();
    let mut rest = details.rest.clone();
    if let Some(parameter) = phrase.capture.as_ref().filter(|name| !arguments.contains_key(*name)) {
        let name = rest.remove(rest.iter().position(|word| word.is_name)?);
        arguments.insert(parameter.clone(), name.text.as_str().into());
    }
    let has_period = spec.parameters.values().any(|parameter| parameter.unit.is_some());
    let accounted = |(index, word): (usize, &&Word)| {
        let picked = index > 0 && rest[index - 1].is("picking");
        (!word.is_name && phrase.knows(&word.stem))
            || word.is("filler")
            || (!word.is_name
                && spec
                    .words
                    .split_whitespace()
                    .any(|it| stem::verb(it) == stem::verb(&word.lower)))
            || word.is(if has_period { "past" } else { "present" })
            || (word.is("place") && !picked)
    };
    let agrees = |(name, implied): (&String, &Value)| {
        let typed = |value| spec.parameters.get(name)?.accept(value).ok();
        arguments.get(name).is_none_or(|given| typed(given) == typed(implied))
    };
    let implied = phrase.sets.iter().all(agrees);
    arguments.extend(phrase.sets.clone());
    (implied && rest.iter().enumerate().all(accounted) && phrase.is_met_by(&rest))
        .then_some(arguments)
}

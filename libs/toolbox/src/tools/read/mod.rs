//! Finds the one tool that a question asks for, with no model. Every word must be an argument, a
//! word of the tool's phrase, or one that adds nothing. If no phrase fits, a loose reading
//! [guesses](guess) from examples.

mod details;
mod guess;
mod phrase;
mod words;

use std::sync::LazyLock;

use details::Details;
pub(crate) use phrase::Phrase;
use plumbline_proto::ToolCall;
use regex::Regex;
use serde_json::{Map, Value};
use words::Word;

use crate::tools::{Kind, Spec, builtin_tool};

/// The most bytes of a question, apart from a statement in it.
const MAX_QUESTION: usize = 300;
/// Tools that list what happened, and count nothing over their period.
const NO_TOTALS: [&str; 3] = ["investigate_incident", "list_recent_findings", "spot_issues"];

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
    /// It is today, or the part of today that is under way.
    pub is_today: bool,
}

#[derive(Clone, Copy, Default)]
pub struct Manner {
    /// The question's period, if the caller has read it and taken it out.
    pub window: Option<Window>,
    /// For when no model could do better.
    pub is_loose: bool,
}

pub(crate) fn read(specs: &[&Spec], whole: &str, manner: Manner) -> Option<ToolCall> {
    let (question, statement) = match STATEMENT.captures(whole) {
        Some(found) => (&whole[..whole.len() - found[0].len()], found.get(1)),
        None => (whole, None),
    };
    let statement = statement.map(|sql| sql.as_str().trim_end().trim_end_matches('?'));
    let statement = statement.map(|sql| without_fence(sql).trim_end());
    // In "the slowest SELECT queries", no statement begins.
    let may_be_prose = statement.is_some_and(|sql| !sql.to_lowercase().contains("from"));
    read_words(specs, question, statement, manner)
        .or_else(|| may_be_prose.then(|| read_words(specs, whole, None, manner))?)
}

fn read_words(
    specs: &[&Spec],
    question: &str,
    statement: Option<&str>,
    manner: Manner,
) -> Option<ToolCall> {
    if question.len() > MAX_QUESTION {
        return None;
    }
    let words = words::without_courtesies(words::split(question));
    let asks_otherwise = statement.is_none() && (points_back(&words) || asks_meaning(&words));
    if asks_otherwise {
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
    let details = |spec| {
        let mut details = Details::new(spec, &words, &is_known);
        // "Is replication fine today?" asks how it is now.
        let is_now = |window: &Window| manner.is_loose && window.is_today && !spec.has_period();
        // "Any incidents overnight?" is answered by all that there have been since.
        let is_open = manner.is_loose && NO_TOTALS.contains(&spec.name.as_str());
        let window = manner.window.filter(|it| !is_now(it));
        let window = window.map(|it| Window { end: it.end.filter(|_| !is_open), ..it });
        window.map_or(Some(()), |it| details.window(it))?;
        Some(details)
    };
    for spec in specs.iter().filter(|spec| !spec.control && may_be_meant(spec)) {
        let Some(mut details) = details(*spec) else { continue };
        match (statement, spec.parameters_of(Kind::Sql).next()) {
            (Some(sql), Some(name)) => drop(details.arguments.insert(name.to_owned(), sql.into())),
            (Some(_), None) => continue,
            (None, _) => {}
        }
        let phrases = spec.phrases.iter().filter(|it| dangling.is_none_or(|w| it.knows(&w.stem)));
        let matched = phrases.filter_map(|phrase| matching(spec, phrase, &details));
        for arguments in matched.chain(by_name(spec, &words, statement)) {
            if let Ok(arguments) = spec.arguments(&Value::Object(arguments).to_string()) {
                calls.push(ToolCall { name: spec.name.clone(), arguments: arguments.json() });
            }
        }
    }
    calls.dedup();
    if calls.len() == 1 {
        return calls.pop();
    }
    // The examples know nothing of a context's own tools.
    let (built_in, own): (Vec<&Spec>, Vec<_>) =
        specs.iter().partition(|it| builtin_tool(&it.name).is_some());
    let may_guess = manner.is_loose && statement.is_none() && !question.contains(['=', '<', '>']);
    (may_guess && !built_in.is_empty() && !own.into_iter().any(may_be_meant))
        .then(|| guess::guess(&built_in, &words, manner.window.is_some(), details))?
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

/// The arguments, if the phrase accounts for the words that are left.
fn matching(spec: &Spec, phrase: &Phrase, details: &Details) -> Option<Map<String, Value>> {
    let mut arguments = details.arguments.clone();
    let mut rest = details.rest.clone();
    if let Some(parameter) = phrase.capture.as_ref().filter(|name| !arguments.contains_key(*name)) {
        let name = rest.remove(rest.iter().position(|word| word.is_name)?);
        arguments.insert(parameter.clone(), name.text.as_str().into());
    }
    let has_period = spec.has_period();
    let accounted = |index: usize, word: &Word| {
        // "ON CLUSTER queries" are a kind of statement.
        let is_clause = |before: &Word| {
            before.lower == "on" && word.lower == "cluster" && index + 1 < rest.len()
        };
        let picked = index > 0 && (rest[index - 1].is("picking") || is_clause(rest[index - 1]));
        (!word.is_name && phrase.knows(&word.stem))
            || word.is("filler")
            || (!word.is_name && spec.words.split_whitespace().any(|it| word.is_form_of(it)))
            || word.is(if has_period { "past" } else { "present" })
            || (word.is("place")
                && !picked
                && rest.get(index + 1).is_none_or(|it| word.lower != "this" || it.unit().is_none()))
    };
    let agrees = |(name, implied): (&String, &Value)| {
        let typed = |value| spec.parameters.get(name)?.accept(value).ok();
        arguments.get(name).is_none_or(|given| typed(given) == typed(implied))
    };
    let implied = phrase.sets.iter().all(agrees);
    arguments.extend(phrase.sets.clone());
    let is_whole = rest.iter().enumerate().all(|(at, word)| accounted(at, word));
    (implied && is_whole && phrase.is_met_by(&rest)).then_some(arguments)
}

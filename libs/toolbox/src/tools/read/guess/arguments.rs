//! Fills a guessed tool's arguments, and refuses if that would ignore something that narrows the question.

use std::ops::Range;

use plumbline_proto::ToolCall;
use serde_json::{Map, Value};

use super::examples::{EXAMPLES, denied, key};
use crate::tools::Spec;
use crate::tools::parameter::number;
use crate::tools::read::details::Details;
use crate::tools::read::words::Word;

/// A word that this many of a tool's examples have is one of its own.
const USUAL: usize = 2;
/// A word that this many of them have is what the tool is about.
const TOPIC: usize = 12;
/// A word that this many examples have, and none of them the tool's, points to another tool.
const TELLING: usize = 4;
/// The most words of a short question.
const SHORT: usize = 6;

struct Reading<'a> {
    spec: &'a Spec,
    words: &'a [Word],
    arguments: Map<String, Value>,
    /// The places of the words that have no use yet.
    rest: Vec<usize>,
}

/// Also how many of the question's words are foreign to the tool's examples.
pub fn call(spec: &Spec, words: &[Word], details: Details) -> Option<(ToolCall, usize)> {
    let is_left = |at: &usize| details.rest.iter().any(|it| std::ptr::eq(*it, &words[*at]));
    let rest = (0..words.len()).filter(is_left).collect();
    let mut reading = Reading { spec, words, arguments: details.arguments, rest };
    reading.cues();
    for at in reading.rest.clone() {
        if reading.rest.contains(&at) && reading.take(at).is_none() && reading.narrows(at) {
            return None;
        }
    }
    let is_foreign = |word: &&Word| {
        let (all, own) = EXAMPLES.uses(&word.stem, &spec.name);
        word.is_ordinary() && !word.is_general() && own == 0 && (all == 0 || all >= TELLING)
    };
    let foreign = reading.rest.iter().map(|at| &words[*at]).filter(is_foreign).count();
    // A list of every metric doesn't say how much of something there is.
    let is_vague = spec.name == "get_metrics"
        && !reading.arguments.contains_key("name")
        && !words.iter().any(|it| ["metric", "gauge", "counter"].contains(&&*it.stem));
    let arguments = spec.arguments(&Value::Object(reading.arguments).to_string()).ok()?;
    (!is_vague)
        .then(|| (ToolCall { name: spec.name.clone(), arguments: arguments.json() }, foreign))
}

/// Whether no example has the word.
fn is_new(word: &Word) -> bool {
    word.is_ordinary() && !word.is_general() && EXAMPLES.uses(&word.stem, "").0 == 0
}

impl Reading<'_> {
    /// Applies the tool's lines of cues.txt. The first that fits decides an argument.
    fn cues(&mut self) {
        let mut used = Vec::new();
        for (tools, cue) in include_str!("cues.txt").lines().filter_map(|it| it.split_once(' ')) {
            let own =
                cue.split_once(": ").filter(|_| tools.split('|').any(|it| it == self.spec.name));
            let Some((sets, wordings)) = own else { continue };
            let found =
                Vec::from_iter(wordings.split(' ').filter_map(|it| self.find(it)).flatten());
            let sets = Vec::from_iter(sets.split(' ').filter_map(|it| it.split_once('=')));
            let agrees = |(name, value): &(&str, &str)| {
                self.arguments
                    .get(*name)
                    .is_none_or(|given| given.to_string().trim_matches('"') == *value)
            };
            if !found.is_empty() && sets.iter().all(agrees) {
                self.arguments.extend(sets.iter().map(|(k, v)| ((*k).to_owned(), (*v).into())));
                used.extend(found);
            }
        }
        self.rest.retain(|at| !used.contains(at));
    }

    /// Where the question has a cue's words, outside any argument.
    fn find(&self, wording: &str) -> Option<Range<usize>> {
        let length = wording.split('+').count();
        let is_it = |run: &[Word]| run.iter().zip(wording.split('+')).all(|(a, b)| a.is_form_of(b));
        let at = self.words.windows(length).position(is_it)?;
        self.rest.contains(&(at + length - 1)).then_some(at..at + length)
    }

    fn set(&mut self, name: &str, value: Value) -> Option<()> {
        let is_free = self.spec.parameters.contains_key(name) && !self.arguments.contains_key(name);
        is_free.then(|| drop(self.arguments.insert(name.to_owned(), value)))
    }

    fn beside(&self, at: usize, step: isize) -> Option<&Word> {
        self.words.get(at.checked_add_signed(step)?)
    }

    /// Whether the word that many places away is in one of these lists of words.txt.
    fn has(&self, at: usize, step: isize, lists: &[&str]) -> bool {
        self.beside(at, step).is_some_and(|word| lists.iter().any(|list| word.is(list)))
    }

    fn is_after(&self, at: usize, word: &str) -> bool {
        self.beside(at, -1).is_some_and(|it| it.lower == word)
    }

    fn is_usual(&self, word: &Word) -> bool {
        EXAMPLES.uses(&word.stem, &self.spec.name).1 >= USUAL
    }

    /// Whether the word seems to name a user or a database, as in "by grafana" and "in staging".
    fn is_placed_as_name(&self, at: usize) -> bool {
        let word = &self.words[at];
        let is_led =
            self.has(at, -1 - isize::from(self.is_after(at, "the")), &["naming", "acting"]);
        let ends = self.beside(at, 1).is_none_or(|it| !it.is_ordinary() || it.is_general());
        let is_placed = self.is_after(at, "user") || (is_led && ends);
        word.is("names") || self.kind_named(at).is_some() || (is_placed && is_new(word))
    }

    /// The parameter that "the reporting user" or "shop db" gives, at its first word.
    fn kind_named(&self, at: usize) -> Option<&'static str> {
        let (word, kind) = (&self.words[at], self.beside(at, 1)?);
        let is_name = word.is_ordinary() && !word.is_superlative() && !self.is_usual(word);
        match &*kind.lower {
            "user" if is_name && self.is_after(at, "the") => Some("user"),
            "db" | "database" if is_name && !word.is_general() => Some("database"),
            _ => None,
        }
    }

    /// Makes the word an argument, if it can be one.
    fn take(&mut self, at: usize) -> Option<()> {
        let word = &self.words[at];
        let text = Value::from(word.text.as_str());
        // As in "if I dropped referrer from web.sessions".
        let is_removed = self.has(at, -1, &["removing"]) && self.has(at, 1, &["naming"]);
        match word.number {
            Some(count) => self.take_number(at, count),
            None if word.is_error() => self.set("error", text),
            None if word.is_table() || word.is_term_of(self.spec) => None,
            None if word.is_name => {
                ["name", "column", "user"].iter().find_map(|it| self.set(it, text.clone()))
            }
            None if is_removed && word.is_ordinary() && !word.is_general() => {
                self.set("column", text)
            }
            None if !self.is_placed_as_name(at) => None,
            None if self.beside(at, 1).is_some_and(|it| it.lower == "team") => None,
            None if self.kind_named(at).is_some() => self.set(self.kind_named(at)?, text),
            None if self.is_after(at, "in") => self.set("database", text),
            None if self.is_after(at, "user") || word.is("names") => self.set("user", text),
            None => None,
        }?;
        self.rest.retain(|it| *it != at);
        Some(())
    }

    /// "In 45 days", or the number of rows in "the 3 heaviest".
    fn take_number(&mut self, at: usize, count: f64) -> Option<()> {
        let (word, next) = (&self.words[at], self.words.get(at + 1));
        let Some(next) = next.filter(|it| it.is_time(Some(word))) else {
            let is_led =
                self.beside(at, -1).is_none_or(|it| it.is_superlative() || it.is_general());
            let is_count = (is_led || self.has(at, -1, &["filler", "counting"]))
                && !self.has(at, -1, &["bounding"])
                && !self.has(at, 1, &["seconds", "amounts"])
                && word.lower != "one";
            return is_count.then(|| self.set("limit", number(count)))?;
        };
        // A cue has taken the unit, as in a forecast for "the next 3 months".
        if !self.rest.contains(&(at + 1)) {
            return Some(());
        }
        let is_past = !["than", "every", "next", "per"].iter().any(|it| self.is_after(at, it))
            && self.beside(at, 2).is_none_or(|it| it.lower != "ago");
        let (name, own) = self.spec.period_parameter().filter(|_| is_past)?;
        let length = number(count * f64::from(next.unit()?.seconds()) / own.seconds());
        // A comparison may say it twice: "the past 6 hours and the 6 hours before".
        if self.arguments.get(name) != Some(&length) {
            self.set(name, length)?;
        }
        self.rest.retain(|it| *it != at + 1);
        Some(())
    }

    /// Whether an answer that ignored the word would be about something else.
    fn narrows(&self, at: usize) -> bool {
        let word = &self.words[at];
        match word.number {
            Some(_) => {
                word.lower != "one" && self.beside(at, 1).is_none_or(|it| it.stem != "percent")
            }
            None if word.is_table() => true,
            None if word.is_name => {
                let is_log = word.lower.starts_with("system.") || word.lower.ends_with("_log");
                !is_log && !word.is_term_of(self.spec) && !self.is_usual(word)
            }
            None if word.is("excluding") => true,
            None if word.is("negation") => denied(self.words, at).is_some_and(|denied| {
                let own = |key: &str| EXAMPLES.uses(key, &self.spec.name).1;
                own(&key(self.words, at)) == 0 && (own(&denied.stem) >= TOPIC || self.is_list())
            }),
            None => {
                let is_literal = word.text.starts_with(|c: char| c.is_ascii_digit() || c == '"');
                let is_step = word.unit().is_some()
                    && ["per", "by", "each"].iter().any(|it| self.is_after(at, it));
                let wants_series = (is_step || word.stem == "chart") && self.spec.chart.is_none();
                // "Since the restart" is a period that nothing has read.
                let is_start =
                    word.lower == "since" && self.beside(at, 1).is_some_and(|it| it.lower == "the");
                // Little else says what a short question is about, and a last word often narrows it.
                let is_weighty = self.words.len() <= SHORT || at + 1 == self.words.len();
                is_literal
                    || (is_weighty && is_new(word))
                    || wants_series
                    || is_start
                    || word.is_time(self.beside(at, -1))
                    || self.is_placed_as_name(at)
            }
        }
    }

    /// Whether it asks which things meet a condition, so that a negation turns the answer round.
    fn is_list(&self) -> bool {
        let asks_which =
            self.words.iter().any(|it| ["which", "that", "with"].contains(&&*it.lower));
        let is_denial = |it: &Word| it.is("negation") && self.is_usual(it);
        asks_which && !self.words.iter().any(is_denial)
    }
}
